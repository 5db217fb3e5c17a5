//! Reads the struct that a derive is applied to, and its `#[ods(...)]` attributes.

use proc_macro2::{Span, TokenStream};
use syn::meta::ParseNestedMeta;
use syn::parse::Parse;
use syn::punctuated::Punctuated;
use syn::{Data, DeriveInput, Expr, Fields, Ident, Lit, LitStr, Meta, Path, Token, Visibility};

/// Which derive is at work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Derive {
    Dialect,
    Op,
}

/// What the author wrote on and around the struct.
pub(crate) struct Options {
    pub(crate) name: Ident,
    pub(crate) visibility: Visibility,
    pub(crate) doc: String,
    /// The path of `ods-ir`.
    pub(crate) runtime: Path,
    pub(crate) spec: Option<LitStr>,
    pub(crate) inline: Option<LitStr>,
    pub(crate) ops: Vec<Path>,
    pub(crate) local_hooks: bool,
    pub(crate) dialect: Option<Path>,
    pub(crate) mnemonic: Option<LitStr>,
    pub(crate) traits: Option<TokenStream>,
}

impl Options {
    pub(crate) fn read(derive: Derive, input: TokenStream) -> syn::Result<Self> {
        let input: DeriveInput = syn::parse2(input)?;
        check_shape(derive, &input)?;
        let mut options = Self {
            doc: doc_comment(&input),
            name: input.ident,
            visibility: input.vis,
            runtime: syn::parse_quote!(::ods_ir),
            spec: None,
            inline: None,
            ops: Vec::new(),
            local_hooks: false,
            dialect: None,
            mnemonic: None,
            traits: None,
        };
        for attribute in input.attrs.iter().filter(|a| a.path().is_ident("ods")) {
            attribute.parse_nested_meta(|meta| options.read_key(derive, &meta))?;
        }
        Ok(options)
    }

    /// Where errors in the spec are reported: on stable Rust, a span cannot reach into its text.
    pub(crate) fn spec_span(&self) -> Span {
        let literal = self.spec.as_ref().or(self.inline.as_ref());
        literal.map_or(self.name.span(), LitStr::span)
    }

    fn read_key(&mut self, derive: Derive, meta: &ParseNestedMeta<'_>) -> syn::Result<()> {
        let key = meta.path.get_ident().map(Ident::to_string);
        match (derive, key.as_deref()) {
            (_, Some("crate")) => self.runtime = meta.value()?.parse()?,
            (_, Some("inline")) => set_once(&mut self.inline, meta.value()?.parse()?, meta)?,
            (Derive::Dialect, Some("spec")) => {
                set_once(&mut self.spec, meta.value()?.parse()?, meta)?;
            }
            (Derive::Dialect, Some("ops")) => {
                let list;
                syn::parenthesized!(list in meta.input);
                let ops: Punctuated<Path, Token![,]> =
                    list.parse_terminated(Path::parse, Token![,])?;
                self.ops.extend(ops);
            }
            (Derive::Dialect, Some("local_hooks")) => self.local_hooks = true,
            (Derive::Op, Some("dialect")) => {
                set_once(&mut self.dialect, meta.value()?.parse()?, meta)?;
            }
            (Derive::Op, Some("mnemonic")) => {
                set_once(&mut self.mnemonic, meta.value()?.parse()?, meta)?;
            }
            (Derive::Op, Some("traits")) => {
                let list;
                syn::parenthesized!(list in meta.input);
                set_once(&mut self.traits, list.parse()?, meta)?;
            }
            (Derive::Dialect, _) => {
                return Err(
                    meta.error("expected `spec`, `inline`, `ops`, `local_hooks` or `crate`")
                );
            }
            (Derive::Op, _) => {
                return Err(
                    meta.error("expected `dialect`, `inline`, `mnemonic`, `traits` or `crate`")
                );
            }
        }
        Ok(())
    }
}

fn set_once<T>(slot: &mut Option<T>, value: T, meta: &ParseNestedMeta<'_>) -> syn::Result<()> {
    match slot.replace(value) {
        Some(_) => Err(meta.error("this key is given twice")),
        None => Ok(()),
    }
}

fn check_shape(derive: Derive, input: &DeriveInput) -> syn::Result<()> {
    let fields = match &input.data {
        Data::Struct(data) if input.generics.params.is_empty() => Some(&data.fields),
        _ => None,
    };
    let name = &input.ident;
    let message = match (derive, fields) {
        (Derive::Dialect, Some(Fields::Unit)) => return Ok(()),
        (Derive::Op, Some(Fields::Unnamed(fields))) if fields.unnamed.len() == 1 => return Ok(()),
        (Derive::Dialect, _) => format!("a dialect is a unit struct: write `struct {name};`"),
        (Derive::Op, _) => format!("an op is a handle: write `struct {name}(ods_ir::OpId);`"),
    };
    Err(syn::Error::new(name.span(), message))
}

fn doc_comment(input: &DeriveInput) -> String {
    let lines = input.attrs.iter().filter_map(|attribute| {
        if let Meta::NameValue(pair) = &attribute.meta
            && pair.path.is_ident("doc")
            && let Expr::Lit(value) = &pair.value
            && let Lit::Str(line) = &value.lit
        {
            return Some(line.value());
        }
        None
    });
    lines.collect::<Vec<_>>().join("\n")
}
