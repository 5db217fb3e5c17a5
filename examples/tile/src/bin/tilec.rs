//! `tilec`: compiles a program, and prints its IR.

use std::process::ExitCode;

use tile::Stage;

fn run(arguments: &[&str]) -> Result<String, String> {
    let (file, stage) = match *arguments {
        [file, "--parsed"] => (file, Stage::Parsed),
        [file, "--optimized"] => (file, Stage::Optimized),
        [file] => (file, Stage::Lowered),
        _ => return Err("usage: tilec FILE [--parsed | --optimized]".into()),
    };
    let text = std::fs::read_to_string(file).map_err(|error| format!("{file}: {error}"))?;
    tile::compile(file, &text, stage).map_err(|errors| errors.to_string())
}

fn main() -> ExitCode {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let outcome = run(&Vec::from_iter(arguments.iter().map(String::as_str)));
    match &outcome {
        Ok(ir) => print!("{ir}"),
        Err(errors) => eprintln!("{errors}"),
    }
    ExitCode::from(u8::from(outcome.is_err()))
}
