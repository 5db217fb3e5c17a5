//! Makes the same random edits in place and in an excerpt, and compares what comes of them.

use proptest::prelude::*;

use super::{check_property, find, function, new_op, parse, result};
use crate::core::ir::Excerpt;
use crate::{Attribute, Builder, Ir, Location, Mapping, OpId, Order, Type, Value};

const BODY: &str = r#"
    %0 = "k.add"(%a, %b) : (i32, i32) -> i32
    %1:2 = "t.loop"(%0, %0) <{p = 1}> ({
    ^body(%x: i32):
      "t.use"(%x, %0, %a) {d} : (i32, i32, i32) -> ()
    }, {}) : (i32, i32) -> (i32, i32)
    "t.br"(%1#1)[^left, ^right, ^left] : (i32) -> ()
  ^left:
    "k.br"(%0)[^right] : (i32) -> ()
  ^right(%r: i32):
    "k.return"(%r, %1#0) : (i32, i32) -> ()
"#;

type Edit = (u8, [usize; 3]);

/// Picks its targets by their places, so that it does the same whatever their ids are.
fn edit(ir: &mut Ir, root: OpId, (kind, [x, y, z]): Edit) {
    let ops = Vec::from_iter(ir.walk(root, Order::Pre).skip(1));
    let blocks = Vec::from_iter(ir.blocks(ir.regions(root)[0]));
    let results = ops.iter().flat_map(|&op| ir.results(op));
    let values = Vec::from_iter(results.chain(ir.arguments(blocks[0])).copied());
    let (op, block) = (ops[x % ops.len()], blocks[y % blocks.len()]);
    let [value, other] = [y, z].map(|pick| values[pick % values.len()]);
    let count = ir.operands(op).len();
    match kind {
        0 => {
            let operands = [value, other];
            let new = new_op(ir, "t.new").operands(&operands[..z % 3]);
            Builder::before(ir, op).create(new.result_types(&[Type::I32]));
        }
        1 => ir.append_operand(op, value),
        2 if count > 0 => ir.erase_operand(op, z % count),
        3 => ir.set_operands(op, &[value, other][..z % 3]),
        4 => ir.replace_all_uses(value, other),
        5 if ops.len() > 4 => _ = ir.try_erase(&[op], &[]),
        6 => _ = Builder::before(ir, op).insert_clone(op, &mut Mapping::new()),
        7 => _ = ir.split_block(op),
        8 => _ = ir.add_argument(block, Type::I8, Location::UNKNOWN),
        9 => ir.set_attribute(op, "p", Attribute::integer(ir, Type::I32, z as i64)),
        10 if !ir.successors(op).is_empty() => ir.set_successor(op, 0, block),
        11 => ir.prepend_op(block, op),
        _ => {}
    }
}

/// The text, every id, and the order of every use list. The stamps of new ids may differ.
fn describe(ir: &Ir, root: OpId) -> String {
    let uses = |&value: &Value| (value, Vec::from_iter(ir.uses(value)));
    let mut text = ir.display(root).to_string();
    for op in ir.walk(root, Order::Pre) {
        let results = Vec::from_iter(ir.results(op).iter().map(uses));
        text += &format!(
            "{op:?} {:?} {:?} {results:?}\n",
            ir.previous_op(op),
            ir.location(op)
        );
        for block in ir.regions(op).iter().flat_map(|&region| ir.blocks(region)) {
            let arguments = Vec::from_iter(ir.arguments(block).iter().map(uses));
            let branches = Vec::from_iter(ir.block_uses(block));
            let ops = Vec::from_iter(ir.ops(block));
            assert!(ops.windows(2).all(|pair| ir.is_before(pair[0], pair[1])));
            text += &format!("{block:?} {arguments:?} {branches:?}\n");
        }
    }
    text
}

fn three_functions() -> (Ir, OpId, Vec<OpId>) {
    let (ir, root) = parse(&function(BODY).repeat(3));
    let functions = ir.children(root).collect();
    (ir, root, functions)
}

#[test]
fn edits_in_an_excerpt_are_those_in_place() {
    let edits = prop::collection::vec((0..12_u8, prop::array::uniform3(0..1000_usize)), 0..12);
    let rounds = prop::collection::vec((0..3_usize, any::<bool>(), edits), 1..6);
    check_property(200, rounds, |rounds| {
        let (mut direct, root, functions) = three_functions();
        let mut whole = direct.clone();
        let mut excerpt = Excerpt::new(&whole);
        for (first, uses_excerpt, edits) in rounds {
            let apply = |ir: &mut Ir, roots: &[OpId]| {
                for &one in &edits {
                    edit(ir, roots[one.1[2] % roots.len()], one);
                }
            };
            let roots = &functions[first..3.min(first + 2)];
            apply(&mut direct, roots);
            if uses_excerpt {
                assert!(excerpt.fill(&whole, roots, usize::MAX));
                let copies = excerpt.roots().to_vec();
                apply(&mut excerpt.ir, &copies);
                assert!(excerpt.is_faithful());
                excerpt.write_back(&mut whole);
            } else {
                apply(&mut whole, roots);
            }
            assert_eq!(describe(&whole, root), describe(&direct, root));
        }
    });
}

#[test]
fn an_excerpt_notices_each_look_outside() {
    let (whole, _, functions) = three_functions();
    let looks: [fn(&mut Ir, OpId); 9] = [
        |ir, root| _ = ir.clone().parent_op(root),
        |ir, _| ir.add_source(crate::Source::new("front.end", "")),
        |ir, root| _ = ir.parent_op(root),
        |ir, root| _ = ir.next_op(root),
        |ir, root| _ = ir.previous_op(root),
        |ir, root| _ = ir.nearest_symbol_table(find(ir, root, "t.use")),
        |ir, root| ir.detach_op(root),
        |ir, root| ir.erase_op(root),
        |ir, root| {
            let block = ir.create_block();
            ir.append_op(block, root);
        },
    ];
    let mut excerpt = Excerpt::new(&whole);
    for look in looks {
        assert!(excerpt.fill(&whole, &functions[1..], usize::MAX));
        let root = excerpt.roots()[0];
        excerpt.ir.verify(root).unwrap();
        let inner = find(&excerpt.ir, root, "t.use");
        assert!(excerpt.ir.ancestors(inner).any(|outer| outer == root));
        assert!(excerpt.is_faithful());
        look(&mut excerpt.ir, root);
        assert!(!excerpt.is_faithful());
    }
}

#[test]
fn no_excerpt_is_made_of_what_is_large_or_linked_to_the_rest() {
    let (mut whole, _, functions) = three_functions();
    let mut excerpt = Excerpt::new(&whole);
    assert!(excerpt.fill(&whole, &functions[..1], 7));
    assert!(!excerpt.fill(&whole, &functions[..1], 6));
    let sum = [result(&whole, functions[0], "k.add")];
    whole.create_op(new_op(&whole, "t.detached").operands(&sum));
    assert!(!excerpt.fill(&whole, &functions[..1], usize::MAX));
    let foreign = result(&whole, functions[2], "k.add");
    whole.set_operand(find(&whole, functions[1], "k.add"), 0, foreign);
    assert!(!excerpt.fill(&whole, &functions[1..2], usize::MAX));
}
