//! Derive macros that turn an ods spec into a Rust MLIR dialect.
