//! `ods doc`: writes a dialect's reference in Markdown.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Arg, ArgMatches, Command, value_parser};

use super::{Outcome, write_file, write_stderr, write_stdout};
use crate::doc;
use crate::specs::{Resolver, shipped_dialect, use_argument};

pub fn command() -> Command {
    Command::new("doc")
        .about("Writes a dialect's reference in Markdown")
        .arg(
            Arg::new("file")
                .value_name("FILE")
                .help("The dialect's spec, or the name of a shipped dialect")
                .required(true)
                .value_parser(value_parser!(PathBuf)),
        )
        .arg(use_argument())
        .arg(
            Arg::new("output")
                .short('o')
                .long("output")
                .value_name("OUT.md")
                .help("The file to write [default: standard output]")
                .value_parser(value_parser!(PathBuf)),
        )
}

pub fn run(arguments: &ArgMatches) -> Outcome {
    let file = arguments
        .get_one::<PathBuf>("file")
        .expect("it is required");
    let shipped = file.to_str().filter(|_| !file.is_file());
    let page = match shipped.and_then(shipped_dialect) {
        Some((_, dialect)) => doc::page(dialect),
        None => match ods_spec::check(&Resolver::from_arguments(arguments).read(file)?) {
            Ok(dialect) => doc::page(&dialect),
            Err(errors) => {
                write_stderr(&format!("{errors}\n"));
                return Ok(ExitCode::FAILURE);
            }
        },
    };
    match arguments
        .get_one::<PathBuf>("output")
        .filter(|output| output.as_os_str() != "-")
    {
        Some(output)
            if output
                .canonicalize()
                .is_ok_and(|path| file.canonicalize().is_ok_and(|spec| spec == path)) =>
        {
            return Err(format!(
                "{} is the spec itself; give another file to write",
                output.display()
            ));
        }
        Some(output) => write_file(output, &page)?,
        None => write_stdout(&page)?,
    }
    Ok(ExitCode::SUCCESS)
}
