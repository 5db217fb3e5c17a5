//! The flags that print the IR around passes.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, value_parser};

use super::{is_on, option, switch};
use crate::pass::{Dumps, PassRegistry};

const BEFORE: &str = "mlir-print-ir-before";
const BEFORE_ALL: &str = "mlir-print-ir-before-all";
const AFTER: &str = "mlir-print-ir-after";
const AFTER_ALL: &str = "mlir-print-ir-after-all";
const AFTER_CHANGE: &str = "mlir-print-ir-after-change";
const AFTER_FAILURE: &str = "mlir-print-ir-after-failure";
const MODULE_SCOPE: &str = "mlir-print-ir-module-scope";
const TREE: &str = "mlir-print-ir-tree-dir";

pub(super) fn flags() -> [Arg; 8] {
    let passes = |name, help| {
        option(name, "PASSES", help)
            .action(ArgAction::Append)
            .value_delimiter(',')
    };
    [
        switch(
            BEFORE_ALL,
            "Print the IR to standard error before each pass",
        ),
        switch(AFTER_ALL, "Print the IR to standard error after each pass"),
        passes(BEFORE, "Print it before these passes"),
        passes(AFTER, "Print it after these passes"),
        switch(
            AFTER_CHANGE,
            "Print it after a pass only if that changed it",
        ),
        switch(AFTER_FAILURE, "Print it after a pass only if that failed"),
        switch(
            MODULE_SCOPE,
            "Print the whole module, and not only the op that a pass runs on",
        ),
        option(TREE, "FOLDER", "Print it to a tree of files in this folder")
            .value_parser(value_parser!(PathBuf)),
    ]
}

pub(super) fn read(registry: &PassRegistry, matches: &ArgMatches) -> Result<Dumps, clap::Error> {
    let passes = |flag| {
        let names = matches.get_many::<String>(flag).into_iter().flatten();
        let known = names.map(|name| registry.create(name, "").map(|_| name.clone()));
        let known: Result<_, _> = known.collect();
        known.map_err(|error| clap::Error::raw(ErrorKind::InvalidValue, error))
    };
    Ok(Dumps {
        before_all: is_on(matches, BEFORE_ALL),
        before: passes(BEFORE)?,
        after_all: is_on(matches, AFTER_ALL),
        after: passes(AFTER)?,
        only_after_change: is_on(matches, AFTER_CHANGE),
        only_after_failure: is_on(matches, AFTER_FAILURE),
        module_scope: is_on(matches, MODULE_SCOPE),
        tree: matches.get_one(TREE).cloned(),
    })
}
