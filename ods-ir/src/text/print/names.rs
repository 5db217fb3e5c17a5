//! Chooses the names under which values and blocks print, as MLIR does.
//!
//! Invariant: no two values that can see each other get the same name.

use std::borrow::Cow;
use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashMap, HashSet, HashTable};

use super::PrintOptions;
use super::name_table::{ARGUMENT, NO_SUFFIX, NUMBER, Name, NameTable, Stem, StemId, UNNAMED};
use crate::core::definition::OpDefinition;
use crate::core::diagnostic::LocationRepr;
use crate::support::bytes::same_text;
use crate::{Attribute, BlockId, Ir, LocationKind, Names, OpId, RegionId, Traits, Value};

/// The state that a region inherits from the one around it.
#[derive(Clone, Copy, PartialEq)]
struct Counters {
    values: u32,
    arguments: u32,
    suffixes: usize,
    stems_in_use: usize,
}

/// How names are chosen for one text.
#[derive(Clone, Copy)]
struct Style {
    /// Whether hints are ignored.
    generic: bool,
    /// Whether no name is used again, even where the first is out of sight.
    is_unique: bool,
    /// Whether a value may have a name from the input or from its location.
    has_given_names: bool,
    from_locations: bool,
    /// Whether every op is known to be well formed.
    verified: bool,
    /// Whether the text has only a small part of the `Ir`.
    is_small: bool,
    /// The counters of a region that no other is around.
    start: Counters,
}

pub(super) struct Namer<'a> {
    ir: &'a Ir,
    style: Style,
    table: NameTable,
    hasher: DefaultHashBuilder,
    stem_ids: HashTable<StemId>,
    /// The inverse of `Stem::lookalike`.
    lookalikes: HashMap<(StemId, u32), StemId>,
    stems_in_use: Vec<StemId>,
    /// The stem that took each suffix. All stems draw on one counter.
    suffixes: Vec<StemId>,
    next_value: u32,
    next_argument: u32,
    hints: Names,
}

impl<'a> Namer<'a> {
    pub(super) fn new(ir: &'a Ir, options: &PrintOptions, verified: bool, is_small: bool) -> Self {
        let keeps_names = !ir.written_names.is_empty();
        let style = Style {
            generic: options.generic,
            is_unique: options.unique_names || options.generic && !keeps_names,
            has_given_names: keeps_names || options.names_from_locations,
            from_locations: options.names_from_locations,
            verified,
            is_small,
            start: Counters {
                values: ir.written_names.first_free_number(),
                arguments: 0,
                suffixes: 0,
                stems_in_use: 0,
            },
        };
        Self::with_style(ir, style, is_small)
    }

    /// One that has named nothing, for another thread. It may be known to stay idle.
    pub(super) fn sibling(&self, is_idle: bool) -> Self {
        Self::with_style(self.ir, self.style, self.style.is_small || is_idle)
    }

    fn with_style(ir: &'a Ir, style: Style, is_sparse: bool) -> Self {
        Self {
            ir,
            style,
            table: NameTable::new(ir, is_sparse),
            hasher: DefaultHashBuilder::default(),
            stem_ids: HashTable::new(),
            lookalikes: HashMap::new(),
            stems_in_use: Vec::new(),
            suffixes: Vec::new(),
            next_value: style.start.values,
            next_argument: 0,
            hints: Names::default(),
        }
    }

    #[inline]
    pub(super) fn table(&self) -> &NameTable {
        &self.table
    }

    /// A mark for [`Self::forget_since`].
    pub(super) fn mark(&self) -> usize {
        self.table.values.page_count()
    }

    /// Frees the room of the values that were named after `mark`, and will not print again.
    pub(super) fn forget_since(&mut self, mark: usize) {
        self.table.values.truncate(mark);
    }

    /// Whether the text of `op` shares no name with what is around it, and so may be named later.
    fn may_wait(&self, op: OpId) -> bool {
        let ir = self.ir;
        ir.has_traits(op, Traits::ISOLATED_FROM_ABOVE)
            && ir.part_counts(op)[1..] == [0; 3]
            && self.style.verified
            && !self.style.generic
            && !self.style.is_unique
    }

    /// Names a region before the regions in it, and those last to first.
    pub(super) fn name_all(&mut self, root: OpId) {
        let ir = self.ir;
        ir.prefetch(root);
        self.restore(self.style.start);
        self.name_results(root);
        let mut holders = vec![root];
        let mut pending: Vec<(RegionId, Counters)> = Vec::new();
        loop {
            let counters = self.counters();
            for op in holders.drain(..) {
                if op != root && counters == self.style.start && self.may_wait(op) {
                    self.table.waiting.insert(op);
                } else {
                    pending.extend(ir.regions(op).iter().map(|&region| (region, counters)));
                }
            }
            let Some((region, counters)) = pending.pop() else {
                return;
            };
            if !self.style.is_unique {
                self.restore(counters);
            }
            if self.style.has_given_names {
                for block in ir.blocks(region) {
                    ir.arguments(block)
                        .iter()
                        .for_each(|&value| _ = self.give_name(value));
                }
            }
            self.name_hinted_arguments(region);
            for (position, block) in ir.blocks(region).enumerate() {
                self.table.blocks[block.index()] = position as u32 + 1;
                self.name_arguments(block, position == 0);
                for op in ir.ops(block) {
                    self.name_results(op);
                    if !ir.is_flat(op) {
                        holders.push(op);
                    }
                }
            }
        }
    }

    fn counters(&self) -> Counters {
        Counters {
            values: self.next_value,
            arguments: self.next_argument,
            suffixes: self.suffixes.len(),
            stems_in_use: self.stems_in_use.len(),
        }
    }

    fn restore(&mut self, counters: Counters) {
        (self.next_value, self.next_argument) = (counters.values, counters.arguments);
        self.suffixes.truncate(counters.suffixes);
        for stem in self.stems_in_use.drain(counters.stems_in_use..) {
            self.table.stems[stem as usize].in_use = false;
        }
    }

    /// Names the values that `op` has a hint for and that are `wanted` now.
    #[inline]
    fn apply_hints(&mut self, op: OpId, wanted: impl Fn(Value) -> bool) {
        let ir = self.ir;
        let Some(definition) = ir.definition(op) else {
            return;
        };
        let by_field = definition
            .names_results
            .then_some(crate::engine::name_results as _);
        let Some(hook) = definition.code.names.or(by_field) else {
            return;
        };
        if self.style.generic || !self.style.verified && !ir.is_well_formed(op) {
            return;
        }
        self.apply_hook(op, hook, &wanted);
    }

    #[inline(never)]
    fn apply_hook(
        &mut self,
        op: OpId,
        hook: fn(&Ir, OpId, &mut Names),
        wanted: impl Fn(Value) -> bool,
    ) {
        let (ir, mut hints) = (self.ir, std::mem::take(&mut self.hints));
        hook(ir, op, &mut hints);
        for (value, hint) in hints.iter() {
            if wanted(value) && self.table.get(value).stem == UNNAMED {
                let name = match hint {
                    "" => self.next_number(),
                    hint => self.unique_name(hint),
                };
                self.table.set(value, name);
            }
        }
        hints.clear();
        self.hints = hints;
    }

    /// Names `value` as the input did, or after its location. Returns false if neither has a name.
    #[cold]
    fn give_name(&mut self, value: Value) -> bool {
        let ir = self.ir;
        let name = match (ir.written_names.get(value), ir.value_location(value).0) {
            (Some(number), _) if number.starts_with(|first: char| first.is_ascii_digit()) => {
                let stem = self.intern(number);
                match self.table.stems[stem as usize].in_use {
                    true => self.next_number(),
                    false => self.take_stem(stem),
                }
            }
            (Some(name), _) => self.unique_name(name),
            (None, LocationRepr::Attribute(location)) if self.style.from_locations => {
                match first_name(ir, location).filter(|name| !name.is_empty()) {
                    Some(name) => self.unique_name(&String::from_utf8_lossy(name)),
                    None => return false,
                }
            }
            (None, _) => return false,
        };
        self.table.set(value, name);
        true
    }

    #[inline(always)]
    fn name_results(&mut self, op: OpId) {
        let ir = self.ir;
        let has_hints = |found: &OpDefinition| found.names_results || found.code.names.is_some();
        match *ir.results(op) {
            [only] if !self.style.has_given_names && !ir.definition(op).is_some_and(has_hints) => {
                let name = self.next_number();
                self.table.set(only, name);
            }
            _ => self.name_each_result(op),
        }
    }

    fn name_each_result(&mut self, op: OpId) {
        let ir = self.ir;
        let results = ir.results(op);
        let Some(first) = results.first() else {
            return;
        };
        if self.style.has_given_names && self.give_name(*first) {
            // The input says where each group starts. A location has one name for all.
            for &later in &results[1..] {
                if ir.written_names.get(later).is_some() {
                    self.give_name(later);
                }
            }
        } else {
            self.apply_hints(op, |value| ir.defining_op(value) == Some(op));
        }
        if self.table.get(*first).stem == UNNAMED {
            let name = self.next_number();
            self.table.set(*first, name);
        }
        for pair in results.windows(2) {
            if self.table.get(pair[1]).stem == UNNAMED {
                let previous = self.table.get(pair[0]);
                let member = previous.member.max(1);
                self.table.set(pair[0], Name { member, ..previous });
                self.table.set(
                    pair[1],
                    Name {
                        member: member + 1,
                        ..previous
                    },
                );
            }
        }
    }

    fn name_hinted_arguments(&mut self, region: RegionId) {
        let ir = self.ir;
        if let Some(op) = ir.region_parent_op(region)
            && ir
                .blocks(region)
                .any(|block| !ir.arguments(block).is_empty())
        {
            self.apply_hints(op, |value| {
                let owner = ir
                    .defining_block(value)
                    .filter(|_| ir.defining_op(value).is_none());
                owner.is_some_and(|block| ir.block_parent_region(block) == Some(region))
            });
        }
    }

    fn name_arguments(&mut self, block: BlockId, is_entry: bool) {
        for argument in self.ir.arguments(block) {
            if self.table.get(*argument).stem == UNNAMED {
                let name = if is_entry {
                    self.next_argument()
                } else {
                    self.next_number()
                };
                self.table.set(*argument, name);
            }
        }
    }

    fn next_number(&mut self) -> Name {
        self.next_value += 1;
        Name {
            stem: NUMBER,
            number: self.next_value - 1,
            member: 0,
        }
    }

    fn next_argument(&mut self) -> Name {
        let number = self.next_argument;
        self.next_argument += 1;
        match self.hint_spelled_like(ARGUMENT, number) {
            Some(stem) => self.with_suffix(stem),
            None => Name {
                stem: ARGUMENT,
                number,
                member: 0,
            },
        }
    }

    fn unique_name(&mut self, hint: &str) -> Name {
        // A stem is a valid name, so a hint that is one needs no check.
        let known = self.find_stem(hint);
        let stem = known
            .filter(|_| !hint.ends_with(|last: char| last.is_ascii_digit()))
            .unwrap_or_else(|| self.stem_id(&sanitized(hint)));
        let entry = &self.table.stems[stem as usize];
        let is_generated = entry.lookalike.is_some_and(|(base, number)| match base {
            ARGUMENT => number < self.next_argument,
            _ => self.suffixes.get(number as usize) == Some(&base),
        });
        if entry.in_use || is_generated {
            return self.with_suffix(stem);
        }
        self.take_stem(stem)
    }

    fn take_stem(&mut self, stem: StemId) -> Name {
        self.table.stems[stem as usize].in_use = true;
        self.stems_in_use.push(stem);
        Name {
            stem,
            number: NO_SUFFIX,
            member: 0,
        }
    }

    fn with_suffix(&mut self, stem: StemId) -> Name {
        loop {
            let number = self.suffixes.len() as u32;
            self.suffixes.push(stem);
            if self.hint_spelled_like(stem, number).is_none() {
                return Name {
                    stem,
                    number,
                    member: 0,
                };
            }
        }
    }

    /// The hint in use that reads the same as this generated name.
    fn hint_spelled_like(&self, stem: StemId, number: u32) -> Option<StemId> {
        let hint = *self.lookalikes.get(&(stem, number))?;
        self.table.stems[hint as usize].in_use.then_some(hint)
    }

    /// Interns a hint, with the name that it could be mistaken for.
    fn stem_id(&mut self, hint: &str) -> StemId {
        let id = self.intern(hint);
        if !hint.ends_with(|last: char| last.is_ascii_digit())
            || self.table.stems[id as usize].lookalike.is_some()
        {
            return id;
        }
        let base = hint.trim_end_matches(|last: char| last.is_ascii_digit());
        let digits = &hint[base.len()..];
        let is_canonical = digits == "0" || !digits.starts_with('0');
        let base = match base.strip_suffix('_') {
            Some(stem) => self.intern(stem),
            None if base == "arg" => ARGUMENT,
            None => return id,
        };
        if is_canonical && let Ok(number) = digits.parse() {
            self.table.stems[id as usize].lookalike = Some((base, number));
            self.lookalikes.insert((base, number), id);
        }
        id
    }

    fn find_stem(&self, text: &str) -> Option<StemId> {
        let matches = |&id: &StemId| same_text(&self.table.stems[id as usize].text, text);
        let hash = self.hasher.hash_one(text);
        self.stem_ids.find(hash, matches).copied()
    }

    fn intern(&mut self, text: &str) -> StemId {
        self.find_stem(text).unwrap_or_else(|| {
            let (stems, hasher) = (&mut self.table.stems, &self.hasher);
            let id = stems.len() as StemId;
            stems.push(Stem {
                text: text.into(),
                ..Stem::default()
            });
            let hash = |&id: &StemId| hasher.hash_one(&*stems[id as usize].text);
            self.stem_ids.insert_unique(hash(&id), id, hash);
            id
        })
    }
}

/// The first name in `location`, in the order of its text.
fn first_name(ir: &Ir, location: Attribute) -> Option<&[u8]> {
    let (mut pending, mut seen) = (vec![location], HashSet::new());
    while let Some(location) = pending.pop() {
        match location.as_location(ir)? {
            LocationKind::Name { name, .. } => return name.as_bytes(ir),
            LocationKind::Unknown | LocationKind::File { .. } => {}
            _ if !seen.insert(location) => {}
            LocationKind::CallSite { callee, caller } => pending.extend([caller, callee]),
            LocationKind::Fused { locations, .. } => pending.extend(locations.iter().rev()),
        }
    }
    None
}

/// `hint` as a valid name that cannot be mistaken for a number.
fn sanitized(hint: &str) -> Cow<'_, str> {
    let is_valid = |byte: u8| byte.is_ascii_alphanumeric() || b"$._-".contains(&byte);
    let needs_prefix = hint
        .bytes()
        .next()
        .is_some_and(|first| first.is_ascii_digit() || !is_valid(first) && first != b' ');
    if !needs_prefix && hint.bytes().all(is_valid) {
        return hint.into();
    }
    let mut name = String::from(if needs_prefix { "_" } else { "" });
    for byte in hint.bytes() {
        match byte {
            b' ' => name.push('_'),
            _ if is_valid(byte) => name.push(char::from(byte)),
            _ => name.push_str(&format!("{byte:X}")),
        }
    }
    name.into()
}
