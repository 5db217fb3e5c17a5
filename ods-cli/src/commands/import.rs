//! `ods import`: reads a dialect's TableGen files and writes its spec.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use super::{Outcome, write_file, write_stderr, write_stdout};
use crate::import::{self, Records};

pub fn command() -> Command {
    let path = |id: &'static str, name: &'static str, help: &'static str| {
        Arg::new(id)
            .value_name(name)
            .help(help)
            .value_parser(value_parser!(PathBuf))
    };
    Command::new("import")
        .about("Writes a spec for a dialect that is defined in TableGen")
        .arg(
            path(
                "files",
                "FILE",
                "The dialect's .td files, or their `llvm-tblgen --dump-json` as .json",
            )
            .required(true)
            .num_args(1..),
        )
        .arg(
            path(
                "include",
                "DIR",
                "A folder to search for included files, beside those of the inputs",
            )
            .short('I')
            .action(ArgAction::Append),
        )
        .arg(
            Arg::new("dialect")
                .long("dialect")
                .value_name("NAME")
                .help("The dialect to import, if the files define ops of several"),
        )
        .arg(
            path(
                "tblgen",
                "PATH",
                "The llvm-tblgen to run [default: the newest on the PATH]",
            )
            .long("tblgen"),
        )
        .arg(
            path(
                "output",
                "OUT.ods",
                "The file to write [default: standard output]",
            )
            .short('o')
            .long("output"),
        )
}

pub fn run(arguments: &ArgMatches) -> Outcome {
    let paths = |id| arguments.get_many::<PathBuf>(id).into_iter().flatten();
    let folders = paths("files")
        .filter_map(|file| file.parent())
        .map(|folder| Path::new(".").join(folder));
    let includes: Vec<PathBuf> = paths("include").cloned().chain(folders).collect();
    let tblgen = paths("tblgen")
        .next()
        .cloned()
        .unwrap_or_else(import::newest_tblgen);
    let mut records = Records::default();
    for file in paths("files") {
        let unreadable = |error| format!("cannot read {}: {error}", file.display());
        let json = if file
            .extension()
            .is_some_and(|extension| extension == "json")
        {
            std::fs::read(file).map_err(unreadable)?
        } else {
            file.metadata().map_err(unreadable)?;
            import::dump_json(&tblgen, file, &includes)?
        };
        records
            .add(&json)
            .map_err(|message| format!("{}: {message}", file.display()))?;
    }
    let dialect = arguments.get_one::<String>("dialect").map(String::as_str);
    let (spec, report) = import::import(&records, dialect)?;
    match paths("output")
        .next()
        .filter(|output| output.as_os_str() != "-")
    {
        Some(output) => write_file(output, &spec)?,
        None => write_stdout(&spec)?,
    }
    write_stderr(&report.to_string());
    Ok(ExitCode::SUCCESS)
}
