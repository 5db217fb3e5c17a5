//! A pass's options, and the text that sets them.
//!
//! Invariant: an option is a field of the pass, so it has the field's type and default.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::registry::OptionInfo;
use super::{Pass, PipelineError};
use crate::support::suggest::closest;

trait Field {
    fn set(&mut self, text: &str) -> Result<(), String>;
    fn show(&self) -> String;
}

impl<T: FromStr<Err: Display> + Display> Field for &mut T {
    fn set(&mut self, text: &str) -> Result<(), String> {
        **self = text.parse().map_err(|error: T::Err| error.to_string())?;
        Ok(())
    }

    fn show(&self) -> String {
        self.to_string()
    }
}

/// A field of a pass that text can set, as in `NAME{option=value}`.
pub struct PassOption<'a> {
    name: &'static str,
    description: &'static str,
    is_flag: bool,
    field: Box<dyn Field + 'a>,
}

impl<'a> PassOption<'a> {
    /// Offers `field` under `name`. It may have any type that parses from a string and
    /// displays. A `bool` is also set by its bare name, and by `0` and `1`.
    pub fn new<T>(name: &'static str, description: &'static str, field: &'a mut T) -> Self
    where
        T: FromStr<Err: Display> + Display + 'static,
    {
        Self {
            name,
            description,
            is_flag: (&*field as &dyn std::any::Any).is::<bool>(),
            field: Box::new(field),
        }
    }

    pub(super) fn info(&self) -> OptionInfo {
        OptionInfo {
            name: self.name,
            description: self.description,
            default: self.field.show(),
        }
    }

    fn set(&mut self, text: Option<&str>) -> Result<(), String> {
        match (self.is_flag, text) {
            (true, None | Some("1" | "True" | "TRUE")) => self.field.set("true"),
            (true, Some("0" | "False" | "FALSE")) => self.field.set("false"),
            (false, None) => Err(format!("write `{}=VALUE`", self.name)),
            (_, Some(text)) => self.field.set(text),
        }
    }
}

impl fmt::Debug for PassOption<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.name, self.field.show())
    }
}

/// Sets options from text such as `a=1 b c="x y"`.
pub(super) fn configure(pass: &mut dyn Pass, text: &str) -> Result<(), PipelineError> {
    let pass_name = pass.name();
    let mut options = pass.options();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let Some(end) = end_of_item(rest, |byte| byte.is_ascii_whitespace()) else {
            let message =
                format!("the options of `{pass_name}` have a quote or a brace that is not closed");
            return Err(PipelineError::new(message));
        };
        let item = &rest[..end];
        rest = rest[end..].trim_start();
        let (name, value) = match item.split_once('=') {
            Some((name, value)) => (name, Some(unquote(value))),
            None => (item, None),
        };
        let Some(option) = options.iter_mut().find(|option| option.name == name) else {
            let names: Vec<&str> = options.iter().map(|option| option.name).collect();
            let help = match closest(name, names.iter().copied()) {
                Some(closest) => format!("did you mean `{closest}`?"),
                None if names.is_empty() => "it has none".to_owned(),
                None => format!("it has `{}`", names.join("`, `")),
            };
            return Err(PipelineError::new(format!(
                "pass `{pass_name}` has no option `{name}`; {help}"
            )));
        };
        option.set(value).map_err(|reason| {
            PipelineError::new(format!(
                "invalid option `{item}` of pass `{pass_name}`: {reason}"
            ))
        })?;
    }
    Ok(())
}

/// The pass's name, with the text that gives its options their values.
pub(super) fn text_of(pass: &mut dyn Pass) -> String {
    let name = pass.name();
    let options = pass.options();
    let options = options.iter().map(|option| {
        let value = option.field.show();
        let is_plain = !value.contains(|c: char| c.is_whitespace() || "\"'{}".contains(c));
        let (open, close) = match value.contains('"') {
            _ if is_plain => ("", ""),
            false => ("\"", "\""),
            true if !value.contains('\'') => ("'", "'"),
            true => ("{", "}"),
        };
        format!("{}={open}{value}{close}", option.name)
    });
    match Vec::from_iter(options).join(" ") {
        none if none.is_empty() => name.to_owned(),
        options => format!("{name}{{{options}}}"),
    }
}

/// The offset of the first byte outside quotes and braces that `is_end` accepts, or else
/// the length. `None` if a quote or a brace is still open there.
pub(super) fn end_of_item(text: &str, is_end: impl Fn(u8) -> bool) -> Option<usize> {
    let (mut quote, mut depth) = (None, 0_usize);
    for (offset, byte) in text.bytes().enumerate() {
        match (quote, byte) {
            (Some(open), _) => quote = quote.filter(|_| byte != open),
            _ if depth == 0 && is_end(byte) => return Some(offset),
            (_, b'"' | b'\'') => quote = Some(byte),
            (_, b'{') => depth += 1,
            (_, b'}') => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    (quote.is_none() && depth == 0).then_some(text.len())
}

fn unquote(value: &str) -> &str {
    let mut pairs = [('"', '"'), ('\'', '\''), ('{', '}')].into_iter();
    let inner = pairs.find_map(|(open, close)| value.strip_prefix(open)?.strip_suffix(close));
    inner.unwrap_or(value)
}
