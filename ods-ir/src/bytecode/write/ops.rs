//! Writes ops, regions and blocks.
//!
//! Invariant: values are numbered as a reader numbers them, and each number is checked against
//! what the reader will find under it.

use hashbrown::HashMap;

use super::BytecodeOptions;
use super::emitter::Emitter;
use super::entries::Entries;
use super::properties::{Form, Properties};
use super::use_lists::UseLists;
use crate::bytecode::encoding::{has, section, version};
use crate::support::stack::with_stack;
use crate::{BlockId, Diagnostic, Ir, OpId, OpName, RegionId, Traits, Value};

pub(super) type Written<T = ()> = Result<T, Diagnostic>;

pub(super) struct OpWriter<'a> {
    pub(super) ir: &'a Ir,
    pub(super) options: &'a BytecodeOptions,
    pub(super) out: Emitter,
    pub(super) entries: Entries<'a>,
    pub(super) properties: Properties,
    /// Each name, with whether its properties are in its own layout.
    pub(super) op_names: Vec<(OpName, bool)>,
    /// The same names' places in that list, and how each stores its properties.
    kinds: HashMap<OpName, usize>,
    pub(super) forms: Vec<Form>,
    use_lists: UseLists,
    /// The values of all open regions.
    visible: Vec<Value>,
    /// Each value's place in `visible`, and each block's in its region.
    value_places: Vec<u32>,
    block_places: Vec<u32>,
}

impl<'a> OpWriter<'a> {
    pub(super) fn new(ir: &'a Ir, root: OpId, options: &'a BytecodeOptions, out: Emitter) -> Self {
        Self {
            ir,
            options,
            out,
            entries: Entries::new(ir),
            properties: Properties::default(),
            op_names: Vec::new(),
            kinds: HashMap::new(),
            forms: Vec::new(),
            use_lists: UseLists::new(ir, root, options.version >= version::USE_LIST_ORDERS),
            visible: Vec::new(),
            value_places: vec![0; ir.value_count()],
            block_places: vec![0; ir.block_count()],
        }
    }

    pub(super) fn write_top_level(&mut self, root: OpId) -> Written {
        let start = self.out.open_section(section::OPS);
        self.out.flagged(1, false);
        self.write_op(root, None, 0)?;
        self.out.close_section(start);
        Ok(())
    }

    fn kind(&mut self, name: OpName) -> usize {
        *self.kinds.entry(name).or_insert_with(|| {
            let form = Form::of(self.ir, name, self.options);
            self.op_names.push((name, matches!(form, Form::Layout(_))));
            self.forms.push(form);
            self.forms.len() - 1
        })
    }

    /// `base` is the place in `visible` of the value with the number 0.
    fn write_op(&mut self, op: OpId, region: Option<RegionId>, base: usize) -> Written {
        let (ir, kind) = (self.ir, self.kind(self.ir.op_name(op)));
        self.out.count(kind);
        let mask_offset = self.out.len();
        self.out.byte(0);
        self.out.number(self.entries.location(ir, ir.location(op)));

        let mut mask = 0;
        let (attributes, properties) = self.attributes_and_properties(op, kind)?;
        for (part, index) in [(has::ATTRIBUTES, attributes), (has::PROPERTIES, properties)] {
            if let Some(index) = index {
                mask |= part;
                self.out.number(index);
            }
        }
        mask |= self.write_list(has::RESULTS, ir.results(op), |writer, result| {
            Ok(writer.entries.ty(ir.type_of(result)))
        })?;
        mask |= self.write_list(has::OPERANDS, ir.operands(op), |writer, operand| {
            let place = writer.value_places[operand.index()] as usize;
            match place >= base && writer.visible.get(place) == Some(&operand) {
                true => Ok((place - base) as u64),
                false => Err(ir.op_error(op, "uses a value that it cannot see")),
            }
        })?;
        mask |= self.write_list(has::SUCCESSORS, ir.successors(op), |writer, block| {
            match region.is_some() && ir.block_parent_region(block) == region {
                true => Ok(writer.block_places[block.index()].into()),
                false => Err(ir.op_error(op, "branches to a block of another region")),
            }
        })?;
        if self.use_lists.write(ir, ir.results(op), &mut self.out) {
            mask |= has::USE_LIST_ORDERS;
        }
        if !ir.regions(op).is_empty() {
            mask |= has::REGIONS;
            with_stack(|| self.write_regions(op, base))?;
        }
        self.out.0[mask_offset] = mask;
        Ok(())
    }

    /// Writes the number of each item, if there are any, and then gives `part`.
    fn write_list<T: Copy>(
        &mut self,
        part: u8,
        items: &[T],
        number: impl Fn(&mut Self, T) -> Written<u64>,
    ) -> Written<u8> {
        if items.is_empty() {
            return Ok(0);
        }
        self.out.count(items.len());
        for &item in items {
            let number = number(self, item)?;
            self.out.number(number);
        }
        Ok(part)
    }

    fn write_regions(&mut self, op: OpId, base: usize) -> Written {
        let regions = self.ir.regions(op);
        let is_isolated = self.ir.has_traits(op, Traits::ISOLATED_FROM_ABOVE);
        self.out.flagged(regions.len() as u64, is_isolated);
        let base = if is_isolated {
            self.visible.len()
        } else {
            base
        };
        let has_section = is_isolated && self.options.version >= version::REGION_SECTIONS;
        let start = has_section.then(|| self.out.open_section(section::OPS));
        for &region in regions {
            self.write_region(region, base)?;
        }
        start.inspect(|&start| self.out.close_section(start));
        Ok(())
    }

    fn write_region(&mut self, region: RegionId, base: usize) -> Written {
        let (ir, first, mut blocks) = (self.ir, self.visible.len(), 0);
        for block in ir.blocks(region) {
            self.block_places[block.index()] = blocks;
            blocks += 1;
            let results = ir.ops(block).flat_map(|op| ir.results(op));
            for &value in ir.arguments(block).iter().chain(results) {
                self.value_places[value.index()] = self.visible.len() as u32;
                self.visible.push(value);
            }
        }
        self.out.number(blocks.into());
        if blocks > 0 {
            self.out.count(self.visible.len() - first);
        }
        for block in ir.blocks(region) {
            let has_arguments = !ir.arguments(block).is_empty();
            self.out
                .flagged(ir.ops(block).count() as u64, has_arguments);
            if has_arguments {
                self.write_arguments(block);
            }
            ir.ops(block)
                .try_for_each(|op| self.write_op(op, Some(region), base))?;
        }
        self.visible.truncate(first);
        Ok(())
    }

    fn write_arguments(&mut self, block: BlockId) {
        let (ir, version) = (self.ir, self.options.version);
        self.out.count(ir.arguments(block).len());
        for &argument in ir.arguments(block) {
            let (ty, location) = (
                self.entries.ty(ir.type_of(argument)),
                ir.value_location(argument),
            );
            let may_omit = version >= version::OPTIONAL_ARGUMENT_LOCATIONS;
            let has_location = !may_omit || !ir.is_unknown_location(location);
            match may_omit {
                true => self.out.flagged(ty, has_location),
                false => self.out.number(ty),
            }
            if has_location {
                self.out.number(self.entries.location(ir, location));
            }
        }
        if version >= version::USE_LIST_ORDERS {
            let mask_offset = self.out.len();
            self.out.byte(0);
            if self.use_lists.write(ir, ir.arguments(block), &mut self.out) {
                self.out.0[mask_offset] = has::USE_LIST_ORDERS;
            }
        }
    }
}
