//! Makes types that pass a constraint.
//!
//! Invariant: every type is one that the parser accepts, and is tested before it is returned.

use ods_program::{AttributeTest, Boxed, Container, List, TypeTest};

use super::maker::Maker;
use crate::core::definition::Form;
use crate::engine::{Accepts, shaped, with_element};
use crate::{DYNAMIC, FloatKind, Signedness, Type};

/// A way to build a type, and what the other parts of a constraint ask of its shape.
#[derive(Default)]
struct Needs<'c> {
    base: Option<&'c TypeTest>,
    container: Option<Container>,
    elements: Vec<&'c TypeTest>,
    shape: Option<Vec<i64>>,
    rank: Option<usize>,
    is_static: bool,
    is_scalable: bool,
}

const INTEGER: TypeTest = TypeTest::Integer(None, None);
const FLOAT: TypeTest = TypeTest::Float(None);
const NUMBER: TypeTest = TypeTest::AnyOf(List::Static(&[INTEGER, FLOAT]));
const SCALAR: TypeTest = TypeTest::AnyOf(List::Static(&[
    INTEGER,
    FLOAT,
    INTEGER,
    FLOAT,
    TypeTest::Index,
]));

/// Builtin types that nothing below builds.
const RARE: [&str; 5] = [
    "tensor<2xf32, \"encoding\">",
    "memref<2x?xi8, strided<[?, 1], offset: 4>, 1>",
    "memref<4xf32, affine_map<(d0) -> (d0 + 1)>>",
    "() -> (() -> i1)",
    "!test.type<\"body\", [1]>",
];

impl<'c> Maker<'c> {
    /// A type for a value. It is often an earlier one, or has an earlier one's shape.
    pub(super) fn value_type(&mut self, test: &'c TypeTest) -> Option<Type> {
        let (ctx, env) = (self.ctx, self.env);
        let passes = |ty: &Type| test.accepts(&env, *ty);
        let mut found = None;
        if self.dice.chance(self.mood.reuse) {
            found = self.dice.choose(self.recent.iter().copied().filter(passes));
        }
        if found.is_none()
            && self.dice.chance(70)
            && let Some(&earlier) = self.recent.last()
        {
            found = (0..4).find_map(|_| {
                let fresh = self.fresh_type(&[test])?;
                with_element(ctx, earlier, fresh.element_type(ctx).unwrap_or(fresh)).filter(passes)
            });
        }
        let found = found.or_else(|| self.fresh_type(&[test]));
        self.recent.extend(found);
        found
    }

    /// A type that passes all of `tests`.
    pub(super) fn fresh_type(&mut self, tests: &[&'c TypeTest]) -> Option<Type> {
        self.draw(|maker| {
            let mut needs = Needs::default();
            tests
                .iter()
                .for_each(|test| maker.gather_type(test, &mut needs));
            let ty = maker.propose_type(&needs)?;
            tests
                .iter()
                .all(|test| test.accepts(&maker.env, ty))
                .then_some(ty)
        })
    }

    pub(super) fn fresh_types(&mut self, test: &'c TypeTest) -> Vec<Type> {
        (0..self.length())
            .filter_map(|_| self.fresh_type(&[test]))
            .collect()
    }

    fn gather_type(&mut self, test: &'c TypeTest, needs: &mut Needs<'c>) {
        match test {
            TypeTest::Any | TypeTest::Not(_) | TypeTest::Hook(_) => {}
            TypeTest::AllOf(tests) => tests.iter().for_each(|test| self.gather_type(test, needs)),
            TypeTest::AnyOf(tests) => {
                if let Some(test) = self.dice.choose(tests) {
                    self.gather_type(test, needs);
                }
            }
            &TypeTest::Shaped(container, ref element) => {
                needs.container = needs
                    .container
                    .filter(|&known| known != Container::Any)
                    .or(Some(container));
                needs.elements.push(element);
            }
            &TypeTest::Rank(least, most) => {
                let most = most.unwrap_or(u32::MAX).min(least.saturating_add(2));
                let rank = self.dice.between(least as usize, most as usize);
                needs.rank = needs
                    .rank
                    .filter(|&known| known >= least as usize && known <= rank)
                    .or(Some(rank));
            }
            TypeTest::Shape(sizes) | TypeTest::Dimensions(sizes) => {
                needs.shape = Some(sizes.iter().map(|size| size.unwrap_or(DYNAMIC)).collect());
            }
            &TypeTest::ElementCount(count) => needs.shape = Some(vec![count as i64]),
            TypeTest::StaticShape => needs.is_static = true,
            TypeTest::Scalable => needs.is_scalable = true,
            _ => needs.base = needs.base.or(Some(test)),
        }
    }

    fn propose_type(&mut self, needs: &Needs<'c>) -> Option<Type> {
        let ctx = self.ctx;
        let has_shape =
            needs.shape.is_some() || needs.rank.is_some() || needs.is_static || needs.is_scalable;
        if needs.container.is_some() || has_shape {
            return self.shaped_type(needs);
        }
        let Some(base) = needs.base else {
            return self.any_type();
        };
        match base {
            &TypeTest::Integer(width, signedness) => {
                let (any_width, any_signedness) = match self.is_odd() {
                    true => (
                        self.dice.pick([1, 3, 8, 32, 65, 128]),
                        self.dice.pick([
                            Signedness::Signless,
                            Signedness::Signed,
                            Signedness::Unsigned,
                        ]),
                    ),
                    false => (self.dice.pick([1, 8, 16, 32, 32, 64]), Signedness::Signless),
                };
                Some(Type::integer(
                    ctx,
                    width.unwrap_or(any_width),
                    signedness.unwrap_or(any_signedness),
                ))
            }
            TypeTest::Index => Some(Type::INDEX),
            TypeTest::Float(name) => {
                let any = match self.is_odd() {
                    true => self
                        .dice
                        .pick(["bf16", "f80", "f128", "tf32", "f8E5M2", "f8E4M3FN"]),
                    false => self.dice.pick(["f16", "f32", "f32", "f64"]),
                };
                FloatKind::from_name(name.as_deref().unwrap_or(any).as_bytes()).map(Type::of_float)
            }
            TypeTest::None => Some(Type::NONE),
            TypeTest::Function => {
                let (inputs, results) = (
                    self.fresh_types(&TypeTest::Any),
                    self.fresh_types(&TypeTest::Any),
                );
                Some(Type::function(ctx, &inputs, &results))
            }
            TypeTest::Complex(part) => Some(Type::complex(ctx, self.fresh_type(&[part, &NUMBER])?)),
            TypeTest::Tuple(member) => Some(Type::tuple(ctx, &self.fresh_types(member))),
            TypeTest::Dialect(link, tests) => self.dialect_type(self.env.form(*link), tests),
            TypeTest::Named(name) if name == "builtin" => self.any_type(),
            TypeTest::Named(name) => match self.named_item(name, |dialect| &dialect.types) {
                Some(definition) => self.dialect_type(definition, &[]),
                None => Type::parse(ctx, &format!("!{}", unregistered_item(name))).ok(),
            },
            _ => None,
        }
    }

    fn any_type(&mut self) -> Option<Type> {
        let test = match self.dice.below(10) {
            _ if self.is_deep() => &SCALAR,
            _ if self.is_odd() => match self.dice.below(6) {
                0 => &TypeTest::None,
                1 => &TypeTest::Complex(Boxed::Static(&TypeTest::Any)),
                2 => &TypeTest::Tuple(Boxed::Static(&TypeTest::Any)),
                3 => return Type::parse(self.ctx, self.dice.pick(RARE)).ok(),
                _ => &TypeTest::Function,
            },
            0..3 => &SCALAR,
            3..6 => &TypeTest::Shaped(Container::Tensor, Boxed::Static(&TypeTest::Any)),
            6..8 => &TypeTest::Shaped(Container::Any, Boxed::Static(&TypeTest::Any)),
            _ => {
                let dialect = self.dialect();
                match self.dice.choose(&dialect.types) {
                    Some(&link) => return self.dialect_type(dialect.env(self.ctx).form(link), &[]),
                    None => &SCALAR,
                }
            }
        };
        let mut needs = Needs::default();
        self.gather_type(test, &mut needs);
        self.propose_type(&needs)
    }

    fn shaped_type(&mut self, needs: &Needs<'c>) -> Option<Type> {
        let ctx = self.ctx;
        let container = match needs.container {
            _ if needs.is_scalable => Container::Vector,
            None | Some(Container::Any) => {
                self.dice
                    .pick([Container::Tensor, Container::Vector, Container::MemRef])
            }
            Some(container) => container,
        };
        let mut elements = needs.elements.clone();
        if elements.iter().all(|test| matches!(test, TypeTest::Any)) && self.dice.chance(80) {
            elements.push(&SCALAR);
        }
        let element = self.fresh_type(&elements)?;
        let is_fixed = needs.is_static || container == Container::Vector;
        let rank = needs.rank.unwrap_or_else(|| self.dice.pick([0, 1, 1, 2]));
        let mut shape = needs.shape.clone().unwrap_or_else(|| {
            let sizes = if is_fixed {
                [1, 2, 2, 3]
            } else {
                [0, 2, 3, DYNAMIC]
            };
            (0..rank).map(|_| self.dice.pick(sizes)).collect()
        });
        shape.resize(shape.len().max(needs.rank.unwrap_or(0)), 1);
        let ranked = shaped(ctx, container, &shape, element)?;
        let may_be_unranked = !is_fixed && needs.shape.is_none() && needs.rank.is_none();
        Some(match container {
            Container::Vector if needs.is_scalable || self.is_odd() && self.dice.chance(30) => {
                Type::scalable_vector(ctx, &shape, &vec![true; shape.len()], element)
            }
            Container::Tensor if may_be_unranked && self.dice.chance(20) => {
                Type::unranked_tensor(ctx, element)
            }
            Container::MemRef if may_be_unranked && self.dice.chance(20) => {
                Type::unranked_memref(ctx, element, None)
            }
            _ => ranked,
        })
    }

    pub(super) fn dialect_type(
        &mut self,
        definition: &'c Form,
        tests: &'c [AttributeTest],
    ) -> Option<Type> {
        Some(
            self.ctx
                .dialect_type(definition, &self.parameters(definition, tests)?),
        )
    }
}

/// The text after the sigil of an unregistered item that `dialect` or `dialect.mnemonic` describes.
pub(super) fn unregistered_item(name: &str) -> String {
    let mnemonic = if name.contains('.') { "" } else { ".item" };
    format!("{name}{mnemonic}<1>")
}
