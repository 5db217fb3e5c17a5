//! Function signatures: the `signature` directive both ways, and the `FunctionLike` trait.

use ods_program::Signature;

use crate::engine::eval::terms::Fields;
use crate::engine::eval::view::View;
use crate::engine::parse::NamedArgument;
use crate::engine::{FormParser, FormPrinter, Verdict, Verifier};
use crate::text::parse::{ParseResult, TokenKind};
use crate::{Attribute, Context, NamedAttribute, Type, Value};

/// Types, each with a dictionary.
#[derive(Default)]
struct Annotated {
    types: Vec<Type>,
    dictionaries: Vec<Attribute>,
}

fn is_empty_dictionary(dictionary: &Attribute) -> bool {
    *dictionary == Attribute::EMPTY_DICTIONARY
}

impl<'v> View<'v> {
    fn signature_types(&self, signature: Signature) -> Option<(&'v [Type], &'v [Type])> {
        let ctx = self.ctx();
        self.attribute(signature.function_type)?
            .as_type(ctx)?
            .as_function(ctx)
    }

    /// The body's arguments, if there is a body.
    fn body_arguments(&self, signature: Signature) -> Option<&'v [Value]> {
        let ir = self.op().0;
        Some(ir.arguments(ir.entry_block(*self.regions(Some(signature.region)).first()?)?))
    }

    pub(crate) fn fits_signature(&self, signature: Signature) -> bool {
        let (Some((inputs, results)), ir) = (self.signature_types(signature), self.op().0) else {
            return false;
        };
        let reads_back = |field: Option<usize>, count: usize| {
            field
                .and_then(|index| self.stored(index))
                .is_none_or(|list| {
                    let list = list.as_array(ir).unwrap_or_default();
                    list.len() == count
                        && !list.iter().all(is_empty_dictionary)
                        && list.iter().all(|member| member.as_dictionary(ir).is_some())
                })
        };
        let has_inputs = |values: &[Value]| {
            values
                .iter()
                .map(|&v| ir.type_of(v))
                .eq(inputs.iter().copied())
        };
        self.body_arguments(signature).is_none_or(has_inputs)
            && reads_back(signature.argument_attributes, inputs.len())
            && reads_back(signature.result_attributes, results.len())
    }
}

impl FormParser<'_, '_> {
    pub fn signature(&mut self, signature: Signature) -> ParseResult {
        let (mut inputs, mut results) = (Annotated::default(), Annotated::default());
        self.punctuation(TokenKind::LeftParen)?;
        let named = self.text().at(TokenKind::PercentIdentifier);
        self.until_right_paren(|form| form.signature_argument(signature, named, &mut inputs))?;
        if self.text().eat(TokenKind::Arrow) {
            if self.text().eat(TokenKind::LeftParen) {
                self.until_right_paren(|form| {
                    form.annotated_type(signature.result_attributes, &mut results)
                })?;
            } else {
                results.types.push(self.text().parse_type()?);
            }
        }
        let ctx = self.context();
        let function = Type::function(ctx, &inputs.types, &results.types);
        self.store(signature.function_type, Attribute::of_type(ctx, function))?;
        for (field, list) in [
            (signature.argument_attributes, inputs),
            (signature.result_attributes, results),
        ] {
            if let Some(index) = field
                && !list.dictionaries.iter().all(is_empty_dictionary)
            {
                self.store(index, Attribute::array(ctx, &list.dictionaries))?;
            }
        }
        self.state.function_body = Some(signature.region);
        Ok(())
    }

    fn signature_argument(
        &mut self,
        signature: Signature,
        named: bool,
        inputs: &mut Annotated,
    ) -> ParseResult {
        let offset = self.text().offset();
        let name = match (named, self.text().at(TokenKind::PercentIdentifier)) {
            (true, true) => Some(self.ops().parse_defined_name()?),
            (true, false) => return Err(self.error_at(offset, "expected SSA identifier")),
            (false, true) => {
                return Err(self.error_at(offset, "expected type instead of SSA identifier"));
            }
            (false, false) => None,
        };
        if named {
            self.punctuation(TokenKind::Colon)?;
        }
        self.annotated_type(signature.argument_attributes, inputs)?;
        let location = self.ops().parse_optional_location()?;
        let (region, ty) = (signature.region, inputs.types.last().copied());
        let argument = name.map(|name| NamedArgument {
            region,
            rank: 0,
            name,
            ty,
            source: None,
            location,
        });
        self.state.arguments.extend(argument);
        Ok(())
    }

    /// Reads a type, and a dictionary if `field` can store one.
    fn annotated_type(&mut self, field: Option<usize>, list: &mut Annotated) -> ParseResult {
        list.types.push(self.text().parse_type()?);
        let mut entries = Vec::new();
        if field.is_some() && self.text().at(TokenKind::LeftBrace) {
            self.text().parse_dictionary_entries(&mut entries)?;
        }
        list.dictionaries
            .push(Attribute::dictionary_from(self.context(), &mut entries));
        Ok(())
    }
}

/// The entries of member `index` of a list of dictionaries.
fn entries(ctx: &Context, list: Option<Attribute>, index: usize) -> &[NamedAttribute] {
    let dictionary = list.and_then(|list| list.as_array(ctx)?.get(index)?.as_dictionary(ctx));
    dictionary.unwrap_or_default()
}

impl FormPrinter<'_, '_> {
    pub fn signature(&mut self, signature: Signature) {
        let ctx = self.view.ctx();
        let (inputs, results) = self.view.signature_types(signature).unwrap_or_default();
        let list = |field: Option<usize>| field.and_then(|index| self.view.stored(index));
        let (of_inputs, of_results) = (
            list(signature.argument_attributes),
            list(signature.result_attributes),
        );
        let arguments = self.view.body_arguments(signature);
        self.name_arguments(signature.region, inputs.len());
        let printer = self.ops();
        printer.write("(");
        printer.print_list(
            inputs.iter().enumerate(),
            |printer, (index, &ty)| match arguments {
                Some(arguments) => {
                    printer.print_argument(arguments[index], entries(ctx, of_inputs, index))
                }
                None => {
                    printer.print_type(ty);
                    printer.print_dictionary(entries(ctx, of_inputs, index));
                }
            },
        );
        printer.write(")");
        let is_bare = match results {
            [] => return,
            [only] => only.as_function(ctx).is_none() && of_results.is_none(),
            _ => false,
        };
        printer.write(if is_bare { " -> " } else { " -> (" });
        printer.print_list(results.iter().enumerate(), |printer, (index, &ty)| {
            printer.print_type(ty);
            printer.print_dictionary(entries(ctx, of_results, index));
        });
        printer.write(if is_bare { "" } else { ")" });
    }
}

impl Verifier<'_> {
    pub fn function_like(&self) -> Verdict {
        let (ir, op) = (self.ir, self.op);
        let function = ir
            .attribute(op, "function_type")
            .and_then(|ty| ty.as_type(ir)?.as_function(ir));
        let Some((inputs, results)) = function else {
            return self.fail("requires a function type in the attribute 'function_type'");
        };
        self.annotations("arg_attrs", "argument", inputs.len())?;
        self.annotations("res_attrs", "result", results.len())?;
        let &[body] = ir.regions(op) else {
            return self.fail("expects one region");
        };
        let Some(arguments) = ir.entry_block(body).map(|entry| ir.arguments(entry)) else {
            return Ok(());
        };
        if arguments.len() != inputs.len() {
            let count = inputs.len();
            return self.fail(format_args!(
                "entry block must have {count} arguments to match function signature"
            ));
        }
        for (index, (&argument, &input)) in arguments.iter().zip(inputs).enumerate() {
            if ir.type_of(argument) != input {
                let (found, wanted) = (ir.type_of(argument).display(ir), input.display(ir));
                return self.fail(format_args!(
                    "type of entry block argument #{index}('{found}') must match the type of the \
                     corresponding argument in function signature('{wanted}')"
                ));
            }
        }
        Ok(())
    }

    fn annotations(&self, name: &str, noun: &str, wanted: usize) -> Verdict {
        let ir = self.ir;
        let Some(list) = ir
            .attribute(self.op, name)
            .and_then(|list| list.as_array(ir))
        else {
            return Ok(());
        };
        if list.len() != wanted {
            return self.fail(format_args!(
                "expects {noun} attribute array to have the same number of elements as the number \
                 of function {noun}s, got {}, but expected {wanted}",
                list.len(),
            ));
        }
        for member in list {
            let Some(entries) = member.as_dictionary(ir) else {
                let found = member.display(ir);
                return self.fail(format_args!(
                    "expects {noun} attribute dictionary to be a DictionaryAttr, but got `{found}`"
                ));
            };
            if entries
                .iter()
                .any(|entry| !entry.name.as_bytes(ir).contains(&b'.'))
            {
                return self.fail(format_args!("{noun}s may only have dialect attributes"));
            }
        }
        Ok(())
    }
}
