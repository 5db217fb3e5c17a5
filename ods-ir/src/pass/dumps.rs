//! Prints the IR before and after passes.
//!
//! Invariant: each dump has a heading that names its pass, and none replaces another of its run.

use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use hashbrown::HashMap;

use crate::{Ir, OpId, PrintOptions};

/// When and where [`Instruments::print_ir`](super::Instruments::print_ir) prints. By default, never.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Dumps {
    /// Before every pass.
    pub before_all: bool,
    /// Before the passes of these names.
    pub before: Vec<String>,
    /// After every pass.
    pub after_all: bool,
    /// After the passes of these names.
    pub after: Vec<String>,
    /// Leaves out the dump after a pass that changed nothing. If no pass is chosen, all are.
    pub only_after_change: bool,
    /// Leaves out the dump after a pass that succeeded. If no pass is chosen, all are.
    pub only_after_failure: bool,
    /// Prints the top-level op, and not only the one that the pass runs on.
    pub module_scope: bool,
    /// Writes each dump to a file under this folder, in a tree of folders that follows the ops.
    pub tree: Option<PathBuf>,
}

impl Dumps {
    fn is_before(&self, pass: &str) -> bool {
        self.before_all || self.before.iter().any(|name| name == pass)
    }

    fn is_after(&self, pass: &str) -> bool {
        self.is_after_all() || self.after.iter().any(|name| name == pass)
    }

    fn is_after_all(&self) -> bool {
        self.after_all
            || self.after.is_empty() && (self.only_after_change || self.only_after_failure)
    }

    /// Whether nothing is ever printed.
    pub(super) fn is_empty(&self) -> bool {
        !self.before_all && !self.is_after_all() && self.before.is_empty() && self.after.is_empty()
    }
}

pub(super) struct Dumper<'a> {
    dumps: Dumps,
    options: PrintOptions,
    out: &'a mut (dyn Write + Send),
    /// A hash of the op as it was before the current pass.
    fingerprint: Option<u64>,
    /// The number of the last dump in each folder of the tree.
    counters: HashMap<PathBuf, usize>,
}

impl<'a> Dumper<'a> {
    pub(super) fn new(
        out: &'a mut (dyn Write + Send),
        options: &PrintOptions,
        dumps: &Dumps,
    ) -> Self {
        Self {
            dumps: dumps.clone(),
            options: options.clone(),
            out,
            fingerprint: None,
            counters: HashMap::new(),
        }
    }

    pub(super) fn before(&mut self, ir: &Ir, op: OpId, pass: &str) -> io::Result<()> {
        let compares = self.dumps.only_after_change && self.dumps.is_after(pass);
        self.fingerprint = compares.then(|| fingerprint(ir, op)).transpose()?;
        match self.dumps.is_before(pass) {
            true => self.dump(ir, op, pass, &format!("Before {pass}"), false),
            false => Ok(()),
        }
    }

    pub(super) fn after(
        &mut self,
        ir: &Ir,
        op: OpId,
        pass: &str,
        has_failed: bool,
    ) -> io::Result<()> {
        let has_changed = || match self.fingerprint {
            Some(old) => fingerprint(ir, op).map(|new| new != old),
            None => Ok(true),
        };
        if !self.dumps.is_after(pass)
            || !has_failed && (self.dumps.only_after_failure || !has_changed()?)
        {
            return Ok(());
        }
        let failed = if has_failed { " Failed" } else { "" };
        self.dump(ir, op, pass, &format!("After {pass}{failed}"), has_failed)
    }

    fn dump(
        &mut self,
        ir: &Ir,
        op: OpId,
        pass: &str,
        when: &str,
        has_failed: bool,
    ) -> io::Result<()> {
        let (mut shown, mut text) = (op, Vec::new());
        write!(text, "// -----// IR Dump {when}")?;
        if self.dumps.module_scope {
            shown = ir.ancestors(op).last().unwrap_or(op);
            let symbol = symbol_of(ir, op).map(|name| format!(": @{}", name.escape_ascii()));
            let (name, symbol) = (ir.name(op).escape_debug(), symbol.unwrap_or_default());
            write!(text, " ('{name}' operation{symbol})")?;
        }
        writeln!(text, " //----- //")?;
        let mut options = self.options.clone();
        if has_failed {
            options = options.generic(true);
        }
        if ir.parent_block(shown).is_some() {
            options = options.local_scope(true);
        }
        ir.print(shown, &options, &mut text)?;
        let text = [text.trim_ascii_end(), b"\n\n"].concat();
        match self.dumps.tree.clone() {
            Some(tree) => fs::write(self.next_file(&tree, ir, op, pass)?, text),
            None => self.out.write_all(&text),
        }
    }

    /// The file's name has the number of the last dump of each op around `op`, and then its own.
    fn next_file(&mut self, tree: &Path, ir: &Ir, op: OpId, pass: &str) -> io::Result<PathBuf> {
        let (mut folder, mut name) = (tree.to_owned(), String::new());
        let chain = Vec::from_iter([op].into_iter().chain(ir.ancestors(op)));
        for &outer in chain.iter().rev() {
            let symbol = symbol_of(ir, outer).unwrap_or(b"no-symbol-name");
            folder.push(file_name(
                &[ir.name(outer).as_bytes(), b"_", symbol].concat(),
            ));
            let counter = self.counters.entry(folder.clone());
            let counter = counter.and_modify(|last| *last += usize::from(outer == op));
            name += &format!("{}_", counter.or_default());
        }
        fs::create_dir_all(&folder)?;
        Ok(folder.join(format!("{name}{}.mlir", file_name(pass.as_bytes()))))
    }
}

fn symbol_of(ir: &Ir, op: OpId) -> Option<&[u8]> {
    ir.attribute(op, "sym_name")?.as_bytes(ir)
}

/// `name` as one part of a path, on any system.
fn file_name(name: &[u8]) -> String {
    const LONGEST: usize = 200;
    let safe = |&byte: &u8| match byte.is_ascii_alphanumeric() || byte == b'-' {
        true => char::from(byte),
        false => '_',
    };
    name.iter().take(LONGEST).map(safe).collect()
}

fn fingerprint(ir: &Ir, op: OpId) -> io::Result<u64> {
    let options = PrintOptions::new().generic(true).debug_info(true);
    let (mut text, mut hasher) = (Vec::new(), DefaultHasher::new());
    ir.print(op, &options.local_scope(true), &mut text)?;
    hasher.write(&text);
    Ok(hasher.finish())
}
