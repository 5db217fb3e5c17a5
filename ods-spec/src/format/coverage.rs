//! Checks that the format of a type or attribute can print every value, as there is no generic form.
//!
//! ``(`*` where $n = 0 | $n when $n > 1)`` tells apart 0, 1 and what lies on either side of them.
//! Trying one of each finds that nothing prints a value whose `n` is 1.
//!
//! Invariant: each parameter's values fall into a few classes that no condition tells apart. The
//! search splits on one parameter at a time, and only on one that the outcome depends on.

use super::owner::{Owner, enumerate};
use super::tree::{NodeId, ROOT, RunId, Tree, distinct};
use crate::model::{AttributeTest, Count, Element, Field, Literal, Repr, Test};
use crate::sink::Sink;

/// The most combinations of classes that are tried for one format.
const MAX_CASES: usize = 1 << 14;

/// A class of values of one parameter.
#[derive(Clone, Copy, PartialEq)]
enum Class<'a> {
    Missing,
    /// An integer with this value, or a list or array with this many members.
    Number(i128),
    Is(&'a Literal),
    /// Any value that the format does not name.
    Other,
}

/// Whether something holds, or else a parameter on which that depends.
type Verdict = Result<bool, usize>;

struct Search<'a> {
    owner: &'a Owner<'a>,
    tree: &'a Tree,
    chosen: Vec<Option<Class<'a>>>,
    cases: usize,
}

pub(crate) fn check(owner: &Owner<'_>, sink: &mut Sink, tree: &Tree) {
    let (title, root) = (owner.scope.title(), &tree.runs[ROOT]);
    let mut search = Search {
        owner,
        tree,
        chosen: Vec::new(),
        cases: 0,
    };
    for condition in &root.conditions {
        if search.can_fail(&|search| search.test(&condition.test)) {
            let message = format!(
                "{title} has no other form for when {} is false",
                condition.text
            );
            sink.error(root.span, message)
                .help("make it a constraint of the parameter");
        }
    }
    for &node in &root.nodes {
        if !search.can_fail(&|search| search.node(node)) {
            continue;
        }
        let span = tree.nodes[node].span;
        if search.cases > MAX_CASES {
            sink.error(
                span,
                format!("this has more than {MAX_CASES} combinations of parameters"),
            )
            .help("split it into groups that follow each other");
            return;
        }
        let classes = search.chosen.iter().enumerate();
        let facts: Vec<_> = classes
            .filter_map(|(index, class)| Some(search.describe(index, (*class)?)))
            .collect();
        let when = if facts.is_empty() {
            "every value".to_owned()
        } else {
            format!("a value whose {}", enumerate(&facts, "and"))
        };
        sink.error(span, format!("the format of {title} cannot print {when}"))
            .help("types and attributes have no generic form; add a branch for this case");
    }
}

/// The outcome of `a && b && ..` for `decisive` false, and of `a || b || ..` for true.
fn combine(decisive: bool, verdicts: impl Iterator<Item = Verdict>) -> Verdict {
    let mut outcome = Ok(!decisive);
    for verdict in verdicts {
        if verdict == Ok(decisive) {
            return verdict;
        }
        outcome = outcome.and(verdict);
    }
    outcome
}

impl<'a> Search<'a> {
    /// Looks for classes that make the question false, and leaves them in `chosen`.
    fn can_fail(&mut self, question: &dyn Fn(&Self) -> Verdict) -> bool {
        self.chosen = vec![None; self.owner.attributes.len()];
        self.refute(question)
    }

    fn refute(&mut self, question: &dyn Fn(&Self) -> Verdict) -> bool {
        self.cases += 1;
        let index = match question(self) {
            Ok(holds) => return !holds,
            Err(_) if self.cases > MAX_CASES => return true,
            Err(index) => index,
        };
        for class in self.classes(index) {
            self.chosen[index] = Some(class);
            if self.refute(question) {
                return true;
            }
        }
        self.chosen[index] = None;
        false
    }

    fn run(&self, run: RunId) -> Verdict {
        let run = &self.tree.runs[run];
        let tests = run
            .conditions
            .iter()
            .map(|condition| self.test(&condition.test));
        combine(
            false,
            tests.chain(run.nodes.iter().map(|&node| self.node(node))),
        )
    }

    fn node(&self, node: NodeId) -> Verdict {
        let node = &self.tree.nodes[node];
        let children = node.children.iter();
        match node.element {
            Element::Choice { .. } => combine(true, children.map(|&run| self.run(run))),
            Element::Clauses(_) => combine(
                false,
                children.map(|&run| {
                    let skipped = self
                        .any_present(&self.tree.runs[run].fields)
                        .map(|any| !any);
                    combine(true, [self.run(run), skipped].into_iter())
                }),
            ),
            // The constructor refuses lists of one item that are not equally long.
            Element::Each { .. } => Ok(children
                .map(|&run| &self.tree.runs[run])
                .all(|item| item.conditions.is_empty())),
            _ => Ok(true),
        }
    }

    fn class(&self, index: usize) -> Result<Class<'a>, usize> {
        self.chosen[index].ok_or(index)
    }

    fn any_present(&self, fields: &[Field]) -> Verdict {
        combine(
            true,
            fields.iter().map(|&field| self.test(&Test::Present(field))),
        )
    }

    fn test(&self, test: &Test) -> Verdict {
        Ok(match *test {
            Test::Present(Field::Attribute(index)) => {
                let (class, attribute) = (self.class(index)?, &self.owner.attributes[index]);
                let is_default =
                    attribute.default.as_ref().map(|d| self.class_of(index, d)) == Some(class);
                let is_empty =
                    self.owner.is_list(index) && !attribute.optional && class == Class::Number(0);
                class != Class::Missing && !is_default && !is_empty
            }
            Test::Absent(field) => !self.test(&Test::Present(field))?,
            Test::AnyPresent(ref fields) => self.any_present(fields)?,
            Test::Readable(index) => self.class(index)? != Class::Missing,
            Test::Is(index, ref literal) => self.class(index)? == self.class_of(index, literal),
            Test::Compare(ref left, sign, ref right) => {
                match (self.number(left)?, self.number(right)?) {
                    (Some(left), Some(right)) => sign.holds(left, right),
                    _ => false,
                }
            }
            _ => false,
        })
    }

    fn number(&self, count: &Count) -> Result<Option<i128>, usize> {
        Ok(match *count {
            Count::Fixed(value) => Some(value.into()),
            Count::Attribute(index) | Count::Members(Field::Attribute(index)) => {
                match self.class(index)? {
                    Class::Number(value) => Some(value),
                    Class::Is(Literal::Array(members)) => Some(members.len() as i128),
                    Class::Missing if matches!(count, Count::Members(_)) => Some(0),
                    _ => None,
                }
            }
            _ => None,
        })
    }

    fn class_of<'l>(&self, index: usize, literal: &'l Literal) -> Class<'l> {
        match *literal {
            Literal::Integer(value, _)
                if self.owner.attributes[index].constraint.repr == Repr::Bool =>
            {
                Class::Number((value != 0).into())
            }
            Literal::Integer(value, _) => Class::Number(value),
            Literal::Array(ref members) if members.is_empty() => Class::Number(0),
            _ => Class::Is(literal),
        }
    }

    fn classes(&self, index: usize) -> Vec<Class<'a>> {
        let attribute = &self.owner.attributes[index];
        let mut classes =
            Vec::from_iter(self.owner.may_be_missing(index).then_some(Class::Missing));
        classes.extend(
            attribute
                .default
                .iter()
                .map(|default| self.class_of(index, default)),
        );
        let mut numbers = vec![0];
        for condition in self.tree.runs.iter().flat_map(|run| &run.conditions) {
            match &condition.test {
                Test::Is(own, literal) if *own == index => {
                    classes.push(self.class_of(index, literal))
                }
                Test::Compare(Count::Fixed(n), ..) | Test::Compare(_, _, Count::Fixed(n)) => {
                    numbers.push(i128::from(*n));
                }
                _ => {}
            }
        }
        numbers.extend(classes.iter().filter_map(|class| match class {
            Class::Number(n) => Some(*n),
            _ => None,
        }));
        let (least, most) = bounds(&attribute.constraint.test);
        numbers.extend([least, most].into_iter().flatten());
        let near = numbers
            .iter()
            .flat_map(|&n| [n, n.saturating_add(1), n.saturating_sub(1)]);
        let near = near
            .filter(|&n| least.is_none_or(|least| n >= least) && most.is_none_or(|most| n <= most));
        match &attribute.constraint.repr {
            Repr::Unit => classes.push(Class::Is(&Literal::Unit)),
            Repr::Bool => classes.extend([0, 1].map(Class::Number)),
            Repr::Integer(_) => classes.extend(near.map(Class::Number)),
            Repr::List(_) | Repr::Array | Repr::I32Array | Repr::I64Array => {
                classes.extend(near.filter(|&n| n >= 0).map(Class::Number));
            }
            Repr::Enum(item) => match self.owner.scope.enumeration(item.link) {
                Some(cases) if cases.separator.is_none() => {
                    // One case stands for all those that no condition names.
                    let values = cases.cases.iter().map(|case| i128::from(case.value));
                    let mut others = 0..1;
                    classes.extend(
                        values
                            .filter(|value| numbers.contains(value) || others.next().is_some())
                            .map(Class::Number),
                    );
                }
                _ => classes.push(Class::Other),
            },
            _ => classes.push(Class::Other),
        }
        distinct(classes)
    }

    fn describe(&self, index: usize, class: Class<'_>) -> String {
        let attribute = &self.owner.attributes[index];
        let state = match (class, &attribute.constraint.repr) {
            (Class::Missing, _) => "is absent".to_owned(),
            (Class::Number(n), Repr::Bool) => format!("is {}", n != 0),
            (Class::Number(n), Repr::Integer(_)) => format!("is {n}"),
            (Class::Number(n), Repr::Enum(item)) => {
                let cases = self
                    .owner
                    .scope
                    .enumeration(item.link)
                    .map_or(&[][..], |e| &e.cases);
                let case = cases.iter().find(|case| i128::from(case.value) == n);
                case.map_or(format!("is {n}"), |case| format!("is `{}`", case.name))
            }
            (Class::Number(0), _) => "is empty".to_owned(),
            (Class::Number(n), _) => format!("has length {n}"),
            (Class::Is(literal), _) if Some(literal) == attribute.default.as_ref() => {
                "has its default value".to_owned()
            }
            _ if self.owner.may_be_missing(index) => "is present".to_owned(),
            _ => "has some other value".to_owned(),
        };
        format!("`{}` {state}", attribute.name.text)
    }
}

/// The least and the most value or length that the test allows.
fn bounds(test: &AttributeTest) -> (Option<i128>, Option<i128>) {
    match test {
        AttributeTest::Range(least, most) => (least.map(Into::into), most.map(Into::into)),
        AttributeTest::Length(least, most) => (Some((*least).into()), most.map(Into::into)),
        AttributeTest::AllOf(tests) => tests.iter().map(bounds).fold((None, None), |all, one| {
            (all.0.max(one.0), all.1.into_iter().chain(one.1).min())
        }),
        _ => (None, None),
    }
}
