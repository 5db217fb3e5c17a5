//! Looking up, naming and inserting symbols.

use super::{find, parse};
use crate::{Attribute, Mapping, SymbolTables};

const TABLES: &str = r#"
    "t.f"() {sym_name = "f"} : () -> ()
    "t.f_1"() {sym_name = "f_1"} : () -> ()
    module @m {
      "t.g"() {sym_name = "g"} : () -> ()
      "t.unknown"() ({ "t.hidden"() : () -> () }) : () -> ()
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
        ("t.hidden", "@g", None),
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
