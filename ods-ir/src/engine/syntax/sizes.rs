//! The directive `dimensions($sizes, $element)`, both ways.

use ods_program::Spelling;

use super::spelling::dimensions;
use crate::engine::eval::terms::Fields;
use crate::engine::{FormParser, FormPrinter};
use crate::text::parse::ParseResult;
use crate::{Attribute, Type};

impl FormParser<'_, '_> {
    pub fn sizes_and_element(&mut self, sizes: usize, element: usize) -> ParseResult {
        let (ctx, shape) = (self.context(), self.text().parse_leading_dimensions()?);
        let list = if self.state.parts.layout.attributes[sizes].list {
            let members = shape
                .iter()
                .map(|&size| Attribute::integer(ctx, Type::I64, size));
            Attribute::array(ctx, &Vec::from_iter(members))
        } else {
            Attribute::i64_array(ctx, &shape)
        };
        self.store(sizes, list)?;
        self.attribute(element, &Spelling::Type(None))
    }
}

impl FormPrinter<'_, '_> {
    pub fn sizes_and_element(&mut self, sizes: usize, element: usize) {
        let list = self.view.attribute(sizes);
        let shape = list.and_then(|list| dimensions(self.view.ctx(), list));
        self.out()
            .print_leading_dimensions(&shape.unwrap_or_default());
        self.attribute(element, &Spelling::Type(None));
    }
}
