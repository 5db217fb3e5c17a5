//! Puts together the whole output of a derive whose spec is correct.

use ods_spec::lower;
use ods_spec::model::Dialect;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Path;

use crate::api::parametric::Sort;
use crate::emitter::{Code, Emitter, index};
use crate::options::Options;
use crate::program::definition_name;

fn emitter<'a>(options: &'a Options, dialect: &'a Dialect, root: Option<&Path>) -> Emitter<'a> {
    Emitter {
        dialect,
        root: root.map_or(options.name.to_token_stream(), Path::to_token_stream),
        beside_items: root.is_none(),
        visibility: &options.visibility,
        runtime: &options.runtime,
        used: Default::default(),
    }
}

/// The output of `#[derive(Dialect)]`. `uses` are the structs of the dialects that it uses.
pub(crate) fn dialect(
    options: &Options,
    dialect: &Dialect,
    uses: &[Path],
    text: &str,
) -> TokenStream {
    let emitter = emitter(options, dialect, None);
    let (types, attributes) = (dialect.types.iter(), dialect.attributes.iter());
    let parts = (types.map(|item| emitter.parametric(item, Sort::Type)))
        .chain(attributes.map(|item| emitter.parametric(item, Sort::Attribute)))
        .chain(dialect.enums.iter().map(|item| emitter.enumeration(item)))
        .chain(
            dialect
                .constraints
                .iter()
                .map(|item| emitter.constraint(item)),
        )
        .chain(
            dialect
                .traits
                .iter()
                .map(|item| emitter.declared_trait(item)),
        )
        .chain(
            dialect
                .custom_directives
                .iter()
                .map(|name| emitter.custom_directive(name)),
        )
        .chain(dialect.ops.iter().map(|op| emitter.op(op)))
        .chain(
            dialect
                .rule_sets
                .iter()
                .enumerate()
                .map(|(at, set)| emitter.pass(at, set)),
        )
        .chain(
            dialect
                .rule_hooks
                .iter()
                .map(|hook| emitter.rule_hook(hook)),
        );
    let mut code = Code::default();
    parts.for_each(|part| code.append(part));
    code.hidden
        .extend([registration(&emitter, options, uses, text), emitter.links()]);
    emitter.wrap(code)
}

fn registration(
    emitter: &Emitter<'_>,
    options: &Options,
    uses: &[Path],
    text: &str,
) -> TokenStream {
    let (root, name, listed) = (&options.name, &emitter.dialect.name, &options.ops);
    let own = emitter.dialect.ops.iter().map(definition_name);
    let program = emitter.data(&lower::dialect(emitter.dialect));
    let hooks = emitter
        .dialect
        .rule_hooks
        .iter()
        .map(|hook| emitter.rule_hook_entry(hook));
    let positions = (0..uses.len()).map(index);
    let local_hooks = options.local_hooks;
    quote! {
        static __ods_dialect: rt::DialectDefinition = rt::DialectDefinition {
            program: #program,
            ops: __ods::List::Static(&[
                #(rt::Shared::Static(&#own),)*
                #(rt::Shared::Static(<#listed as rt::OpOf<#root>>::DEFINITION),)*
            ]),
            links: rt::Shared::Static(&__ods_links),
            uses: __ods::List::Static(&[#(rt::Use::Compiled(<#uses as rt::Dialect>::definition)),*]),
            rule_hooks: &[#(#hooks),*],
            has_local_hooks: #local_hooks,
            spec: __ods::Text::Borrowed(<#root as rt::Dialect>::SPEC),
            path: rt::Some(__ods::Text::Borrowed(::core::concat!(::core::module_path!(), "::", ::core::stringify!(#root)))),
        };
        impl rt::Dialect for #root {
            const NAME: &'static rt::str = #name;
            const SPEC: &'static rt::str = #text;
            fn definition() -> &'static rt::DialectDefinition { &__ods_dialect }
        }
        #(impl rt::Used<#positions> for #root { type Dialect = #uses; })*
        #(impl rt::HasOp<#listed> for #root {})*
    }
}

/// The output of `#[derive(Op)]`, for the one op in `dialect`, whose struct is `root`.
pub(crate) fn single_op(options: &Options, root: &Path, dialect: &Dialect) -> TokenStream {
    let (emitter, op) = (emitter(options, dialect, Some(root)), &dialect.ops[0]);
    let (handle, definition) = (&options.name, definition_name(op));
    let mut hidden = emitter.op_on(op, handle);
    hidden.extend(emitter.links());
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
