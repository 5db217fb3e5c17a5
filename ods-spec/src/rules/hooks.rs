//! Declares the Rust that rules call: functions, and the hooks of whole rewrites.
//!
//! Invariant: a hook's name has one list of parameters, however many rules name it.

use super::{FUNCTIONS, Rules};
use crate::model::{RuleHook, RuleHookKind, VariableKind};
use crate::resolve::names::{self, Claims};
use crate::sink::Sink;
use crate::syntax::ast::Name;
use crate::syntax::rule_ast::Function;

fn kind(sink: &mut Sink, word: &Name) -> Option<VariableKind> {
    let found = VariableKind::NAMED
        .iter()
        .find(|(name, _)| *name == word.text);
    if found.is_none() {
        let words = VariableKind::NAMED.map(|(name, _)| name);
        sink.error(
            word.span,
            format!("a function cannot take or give `{word}`"),
        )
        .suggest(&word.text, words)
        .or_help(format!("the kinds are `{}`", words.join("`, `")));
    }
    found.map(|(_, kind)| *kind)
}

fn function_hook(sink: &mut Sink, function: &Function) -> Option<RuleHook> {
    let (mut parameters, mut claims) = (Vec::new(), Claims::default());
    for (name, word) in &function.parameters {
        let rust = names::accessor(&name.text, &[]);
        claims.claim_rust(sink, rust.clone(), name).then_some(())?;
        parameters.push((rust, kind(sink, word)?));
    }
    let written = function.result.as_ref()?;
    let result = kind(sink, written)?;
    if matches!(result, VariableKind::Values | VariableKind::Region) {
        sink.error(
            written.span,
            format!("a function cannot give {}", result.noun()),
        )
        .help("write the whole rewrite in Rust, with `=> hook`");
        return None;
    }
    Some(RuleHook {
        rust_name: names::camel(&function.name.text),
        doc: function.doc.clone(),
        kind: RuleHookKind::Function(result),
        parameters,
    })
}

impl Rules<'_> {
    pub fn declare_function(&mut self, sink: &mut Sink, function: &Function) {
        sink.next_item();
        let name = &function.name;
        if FUNCTIONS.contains(&name.text.as_str()) {
            sink.error(name.span, format!("`{name}` is a built-in function"));
        } else if self.functions.contains_key(&name.text) {
            sink.error(name.span, format!("`{name}` is declared twice"));
        } else {
            let hook = function_hook(sink, function);
            self.functions.insert(
                name.text.clone(),
                hook.is_some().then_some(self.hooks.len()),
            );
            self.hooks.extend(hook.map(|hook| (name.clone(), hook)));
        }
    }

    /// The index of the hook of a whole rewrite, which rules with the same variables may share.
    pub fn declare_rewrite(
        &mut self,
        sink: &mut Sink,
        name: Name,
        hook: RuleHook,
    ) -> Option<usize> {
        let Some(index) = self
            .hooks
            .iter()
            .position(|(_, known)| known.rust_name == hook.rust_name)
        else {
            self.hooks.push((name, hook));
            return Some(self.hooks.len() - 1);
        };
        let (first, known) = &self.hooks[index];
        if (known.kind, &known.parameters) == (hook.kind, &hook.parameters) {
            return Some(index);
        }
        sink.error(
            name.span,
            format!("the hook `{name}` is already given other variables"),
        )
        .label(first.span, "it is first named here")
        .help("name this one apart: `=> hook Name`");
        None
    }
}
