//! Works out which elements the printer puts a space before.
//!
//! Invariant: it walks a draft as the generated printer walks the model. A space depends on the
//! element written before, printed or not, so words can touch across a group that is left out.

use super::draft::{Draft, ROOT, RunId};
use crate::model::{Element, Spacing};

/// For each node, whether white space comes first even if the node prints nothing else.
pub(super) fn find(draft: &Draft, in_op: bool) -> Vec<bool> {
    let (mut gaps, mut spacing) = (vec![false; draft.nodes.len()], Spacing::AFTER_VALUE);
    walk(draft, in_op, ROOT, &mut spacing, &mut gaps);
    gaps
}

fn walk(draft: &Draft, in_op: bool, run: RunId, spacing: &mut Spacing, gaps: &mut [bool]) {
    for &id in &draft.runs[run].nodes {
        let node = &draft.nodes[id];
        let entry = *spacing;
        gaps[id] = match &node.element {
            Element::Literal(text) => spacing.literal(text),
            Element::Space => {
                spacing.written_space(in_op);
                true
            }
            Element::NoSpace => {
                *spacing = Spacing::TIGHT;
                false
            }
            Element::Newline { .. } => true,
            Element::Choice { .. } | Element::Clauses(_) => false,
            Element::AttributeDictionary { .. } | Element::PropertyDictionary => {
                spacing.dictionary();
                false
            }
            Element::Signature { .. } => {
                let gap = spacing.literal("(");
                *spacing = Spacing::AFTER_VALUE;
                gap
            }
            _ => spacing.value(),
        };
        for &child in &node.children {
            match node.element {
                Element::Each { .. } => *spacing = Spacing::TIGHT,
                Element::Choice { group: false, .. } if !draft.runs[child].nodes.is_empty() => {
                    *spacing = entry;
                }
                _ => {}
            }
            walk(draft, in_op, child, spacing, gaps);
        }
        if matches!(node.element, Element::Each { .. }) {
            *spacing = Spacing::AFTER_VALUE;
        }
    }
}
