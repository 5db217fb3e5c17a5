//! Reads the numbers and byte strings of one part of a file.
//!
//! Invariant: nothing past the part's end is read, and no count exceeds the bytes that are left.

use std::fmt::Display;
use std::ops::Range;

use crate::bytecode::encoding::{PADDING, section};

/// Why a file was refused, and the offset of the byte at fault.
pub(super) struct Fault(pub(super) Box<(usize, String)>);

pub(super) type Read<T = ()> = Result<T, Fault>;

#[cold]
pub(super) fn fault(offset: usize, message: impl Display) -> Fault {
    Fault(Box::new((offset, message.to_string())))
}

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    file: &'a [u8],
    at: usize,
    end: usize,
    /// Where the last number started, which is where a wrong one is reported.
    last: usize,
}

impl<'a> Cursor<'a> {
    #[inline]
    pub(super) fn new(file: &'a [u8], range: Range<usize>) -> Self {
        Self {
            file,
            at: range.start,
            end: range.end,
            last: range.start,
        }
    }

    #[inline]
    pub(super) fn offset(&self) -> usize {
        self.at
    }

    /// Where the bytes that are left lie in the file.
    #[inline]
    pub(super) fn range(&self) -> Range<usize> {
        self.at..self.end
    }

    #[inline]
    pub(super) fn rest(&self) -> &'a [u8] {
        &self.file[self.range()]
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.at == self.end
    }

    /// A fault of what was read last.
    #[cold]
    pub(super) fn fault(&self, message: impl Display) -> Fault {
        fault(self.last, message)
    }

    #[cold]
    fn cut_short(&self) -> Fault {
        match self.end == self.file.len() {
            true => fault(self.at, "the file ends too early"),
            false => fault(
                self.at,
                "the data runs past the end of its section or entry",
            ),
        }
    }

    /// Fails unless all of `what` has been read.
    #[inline]
    pub(super) fn finish(&self, what: impl Display) -> Read {
        match self.is_empty() {
            true => Ok(()),
            false => Err(fault(
                self.at,
                format_args!("unexpected bytes after {what}"),
            )),
        }
    }

    /// Moves past `length` bytes, and gives a cursor over them.
    #[inline]
    pub(super) fn take(&mut self, length: u64) -> Read<Self> {
        if length > (self.end - self.at) as u64 {
            return Err(self.cut_short());
        }
        let start = self.at;
        self.at += length as usize;
        Ok(Self::new(self.file, start..self.at))
    }

    /// A length, and so many bytes.
    #[inline]
    pub(super) fn blob(&mut self) -> Read<Self> {
        let length = self.number()?;
        self.take(length)
    }

    #[inline]
    pub(super) fn byte(&mut self) -> Read<u8> {
        if self.is_empty() {
            return Err(self.cut_short());
        }
        self.last = self.at;
        self.at += 1;
        Ok(self.file[self.last])
    }

    pub(super) fn bool(&mut self) -> Read<bool> {
        match self.byte()? {
            byte @ 0..=1 => Ok(byte == 1),
            byte => Err(self.fault(format_args!("expected a boolean, found {byte}"))),
        }
    }

    /// A number of one to nine bytes. The trailing zeros of the first count those that follow.
    #[inline(always)]
    pub(super) fn number(&mut self) -> Read<u64> {
        if let Some(&byte) = self
            .file
            .get(self.at)
            .filter(|&byte| byte & 1 != 0 && !self.is_empty())
        {
            self.last = self.at;
            self.at += 1;
            return Ok(u64::from(byte >> 1));
        }
        if let Some(&word) = self.file[self.at..].first_chunk() {
            let word = u64::from_le_bytes(word);
            let length = word.trailing_zeros() as usize + 1;
            if length <= 8 && self.at + length <= self.end {
                self.last = self.at;
                self.at += length;
                return Ok(word << (64 - 8 * length) >> (64 - 7 * length));
            }
        }
        self.long_or_last_number()
    }

    #[cold]
    fn long_or_last_number(&mut self) -> Read<u64> {
        let first = self.byte()?;
        let more = first.trailing_zeros();
        let rest = self.take(more.into())?.rest().iter().rev();
        let rest = rest.fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        Ok(match more {
            8 => rest,
            _ => (rest << 8 | u64::from(first)) >> (more + 1),
        })
    }

    /// A number whose lowest bit is its sign.
    #[inline]
    pub(super) fn signed(&mut self) -> Read<i64> {
        let (bits, is_negative) = self.flagged()?;
        Ok((if is_negative { !bits } else { bits }) as i64)
    }

    /// A number, and the flag in its lowest bit.
    #[inline(always)]
    pub(super) fn flagged(&mut self) -> Read<(u64, bool)> {
        self.number().map(|bits| (bits >> 1, bits & 1 != 0))
    }

    /// The number of items that follow, of which each takes a byte or more.
    #[inline(always)]
    pub(super) fn count(&mut self) -> Read<usize> {
        let count = self.number()?;
        self.as_count(count)
    }

    /// As [`Self::count`], for a number that has been read.
    #[inline(always)]
    pub(super) fn as_count(&self, count: u64) -> Read<usize> {
        if count > (self.end - self.at) as u64 {
            return Err(self.too_many(count));
        }
        Ok(count as usize)
    }

    #[cold]
    pub(super) fn too_many(&self, count: u64) -> Fault {
        self.fault(format_args!(
            "a count of {count} is more than the data can hold"
        ))
    }

    /// An index into a table of `length` items of the kind `what`.
    #[inline(always)]
    pub(super) fn index(&mut self, length: usize, what: &str) -> Read<usize> {
        let index = self.number()?;
        self.as_index(index, length, what)
    }

    /// As [`Self::index`], for a number that has been read.
    #[inline(always)]
    pub(super) fn as_index(&self, index: u64, length: usize, what: &str) -> Read<usize> {
        if index >= length as u64 {
            return Err(self.out_of_range(index, length, what));
        }
        Ok(index as usize)
    }

    #[cold]
    fn out_of_range(&self, index: u64, length: usize, what: &str) -> Fault {
        self.fault(format_args!("invalid {what} index {index}, of {length}"))
    }

    /// A count, and so many items.
    pub(super) fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Read<T>) -> Read<Vec<T>> {
        (0..self.count()?).map(|_| item(self)).collect()
    }

    /// The bytes before the next zero.
    pub(super) fn terminated(&mut self) -> Read<Self> {
        let length = memchr::memchr(0, self.rest()).ok_or_else(|| self.cut_short())?;
        let text = self.take(length as u64)?;
        self.at += 1;
        Ok(text)
    }

    pub(super) fn alignment(&mut self) -> Read<u32> {
        let alignment = self.number()?;
        let valid = u32::try_from(alignment)
            .ok()
            .filter(|it| it.is_power_of_two());
        valid.ok_or_else(|| {
            self.fault(format_args!(
                "expected an alignment that is a power of two, found {alignment}"
            ))
        })
    }

    /// Moves past the padding up to a multiple of `alignment`.
    pub(super) fn align(&mut self, alignment: u32) -> Read {
        while !self.at.is_multiple_of(alignment as usize) {
            if self.byte()? != PADDING {
                return Err(self.fault("expected the padding byte 0xCB"));
            }
        }
        Ok(())
    }

    /// A section's id and contents.
    pub(super) fn section(&mut self) -> Read<(u8, Self)> {
        let marked = self.byte()?;
        let id = marked & !section::ALIGNED;
        self.as_index(id.into(), section::NAMES.len(), "section")?;
        let length = self.number()?;
        if marked != id {
            let alignment = self.alignment()?;
            self.align(alignment)?;
        }
        Ok((id, self.take(length)?))
    }
}
