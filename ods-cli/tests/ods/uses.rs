//! How `ods` finds the spec behind a `use`.

use crate::{folder_with, ods, run};

fn derive(spec: &str, name: &str) -> String {
    format!(
        "/// Docs.\n#[derive(ods_ir::Dialect)]\n#[ods(\n    spec = \"{spec}\",\n)]\npub struct {name};\n"
    )
}

#[test]
fn a_use_is_found_in_the_crate_and_in_its_dependencies() {
    let shop = "dialect shop; use crate::stock::Root; use cash::Root;
        op Pay { operand coin: Coin; operand for: Ware; }";
    let folder = folder_with(&[
        (
            "Cargo.toml",
            "[workspace]\ndependencies.cash-money = { path = \"money\" }",
        ),
        (
            "money/Cargo.toml",
            "package.name = \"cash-money\"\nlib.name = \"cash\"",
        ),
        (
            "money/src/lib.rs",
            &(derive("src/m.ods", "Root") + &derive("metal.ods", "Inner")),
        ),
        (
            "money/src/m.ods",
            "dialect m; use crate::Inner; type Coin { param of: Gold; }",
        ),
        ("money/src/metal.ods", "dialect metal; type Gold;"),
        (
            "shop/Cargo.toml",
            "package.name = \"shop\"\ndependencies.cash-money.workspace = true",
        ),
        ("shop/src/other.rs", &derive("other.ods", "Root")),
        ("shop/src/other.ods", "dialect other;"),
        ("shop/src/stock/mod.rs", &derive("wares.ods", "Root")),
        ("shop/src/stock/wares.ods", "dialect wares; type Ware;"),
        ("shop/src/shop.ods", shop),
    ]);
    for command in ["check", "doc", "test"] {
        let done = run(&mut ods(
            &folder.path().join("shop/src"),
            &[command, "shop.ods"],
        ));
        assert_eq!((done.status, &*done.stderr), (0, ""), "{command}");
    }
}

#[test]
fn with_no_rust_a_use_finds_the_dialect_that_it_is_named_after() {
    let folder = folder_with(&[
        ("one.ods", "dialect my_base; type Coin;"),
        (
            "shop.ods",
            "dialect shop; use crate::MyBase; op Pay { operand coin: Coin; }",
        ),
        ("odd.ods", "dialect odd; use ods_dialects::my_base::MyBase;"),
    ]);
    let status = |arguments| run(&mut ods(folder.path(), arguments)).status;
    assert_eq!(status(&["check", "shop.ods"]), 0);
    assert_eq!(status(&["test", "shop.ods"]), 0);
    assert_eq!(status(&["check", "odd.ods"]), 1);
}
