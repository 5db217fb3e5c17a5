//! Proves that the parser finds every type of an op, and picks the derivations that it needs.
//!
//! For an op whose `lhs`, `rhs` and `sum` share a type variable, ``$lhs `,` $rhs `:` type($sum)`` writes
//! one type. Of the six derivations that the variable allows, the two from `sum` are kept.
//!
//! Invariant: the paths through the format are simulated together. A path that knows all that
//! another knows, and may use all that it may, is dropped: what serves the other serves it too.

mod derivations;

use super::build::spelling;
use super::owner::{Owner, enumerate};
use super::tree::{NodeId, ROOT, Role, RunId, Target, Tree, distinct};
use super::types::derivations::{absent_values, empty_unless_read, install, term_inputs};
use crate::check::terms::walk::reads_constant;
use crate::model::{
    ArgumentType, Arity, Derivation, Directive, Element, EntryArgument, Equation, Field, Place,
    Term,
};
use crate::sink::Sink;

/// The most paths that differ in what they know.
const MAX_PATHS: usize = 256;

/// A derivation that the parser could be given.
struct Step<'a> {
    /// The branch that it would belong to.
    run: RunId,
    derivation: &'a Derivation,
    /// What the printer must then test.
    test: Option<&'a Equation>,
    inputs: Vec<Target>,
    /// If some path uses it, how many steps at most come before it there.
    rank: Option<usize>,
}

#[derive(Clone)]
struct Path {
    /// By [`Simulation::index`], whether the field's types are known.
    known: Vec<bool>,
    /// The branches taken that have steps.
    active: Vec<RunId>,
    /// All the branches of choices that were taken, each with its choice.
    taken: Vec<(NodeId, RunId)>,
}

impl Path {
    fn is_no_better_than(&self, other: &Path) -> bool {
        self.known
            .iter()
            .zip(&other.known)
            .all(|(own, other)| !own || *other)
            && self.active.iter().all(|run| other.active.contains(run))
    }
}

enum Failure {
    /// On this path these types stay unknown, at the end or at this region's node.
    Unknown(Path, Vec<Field>, Option<NodeId>),
    TooManyPaths(NodeId),
}

struct Simulation<'a> {
    owner: &'a Owner<'a>,
    tree: &'a Tree,
    elided: &'a [usize],
    steps: Vec<Step<'a>>,
    /// The fields whose text has been passed; `None` at the end, when all has been.
    read: Option<Vec<Field>>,
    /// The fields that give a type to an argument of a region, by region.
    sources: Vec<(usize, Field)>,
}

pub(crate) fn derive(owner: &Owner<'_>, sink: &mut Sink, tree: &mut Tree, elided: &[usize]) {
    loop {
        let mut simulation = Simulation::new(owner, tree, elided);
        let failure = match simulation.simulate() {
            Ok(()) => {
                let chosen = simulation.chosen();
                derivations::check_applies(owner, sink, tree, &chosen);
                return install(owner, tree, chosen);
            }
            Err(failure) => failure,
        };
        match simulation.omissible(&failure) {
            Some((run, field)) => tree.require_absent(owner, run, field),
            None if owner.scope.incomplete => return,
            None => return simulation.report(sink, failure),
        }
    }
}

impl<'a> Simulation<'a> {
    fn new(owner: &'a Owner<'a>, tree: &'a Tree, elided: &'a [usize]) -> Self {
        let step = |run, derivation: &'a Derivation, test| {
            let mut inputs = Vec::new();
            term_inputs(&derivation.term, &mut inputs);
            if matches!(derivation.term, Term::List(_, Some(_)))
                && owner.arity(derivation.field) != Arity::Single
            {
                inputs.push(Target::Value(derivation.field));
            }
            Step {
                run,
                derivation,
                test,
                inputs,
                rank: None,
            }
        };
        let mut steps = Vec::new();
        for (id, run) in tree.runs.iter().enumerate() {
            steps.extend(
                run.candidates
                    .iter()
                    .map(|candidate| step(id, candidate, None)),
            );
        }
        let inferences = owner.scope.inferences.iter();
        for inference in inferences.filter(|one| !reads_constant(&one.derivation.term)) {
            let at_root = step(ROOT, &inference.derivation, inference.test.as_ref());
            // The test goes with the branch that writes the source, so that another can print
            // the ops that fail it.
            if inference.test.is_some() {
                let writers = tree.nodes.iter().filter(|node| {
                    node.run != ROOT
                        && tree.item(node.run).is_none()
                        && node
                            .binds
                            .iter()
                            .any(|target| at_root.inputs.contains(target))
                });
                steps.extend(writers.map(|node| step(node.run, at_root.derivation, at_root.test)));
            }
            // So does it with each branch that leaves out a type which a sibling writes.
            if let Some(Equation::Equal(..)) = inference.test {
                let target = Target::Types(inference.derivation.field);
                let writes = |run: &RunId| tree.targets(*run).iter().any(|one| one.0 == target);
                let choices = tree.nodes.iter().filter(|node| {
                    matches!(node.element, Element::Choice { .. })
                        && tree.item(node.run).is_none()
                        && node.children.iter().any(writes)
                });
                let omitting = choices
                    .flat_map(|node| &node.children)
                    .filter(|run| !writes(run));
                steps.extend(omitting.map(|&run| step(run, at_root.derivation, at_root.test)));
            }
            steps.push(at_root);
        }
        steps.sort_by_key(Step::cost);
        Simulation {
            owner,
            tree,
            elided,
            steps,
            read: Some(Vec::new()),
            sources: Vec::new(),
        }
    }

    /// The field's place in [`Path::known`].
    fn index(&self, field: Field) -> usize {
        let (operands, results) = (self.owner.operands.len(), self.owner.results.len());
        match field {
            Field::Operand(index) => index,
            Field::Result(index) => operands + index,
            Field::Attribute(index) => operands + results + index,
            Field::Region(_) | Field::Successor(_) | Field::Operands | Field::Results => {
                unreachable!("these have no types of their own")
            }
        }
    }

    fn simulate(&mut self) -> Result<(), Failure> {
        let attributes = self.index(Field::Attribute(0));
        let mut known = vec![false; attributes];
        known.resize(attributes + self.owner.attributes.len(), true);
        for &field in &self.tree.doubtful {
            self.read.get_or_insert_default().push(field);
            if field.values().is_some() {
                known[self.index(field)] = true;
            }
        }
        let paths = self.run(
            ROOT,
            vec![Path {
                known,
                active: Vec::new(),
                taken: Vec::new(),
            }],
        )?;
        self.read = None;
        let scope = self.owner.scope;
        let mut goals = scope.op.fields.clone();
        goals.retain(|&field| {
            !matches!(field, Field::Region(_) | Field::Successor(_)) && !scope.is_broken(field)
        });
        paths
            .into_iter()
            .try_for_each(|path| self.solve(path, &goals, None))
    }

    fn run(&mut self, id: RunId, mut paths: Vec<Path>) -> Result<Vec<Path>, Failure> {
        let run = &self.tree.runs[id];
        if self.steps.iter().any(|step| step.run == id) {
            paths.iter_mut().for_each(|path| path.active.push(id));
        }
        self.learn(&mut paths, absent_values(self.owner, self.tree, id), true);
        for &node in &run.nodes {
            paths = self.node(node, paths)?;
        }
        Ok(paths)
    }

    fn learn(&self, paths: &mut [Path], fields: impl IntoIterator<Item = Field>, known: bool) {
        for field in fields {
            paths
                .iter_mut()
                .for_each(|path| path.known[self.index(field)] = known);
        }
    }

    fn pass(&mut self, fields: impl IntoIterator<Item = Field>) {
        self.read.get_or_insert_default().extend(fields);
    }

    fn node(&mut self, id: NodeId, mut paths: Vec<Path>) -> Result<Vec<Path>, Failure> {
        let (owner, tree) = (self.owner, self.tree);
        let node = &tree.nodes[id];
        match node.element {
            Element::Choice { .. } => {
                let mut joined = Vec::new();
                for &branch in &node.children {
                    let mut own = paths.clone();
                    own.iter_mut()
                        .for_each(|path| path.taken.push((id, branch)));
                    merge(&mut joined, self.run(branch, own)?, id)?;
                }
                return Ok(joined);
            }
            Element::Clauses(_) => {
                for &clause in &node.children {
                    let taken = self.run(clause, paths.clone())?;
                    self.learn(&mut paths, empty_unless_read(owner, tree, clause), true);
                    merge(&mut paths, taken, id)?;
                }
            }
            // Each item prints all of its lists, so its inner branches do not matter here.
            Element::Each { .. } => {
                for inner in tree.descendants(&[id]).into_iter().skip(1) {
                    self.leaf(inner, &mut paths);
                    if let Element::Directive(Directive::Attribute(index, _)) =
                        tree.nodes[inner].element
                        && spelling::is_elements(&owner.attributes[index])
                    {
                        self.learn(&mut paths, [Field::Attribute(index)], false);
                    }
                }
            }
            Element::Directive(
                ref directive @ (Directive::Regions(..) | Directive::Shadowed(..)),
            ) => {
                let field = match *directive {
                    Directive::Regions(field, ..) => field,
                    Directive::Shadowed(_, source) => Some(source),
                    _ => None,
                };
                let sources = self
                    .sources
                    .iter()
                    .filter(|(region, _)| field.is_none_or(|own| own == *region));
                let goals = distinct(sources.map(|&(_, source)| source));
                if !goals.is_empty() {
                    paths
                        .iter()
                        .try_for_each(|path| self.solve(path.clone(), &goals, Some(id)))?;
                }
                self.leaf(id, &mut paths);
            }
            _ => self.leaf(id, &mut paths),
        }
        Ok(paths)
    }

    fn leaf(&mut self, id: NodeId, paths: &mut [Path]) {
        let (owner, tree, elided) = (self.owner, self.tree, self.elided);
        let node = &tree.nodes[id];
        for &target in &node.binds {
            match target {
                Target::Value(field) => self.pass([field]),
                Target::Types(field) => self.learn(paths, [field], true),
            }
        }
        let in_properties = |index: &usize| {
            owner.attributes[*index].place != Place::Discardable
                && tree.has_directive(|one| *one == Directive::Properties)
        };
        match node.element {
            Element::Directive(Directive::Argument(EntryArgument {
                region,
                source: ArgumentType::Field(field),
                typed: false,
                ..
            })) => {
                self.sources.push((region, field));
            }
            Element::Directive(Directive::Dictionary(_))
            | Element::Directive(Directive::Properties) => {
                let properties = matches!(node.element, Element::Directive(Directive::Properties));
                let held = (0..owner.attributes.len())
                    .filter(|index| !elided.contains(index) && in_properties(index) == properties);
                self.pass(held.map(Field::Attribute));
            }
            _ => {}
        }
    }

    fn is_available(&self, input: Target, known: &[bool]) -> bool {
        let is_read = |field| self.read.as_ref().is_none_or(|read| read.contains(&field));
        match input {
            Target::Types(field @ Field::Attribute(_)) => {
                known[self.index(field)] && is_read(field)
            }
            Target::Types(field) | Target::Value(field @ Field::Result(_)) => {
                known[self.index(field)]
            }
            Target::Value(field) => is_read(field),
        }
    }

    /// Derives all that the path allows, and gives the steps that did it, in order.
    fn close(&self, path: &mut Path) -> Vec<usize> {
        let mut order = Vec::new();
        let mut cost = 0;
        while cost <= Step::MAX_COST {
            let before = order.len();
            for (id, step) in self
                .steps
                .iter()
                .enumerate()
                .take_while(|(_, s)| s.cost() <= cost)
            {
                let target = self.index(step.derivation.field);
                if !path.known[target]
                    && path.active.contains(&step.run)
                    && step
                        .inputs
                        .iter()
                        .all(|&input| self.is_available(input, &path.known))
                {
                    path.known[target] = true;
                    order.push(id);
                    if step.cost() > 0 {
                        break;
                    }
                }
            }
            cost = if order.len() > before { 0 } else { cost + 1 };
        }
        order
    }

    /// Marks the steps that give these fields their types.
    fn solve(
        &mut self,
        mut path: Path,
        goals: &[Field],
        at: Option<NodeId>,
    ) -> Result<(), Failure> {
        let order = self.close(&mut path);
        let mut wanted = goals.to_vec();
        if !goals.iter().all(|&field| path.known[self.index(field)]) {
            wanted.retain(|&field| !path.known[self.index(field)]);
            return Err(Failure::Unknown(path, wanted, at));
        }
        for (rank, &id) in order.iter().enumerate().rev() {
            let step = &mut self.steps[id];
            if wanted.contains(&step.derivation.field) {
                step.rank = step.rank.max(Some(rank));
                wanted.extend(step.inputs.iter().map(|input| input.field()));
            }
        }
        Ok(())
    }

    /// The steps that some path uses, each after those that it builds on.
    fn chosen(mut self) -> Vec<(RunId, Derivation, Option<Equation>)> {
        self.steps.retain(|step| step.rank.is_some());
        self.steps.sort_by_key(|step| step.rank);
        let owned = |step: &Step<'_>| (step.run, step.derivation.clone(), step.test.cloned());
        self.steps.iter().map(owned).collect()
    }

    /// The branch of the path that leaves out a type which one of its siblings writes.
    fn omitting_branch(&self, path: &Path, field: Field) -> Option<RunId> {
        let writes = |&run: &RunId| {
            self.tree
                .targets(run)
                .iter()
                .any(|(target, _)| *target == Target::Types(field))
        };
        let derives = |&run: &RunId| {
            self.tree.runs[run]
                .candidates
                .iter()
                .any(|c| c.field == field)
        };
        let mut taken = path.taken.iter().rev();
        let found = taken.find(|(choice, _)| {
            self.tree.nodes[*choice]
                .children
                .iter()
                .any(|run| writes(run) || derives(run))
        });
        found.map(|&(_, run)| run)
    }

    /// A branch that can do without a type by being only for ops that do not have the field.
    fn omissible(&self, failure: &Failure) -> Option<(RunId, Field)> {
        let Failure::Unknown(path, fields, _) = failure else {
            return None;
        };
        fields.iter().find_map(|&field| {
            let run = self.omitting_branch(path, field)?;
            let possible = self.owner.value(field)?.arity != Arity::Single
                && !self.tree.has_any(run, &[field])
                && self.tree.runs[run]
                    .candidates
                    .iter()
                    .all(|own| own.field != field);
            possible.then_some((run, field))
        })
    }

    fn report(&self, sink: &mut Sink, failure: Failure) {
        let (owner, tree) = (self.owner, self.tree);
        let (path, fields, region) = match failure {
            Failure::Unknown(path, fields, region) => (path, fields, region),
            Failure::TooManyPaths(node) => {
                let message =
                    format!("the format has more than {MAX_PATHS} ways to give its types");
                sink.error(tree.nodes[node].span, message)
                    .help("move `where` conditions that always hold to the end of the format");
                return;
            }
        };
        let names: Vec<_> = fields
            .iter()
            .map(|&field| format!("`{}`", owner.name(field)))
            .collect();
        let (noun, verb) = if fields.len() == 1 {
            ("type", "is")
        } else {
            ("types", "are")
        };
        let types = format!("the {noun} of {}", enumerate(&names, "and"));
        let report = match region {
            Some(node) => sink.error(
                tree.nodes[node].span,
                format!("this region's arguments need {types}, which {verb} not known yet"),
            ),
            None => sink.error(
                tree.runs[ROOT].span,
                format!("{types} {verb} neither printed nor derived"),
            ),
        };
        if let Some(run) = fields
            .iter()
            .find_map(|&field| self.omitting_branch(&path, field))
        {
            let run = &tree.runs[run];
            let skipped = run.role == Role::Group && run.nodes.is_empty();
            report.label(
                run.span,
                if skipped {
                    "when this is left out"
                } else {
                    "in this form"
                },
            );
        }
        // Writing one type is often enough for the rest.
        let settles_all = |field: &&Field| {
            let mut path = path.clone();
            path.known[self.index(**field)] = true;
            self.close(&mut path);
            fields.iter().all(|&other| path.known[self.index(other)])
        };
        let field = *fields.iter().rev().find(settles_all).unwrap_or(&fields[0]);
        let name = owner.name(field);
        report.help(match owner.value(field) {
            None => format!("`each` reads only its members; add `where type(${name}) = ...`"),
            Some(value) if value.name.text.is_empty() => "print `type(results)`".to_owned(),
            Some(_) if region.is_some() => format!("print `type(${name})` before the region"),
            Some(_) => format!("print `type(${name})`, or derive it: `where type(${name}) = ...`"),
        });
    }
}

impl Step<'_> {
    const MAX_COST: usize = 2;

    /// A step that makes the printer test something is a last resort, above all at the root.
    fn cost(&self) -> usize {
        self.test
            .map_or(0, |_| if self.run == ROOT { 2 } else { 1 })
    }
}

fn merge(paths: &mut Vec<Path>, more: Vec<Path>, node: NodeId) -> Result<(), Failure> {
    for path in more {
        if !paths.iter().any(|old| old.is_no_better_than(&path)) {
            paths.retain(|old| !path.is_no_better_than(old));
            paths.push(path);
        }
    }
    if paths.len() > MAX_PATHS {
        Err(Failure::TooManyPaths(node))
    } else {
        Ok(())
    }
}
