//! The tests of the dialect `tile`.

#![cfg(feature = "opt")]

use ods_ir::testing::{check_folder, check_random_ops};

#[test]
fn mlir_files() {
    check_folder(&tile::tool(), "tests/mlir").unwrap();
}

#[test]
fn random_ops() {
    let context = tile::tool().context();
    let coverage = check_random_ops::<tile::Tile>(&context, 0..5).unwrap();
    // The other ops need shapes that only a hook knows about, so chance may not find them.
    let missed = coverage.ops_without_instance();
    for name in ["tile.add", "tile.sum"] {
        assert!(!missed.contains(&name), "{coverage}");
    }
}
