//! Compares snippets of C++ as text. It knows brackets and strings, and nothing else of C++.

pub mod snippets;

/// Longer snippets are never recognised, which bounds the time and the depth of matching.
const MAX_SNIPPET: usize = 600;

/// A snippet without spaces, comments, the `mlir` and `llvm` namespaces and outer parentheses.
pub fn normalize(code: &str) -> String {
    let mut out = String::new();
    let (mut rest, mut starts_name) = (code, true);
    while let Some(next) = rest.chars().next() {
        let namespace = ["::", "mlir::", "llvm::"]
            .iter()
            .find_map(|prefix| rest.strip_prefix(prefix).filter(|_| starts_name));
        if let Some(after) = namespace {
            rest = after;
        } else if let Some(comment) = rest.strip_prefix("/*") {
            rest = comment.split_once("*/").map_or("", |(_, after)| after);
        } else if let Some(comment) = rest.strip_prefix("//") {
            rest = comment.find('\n').map_or("", |end| &comment[end..]);
        } else {
            let length = if next == '"' {
                string_length(rest)
            } else {
                next.len_utf8()
            };
            if !next.is_whitespace() {
                out.push_str(&rest[..length]);
            }
            starts_name = !next.is_alphanumeric() && !"_>".contains(next);
            rest = &rest[length..];
        }
    }
    unwrap(out.trim_end_matches(';')).to_owned()
}

/// The same, with `$_ctxt` for each way to get the context, as the table's patterns have it.
pub fn normalize_call(code: &str) -> String {
    snippets::CONTEXTS
        .iter()
        .fold(normalize(code), |code, context| {
            code.replace(context, "$_ctxt")
        })
}

/// What a class's C++ shows of one of its methods.
#[derive(Debug, PartialEq, Eq)]
pub enum Method {
    /// Its normalized body.
    Inline(String),
    /// Only that it exists.
    OutOfLine,
}

/// The method with this name among the members in `code`, if they name it at all.
pub fn method(code: &str, name: &str) -> Option<Method> {
    if !code.contains(name) {
        return None;
    }
    let (code, head) = (normalize(code), format!("{name}("));
    let outside = outside_brackets(&code);
    let after = |offset: usize| {
        outside
            .get(outside.partition_point(|&one| one <= offset))
            .copied()
    };
    let body = code.match_indices(&head).find_map(|(start, _)| {
        outside.binary_search(&start).ok()?;
        let end = after(start + name.len())?;
        let open = code.len() - code[end..].trim_start_matches("const").len();
        code[open..after(open)?]
            .strip_prefix('{')?
            .strip_suffix('}')
    });
    let inline = body.map(|body| Method::Inline(body.to_owned()));
    inline.or(code.contains(&head).then_some(Method::OutOfLine))
}

/// The length of the string literal at the start of `code`.
fn string_length(code: &str) -> usize {
    let mut escaped = true;
    for (index, byte) in code.bytes().enumerate() {
        if byte == b'"' && !escaped {
            return index + 1;
        }
        escaped = byte == b'\\' && !escaped;
    }
    code.len()
}

/// `code` without parentheses around the whole of it.
pub fn unwrap(mut code: &str) -> &str {
    while code.len() <= MAX_SNIPPET
        && let Some(inside) = code
            .strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')'))
        && outside_brackets(inside).last() == Some(&inside.len())
    {
        code = inside;
    }
    code
}

/// The offsets before which all brackets are balanced, up to the first that closes one too many.
fn outside_brackets(code: &str) -> Vec<usize> {
    let mut offsets = vec![0];
    let (mut depth, mut offset) = (0usize, 0);
    while let Some(next) = code[offset..].chars().next() {
        match next {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth == 0 => break,
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
        offset += if next == '"' {
            string_length(&code[offset..])
        } else {
            next.len_utf8()
        };
        if depth == 0 {
            offsets.push(offset);
        }
    }
    offsets
}

/// The parts of `code` between the separators that are outside all brackets.
pub fn split<'c>(code: &'c str, separator: &str) -> Vec<&'c str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    if code.len() <= MAX_SNIPPET {
        for offset in outside_brackets(code) {
            if offset >= start && code[offset..].starts_with(separator) {
                parts.push(unwrap(&code[start..offset]));
                start = offset + separator.len();
            }
        }
    }
    parts.push(unwrap(&code[start..]));
    parts
}

/// What the holes of `pattern` stand for in `code`.
///
/// `#` is an integer, `@` a name that may have namespaces, and `%` any balanced text.
pub fn capture<'c>(pattern: &str, code: &'c str) -> Option<Vec<&'c str>> {
    let Some(hole) = pattern.find(['#', '@', '%']) else {
        return (pattern == code).then(Vec::new);
    };
    let code = code
        .strip_prefix(&pattern[..hole])
        .filter(|code| code.len() <= MAX_SNIPPET)?;
    let run = |fits: fn(char) -> bool| vec![code.find(|c| !fits(c)).unwrap_or(code.len())];
    let ends = match pattern.as_bytes()[hole] {
        b'#' => run(|c| c.is_ascii_digit() || c == '-'),
        b'@' => run(|c| c.is_ascii_alphanumeric() || c == '_' || c == ':'),
        _ => outside_brackets(code),
    };
    ends.into_iter().filter(|end| *end > 0).find_map(|end| {
        let mut holes = capture(&pattern[hole + 1..], &code[end..])?;
        holes.insert(0, &code[..end]);
        Some(holes)
    })
}

/// The last part of a name with namespaces.
pub fn unqualified(name: &str) -> &str {
    name.rsplit("::").next().unwrap_or(name)
}

/// Whether `written` can name the class whose full name is `class`.
pub fn names_class(written: &str, class: &str) -> bool {
    class
        .strip_suffix(written)
        .is_some_and(|rest| rest.is_empty() || rest.ends_with("::"))
}

/// A snippet on one line, short enough for a comment.
pub fn excerpt(code: &str) -> String {
    let line = code.split_whitespace().collect::<Vec<_>>().join(" ");
    let line = line.replace("::llvm::", "").replace("::mlir::", "");
    match line.char_indices().nth(240) {
        Some((end, _)) => format!("{} ...", &line[..end]),
        None => line,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normalizing_keeps_strings_and_inner_namespaces() {
        let code = "( (::llvm::isa< ::mlir::gpu::Foo >($_self, /*why=*/\"a ::mlir:: b\")) );";
        assert_eq!(normalize(code), "isa<gpu::Foo>($_self,\"a ::mlir:: b\")");
        assert_eq!(normalize("return ::mlir::Kind::A; // why"), "returnKind::A");
        assert_eq!(normalize("(a) && (b)"), "(a)&&(b)");
        assert_eq!(normalize("my_llvm::Kind::A"), "my_llvm::Kind::A");
    }

    #[test]
    fn a_method_is_told_from_a_call_and_from_a_comment() {
        let code = "// kind() { return 0; }\n int other() { return kind(); }\n";
        assert_eq!(method(code, "kind"), Some(Method::OutOfLine));
        let defined = format!("{code} int kind(int) const {{ return 1; }}");
        assert_eq!(
            method(&defined, "kind"),
            Some(Method::Inline("return1;".to_owned()))
        );
        assert_eq!(method("// kind() is inherited", "kind"), None);
    }

    #[test]
    fn holes_take_balanced_text() {
        assert_eq!(capture("f(%,#)", "f(g(1,2),3)"), Some(vec!["g(1,2)", "3"]));
        assert_eq!(capture("f(%)", "f(a)+g(b)"), None);
        assert_eq!(split("(a||b)&&c(\")&&\")", "&&"), ["a||b", "c(\")&&\")"]);
    }
}
