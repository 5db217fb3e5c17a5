//! Tells the solver what an op's constraints, equations and traits say.

use ods_program::Operator;

use super::{Class, Linear, Slots, Solver};
use crate::check::facts::{self, Step};
use crate::model::{
    Argument, AttributeTest, Boxed, BuiltinTrait, Comparison, Count, Equation, Field, Hook, List,
    Literal, Op, Repr, Term, Test, TraitKind, TraitUse, TypeRule, TypeTest,
};

impl Solver {
    /// Asks that an op with these fields is valid.
    pub fn relate(&mut self, op: &Op, slots: &Slots) {
        let class_of = |field: Field| slots.get(&field)?.class;
        let operands = op
            .operands
            .iter()
            .enumerate()
            .map(|(index, field)| (Field::Operand(index), field));
        let results = op
            .results
            .iter()
            .enumerate()
            .map(|(index, field)| (Field::Result(index), field));
        let values: Vec<_> = operands
            .chain(results)
            .filter_map(|(field, declared)| Some((field, class_of(field)?, declared)))
            .collect();
        for &(_, class, declared) in &values {
            self.restrict_to(class, declared);
        }
        for (index, attribute) in op.attributes.iter().enumerate() {
            let Some(slot) = slots.get(&Field::Attribute(index)) else {
                continue;
            };
            // What a result puts in an attribute is checked where it is given.
            let has_assumed = self.has_assumed;
            for test in facts::conjuncts(&attribute.constraint.test) {
                match (test, &slot.number, slot.class) {
                    (AttributeTest::Range(least, most), Some(number), _) => {
                        least.iter().for_each(|&least| {
                            self.compare(number, Comparison::AtLeast, &Linear::fixed(least.into()))
                        });
                        most.iter().for_each(|&most| {
                            self.compare(number, Comparison::AtMost, &Linear::fixed(most.into()))
                        });
                    }
                    (AttributeTest::Type(test), _, Some(class))
                        if attribute.constraint.repr == Repr::Type =>
                    {
                        self.restrict(class, test, &attribute.constraint.description);
                    }
                    _ => {}
                }
            }
            self.has_assumed = has_assumed;
        }
        for rule in &op.type_rules {
            match rule {
                TypeRule::Require(test, _) => self.require(test, slots),
                TypeRule::Infer(derivation) => {
                    self.all_same([&Term::TypeOf(derivation.field), &derivation.term], slots)
                }
            }
        }
        let has_one_type = op.has_trait(BuiltinTrait::SameOperandsAndResultType);
        let same = values.iter().filter(|(field, ..)| {
            has_one_type
                || op.has_trait(BuiltinTrait::SameTypeOperands)
                    && matches!(field, Field::Operand(_))
        });
        let same: Vec<_> = same.map(|&(_, class, _)| class).collect();
        same.windows(2)
            .for_each(|pair| self.unify(pair[0], pair[1]));
        let may_refuse = |used: &TraitUse| match used {
            TraitUse::Plain(plain) => {
                use BuiltinTrait::{
                    Elementwise, SameOperandsAndResultElementType, SameOperandsAndResultShape,
                    SameOperandsElementType, SameOperandsShape,
                };
                !has_one_type
                    && matches!(
                        plain,
                        Elementwise
                            | SameOperandsAndResultShape
                            | SameOperandsAndResultElementType
                            | SameOperandsShape
                            | SameOperandsElementType
                    )
            }
            TraitUse::Declared { kind, .. } => {
                matches!(kind, TraitKind::Verified | TraitKind::Predicate)
            }
            _ => true,
        };
        self.has_assumed |= op.hooks.contains(&Hook::Verify) || op.traits.iter().any(may_refuse);
    }

    fn require(&mut self, test: &Test, slots: &Slots) {
        match test {
            Test::Types(Equation::AllSame(terms)) => self.all_same(terms, slots),
            Test::Types(Equation::Equal(left, right)) => self.all_same([left, right], slots),
            Test::Compare(left, comparison, right) => {
                self.compare_counts(left, *comparison, right, slots)
            }
            Test::Agree(counts) => counts
                .windows(2)
                .for_each(|pair| self.compare_counts(&pair[0], Comparison::Equal, &pair[1], slots)),
            _ => self.has_assumed = true,
        }
    }

    fn compare_counts(
        &mut self,
        left: &Count,
        comparison: Comparison,
        right: &Count,
        slots: &Slots,
    ) {
        match (self.linear(left, slots), self.linear(right, slots)) {
            (Some(left), Some(right)) => self.compare(&left, comparison, &right),
            _ => self.has_assumed = true,
        }
    }

    fn all_same<'t>(&mut self, terms: impl IntoIterator<Item = &'t Term>, slots: &Slots) {
        let classes: Vec<_> = terms
            .into_iter()
            .map(|term| self.class_of(term, slots, None))
            .collect();
        self.has_assumed |= classes.contains(&None);
        let classes: Vec<_> = classes.into_iter().flatten().collect();
        classes
            .windows(2)
            .for_each(|pair| self.unify(pair[0], pair[1]));
    }

    /// The class of one type that a rule states.
    pub fn stated(&mut self, term: &Term, slots: &Slots, description: &str) -> Class {
        self.class_of(term, slots, Some(description))
            .unwrap_or_else(|| self.any())
    }

    /// The class of a term that is one type, if the solver can follow it.
    fn class_of(&mut self, term: &Term, slots: &Slots, written: Option<&str>) -> Option<Class> {
        let (test, description) = match term {
            Term::TypeOf(field) => return slots.get(field)?.class,
            Term::Held(index) => return slots.get(&Field::Attribute(*index))?.class,
            Term::Element(of) => {
                return self
                    .class_of(of, slots, None)
                    .map(|class| self.child(class, Step::Element));
            }
            Term::Parameter(of, link, index) => {
                return self
                    .class_of(of, slots, None)
                    .map(|class| self.child(class, Step::Parameter(*link, *index)));
            }
            Term::Integer(width, signedness) => (
                TypeTest::Integer(Some(*width), Some(*signedness)),
                format!("a {width}-bit integer"),
            ),
            Term::IntegerOf(_, signedness) => (
                TypeTest::Integer(None, Some(*signedness)),
                "an integer".to_owned(),
            ),
            Term::Index => (TypeTest::Index, "index".to_owned()),
            Term::Float(name) => (TypeTest::Float(Some(name.clone())), name.to_string()),
            Term::Complex(_) => (
                TypeTest::Complex(Boxed::new(TypeTest::Any)),
                "a complex type".to_owned(),
            ),
            Term::Shaped(container, ..) => (
                TypeTest::Shaped(*container, Boxed::new(TypeTest::Any)),
                "a shaped type".to_owned(),
            ),
            Term::Dialect(link, _) => (
                TypeTest::Dialect(*link, List::EMPTY),
                "the type that the op derives".to_owned(),
            ),
            _ => return None,
        };
        let class = self.any();
        self.classes[class.0]
            .tests
            .push((test, written.map_or(description, str::to_owned)));
        match term {
            Term::IntegerOf(width, _) => self
                .linear(width, slots)
                .iter()
                .for_each(|width| self.equate(&Linear::width(class), width)),
            Term::Complex(element) | Term::Shaped(_, _, element) => {
                self.adopt(class, Step::Element, element, slots)
            }
            Term::Dialect(link, arguments) => {
                for (index, argument) in arguments.iter().enumerate() {
                    let number = match argument {
                        Argument::Type(inner) => {
                            self.adopt(class, Step::Parameter(*link, index), inner, slots);
                            None
                        }
                        Argument::Number(count, _) => self.linear(count, slots),
                        Argument::Literal(Literal::Integer(value, _)) => {
                            Some(Linear::fixed(*value))
                        }
                        _ => None,
                    };
                    number
                        .iter()
                        .for_each(|number| self.equate(&Linear::parameter(class, index), number));
                }
            }
            _ => {}
        }
        Some(class)
    }

    fn adopt(&mut self, class: Class, step: Step, inner: &Term, slots: &Slots) {
        let child = self.class_of(inner, slots, None);
        self.classes[class.0]
            .children
            .extend(child.map(|child| (step, child)));
    }

    /// A number as a linear sum, if it is one. A size is not, since a dynamic one agrees with any.
    pub fn linear(&mut self, count: &Count, slots: &Slots) -> Option<Linear> {
        match count {
            Count::Fixed(value) => Some(Linear::fixed((*value).into())),
            Count::Attribute(index) => slots.get(&Field::Attribute(*index))?.number.clone(),
            Count::Width(of) => self.class_of(of, slots, None).map(Linear::width),
            Count::Parameter(of, _, index) => self
                .class_of(of, slots, None)
                .map(|class| Linear::parameter(class, *index)),
            Count::Arithmetic(left, operator, right) => {
                let (left, right) = (self.linear(left, slots)?, self.linear(right, slots)?);
                match (operator, left.as_fixed(), right.as_fixed()) {
                    (Operator::Add, ..) => left.plus(1, &right),
                    (Operator::Subtract, ..) => left.plus(-1, &right),
                    (Operator::Multiply, Some(factor), _) => Linear::default().plus(factor, &right),
                    (Operator::Multiply, _, Some(factor)) => Linear::default().plus(factor, &left),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}
