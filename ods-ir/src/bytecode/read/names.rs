//! Reads the tables of strings, dialects and op names.

use super::cursor::{Cursor, Read};
use crate::bytecode::encoding::version;

pub(super) struct Names<'a> {
    pub(super) strings: Vec<&'a [u8]>,
    dialects: Vec<&'a [u8]>,
    pub(super) ops: Vec<WrittenName<'a>>,
}

/// An op's name as the file has it.
pub(super) struct WrittenName<'a> {
    pub(super) dialect: &'a [u8],
    pub(super) mnemonic: &'a [u8],
    /// Whether the writer knew the op, and so stored its properties in the op's own layout.
    pub(super) was_registered: bool,
}

impl<'a> Names<'a> {
    pub(super) fn read(strings: Cursor<'a>, mut dialects: Cursor<'a>, version: u32) -> Read<Self> {
        let mut names = Self {
            strings: read_strings(strings)?,
            dialects: Vec::new(),
            ops: Vec::new(),
        };
        names.dialects = dialects.list(|from| {
            let (name, has_version) = names.flagged(from, version >= version::DIALECT_VERSIONS)?;
            match has_version {
                true => Err(from.fault(own_encoding(name, "its version"))),
                false => Ok(name),
            }
        })?;
        if version >= version::OP_NAME_COUNT {
            dialects.count()?;
        }
        while !dialects.is_empty() {
            let dialect = names.dialect(&mut dialects)?;
            for _ in 0..dialects.count()? {
                let (mnemonic, was_registered) =
                    names.flagged(&mut dialects, version >= version::PROPERTIES)?;
                names.ops.push(WrittenName {
                    dialect,
                    mnemonic,
                    was_registered,
                });
            }
        }
        Ok(names)
    }

    /// A string, with a flag if this version has one there.
    fn flagged(&self, from: &mut Cursor<'_>, has_flag: bool) -> Read<(&'a [u8], bool)> {
        let (index, flag) = match has_flag {
            true => from.flagged()?,
            false => (from.number()?, false),
        };
        let index = from.as_index(index, self.strings.len(), "string")?;
        Ok((self.strings[index], flag))
    }

    pub(super) fn dialect(&self, from: &mut Cursor<'_>) -> Read<&'a [u8]> {
        Ok(self.dialects[from.index(self.dialects.len(), "dialect")?])
    }
}

/// The message for `what` of a dialect that writes it with its own C++.
pub(super) fn own_encoding(dialect: &[u8], what: &str) -> String {
    format!(
        "the dialect '{}' has stored {what} in an encoding of its own, which only its C++ can \
         read; convert the file to text with a tool that has the dialect",
        dialect.escape_ascii()
    )
}

/// The lengths come first, from last to first. Each string ends in a zero.
fn read_strings(mut from: Cursor<'_>) -> Read<Vec<&[u8]>> {
    let lengths = from.list(Cursor::number)?;
    let strings = lengths.into_iter().rev().map(|length| {
        let mut string = from.take(length)?;
        let text = string.take(length.saturating_sub(1))?;
        match string.byte()? {
            0 => Ok(text.rest()),
            _ => Err(string.fault("a string does not end in a zero")),
        }
    });
    let strings = strings.collect::<Read<_>>()?;
    from.finish("the last string").map(|()| strings)
}
