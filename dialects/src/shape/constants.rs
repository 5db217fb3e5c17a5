//! `shape.const_shape`, and what follows where a shape is known.

use ods_ir::hooks::{Canonicalize, CustomSyntax, Fold, Verify};
use ods_ir::rewrite::Rewriter;
use ods_ir::syntax::{CustomFields, CustomParser, CustomPrinter, ParseResult, TokenKind};
use ods_ir::{Attribute, Context, DYNAMIC, DenseElements, Diagnostic, Folded, Ir, Type};

use super::{ConstShapeOp, ExtentList, GetExtentOp, ShapeOfOp, ToExtentTensorOp};

/// A splat with more extents than this prints in generic form, which does not spell them out.
const MAX_WRITTEN_SPLAT: u64 = 1 << 10;

fn extent_tensor(ctx: &Context, count: u64) -> Type {
    Type::tensor(ctx, &[count as i64], Type::INDEX)
}

fn extents(ctx: &Context, sizes: &[i64]) -> Option<Attribute> {
    let sizes = Vec::from_iter(
        sizes
            .iter()
            .map(|&size| Attribute::integer(ctx, Type::INDEX, size)),
    );
    let elements = DenseElements::new(ctx, extent_tensor(ctx, sizes.len() as u64), &sizes)?;
    Some(Attribute::dense(ctx, elements))
}

/// The only tensor type that a `const_shape` of `shape` may have, unless `ty` is that or no tensor.
fn other_type(ir: &Ir, shape: Attribute, ty: Type) -> Option<Type> {
    let inferred = extent_tensor(ir, shape.as_dense_elements(ir)?.len());
    (ty.is_tensor(ir) && ty != inferred).then_some(inferred)
}

impl CustomSyntax for ExtentList {
    fn parse(parser: &mut CustomParser<'_, '_>) -> ParseResult {
        let mut sizes = Vec::new();
        parser.expect(TokenKind::LeftSquare)?;
        while !parser.eat(TokenKind::RightSquare) {
            if !sizes.is_empty() {
                parser.expect(TokenKind::Comma)?;
            }
            let offset = parser.offset();
            let size = i64::try_from(parser.parse_integer()?);
            sizes.push(size.map_err(|_| parser.error_at(offset, "integer value too large"))?);
        }
        let shape =
            extents(parser.context(), &sizes).ok_or_else(|| parser.error("invalid extents"))?;
        parser.set_attribute(0, shape)
    }

    fn print(printer: &mut CustomPrinter<'_, '_>) {
        let ctx = printer.context();
        let elements = printer
            .fields()
            .attribute(0)
            .and_then(|shape| shape.as_dense_elements(ctx));
        printer.write("[");
        for (index, size) in elements
            .into_iter()
            .flat_map(|all| all.iter(ctx))
            .enumerate()
        {
            printer.write(if index == 0 { "" } else { ", " });
            printer.write_integer(size.as_i64(ctx).unwrap_or_default());
        }
        printer.write("]");
    }

    fn fits(fields: &CustomFields<'_>) -> bool {
        let ctx = fields.context();
        let elements = fields
            .attribute(0)
            .and_then(|shape| shape.as_dense_elements(ctx));
        elements.is_some_and(|all| {
            all.ty() == extent_tensor(ctx, all.len())
                && !(all.is_splat() && all.len() > MAX_WRITTEN_SPLAT)
        })
    }
}

impl Verify for ConstShapeOp {
    fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
        let ty = ir.type_of(self.result(ir));
        let Some(inferred) = other_type(ir, self.shape(ir), ty) else {
            return Ok(());
        };
        let (inferred, ty) = (inferred.display(ir), ty.display(ir));
        let message = format!(
            "inferred type(s) '{inferred}' are incompatible with return type(s) of operation '{ty}'"
        );
        Err(ir.op_error(self.id(), message))
    }
}

fn replace_with_shape(rewriter: &mut Rewriter<'_>, shape: Option<Attribute>, ty: Type) -> bool {
    let Some(shape) = shape.filter(|&shape| other_type(rewriter, shape, ty).is_none()) else {
        return false;
    };
    rewriter.replace_with_new(|builder| ConstShapeOp::new(builder, shape, ty));
    true
}

impl Canonicalize for ShapeOfOp {
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        let from = rewriter.type_of(self.arg(rewriter));
        // A vector's sizes may be scalable.
        let sizes = from
            .shape(rewriter)
            .filter(|sizes| !sizes.contains(&DYNAMIC) && !from.is_vector(rewriter));
        let shape = sizes.and_then(|sizes| extents(rewriter, sizes));
        let ty = rewriter.type_of(self.result(rewriter));
        replace_with_shape(rewriter, shape, ty)
    }
}

impl Canonicalize for ToExtentTensorOp {
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        let known = rewriter.defined_by::<ConstShapeOp>(self.input(rewriter));
        let (shape, ty) = (
            known.map(|known| known.shape(rewriter)),
            rewriter.type_of(self.result(rewriter)),
        );
        replace_with_shape(rewriter, shape, ty)
    }
}

impl GetExtentOp {
    /// The extent as an `index`, if the shape and the axis are known.
    pub(super) fn known_extent(self, ir: &Ir) -> Option<Attribute> {
        let shape = ir.defined_by::<ConstShapeOp>(self.shape(ir))?.shape(ir);
        let axis = ir.constant(self.dim(ir))?.as_i64(ir)?;
        shape.as_dense_elements(ir)?.get(ir, axis.try_into().ok()?)
    }
}

impl Fold for GetExtentOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        let extent = self
            .known_extent(ir)
            .filter(|_| ir.type_of(self.extent(ir)) == Type::INDEX);
        extent.map(Folded::from)
    }
}
