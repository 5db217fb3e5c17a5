//! The state in which one variant of a rule is checked: its variables, its tests and its creations.
//!
//! Invariant: a method that gives `None` has reported why, or the cause was reported before.

use ods_program::{Query, RuleValue};

use super::Rules;
use super::group::Group;
use super::result::Draft;
use super::types::{Class, Linear, Solver, TypeRule};
use crate::check::resolver::Resolver;
use crate::model::{AttributeField, VariableKind};
use crate::sink::Sink;
use crate::syntax::ast::{Name, Span};

/// Steps through the orders in which the operands of a pattern's commutative ops can be.
#[derive(Default)]
pub(super) struct Orders {
    /// Each choice of the current order, and how many there were.
    choices: Vec<(usize, usize)>,
    next: usize,
}

impl Orders {
    /// The current order of so many operands. The first is the one that is written.
    pub fn permutation(&mut self, count: usize) -> Vec<usize> {
        let mut left: Vec<_> = (0..count).collect();
        (0..count)
            .map(|_| left.remove(self.choose(left.len())))
            .collect()
    }

    fn choose(&mut self, among: usize) -> usize {
        if self.next == self.choices.len() {
            self.choices.push((0, among));
        }
        self.next += 1;
        self.choices[self.next - 1].0
    }

    /// Moves to the next order, if there is one.
    pub fn advance(&mut self) -> bool {
        self.next = 0;
        while self
            .choices
            .pop_if(|(choice, among)| *choice + 1 == *among)
            .is_some()
        {}
        self.choices
            .last_mut()
            .map(|(choice, _)| *choice += 1)
            .is_some()
    }
}

/// A field or a variable: how to get it at run time, and what is known of it before.
#[derive(Clone, Default)]
pub(super) struct Slot {
    pub query: Option<usize>,
    /// Its type, or the type that it is or holds.
    pub class: Option<Class>,
    pub number: Option<Linear>,
}

/// What a pattern has bound to a name.
#[derive(Clone)]
pub(super) struct Variable {
    pub kind: VariableKind,
    pub query: usize,
    pub class: Option<Class>,
    pub number: Option<Linear>,
    /// For a constant, the value that it is.
    pub value: Option<usize>,
    /// For an attribute, its declaration.
    pub field: Option<AttributeField>,
    /// Whether it is one of the parts that a `type` rule makes of a value.
    pub is_part: bool,
}

impl Variable {
    pub fn new(kind: VariableKind, query: usize, class: Option<Class>) -> Self {
        let is_number = matches!(kind, VariableKind::Integer | VariableKind::Attribute);
        let number = is_number.then(|| Linear::answer(query));
        Self {
            kind,
            query,
            class,
            number,
            value: None,
            field: None,
            is_part: false,
        }
    }
}

/// Values that a result uses.
#[derive(Clone)]
pub(super) struct Piece {
    pub value: RuleValue,
    /// The type, if this is one value.
    pub class: Option<Class>,
    pub span: Span,
}

pub(super) struct RuleBuilder<'a, 'w> {
    pub rules: &'a mut Rules<'w>,
    pub sink: &'a mut Sink,
    pub group: &'a mut Group,
    /// In a conversion, its `type` rules.
    pub conversion: Option<&'a [TypeRule]>,
    pub orders: &'a mut Orders,
    pub solver: Solver,
    pub variables: Vec<(Name, Variable)>,
    /// What each `let` names.
    pub locals: Vec<(Name, Vec<Piece>)>,
    /// The name that the pattern gives the root's own result.
    pub own_result: Option<String>,
    pub tests: Vec<usize>,
    pub matched: Vec<usize>,
    pub drafts: Vec<Draft>,
    /// Whether the result is being read, and not the pattern.
    pub in_result: bool,
}

impl<'a, 'w> RuleBuilder<'a, 'w> {
    pub fn new(
        rules: &'a mut Rules<'w>,
        sink: &'a mut Sink,
        group: &'a mut Group,
        conversion: Option<&'a [TypeRule]>,
        orders: &'a mut Orders,
    ) -> Self {
        Self {
            rules,
            sink,
            group,
            conversion,
            orders,
            solver: Solver::default(),
            variables: Vec::new(),
            locals: Vec::new(),
            own_result: None,
            tests: Vec::new(),
            matched: Vec::new(),
            drafts: Vec::new(),
            in_result: false,
        }
    }

    pub fn resolver(&mut self, root: Span) -> Resolver<'_> {
        Resolver::new(self.rules.world, self.sink, None, root)
    }

    pub fn query(&mut self, query: Query) -> usize {
        self.group.query(query)
    }

    /// Makes the rule depend on the query. `failure` is what a trace says if it fails.
    pub fn test(&mut self, query: Query, failure: String) -> usize {
        let test = self.query(query);
        self.require(test, failure);
        test
    }

    pub fn require(&mut self, test: usize, failure: String) {
        self.group.explain(test, failure);
        if !self.tests.contains(&test) {
            self.tests.push(test);
        }
    }

    pub fn test_same(&mut self, a: usize, b: usize, failure: String) {
        self.test(Query::Same(a.min(b), a.max(b)), failure);
    }

    pub fn sorted_tests(&self) -> Vec<usize> {
        let mut tests = self.tests.clone();
        tests.sort_unstable();
        tests
    }

    pub fn refuse<T>(
        &mut self,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Option<T> {
        self.sink.error(span, message).help(help);
        None
    }

    /// Reports if what the pattern has asked so far cannot all hold.
    pub fn check_match(&mut self, span: Span) -> Option<()> {
        let Some(conflict) = self.solver.conflict() else {
            return Some(());
        };
        // If the written order can match, it is no mistake that another cannot.
        if self.orders.choices.iter().all(|&(choice, _)| choice == 0) {
            self.sink
                .error(span, format!("this pattern can never match: {conflict}"));
        }
        None
    }

    pub fn find(&self, name: &str) -> Option<&Variable> {
        self.variables
            .iter()
            .find(|(known, _)| known.text == name)
            .map(|(_, variable)| variable)
    }

    /// The variable that the pattern has bound to `name`.
    pub fn variable(&mut self, name: &Name) -> Option<Variable> {
        let found = self.find(&name.text).cloned();
        if found.is_none() {
            let known = self
                .variables
                .iter()
                .map(|(name, _)| name)
                .chain(self.locals.iter().map(|(name, _)| name));
            let known: Vec<_> = known.map(|name| format!("${name}")).collect();
            let report = self
                .sink
                .error(name.span, format!("`${name}` is not bound by the pattern"));
            if name.text.len() > 2 {
                report.suggest(&format!("${name}"), known.iter().map(String::as_str));
            }
            if !known.is_empty() {
                report.or_help(format!("it binds `{}`", known.join("`, `")));
            }
        }
        found
    }

    /// Binds a name. If it is bound already, both must be the same.
    pub fn bind(&mut self, name: &Name, new: Variable, place: &str) -> Option<()> {
        use VariableKind::{Attribute, Integer, OptionalAttribute, Value};
        let Some(old) = self.find(&name.text).cloned() else {
            self.variables.push((name.clone(), new));
            return Some(());
        };
        let is_data = |kind| matches!(kind, Attribute | OptionalAttribute | Integer);
        let (a, b) = match (old.kind, new.kind, old.value.or(new.value)) {
            (Value, Attribute, Some(value)) => (old.query, value),
            (Attribute, Value, Some(value)) => (value, new.query),
            (a, b, _) if a == b || is_data(a) && is_data(b) => (old.query, new.query),
            (a, b, _) => {
                let message = format!("`${name}` is {} here, but {} before", b.noun(), a.noun());
                return self.refuse(
                    name.span,
                    message,
                    "a name that is used twice is one thing: rename one",
                );
            }
        };
        self.test_same(a, b, format!("{place} differs from the other `${name}`"));
        match (old.number.zip(new.number), old.class.zip(new.class)) {
            (Some((a, b)), _) => self.solver.equate(&a, &b),
            (None, Some((a, b))) => self.solver.unify(a, b),
            (None, None) => {}
        }
        self.check_match(name.span)
    }
}
