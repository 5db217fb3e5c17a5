//! Lays out the tokens of one statement, up to its block.
//!
//! A run that does not fit is cut at its best [`Break`]s, and each piece is laid out in turn. One
//! that has none is opened at its widest brackets.

use std::ops::Range;

use super::gaps::{Break, break_before, has_space};
use super::page::{INDENT, Page, WIDTH};
use crate::outline::{Comment, Kind, Outline};

/// A token, with the gap before it.
struct Unit<'a> {
    text: &'a str,
    has_space: bool,
    line_break: Option<Break>,
    comments: &'a [Comment<'a>],
    /// For an opening bracket, the unit that closes it, and whether it holds branches of a format.
    closed_by: Option<(usize, bool)>,
}

/// The tokens of a statement.
pub struct Run<'a> {
    units: Vec<Unit<'a>>,
    /// For each unit and for the end, the columns and the comments of all before it.
    totals: Vec<(usize, usize)>,
}

impl<'a> Run<'a> {
    /// The comments before the first token are left to the caller.
    pub fn new(outline: &'a Outline<'a>, tokens: Range<usize>) -> Self {
        let (mut run, mut open) = (Self::empty(), Vec::new());
        for at in tokens.clone().filter(|&at| !is_trailing_comma(outline, at)) {
            let (token, is_first) = (&outline.tokens[at], at == tokens.start);
            if token.kind == Kind::Open {
                open.push((run.units.len(), outline.holds_branches(at)));
            } else if let Some((opener, has_branches)) = open.pop_if(|_| token.kind == Kind::Close)
            {
                run.units[opener].closed_by = Some((run.units.len(), has_branches));
            }
            let has_space = !is_first && has_space(outline, at);
            run.add(Unit {
                text: token.text,
                has_space,
                line_break: has_space.then(|| break_before(outline, at)).flatten(),
                comments: if is_first { &[] } else { &token.comments },
                closed_by: None,
            });
        }
        run
    }

    fn empty() -> Self {
        Self {
            units: Vec::new(),
            totals: vec![(0, 0)],
        }
    }

    fn add(&mut self, unit: Unit<'a>) {
        let (columns, comments) = self.totals[self.units.len()];
        let width = usize::from(unit.has_space) + unit.text.chars().count();
        self.totals
            .push((columns + width, comments + unit.comments.len()));
        self.units.push(unit);
    }

    /// Ends the run with a mark that touches the last token.
    pub fn ending_in(mut self, text: &'a str, comments: &'a [Comment<'a>]) -> Self {
        self.add(Unit {
            text,
            has_space: false,
            line_break: None,
            comments,
            closed_by: None,
        });
        self
    }

    /// The run on one line, whatever its width. Its comments are left out.
    pub fn flat(&self) -> String {
        let pieces = self.units.iter();
        pieces
            .flat_map(|unit| [if unit.has_space { " " } else { "" }, unit.text])
            .collect()
    }

    /// Writes the run where the page ends, and leaves `tail` columns after it.
    pub fn write(&self, page: &mut Page, tail: usize) {
        self.lay_out(page, 0..self.units.len(), page.indent() + INDENT, tail);
    }

    fn width(&self, range: &Range<usize>) -> usize {
        self.totals[range.end].0 - self.totals[range.start].0
    }

    fn fits(&self, page: &Page, range: &Range<usize>, tail: usize) -> bool {
        let unused_space = page.is_at_line_start() && self.units[range.start].has_space;
        self.totals[range.end].1 == self.totals[range.start + 1].1
            && page.column() + self.width(range) - usize::from(unused_space) + tail <= WIDTH
    }

    /// The units of a range that are in none of its brackets.
    fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let next = |&at: &usize| {
            let closer = self.units.get(at)?.closed_by;
            Some(closer.map_or(at, |(close, _)| close) + 1)
        };
        std::iter::successors(Some(range.start), next).take_while(move |&at| at < range.end)
    }

    /// What the widest brackets of a range hold, and whether that is branches of a format.
    fn widest_brackets(&self, range: &Range<usize>) -> Option<(Range<usize>, bool)> {
        let brackets = self.outermost(range.clone()).filter_map(|open| {
            let (close, has_branches) = self.units[open].closed_by?;
            (close > open + 1).then_some((open + 1..close, has_branches))
        });
        brackets.max_by_key(|(inside, _)| self.width(inside))
    }

    /// Writes a range whose first unit's comments are written. Further lines start at `hang`.
    fn lay_out(&self, page: &mut Page, range: Range<usize>, hang: usize, tail: usize) {
        if range.is_empty() || self.fits(page, &range, tail) {
            return self.emit(page, range, hang);
        }
        let gaps = self.outermost(range.clone()).skip(1);
        if let Some(best) = gaps.filter_map(|at| self.units[at].line_break).min() {
            return self.cut(page, range, best, hang, tail);
        }
        let Some((inside, has_branches)) = self.widest_brackets(&range) else {
            return self.emit(page, range, hang);
        };
        let starts_line = page.is_at_line_start() && range.start > 0;
        let after = inside.end..range.end;
        self.emit(page, range.start..inside.start, hang);
        let indent = page.indent();
        if has_branches {
            // Each `|` stands under the start of the group, if that starts a line.
            let is_cut = |at: usize| self.units[at].line_break == Some(Break::Branch);
            let is_aligned = starts_line && self.outermost(inside.clone()).skip(1).any(is_cut);
            let hang = if is_aligned {
                indent
            } else {
                hang.max(indent + INDENT)
            };
            self.write_comments(page, inside.start, hang);
            self.lay_out(page, inside, hang, self.width(&after) + tail);
            self.write_comments(page, after.start, hang);
        } else {
            page.break_line(self.units[inside.start].comments, indent + INDENT);
            self.lay_out(page, inside, indent + INDENT, 0);
            page.comments(self.units[after.start].comments, indent + INDENT);
            page.new_line(indent);
        }
        self.emit(page, after, hang);
    }

    fn cut(&self, page: &mut Page, range: Range<usize>, best: Break, hang: usize, tail: usize) {
        let gaps = self.outermost(range.clone()).skip(1);
        let ends = gaps.filter(|&at| self.units[at].line_break == Some(best));
        let (mut start, mut was_broken) = (range.start, false);
        for end in ends.chain([range.end]) {
            let (piece, tail) = (start..end, if end == range.end { tail } else { 0 });
            let comments = self.units[start].comments;
            if start > range.start
                && (best.is_consistent()
                    || best == Break::Comma && was_broken
                    || !comments.is_empty()
                    || !self.can_go_on(page, &piece, best, hang, tail))
            {
                page.break_line(comments, hang);
            }
            let is_nested =
                page.indent() == hang && !best.is_in_sequence() || best == Break::Branch;
            let line = page.line();
            self.lay_out(page, piece, hang + INDENT * usize::from(is_nested), tail);
            (start, was_broken) = (end, page.line() > line);
        }
    }

    /// Whether a piece may start on the last line. One that is too long for any line need not fit.
    fn can_go_on(
        &self,
        page: &Page,
        piece: &Range<usize>,
        best: Break,
        hang: usize,
        tail: usize,
    ) -> bool {
        let gaps = self.outermost(piece.clone()).skip(1);
        let mut breaks = gaps.filter_map(|at| Some((at, self.units[at].line_break?)));
        let first_line_end = match best {
            _ if hang + self.width(piece) + tail <= WIDTH + 1 => None,
            Break::Signature => breaks
                .find(|&(_, kind)| kind == Break::Phrase)
                .map(|(at, _)| at),
            // Its brackets open in any case, so they may as well open here.
            Break::Element | Break::Equals | Break::Annotation if breaks.next().is_none() => {
                let brackets = self.widest_brackets(piece);
                let brackets =
                    brackets.filter(|&(_, has_branches)| best == Break::Element || !has_branches);
                brackets.map(|(inside, _)| inside.start)
            }
            _ => None,
        };
        match first_line_end {
            Some(end) => self.fits(page, &(piece.start..end), 0),
            None => self.fits(page, piece, tail),
        }
    }

    fn write_comments(&self, page: &mut Page, at: usize, hang: usize) {
        if !self.units[at].comments.is_empty() {
            page.break_line(self.units[at].comments, hang);
        }
    }

    /// Writes a range with no line break but those after comments.
    fn emit(&self, page: &mut Page, range: Range<usize>, hang: usize) {
        for at in range.clone() {
            if at > range.start {
                self.write_comments(page, at, hang);
            }
            page.word(self.units[at].has_space, self.units[at].text);
        }
    }
}

fn is_trailing_comma(outline: &Outline<'_>, at: usize) -> bool {
    let token = &outline.tokens[at];
    let ends_list = || match (outline.text(at + 1), token.parent) {
        // Without its comma, `(a,)` may be something else.
        (")", Some(open)) => outline.is_call(open),
        ("]" | ">", Some(_)) | ("{" | ";", None) => true,
        _ => false,
    };
    token.text == "," && token.comments.is_empty() && ends_list()
}
