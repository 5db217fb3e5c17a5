//! Runs the `.mlir` files under `tests/mlir`, which has a folder for each dialect, `general` for the general passes, and `pitfalls`
//! for input that tools of this kind are known to mishandle.

use ods_ir::testing::check_folder;

macro_rules! folders {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            check_folder(&crate::tool(), concat!("tests/mlir/", stringify!($name))).unwrap();
        }
    )*};
}

folders!(
    affine arith cf chlo func general index memref pitfalls quant scf shape stablehlo tensor tf_device tf_executor tf_type tfr vector
);
