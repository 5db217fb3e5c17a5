//! Writes a bytecode file: its ops first, and then the tables of all that they refer to.
//!
//! Invariant: the reader that the options describe gets the same IR, or nothing is written.

mod attributes;
mod emitter;
mod entries;
mod names;
mod ops;
mod properties;
mod resources;
mod types;
mod use_lists;

use emitter::Emitter;
use ops::OpWriter;

use super::encoding::{MAGIC, PRODUCER, section, version};
use crate::limits::MAX_FILE_SIZE;
use crate::{Diagnostic, Diagnostics, Ir, OpId};

/// How [`Ir::to_bytecode`] writes a file. By default it is the latest version, for `mlir-opt` and
/// for any tool that is built on ods.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BytecodeOptions {
    version: u32,
    known_dialects: Vec<String>,
    elide_resources: bool,
}

impl BytecodeOptions {
    /// The latest version that can be read and written.
    pub const LATEST_VERSION: u32 = version::LATEST;

    /// The defaults.
    pub fn new() -> Self {
        Self {
            version: version::LATEST,
            known_dialects: Vec::new(),
            elide_resources: false,
        }
    }

    /// Writes an older version. Before version 5, properties are stored as other attributes are.
    #[must_use]
    pub fn version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    /// Says that the reader is a C++ tool that has this dialect, beside those of `mlir-opt`.
    ///
    /// MLIR expects an op's properties in one form if it has the op, and in another if it does
    /// not. A tool that is built on ods needs no such hint.
    #[must_use]
    pub fn reader_knows(mut self, dialect: impl Into<String>) -> Self {
        self.known_dialects.push(dialect.into());
        self
    }

    /// Leaves out the data of resources, and keeps only the names that attributes use.
    #[must_use]
    pub fn elide_resources(self, elide_resources: bool) -> Self {
        Self {
            elide_resources,
            ..self
        }
    }
}

impl Default for BytecodeOptions {
    fn default() -> Self {
        Self::new()
    }
}

impl Ir {
    /// Writes `op` as MLIR's bytecode, with its locations. [`Ir::parse`] reads that back.
    ///
    /// ```
    /// use std::sync::Arc;
    /// use ods_ir::{BytecodeOptions, Context, Ir, Source};
    ///
    /// let context = Arc::new(Context::new());
    /// let (ir, module) = Ir::parse(context.clone(), Source::new("a.mlir", "module @a {}"))?;
    /// let bytes = ir.to_bytecode(module, &BytecodeOptions::new())?;
    ///
    /// let (copy, module) = Ir::parse(context, Source::new("a.mlirbc", bytes))?;
    /// assert_eq!(copy.display(module).to_string(), "module @a {\n}\n");
    /// # Ok::<(), ods_ir::Diagnostics>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no such version, if the version or the reader could not hold some property, or
    /// if an op uses a value or a block that it cannot see from within `op`.
    pub fn to_bytecode(&self, op: OpId, options: &BytecodeOptions) -> Result<Vec<u8>, Diagnostics> {
        Ok(write_file(self, op, options)?)
    }
}

fn write_file(ir: &Ir, root: OpId, options: &BytecodeOptions) -> Result<Vec<u8>, Diagnostic> {
    let (version, latest) = (options.version, version::LATEST);
    if version > latest {
        let message =
            format_args!("there is no bytecode version {version}; the latest is {latest}");
        return Err(ir.error_at(root, message));
    }
    let mut file = Emitter::default();
    file.bytes(MAGIC);
    file.number(version.into());
    file.bytes(format!("{PRODUCER}{}\0", env!("CARGO_PKG_VERSION")).as_bytes());

    let mut writer = OpWriter::new(ir, root, options, file);
    writer.write_top_level(root)?;
    let OpWriter {
        out: mut file,
        mut entries,
        properties,
        op_names,
        ..
    } = writer;

    entries.encode_all();
    if version >= version::PROPERTIES {
        file.section(section::PROPERTIES, &properties.into_section(&mut entries));
    }
    entries.write_tables(&mut file);
    let kept = (!options.elide_resources).then_some(&ir.kept_resources);
    let written = entries.write_resources(kept, &mut file);
    written.map_err(|reason| ir.error_at(root, reason))?;
    entries.names.write(ir, &op_names, version, &mut file);
    if file.len() > MAX_FILE_SIZE {
        return Err(ir.error_at(root, "the bytecode is larger than the limit of 4 GiB"));
    }
    Ok(file.0)
}
