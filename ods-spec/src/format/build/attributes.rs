//! Resolves what prints attributes and parameters: `$name`, `params` and `struct(...)`.
//!
//! Invariant: a function here that gives `None` has counted a failure.

use super::directives::call;
use super::spelling::{self, Style};
use super::{TreeBuilder, choice};
use crate::format::lookahead::body;
use crate::format::tree::{Role, Target};
use crate::model::{Directive, Element, Field, Length, Spelling};
use crate::syntax::ast::{Expr, Span};

impl TreeBuilder<'_, '_> {
    fn spell(&mut self, index: usize, style: Style, span: Span) -> Option<Spelling> {
        let owner = self.owner;
        let attribute = &owner.attributes[index];
        let members = self.in_item() || (owner.is_list(index) && style != Style::Dimensions);
        let spelling = spelling::choose(owner, attribute, style, members);
        if spelling.is_none() {
            let (word, wanted) = style.requirement();
            let described = owner.describe(Field::Attribute(index));
            let declared = &attribute.name.declared;
            self.error(
                span,
                format!("`{word}` needs {wanted}, but {described} is `{declared}`"),
            );
        }
        spelling
    }

    pub fn attribute(&mut self, index: usize, style: Style, span: Span) -> Option<()> {
        let spelling = self.spell(index, style, span)?;
        let element = if self.owner.is_list(index) && !self.in_item() && style != Style::Dimensions
        {
            Element::Directive(Directive::List(index, spelling, Length::One))
        } else {
            Element::Directive(Directive::Attribute(index, spelling))
        };
        self.push(span, element, vec![Target::Value(Field::Attribute(index))]);
        Some(())
    }

    fn printed_parameters(&self) -> Vec<usize> {
        let all = 0..self.owner.attributes.len();
        all.filter(|&index| Some(index) != self.owner.self_type)
            .collect()
    }

    /// `params`: all of them with commas between. An optional one takes its comma with it.
    pub fn parameters(&mut self, span: Span) -> Option<()> {
        let owner = self.owner;
        let parameters = self.printed_parameters();
        let first_required = parameters
            .iter()
            .find(|&&index| !owner.may_be_missing(index));
        let pivot = first_required.or(parameters.first()).copied();
        for index in parameters {
            let field = Field::Attribute(index);
            let print = |this: &mut Self| {
                let comma = || Element::Literal(",".to_owned());
                if Some(index) > pivot {
                    this.push(span, comma(), Vec::new());
                }
                this.attribute(index, Style::Plain, span);
                if Some(index) < pivot {
                    this.push(span, comma(), Vec::new());
                }
            };
            if owner.may_be_missing(index) {
                let runs = vec![
                    self.nest(span, Role::Group, print),
                    self.nest(span, Role::Group, |_| {}),
                ];
                self.tree.require_present(owner, runs[0], vec![field]);
                self.push_parent(span, choice(true), runs);
            } else {
                print(self);
            }
        }
        Some(())
    }

    pub fn structure(&mut self, arguments: &[Expr], bare: bool) -> Option<(Element, Vec<Target>)> {
        let mut members = Vec::new();
        for argument in arguments {
            let styled =
                call(argument).and_then(|(word, inner)| Some((Style::named(word)?, inner)));
            let (style, indices) = match styled {
                Some((style, [inner])) => (style, vec![self.attribute_argument("struct", inner)?]),
                _ if argument.word() == Some("params") => (Style::Plain, self.printed_parameters()),
                _ => (
                    Style::Plain,
                    vec![self.attribute_argument("struct", argument)?],
                ),
            };
            for index in indices {
                let spelling = self.spell(index, style, argument.span)?;
                members.push((index, spelling));
            }
        }
        let takes_comma = |(index, spelling): &&(usize, Spelling)| {
            body::takes_comma(self.owner, *index, spelling)
        };
        if let Some((index, _)) = members
            .iter()
            .filter(|member| self.owner.is_list(member.0))
            .find(takes_comma)
        {
            let described = self.owner.describe(Field::Attribute(*index));
            self.error(arguments[0].span, format!("a member of {described} would take the `,` before the next for more of its own"))
        .help("print it outside `struct`, with brackets around each member, as in each(`[` $list `]`)");
            return None;
        }
        if members.len() > 1
            && let Some((index, _)) = members.iter().find(takes_comma)
        {
            let described = self.owner.describe(Field::Attribute(*index));
            self.error(
                arguments[0].span,
                format!("{described} would take the `,` after it"),
            )
            .help("print it outside `struct`, between brackets of its own");
            return None;
        }
        if bare
            && let Some((index, _)) = members.iter().find(|(index, spelling)| {
                *spelling != Spelling::Dimensions
                    && body::needs_brackets(self.owner, *index, spelling)
            })
        {
            let described = self.owner.describe(Field::Attribute(*index));
            self.error(
                arguments[0].span,
                format!("{described} cannot be read without brackets"),
            )
            .help("remove `bare`, or print it outside `struct`");
            return None;
        }
        let binds = members
            .iter()
            .map(|(index, _)| Target::Value(Field::Attribute(*index)));
        let binds = binds.collect();
        Some((
            Element::Directive(Directive::NamedEntries(members.into(), bare)),
            binds,
        ))
    }
}
