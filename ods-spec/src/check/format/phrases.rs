//! What one element of a format prints: how it starts and ends, and how many members it has.
//!
//! Invariant: an answer may allow more than the printer writes, and never less.

use super::draft::{NodeId, RunId};
use super::graph::{Extent, Graph};
use super::spelling;
use super::tokens::{Appetite, FUNCTION, Kinds, Phrase, is_word, mark, type_kinds};
use crate::model::{Arity, Element, Field, Place, Share, Spelling, Term, Token, Values};

impl Graph<'_> {
    /// The tokens that would become one with the node's last if they touched it.
    pub fn joins_with(&self, node: NodeId) -> Vec<Token> {
        let mut tokens = vec![Token::Word, Token::Integer, Token::Float];
        match &self.draft.nodes[node].element {
            Element::Literal(text) if text == "-" => return vec![mark(">")],
            Element::Literal(text) if is_word(text) => {}
            // The name of a value or a block may have hyphens.
            Element::Operands(..)
            | Element::Successors(..)
            | Element::Argument { .. }
            | Element::Mixed(..) => {
                tokens.extend([mark("-"), mark("->")]);
            }
            Element::Attribute(_, spelling) | Element::List(_, spelling, _) => match spelling {
                Spelling::String | Spelling::Hex | Spelling::DenseArray(_) => tokens.clear(),
                // A unit may follow an integer, as in `4px`.
                Spelling::Unsigned(_) | Spelling::Untyped(Term::Integer(2.., _)) => {
                    tokens.retain(|token| *token != Token::Word)
                }
                _ => {}
            },
            Element::Types(..)
            | Element::FunctionalType(..)
            | Element::Signature { .. }
            | Element::Struct(..)
            | Element::Wrapped(_) => {}
            _ => tokens.clear(),
        }
        tokens
    }

    pub fn type_kinds(&self, values: Values) -> Kinds {
        let fields = self.subject.fields_of(values);
        let values = fields.iter().filter_map(|&field| self.subject.value(field));
        values.fold(0, |all, value| all | type_kinds(&value.constraint.test))
    }

    /// Whether the node prints a type that the printer can keep from being a function type.
    pub fn can_avoid_function(&self, node: NodeId) -> bool {
        let kinds = match &self.draft.nodes[node].element {
            Element::Types(values, ..) => self.type_kinds(*values),
            Element::Attribute(index, Spelling::Type(None)) if self.subject.is_op() => {
                let held = spelling::held_type(&self.subject.attributes[*index].constraint.test);
                held.map_or(FUNCTION, type_kinds)
            }
            _ => FUNCTION,
        };
        kinds != FUNCTION
    }

    /// The phrase of an element that has no list whose length the checker decides.
    pub fn whole(&self, id: NodeId) -> Phrase {
        let (subject, node) = (self.subject, &self.draft.nodes[id]);
        let optional = |mut phrase: Phrase, first: Token| {
            phrase.optional = Some(vec![first]);
            phrase
        };
        match &node.element {
            Element::Literal(text) => Phrase::token(mark(text)),
            Element::FunctionalType(..) => Phrase::function_type(),
            Element::Attribute(index, spelling) => {
                let test = &subject.attributes[*index].constraint.test;
                let in_item = self.draft.item(node.run).is_some();
                Phrase::spelled(
                    subject,
                    if in_item {
                        spelling::member_test(test)
                    } else {
                        test
                    },
                    spelling,
                )
            }
            Element::Struct(members, bare) => self.structure(node.run, members, *bare),
            Element::Mixed(..) => {
                let firsts = vec![Token::Value, Token::Integer, mark("-")];
                let mut phrase = Phrase::default();
                for first in &firsts {
                    phrase.add(first.clone(), None, true);
                    phrase.add(first.clone(), Some(Token::Any), true);
                }
                let more = |first: &Token| (Appetite::More, mark(","), Some(first.clone()));
                phrase.appetites.extend(firsts.iter().map(more));
                phrase.optional = Some(firsts);
                phrase
            }
            Element::AttributeDictionary { keyword } => {
                let first = mark(if *keyword { "attributes" } else { "{" });
                let phrase = Phrase::opening(first.clone());
                if self.dictionary_always_prints() {
                    phrase
                } else {
                    optional(phrase, first)
                }
            }
            Element::PropertyDictionary => optional(Phrase::opening(mark("<")), mark("<")),
            Element::Wrapped(_) => {
                let mut phrase = Phrase::default();
                phrase.add(Token::String, Some(mark("(")), true);
                phrase
                    .taking(Appetite::Body, mark("<"))
                    .taking(Appetite::More, mark("loc"))
            }
            Element::Argument { typed: false, .. } => {
                Phrase::token(Token::Value).taking(Appetite::More, mark("loc"))
            }
            Element::Argument { .. } => {
                let mut phrase = Phrase::default();
                phrase.add(Token::Value, Some(mark(":")), true);
                phrase
                    .taking(Appetite::Body, mark("<"))
                    .taking(Appetite::More, mark("loc"))
            }
            Element::Signature { .. } => {
                let phrase = Phrase::opening(mark("(")).taking(Appetite::Body, mark("<"));
                phrase.taking(Appetite::More, mark("->"))
            }
            _ => unreachable!("`node` handles the other elements"),
        }
    }

    /// Whether a required attribute has no place but `attr-dict`.
    fn dictionary_always_prints(&self) -> bool {
        let has_properties = self
            .draft
            .nodes
            .iter()
            .any(|node| matches!(node.element, Element::PropertyDictionary));
        self.subject
            .attributes
            .iter()
            .enumerate()
            .any(|(index, attribute)| {
                !attribute.optional
                    && attribute.default.is_none()
                    && !self.elided.contains(&index)
                    && (!has_properties || attribute.place == Place::Discardable)
            })
    }

    fn structure(&self, run: RunId, members: &[(usize, Spelling)], bare: bool) -> Phrase {
        let subject = self.subject;
        let mut phrase = Phrase::default();
        for (index, spelling) in members {
            let attribute = &subject.attributes[*index];
            phrase.add(mark(&attribute.name.text), Some(mark("=")), true);
            let test = &attribute.constraint.test;
            if !subject.is_list(*index) || *spelling == Spelling::Dimensions {
                (phrase.appetites).extend(Phrase::spelled(subject, test, spelling).appetites);
            } else if bare {
                let member = Phrase::spelled(subject, spelling::member_test(test), spelling);
                phrase.appetites.extend(member.appetites);
                // A word before `=` would be taken for the next name.
                phrase = phrase.taking(Appetite::More, mark(","));
                phrase = phrase.taking(Appetite::More, mark("="));
            }
            if subject.can_be_absent(Field::Attribute(*index)) && members.len() > 1 {
                phrase = phrase.taking(Appetite::More, mark(","));
            }
        }
        let fields: Vec<_> = members
            .iter()
            .map(|(index, _)| Field::Attribute(*index))
            .collect();
        if fields.iter().all(|&field| subject.can_be_absent(field))
            && !self.draft.has_any(run, &fields)
        {
            phrase.optional = Some(vec![Token::Word]);
        }
        phrase
    }

    /// How many members these fields have together where the run prints; `None` for exactly one.
    pub fn extent(&self, run: RunId, fields: &[Field], by_name: bool) -> Option<Extent> {
        let (subject, draft) = (self.subject, self.draft);
        let is_single = |field| subject.arity(field) == Arity::Single;
        let may_be_empty = !fields
            .iter()
            .any(|&field| is_single(field) || draft.counts_some(run, field));
        // A list that is optional too can be present and empty.
        let shows = |&field: &Field| !matches!(field, Field::Attribute(index) if subject.attributes[index].optional);
        let may_be_empty =
            may_be_empty && !(fields.iter().all(shows) && draft.has_any(run, fields));
        let (&[field], true) = (fields, by_name) else {
            let lone = matches!(fields, [only] if matches!(subject.arity(*only), Arity::Single | Arity::Optional));
            // Groups may all be empty.
            let grouped = fields
                .iter()
                .any(|&field| matches!(subject.arity(field), Arity::Groups(_)));
            let may_be_empty =
                may_be_empty || (grouped && !fields.iter().any(|&field| is_single(field)));
            return Some(Extent {
                arity: Arity::Variadic,
                may_be_empty,
                may_repeat: !lone,
            });
        };
        let arity = match (draft.share(run, field), subject.arity(field)) {
            (Some(Share::One), _) | (None, Arity::Single) => return None,
            (Some(_), _) => Arity::Variadic,
            (None, arity) => arity,
        };
        if draft.assumes_one(run, field) && !matches!(arity, Arity::Groups(_)) {
            return None;
        }
        Some(Extent {
            arity,
            may_be_empty,
            may_repeat: arity != Arity::Optional,
        })
    }
}
