//! Goes from a name in IR to its definition, and describes it.
//!
//! If the chunk parses, the IR says which tokens define what. If not, their neighbours do.

use std::collections::{BTreeMap, HashMap};

use lsp_types::{Hover, Location};
use ods_ir::{Attribute, Ir, LocationKind, OpId, Order, SymbolTables, Value};

use super::chunk::{Chunk, chunks};
use super::dialects::Dialects;
use super::read::read;
use crate::doc::markdown::Page;
use crate::lsp::positions::Lines;
use crate::lsp::requests::Cursor;
use crate::lsp::spec::{self, Index};

/// A chunk that parses, and what its tokens stand for.
struct Parsed {
    ir: Ir,
    /// Each op by the token of its name.
    ops: BTreeMap<usize, OpId>,
    /// The values that each `%x` defines.
    values: HashMap<usize, Vec<Value>>,
}

impl Parsed {
    fn new(ir: Ir, module: OpId, chunk: &Chunk<'_>, lines: &Lines<'_>) -> Self {
        let token_at = |location| match ir.resolve_location(location).as_location(&ir)? {
            &LocationKind::File { line, column, .. } if line > 0 => {
                chunk.token_at(lines.offset_in_ir(line, column))
            }
            _ => None,
        };
        let (mut ops, mut values) = (BTreeMap::new(), HashMap::new());
        for op in ir.walk(module, Order::Pre) {
            let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
            for &argument in blocks.flat_map(|block| ir.arguments(block)) {
                let name = token_at(ir.value_location(argument))
                    .filter(|&at| chunk.text(at).starts_with('%'));
                values.extend(name.map(|name| (name, vec![argument])));
            }
            let Some(name) = token_at(ir.location(op)) else {
                continue;
            };
            let name = own_name(&ir, op, chunk, name);
            ops.entry(name).or_insert(op);
            let mut results = ir.results(op).iter().copied();
            for (at, count) in chunk.results_before(name) {
                values
                    .entry(at)
                    .or_insert(results.by_ref().take(count).collect());
            }
        }
        Self { ir, ops, values }
    }
}

/// The token that names an op. One that wraps another is located at that one, later on its line.
fn own_name(ir: &Ir, op: OpId, chunk: &Chunk<'_>, located: usize) -> usize {
    let is_named = |&at: &usize| chunk.tokens[at].name().1 == ir.name(op);
    let is_on_line = |&at: &usize| at == located || chunk.tokens[at + 1].indent.is_none();
    let nearby = (0..=located)
        .rev()
        .take(if ir.regions(op).is_empty() { 1 } else { 1024 });
    nearby
        .take_while(is_on_line)
        .find(is_named)
        .unwrap_or(located)
}

/// The name under the cursor, in its chunk.
struct Target<'a> {
    chunk: Chunk<'a>,
    parsed: Option<Parsed>,
    at: usize,
}

impl<'a> Target<'a> {
    fn new(cursor: Cursor<'a>, lines: &Lines<'_>) -> Option<Self> {
        let chunks = chunks(cursor.document, lines).into_iter();
        let chunk = chunks.rev().find(|chunk| chunk.start <= cursor.offset)?;
        let last = chunk.token_at(cursor.offset)?;
        let is_touched_name = |&at: &usize| {
            let token = &chunk.tokens[at];
            cursor.offset <= token.offsets().end && (token.is_word() || token.text.len() > 1)
        };
        let at = [last, last.saturating_sub(1)]
            .into_iter()
            .find(is_touched_name)?;
        let dialects = Dialects::of(
            cursor.workspace,
            cursor.document,
            std::slice::from_ref(&chunk),
        );
        let parsed = read(&dialects, &chunk, lines, false).outcome.ok();
        let parsed = parsed.map(|(ir, module)| Parsed::new(ir, module, &chunk, lines));
        Some(Self { chunk, parsed, at })
    }

    /// The token that defines the value, block, symbol or alias.
    fn definition(&self) -> Option<usize> {
        let chunk = &self.chunk;
        let name = chunk.tokens[self.at].name();
        let alike = (0..chunk.tokens.len()).filter(|&at| chunk.tokens[at].name() == name);
        match name.0 {
            "%" => self.nearest(alike.filter(|&at| self.defines_value(at))),
            "^" => self.nearest(alike.filter(|&at| self.starts_block(at))),
            "@" => self
                .symbol()
                .or_else(|| alike.min_by_key(|&at| self.scopes(at).count())),
            "#" | "!" => alike
                .into_iter()
                .find(|&at| chunk.text(at + 1) == "=" && chunk.tokens[at].scope.is_none()),
            _ => None,
        }
    }

    /// The braces around a token, from the inside out, and then `None` for the whole chunk.
    fn scopes(&self, at: usize) -> impl Iterator<Item = Option<usize>> {
        let tokens = &self.chunk.tokens;
        std::iter::successors(Some(tokens[at].scope), |scope| {
            scope.map(|open| tokens[open].scope)
        })
    }

    /// The definition in the innermost braces that have one: the last before the cursor, or else
    /// the first after it. A region's arguments stand before its brace, so this finds them too.
    fn nearest(&self, definitions: impl Iterator<Item = usize>) -> Option<usize> {
        let depths: HashMap<_, _> = self.scopes(self.at).zip(0_usize..).collect();
        let ranked = definitions.filter_map(|at| {
            let depth = depths.get(&self.chunk.tokens[at].scope)?;
            Some((depth, at > self.at, at.abs_diff(self.at), at))
        });
        Some(ranked.min()?.3)
    }

    fn defines_value(&self, at: usize) -> bool {
        let chunk = &self.chunk;
        if let Some(parsed) = &self.parsed {
            return parsed.values.contains_key(&at);
        }
        let in_list = |&next: &usize| {
            chunk
                .text(next)
                .starts_with(|c: char| "%,:".contains(c) || c.is_ascii_digit())
        };
        let after_list = (at..).find(|next| !in_list(next)).unwrap_or(at);
        let is_result = chunk
            .results_before(after_list + 1)
            .iter()
            .any(|&(name, _)| name == at);
        // The printer puts a space before the colon of a use, and none before that of an argument.
        let colon = chunk.tokens.get(at + 1).filter(|next| next.text == ":");
        is_result || colon.is_some_and(|colon| colon.start == chunk.tokens[at].offsets().end)
    }

    fn starts_block(&self, at: usize) -> bool {
        let chunk = &self.chunk;
        let last = if chunk.text(at + 1) == "(" {
            chunk.tokens[at + 1].partner
        } else {
            at
        };
        let is_successor = chunk.tokens[at].indent.is_none() && chunk.text_before(at) != "{";
        chunk.text(last + 1) == ":" && !is_successor
    }

    /// Resolves `@a::@b`, up to the cursor, from the op that has it.
    fn symbol(&self) -> Option<usize> {
        let (Parsed { ir, ops, .. }, chunk) = (self.parsed.as_ref()?, &self.chunk);
        let outer = |&at: &usize| {
            at.checked_sub(3)
                .filter(|_| [chunk.text(at - 2), chunk.text(at - 1)] == [":"; 2])
        };
        let path = std::iter::successors(Some(self.at), outer).map(|at| chunk.tokens[at].name().1);
        let mut path = Vec::from_iter(path);
        path.reverse();
        let scopes = Vec::from_iter(self.scopes(self.at));
        let (_, &user) = ops
            .range(..self.at)
            .rev()
            .find(|(at, _)| scopes.contains(&chunk.tokens[**at].scope))?;
        let reference = Attribute::symbol_ref(ir, path[0], &path[1..]);
        let symbol =
            SymbolTables::new().resolve(ir, ir.parent_op(user).unwrap_or(user), reference)?;
        let (&start, _) = ops.iter().find(|(_, op)| **op == symbol)?;
        let end = ops
            .range(start + 1..)
            .next()
            .map_or(chunk.tokens.len(), |(&next, _)| next);
        let name = chunk.tokens[self.at].name().1;
        Some(
            (start..end)
                .find(|&at| !chunk.tokens[at].is_word() && chunk.tokens[at].name().1 == name)
                .unwrap_or(start),
        )
    }

    /// The type of the value, or those of a group of results.
    fn types(&self) -> Option<String> {
        let Parsed { ir, values, .. } = self.parsed.as_ref()?;
        let group = &values[&self.definition()?];
        let text = self.chunk.text(self.at);
        let group = match text.split_once('#') {
            Some((_, number)) => std::slice::from_ref(group.get(number.parse::<usize>().ok()?)?),
            None if values.contains_key(&self.at) => &group[..],
            None => group.get(..1)?,
        };
        let types = group
            .iter()
            .map(|&value| ir.type_of(value).display(ir).to_string());
        let types = Vec::from_iter(types).join(", ");
        (!types.contains("!unchecked.")).then(|| format!("{text} : {types}"))
    }

    /// Calls `then` with the item of a spec that declares the op, type or attribute.
    fn in_spec<T>(
        &self,
        cursor: Cursor<'_>,
        then: impl FnOnce(&Index<'_>, spec::Site) -> Option<T>,
    ) -> Option<T> {
        let (sigil, written) = self.chunk.tokens[self.at].name();
        let op = self
            .parsed
            .as_ref()
            .and_then(|parsed| Some(parsed.ir.name(*parsed.ops.get(&self.at)?)));
        let (dialect, mnemonic) = written
            .split_once('.')
            .or(op.and_then(|name| name.split_once('.')))?;
        let keyword = match sigil {
            "" => "op",
            "!" => "type",
            "#" => "attribute",
            _ => return None,
        };
        let sources = [cursor.workspace.dialect(dialect, cursor.document)?];
        let index = Index::new(&sources);
        then(&index, index.with_mnemonic(keyword, mnemonic)?)
    }
}

/// Where the name at the cursor is defined: in this file, or in a spec.
pub fn definition(cursor: Cursor<'_>) -> Option<Vec<Location>> {
    let lines = Lines::new(&cursor.document.text);
    let target = Target::new(cursor, &lines)?;
    let location = match target.definition() {
        Some(at) => Location::new(
            cursor.document.uri.clone(),
            lines.range(target.chunk.tokens[at].offsets()),
        ),
        None => target.in_spec(cursor, |index, site| {
            cursor
                .workspace
                .location(index.source(site), index.offsets(site))
        })?,
    };
    Some(vec![location])
}

/// The type of a value, or the docs of an op, type or attribute.
pub fn hover(cursor: Cursor<'_>) -> Option<Hover> {
    let target = Target::new(cursor, &Lines::new(&cursor.document.text))?;
    let token = &target.chunk.tokens[target.at];
    let text = if token.text.starts_with('%') {
        let mut page = Page::default();
        page.fenced("mlir", &target.types()?);
        page.finish()
    } else {
        target.in_spec(cursor, |index, site| Some(spec::describe(index, site)))?
    };
    Some(cursor.hover(token.offsets(), text))
}
