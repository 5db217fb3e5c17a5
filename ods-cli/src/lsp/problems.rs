//! What is wrong with a document, and the quick fix that a "did you mean" gives.

use std::collections::HashMap;
use std::ops::Range;

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, Diagnostic, DiagnosticRelatedInformation,
    DiagnosticSeverity, Location, TextEdit, WorkspaceEdit,
};

use super::positions::Lines;
use super::workspace::Document;

/// A diagnostic, with the edit that would mend it.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub diagnostic: Diagnostic,
    pub fix: Option<TextEdit>,
}

impl Problem {
    pub fn new(severity: DiagnosticSeverity, range: lsp_types::Range, message: String) -> Self {
        let diagnostic = Diagnostic {
            range,
            severity: Some(severity),
            source: Some("ods".to_owned()),
            message,
            ..Diagnostic::default()
        };
        Self {
            diagnostic,
            fix: None,
        }
    }

    /// Points at a second place.
    pub fn relate(&mut self, location: Location, message: &str) {
        let related = self.diagnostic.related_information.get_or_insert_default();
        related.push(DiagnosticRelatedInformation {
            location,
            message: message.to_owned(),
        });
    }

    /// Turns the message's suggestion into an edit of the word in `place` that is most like it.
    pub fn find_fix(&mut self, text: &str, lines: &Lines<'_>, place: Range<usize>, joins: &str) {
        let Some(meant) = suggestion(&self.diagnostic.message) else {
            return;
        };
        let written = &text[place.clone()];
        let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || joins.contains(c);
        let (mut words, mut start) = (Vec::new(), place.start);
        for piece in written.split_inclusive(|c| !in_word(c)) {
            let word = piece.trim_end_matches(|c| !in_word(c));
            words.extend((!word.is_empty()).then_some(start..start + word.len()));
            start += piece.len();
        }
        let distance = |word: &Range<usize>| {
            let (word, meant) = (text[word.clone()].to_lowercase(), meant.to_lowercase());
            // Between whole names, the one that the suggestion only adds to is the one.
            (
                !meant.contains(&word) || word.len() < 3,
                strsim::osa_distance(&word, &meant),
            )
        };
        let replaced = match meant.contains(['(', ':']) {
            true => Some(place),
            false => words.into_iter().take(64).min_by_key(distance),
        };
        self.fix = replaced.map(|word| TextEdit::new(lines.range(word), meant.to_owned()));
    }
}

/// The `x` of ``did you mean `x`?`` or of `did you mean 'x'?`.
fn suggestion(message: &str) -> Option<&str> {
    let (_, quoted) = message.rsplit_once("did you mean ")?;
    let quote = quoted.chars().next().filter(|c| matches!(c, '`' | '\''))?;
    Some(quoted[1..].split_once(quote)?.0)
}

/// The quick fixes of the problems that touch a range.
pub fn quick_fixes(document: &Document, range: lsp_types::Range) -> Vec<CodeActionOrCommand> {
    let problems = document.problems.iter().flatten();
    let actions = problems.filter_map(|Problem { diagnostic, fix }| {
        let touches = diagnostic.range.start <= range.end && range.start <= diagnostic.range.end;
        let fix = fix.as_ref().filter(|_| touches)?;
        Some(CodeActionOrCommand::CodeAction(CodeAction {
            title: format!("Change to `{}`", fix.new_text),
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![diagnostic.clone()]),
            edit: Some(WorkspaceEdit::new(HashMap::from([(
                document.uri.clone(),
                vec![fix.clone()],
            )]))),
            is_preferred: Some(true),
            ..CodeAction::default()
        }))
    });
    actions.collect()
}
