//! Turns a spec's comments into rustdoc.
//!
//! Invariant: no text from a spec becomes a doctest or a tag.

use ods_spec::markdown::as_text;
use proc_macro2::TokenStream;
use quote::quote;

/// The `#[doc]` for `text`, or for `fallback` if the author wrote none.
pub(super) fn doc(text: &str, fallback: impl FnOnce() -> String) -> TokenStream {
    let text = match text.trim() {
        "" => fallback(),
        _ => as_text(&without_doctests(text), str::to_owned),
    };
    quote!(#[doc = #text])
}

/// Rustdoc compiles a code block that is indented, or fenced with no other language.
fn without_doctests(markdown: &str) -> String {
    let mut out = String::new();
    let mut open_fence: Option<&str> = None;
    for line in markdown.lines() {
        let is_margin = |c: char| c.is_whitespace() || c.is_ascii_digit() || ">-*+.)".contains(c);
        let content = line.trim_start_matches(is_margin);
        let language = content.trim_start_matches(['`', '~']);
        let (margin, fence) = (
            &line[..line.len() - content.len()],
            &content[..content.len() - language.len()],
        );
        match open_fence {
            Some(open) => {
                if fence.starts_with(open) && language.trim().is_empty() {
                    open_fence = None;
                }
                out += line;
            }
            None if fence.len() >= 3 && !language.contains('`') => {
                open_fence = Some(fence);
                let language = if language == "mlir" { "mlir" } else { "text" };
                out.extend([&shallow(margin), fence, language]);
            }
            None => out.extend([&shallow(margin), content]),
        }
        out.push('\n');
    }
    out
}

/// A line's margin, with no run of blanks long enough to start a code block.
fn shallow(margin: &str) -> String {
    let mut margin = margin.replace('\t', " ");
    while margin.contains("    ") {
        margin = margin.replace("    ", "   ");
    }
    margin
}

#[cfg(test)]
mod tests {
    use super::without_doctests;

    #[test]
    fn code_blocks_stay_text() {
        let cases = [
            ("```\npanic!()\n```", "```text\npanic!()\n```\n"),
            ("~~~rust\n    x\n~~~", "~~~text\n    x\n~~~\n"),
            ("> ```\n> x\n> ```", "> ```text\n> x\n> ```\n"),
            ("```mlir\n    a.b\n```", "```mlir\n    a.b\n```\n"),
            ("a\n\n      indented", "a\n\n   indented\n"),
        ];
        for (written, emitted) in cases {
            assert_eq!(without_doctests(written), emitted);
        }
    }
}
