//! Containers that either borrow constant data, in a compiled dialect, or own it, in a loaded one.
//!
//! Invariant: the two cases cannot be told apart by reading, comparing or printing.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

/// A string.
pub type Text = Cow<'static, str>;

/// A list.
#[derive(Clone)]
pub enum List<T: 'static> {
    /// In constant data.
    Static(&'static [T]),
    /// On the heap.
    Owned(Box<[T]>),
}

impl<T> List<T> {
    /// The list with no members.
    pub const EMPTY: Self = Self::Static(&[]);

    /// The members, to change them.
    pub fn to_mut(&mut self) -> &mut [T]
    where
        T: Clone,
    {
        match self {
            Self::Owned(members) => members,
            Self::Static(members) => {
                *self = Self::Owned((*members).into());
                self.to_mut()
            }
        }
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        match self {
            Self::Static(members) => members,
            Self::Owned(members) => members,
        }
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<T> From<Vec<T>> for List<T> {
    fn from(members: Vec<T>) -> Self {
        Self::Owned(members.into())
    }
}

impl<T, const N: usize> From<[T; N]> for List<T> {
    fn from(members: [T; N]) -> Self {
        Self::Owned(members.into())
    }
}

impl<T> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(members: I) -> Self {
        Self::Owned(members.into_iter().collect())
    }
}

impl<'a, T> IntoIterator for &'a List<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// One value, behind a pointer so that a type can contain itself.
#[derive(Clone)]
pub enum Boxed<T: 'static> {
    /// In constant data.
    Static(&'static T),
    /// On the heap.
    Owned(Box<T>),
}

impl<T> Boxed<T> {
    /// Moves the value to the heap.
    pub fn new(value: T) -> Self {
        Self::Owned(Box::new(value))
    }

    /// The value, to change it.
    pub fn to_mut(&mut self) -> &mut T
    where
        T: Clone,
    {
        match self {
            Self::Owned(value) => value,
            Self::Static(value) => {
                *self = Self::new((*value).clone());
                self.to_mut()
            }
        }
    }
}

impl<T> Deref for Boxed<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        match self {
            Self::Static(value) => value,
            Self::Owned(value) => value,
        }
    }
}

macro_rules! as_content {
    ($($container:ident)*) => {$(
        impl<T: PartialEq> PartialEq for $container<T> {
            fn eq(&self, other: &Self) -> bool {
                **self == **other
            }
        }

        impl<T: fmt::Debug> fmt::Debug for $container<T> {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                (**self).fmt(out)
            }
        }
    )*};
}

as_content!(List Boxed);
