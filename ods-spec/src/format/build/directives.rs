//! Resolves `$field`s and directives, and checks their arguments.
//!
//! Invariant: a function here that gives `None` has counted a failure.

use super::TreeBuilder;
use super::spelling::{self, Style};
use crate::format::tree::{Role, Target};
use crate::model::{
    ArgumentType, Arity, Directive, Element, EntryArgument, Field, Length, Scalar, Signature,
    TraitUse,
};
use crate::syntax::ast::{Expr, ExprKind, Name, Span};

/// How the directive is written, for when its arguments are wrong.
fn usage(directive: &str) -> String {
    let arguments = match directive {
        "type" => "($field)`, `type(operands)` or `type(results)",
        "qualified" => "($attribute)` or `qualified(type($field))",
        "functional-type" => "(inputs, results)`, as in `functional-type(operands, $result)",
        "struct" => "(params)` or `struct($a, $b)",
        "dimensions" => "($sizes)` or `dimensions($sizes, $element)",
        "unsigned" | "keyword" | "hex" | "inner" | "quoted" => "($attribute)",
        "terminated" | "wrapped" => "($region)",
        "bare" => "(struct(params))",
        "applies" => "($region, type)",
        "paired" => "($region)",
        "shadowed" => "($region, $earlier_region)",
        "word" => "(\"m\", $rows, \"n\", $columns)",
        "arg" => "($region, $value)` or `arg($region, Type)",
        "typed" => "(arg($region))` or `typed(arg($region, $value))",
        "located" => "(arg($region, $value))",
        "take" => "($operand, $number)",
        "signature" => "($type, $body)` or `signature($type, $body, $arg_attrs, $res_attrs)",
        "mixed" => "($dynamic, $static)",
        "with-operands" | "subscripts" | "lower-bound" | "upper-bound" => "($map, $operands)",
        "bounds" => "($lower_map, $lower_groups, $upper_map, $upper_groups, $operands)",
        "args" => "($region, Type, $list)",
        "filled" => "($list, 0, $other_list)",
        "explicit" => "($attribute)",
        "dict" => "($a, $b)",
        "elements" => "($value, $type)",
        "cases" => "($values, $regions)",
        "inline-region" => "($region)",
        _ => return format!("write `{directive}` with no parentheses"),
    };
    format!("write `{directive}{arguments}`")
}

pub(crate) fn call(expr: &Expr) -> Option<(&str, &[Expr])> {
    match &expr.kind {
        ExprKind::Call(name, arguments) => Some((&name.text, arguments)),
        _ => None,
    }
}

pub(super) fn values_of(fields: Vec<Field>) -> Vec<Target> {
    fields.into_iter().map(Target::Value).collect()
}

impl TreeBuilder<'_, '_> {
    pub fn variable(&mut self, name: &Name) -> Option<()> {
        let field = self.field(name)?;
        let element = match field {
            Field::Attribute(index) => return self.attribute(index, Style::Plain, name.span),
            Field::Operand(_) | Field::Operands => {
                Element::Directive(Directive::Operands(field, Length::One))
            }
            Field::Region(index) => regions(Some(index), false),
            Field::Successor(index) => {
                Element::Directive(Directive::Successors(Some(index), Length::One))
            }
            Field::Result(_) | Field::Results => {
                self.error(
                    name.span,
                    format!("result `{name}` is named before the op, not in it"),
                )
                .help(format!("a format can print its type: `type(${name})`"));
                return None;
            }
        };
        self.push(name.span, element, vec![Target::Value(field)]);
        Some(())
    }

    pub fn directive(&mut self, name: &Name, arguments: Option<&[Expr]>, span: Span) -> Option<()> {
        let (owner, word) = (self.owner, name.text.as_str());
        if let (Some(style), Some([argument])) = (Style::named(word), arguments)
            && call(argument).is_none()
        {
            let index = self.attribute_argument(word, argument)?;
            return self.attribute(index, style, span);
        }
        self.check_place(word, span)?;
        let (element, binds) = match (word, arguments) {
            ("attr-dict", None) => (Element::Directive(Directive::Dictionary(false)), vec![]),
            ("attr-dict-with-keyword", None) => {
                (Element::Directive(Directive::Dictionary(true)), vec![])
            }
            ("prop-dict", None) => (Element::Directive(Directive::Properties), vec![]),
            ("operands", None) => (
                Element::Directive(Directive::Operands(Field::Operands, Length::One)),
                values_of(owner.fields_of(Field::Operands)),
            ),
            ("regions", None) => (regions(None, false), values_of(owner.regions_of(None))),
            ("successors", None) => (
                Element::Directive(Directive::Successors(None, Length::One)),
                values_of(owner.successors_of(None)),
            ),
            ("params", None) => return self.parameters(span),
            ("struct", Some(members @ [_, ..])) => self.structure(members, false)?,
            ("bare", Some([inner])) if matches!(call(inner), Some(("struct", [_, ..]))) => {
                self.structure(call(inner)?.1, true)?
            }
            ("type", Some([values])) => self.types(values, false)?,
            ("qualified", Some([inner])) if matches!(call(inner), Some(("type", [_]))) => {
                self.types(&call(inner)?.1[0], true)?
            }
            ("functional-type", Some([inputs, results])) => {
                let (inputs, results) = (self.values(word, inputs), self.values(word, results));
                let sides = [inputs?, results?];
                let fields = sides.iter().flat_map(|&side| owner.fields_of(side));
                (
                    Element::Directive(Directive::FunctionalType(sides[0], sides[1])),
                    fields.map(Target::Types).collect(),
                )
            }
            ("terminated", Some([region])) => {
                let region = self.region_argument(word, region)?;
                (
                    regions(Some(region), true),
                    vec![Target::Value(Field::Region(region))],
                )
            }
            ("applies", Some([region, ty])) => self.applies(region, ty)?,
            ("paired", Some([region])) => self.paired(region)?,
            ("shadowed", Some([region, source])) => return self.shadowed(region, source, span),
            ("word", Some(parts @ [_, ..])) if parts.len() % 2 == 0 => self.word(parts)?,
            ("wrapped", Some([region])) => self.implying(word, region, Directive::Wrapped)?,
            ("arg", Some(arguments @ [_, _])) => self.argument(word, arguments, span)?,
            ("located", Some([inner])) if matches!(call(inner), Some(("arg", [_, _]))) => {
                self.argument(word, call(inner)?.1, span)?
            }
            ("typed", Some([inner])) if matches!(call(inner), Some(("arg", [_] | [_, _]))) => {
                self.argument(word, call(inner)?.1, span)?
            }
            ("take", Some([list, number])) => self.take(list, number)?,
            ("signature", Some(arguments @ ([_, _] | [_, _, _, _]))) => {
                self.signature(arguments)?
            }
            ("dimensions", Some([sizes, element])) => self.sizes_and_element(sizes, element)?,
            ("mixed", Some([dynamic, fixed])) => self.mixed(dynamic, fixed)?,
            (
                "with-operands" | "subscripts" | "lower-bound" | "upper-bound",
                Some([map, operands]),
            ) => self.affine(word, map, operands)?,
            ("bounds", Some(arguments @ [_, _, _, _, _])) => self.bounds(arguments)?,
            ("args", Some([region, ty, list])) => self.arguments(region, ty, list)?,
            ("filled", Some([list, value, like])) => return self.filled(list, value, like, span),
            ("explicit", Some([attribute])) => self.explicit(attribute)?,
            ("dict", Some(entries @ [_, ..])) => self.entries(entries)?,
            ("elements", Some([value, ty])) => return self.elements(value, ty, span),
            ("cases", Some([values, regions])) => self.cases(values, regions)?,
            ("inline-region", Some([region])) => {
                self.implying(word, region, Directive::InlineRegion)?
            }
            _ => {
                self.error(span, format!("`{word}` does not take these arguments"))
                    .help(usage(word));
                return None;
            }
        };
        self.push(span, element, binds);
        Some(())
    }

    /// Refuses a directive that has no meaning where it stands.
    fn check_place(&mut self, word: &str, span: Span) -> Option<()> {
        let (is_op, in_item) = (self.owner.is_op(), self.in_item());
        let role = self.tree.runs[self.run].role;
        let in_alternatives = role != Role::Root
            && is_op
            && self
                .tree
                .ancestors(self.run)
                .all(|run| matches!(self.tree.runs[run].role, Role::Root | Role::Alternative));
        let (fault, help) = match word {
            "ref" => ("can only be an argument of `custom<>`", "remove it"),
            "params" | "struct" | "bare" if is_op => (
                "is for types and attributes, not ops",
                "print each attribute as `$name`",
            ),
            "params" | "struct" | "bare" if !in_item => return Some(()),
            _ if Style::named(word).is_some() => return Some(()),
            "word" if !in_item => return Some(()),
            _ if !is_op && !matches!(word, "params" | "struct" | "bare") => (
                "is for ops, not types or attributes",
                "print each parameter as `$name`",
            ),
            "results" => (
                "cannot stand alone",
                "a format can print their types: `type(results)`",
            ),
            "attr-dict" | "attr-dict-with-keyword" if in_alternatives => return Some(()),
            "attr-dict" | "attr-dict-with-keyword" | "prop-dict" if role != Role::Root => (
                "must be on every path of the format",
                "move it out of the parentheses",
            ),
            "operands" | "regions" | "successors" | "params" | "struct" | "signature" | "mixed"
            | "wrapped" | "functional-type" | "bare" | "with-operands" | "subscripts"
            | "lower-bound" | "upper-bound" | "bounds" | "args" | "filled" | "explicit"
            | "dict" | "elements" | "cases" | "inline-region"
                if in_item =>
            {
                ("cannot be in an item of `each`", "move it out of `each`")
            }
            "applies" | "paired" | "shadowed" | "word" if in_item => {
                ("cannot be in an item of `each`", "move it out of `each`")
            }
            "take" if !in_item => (
                "only works in an item of `each`",
                "write the list as `$name`",
            ),
            "arg" | "args" | "typed" | "located" | "signature"
                if !matches!(role, Role::Root | Role::Item) =>
            {
                (
                    "names a block argument, so it must be on every path",
                    "move it out of the parentheses, or into an item of `each`",
                )
            }
            _ => return Some(()),
        };
        self.error(span, format!("`{word}` {fault}")).help(help);
        None
    }

    /// Resolves an argument that must be a `$field` which `pick` accepts.
    pub fn field_argument<T>(
        &mut self,
        directive: &str,
        expr: &Expr,
        wanted: &str,
        pick: impl FnOnce(Field) -> Option<T>,
    ) -> Option<T> {
        let found = match &expr.kind {
            ExprKind::Error => return self.ask(|_| None),
            ExprKind::Variable(name) => {
                let field = self.field(name)?;
                match pick(field) {
                    Some(picked) => return Some(picked),
                    None => self.owner.describe(field),
                }
            }
            _ => format!("`{expr}`"),
        };
        let field = expr
            .word()
            .filter(|word| self.owner.scope.find_field(word).is_some());
        let report = self.error(
            expr.span,
            format!("`{directive}` needs {wanted}, not {found}"),
        );
        if let Some(word) = field {
            report.help(format!("did you mean `${word}`?"));
        } else if let Some(word) = expr.word() {
            report.suggest(word, ["operands", "results", "params"]);
        }
        None
    }

    pub fn attribute_argument(&mut self, directive: &str, expr: &Expr) -> Option<usize> {
        let wanted = if self.owner.is_op() {
            "an attribute"
        } else {
            "a parameter"
        };
        self.attribute_that(directive, expr, wanted, |_| true)
    }

    pub fn attribute_that(
        &mut self,
        directive: &str,
        expr: &Expr,
        wanted: &str,
        fits: impl FnOnce(usize) -> bool,
    ) -> Option<usize> {
        self.field_argument(directive, expr, wanted, |field| match field {
            Field::Attribute(index) if fits(index) => Some(index),
            _ => None,
        })
    }

    pub(super) fn region_argument(&mut self, directive: &str, expr: &Expr) -> Option<usize> {
        self.field_argument(directive, expr, "a region", |field| match field {
            Field::Region(index) => Some(index),
            _ => None,
        })
    }

    pub(super) fn variadic_operand(&mut self, directive: &str, expr: &Expr) -> Option<usize> {
        let owner = self.owner;
        self.field_argument(directive, expr, "a variadic operand", |field| match field {
            Field::Operand(index) if owner.arity(field) == Arity::Variadic => Some(index),
            _ => None,
        })
    }

    fn values(&mut self, directive: &str, expr: &Expr) -> Option<Field> {
        let owner = self.owner;
        match expr.word() {
            Some("operands") if !self.in_item() => Some(Field::Operands),
            Some("results") if !self.in_item() => Some(Field::Results),
            _ => self.field_argument(directive, expr, "an operand or result", |field| {
                owner.value(field).map(|_| field)
            }),
        }
    }

    fn types(&mut self, expr: &Expr, qualified: bool) -> Option<(Element, Vec<Target>)> {
        let (owner, values) = (self.owner, self.values("type", expr)?);
        let item = match values {
            field if !qualified && owner.arity(field) == Arity::Single => {
                spelling::stripped_type(owner, &owner.value(field)?.constraint.test)
            }
            _ => None,
        };
        let binds = owner
            .fields_of(values)
            .into_iter()
            .map(Target::Types)
            .collect();
        let directive = match item {
            Some(item) => Directive::StrippedType(values, item),
            None => Directive::Types(values, Length::One),
        };
        Some((Element::Directive(directive), binds))
    }

    /// A directive for a region whose terminator the parser supplies.
    fn implying(
        &mut self,
        word: &str,
        expr: &Expr,
        directive: fn(usize) -> Directive,
    ) -> Option<(Element, Vec<Target>)> {
        let (owner, scope) = (self.owner, self.owner.scope);
        let region = self.field_argument(word, expr, "a single region", |field| match field {
            Field::Region(index) if !owner.regions[index].variadic => Some(index),
            _ => None,
        })?;
        let implicit = |used: &TraitUse| matches!(used, TraitUse::ImplicitTerminator(_));
        if !scope.incomplete && !scope.op.traits.iter().any(implicit) {
            self.error(
                expr.span,
                format!("`{word}` needs to know which terminator to add"),
            )
            .help(format!(
                "give {} the trait `SingleBlockImplicitTerminator`",
                scope.title()
            ));
            return None;
        }
        Some((
            Element::Directive(directive(region)),
            vec![Target::Value(Field::Region(region))],
        ))
    }

    /// `arg`, or as `word` says `typed` or `located` of one.
    fn argument(
        &mut self,
        word: &str,
        arguments: &[Expr],
        span: Span,
    ) -> Option<(Element, Vec<Target>)> {
        let (owner, typed) = (self.owner, word == "typed");
        let region = self.region_argument("arg", &arguments[0])?;
        let source = match arguments.get(1) {
            None => ArgumentType::Written,
            Some(
                expr @ Expr {
                    kind: ExprKind::Variable(_),
                    ..
                },
            ) => {
                let pick = |field| owner.value(field).map(|_| field);
                ArgumentType::Field(self.field_argument(
                    "arg",
                    expr,
                    "an operand or result",
                    pick,
                )?)
            }
            Some(expr) => ArgumentType::Fixed(self.ask(|sink| owner.scope.fixed_type(sink, expr))?),
        };
        let mut binds = Vec::new();
        if let ArgumentType::Field(field) = source {
            let arity = owner.arity(field);
            if arity != Arity::Single && !(arity == Arity::Variadic && self.in_item()) {
                let described = owner.describe(field);
                self.error(
                    span,
                    format!("`arg` names one argument, but {described} is not single"),
                )
                .help("`each(...)` names one for each member of a variadic field");
                return None;
            }
            binds.extend(typed.then_some(Target::Types(field)));
        }
        self.rank += usize::from(!self.in_item());
        Some((
            Element::Directive(Directive::Argument(EntryArgument {
                region,
                rank: self.rank,
                source,
                typed,
                located: word == "located",
            })),
            binds,
        ))
    }

    fn take(&mut self, list: &Expr, number: &Expr) -> Option<(Element, Vec<Target>)> {
        let owner = self.owner;
        let list = Field::Operand(self.variadic_operand("take", list)?);
        let number = self.attribute_that("take", number, "an integer attribute", |index| {
            spelling::is_integer(&owner.attributes[index])
        })?;
        self.takes.push((list, number));
        Some((
            Element::Directive(Directive::Operands(list, Length::One)),
            vec![Target::Value(list)],
        ))
    }

    fn signature(&mut self, arguments: &[Expr]) -> Option<(Element, Vec<Target>)> {
        let attributes = self.owner.attributes;
        let function_type =
            self.attribute_that("signature", &arguments[0], "a type attribute", |index| {
                spelling::held_type(&attributes[index].constraint.test).is_some()
            })?;
        let region = self.region_argument("signature", &arguments[1])?;
        let mut lists = Vec::new();
        for expr in &arguments[2..] {
            lists.push(
                self.attribute_that("signature", expr, "an optional array", |index| {
                    attributes[index].optional && spelling::is_array(&attributes[index])
                })?,
            );
        }
        let (argument_attributes, result_attributes) =
            (lists.first().copied(), lists.last().copied());
        lists.push(function_type);
        let binds = values_of(lists.into_iter().map(Field::Attribute).collect());
        let element = Element::Directive(Directive::Signature(Signature {
            function_type,
            region,
            argument_attributes,
            result_attributes,
        }));
        Some((element, binds))
    }

    fn sizes_and_element(
        &mut self,
        sizes: &Expr,
        element: &Expr,
    ) -> Option<(Element, Vec<Target>)> {
        let (owner, in_item) = (self.owner, self.in_item());
        let is_whole = |index| !owner.may_be_missing(index) && !in_item;
        let sizes = self.attribute_that(
            "dimensions",
            sizes,
            "a whole list of `i64` that is not optional",
            |index| {
                is_whole(index)
                    && spelling::choose(owner, &owner.attributes[index], Style::Dimensions, false)
                        .is_some()
            },
        )?;
        let element = self.attribute_that(
            "dimensions",
            element,
            "a type that is not optional",
            |index| {
                is_whole(index)
                    && spelling::held_type(&owner.attributes[index].constraint.test).is_some()
            },
        )?;
        let binds = values_of(vec![Field::Attribute(sizes), Field::Attribute(element)]);
        Some((
            Element::Directive(Directive::SizesAndElement(sizes, element)),
            binds,
        ))
    }

    fn mixed(&mut self, dynamic: &Expr, fixed: &Expr) -> Option<(Element, Vec<Target>)> {
        let attributes = self.owner.attributes;
        let dynamic = self.variadic_operand("mixed", dynamic)?;
        let fixed = self.attribute_that("mixed", fixed, "a `DenseI64ArrayAttr`", |index| {
            spelling::dense_array(&attributes[index].constraint.test) == Some(Scalar::Integer(64))
        })?;
        let binds = values_of(vec![Field::Operand(dynamic), Field::Attribute(fixed)]);
        Some((Element::Directive(Directive::Mixed(dynamic, fixed)), binds))
    }

    pub fn custom(&mut self, name: &Name, arguments: &[Expr], span: Span) {
        if self.in_item() {
            self.error(span, "`custom<>` cannot be in an item of `each`")
                .help("let the hook print the whole list");
            return;
        }
        let (mut passed, mut binds, mut refers_to) = (Vec::new(), Vec::new(), Vec::new());
        let mut has_dictionary = false;
        for argument in arguments {
            if argument.word() == Some("attr-dict") {
                has_dictionary = self.check_place("attr-dict", argument.span).is_some();
                continue;
            }
            let (expr, is_reference) = match call(argument) {
                Some(("ref", [inner])) => (inner, true),
                _ => (argument, false),
            };
            let Some(target) = self.custom_argument(expr) else {
                continue;
            };
            passed.push(target.field());
            if is_reference {
                refers_to.push((target, argument.span));
            } else {
                binds.push(target);
            }
        }
        let node = self.push(
            span,
            Element::Directive(Directive::Custom(
                self.owner.scope.world.custom_link(&name.text),
                passed.into(),
            )),
            binds,
        );
        self.tree.nodes[node].refers_to = refers_to;
        self.tree
            .custom_dictionaries
            .extend(has_dictionary.then_some(node));
    }

    fn custom_argument(&mut self, expr: &Expr) -> Option<Target> {
        let owner = self.owner;
        if let Some(("type", [inner])) = call(expr) {
            let pick = |field| owner.value(field).map(|_| Target::Types(field));
            return self.field_argument("type", inner, "one operand or result", pick);
        }
        self.field_argument(
            "custom<>",
            expr,
            "`$field`, `type($field)` or `ref(...)`",
            |field| (!matches!(field, Field::Result(_))).then_some(Target::Value(field)),
        )
    }
}

fn regions(field: Option<usize>, terminated: bool) -> Element {
    Element::Directive(Directive::Regions(field, Length::One, terminated))
}
