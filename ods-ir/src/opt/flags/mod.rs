//! Reads the driver's command line.
//!
//! Invariant: flags are spelled as LLVM's are. A long one may have one dash, and a switch may be
//! given a value, as in `--split-input-file=false`.

mod dumps;
mod output;

use std::convert::Infallible;
use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{BoolishValueParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use super::Tool;
use super::chunks::MARKER;
use crate::pass::{Dumps, PassInfo, PassManager, PassRegistry, PipelineError};
use crate::{BytecodeOptions, PrintOptions};

const INPUT: &str = "input";
const OUTPUT: &str = "output";
const ALLOW_UNREGISTERED: &str = "allow-unregistered-dialect";
const LOAD: &str = "ods-load";
const SPLIT: &str = "split-input-file";
const VERIFY_DIAGNOSTICS: &str = "verify-diagnostics";
const SHOW_DIALECTS: &str = "show-dialects";
const NO_THREADS: &str = "mlir-disable-threading";
const PIPELINE: &str = "pass-pipeline";
const VERIFY_EACH: &str = "verify-each";
const TRACE_RULES: &str = "ods-trace-rules";
const TIMING: &str = "mlir-timing";
const OUTPUT_MARKER: &str = "output-split-marker";
const NO_MODULE: &str = "no-implicit-module";
const ROUND_TRIP: &str = "verify-roundtrip";
const DUMP_PIPELINE: &str = "dump-pass-pipeline";

/// Whether `--name` is, or may become, a flag of every tool.
pub(super) fn is_reserved(name: &str) -> bool {
    const UNPREFIXED: &[&str] = &[
        "help",
        "version",
        "o",
        "p",
        ALLOW_UNREGISTERED,
        SPLIT,
        OUTPUT_MARKER,
        VERIFY_DIAGNOSTICS,
        SHOW_DIALECTS,
        NO_MODULE,
        ROUND_TRIP,
        PIPELINE,
        DUMP_PIPELINE,
        VERIFY_EACH,
        output::EXPLAIN_GENERIC,
        output::BYTECODE,
        output::VERSION,
        output::ELIDE_DATA,
    ];
    UNPREFIXED.contains(&name) || name.starts_with("mlir-") || name.starts_with("ods-")
}

/// Which diagnostics `--verify-diagnostics` wants a comment for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Expected {
    All,
    /// None, but each comment must still be met.
    Some,
}

pub(super) struct Flags {
    /// `None` for standard input.
    pub(super) input: Option<PathBuf>,
    /// `None` for standard output.
    pub(super) output: Option<PathBuf>,

    pub(super) allow_unregistered: bool,
    pub(super) implicit_module: bool,
    /// What separates the chunks of the input, if it is split.
    pub(super) split: Option<String>,
    pub(super) output_marker: String,
    pub(super) verify_diagnostics: Option<Expected>,
    pub(super) verify_round_trip: bool,
    pub(super) keep_names: bool,
    pub(super) show_dialects: bool,
    pub(super) threads: bool,
    pub(super) print: PrintOptions,
    /// What to write in place of text.
    pub(super) bytecode: Option<BytecodeOptions>,
    pub(super) passes: PassManager,
    pub(super) verify_each: bool,
    pub(super) dump_pipeline: bool,
    pub(super) dumps: Dumps,
    pub(super) timing: bool,
    pub(super) trace_rules: bool,
}

impl Flags {
    /// The error may also be the text of `--help` or `--version`.
    pub(super) fn parse(tool: &Tool, arguments: Vec<OsString>) -> Result<Self, clap::Error> {
        let matches = command(tool).try_get_matches_from(with_two_dashes(arguments))?;
        let is_on = |name| is_on(&matches, name);
        Ok(Self {
            input: path(&matches, INPUT),
            output: path(&matches, OUTPUT),

            allow_unregistered: is_on(ALLOW_UNREGISTERED),
            implicit_module: !is_on(NO_MODULE),
            split: matches.get_one::<Option<String>>(SPLIT).cloned().flatten(),
            output_marker: matches
                .get_one(OUTPUT_MARKER)
                .cloned()
                .unwrap_or_else(|| MARKER.to_owned()),
            verify_diagnostics: matches.get_one(VERIFY_DIAGNOSTICS).copied().flatten(),
            verify_round_trip: is_on(ROUND_TRIP),
            keep_names: is_on(output::KEEP_NAMES),
            show_dialects: is_on(SHOW_DIALECTS),
            threads: !is_on(NO_THREADS),
            print: output::print_options(&matches),
            bytecode: output::bytecode_options(&matches)?,
            passes: passes(&tool.passes, &matches)
                .map_err(|error| clap::Error::raw(ErrorKind::InvalidValue, error))?,
            verify_each: is_on(VERIFY_EACH),
            dump_pipeline: is_on(DUMP_PIPELINE),
            dumps: dumps::read(&tool.passes, &matches)?,
            timing: is_on(TIMING),
            trace_rules: is_on(TRACE_RULES),
        })
    }
}

/// The values of `--ods-load`, which decide what other flags there are.
pub(super) fn specs(arguments: &[OsString]) -> Vec<PathBuf> {
    let load = Arg::new(LOAD)
        .long(LOAD)
        .value_parser(value_parser!(PathBuf))
        .action(ArgAction::Append);
    let command = Command::new("").no_binary_name(true).arg(load);
    let (arguments, flag) = (with_two_dashes(arguments.to_vec()), format!("--{LOAD}"));
    let flags = arguments
        .iter()
        .take_while(|argument| *argument != "--")
        .enumerate();
    let own = flags.filter(|&(at, argument)| {
        argument.as_encoded_bytes().starts_with(flag.as_bytes())
            || at > 0 && arguments[at - 1] == *flag
    });
    // A mistake in them is reported with those in the other flags.
    let matches = command
        .try_get_matches_from(own.map(|(_, argument)| argument))
        .ok();
    matches
        .and_then(|mut matches| matches.remove_many(LOAD))
        .into_iter()
        .flatten()
        .collect()
}

fn is_on(matches: &ArgMatches, name: &str) -> bool {
    matches.get_one::<bool>(name).is_some_and(|&on| on)
}

/// What `text` means as the value of a switch.
fn as_switch(text: &str) -> Option<bool> {
    let parser = BoolishValueParser::new();
    parser
        .parse_ref(&Command::new(""), None, text.as_ref())
        .ok()
}

fn marker(text: &str) -> Result<Option<String>, Infallible> {
    Ok(match as_switch(text) {
        None if !text.is_empty() => Some(text.to_owned()),
        Some(false) => None,
        _ => Some(MARKER.to_owned()),
    })
}

fn expected(text: &str) -> Result<Option<Expected>, &'static str> {
    match (text, as_switch(text)) {
        ("all" | "", _) | (_, Some(true)) => Ok(Some(Expected::All)),
        ("only-expected", _) => Ok(Some(Expected::Some)),
        (_, Some(false)) => Ok(None),
        (_, None) => Err("expected `all`, `only-expected`, `true` or `false`"),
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
        .about("Reads MLIR text or bytecode, verifies it, runs passes on it and prints it")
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
                "Process the chunks between `// -----` lines, or lines with this marker, one by one").value_name("MARKER").value_parser(marker),
            option(OUTPUT_MARKER, "MARKER", "What separates the output of chunks, in place of `// -----`"),
            switch(
                VERIFY_DIAGNOSTICS,
                "Compare diagnostics with `expected-error` comments. With `only-expected`, others are ignored").value_name("WHICH").value_parser(expected),
            switch(ROUND_TRIP, "Check that the input reads back from both forms of text and from bytecode"),
            switch(NO_MODULE, "Take the input's one top-level op as it is, and put no module around it"),
            switch(SHOW_DIALECTS, "List the registered dialects"),
            switch(NO_THREADS, "Do all work on one thread"),
        ])
        .next_help_heading("Printing")
        .args(output::print_flags())
        .next_help_heading("Bytecode")
        .args(output::bytecode_flags())
        .next_help_heading("Running passes")
        .args([
            Arg::new(PIPELINE)
                .long(PIPELINE).short('p').alias("p")
                .value_name("PIPELINE")
                .help(
                    "The passes to run, as in 'builtin.module(func.func(cse,NAME{option=value}))'",
                ),
            switch(VERIFY_EACH, "Verify the IR after each pass").default_value("true"),
            switch(DUMP_PIPELINE, "Print the pipeline to standard error"),
            switch(TIMING, "Print each pass's time to standard error"),
            switch(TRACE_RULES, "Print each rule that applies, and why one whose root matches does not"),
        ])
        .args(dumps::flags())
.next_help_heading("Passes")
        .args(tool.passes.passes().map(pass_flag))
}

fn option(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).help(help)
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
        let registry = crate::pass::PassRegistry::new();
        assert_eq!(
            free,
            Vec::from_iter(registry.passes().map(|pass| pass.name))
        );
    }
}
