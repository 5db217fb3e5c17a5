//! Plumbing that knows nothing of the IR.

pub(crate) mod bytes;
pub(crate) mod hex;
pub(crate) mod intern;
pub(crate) mod paged;
pub(crate) mod shared;
pub(crate) mod stack;
pub(crate) mod stamp;
pub(crate) mod suggest;
pub(crate) mod threads;
pub(crate) mod window;
