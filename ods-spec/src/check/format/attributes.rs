//! Lowers what prints attributes and parameters: `$name`, `params` and `struct(...)`.
//!
//! Invariant: a function here that gives `None` has counted a failure of the lowering.

use super::body;
use super::directives::call;
use super::draft::{Role, Slot};
use super::lower::{Lowering, choice};
use super::spelling::{self, Style};
use crate::model::{Element, Field, Length, Spelling};
use crate::syntax::ast::{Expr, Span};

impl Lowering<'_, '_> {
    fn spell(&mut self, index: usize, style: Style, span: Span) -> Option<Spelling> {
        let subject = self.subject;
        let attribute = &subject.attributes[index];
        let members = self.in_item() || (subject.is_list(index) && style != Style::Dimensions);
        let spelling = spelling::choose(subject, attribute, style, members);
        if spelling.is_none() {
            let (word, wanted) = style.requirement();
            let described = subject.describe(Field::Attribute(index));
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
        let element =
            if self.subject.is_list(index) && !self.in_item() && style != Style::Dimensions {
                Element::List(index, spelling, Length::One)
            } else {
                Element::Attribute(index, spelling)
            };
        self.push(span, element, vec![Slot::Value(Field::Attribute(index))]);
        Some(())
    }

    fn printed_parameters(&self) -> Vec<usize> {
        let all = 0..self.subject.attributes.len();
        all.filter(|&index| Some(index) != self.subject.self_type)
            .collect()
    }

    /// `params`: all of them with commas between. An optional one takes its comma with it.
    pub fn parameters(&mut self, span: Span) -> Option<()> {
        let subject = self.subject;
        let parameters = self.printed_parameters();
        let first_required = parameters
            .iter()
            .find(|&&index| !subject.may_be_missing(index));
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
            if subject.may_be_missing(index) {
                let runs = vec![
                    self.nest(span, Role::Group, print),
                    self.nest(span, Role::Group, |_| {}),
                ];
                self.draft.require_present(subject, runs[0], vec![field]);
                self.push_parent(span, choice(true), runs);
            } else {
                print(self);
            }
        }
        Some(())
    }

    pub fn structure(&mut self, arguments: &[Expr], bare: bool) -> Option<(Element, Vec<Slot>)> {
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
        if members.len() > 1
            && let Some((index, _)) = members
                .iter()
                .find(|(index, spelling)| body::takes_comma(self.subject, *index, spelling))
        {
            let described = self.subject.describe(Field::Attribute(*index));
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
                    && body::needs_brackets(self.subject, *index, spelling)
            })
        {
            let described = self.subject.describe(Field::Attribute(*index));
            self.error(
                arguments[0].span,
                format!("{described} cannot be read without brackets"),
            )
            .help("remove `bare`, or print it outside `struct`");
            return None;
        }
        let binds = members
            .iter()
            .map(|(index, _)| Slot::Value(Field::Attribute(*index)));
        let binds = binds.collect();
        Some((Element::Struct(members, bare), binds))
    }
}
