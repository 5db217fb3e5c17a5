//! The flags that choose and watch passes.

use std::process::ExitCode;

use ods_ir::pass::{Pass, PassOption};
use ods_ir::{Attribute, Diagnostic, Diagnostics, Ir, OpId};

use crate::tool;

/// Appends a word to the op's `t.log`. The word `invalid` also breaks the module.
#[derive(Clone)]
struct Log {
    name: &'static str,
    word: String,
}

impl Pass for Log {
    fn name(&self) -> &'static str {
        self.name
    }

    fn description(&self) -> &'static str {
        "Leave a trace"
    }

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![PassOption::new("word", "What to append", &mut self.word)]
    }

    fn run(&mut self, ir: &mut Ir, op: OpId, report: &mut Diagnostics) -> Result<(), Diagnostics> {
        let before = ir.attribute(op, "t.log").and_then(|log| log.as_str(ir));
        let log = Attribute::string(ir, format!("{}{}", before.unwrap_or(""), self.word));
        ir.set_attribute(op, "t.log", log);
        if self.word == "invalid" {
            ir.set_attribute(op, "unprefixed", Attribute::UNIT);
        }
        report.push(Diagnostic::remark(ir.location(op), "logged"));
        Ok(())
    }
}

/// The output, or else the errors.
fn run(arguments: &[&str], input: &str) -> Result<String, String> {
    let log = |name: &'static str| Log {
        name,
        word: name.to_uppercase(),
    };
    let tool = tool().pass(log("first")).pass(log("second"));
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    if tool.run(arguments, input.as_bytes(), &mut output, &mut errors) == ExitCode::SUCCESS {
        Ok(String::from_utf8(output).unwrap())
    } else {
        Err(String::from_utf8(errors).unwrap())
    }
}

fn logged(log: &str) -> Result<String, String> {
    Ok(format!(
        "module attributes {{t.log = \"{log}\"}} {{\n}}\n\n"
    ))
}

#[test]
fn flags_run_in_their_order_with_their_options() {
    assert_eq!(
        run(&["--second", "-first=word=x", "--second"], ""),
        logged("SECONDxSECOND")
    );
}

#[test]
fn a_pipeline_runs_but_not_beside_a_flag() {
    let pipeline = "--pass-pipeline=builtin.module(second{word=y},first)";
    assert_eq!(run(&[pipeline], ""), logged("yFIRST"));
    assert!(
        run(&[pipeline, "--first"], "")
            .unwrap_err()
            .contains("cannot be used with")
    );
}

#[test]
fn a_misspelt_pass_or_option_gets_a_suggestion() {
    assert!(run(&["--secnod"], "").unwrap_err().contains("'--second'"));
    assert!(
        run(&["--second=wort=x"], "")
            .unwrap_err()
            .contains("`word`")
    );
}

#[test]
fn help_lists_passes_and_their_options() {
    let help = run(&["--help"], "").unwrap();
    assert!(
        help.contains("--first") && help.contains("word=FIRST: What to append"),
        "{help}"
    );
}

#[test]
fn invalid_output_is_never_printed() {
    for verify in ["--verify-each", "--verify-each=false"] {
        let errors = run(&[verify, "--first=word=invalid"], "").unwrap_err();
        assert!(errors.contains("dialect-prefixed names"), "{errors}");
    }
}

#[test]
fn a_remark_of_a_pass_can_be_expected() {
    let flags = ["--verify-diagnostics", "--first"];
    assert_eq!(
        run(&flags, "module {} // expected-remark {{logged}}"),
        logged("FIRST")
    );
    assert!(
        run(&flags, "module {}")
            .unwrap_err()
            .contains("unexpected remark: logged")
    );
}

#[test]
#[should_panic(expected = "a pass cannot be called `verify-each`")]
fn a_pass_cannot_take_the_name_of_a_flag() {
    let (name, word) = ("verify-each", String::new());
    drop(tool().pass(Log { name, word }));
}
