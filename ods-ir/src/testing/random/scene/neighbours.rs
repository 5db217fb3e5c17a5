//! Builds the symbols, operands and users that an op needs beside it.

use super::*;

impl<'c> Scene<'c> {
    /// Fills in the attributes that the traits of symbols and functions read, and defines what the
    /// op refers to.
    pub(super) fn fit_symbols(
        &mut self,
        definition: &OpDefinition,
        plan: &mut Plan<'c>,
        request: Request<'_, 'c>,
    ) {
        let ctx = self.maker.ctx;
        for (index, field) in plan.layout.attributes.iter().enumerate() {
            let value = match (&*field.name, plan.attributes[index], request.defines) {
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
                    let percent =
                        if definition.code.verify_symbols.is_some() || definition.call.is_some() {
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

    pub(super) fn symbol_name(&mut self) -> String {
        self.symbols += 1;
        format!("symbol{}", self.symbols)
    }

    /// Adds a symbol to the nearest table, with the type that a call of it would need.
    pub(super) fn define_symbol(
        &mut self,
        user: &Plan<'c>,
        test: &AttributeTest,
    ) -> Option<Attribute> {
        let (ctx, name) = (self.maker.ctx, self.symbol_name());
        let reference = Some(Attribute::symbol_ref(ctx, &name, &[]))
            .filter(|&value| test.accepts(&user.env, value))?;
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
            let symbol = scene.neighbour(|op| op.traits.contains(&BuiltinTrait::Symbol))?;
            scene.build(
                &symbol.name,
                Request {
                    defines: Some((&name, ty)),
                    ..Request::default()
                },
            )
        })?;
        Some(reference)
    }

    pub(super) fn in_frame<T>(&mut self, frame: usize, build: impl FnOnce(&mut Self) -> T) -> T {
        let inner = self.frames.split_off(frame + 1);
        let built = build(self);
        self.frames.extend(inner);
        built
    }

    /// An op that passes `test` and may stand in the middle of the current block.
    pub(super) fn neighbour(
        &mut self,
        test: impl Fn(&OpDefinition) -> bool,
    ) -> Option<&'c OpDefinition> {
        let holder = self.frames.last()?.holder;
        self.maker.op_where(|op| {
            may_be_in(op, holder) && !op.traits.contains(&BuiltinTrait::Terminator) && test(op)
        })
    }

    pub(super) fn has_company(&mut self) -> bool {
        self.depth < MAX_DEPTH / 2 && self.maker.dice.chance(self.maker.mood.company)
    }

    /// A value of this type that the current block may use.
    pub(super) fn value(&mut self, ty: Type) -> Option<Value> {
        let ctx = self.maker.ctx;
        let is_isolated = |frame: &Frame<'_>| frame.traits.contains(Traits::ISOLATED_FROM_ABOVE);
        let outermost = self.frames.iter().rposition(is_isolated)?;
        if is_dialects_own(ctx, ty)
            && self.depth < 3
            && self.has_company()
            && let Some(producer) =
                self.neighbour(|op| field_for(ctx, op, Side::Results, ty).is_some())
        {
            let gives = field_for(ctx, producer, Side::Results, ty).map(|index| (index, ty));
            let op = self.build(
                &producer.name,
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
    pub(super) fn constant(&mut self, ty: Type) -> Option<OpId> {
        let value = self.maker.value_of_type(ty)?;
        let builder = &mut Builder::at_end(&mut self.ir, self.frames.last()?.block);
        self.maker
            .dialects
            .iter()
            .find_map(|dialect| crate::engine::materialize_constant(dialect, builder, value, ty))
    }

    /// Some ops are valid only if another uses their result.
    pub(super) fn add_user(&mut self, op: OpId) -> Option<OpId> {
        let ctx = self.maker.ctx;
        let results = self.ir.results(op).iter().copied();
        let result = self
            .maker
            .dice
            .choose(results.filter(|&result| is_dialects_own(ctx, self.ir.type_of(result))))?;
        let ty = self.ir.type_of(result);
        self.has_company().then_some(())?;
        let user = self.neighbour(|op| field_for(ctx, op, Side::Operands, ty).is_some())?;
        let uses = field_for(ctx, user, Side::Operands, ty).map(|index| (index, result));
        self.build(
            &user.name,
            Request {
                uses,
                ..Request::default()
            },
        )
    }

    /// An op whose first token the form before it must not take.
    pub(super) fn add_follower(&mut self) -> Option<OpId> {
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
                self.build(&op.name, Request::default())
            }
        }
    }
}
