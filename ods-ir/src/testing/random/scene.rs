//! Builds a module around one op, with the parents, operands, terminators and symbols that it needs.
//!
//! Invariant: an op is appended only after all that it uses, so dominance and isolation always hold.
//! What no dialect provides comes from the unregistered dialect `test`.

use super::damage::Damage;
use super::maker::Maker;
use super::plan::{Plan, RegionPlan};
use crate::definition::OpDefinition;
use crate::generated::{
    Arity, AttributeTest, Field, Layout, RegionField, Side, TypeTest, ValueField,
};
use crate::{
    Attribute, BlockId, Builder, Ir, Location, NamedAttribute, NewOp, OpId, RegionId, Traits, Type,
    Value,
};

/// How deep ops that are built for the sake of other ops may nest.
const MAX_DEPTH: usize = 8;

const MODULE: &str = "builtin.module";

/// The fields of an unregistered op that holds others.
static HOST: OpDefinition = OpDefinition {
    layout: &Layout {
        regions: &[RegionField {
            name: "",
            variadic: false,
            blocks: (1, None),
            description: "",
        }],
        ..Layout::EMPTY
    },
    ..OpDefinition::EMPTY
};

/// What the surroundings ask of an op.
#[derive(Clone, Copy, Default)]
struct Request<'r> {
    /// The ops to nest in it, each in the one before. The last is the op under test.
    guests: &'r [&'static str],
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
struct Frame {
    block: BlockId,
    holder: &'static str,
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
    frames: Vec<Frame>,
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
    pub(super) fn module_with(&mut self, subject: &'static OpDefinition) -> Option<OpId> {
        let body = [self.ir.create_region()];
        let block = self.ir.add_block(body[0], &[], Location::UNKNOWN);
        let module = self
            .ir
            .create_op(NewOp::new(self.maker.ctx.op_name(MODULE)).regions(&body));
        self.frames.push(Frame {
            block,
            holder: MODULE,
            traits: self.ir.traits(module),
            values: Vec::new(),
        });
        let mut nest = vec![subject.name];
        while nest.len() < MAX_DEPTH / 2
            && let Some(parent) = self.parent_for(self.definition(nest[0]), nest.len())
        {
            nest.insert(0, parent);
        }
        self.guest(&nest, None)?;
        Some(module)
    }

    fn definition(&self, name: &str) -> &'static OpDefinition {
        self.ir
            .op_info(self.maker.ctx.op_name(name))
            .definition
            .unwrap_or(&HOST)
    }

    fn parent_for(&mut self, op: &OpDefinition, nested: usize) -> Option<&'static str> {
        let maker = &mut self.maker;
        if let Some(&parent) = maker.dice.choose(op.layout.parents) {
            return Some(parent).filter(|&parent| parent != MODULE);
        }
        let is_terminator = op.traits.contains(Traits::TERMINATOR);
        if !is_terminator && !maker.dice.chance(40 / nested) {
            return None;
        }
        let parent = maker.op_where(|parent| {
            let ends_otherwise =
                is_terminator && parent.layout.terminator.is_some_and(|name| name != op.name);
            !parent.layout.regions.is_empty() && !ends_otherwise
        });
        Some(
            parent
                .filter(|_| maker.dice.chance(70))
                .map_or("test.host", |parent| parent.name),
        )
    }

    /// Builds the first of `nest` with the others inside, and says whether it ends the block.
    fn guest(&mut self, nest: &[&'static str], yields: Option<&[Type]>) -> Option<bool> {
        let (&name, guests) = nest.split_first()?;
        let is_terminator = self.definition(name).traits.contains(Traits::TERMINATOR);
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

    fn build(&mut self, name: &'static str, request: Request<'_>) -> Option<OpId> {
        if self.depth == MAX_DEPTH {
            return None;
        }
        let (depth, frames) = (self.depth, self.frames.len());
        self.depth += 1;
        let pieces = self.pieces(name, request);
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
        let new = NewOp::new(self.maker.ctx.op_name(name))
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

    fn pieces(&mut self, name: &'static str, request: Request<'_>) -> Option<Pieces> {
        let (ctx, definition) = (self.maker.ctx, self.definition(name));
        let layout = definition.layout;
        let mut plan = self.maker.plan(layout)?;
        // Once so that the rules start from the request, and once because they may have undone it.
        self.meet(&mut plan, request);
        self.maker.repair(&mut plan);
        self.meet(&mut plan, request);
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
            .map(|(field, value)| (field.name, value))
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

    fn meet(&mut self, plan: &mut Plan<'_>, request: Request<'_>) {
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
        let fields = plan.layout.operands;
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

    /// Fills in the attributes that the traits of symbols and functions read, and defines what the
    /// op refers to.
    fn fit_symbols(
        &mut self,
        definition: &OpDefinition,
        plan: &mut Plan<'_>,
        request: Request<'_>,
    ) {
        let ctx = self.maker.ctx;
        for (index, field) in plan.layout.attributes.iter().enumerate() {
            let value = match (field.name, plan.attributes[index], request.defines) {
                ("sym_name", _, Some((name, _))) => Some(Attribute::string(ctx, name)),
                ("sym_name", Some(_), _) if !self.maker.is_odd() => {
                    Some(Attribute::string(ctx, self.symbol_name()))
                }
                ("sym_visibility", Some(_), _) => Some(Attribute::string(
                    ctx,
                    self.maker.dice.pick(["private", "nested", "public"]),
                )),
                ("arg_attrs" | "res_attrs", Some(_), _) => {
                    plan.signature().and_then(|(inputs, results)| {
                        let count = if field.name == "arg_attrs" {
                            inputs.len()
                        } else {
                            results.len()
                        };
                        self.maker
                            .attribute_with(&[&field.test], Some(count as u32))
                    })
                }
                (_, Some(value), _) if value.as_symbol_ref(ctx).is_some() => {
                    let percent = if definition.verify_symbols.is_some() {
                        95
                    } else {
                        30
                    };
                    self.maker
                        .dice
                        .chance(percent)
                        .then(|| self.define_symbol(plan, &field.test))
                        .flatten()
                }
                _ => None,
            };
            value.and_then(|value| plan.set_attribute(index, value));
        }
    }

    fn symbol_name(&mut self) -> String {
        self.symbols += 1;
        format!("symbol{}", self.symbols)
    }

    /// Adds a symbol to the nearest table, with the type that a call of it would need.
    fn define_symbol(&mut self, user: &Plan<'_>, test: &AttributeTest) -> Option<Attribute> {
        let (ctx, name) = (self.maker.ctx, self.symbol_name());
        let reference = Some(Attribute::symbol_ref(ctx, &name, &[]))
            .filter(|&value| test.accepts(ctx, value))?;
        let results = user.types(Side::Results);
        let ty = match results[..] {
            [ty] if ty.as_function(ctx).is_some() && self.maker.dice.chance(70) => ty,
            _ => Type::function(ctx, &user.types(Side::Operands), &results),
        };
        let table = self
            .frames
            .iter()
            .rposition(|frame| frame.traits.contains(Traits::SYMBOL_TABLE))?;
        self.in_frame(table, |scene| {
            let symbol = scene.neighbour(|op| op.traits.contains(Traits::SYMBOL))?;
            scene.build(
                symbol.name,
                Request {
                    defines: Some((&name, ty)),
                    ..Request::default()
                },
            )
        })?;
        Some(reference)
    }

    fn in_frame<T>(&mut self, frame: usize, build: impl FnOnce(&mut Self) -> T) -> T {
        let inner = self.frames.split_off(frame + 1);
        let built = build(self);
        self.frames.extend(inner);
        built
    }

    /// An op that passes `test` and may stand in the middle of the current block.
    fn neighbour(&mut self, test: impl Fn(&OpDefinition) -> bool) -> Option<&'static OpDefinition> {
        let holder = self.frames.last()?.holder;
        self.maker.op_where(|op| {
            may_be_in(op, holder) && !op.traits.contains(Traits::TERMINATOR) && test(op)
        })
    }

    fn has_company(&mut self) -> bool {
        self.depth < MAX_DEPTH / 2 && self.maker.dice.chance(self.maker.mood.company)
    }

    /// A value of this type that the current block may use.
    fn value(&mut self, ty: Type) -> Option<Value> {
        let ctx = self.maker.ctx;
        let is_isolated = |frame: &Frame| frame.traits.contains(Traits::ISOLATED_FROM_ABOVE);
        let outermost = self.frames.iter().rposition(is_isolated)?;
        if is_dialects_own(ctx, ty)
            && self.depth < 3
            && self.has_company()
            && let Some(producer) =
                self.neighbour(|op| field_for(ctx, op.layout.results, ty).is_some())
        {
            let gives = field_for(ctx, producer.layout.results, ty).map(|index| (index, ty));
            let op = self.build(
                producer.name,
                Request {
                    gives,
                    ..Request::default()
                },
            )?;
            return self
                .ir
                .results(op)
                .iter()
                .copied()
                .find(|&result| self.ir.type_of(result) == ty);
        }
        let visible = self.frames[outermost..]
            .iter()
            .flat_map(|frame| &frame.values);
        let existing = self.maker.dice.choose(
            visible
                .copied()
                .filter(|&value| self.ir.type_of(value) == ty),
        );
        let frame = if self.maker.mood.hoists {
            outermost
        } else {
            self.frames.len() - 1
        };
        existing.filter(|_| self.maker.dice.chance(30)).or_else(|| {
            self.in_frame(frame, |scene| {
                let constant = scene.has_company().then(|| scene.constant(ty)).flatten();
                // One of several results is written `%0#1`, which is two tokens.
                let results = vec![ty; scene.maker.dice.pick([1, 1, 1, 2])];
                let pieces = Pieces {
                    results,
                    ..Pieces::default()
                };
                let op = constant.or_else(|| scene.append("test.value", &pieces))?;
                scene.ir.results(op).last().copied()
            })
        })
    }

    /// A constant, which gives fold hooks something to do.
    fn constant(&mut self, ty: Type) -> Option<OpId> {
        let value = self.maker.value_of_type(ty)?;
        let builder = &mut Builder::at_end(&mut self.ir, self.frames.last()?.block);
        self.maker
            .dialects
            .iter()
            .find_map(|dialect| dialect.materialize_constant?(builder, value, ty))
    }

    /// Some ops are valid only if another uses their result.
    fn add_user(&mut self, op: OpId) -> Option<OpId> {
        let ctx = self.maker.ctx;
        let results = self.ir.results(op).iter().copied();
        let result = self
            .maker
            .dice
            .choose(results.filter(|&result| is_dialects_own(ctx, self.ir.type_of(result))))?;
        let ty = self.ir.type_of(result);
        self.has_company().then_some(())?;
        let user = self.neighbour(|op| field_for(ctx, op.layout.operands, ty).is_some())?;
        let uses = field_for(ctx, user.layout.operands, ty).map(|index| (index, result));
        self.build(
            user.name,
            Request {
                uses,
                ..Request::default()
            },
        )
    }

    /// An op whose first token the form before it must not take.
    fn add_follower(&mut self) -> Option<OpId> {
        self.has_company().then_some(())?;
        match self.maker.dice.below(4) {
            0 => self.append("test.next", &Pieces::default()),
            1 => self.append(
                "test.next",
                &Pieces {
                    results: vec![Type::I1; 2],
                    ..Pieces::default()
                },
            ),
            2 => self.append(
                "test.next",
                &Pieces {
                    results: vec![Type::I1],
                    ..Pieces::default()
                },
            ),
            _ => {
                let op = self.neighbour(|_| true)?;
                self.build(op.name, Request::default())
            }
        }
    }

    /// Sets the attributes that say how values divide among fields and groups.
    fn store_sizes(&mut self, plan: &mut Plan<'_>) {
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

    fn region(
        &mut self,
        holder: &'static str,
        plan: &RegionPlan,
        mut guests: &[&'static str],
    ) -> Option<RegionId> {
        let (region, definition) = (self.ir.create_region(), self.definition(holder));
        let most = if definition.traits.contains(Traits::SINGLE_BLOCK) {
            1
        } else {
            usize::MAX
        };
        for index in 0..plan.blocks.max(usize::from(!guests.is_empty())).min(most) {
            let arguments = if index == 0 {
                plan.arguments.clone()
            } else {
                self.maker.any_types()
            };
            let block = self.ir.add_block(region, &arguments, Location::UNKNOWN);
            let values = self.ir.arguments(block).to_vec();
            self.frames.push(Frame {
                block,
                holder,
                traits: definition.traits,
                values,
            });
            if !guests.is_empty() {
                if !self.guest(std::mem::take(&mut guests), Some(&plan.yields))? {
                    self.terminate(holder, &plan.yields)?;
                }
            } else if plan.is_wrapped {
                let inner = self.append(
                    "test.wrapped",
                    &Pieces {
                        results: plan.yields.clone(),
                        ..Pieces::default()
                    },
                )?;
                let operands = self.ir.results(inner).to_vec();
                self.append(
                    definition.layout.terminator?,
                    &Pieces {
                        operands,
                        ..Pieces::default()
                    },
                )?;
            } else {
                self.add_follower();
                self.terminate(holder, &plan.yields)?;
            }
            self.frames.pop();
        }
        Some(region)
    }

    fn terminate(&mut self, holder: &'static str, yields: &[Type]) -> Option<()> {
        let definition = self.definition(holder);
        if definition.traits.contains(Traits::NO_TERMINATOR) {
            return Some(());
        }
        let ends = |op: &OpDefinition| {
            op.traits.contains(Traits::TERMINATOR) && op.layout.successors.is_empty()
        };
        let dedicated = self
            .maker
            .op_where(|op| ends(op) && op.layout.parents.contains(&holder));
        let general = self
            .maker
            .op_where(|op| ends(op) && op.layout.parents.is_empty());
        let chosen = dedicated
            .filter(|_| self.maker.dice.chance(90))
            .or(general.filter(|_| self.maker.dice.chance(70)));
        let name = definition
            .layout
            .terminator
            .or(chosen.map(|op| op.name))
            .unwrap_or("test.end");
        if std::ptr::eq(self.definition(name), &HOST) {
            let operands = yields
                .iter()
                .map(|&ty| self.value(ty))
                .collect::<Option<_>>()?;
            self.append(
                name,
                &Pieces {
                    operands,
                    ..Pieces::default()
                },
            )?;
        } else {
            self.build(
                name,
                Request {
                    yields: Some(yields),
                    ..Request::default()
                },
            )?;
        }
        Some(())
    }

    /// A new block in the current region, which takes what the op forwards to it.
    fn successor(&mut self, plan: &Plan<'_>, index: usize) -> Option<BlockId> {
        let layout = plan.layout;
        let position = index.min(layout.successors.len() - 1);
        let operands = plan.types(Side::Operands);
        let types = match layout.successors[position].forwards {
            Some(operand) => match (
                layout.operands[operand].arity,
                &plan.operands[operand].types,
            ) {
                (Arity::Groups(sizes), types) => {
                    let sizes = plan.attributes[sizes]?.as_i32_array(plan.ctx)?;
                    let (before, after) = sizes.split_at_checked(index - position)?;
                    &types[before.iter().sum::<i32>() as usize..][..*after.first()? as usize]
                }
                (_, types) => &types[..],
            },
            None => self.maker.dice.pick([&[], &operands[..]]),
        };
        let region = self.ir.parent_region(self.frames.last()?.block)?;
        let block = self.ir.add_block(region, types, Location::UNKNOWN);
        let end = self.ir.create_op(NewOp::new(plan.ctx.op_name("test.end")));
        self.ir.append_op(block, end);
        Some(block)
    }
}

fn may_be_in(op: &OpDefinition, holder: &str) -> bool {
    op.layout.parents.is_empty() || op.layout.parents.contains(&holder)
}

fn is_dialects_own(ctx: &crate::Context, ty: Type) -> bool {
    matches!(ty.kind(ctx), crate::TypeKind::Dialect(_))
}

/// The first field that asks for this type in particular.
fn field_for(ctx: &crate::Context, fields: &[ValueField], ty: Type) -> Option<usize> {
    let asks = |test: &TypeTest| test.accepts(ctx, ty) && !test.accepts(ctx, Type::NONE);
    fields.iter().position(|field| asks(&field.test))
}
