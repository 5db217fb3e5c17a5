//! Locations, and the errors, warnings and remarks that point at them.
//!
//! Invariant: once located, a diagnostic holds all that it shows, so it outlives
//! its IR; showing one takes time bounded by its message, however long the line.

use std::fmt::{self, Write};
use std::sync::Arc;

use super::source::Sources;
use crate::support::stamp::Stamp;
use crate::{Attribute, Context, LocationKind, Source};

/// How many bytes of a long source line are shown on each side of the caret.
const EXCERPT_REACH: usize = 160;

/// How many callers of inlined code are shown, as in MLIR.
const CALLERS_SHOWN: usize = 10;

/// Where an op or a block argument came from.
///
/// It is cheap to copy, and means something only to the [`Ir`](crate::Ir) that gave it.
/// Compare two with [`Ir::same_location`](crate::Ir::same_location).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Location(pub(crate) LocationRepr);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum LocationRepr {
    #[default]
    Unknown,
    Offset(u32, Stamp),
    Attribute(Attribute),
}

impl Location {
    /// The location that says nothing.
    pub const UNKNOWN: Self = Self(LocationRepr::Unknown);

    /// The location that a location attribute, such as `loc("f":1:2)`, describes. The verifier
    /// refuses one that is made from any other attribute.
    pub const fn from_attribute(location: Attribute) -> Self {
        Self(LocationRepr::Attribute(location))
    }

    /// A place in a file, such as the source of a front end. The line and the column count from 1,
    /// and the column counts bytes.
    ///
    /// An error there shows the line, once [`Ir::add_source`](crate::Ir::add_source) has its text.
    pub fn file(ctx: &Context, name: &str, line: u32, column: u32) -> Self {
        Self::from_attribute(Attribute::file_location(ctx, name, line, column))
    }

    pub(crate) const fn from_offset(offset: u32) -> Self {
        Self(LocationRepr::Offset(offset, Stamp::NOBODY))
    }
}

/// How serious a diagnostic is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The work failed.
    Error,
    /// The work went on, but something looks wrong.
    Warning,
    /// Information.
    Remark,
    /// A detail of another diagnostic.
    Note,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Remark => "remark",
            Self::Note => "note",
        })
    }
}

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// The file's name.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column, in bytes from 1.
    pub column: u32,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// What a diagnostic shows for its location.
#[derive(Clone, Debug)]
enum Place {
    NotLocated,
    Unknown,
    /// A location attribute that holds no file position, as printed.
    Described(String),
    /// The source is there if the position lies in it.
    File(Position, Option<Arc<Source>>),
}

impl Place {
    fn at(position: Position, sources: &Sources) -> Self {
        let source = sources.named(&position.file).cloned();
        Self::File(position, source)
    }
}

/// A message about a place in the IR, with its notes.
///
/// It displays as `FILE:LINE:COLUMN: error: MESSAGE`, the source line and a caret. In inlined code,
/// a note `called from` follows for each caller.
#[derive(Clone, Debug)]
#[must_use = "a diagnostic does nothing until it is returned or reported"]
pub struct Diagnostic(Box<Contents>);

#[derive(Clone, Debug)]
struct Contents {
    severity: Severity,
    location: Location,
    place: Place,
    message: String,
    callers: Vec<Diagnostic>,
    notes: Vec<Diagnostic>,
}

impl Diagnostic {
    fn new(severity: Severity, location: Location, message: String) -> Self {
        Self(Box::new(Contents {
            severity,
            location,
            place: Place::NotLocated,
            message,
            callers: Vec::new(),
            notes: Vec::new(),
        }))
    }

    /// An error at `location`.
    pub fn error(location: Location, message: impl fmt::Display) -> Self {
        Self::new(Severity::Error, location, message.to_string())
    }

    /// A warning at `location`.
    pub fn warning(location: Location, message: impl fmt::Display) -> Self {
        Self::new(Severity::Warning, location, message.to_string())
    }

    /// A remark at `location`.
    pub fn remark(location: Location, message: impl fmt::Display) -> Self {
        Self::new(Severity::Remark, location, message.to_string())
    }

    /// Adds a note that points at a related place.
    pub fn with_note(mut self, location: Location, message: impl fmt::Display) -> Self {
        let note = Self::new(Severity::Note, location, message.to_string());
        self.0.notes.push(note);
        self
    }

    /// How serious it is.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// The message, without position or severity.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The location that it was made with.
    pub fn location(&self) -> Location {
        self.0.location
    }

    /// The first file position in its location.
    ///
    /// The parser, the verifier and the pass manager fill this in for the diagnostics
    /// they return. [`Ir::locate`](crate::Ir::locate) does so for any others.
    pub fn position(&self) -> Option<&Position> {
        match &self.0.place {
            Place::File(position, _) => Some(position),
            _ => None,
        }
    }

    /// Its notes.
    pub fn notes(&self) -> &[Diagnostic] {
        &self.0.notes
    }

    /// In inlined code, a note at each call that led to it, from the innermost out. At most ten.
    ///
    /// They are filled in with [its position](Self::position).
    pub fn callers(&self) -> &[Diagnostic] {
        &self.0.callers
    }

    pub(crate) fn locate(&mut self, ctx: &Context, sources: &Sources) {
        if matches!(self.0.place, Place::NotLocated) {
            self.0.place = place_of(self.0.location, ctx, sources);
            if let LocationRepr::Attribute(location) = self.0.location.0 {
                let callers = call_stack(location, ctx).skip(1).take(CALLERS_SHOWN);
                self.0.callers.extend(callers.map(|(caller, position)| {
                    let caller = Location::from_attribute(caller);
                    let mut note = Self::new(Severity::Note, caller, "called from".to_owned());
                    note.0.place = Place::at(position, sources);
                    note
                }));
            }
        }
        for note in &mut self.0.notes {
            note.locate(ctx, sources);
        }
    }
}

fn place_of(location: Location, ctx: &Context, sources: &Sources) -> Place {
    match (location.0, &sources.parsed) {
        (LocationRepr::Offset(offset, _), Some(source)) => {
            let (line, column) = source.line_and_column(offset);
            let file = source.name().to_owned();
            Place::File(Position { file, line, column }, Some(source.clone()))
        }
        (LocationRepr::Attribute(attribute), _) => match call_stack(attribute, ctx).next() {
            Some((_, position)) => Place::at(position, sources),
            None if attribute == Attribute::unknown_location(ctx) => Place::Unknown,
            None => Place::Described(attribute.display(ctx).to_string()),
        },
        _ => Place::Unknown,
    }
}

/// The file position of a location, then that of each of its callers.
///
/// Of the parts of a fusion, only the first that has a position counts.
fn call_stack(location: Attribute, ctx: &Context) -> impl Iterator<Item = (Attribute, Position)> {
    // With a later part of a fusion goes the count of positions that were found before the fusion.
    let (mut pending, mut found) = (vec![(location, None)], 0_usize);
    std::iter::from_fn(move || {
        while let Some((location, found_before)) = pending.pop() {
            if found_before.is_some_and(|before| before != found) {
                continue;
            }
            match location.as_location(ctx)? {
                &LocationKind::File {
                    file, line, column, ..
                } => {
                    let file = String::from_utf8_lossy(file.as_bytes(ctx)?).into_owned();
                    found += 1;
                    return Some((location, Position { file, line, column }));
                }
                LocationKind::Name { child, .. } => {
                    pending.extend(child.map(|child| (child, None)))
                }
                LocationKind::CallSite { callee, caller } => {
                    pending.extend([(*caller, None), (*callee, None)]);
                }
                LocationKind::Fused { locations, .. } => {
                    pending.extend(locations.iter().rev().map(|&part| (part, Some(found))));
                }
                LocationKind::Unknown => {}
            }
        }
        None
    })
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (severity, message) = (self.severity(), self.message());
        match &self.0.place {
            Place::NotLocated | Place::Unknown => write!(f, "<unknown>:0: {severity}: {message}")?,
            Place::Described(place) => write!(f, "<unknown>:0: {severity}: {place}: {message}")?,
            Place::File(position, source) => {
                write!(f, "{position}: {severity}: {message}")?;
                if let Some(line) = source.as_ref().and_then(|text| text.line(position.line)) {
                    write_excerpt(f, line, position.column)?;
                }
            }
        }
        let mut notes = self.callers().iter().chain(self.notes());
        notes.try_for_each(|note| write!(f, "\n{note}"))
    }
}

/// Writes the part of `line` around `column`, and a caret under that column.
fn write_excerpt(f: &mut fmt::Formatter<'_>, line: &[u8], column: u32) -> fmt::Result {
    let caret = (column.saturating_sub(1) as usize).min(line.len());
    // A UTF-8 character has at most three bytes after its first.
    let character_start = |at: usize| {
        let continues = |at: &usize| line.get(*at).is_some_and(|byte| byte & 0xC0 == 0x80);
        let mut candidates = (at.saturating_sub(3)..=at).rev();
        candidates.find(|at| !continues(at)).unwrap_or(at)
    };
    let start = character_start(caret.saturating_sub(EXCERPT_REACH));
    let end = character_start((caret + EXCERPT_REACH).min(line.len())).max(caret);

    let before = shown(if start > 0 { "..." } else { "" }, &line[start..caret]);
    let after = shown("", &line[caret..end]);
    let ellipsis = if end < line.len() { "..." } else { "" };
    write!(f, "\n{before}{after}{ellipsis}\n")?;
    for character in before.chars() {
        match character {
            '\t' => f.write_char('\t')?,
            _ => {
                let width = unicode_width::UnicodeWidthChar::width(character).unwrap_or(1);
                write!(f, "{:width$}", "")?;
            }
        }
    }
    f.write_char('^')
}

/// Source text as a terminal may safely show it.
fn shown(prefix: &str, bytes: &[u8]) -> String {
    let is_unprintable = |character: char| character.is_control() && character != '\t';
    prefix.to_owned() + &String::from_utf8_lossy(bytes).replace(is_unprintable, "\u{FFFD}")
}

impl std::error::Error for Diagnostic {}

/// Diagnostics in the order they were reported. They display one after another.
#[derive(Clone, Default)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    /// An empty list.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds one at the end.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.0.push(diagnostic);
    }

    /// Whether any of them is an error.
    pub fn has_errors(&self) -> bool {
        self.iter().any(|entry| entry.severity() == Severity::Error)
    }

    /// Fails with these diagnostics if any of them is an error.
    pub fn into_result(self) -> Result<(), Self> {
        if self.has_errors() { Err(self) } else { Ok(()) }
    }

    pub(crate) fn iter_mut(&mut self) -> std::slice::IterMut<'_, Diagnostic> {
        self.0.iter_mut()
    }

    /// Turns each location into what is shown for it.
    pub(crate) fn located(mut self, ctx: &Context, sources: &Sources) -> Self {
        self.iter_mut().for_each(|entry| entry.locate(ctx, sources));
        self
    }
}

impl std::ops::Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        self.0.extend(diagnostics);
    }
}

impl FromIterator<Diagnostic> for Diagnostics {
    fn from_iter<I: IntoIterator<Item = Diagnostic>>(diagnostics: I) -> Self {
        Self(diagnostics.into_iter().collect())
    }
}

impl IntoIterator for Diagnostics {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a Diagnostics {
    type Item = &'a Diagnostic;
    type IntoIter = std::slice::Iter<'a, Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.iter().enumerate() {
            let separator = if index == 0 { "" } else { "\n" };
            write!(f, "{separator}{diagnostic}")?;
        }
        Ok(())
    }
}

// The same as `Display`, because `unwrap` and a failing `main` show this one.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Diagnostics {}
