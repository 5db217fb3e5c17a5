//! The flags that say how the result is written, as text or as bytecode.

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, value_parser};

use super::{is_on, option, switch};
use crate::{BytecodeOptions, PrintOptions};

pub(super) const EXPLAIN_GENERIC: &str = "explain-generic";
pub(super) const KEEP_NAMES: &str = "ods-keep-names";
const HEX: &str = "mlir-print-elementsattrs-with-hex-if-larger";
const ELIDE_ELEMENTS: &str = "mlir-elide-elementsattrs-if-larger";
const ELIDE_RESOURCES: &str = "mlir-elide-resource-strings-if-larger";

pub(super) const BYTECODE: &str = "emit-bytecode";
pub(super) const VERSION: &str = "emit-bytecode-version";
pub(super) const ELIDE_DATA: &str = "elide-resource-data-from-bytecode";
const READER_KNOWS: &str = "ods-bytecode-reader-knows";

type Setter = fn(PrintOptions, bool) -> PrintOptions;

const SWITCHES: [(&str, Setter, &str); 7] = [
    (
        "mlir-print-op-generic",
        PrintOptions::generic,
        "Print every op in generic form",
    ),
    (
        "mlir-print-debuginfo",
        PrintOptions::debug_info,
        "Print locations",
    ),
    (
        "mlir-print-local-scope",
        PrintOptions::local_scope,
        "Print no aliases and no resources",
    ),
    (
        "mlir-print-skip-regions",
        PrintOptions::skip_regions,
        "Print `{...}` for each region",
    ),
    (
        EXPLAIN_GENERIC,
        PrintOptions::explain_generic,
        "Say in a comment why an op cannot use its custom form",
    ),
    (
        "mlir-print-unique-ssa-ids",
        PrintOptions::unique_names,
        "Give no two values one name",
    ),
    (
        "mlir-use-nameloc-as-prefix",
        PrintOptions::names_from_locations,
        "Name each value after the name in its location",
    ),
];

pub(super) fn print_flags() -> impl Iterator<Item = Arg> {
    let switches = SWITCHES
        .into_iter()
        .map(|(name, _, help)| switch(name, help));
    switches.chain([
        switch(KEEP_NAMES, "Keep the names that values have in the input"),
        option(
            HEX,
            "COUNT",
            "Print more elements than this in hexadecimal, or none with -1. The default is 100",
        )
        .value_parser(value_parser!(i64).range(-1..))
        .allow_negative_numbers(true),
        option(
            ELIDE_ELEMENTS,
            "COUNT",
            "Leave out the values of more elements than this",
        )
        .value_parser(value_parser!(u64)),
        option(
            ELIDE_RESOURCES,
            "LENGTH",
            "Leave out resources whose text is longer than this",
        )
        .value_parser(value_parser!(u64)),
    ])
}

pub(super) fn print_options(matches: &ArgMatches) -> PrintOptions {
    let mut options = PrintOptions::new();
    for (name, set, _) in SWITCHES {
        options = set(options, is_on(matches, name));
    }
    if let Some(&count) = matches.get_one::<i64>(HEX) {
        options = options.hex_if_larger(count.try_into().unwrap_or(u64::MAX));
    }
    let most = |name| matches.get_one(name).copied().unwrap_or(u64::MAX);
    options
        .elide_elements_if_larger(most(ELIDE_ELEMENTS))
        .elide_resources_if_larger(most(ELIDE_RESOURCES))
}

pub(super) fn bytecode_flags() -> [Arg; 4] {
    let latest = i64::from(BytecodeOptions::LATEST_VERSION);
    [
        switch(BYTECODE, "Write bytecode in place of text"),
        option(VERSION, "VERSION", "The version to write, from 0 to 6")
            .value_parser(value_parser!(u32).range(..=latest)),
        switch(ELIDE_DATA, "Leave out the data of resources"),
        option(
            READER_KNOWS,
            "DIALECTS",
            "The dialects that a C++ reader has, beside those of mlir-opt",
        )
        .action(ArgAction::Append)
        .value_delimiter(','),
    ]
}

pub(super) fn bytecode_options(
    matches: &ArgMatches,
) -> Result<Option<BytecodeOptions>, clap::Error> {
    if !is_on(matches, BYTECODE) {
        let needless = [VERSION, READER_KNOWS]
            .into_iter()
            .find(|name| matches.contains_id(name));
        return needless.map_or(Ok(None), |name| {
            let message = format!("`--{name}` needs `--{BYTECODE}`");
            Err(clap::Error::raw(
                ErrorKind::MissingRequiredArgument,
                message,
            ))
        });
    }
    let version = matches.get_one(VERSION).copied();
    let options = BytecodeOptions::new()
        .version(version.unwrap_or(BytecodeOptions::LATEST_VERSION))
        .elide_resources(is_on(matches, ELIDE_DATA));
    let known = matches
        .get_many::<String>(READER_KNOWS)
        .into_iter()
        .flatten();
    Ok(Some(known.fold(options, BytecodeOptions::reader_knows)))
}
