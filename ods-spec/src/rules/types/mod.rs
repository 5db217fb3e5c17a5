//! Decides, without any IR, whether the types in a rule can agree and whether they must.
//!
//! Types that are known to be equal form one class, by union-find. A class has the tests that its
//! type passes and the classes of the types inside it. Widths and other numbers are linear
//! inequalities.
//!
//! Invariant: a conflict is certain. What the solver cannot follow, it takes to be possible.

mod converted;
mod linear;
mod overlap;
mod relate;

use std::collections::{BTreeMap, HashMap};

pub(super) use self::converted::TypeRule;
pub(super) use self::linear::Linear;
use self::linear::Unknown;
use self::overlap::{are_disjoint, implies};
use super::builder::Slot;
use crate::check::facts::Step;
use crate::model::{Boxed, Comparison, Container, Field, List, TypeTest, ValueField};

/// What is known of the fields that a term reads.
pub(super) type Slots = BTreeMap<Field, Slot>;

/// Some types that are all the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Class(usize);

#[derive(Default)]
struct Facts {
    merged_into: Option<Class>,
    /// What the type passes, each with what messages call that.
    tests: Vec<(TypeTest, String)>,
    children: Vec<(Step, Class)>,
    /// Whether the rule picks the type, so that asking more of it assumes nothing.
    is_free: bool,
}

#[derive(Default)]
pub(super) struct Solver {
    classes: Vec<Facts>,
    /// Numbers that are not negative.
    bounds: Vec<Linear>,
    conflict: Option<String>,
    /// What each class converts to.
    converted: HashMap<Class, Class>,
    /// Whether something was asked that does not follow from what was known.
    pub has_assumed: bool,
}

impl Solver {
    /// A type of the IR, of which nothing is known.
    pub fn any(&mut self) -> Class {
        self.classes.push(Facts::default());
        Class(self.classes.len() - 1)
    }

    /// A type that the rule has yet to pick.
    pub fn free(&mut self) -> Class {
        let class = self.any();
        self.classes[class.0].is_free = true;
        class
    }

    fn find(&self, mut class: Class) -> Class {
        while let Some(other) = self.classes[class.0].merged_into {
            class = other;
        }
        class
    }

    fn facts(&self, class: Class) -> &Facts {
        &self.classes[self.find(class).0]
    }

    /// All that the type is known to pass.
    pub fn test(&self, class: Class) -> TypeTest {
        TypeTest::AllOf(
            self.facts(class)
                .tests
                .iter()
                .map(|(test, _)| test.clone())
                .collect(),
        )
    }

    /// Asks that the type passes a test, which messages call `description`.
    pub fn restrict(&mut self, class: Class, test: &TypeTest, description: &str) {
        let class = self.find(class);
        if implies(&self.test(class), test) {
            return;
        }
        if are_disjoint(&self.test(class), test) {
            let known = &self.classes[class.0].tests;
            let culprit = known
                .iter()
                .find(|(known, _)| are_disjoint(known, test))
                .or(known.last());
            let culprit = culprit.map_or("it", |(_, description)| description);
            self.conflict
                .get_or_insert(format!("{culprit} is never {description}"));
        }
        self.has_assumed |= !self.classes[class.0].is_free;
        self.classes[class.0]
            .tests
            .push((test.clone(), description.to_owned()));
    }

    pub fn restrict_to(&mut self, class: Class, field: &ValueField) {
        let (declared, description) = (&field.name.declared, &field.constraint.description);
        // The name of a type variable would say nothing outside its op.
        let description = if description.starts_with('!') && declared.len() > 2 {
            format!("`{declared}`")
        } else {
            description.clone()
        };
        self.restrict(class, &field.constraint.test, &description);
    }

    /// Asks that the type's elements are not integers.
    pub fn restrict_to_fractions(&mut self, class: Class, description: &str) {
        const WHOLE: TypeTest = TypeTest::AnyOf(List::Static(&[
            TypeTest::Integer(None, None),
            TypeTest::Index,
        ]));
        let whole =
            TypeTest::AnyOf([WHOLE, TypeTest::Shaped(Container::Any, Boxed::new(WHOLE))].into());
        self.restrict(class, &TypeTest::Not(Boxed::new(whole)), description);
    }

    /// The class of a type inside another.
    pub fn child(&mut self, class: Class, step: Step) -> Class {
        let class = self.find(class);
        if let Some((_, child)) = self.classes[class.0]
            .children
            .iter()
            .find(|(known, _)| *known == step)
        {
            return *child;
        }
        let child = if self.classes[class.0].is_free {
            self.free()
        } else {
            self.any()
        };
        self.classes[class.0].children.push((step, child));
        child
    }

    /// Whether `inner` is a parameter of `outer`, at any depth.
    fn is_inside(&self, inner: Class, outer: Class) -> bool {
        let (inner, mut seen, mut next) = (self.find(inner), vec![self.find(outer)], 0);
        while let Some(&class) = seen.get(next) {
            next += 1;
            for (_, child) in self
                .facts(class)
                .children
                .iter()
                .filter(|(step, _)| *step != Step::Element)
            {
                let child = self.find(*child);
                if child == inner {
                    return true;
                }
                seen.extend((!seen.contains(&child)).then_some(child));
            }
        }
        false
    }

    /// Asks that two types are the same.
    pub fn unify(&mut self, a: Class, b: Class) {
        let (mut from, mut into) = (self.find(a), self.find(b));
        if from == into {
            return;
        }
        if self.is_inside(from, into) || self.is_inside(into, from) {
            self.conflict
                .get_or_insert("a type is never the same as one inside it".to_owned());
            return;
        }
        if self.classes[into.0].is_free {
            (from, into) = (into, from);
        }
        let is_one_type =
            overlap::is_exact(&self.test(from)) && implies(&self.test(into), &self.test(from));
        let facts = std::mem::replace(
            &mut self.classes[from.0],
            Facts {
                merged_into: Some(into),
                ..Facts::default()
            },
        );
        self.has_assumed |= !facts.is_free && !is_one_type;
        for (test, description) in &facts.tests {
            self.restrict(into, test, description);
        }
        for (step, child) in facts.children {
            let other = self.child(into, step);
            self.unify(child, other);
        }
    }

    pub fn equate(&mut self, a: &Linear, b: &Linear) {
        self.compare(a, Comparison::Equal, b);
    }

    pub fn compare(&mut self, a: &Linear, comparison: Comparison, b: &Linear) {
        self.has_assumed = true;
        let exceeds = |a: &Linear, b: &Linear, by| a.plus(-1, b)?.plus(-1, &Linear::fixed(by));
        let bounds = match comparison {
            Comparison::Equal => [exceeds(a, b, 0), exceeds(b, a, 0)],
            Comparison::NotEqual => [None, None],
            Comparison::Less => [exceeds(b, a, 1), None],
            Comparison::AtMost => [exceeds(b, a, 0), None],
            Comparison::Greater => [exceeds(a, b, 1), None],
            Comparison::AtLeast => [exceeds(a, b, 0), None],
        };
        self.bounds.extend(bounds.into_iter().flatten());
    }

    /// Why not all that was asked can hold, if that is certain.
    pub fn conflict(&self) -> Option<String> {
        self.conflict.clone().or_else(|| {
            let rename = |unknown| match unknown {
                Unknown::Width(class) => Unknown::Width(self.find(class)),
                Unknown::Parameter(class, index) => Unknown::Parameter(self.find(class), index),
                Unknown::Answer(_) => unknown,
            };
            let mut bounds: Vec<_> = self
                .bounds
                .iter()
                .filter_map(|bound| bound.renamed(rename))
                .collect();
            for unknown in linear::unknowns(&bounds) {
                let fixed = match unknown {
                    Unknown::Width(class) => overlap::width(&self.test(class)).map(i128::from),
                    Unknown::Parameter(class, index) => {
                        overlap::parameter(&self.test(class), index)
                    }
                    Unknown::Answer(_) => None,
                };
                let (own, fixed) = (Linear::of(unknown), fixed.map(Linear::fixed));
                bounds.extend(
                    fixed
                        .iter()
                        .flat_map(|fixed| [own.plus(-1, fixed), fixed.plus(-1, &own)])
                        .flatten(),
                );
            }
            linear::are_contradictory(bounds)
                .then(|| "the widths or other numbers can never be right".to_owned())
        })
    }
}
