//! The ods spec language: parser, checker and checked model of an MLIR dialect.

pub mod model;
