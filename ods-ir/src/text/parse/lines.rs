//! Reduces an op's line to all that decides how it is read, but for the names of its values.
//!
//! Invariant: a format looks at most two tokens ahead, and never takes what starts the next op. So two
//! lines with one key are read alike, if the first of them is read exactly to its end.

use super::TokenKind;
use super::lexer::{lex, skip_digits, skip_suffix};
use crate::limits::MAX_NESTING;

/// A longer line has no key. No line that has one can reach the limit on nesting.
const LONGEST_KEY: usize = MAX_NESTING;

/// After so many words without a name, the rest of the stretch is searched and copied at once.
const LONG_STRETCH: usize = 4;

/// What stands after an op's form. It is the last byte of a key.
#[derive(Clone, Copy)]
enum Follower {
    Location,
    Results,
    EndOfRegion,
    GenericOp,
    /// Its name comes before this in the key.
    CustomOp,
}

pub(super) struct Line {
    /// The line without its values' names and its location, and then what follows it.
    key: [u8; LONGEST_KEY],
    length: usize,
    /// Where those names start and end in the input.
    pub(super) names: Vec<(u32, u32)>,
}

impl Default for Line {
    fn default() -> Self {
        Self {
            key: [0; LONGEST_KEY],
            length: 0,
            names: Vec::new(),
        }
    }
}

impl Line {
    #[inline]
    pub(super) fn key(&self) -> &[u8] {
        &self.key[..self.length]
    }

    /// Makes the key of the line from `start` on, and gives the offset at which its form would end.
    #[inline]
    pub(super) fn scan(&mut self, text: &[u8], start: usize) -> Option<usize> {
        let (line_end, copied) = self.copy(text, start)?;
        let mut line = &self.key[..copied];
        while let [rest @ .., b' ' | b'\t' | b'\r'] = line {
            line = rest;
        }
        let form = without_location(line);
        self.length = form.unwrap_or(line).len();
        let end = line_end - (copied - self.length);
        let follower = match form {
            Some(_) => Follower::Location,
            None => self.follower(text, line_end + 1)?,
        };
        *self.key.get_mut(self.length)? = follower as u8;
        self.length += 1;
        Some(end)
    }

    /// Copies up to the line break, a word at a time. Gives its offset, and how much was copied.
    #[inline]
    fn copy(&mut self, text: &[u8], mut at: usize) -> Option<(usize, usize)> {
        let (mut length, mut plain_words) = (0, 0);
        self.names.clear();
        loop {
            let word: [u8; 8] = *text.get(at..)?.first_chunk()?;
            *self.key.get_mut(length..)?.first_chunk_mut()? = word;
            let found = first_of(word, b'%') | first_of(word, b'\n');
            if found == 0 {
                (at, length) = (at + 8, length + 8);
                plain_words += 1;
                if plain_words == LONG_STRETCH {
                    let room = self.key.get_mut(length..)?;
                    let rest = &text[at..text.len().min(at + room.len())];
                    let distance = memchr::memchr2(b'%', b'\n', rest)?;
                    room[..distance].copy_from_slice(&rest[..distance]);
                    (at, length) = (at + distance, length + distance);
                }
                continue;
            }
            let distance = found.trailing_zeros() as usize / 8;
            (at, length) = (at + distance, length + distance);
            if text[at] == b'\n' {
                return Some((at, length));
            }
            let after = Some(skip_suffix(text, at + 1)).filter(|&after| after > at + 1)?;
            self.names.push((at as u32, after as u32));
            (at, length, plain_words) = (after, length + 1, 0);
        }
    }

    /// What the line at `at` starts with.
    #[inline]
    fn follower(&mut self, text: &[u8], mut at: usize) -> Option<Follower> {
        while let b' ' | b'\t' = text.get(at)? {
            at += 1;
        }
        match text[at] {
            b'%' => is_result_list(text, at).then_some(Follower::Results),
            b'}' => Some(Follower::EndOfRegion),
            _ => self.op_without_results(text, at),
        }
    }

    fn op_without_results(&mut self, text: &[u8], at: usize) -> Option<Follower> {
        let token = Some(lex(text, at)).filter(|token| token.start == at)?;
        let name = &text[token.start..token.end];
        match (token.kind, &text[token.end..]) {
            (TokenKind::String, [b'(', ..]) => Some(Follower::GenericOp),
            // Without a dot, whether it names an op depends on the region.
            (TokenKind::BareIdentifier, [b' ', b'%', ..]) if name.contains(&b'.') => {
                let room = self.key.get_mut(self.length..=self.length + name.len())?;
                room[0] = b'\n';
                room[1..].copy_from_slice(name);
                self.length += room.len();
                Some(Follower::CustomOp)
            }
            _ => None,
        }
    }
}

/// A number whose lowest set bit lies in the first of the bytes that is `wanted`; 0 if none is.
#[inline(always)]
fn first_of(bytes: [u8; 8], wanted: u8) -> u64 {
    let [ones, tops, wanted] = [1, 0x80, wanted].map(|byte| u64::from_le_bytes([byte; 8]));
    let differences = u64::from_le_bytes(bytes) ^ wanted;
    differences.wrapping_sub(ones) & !differences & tops
}

/// What stands before the ` loc(...)` that ends a line.
#[inline]
fn without_location(line: &[u8]) -> Option<&[u8]> {
    let line = line.strip_suffix(b")")?;
    let open = line.iter().rposition(|byte| matches!(byte, b'(' | b'%'))?;
    line[..=open].strip_suffix(b" loc(")
}

/// Whether `%a, %b:2 = op` starts at `at`, spaced as it prints.
#[inline]
fn is_result_list(text: &[u8], mut at: usize) -> bool {
    loop {
        let mut after = skip_suffix(text, at + 1);
        if after == at + 1 {
            return false;
        }
        if let [b':', b'0'..=b'9', ..] = text[after..] {
            after = skip_digits(text, after + 1);
        }
        match text[after..] {
            [b' ', b'=', b' ', b'a'..=b'z' | b'"', ..] => return true,
            [b',', b' ', b'%', ..] => at = after + 2,
            _ => return false,
        }
    }
}
