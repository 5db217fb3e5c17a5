//! `ods doc`: what a page holds, and that the shipped dialects' pages are up to date.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::{folder_with, ods, run};

fn page(spec: &str) -> String {
    let done = run(&mut ods(
        folder_with(&[("a.ods", spec)]).path(),
        &["doc", "a.ods"],
    ));
    assert_eq!((done.status, done.stderr.as_str()), (0, ""));
    done.stdout
}

/// The names in a folder, without their extensions, of its folders or else of its files.
fn stems(folder: &Path, of_folders: bool) -> BTreeSet<String> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let chosen = paths.filter(|path| path.is_dir() == of_folders);
    chosen
        .map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned())
        .collect()
}

#[test]
fn the_shipped_pages_are_up_to_date() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut dialects = stems(&root.join("dialects/src"), true);
    dialects.retain(|name| name.starts_with("tf"));
    let update = std::env::var_os("ODS_UPDATE_EXPECTED").is_some_and(|value| value == "1");
    for name in &dialects {
        let (spec, stored) = (
            format!("dialects/src/{name}/{name}.ods"),
            format!("docs/dialects/{name}.md"),
        );
        if update {
            assert_eq!(
                run(&mut ods(&root, &["doc", &spec, "-o", &stored])).status,
                0
            );
        }
        let text = fs::read_to_string(root.join(&stored))
            .unwrap_or_default()
            .replace("\r\n", "\n");
        let is_current = run(&mut ods(&root, &["doc", &spec])).stdout == text;
        assert!(
            is_current,
            "{stored} is stale; run `ODS_UPDATE_EXPECTED=1 cargo test -p ods-cli shipped_pages`"
        );
    }
    let mut pages = stems(&root.join("docs/dialects"), false);
    pages.remove("README");
    assert_eq!(pages, dialects);
}

#[test]
fn a_shipped_dialect_is_found_by_its_name_unless_a_file_has_it() {
    let folder = folder_with(&[("cf", "dialect mine;")]);
    let page = |name| run(&mut ods(folder.path(), &["doc", name])).stdout;
    assert!(page("math").contains("math.sincos"));
    assert!(page("cf").contains("mine") && !page("cf").contains("cf.br"));
}

#[test]
fn a_page_has_every_kind_of_item() {
    insta::assert_snapshot!(page(
        r#"
        //! Sells things. Often.
        partial dialect shop;
        use ods_dialects::func::Func;
        /// Orders sales.
        type Sale: Ordering;
        attribute Price {
            /// In cents.
            param amount: I64Attr;
            verify;
        }
        flags Care { Fragile, Cold }
        constraint Goods = F32 | Index;
        predicate trait Stocked<what: Operand, least: Integer> hook;
        /// Sells, e.g. tea. Then more.
        ///
        /// ```mlir
        /// %sale = shop.sale %tea : f32
        /// ```
        op Sale: Stocked<goods, 2>, HasParent<Func> {
            operand goods: Goods;
            attr some_attribute_with_a_long_name: Care = Cold;
            attr another_attribute_with_a_long_name: Optional<Price>;
            result _: Sale;
            fold;
            format $goods oilist(`care` `(` $some_attribute_with_a_long_name `)`
                | `price` $another_attribute_with_a_long_name) attr-dict `:` type($goods);
        }
        op Leave: Terminator {
            let T: AnyType;
            operand bags: Variadic<T>;
            region aisle(first, rest...): SizedRegion<1>;
            successor door($bags);
        }
        "#
    ));
}

#[test]
fn the_text_of_a_spec_stays_text() {
    let page = page(
        r#"
        dialect a;
        constraint Odd = I1 | I8 "*a* | <b> `c`\n# d";
        /// # Title
        /// A tensor<f32>, or `vector<2xf32>`.
        /// ~~~
        /// # tensor<f32>
        op B {
            /// One | two,
            /// `a | b` <!-- and
            operand x: Odd;
        }
        "#,
    );
    let row =
        r"| `x` | operand | `Odd` | \*a\* \| \<b> \`c\` # d | One \| two, `a \| b` \<!-- and |";
    let prose =
        "**Title**\n\nA tensor\\<f32>, or `vector<2xf32>`.\n~~~\n# tensor<f32>\n~~~\n\nSyntax";
    assert!(page.contains(row) && page.contains(prose), "{page}");
}

#[test]
fn a_failure_writes_nothing() {
    let folder = folder_with(&[
        ("bad.ods", "dialect a; op B: Puer;"),
        ("good.ods", "dialect a;"),
        ("a.md", "kept"),
    ]);
    for (spec, output, reason) in [
        ("bad.ods", "a.md", "bad.ods:1:18"),
        ("good.ods", "./good.ods", "the spec itself"),
    ] {
        let before = fs::read(folder.path().join(output)).unwrap();
        let done = run(&mut ods(folder.path(), &["doc", spec, "-o", output]));
        assert!(
            done.status == 1 && done.stderr.contains(reason),
            "{}",
            done.stderr
        );
        assert_eq!(fs::read(folder.path().join(output)).unwrap(), before);
    }
}
