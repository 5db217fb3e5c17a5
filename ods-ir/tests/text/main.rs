//! The text of ops, the `opt` driver and the runner of `.mlir` folders.

mod bytecode;
mod driver;
mod expectations;
mod folders;
mod library;
mod lit;
mod parallel_passes;
mod pass_flags;
mod pieces;
mod print_flags;
mod threads;
mod value_names;

use std::process::ExitCode;

use ods_ir::opt::Tool;

struct Outcome {
    succeeded: bool,
    output: String,
    errors: String,
}

impl Outcome {
    /// The lines of `errors` that are not an excerpt of the source.
    fn messages(&self) -> Vec<&str> {
        self.errors
            .lines()
            .filter(|line| line.starts_with("<stdin>"))
            .collect()
    }
}

fn tool() -> Tool {
    Tool::new("test-opt").allow_unregistered_dialect("t")
}

fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    let status = tool().run(arguments, input.as_ref(), &mut output, &mut errors);
    Outcome {
        succeeded: status == ExitCode::SUCCESS,
        output: String::from_utf8(output).unwrap(),
        errors: String::from_utf8(errors).unwrap(),
    }
}

#[test]
fn files_print_and_fail_as_expected() {
    ods_ir::testing::check_folder(&tool(), "tests/text/files").unwrap();
}
