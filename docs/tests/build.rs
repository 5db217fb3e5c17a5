//! Makes a spec and a Rust module of each page of the reference, for the tests to compile.
//!
//! Invariant: an example keeps its line number, so an error in it points into its page.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "src/markdown.rs"]
mod markdown;

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

/// Each page, and the file that its examples' spec goes in.
const PAGES: [(&str, &str); 8] = [
    ("../README", "calc.ods"),
    ("language", "language.ods"),
    ("constraints", "constraints.ods"),
    ("formats", "formats.ods"),
    ("meaning", "meaning.ods"),
    ("rules", "rules.ods"),
    ("generated-rust", "shop.ods"),
    ("hooks-and-passes", "lab.ods"),
];

fn main() -> std::io::Result<()> {
    // `cargo package --workspace` builds even this crate, away from the pages and without its tests.
    if fs::exists("Cargo.toml.orig")? {
        return Ok(());
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    for (name, spec_file) in PAGES {
        println!("cargo::rerun-if-changed=../{name}.md");
        let page = fs::read_to_string(format!("../{name}.md"))?.replace("\r\n", "\n");
        let mut rust = examples(&page, "rust");
        if !rust.contains("derive(ods_ir::Dialect)") {
            rust += &format!(
                "#[derive(ods_ir::Dialect)] #[ods(spec = {spec_file:?})] pub struct Page;\n"
            );
        }
        let module = name.trim_start_matches("../");
        fs::write(out.join(format!("{module}.rs")), rust)?;
        fs::write(
            out.join(spec_file),
            examples(&page, "ods") + &table_ops(&page),
        )?;
    }
    Ok(())
}

fn examples(page: &str, language: &str) -> String {
    let mut text = String::new();
    for (line, block) in markdown::blocks(page, language) {
        text += &"\n".repeat(line - 1 - text.lines().count());
        text += block;
    }
    text
}

/// For each row of constraints, an op with its first one and an op with the others.
fn table_ops(page: &str) -> String {
    let mut text = String::new();
    for (number, row) in markdown::constraint_rows(page).iter().enumerate() {
        let kind = if row.on_attributes { "attr" } else { "operand" };
        let _ = writeln!(
            text,
            "op Row{number} {{ {kind} x0: {}; }}",
            row.constraints[0]
        );
        let others = row.constraints.iter().enumerate().skip(1);
        let others: String = others
            .map(|(at, constraint)| format!("{kind} x{at}: {constraint}; "))
            .collect();
        let _ = writeln!(text, "op RestOfRow{number} {{ {others}}}");
    }
    text
}
