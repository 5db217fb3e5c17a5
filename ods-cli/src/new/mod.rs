//! Makes the files of a new dialect's crate from the templates.
//!
//! Invariant: the crate builds without a warning and passes its tests, as it is.

mod hooks;
mod names;
mod origin;

use std::collections::BTreeSet;

pub use names::PackageName;
use ods_spec::Source;
use ods_spec::model::Dialect;
pub use origin::Origin;

/// Files of the crate, each with the template that it is made from.
macro_rules! templates {
    ($($path:literal => $template:literal,)*) => {
        &[$(($path, include_str!(concat!("../../templates/", $template, ".in")))),*]
    };
}

type Templates = &'static [(&'static str, &'static str)];

const COMMON: Templates = templates! {
    ".gitignore" => "common/gitignore",
    "Cargo.toml" => "common/Cargo.toml",
    "README.md" => "common/README.md",
    "src/lib.rs" => "common/lib.rs",
    "src/main.rs" => "common/main.rs",
    "tests/dialect.rs" => "common/tests.rs",
};

const SAMPLE: Templates = templates! {
    "src/hooks.rs" => "sample/hooks.rs",
    "src/passes.rs" => "sample/passes.rs",
    "tests/mlir/errors.mlir" => "sample/errors.mlir",
    "tests/mlir/ops.mlir" => "sample/ops.mlir",
    "tests/mlir/ops.expected" => "sample/ops.expected",
    "tests/mlir/pass.mlir" => "sample/pass.mlir",
    "tests/mlir/pass.expected" => "sample/pass.expected",
};

const AROUND_A_SPEC: Templates = templates! {
    "src/passes.rs" => "given/passes.rs",
    "tests/mlir/errors.mlir" => "given/errors.mlir",
    "tests/mlir/ops.mlir" => "given/ops.mlir",
    "tests/mlir/ops.expected" => "given/ops.expected",
};

const SAMPLE_SPEC: &str = include_str!("../../templates/sample/spec.ods.in");

/// The shipped dialects that every new tool knows: the module and the struct of each.
const COMPANIONS: [(&str, &str); 4] = [
    ("arith", "Arith"),
    ("cf", "Cf"),
    ("func", "Func"),
    ("scf", "Scf"),
];

/// What stands for each `@@key@@` of a template.
type Values = Vec<(&'static str, String)>;

/// A crate that is not on disk yet.
#[derive(Debug)]
pub struct NewCrate {
    /// The path and the text of each file.
    pub files: Vec<(String, String)>,
    /// How many hooks the author has yet to write.
    pub unwritten_hooks: usize,
}

impl NewCrate {
    /// The crate of the sample dialect, under the package's name.
    pub fn sample(package: &PackageName, origin: &Origin) -> Result<NewCrate, String> {
        let name = package.identifier();
        if ["arith", "func"].contains(&name.as_str()) {
            return Err(format!(
                "the sample's tests use the shipped dialect `{name}`; choose another name, or give your own `{name}` with --spec"
            ));
        }
        let source = Source::new("the sample", fill(SAMPLE_SPEC, &vec![("dialect", name)]));
        let dialect = ods_spec::check(&source).map_err(|errors| errors.to_string())?;
        let mut values = values(package, origin, &source, &dialect)?;
        values.push(("pass", "ExpandScale".to_owned()));
        Ok(NewCrate {
            files: files(package, &source, SAMPLE, &values),
            unwritten_hooks: 0,
        })
    }

    /// The crate of the author's own spec.
    pub fn around(
        package: &PackageName,
        origin: &Origin,
        source: &Source,
        dialect: &Dialect,
    ) -> Result<NewCrate, String> {
        let mut unknown_op = "no_such_op".to_owned();
        while dialect.ops.iter().any(|op| op.mnemonic == unknown_op) {
            unknown_op.push('_');
        }
        let mut values = values(package, origin, source, dialect)?;
        values.extend([("pass", "CountOps".to_owned()), ("unknown_op", unknown_op)]);
        let mut files = files(package, source, AROUND_A_SPEC, &values);
        let (hooks, unwritten_hooks) = hooks::module(dialect);
        files.push(("src/hooks.rs".to_owned(), hooks));
        Ok(NewCrate {
            files,
            unwritten_hooks,
        })
    }

    /// Refuses a spec that uses a dialect on which the new crate could not depend.
    pub fn check_uses(source: &Source) -> Result<(), String> {
        let is_shipped = |path: &String| source.uses.iter().any(|(found, _)| found == path);
        match ods_spec::used_paths(&source.text)
            .into_iter()
            .find(|path| !is_shipped(path))
        {
            Some(path) => Err(format!(
                "{} uses `{path}`, which is not a shipped dialect; make the crate without --spec, then add the spec and that dependency",
                source.name
            )),
            None => Ok(()),
        }
    }
}

fn files(
    package: &PackageName,
    source: &Source,
    templates: Templates,
    values: &Values,
) -> Vec<(String, String)> {
    // The spec has been checked, so it can be formatted.
    let spec = crate::fmt::format(source).unwrap_or_else(|_| source.text.clone());
    let filled = COMMON
        .iter()
        .chain(templates)
        .map(|(path, text)| ((*path).to_owned(), fill(text, values)));
    filled
        .chain([(format!("src/{}.ods", package.as_str()), spec)])
        .collect()
}

/// Replaces the keys in one pass, so that a value is never read as a template.
fn fill(template: &str, values: &Values) -> String {
    let value = |key| {
        &values
            .iter()
            .find(|(known, _)| *known == key)
            .expect("every key has a value")
            .1
    };
    let pieces = template.split("@@").enumerate();
    pieces
        .map(|(index, piece)| if index % 2 == 0 { piece } else { value(piece) })
        .collect()
}

/// The module of the shipped dialect with this Rust path, which is also its name and its feature.
fn module_of(path: &str) -> &str {
    path.rsplit("::").nth(1).unwrap_or(path)
}

/// Whether the spec needs a shipped dialect of this name, directly or not.
fn depends_on(source: &Source, name: &str) -> bool {
    source
        .uses
        .iter()
        .any(|(path, used)| module_of(path) == name || depends_on(used, name))
}

fn values(
    package: &PackageName,
    origin: &Origin,
    source: &Source,
    dialect: &Dialect,
) -> Result<Values, String> {
    let name = &dialect.name;
    if name == "builtin" || depends_on(source, name) {
        return Err(format!(
            "the dialect cannot be named `{name}`, since it needs the shipped dialect of that name"
        ));
    }
    let items = ods_spec::outline(source);
    let is_taken = |wanted: &str| {
        items.iter().any(|item| item == wanted)
            || dialect
                .traits
                .iter()
                .any(|known| known.item.rust_name == wanted)
    };
    // `scf` would bring the shipped `arith` with it.
    let clashes = |module: &str| module == name || module == "scf" && name == "arith";
    let companions = COMPANIONS.iter().filter(|(module, _)| !clashes(module));
    let registrations = companions
        .clone()
        .map(|(module, name)| format!("        .dialect::<ods_dialects::{module}::{name}>()\n"));
    // A copy of a shipped spec reaches the others through `crate`.
    let imports = dialect
        .uses
        .iter()
        .filter(|path| path.starts_with("crate::"));
    let imports: BTreeSet<_> = imports
        .map(|path| format!("use ods_dialects::{};\n", module_of(path)))
        .collect();
    let imports: String = imports.into_iter().collect();

    let used: BTreeSet<_> = dialect
        .uses
        .iter()
        .map(|path| module_of(path))
        .filter(|module| *module != "builtin")
        .collect();
    let mut opt_features = vec!["ods-ir/opt".to_owned()];
    opt_features.extend(companions.map(|(module, _)| format!("ods-dialects/{module}")));
    let dialect_options = if used.is_empty() {
        opt_features.insert(1, "dep:ods-dialects".to_owned());
        "optional = true".to_owned()
    } else {
        format!("features = [{}]", quoted(used))
    };
    let library = package.library();
    let renamed =
        (library != package.identifier()).then(|| format!("\n[lib]\nname = \"{library}\"\n"));
    Ok(vec![
        ("package", package.as_str().to_owned()),
        ("library", library),
        ("library_section", renamed.unwrap_or_default()),
        ("dialect", name.clone()),
        ("struct", names::dialect_struct(name, is_taken)),
        ("ods_ir", origin.dependency("ods-ir")),
        ("ods_dialects", origin.dependency("dialects")),
        ("opt_features", quoted(opt_features)),
        ("dialect_options", dialect_options),
        (
            "imports",
            if imports.is_empty() {
                imports
            } else {
                format!("\n{imports}")
            },
        ),
        ("interfaces", hooks::interfaces(dialect)),
        ("companions", registrations.collect()),
    ])
}

/// The members of a TOML array of feature names.
fn quoted(features: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    Vec::from_iter(features.into_iter().map(|feature| format!("\"{feature}\""))).join(", ")
}
