//! Joins the spec and the Rust of `docs/hooks-and-passes.md` into files that the tests compile.

#[path = "tests/manual/markdown.rs"]
#[allow(dead_code)]
mod markdown;

use std::path::Path;
use std::{env, fs, io};

const PAGE: &str = "../../docs/hooks-and-passes.md";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={PAGE}");
    let blocks = markdown::blocks(&fs::read_to_string(PAGE)?);
    let folder = env::var_os("OUT_DIR").expect("cargo sets it");
    for (language, file) in [("ods", "lab.ods"), ("rust", "lab.rs")] {
        let parts = blocks.iter().filter(|block| block.language == language);
        let text: String = parts.map(|block| block.text.as_str()).collect();
        fs::write(Path::new(&folder).join(file), text)?;
    }
    Ok(())
}
