//! `ods-ir` is known by another name, and its own name means something else.

extern crate ods_ir as mlir;

mod inner {
    mod ods_ir {}

    #[derive(mlir::Dialect)]
    #[ods(crate = crate::reexported, inline = "dialect a; use mlir::builtin::Builtin; op Top: HasParent<Module>;")]
    #[ods(ops(Extra))]
    pub struct A;

    #[derive(mlir::Op)]
    #[ods(crate = crate::reexported, dialect = A)]
    pub struct Extra(mlir::OpId);
}

mod reexported {
    pub use mlir::*;
}

fn main() {
    assert_eq!(<inner::Extra as mlir::Op>::NAME, "a.extra");
}
