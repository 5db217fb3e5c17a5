//! Reads a spec together with those that it uses: the shipped ones, and those given with `--use`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use clap::{Arg, ArgAction, ArgMatches};
use ods_ir::{Context, Dialect};
use ods_spec::{Source, model};

/// A dialect that comes with ods.
struct Shipped {
    name: &'static str,
    /// Its Rust path.
    path: &'static str,
    spec: &'static str,
    register: fn(&mut Context),
}

macro_rules! shipped {
    ($($path:path),* $(,)?) => {
        &[$(Shipped {
            name: <$path>::NAME,
            path: stringify!($path),
            spec: <$path>::SPEC,
            register: Context::register::<$path>,
        }),*]
    };
}

const SHIPPED: &[Shipped] = shipped![
    ods_ir::builtin::Builtin,
    ods_dialects::arith::Arith,
    ods_dialects::cf::Cf,
    ods_dialects::func::Func,
    ods_dialects::math::Math,
    ods_dialects::scf::Scf,
    ods_dialects::shape::Shape,
    ods_dialects::tf_device::TfDevice,
    ods_dialects::tf_executor::TfExecutor,
    ods_dialects::tf_type::TfType,
    ods_dialects::tfr::Tfr,
    ods_dialects::ub::Ub,
];

/// A context with each shipped dialect that neither has one of these names nor uses one that has.
pub fn context_without(names: &[&str]) -> Context {
    let mut context = Context::new();
    for shipped in SHIPPED {
        let mut alone = Context::new();
        (shipped.register)(&mut alone);
        if !alone.dialects().any(|name| names.contains(&name)) {
            (shipped.register)(&mut context);
        }
    }
    context
}

/// The Rust path and the model of the shipped dialect with this name.
pub fn shipped_dialect(name: &str) -> Option<(&'static str, &'static model::Dialect)> {
    static MODELS: [OnceLock<model::Dialect>; SHIPPED.len()] =
        [const { OnceLock::new() }; SHIPPED.len()];
    let index = SHIPPED.iter().position(|shipped| shipped.name == name)?;
    let Shipped { path, spec, .. } = SHIPPED[index];
    let model = MODELS[index].get_or_init(|| {
        let source = Resolver::default().source(name, spec.to_owned());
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
        self.resolve(Source::read(file)?, &mut Vec::new(), &mut HashMap::new())
    }

    /// This spec, with those that it uses. The checker reports a `use` that is not found.
    pub fn source(&self, name: &str, text: String) -> Result<Source, String> {
        self.resolve(
            Source::new(name, text),
            &mut Vec::new(),
            &mut HashMap::new(),
        )
    }

    /// The files of the option, each after its Rust path.
    pub fn files(&self) -> &[(String, PathBuf)] {
        &self.files
    }

    /// `users` are the paths that led here, and `done` has the spec of each path that was followed to its end.
    fn resolve(
        &self,
        mut source: Source,
        users: &mut Vec<String>,
        done: &mut HashMap<String, Arc<Source>>,
    ) -> Result<Source, String> {
        for path in ods_spec::used_paths(&source.text) {
            if !done.contains_key(&path)
                && let Some(used) = self.find(&path)?
            {
                let is_cycle = users.contains(&path);
                users.push(path.clone());
                if is_cycle {
                    return Err(format!("{} uses itself: {}", used.name, users.join(" -> ")));
                }
                let used = self.resolve(used, users, done)?;
                done.insert(path.clone(), used.into());
                users.pop();
            }
            source
                .uses
                .extend(done.get(&path).map(|used| (path, Arc::clone(used))));
        }
        Ok(source)
    }

    /// The spec with this path, without those that it uses.
    fn find(&self, path: &str) -> Result<Option<Source>, String> {
        let path = path.trim_start_matches("::");
        if let Some((_, file)) = self
            .files
            .iter()
            .find(|(given, _)| given.trim_start_matches("::") == path)
        {
            return Source::read(file).map(Some);
        }
        // The shipped specs reach each other through `crate`.
        let path = path
            .strip_prefix("crate::")
            .map_or(path.to_owned(), |rest| format!("ods_dialects::{rest}"));
        let shipped = SHIPPED.iter().find(|shipped| shipped.path == path);
        Ok(shipped.map(|shipped| Source::new(format!("{}.ods", shipped.name), shipped.spec)))
    }
}
