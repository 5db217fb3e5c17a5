//! The words that the grammar and the checker give a meaning.

/// What starts an item.
pub(crate) const ITEM_WORDS: &[&str] = &[
    "op",
    "type",
    "attribute",
    "enum",
    "flags",
    "constraint",
    "trait",
    "interface",
    "template",
    "syntax",
    "use",
    "dialect",
    "partial",
    "predicate",
    "resource",
    "rule",
    "pass",
    "conversion",
    "function",
];

/// The words inside rules and passes.
pub(crate) const RULE_WORDS: &[&str] = &["for", "in", "from", "keep", "const", "as"];

/// What starts a field.
const FIELD_WORDS: &[&str] = &[
    "operand",
    "result",
    "attr",
    "region",
    "successor",
    "param",
    "discardable",
];

/// What starts any other member. One of these ends a format that lacks its `;`.
const STATEMENT_WORDS: &[&str] = &[
    "let",
    "require",
    "infer",
    "format",
    "verify",
    "fold",
    "canonicalize",
    "names",
    "opaque",
];

/// What starts a member that says what an op means. A `syntax` may have such a name.
const MEANING_WORDS: &[&str] = &[
    "effects",
    "call",
    "flow",
    "unchecked",
    "speculate",
    "choose",
];

/// What starts the conditions of a format's branch.
pub(crate) const CONDITION_WORDS: &[&str] = &["where", "when"];

/// The directives that have a grammar of their own.
const STRUCTURED_DIRECTIVES: &[&str] = &["oilist", "each", "custom"];

/// The directives that are written as a name or a call.
pub(crate) const DIRECTIVES: &[&str] = &[
    "attr-dict",
    "attr-dict-with-keyword",
    "prop-dict",
    "operands",
    "results",
    "regions",
    "successors",
    "params",
    "type",
    "qualified",
    "functional-type",
    "ref",
    "struct",
    "unsigned",
    "keyword",
    "hex",
    "dimensions",
    "inner",
    "terminated",
    "wrapped",
    "arg",
    "typed",
    "located",
    "take",
    "signature",
    "mixed",
];

/// The directives that a `syntax` of the same name hides, so that a spec which has one still opens.
pub(crate) const UNRESERVED_DIRECTIVES: &[&str] = &[
    "applies",
    "paired",
    "shadowed",
    "word",
    "quoted",
    "bare",
    "with-operands",
    "subscripts",
    "lower-bound",
    "upper-bound",
    "bounds",
    "args",
    "filled",
    "explicit",
    "dict",
    "elements",
    "cases",
    "inline-region",
];

/// What starts a member.
pub(crate) fn member_words() -> Vec<&'static str> {
    [FIELD_WORDS, STATEMENT_WORDS, MEANING_WORDS].concat()
}

/// Every directive.
pub(crate) fn all_directives() -> Vec<&'static str> {
    [DIRECTIVES, UNRESERVED_DIRECTIVES, STRUCTURED_DIRECTIVES].concat()
}

/// The words that can stand in a format.
pub(crate) fn format_words() -> Vec<&'static str> {
    [&all_directives(), CONDITION_WORDS].concat()
}

/// Whether a format would take the word for something other than the name of a `syntax`.
pub(crate) fn is_reserved_in_formats(word: &str) -> bool {
    format_words().contains(&word) && !UNRESERVED_DIRECTIVES.contains(&word)
        || STATEMENT_WORDS.contains(&word)
}
