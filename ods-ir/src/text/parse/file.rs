//! Reads a whole file: aliases, metadata and top-level ops.
//!
//! Invariant: the result is one detached `builtin.module` with no name left unresolved.

use std::sync::Arc;

use super::{OpParser, ParseResult, Parser, TokenKind};
use crate::core::source::Sources;
use crate::limits::MAX_FILE_SIZE;
use crate::{
    Attribute, BlockId, Context, Diagnostic, Diagnostics, Ir, Location, NewOp, OpId, Source,
};

const MODULE: &str = "builtin.module";

impl Ir {
    /// Reads MLIR text, and returns the IR and its top-level `builtin.module`.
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
    /// Reading stops at the first error in the text.
    pub fn parse(context: Arc<Context>, source: Source) -> Result<(Ir, OpId), Diagnostics> {
        let source = Arc::new(source);
        let mut ir = Ir::new(Arc::clone(&context));
        ir.set_source(Arc::clone(&source));
        let outcome = if source.bytes().len() > MAX_FILE_SIZE {
            let start = Attribute::file_location(&context, source.name().as_bytes(), 0, 0);
            let message = "the file is larger than the limit of 4 GiB";
            Err(Diagnostic::error(Location::from_attribute(start), message).into())
        } else {
            OpParser::new(Parser::new(&context, &source), &mut ir).parse_file(&source)
        };
        match outcome {
            Ok(module) => Ok((ir, module)),
            Err(error) => Err(Diagnostics::from(error).located(&context, &Sources::of(&source))),
        }
    }
}

impl OpParser<'_> {
    fn parse_file(&mut self, source: &Source) -> ParseResult<OpId> {
        refuse_bytecode(source)?;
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
        self.top_level_module(block, source)
    }

    fn top_level_module(&mut self, block: BlockId, source: &Source) -> ParseResult<OpId> {
        if let Some(only) = self.ir.first_op(block)
            && self.ir.next_op(only).is_none()
            && self.ir.name(only) == MODULE
        {
            self.ir.detach_op(only);
            return Ok(only);
        }
        if let Some(offset) = self.deepest_region {
            return Err(self.too_deep(offset));
        }
        let body = [self.ir.create_region()];
        self.ir.append_block(body[0], block);
        let start = Attribute::file_location(self.ir, source.name().as_bytes(), 0, 0);
        let module = NewOp::new(self.context().intern_op_name(MODULE))
            .location(Location::from_attribute(start))
            .regions(&body);
        Ok(self.ir.create_op(module))
    }
}

fn refuse_bytecode(source: &Source) -> ParseResult {
    if !source.bytes().starts_with(b"ML\xEFR") {
        return Ok(());
    }
    let message = "this is MLIR bytecode, and only text can be read; \
        convert it with `mlir-opt --allow-unregistered-dialect --mlir-print-op-generic`";
    Err(Diagnostic::error(Location::from_offset(0), message).into())
}
