//! Resolves `word(...)`, and the `where` that gives one member of a list of integers.

use super::TreeBuilder;
use super::spelling::{self, Style};
use crate::format::tree::Target;
use crate::model::{
    AttributeTest, Boxed, Comparison, Directive, Element, Field, Literal, Repr, Spelling, Term,
    Test,
};
use crate::syntax::ast::{Condition, Expr, ExprKind, Relation};

impl TreeBuilder<'_, '_> {
    pub fn word(&mut self, arguments: &[Expr]) -> Option<(Element, Vec<Target>)> {
        let (owner, mut parts) = (self.owner, Vec::new());
        for pair in arguments.chunks_exact(2) {
            let letters = match &pair[0].kind {
                ExprKind::String(text)
                    if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphabetic()) =>
                {
                    text
                }
                _ => {
                    return self.ask(|sink| {
                        owner
                            .scope
                            .resolver(sink, pair[0].span)
                            .expected("letters in quotes", &pair[0])
                    });
                }
            };
            let index = self.attribute_that(
                "word",
                &pair[1],
                "an integer of one fixed type that is not optional",
                |index| {
                    matches!(owner.attributes[index].constraint.repr, Repr::Integer(_))
                        && !owner.may_be_missing(index)
                },
            )?;
            let Repr::Integer(ty) = &owner.attributes[index].constraint.repr else {
                return None;
            };
            parts.push(((letters.clone().into(), ty.clone()), index));
        }
        let binds = parts
            .iter()
            .map(|&(_, index)| Target::Value(Field::Attribute(index)))
            .collect();
        Some((Element::Directive(Directive::Word(parts.into())), binds))
    }

    /// In an item of `each`, the test that `$list = 1` or `$list = ?` is of the item's member.
    pub fn member_condition(&mut self, condition: &Condition) -> Option<Test> {
        let (ExprKind::Variable(name), [(Comparison::Equal, value)], Relation::Compared) = (
            &condition.first.kind,
            &condition.rest[..],
            condition.relation,
        ) else {
            return None;
        };
        let owner = self.owner;
        let Field::Attribute(index) = owner
            .scope
            .find_field(&name.text)
            .filter(|_| self.in_item())?
        else {
            return None;
        };
        let list = Some(&owner.attributes[index])
            .filter(|list| spelling::has_members(list) && !spelling::is_elements(list))?;
        let Spelling::Untyped(ty @ Term::Integer(width, signedness)) =
            spelling::choose(owner, list, Style::Plain, true)?
        else {
            return None;
        };
        let literal = match value.kind {
            ExprKind::Dynamic if width == 64 => Literal::Integer(i64::MIN.into(), Boxed::new(ty)),
            ExprKind::Integer(_) => {
                let test = AttributeTest::Typed(crate::model::TypeTest::Integer(
                    Some(width),
                    Some(signedness),
                ));
                self.ask(|sink| owner.scope.resolver(sink, value.span).literal(&test, value))?
            }
            _ => return None,
        };
        Some(Test::Is(index, literal))
    }
}
