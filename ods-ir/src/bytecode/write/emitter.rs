//! Appends the numbers and sections of the format to a buffer.

use crate::bytecode::encoding::{PADDING, section};

/// The bytes of a length that is filled in later.
const LATER_LENGTH: usize = 5;

#[derive(Default)]
pub(super) struct Emitter(pub(super) Vec<u8>);

impl Emitter {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub(super) fn byte(&mut self, byte: u8) {
        self.0.push(byte);
    }

    pub(super) fn bytes(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    /// A number of one to nine bytes. The trailing zeros of the first count those that follow.
    #[inline]
    pub(super) fn number(&mut self, value: u64) {
        match (value | 1).ilog2() as usize / 7 + 1 {
            length @ ..=8 => {
                let end = self.len() + length;
                self.bytes(&tagged(value, length));
                self.0.truncate(end);
            }
            _ => {
                self.byte(0);
                self.bytes(&value.to_le_bytes());
            }
        }
    }

    #[inline]
    pub(super) fn count(&mut self, count: usize) {
        self.number(count as u64);
    }

    pub(super) fn signed(&mut self, value: i64) {
        self.number((value << 1 ^ value >> 63) as u64);
    }

    #[inline]
    pub(super) fn flagged(&mut self, value: u64, flag: bool) {
        self.number(value << 1 | u64::from(flag));
    }

    pub(super) fn blob(&mut self, bytes: &[u8]) {
        self.count(bytes.len());
        self.bytes(bytes);
    }

    pub(super) fn align(&mut self, alignment: u32) {
        self.0
            .resize(self.len().next_multiple_of(alignment as usize), PADDING);
    }

    pub(super) fn section(&mut self, id: u8, contents: &Self) {
        self.byte(id);
        self.blob(&contents.0);
    }

    pub(super) fn aligned_section(&mut self, id: u8, contents: &Self, alignment: u32) {
        if alignment == 1 {
            return self.section(id, contents);
        }
        self.byte(id | section::ALIGNED);
        self.count(contents.len());
        self.number(alignment.into());
        self.align(alignment);
        self.bytes(&contents.0);
    }

    /// Starts a section in place. Give what this returns to [`Self::close_section`].
    pub(super) fn open_section(&mut self, id: u8) -> usize {
        self.byte(id);
        self.bytes(&[0; LATER_LENGTH]);
        self.len()
    }

    pub(super) fn close_section(&mut self, start: usize) {
        let length = tagged((self.len() - start) as u64, LATER_LENGTH);
        self.0[start - LATER_LENGTH..start].copy_from_slice(&length[..LATER_LENGTH]);
    }
}

#[inline]
fn tagged(value: u64, length: usize) -> [u8; 8] {
    ((value << 1 | 1) << (length - 1)).to_le_bytes()
}
