//! Checks what an op says that it means: its `effects`, `call` and `flow`.
//!
//! Invariant: if an op has any flow, control enters and leaves each of its regions.

use ods_program::reached_regions;

use super::facts;
use super::scope::Scope;
use crate::limits::MAX_FIELDS;
use crate::model::{
    Access, Affected, AttributeKind, BlockArguments, BuiltinTrait, Call, Effect, Field, Flow,
    FlowSource, FlowTarget, Hook,
};
use crate::resolve::specs::Namespace;
use crate::sink::Sink;
use crate::syntax::ast::{
    Expr, ExprKind, Member, MemberKind, Name, Span, Statement, StatementKind,
};

const ACCESSES: [(&str, Access); 4] = [
    ("read", Access::Read),
    ("write", Access::Write),
    ("allocate", Access::Allocate),
    ("free", Access::Free),
];

struct Checker<'s, 'a> {
    scope: &'s mut Scope<'a>,
    sink: &'s mut Sink,
}

pub(crate) fn check(scope: &mut Scope<'_>, sink: &mut Sink, members: &[&Member]) {
    let mut this = Checker { scope, sink };
    let (mut effects, mut call, mut flow) = (None, None, None);
    let (mut is_flow_whole, mut parts) = (true, 0);
    for member in members {
        let statement = match &member.kind {
            MemberKind::Meaning(statement) => statement,
            MemberKind::Hook(Hook::Effects) => {
                effects.get_or_insert(member.span);
                continue;
            }
            _ => continue,
        };
        parts += statement.before.len().max(statement.after.len());
        if parts > MAX_FIELDS {
            let title = this.scope.title();
            let message = format!("{title} has more than {MAX_FIELDS} effects and edges");
            this.sink.error(member.span, message);
            return;
        }
        this.scope.op.statements.push(statement.to_string());
        match statement.kind {
            StatementKind::Effects => {
                effects.get_or_insert(member.span);
                for written in &statement.before {
                    let effect = this.effect(written);
                    this.scope.op.effects.extend(effect);
                }
            }
            StatementKind::Call => match call.replace(member.span) {
                None => this.scope.op.call = this.call(statement),
                Some(first) => {
                    let message = format!("{} has `call` twice", this.scope.title());
                    this.sink
                        .error(member.span, message)
                        .label(first, "this is the first");
                }
            },
            StatementKind::Flow => {
                flow.get_or_insert(member.span);
                let checked = this.flow(statement);
                is_flow_whole &= checked.is_some();
                this.scope.op.flow.extend(checked);
            }
        }
    }
    if let Some(span) = effects {
        this.refuse_purity(span);
    }
    if let Some(span) = flow.filter(|_| is_flow_whole && !this.scope.incomplete) {
        this.complete_flow(span);
    }
}

impl Checker<'_, '_> {
    fn expected<T>(&mut self, what: &str, found: &Expr) -> Option<T> {
        self.scope
            .resolver(self.sink, found.span)
            .expected(what, found)
    }

    fn field(&mut self, name: &Name) -> Option<Field> {
        let field = self.scope.field(self.sink, name);
        field.filter(|&field| !self.scope.is_broken(field))
    }

    fn effect(&mut self, written: &Expr) -> Option<Effect> {
        let (word, span, targets) = match (&written.kind, written.word()) {
            (ExprKind::Call(name, targets), _) => (name.text.as_str(), name.span, &targets[..]),
            (_, Some(word)) => (word, written.span, &[][..]),
            _ => return self.expected("an effect such as `read($x)`", written),
        };
        let Some(&(_, access)) = ACCESSES.iter().find(|(known, _)| *known == word) else {
            self.sink
                .error(span, format!("there is no effect `{word}`"))
                .suggest(word, ACCESSES.map(|(known, _)| known))
                .or_help("write `read`, `write`, `allocate` or `free`");
            return None;
        };
        let target = match targets {
            [] => Affected::Anything,
            [target] => self.affected(target)?,
            [first, second, ..] => {
                self.sink
                    .error(second.span, "an effect acts on one field or resource")
                    .help(format!("write `{word}({first}), {word}({second})`"));
                return None;
            }
        };
        Some(Effect { access, target })
    }

    fn affected(&mut self, target: &Expr) -> Option<Affected> {
        const WANTED: &str = "an operand, a result, an attribute or a `resource`";
        let world = self.scope.world;
        match &target.kind {
            ExprKind::Variable(name) => match self.field(name)? {
                Field::Region(_) | Field::Successor(_) => self.expected(WANTED, target),
                field => Some(Affected::Field(field)),
            },
            ExprKind::Name(path, arguments) if arguments.is_empty() => {
                let Some(id) = world.find(self.sink, Namespace::Resource, path)? else {
                    let help = match self.scope.find_field(&path.name.text) {
                        Some(_) => format!("the field is `${path}`"),
                        None => format!("declare it: `resource {path};`"),
                    };
                    world
                        .unknown(self.sink, "resource", Namespace::Resource, path, &[])?
                        .or_help(help);
                    return None;
                };
                let name = format!("{}.{}", world.units[id.unit].name(), world.item(id).name);
                Some(Affected::Resource(name.into()))
            }
            _ => self.expected(WANTED, target),
        }
    }

    fn refuse_purity(&mut self, effects: Span) {
        let mut claims = [BuiltinTrait::Pure, BuiltinTrait::NoMemoryEffect].into_iter();
        if let Some(claim) = claims.find(|&claim| self.scope.has_trait(claim)) {
            let title = self.scope.title();
            self.sink
                .error(
                    effects,
                    format!("{title} is `{claim:?}`, so it can have no effects"),
                )
                .help(format!(
                    "remove `{claim:?}` from its traits, or remove this"
                ));
        }
    }

    fn call(&mut self, statement: &Statement) -> Option<Call> {
        let (callee, arguments) = statement.before.split_first()?;
        let callee = self.callee(callee);
        let operands = self.adjacent(arguments, Field::Operands);
        let results = self.adjacent(&statement.after, Field::Results);
        Some(Call {
            callee: callee?,
            operands: operands?,
            results: results?,
            is_checked: statement.is_checked,
        })
    }

    fn callee(&mut self, written: &Expr) -> Option<usize> {
        if let ExprKind::Variable(name) = &written.kind
            && let Field::Attribute(index) = self.field(name)?
            && let Some(AttributeKind::Symbol | AttributeKind::FlatSymbol) =
                facts::kind_of(&self.scope.op.attributes[index].constraint.test)
        {
            return Some(index);
        }
        self.expected(
            "an attribute that is a `FlatSymbolRefAttr` or a `SymbolRefAttr`",
            written,
        )
    }

    /// The range of the fields that `written` names in order, among the operands or the results.
    fn adjacent(&mut self, written: &[Expr], all: Field) -> Option<(usize, usize)> {
        let (word, what, count) = match all {
            Field::Operands => ("operands", "an operand", self.scope.op.operands.len()),
            _ => ("results", "a result", self.scope.op.results.len()),
        };
        let mut range: Option<(usize, usize)> = None;
        for expr in written {
            let (start, end) = match &expr.kind {
                _ if expr.word() == Some(word) => (0, count),
                ExprKind::Variable(name) => match (self.field(name)?, all) {
                    (Field::Operand(at), Field::Operands) | (Field::Result(at), Field::Results) => {
                        (at, at + 1)
                    }
                    _ => return self.expected(what, expr),
                },
                _ => return self.expected(what, expr),
            };
            if range.is_some_and(|(_, before)| before != start) {
                let message = "the arguments of a call are declared together, and in this order";
                self.sink.error(expr.span, message);
                return None;
            }
            range = Some((range.map_or(start, |(first, _)| first), end));
        }
        Some(range.unwrap_or_default())
    }

    fn flow(&mut self, statement: &Statement) -> Option<Flow> {
        let source = self.source(statement.before.first()?);
        let targets: Vec<_> = statement
            .after
            .iter()
            .map(|to| self.target(to, source))
            .collect();
        Some(Flow {
            source: source?,
            targets: targets.into_iter().collect::<Option<_>>()?,
            is_checked: statement.is_checked,
        })
    }

    /// The block arguments that a region gives this name, unless a field has it.
    fn named_arguments(&self, name: &Name) -> Option<BlockArguments> {
        let mut regions = self.scope.op.regions.iter().enumerate();
        let found = regions.find_map(|(region, field)| {
            let first = field
                .arguments
                .iter()
                .position(|(own, _)| own.text == name.text)?;
            Some(BlockArguments {
                region,
                first,
                takes_rest: field.arguments[first].1,
            })
        });
        found.filter(|_| self.scope.find_field(&name.text).is_none())
    }

    /// The field of this name. If there is none, a block argument may have been meant.
    fn flow_field(&mut self, name: &Name) -> Option<Field> {
        let scope = &*self.scope;
        if scope.find_field(&name.text).is_some() || scope.may_hide(&name.text) {
            return self.field(name);
        }
        let arguments = scope.op.regions.iter().flat_map(|region| &region.arguments);
        let known = scope
            .field_names()
            .chain(arguments.map(|(own, _)| own.text.as_str()));
        self.sink
            .error(
                name.span,
                format!("{} has no field or block argument `{name}`", scope.title()),
            )
            .suggest(&name.text, known)
            .or_help(format!(
                "a region names its arguments: `region body({name}...);`"
            ));
        None
    }

    fn region(&mut self, written: &Expr) -> Option<usize> {
        if let ExprKind::Variable(name) = &written.kind
            && let Field::Region(region) = self.field(name)?
        {
            return Some(region);
        }
        self.expected("a region", written)
    }

    fn source(&mut self, written: &Expr) -> Option<FlowSource> {
        const WANTED: &str =
            "an operand, a block argument, `yielded($region)`, `end($region)` or `[]`";
        match &written.kind {
            _ if written.word() == Some("operands") => Some(FlowSource::Operands(Field::Operands)),
            ExprKind::List(members) if members.is_empty() => Some(FlowSource::Start),
            ExprKind::Variable(name) => match self.named_arguments(name) {
                Some(arguments) => Some(FlowSource::Arguments(arguments)),
                None => match self.flow_field(name)? {
                    field @ Field::Operand(_) => Some(FlowSource::Operands(field)),
                    _ => self.expected(WANTED, written),
                },
            },
            ExprKind::Call(name, arguments) => match (name.text.as_str(), &arguments[..]) {
                ("end", [region]) => self.region(region).map(FlowSource::End),
                ("yielded", [region]) => Some(FlowSource::Yielded(self.region(region)?, 0)),
                ("drop", [list, count]) => {
                    let FlowSource::Yielded(region, before) = self.source(list)? else {
                        return self.expected("`yielded($region)`", list);
                    };
                    let mut resolver = self.scope.resolver(self.sink, count.span);
                    let count = resolver.integer(count, 0, MAX_FIELDS as i64)?;
                    Some(FlowSource::Yielded(region, before + count as usize))
                }
                _ => self.expected(WANTED, written),
            },
            _ => self.expected(WANTED, written),
        }
    }

    fn target(&mut self, written: &Expr, source: Option<FlowSource>) -> Option<FlowTarget> {
        const WANTED: &str = "a region, a block argument, a result or `[]`";
        let target = match &written.kind {
            _ if written.word() == Some("results") => FlowTarget::Results(Field::Results),
            ExprKind::List(members) if members.is_empty() => return Some(FlowTarget::Exit),
            ExprKind::Variable(name) => match self.named_arguments(name) {
                Some(arguments) => FlowTarget::Arguments(arguments),
                None => match self.flow_field(name)? {
                    Field::Region(region) => {
                        return Some(FlowTarget::Arguments(BlockArguments::all(region)));
                    }
                    field @ Field::Result(_) => FlowTarget::Results(field),
                    _ => return self.expected(WANTED, written),
                },
            },
            _ => return self.expected(WANTED, written),
        };
        if !source?.has_values() {
            self.sink
                .error(
                    written.span,
                    format!("this flow carries no values for `{written}`"),
                )
                .help("name a region, or `[]` for the end of the op");
            return None;
        }
        Some(target)
    }

    /// Enters from the op's start each region that nothing else enters, and asks for a way out.
    fn complete_flow(&mut self, first: Span) {
        let Some(regions) = Some(self.scope.op.regions.len()).filter(|&count| count > 0) else {
            let message = format!(
                "{} has no region for control to flow through",
                self.scope.title()
            );
            self.sink.error(first, message);
            return;
        };
        for region in 0..regions {
            let flow = &mut self.scope.op.flow;
            if !reached_regions(flow, None).contains(&region) {
                flow.push(Flow {
                    source: FlowSource::Start,
                    targets: [FlowTarget::Arguments(BlockArguments::all(region))].into(),
                    is_checked: true,
                });
            }
            if !flow.iter().any(|one| one.source.region() == Some(region)) {
                let name = &self.scope.op.regions[region].name.text;
                self.sink
                    .error(
                        first,
                        format!("no `flow` says where control goes after region `{name}`"),
                    )
                    .label(
                        self.scope.field_span(Field::Region(region)),
                        "declared here",
                    )
                    .help(format!(
                        "add `flow yielded(${name}) -> results;`, or `flow end(${name}) -> [];`"
                    ));
            }
        }
    }
}
