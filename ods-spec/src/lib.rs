//! The front end of the ods spec language: it reads the spec of an MLIR dialect, and gives a checked
//! [`model`] of it or every mistake in it.
//!
//! This crate is internal to the derive macros of `ods-ir` and to the `ods` command, and changes
//! with them. To write a dialect, depend on `ods-ir`.
//!
//! ```
//! use ods_spec::Source;
//!
//! let text = "
//!     dialect demo;
//!     op Neg: Pure {
//!         operand input: I32;
//!         result output: I32;
//!         format $input attr-dict;
//!     }";
//! let dialect = ods_spec::check(&Source::new("demo.ods", text))?;
//! assert_eq!(dialect.ops[0].rust_name, "NegOp");
//!
//! let misspelt = Source::new("demo.ods", text.replace("Pure", "Puer"));
//! let errors = ods_spec::check(&misspelt).unwrap_err();
//! let error = errors.iter().next().unwrap();
//! assert_eq!((error.location.line, error.location.column), (3, 13));
//! assert_eq!(error.help, ["did you mean `Pure`?"]);
//! # Ok::<(), ods_spec::Diagnostics>(())
//! ```

mod check;
mod compile;
mod diagnostics;
mod format;
pub mod limits;
pub mod lower;
pub mod markdown;
pub mod model;
mod resolve;
mod rules;
mod sink;
mod source;
mod span;
mod syntax;
pub mod vocabulary;

use check::world::World;
use diagnostics::Text;
pub use diagnostics::{Diagnostic, Diagnostics, Location};
use resolve::specs::Specs;
use sink::Sink;
pub use source::Source;
use syntax::ast;

/// An op that is defined on a Rust struct.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InlineOp {
    /// The struct's name.
    pub name: String,
    /// The name in MLIR's text; by default the struct's, in snake case and without a final `Op`.
    pub mnemonic: Option<String>,
    /// The doc comment.
    pub doc: String,
    /// What follows the `:` of an op in a spec.
    pub traits: String,
    /// What stands between the braces of an op in a spec.
    pub body: String,
}

/// Why an [`InlineOp`] has no model.
#[derive(Clone, Debug)]
pub enum InlineOpError {
    /// The dialect's spec has mistakes, which [`check()`] gives.
    Dialect,
    /// The op has these mistakes.
    Op(Diagnostics),
}

/// The Rust path of each `use` in a spec, in order. It does not parse the spec, which may be wrong.
pub fn used_paths(text: &str) -> Vec<String> {
    syntax::used_paths(text)
}

/// The word after `dialect`. It does not parse the spec either.
pub fn dialect_name(text: &str) -> Option<&str> {
    syntax::dialect_name(text)
}

/// The length of the word, string, literal, mark, comment or run of blanks that starts the text.
pub fn token_length(text: &str) -> usize {
    syntax::token_length(text)
}

/// A text that two specs share only if they differ in nothing but layout and plain comments.
///
/// # Errors
///
/// Gives the syntax errors.
pub fn syntax_shape(source: &Source) -> Result<String, Diagnostics> {
    let (text, mut sink) = (Text::new(&source.name, &source.text), Sink::default());
    let shape = syntax::shape(&text.text, &mut sink);
    Diagnostics::of(sink, &[text]).map(|()| shape)
}

/// Checks a spec.
///
/// # Errors
///
/// Gives every mistake in it, and those in used specs that bear on it.
pub fn check(source: &Source) -> Result<model::Dialect, Diagnostics> {
    check_beside(source, &[])
}

/// Checks a spec that is to join the dialects with these names.
///
/// # Errors
///
/// Gives what [`check()`] does, and an error if the spec's name is taken.
pub fn check_beside(source: &Source, taken: &[&str]) -> Result<model::Dialect, Diagnostics> {
    let mut sink = Sink::default();
    let (specs, texts) = Specs::load(source, &mut sink);
    if let Some(name) = specs.units[0]
        .file
        .name
        .as_ref()
        .filter(|name| taken.contains(&&*name.text))
    {
        sink.error(
            name.span,
            format!("there is already a dialect named `{name}`"),
        )
        .help(
            "two dialects cannot share a name: rename this one, or use a tool that lacks the other",
        );
    }
    let mut dialect = compile::dialect(&World::new(specs), &mut sink);
    for set in &mut dialect.rule_sets {
        set.program.file = source.name.clone().into();
    }
    Diagnostics::of(sink, &texts).map(|()| dialect)
}

/// Checks an op as if it stood in a dialect's spec, and gives a model whose only item is that op.
///
/// # Errors
///
/// Gives every mistake in the op, unless the spec itself has some.
pub fn check_op(dialect: &Source, op: &InlineOp) -> Result<model::Dialect, InlineOpError> {
    let mut sink = Sink::default();
    let (specs, mut texts) = Specs::load(dialect, &mut sink);
    let world = World::new(specs);
    let name = compile::dialect(&world, &mut sink).name;
    if !sink.reports.is_empty() {
        return Err(InlineOpError::Dialect);
    }
    let mut add = |part: &str, text: &str| {
        let text = Text::new(&format!("<{part} of {}>", op.name), text);
        let span = ast::Span {
            file: texts.len() as u32,
            start: 0,
            end: text.text.len() as u32,
        };
        texts.push(text);
        span
    };
    let op_name = ast::Name {
        text: op.name.clone(),
        span: add("name", &op.name),
    };
    let mut item = ast::Item::new(ast::ItemKind::Op, op_name, op.doc.clone());
    item.text = op.mnemonic.as_ref().map(|text| ast::Name {
        text: text.clone(),
        span: add("mnemonic", text),
    });
    let (traits, body) = (add("traits", &op.traits).file, add("body", &op.body).file);
    syntax::read_traits(traits, &texts[traits as usize].text, &mut sink, &mut item);
    syntax::read_members(body, &texts[body as usize].text, &mut sink, &mut item);
    let checked = compile::inline_op(&world, &mut sink, item);
    Diagnostics::of(sink, &texts).map_err(InlineOpError::Op)?;
    Ok(model::Dialect {
        name,
        ops: vec![checked],
        links: compile::link_targets(&world),
        ..model::Dialect::default()
    })
}

/// The names of the Rust items that a spec would give, once each, as far as a spec with mistakes shows them.
pub fn outline(source: &Source) -> Vec<String> {
    let text = Text::new(&source.name, &source.text);
    let file = syntax::read_file(0, &text.text, &mut Sink::default());
    resolve::names::outline(&file.unwrap_or_default())
}
