//! Breaks a format, which the checker gives as one line, into lines that show its structure.
//!
//! Invariant: only spaces change, so the result is the same format.

const WIDTH: usize = 100;
const INDENT: usize = 4;

/// The format after `head`, such as the op's name.
pub fn lay_out(head: &str, format: &str) -> String {
    let mut lines = Lines(vec![head.to_owned()]);
    lines.run(format, INDENT);
    lines.0.join("\n")
}

struct Lines(Vec<String>);

impl Lines {
    fn last(&mut self) -> &mut String {
        self.0.last_mut().expect("there is a first line")
    }

    fn start_line(&mut self, indent: usize) {
        if !self.last().trim().is_empty() {
            self.0.push(" ".repeat(indent));
        }
    }

    fn append(&mut self, text: &str) {
        let line = self.last();
        line.extend((!line.ends_with([' ', '('])).then_some(' '));
        line.push_str(text);
    }

    fn fits(&mut self, text: &str) -> bool {
        self.last().len() + 1 + text.len() <= WIDTH
    }

    /// Adds elements and then conditions, with further lines at `indent`.
    fn run(&mut self, text: &str, indent: usize) {
        if self.fits(text) {
            return self.append(text);
        }
        let words = split(text, ' ');
        let first_condition = words
            .iter()
            .position(|word| matches!(*word, "where" | "when"));
        let (elements, conditions) = words.split_at(first_condition.unwrap_or(words.len()));
        for element in elements {
            if !self.fits(element) && !self.last().ends_with(['(', '|']) {
                self.start_line(indent);
            }
            self.element(element, indent);
        }
        let conditions = conditions.join(" ");
        for (index, condition) in split(&conditions, ',').into_iter().enumerate() {
            self.last().extend((index > 0).then_some(','));
            if index == 0 || !self.fits(condition) {
                self.start_line(if index == 0 { indent } else { indent + INDENT });
            }
            self.append(condition);
        }
    }

    /// Adds one element. A group that is too long gets a line for each of its alternatives.
    fn element(&mut self, text: &str, indent: usize) {
        let opener = ["(", "oilist(", "each("]
            .into_iter()
            .find(|opener| text.starts_with(opener));
        let (Some(opener), Some(close), false) = (opener, text.rfind(')'), self.fits(text)) else {
            return self.append(text);
        };
        self.append(opener);
        for (index, alternative) in split(&text[opener.len()..close], '|')
            .into_iter()
            .enumerate()
        {
            if index > 0 {
                self.start_line(indent);
                self.append("|");
            }
            self.run(alternative, indent + INDENT);
        }
        self.last().push_str(&text[close..]);
    }
}

/// The parts between the separators that are outside brackets, literals and strings.
fn split(text: &str, separator: char) -> Vec<&str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    let (mut quote, mut escaped) = (None, false);
    for (at, c) in text.char_indices() {
        match (quote, c) {
            _ if escaped => escaped = false,
            (Some('"'), '\\') => escaped = true,
            (Some(open), _) => quote = quote.filter(|_| c != open),
            (None, '`' | '"') => quote = Some(c),
            (None, '(' | '[') => depth += 1,
            (None, ')' | ']') => depth = depth.saturating_sub(1),
            _ if c == separator && depth == 0 => {
                parts.push(text[start..at].trim());
                start = at + 1;
            }
            _ => {}
        }
    }
    parts.extend((!text.is_empty()).then(|| text[start..].trim()));
    parts
}
