//! Compares diagnostics with the `expected-error {{...}}` comments of `--verify-diagnostics`.
//!
//! Invariant: every diagnostic and note that no comment expects, and every comment that nothing
//! meets or that cannot be read, comes back as an error.

use std::sync::Arc;

use hashbrown::HashMap;
use memchr::memmem;
use regex_lite::Regex;

use super::flags::Expected;
use crate::core::source::Sources;
use crate::{Context, Diagnostic, Diagnostics, Location, Severity, Source};

const PREFIX: &str = "expected-";
const SEVERITIES: [(&str, Severity); 4] = [
    ("error", Severity::Error),
    ("warning", Severity::Warning),
    ("remark", Severity::Remark),
    ("note", Severity::Note),
];

/// The line that a comment speaks of.
#[derive(Clone, Copy)]
enum Target {
    Relative(i64),
    Above,
    Below,
    /// A diagnostic with no position in a file.
    Unknown,
}

struct Expectation {
    severity: Severity,
    target: Target,
    text: String,
    pattern: Option<Regex>,
    location: Location,
    met: bool,
}

impl Expectation {
    fn matches(&self, message: &str) -> bool {
        match &self.pattern {
            Some(pattern) => pattern.is_match(message),
            None => message.contains(&self.text),
        }
    }
}

/// The expectations of one file or chunk.
pub(crate) struct Expectations {
    source: Arc<Source>,
    all: Vec<Expectation>,
    /// Indices into `all`. The key of `@unknown` is `None`.
    by_line: HashMap<Option<i64>, Vec<usize>>,
    errors: Diagnostics,
    which: Expected,
}

impl Expectations {
    pub(crate) fn read(source: &Source, which: Expected) -> Self {
        let mut found = Expectations {
            source: Arc::new(source.clone()),
            all: Vec::new(),
            by_line: HashMap::new(),
            errors: Diagnostics::new(),
            which,
        };
        let prefix = memmem::Finder::new(PREFIX);
        let first_line = i64::from(source.first_line());
        let (mut start, mut last_plain_line) = (0, first_line);
        let mut for_next_plain_line = Vec::new();
        for (line, text) in (first_line..).zip(source.bytes().split(|&byte| byte == b'\n')) {
            let comment = prefix.find_iter(text).find_map(|column| {
                let location = Location::from_offset((start + column) as u32);
                read_comment(&text[column + PREFIX.len()..], location)
            });
            start += text.len() + 1;
            match comment {
                None => {
                    last_plain_line = line;
                    if !for_next_plain_line.is_empty() {
                        found.on_line(Some(line)).append(&mut for_next_plain_line);
                    }
                }
                Some(Err(error)) => found.errors.push(error),
                Some(Ok(expectation)) => {
                    let index = found.all.len();
                    match expectation.target {
                        Target::Relative(distance) => found.on_line(Some(line + distance)),
                        Target::Above => found.on_line(Some(last_plain_line)),
                        Target::Below => &mut for_next_plain_line,
                        Target::Unknown => found.on_line(None),
                    }
                    .push(index);
                    found.all.push(expectation);
                }
            }
        }
        found
    }

    fn on_line(&mut self, line: Option<i64>) -> &mut Vec<usize> {
        self.by_line.entry(line).or_default()
    }

    /// The differences between `actual` and what was expected.
    pub(crate) fn compare(mut self, actual: &Diagnostics, ctx: &Context) -> Diagnostics {
        for diagnostic in actual {
            self.meet(diagnostic);
            diagnostic.notes().iter().for_each(|note| self.meet(note));
        }
        for Expectation {
            severity,
            text,
            location,
            met,
            ..
        } in &self.all
        {
            if !met {
                let message = format!("expected {severity} \"{text}\" was not produced");
                self.errors.push(Diagnostic::error(*location, message));
            }
        }
        self.errors.located(ctx, &Sources::of(&self.source))
    }

    fn meet(&mut self, diagnostic: &Diagnostic) {
        let (severity, message) = (diagnostic.severity(), diagnostic.message());
        let candidates = match diagnostic.position() {
            Some(position) if position.file != self.source.name() => None,
            position => self
                .by_line
                .get(&position.map(|position| i64::from(position.line))),
        };
        let matching = || {
            let indices = candidates.into_iter().flatten().copied();
            indices.filter(|&index| self.all[index].matches(message))
        };
        // Among equals one that is not met yet comes first, so that two comments can expect the
        // same message twice.
        let best = matching().min_by_key(|&index| {
            let expectation = &self.all[index];
            (expectation.severity != severity, expectation.met)
        });
        match best.map(|index| &mut self.all[index]) {
            Some(expectation) if expectation.severity == severity => expectation.met = true,
            Some(Expectation {
                severity: expected,
                location,
                ..
            }) => {
                let message =
                    format!("'{severity}' diagnostic emitted when expecting a '{expected}'");
                self.errors.push(Diagnostic::error(*location, message));
            }
            None if self.which == Expected::Some => {}
            None => {
                let message = format!("unexpected {severity}: {message}");
                self.errors
                    .push(Diagnostic::error(diagnostic.location(), message));
            }
        }
    }
}

/// Reads what follows `expected-`, unless it is only prose.
fn read_comment(text: &[u8], location: Location) -> Option<Result<Expectation, Diagnostic>> {
    let (rest, severity) = SEVERITIES
        .iter()
        .find_map(|&(word, severity)| Some((text.strip_prefix(word.as_bytes())?, severity)))?;
    let (rest, is_pattern) = rest
        .strip_prefix(b"-re")
        .map_or((rest, false), |rest| (rest, true));
    let rest = rest.trim_ascii();
    if !rest.starts_with(b"@") && !rest.starts_with(b"{{") {
        return None;
    }
    let rest = String::from_utf8_lossy(rest);
    let (target, body) = rest.split_once("{{")?;
    let expectation = read_target(target.trim()).and_then(|target| {
        let text = body
            .strip_suffix("}}")
            .ok_or("an expectation must end its line with `}}`")?;
        let pattern = is_pattern.then(|| compile_pattern(text)).transpose()?;
        Ok(Expectation {
            severity,
            target,
            text: text.to_owned(),
            pattern,
            location,
            met: false,
        })
    });
    Some(expectation.map_err(|message| Diagnostic::error(location, message)))
}

fn read_target(text: &str) -> Result<Target, String> {
    match text {
        "" => Ok(Target::Relative(0)),
        "@above" => Ok(Target::Above),
        "@below" => Ok(Target::Below),
        "@unknown" => Ok(Target::Unknown),
        _ => text
            .strip_prefix('@')
            .filter(|distance| distance.starts_with(['+', '-']))
            .and_then(|distance| distance.parse::<i32>().ok())
            .map(|distance| Target::Relative(distance.into()))
            .ok_or_else(|| {
                format!("expected `@+N`, `@-N`, `@above`, `@below` or `@unknown`, found `{text}`")
            }),
    }
}

/// Compiles text in which only the parts between `{{` and `}}` are regular expressions.
fn compile_pattern(mut text: &str) -> Result<Regex, String> {
    let mut pattern = String::new();
    while let Some((literal, rest)) = text.split_once("{{") {
        let end = rest
            .find("}}")
            .ok_or("found start of regex with no end '}}'")?;
        // In `{{a{2}}}` the first brace belongs to the expression.
        let end = end + rest[end..].bytes().take_while(|&byte| byte == b'}').count() - 2;
        pattern += &format!("{}({})", regex_lite::escape(literal), &rest[..end]);
        text = &rest[end + 2..];
    }
    pattern += &regex_lite::escape(text);
    Regex::new(&pattern).map_err(|error| format!("invalid regex: {error}"))
}
