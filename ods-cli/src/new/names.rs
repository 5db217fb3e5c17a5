//! The names in a new crate, all of which follow from the one that its author gave.
//!
//! Invariant: each is safe to write as it is in TOML, Rust, Markdown, a spec and a path.

use heck::{ToSnakeCase, ToUpperCamelCase};

/// As on crates.io.
const MAX_LENGTH: usize = 64;

const OUR_CRATES: [&str; 4] = ["ods_ir", "ods_dialects", "ods_macros", "ods_spec"];

/// Rust's keywords, and the crates that come with it: no library can be reached by these names.
const RESERVED: &str = "
    abstract as async await become box break const continue crate do dyn else enum extern false final
    fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static
    struct super trait true try type typeof unsafe unsized use virtual where while yield
    alloc core proc_macro std test";

/// A name that cargo accepts for a package, and that makes a dialect's name.
#[derive(Debug)]
pub struct PackageName(String);

impl PackageName {
    /// Checks a name, and otherwise says what is wrong with it.
    pub fn new(name: &str) -> Result<PackageName, String> {
        let stray = name
            .chars()
            .find(|&c| !c.is_ascii_alphanumeric() && c != '_' && c != '-');
        let reason = if let Some(stray) = stray {
            format!("it has {stray:?}, but only ASCII letters, digits, `_` and `-` are allowed")
        } else if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            "it must start with a letter".to_owned()
        } else if name.len() > MAX_LENGTH {
            format!("it is longer than {MAX_LENGTH} characters")
        } else if OUR_CRATES.contains(&name.to_snake_case().as_str()) {
            "the new crate depends on one of that name".to_owned()
        } else {
            return Ok(PackageName(name.to_owned()));
        };
        Err(format!(
            "{name:?} cannot name a crate and a dialect: {reason}"
        ))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The name with `_` for `-`, as cargo gives it to a library by default.
    pub fn identifier(&self) -> String {
        self.0.replace('-', "_")
    }

    /// The name by which Rust code reaches the library.
    pub fn library(&self) -> String {
        let name = self.0.to_snake_case();
        if RESERVED.split_whitespace().any(|word| word == name) {
            name + "_dialect"
        } else {
            name
        }
    }
}

/// The name of a dialect's struct, beside the items that its spec generates.
pub fn dialect_struct(dialect: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = dialect.to_upper_camel_case();
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name.insert_str(0, "Dialect");
    }
    while name == "Self" || is_taken(&name) {
        name += "Dialect";
    }
    name
}
