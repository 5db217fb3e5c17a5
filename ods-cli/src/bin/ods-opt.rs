//! Reads, verifies, transforms and prints MLIR.

fn main() {}
