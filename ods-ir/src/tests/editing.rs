//! Each editing operation, on a small example.

use super::dialect::AddOp;
use super::{assert_ir, find, function, names, new_op, parse, result};
use crate::{Attribute, BlockId, Builder, Ir, Location, Mapping, OpId, Order, Type};

const CHAIN: &str = r#"
    %0 = "t.a"() : () -> i32
    %1 = "t.b"(%0, %0) : (i32, i32) -> i32
    "t.c"(%1, %0) : (i32, i32) -> ()
"#;

const NESTED: &str = r#"
    %0 = "t.a"() : () -> i32
    %1 = "t.b"() : () -> i32
    "t.outer"() ({}, {
    ^empty:
    }, {
    ^entry(%x: i32):
      "t.inner"(%0) ({ "t.deep"(%1, %x, %1) : (i32, i32, i32) -> () }) : (i32) -> ()
      "t.br"()[^next] : () -> ()
    ^next:
      "t.last"() : () -> ()
    }) : () -> ()
    "t.after"() : () -> ()
"#;

fn body(ir: &Ir, op: OpId) -> BlockId {
    ir.entry_block(*ir.regions(op).last().unwrap()).unwrap()
}

#[test]
fn a_builder_inserts_in_order_of_creation() {
    let (mut ir, root) = parse(CHAIN);
    let (block, b) = (body(&ir, root), find(&ir, root, "t.b"));
    let mut builder = Builder::after(&mut ir, b);
    let create = |builder: &mut Builder<'_>, name| builder.create(new_op(builder, name));
    let first = create(&mut builder, "t.1");
    let saved = builder.insertion_point();
    builder.set_point_at_start(block);
    create(&mut builder, "t.3");
    create(&mut builder, "t.4");
    builder.set_insertion_point(saved);
    create(&mut builder, "t.2");
    builder.set_point_before(b);
    create(&mut builder, "t.5");
    builder.set_current_location(Location::UNKNOWN);
    let last = builder.within(block, |builder| create(builder, "t.6"));
    assert_eq!(
        names(&ir, ir.ops(block)),
        "t.3 t.4 t.a t.5 t.b t.1 t.2 t.c t.6"
    );
    assert_eq!(
        (ir.location(first), ir.location(last)),
        (ir.location(b), Location::UNKNOWN)
    );
}

#[test]
fn a_builder_keeps_its_place_when_the_ops_there_are_erased() {
    let (mut ir, root) = parse(CHAIN);
    let [b, c] = ["t.b", "t.c"].map(|name| find(&ir, root, name));
    let mut builder = Builder::before(&mut ir, b);
    builder.try_erase(&[b, c], &[]).unwrap();
    builder.create(new_op(&builder, "t.new"));
    assert_eq!(names(&ir, ir.ops(body(&ir, root))), "t.a t.new");
}

#[test]
fn replaces_all_or_some_uses() {
    let (mut ir, root) = parse(CHAIN);
    let [a, b] = ["t.a", "t.b"].map(|name| result(&ir, root, name));
    let c = find(&ir, root, "t.c");
    ir.replace_uses_if(a, b, |_, at| at.op == c);
    assert_eq!((ir.operands(c), ir.uses(a).count()), (&[b, b][..], 2));
    ir.replace_op(find(&ir, root, "t.b"), &[a]);
    assert_ir(
        &ir,
        root,
        r#"%0 = "t.a"() : () -> i32  "t.c"(%0, %0) : (i32, i32) -> ()"#,
    );
}

#[test]
fn a_refused_erasure_changes_nothing() {
    let (mut ir, root) = parse(CHAIN);
    let error = ir.try_erase(&[find(&ir, root, "t.b")], &[]).unwrap_err();
    assert_eq!(
        error.message(),
        "cannot erase 't.b': 't.c' still uses its result #0"
    );
    assert_eq!(ir.uses(result(&ir, root, "t.a")).count(), 3);
    assert_ir(&ir, root, CHAIN);
}

#[test]
#[should_panic(expected = "in.mlir:4:5: error: cannot erase 't.b': 't.c' still uses its result #0")]
fn erasing_a_used_op_panics() {
    let (mut ir, root) = parse(CHAIN);
    ir.erase_op(find(&ir, root, "t.b"));
}

#[test]
#[should_panic(expected = "cannot erase a block: 't.br' still branches to it")]
fn erasing_a_branch_target_panics() {
    let (mut ir, root) = parse(NESTED);
    ir.erase_block(ir.parent_block(find(&ir, root, "t.last")).unwrap());
}

#[test]
#[should_panic(expected = "was used after it was erased")]
fn using_an_op_from_within_an_erased_op_panics() {
    let (mut ir, root) = parse(NESTED);
    let deep = find(&ir, root, "t.deep");
    ir.erase_op(find(&ir, root, "t.outer"));
    assert!(!ir.is_used(result(&ir, root, "t.b")));
    ir.name(deep);
}

#[test]
#[should_panic(expected = "cannot move 't.outer' into itself")]
fn moving_an_op_into_itself_panics() {
    let (mut ir, root) = parse(NESTED);
    ir.move_op_before(find(&ir, root, "t.outer"), find(&ir, root, "t.deep"));
}

#[test]
fn erases_a_cycle_together() {
    let (mut ir, root) = parse(r#"%0 = "t.a"(%1) : (i32) -> i32  %1 = "t.b"(%0) : (i32) -> i32"#);
    let [a, b] = ["t.a", "t.b"].map(|name| find(&ir, root, name));
    assert!(ir.try_erase(&[a], &[]).is_err());
    ir.try_erase(&[a, b, a], &[]).unwrap();
    assert_ir(&ir, root, "");
}

#[test]
fn walks_in_both_orders() {
    let (ir, root) = parse(NESTED);
    let outer = find(&ir, root, "t.outer");
    assert_eq!(
        names(&ir, ir.walk(outer, Order::Pre)),
        "t.outer t.inner t.deep t.br t.last"
    );
    assert_eq!(
        names(&ir, ir.walk(outer, Order::Post)),
        "t.deep t.inner t.br t.last t.outer"
    );

    let mut walk = ir.walk(root, Order::Pre);
    walk.find(|&op| op == outer);
    walk.skip_nested();
    assert_eq!(names(&ir, walk), "t.after");
}

#[test]
fn a_walk_may_erase() {
    for (order, expected) in [
        (
            Order::Pre,
            "builtin.module t.a t.b t.outer t.inner t.br t.last",
        ),
        (
            Order::Post,
            "t.a t.b t.deep t.inner t.br t.last t.outer builtin.module",
        ),
    ] {
        let (mut ir, root) = parse(NESTED);
        let (after, mut seen) = (find(&ir, root, "t.after"), Vec::new());
        ir.walk_mut(root, order, |ir, op| {
            seen.push(ir.name(op).to_owned());
            if ir.name(op) == "t.inner" {
                ir.erase_op(op);
                ir.erase_op(after);
            }
        });
        assert_eq!(seen.join(" "), expected);
    }
}

#[test]
fn captured_values_come_in_post_order_of_first_use() {
    let (ir, root) = parse(NESTED);
    let region = ir.regions(find(&ir, root, "t.outer"))[2];
    assert_eq!(
        ir.captured_values(region),
        ["t.b", "t.a"].map(|name| result(&ir, root, name))
    );
}

#[test]
fn a_clone_maps_outside_values_forward_uses_and_branches() {
    let region = |outside: &str| {
        format!(
            r#""t.r"() <{{p = 1}}> ({{
                 "t.br"()[^late] : () -> ()
               ^early:
                 "t.use"(%late, {outside}) {{d}} : (i32, i32) -> ()
               ^late:
                 %late = "t.def"() : () -> i32
                 "t.br"()[^early] : () -> ()
               }}) : () -> ()
            "#
        )
    };
    let inputs = r#"%a = "t.a"() : () -> i32  %b = "t.b"() : () -> i32"#;
    let (mut ir, root) = parse(&format!("{inputs} {}", region("%a")));
    let (original, block) = (find(&ir, root, "t.r"), body(&ir, root));
    let mut mapping = Mapping::new();
    mapping.map_value(result(&ir, root, "t.a"), result(&ir, root, "t.b"));
    // The second copy must not refer to the first through the mapping.
    for _ in 0..2 {
        Builder::at_end(&mut ir, block).insert_clone(original, &mut mapping);
    }
    assert_ir(
        &ir,
        root,
        &format!("{inputs} {} {1} {1}", region("%a"), region("%b")),
    );
}

#[test]
fn splits_and_merges_blocks() {
    let whole = function(r#""t.x"(%a) : (i32) -> ()  "t.y"(%a) : (i32) -> ()"#);
    let (mut ir, root) = parse(&whole);
    let (entry, y) = (body(&ir, find(&ir, root, "k.func")), find(&ir, root, "t.y"));
    let tail = ir.split_block(y);
    let argument = ir.add_argument(tail, Type::I32, Location::UNKNOWN);
    ir.set_operand(y, 0, argument);
    assert_ir(
        &ir,
        root,
        &function(r#""t.x"(%a) : (i32) -> () ^tail(%t: i32): "t.y"(%t) : (i32) -> ()"#),
    );
    ir.merge_blocks(tail, entry, &[ir.arguments(entry)[0]]);
    assert_ir(&ir, root, &whole);
}

#[test]
fn inlines_a_block_and_moves_regions() {
    let (mut ir, root) = parse(
        r#"%0 = "t.a"() : () -> i32
           "t.r"() ({ ^b(%x: i32): "t.use"(%x) : (i32) -> () }, { "t.one"() : () -> () }, { "t.two"() : () -> () }) : () -> ()"#,
    );
    let holder = find(&ir, root, "t.r");
    let [first, second, third] = ir.regions(holder).try_into().unwrap();
    ir.inline_block_before(
        ir.entry_block(first).unwrap(),
        holder,
        &[result(&ir, root, "t.a")],
    );
    let copy = ir.clone_region(second, &mut Mapping::new());
    ir.inline_region_before(third, ir.entry_block(second).unwrap());
    let regions = [ir.take_region(second), copy];
    let new = new_op(&ir, "t.new").regions(&regions);
    Builder::before(&mut ir, holder).create(new);
    ir.erase_op(holder);
    assert_ir(
        &ir,
        root,
        r#"%0 = "t.a"() : () -> i32
           "t.use"(%0) : (i32) -> ()
           "t.new"() ({ "t.two"() : () -> () ^b: "t.one"() : () -> () }, { "t.one"() : () -> () }) : () -> ()"#,
    );
}

#[test]
fn erasing_arguments_renumbers_the_others() {
    let (mut ir, root) = parse(&function(r#""t.use"(%p) : (i1) -> ()"#));
    let entry = body(&ir, find(&ir, root, "k.func"));
    let p = ir.arguments(entry)[2];
    ir.retain_arguments(entry, |index, _| index != 0);
    assert_eq!((ir.arguments(entry).len(), ir.value_index(p)), (2, 1));
}

#[test]
fn redirects_branches() {
    let text = |target| {
        function(&format!(
            r#""t.br"()[{target}, {target}] : () -> () ^x: "t.x"() : () -> () ^y: "t.y"() : () -> ()"#
        ))
    };
    let (mut ir, root) = parse(&text("^x"));
    let [x, y] = ["t.x", "t.y"].map(|name| ir.parent_block(find(&ir, root, name)).unwrap());
    ir.replace_block_uses(x, y);
    assert_eq!(
        (ir.predecessors(x).count(), ir.predecessors(y).count()),
        (0, 2)
    );
    assert_ir(&ir, root, &text("^y"));
}

#[test]
fn attributes_go_to_properties_where_the_op_has_them() {
    let (mut ir, root) =
        parse(r#""c.const"() : () -> i32  "t.x"() <{p = 1, q = 2}> {d = 3} : () -> ()"#);
    let [constant, x] = ["c.const", "t.x"].map(|name| find(&ir, root, name));
    for (op, name) in [(constant, "value"), (constant, "other"), (x, "p"), (x, "e")] {
        ir.set_attribute(op, name, Attribute::TRUE);
        assert_eq!(ir.attribute(op, name), Some(Attribute::TRUE));
    }
    assert!(ir.remove_attribute(x, "q").is_some() && ir.remove_attribute(x, "d").is_some());
    assert_eq!(ir.remove_attribute(x, "d"), None);
    let listed: Vec<_> = ir
        .attributes(x)
        .map(|entry| entry.name.as_str(&ir))
        .collect();
    assert_eq!(listed, ["p", "e"]);
    ir.set_discardable_attributes(
        constant,
        Attribute::parse(&ir, "{value = false, z}").unwrap(),
    );
    assert_ir(
        &ir,
        root,
        r#""c.const"() <{value = false}> {z} : () -> i32  "t.x"() <{p = true}> {e = true} : () -> ()"#,
    );
}

#[test]
fn a_cast_needs_the_right_name_and_shape() {
    let (ir, root) = parse(&function(
        r#"%0 = "k.add"(%a, %b) : (i32, i32) -> i32  %1 = "k.add"(%a) : (i32) -> i32"#,
    ));
    let good = find(&ir, root, "k.add");
    assert!(ir.is::<AddOp>(ir.next_op(good).unwrap()));
    assert_eq!(
        ir.find_all::<AddOp>(root, Order::Pre),
        [ir.cast(good).unwrap()]
    );
}

#[test]
fn an_ir_can_be_shared_between_threads() {
    let (ir, root) = parse(CHAIN);
    std::thread::scope(|scope| scope.spawn(|| assert_ir(&ir, root, CHAIN)).join().unwrap());
}
