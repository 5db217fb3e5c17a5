//! Follows a type through the `type` rules of a conversion, as far as that is certain.

use super::overlap::{are_disjoint, implies};
use super::{Class, Solver};
use crate::model::{List, TypeTest};

/// The types that have no other inside them.
const SCALAR: TypeTest = TypeTest::AnyOf(List::Static(&[
    TypeTest::Integer(None, None),
    TypeTest::Index,
    TypeTest::Float(None),
]));

/// What other rules can rely on of a `type` rule.
#[derive(Clone)]
pub(crate) struct TypeRule {
    /// What its pattern asks, at least.
    pub from: TypeTest,
    /// Whether that is all that it asks.
    pub takes_all: bool,
    /// How many types it gives.
    pub parts: Option<usize>,
    /// What its result passes, if that is one type.
    pub to: TypeTest,
    /// Its result, as the spec has it.
    pub written: String,
}

impl TypeRule {
    /// Stands for a rule with a mistake.
    pub fn unknown() -> Self {
        Self {
            from: TypeTest::Any,
            takes_all: false,
            parts: None,
            to: TypeTest::Any,
            written: String::new(),
        }
    }
}

fn stays(rules: &[TypeRule], test: &TypeTest) -> bool {
    rules.is_empty()
        || implies(test, &SCALAR) && rules.iter().all(|rule| are_disjoint(test, &rule.from))
}

impl Solver {
    /// The rule that converts every type of the class, if there is one.
    fn deciding_rule<'r>(&self, rules: &'r [TypeRule], class: Class) -> Option<&'r TypeRule> {
        let test = self.test(class);
        rules
            .iter()
            .find(|rule| !are_disjoint(&test, &rule.from))
            .filter(|rule| rule.takes_all && implies(&test, &rule.from))
    }

    /// The class of what a type converts to, where that is one type.
    pub fn converted(&mut self, rules: &[TypeRule], class: Class) -> Class {
        let class = self.find(class);
        if stays(rules, &self.test(class))
            || self
                .converted
                .values()
                .any(|&known| self.find(known) == class)
        {
            return class;
        }
        if let Some(&known) = self.converted.get(&class) {
            return known;
        }
        let converted = self.any();
        if let Some(rule) = self
            .deciding_rule(rules, class)
            .filter(|rule| rule.parts == Some(1) && stays(rules, &rule.to))
        {
            self.classes[converted.0]
                .tests
                .push((rule.to.clone(), format!("`{}`", rule.written)));
        }
        self.converted.insert(class, converted);
        converted
    }

    /// Asks that a new value can stand for an old one. Its own type is converted in turn.
    pub fn unify_converted(&mut self, rules: &[TypeRule], new: Class, old: Class) {
        let old = self.converted(rules, old);
        let may_be_converted = rules
            .iter()
            .any(|rule| !are_disjoint(&self.test(new), &rule.from));
        let new = if may_be_converted {
            self.converted(rules, new)
        } else {
            new
        };
        self.unify(new, old);
    }

    /// How many parts every type of the class has.
    pub fn parts(&self, rules: &[TypeRule], class: Class) -> Option<usize> {
        let test = self.test(class);
        match rules.iter().all(|rule| are_disjoint(&test, &rule.from)) {
            true => Some(1),
            false => self.deciding_rule(rules, class)?.parts,
        }
    }

    pub fn may_have_parts(&self, rules: &[TypeRule], class: Class, count: usize) -> bool {
        rules.iter().any(|rule| {
            !are_disjoint(&self.test(class), &rule.from)
                && rule.parts.is_none_or(|parts| parts == count)
        })
    }

    /// Whether `converted` is what only a part of `outer` converts to, and so is too little for it.
    pub fn is_converted_inside(&self, rules: &[TypeRule], converted: Class, outer: Class) -> bool {
        let sources = self
            .converted
            .iter()
            .filter(|(_, known)| self.find(**known) == self.find(converted));
        let mut sources = sources.map(|(source, _)| *source).chain([converted]);
        rules
            .iter()
            .all(|rule| rule.parts.is_some_and(|parts| parts > 0))
            && sources
                .any(|source| self.is_inside(source, outer) || stays(rules, &self.test(source)))
    }
}
