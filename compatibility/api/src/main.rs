//! Compares the public API with the last release's. Run it through `./check`.
//!
//! Invariant: whatever can break a program removes a line of the listing, so additions need no update.

mod listing;

use std::collections::BTreeSet;
use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

/// The crates whose API is promised. The last has only what the derive generates for `demo.ods`.
const CRATES: [&str; 3] = ["ods_ir", "ods_dialects", "ods_compatibility"];

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let (folder, is_release) = match &arguments[..] {
        [folder] => (folder, false),
        [folder, flag] if flag == "--release" => (folder, true),
        _ => return Err("usage: check [--release]".into()),
    };
    let present = listing::of(Path::new(folder), &CRATES)?;
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let breaks = fs::read_to_string(here.join("breaks.txt"))?;
    if is_release {
        let lines: String = present.iter().map(|line| format!("{line}\n")).collect();
        fs::write(here.join("released.txt"), lines)?;
        let heading = breaks.lines().next().unwrap_or_default();
        return Ok(fs::write(here.join("breaks.txt"), format!("{heading}\n"))?);
    }
    let released = fs::read_to_string(here.join("released.txt"))?;
    Ok(compare(&released, &breaks, &present)?)
}

/// Demands that the lines of `released` that are not `present` are exactly those of `breaks`.
fn compare(released: &str, breaks: &str, present: &BTreeSet<String>) -> Result<(), String> {
    let gone: BTreeSet<&str> = released
        .lines()
        .filter(|line| !present.contains(*line))
        .collect();
    let is_entry = |line: &&str| !line.is_empty() && !line.starts_with("# ");
    let intended: BTreeSet<&str> = breaks.lines().filter(is_entry).collect();
    let mut faults = Vec::new();
    for (lines, fault) in [
        (
            &gone - &intended,
            "the last release had these. Restore them, or add them to compatibility/api/breaks.txt:",
        ),
        (
            &intended - &gone,
            "compatibility/api/breaks.txt has these, which are not breaks:",
        ),
    ] {
        if !lines.is_empty() {
            faults.push(fault);
            faults.extend(lines);
        }
    }
    if faults.is_empty() {
        Ok(())
    } else {
        Err(faults.join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_line_that_is_gone_and_not_listed_is_a_fault() {
        let present = BTreeSet::from(["a".to_owned(), "new".to_owned()]);
        assert_eq!(compare("a\n", "# why\n", &present), Ok(()));
        assert_eq!(compare("a\n#[b]\n", "# why\n#[b]\n", &present), Ok(()));
        assert!(
            compare("a\nb\n", "", &present)
                .unwrap_err()
                .ends_with("breaks.txt:\nb")
        );
        assert!(
            compare("a\n", "a\n", &present)
                .unwrap_err()
                .ends_with("not breaks:\na")
        );
    }
}
