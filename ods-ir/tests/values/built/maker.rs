//! Makes types, attributes, locations and ops through the public constructors, from awkward values.

use ods_ir::{
    AffineConstraint, AffineExpr, AffineMap, AffineOperator, AffineSet, Attribute, BlockId,
    Builder, Context, DYNAMIC, DenseArray, DenseElements, Float, FloatKind, Integer, Ir, Location,
    NamedAttribute, NewOp, OpName, RegionId, Resource, Signedness, Type, Value,
};
use proptest::prelude::Rng;
use proptest::test_runner::TestRng;

const NUMBERS: &[i64] = &[0, 1, -1, 2, 3, -6, 255, i64::MAX, -i64::MAX, i64::MIN];
const NAMES: &[&str] = &[
    "a", "b", "", "0", "a b", "a.b", "a-b", "\"", "\\", "\n", "\0", "é", "//", "#map", "loc",
    "unit", "a_1", "-", "0x00",
];
const FLOATS: &[FloatKind] = &[
    FloatKind::F16,
    FloatKind::TF32,
    FloatKind::F32,
    FloatKind::F64,
    FloatKind::F80,
    FloatKind::F4E2M1FN,
    FloatKind::F8E8M0FNU,
    FloatKind::F8E5M2FNUZ,
];
const FOREIGN_TYPES: &[&str] = &["!t.a", "!t<\"a\">", "!t.a<#map, !tuple>", "!t<>", "!t.a-"];
const FOREIGN_ATTRIBUTES: &[&str] = &[
    "#t.a",
    "#t.a<#loc1, @f> : i8",
    "#t<a -> b>",
    "#t.a<affine_set<(i) : (i >= 0)>>",
];

pub struct Maker<'a> {
    pub ctx: &'a Context,
    pub rng: TestRng,
    /// Whether to make distinct attributes and resources, which read back as new ones.
    pub identities: bool,
    /// The distinct attributes and resources so far, to use again.
    pub made: Vec<Attribute>,
}

impl Maker<'_> {
    fn below(&mut self, count: usize) -> usize {
        self.rng.next_u32() as usize % count
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn list<T>(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.below(most + 1)).map(|_| make(self)).collect()
    }

    fn maybe<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.one_in(3).then(|| make(self))
    }

    fn bytes(&mut self, count: usize) -> Vec<u8> {
        (0..count)
            .map(|_| self.pick(&[0, 0, 1, 2, 0x7F, 0x80, 0xFF]))
            .collect()
    }

    fn shape(&mut self) -> Vec<i64> {
        self.list(2, |m| {
            m.pick(&[1, 1, 2, 2, 3, 3, 11, 0, DYNAMIC, -1, i64::MAX])
        })
    }

    fn integer_type(&mut self) -> Type {
        let signedness = [
            Signedness::Signless,
            Signedness::Signed,
            Signedness::Unsigned,
        ];
        Type::integer(
            self.ctx,
            self.pick(&[0, 1, 1, 3, 8, 64, 65]),
            self.pick(&signedness),
        )
    }

    fn number_type(&mut self) -> Type {
        match self.below(5) {
            0 | 1 => self.integer_type(),
            2 => Type::INDEX,
            _ => Type::float(self.ctx, self.pick(FLOATS)),
        }
    }

    pub fn ty(&mut self, depth: usize) -> Type {
        let (ctx, inner) = (self.ctx, depth.saturating_sub(1));
        match self.below(if depth == 0 { 5 } else { 14 }) {
            0..=2 => self.number_type(),
            3 => self.pick(&[Type::NONE, Type::I1, Type::I64]),
            4 => Type::parse(ctx, self.pick(FOREIGN_TYPES)).unwrap(),
            5 => Type::complex(ctx, self.ty(0)),
            6 if self.one_in(4) => Type::tuple(ctx, &[self.ty(inner); 17]),
            6 => Type::tuple(ctx, &self.list(2, |m| m.ty(inner))),
            7 => Type::function(
                ctx,
                &self.list(2, |m| m.ty(inner)),
                &self.list(2, |m| m.ty(inner)),
            ),
            8 => Type::unranked_tensor(ctx, self.ty(inner)),
            9 => Type::unranked_memref(ctx, self.ty(inner), self.maybe(|m| m.attribute(inner))),
            _ => {
                let element = self.ty(inner);
                self.shaped(element, inner)
            }
        }
    }

    fn shaped(&mut self, element: Type, depth: usize) -> Type {
        let (ctx, shape) = (self.ctx, self.shape());
        let extra = self.maybe(|m| m.attribute(depth));
        match self.below(4) {
            0 => {
                let scalable = Vec::from_iter(shape.iter().map(|_| self.one_in(3)));
                Type::scalable_vector(ctx, &shape, &scalable, element)
            }
            1 => {
                let layout = self.maybe(|m| match m.below(3) {
                    0 => m.map(shape.len() as u32),
                    1 => Attribute::strided_layout(ctx, &shape, m.pick(NUMBERS)),
                    _ => m.attribute(0),
                });
                Type::memref(ctx, &shape, element, layout, extra)
            }
            _ => Type::encoded_tensor(ctx, &shape, element, extra),
        }
    }

    pub fn expression(&mut self, depth: usize) -> AffineExpr {
        use AffineOperator::*;
        match self.below(if depth == 0 { 3 } else { 8 }) {
            0 => AffineExpr::constant(self.ctx, self.pick(NUMBERS)),
            1 => AffineExpr::dimension(self.ctx, self.pick(&[0, 0, 1])),
            2 => AffineExpr::symbol(self.ctx, 0),
            _ => {
                let operator = self.pick(&[Add, Add, Mul, Mul, Mod, FloorDiv, CeilDiv]);
                let (lhs, rhs) = (self.expression(depth - 1), self.expression(depth - 1));
                AffineExpr::binary(self.ctx, operator, lhs, rhs)
            }
        }
    }

    /// Its expressions have one operator at most, because reading may regroup a longer one.
    fn map(&mut self, dimensions: u32) -> Attribute {
        let (symbols, results) = (self.pick(&[0, 1, 1]), self.list(2, |m| m.expression(1)));
        Attribute::affine_map(
            self.ctx,
            AffineMap {
                dimensions,
                symbols,
                results,
            },
        )
    }

    fn set(&mut self) -> Attribute {
        let constraints = self.list(2, |m| match m.one_in(2) {
            true => AffineConstraint::Zero(m.expression(1)),
            false => AffineConstraint::NonNegative(m.expression(1)),
        });
        Attribute::affine_set(
            self.ctx,
            AffineSet {
                dimensions: 2,
                symbols: 1,
                constraints,
            },
        )
    }

    fn number(&mut self, ty: Type) -> Attribute {
        let bytes = self.bytes(16);
        match ty.as_float(self.ctx) {
            Some(kind) => {
                let bits = u128::from_le_bytes(bytes.try_into().unwrap());
                Attribute::of_float(self.ctx, Float::from_bits(kind, bits))
            }
            None => Attribute::of_integer(self.ctx, ty, Integer::from_le_bytes(128, &bytes)),
        }
    }

    fn elements(&mut self) -> Option<Attribute> {
        let (ctx, part) = (self.ctx, self.number_type());
        let (element, parts) = match self.below(5) {
            0 => (Type::complex(ctx, part), 2),
            1 => (self.ty(0), 1),
            _ => (part, 1),
        };
        let ty = self.shaped(element, 0);
        let count = ty
            .element_count(ctx)
            .filter(|&count| count < 200 && !self.one_in(4));
        let count = count.unwrap_or(1) as usize;
        let size = part.bit_width(ctx).unwrap_or(64).div_ceil(8).max(1) as usize;
        let numbers = DenseElements::from_le_bytes(ctx, ty, self.bytes(count * parts * size));
        let strings = Vec::from_iter((0..count).map(|_| Attribute::string(ctx, self.pick(NAMES))));
        let elements = numbers.or_else(|| DenseElements::new(ctx, ty, &strings))?;
        Some(Attribute::dense(ctx, elements))
    }

    fn entries(&mut self, depth: usize) -> Vec<NamedAttribute> {
        self.list(2, |m| NamedAttribute {
            name: m.ctx.identifier(m.pick(NAMES)),
            value: m.attribute(depth),
        })
    }

    fn identity(&mut self, depth: usize) -> Attribute {
        let made = match self.below(3) {
            0 => Attribute::distinct(self.ctx, self.attribute(depth)),
            1 if !self.made.is_empty() => self.pick(&self.made.clone()),
            _ => {
                let resource = Resource::new(self.ctx, self.pick(NAMES), 4, self.bytes(2));
                Attribute::dense_resource(self.ctx, self.ty(1), resource)
            }
        };
        self.made.push(made);
        made
    }

    pub fn attribute(&mut self, depth: usize) -> Attribute {
        let (ctx, inner, number) = (self.ctx, depth.saturating_sub(1), self.number_type());
        match self.below(if depth == 0 { 7 } else { 17 }) {
            0 => self.number(number),
            1 => Attribute::string(ctx, self.bytes(2)),
            2 => Attribute::symbol_ref(ctx, self.pick(NAMES), &self.list(1, |m| m.pick(NAMES))),
            3 => Attribute::parse(ctx, self.pick(FOREIGN_ATTRIBUTES)).unwrap(),
            4 => self.map(2),
            5 => self.set(),
            6 => DenseArray::new(ctx, number, &self.list(2, |m| m.number(number)))
                .map_or(Attribute::UNIT, |array| Attribute::dense_array(ctx, array)),
            7 => Attribute::typed_string(ctx, self.pick(NAMES).as_bytes(), self.ty(inner)),
            8 => Attribute::of_type(ctx, self.ty(inner)),
            9 => Attribute::array(ctx, &self.list(3, |m| m.attribute(inner))),
            10 => Attribute::dictionary(ctx, self.entries(inner).iter().map(|e| (e.name, e.value))),
            11 | 12 => self.elements().unwrap_or(Attribute::TRUE),
            13 => Attribute::strided_layout(ctx, &self.list(2, |m| m.pick(NUMBERS)), 0),
            14 | 15 if self.identities => self.identity(inner),
            _ => self.location(depth),
        }
    }

    fn location(&mut self, depth: usize) -> Attribute {
        let (ctx, inner, name) = (self.ctx, depth.saturating_sub(1), self.pick(&NAMES[..4]));
        let mut position = || (self.pick(&[0, 1]), self.pick(&[0, u32::MAX]));
        let (start, end) = (position(), position());
        match self.below(if depth == 0 { 2 } else { 6 }) {
            _ if self.one_in(60) => Attribute::TRUE,
            0 => Attribute::unknown_location(ctx),
            1 => Attribute::file_range_location(ctx, name, start, end),
            2 => Attribute::name_location(ctx, name, self.maybe(|m| m.location(inner))),
            3 => Attribute::call_site_location(ctx, self.location(inner), self.location(inner)),
            _ => {
                let metadata = self.maybe(|m| {
                    if m.one_in(2) {
                        Attribute::UNIT
                    } else {
                        m.attribute(inner)
                    }
                });
                Attribute::fused_location(ctx, &self.list(3, |m| m.location(inner)), metadata)
            }
        }
    }

    fn place(&mut self) -> Location {
        Location::from_attribute(self.location(2))
    }

    /// Adds an op to `block`. It may use any of `values`, to which it adds its own.
    pub fn op(
        &mut self,
        ir: &mut Ir,
        block: BlockId,
        successors: &[BlockId],
        values: &mut Vec<Value>,
        depth: usize,
    ) {
        let regions = self.list(depth, |m| m.region(ir, values, depth - 1));
        let name = match self.one_in(8) {
            true => self.pick(NAMES),
            false => "t.op",
        };
        let operands = self.list(values.len().min(1), |m| m.pick(values));
        let types = self.list(2, |m| if m.one_in(3) { m.ty(2) } else { Type::I1 });
        let attributes = self.maybe(|m| m.entries(2)).unwrap_or_default();
        let mut new = NewOp::new(OpName::new(ir, name))
            .location(self.place())
            .operands(&operands)
            .result_types(&types)
            .attributes(&attributes)
            .regions(&regions)
            .successors(successors);
        if let Some(properties) = self.maybe(|m| m.attribute(2)) {
            new = new.opaque_properties(properties);
        }
        let op = Builder::at_end(ir, block).create(new);
        values.extend(ir.results(op));
    }

    fn region(&mut self, ir: &mut Ir, values: &mut Vec<Value>, depth: usize) -> RegionId {
        let (region, visible) = (ir.create_region(), values.len());
        let blocks = self.list(2, |m| {
            ir.add_block(region, &m.list(1, |m| m.ty(1)), m.place())
        });
        for &block in &blocks {
            values.extend(ir.arguments(block));
            if !self.one_in(4) {
                let successors = self.list(blocks.len() - 1, |_| blocks[1]);
                self.op(ir, block, &successors, values, depth);
            }
        }
        // Now and then a value is used where it cannot be seen.
        if !self.one_in(4) {
            values.truncate(visible);
        }
        region
    }
}
