//! Reads a spec together with those that it uses: the shipped ones, and those given with `--use`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use clap::{Arg, ArgAction, ArgMatches};
use ods_ir::Dialect;
use ods_spec::limits::MAX_FILE_SIZE;
use ods_spec::{Source, model};

/// The Rust path and the spec of each shipped dialect. Its module has the dialect's name.
pub const SHIPPED: [(&str, &str); 10] = [
    ("ods_ir::builtin::Builtin", ods_ir::builtin::Builtin::SPEC),
    (
        "ods_dialects::arith::Arith",
        ods_dialects::arith::Arith::SPEC,
    ),
    ("ods_dialects::cf::Cf", ods_dialects::cf::Cf::SPEC),
    ("ods_dialects::func::Func", ods_dialects::func::Func::SPEC),
    ("ods_dialects::scf::Scf", ods_dialects::scf::Scf::SPEC),
    (
        "ods_dialects::shape::Shape",
        ods_dialects::shape::Shape::SPEC,
    ),
    (
        "ods_dialects::tf_device::TfDevice",
        ods_dialects::tf_device::TfDevice::SPEC,
    ),
    (
        "ods_dialects::tf_executor::TfExecutor",
        ods_dialects::tf_executor::TfExecutor::SPEC,
    ),
    (
        "ods_dialects::tf_type::TfType",
        ods_dialects::tf_type::TfType::SPEC,
    ),
    ("ods_dialects::tfr::Tfr", ods_dialects::tfr::Tfr::SPEC),
];

/// The name of the shipped dialect with this Rust path.
fn shipped_name(path: &str) -> &str {
    path.split("::").nth(1).unwrap_or(path)
}

/// The Rust path and the model of the shipped dialect with this name.
pub fn shipped_dialect(name: &str) -> Option<(&'static str, &'static model::Dialect)> {
    static MODELS: [OnceLock<model::Dialect>; SHIPPED.len()] =
        [const { OnceLock::new() }; SHIPPED.len()];
    let index = SHIPPED
        .iter()
        .position(|(path, _)| shipped_name(path) == name)?;
    let (path, text) = SHIPPED[index];
    let model = MODELS[index].get_or_init(|| {
        let source = Resolver::default().source(name, text.to_owned());
        ods_spec::check(&source.expect("it uses only shipped specs")).expect("it was compiled")
    });
    Some((path, model))
}

/// The option `--use PATH=FILE`.
pub fn use_argument() -> Arg {
    Arg::new("use")
        .long("use")
        .value_name("PATH=FILE")
        .help("The spec behind a `use PATH;` that names no shipped dialect")
        .action(ArgAction::Append)
        .value_parser(|text: &str| match text.split_once('=') {
            Some((path, file)) => Ok((path.trim().to_owned(), PathBuf::from(file))),
            None => {
                Err("expected a Rust path and a file, such as `crate::shop::Shop=src/shop.ods`")
            }
        })
}

/// Finds the spec behind a Rust path.
#[derive(Debug, Default)]
pub struct Resolver {
    files: Vec<(String, PathBuf)>,
}

impl Resolver {
    /// A resolver that knows the files of the [`use_argument`].
    pub fn from_arguments(arguments: &ArgMatches) -> Resolver {
        let files = arguments
            .get_many::<(String, PathBuf)>("use")
            .into_iter()
            .flatten();
        Resolver {
            files: files.cloned().collect(),
        }
    }

    /// The spec in this file, with those that it uses.
    pub fn read(&self, file: &Path) -> Result<Source, String> {
        self.source(&file.display().to_string(), read_text(file)?)
    }

    /// This spec, with those that it uses. The checker reports a `use` that is not found.
    pub fn source(&self, name: &str, text: String) -> Result<Source, String> {
        self.resolve(name, text, &mut Vec::new())
    }

    /// `users` are the paths that led here.
    fn resolve(&self, name: &str, text: String, users: &mut Vec<String>) -> Result<Source, String> {
        let mut source = Source::new(name, text);
        for path in ods_spec::used_paths(&source.text) {
            let is_known = source.uses.iter().any(|(known, _)| *known == path);
            let Some((name, text)) = self.find(&path)?.filter(|_| !is_known) else {
                continue;
            };
            let is_cycle = users.contains(&path);
            users.push(path.clone());
            if is_cycle {
                return Err(format!("{name} uses itself: {}", users.join(" -> ")));
            }
            source.uses.push((path, self.resolve(&name, text, users)?));
            users.pop();
        }
        Ok(source)
    }

    /// The file name and the text of the spec with this path.
    fn find(&self, path: &str) -> Result<Option<(String, String)>, String> {
        let path = path.trim_start_matches("::");
        if let Some((_, file)) = self
            .files
            .iter()
            .find(|(given, _)| given.trim_start_matches("::") == path)
        {
            return Ok(Some((file.display().to_string(), read_text(file)?)));
        }
        // The shipped specs reach each other through `crate`.
        let path = path
            .strip_prefix("crate::")
            .map_or(path.to_owned(), |rest| format!("ods_dialects::{rest}"));
        let shipped = SHIPPED.iter().find(|(shipped, _)| *shipped == path);
        Ok(shipped.map(|(path, text)| (format!("{}.ods", shipped_name(path)), (*text).to_owned())))
    }
}

fn read_text(file: &Path) -> Result<String, String> {
    let name = file.display();
    let mut bytes = Vec::new();
    File::open(file)
        .and_then(|file| file.take(MAX_FILE_SIZE as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("cannot read {name}: {error}"))?;
    if bytes.len() > MAX_FILE_SIZE {
        return Err(format!(
            "{name} is larger than {} MiB, the limit for a spec",
            MAX_FILE_SIZE >> 20
        ));
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = String::from_utf8_lossy(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
        let column = valid
            .rsplit('\n')
            .next()
            .unwrap_or_default()
            .chars()
            .count()
            + 1;
        format!(
            "{name}:{}:{column}: a spec must be UTF-8",
            valid.matches('\n').count() + 1
        )
    })
}
