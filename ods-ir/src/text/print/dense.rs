//! Prints the elements of `dense<...>`, `sparse<...>` and `array<...>`.
//!
//! Invariant: a splat prints once, so the text is never larger than the stored elements make it.

use smallvec::SmallVec;

use super::Printer;
use crate::core::attributes::{DenseData, ElementLayout, Scalar, pack_bits};
use crate::{Attribute, DenseArray, DenseElements, Integer, Signedness};

impl Printer<'_> {
    /// Prints a stand-in, and returns true, if there are too many `elements` to print.
    pub(super) fn elide(&mut self, elements: &[Option<&DenseElements>]) -> bool {
        let is_large = |part: &&DenseElements| !part.is_splat() && part.len() > self.sizes.elements;
        let is_elided = elements.iter().flatten().any(is_large);
        self.write(if is_elided {
            "dense_resource<__elided__>"
        } else {
            ""
        });
        is_elided
    }

    pub(super) fn print_elements(&mut self, elements: &DenseElements, allow_hex: bool) {
        if self.is_collecting() {
            return;
        }
        let bytes = match &elements.data {
            DenseData::Strings(strings) => {
                return self.print_nested(elements, |w, index| w.print_string(&strings[index]));
            }
            DenseData::Numbers(bytes) => bytes,
        };
        let layout =
            ElementLayout::of(self.ctx, elements.ty()).expect("numbers have a numeric type");
        if allow_hex && !elements.is_splat() && elements.len() > self.sizes.listed {
            self.write("\"0x");
            if layout.packs_bits() && !self.unpacks_bools {
                self.write_hex(&pack_bits(bytes));
            } else if let Some(digits) = bytes.digits() {
                self.write_long(digits);
            } else {
                self.write_hex(bytes);
            }
            return self.write("\"");
        }
        let (scalar, size) = (layout.scalar, layout.size());
        self.print_nested(elements, |w, index| {
            let element = &bytes[index * size..][..size];
            if !layout.complex {
                return w.print_scalar(scalar, element);
            }
            w.write("(");
            w.print_scalar(scalar, &element[..size / 2]);
            w.write(",");
            w.print_scalar(scalar, &element[size / 2..]);
            w.write(")");
        });
    }

    /// Prints each element by its index, in brackets that follow the shape.
    fn print_nested(&mut self, elements: &DenseElements, mut print: impl FnMut(&mut Self, usize)) {
        if elements.is_splat() {
            return print(self, 0);
        }
        let shape = elements.ty().shape(self.ctx).unwrap_or_default();
        let mut position = SmallVec::<[i64; 4]>::from_elem(0, shape.len());
        let mut closed = shape.len();
        self.print_list(0..elements.len() as usize, |w, index| {
            w.buffer.extend(std::iter::repeat_n(b'[', closed));
            print(w, index);
            closed = 0;
            for (coordinate, &size) in position.iter_mut().zip(shape).rev() {
                *coordinate += 1;
                if *coordinate < size {
                    break;
                }
                (*coordinate, closed) = (0, closed + 1);
                w.write("]");
            }
            w.flush_if_full();
        });
    }

    #[inline]
    fn print_scalar(&mut self, scalar: Scalar, bytes: &[u8]) {
        match scalar {
            Scalar::Integer { width: 1, .. } => {
                self.write(if bytes[0] & 1 == 0 { "false" } else { "true" })
            }
            Scalar::Integer {
                width, signedness, ..
            } => {
                self.print_integer(
                    &Integer::from_le_bytes(width, bytes),
                    signedness == Signedness::Unsigned,
                );
            }
            Scalar::Float(kind) => _ = self.print_float(Scalar::read_float(kind, bytes)),
        }
    }

    pub(super) fn print_sparse(&mut self, indices: Attribute, values: Attribute) {
        self.write("sparse<");
        if let (Some(indices), Some(values)) = (
            indices.as_dense_elements(self.ctx),
            values.as_dense_elements(self.ctx),
        ) && !values.is_empty()
        {
            let count = values.len() as usize;
            // Equal coordinates print once only if there is one value; more would read back as one.
            match (indices.ty().shape(self.ctx), indices.as_le_bytes()) {
                (Some(&[_, 0]), _) => self.write(&format!("[{}]", vec!["[]"; count].join(", "))),
                (Some(shape), Some(bytes)) if indices.is_splat() && count > 1 => {
                    let coordinate = Integer::from_le_bytes(64, bytes).signed().to_string();
                    let index = match *shape {
                        [_, rank] => format!("[{}]", vec![coordinate; rank as usize].join(", ")),
                        _ => coordinate,
                    };
                    self.write(&format!("[{}]", vec![index; count].join(", ")));
                }
                _ => self.print_elements(indices, false),
            }
            self.write(", ");
            self.print_elements(values, true);
        }
        self.write(">");
    }

    pub(super) fn print_dense_array(&mut self, array: &DenseArray) {
        self.write("array<");
        self.print_type(array.element_type());
        self.write(if array.is_empty() { "" } else { ": " });
        self.print_dense_array_elements(array);
        self.write(">");
    }

    /// Writes the elements with commas between them.
    pub(crate) fn print_dense_array_elements(&mut self, array: &DenseArray) {
        if let Some(values) = array.as_i32s() {
            self.print_list(values, |w, &value| w.write_integer(value.into()));
        } else if let Some(values) = array.as_i64s() {
            self.print_list(values.iter().copied(), Self::write_integer);
        } else if let Some((scalar, bytes)) = array.as_packed() {
            self.print_list(bytes.chunks_exact(scalar.size()), |w, bytes| {
                w.print_scalar(scalar, bytes)
            });
        }
    }
}
