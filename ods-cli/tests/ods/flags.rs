//! Holds the subcommands, flags and passes that a release promises to their snapshots.

use std::env::consts::EXE_SUFFIX;
use std::process::Command;

use crate::run;

fn help(program: &str, subcommand: Option<&str>) -> String {
    let help = run(Command::new(program).args(subcommand).arg("--help"));
    assert_eq!((help.status, help.stderr.as_str()), (0, ""));
    help.stdout.replace(&format!("ods{EXE_SUFFIX} "), "ods ")
}

#[test]
fn ods() {
    let program = env!("CARGO_BIN_EXE_ods");
    let overview = help(program, None);
    let listed = overview.lines().skip_while(|line| *line != "Commands:");
    let names = listed
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let pages = names
        .filter(|name| *name != "help")
        .map(|name| help(program, Some(name)));
    let pages = Vec::from_iter(pages).join("\n");
    insta::assert_snapshot!(format!("{overview}\n{pages}"));
}

#[test]
fn ods_opt() {
    insta::assert_snapshot!(help(env!("CARGO_BIN_EXE_ods-opt"), None));
}
