//! Asks the checker about built-in constraints, so that the importer repeats none of their names
//! or wording.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use ods_spec::Source;

use super::constraint::{Constraint, is_container};
use super::text::Text;

/// The answers so far.
#[derive(Debug, Default)]
pub struct Builtins {
    descriptions: RefCell<HashMap<String, Option<String>>>,
}

impl Builtins {
    /// What messages would call `constraint`, if that can be told without the rest of the spec.
    pub fn description(&self, constraint: &Constraint) -> Option<String> {
        let mut stand_ins = BTreeMap::new();
        collect_stand_ins(constraint, &mut stand_ins)?;
        let mut text = Text::default();
        text.line("dialect probe;");
        stand_ins
            .into_values()
            .for_each(|stand_in| text.append(stand_in));
        constraint.declare(PROBED, None, &mut text);
        let mut descriptions = self.descriptions.borrow_mut();
        let answer = descriptions.entry(text.text).or_insert_with_key(|text| {
            let source = Source::new("probe.ods", text);
            let constraints = ods_spec::check(&source).ok()?.constraints;
            Some(
                constraints
                    .into_iter()
                    .find(|named| named.name == PROBED)?
                    .description,
            )
        });
        answer.clone()
    }

    /// Whether an item of this name would hide a built-in that the importer may write.
    pub fn contains(&self, name: &str) -> bool {
        is_container(name)
            || ods_spec::vocabulary::traits().contains(&name)
            || [
                "",
                "<1>",
                "<AnyType>",
                "<AnyAttr>",
                "<\"a\">",
                "<[1]>",
                "<[1], I1>",
            ]
            .iter()
            .any(|arguments| {
                self.description(&Constraint::Builtin(format!("{name}{arguments}")))
                    .is_some()
            })
    }
}

const PROBED: &str = "ProbedByImport";

/// Declares each name in `constraint` with its wording alone.
fn collect_stand_ins(constraint: &Constraint, found: &mut BTreeMap<String, Text>) -> Option<()> {
    match constraint {
        Constraint::Parametric(..) | Constraint::Enum(_) => return None,
        Constraint::Named(named) => {
            let mut text = Text::default();
            named
                .sort
                .any()
                .declare(&named.name, Some(named.description.as_ref()?), &mut text);
            found.insert(named.name.clone(), text);
        }
        _ => {}
    }
    constraint
        .parts()
        .iter()
        .try_for_each(|part| collect_stand_ins(part, found))
}
