//! The tests of the dialect `tile`.

#![cfg(feature = "opt")]

use ods_ir::testing::{check_folder, check_random_ops};

#[test]
fn mlir_files() {
    check_folder(&tile::tool(), "tests/mlir").unwrap();
}

#[test]
fn random_ops() {
    let coverage = check_random_ops::<tile::Tile>(&tile::tool().context(), 0..40).unwrap();
    assert!(coverage.ops_without_instance().is_empty(), "{coverage}");
}
