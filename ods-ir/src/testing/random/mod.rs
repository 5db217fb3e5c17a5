//! Tests a dialect with random ops that are made from its own spec.
//!
//! Invariant: what a seed makes depends on no other seed, so a failure comes back from its seed alone.

mod attributes;

mod damage;
mod dice;
mod directives;
#[cfg(feature = "load")]
mod examples;
mod flow;
mod maker;
mod matching;
mod plan;
mod repair;
mod report;
mod rules;
mod sample;
mod scene;
mod types;

use std::ops::Range;
use std::sync::Arc;

use self::damage::Damage;
use self::dice::Dice;
use self::maker::{Maker, Mood};
use self::report::Tally;
pub use self::report::{Coverage, RandomError};
pub use self::sample::sample_op;
use self::scene::Scene;
use super::checks::{self, Checked};
use crate::core::definition::{DialectDefinition, Form, OpDefinition};
use crate::support::shared::Shared;
use crate::{Attribute, Context, Dialect, Ir, OpId};

/// How many candidates for one op a seed may need before one is valid.
const ATTEMPTS: usize = 150;

/// How many of the refused candidates are checked further, and how many faults a valid one is given.
const FAULTS: usize = 3;

/// Tests the dialect `D` with random ops, types and attributes that are made from its spec.
///
/// For each seed and each op, it looks for a valid instance, and supplies the parents, operands,
/// regions, successors and symbols that this needs. The instance must read back the same from its
/// custom form, its generic form and bytecode, where an absent attribute and its default count as
/// the same.
/// The candidates that were not valid, and damaged copies of the one that was, must not cause a
/// panic when they are verified, printed, cast, folded or parsed. Each type and attribute must read
/// back the same too.
///
/// For each seed and each rule, it looks for ops that match. The rule's result must verify, and where
/// both sides fold on random constants, they must give the same.
///
/// Where chance finds no instance that prints in the op's own form, as when a hook asks for much,
/// an example in the spec's doc comments stands in for one, and copies of it with other numbers.
///
/// The dialects of `context` are there to draw on, as for the function that a call needs. The rest
/// comes from an unregistered dialect called `test`.
///
/// ```
/// #[derive(ods_ir::Dialect)]
/// #[ods(inline = "dialect shop;
///     op Pack {
///         operand items: Variadic<AnyType>;
///         attr label: Optional<StrAttr>;
///         format ($items^ `:` type($items))? (`as` $label^)? attr-dict;
///     }")]
/// struct Shop;
///
/// # fn main() -> Result<(), ods_ir::testing::RandomError> {
/// let coverage = ods_ir::testing::check_random_ops::<Shop>(&ods_ir::Context::new(), 0..20)?;
/// assert!(coverage.ops_without_instance().is_empty(), "{coverage}");
/// # Ok(())
/// # }
/// ```
///
/// # Errors
///
/// The first failure, with its seed and its IR.
pub fn check_random_ops<D: Dialect>(
    context: &Context,
    seeds: Range<u64>,
) -> Result<Coverage, RandomError> {
    Tester::new(Shared::Static(D::definition()), context).run(seeds)
}

/// Does what [`check_random_ops`] does for the dialect of `context` that has this name, which may be
/// a loaded one.
///
/// # Errors
///
/// The first failure, with its seed and its IR.
///
/// # Panics
///
/// If `context` has no such dialect.
pub fn check_random_ops_of(
    dialect: &str,
    context: &Context,
    seeds: Range<u64>,
) -> Result<Coverage, RandomError> {
    let Some(definition) = context.dialect(dialect) else {
        panic!("the context has no dialect named `{dialect}`")
    };
    Tester::new(definition.clone(), context).run(seeds)
}

struct Tester {
    context: Arc<Context>,
    /// The dialect under test, then the others.
    dialects: Vec<Shared<DialectDefinition>>,
}

/// A module, and in it the op under test.
struct Candidate {
    ir: Ir,
    module: OpId,
    op: OpId,
}

impl Tester {
    fn new(dialect: Shared<DialectDefinition>, others: &Context) -> Self {
        let mut context = others.with_same_dialects();
        context.allow_unregistered_dialects(true);
        context.register_definition(dialect.clone());
        let mut dialects = context.registered().to_vec();
        dialects.sort_by_key(|other| (other.name != dialect.name, other.name.clone()));
        Self {
            context: Arc::new(context),
            dialects,
        }
    }

    fn run(&self, seeds: Range<u64>) -> Result<Coverage, RandomError> {
        let tally = |name: String, custom: bool, check: &dyn Fn(Dice, &mut Tally) -> Checked| {
            let mut tally = Tally {
                name,
                custom: custom.then_some(0),
                ..Tally::default()
            };
            for seed in seeds.clone() {
                let checked = check(Dice::new(seed, &tally.name), &mut tally);
                checked.map_err(|problem| RandomError {
                    seed,
                    name: tally.name.clone(),
                    problem,
                })?;
            }
            Ok(tally)
        };
        let dialect = &self.dialects[0];
        // Types and attributes come first, since a fault in one would also show in the ops.
        let types = dialect.types.iter().map(|item| ('!', item));
        let others = types
            .chain(dialect.attributes.iter().map(|item| ('#', item)))
            .map(|(sigil, &link)| {
                let item = dialect.env(&self.context).form(link);
                let name = format!("{sigil}{}.{}", item.dialect, item.mnemonic);
                tally(name, true, &|dice, tally| {
                    self.check_item(item, sigil == '!', dice, tally)
                })
            });
        let others = others.collect::<Result<_, _>>()?;
        #[cfg(feature = "load")]
        let examples = ods_spec::Source::new("", &*dialect.spec).examples();
        let ops = dialect.ops.iter();
        let ops = ops.map(|op| {
            tally(op.name.to_string(), op.has_format, &|dice, tally| {
                let found = |tally: &Tally| tally.custom.unwrap_or(tally.valid);
                let before = found(tally);
                self.check_op(op, dice.clone(), tally)?;
                if found(tally) == before {
                    #[cfg(feature = "load")]
                    self.check_example(&op.name, &examples, dice, tally)?;
                }
                Ok(())
            })
        });
        let ops = ops.collect::<Result<_, _>>()?;
        let mut rules = Vec::new();
        for set in &dialect.rule_sets {
            for group in &set.groups {
                for rule in &group.rules {
                    // The dice go by the text, so that moving a rule does not change its test.
                    let check =
                        |dice, tally: &mut Tally| self.check_rule((set, group, rule), dice, tally);
                    let place = |text: String| format!("{}:{}: {text}", set.file, rule.line);
                    let tally = tally(rule.text.to_string(), false, &check).map_err(|error| {
                        RandomError {
                            name: place(error.name),
                            ..error
                        }
                    })?;
                    rules.push((
                        rule.line,
                        Tally {
                            name: place(tally.name),
                            ..tally
                        },
                    ));
                }
            }
        }
        rules.sort_by_key(|(line, _)| *line);
        Ok(Coverage {
            ops,
            others,
            rules: rules.into_iter().map(|(_, tally)| tally).collect(),
        })
    }

    fn check_item(&self, item: &Form, is_type: bool, mut dice: Dice, tally: &mut Tally) -> Checked {
        let ctx = &*self.context;
        for _ in 0..ATTEMPTS {
            let mood = Mood::new(&mut dice, 0, true);
            let mut maker = Maker::new(ctx, &self.dialects, dice.fork(), mood);
            let made = checks::guarded("creating one", || match is_type {
                true => maker
                    .dialect_type(item, &[])
                    .map(|ty| Attribute::of_type(ctx, ty)),
                false => maker.dialect_attribute(item, &[]),
            });
            tally.refusal = maker.refusal;
            if let Some(value) = made? {
                checks::value(ctx, value)?;
                let garbled =
                    damage::garble(&mut dice, &value.display(ctx).to_string(), &item.mnemonic);
                let parsed = checks::guarded(&format!("parsing `{garbled}`"), || {
                    Attribute::parse(ctx, &garbled)
                })?;
                tally.valid += 1;
                tally.custom = Some(tally.valid);
                tally.invalid += usize::from(parsed.is_err());
                return parsed.map_or(Ok(()), |value| checks::value(ctx, value));
            }
        }
        Ok(())
    }

    fn check_op(&self, definition: &OpDefinition, mut dice: Dice, tally: &mut Tally) -> Checked {
        let fullness = dice.pick([30, 60, 80, 100]);
        for attempt in 0..ATTEMPTS {
            let (mood, start) = (
                Mood::new(&mut dice, fullness, attempt > ATTEMPTS / 2),
                dice.fork(),
            );
            let Some(candidate) = self.candidate(definition, &start, mood, None)? else {
                continue;
            };
            if let Err(errors) = checks::verify(&candidate.ir, candidate.module)? {
                tally.refusal = errors
                    .iter()
                    .next()
                    .map_or("", |error| error.message())
                    .into();
                if attempt < FAULTS {
                    checks::invalid(&candidate.ir, candidate.module)?;
                    tally.invalid += 1;
                }
                continue;
            }
            let text = check_valid(&candidate, &mut dice, tally)?;
            let mnemonic = definition
                .name
                .split_once('.')
                .map_or("", |(_, mnemonic)| mnemonic);
            checks::text(&candidate.ir, &damage::garble(&mut dice, &text, mnemonic))?;
            for _ in 0..FAULTS {
                match self.candidate(definition, &start, mood, Some(Damage::new(dice.fork())))? {
                    Some(copy) if checks::verify(&copy.ir, copy.module)?.is_ok() => {
                        check_valid(&copy, &mut dice, tally)?;
                    }
                    Some(copy) => {
                        checks::invalid(&copy.ir, copy.module)?;
                        tally.invalid += 1;
                    }
                    None => {}
                }
            }
            break;
        }
        Ok(())
    }

    fn candidate(
        &self,
        op: &OpDefinition,
        dice: &Dice,
        mood: Mood,
        damage: Option<Damage>,
    ) -> Checked<Option<Candidate>> {
        let maker = Maker::new(&self.context, &self.dialects, dice.clone(), mood);
        let mut scene = Scene::new(maker, Ir::new(Arc::clone(&self.context)), damage);
        let module = checks::guarded("creating one", || scene.module_with(op))?;
        let placed = |&(module, op): &(OpId, OpId)| {
            !scene.ir.is_erased(op) && scene.ir.ancestors(op).any(|outer| outer == module)
        };
        Ok(module
            .zip(scene.subject)
            .filter(placed)
            .map(|(module, op)| Candidate {
                ir: scene.ir,
                module,
                op,
            }))
    }
}

fn check_valid(
    Candidate { ir, module, op }: &Candidate,
    dice: &mut Dice,
    tally: &mut Tally,
) -> Checked<String> {
    let text = checks::valid(ir, *module, dice.chance(25))?;
    let fits = crate::engine::fits(ir, *op, false).is_ok();
    tally.valid += 1;
    tally.custom = tally.custom.map(|count| count + usize::from(fits));
    Ok(text)
}
