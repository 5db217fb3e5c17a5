//! `ods fmt`.

use std::fs;
use std::path::Path;

use ods_spec::Source;

use crate::{folder_with, ods, run};

const UNTIDY: &str = "dialect  a ;op A:Pure{operand x:I32;}";
const TIDY: &str = "dialect a;\nop A: Pure { operand x: I32; }\n";

/// A seeded source of numbers.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }
}

/// The path and the text of each spec at or under these paths of the repository.
pub fn specs(paths: &[&str]) -> Vec<(String, String)> {
    let walk = |path| walkdir::WalkDir::new(Path::new("..").join(path)).sort_by_file_name();
    let files = paths
        .iter()
        .flat_map(walk)
        .map(|entry| entry.unwrap().into_path());
    let specs = files.filter(|file| file.extension().is_some_and(|it| it == "ods"));
    specs
        .map(|file| {
            (
                file.display().to_string(),
                fs::read_to_string(file).unwrap(),
            )
        })
        .collect()
}

#[track_caller]
fn formatted(text: &str) -> String {
    let folder = folder_with(&[("a.ods", text)]);
    let input = fs::File::open(folder.path().join("a.ods")).unwrap();
    let done = run(ods(folder.path(), &["fmt"]).stdin(input));
    assert_eq!((done.status, &*done.stderr), (0, ""), "{text}");
    done.stdout
}

/// The tokens, comments and runs of blanks.
fn pieces(mut text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while !text.is_empty() {
        let (piece, rest) = text.split_at(ods_spec::token_length(text));
        pieces.push(piece);
        text = rest;
    }
    pieces
}

fn comments(text: &str) -> Vec<&str> {
    let comments = pieces(text)
        .into_iter()
        .filter(|piece| piece.starts_with("//"));
    comments.map(str::trim_end).collect()
}

/// The same spec with other white space, and with more comments.
fn scrambled(text: &str, random: &mut Random) -> String {
    let gaps = [
        " ",
        " ",
        " ",
        "\t",
        "   ",
        "\n",
        "\n\n\n  ",
        " // after\n",
        "\n// before\n\n",
    ];
    let (mut new, pieces) = (String::new(), pieces(text));
    for (at, piece) in pieces.iter().enumerate() {
        let gap = gaps[random.below(gaps.len())];
        let before = if at > 0 { pieces[at - 1] } else { "" };
        if !piece.trim().is_empty() {
            let is_loose =
                [",", ";", ")", "]", "{", "}"].contains(piece) || ["(", "["].contains(&before);
            new.extend([
                if is_loose && random.below(3) == 0 {
                    gap
                } else {
                    ""
                },
                piece,
            ]);
        } else if before.starts_with("//") {
            new.extend(["\n", gap]);
        } else if ![",", ";", "{", "}"].contains(&before) || random.below(3) > 0 {
            new.push_str(gap);
        }
    }
    new
}

/// The model of a spec, with the shipped specs that it uses, less the line numbers of its rules.
fn model(text: &str, shipped: &[(String, String)]) -> String {
    fn source(text: &str, shipped: &[(String, String)]) -> Source {
        let mut own = Source::new("a.ods", text);
        for path in ods_spec::used_paths(text) {
            let file = format!("{}.ods", path.rsplit("::").nth(1).unwrap_or("base"));
            let (_, used) = shipped
                .iter()
                .find(|(name, _)| Path::new(name).ends_with(&file))
                .unwrap();
            own.uses.push((path, source(used, shipped).into()));
        }
        own
    }
    let model = format!("{:?}", ods_spec::check(&source(text, shipped)).unwrap());
    let pieces = model.split("Rule { line: ");
    pieces
        .map(|piece| piece.trim_start_matches(char::is_numeric))
        .collect()
}

#[test]
fn scrambled_specs_keep_their_model_and_comments() {
    let shipped = specs(&[
        "dialects/src",
        "ods-ir/src/builtin",
        "ods-spec/tests/spec/tour.ods",
    ]);
    assert!(shipped.len() > 10);
    let mut random = Random(7);
    for (name, text) in &shipped {
        let expected = model(text, &shipped);
        for _ in 0..3 {
            let input = scrambled(text, &mut random);
            let output = formatted(&input);
            let found = model(&output, &shipped);
            let mut pairs = std::iter::zip(found.split(", "), expected.split(", "));
            assert!(
                found == expected,
                "{name}: {:?}",
                pairs.find(|(a, b)| a != b)
            );
            assert_eq!(comments(&output), comments(&input), "{name}");
            assert_eq!(formatted(&output), output, "{name}");
        }
    }
}

#[test]
fn every_construct_is_formatted_once_and_for_all() {
    let mut random = Random(8);
    for (name, text) in specs(&["ods-ir/tests/language/frozen"]) {
        for input in [scrambled(&text, &mut random), text] {
            let output = formatted(&input);
            assert_eq!(comments(&output), comments(&input), "{name}");
            assert_eq!(formatted(&output), output, "{name}");
        }
    }
}

/// `style.ods` shows the style. Its line breaks inside a statement must come back by themselves.
#[test]
fn long_statements_break_at_sensible_places() {
    let style = include_str!("style.ods");
    assert_eq!(formatted(style), style);
    let mut joined = String::new();
    for line in style.lines() {
        let ends = line.is_empty() || line.contains("//") || line.ends_with([';', '{', '}']);
        joined.extend([line.trim(), if ends { "\n" } else { " " }]);
    }
    assert_eq!(formatted(&joined), style);
}

#[test]
fn line_ends_and_a_byte_order_mark_stay() {
    let windows = format!("\u{feff}//! Docs.\r\n{}", TIDY.replace('\n', "\r\n"));
    assert_eq!(
        formatted(&format!("\u{feff}//! Docs.\r\n{UNTIDY}")),
        windows
    );
}

#[test]
fn only_a_spec_with_no_syntax_error_is_replaced() {
    let (broken, wrong) = ("dialect a;  op A {", "dialect a;  op A: Puer;");
    let folder = folder_with(&[("a.ods", broken), ("b.ods", UNTIDY), ("c.ods", wrong)]);
    let done = run(&mut ods(
        folder.path(),
        &["fmt", "a.ods", "none.ods", "b.ods", "c.ods"],
    ));
    assert_eq!((done.status, &*done.stdout), (1, ""));
    assert!(done.stderr.contains("a.ods:1:19") && done.stderr.contains("cannot read none.ods"));
    let texts = ["a.ods", "b.ods", "c.ods"]
        .map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
    assert_eq!(texts, [broken, TIDY, "dialect a;\nop A: Puer;\n"]);
}

#[test]
fn check_shows_a_diff_and_changes_nothing() {
    let folder = folder_with(&[("a.ods", UNTIDY), ("b.ods", TIDY)]);
    let done = run(&mut ods(
        folder.path(),
        &["fmt", "--check", "a.ods", "b.ods"],
    ));
    assert_eq!(
        (done.status, &*done.stderr),
        (1, "error: a.ods is not formatted\n")
    );
    assert!(done.stdout.contains("\n+dialect a;\n"), "{}", done.stdout);
    assert_eq!(
        fs::read_to_string(folder.path().join("a.ods")).unwrap(),
        UNTIDY
    );
    assert_eq!(
        run(&mut ods(folder.path(), &["fmt", "--check", "b.ods"])).status,
        0
    );
}

#[cfg(unix)]
#[test]
fn a_link_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = folder_with(&[("a.ods", UNTIDY)]);
    let (file, link) = (folder.path().join("a.ods"), folder.path().join("link.ods"));
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("a.ods", &link).unwrap();
    assert_eq!(run(&mut ods(folder.path(), &["fmt", "link.ods"])).status, 0);
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&file).unwrap(), TIDY);
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_new_crate_has_a_formatted_spec() {
    let folder = folder_with(&[("given.ods", UNTIDY)]);
    for arguments in [&["new", "one"][..], &["new", "two", "--spec", "given.ods"]] {
        assert_eq!(run(&mut ods(folder.path(), arguments)).status, 0);
    }
    let done = run(&mut ods(
        folder.path(),
        &["fmt", "--check", "one/src/one.ods", "two/src/two.ods"],
    ));
    assert_eq!((done.status, &*done.stdout), (0, ""));
}
