//! Creates ops for generated builders, and constants for the folder.

use ods_program::{Arity, BuiltinTrait, Field, Side};
use smallvec::SmallVec;

use crate::core::definition::{DialectDefinition, OpDefinition};
use crate::engine::eval::constraints::Accepts;
use crate::engine::eval::parts::Parts;
use crate::support::shared::Shared;
use crate::{Attribute, BlockId, Builder, NamedAttribute, NewOp, OpId, Type, Value};

/// The arguments of a builder's call.
pub struct OperationState<'d> {
    definition: &'d OpDefinition,
    parts: Parts<'d>,
    /// Operands are declared, and so given, in order.
    operands: SmallVec<[Value; 8]>,
    variadic_regions: usize,
}

impl<'d> OperationState<'d> {
    pub fn new(definition: &'d OpDefinition) -> Self {
        let parts = Parts::new(&definition.layout);
        Self {
            definition,
            parts,
            operands: SmallVec::new(),
            variadic_regions: 0,
        }
    }

    pub fn operands(&mut self, index: usize, groups: &[&[Value]]) {
        for group in groups {
            self.operands.extend_from_slice(group);
            self.parts.group_mut(Field::Operand(index)).count += group.len();
            self.end_group(Field::Operand(index), group.len());
        }
    }

    pub fn results(&mut self, index: usize, groups: &[&[Type]]) {
        self.parts.group_mut(Field::Result(index)).typed = true;
        for group in groups {
            self.parts
                .group_mut(Field::Result(index))
                .types
                .extend_from_slice(group);
            self.end_group(Field::Result(index), group.len());
        }
    }

    fn end_group(&mut self, field: Field, size: usize) {
        if let Some(Arity::Groups(at)) = self.parts.layout.value_field(field).map(|f| f.arity) {
            self.parts.group_sizes.push((at, size as i32));
        }
    }

    pub fn successors(&mut self, index: usize, groups: &[&[BlockId]]) {
        for &block in groups.iter().copied().flatten() {
            self.parts.add_successor(Some(index), block);
        }
    }

    pub fn attribute(&mut self, index: usize, value: Option<Attribute>) {
        self.parts.attributes[index] = value;
    }

    pub fn variadic_regions(&mut self, count: usize) {
        self.variadic_regions = count;
    }

    /// # Panics
    ///
    /// If the op's dialect is not registered in the builder's context.
    pub fn create(&mut self, builder: &mut Builder<'_>) -> OpId {
        let (definition, layout) = (self.definition, self.parts.layout);
        let Some(name) = builder.registered_op(definition) else {
            panic!(
                "cannot build '{}': its dialect is not registered in this context",
                definition.name
            );
        };
        let result_types = self.result_types(builder);
        for (index, sizes) in self.parts.size_attributes(builder) {
            self.parts.attributes[index] = Some(sizes);
        }
        let mut slots = SmallVec::<[_; 8]>::from_elem(None, definition.properties.len());
        let mut discardable = Vec::new();
        for (field, &value) in layout.attributes.iter().zip(&self.parts.attributes) {
            match field.slot {
                Some(slot) => slots[slot] = value,
                None => discardable.extend(value.map(|value| NamedAttribute {
                    name: builder.identifier(&field.name),
                    value,
                })),
            }
        }
        let mut regions = SmallVec::<[_; 2]>::new();
        for field in &layout.regions {
            let single =
                definition.traits.contains(&BuiltinTrait::SingleBlock) && field.blocks.1.is_none();
            for _ in 0..if field.variadic {
                self.variadic_regions
            } else {
                1
            } {
                let region = builder.create_region();
                if single || field.blocks == (1, Some(1)) {
                    let block = builder.create_block();
                    builder.append_block(region, block);
                }
                regions.push(region);
            }
        }
        let successors: SmallVec<[_; 2]> =
            self.parts.successors.iter().flatten().copied().collect();
        let dictionary = Attribute::dictionary_from(builder, &mut discardable);
        let new = NewOp::new(name)
            .operands(&self.operands)
            .result_types(&result_types);
        builder.create(
            new.slots(&slots)
                .discardable(dictionary)
                .regions(&regions)
                .successors(&successors),
        )
    }

    /// A type that the operands leave no way to work out becomes `none`. The verifier says why.
    fn result_types(&mut self, builder: &Builder<'_>) -> SmallVec<[Type; 4]> {
        let layout = self.parts.layout;
        if !layout.inferred.is_empty() {
            let mut operands = self.operands.iter();
            for index in 0..layout.operands.len() {
                let group = self.parts.group_mut(Field::Operand(index));
                let values = operands.by_ref().take(group.count);
                (group.types, group.typed) =
                    (values.map(|&value| builder.type_of(value)).collect(), true);
            }
            for step in layout.inferred.chunks(1) {
                let _ = self
                    .parts
                    .solve(&self.definition.env(builder), Some(builder), &[step]);
            }
        }
        let mut types = SmallVec::new();
        for (field, group) in layout.results.iter().zip(self.parts.side(Side::Results)) {
            match group.typed {
                true => types.extend_from_slice(&group.types),
                false => types.extend((field.arity == Arity::Single).then_some(Type::NONE)),
            }
        }
        types
    }
}

/// Builds the first of the dialect's `ConstantLike` ops that is valid with this value and type.
pub(crate) fn materialize_constant(
    dialect: &DialectDefinition,
    builder: &mut Builder<'_>,
    value: Attribute,
    ty: Type,
) -> Option<OpId> {
    let is_constant = |op: &&Shared<OpDefinition>| {
        op.traits.contains(&BuiltinTrait::ConstantLike) && !op.code.is_unchecked
    };
    dialect
        .ops
        .iter()
        .filter(is_constant)
        .find_map(|definition| {
            let (layout, env) = (&definition.layout, &definition.env(builder));
            let index = layout
                .attributes
                .iter()
                .position(|field| field.name == "value")?;
            if !layout.attributes[index].test.accepts(env, value)
                || !layout.results.first()?.test.accepts(env, ty)
            {
                return None;
            }
            let mut state = OperationState::new(definition);
            state.attribute(index, Some(value));
            state.results(0, &[&[ty]]);
            let op = state.create(builder);
            if definition.verify_leaf(builder, op).is_ok() {
                return Some(op);
            }
            builder.erase_op(op);
            None
        })
}
