//! Reads a whole file: aliases, metadata and top-level ops.
//!
//! Invariant: the result is one detached `builtin.module` with no name left unresolved.

use std::sync::Arc;

use super::{OpParser, ParseResult, Parser, TokenKind};
use crate::bytecode;
use crate::core::source::Sources;
use crate::limits::MAX_FILE_SIZE;
use crate::{
    Attribute, BlockId, Context, Diagnostic, Diagnostics, Ir, Location, NewOp, OpId, Source,
};

const MODULE: &str = "builtin.module";

impl Ir {
    /// Reads MLIR text or bytecode, and returns the IR and its top-level `builtin.module`.
    ///
    /// The file's ops are put into a new module unless they are exactly one module.
    /// The IR is not verified: call [`Ir::verify`] before relying on it.
    ///
    /// ```
    /// use std::sync::Arc;
    /// use ods_ir::{Context, Ir, Source};
    ///
    /// let source = Source::new("empty.mlir", "module @empty {}");
    /// let (ir, module) = Ir::parse(Arc::new(Context::new()), source)?;
    /// ir.verify(module)?;
    /// assert_eq!(ir.display(module).to_string(), "module @empty {\n}\n");
    /// # Ok::<(), ods_ir::Diagnostics>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Reading stops at the first error. Bytecode is also refused if it has the properties of an
    /// unregistered op in that op's own layout, or anything in a dialect's own encoding.
    pub fn parse(context: Arc<Context>, source: Source) -> Result<(Ir, OpId), Diagnostics> {
        Self::parse_with(context, source, true)
    }

    /// Without an `implicit_module`, the file must have one top-level op, which may be any.
    pub(crate) fn parse_with(
        context: Arc<Context>,
        source: Source,
        implicit_module: bool,
    ) -> Result<(Ir, OpId), Diagnostics> {
        let source = Arc::new(source);
        let mut ir = Ir::new(Arc::clone(&context));
        ir.set_source(Arc::clone(&source));
        let start =
            || Location::from_attribute(Attribute::file_location(&context, source.name(), 0, 0));
        let block = if source.bytes().len() > MAX_FILE_SIZE {
            Err(Diagnostic::error(start(), "the file is larger than the limit of 4 GiB").into())
        } else if bytecode::is_bytecode(source.bytes()) {
            bytecode::read(&mut ir, &source).map_err(Into::into)
        } else {
            OpParser::new(Parser::new(&context, &source), &mut ir).parse_file()
        };
        let root = block.and_then(|block| match (ir.only_op(block), implicit_module) {
            (Some(only), _) if !implicit_module || ir.name(only) == MODULE => {
                ir.detach_op(only);
                Ok(only)
            }
            (_, true) => Ok(ir.module_around(block, start())),
            (_, false) => {
                let count = ir.ops(block).count();
                let message = format_args!(
                    "source must contain a single top-level operation, found: {count}"
                );
                Err(Diagnostic::error(start(), message).into())
            }
        });
        match root {
            Ok(root) => Ok((ir, root)),
            Err(error) => Err(Diagnostics::from(error).located(&context, &Sources::of(&source))),
        }
    }

    fn only_op(&self, block: BlockId) -> Option<OpId> {
        self.first_op(block)
            .filter(|&op| self.next_op(op).is_none())
    }

    /// Whether the top-level ops in `block` need no module around them.
    pub(crate) fn is_one_module(&self, block: BlockId) -> bool {
        self.only_op(block)
            .is_some_and(|op| self.name(op) == MODULE)
    }

    fn module_around(&mut self, block: BlockId, location: Location) -> OpId {
        let body = [self.create_region()];
        self.append_block(body[0], block);
        let module = NewOp::new(self.intern_op_name(MODULE));
        self.create_op(module.location(location).regions(&body))
    }
}

impl OpParser<'_> {
    /// Gives the block of the top-level ops.
    fn parse_file(&mut self) -> ParseResult<BlockId> {
        let block = self.ir.create_block();
        let outer = self.scopes.enter(false);
        let mut since = 0;
        loop {
            match self.token().kind {
                TokenKind::Eof => break,
                TokenKind::HashIdentifier | TokenKind::ExclamationIdentifier => {
                    self.parse_alias_definition()?;
                }
                TokenKind::MetadataBegin => self.parse_file_metadata()?,
                _ => self.parse_some_ops(block, &mut since)?,
            }
        }
        self.finish_values()?;
        self.finish_locations()?;
        self.leave_scope(outer)?;
        self.ir.kept_resources = self.take_kept_resources();
        match self.deepest_region {
            Some(offset) if !self.ir.is_one_module(block) => Err(self.too_deep(offset)),
            _ => Ok(block),
        }
    }
}
