//! `ods fmt`: rewrites specs in the one style.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use ods_spec::Source;

use super::{Outcome, write_file, write_stderr, write_stdout};

pub fn command() -> Command {
    Command::new("fmt")
        .about("Formats specs")
        .arg(
            Arg::new("files")
                .value_name("FILE")
                .help("The specs to rewrite; `-` goes from standard input to standard output")
                .num_args(1..)
                .default_value("-")
                .value_parser(value_parser!(PathBuf)),
        )
        .arg(
            Arg::new("check")
                .long("check")
                .help("Change nothing, and fail with a diff for each spec that is not formatted")
                .action(ArgAction::SetTrue),
        )
}

pub fn run(arguments: &ArgMatches) -> Outcome {
    let mut status = ExitCode::SUCCESS;
    for file in arguments.get_many::<PathBuf>("files").into_iter().flatten() {
        if let Err(message) = format_file(file, arguments.get_flag("check")) {
            write_stderr(&format!("{message}\n"));
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}

fn format_file(file: &Path, only_checks: bool) -> Result<(), String> {
    let as_error = |message| format!("error: {message}");
    let is_stdin = file.as_os_str() == "-";
    let source = match is_stdin {
        true => Source::read_from("<stdin>", std::io::stdin()),
        false => Source::read(file),
    };
    let source = source.map_err(as_error)?;
    let formatted = crate::fmt::format(&source)?;
    if is_stdin && !only_checks {
        write_stdout(&formatted).map_err(as_error)
    } else if formatted == source.text {
        Ok(())
    } else if only_checks {
        let diff = similar::TextDiff::configure()
            .timeout(std::time::Duration::from_secs(1))
            .diff_lines(&source.text, &formatted);
        let diff = diff
            .unified_diff()
            .header(&source.name, &source.name)
            .to_string();
        write_stdout(&diff).map_err(as_error)?;
        Err(as_error(format!("{} is not formatted", source.name)))
    } else {
        // Through a link, too, the file is replaced whole or not at all.
        let target = file.canonicalize();
        write_file(target.as_deref().unwrap_or(file), &formatted).map_err(as_error)
    }
}
