//! Deep and long IR, on a stack that recursion over it would overflow.

use super::{context, new_op, parse, result};
use crate::pass::{Canonicalize, Cse, PassManager, SymbolDce, ViewOpGraph};
use crate::{Builder, Ir, Location, Mapping, Order, Type};

fn on_small_stack(test: fn()) {
    let thread = std::thread::Builder::new().stack_size(128 << 10);
    thread.spawn(test).unwrap().join().unwrap();
}

#[test]
fn deep_ir_is_verified_cloned_rewritten_drawn_and_erased() {
    on_small_stack(|| {
        const DEPTH: usize = 3000;
        let mut ir = Ir::new(context());
        let region = ir.create_region();
        let mut block = ir.add_block(region, &[], Location::UNKNOWN);
        let root = ir.create_op(new_op(&ir, "builtin.module").regions(&[region]));
        for level in 0..DEPTH {
            let regions = [ir.create_region()];
            let name = ["t.unregistered", "k.graph", "builtin.module"][level % 3];
            let new = new_op(&ir, name).regions(&regions);
            Builder::at_end(&mut ir, block).create(new);
            block = ir.add_block(regions[0], &[], Location::UNKNOWN);
        }
        ir.verify(root).unwrap();

        let copy = ir.clone_op(root, &mut Mapping::new());
        let mut passes = PassManager::new();
        passes.add(Canonicalize::default()).add(Cse).add(SymbolDce);
        passes.run(&mut ir, copy).unwrap();
        assert_eq!(ir.walk(copy, Order::Post).count(), DEPTH + 1);
        assert_eq!(
            ViewOpGraph::default()
                .to_dot(&ir, copy)
                .matches("subgraph")
                .count(),
            DEPTH + 1
        );
        ir.erase_op(root);
    });
}

#[test]
fn a_long_loop_of_blocks_is_verified_and_merged_through() {
    on_small_stack(|| {
        let mut ir = Ir::new(context());
        let region = ir.create_region();
        let blocks: Vec<_> = (0..20_000)
            .map(|_| ir.add_block(region, &[], Location::UNKNOWN))
            .collect();
        for (index, &block) in blocks.iter().enumerate() {
            let targets = [*blocks.get(index + 1).unwrap_or(&block), blocks[1]];
            let mut builder = Builder::at_end(&mut ir, block);
            let value = builder.create(new_op(&builder, "k.neg").result_types(&[Type::I32]));
            let operands = builder.results(value).to_vec();
            builder.create(
                new_op(&builder, "t.br")
                    .operands(&operands)
                    .successors(&targets),
            );
        }
        let root = ir.create_op(new_op(&ir, "t.root").regions(&[region]));
        PassManager::new().add(Cse).run(&mut ir, root).unwrap();
        assert_eq!(ir.uses(result(&ir, root, "k.neg")).count(), blocks.len());
    });
}

#[test]
fn an_op_grows_and_shrinks_by_one_operand_at_a_time() {
    let (mut ir, root) = parse(r#"%0 = "t.def"() : () -> i32"#);
    let (value, op) = (
        result(&ir, root, "t.def"),
        ir.create_op(new_op(&ir, "t.wide")),
    );
    (0..150_000).for_each(|_| ir.append_operand(op, value));
    assert_eq!(ir.uses(value).count(), 150_000);
    for _ in 0..75_000 {
        ir.erase_operand(op, 0);
        ir.erase_operand(op, ir.operands(op).len() - 1);
    }
    assert!(!ir.is_used(value));
}
