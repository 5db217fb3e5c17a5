//! Reads a long run of independent ops, such as a module's functions, on several threads.
//!
//! Where an op starts is guessed from the indentation. Each thread reads a piece of the text into an
//! arena of its own, and the pieces are joined in order.
//!
//! Invariant: a piece is taken only if it starts where reading stands, has no error, and shares no
//! name with the rest of the file. Anything else is read in turn, so the IR and the errors are
//! those of one thread.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::trailing::Waiting;
use super::{Checkpoint, OpParser, ParseResult, Parser, TokenKind};
use crate::support::threads;
use crate::{BlockId, Ir};

/// The least bytes in a piece, and in what a block must have shown to be worth splitting.
const PIECE_SIZE: usize = 128 << 10;

/// A longer op is read in place, because a piece is in memory twice while it is joined.
const MAX_PIECE_SIZE: usize = 8 << 20;

/// The least text that repays starting threads.
const LEAST_RUN: usize = 4 * PIECE_SIZE;

/// How many runs of a file may end early, or waste more than they read, before no more are tried.
pub(super) const MAX_MISSES: usize = 8;

/// Joining is serial, and keeps up with about this many threads.
const MAX_THREADS: usize = 8;

/// How much of the file a parser answers for.
pub(super) struct Reach {
    /// No op may start after this offset.
    last_offset: usize,
    /// Whether more was needed. The error alone would not tell, because a hook may drop it.
    is_exceeded: bool,
}

impl Reach {
    pub(super) const WHOLE_FILE: Self = Self::up_to(usize::MAX);

    const fn up_to(last_offset: usize) -> Self {
        Self {
            last_offset,
            is_exceeded: false,
        }
    }
}

/// The ops of a piece, and what reading them would have done to the parser.
struct Piece {
    start: usize,
    end: Checkpoint,
    ir: Ir,
    expanded: u64,
    deepest_region: Option<u32>,
    waiting_locations: Vec<Waiting>,
}

impl<'a> OpParser<'a> {
    /// Reads at least one op of `block`, whose ops have been read one by one from `*since` on.
    #[inline]
    pub(super) fn parse_some_ops(&mut self, block: BlockId, since: &mut usize) -> ParseResult {
        if self.offset() > self.reach.last_offset {
            return self.require_whole_file();
        }
        self.parse_op(block)?;
        if self.offset() - *since >= PIECE_SIZE {
            self.parse_pieces(block);
            *since = self.offset();
        }
        Ok(())
    }

    #[cold]
    fn parse_pieces(&mut self, block: BlockId) {
        let (text, start) = (self.source(), self.offset());
        let is_promising = self.misses_left > 0
            && text.len() - start >= LEAST_RUN
            && self.at_unnamed_op()
            && !self.context().keeps_value_names
            && self.scopes.has_no_values();
        if !is_promising || self.context().thread_count() == 1 {
            return;
        }
        let read = Pieces::new(text, start).map_or(0, |pieces| self.parse_run(block, pieces));
        let joined = self.offset() - start;
        self.misses_left -= usize::from(joined < LEAST_RUN.max(read / 2));
    }

    fn at_unnamed_op(&self) -> bool {
        self.at(TokenKind::BareIdentifier) || self.at(TokenKind::String)
    }

    /// Returns how many bytes the threads have read, whether they were joined or not.
    fn parse_run(&mut self, block: BlockId, pieces: Pieces<'a>) -> usize {
        let (context, model) = (Arc::clone(self.ir.context()), self.fork());
        let place = (self.default_dialect, self.outer_dialect, self.region_depth);
        // Arenas go round, so that their memory is touched for the first time only once.
        let spare = Mutex::new(Vec::new());
        let spare = || spare.lock().unwrap_or_else(PoisonError::into_inner);
        let empty = || spare().pop().unwrap_or_else(|| Ir::new(context.clone()));
        let read = AtomicUsize::new(0);
        let (thread_count, mut joined) = (context.thread_count().min(MAX_THREADS), self.offset());
        threads::in_order(
            pieces,
            thread_count,
            |queue| {
                let mut ir = Ir::new(context.clone());
                let mut reader = OpParser::new(model.fork(), &mut ir);
                (reader.default_dialect, reader.outer_dialect) = (place.0, place.1);
                (reader.region_depth, reader.misses_left) = (place.2, 0);
                // An error leaves the reader in no state to go on, and ends the run anyway.
                let mut has_failed = false;
                queue.serve(|range| {
                    let start = (!has_failed).then_some(range.start)?;
                    let piece = reader.parse_piece(range, empty);
                    read.fetch_add(reader.offset().saturating_sub(start), Ordering::Relaxed);
                    has_failed = piece.is_none();
                    piece
                });
            },
            |piece| match piece.and_then(|piece| self.join(piece, block)) {
                Some(emptied) => {
                    // Near the end no piece will need it, and the IR is at its largest.
                    if self.source().len() - self.offset() > thread_count * (self.offset() - joined)
                    {
                        spare().push(emptied);
                    }
                    joined = self.offset();
                    ControlFlow::Continue(())
                }
                None => ControlFlow::Break(()),
            },
        );
        read.into_inner()
    }

    /// Reads the ops that start in `range`, up to the first that is no business of a piece.
    fn parse_piece(&mut self, range: Range<usize>, empty: impl FnOnce() -> Ir) -> Option<Piece> {
        *self.ir = empty();
        self.resume_at(range.start);
        self.reach = Reach::up_to(range.start + MAX_PIECE_SIZE);
        self.aliases.restart(range.len());
        let block = self.ir.create_block();
        let outer = self.scopes.enter(false);
        while self.offset() < range.end && self.at_unnamed_op() {
            self.parse_op(block).ok()?;
        }
        self.finish_values().ok()?;
        self.leave_scope(outer).ok()?;
        if self.reach.is_exceeded {
            return None;
        }
        Some(Piece {
            start: range.start,
            end: self.checkpoint(),
            expanded: self.aliases.expanded()?,
            ir: std::mem::replace(self.ir, Ir::new(Arc::clone(self.ir.context()))),
            deepest_region: self.deepest_region.take(),
            waiting_locations: std::mem::take(&mut self.waiting_locations),
        })
    }

    /// Takes `piece` as read, if it comes next, and gives its emptied arena back.
    fn join(&mut self, mut piece: Piece, block: BlockId) -> Option<Ir> {
        if piece.start != self.offset() || !self.aliases.try_add(piece.expanded) {
            return None;
        }
        let shift = self.ir.absorb(&mut piece.ir, block);
        let waiting = piece.waiting_locations.into_iter();
        self.waiting_locations
            .extend(waiting.map(|waiting| waiting.shifted(&shift)));
        self.deepest_region = self.deepest_region.or(piece.deepest_region);
        self.rewind(piece.end);
        Some(piece.ir)
    }
}

impl Parser<'_> {
    /// Gives up if this parser reads only a piece.
    #[cold]
    pub(super) fn require_whole_file(&mut self) -> ParseResult {
        if self.reach.last_offset == Reach::WHOLE_FILE.last_offset {
            return Ok(());
        }
        self.reach.is_exceeded = true;
        Err(self.error("this needs the whole file"))
    }

    /// A parser of the same text that knows the same aliases.
    fn fork(&self) -> Self {
        Self {
            aliases: self.aliases.clone(),
            later_aliases: self.later_aliases.fork(),
            depth: self.depth,
            file: self.file,
            ..Self::of_text(self.ctx, self.bytes, self.valid_text)
        }
    }
}

/// Divides text at lines that are indented like its first, and start as an op without results does.
struct Pieces<'a> {
    text: &'a [u8],
    indentation: &'a [u8],
    start: usize,
}

impl<'a> Pieces<'a> {
    /// `None` if `start` is not where the text of a line starts.
    fn new(text: &'a [u8], start: usize) -> Option<Self> {
        let line = text[..start]
            .iter()
            .rposition(|byte| !b" \t".contains(byte))?;
        (text[line] == b'\n').then(|| Self {
            text,
            indentation: &text[line + 1..start],
            start,
        })
    }
}

impl Iterator for Pieces<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        let rest = self
            .text
            .get(self.start..)
            .filter(|rest| !rest.is_empty())?;
        let searched = rest.get(PIECE_SIZE..rest.len().min(MAX_PIECE_SIZE));
        let mut breaks = memchr::memchr_iter(b'\n', searched.unwrap_or_default());
        let next_op = breaks.find_map(|at| {
            let line = rest[PIECE_SIZE + at + 1..].strip_prefix(self.indentation)?;
            let first = line.first()?;
            (first.is_ascii_alphabetic() || *first == b'"').then(|| rest.len() - line.len())
        });
        let length = next_op.or((rest.len() <= MAX_PIECE_SIZE).then_some(rest.len()))?;
        self.start += length;
        Some(self.start - length..self.start)
    }
}
