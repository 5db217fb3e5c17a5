//! Decides where a custom form has spaces.
//!
//! In ``$a `,` `(` $b `)` ``, a space comes before `$a` and before `(`. A comma hugs what it follows,
//! an opening bracket hugs a value before it but not a comma, and nothing is parted from an opening
//! bracket or from a closing one.
//!
//! Invariant: the rules are ODS's, so the same format prints the same bytes. As there, a space
//! depends on the element written before it in the format, printed or not, so words can touch across
//! a group that is left out.

use super::tree::{ROOT, RunId, Tree};
use crate::model::{Directive, Element};

/// Marks each node that a space comes before.
pub(crate) fn place(tree: &mut Tree, in_op: bool) {
    let mut spacing = Spacing::AFTER_VALUE;
    walk(tree, in_op, ROOT, &mut spacing);
}

fn walk(tree: &mut Tree, in_op: bool, run: RunId, spacing: &mut Spacing) {
    for id in tree.runs[run].nodes.clone() {
        let (node, entry) = (&tree.nodes[id], *spacing);
        let starts_line = |&item: &RunId| {
            let first = tree.runs[item].nodes.first();
            first.is_some_and(|&first| matches!(tree.nodes[first].element, Element::Newline { .. }))
        };
        tree.nodes[id].spaced = match &node.element {
            Element::Literal(text) => spacing.literal(text),
            Element::Space => {
                spacing.written_space(in_op);
                true
            }
            Element::NoSpace => {
                *spacing = Spacing::TIGHT;
                false
            }
            Element::Newline { .. } | Element::Choice { .. } | Element::Clauses(_) => false,
            Element::Each { .. } => !node.children.iter().all(starts_line) && spacing.value(),
            Element::Directive(Directive::Dictionary(_) | Directive::Properties) => {
                spacing.dictionary();
                false
            }
            Element::Directive(Directive::Filled(..) | Directive::Explicit(_)) => false,
            Element::Directive(Directive::Signature(_)) => {
                let space = spacing.literal("(");
                *spacing = Spacing::AFTER_VALUE;
                space
            }
            Element::Directive(_) => spacing.value(),
        };
        for child in tree.nodes[id].children.clone() {
            match tree.nodes[id].element {
                Element::Each { .. } => *spacing = Spacing::TIGHT,
                Element::Choice { group: false, .. } if !tree.runs[child].nodes.is_empty() => {
                    *spacing = entry
                }
                _ => {}
            }
            walk(tree, in_op, child, spacing);
        }
        if matches!(tree.nodes[id].element, Element::Each { .. }) {
            *spacing = Spacing::AFTER_VALUE;
        }
    }
}

/// What the previous element leaves to the next.
#[derive(Clone, Copy, Debug)]
struct Spacing {
    wants_space: bool,
    after_punctuation: bool,
}

impl Spacing {
    /// After the op's name, or any value.
    const AFTER_VALUE: Self = Self {
        wants_space: true,
        after_punctuation: false,
    };

    /// Where nothing takes a space.
    const TIGHT: Self = Self {
        wants_space: false,
        after_punctuation: true,
    };

    /// Passes a space that the author wrote. In a type or attribute, punctuation before it
    /// still counts as the last thing written.
    fn written_space(&mut self, in_op: bool) {
        self.wants_space = false;
        self.after_punctuation &= !in_op;
    }

    /// Whether a space precedes this literal.
    fn literal(&mut self, text: &str) -> bool {
        let hugging = if self.after_punctuation {
            ">)}],"
        } else {
            "<>(){}[],"
        };
        let is_one_of = |marks: &str| text.len() == 1 && marks.contains(text);
        let space = self.wants_space && !is_one_of(hugging);
        *self = Self {
            wants_space: !is_one_of("<({["),
            after_punctuation: !text.starts_with(|c: char| c == '_' || c.is_ascii_alphabetic()),
        };
        space
    }

    /// Whether a space precedes a value.
    fn value(&mut self) -> bool {
        let space = self.wants_space || !self.after_punctuation;
        *self = Self::AFTER_VALUE;
        space
    }

    /// Passes a dictionary, which prints its own space.
    fn dictionary(&mut self) {
        self.after_punctuation = false;
    }
}
