//! Shows any part of a program as a tree, so that one writer serves every type of this crate.
//!
//! Invariant: a type that is defined with `data!` needs nothing else to be written as Rust.

use std::fmt;

use crate::{Boxed, List, Text};

/// A part of a program.
#[derive(Clone, Debug, PartialEq)]
pub enum Data<'a> {
    /// A `bool`.
    Bool(bool),
    /// An integer of any type.
    Integer(i128),
    /// A [`Text`].
    Text(&'a str),
    /// A [`List`].
    List(Vec<Data<'a>>),
    /// A [`Boxed`].
    Boxed(Box<Data<'a>>),
    /// An `Option`.
    Option(Option<Box<Data<'a>>>),
    /// A tuple.
    Tuple(Vec<Data<'a>>),
    /// A struct, or a case of an enum.
    Record(Record<'a>),
}

/// A value of a struct or an enum.
#[derive(Clone, Debug, PartialEq)]
pub struct Record<'a> {
    /// The name of the type.
    pub ty: &'static str,
    /// For an enum, the name of the case.
    pub variant: Option<&'static str>,
    /// The fields, whose names are empty in a tuple struct or variant.
    pub fields: Vec<(&'static str, Data<'a>)>,
    /// Whether the type holds no container, and so is `Copy`.
    pub is_copy: bool,
}

impl Data<'_> {
    /// How long it is on one line.
    fn plain_length(&self) -> usize {
        self.to_string().len()
    }

    /// Whether this is `false`, `None`, an empty list, or a struct of nothing else.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Bool(value) => !value,
            Self::List(members) => members.is_empty(),
            Self::Option(value) => value.is_none(),
            Self::Record(record) => {
                record.variant.is_none() && record.fields.iter().all(|field| field.1.is_empty())
            }
            Self::Integer(_) | Self::Text(_) | Self::Boxed(_) | Self::Tuple(_) => false,
        }
    }
}

/// A type that programs are made of.
pub trait Reflect {
    /// The value as a tree.
    fn reflect(&self) -> Data<'_>;
}

macro_rules! integers {
    ($($ty:ty)*) => {$(
        impl Reflect for $ty {
            fn reflect(&self) -> Data<'_> {
                Data::Integer(*self as i128)
            }
        }
    )*};
}

integers!(u32 u64 usize i64 i128);

impl Reflect for bool {
    fn reflect(&self) -> Data<'_> {
        Data::Bool(*self)
    }
}

impl Reflect for Text {
    fn reflect(&self) -> Data<'_> {
        Data::Text(self)
    }
}

impl<T: Reflect> Reflect for List<T> {
    fn reflect(&self) -> Data<'_> {
        Data::List(self.iter().map(T::reflect).collect())
    }
}

impl<T: Reflect> Reflect for Boxed<T> {
    fn reflect(&self) -> Data<'_> {
        Data::Boxed(Box::new(T::reflect(self)))
    }
}

impl<T: Reflect> Reflect for Option<T> {
    fn reflect(&self) -> Data<'_> {
        Data::Option(self.as_ref().map(|value| Box::new(value.reflect())))
    }
}

impl<A: Reflect, B: Reflect> Reflect for (A, B) {
    fn reflect(&self) -> Data<'_> {
        Data::Tuple(vec![self.0.reflect(), self.1.reflect()])
    }
}

#[doc(hidden)]
pub fn record<'a, T>(
    ty: &'static str,
    variant: Option<&'static str>,
    fields: Vec<(&'static str, Data<'a>)>,
) -> Data<'a> {
    Data::Record(Record {
        ty,
        variant,
        fields,
        is_copy: !std::mem::needs_drop::<T>(),
    })
}

/// Writes the tree for people, without the fields that are empty. With `{:#}`, what does not fit
/// on a line has one part on each.
impl fmt::Display for Data<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        const WIDTH: usize = 100;
        fn unnamed<'d, 'a>(parts: &'d [Data<'a>]) -> Vec<(&'static str, &'d Data<'a>)> {
            parts.iter().map(|part| ("", part)).collect()
        }
        let (head, brackets, parts) = match self {
            Self::Bool(value) => return write!(out, "{value}"),
            Self::Integer(value) => return write!(out, "{value}"),
            Self::Text(text) => return write!(out, "{text:?}"),
            Self::Option(None) => return out.write_str("_"),
            Self::Boxed(value) | Self::Option(Some(value)) => return value.fmt(out),
            Self::List(members) => ("", ["[", "]"], unnamed(members)),
            Self::Tuple(members) => ("", ["(", ")"], unnamed(members)),
            Self::Record(record) => {
                let head = record.variant.unwrap_or(record.ty);
                if record.fields.is_empty() {
                    return out.write_str(head);
                }
                let fields = record.fields.iter().map(|(name, value)| (*name, value));
                let shown = fields.filter(|(name, value)| name.is_empty() || !value.is_empty());
                (head, ["(", ")"], shown.collect())
            }
        };
        let is_broken = out.alternate() && self.plain_length() > WIDTH;
        let parts = parts.into_iter().map(|(name, value)| {
            let colon = if name.is_empty() { "" } else { ": " };
            match is_broken {
                true => format!("\n{name}{colon}{value:#}").replace('\n', "\n  "),
                false => format!("{name}{colon}{value}"),
            }
        });
        let separator = if is_broken { "," } else { ", " };
        let [open, close] = brackets;
        write!(
            out,
            "{head}{open}{}{close}",
            Vec::from_iter(parts).join(separator)
        )
    }
}

/// Defines structs and enums, and implements [`Reflect`] for each.
macro_rules! data {
    () => {};
    (
        $(#[$meta:meta])*
        pub struct $name:ident { $($(#[$field_meta:meta])* pub $field:ident: $ty:ty,)* }
        $($rest:tt)*
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name { $($(#[$field_meta])* pub $field: $ty,)* }

        impl $crate::reflect::Reflect for $name {
            fn reflect(&self) -> $crate::reflect::Data<'_> {
                let fields = vec![$((stringify!($field), self.$field.reflect())),*];
                $crate::reflect::record::<Self>(stringify!($name), None, fields)
            }
        }

        data! { $($rest)* }
    };
    ($(#[$meta:meta])* pub struct $name:ident(pub $ty:ty); $($rest:tt)*) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name(pub $ty);

        impl $crate::reflect::Reflect for $name {
            fn reflect(&self) -> $crate::reflect::Data<'_> {
                $crate::reflect::record::<Self>(stringify!($name), None, vec![("", self.0.reflect())])
            }
        }

        data! { $($rest)* }
    };
    (
        $(#[$meta:meta])*
        pub enum $name:ident {$(
            $(#[$variant_meta:meta])*
            $variant:ident
            $(($($member:ty),*))?
            $({ $($(#[$field_meta:meta])* $field:ident: $ty:ty,)* })?,
        )*}
        $($rest:tt)*
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub enum $name {$(
            $(#[$variant_meta])*
            $variant $(($($member),*))? $({ $($(#[$field_meta])* $field: $ty,)* })?,
        )*}

        impl $crate::reflect::Reflect for $name {
            fn reflect(&self) -> $crate::reflect::Data<'_> {
                let (variant, fields) = match self {$(
                    data!(@pattern $variant [a b c] $(($($member),*))? $({$($field)*})?) => (
                        stringify!($variant),
                        data!(@fields [a b c] $(($($member),*))? $({$($field)*})?),
                    ),
                )*};
                $crate::reflect::record::<Self>(stringify!($name), Some(variant), fields)
            }
        }

        data! { $($rest)* }
    };
    (@pattern $variant:ident $names:tt) => { Self::$variant };
    (@pattern $variant:ident $names:tt {$($field:ident)*}) => { Self::$variant { $($field),* } };
    (@pattern $variant:ident [$a:ident $($_:ident)*] ($t:ty)) => { Self::$variant($a) };
    (@pattern $variant:ident [$a:ident $b:ident $($_:ident)*] ($t:ty, $u:ty)) => {
        Self::$variant($a, $b)
    };
    (@pattern $variant:ident [$a:ident $b:ident $c:ident] ($t:ty, $u:ty, $v:ty)) => {
        Self::$variant($a, $b, $c)
    };
    (@fields $names:tt) => { Vec::new() };
    (@fields $names:tt {$($field:ident)*}) => { vec![$((stringify!($field), $field.reflect())),*] };
    (@fields [$a:ident $($_:ident)*] ($t:ty)) => { vec![("", $a.reflect())] };
    (@fields [$a:ident $b:ident $($_:ident)*] ($t:ty, $u:ty)) => {
        vec![("", $a.reflect()), ("", $b.reflect())]
    };
    (@fields [$a:ident $b:ident $c:ident] ($t:ty, $u:ty, $v:ty)) => {
        vec![("", $a.reflect()), ("", $b.reflect()), ("", $c.reflect())]
    };
}

pub(crate) use data;
