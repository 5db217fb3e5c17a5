//! The words of the spec language, so that tests can hold the reference and the editors' grammar to them.

use crate::model::VariableKind;
use crate::syntax::words::{self, CONDITION_WORDS, ITEM_WORDS};
use crate::{check, rules};

/// The words that start an item or a member, or have a meaning inside one.
pub fn keywords() -> Vec<&'static str> {
    [
        ITEM_WORDS,
        &words::member_words(),
        &["hook", "for", "is", "separator", "expanded"],
        CONDITION_WORDS,
        words::RULE_WORDS,
    ]
    .concat()
}

/// The words that start an item.
pub fn item_words() -> Vec<&'static str> {
    ITEM_WORDS.to_vec()
}

/// The words that start a member.
pub fn member_words() -> Vec<&'static str> {
    words::member_words()
}

/// The built-in traits of ops.
pub fn traits() -> Vec<&'static str> {
    check::traits::builtin_names().collect()
}

/// The built-in constraints on types and attributes.
pub fn constraints() -> Vec<&'static str> {
    check::constraints::builtin::names().to_vec()
}

/// The functions of terms and numbers.
pub fn functions() -> Vec<&'static str> {
    check::terms::functions().map(|(name, _)| name).collect()
}

/// The directives of formats.
pub fn directives() -> Vec<&'static str> {
    words::all_directives()
}

/// The functions that only rules have.
pub fn rule_functions() -> Vec<&'static str> {
    rules::FUNCTIONS.to_vec()
}

/// The numbers that `const` knows by name.
pub fn named_numbers() -> Vec<&'static str> {
    rules::NAMED_NUMBERS.map(|(name, _)| name).to_vec()
}

/// What a `function` can take.
pub fn function_parameter_kinds() -> Vec<&'static str> {
    VariableKind::NAMED.map(|(name, _)| name).to_vec()
}

/// What a `trait` can take.
pub fn trait_parameter_kinds() -> Vec<&'static str> {
    check::traits::PARAMETER_KINDS
        .map(|(name, _)| name)
        .to_vec()
}
