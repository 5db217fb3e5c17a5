//! Makes the definitions of a checked spec, as the derive does, but on the heap and with no code.

use std::collections::HashMap;

use ods_program::{Check, Link, Text};
use ods_spec::lower;
use ods_spec::model::{Dialect, Hook, ItemRef, LinkTarget, Op};

use crate::Context;
use crate::core::definition::{DialectDefinition, OpCode, OpDefinition, ParametricDefinition, Use};
use crate::core::links::{Env, Links, Target};
use crate::engine::Accepts;
use crate::meaning::Effect;
use crate::support::shared::Shared;

/// The table of links of a dialect that is about to be registered, and that uses those named `used`.
pub(super) fn links(ctx: &Context, dialect: &Dialect, used: &[Text]) -> Links {
    let mut own: HashMap<Link, Target> = HashMap::new();
    for (index, item) in dialect.types.iter().chain(&dialect.attributes).enumerate() {
        own.insert(
            item.item.link,
            Target::Loaded(ctx.loaded_forms.len() + index),
        );
    }
    for item in &dialect.enums {
        own.insert(
            item.item.link,
            Target::Cases(Shared::new(lower::cases(item))),
        );
    }
    let target = |item: &ItemRef| match item.route.split_first() {
        None => own.get(&item.link).cloned(),
        Some((&first, rest)) => {
            let mut owner = &**ctx.dialect(&used[first])?;
            for &position in rest {
                owner = owner.uses[position].definition(ctx);
            }
            Some(owner.links[item.number].clone())
        }
    };
    let targets = dialect.links.iter().map(|link| match link {
        LinkTarget::Parametric(item) | LinkTarget::Enum(item) | LinkTarget::Constraint(item) => {
            target(item)
        }
        LinkTarget::Trait(declared) => target(&declared.item),
        LinkTarget::Custom(_) => None,
    });
    Shared::Loaded(
        targets
            .map(|target| target.unwrap_or(Target::Missing))
            .collect(),
    )
}

pub(super) fn register(
    ctx: &mut Context,
    dialect: &Dialect,
    links: Links,
    used: Vec<Text>,
    spec: String,
    path: Option<String>,
) {
    for item in dialect.types.iter().chain(&dialect.attributes) {
        ctx.loaded_forms.push(Shared::new(ParametricDefinition {
            program: lower::parametric(dialect, item),
            links: links.clone(),
            parse: None,
            print: None,
            verify_hook: None,
            interfaces: &[],
        }));
    }
    let env = Env { ctx, links: &links };
    let ops = dialect
        .ops
        .iter()
        .map(|op| Shared::new(op_definition(&env, dialect, op)))
        .collect();
    ctx.register_definition(Shared::new(DialectDefinition {
        program: lower::dialect(dialect),
        ops,
        links,
        uses: used.into_iter().map(Use::Registered).collect(),
        spec: spec.into(),
        path: path.map(Into::into),
        rule_hooks: &[],
        has_local_hooks: true,
    }));
}

fn op_definition(env: &Env<'_>, dialect: &Dialect, op: &Op) -> OpDefinition {
    let program = lower::op(dialect, op);
    let layout = &program.layout;
    let lacks_trait = |check: &Check| match check {
        Check::Predicate(link, ..) | Check::TraitHook(link, _) => !env.target(*link).has_hook(),
        _ => false,
    };
    let is_unchecked = [
        Hook::Infer,
        Hook::Verify,
        Hook::VerifyRegions,
        Hook::VerifySymbols,
    ]
    .iter()
    .any(|hook| op.hooks.contains(hook))
        || program
            .steps
            .verify
            .iter()
            .chain(&program.steps.verify_regions)
            .any(lacks_trait)
        || layout
            .operands
            .iter()
            .chain(&layout.results)
            .any(|field| field.test.is_uncertain(env))
        || layout
            .attributes
            .iter()
            .any(|field| field.test.is_uncertain(env));
    let code = OpCode {
        is_unchecked,
        lacks_fold: op.hooks.contains(&Hook::Fold),
        // Without its hook, an op may do anything, and may trap.
        effects: (op.hooks.contains(&Hook::Effects)).then_some(|_, _, all| all.extend(Effect::ANY)),
        speculate: (op.hooks.contains(&Hook::Speculate)).then_some(|_, _| false),
        ..OpCode::NONE
    };
    OpDefinition {
        program,
        links: env.links.clone(),
        code,
    }
}
