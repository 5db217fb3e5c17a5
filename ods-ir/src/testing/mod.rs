//! Ready-made tests for a dialect.

mod checks;
#[cfg(feature = "opt")]
mod chunks;
#[cfg(feature = "load")]
mod examples;
#[cfg(feature = "opt")]
mod folder;
#[cfg(feature = "opt")]
mod lit;
mod random;

#[cfg(feature = "opt")]
pub use chunks::{chunks, compare_with_expected};
#[cfg(feature = "load")]
pub use examples::{Examples, check_examples};
#[cfg(feature = "opt")]
pub use folder::{FolderError, check_folder};
pub use random::{Coverage, RandomError, check_random_ops, check_random_ops_of, sample_op};
