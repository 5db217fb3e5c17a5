//! Reads the driver's command line.
//!
//! Invariant: flags are spelled as LLVM's are. A long one may have one dash, and a switch may be
//! given a value, as in `--split-input-file=false`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::BoolishValueParser;
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use super::Tool;
use crate::PrintOptions;
use crate::pass::{PassInfo, PassManager, PassRegistry, PipelineError};

const INPUT: &str = "input";
const OUTPUT: &str = "output";
const ALLOW_UNREGISTERED: &str = "allow-unregistered-dialect";
const LOAD: &str = "ods-load";
const SPLIT: &str = "split-input-file";
const VERIFY_DIAGNOSTICS: &str = "verify-diagnostics";
const SHOW_DIALECTS: &str = "show-dialects";
const NO_THREADS: &str = "mlir-disable-threading";
const GENERIC: &str = "mlir-print-op-generic";
const DEBUG_INFO: &str = "mlir-print-debuginfo";
const LOCAL_SCOPE: &str = "mlir-print-local-scope";
const EXPLAIN_GENERIC: &str = "explain-generic";
const PIPELINE: &str = "pass-pipeline";
const VERIFY_EACH: &str = "verify-each";
const PRINT_AFTER_ALL: &str = "mlir-print-ir-after-all";
const TIMING: &str = "mlir-timing";

/// Whether `--name` is, or may become, a flag of every tool.
pub(super) fn is_reserved(name: &str) -> bool {
    const UNPREFIXED: [&str; 10] = [
        "help",
        "version",
        "o",
        ALLOW_UNREGISTERED,
        SPLIT,
        VERIFY_DIAGNOSTICS,
        SHOW_DIALECTS,
        EXPLAIN_GENERIC,
        PIPELINE,
        VERIFY_EACH,
    ];
    UNPREFIXED.contains(&name) || name.starts_with("mlir-") || name.starts_with("ods-")
}

pub(super) struct Flags {
    /// `None` for standard input.
    pub(super) input: Option<PathBuf>,
    /// `None` for standard output.
    pub(super) output: Option<PathBuf>,
    pub(super) specs: Vec<PathBuf>,
    pub(super) allow_unregistered: bool,
    pub(super) split: bool,
    pub(super) verify_diagnostics: bool,
    pub(super) show_dialects: bool,
    pub(super) threads: bool,
    pub(super) print: PrintOptions,
    pub(super) passes: PassManager,
    pub(super) verify_each: bool,
    pub(super) print_after_all: bool,
    pub(super) timing: bool,
}

impl Flags {
    /// The error may also be the text of `--help` or `--version`.
    pub(super) fn parse(tool: &Tool, arguments: Vec<OsString>) -> Result<Self, clap::Error> {
        let matches = command(tool).try_get_matches_from(with_two_dashes(arguments))?;
        let is_on = |name| matches.get_one::<bool>(name).is_some_and(|&on| on);
        Ok(Self {
            input: path(&matches, INPUT),
            output: path(&matches, OUTPUT),
            specs: matches
                .get_many(LOAD)
                .into_iter()
                .flatten()
                .cloned()
                .collect(),
            allow_unregistered: is_on(ALLOW_UNREGISTERED),
            split: is_on(SPLIT),
            verify_diagnostics: is_on(VERIFY_DIAGNOSTICS),
            show_dialects: is_on(SHOW_DIALECTS),
            threads: !is_on(NO_THREADS),
            print: PrintOptions::new()
                .generic(is_on(GENERIC))
                .debug_info(is_on(DEBUG_INFO))
                .local_scope(is_on(LOCAL_SCOPE))
                .explain_generic(is_on(EXPLAIN_GENERIC)),
            passes: passes(&tool.passes, &matches)
                .map_err(|error| clap::Error::raw(ErrorKind::InvalidValue, error))?,
            verify_each: is_on(VERIFY_EACH),
            print_after_all: is_on(PRINT_AFTER_ALL),
            timing: is_on(TIMING),
        })
    }
}

fn path(matches: &ArgMatches, name: &str) -> Option<PathBuf> {
    matches
        .get_one::<PathBuf>(name)
        .filter(|path| path.as_os_str() != "-")
        .cloned()
}

/// The passes of `--pass-pipeline`, or else those that have a flag, in the flags' order.
fn passes(registry: &PassRegistry, matches: &ArgMatches) -> Result<PassManager, PipelineError> {
    if let Some(pipeline) = matches.get_one::<String>(PIPELINE) {
        return registry.parse_pipeline(pipeline);
    }
    let mut chosen = Vec::new();
    for pass in registry.passes() {
        let id = pass_id(pass);
        let positions = matches.indices_of(&id).into_iter().flatten();
        let options = matches.get_many::<String>(&id).into_iter().flatten();
        chosen.extend(
            positions
                .zip(options)
                .map(|(position, options)| (position, pass, options)),
        );
    }
    chosen.sort_by_key(|&(position, ..)| position);
    let mut manager = PassManager::new();
    for (_, pass, options) in chosen {
        manager.add_boxed(registry.create(pass.name, options)?);
    }
    Ok(manager)
}

fn pass_id(pass: &PassInfo) -> String {
    format!("pass {}", pass.name)
}

fn pass_flag(pass: &PassInfo) -> Arg {
    let mut help = pass.description.to_owned();
    for option in &pass.options {
        help += &format!(
            "\n  {}={}: {}",
            option.name, option.default, option.description
        );
    }
    Arg::new(pass_id(pass))
        .long(pass.name)
        .help(help)
        .value_name("OPTIONS")
        .action(ArgAction::Append)
        .num_args(0..=1)
        .require_equals(true)
        .default_missing_value("")
        .conflicts_with(PIPELINE)
}

fn command(tool: &Tool) -> Command {
    let file = |name| {
        Arg::new(name)
            .value_name("FILE")
            .value_parser(value_parser!(PathBuf))
    };
    Command::new(tool.name.clone())
        .no_binary_name(true)
        .next_line_help(true)
        .args_override_self(true)
        .version(tool.version.clone())
        .about("Reads MLIR text, verifies it, runs passes on it and prints it")
        .arg(file(INPUT).help("The input; standard input if absent or `-`"))
        .arg(
            file(OUTPUT)
                .short('o')
                .alias("o")
                .help("The output, which is replaced only if the whole run succeeds"),
        )
        .args([
            switch(
                ALLOW_UNREGISTERED,
                "Accept ops, types and attributes of unknown dialects",
            ),
            file(LOAD).long(LOAD).value_name("[PATH=]FILE").action(ArgAction::Append).help("Load a dialect from its spec, without its Rust hooks. PATH is what a `use` calls it, if that is not its name"),
switch( SPLIT,
                "Process the chunks between `// -----` lines one by one",
            ),
            switch(
                VERIFY_DIAGNOSTICS,
                "Compare diagnostics with `expected-error` comments",
            ),
            switch(SHOW_DIALECTS, "List the registered dialects"),
            switch(NO_THREADS, "Do all work on one thread"),
        ])
        .next_help_heading("Printing")
        .args([
            switch(GENERIC, "Print every op in generic form"),
            switch(DEBUG_INFO, "Print locations"),
            switch(LOCAL_SCOPE, "Print no aliases and no resources"),
            switch(
                EXPLAIN_GENERIC,
                "Say in a comment why an op cannot use its custom form",
            ),
        ])
        .next_help_heading("Running passes")
        .args([
            Arg::new(PIPELINE)
                .long(PIPELINE)
                .value_name("PIPELINE")
                .help(
                    "The passes to run, as in 'builtin.module(func.func(cse,NAME{option=value}))'",
                ),
            switch(VERIFY_EACH, "Verify the IR after each pass").default_value("true"),
            switch(
                PRINT_AFTER_ALL,
                "Print the IR to standard error after each pass",
            ),
            switch(TIMING, "Print each pass's time to standard error"),
        ])
        .next_help_heading("Passes")
        .args(tool.passes.passes().map(pass_flag))
}

fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name)
        .long(name)
        .help(help)
        .value_name("BOOL")
        .num_args(0..=1)
        .require_equals(true)
        .default_missing_value("true")
        .value_parser(BoolishValueParser::new())
        .hide_possible_values(true)
}

/// Rewrites `-long-flag` as `--long-flag`.
fn with_two_dashes(mut arguments: Vec<OsString>) -> Vec<OsString> {
    for argument in arguments
        .iter_mut()
        .take_while(|argument| *argument != "--")
    {
        if let [b'-', first, second, ..] = argument.as_encoded_bytes()
            && *first != b'-'
            && *second != b'='
        {
            *argument = OsString::from_iter(["-".as_ref(), argument.as_os_str()]);
        }
    }
    arguments
}

#[cfg(test)]
mod tests {
    use super::{Tool, command, is_reserved};

    #[test]
    fn every_flag_but_those_of_passes_is_reserved() {
        let mut command = command(&Tool::new("test-opt"));
        command.build();
        let flags = command.get_arguments().filter_map(|flag| flag.get_long());
        let free: Vec<_> = flags.filter(|name| !is_reserved(name)).collect();
        assert_eq!(free, ["canonicalize", "cse", "symbol-dce", "view-op-graph"]);
    }
}
