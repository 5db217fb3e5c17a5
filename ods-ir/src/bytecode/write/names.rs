//! Writes the tables of strings, dialects and op names.

use std::borrow::Borrow;
use std::hash::Hash;

use hashbrown::HashMap;

use super::emitter::Emitter;
use crate::bytecode::encoding::{section, version};
use crate::{Context, OpName};

/// Numbers keys from 0, in the order in which they are first seen.
pub(super) struct Numbering<K>(HashMap<K, u64>);

impl<K> Default for Numbering<K> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Hash + Eq> Numbering<K> {
    pub(super) fn number<Q>(&mut self, key: &Q) -> u64
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ToOwned<Owned = K> + ?Sized,
    {
        self.0.get(key).copied().unwrap_or_else(|| {
            let next = self.0.len() as u64;
            self.0.insert(key.to_owned(), next);
            next
        })
    }

    /// The keys, in the order of their numbers.
    pub(super) fn into_keys(self) -> Vec<K> {
        let mut entries = Vec::from_iter(self.0);
        entries.sort_unstable_by_key(|&(_, number)| number);
        entries.into_iter().map(|(key, _)| key).collect()
    }
}

#[derive(Default)]
pub(super) struct Names {
    strings: Numbering<Vec<u8>>,
    /// By the numbers of their names.
    dialects: Numbering<u64>,
}

impl Names {
    pub(super) fn string(&mut self, string: &[u8]) -> u64 {
        self.strings.number(string)
    }

    pub(super) fn dialect(&mut self, name: &[u8]) -> u64 {
        let name = self.string(name);
        self.dialects.number(&name)
    }

    /// Writes the sections of dialects and of strings. Each op comes with whether its properties
    /// are in its own layout.
    pub(super) fn write(
        mut self,
        ctx: &Context,
        ops: &[(OpName, bool)],
        version: u32,
        file: &mut Emitter,
    ) {
        let ops = ops.iter().map(|&(name, has_layout)| {
            let name = name.as_str(ctx);
            // A reader puts no dot before an empty mnemonic.
            let parts = name
                .split_once('.')
                .filter(|(_, mnemonic)| !mnemonic.is_empty());
            let (dialect, mnemonic) = parts.unwrap_or((name, ""));
            (
                self.dialect(dialect.as_bytes()),
                self.string(mnemonic.as_bytes()),
                has_layout,
            )
        });
        let ops: Vec<_> = ops.collect();
        let flagged = |out: &mut Emitter, number, flag, since| match version >= since {
            true => out.flagged(number, flag),
            false => out.number(number),
        };

        let (mut out, dialects) = (Emitter::default(), self.dialects.into_keys());
        out.count(dialects.len());
        for name in dialects {
            flagged(&mut out, name, false, version::DIALECT_VERSIONS);
        }
        if version >= version::OP_NAME_COUNT {
            out.count(ops.len());
        }
        for group in ops.chunk_by(|a, b| a.0 == b.0) {
            out.number(group[0].0);
            out.count(group.len());
            for &(_, mnemonic, has_layout) in group {
                flagged(&mut out, mnemonic, has_layout, version::PROPERTIES);
            }
        }
        file.section(section::DIALECTS, &out);

        let (mut out, strings) = (Emitter::default(), self.strings.into_keys());
        out.count(strings.len());
        strings
            .iter()
            .rev()
            .for_each(|string| out.count(string.len() + 1));
        for string in &strings {
            out.bytes(string);
            out.byte(0);
        }
        file.section(section::STRINGS, &out);
    }
}
