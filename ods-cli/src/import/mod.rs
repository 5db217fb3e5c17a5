//! Translates a dialect from TableGen's records into a spec.
//!
//! ```text
//! cpp, tablegen   read the input          spec   the pieces of the output
//! symbols         what each C++ class stands for, and its name in the spec
//! terms, literals, constraints, hooks, markers   translate what definitions share
//! enums, parametric, ops                  write one definition each
//! dialect         writes the whole spec once
//! ```
//!
//! Each module uses only those above it. This one writes the spec, checks it, gives up the parts
//! that the checker refuses, and starts again.
//!
//! Invariant: the spec passes the checker and needs no Rust beside it. Whatever has no translation,
//! or is refused, is replaced by something that accepts more and claims less, and a `TODO` comment.

mod constraints;
mod cpp;
mod dialect;
mod enums;
mod hooks;
mod literals;
mod markers;
mod ops;
mod parametric;
mod report;
mod spec;
mod symbols;
mod tablegen;
mod terms;

use std::collections::BTreeSet;

pub use report::Report;
use spec::{Builtins, Refusals};
use tablegen::Record;
pub use tablegen::{Records, dump_json, newest_tblgen};

use crate::specs::Resolver;

/// The spec of the dialect with this name, or of the only one that has ops, and a report on it.
pub fn import(records: &Records, name: Option<&str>) -> Result<(String, Report), String> {
    let chosen = choose_dialect(records, name)?;
    let (builtins, mut refusals) = (Builtins::default(), Refusals::default());
    loop {
        let (text, report) = dialect::write(records, chosen, &builtins, &refusals);
        let file = format!("{}.ods", chosen.text("name"));
        let source = Resolver::default().source(&file, text.text.clone())?;
        let Err(errors) = ods_spec::check(&source) else {
            return Ok((crate::fmt::format(&source)?, report));
        };
        let refused = errors.iter().filter_map(|error| {
            let mut parts = text.parts_at(error.location.line - 1, error.location.column - 1);
            let part = parts.find(|part| refusals.reason(part).is_none())?;
            Some((part.clone(), error.message.clone()))
        });
        if !refusals.add_earliest(refused.collect()) {
            return Err(format!("the dialect has no valid spec:\n{errors}"));
        }
    }
}

fn choose_dialect<'a>(records: &'a Records, name: Option<&str>) -> Result<Record<'a>, String> {
    let mut dialects = records.of_class("Dialect");
    let list = |dialects: &[Record<'_>]| {
        let names: BTreeSet<_> = dialects
            .iter()
            .map(|one| format!("`{}`", one.text("name")))
            .collect();
        names.into_iter().collect::<Vec<_>>().join(", ")
    };
    if dialects.is_empty() {
        return Err("the input defines no dialect".to_owned());
    }
    if let Some(name) = name {
        let found = dialects.iter().find(|dialect| dialect.text("name") == name);
        return found.copied().ok_or_else(|| {
            format!(
                "the input has no dialect `{name}`\nhelp: it defines {}",
                list(&dialects)
            )
        });
    }
    let ops = records.of_class("Op");
    if !ops.is_empty() {
        dialects.retain(|one| {
            ops.iter()
                .any(|op| op.dialect("opDialect") == one.text("name"))
        });
    }
    match dialects[..] {
        [only] => Ok(only),
        _ => Err(format!(
            "the input defines several dialects: {}\nhelp: choose one with --dialect",
            list(&dialects)
        )),
    }
}
