//! The fields of an op that is being read or built, and the solver that completes their types.
//!
//! Invariant: a type that was written is never replaced by a derived one.

use ods_program::{Arity, Derivation, Field, Layout, Side, Term, ranges, singles};
use smallvec::{Array, SmallVec};

use crate::core::links::Env;
use crate::engine::eval::constraints::member_count;
use crate::engine::eval::literal::Build;
use crate::engine::eval::terms::{EvaluateTerm, Fields, Stuck, Types};
use crate::{Attribute, BlockId, Context, Ir, RegionId, Type};

/// What is known of one operand or result field.
#[derive(Default)]
pub(crate) struct Group {
    pub(crate) types: Types,
    pub(crate) typed: bool,
    /// For operands, how many there are.
    pub(crate) count: usize,
}

impl Clone for Group {
    /// The derived one would copy the types one by one.
    fn clone(&self) -> Self {
        Self {
            types: Types::from_slice(&self.types),
            ..*self
        }
    }
}

#[derive(Clone)]
pub(crate) struct Parts<'d> {
    pub(crate) layout: &'d Layout,
    /// All operands as one list, all results, then each operand field and each result field.
    /// Any after those are left from an earlier op.
    groups: Vec<Group>,
    pub(crate) attributes: SmallVec<[Option<Attribute>; 4]>,
    /// One for each field that is not variadic, then the members of the one that is.
    pub(crate) regions: SmallVec<[Option<RegionId>; 2]>,
    pub(crate) successors: SmallVec<[Option<BlockId>; 2]>,
    /// The size of each group of a variadic of variadics, with the attribute that will store it.
    pub(crate) group_sizes: Vec<(usize, i32)>,
    /// The types worked out for elements attributes.
    pub(crate) attribute_types: Vec<(usize, Type)>,
}

/// [`Parts`] with what terms need to read them.
pub(crate) struct Unfinished<'u> {
    pub(crate) parts: &'u Parts<'u>,
    pub(crate) env: &'u Env<'u>,
    pub(crate) ir: Option<&'u Ir>,
}

impl<'d> Parts<'d> {
    #[inline]
    pub(crate) fn new(layout: &'d Layout) -> Self {
        let mut parts = Self {
            layout,
            groups: Vec::new(),
            attributes: SmallVec::new(),
            regions: SmallVec::new(),
            successors: SmallVec::new(),
            group_sizes: Vec::new(),
            attribute_types: Vec::new(),
        };
        parts.reset(layout);
        parts
    }

    /// Starts afresh, on an op with these fields.
    pub(crate) fn reset(&mut self, layout: &'d Layout) {
        #[inline]
        fn refill<A: Array<Item = Option<T>>, T>(slots: &mut SmallVec<A>, count: usize) {
            slots.clear();
            (0..count).for_each(|_| slots.push(None));
        }
        self.layout = layout;
        let count = 2 + layout.operands.len() + layout.results.len();
        if self.groups.len() < count {
            self.groups.resize_with(count, Group::default);
        }
        for group in &mut self.groups[..count] {
            group.types.clear();
            (group.typed, group.count) = (false, 0);
        }
        let regions = layout.regions.len() - usize::from(layout.has_variadic_regions());
        let successors = layout.successors.len() - usize::from(layout.has_variadic_successors());
        refill(&mut self.attributes, layout.attributes.len());
        refill(&mut self.regions, regions);
        refill(&mut self.successors, successors);
        self.group_sizes.clear();
        self.attribute_types.clear();
    }

    #[inline]
    fn position(&self, field: Field) -> usize {
        match field {
            Field::Operands => 0,
            Field::Results => 1,
            Field::Operand(index) => 2 + index,
            Field::Result(index) => 2 + self.layout.operands.len() + index,
            _ => unreachable!("only operands and results have types"),
        }
    }

    #[inline]
    pub(crate) fn group(&self, field: Field) -> &Group {
        &self.groups[self.position(field)]
    }

    #[inline]
    pub(crate) fn group_mut(&mut self, field: Field) -> &mut Group {
        let position = self.position(field);
        &mut self.groups[position]
    }

    /// The groups of a side's fields.
    #[inline]
    pub(crate) fn side(&self, side: Side) -> &[Group] {
        let start = self.position(side.field(0));
        &self.groups[start..start + self.layout.fields(side).len()]
    }

    /// The groups that hold a side's types: the one list if that was written, or else the fields.
    #[inline]
    pub(crate) fn typed_groups(&self, side: Side) -> &[Group] {
        match self.group(side.all()) {
            all if all.typed => std::slice::from_ref(all),
            _ => self.side(side),
        }
    }

    /// How many operands were given, by field or as one list.
    pub(crate) fn operand_count(&self) -> usize {
        let by_field = self.side(Side::Operands).iter().map(|group| group.count);
        self.group(Field::Operands).count.max(by_field.sum())
    }

    pub(crate) fn add_region(&mut self, index: Option<usize>, region: RegionId) {
        place(
            &mut self.regions,
            index,
            &self.layout.regions,
            |field| field.variadic,
            region,
        );
    }

    pub(crate) fn add_successor(&mut self, index: Option<usize>, block: BlockId) {
        place(
            &mut self.successors,
            index,
            &self.layout.successors,
            |field| field.variadic,
            block,
        );
    }

    /// Hands what was given as one list to the fields, as far as it divides among them.
    #[inline]
    pub(crate) fn distribute(&mut self, ctx: &Context) {
        if self.groups[..2]
            .iter()
            .any(|all| all.typed || all.count > 0)
        {
            self.distribute_lists(ctx);
        }
    }

    fn distribute_lists(&mut self, ctx: &Context) {
        let named = self.group(Field::Operands).count;
        if named > 0 {
            for (index, size) in self
                .divide(ctx, Side::Operands, named)
                .into_iter()
                .enumerate()
            {
                self.group_mut(Field::Operand(index)).count = size;
            }
        }
        for side in [Side::Operands, Side::Results] {
            if !self.group(side.all()).typed {
                continue;
            }
            let all = self.group(side.all()).types.clone();
            let sizes = match side {
                Side::Operands => self.side(side).iter().map(|group| group.count).collect(),
                Side::Results => self.divide(ctx, side, all.len()),
            };
            if sizes.iter().sum::<usize>() != all.len() {
                continue;
            }
            let mut types = all.into_iter();
            for (index, size) in sizes.into_iter().enumerate() {
                let group = self.group_mut(side.field(index));
                (group.types, group.typed) = (types.by_ref().take(size).collect(), true);
            }
        }
    }

    /// The size of each field among `total` values; nothing if they are too few.
    fn divide(&self, ctx: &Context, side: Side, total: usize) -> SmallVec<[usize; 4]> {
        let fields = self.layout.fields(side);
        let stored = self.layout.sizes(side).map(|at| {
            let sizes = self.attributes[at].and_then(|sizes| sizes.as_i32_array(ctx));
            sizes.unwrap_or_default()
        });
        if total < singles(fields) {
            return SmallVec::new();
        }
        ranges(fields, stored, total)
            .map(|range| range.len())
            .collect()
    }

    #[inline]
    fn is_typed(&self, field: Field) -> bool {
        match field {
            Field::Attribute(index) => self.attribute_types.iter().any(|known| known.0 == index),
            _ => {
                let whole = field.values().map(|(side, _)| side.all());
                self.group(field).typed || whole.is_some_and(|all| self.group(all).typed)
            }
        }
    }

    /// Runs the derivations until none makes progress.
    pub(crate) fn solve(
        &mut self,
        env: &Env<'_>,
        ir: Option<&Ir>,
        derivations: &[&[Derivation]],
    ) -> Result<(), (Field, Stuck)> {
        loop {
            let (mut progress, mut waiting) = (false, false);
            for list in derivations {
                for Derivation { field, term } in *list {
                    if self.is_typed(*field) {
                        continue;
                    }
                    match self.derive(env, ir, *field, term) {
                        Ok(()) => progress = true,
                        Err(Stuck::Unknown) => waiting = true,
                        Err(stuck) => return Err((*field, stuck)),
                    }
                }
            }
            if !(progress && waiting) {
                return Ok(());
            }
        }
    }

    #[inline(always)]
    fn derive(
        &mut self,
        env: &Env<'_>,
        ir: Option<&Ir>,
        field: Field,
        term: &Term,
    ) -> Result<(), Stuck> {
        let so_far = Unfinished {
            parts: self,
            env,
            ir,
        };
        let (Some(_), Some(ty)) = (field.values(), term.only_type(&so_far)) else {
            return self.derive_list(env, ir, field, term);
        };
        let group = self.group_mut(field);
        group.types.clear();
        group.types.push(ty);
        group.typed = true;
        Ok(())
    }

    #[inline(never)]
    fn derive_list(
        &mut self,
        env: &Env<'_>,
        ir: Option<&Ir>,
        field: Field,
        term: &Term,
    ) -> Result<(), Stuck> {
        let length = match field {
            Field::Operand(_) => self.group(field).count,
            Field::Operands => self.operand_count(),
            Field::Result(at) => usize::from(self.layout.results[at].arity == Arity::Single),
            _ => 1,
        };
        let types = term.types(
            &Unfinished {
                parts: self,
                env,
                ir,
            },
            length,
        )?;
        if let Field::Attribute(index) = field {
            self.attribute_types
                .extend(types.first().map(|&ty| (index, ty)));
        } else {
            let group = self.group_mut(field);
            (group.types, group.typed) = (types, true);
        }
        Ok(())
    }

    /// Each attribute that stores sizes, with the value that the fields give it.
    pub(crate) fn size_attributes(&self, ctx: &Context) -> SmallVec<[(usize, Attribute); 2]> {
        let mut found = SmallVec::new();
        for side in [Side::Operands, Side::Results] {
            let all = self.group(side.all());
            let is_divided = match side {
                Side::Operands => all.count == 0,
                Side::Results => !all.typed,
            };
            if !is_divided {
                continue;
            }
            if let Some(at) = self.layout.sizes(side) {
                let sizes = self
                    .side(side)
                    .iter()
                    .map(|group| group.count.max(group.types.len()) as i32);
                found.push((
                    at,
                    Attribute::i32_array(ctx, &sizes.collect::<SmallVec<[_; 8]>>()),
                ));
            }
            for field in self.layout.fields(side) {
                if let Arity::Groups(at) = field.arity {
                    let sizes = self.group_sizes.iter().filter(|size| size.0 == at);
                    let sizes: Vec<_> = sizes.map(|size| size.1).collect();
                    found.push((at, Attribute::i32_array(ctx, &sizes)));
                }
            }
        }
        found
    }
}

/// Stores a member of the field `index`, or with `None` the next of all.
fn place<T: Copy, F>(
    members: &mut SmallVec<[Option<T>; 2]>,
    index: Option<usize>,
    fields: &[F],
    is_variadic: fn(&F) -> bool,
    member: T,
) {
    let free = match index {
        Some(index) => Some(index).filter(|&index| !is_variadic(&fields[index])),
        None => members.iter().take(fields.len()).position(Option::is_none),
    };
    match free {
        Some(index) => members[index] = Some(member),
        None => members.push(Some(member)),
    }
}

impl Fields for Unfinished<'_> {
    fn env(&self) -> &Env<'_> {
        self.env
    }

    fn layout(&self) -> &Layout {
        self.parts.layout
    }

    fn value_types(&self, field: Field, out: &mut Types) -> Result<(), Stuck> {
        let group = self.parts.group(field);
        match field {
            _ if group.typed => out.extend_from_slice(&group.types),
            Field::Operand(_) if group.count == 0 => {}
            Field::Operands | Field::Results => {
                let side = if field == Field::Operands {
                    Side::Operands
                } else {
                    Side::Results
                };
                let mut fields = 0..self.parts.side(side).len();
                fields.try_for_each(|index| self.value_types(side.field(index), out))?;
            }
            _ => return Err(Stuck::Unknown),
        }
        Ok(())
    }

    #[inline]
    fn only_type(&self, field: Field) -> Option<Type> {
        let group = self.parts.group(field.values().map(|_| field)?);
        match group.types[..] {
            [ty] if group.typed => Some(ty),
            _ => None,
        }
    }

    fn attribute(&self, index: usize) -> Option<Attribute> {
        let default = || {
            Some(
                self.layout().attributes[index]
                    .default
                    .as_ref()?
                    .build(self.env),
            )
        };
        self.parts.attributes[index].or_else(default)
    }

    fn region(&self, index: usize) -> Option<(&Ir, RegionId)> {
        Some((self.ir?, (*self.parts.regions.get(index)?)?))
    }

    fn member_count(&self, field: Field) -> Result<usize, Stuck> {
        let (parts, layout) = (self.parts, self.layout());
        Ok(match field {
            Field::Attribute(index) => match self.attribute(index) {
                Some(list) => member_count(self.env, list).ok_or(Stuck::Mismatch)?,
                None => 0,
            },
            Field::Region(at) if layout.regions[at].variadic => parts.regions.len() - at,
            Field::Successor(at) if layout.successors[at].variadic => parts.successors.len() - at,
            Field::Region(_) | Field::Successor(_) => 1,
            Field::Operands => parts.operand_count(),
            Field::Operand(index) => match layout.operands[index].arity {
                Arity::Groups(at) => parts.group_sizes.iter().filter(|size| size.0 == at).count(),
                _ => parts.group(field).count,
            },
            Field::Result(_) | Field::Results => {
                let mut types = Types::new();
                self.value_types(field, &mut types)?;
                types.len()
            }
        })
    }

    /// Only the printer counts the dictionary: a form that it would not pick still reads.
    fn dictionary_len(&self) -> usize {
        0
    }
}
