//! Works out the tests that tell whether a custom form would read back as the same op.
//!
//! They are the checker's conditions, plus those that each directive needs.

use ods_program::{Binding, List, Requirement};

use super::text;
use crate::model::{
    AttributeField, Boxed, Branch, Comparison, Condition, Count, Directive, Element, Format,
    LinkTarget, Operator, RegionField, Repr, Share, Spelling, Term, Test,
};

/// One form, with the fields that its messages name.
pub(super) struct Requirements<'a> {
    pub links: &'a [LinkTarget],
    pub format: &'a Format,
    pub attributes: &'a [AttributeField],
    pub regions: &'a [RegionField],
}

fn requirement(test: Test, text: impl Into<String>) -> Requirement {
    Requirement {
        test,
        text: text.into().into(),
    }
}

impl Requirements<'_> {
    /// All that must hold for the form to print.
    pub fn of_format(&self) -> List<Requirement> {
        let mut all = self.of(&self.format.root);
        // An `arg` prints on every path, also on one that leaves its region out.
        for (at, region) in self.regions.iter().enumerate() {
            let mut bindings = Vec::new();
            collect_bindings(at, &self.format.root, &mut bindings);
            if !bindings.is_empty() {
                let text = format!(
                    "the arguments of `{}` are those that `arg` names",
                    region.name.text
                );
                all.push(requirement(Test::Arguments(at, bindings.into()), text));
            }
        }
        all.into()
    }

    /// All that must hold for `branch` to print, what is nested in it included.
    pub fn of(&self, branch: &Branch) -> Vec<Requirement> {
        let written = branch.conditions.iter();
        let mut all = Vec::from_iter(written.map(|one| requirement(one.test.clone(), &one.text)));
        for (_, element) in &branch.elements {
            self.element(element, &mut all);
        }
        all
    }

    fn element(&self, element: &Element, all: &mut Vec<Requirement>) {
        match element {
            Element::Literal(_) | Element::Space | Element::NoSpace | Element::Newline { .. } => {}
            Element::Directive(directive) => self.directive(directive, all),
            Element::Choice { branches, .. } => {
                let options = Vec::from_iter(branches.iter().map(|(_, branch)| self.of(branch)));
                let is_plain_group = match (&branches[..], &options[..]) {
                    ([(_, then), (_, otherwise)], [a, b]) if a.len() == 1 && b.len() == 1 => {
                        are_opposites(&then.conditions, &otherwise.conditions)
                    }
                    _ => false,
                };
                if !is_plain_group && !options.iter().any(Vec::is_empty) {
                    let options = options.into_iter().map(List::from).collect();
                    all.push(requirement(Test::AnyOf(options), "an alternative fits"));
                }
            }
            Element::Clauses(clauses) => all.extend(clauses.iter().filter_map(|clause| {
                let inner = Some(self.of(&clause.branch)).filter(|inner| !inner.is_empty())?;
                let test = Test::IfAnyPresent(clause.fields.clone().into(), inner.into());
                Some(requirement(test, &clause.keyword))
            })),
            Element::Each { items, .. } => all.extend(items.iter().map(|item| {
                let test = Test::Items(item.lists.clone().into(), self.of(&item.branch).into());
                requirement(test, "the lists of an `each` give equally many items")
            })),
        }
    }

    fn complete(&self, region: usize) -> Requirement {
        let name = &self.regions[region].name.text;
        let text = format!("`{name}` has the block that the parser would add");
        requirement(Test::Complete(region), text)
    }

    fn directive(&self, directive: &Directive, all: &mut Vec<Requirement>) {
        let can_write = |text: String| requirement(Test::Directive(directive.clone()), text);
        match *directive {
            Directive::Attribute(at, ref spelling) => {
                all.extend(self.writable(at, spelling, false))
            }
            Directive::List(at, ref spelling, _) => all.extend(self.writable(at, spelling, true)),
            Directive::NamedEntries(ref entries, _) => {
                all.extend(entries.iter().filter_map(|(at, spelling)| {
                    let is_list = matches!(self.attributes[*at].constraint.repr, Repr::List(_));
                    self.writable(*at, spelling, is_list && *spelling != Spelling::Dimensions)
                }));
            }
            Directive::Mixed(operand, at) => {
                let name = &self.attributes[at].name.text;
                let text = format!("`{name}` has one placeholder for each operand");
                all.push(requirement(Test::Mixed(operand, at), text));
            }
            Directive::Regions(field, ..) => {
                let fields = field.map_or(0..self.regions.len(), |at| at..at + 1);
                all.extend(fields.map(|at| self.complete(at)));
            }
            Directive::Wrapped(at) => {
                let name = &self.regions[at].name.text;
                let text =
                    format!("`{name}` is one op and a bare terminator at this op's location");
                all.push(requirement(Test::Wrapped(at), text));
            }
            Directive::Applies(at, ref ty) => {
                let name = &self.regions[at].name.text;
                let text = format!("`{name}` applies one commutative op to its two arguments");
                all.push(requirement(Test::Applies(at, ty.clone()), text));
            }
            Directive::Paired(at) => {
                let arguments = Count::Types(Boxed::new(Term::Arguments(at)));
                let odd = Count::Arithmetic(
                    Boxed::new(arguments.clone()),
                    Operator::Remainder,
                    Boxed::new(Count::Fixed(2)),
                );
                let text = format!(
                    "the arguments of `{}` come in pairs",
                    self.regions[at].name.text
                );
                all.push(requirement(
                    Test::Compare(arguments, Comparison::Greater, Count::Fixed(0)),
                    &text,
                ));
                all.push(requirement(
                    Test::Compare(odd, Comparison::Equal, Count::Fixed(0)),
                    text,
                ));
            }
            Directive::Shadowed(at, source) => {
                let [name, other] = [at, source].map(|at| &self.regions[at].name.text);
                let text = format!("the arguments of `{name}` are like those of `{other}`");
                all.push(requirement(Test::Shadows(at, source), text));
            }
            Directive::Word(ref parts) => all.extend(parts.iter().map(|&(_, at)| {
                let text = format!("`{}` is not negative", self.attributes[at].name.text);
                requirement(
                    Test::Compare(Count::Attribute(at), Comparison::AtLeast, Count::Fixed(0)),
                    text,
                )
            })),
            Directive::Signature(signature) => {
                let text = "the signature matches the body, and no list of attributes is all empty";
                all.push(requirement(Test::Signature(signature), text));
            }
            Directive::Custom(hook, ref fields) => {
                if let LinkTarget::Custom(name) = &self.links[hook.0] {
                    let text = format!("`custom<{name}>` can write its fields");
                    all.push(requirement(Test::Custom(hook, fields.clone()), text));
                }
            }
            Directive::Affine(_, at, _) => {
                let name = &self.attributes[at].name.text;
                all.push(can_write(format!("`{name}` reads back with its operands")));
            }
            Directive::Bounds(_) => {
                all.push(can_write("the bounds read back with their operands".into()));
            }
            Directive::Filled(at, value, _) => {
                let name = &self.attributes[at].name.text;
                all.push(can_write(format!("`{name}` is filled with {value}")));
            }
            Directive::Elements(at, of) => {
                let [name, of] = [at, of].map(|at| &self.attributes[at].name.text);
                all.push(can_write(format!("`{name}` is a tensor like `{of}`")));
            }
            Directive::Cases(at, region) => {
                let name = &self.attributes[at].name.text;
                all.push(can_write(format!(
                    "`{name}` has one member for each region"
                )));
                all.push(self.complete(region));
            }
            Directive::InlineRegion(at) => all.push(self.complete(at)),
            // These can write whatever a verified op has.
            Directive::Operands(..)
            | Directive::Types(..)
            | Directive::StrippedType(..)
            | Directive::FunctionalType(..)
            | Directive::SizesAndElement(..)
            | Directive::Dictionary(_)
            | Directive::Properties
            | Directive::Successors(..)
            | Directive::Arguments(..)
            | Directive::Explicit(_)
            | Directive::Entries(_)
            | Directive::Argument(_) => {}
        }
    }

    fn writable(&self, at: usize, spelling: &Spelling, members: bool) -> Option<Requirement> {
        match spelling {
            // The attribute's constraint leaves nothing that these cannot write.
            Spelling::Full
            | Spelling::Type(_)
            | Spelling::DenseArray(_)
            | Spelling::Enum(_)
            | Spelling::Quoted(..)
            | Spelling::Stripped(_)
            | Spelling::InnerMap
            | Spelling::Inner(_) => None,
            Spelling::Untyped(_)
            | Spelling::Unsigned(_)
            | Spelling::String
            | Spelling::Keyword
            | Spelling::SymbolName
            | Spelling::Hex
            | Spelling::Dimensions
            | Spelling::StrippedNamed(_)
            | Spelling::Verbatim => Some(Requirement {
                test: Test::Writable(at, spelling.clone(), members),
                text: text(&format!(
                    "the format can spell `{}`",
                    self.attributes[at].name.text
                )),
            }),
        }
    }
}

/// Collects the `arg` directives of a region, in the order of its arguments.
fn collect_bindings(region: usize, branch: &Branch, bindings: &mut Vec<Binding>) {
    let source = |(_, element): &(bool, Element)| match element.directive()? {
        Directive::Argument(argument) if argument.region == region => Some(argument.source.clone()),
        _ => None,
    };
    for placed in &branch.elements {
        let mut inside = |branch| collect_bindings(region, branch, bindings);
        match &placed.1 {
            Element::Choice { branches, .. } => branches.iter().for_each(|(_, own)| inside(own)),
            Element::Clauses(clauses) => clauses.iter().for_each(|clause| inside(&clause.branch)),
            Element::Each { items, .. } => {
                let kinds = items.iter().map(|item| Binding {
                    lists: item.lists.clone().into(),
                    sources: item.branch.elements.iter().filter_map(source).collect(),
                });
                bindings.extend(kinds.filter(|binding| !binding.sources.is_empty()));
            }
            Element::Directive(Directive::Arguments(argument, list))
                if argument.region == region =>
            {
                bindings.push(Binding {
                    lists: [(*list, Share::One)].into(),
                    sources: [argument.source.clone()].into(),
                });
            }
            _ => bindings.extend(source(placed).map(|one| Binding {
                lists: List::EMPTY,
                sources: [one].into(),
            })),
        }
    }
}

fn are_opposites(then: &[Condition], otherwise: &[Condition]) -> bool {
    match (then, otherwise) {
        ([a], [b]) => matches!((&a.test, &b.test), (Test::Present(a), Test::Absent(b)) if a == b),
        _ => false,
    }
}
