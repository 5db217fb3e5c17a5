//! Prints types, and the frame around a dialect's types and attributes.
//!
//! Invariant: the text that a type keeps is the same in every file, so any printer may use it.

use super::Printer;
use super::attributes::Elide;
use crate::core::item::Item;
use crate::support::stack::with_stack;
use crate::text::parse::scan_body;
use crate::{Attribute, DYNAMIC, Dimension, Opaque, Parametric, Signedness, Type, TypeKind};

/// The largest estimated size of a type that keeps its text.
const MAX_KEPT_TEXT: u32 = 256;

impl Printer<'_> {
    /// Writes a type.
    #[inline]
    pub fn print_type(&mut self, ty: Type) {
        match ty.record(self.ctx).text.get() {
            Some(text) => self.write_bytes(text),
            None => self.print_type_afresh(ty),
        }
    }

    fn print_type_afresh(&mut self, ty: Type) {
        let record = ty.record(self.ctx);
        if if record.extent.contextual {
            self.print_alias(Item::Type(ty))
        } else {
            self.is_collecting()
        } {
            return;
        }
        self.flush_if_full();
        if record.extent.contextual || record.extent.size > MAX_KEPT_TEXT {
            return with_stack(|| self.print_type_in_full(ty));
        }
        let start = self.held(|w| w.print_type_in_full(ty));
        record.text.get_or_init(|| self.buffer[start..].into());
    }

    /// Writes types with commas between them.
    pub fn print_types(&mut self, types: impl IntoIterator<Item = Type>) {
        self.print_list(types, Self::print_type);
    }

    /// Writes `(inputs) -> results`, with parentheses around the results where they are needed.
    pub fn print_function_type(
        &mut self,
        inputs: impl IntoIterator<Item = Type>,
        results: impl IntoIterator<Item = Type>,
    ) {
        self.write("(");
        self.print_types(inputs);
        self.write(") -> ");
        self.print_result_types(results);
    }

    /// Writes what follows the arrow of a function type.
    pub(crate) fn print_result_types(&mut self, results: impl IntoIterator<Item = Type>) {
        let mut results = results.into_iter().peekable();
        match results.next() {
            Some(only) if results.peek().is_none() && only.as_function(self.ctx).is_none() => {
                self.print_type(only)
            }
            first => {
                self.write("(");
                self.print_types(first.into_iter().chain(results));
                self.write(")");
            }
        }
    }

    /// Writes dimensions joined by `x`, such as `1x?x0`.
    pub fn print_dimensions(&mut self, dimensions: &[Dimension]) {
        for (index, &size) in dimensions.iter().enumerate() {
            self.write(if index > 0 { "x" } else { "" });
            self.print_dimension(size);
        }
    }

    /// Writes the dimensions before an element type, each with its `x`: the `4x?x` of `4x?xi8`.
    pub fn print_leading_dimensions(&mut self, dimensions: &[Dimension]) {
        for &size in dimensions {
            self.print_dimension(size);
            self.write("x");
        }
    }

    pub(super) fn print_dimension(&mut self, size: Dimension) {
        match size {
            DYNAMIC => self.write("?"),
            _ => self.write_integer(size),
        }
    }

    pub(super) fn print_type_in_full(&mut self, ty: Type) {
        match ty.kind(self.ctx) {
            TypeKind::Integer { width, signedness } => {
                self.write(match signedness {
                    Signedness::Signless => "i",
                    Signedness::Signed => "si",
                    Signedness::Unsigned => "ui",
                });
                self.write_unsigned((*width).into());
            }
            TypeKind::Index => self.write("index"),
            TypeKind::Float(kind) => self.write(kind.name()),
            TypeKind::None => self.write("none"),
            TypeKind::Complex(element) => {
                self.print_container("complex<", &[], *element, [None, None], Elide::Never)
            }
            TypeKind::Tuple(members) => {
                self.write("tuple<");
                self.print_types(members.iter().copied());
                self.write(">");
            }
            TypeKind::Function { inputs, results } => {
                self.print_function_type(inputs.iter().copied(), results.iter().copied());
            }
            TypeKind::Tensor {
                shape,
                element,
                encoding,
            } => {
                self.print_container("tensor<", shape, *element, [*encoding, None], Elide::Never);
            }
            TypeKind::UnrankedTensor { element } => {
                self.print_container("tensor<*x", &[], *element, [None, None], Elide::Never);
            }
            TypeKind::Vector {
                shape,
                scalable,
                element,
            } => {
                self.write("vector<");
                for (&size, &scalable) in shape.iter().zip(scalable) {
                    self.write(if scalable { "[" } else { "" });
                    self.print_dimension(size);
                    self.write(if scalable { "]x" } else { "x" });
                }
                self.print_type(*element);
                self.write(">");
            }
            TypeKind::MemRef {
                shape,
                element,
                layout,
                memory_space,
            } => {
                self.print_container(
                    "memref<",
                    shape,
                    *element,
                    [*layout, *memory_space],
                    Elide::Default,
                );
            }
            TypeKind::UnrankedMemRef {
                element,
                memory_space,
            } => {
                self.print_container(
                    "memref<*x",
                    &[],
                    *element,
                    [*memory_space, None],
                    Elide::Default,
                );
            }
            TypeKind::Opaque(opaque) => self.print_opaque("!", opaque),
            TypeKind::Dialect(parametric) => self.print_parametric("!", parametric),
        }
    }

    fn print_container(
        &mut self,
        open: &str,
        shape: &[Dimension],
        element: Type,
        extras: [Option<Attribute>; 2],
        elide: Elide,
    ) {
        self.write(open);
        self.print_dimensions(shape);
        self.write(if shape.is_empty() { "" } else { "x" });
        self.print_type(element);
        for attribute in extras.into_iter().flatten() {
            self.write(", ");
            self.print_attribute_with(attribute, elide);
        }
        self.write(">");
    }

    pub(super) fn print_opaque(&mut self, sigil: &str, opaque: &Opaque) {
        self.print_in_dialect(sigil, opaque.dialect(self.ctx), |w| {
            w.print_body(opaque.body.get(), 0)
        });
    }

    pub(super) fn print_parametric(&mut self, sigil: &str, parametric: &Parametric) {
        self.print_in_dialect(sigil, parametric.dialect(), |w| {
            w.write(parametric.mnemonic());
            parametric
                .definition
                .write(w, &parametric.parameters, false);
            // The `>` that closes the body would make an arrow of it.
            if w.buffer.ends_with(b"-") {
                w.write(" ");
            }
        });
    }

    /// Writes `!dialect.body` if that reads back, and `!dialect<body>` otherwise.
    fn print_in_dialect(&mut self, sigil: &str, dialect: &str, print_body: impl FnOnce(&mut Self)) {
        self.write(sigil);
        self.write(dialect);
        self.write(".");
        let start = self.held(print_body);
        let body = &self.buffer[start..];
        let name = body
            .iter()
            .take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'.' || byte == b'_')
            .count();
        let is_pretty = body.first().is_some_and(u8::is_ascii_alphabetic)
            && (name == body.len()
                || body[name] == b'<' && scan_body(body, name) == Ok(body.len()));
        // A `>` after a `-` would read as an arrow; only the dotted form can have spelled that.
        if !is_pretty && !body.ends_with(b"-") {
            self.buffer[start - 1] = b'<';
            self.write(">");
        }
    }
}
