//! Parses a chunk, and gets past the ops that cannot be read here.
//!
//! Such an op needs a Rust hook, or its spec has errors. An unregistered op takes its place, whose
//! results get the types that their uses ask for, and the chunk is parsed again.

use std::ops::Range;
use std::sync::Arc;

use ods_ir::{Diagnostic, Diagnostics, Ir, OpId};

use super::chunk::Chunk;
use super::dialects::Dialects;
use crate::lsp::positions::Lines;

/// How often one chunk is parsed at most, and how many bytes in all before the last time.
const MAX_ROUNDS: usize = 200;
const MAX_BYTES: usize = 8 << 20;

/// How the type of a stand-in's result starts, until a use tells it. Two numbers follow.
const UNKNOWN: &str = "!unchecked.type<";

/// An op that is not checked.
pub struct Skipped {
    /// The token of its name, and the one after its last.
    pub tokens: Range<usize>,
    pub reason: String,
    types: Vec<String>,
}

/// What came of a chunk.
pub struct Reading {
    pub skipped: Vec<Skipped>,
    pub outcome: Result<(Ir, OpId), Diagnostics>,
    /// If the error is no fault of the text, why it is none.
    pub excuse: Option<String>,
}

/// Parses a chunk. Without its `loc(...)`, each op and argument is located at its text.
pub fn read(
    dialects: &Dialects,
    chunk: &Chunk<'_>,
    lines: &Lines<'_>,
    keeps_locations: bool,
) -> Reading {
    let mut skipped = Vec::<Skipped>::new();
    let mut rounds = MAX_ROUNDS.min(MAX_BYTES / (chunk.text.len() + 1));
    loop {
        let locations = chunk.trailing_locations().take_while(|_| !keeps_locations);
        let edits = skipped.iter().map(|op| op.stand_in(chunk));
        let source = chunk.edited(
            edits
                .chain(locations.map(|at| (at, String::new())))
                .collect(),
        );
        let outcome = Ir::parse(Arc::clone(&dialects.context), source);
        let error = outcome.as_ref().err().and_then(|errors| errors.first());
        let excuse = error.and_then(|error| excuse(dialects, error));
        let is_mended = error.zip(excuse.as_ref()).is_some_and(|(error, reason)| {
            rounds > 0
                && (learn_type(&mut skipped, error).is_some()
                    || skip(&mut skipped, chunk, lines, error, reason).is_some())
        });
        if !is_mended {
            return Reading {
                skipped,
                outcome,
                excuse,
            };
        }
        rounds -= 1;
    }
}

fn excuse(dialects: &Dialects, error: &Diagnostic) -> Option<String> {
    let message = error.message();
    let is_missing =
        |name: &&String| message.contains(&format!(" not found for custom op '{name}."));
    let is_unknown = |name: &String| {
        message.starts_with(&format!("custom op '{name}.")) && message.contains("' is unknown")
            || message.starts_with(&format!("unregistered operation '{name}."))
    };
    if error.needs_hook() {
        Some("it needs a `custom<>` hook in Rust to parse".to_owned())
    } else if dialects.incomplete.iter().any(is_unknown) {
        Some("it is not in its spec, but may be defined in Rust".to_owned())
    } else if message.contains(UNKNOWN) {
        Some("it uses a value of an op that is not checked".to_owned())
    } else {
        let name = dialects.broken.iter().find(is_missing)?;
        Some(format!("the spec of `{name}` has errors"))
    }
}

/// Reads from a clash between a use and a stand-in what type the result has.
fn learn_type(skipped: &mut [Skipped], error: &Diagnostic) -> Option<()> {
    let (before, numbers) = error.message().rsplit_once(&format!("'{UNKNOWN}"))?;
    let (op, result) = numbers.strip_suffix(">'")?.split_once(',')?;
    let wanted = match before.split_once("prior uses: '") {
        Some((_, wanted)) => wanted.strip_suffix("' vs ")?,
        None => error
            .notes()
            .first()?
            .message()
            .split_once('\'')?
            .1
            .strip_suffix('\'')?,
    };
    let types = &mut skipped.get_mut(op.parse::<usize>().ok()?)?.types;
    wanted.clone_into(types.get_mut(result.parse::<usize>().ok()?)?);
    Some(())
}

/// Adds the innermost op that has the error.
fn skip(
    skipped: &mut Vec<Skipped>,
    chunk: &Chunk<'_>,
    lines: &Lines<'_>,
    error: &Diagnostic,
    reason: &str,
) -> Option<()> {
    let position = error.position()?;
    let offset = lines.offset_in_ir(position.line, position.column);
    // A hook that is last in its format is missed only at the token after the op.
    let culprit = chunk.token_at(offset.saturating_sub(usize::from(error.needs_hook())))?;
    let mut names = (0..=culprit)
        .rev()
        .filter(|&at| is_op_name(chunk, at, error.message()));
    let tokens =
        names.find_map(|name| Some(name..end_of_op(chunk, name)).filter(|op| op.end > culprit))?;
    let count: usize = chunk
        .results_before(tokens.start)
        .iter()
        .map(|(_, count)| count.min(&4096))
        .sum();
    let number = skipped.len();
    skipped.iter().all(|known| known.tokens != tokens).then(|| {
        skipped.push(Skipped {
            tokens,
            reason: reason.to_owned(),
            types: (0..count)
                .map(|result| format!("{UNKNOWN}{number},{result}>"))
                .collect(),
        });
    })
}

/// The first token of the op with this name.
fn start_of_op(chunk: &Chunk<'_>, name: usize) -> usize {
    chunk
        .results_before(name)
        .first()
        .map_or(name, |&(first, _)| first)
}

fn is_op_name(chunk: &Chunk<'_>, at: usize, message: &str) -> bool {
    let token = &chunk.tokens[at];
    let is_name = match token.is_word() {
        true => token.text.contains('.') || message.contains(&format!(".{}'", token.text)),
        false => token.text.starts_with('"') && chunk.text(at + 1) == "(",
    };
    is_name && {
        let start = start_of_op(chunk, at);
        chunk.tokens[start].indent.is_some() || matches!(chunk.text_before(start), "{" | ":")
    }
}

/// An op ends with its region, or at a line that is indented no further than its own.
fn end_of_op(chunk: &Chunk<'_>, name: usize) -> usize {
    let indent = chunk.tokens[..=name]
        .iter()
        .rev()
        .find_map(|token| token.indent);
    let mut end = name + 1;
    while let Some(token) = chunk.tokens.get(end)
        && token.partner >= end
        && token.indent.is_none_or(|own| Some(own) > indent)
    {
        end = token.partner + 1;
    }
    end
}

impl Skipped {
    fn stand_in(&self, chunk: &Chunk<'_>) -> (Range<usize>, String) {
        let (first, last) = (
            &chunk.tokens[self.tokens.start],
            &chunk.tokens[self.tokens.end - 1],
        );
        let text = format!("\"unchecked.op\"() : () -> ({})", self.types.join(", "));
        (first.start..last.offsets().end, text)
    }

    /// Whether the ops around it may need it to be what it is: a terminator, or a symbol.
    pub fn bears_on_others(&self, chunk: &Chunk<'_>) -> bool {
        let next = chunk.text(self.tokens.end);
        let inside = &chunk.tokens[self.tokens.clone()];
        next.starts_with(['}', '^']) || inside.iter().any(|token| token.text.starts_with('@'))
    }
}
