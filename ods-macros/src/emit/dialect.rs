//! Emits the whole output of a derive whose spec is correct.

use ods_spec::model::{Dialect, Op, Parametric};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Path;

use super::op::definition_name;
use super::parametric::{Sort, form_name};
use super::{Code, Emitter, index, slice};
use crate::options::Options;

/// The output of `#[derive(Dialect)]`. `uses` are the structs of the dialects that it uses.
pub(crate) fn dialect(
    options: &Options,
    dialect: &Dialect,
    uses: &[Path],
    text: &str,
) -> TokenStream {
    let emitter = Emitter {
        namespace: &dialect.name,
        root: options.name.to_token_stream(),
        beside_items: true,
        visibility: &options.visibility,
        runtime: &options.runtime,
    };
    let e = &emitter;
    let parts = (dialect
        .types
        .iter()
        .map(|item| e.parametric(item, Sort::Type)))
    .chain(
        dialect
            .attributes
            .iter()
            .map(|item| e.parametric(item, Sort::Attribute)),
    )
    .chain(dialect.enums.iter().map(|item| e.enumeration(item)))
    .chain(dialect.constraints.iter().map(|item| e.constraint(item)))
    .chain(dialect.traits.iter().map(|item| e.declared_trait(item)))
    .chain(
        dialect
            .custom_directives
            .iter()
            .map(|name| e.custom_directive(name)),
    )
    .chain(dialect.ops.iter().map(|op| e.op(op)));
    let mut code = Code::default();
    parts.for_each(|part| code.append(part));
    code.hidden
        .extend(registration(options, dialect, uses, text));
    emitter.wrap(code)
}

fn registration(options: &Options, dialect: &Dialect, uses: &[Path], text: &str) -> TokenStream {
    let (root, name, partial) = (&options.name, &dialect.name, dialect.partial);
    let own_ops = dialect
        .ops
        .iter()
        .map(definition_name)
        .map(|op| quote!(&#op));
    let listed_ops = options
        .ops
        .iter()
        .map(|op| quote!(<#op as rt::OpOf<#root>>::DEFINITION));
    let ops = slice(own_ops.chain(listed_ops));
    let forms = |items: &[Parametric]| {
        slice(
            items
                .iter()
                .map(form_name)
                .map(|form| quote!(&#form.definition)),
        )
    };
    let (types, attributes) = (forms(&dialect.types), forms(&dialect.attributes));
    let steps = (0..uses.len()).map(index);
    let listed = &options.ops;
    quote! {
        static __ods_dialect: rt::DialectDefinition = rt::DialectDefinition {
            name: #name,
            ops: #ops,
            types: #types,
            attributes: #attributes,
            dependencies: &[#(<#uses as rt::Dialect>::definition),*],
            partial: #partial,
            materialize_constant: rt::Some(|builder, value, ty| {
                rt::materialize_constant(&__ods_dialect, builder, value, ty)
            }),
        };
        impl rt::Dialect for #root {
            const NAME: &'static rt::str = #name;
            const SPEC: &'static rt::str = #text;
            fn definition() -> &'static rt::DialectDefinition { &__ods_dialect }
        }
        #(impl rt::Used<#steps> for #root { type Dialect = #uses; })*
        #(impl rt::HasOp<#listed> for #root {})*
    }
}

/// The output of `#[derive(Op)]`, for an op of the dialect whose struct is `root`.
pub(crate) fn single_op(options: &Options, root: &Path, namespace: &str, op: &Op) -> TokenStream {
    let emitter = Emitter {
        namespace,
        root: root.to_token_stream(),
        beside_items: false,
        visibility: &options.visibility,
        runtime: &options.runtime,
    };
    let (handle, definition) = (&options.name, definition_name(op));
    let mut hidden = emitter.op_on(op, handle);
    hidden.extend(quote! {
        impl rt::OpOf<#root> for #handle {
            const DEFINITION: &'static rt::OpDefinition = &#definition;
        }
        rt::assert_listed::<#root, #handle>();
    });
    emitter.wrap(Code {
        declarations: TokenStream::new(),
        hidden,
    })
}
