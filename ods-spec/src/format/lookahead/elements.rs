//! The grammar of each directive: how its text starts and ends, and how many members it has.
//!
//! Invariant: an answer may allow more than the printer writes, and never less.

use super::automaton::{Automaton, Cardinality};
use super::body;
use super::first::{Continuation, FUNCTION, Kinds, Nonterminal, type_kinds};
use crate::format::build::spelling;
use crate::format::tree::{NodeId, RunId};
use crate::model::{AffineForm, Arity, Directive, Field, Place, Share, Spelling, Token};

/// What a directive prints.
pub(crate) enum Grammar {
    /// No text.
    Nothing,
    /// Whatever a hook likes.
    Unknown,
    /// Text that the engine reads without the checker's help.
    Whole(Nonterminal),
    /// A comma list with one such member for each member of the fields.
    List(Nonterminal, Vec<Field>),
}

impl Automaton<'_> {
    pub fn type_kinds(&self, values: Field) -> Kinds {
        let fields = self.owner.fields_of(values);
        let values = fields.iter().filter_map(|&field| self.owner.value(field));
        values.fold(0, |all, value| all | type_kinds(&value.constraint.test))
    }

    /// Whether the node prints a type that the printer can keep from being a function type.
    pub fn can_avoid_function(&self, node: NodeId) -> bool {
        let kinds = match self.tree.nodes[node].element.directive() {
            Some(Directive::Types(values, _)) => self.type_kinds(*values),
            Some(Directive::Attribute(index, Spelling::Type(None))) if self.owner.is_op() => {
                let held = spelling::held_type(&self.owner.attributes[*index].constraint.test);
                held.map_or(FUNCTION, type_kinds)
            }
            _ => FUNCTION,
        };
        kinds != FUNCTION
    }

    pub fn grammar(&self, run: RunId, directive: &Directive) -> Grammar {
        let owner = self.owner;
        let test = |index: &usize| &owner.attributes[*index].constraint.test;
        let optional = |nonterminal: Nonterminal, first: Token| Nonterminal {
            optional: Some(vec![first]),
            ..nonterminal
        };
        // It ends in a type, and may be followed by a location.
        let located = |first: Token, second: &str| {
            let mut nonterminal = Nonterminal::default();
            nonterminal.add(first, Some(Token::literal(second)), true);
            nonterminal
                .taking(Continuation::Body, Token::literal("<"))
                .taking(Continuation::More, Token::literal("loc"))
        };
        Grammar::Whole(match directive {
            Directive::Custom(..) => return Grammar::Unknown,
            Directive::Operands(values, _) => {
                return Grammar::List(Nonterminal::token(Token::Value), owner.fields_of(*values));
            }
            Directive::Types(values, _) => {
                return Grammar::List(
                    Nonterminal::ty(self.type_kinds(*values)),
                    owner.fields_of(*values),
                );
            }
            Directive::Regions(field, ..) => {
                return Grammar::List(
                    Nonterminal::opening(Token::literal("{")),
                    owner.regions_of(*field),
                );
            }
            Directive::Successors(field, _) => {
                return Grammar::List(
                    Nonterminal::token(Token::Block),
                    owner.successors_of(*field),
                );
            }
            Directive::List(index, spelling, _) => {
                let member =
                    Nonterminal::spelled(owner, spelling::member_test(test(index)), spelling);
                return Grammar::List(member, vec![Field::Attribute(*index)]);
            }
            Directive::StrippedType(_, item) => body::stripped(owner, *item, Token::Bang),
            Directive::FunctionalType(..) => Nonterminal::function_type(),
            Directive::Attribute(index, spelling) if self.tree.item(run).is_some() => {
                Nonterminal::spelled(owner, spelling::member_test(test(index)), spelling)
            }
            Directive::Attribute(index, spelling) => {
                Nonterminal::spelled(owner, test(index), spelling)
            }
            Directive::NamedEntries(members, bare) => self.structure(run, members, *bare),
            Directive::Mixed(..) => mixed(),
            Directive::SizesAndElement(_, element) => {
                let mut whole = Nonterminal::spelled(owner, test(element), &Spelling::Type(None));
                for first in [Token::Integer, Token::literal("?"), Token::literal("-")] {
                    whole.add(first, Some(Token::Any), true);
                }
                whole
            }
            Directive::Filled(..) | Directive::Explicit(_) => return Grammar::Nothing,
            Directive::Affine(form, ..) => affine(*form),
            Directive::Bounds(_) => Nonterminal::opening(Token::literal("(")),
            Directive::Arguments(..) => {
                let mut names = one_of(&[Token::Value]);
                let next = (Continuation::More, Token::literal(","), Some(Token::Value));
                names.continuations.push(next);
                optional(names, Token::Value)
            }
            Directive::Entries(_) => {
                let mut dictionary = Nonterminal::opening(Token::literal("{"));
                dictionary.add(Token::Hash, None, false);
                dictionary
            }
            Directive::Elements(..) => {
                let mut elements = Nonterminal::default();
                for word in ["dense", "sparse", "dense_resource"] {
                    elements.add(Token::literal(word), Some(Token::literal("<")), true);
                }
                elements.add(Token::Hash, None, false);
                elements
            }
            Directive::Cases(..) => {
                let case = Token::literal("case");
                let cases = Nonterminal::opening(case.clone());
                optional(cases.taking(Continuation::More, case.clone()), case)
            }
            Directive::InlineRegion(_) => Nonterminal::opening(Token::literal("{")),
            Directive::Dictionary(keyword) => {
                let first = Token::literal(if *keyword { "attributes" } else { "{" });
                let nonterminal = Nonterminal::opening(first.clone());
                if self.dictionary_always_prints() {
                    nonterminal
                } else {
                    optional(nonterminal, first)
                }
            }
            Directive::Properties => optional(
                Nonterminal::opening(Token::literal("<")),
                Token::literal("<"),
            ),
            Directive::Applies(..) | Directive::Word(_) => Nonterminal::token(Token::Word),
            Directive::Paired(_) => Nonterminal::opening(Token::literal("(")),
            Directive::Shadowed(..) => Nonterminal::opening(Token::literal("{")),
            Directive::Wrapped(_) => located(Token::String, "("),
            Directive::Argument(argument) if argument.typed => located(Token::Value, ":"),
            Directive::Argument(_) => {
                Nonterminal::token(Token::Value).taking(Continuation::More, Token::literal("loc"))
            }
            Directive::Signature(_) => Nonterminal::opening(Token::literal("("))
                .taking(Continuation::Body, Token::literal("<"))
                .taking(Continuation::More, Token::literal("->")),
        })
    }

    /// Whether a required attribute has no place but `attr-dict`.
    fn dictionary_always_prints(&self) -> bool {
        let has_properties = self.tree.has_directive(|one| *one == Directive::Properties);
        self.owner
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

    fn structure(&self, run: RunId, members: &[(usize, Spelling)], bare: bool) -> Nonterminal {
        let owner = self.owner;
        let mut nonterminal = Nonterminal::default();
        for (index, spelling) in members {
            let attribute = &owner.attributes[*index];
            nonterminal.add(
                Token::literal(&attribute.name.text),
                Some(Token::literal("=")),
                true,
            );
            let test = &attribute.constraint.test;
            if !owner.is_list(*index) || *spelling == Spelling::Dimensions {
                (nonterminal.continuations)
                    .extend(Nonterminal::spelled(owner, test, spelling).continuations);
            } else if bare {
                let member = Nonterminal::spelled(owner, spelling::member_test(test), spelling);
                nonterminal.continuations.extend(member.continuations);
                // A word before `=` would be taken for the next name.
                nonterminal = nonterminal.taking(Continuation::More, Token::literal(","));
                nonterminal = nonterminal.taking(Continuation::More, Token::literal("="));
            }
            if owner.can_be_absent(Field::Attribute(*index)) && members.len() > 1 {
                nonterminal = nonterminal.taking(Continuation::More, Token::literal(","));
            }
        }
        let fields: Vec<_> = members
            .iter()
            .map(|(index, _)| Field::Attribute(*index))
            .collect();
        if fields.iter().all(|&field| owner.can_be_absent(field))
            && !self.tree.has_any(run, &fields)
        {
            nonterminal.optional = Some(vec![Token::Word]);
        }
        nonterminal
    }

    /// How many members these fields have together where the run prints; `None` for exactly one.
    pub fn cardinality(&self, run: RunId, fields: &[Field], by_name: bool) -> Option<Cardinality> {
        let (owner, tree) = (self.owner, self.tree);
        let is_single = |field| owner.arity(field) == Arity::Single;
        let may_be_empty = !fields
            .iter()
            .any(|&field| is_single(field) || tree.counts_some(run, field));
        // A list that is optional too can be present and empty.
        let shows = |&field: &Field| !matches!(field, Field::Attribute(index) if owner.attributes[index].optional);
        let may_be_empty = may_be_empty && !(fields.iter().all(shows) && tree.has_any(run, fields));
        let (&[field], true) = (fields, by_name) else {
            let lone = matches!(fields, [only] if matches!(owner.arity(*only), Arity::Single | Arity::Optional));
            // Groups may all be empty.
            let grouped = fields
                .iter()
                .any(|&field| matches!(owner.arity(field), Arity::Groups(_)));
            let may_be_empty =
                may_be_empty || (grouped && !fields.iter().any(|&field| is_single(field)));
            return Some(Cardinality {
                arity: Arity::Variadic,
                may_be_empty,
                may_repeat: !lone,
            });
        };
        let arity = match (tree.share(run, field), owner.arity(field)) {
            (Some(Share::One), _) | (None, Arity::Single) => return None,
            (Some(_), _) => Arity::Variadic,
            (None, arity) => arity,
        };
        if tree.assumes_one(run, field) && !matches!(arity, Arity::Groups(_)) {
            return None;
        }
        Some(Cardinality {
            arity,
            may_be_empty,
            may_repeat: arity != Arity::Optional,
        })
    }
}

/// A list of values and integers, which may be empty.
fn mixed() -> Nonterminal {
    let firsts = vec![Token::Value, Token::Integer, Token::literal("-")];
    let mut nonterminal = Nonterminal::default();
    for first in &firsts {
        nonterminal.add(first.clone(), None, true);
        nonterminal.add(first.clone(), Some(Token::Any), true);
        nonterminal.continuations.push((
            Continuation::More,
            Token::literal(","),
            Some(first.clone()),
        ));
    }
    nonterminal.optional = Some(firsts);
    nonterminal
}

/// Text that starts with one of these tokens, and may have more.
fn one_of(firsts: &[Token]) -> Nonterminal {
    let mut nonterminal = Nonterminal::default();
    for first in firsts {
        nonterminal.add(first.clone(), None, true);
        nonterminal.add(first.clone(), Some(Token::Any), true);
    }
    nonterminal
}

/// An affine map with its operands.
fn affine(form: AffineForm) -> Nonterminal {
    let tokens = |texts: &[&str]| Vec::from_iter(texts.iter().map(|text| Token::literal(text)));
    let map = vec![Token::Hash, Token::AttributeWord];
    let term = vec![Token::Value, Token::Integer, Token::literal("-")];
    let (firsts, taken) = match form {
        AffineForm::Applied => (map, tokens(&["["])),
        AffineForm::Subscripts => (
            [term, tokens(&["(", "symbol"])].concat(),
            tokens(&[",", "+", "-", "*", "mod", "floordiv", "ceildiv"]),
        ),
        AffineForm::LowerBound => ([map, term, tokens(&["max"])].concat(), tokens(&["["])),
        AffineForm::UpperBound => ([map, term, tokens(&["min"])].concat(), tokens(&["["])),
    };
    let nonterminal = Nonterminal {
        optional: (form == AffineForm::Subscripts).then(|| firsts.clone()),
        ..one_of(&firsts)
    };
    let take = |all: Nonterminal, token| all.taking(Continuation::More, token);
    taken.into_iter().fold(nonterminal, take)
}
