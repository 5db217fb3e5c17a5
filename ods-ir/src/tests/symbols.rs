//! Looking up, naming and inserting symbols.

use super::{find, parse};
use crate::{Attribute, Mapping, SymbolTables};

const TABLES: &str = r#"
    "t.f"() {sym_name = "f"} : () -> ()
    "t.f_1"() {sym_name = "f_1"} : () -> ()
    module @m {
      "t.g"() {sym_name = "g"} : () -> ()
      "t.unknown"() ({ "t.inside"() : () -> () }) : () -> ()
      "t.table"() ({ "t.own"() {sym_name = "own"} : () -> () "t.end"() : () -> () }) {sym_name = "t"} : () -> ()
    }
"#;

#[test]
fn resolves_from_the_nearest_table() {
    let (ir, root) = parse(TABLES);
    let mut tables = SymbolTables::new();
    for (user, reference, expected) in [
        ("t.f", "@f", Some("t.f")),
        ("t.f", "@g", None),
        ("t.f", "@m::@g", Some("t.g")),
        ("t.f", "@f::@g", None),
        ("t.g", "@g", Some("t.g")),
        ("t.g", "@f", None),
        ("t.inside", "@g", Some("t.g")),
        ("t.inside", "@own", None),
        ("t.inside", "@t::@own", Some("t.own")),
        ("t.end", "@own", Some("t.own")),
        ("t.end", "@g", Some("t.g")),
        ("t.end", "@f", None),
    ] {
        let attribute = Attribute::parse(&ir, reference).unwrap();
        let found = tables.resolve(&ir, find(&ir, root, user), attribute);
        assert_eq!(
            found.map(|op| ir.name(op)),
            expected,
            "{reference} from {user}"
        );
    }
}

#[test]
fn an_inserted_symbol_gets_a_name_of_its_own() {
    let (mut ir, root) = parse(TABLES);
    let (mut tables, f) = (SymbolTables::new(), find(&ir, root, "t.f"));
    for expected in ["f_0", "f_2"] {
        let copy = ir.clone_op(f, &mut Mapping::new());
        let name = tables.insert(&mut ir, root, copy);
        assert_eq!(
            (name.as_str(&ir), ir.symbol_name(copy)),
            (Some(expected), Some(expected))
        );
        assert_eq!(tables.lookup(&ir, root, expected), Some(copy));
        assert_eq!((ir.parent_op(copy), ir.next_op(copy)), (Some(root), None));
    }
    assert_eq!(tables.unique_name(&ir, root, "m"), "m_3");
    ir.erase_op(f);
    assert_eq!(tables.lookup(&ir, root, "f"), None);
    assert_eq!(tables.unique_name(&ir, root, "f"), "f");
}

#[test]
fn finds_references_inside_containers() {
    let (ir, root) = parse(r#""t.x"() <{p = @a}> {d = [{k = @b::@c}, @a], s = "@d"} : () -> ()"#);
    let references = ir.symbol_references(find(&ir, root, "t.x"));
    let shown: Vec<_> = references
        .iter()
        .map(|found| found.display(&ir).to_string())
        .collect();
    assert_eq!(shown, ["@a", "@b::@c"]);
}

#[test]
fn an_unregistered_op_with_symbols_is_a_table_whose_names_hide_none() {
    let (mut ir, root) = parse(TABLES);
    let [g, inside, table, end] =
        ["t.g", "t.inside", "t.table", "t.end"].map(|name| find(&ir, root, name));
    assert_eq!(ir.nearest_symbol_table(inside), ir.parent_op(g));
    assert_eq!(ir.nearest_symbol_table(end), Some(table));
    let copy = ir.clone_op(g, &mut Mapping::new());
    let name = SymbolTables::new().insert(&mut ir, table, copy);
    assert_eq!(
        (name.as_str(&ir), ir.next_op(copy)),
        (Some("g_0"), Some(end))
    );
}

#[test]
fn finds_references_in_types_locations_and_bodies() {
    let (ir, root) = parse(
        r#"#alias = @aliased
        %0 = "t.def"() : () -> tensor<f32, @operand>
        %1 = "t.x"(%0) <!t.a<@a::@"b c", "@string", #alias, // @comment
            distinct[0]<@distinct>>> ({
        ^entry(%x: tuple<memref<f32, {k = @argument}>> loc(fused<@argument_location>["a"])):
        }) {d = dense<1> : tensor<i8, @elements>} : (tensor<f32, @operand>) -> (() -> !t<@result>)
            loc("n"(callsite(fused<@location>["a"] at "b")))"#,
    );
    let references = ir.symbol_references(find(&ir, root, "t.x"));
    let shown = Vec::from_iter(
        references
            .iter()
            .map(|found| found.display(&ir).to_string()),
    );
    assert_eq!(
        shown.join(" "),
        "@a::@\"b c\" @aliased @distinct @elements @operand @result @argument @argument_location @location"
    );
}
