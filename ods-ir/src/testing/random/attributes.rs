//! Makes attributes that pass a constraint, and the parameters of a dialect's types and attributes.
//!
//! Invariant: every attribute is one that the parser accepts, and is tested before it is returned.

use ods_program::{
    AttributeField, AttributeKind as Kind, AttributeTest, Boxed, Cases, Container, Link, List,
    Scalar, Text, TypeTest,
};

use super::maker::Maker;
use super::types::unregistered_item;
use crate::core::definition::{DialectDefinition, Form};
use crate::engine::{Accepts, Build, case_attribute, integer, scalar_type};
use crate::{Attribute, DYNAMIC, DenseArray, DenseElements, Type};

/// A way to build an attribute, and what the other parts of a constraint ask of it.
#[derive(Default)]
struct Needs<'c> {
    base: Option<&'c AttributeTest>,
    types: Vec<&'c TypeTest>,
    members: Vec<&'c AttributeTest>,
    least: Option<i64>,
    most: Option<i64>,
    length: (u32, Option<u32>),
}

const INTEGER: TypeTest = TypeTest::AnyOf(List::Static(&[
    TypeTest::Integer(None, None),
    TypeTest::Integer(None, None),
    TypeTest::Index,
]));
const SCALAR: TypeTest = TypeTest::AnyOf(List::Static(&[INTEGER, TypeTest::Float(None)]));
const DENSE: TypeTest = TypeTest::AllOf(List::Static(&[
    TypeTest::AnyOf(List::Static(&[
        TypeTest::Shaped(Container::Tensor, Boxed::Static(&TypeTest::Any)),
        TypeTest::Shaped(Container::Vector, Boxed::Static(&TypeTest::Any)),
    ])),
    TypeTest::StaticShape,
]));

/// What an attribute with no constraint may be.
const ANY: &[AttributeTest] = &[
    AttributeTest::Kind(Kind::Unit),
    AttributeTest::Kind(Kind::Bool),
    AttributeTest::Kind(Kind::Integer),
    AttributeTest::Kind(Kind::Float),
    AttributeTest::Kind(Kind::String),
    AttributeTest::Kind(Kind::Symbol),
    AttributeTest::Kind(Kind::Array),
    AttributeTest::Kind(Kind::Dictionary),
    AttributeTest::Kind(Kind::Elements),
    AttributeTest::Kind(Kind::AffineMap),
    AttributeTest::Kind(Kind::IntegerSet),
    AttributeTest::Kind(Kind::Strided),
    AttributeTest::Kind(Kind::Location),
    AttributeTest::Kind(Kind::DenseArray(Scalar::F32)),
    AttributeTest::Type(TypeTest::Any),
    AttributeTest::Named(Text::Borrowed("test")),
];

/// Strings that need quotes or escapes, or that read as something else without them.
/// The one that is not UTF-8 is unbalanced, so that no opaque body prints it unescaped.
const ODD_STRINGS: [&[u8]; 14] = [
    b"",
    b"",
    b"two words",
    b"\"\\\n",
    b"\xC3\xA9",
    b"\xFF\0(",
    b"<a, [1]>",
    b"<>",
    b"1st",
    b"a.b",
    b"true",
    b"i32",
    b"loc",
    b"attributes",
];

impl<'c> Maker<'c> {
    /// The value of a field, which may be left out. `None` also if nothing passes its test.
    pub(super) fn field_value(&mut self, field: &'c AttributeField) -> Option<Attribute> {
        match &field.default {
            _ if field.optional && !self.is_full() => None,
            Some(default) if self.dice.chance(30) => Some(default.build(&self.env)),
            _ => self.attribute(&[&field.test]),
        }
    }

    /// An attribute that passes all of `tests`.
    pub(super) fn attribute(&mut self, tests: &[&'c AttributeTest]) -> Option<Attribute> {
        self.attribute_with(tests, None)
    }

    /// The same, for a list of a given length.
    pub(super) fn attribute_with(
        &mut self,
        tests: &[&'c AttributeTest],
        length: Option<u32>,
    ) -> Option<Attribute> {
        self.draw(|maker| {
            let mut needs = maker.needs(tests);
            needs.length = length.map_or(needs.length, |length| (length, Some(length)));
            let value = maker.propose_attribute(needs)?;
            tests
                .iter()
                .all(|test| test.accepts(&maker.env, value))
                .then_some(value)
        })
    }

    fn needs(&mut self, tests: &[&'c AttributeTest]) -> Needs<'c> {
        let (mut needs, mut pending) = (Needs::default(), tests.to_vec());
        while let Some(test) = pending.pop() {
            match test {
                AttributeTest::Any | AttributeTest::Not(_) | AttributeTest::Hook(_) => {}
                AttributeTest::AllOf(tests) => pending.extend(tests.iter().rev()),
                AttributeTest::AnyOf(tests) => pending.extend(self.dice.choose(tests)),
                AttributeTest::Typed(test) => needs.types.push(test),
                AttributeTest::Members(test) => needs.members.push(test),
                &AttributeTest::Range(least, most) => {
                    (needs.least, needs.most) = (needs.least.max(least), most.or(needs.most));
                }
                &AttributeTest::Length(least, most) => {
                    needs.length = (needs.length.0.max(least), most.or(needs.length.1));
                }
                AttributeTest::Is(_) | AttributeTest::Enum(_) => needs.base = Some(test),
                _ => needs.base = needs.base.or(Some(test)),
            }
        }
        needs
    }

    fn propose_attribute(&mut self, mut needs: Needs<'c>) -> Option<Attribute> {
        let ctx = self.ctx;
        let base = match needs.base {
            Some(base) => base,
            None if !needs.members.is_empty() || needs.length != (0, None) => {
                &AttributeTest::Kind(Kind::Array)
            }
            None if needs.least.or(needs.most).is_some() => &AttributeTest::Kind(Kind::Integer),
            None if !needs.types.is_empty() => {
                needs
                    .types
                    .extend(self.dice.pick([Some(&SCALAR), Some(&DENSE), None]));
                let ty = self.fresh_type(&needs.types)?;
                return self.typed_value(ty, &needs);
            }
            None if !self.is_deep() && self.dice.chance(20) => {
                let dialect = self.dialect();
                let link = *self.dice.choose(&dialect.attributes)?;
                return self.dialect_attribute(dialect.env(ctx).form(link), &[]);
            }
            None => self.dice.choose(ANY)?,
        };
        match base {
            AttributeTest::Kind(kind) => self.builtin_attribute(*kind, needs),
            AttributeTest::Type(test) => Some(Attribute::of_type(ctx, self.value_type(test)?)),
            AttributeTest::Enum(link) => self.case(self.env.cases(*link)),
            AttributeTest::Dialect(link, tests) => {
                self.dialect_attribute(self.env.form(*link), tests)
            }
            AttributeTest::Named(name) if name == "builtin" => self.attribute(&[]),
            AttributeTest::Named(name) => {
                match self.named_item(name, |dialect| &dialect.attributes) {
                    Some(definition) => self.dialect_attribute(definition, &[]),
                    None => Attribute::parse(ctx, &format!("#{}", unregistered_item(name))).ok(),
                }
            }
            AttributeTest::Is(literal) => Some(literal.build(&self.env)),
            _ => None,
        }
    }

    fn builtin_attribute(&mut self, kind: Kind, mut needs: Needs<'c>) -> Option<Attribute> {
        let ctx = self.ctx;
        let parse = |text| Attribute::parse(ctx, text).ok();
        match kind {
            Kind::DenseArray(scalar) => {
                let (element, length) = (scalar_type(ctx, scalar), self.list_length(&needs));
                let array = DenseArray::new(ctx, element, &self.numbers(element, length, &needs)?)?;
                Some(Attribute::dense_array(ctx, array))
            }
            Kind::Unit => Some(Attribute::UNIT),
            Kind::Bool => Some(Attribute::bool(self.dice.chance(50))),
            Kind::Elements if needs.types.is_empty() && self.is_odd() => {
                parse("sparse<[[0, 1]], [7]> : tensor<2x2xi32>")
            }
            Kind::Integer | Kind::Float | Kind::DenseElements | Kind::Elements => {
                needs.types.push(match kind {
                    Kind::Integer => &INTEGER,
                    Kind::Float => &TypeTest::Float(None),
                    _ => &DENSE,
                });
                let mut ty = self.fresh_type(&needs.types)?;
                if needs.length != (0, None) {
                    ty = Type::tensor(
                        ctx,
                        &[self.list_length(&needs) as i64],
                        ty.element_type(ctx)?,
                    );
                }
                self.typed_value(ty, &needs)
            }
            Kind::String if self.is_odd() && self.dice.chance(10) => {
                Some(Attribute::typed_string(ctx, self.text(), Type::I32))
            }
            Kind::String => Some(Attribute::string(ctx, self.text())),
            Kind::Symbol | Kind::FlatSymbol => {
                let root = Attribute::string(ctx, self.text());
                let is_nested = kind == Kind::Symbol && self.is_odd();
                Some(Attribute::symbol_path(
                    ctx,
                    root,
                    is_nested.then_some(root).as_slice(),
                ))
            }
            Kind::Array => {
                let members = (0..self.list_length(&needs)).map(|_| self.attribute(&needs.members));
                Some(Attribute::array(ctx, &members.collect::<Option<Vec<_>>>()?))
            }
            Kind::Dictionary => {
                let keys = ["test.a", "test.b", "test.c d"]
                    .into_iter()
                    .take(self.length());
                let entries: Vec<_> = keys
                    .filter_map(|key| Some((ctx.identifier(key), self.attribute(&[])?)))
                    .collect();
                Some(Attribute::dictionary(ctx, entries))
            }
            Kind::AffineMap => parse(self.dice.pick([
                "affine_map<() -> ()>",
                "affine_map<(d0) -> (d0)>",
                "affine_map<(d0, d1)[s0] -> (d1 + s0, d0 * 2)>",
            ])),
            Kind::IntegerSet => parse("affine_set<(d0)[s0] : (d0 - s0 >= 0)>"),
            Kind::Strided => parse("strided<[?, 1], offset: 2>"),
            Kind::Location => parse(self.dice.pick(["loc(unknown)", "loc(\"file\":1:2)"])),
        }
    }

    fn list_length(&mut self, needs: &Needs<'c>) -> usize {
        let (least, most) = needs.length;
        (least as usize + self.length()).min(most.map_or(usize::MAX, |most| most as usize))
    }

    fn text(&mut self) -> &'static [u8] {
        match self.is_odd() {
            true => self.dice.pick(ODD_STRINGS),
            false => self.dice.pick(["a", "name", "x_1"]).as_bytes(),
        }
    }

    /// An attribute whose type is `ty`.
    pub(super) fn value_of_type(&mut self, ty: Type) -> Option<Attribute> {
        self.typed_value(ty, &Needs::default())
    }

    fn typed_value(&mut self, ty: Type, needs: &Needs<'c>) -> Option<Attribute> {
        let ctx = self.ctx;
        if SCALAR.accepts(&self.env, ty) {
            return Some(self.number(ty, needs));
        }
        if !DENSE.accepts(&self.env, ty) {
            return (ty != Type::NONE).then(|| Attribute::typed_string(ctx, self.text(), ty));
        }
        let count = ty.element_count(ctx)?;
        let written = if count > 16 || count > 0 && self.dice.chance(30) {
            1
        } else {
            count as usize
        };
        let values = self.numbers(ty.element_type(ctx)?, written, needs)?;
        Some(Attribute::dense(ctx, DenseElements::new(ctx, ty, &values)?))
    }

    /// The members of a dense list.
    fn numbers(&mut self, ty: Type, count: usize, list: &Needs<'c>) -> Option<Vec<Attribute>> {
        let needs = self.needs(&list.members);
        SCALAR
            .accepts(&self.env, ty)
            .then(|| (0..count).map(|_| self.number(ty, &needs)).collect())
    }

    fn number(&mut self, ty: Type, needs: &Needs<'c>) -> Attribute {
        let ctx = self.ctx;
        if ty.as_float(ctx).is_some() {
            let value = match self.is_odd() {
                true => self
                    .dice
                    .pick([-0.0, 0.1, 1e30, -1e-30, f64::INFINITY, f64::NAN]),
                false => self.dice.pick([0.0, 1.0, -1.5, 2.0]),
            };
            return Attribute::float(ctx, ty, value);
        }
        let (step, top) = (
            self.dice.below(4) as i128,
            1 << (ty.bit_width(ctx).unwrap_or(64).clamp(1, 126) - 1),
        );
        let value = match (needs.least.map(i128::from), needs.most.map(i128::from)) {
            (Some(least), Some(most)) => self
                .dice
                .pick([least + step, most - step])
                .min(most)
                .max(least),
            (Some(least), None) => least + step,
            (None, Some(most)) => most - step,
            _ if self.is_odd() => self.dice.pick([-1, -7, 100, top - 1, -top, DYNAMIC.into()]),
            _ => step,
        };
        integer(ctx, ty, value)
    }

    fn case(&mut self, cases: &Cases) -> Option<Attribute> {
        let count = if cases.separator.is_some() {
            self.dice.below(4)
        } else {
            1
        };
        let bits =
            (0..count).try_fold(0, |bits, _| Some(bits | self.dice.choose(&cases.cases)?.1))?;
        Some(case_attribute(self.ctx, cases, bits))
    }

    /// A registered type or attribute that `dialect` or `dialect.mnemonic` describes.
    pub(super) fn named_item(
        &mut self,
        name: &str,
        items: fn(&DialectDefinition) -> &[Link],
    ) -> Option<&'c Form> {
        let (dialect, mnemonic) = name.split_once('.').unwrap_or((name, ""));
        let dialect = self.ctx.dialect(dialect)?;
        let env = dialect.env(self.ctx);
        let items = items(dialect).iter().map(|&link| env.form(link));
        self.dice
            .choose(items.filter(|item| mnemonic.is_empty() || item.mnemonic == mnemonic))
    }

    pub(super) fn dialect_attribute(
        &mut self,
        definition: &'c Form,
        tests: &'c [AttributeTest],
    ) -> Option<Attribute> {
        Some(
            self.ctx
                .dialect_attribute(definition, &self.parameters(definition, tests)?),
        )
    }

    /// Parameters that the item accepts, and that pass `tests` as far as there are any. The caller retries.
    pub(super) fn parameters(
        &mut self,
        definition: &'c Form,
        tests: &'c [AttributeTest],
    ) -> Option<Vec<Option<Attribute>>> {
        let (ctx, outer) = (self.ctx, self.env);
        let own = definition.env(ctx);
        let mut values = self.within(own, |maker| {
            let mut plan = maker.plan(&definition.layout)?;
            maker.repair(&mut plan);
            Some(plan.attributes)
        })?;
        for ((field, value), test) in definition
            .layout
            .attributes
            .iter()
            .zip(&mut values)
            .zip(tests)
        {
            *value = match test {
                AttributeTest::Any => *value,
                _ if own.links.address() == outer.links.address() => {
                    self.attribute(&[&field.test, test])
                }
                // The links of the two tests do not mix, so one leads and the other is checked later.
                _ if self.dice.chance(70) => self.attribute(&[test]),
                _ => *value,
            };
        }
        definition.fill_defaults(ctx, &mut values);
        definition
            .check(ctx, &values)
            .map(|()| values)
            .map_err(|refusal| self.refusal = refusal)
            .ok()
    }
}
