//! `tile-opt`: reads, verifies, transforms and prints MLIR text.

fn main() -> std::process::ExitCode {
    tile::tool().main()
}
