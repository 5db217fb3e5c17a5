//! Reads a spec together with those that it uses: from `--use`, from its project, or shipped.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use clap::{Arg, ArgAction, ArgMatches};
use ods_ir::{Context, Dialect};
use ods_spec::{Source, model};

use crate::project::Projects;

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
    ods_dialects::affine::Affine,
    ods_dialects::arith::Arith,
    ods_dialects::cf::Cf,
    ods_dialects::chlo::Chlo,
    ods_dialects::func::Func,
    ods_dialects::index::Index,
    ods_dialects::math::Math,
    ods_dialects::memref::MemRef,
    ods_dialects::quant::Quant,
    ods_dialects::scf::Scf,
    ods_dialects::shape::Shape,
    ods_dialects::stablehlo::Stablehlo,
    ods_dialects::tensor::Tensor,
    ods_dialects::tf_device::TfDevice,
    ods_dialects::tf_executor::TfExecutor,
    ods_dialects::tf_type::TfType,
    ods_dialects::tfr::Tfr,
    ods_dialects::ub::Ub,
    ods_dialects::vector::Vector,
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
        .help("The spec behind a `use PATH;` that is not found by itself")
        .action(ArgAction::Append)
        .value_parser(|text: &str| match text.split_once('=') {
            Some((path, file)) => Ok((path.trim().to_owned(), PathBuf::from(file))),
            None => {
                Err("expected a Rust path and a file, such as `crate::shop::Shop=src/shop.ods`")
            }
        })
}

/// The spec of the shipped dialect with this name, with those that it uses.
pub fn shipped_source(name: &str) -> Option<Source> {
    let shipped = SHIPPED.iter().find(|shipped| shipped.name == name)?;
    let source = Resolver::default().source(&format!("{name}.ods"), shipped.spec.to_owned());
    source.ok()
}

/// Whether this is the text of a shipped spec.
pub fn is_shipped(source: &Source) -> bool {
    SHIPPED.iter().any(|shipped| shipped.spec == source.text)
}

/// Finds the spec behind a Rust path. By default it knows only the shipped ones.
#[derive(Debug, Default)]
pub struct Resolver {
    files: Vec<(String, PathBuf)>,
    /// Where to look for the specs that a file uses.
    pub projects: Option<Projects>,
}

/// A spec without those that it uses, and its file unless it is shipped.
type Found = (Source, Option<PathBuf>);

/// The progress of following the uses of one spec.
#[derive(Default)]
struct Trail {
    /// The paths that led here, each with the name of its spec.
    users: Vec<(String, String)>,
    /// The specs that were followed to their end, by name and by whether they are files.
    done: HashMap<(String, bool), Arc<Source>>,
}

impl Resolver {
    /// A resolver that looks in the projects around the files that it reads.
    pub fn searching() -> Resolver {
        Resolver {
            files: Vec::new(),
            projects: Some(Projects::default()),
        }
    }

    /// One that also knows the files of the [`use_argument`].
    pub fn from_arguments(arguments: &ArgMatches) -> Resolver {
        let files = arguments.get_many::<(String, PathBuf)>("use");
        Resolver {
            files: files.into_iter().flatten().cloned().collect(),
            ..Resolver::searching()
        }
    }

    /// The spec in this file, with those that it uses.
    pub fn read(&self, file: &Path) -> Result<Source, String> {
        self.resolve(self.read_alone(file)?, &mut Trail::default())
    }

    /// This spec, with those that it uses. The checker reports a `use` that is not found.
    pub fn source(&self, name: &str, text: String) -> Result<Source, String> {
        self.resolve((Source::new(name, text), None), &mut Trail::default())
    }

    /// The files of the option, each after its Rust path.
    pub fn files(&self) -> &[(String, PathBuf)] {
        &self.files
    }

    fn read_alone(&self, file: &Path) -> Result<Found, String> {
        let source = match &self.projects {
            Some(projects) => projects.read(file)?,
            None => Source::read(file)?,
        };
        Ok((source, Some(file.to_owned())))
    }

    fn resolve(&self, (mut source, file): Found, trail: &mut Trail) -> Result<Source, String> {
        for path in ods_spec::used_paths(&source.text) {
            let Some(used) = self.find(&path, file.as_deref())? else {
                continue;
            };
            let key = (used.0.name.clone(), used.1.is_some());
            if !trail.done.contains_key(&key) {
                let is_cycle = key.1 && trail.users.iter().any(|(_, name)| *name == key.0);
                trail.users.push((path.clone(), key.0.clone()));
                if is_cycle {
                    let paths = Vec::from_iter(trail.users.iter().map(|(path, _)| &**path));
                    return Err(format!("{} uses itself: {}", key.0, paths.join(" -> ")));
                }
                let used = self.resolve(used, trail)?;
                trail.done.insert(key.clone(), used.into());
                trail.users.pop();
            }
            source.uses.push((path, Arc::clone(&trail.done[&key])));
        }
        Ok(source)
    }

    /// The spec that this path means in the file `user`.
    fn find(&self, path: &str, user: Option<&Path>) -> Result<Option<Found>, String> {
        let path = path.trim_start_matches("::");
        let mut given = self.files.iter();
        let given = given.find(|(given, _)| given.trim_start_matches("::") == path);
        let search = self.projects.as_ref().zip(user);
        let derived = || search.and_then(|(projects, user)| projects.derived_spec(path, user));
        if let Some(file) = given.map(|(_, file)| file.clone()).or_else(derived) {
            return self.read_alone(&file).map(Some);
        }
        // The shipped specs reach each other through `crate`.
        let outside = path.strip_prefix("crate::");
        let outside = outside.map_or(path.to_owned(), |rest| format!("ods_dialects::{rest}"));
        if let Some(shipped) = SHIPPED.iter().find(|shipped| shipped.path == outside) {
            let name = format!("{}.ods", shipped.name);
            return Ok(Some((Source::new(name, shipped.spec), None)));
        }
        let named = search.and_then(|(projects, user)| projects.spec_named_in(path, user));
        named.map(|file| self.read_alone(&file)).transpose()
    }
}
