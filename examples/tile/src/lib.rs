//! A small tensor language.

mod fold;
mod lower;
mod scalarize;
mod sum;
mod verify;

pub use lower::LowerTile;
pub use scalarize::Scalarize;
pub use sum::SumOp;

/// The dialect. Its ops, types and attributes are generated beside it.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/tile.ods")]
#[ods(ops(SumOp))]
pub struct Tile;

/// The command line of `tile-opt`.
#[cfg(feature = "opt")]
pub fn tool() -> ods_ir::opt::Tool {
    ods_ir::opt::Tool::new("tile-opt")
        .dialect::<Tile>()
        .dialect::<ods_dialects::func::Func>()
        .pass(LowerTile)
}
