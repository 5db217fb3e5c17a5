//! Emits the table of fields through which the runtime reads an op, type or attribute.

use ods_spec::model::{
    Arity, AttributeField, Format, Literal, Op, Place, Repr, Rule, Sizes, TraitUse, ValueField,
};
use proc_macro2::TokenStream;
use quote::quote;

use super::{Emitter, option, slice};

/// The attributes that are properties, in the order of their slots: by name, as they print.
fn properties(op: &Op) -> Vec<&AttributeField> {
    let stored = op.attributes.iter();
    let mut stored: Vec<_> = stored.filter(|a| a.place != Place::Discardable).collect();
    stored.sort_by_key(|attribute| &attribute.name.text);
    stored
}

impl Emitter<'_> {
    pub(super) fn op_layout(&self, op: &Op, conditions: Vec<TokenStream>) -> TokenStream {
        let mut fields = Vec::new();
        let mut list = |name: TokenStream, members: Vec<TokenStream>| {
            if !members.is_empty() {
                fields.push(quote!(#name: &[#(#members),*]));
            }
        };
        let values = |fields: &[ValueField], sizes| {
            let fields_at = fields.iter().enumerate();
            fields_at
                .map(|(at, field)| self.value_field(field, &position(fields, sizes, at)))
                .collect()
        };
        list(quote!(operands), values(&op.operands, op.operand_sizes));
        list(quote!(results), values(&op.results, op.result_sizes));

        let properties = properties(op);
        let attributes = op.attributes.iter().enumerate().map(|(at, attribute)| {
            let slot = properties.iter().position(|p| std::ptr::eq(*p, attribute));
            self.attribute_field(attribute, slot, is_elided(op.format.as_ref(), at))
        });
        list(quote!(attributes), attributes.collect());

        let regions = op.regions.iter().map(|region| {
            let (name, variadic) = (&region.name.text, region.variadic);
            let (least, most) = (region.blocks.0, option(region.blocks.1));
            let description = &region.description;
            quote!(rt::RegionField {
                name: #name,
                variadic: #variadic,
                blocks: (#least, #most),
                description: #description,
            })
        });
        list(quote!(regions), regions.collect());

        let successors = op.successors.iter().map(|successor| {
            let (variadic, forwards) = (successor.variadic, option(successor.forwards));
            quote!(rt::SuccessorField { variadic: #variadic, forwards: #forwards })
        });
        list(quote!(successors), successors.collect());

        let (mut required, mut infer_rules) = (Vec::new(), Vec::new());
        for rule in &op.rules {
            match rule {
                Rule::Require(test, text) => required.push(self.worded_test(test, text)),
                Rule::Infer(derivation) => infer_rules.push(self.derivation(derivation)),
            }
        }
        list(quote!(required), required);
        list(quote!(infer_rules), infer_rules);
        list(quote!(conditions), conditions);

        let inferred = op.inferred_results.iter();
        list(
            quote!(inferred),
            inferred.map(|d| self.derivation(d)).collect(),
        );

        if let Sizes::Stored(at) = op.operand_sizes {
            fields.push(quote!(operand_sizes: rt::Some(#at)));
        }
        if let Sizes::Stored(at) = op.result_sizes {
            fields.push(quote!(result_sizes: rt::Some(#at)));
        }
        let mut parents = op.traits.iter().filter_map(|used| match used {
            TraitUse::HasParent(names) => Some(slice(names)),
            _ => None,
        });
        fields.extend(parents.next().map(|names| quote!(parents: #names)));
        fields.extend(implicit_terminator(op).map(|name| quote!(terminator: rt::Some(#name))));
        if op.format.as_ref().is_some_and(has_property_dictionary) {
            fields.push(quote!(property_dictionary: true));
        }
        quote!(rt::Layout { #(#fields,)* ..rt::Layout::EMPTY })
    }

    /// The properties as the core of the runtime stores them.
    pub(super) fn properties(&self, op: &Op) -> TokenStream {
        // As in MLIR, sizes that are not written are zeros, which the verifier then adds up.
        let sides = [
            (op.operand_sizes, op.operands.len()),
            (op.result_sizes, op.results.len()),
        ];
        let zeros = |attribute: &AttributeField| {
            sides.iter().find_map(|&(sizes, fields)| match sizes {
                Sizes::Stored(at) if std::ptr::eq(&op.attributes[at], attribute) => {
                    Some(Literal::DenseArray("i32", vec![0; fields]))
                }
                _ => None,
            })
        };
        slice(properties(op).into_iter().map(|attribute| {
            let name = &attribute.name.text;
            let storage = self.attribute_test(&attribute.constraint.storage);
            let default = attribute.default.clone().filter(|_| !attribute.optional);
            let default = option(default.or_else(|| zeros(attribute)).map(|literal| {
                let literal = self.literal(&literal);
                quote!(|context| #literal.build(context))
            }));
            quote!(rt::PropertyDefinition {
                name: #name,
                storage: |context, attribute| #storage.accepts(context, attribute),
                default: #default,
            })
        }))
    }

    pub(super) fn parameter_layout(
        &self,
        parameters: &[AttributeField],
        conditions: Vec<TokenStream>,
    ) -> TokenStream {
        let parameters = parameters.iter().enumerate();
        let parameters = slice(parameters.map(|(at, p)| self.attribute_field(p, Some(at), true)));
        let conditions = slice(conditions);
        quote!(rt::Layout { attributes: #parameters, conditions: #conditions, ..rt::Layout::EMPTY })
    }

    fn value_field(&self, field: &ValueField, position: &TokenStream) -> TokenStream {
        let (name, description) = (&field.name.text, &field.constraint.description);
        let test = self.type_test(&field.constraint.test);
        let arity = match field.arity {
            Arity::Single => quote!(Single),
            Arity::Optional => quote!(Optional),
            Arity::Variadic => quote!(Variadic),
            Arity::Groups(sizes) => quote!(Groups(#sizes)),
        };
        quote!(rt::ValueField {
            position: rt::Position::#position,
            name: #name,
            arity: rt::Arity::#arity,
            test: #test,
            description: #description,
        })
    }

    fn attribute_field(
        &self,
        field: &AttributeField,
        slot: Option<usize>,
        elided: bool,
    ) -> TokenStream {
        let (name, description) = (&field.name.text, &field.constraint.description);
        let test = self.attribute_test(&field.constraint.test);
        let default = option(field.default.as_ref().map(|literal| self.literal(literal)));
        let (slot, optional) = (option(slot), field.optional);
        let sizes = field.place == Place::Sizes;
        let list = matches!(field.constraint.repr, Repr::List(_));
        quote!(rt::AttributeField {
            name: #name,
            test: #test,
            description: #description,
            slot: #slot,
            optional: #optional,
            default: #default,
            sizes: #sizes,
            list: #list,
            elided: #elided,
        })
    }
}

fn position(fields: &[ValueField], sizes: Sizes, at: usize) -> TokenStream {
    let are_single = |fields: &[ValueField]| fields.iter().all(|f| f.arity == Arity::Single);
    let after = fields.len() - at - 1;
    match (
        are_single(&fields[..at]),
        fields[at].arity,
        are_single(&fields[at + 1..]),
    ) {
        _ if sizes != Sizes::Shared => quote!(Varies),
        (true, Arity::Single, _) => quote!(FromStart(#at)),
        (_, Arity::Single, true) => quote!(FromEnd(#after)),
        (true, _, true) => quote!(Between(#at, #after)),
        _ => quote!(Varies),
    }
}

pub(super) fn implicit_terminator(op: &Op) -> Option<&str> {
    op.traits.iter().find_map(|used| match used {
        TraitUse::ImplicitTerminator(name) => Some(name.as_str()),
        _ => None,
    })
}

fn is_elided(format: Option<&Format>, attribute: usize) -> bool {
    format.is_some_and(|format| format.elided.contains(&attribute))
}

fn has_property_dictionary(format: &Format) -> bool {
    let mut elements = format.root.elements.iter();
    elements.any(|element| matches!(element, ods_spec::model::Element::PropertyDictionary))
}
