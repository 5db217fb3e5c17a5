//! `ods check`: reports what `#[derive(Dialect)]` would, without compiling anything.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Arg, ArgMatches, Command, value_parser};
use ods_spec::{Diagnostic, Location};
use serde_json::{Value, json};

use super::{Outcome, write_stderr, write_stdout};
use crate::specs::{Resolver, use_argument};

pub fn command() -> Command {
    Command::new("check")
        .about("Reports the mistakes in specs")
        .arg(
            Arg::new("files")
                .value_name("FILE")
                .help("The specs to check")
                .required(true)
                .num_args(1..)
                .value_parser(value_parser!(PathBuf)),
        )
        .arg(use_argument())
        .arg(
            Arg::new("message-format")
                .long("message-format")
                .value_name("FORMAT")
                .help("With `json`, prints one object for each error on standard output")
                .value_parser(["human", "json"])
                .default_value("human"),
        )
}

pub fn run(arguments: &ArgMatches) -> Outcome {
    let resolver = Resolver::from_arguments(arguments);
    let as_json = arguments
        .get_one::<String>("message-format")
        .is_some_and(|name| name == "json");
    let mut status = ExitCode::SUCCESS;
    for file in arguments.get_many::<PathBuf>("files").into_iter().flatten() {
        let (rendered, objects) = match resolver.read(file).map(|source| ods_spec::check(&source)) {
            Ok(Ok(_)) => continue,
            Ok(Err(errors)) => (
                errors.to_string(),
                errors.iter().map(diagnostic_json).collect(),
            ),
            Err(message) => {
                let rendered = format!("error: {message}");
                let file = file.display().to_string();
                let object = json!({ "level": "error", "file": file, "message": message, "rendered": rendered });
                (rendered, vec![object])
            }
        };
        status = ExitCode::FAILURE;
        if as_json {
            objects
                .iter()
                .try_for_each(|object| write_stdout(&format!("{object}\n")))?;
        } else {
            write_stderr(&format!("{rendered}\n"));
        }
    }
    Ok(status)
}

fn message_json(location: &Location, message: &str) -> Value {
    json!({
        "file": location.file,
        "line": location.line,
        "column": location.column,
        "end_line": location.end.0,
        "end_column": location.end.1,
        "message": message,
    })
}

fn diagnostic_json(error: &Diagnostic) -> Value {
    let mut object = message_json(&error.location, &error.message);
    object["level"] = json!("error");
    object["labels"] = error
        .labels
        .iter()
        .map(|(place, text)| message_json(place, text))
        .collect();
    object["help"] = json!(error.help);
    object["rendered"] = json!(error.to_string());
    object
}
