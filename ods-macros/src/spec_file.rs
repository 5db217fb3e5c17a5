//! Finds and reads the spec that a derive names.

use std::path::{Path, PathBuf};
use std::{env, fs};

use syn::LitStr;

/// A spec on disk.
pub(crate) struct SpecFile {
    /// The path to show in messages.
    pub(crate) name: String,
    /// The path for `include_bytes!`, through which cargo learns to rebuild after an edit.
    pub(crate) absolute: String,
    pub(crate) text: String,
}

/// Looks beside the source file, then under the crate's root, which is all that a doctest has.
pub(crate) fn read(written: &LitStr) -> syn::Result<SpecFile> {
    let error = |message: String| syn::Error::new(written.span(), message);
    let relative = written.value();
    let source = written.span().unwrap().local_file();
    let beside = source.as_deref().and_then(Path::parent).map(Path::to_owned);
    let root = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let mut places = beside.iter().chain(&root).map(|at| at.join(&relative));
    let path = places.find(|path| path.is_file()).ok_or_else(|| {
        error(format!(
            "cannot find `{relative}` beside this file or in the crate's root folder"
        ))
    })?;
    let unreadable = |cause| error(format!("cannot read `{}`: {cause}", path.display()));
    Ok(SpecFile {
        name: path.display().to_string(),
        absolute: std::path::absolute(&path)
            .map_err(unreadable)?
            .display()
            .to_string(),
        text: fs::read_to_string(&path).map_err(unreadable)?,
    })
}
