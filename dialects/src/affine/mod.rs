//! The `affine` dialect: loops, conditions and memory accesses with affine bounds and indices.

mod canonicalize;
mod dma;
mod evaluate;
mod expand;
mod lower;

mod symbols;
mod verify;

pub use lower::LowerAffine;
use ods_ir::{AffineMap, Builder, Ir, Type, Value};

/// The `affine` dialect.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/affine/affine.ods", local_hooks)]
pub struct Affine;

/// How many operands a map takes.
fn input_count(map: &AffineMap) -> usize {
    map.dimensions as usize + map.symbols as usize
}

/// One side of the bounds of an `affine.parallel`.
struct Bounds<'a> {
    map: &'a AffineMap,
    operands: &'a [Value],
    /// How many of the map's results each loop has.
    groups: Vec<i64>,
}

impl ParallelOp {
    /// The lower and the upper bounds. The second have the operands that the first leave.
    fn bounds(self, ir: &Ir) -> [Bounds<'_>; 2] {
        let maps = [self.lower_bounds_map(ir), self.upper_bounds_map(ir)]
            .map(|map| crate::support::map(ir, map));
        let all = self.map_operands(ir);
        let (lower, upper) = all.split_at(input_count(maps[0]).min(all.len()));
        [
            (maps[0], lower, self.lower_bounds_groups(ir)),
            (maps[1], upper, self.upper_bounds_groups(ir)),
        ]
        .map(|(map, operands, groups)| {
            let sizes = groups
                .as_dense_elements(ir)
                .into_iter()
                .flat_map(|sizes| sizes.iter(ir));
            Bounds {
                map,
                operands,
                groups: sizes.filter_map(|size| size.as_i64(ir)).collect(),
            }
        })
    }
}

impl ForOp {
    /// Builds a whole loop over `0..end`, where [`ForOp::new`] leaves the body empty.
    ///
    /// `turn` fills the body. It is given the counter and the carried values, which start as
    /// `inits`, and returns those for the next turn.
    pub fn counting(
        builder: &mut Builder<'_>,
        end: i64,
        inits: &[Value],
        turn: impl FnOnce(&mut Builder<'_>, Value, &[Value]) -> Vec<Value>,
    ) -> Self {
        let [lower, upper] = [0, end].map(|bound| {
            let results = vec![ods_ir::AffineExpr::constant(builder, bound)];
            ods_ir::Attribute::affine_map(
                builder,
                AffineMap {
                    dimensions: 0,
                    symbols: 0,
                    results,
                },
            )
        });
        let (types, location) = (builder.types_of(inits), builder.current_location());
        let op = Self::new(builder, &[], &[], inits, lower, upper, 1, &types);
        let body = builder
            .entry_block(op.region(builder))
            .expect("`new` makes one");
        let counter = builder.add_argument(body, Type::INDEX, location);
        let carried = Vec::from_iter(
            types
                .into_iter()
                .map(|ty| builder.add_argument(body, ty, location)),
        );
        builder.within(body, |builder| {
            let next = turn(builder, counter, &carried);
            YieldOp::new(builder, &next);
        });
        op
    }
}
