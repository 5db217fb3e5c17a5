//! The pass `view-op-graph`, which draws ops and their uses in Graphviz's DOT language.
//!
//! Invariant: text from the IR appears only within quoted labels, escaped.

use std::fmt::{self, Display, Write as _};
use std::io::Write as _;

use hashbrown::HashMap;

use super::{Pass, PassOption};
use crate::{BlockId, Diagnostics, Ir, OpId, Order, Type, TypeKind, Value};

/// Writes a picture of the op to standard error, in Graphviz's DOT language.
///
/// An op is a box, and an op with regions is also a cluster around the ops in them. An edge
/// goes from each value to each of its uses, and is dashed if the value's type carries order
/// and no data. A branch is a bold edge.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ViewOpGraph {
    /// The most characters that are shown of an attribute or a type.
    pub max_label_len: usize,
    /// Whether a box lists its op's attributes.
    pub print_attrs: bool,
    /// Whether an edge is labelled with its value's type.
    pub print_result_types: bool,
}

impl Default for ViewOpGraph {
    fn default() -> Self {
        Self {
            max_label_len: 20,
            print_attrs: true,
            print_result_types: true,
        }
    }
}

impl ViewOpGraph {
    /// The picture of `op`, as DOT text.
    pub fn to_dot(&self, ir: &Ir, op: OpId) -> String {
        let mut picture = Picture {
            ir,
            options: self,
            text: String::new(),
            depth: 0,
            names: HashMap::new(),
        };
        picture.draw(op);
        picture.text
    }
}

impl Pass for ViewOpGraph {
    fn name(&self) -> &'static str {
        "view-op-graph"
    }

    fn description(&self) -> &'static str {
        "Write a Graphviz picture of the ops to standard error"
    }

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![
            PassOption::new(
                "max-label-len",
                "The most characters shown of an attribute or a type",
                &mut self.max_label_len,
            ),
            PassOption::new(
                "print-attrs",
                "List each op's attributes",
                &mut self.print_attrs,
            ),
            PassOption::new(
                "print-result-types",
                "Label each edge with its value's type",
                &mut self.print_result_types,
            ),
        ]
    }

    fn run(&mut self, ir: &mut Ir, op: OpId, _: &mut Diagnostics) -> Result<(), Diagnostics> {
        let written = std::io::stderr().write_all(self.to_dot(ir, op).as_bytes());
        written.map_err(|cause| {
            ir.error_at(op, format_args!("cannot write the graph: {cause}"))
                .into()
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Op(OpId),
    Block(BlockId),
    Argument(Value),
}

enum Step {
    Op(OpId),
    /// A block, with the heading of its own cluster if it needs one.
    Block(BlockId, Option<String>),
    Close,
}

struct Picture<'a> {
    ir: &'a Ir,
    options: &'a ViewOpGraph,
    text: String,
    depth: usize,
    names: HashMap<Node, usize>,
}

impl Picture<'_> {
    fn line(&mut self, line: impl Display) {
        // Indentation stops growing, so that the size of deep IR's picture stays linear.
        let indent = 2 * self.depth.min(16);
        writeln!(self.text, "{:indent$}{line}", "").expect("a string takes any text");
    }

    fn name(&mut self, node: Node) -> usize {
        let next = self.names.len();
        *self.names.entry(node).or_insert(next)
    }

    fn open(&mut self, node: Node, attributes: impl Display) {
        let name = self.name(node);
        self.line(format_args!("subgraph cluster_{name} {{"));
        self.depth += 1;
        self.line(format_args!("graph [{attributes}];"));
    }

    fn node(&mut self, node: Node, attributes: impl Display) {
        let name = self.name(node);
        self.line(format_args!("n{name} [{attributes}];"));
    }

    fn draw(&mut self, root: OpId) {
        self.line("digraph G {");
        self.depth = 1;
        self.line(
            r#"graph [fontname = "Helvetica", fontsize = 10, labeljust = l, color = gray60];"#,
        );
        self.line(r#"node [fontname = "Helvetica", fontsize = 10, shape = box, style = "rounded,filled", fillcolor = white];"#);
        self.line(r#"edge [fontname = "Helvetica", fontsize = 8];"#);
        let mut steps = vec![Step::Op(root)];
        while let Some(step) = steps.pop() {
            match step {
                Step::Op(op) => self.draw_op(op, &mut steps),
                Step::Block(block, heading) => self.draw_block(block, heading, &mut steps),
                Step::Close => {
                    self.depth -= 1;
                    self.line("}");
                }
            }
        }
        for op in self.ir.walk(root, Order::Pre) {
            self.draw_edges(op);
        }
        self.depth = 0;
        self.line("}");
    }

    fn draw_op(&mut self, op: OpId, steps: &mut Vec<Step>) {
        let ir = self.ir;
        let mut label = escape(ir.name(op)) + "\\l";
        for entry in ir.attributes(op).filter(|_| self.options.print_attrs) {
            let value = self.shorten(entry.value.display(ir));
            label += &format!("{} = {value}\\l", escape(entry.name.as_str(ir)));
        }
        let regions = ir.regions(op);
        if regions.is_empty() {
            return self.node(Node::Op(op), format_args!("label = \"{label}\""));
        }
        // Edges end at a box and not at a cluster, so an op with no edges needs no box.
        if ir.operands(op).is_empty()
            && ir.results(op).is_empty()
            && ir.successors(op).is_empty()
            && ir.children(op).next().is_some()
        {
            self.open(
                Node::Op(op),
                format_args!("label = \"{label}\", style = rounded"),
            );
        } else {
            self.open(Node::Op(op), "label = \"\", style = rounded");
            self.node(
                Node::Op(op),
                format_args!("label = \"{label}\", fillcolor = gray90"),
            );
        }
        steps.push(Step::Close);
        let first = steps.len();
        for (index, &region) in regions.iter().enumerate() {
            for (number, block) in ir.blocks(region).enumerate() {
                let heading = match (regions.len(), ir.only_block(region)) {
                    (1, Some(_)) => None,
                    (1, None) => Some(format!("^bb{number}")),
                    (_, Some(_)) => Some(format!("region #{index}")),
                    (_, None) => Some(format!("region #{index}, ^bb{number}")),
                };
                steps.push(Step::Block(block, heading));
            }
        }
        steps[first..].reverse();
    }

    fn draw_block(&mut self, block: BlockId, heading: Option<String>, steps: &mut Vec<Step>) {
        let ir = self.ir;
        if let Some(heading) = heading {
            self.open(
                Node::Block(block),
                format_args!("label = \"{heading}\", style = dotted"),
            );
            steps.push(Step::Close);
        }
        if ir.block_uses(block).next().is_some() {
            self.node(Node::Block(block), "shape = point, fillcolor = black");
        }
        for (index, &argument) in ir.arguments(block).iter().enumerate() {
            let attributes = format_args!("label = \"argument #{index}\", shape = ellipse");
            self.node(Node::Argument(argument), attributes);
        }
        steps.extend(ir.ops(block).rev().map(Step::Op));
    }

    fn draw_edges(&mut self, op: OpId) {
        let ir = self.ir;
        for &value in ir.operands(op) {
            let source = ir
                .defining_op(value)
                .map_or(Node::Argument(value), Node::Op);
            let ty = ir.type_of(value);
            let attributes = if carries_only_order(ir, ty) {
                "style = dashed".to_owned()
            } else if self.options.print_result_types {
                format!("label = \" {}\"", self.shorten(ty.display(ir)))
            } else {
                "style = solid".to_owned()
            };
            self.edge(source, Node::Op(op), &attributes);
        }
        for &block in ir.successors(op) {
            self.edge(Node::Op(op), Node::Block(block), "style = bold");
        }
    }

    /// Draws an edge, unless one end lies outside the picture.
    fn edge(&mut self, from: Node, to: Node, attributes: &str) {
        if let (Some(&from), Some(&to)) = (self.names.get(&from), self.names.get(&to)) {
            self.line(format_args!("n{from} -> n{to} [{attributes}];"));
        }
    }

    fn shorten(&self, text: impl Display) -> String {
        let mut prefix = Prefix {
            text: String::new(),
            room: self.options.max_label_len,
        };
        let is_cut = write!(prefix, "{text}").is_err();
        escape(&prefix.text) + if is_cut { "..." } else { "" }
    }
}

fn carries_only_order(ir: &Ir, ty: Type) -> bool {
    matches!(ty.kind(ir), TypeKind::Dialect(parametric) if parametric.definition.traits.contains(&ods_program::ParametricTrait::Ordering))
}

/// Takes characters until it has no room, and then fails, which ends the formatting early.
struct Prefix {
    text: String,
    room: usize,
}

impl fmt::Write for Prefix {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for character in text.chars() {
            self.room = self.room.checked_sub(1).ok_or(fmt::Error)?;
            self.text.push(character);
        }
        Ok(())
    }
}

/// Text as it must stand in a quoted label. Graphviz reads entities there too.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '"' | '\\' => escaped.extend(['\\', character]),
            '&' => escaped.push_str("&amp;"),
            _ if character.is_control() => escaped += &format!("\\\\{:02X}", character as u32),
            _ => escaped.push(character),
        }
    }
    escaped
}
