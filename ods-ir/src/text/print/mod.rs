//! Writes MLIR's text. [`Printer`] knows types and attributes; `OpPrinter` adds ops to it.
//!
//! Invariant: printing cannot fail part-way. An error of the output is kept until the end.

mod affine;
mod aliases;
mod attributes;
mod bodies;
mod dense;
mod entries;
mod file;
mod float;
mod lines;
mod name_table;
mod names;
mod naming;
mod ops;
mod regions;
mod resources;
mod suggestions;
mod templates;
#[cfg(test)]
mod tests;
mod types;

use std::fmt::{self, Display};
use std::io;

pub use file::PrintOptions;
pub(crate) use ops::OpPrinter;
pub use suggestions::Names;

use super::parse::is_bare_identifier;
use crate::core::attributes::Binding;
use crate::{Attribute, Context, Type};

/// How much text gathers before it is written out.
const FLUSH_SIZE: usize = 64 << 10;

/// Writes words, types and attributes as MLIR's text.
pub struct Printer<'a> {
    ctx: &'a Context,
    buffer: Vec<u8>,
    /// Without one, all of the text stays in `buffer`.
    output: Option<&'a mut (dyn io::Write + Send)>,
    error: Option<io::Error>,
    /// How many callers still need to look at the text that they put in `buffer`.
    holds: usize,
    aliases: aliases::Aliases,
    /// On another thread, the aliases of the whole file.
    shared_aliases: Option<&'a aliases::Aliases>,
    resources: resources::Resources,
    distinct_ids: hashbrown::HashMap<Attribute, u64>,
    /// While the text is to become a body, what is bound in it so far.
    bindings: Option<Vec<Binding>>,
    sizes: file::Sizes,
    /// Whether the op being printed wants a byte for each boolean in hexadecimal data.
    unpacks_bools: bool,
}

impl fmt::Debug for Printer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Printer").finish_non_exhaustive()
    }
}

impl<'a> Printer<'a> {
    pub(crate) fn new(ctx: &'a Context, output: &'a mut (dyn io::Write + Send)) -> Self {
        Self {
            output: Some(output),
            ..Self::in_memory(ctx)
        }
    }

    pub(crate) fn in_memory(ctx: &'a Context) -> Self {
        Self {
            ctx,
            buffer: Vec::new(),
            output: None,
            error: None,
            holds: 0,
            aliases: aliases::Aliases::default(),
            shared_aliases: None,
            resources: resources::Resources::default(),
            distinct_ids: hashbrown::HashMap::new(),
            bindings: None,
            sizes: file::Sizes::default(),
            unpacks_bools: false,
        }
    }

    /// What `print` writes, with no aliases.
    pub(crate) fn text_of(ctx: &'a Context, print: impl FnOnce(&mut Self)) -> String {
        let mut printer = Self::in_memory(ctx);
        print(&mut printer);
        String::from_utf8(printer.buffer)
            .unwrap_or_else(|text| String::from_utf8_lossy(text.as_bytes()).into_owned())
    }

    /// The context of the types and attributes that are printed.
    #[inline]
    pub fn context(&self) -> &'a Context {
        self.ctx
    }

    /// Writes the gathered text out if there is much of it.
    #[inline]
    pub(crate) fn flush_if_full(&mut self) {
        if self.buffer.len() >= FLUSH_SIZE && self.holds == 0 {
            self.flush();
        }
    }

    /// Writes much text out at once, without gathering it first.
    fn write_large(&mut self, text: &[u8]) {
        self.flush();
        match &mut self.output {
            Some(output) if self.error.is_none() => self.error = output.write_all(text).err(),
            Some(_) => {}
            None => self.write_bytes(text),
        }
    }

    /// [`Self::write_large`], unless a caller is still to look at the text.
    fn write_long(&mut self, text: &[u8]) {
        match self.holds {
            0 => self.write_large(text),
            _ => self.write_bytes(text),
        }
    }

    /// Runs `print`, and says whether it wrote any text.
    pub(crate) fn writes_anything(&mut self, print: impl FnOnce(&mut Self)) -> bool {
        self.held(print) < self.buffer.len()
    }

    fn flush(&mut self) {
        let collecting = self.is_collecting();
        let Some(output) = &mut self.output else {
            return;
        };
        if self.error.is_none() && !collecting {
            self.error = output.write_all(&self.buffer).err();
        }
        self.buffer.clear();
    }

    /// Writes out what is left, and gives the first error of the output.
    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.flush();
        match (self.error, self.output) {
            (Some(error), _) => Err(error),
            (None, output) => output.map_or(Ok(()), |output| output.flush()),
        }
    }

    /// Runs `print`, whose text stays in the buffer, and gives the offset at which that starts.
    fn held(&mut self, print: impl FnOnce(&mut Self)) -> usize {
        let start = self.buffer.len();
        self.holds += 1;
        print(self);
        self.holds -= 1;
        start
    }

    /// Writes `text` as it is.
    #[inline]
    pub fn write(&mut self, text: &str) {
        self.write_bytes(text.as_bytes());
    }

    #[inline]
    pub(crate) fn write_bytes(&mut self, bytes: &[u8]) {
        self.buffer.extend_from_slice(bytes);
    }

    /// Writes the first `length` of `bytes`. A copy of fixed size is the quickest, so it may read more.
    #[inline(always)]
    fn write_start(&mut self, bytes: &[u8], length: usize) {
        match bytes.first_chunk::<32>() {
            Some(chunk) if length <= chunk.len() => {
                let end = self.buffer.len() + length;
                self.buffer.extend_from_slice(chunk);
                self.buffer.truncate(end);
            }
            _ => self.write_bytes(&bytes[..length]),
        }
    }

    /// Writes a signed number in decimal.
    #[inline]
    pub fn write_integer(&mut self, value: i64) {
        if value < 0 {
            self.write("-");
        }
        self.write_unsigned(value.unsigned_abs());
    }

    /// Writes an unsigned number in decimal.
    #[inline]
    pub fn write_unsigned(&mut self, value: u64) {
        let digit = |value: u64| b'0' + (value % 10) as u8;
        match value {
            0..10 => return self.buffer.push(digit(value)),
            10..100 => return self.write_bytes(&[digit(value / 10), digit(value)]),
            _ => {}
        }
        if value >= 100_000_000 {
            self.write_unsigned(value / 100_000_000);
            return self.write_word(eight_digits(value % 100_000_000) | ZEROS, 8);
        }
        let (text, length) = digits(value);
        self.write_word(text, length);
    }

    /// Writes `%` and a number.
    #[inline(always)]
    fn write_numbered(&mut self, number: u32) {
        if number >= 10_000_000 {
            self.write("%");
            return self.write_unsigned(number.into());
        }
        let (text, length) = digits(number.into());
        self.write_word(text << 8 | u64::from(b'%'), length + 1);
    }

    /// Writes the `length` lowest bytes of `word`.
    #[inline(always)]
    fn write_word(&mut self, word: u64, length: usize) {
        let end = self.buffer.len() + length;
        self.buffer.extend_from_slice(&word.to_le_bytes());
        self.buffer.truncate(end);
    }

    /// Writes each byte as two hexadecimal digits.
    pub(crate) fn write_hex(&mut self, bytes: &[u8]) {
        let digit = |nibble: u8| nibble + if nibble < 10 { b'0' } else { b'A' - 10 };
        for chunk in bytes.chunks(FLUSH_SIZE / 2) {
            self.flush_if_full();
            let start = self.buffer.len();
            self.buffer.resize(start + 2 * chunk.len(), 0);
            for (pair, &byte) in self.buffer[start..].as_chunks_mut().0.iter_mut().zip(chunk) {
                *pair = [digit(byte >> 4), digit(byte & 15)];
            }
        }
    }

    /// Writes each item with `print`, and a comma between them.
    #[inline]
    pub(crate) fn print_list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.write(", ");
            }
            print(self, item);
        }
    }

    /// Writes a string literal, with escapes for what is not printable ASCII.
    pub fn print_string(&mut self, bytes: &[u8]) {
        let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) & (byte != b'"') & (byte != b'\\');
        self.write("\"");
        // No early exit, so that the check is vectorized.
        if bytes
            .iter()
            .fold(true, |plain, &byte| plain & is_plain(byte))
        {
            self.write_bytes(bytes);
        } else {
            const DIGITS: &[u8; 16] = b"0123456789ABCDEF";
            for &byte in bytes {
                match byte {
                    b'\\' => self.write("\\\\"),
                    _ if is_plain(byte) => self.buffer.push(byte),
                    _ => self.write_bytes(&[
                        b'\\',
                        DIGITS[usize::from(byte >> 4)],
                        DIGITS[usize::from(byte & 15)],
                    ]),
                }
            }
        }
        self.write("\"");
    }

    /// Writes a bare word if `bytes` is one, and a string literal otherwise.
    pub fn print_keyword_or_string(&mut self, bytes: &[u8]) {
        if is_bare_identifier(bytes) {
            self.write_bytes(bytes);
        } else {
            self.print_string(bytes);
        }
    }

    /// Writes `@name`, with quotes if it needs them.
    pub fn print_symbol_name(&mut self, name: &[u8]) {
        self.write("@");
        self.print_keyword_or_string(name);
    }
}

/// What turns each byte of [`eight_digits`] into its character.
const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// The digits of a number that has at most eight, with leading zeros, from the lowest byte up.
#[inline(always)]
fn eight_digits(value: u64) -> u64 {
    // All are worked out in one word, whose lanes are halved three times.
    let halves = (value / 10_000) | ((value % 10_000) << 32);
    let hundreds = (halves * 10_486) >> 20 & 0x7F_0000_007F;
    let pairs = hundreds | (halves - 100 * hundreds) << 16;
    let tens = (pairs * 103) >> 10 & 0x000F_000F_000F_000F;
    tens | (pairs - 10 * tens) << 8
}

/// The text of such a number without the zeros, and its length.
#[inline(always)]
fn digits(value: u64) -> (u64, usize) {
    let digits = eight_digits(value);
    let zeros = (digits | 1 << 56).trailing_zeros() as usize / 8;
    ((digits | ZEROS) >> (8 * zeros), 8 - zeros)
}

struct Displayed<'a, T> {
    ctx: &'a Context,
    value: T,
    print: fn(&mut Printer<'a>, T),
}

impl<T: Copy> Display for Displayed<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Printer::text_of(self.ctx, |printer| {
            (self.print)(printer, self.value)
        }))
    }
}

impl Type {
    /// Shows the type as MLIR's text, with no aliases.
    pub fn display(self, ctx: &Context) -> impl Display + '_ {
        Displayed {
            ctx,
            value: self,
            print: Printer::print_type,
        }
    }
}

impl Attribute {
    /// Shows the attribute as MLIR's text, with no aliases.
    pub fn display(self, ctx: &Context) -> impl Display + '_ {
        Displayed {
            ctx,
            value: self,
            print: Printer::print_attribute,
        }
    }
}
