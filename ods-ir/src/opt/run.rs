//! One run of the driver, from its arguments to its output.
//!
//! Invariant: a chunk that fails prints nothing, and does not stop the chunks after it.

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Read, Write};

use std::sync::Arc;

use super::expectations::Expectations;
use super::files::{self, OutputFile};
use super::flags::Flags;
use super::{Tool, chunks, round_trip, specs};

use crate::pass::Instruments;

use crate::{Context, Diagnostics, Ir, OpId, Source};

/// What to read if the command line names no file.
pub(super) enum Input<'a> {
    Stream(&'a mut dyn Read),
    Source(Source),
}

pub(super) struct Run<'a> {
    pub(super) tool: &'a Tool,
    pub(super) errors: &'a mut (dyn Write + Send),
    pub(super) ends_process: bool,
    pub(super) stdout_is_terminal: bool,
}

/// The part of a run in which the flags are known.
struct Job<'a> {
    run: Run<'a>,
    flags: Flags,
    context: Arc<Context>,
    succeeded: bool,
}

impl Run<'_> {
    /// Returns whether all went well.
    pub(super) fn execute(
        mut self,
        arguments: Vec<OsString>,
        input: Input<'_>,
        stdout: &mut (dyn Write + Send),
    ) -> bool {
        let arguments = [self.tool.flags.clone(), arguments].concat();

        // A loaded spec may have passes, and so flags, of its own.
        let (mut context, mut tool) = (self.tool.context(), self.tool.clone());
        match specs::load(&mut tool, &mut context, &arguments) {
            Ok(warnings) => warnings
                .into_iter()
                .for_each(|warning| self.report(warning)),
            Err(error) => {
                self.report(error);
                return false;
            }
        }
        let flags = match Flags::parse(&tool, arguments) {
            Ok(flags) => flags,
            Err(error) if error.use_stderr() => {
                self.report(error.to_string().trim_end());
                return false;
            }
            Err(help) => return self.check_written(write!(stdout, "{help}"), "the output"),
        };

        context.allow_unregistered_dialects(flags.allow_unregistered);
        context.allow_threads(flags.threads);
        context.keep_value_names(flags.keep_names);
        let context = Arc::new(context);
        if flags.show_dialects {
            let names: Vec<_> = context.dialects().collect();
            let written = writeln!(stdout, "Available Dialects: {}", names.join(","));
            return self.check_written(written, "the output");
        }
        Job {
            run: self,
            flags,
            context,
            succeeded: true,
        }
        .execute(input, stdout)
    }

    fn report(&mut self, message: impl Display) {
        // One write keeps the lines together. If it fails there is nowhere left to say so.
        let _ = self.errors.write_all(format!("{message}\n").as_bytes());
    }

    fn report_io(&mut self, action: &str, what: &str, error: &io::Error) {
        let tool = self.tool;
        self.report(format_args!(
            "{}: error: cannot {action} {what}: {error}",
            tool.name
        ));
    }

    /// A reader that has closed its pipe has all it wants, which is no failure.
    fn check_written(&mut self, outcome: io::Result<()>, what: &str) -> bool {
        match outcome {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                self.report_io("write", what, &error);
                false
            }
            _ => true,
        }
    }
}

impl Job<'_> {
    fn execute(mut self, input: Input<'_>, stdout: &mut (dyn Write + Send)) -> bool {
        if self.flags.output.is_none()
            && let Err(error) = self.check_terminal(self.run.stdout_is_terminal)
        {
            return self.run.check_written(Err(error), "the output");
        }
        let Some(source) = self.read(input) else {
            return false;
        };
        if self.flags.dump_pipeline {
            self.dump_pipeline();
        }
        let (written, what) = match self.flags.output.clone() {
            None => (self.process_file(source, stdout), "the output".to_owned()),
            Some(path) => {
                let written = OutputFile::open(&path).and_then(|mut output| {
                    self.check_terminal(output.file.is_terminal())?;
                    self.process_file(source, &mut output.file)?;
                    if self.succeeded {
                        output.commit()
                    } else {
                        Ok(())
                    }
                });
                (written, format!("'{}'", path.display()))
            }
        };
        self.run.check_written(written, &what) && self.succeeded
    }

    /// Bytecode would garble a terminal.
    fn check_terminal(&self, is_terminal: bool) -> io::Result<()> {
        match is_terminal && self.flags.bytecode.is_some() {
            true => Err(io::Error::other(
                "bytecode is not written to a terminal; give `-o FILE`, or use a pipe",
            )),
            false => Ok(()),
        }
    }

    fn dump_pipeline(&mut self) {
        let passes = &mut self.flags.passes;
        if self.flags.implicit_module {
            passes.or_on("builtin.module");
        }
        let (count, text) = (passes.len(), passes.to_text());
        self.run
            .report(format_args!("Pass Manager with {count} passes:\n{text}\n"));
    }

    fn read(&mut self, input: Input<'_>) -> Option<Source> {
        let (name, bytes) = match (&self.flags.input, input) {
            (Some(path), _) => (
                path.display().to_string(),
                files::read_file(path, self.context.thread_count()),
            ),
            (None, Input::Stream(stream)) => {
                ("<stdin>".to_owned(), files::read_rest(stream, Vec::new()))
            }
            (None, Input::Source(source)) => return Some(source),
        };
        let report = |error| self.run.report_io("read", &format!("'{name}'"), &error);
        let bytes = bytes.map_err(report).ok()?;
        Some(Source::new(name, bytes))
    }

    fn process_file(&mut self, file: Source, output: &mut (dyn Write + Send)) -> io::Result<()> {
        if let Some(marker) = self.flags.split.clone() {
            for (index, chunk) in chunks::split(&file, &marker).enumerate() {
                if index > 0 {
                    writeln!(output, "{}", self.flags.output_marker)?;
                }
                self.process_chunk(chunk, output)?;
            }
        } else {
            let ir = self.process_chunk(file, output)?;
            if self.run.ends_process {
                std::mem::forget(ir);
            }
        }
        output.flush()
    }

    fn process_chunk(
        &mut self,
        source: Source,
        output: &mut (dyn Write + Send),
    ) -> io::Result<Option<Ir>> {
        let expectations = self
            .flags
            .verify_diagnostics
            .map(|which| Expectations::read(&source, which));
        let (module, mut diagnostics) = match self.transform(source) {
            Ok((ir, module, warnings)) => (Some((ir, module)), warnings),
            Err(diagnostics) => (None, diagnostics),
        };
        match expectations {
            Some(expectations) => diagnostics = expectations.compare(&diagnostics, &self.context),
            None => self.succeeded &= module.is_some(),
        }
        self.succeeded &= !diagnostics.has_errors();
        if !diagnostics.is_empty() {
            self.run.report(diagnostics);
        }
        let Some((mut ir, module)) = module else {
            return Ok(None);
        };
        if let Some(options) = &self.flags.bytecode {
            match ir.to_bytecode(module, options) {
                Ok(bytes) => output.write_all(&bytes)?,
                Err(errors) => {
                    self.succeeded = false;
                    self.run.report(errors);
                }
            }
        } else {
            let is_verified = self.flags.verify_each || self.flags.passes.is_empty();
            let options = self.flags.print.clone().assume_verified(is_verified);
            if !options.debug_info {
                ir.forget_source();
            }
            ir.print(module, &options, &mut *output)?;
            output.write_all(b"\n")?;
        }
        Ok(Some(ir))
    }

    /// Gives verified IR, with the diagnostics that did not stop the work.
    fn transform(&mut self, source: Source) -> Result<(Ir, OpId, Diagnostics), Diagnostics> {
        let flags = &mut self.flags;
        let (mut ir, module) =
            Ir::parse_with(Arc::clone(&self.context), source, flags.implicit_module)?;
        ir.verify(module)?;
        if flags.verify_round_trip {
            round_trip::check(&ir, module)?;
        }
        if flags.trace_rules {
            ir.trace_rules();
        }
        let mut instruments = Instruments::new()
            .verify_each(flags.verify_each)
            .timing(flags.timing)
            .print_ir(&mut *self.run.errors, &flags.print, &flags.dumps);
        instruments.expects_errors = flags.verify_diagnostics.is_some();
        let outcome = flags.passes.run_with(&mut ir, module, &mut instruments);
        if let Some(timings) = instruments.timings().map(|timings| timings.to_string()) {
            self.run.report(timings.trim_end());
        }
        for remark in ir.take_rule_trace() {
            self.run.report(remark);
        }
        let warnings = outcome?;
        if !self.flags.verify_each {
            ir.verify(module)?;
        }
        Ok((ir, module, warnings))
    }
}
