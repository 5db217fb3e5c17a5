//! Ready-made tests for a dialect.

#[cfg(feature = "opt")]
mod folder;
mod random;

#[cfg(feature = "opt")]
pub use folder::{FolderError, check_folder};
pub use random::{Coverage, RandomError, check_random_ops};
