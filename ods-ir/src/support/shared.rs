//! Holds what is constant data in a compiled dialect, and is on the heap in a loaded one.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, Mutex, PoisonError};

/// A reference that is cheap to copy, and keeps its target alive.
pub enum Shared<T: ?Sized + 'static> {
    /// In constant data.
    Static(&'static T),
    /// On the heap.
    Loaded(Arc<T>),
}

#[cfg(feature = "load")]
impl<T> Shared<T> {
    pub(crate) fn new(target: T) -> Self {
        Self::Loaded(Arc::new(target))
    }
}

impl<T: ?Sized> Shared<T> {
    /// What identifies the target.
    #[inline]
    pub(crate) fn address(&self) -> usize {
        std::ptr::from_ref::<T>(self).addr()
    }
}

impl<T: ?Sized> Deref for Shared<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        match self {
            Self::Static(target) => target,
            Self::Loaded(target) => target,
        }
    }
}

impl<T: ?Sized> Clone for Shared<T> {
    fn clone(&self) -> Self {
        match self {
            Self::Static(target) => Self::Static(target),
            Self::Loaded(target) => Self::Loaded(Arc::clone(target)),
        }
    }
}

impl<T: ?Sized + fmt::Debug> fmt::Debug for Shared<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(out)
    }
}

/// A name, for the parts of the API that give names as `&'static str`.
///
/// The name of something loaded is kept for the life of the process, but only once, however often
/// it is loaded again.
#[expect(clippy::ptr_arg, reason = "it matters which kind of `Cow` this is")]
#[inline]
pub(crate) fn forever(name: &Cow<'static, str>) -> &'static str {
    #[cold]
    fn keep(name: &str) -> &'static str {
        static KEPT: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        kept.get(name).copied().unwrap_or_else(|| {
            let name = name.to_owned().leak();
            kept.insert(name);
            name
        })
    }
    match name {
        Cow::Borrowed(name) => name,
        Cow::Owned(name) => keep(name),
    }
}
