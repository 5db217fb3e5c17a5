//! Finds the entries of each table that some ops and all that is in them take up.
//!
//! Invariant: an excerpt has these entries in their old order. Ops that were read together lie together,
//! so most often the entries of a table are one run, and need no list.

use std::ops::Range;

use super::renumber::{PerTable, Table};
use crate::support::stamp::Stamp;
use crate::support::window::WindowTable;
use crate::{Ir, OpId};

/// Where the entries of one table of an excerpt came from: either a run or a list.
#[derive(Default)]
pub(super) struct Origins {
    start: usize,
    run: usize,
    stamp: Stamp,
    listed: Vec<(u32, Stamp)>,
    /// One more than the place in `listed` of each index.
    places: WindowTable<u32>,
}

/// What it takes to tell whether some entries are one run.
#[derive(Clone, Copy)]
struct Tally {
    start: usize,
    end: usize,
    count: usize,
    stamp: Option<Stamp>,
    has_several_stamps: bool,
}

impl Origins {
    /// Those of every table, unless the `roots` hold more than `most` ops.
    pub(super) fn of(ir: &Ir, roots: &[OpId], most: usize) -> Option<PerTable<Self>> {
        let mut tallies: PerTable<Tally> = std::array::from_fn(|_| Tally::EMPTY);
        ir.for_each_entry(roots, most, |table, entries, stamp| {
            tallies[table as usize].add(entries, stamp)
        })?;
        let mut all = tallies.map(Tally::as_run);
        if all.iter().any(Option::is_none) {
            let mut lists = PerTable::<Vec<_>>::default();
            ir.for_each_entry(roots, most, |table, entries, stamp| {
                if all[table as usize].is_none() {
                    lists[table as usize].extend(entries.map(|index| (index as u32, stamp)));
                }
            })?;
            for (origins, list) in all.iter_mut().zip(lists) {
                origins.get_or_insert_with(|| Self::of_list(list));
            }
        }
        Some(all.map(Option::unwrap_or_default))
    }

    fn of_list(mut listed: Vec<(u32, Stamp)>) -> Self {
        // A stable sort takes the runs that there are as they are.
        listed.sort_by_key(|origin| origin.0);
        let middle = listed
            .get(listed.len() / 2)
            .map_or(0, |origin| origin.0 as usize);
        let reach = 2 * listed.len();
        let mut places = WindowTable::new(middle.saturating_sub(reach)..middle + reach);
        for (place, &(index, _)) in (1..).zip(&listed) {
            places[index as usize] = place;
        }
        Self {
            listed,
            places,
            ..Self::default()
        }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.run + self.listed.len()
    }

    /// The index and the stamp that the entry at `place` had. `None` if that is past the last.
    #[inline]
    pub(super) fn get(&self, place: usize) -> Option<(usize, Stamp)> {
        if place < self.run {
            return Some((self.start + place, self.stamp));
        }
        let &(index, stamp) = self.listed.get(place)?;
        Some((index as usize, stamp))
    }

    pub(super) fn is_run(&self) -> bool {
        self.listed.is_empty()
    }

    /// The inverse of [`Self::get`], for a run.
    #[inline]
    pub(super) fn place_in_run(&self, index: usize) -> Option<usize> {
        Some(index.wrapping_sub(self.start)).filter(|&place| place < self.run)
    }

    /// The same for a list.
    #[inline(never)]
    pub(super) fn place_in_list(&self, index: usize) -> Option<usize> {
        (self.places[index] as usize).checked_sub(1)
    }

    /// Appends to `table` what `copy` makes of these entries of `whole`.
    #[inline]
    pub(super) fn gather<T>(&self, table: &mut Vec<T>, whole: &[T], copy: impl Fn(&T) -> T) {
        match self.is_run() {
            true => table.extend(whole[self.start..][..self.run].iter().map(copy)),
            false => table.extend(
                self.listed
                    .iter()
                    .map(|origin| copy(&whole[origin.0 as usize])),
            ),
        }
    }

    /// Stores what `copy` makes of `table` in `whole`: old entries at their origins, and new ones last.
    #[inline]
    pub(super) fn scatter<T>(
        &self,
        table: &mut [T],
        whole: &mut Vec<T>,
        new_stamp: Stamp,
        copy: impl Fn(&mut T, Stamp) -> T,
    ) {
        let (old, new) = table.split_at_mut(self.len());
        for (origin, entry) in whole[self.start..][..self.run].iter_mut().zip(&mut *old) {
            *origin = copy(entry, self.stamp);
        }
        for (&(index, stamp), entry) in self.listed.iter().zip(old) {
            whole[index as usize] = copy(entry, stamp);
        }
        whole.extend(new.iter_mut().map(|entry| copy(entry, new_stamp)));
    }
}

impl Tally {
    const EMPTY: Self = Self {
        start: usize::MAX,
        end: 0,
        count: 0,
        stamp: None,
        has_several_stamps: false,
    };

    #[inline(always)]
    fn add(&mut self, entries: Range<usize>, stamp: Stamp) {
        if entries.is_empty() {
            return;
        }
        (self.start, self.end) = (self.start.min(entries.start), self.end.max(entries.end));
        self.count += entries.len();
        self.has_several_stamps |= self
            .stamp
            .replace(stamp)
            .is_some_and(|other| other != stamp);
    }

    fn as_run(self) -> Option<Origins> {
        let start = self.start.min(self.end);
        (self.end - start == self.count && !self.has_several_stamps).then(|| Origins {
            start,
            run: self.count,
            stamp: self.stamp.unwrap_or_default(),
            ..Origins::default()
        })
    }
}

impl Ir {
    #[inline]
    fn for_each_entry(
        &self,
        roots: &[OpId],
        most: usize,
        mut add: impl FnMut(Table, Range<usize>, Stamp),
    ) -> Option<()> {
        let (one, none) = (|index: usize| index..index + 1, Stamp::NOBODY);
        // Each is an op, with whether those after it follow.
        let mut pending = Vec::from_iter(roots.iter().rev().map(|&root| (root, false)));
        let mut room = most;
        while let Some((first, has_siblings)) = pending.pop() {
            if !has_siblings {
                self.prefetch(first);
            }
            let mut cursor = Some(first);
            while let Some(op) = cursor {
                let data = self.op(op);
                (room, cursor) = (room.checked_sub(1)?, data.next.filter(|_| has_siblings));
                add(Table::Ops, one(op.index()), data.stamp);
                add(Table::Operands, data.operands.range(), none);
                add(Table::Properties, data.properties.span().range(), none);
                add(Table::Values, data.results.range(), data.stamp);
                if data.structure == 0 {
                    continue;
                }
                let structure = self.structure(op);
                add(Table::Structures, one(data.structure as usize - 1), none);
                add(Table::RegionLists, structure.regions.range(), none);
                add(Table::Successors, structure.successors.range(), none);
                for &region in self.regions(op) {
                    add(
                        Table::Regions,
                        one(region.index()),
                        self.region(region).stamp,
                    );
                    for block in self.blocks(region) {
                        add(Table::Blocks, one(block.index()), self.block(block).stamp);
                        pending.extend(self.first_op(block).map(|first| (first, true)));
                        for &argument in self.arguments(block) {
                            let data = self.value(argument);
                            add(Table::Values, one(argument.index()), data.stamp);
                            add(Table::Arguments, one(data.owner.argument()?), none);
                        }
                    }
                }
            }
        }
        Some(())
    }
}
