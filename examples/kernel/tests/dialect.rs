//! The tests of the dialect `kernel`.

use ods_ir::testing::{check_folder, check_random_ops};

#[test]
fn mlir_files() {
    check_folder(&kernel::tool(), "tests/mlir").unwrap();
}

#[test]
fn random_ops() {
    let context = kernel::tool().context();
    let coverage = check_random_ops::<kernel::Kernel>(&context, 0..20).unwrap();
    assert!(coverage.ops_without_instance().is_empty(), "{coverage}");
}
