//! Reads the shell syntax of a `RUN:` line.
//!
//! Invariant: a path is substituted into a word that is already split off, so it stays one word.

use std::path::Path;

/// What `%s` and the like stand for.
pub(super) struct Paths<'a> {
    pub(super) file: &'a Path,
    /// A folder for this test alone.
    pub(super) scratch: &'a Path,
}

/// When a pipeline runs, by how the one before it ended.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum When {
    #[default]
    Always,
    AfterSuccess,
    AfterFailure,
}

#[derive(Default)]
pub(super) struct Pipeline {
    pub(super) when: When,
    pub(super) commands: Vec<Command>,
}

#[derive(Default)]
pub(super) struct Command {
    pub(super) words: Vec<String>,
    pub(super) input: Option<String>,
    pub(super) output: Target,
    /// `None` if the errors are only shown when the test fails.
    pub(super) errors: Option<Target>,
}

#[derive(Clone, Default, PartialEq)]
pub(super) enum Target {
    #[default]
    Pipe,
    File(String),
    EndOfFile(String),
}

/// Longer ones come before their prefixes.
const OPERATORS: [&str; 12] = [
    "2>&1", "2>>", "2>", "1>", "&>", "&&", "||", ">>", ">", "<", "|", ";",
];

pub(super) fn parse(line: &str, paths: &Paths<'_>) -> Result<Vec<Pipeline>, String> {
    let (mut pipelines, mut pipeline) = (Vec::new(), Pipeline::default());
    let mut command = Command::default();
    for (operator, text) in pieces(line)? {
        let words = shlex::split(text).ok_or("a quote is not closed")?;
        let mut words = words.iter().map(|word| paths.substitute(word));
        let mut file = || {
            words
                .next()
                .ok_or(format!("expected a file after `{operator}`"))
        };
        match operator {
            "" => {}
            "<" => command.input = Some(file()?),
            ">" | "1>" => command.output = Target::File(file()?),
            ">>" => command.output = Target::EndOfFile(file()?),
            "2>" => command.errors = Some(Target::File(file()?)),
            "2>>" => command.errors = Some(Target::EndOfFile(file()?)),
            "2>&1" => command.errors = Some(command.output.clone()),
            "&>" => {
                command.output = Target::File(file()?);
                command.errors = Some(command.output.clone());
            }
            "|" => pipeline.commands.push(std::mem::take(&mut command)),
            _ => {
                pipeline.commands.push(std::mem::take(&mut command));
                pipelines.push(std::mem::take(&mut pipeline));
                pipeline.when = match operator {
                    "&&" => When::AfterSuccess,
                    "||" => When::AfterFailure,
                    _ => When::Always,
                };
            }
        }
        command.words.extend(words);
    }
    pipeline.commands.push(command);
    pipelines.push(pipeline);
    Ok(pipelines)
}

/// Each operator outside of quotes, with the text up to the next. The first is empty.
fn pieces(line: &str) -> Result<Vec<(&str, &str)>, String> {
    let (mut pieces, mut operator, mut start) = (Vec::new(), "", 0);
    let (bytes, mut quote, mut at) = (line.as_bytes(), None, 0);
    while let Some(&byte) = bytes.get(at) {
        let is_in_word =
            byte.is_ascii_digit() && at > start && !bytes[at - 1].is_ascii_whitespace();
        let next = OPERATORS
            .into_iter()
            .find(|next| bytes[at..].starts_with(next.as_bytes()));
        match (quote, byte, next) {
            (None | Some(b'"'), b'\\', _) => at += 1,
            (Some(open), ..) => quote = quote.filter(|_| byte != open),
            (None, b'"' | b'\'', _) => quote = Some(byte),
            (None, _, Some(next)) if !is_in_word => {
                pieces.push((operator, &line[start..at]));
                (operator, start) = (next, at + next.len());
                at = start - 1;
            }
            (None, b'&' | b'`' | b'$', _) => {
                return Err(format!(
                    "the shell's `{}` is not supported",
                    char::from(byte)
                ));
            }
            _ => {}
        }
        at += 1;
    }
    pieces.push((operator, &line[start..]));
    Ok(pieces)
}

impl Paths<'_> {
    fn substitute(&self, word: &str) -> String {
        let (mut result, mut rest) = (String::new(), word);
        while let Some((before, after)) = rest.split_once('%') {
            let value = match after.bytes().next() {
                Some(b's') => Some(self.file.to_owned()),
                Some(b'S' | b'p') => self.file.parent().map(Path::to_owned),
                Some(b't') => Some(self.scratch.join("t")),
                Some(b'T') => Some(self.scratch.to_owned()),
                Some(b'%') => Some("%".into()),
                _ => None,
            };
            rest = &after[usize::from(value.is_some())..];
            result += before;
            result += &value.unwrap_or_else(|| "%".into()).to_string_lossy();
        }
        result + rest
    }
}
