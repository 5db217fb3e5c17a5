//! Finds types and attributes that have no value, because each would have to contain another.
//!
//! Invariant: only what is certain is reported. A test that may pass something else counts as passing.

use std::collections::{HashMap, HashSet};

use crate::check::scope::Definition;
use crate::check::world::World;
use crate::model::{AttributeField, AttributeTest, Link, TypeTest};
use crate::sink::Sink;

/// Answers whether anything passes a test, and notes the items that the answer waits for.
struct Search<'a> {
    empty: &'a HashSet<Link>,
    blockers: Vec<Link>,
}

pub(crate) fn check(world: &World, sink: &mut Sink) {
    let definition = |link| world.state(world.id_of(link)).definition.get()?.as_deref();
    let own = world
        .ids(0)
        .filter(|&id| world.state(id).definition.get().is_some());
    let items: Vec<Link> = own.map(|id| world.link(id)).collect();
    // Every item is taken to be empty until its parameters are seen to have values.
    let mut empty: HashSet<Link> = items.iter().copied().collect();
    let (mut pending, mut waiting) = (items.clone(), HashMap::<Link, Vec<Link>>::new());
    while let Some(item) = pending.pop() {
        match definition(item).and_then(|found| first_without_value(found, &empty)) {
            Some((_, blockers)) => {
                for blocker in blockers {
                    waiting.entry(blocker).or_default().push(item);
                }
            }
            None if empty.remove(&item) => {
                pending.extend(waiting.remove(&item).unwrap_or_default())
            }
            None => {}
        }
    }
    let blocked = |item| first_without_value(definition(item)?, &empty);
    // One error for each cycle, and none for an item that only leads into one.
    let mut walks = HashMap::new();
    for (walk, &start) in items.iter().enumerate() {
        let mut item = start;
        while let Some((parameter, blockers)) = blocked(item) {
            match walks.get(&item) {
                None => walks.insert(item, walk),
                Some(&earlier) if earlier != walk => break,
                Some(_) => {
                    report(world, sink, item, parameter);
                    break;
                }
            };
            item = blockers[0];
        }
    }
}

fn report(world: &World, sink: &mut Sink, link: Link, parameter: &AttributeField) {
    let (item, name) = (world.item(world.id_of(link)), &parameter.name.text);
    sink.next_item();
    sink.error(
        item.name.span,
        format!(
            "{} `{}` has no value, since its `{name}` must contain another",
            item.keyword(),
            item.name
        ),
    )
    .help(format!(
        "let `{name}` be `Optional<...>`, a `List<...>`, or one of several with `|`"
    ));
}

/// The first required parameter that nothing passes, with the empty items that are the cause.
fn first_without_value<'d>(
    definition: &'d Definition,
    empty: &HashSet<Link>,
) -> Option<(&'d AttributeField, Vec<Link>)> {
    let parameters = definition.parameters.iter();
    let mut required = parameters.filter(|one| !one.optional && one.default.is_none());
    required.find_map(|parameter| {
        let mut search = Search {
            empty,
            blockers: Vec::new(),
        };
        (!search.has_attribute(&parameter.constraint.test)).then_some((parameter, search.blockers))
    })
}

impl Search<'_> {
    fn has_item(&mut self, item: Link, tests: &[AttributeTest]) -> bool {
        if self.empty.contains(&item) {
            self.blockers.push(item);
            return false;
        }
        tests.iter().all(|test| self.has_attribute(test))
    }

    fn has_type(&mut self, test: &TypeTest) -> bool {
        match test {
            TypeTest::Dialect(item, tests) => self.has_item(*item, tests),
            TypeTest::Complex(inner) | TypeTest::Shaped(_, inner) => self.has_type(inner),
            TypeTest::AnyOf(tests) => tests.iter().any(|test| self.has_type(test)),
            TypeTest::AllOf(tests) => tests.iter().all(|test| self.has_type(test)),
            _ => true,
        }
    }

    fn has_attribute(&mut self, test: &AttributeTest) -> bool {
        match test {
            AttributeTest::Dialect(item, tests) => self.has_item(*item, tests),
            AttributeTest::Type(test) | AttributeTest::Typed(test) => self.has_type(test),
            AttributeTest::AnyOf(tests) => tests.iter().any(|test| self.has_attribute(test)),
            AttributeTest::AllOf(_) => {
                let parts = crate::check::facts::conjuncts(test);
                let needs_member = parts
                    .iter()
                    .any(|part| matches!(part, AttributeTest::Length(1.., _)));
                parts.into_iter().all(|part| match part {
                    AttributeTest::Members(member) => !needs_member || self.has_attribute(member),
                    _ => self.has_attribute(part),
                })
            }
            _ => true,
        }
    }
}
