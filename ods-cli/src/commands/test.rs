//! `ods test`: tests a spec with its examples, random ops and `.mlir` files, without compiling anything.

use std::collections::HashSet;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Arg, ArgMatches, Command, value_parser};
use ods_ir::Context;
use ods_ir::load::Loaded;
use ods_ir::opt::Tool;
use ods_ir::testing::{check_examples, check_folder, check_random_ops_of};
use ods_spec::Source;

use super::{Outcome, write_stderr, write_stdout};
use crate::loader::{Loader, dialect_name, used_by};
use crate::specs::{Resolver, is_shipped, use_argument};

pub fn command() -> Command {
    Command::new("test")
        .about("Runs the examples in specs and the tests in .mlir files, and checks that random ops read back")
        .arg(
            Arg::new("files")
                .value_name("FILE")
                .help("The specs to test, which may use each other, and any .mlir files or folders of them")
                .required(true)
                .num_args(1..)
                .value_parser(value_parser!(PathBuf)),
        )
        .arg(use_argument())
        .arg(
            Arg::new("seeds")
                .long("seeds")
                .value_name("COUNT")
                .help("How many instances of each op to try")
                .value_parser(value_parser!(u64))
                .default_value("50"),
        )
}

pub fn run(arguments: &ArgMatches) -> Outcome {
    let is_test =
        |path: &&PathBuf| path.is_dir() || path.extension().is_some_and(|it| it == "mlir");
    let (tests, files): (Vec<_>, Vec<_>) = arguments
        .get_many("files")
        .into_iter()
        .flatten()
        .partition(is_test);
    let seeds = *arguments.get_one("seeds").expect("it has a default");
    let (context, loaded, tool) = match load(&files, &Resolver::from_arguments(arguments)) {
        Ok(loaded) => loaded,
        Err(error) => {
            write_stderr(&format!("{error}\n"));
            return Ok(ExitCode::FAILURE);
        }
    };
    loaded
        .iter()
        .filter_map(Loaded::warning)
        .for_each(|warning| write_stderr(&format!("{warning}\n")));
    let mut status = ExitCode::SUCCESS;
    for (file, dialect) in files.iter().zip(&loaded) {
        let (file, name) = (file.display().to_string(), dialect.name());
        let examples = check_examples(name, &file, &context)
            .map(|examples| {
                format!(
                    "{file}: {} examples passed, and {} need a hook",
                    examples.passed, examples.skipped
                )
            })
            .map_err(|errors| errors.to_string());
        let random = check_random_ops_of(name, &context, 0..seeds)
            .map(|coverage| format!("{file}: random instances read back\n{coverage}"))
            .map_err(|error| format!("{file}: error: {error}"));
        for outcome in [examples, random] {
            match outcome {
                Ok(summary) => write_stdout(&format!("{summary}\n"))?,
                Err(failure) => {
                    write_stderr(&format!("{failure}\n"));
                    status = ExitCode::FAILURE;
                }
            }
        }
    }
    for test in tests {
        match check_folder(&tool, test) {
            Ok(()) => write_stdout(&format!("{}: passed\n", test.display()))?,
            Err(failures) => {
                write_stderr(&failures.to_string());
                status = ExitCode::FAILURE;
            }
        }
    }
    Ok(status)
}

/// `ods-opt` with these specs and those that they use. It is also called as their crates' tools are.
fn tool_for(sources: &[Source]) -> Tool {
    let mut tool = ods_dialects::tool("ods-opt");
    let mut loaded = HashSet::new();
    for (path, used) in used_by(sources) {
        if !is_shipped(used) && loaded.insert(dialect_name(used)) {
            tool = tool.flag(format!("--ods-load={path}={}", used.name));
        }
    }
    for source in sources {
        let name = dialect_name(source);
        tool = tool
            .alias(format!("{name}-opt"))
            .alias(format!("{}-opt", name.replace('_', "-")));
        if loaded.insert(name) {
            tool = tool.flag(format!("--ods-load={}", source.name));
        }
    }
    tool
}

/// Loads `files`, and after them those that they use, beside the shipped dialects that they do not replace.
fn load(files: &[&PathBuf], resolver: &Resolver) -> Result<(Context, Vec<Loaded>, Tool), String> {
    let read = |file| {
        resolver
            .read(file)
            .map_err(|error| format!("error: {error}"))
    };
    let mut sources = Vec::new();
    for file in files {
        sources.push(read(file)?);
    }
    let mut given = Vec::new();
    for (path, file) in resolver.files() {
        given.push((path.clone(), read(file)?.into()));
    }
    if let Some(first) = sources.first_mut() {
        first.uses.extend(given);
    }
    let mut loader = Loader::making_room_for(&sources);
    let loaded = loader.load(&sources).map_err(|error| error.to_string())?;
    Ok((loader.context, loaded, tool_for(&sources)))
}
