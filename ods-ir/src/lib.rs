//! MLIR in pure Rust: IR, text format, verifier and passes, with dialects derived from short specs.
