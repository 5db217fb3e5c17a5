//! Runs the example on the crate's front page, since cargo runs no doctests of a binary.

use crate::{folder_with, ods, run};

/// The front page's code block in this language.
fn block(language: &str) -> String {
    let page = include_str!("../../src/main.rs").lines();
    let page = page.map_while(|line| line.strip_prefix("//!"));
    let lines = page.map(|line| line.strip_prefix(' ').unwrap_or(line));
    let block = lines.skip_while(|line| line.strip_prefix("```") != Some(language));
    Vec::from_iter(block.skip(1).take_while(|line| *line != "```")).join("\n")
}

#[test]
fn its_command_prints_what_it_shows() {
    let folder = folder_with(&[("calc.ods", &block("text"))]);
    let console = block("console");
    let (command, shown) = console.split_once('\n').unwrap();
    let arguments = Vec::from_iter(command.strip_prefix("$ ods ").unwrap().split(' '));
    let checked = run(&mut ods(folder.path(), &arguments));
    assert_eq!((checked.status, checked.stderr.trim_end()), (1, shown));
}
