//! Builds a module around one op, with the parents, operands, terminators and symbols that it needs.
//!
//! Invariant: an op is appended only after all that it uses, so dominance and isolation always hold.
//! What no dialect provides comes from the unregistered dialect `test`.

mod neighbours;
mod regions;

use std::sync::LazyLock;

use ods_program::{
    self as program, Arity, AttributeTest, BuiltinTrait, Field, Layout, RegionField, Side, TypeTest,
};

use super::damage::Damage;
use super::maker::Maker;
use super::plan::{Plan, RegionPlan};
use crate::core::definition::{OpCode, OpDefinition};
use crate::engine::Accepts;
use crate::support::shared::Shared;
use crate::{
    Attribute, BlockId, Builder, Ir, Location, NamedAttribute, NewOp, OpId, RegionId, Traits, Type,
    Value,
};

/// How deep ops that are built for the sake of other ops may nest.
const MAX_DEPTH: usize = 8;

const MODULE: &str = "builtin.module";

/// The fields of an unregistered op that holds others.
static HOST: LazyLock<OpDefinition> = LazyLock::new(|| OpDefinition {
    program: program::Op {
        layout: Layout {
            regions: [RegionField {
                name: "".into(),
                variadic: false,
                blocks: (1, None),
                description: "".into(),
            }]
            .into(),
            ..Layout::EMPTY
        },
        ..program::Op::EMPTY
    },
    links: Shared::Static(&[]),
    code: OpCode::NONE,
});

/// What the surroundings ask of an op.
#[derive(Clone, Copy, Default)]
struct Request<'r, 'c> {
    /// The ops to nest in it, each in the one before. The last is the op under test.
    guests: &'r [&'c str],
    is_subject: bool,
    /// For a terminator, the types to pass on.
    yields: Option<&'r [Type]>,
    /// A value to use as this operand.
    uses: Option<(usize, Value)>,
    /// A type for this result.
    gives: Option<(usize, Type)>,
    /// For a symbol, its name and its type as a function.
    defines: Option<(&'r str, Type)>,
}

/// A block that is being filled.
struct Frame<'c> {
    block: BlockId,
    holder: &'c str,
    traits: Traits,
    values: Vec<Value>,
}

/// The lists of an op that is about to be created.
#[derive(Default)]
pub(super) struct Pieces {
    pub(super) operands: Vec<Value>,
    pub(super) results: Vec<Type>,
    pub(super) attributes: Vec<NamedAttribute>,
    pub(super) regions: Vec<RegionId>,
    pub(super) successors: Vec<BlockId>,
}

pub(super) struct Scene<'c> {
    maker: Maker<'c>,
    pub(super) ir: Ir,
    /// From the outside in. The module's is always there.
    frames: Vec<Frame<'c>>,
    damage: Option<Damage>,
    depth: usize,
    symbols: usize,
    /// The op under test, once it is built.
    pub(super) subject: Option<OpId>,
}

impl<'c> Scene<'c> {
    pub(super) fn new(maker: Maker<'c>, ir: Ir, damage: Option<Damage>) -> Self {
        Self {
            maker,
            ir,
            frames: Vec::new(),
            damage,
            depth: 0,
            symbols: 0,
            subject: None,
        }
    }

    /// Builds a module that holds an op of this kind.
    pub(super) fn module_with(&mut self, subject: &'c OpDefinition) -> Option<OpId> {
        let body = [self.ir.create_region()];
        let block = self.ir.add_block(body[0], &[], Location::UNKNOWN);
        let module = self
            .ir
            .create_op(NewOp::new(self.maker.ctx.intern_op_name(MODULE)).regions(&body));
        self.frames.push(Frame {
            block,
            holder: MODULE,
            traits: self.ir.traits(module),
            values: Vec::new(),
        });
        let mut nest = vec![&*subject.name];
        while nest.len() < MAX_DEPTH / 2
            && let Some(parent) = self.parent_for(self.definition(nest[0]), nest.len())
        {
            nest.insert(0, parent);
        }
        self.guest(&nest, None)?;
        Some(module)
    }

    fn definition(&self, name: &str) -> &'c OpDefinition {
        let ctx = self.maker.ctx;
        ctx.op_info(ctx.intern_op_name(name))
            .definition
            .as_deref()
            .unwrap_or(&HOST)
    }

    fn parent_for(&mut self, op: &'c OpDefinition, nested: usize) -> Option<&'c str> {
        let maker = &mut self.maker;
        if let Some(parent) = maker.dice.choose(&op.layout.parents) {
            return Some(&**parent).filter(|&parent| parent != MODULE);
        }
        let is_terminator = op.traits.contains(&BuiltinTrait::Terminator);
        if !is_terminator && !maker.dice.chance(40 / nested) {
            return None;
        }
        let parent = maker.op_where(|parent| {
            let ends_otherwise = is_terminator
                && parent
                    .layout
                    .terminator
                    .as_ref()
                    .is_some_and(|name| *name != op.name);
            !parent.layout.regions.is_empty() && !ends_otherwise
        });
        Some(
            parent
                .filter(|_| maker.dice.chance(70))
                .map_or("test.host", |parent| &parent.name),
        )
    }

    /// Builds the first of `nest` with the others inside, and says whether it ends the block.
    fn guest(&mut self, nest: &[&'c str], yields: Option<&[Type]>) -> Option<bool> {
        let (&name, guests) = nest.split_first()?;
        let is_terminator = self
            .definition(name)
            .traits
            .contains(&BuiltinTrait::Terminator);
        let yields = yields.filter(|_| is_terminator);
        let op = self.build(
            name,
            Request {
                guests,
                is_subject: guests.is_empty(),
                yields,
                ..Request::default()
            },
        )?;
        if !is_terminator && guests.is_empty() {
            self.add_user(op);
            self.add_follower();
        }
        Some(is_terminator)
    }

    fn build(&mut self, name: &'c str, request: Request<'_, 'c>) -> Option<OpId> {
        if self.depth == MAX_DEPTH {
            return None;
        }
        let (depth, frames) = (self.depth, self.frames.len());
        self.depth += 1;
        let outer = self.maker.env;
        self.maker.env = self.definition(name).env(self.maker.ctx);
        let pieces = self.pieces(name, request);
        self.maker.env = outer;
        self.depth = depth;
        self.frames.truncate(frames);
        let mut pieces = pieces?;
        if let Some(damage) = &mut self.damage {
            let block = self.frames.last()?.block;
            damage.visit(
                &mut self.maker,
                &mut self.ir,
                block,
                &mut pieces,
                request.is_subject,
            );
        }
        let op = self.append(name, &pieces)?;
        self.subject = self.subject.or(request.is_subject.then_some(op));
        Some(op)
    }

    fn append(&mut self, name: &str, pieces: &Pieces) -> Option<OpId> {
        let new = NewOp::new(self.maker.ctx.intern_op_name(name))
            .operands(&pieces.operands)
            .result_types(&pieces.results);
        let op = self.ir.create_op(
            new.attributes(&pieces.attributes)
                .regions(&pieces.regions)
                .successors(&pieces.successors),
        );
        let frame = self.frames.last_mut()?;
        self.ir.append_op(frame.block, op);
        frame.values.extend(self.ir.results(op));
        Some(op)
    }

    fn pieces(&mut self, name: &'c str, request: Request<'_, 'c>) -> Option<Pieces> {
        let (ctx, definition) = (self.maker.ctx, self.definition(name));
        let layout = &definition.layout;
        let mut plan = self.maker.plan(layout)?;
        // Once so that the rules start from the request, and once because they may have undone it.
        self.meet(&mut plan, request);
        self.maker.repair(&mut plan);
        self.meet(&mut plan, request);
        if !self.maker.is_odd() {
            plan.follow_flow(&definition.flow);
        }
        self.fit_symbols(definition, &mut plan, request);

        let mut pieces = Pieces {
            results: plan.types(Side::Results),
            ..Pieces::default()
        };
        for (index, values) in plan.operands.iter().enumerate() {
            let mut given = request
                .uses
                .filter(|given| given.0 == index)
                .map(|given| given.1);
            for &ty in &values.types {
                pieces
                    .operands
                    .push(given.take().or_else(|| self.value(ty))?);
            }
        }
        self.store_sizes(&mut plan);
        let declared = layout
            .attributes
            .iter()
            .zip(plan.attributes.iter().copied());
        let note = plan
            .is_annotated
            .then(|| ("test.note", self.maker.attribute(&[])));
        for (name, value) in declared
            .map(|(field, value)| (&*field.name, value))
            .chain(note)
        {
            pieces.attributes.extend(value.map(|value| NamedAttribute {
                name: ctx.identifier(name),
                value,
            }));
        }
        let host = self.maker.dice.below(plan.regions.len());
        for (index, region) in plan.regions.iter().enumerate() {
            let guests = if index == host { request.guests } else { &[] };
            pieces.regions.push(self.region(name, region, guests)?);
        }
        for index in 0..plan.successors {
            pieces.successors.push(self.successor(&plan, index)?);
        }
        Some(pieces)
    }

    fn meet(&mut self, plan: &mut Plan<'c>, request: Request<'_, 'c>) {
        if let Some((index, value)) = request.uses {
            plan.set_types(Field::Operand(index), &[self.ir.type_of(value)]);
        }
        if let Some((index, ty)) = request.gives {
            plan.set_types(Field::Result(index), &[ty]);
        }
        if let (Some((_, ty)), Some(index)) =
            (request.defines, plan.attribute_named("function_type"))
        {
            plan.set_attribute(index, Attribute::of_type(self.maker.ctx, ty));
        }
        let Some(yields) = request.yields else {
            return;
        };
        // Either the single operands take the first types, or a list takes them all.
        let fields = &plan.layout.operands;
        let list = fields.iter().position(|field| field.arity != Arity::Single);
        let singles = fields
            .iter()
            .filter(|field| field.arity == Arity::Single)
            .count();
        let skips_singles =
            list.is_some() && (yields.len() < singles || self.maker.dice.chance(60));
        let mut rest = yields;
        for (index, field) in fields.iter().enumerate() {
            let count = match field.arity {
                Arity::Single if skips_singles => continue,
                Arity::Single => 1,
                _ if Some(index) != list => 0,
                _ if skips_singles => yields.len(),
                _ => yields.len() - singles,
            };
            let types;
            (types, rest) = rest.split_at(count.min(rest.len()));
            plan.set_types(Field::Operand(index), types);
        }
    }

    /// Sets the attributes that say how values divide among fields and groups.
    fn store_sizes(&mut self, plan: &mut Plan<'c>) {
        let (ctx, layout) = (self.maker.ctx, plan.layout);
        for side in [Side::Operands, Side::Results] {
            let values = plan.side(side).to_vec();
            if let Some(index) = layout.sizes(side) {
                let sizes: Vec<_> = values
                    .iter()
                    .map(|values| values.types.len() as i32)
                    .collect();
                plan.attributes[index] = Some(Attribute::i32_array(ctx, &sizes));
            }
            for (field, values) in layout.fields(side).iter().zip(values) {
                if let Arity::Groups(index) = field.arity {
                    let mut sizes = vec![0; values.groups];
                    values
                        .types
                        .iter()
                        .for_each(|_| sizes[self.maker.dice.below(values.groups)] += 1);
                    plan.attributes[index] = Some(Attribute::i32_array(ctx, &sizes));
                }
            }
        }
    }
}

fn may_be_in(op: &OpDefinition, holder: &str) -> bool {
    op.layout.parents.is_empty() || names_parent(op, holder)
}

fn names_parent(op: &OpDefinition, holder: &str) -> bool {
    op.layout.parents.iter().any(|parent| parent == holder)
}

fn is_dialects_own(ctx: &crate::Context, ty: Type) -> bool {
    matches!(ty.kind(ctx), crate::TypeKind::Dialect(_))
}

/// The first field that asks for this type in particular.
fn field_for(ctx: &crate::Context, op: &OpDefinition, side: Side, ty: Type) -> Option<usize> {
    let env = &op.env(ctx);
    let asks = |test: &TypeTest| test.accepts(env, ty) && !test.accepts(env, Type::NONE);
    op.layout
        .fields(side)
        .iter()
        .position(|field| asks(&field.test))
}
