//! Whole programs, from their text.

use std::io::Write;
use std::process::{Command, Stdio};

use tile::{Stage, compile};

#[test]
fn a_mistake_is_shown_where_it_is() {
    let deep = format!("print {}", "(".repeat(100_000));
    for (text, expected) in [
        ("print [1]", "1:10: error: expected `;`"),
        ("show [1];", "1:1: error: expected `def`, `let` or `print`"),
        ("let 1 = [1];", "1:5: error: expected a name"),
        ("\u{feff}# é\r\nprint x;", "2:7: error: expected a matrix"),
        ("print [1 2, 3];", "1:7: error: expected rows of numbers"),
        (
            "let a = [1]; def f(m) = a;",
            "1:25: error: expected a matrix",
        ),
        (
            "def f(m) = f(m);",
            "1:12: error: no function `f` has 1 as its number of parameters",
        ),
        ("def main(m) = m;", "1:5: error: redefinition of symbol"),
        (
            "print [1] + [1 2];",
            "1:11: error: 'tile.add' op failed to verify",
        ),
        (&deep, "1:107: error: this nests too deep"),
    ] {
        let error = compile("a", text, Stage::Lowered).unwrap_err().to_string();
        assert!(error.starts_with(&format!("a:{expected}")), "{error}");
    }
}

#[test]
fn one_function_serves_every_shape() {
    let text = "def outer(v) = v' @ v; print outer([1 2]); print outer([1 2 3]) * outer([1 2 3]);";
    let ir = compile("a", text, Stage::Optimized).unwrap();
    for expected in [
        "tile.print %2 : tensor<2x2xf64>",
        "tile.mul %5, %5 : tensor<3x3xf64>",
    ] {
        assert!(ir.contains(expected), "{ir}");
    }
    let ir = compile("a", text, Stage::Lowered).unwrap();
    assert!(!ir.contains("tile.") && !ir.contains("tensor"), "{ir}");
    assert_eq!(
        ir.matches("memref.alloc").count(),
        ir.matches("memref.dealloc").count()
    );
}

#[test]
#[ignore = "needs mlir-opt, mlir-runner and llvm-config"]
fn the_output_runs() {
    let text = "def gram(m) = m' @ m; let a = [1 2 3, 4 5 6];
        print gram(a') + [1 0, 0 1]; print (a' * a' + a')'; print [0.5] @ [-2 4];";
    let script = "mlir-opt --lower-affine --convert-scf-to-cf --convert-vector-to-llvm --convert-to-llvm |
        mlir-runner -entry-point-result=void -shared-libs=$(llvm-config --libdir)/libmlir_c_runner_utils.so";
    let mut shell = Command::new("sh");
    shell
        .args(["-c", script])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut runner = shell.spawn().unwrap();
    let ir = compile("a", text, Stage::Lowered).unwrap();
    runner
        .stdin
        .take()
        .unwrap()
        .write_all(ir.as_bytes())
        .unwrap();
    let printed = String::from_utf8(runner.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(printed, "15, 32\n32, 78\n2, 6, 12\n20, 30, 42\n-1, 2\n");
}
