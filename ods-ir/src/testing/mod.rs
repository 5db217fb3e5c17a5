//! Ready-made tests for a dialect.

#[cfg(feature = "opt")]
mod folder;

#[cfg(feature = "opt")]
pub use folder::{FolderError, check_folder};
