//! Follows the tutorial.
//!
//! An `sh` block holds commands, and a `console` block one command with all that it prints. A `diff`
//! block changes the file that is named last before it, and any other block is that whole file,
//! unless it is called a part of it.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

use ods_ir::opt::Tool;
use tile::Stage;

use crate::markdown::{Block, all_blocks};
use crate::read;

const PAGE: &str = "docs/tutorial.md";
const CHECKOUT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn file_name<'a>(block: &Block<'a>) -> &'a str {
    block.lead.rsplit('`').nth(1).expect("a file is named")
}

fn is_excerpt(block: &Block<'_>) -> bool {
    block.lead.contains("part of `")
}

/// What a command prints, without a process of its own.
fn run_here(folder: &Path, command: &str) -> String {
    let in_folder = |word: String| {
        let (flag, file) = word.split_at(word.find('=').map_or(0, |at| at + 1));
        match folder.join(file) {
            path if path.is_file() => format!("{flag}{}", path.display()),
            _ => word,
        }
    };
    let command = command
        .trim_start_matches("cargo run -q --bin ")
        .replace(" -- ", " ");
    let words = Vec::from_iter(shlex::split(&command).unwrap().into_iter().map(in_folder));
    let tool = match &*words[0] {
        "ods-opt" => Tool::new("ods-opt").dialect::<ods_dialects::func::Func>(),
        "tile-opt" => tile::tool(),
        _ => {
            let stage = match words.get(2).map(String::as_str) {
                Some("--parsed") => Stage::Parsed,
                Some("--optimized") => Stage::Optimized,
                _ => Stage::Lowered,
            };
            let text = fs::read_to_string(&words[1]).unwrap();
            return tile::compile(&words[1], &text, stage).unwrap_or_else(|it| it.to_string());
        }
    };
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    let _ = tool.run(&words[1..], io::empty(), &mut output, &mut errors);
    String::from_utf8([output, errors].concat()).unwrap()
}

/// Writes or changes a file as the block says, and gives its name and its new text.
fn edit(folder: &Path, block: &Block<'_>) -> (String, String) {
    let name = file_name(block);
    let path = folder.join(name);
    let mut text = block.text.to_owned();
    if block.language == "diff" {
        text = fs::read_to_string(&path).unwrap();
        for hunk in block.text.split("@@\n") {
            let without = |sign| -> String {
                let lines = hunk.lines().filter(|line| !line.starts_with(sign));
                lines
                    .flat_map(|line| [line.get(1..).unwrap_or(""), "\n"])
                    .collect()
            };
            let (old, new) = (without('+'), without('-'));
            assert_eq!(text.matches(&old).count(), 1, "in {name}:\n{old}");
            text = text.replace(&old, &new);
        }
    }
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, &text).unwrap();
    (name.to_owned(), text)
}

fn command_and_output<'a>(block: &Block<'a>) -> (&'a str, &'a str) {
    let (command, output) = block.text.split_once('\n').unwrap();
    (command.strip_prefix("$ ").unwrap(), output.trim_end())
}

#[test]
fn its_files_and_outputs_are_those_of_the_example_crate() {
    let folder = tempfile::tempdir().unwrap();
    let (mut files, mut runs) = (BTreeMap::new(), 0);
    for block in all_blocks(&read(PAGE)) {
        match block.language {
            "sh" | "text" => {}
            // Until a file is written, the crate is the sample of `ods new`.
            "console" if files.is_empty() => {}
            "console" => {
                let (command, expected) = command_and_output(&block);
                let printed = run_here(folder.path(), command);
                let printed = printed.replace(&folder.path().join("").display().to_string(), "");
                assert_eq!(printed.trim_end(), expected, "{command}");
                runs += 1;
            }
            _ if is_excerpt(&block) => {
                let whole = read(&format!("examples/tile/{}", file_name(&block)));
                let plain = |text: &str| String::from_iter(text.split_whitespace());
                assert!(plain(&whole).contains(&plain(block.text)), "{}", block.text);
                files.insert(file_name(&block).to_owned(), whole);
            }
            _ => files.extend([edit(folder.path(), &block)]),
        }
    }
    assert!(runs > 0);

    for (name, text) in &files {
        if !name.starts_with("try.") {
            assert_eq!(*text, read(&format!("examples/tile/{name}")), "{name}");
        }
    }
    for entry in fs::read_dir(Path::new(CHECKOUT).join("examples/tile/src")).unwrap() {
        let name = format!("src/{}", entry.unwrap().file_name().display());
        assert!(
            matches!(&*name, "src/main.rs" | "src/bin") || files.contains_key(&name),
            "{name} is not shown"
        );
    }
}

#[test]
#[ignore = "installs the last commit and builds a crate with it, which takes minutes"]
fn it_works_word_for_word() {
    let home = tempfile::tempdir().unwrap();
    let inherited = env::var_os("PATH").unwrap();
    let search = [home.path().join("bin")]
        .into_iter()
        .chain(env::split_paths(&inherited));
    let search = env::join_paths(search).unwrap();
    let run = |folder: &Path, command: &str| {
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &format!("{command} 2>&1")])
            .current_dir(folder);
        shell
            .env("PATH", &search)
            .env("CARGO_INSTALL_ROOT", home.path());
        let output = shell.output().unwrap();
        (
            output.status.success(),
            String::from_utf8(output.stdout).unwrap(),
        )
    };

    let mut folder = home.path().join("ods");
    let clone = Command::new("git")
        .args(["clone", "-q", CHECKOUT])
        .arg(&folder)
        .status();
    assert!(clone.unwrap().success());
    for block in all_blocks(&read(PAGE)) {
        match block.language {
            "sh" => {
                for command in block.text.lines() {
                    let (succeeded, output) = run(&folder, command);
                    assert!(succeeded, "{command}\n{output}");
                    folder.extend(command.strip_prefix("cd "));
                }
            }
            "console" => {
                let (command, expected) = command_and_output(&block);
                assert_eq!(run(&folder, command).1.trim_end(), expected, "{command}");
            }
            "text" => {}
            _ if is_excerpt(&block) => {}
            _ => drop(edit(&folder, &block)),
        }
    }
}
