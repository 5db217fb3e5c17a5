//! `ods new`: makes a crate for a dialect.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, io};

use clap::{Arg, ArgMatches, Command, value_parser};

use super::{Outcome, write_stderr};
use crate::new::{NewCrate, Origin, PackageName};
use crate::specs::Resolver;

pub fn command() -> Command {
    Command::new("new")
        .about("Makes a crate for a dialect, with an opt tool and tests")
        .arg(
            Arg::new("name")
                .value_name("NAME")
                .help("The name of the crate, its folder and its dialect")
                .required(true),
        )
        .arg(
            Arg::new("git")
                .long("git")
                .value_name("URL")
                .help("Depend on the ods in this git repository [default: the released version]")
                .conflicts_with("path"),
        )
        .arg(
            Arg::new("path")
                .long("path")
                .value_name("DIR")
                .help("Depend on the ods in this checkout")
                .value_parser(value_parser!(PathBuf)),
        )
        .arg(
            Arg::new("spec")
                .long("spec")
                .value_name("FILE")
                .help("Build the crate around a copy of this spec, in place of the sample")
                .value_parser(value_parser!(PathBuf)),
        )
}

pub fn run(arguments: &ArgMatches) -> Outcome {
    let name = arguments.get_one::<String>("name").expect("it is required");
    let package = PackageName::new(name)?;
    let origin = match (
        arguments.get_one::<String>("git"),
        arguments.get_one::<PathBuf>("path"),
    ) {
        (Some(url), _) => Origin::git(url)?,
        (_, Some(folder)) => Origin::checkout(folder)?,
        _ => Origin::Registry,
    };
    let made = match arguments.get_one::<PathBuf>("spec") {
        None => NewCrate::sample(&package, &origin)?,
        Some(file) => {
            let source = Resolver::default().read(file)?;
            NewCrate::check_uses(&source)?;
            match ods_spec::check(&source) {
                Ok(dialect) => NewCrate::around(&package, &origin, &source, &dialect)?,
                Err(errors) => {
                    write_stderr(&format!("{errors}\n"));
                    return Ok(ExitCode::FAILURE);
                }
            }
        }
    };
    create_folder(Path::new(name), &made.files).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => {
            format!("`{name}` already exists; choose another name, or move it away")
        }
        _ => format!("cannot create `{name}`: {error}"),
    })?;
    write_stderr(&format!(
        "Created `{name}`. Its spec is {name}/src/{name}.ods. Next: cd {name} && cargo test\n"
    ));
    if made.unwritten_hooks > 0 {
        write_stderr(&format!(
            "note: {name}/src/hooks.rs has a TODO for each hook of the spec ({}); until you write them, they do nothing\n",
            made.unwritten_hooks
        ));
    }
    Ok(ExitCode::SUCCESS)
}

/// Creates a folder that does not exist yet, with all of these files or not at all.
fn create_folder(root: &Path, files: &[(String, String)]) -> io::Result<()> {
    fs::create_dir(root)?;
    let write = |(name, text): &(String, String)| {
        let path = root.join(name);
        fs::create_dir_all(path.parent().unwrap_or(root))?;
        fs::write(path, text)
    };
    files.iter().try_for_each(write).inspect_err(|_| {
        // The first error is the one to report.
        let _ = fs::remove_dir_all(root);
    })
}
