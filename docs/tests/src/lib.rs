//! Tests of the manual in `docs/`, and of the editors' grammar.
//!
//! Invariant: every example is compiled or run, and every word of the language has an example.

#![cfg(test)]

mod editors;
mod examples;
mod hooks;
mod markdown;
mod tutorial;
mod vocabulary;

/// Declares the module that the build script makes of each page.
macro_rules! pages {
    ($($module:ident = $file:literal,)*) => {$(
        #[allow(dead_code, reason = "an example declares more than it uses")]
        mod $module {
            include!(concat!(env!("OUT_DIR"), "/", $file, ".rs"));
        }
    )*};
}

pages! {
    readme = "README",
    language = "language",
    constraints = "constraints",
    formats = "formats",
    meaning = "meaning",
    rules = "rules",
    generated_rust = "generated-rust",
    hooks_and_passes = "hooks-and-passes",
}

/// A file of the repository.
fn read(path: &str) -> String {
    let text = std::fs::read_to_string(format!("../../{path}"));
    text.unwrap_or_else(|error| panic!("{path}: {error}"))
        .replace("\r\n", "\n")
}
