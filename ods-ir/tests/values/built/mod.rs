//! Whatever verifies, however it was built, prints text that reads back the same.

mod maker;

use std::collections::HashMap;
use std::sync::Arc;

use maker::Maker;
use ods_ir::{
    AffineExpr, AffineExprKind, AffineMap, AffineOperator, Attribute, Builder, Context, Ir,
    Location, NewOp, OpId, OpName, Order, PrintOptions, Source, Type,
};
use proptest::test_runner::{RngAlgorithm, TestRng};

fn maker(ctx: &Context) -> Maker<'_> {
    Maker {
        ctx,
        rng: TestRng::deterministic_rng(RngAlgorithm::ChaCha),
        identities: false,
        made: Vec::new(),
    }
}

/// A module, which `fill` gives its ops.
fn module(ctx: &Arc<Context>, fill: impl FnOnce(&mut Ir, ods_ir::BlockId)) -> (Ir, OpId) {
    let mut ir = Ir::new(ctx.clone());
    let region = ir.create_region();
    let block = ir.add_block(region, &[], Location::UNKNOWN);
    fill(&mut ir, block);
    let module = ir.create_op(NewOp::new(OpName::new(ctx, "builtin.module")).regions(&[region]));
    (ir, module)
}

fn print(ir: &Ir, module: OpId, options: &PrintOptions) -> String {
    let mut text = Vec::new();
    ir.print(module, options, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// For each op, its name, all its types and attributes, and its shape and wiring as numbers.
fn outline(ir: &Ir, module: OpId) -> Vec<(OpName, Vec<Attribute>, Vec<usize>)> {
    let (mut values, mut blocks) = (HashMap::new(), HashMap::new());
    let outline = |op| {
        let mut attributes = vec![
            ir.discardable_attributes(op),
            ir.resolve_location(ir.location(op)),
        ];
        attributes.extend(ir.opaque_properties(op));
        let mut numbers = vec![ir.operands(op).len(), ir.results(op).len()];
        let mut named = [ir.operands(op), ir.results(op)].concat();
        let mut targets = ir.successors(op).to_vec();
        for &region in ir.regions(op) {
            numbers.push(ir.blocks(region).count());
            for block in ir.blocks(region) {
                numbers.extend([ir.arguments(block).len(), ir.ops(block).count()]);
                named.extend(ir.arguments(block));
                targets.push(block);
            }
        }
        for value in named {
            attributes.push(Attribute::of_type(ir, ir.type_of(value)));
            attributes.push(ir.resolve_location(ir.value_location(value)));
            let next = values.len();
            numbers.push(*values.entry(value).or_insert(next));
        }
        for block in targets {
            let next = blocks.len();
            numbers.push(*blocks.entry(block).or_insert(next));
        }
        (ir.op_name(op), attributes, numbers)
    };
    ir.walk(module, Order::Pre).map(outline).collect()
}

/// Says whether the module verifies, and if so, checks its text in every mode.
fn check(ir: &Ir, module: OpId, is_comparable: bool) -> bool {
    if ir.verify(module).is_err() {
        return false;
    }
    let located = PrintOptions::new().debug_info(true);
    let local = located.clone().generic(true).local_scope(true);
    for (options, is_whole) in [(PrintOptions::new(), false), (located, true), (local, true)] {
        let text = print(ir, module, &options);
        let read = Ir::parse(ir.context().clone(), Source::new("printed.mlir", &*text));
        let (copy, root) = read.unwrap_or_else(|errors| panic!("{errors}\nin\n{text}"));
        copy.verify(root).unwrap();
        assert_eq!(print(&copy, root, &options), text);
        if is_whole && is_comparable {
            assert!(
                outline(ir, module) == outline(&copy, root),
                "other IR from\n{text}"
            );
        }
    }
    true
}

/// Checks modules that `fill` makes, of which a good part must verify and a good part must not.
fn check_many(count: usize, fill: impl Fn(&mut Maker<'_>, &mut Ir, ods_ir::BlockId)) {
    let ctx = Arc::new(crate::context());
    let mut maker = maker(&ctx);
    let verifies = |&round: &usize| {
        (maker.identities, maker.made) = (round % 3 == 0, Vec::new());
        let (ir, module) = module(&ctx, |ir, block| fill(&mut maker, ir, block));
        check(&ir, module, maker.made.is_empty())
    };
    let valid = (0..count).filter(verifies).count();
    assert!(
        (count / 10..count * 19 / 20).contains(&valid),
        "{valid} of {count} verify"
    );
}

#[test]
fn types_and_attributes_read_back() {
    check_many(2_000, |maker, ir, block| {
        let types: [Type; 1] = [maker.ty(2)];
        let new = NewOp::new(OpName::new(ir, "t.op")).result_types(&types);
        let op = Builder::at_end(ir, block).create(new);
        ir.set_attribute(op, "a", maker.attribute(3));
    });
}

#[test]
fn ops_read_back() {
    check_many(1_500, |maker, ir, block| {
        let mut values = Vec::new();
        for depth in [0, 2] {
            maker.op(ir, block, &[], &mut values, depth);
        }
    });
}

/// The value with the inputs `d0`, `d1` and `s0`, unless a step overflows or has no meaning.
fn evaluate(ctx: &Context, expression: AffineExpr, inputs: [i64; 3]) -> Option<i64> {
    let (operator, lhs, rhs) = match expression.kind(ctx) {
        AffineExprKind::Constant(value) => return Some(value),
        AffineExprKind::Dimension(position) => return Some(inputs[position as usize]),
        AffineExprKind::Binary(operator, lhs, rhs) => (operator, lhs, rhs),
        _ => return Some(inputs[2]),
    };
    let (a, b) = (evaluate(ctx, lhs, inputs)?, evaluate(ctx, rhs, inputs)?);
    match operator {
        AffineOperator::Add => a.checked_add(b),
        AffineOperator::Mul => a.checked_mul(b),
        _ if b <= 0 => None,
        AffineOperator::Mod => Some(a.rem_euclid(b)),
        AffineOperator::FloorDiv => Some(a.div_euclid(b)),
        _ => Some(a.div_euclid(b) + i64::from(a % b != 0)),
    }
}

#[test]
fn a_long_affine_expression_reads_back_with_the_same_values() {
    let ctx = Arc::new(crate::context());
    let (mut maker, mut compared) = (maker(&ctx), 0);
    for _ in 0..5_000 {
        let built = maker.expression(3);
        let map = AffineMap {
            dimensions: 2,
            symbols: 1,
            results: vec![built],
        };
        let map = Attribute::affine_map(&ctx, map);
        let (mut ir, module) = module(&ctx, |_, _| {});
        ir.set_attribute(module, "t.map", map);
        if ir.verify(module).is_err() {
            continue;
        }
        let text = map.display(&ctx).to_string();
        let read = Attribute::parse(&ctx, &text).unwrap();
        let read = read.as_affine_map(&ctx).unwrap().results[0];
        for inputs in [[0, 1, 2], [7, -5, 3], [-13, 4, 5]] {
            if let [Some(a), Some(b)] = [built, read].map(|e| evaluate(&ctx, e, inputs)) {
                assert_eq!(a, b, "{text} at {inputs:?}");
                compared += 1;
            }
        }
    }
    assert!(compared > 5_000, "{compared}");
}
