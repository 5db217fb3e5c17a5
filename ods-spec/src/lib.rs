//! The ods spec language: parser, checker and checked model of an MLIR dialect.
#![allow(dead_code)]

mod check;
pub mod limits;
pub mod model;
mod sink;
mod syntax;
