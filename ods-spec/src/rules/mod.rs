//! Checks rules, passes and conversions, and lowers them as it goes.
//!
//! A rule is walked once for each order of its commutative operands. Its pattern becomes queries
//! (`pattern.rs`), its result becomes creations (`result.rs`) whose types are then derived
//! (`derive.rs`), and all the while a solver looks for types that can never agree (`types/`).
//!
//! Invariant: a rule reports its first mistake only, and is then left out.

mod builder;
mod conditions;
mod derive;
mod expressions;
mod group;
mod hooks;
mod loops;
mod new_op;
mod operands;
mod ops;
mod pattern;
mod result;
mod set;
mod type_pattern;
mod types;

use std::collections::HashMap;
use std::rc::Rc;

pub(crate) use self::expressions::NAMED_NUMBERS;
use self::ops::Signature;
use crate::check::world::World;
use crate::model::{RuleHook, RuleSet};
use crate::resolve::names::Claims;
use crate::resolve::specs::Id;
use crate::sink::Sink;
use crate::syntax::ast::Name;

/// The functions that only rules have.
pub(crate) const FUNCTIONS: [&str; 3] = ["uses", "is_constant", "xor"];

/// What all the rules of a spec share.
struct Rules<'w> {
    world: &'w World,
    signatures: HashMap<Id, Option<Rc<Signature>>>,
    /// Each hook so far, with the name that declared it.
    hooks: Vec<(Name, RuleHook)>,
    /// The hook of each function, unless its declaration has a mistake.
    functions: HashMap<String, Option<usize>>,
}

/// The rule sets of the spec, and its hooks with the names that declared them.
pub(crate) fn check(world: &World, sink: &mut Sink) -> (Vec<RuleSet>, Vec<(Name, RuleHook)>) {
    let rewrites = &world.units[0].file.rewrites;
    let mut rules = Rules {
        world,
        signatures: HashMap::new(),
        hooks: Vec::new(),
        functions: HashMap::new(),
    };
    for function in &rewrites.functions {
        rules.declare_function(sink, function);
    }
    let (mut sets, mut flags) = (Vec::new(), Claims::default());
    if !rewrites.loose.is_empty() {
        sets.push(set::check(&mut rules, sink, None, &rewrites.loose));
    }
    for pass in &rewrites.passes {
        if let Some(flag) = &pass.flag
            && let Some(first) = flags.claim(flag.text.clone(), flag)
        {
            sink.error(flag.span, format!("two passes are called `{flag}`"))
                .label(first.span, "this is the first");
        }
        sets.push(set::check(&mut rules, sink, Some(pass), &pass.statements));
    }
    (sets, rules.hooks)
}
