//! The pieces of syntax whose reading and writing are best kept side by side.

mod affine;
pub(super) mod cases;
pub(super) mod custom;
mod implied;
mod reductions;
mod regions;
mod signature;
mod sizes;
pub(super) mod spelling;

/// Calls the method of a parser or printer that has a directive's name, as compiled code would.
macro_rules! run_directive {
    ($form:expr, $directive:expr) => {
        match *$directive {
            Directive::Operands(field, ref length) => $form.operands(field, length),
            Directive::Types(field, ref length) => $form.types(field, length),
            Directive::StrippedType(field, item) => $form.stripped_type(field, item),
            Directive::FunctionalType(inputs, results) => $form.functional_type(inputs, results),
            Directive::Attribute(index, ref spelling) => $form.attribute(index, spelling),
            Directive::List(index, ref spelling, ref length) => $form.list(index, spelling, length),
            Directive::NamedEntries(ref entries, bare) => $form.named_entries(entries, bare),
            Directive::Mixed(operand, index) => $form.mixed(operand, index),
            Directive::SizesAndElement(sizes, element) => $form.sizes_and_element(sizes, element),
            Directive::Dictionary(keyword) => $form.dictionary(keyword),
            Directive::Properties => $form.properties(),
            Directive::Regions(index, ref length, all) => $form.regions(index, length, all),
            Directive::Applies(index, ref ty) => $form.applies(index, ty),
            Directive::Paired(index) => $form.paired(index),
            Directive::Shadowed(index, source) => $form.shadowed(index, source),
            Directive::Word(ref parts) => $form.word(parts),
            Directive::Wrapped(index) => $form.wrapped(index),
            Directive::Successors(index, ref length) => $form.successors(index, length),
            Directive::Argument(ref argument) => $form.argument(argument),
            Directive::Signature(signature) => $form.signature(signature),
            Directive::Affine(form, map, operand) => $form.affine(form, map, operand),
            Directive::Bounds(bounds) => $form.bounds(bounds),
            Directive::Arguments(ref argument, list) => $form.arguments(argument, list),
            Directive::Filled(index, value, like) => $form.filled(index, value, like),
            Directive::Explicit(index) => $form.explicit(index),
            Directive::Entries(ref entries) => $form.entries(entries),
            Directive::Elements(index, ty) => $form.elements(index, ty),
            Directive::Cases(values, regions) => $form.cases(values, regions),
            Directive::InlineRegion(index) => $form.inline_region(index),
            Directive::Custom(hook, ref fields) => $form.custom(hook, fields),
        }
    };
}

pub(super) use run_directive;
