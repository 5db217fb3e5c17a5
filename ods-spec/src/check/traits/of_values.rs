//! Resolves the traits and interfaces of types and attributes, and the constraints that ask for one.

use super::{declaration, kind_of};
use crate::check::constraints::Constraint;
use crate::check::resolver::Resolver;
use crate::check::scope::{OwnerKind, Scope};
use crate::check::terms::numbers::holds_integers;
use crate::model::{AttributeTest, Listed, ParametricTrait, Repr, Trait, TraitKind, TypeTest};
use crate::resolve::names::former_mnemonic;
use crate::resolve::specs::Namespace;
use crate::sink::Sink;
use crate::syntax::ast::{Expr, ExprKind, Item, ItemKind};

const BUILTIN: [(&str, OwnerKind, ParametricTrait); 6] = [
    ("Ordering", OwnerKind::Type, ParametricTrait::Ordering),
    (
        "VectorElement",
        OwnerKind::Type,
        ParametricTrait::VectorElement,
    ),
    (
        "MemRefElement",
        OwnerKind::Type,
        ParametricTrait::MemRefElement,
    ),
    (
        "MemorySpace",
        OwnerKind::Attribute,
        ParametricTrait::MemorySpace,
    ),
    (
        "SizeBounds",
        OwnerKind::Attribute,
        ParametricTrait::SizeBounds,
    ),
    (
        "AlwaysCompatible",
        OwnerKind::Type,
        ParametricTrait::AlwaysCompatible,
    ),
];

enum Entry {
    Builtin(ParametricTrait),
    Declared(Trait),
}

/// Resolves the trait list of a type or attribute.
pub(crate) fn resolve(
    scope: &Scope<'_>,
    sink: &mut Sink,
    item: &Item,
) -> (Vec<ParametricTrait>, Vec<Trait>) {
    let (mut builtin, mut declared) = (Vec::new(), Vec::new());
    for entry in item
        .traits
        .iter()
        .filter(|entry| former_mnemonic(entry).is_none())
    {
        match scope.resolver(sink, entry.span).entry(scope.kind, entry) {
            Some(Entry::Builtin(ParametricTrait::SizeBounds)) if !is_one_list(scope) => {
                sink.error(
                    entry.span,
                    "`SizeBounds` needs one parameter, a list of integers",
                )
                .help("write `param bounds: List<I64Attr>;`");
            }
            Some(Entry::Builtin(found)) => builtin.push(found),
            Some(Entry::Declared(found)) => declared.push(found),
            None => {}
        }
    }
    (builtin, declared)
}

fn is_one_list(scope: &Scope<'_>) -> bool {
    matches!(&scope.op.attributes[..], [only] if holds_integers(&only.constraint.test) == Some(true))
}

impl Resolver<'_> {
    fn entry(&mut self, owner: OwnerKind, expr: &Expr) -> Option<Entry> {
        let builtin = BUILTIN.iter().filter(|known| known.1 == owner);
        if let Some(known) = builtin.clone().find(|known| expr.word() == Some(known.0)) {
            return Some(Entry::Builtin(known.2));
        }
        let (found, candidates) = match &expr.kind {
            ExprKind::Error => return None,
            ExprKind::Name(path, arguments) if arguments.is_empty() => (
                self.world.find(self.sink, Namespace::Trait, path)?,
                Vec::from_iter(self.world.candidates(Namespace::Trait, path)),
            ),
            _ => (None, Vec::new()),
        };
        let noun = if owner == OwnerKind::Type {
            "types"
        } else {
            "attributes"
        };
        let refusal = format!("`{expr}` is not a trait of {noun}");
        match found.map(|id| (id, self.world.item(id))) {
            Some((_, item)) if matches!(item.kind, ItemKind::Template) => {
                self.sink
                    .error(expr.span, refusal)
                    .help("a template is for ops");
            }
            Some((id, item))
                if matches!(kind_of(item), TraitKind::Marker | TraitKind::Interface) =>
            {
                // Any mistake in it is reported where it is declared.
                return Some(Entry::Declared(declaration(
                    self.world,
                    &mut Sink::default(),
                    id,
                )));
            }
            Some(_) => {
                _ = self
                    .sink
                    .error(expr.span, refusal)
                    .help("its hook checks an op; write `verify;` here")
            }
            None => {
                let names = Vec::from_iter(builtin.map(|known| known.0));
                self.sink
                    .error(expr.span, refusal)
                    .suggest(&expr.to_string(), names.iter().copied().chain(candidates))
                    .or_help(format!(
                        "write `{}`, or a `trait` or `interface` of your own",
                        names.join("`, `")
                    ));
            }
        }
        None
    }

    /// `TypeWith<Trait>`, or for an attribute `AttrWith<Trait>`.
    pub fn with_trait(&mut self, owner: OwnerKind, expr: &Expr) -> Option<Constraint> {
        let listed = match self.entry(owner, expr)? {
            Entry::Builtin(found) => Listed::Builtin(found),
            Entry::Declared(found) => Listed::Declared(found.full_name.into()),
        };
        Some(match owner {
            OwnerKind::Type => {
                Constraint::of_type(TypeTest::With(listed), format!("type with {expr}"))
            }
            OwnerKind::Attribute | OwnerKind::Op => Constraint::of_attribute(
                AttributeTest::With(listed),
                AttributeTest::Any,
                Repr::Attribute,
                format!("attribute with {expr}"),
            ),
        })
    }
}
