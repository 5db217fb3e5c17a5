//! The part of a page that lists a pass, a conversion, or the rules outside any.

use ods_spec::model::RuleSet;

use super::markdown::{Page, code, inline};

/// The flag that runs the rules, and what kind of item they are.
pub fn title(set: &RuleSet) -> (String, &'static str) {
    match (&*set.program.name, &set.program.target) {
        ("", _) => ("--canonicalize".to_owned(), "rules"),
        (name, None) => (format!("--{name}"), "pass"),
        (name, Some(_)) => (format!("--{name}"), "conversion"),
    }
}

pub fn section(page: &mut Page, set: &RuleSet) {
    page.doc(&set.doc);
    page.table(
        ["Rule", "Description"],
        &Vec::from_iter(
            set.rules
                .iter()
                .map(|(text, doc)| [code(text), inline(doc)]),
        ),
    );
    let kept = Vec::from_iter(
        set.program
            .target
            .iter()
            .flat_map(|target| &target.kept)
            .map(|name| code(name)),
    );
    if !kept.is_empty() {
        page.block(format!("It keeps {}.", kept.join(", ")));
    }
    if let Some(name) = &set.rust_name {
        page.block(format!("In Rust: {}", code(name)));
    }
}
