//! A command line like `mlir-opt`'s, for your own dialects and passes.
//!
//! ```no_run
//! use ods_ir::{builtin::Builtin, opt::Tool};
//!
//! fn main() -> std::process::ExitCode {
//!     Tool::new("my-opt").dialect::<Builtin>().main()
//! }
//! ```
//!
//! Invariant: only verified IR is printed, and every failure has a message and exit status 1.

mod chunks;
mod expectations;
mod files;
mod flags;
mod round_trip;
mod run;
mod specs;

use std::ffi::OsString;
use std::fmt;
use std::io::{self, IsTerminal, Read, Write};
use std::process::ExitCode;

pub(crate) use chunks::{MARKER as CHUNK_MARKER, split as split_chunks};
pub(crate) use expectations::Expectations;
pub(crate) use flags::Expected;
use run::{Input, Run};

use crate::pass::rules::RulePass;
use crate::pass::{Pass, PassRegistry};
use crate::support::shared::Shared;
use crate::{Context, Dialect, Source};

/// A program that reads MLIR text or bytecode, verifies it, runs passes on it and prints it.
#[derive(Clone)]
pub struct Tool {
    name: String,
    version: String,
    aliases: Vec<String>,
    flags: Vec<OsString>,
    dialects: Vec<fn(&mut Context)>,
    open_namespaces: Vec<String>,
    passes: PassRegistry,
}

impl Tool {
    /// A tool called `name` that knows the `builtin` dialect and the general passes.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            version: concat!("(ods ", env!("CARGO_PKG_VERSION"), ")").to_owned(),
            aliases: Vec::new(),
            flags: Vec::new(),
            dialects: Vec::new(),
            open_namespaces: Vec::new(),
            passes: PassRegistry::new(),
        }
    }

    /// Sets what `--version` prints after the tool's name.
    #[must_use]
    pub fn version(mut self, version: impl Into<String>) -> Self {
        self.version = version.into();
        self
    }

    /// Lets the `// RUN:` lines of a [test](crate::testing::check_folder) also call the tool `name`.
    #[must_use]
    pub fn alias(mut self, name: impl Into<String>) -> Self {
        self.aliases.push(name.into());
        self
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn is_called(&self, name: &str) -> bool {
        self.name == name || self.aliases.iter().any(|alias| alias == name)
    }

    /// Gives each run a flag before its own, such as `--ods-load=FILE`.
    #[must_use]
    pub fn flag(mut self, flag: impl Into<OsString>) -> Self {
        self.flags.push(flag.into());
        self
    }

    /// Registers a dialect and those that it uses, and each `pass` and `conversion` of its spec.
    ///
    /// # Panics
    ///
    /// As [`Tool::pass`] does.
    #[must_use]
    #[track_caller]
    pub fn dialect<D: Dialect>(mut self) -> Self {
        self.dialects.push(Context::register::<D>);
        RulePass::all_of(&Shared::Static(D::definition())).fold(self, Self::pass)
    }

    /// Runs `prepare` on each context that the tool makes, as to call [`Context::implement_for_op`].
    #[must_use]
    pub fn prepare(mut self, prepare: fn(&mut Context)) -> Self {
        self.dialects.push(prepare);
        self
    }

    /// Lets one dialect's ops, types and attributes pass without `--allow-unregistered-dialect`.
    #[must_use]
    pub fn allow_unregistered_dialect(mut self, namespace: impl Into<String>) -> Self {
        self.open_namespaces.push(namespace.into());
        self
    }

    /// Registers a pass, for `--pass-pipeline` and under a flag of its own name.
    ///
    /// # Panics
    ///
    /// If the name is that of one of the tool's flags, or starts with `mlir-` or `ods-`, as all
    /// flags that later releases add will, unless they are `mlir-opt`'s.
    #[must_use]
    #[track_caller]
    pub fn pass(mut self, pass: impl Pass + Clone + Sync + 'static) -> Self {
        let name = pass.name();
        assert!(
            !flags::is_reserved(name),
            "a pass cannot be called `{name}`, because `--{name}` is reserved for the tool"
        );
        self.passes.register(pass);
        self
    }

    /// Runs on the process's arguments and standard streams. Return the result from `main`.
    ///
    /// The process is about to end, so the memory of the IR is not freed.
    #[must_use]
    pub fn main(&self) -> ExitCode {
        let run = Run {
            tool: self,
            errors: &mut io::stderr(),
            ends_process: true,
            stdout_is_terminal: io::stdout().is_terminal(),
        };
        let arguments = std::env::args_os().skip(1).collect();
        exit_code(run.execute(
            arguments,
            Input::Stream(&mut io::stdin()),
            &mut files::standard_output(),
        ))
    }

    /// Runs on the given streams. The `arguments` do not include the program's name.
    ///
    /// ```
    /// use std::process::ExitCode;
    ///
    /// let (mut output, mut errors) = (Vec::new(), Vec::new());
    /// let tool = ods_ir::opt::Tool::new("my-opt");
    /// let status = tool.run(["--mlir-print-local-scope"], &b""[..], &mut output, &mut errors);
    /// assert_eq!(status, ExitCode::SUCCESS);
    /// assert_eq!(output, b"module {\n}\n");
    /// ```
    #[must_use]
    pub fn run(
        &self,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
        mut stdin: impl Read,
        mut stdout: impl Write + Send,
        mut stderr: impl Write + Send,
    ) -> ExitCode {
        let run = Run {
            tool: self,
            errors: &mut stderr,
            ends_process: false,
            stdout_is_terminal: false,
        };
        let arguments = arguments.into_iter().map(Into::into).collect();
        exit_code(run.execute(arguments, Input::Stream(&mut stdin), &mut stdout))
    }

    /// Runs with `source` in place of standard input, and returns whether all went well.
    pub(crate) fn run_source(
        &self,
        arguments: Vec<String>,
        source: Source,
        output: &mut Vec<u8>,
        errors: &mut Vec<u8>,
    ) -> bool {
        let run = Run {
            tool: self,
            errors,
            ends_process: false,
            stdout_is_terminal: false,
        };
        let arguments = arguments.into_iter().map(Into::into).collect();
        run.execute(arguments, Input::Source(source), output)
    }

    /// A new context with the tool's dialects, as a run with no flags has.
    #[must_use]
    pub fn context(&self) -> Context {
        let mut ctx = Context::new();
        for register in &self.dialects {
            register(&mut ctx);
        }
        self.passes.register_dialects(&mut ctx);
        for namespace in &self.open_namespaces {
            ctx.allow_unregistered_dialect(namespace);
        }
        ctx
    }
}

impl fmt::Debug for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tool")
            .field("name", &self.name)
            .finish_non_exhaustive()
    }
}

fn exit_code(succeeded: bool) -> ExitCode {
    if succeeded {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/command-line.md")]
struct Manual;
