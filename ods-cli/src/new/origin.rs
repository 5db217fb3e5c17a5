//! Where a new crate gets ods from.

use std::path::Path;

/// The source of the dependencies on `ods-ir` and `ods-dialects`.
#[derive(Debug)]
pub enum Origin {
    /// The released version of this command.
    Registry,
    /// A repository, by its URL.
    Git(String),
    /// A checkout, by its absolute path.
    Checkout(String),
}

impl Origin {
    /// The repository at a URL that cargo can read.
    pub fn git(url: &str) -> Result<Origin, String> {
        if !url.contains("://") {
            return Err(format!(
                "{url:?} is not a URL; write https://HOST/PATH, ssh://USER@HOST/PATH or file:///PATH, or use --path for a folder"
            ));
        }
        Ok(Origin::Git(url.to_owned()))
    }

    /// The checkout in a folder.
    pub fn checkout(folder: &Path) -> Result<Origin, String> {
        let shown = folder.display();
        let absolute = folder
            .canonicalize()
            .map_err(|error| format!("cannot read {shown}: {error}"))?;
        if !absolute.join("ods-ir/Cargo.toml").is_file() {
            return Err(format!(
                "{shown} is not a checkout of ods: it has no ods-ir/Cargo.toml"
            ));
        }
        let path = absolute.into_os_string().into_string();
        path.map(Origin::Checkout)
            .map_err(|_| format!("{shown} is not UTF-8, which a Cargo.toml must be"))
    }

    /// The key and value that find the package in this folder of the repository.
    pub fn dependency(&self, folder: &str) -> String {
        match self {
            Origin::Registry => format!("version = {}", toml_string(env!("CARGO_PKG_VERSION"))),
            Origin::Git(url) => format!("git = {}", toml_string(url)),
            Origin::Checkout(root) => {
                format!(
                    "path = {}",
                    toml_string(&Path::new(root).join(folder).to_string_lossy())
                )
            }
        }
    }
}

/// TOML has JSON's escapes, and needs one for DEL too.
fn toml_string(text: &str) -> String {
    serde_json::Value::from(text)
        .to_string()
        .replace('\x7f', "\\u007f")
}
