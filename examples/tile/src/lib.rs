//! A compiler for a small language of matrices.

mod lower;
mod parse;
mod shapes;

use ods_ir::pass::{Canonicalize, Cse, Inline, PassManager};
use ods_ir::{Context, Diagnostics, Ir, Source};

/// The dialect. Its ops and its conversion are generated beside it.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/tile.ods")]
pub struct Tile;

/// How far to take a program.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Stage {
    /// As it is written, with no shapes.
    Parsed,
    /// One function, with shapes, simplified.
    Optimized,
    /// Loops over buffers.
    Lowered,
}

/// The IR of a program, or its errors with the lines that they are about.
pub fn compile(file: &str, text: &str, stage: Stage) -> Result<String, Diagnostics> {
    let mut context = Context::new();
    context.register::<Tile>();
    let mut ir = Ir::new(context.into());
    ir.add_source(Source::new(file, text));
    let module = parse::parse(&mut ir, file, text).map_err(|error| ir.locate(error))?;
    ir.verify(module)?;

    let mut passes = PassManager::new();
    if stage >= Stage::Optimized {
        passes.add(Inline::default()).add(shapes::InferShapes);
        passes.add(Canonicalize::default()).add(Cse::default());
    }
    if stage >= Stage::Lowered {
        passes.add(Lower);
    }
    // A warning says that a pass has stopped short, and the later ones need all its work.
    let warnings = passes.run(&mut ir, module)?;
    if !warnings.is_empty() {
        return Err(warnings);
    }
    Ok(ir.display(module).to_string())
}

/// The command line of `tile-opt`.
#[cfg(feature = "opt")]
pub fn tool() -> ods_ir::opt::Tool {
    ods_ir::opt::Tool::new("tile-opt")
        .dialect::<Tile>()
        .pass(shapes::InferShapes)
}
