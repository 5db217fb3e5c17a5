//! Translates the tree of predicates under a constraint.
//!
//! Invariant: the translation accepts all that the C++ accepts. A leaf that is not recognised
//! accepts everything, and so does a negation that holds such a leaf.

use super::{Constraints, sort_of};
use crate::import::cpp::snippets::{self, PARTS};
use crate::import::spec::names::stem;
use crate::import::spec::{Constraint, Sort};
use crate::import::tablegen::predicates::{code_of, combiner};
use crate::import::tablegen::{MAX_DEPTH, Record};
use crate::import::{cpp, terms};

/// `code` with each `cast<Class>($_self)` as a plain `$_self`.
fn without_casts(code: &str) -> String {
    let mut code = code.to_owned();
    while let Some(end) = code.find(">($_self).")
        && let Some(start) = code[..end].rfind("cast<")
    {
        code.replace_range(start..end + ">($_self)".len(), "$_self");
    }
    code
}

/// Whether no class in `code` has a translation that accepts more than it does.
fn can_negate(code: &str) -> bool {
    !snippets::WIDENED_CLASSES
        .iter()
        .any(|class| code.contains(class))
}

/// What the argument of this container tests.
fn part_sort(container: &str) -> Sort {
    if container == "ArrayOf" {
        Sort::Attribute
    } else {
        Sort::Type
    }
}

impl<'a> Constraints<'a> {
    /// What the predicate of a constraint tests, without the name of the constraint itself.
    pub(super) fn own_predicate(&mut self, constraint: Record<'a>, depth: usize) -> Constraint {
        let sort = sort_of(constraint);
        let Some(predicate) = constraint.record("predicate") else {
            return sort.any();
        };
        if constraint.is("AttrOrTypeDef") {
            let defined = self.symbols.parametrics.iter().find(|one| {
                one.record
                    .is_some_and(|record| record.key() == constraint.key())
            });
            if let Some(defined) = defined.filter(|one| !one.mnemonic.is_empty()) {
                return self.symbols.constraint_for(defined);
            }
        }
        // Several constraints may share a predicate, but a confined one says which it means.
        if let Some(base) = constraint.record("baseAttr").filter(|_| depth < MAX_DEPTH)
            && combiner(predicate) == "And"
            && let [first, rest @ ..] = &predicate.records("children")[..]
            && base
                .record("predicate")
                .is_some_and(|own| own.key() == first.key())
        {
            let mut parts = vec![self.of_record(base, depth + 1)];
            parts.extend(
                rest.iter()
                    .map(|child| self.predicate(*child, sort, depth + 1)),
            );
            return Constraint::all_of(parts);
        }
        match self.owners.get(&predicate.key()) {
            Some(owner) if owner.key() != constraint.key() => {
                self.predicate(predicate, sort, depth)
            }
            _ => self.expand(predicate, sort, depth),
        }
    }

    /// What a predicate tests, by the name of a constraint that has it if there is one.
    fn predicate(&mut self, predicate: Record<'a>, sort: Sort, depth: usize) -> Constraint {
        let owner = self.owners.get(&predicate.key()).copied();
        let Some(owner) = owner.filter(|owner| sort_of(*owner) == sort && depth < MAX_DEPTH) else {
            return self.expand(predicate, sort, depth);
        };
        if predicate.is("CPred") {
            // Anyone may write the same leaf, and a name for it would say nothing more.
            let leaf = self.expand(predicate, sort, depth);
            if !leaf.is_widened() {
                return leaf;
            }
        }
        self.of_record(owner, depth + 1)
    }

    fn expand(&mut self, predicate: Record<'a>, sort: Sort, depth: usize) -> Constraint {
        let key = (predicate.key(), sort);
        if let Some(known) = self.predicates.get(&key) {
            return known.clone();
        }
        let known = (depth < MAX_DEPTH).then(|| self.combined(predicate, sort, depth + 1));
        let expanded = known.flatten().unwrap_or_else(|| {
            let name = (!predicate.is_anonymous()).then(|| stem(predicate.short_name(), "Pred"));
            self.declarations
                .placeholder(name, &code_of(predicate), sort)
        });
        self.predicates.insert(key, expanded.clone());
        expanded
    }

    fn combined(&mut self, predicate: Record<'a>, sort: Sort, depth: usize) -> Option<Constraint> {
        let children = predicate.records("children");
        match (combiner(predicate), &children[..]) {
            ("And", []) => Some(sort.any()),
            ("And" | "Or", [_, ..]) => {
                let mut parts: Vec<_> = children
                    .iter()
                    .map(|child| self.predicate(*child, sort, depth))
                    .collect();
                if combiner(predicate) == "Or" {
                    return Some(Constraint::any_of(parts));
                }
                // Only C++ knows the shape and the elements of a dialect's own type.
                if sort == Sort::Type && parts.iter().any(Constraint::is_dialect_type) {
                    for (part, child) in parts.iter_mut().zip(&children) {
                        if part.tests_shape() {
                            *part = self.declarations.placeholder(None, &code_of(*child), sort);
                        }
                    }
                }
                Some(Constraint::all_of(parts))
            }
            ("Not", [child]) => {
                let inner = self.predicate(*child, sort, depth);
                (!inner.is_widened() && can_negate(&code_of(*child))).then(|| inner.negated())
            }
            ("SubstLeaves", [child]) if predicate.text("pattern") == "$_self" => self.of_part(
                &cpp::normalize(predicate.text("replacement")),
                *child,
                depth,
            ),
            ("Concat", [child]) if combiner(*child) == "SubstLeaves" => {
                let around = format!(
                    "{} _ {}",
                    predicate.text("prefix"),
                    predicate.text("suffix")
                );
                self.of_part(
                    &cpp::normalize(&around),
                    *child.records("children").first()?,
                    depth,
                )
            }
            ("", _) => {
                let code = self.symbols.qualify(predicate.text("predExpr"));
                self.leaf(&cpp::normalize(&code), sort)
            }
            _ => None,
        }
    }

    /// The constraint that applies `predicate` to the part that `code` takes from `$_self`.
    fn of_part(&mut self, code: &str, predicate: Record<'a>, depth: usize) -> Option<Constraint> {
        if let Some(container) = snippets::translate(PARTS, code) {
            let part = self.predicate(predicate, part_sort(&container), depth);
            return Some(Constraint::of(&container, part));
        }
        let holes = cpp::capture("cast<@>($_self).get@()", code)?;
        let (name, index, _) = terms::type_parameter(self.symbols, holes[0], holes[1])?;
        (index == 0).then(|| {
            Constraint::Parametric(name, vec![self.predicate(predicate, Sort::Type, depth)])
        })
    }

    /// What one snippet of C++ tests.
    fn leaf(&mut self, code: &str, sort: Sort) -> Option<Constraint> {
        let code = cpp::unwrap(code);
        for (operator, join) in [
            ("||", Constraint::any_of as fn(_) -> _),
            ("&&", Constraint::all_of),
        ] {
            if let parts @ [_, _, ..] = &cpp::split(code, operator)[..] {
                let parts: Option<_> = parts.iter().map(|part| self.leaf(part, sort)).collect();
                return parts.map(join);
            }
        }
        if let Some(holes) = cpp::capture("!%", code) {
            return Some(
                self.leaf(holes[0], sort)
                    .filter(|_| can_negate(code))?
                    .negated(),
            );
        }
        if let Some(holes) = cpp::capture("isa<%>($_self)", code) {
            let classes = holes[0]
                .split(',')
                .map(|class| self.symbols.class_constraint(class, sort));
            return classes.collect::<Option<_>>().map(Constraint::any_of);
        }
        let plain = without_casts(code);
        if let Some(holes) = cpp::capture("is_contained({%},%)", &plain) {
            let tests = holes[0]
                .split(',')
                .map(|value| format!("{}=={value}", holes[1]));
            return self.leaf(&tests.collect::<Vec<_>>().join("||"), sort);
        }
        let table = match sort {
            Sort::Type => snippets::TYPE_PREDICATES,
            Sort::Attribute => snippets::ATTRIBUTE_PREDICATES,
        };
        // A method of a dialect's own class need not mean what the builtin one does.
        let receiver = cpp::capture("cast<@>($_self)%", code);
        if receiver.is_none_or(|holes| !holes[0].contains("::"))
            && let Some(known) = snippets::translate(table, &plain)
        {
            return Some(Constraint::from_table(&known));
        }
        self.leaf_of_part(code)
    }

    /// What a snippet tests that is about a part of `$_self`.
    fn leaf_of_part(&mut self, code: &str) -> Option<Constraint> {
        let start = code.find("cast<")?;
        let ends = code[start..]
            .rmatch_indices("()")
            .map(|(offset, _)| start + offset + 2);
        let (end, container) = ends
            .filter_map(|end| Some((end, snippets::translate(PARTS, &code[start..end])?)))
            .next()?;
        let inner = code.replace(&code[start..end], "$_part");
        if inner.contains("$_self") {
            return None;
        }
        let part = self.leaf(&inner.replace("$_part", "$_self"), part_sort(&container))?;
        Some(Constraint::of(&container, part))
    }
}
