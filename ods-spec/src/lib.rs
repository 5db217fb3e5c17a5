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
mod diagnostics;
pub mod limits;
pub mod model;
mod sink;
mod span;
mod syntax;
pub mod vocabulary;

use check::World;
use diagnostics::Text;
pub use diagnostics::{Diagnostic, Diagnostics, Location};
use sink::Sink;
use syntax::ast;

/// The text of a spec, with the specs that it uses.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Source {
    /// The file name, for messages.
    pub name: String,
    /// The spec.
    pub text: String,
    /// The spec behind each `use`, by its path as [`used_paths`] gives it.
    pub uses: Vec<(String, Source)>,
}

impl Source {
    /// A spec that uses no other.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Source {
        Source {
            name: name.into(),
            text: text.into(),
            uses: Vec::new(),
        }
    }
}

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

/// What an item of a spec is in Rust.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    /// An op's struct.
    Op,
    /// A type's struct.
    Type,
    /// An attribute's struct.
    Attribute,
    /// An enum.
    Enum,
    /// A struct of flags.
    Flags,
    /// The struct of a declared trait.
    Trait,
    /// The struct of a constraint that has a hook.
    Constraint,
    /// The struct of a `custom<>` directive.
    Custom,
}

/// The Rust path of each `use` in a spec, in order. It does not parse the spec, which may be wrong.
pub fn used_paths(text: &str) -> Vec<String> {
    syntax::used_paths(text)
}

/// Checks a spec.
///
/// # Errors
///
/// Gives every mistake in it, and those in used specs that bear on it.
pub fn check(source: &Source) -> Result<model::Dialect, Diagnostics> {
    let mut sink = Sink::default();
    let (world, texts) = World::load(source, &mut sink);
    let dialect = check::dialect(&world, &mut sink);
    Diagnostics::of(sink, &texts).map(|()| dialect)
}

/// Checks an op as if it stood in a dialect's spec, and gives the dialect's name with it.
///
/// # Errors
///
/// Gives every mistake in the op, unless the spec itself has some.
pub fn check_op(dialect: &Source, op: &InlineOp) -> Result<(String, model::Op), InlineOpError> {
    let mut sink = Sink::default();
    let (world, mut texts) = World::load(dialect, &mut sink);
    let namespace = check::dialect(&world, &mut sink).name;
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
    let name = ast::Name {
        text: op.name.clone(),
        span: add("name", &op.name),
    };
    let mut item = ast::Item::new(ast::ItemKind::Op, name, op.doc.clone());
    item.text = op.mnemonic.as_ref().map(|text| ast::Name {
        text: text.clone(),
        span: add("mnemonic", text),
    });
    let (traits, body) = (add("traits", &op.traits).file, add("body", &op.body).file);
    syntax::read_traits(traits, &texts[traits as usize].text, &mut sink, &mut item);
    syntax::read_members(body, &texts[body as usize].text, &mut sink, &mut item);
    let checked = check::inline_op(&world, &mut sink, item);
    Diagnostics::of(sink, &texts).map_err(InlineOpError::Op)?;
    Ok((namespace, checked))
}

/// The Rust items that a spec would give, each name once, as far as a spec with mistakes shows them.
pub fn outline(source: &Source) -> Vec<(ItemKind, String)> {
    let text = Text::new(&source.name, &source.text);
    let file = syntax::read_file(0, &text.text, &mut Sink::default());
    check::outline(&file.unwrap_or_default())
}
