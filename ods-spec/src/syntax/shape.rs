//! Writes down what the grammar makes of a text, so that two layouts of a spec can be compared.

use std::fmt::Write;

use super::{Reader, Rule, scan};
use crate::sink::Sink;

/// The parse tree in prefix order, with a line for each node. Syntax errors go to the sink.
pub(crate) fn shape(text: &str, sink: &mut Sink) -> String {
    let mut shape = String::new();
    let mut reader = Reader::new(0, text, sink);
    let Some(root) = reader.parse(Rule::file) else {
        return shape;
    };
    for node in root.clone().into_inner().flatten() {
        let children = node.clone().into_inner().len();
        let _ = write!(shape, "\n{:?} {children} ", node.as_rule());
        if matches!(node.as_rule(), Rule::doc | Rule::characters) {
            shape.push_str(node.as_str());
        } else if children == 0 {
            shape.extend(scan::tokens(node.as_str()).map(|(_, token)| token));
        }
    }
    // Some syntax errors, such as a wrong escape, show only when the tree is built.
    reader.file(root);
    shape
}
