//! Words the syntax errors that the grammar marks.
//!
//! Invariant: an item's head, a member and a case each get one error at most, for their first fault.

use super::words::{CONDITION_WORDS, ITEM_WORDS, member_words};
use super::{Node, Reader, Rule, is_identifier, is_member, scan};

/// What the grammar wanted where it took this rule, if the rule marks a fault.
fn expectation(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::unknown_item => "an item such as `op` or `type`",
        Rule::unknown_member => "a member such as `operand` or `format`",
        Rule::unknown_case => "the name of a case",
        Rule::unknown_literal => "one word or one mark between backticks",
        Rule::unknown_rest => "nothing more",
        Rule::no_end => "`;`",
        Rule::no_body => "`{` or `;`",
        Rule::no_cases => "`{`",
        Rule::no_comma => "`,` or `}`",
        Rule::no_name => "a name",
        Rule::no_variable => "a parameter such as `$x`",
        Rule::no_string => "a string",
        Rule::no_quote => "a closing `\"`",
        Rule::no_expr => "a name or a value",
        Rule::no_colon => "`:`",
        Rule::no_equals | Rule::no_comparison => "`=`",
        Rule::no_arrow => "`->`",
        Rule::unknown_rule => "`rule`, `type`, `keep` or `for`",
        Rule::no_rules => "`{`",
        Rule::no_end_of_block => "`;` or `}`",
        Rule::no_result => "a result",
        Rule::no_tree => "an op, a variable, `const`, `[` or `_`",
        Rule::no_in => "`in`",
        Rule::no_hook => "`hook`",
        Rule::no_double_arrow => "`=>`",
        Rule::no_question => "`?`",
        Rule::no_open => "`(`",
        Rule::no_angle => "`<`",
        Rule::no_close_angle => "`,` or `>`",
        Rule::no_close_paren => "`)`",
        Rule::no_close_bracket => "`,` or `]`",
        Rule::no_close_brace => "`}`",
        _ => return None,
    })
}

fn is_statement(rule: Rule) -> bool {
    use Rule::*;
    (is_member(rule) && rule != unknown_rest)
        || matches!(
            rule,
            dialect
                | use_item
                | block
                | enum_item
                | constraint
                | trait_item
                | interface
                | syntax
                | resource
                | pass_item
                | for_item
                | rule_item
                | type_rule
                | keep
                | function_item
                | unknown_rule
                | unknown_item
                | case
                | unknown_case
        )
}

/// How to say here what TableGen, or a guess, says with this word.
fn respelling(word: &str) -> Option<&'static str> {
    Some(match word {
        "summary" | "description" => "documentation is a `///` comment before the item",
        "arguments" | "ins" | "operands" => {
            "declare each on its own: `operand lhs: I32;`, `attr value: I32Attr;`"
        }
        "results" | "outs" => "declare each on its own: `result sum: I32;`",
        "regions" => "declare each on its own: `region body: SizedRegion<1>;`",
        "successors" => "declare each on its own: `successor dest;`",
        "parameters" | "parameter" => "declare each on its own: `param element: AnyType;`",
        "attribute" | "attributes" | "property" | "prop" => {
            "an op's attribute is declared as `attr value: I32Attr;`"
        }
        "assemblyFormat" | "hasCustomAssemblyFormat" => {
            "write `format`, then the elements without quotes"
        }
        "hasVerifier" | "genVerifyDecl" | "verifier" => "write `verify;`",
        "hasRegionVerifier" => "write `verify regions;`",
        "hasFolder" | "folder" => "write `fold;`",
        "hasCanonicalizer" | "hasCanonicalizeMethod" => "write `canonicalize;`",
        "mnemonic" => "the mnemonic is a string after the name: `type Chan \"chan\"`",
        "traits" => "traits follow the name: `op Add: Pure, Commutative`",
        "builders" | "extraClassDeclaration" => {
            "write methods in Rust, in an `impl` of the op's struct"
        }
        "def" => "a definition starts with its kind: `op Add: Pure { ... }`, `type Chan { ... }`",
        "class" | "multiclass" => "what ops share goes in a `template`",
        "include" | "import" => {
            "another dialect comes in by its Rust path: `use crate::demo::Demo;`"
        }
        _ => return None,
    })
}

impl Reader<'_> {
    pub(super) fn report_faults(&mut self, root: Node<'_>) {
        let (mut statement, mut start) = (Rule::file, 0);
        let mut item_start = 0;
        let mut reported = false;
        for node in root.into_inner().flatten() {
            let rule = node.as_rule();
            if is_statement(rule) {
                (statement, start, reported) = (rule, node.as_span().start(), false);
                if matches!(rule, Rule::block | Rule::enum_item | Rule::pass_item) {
                    item_start = start;
                }
            }
            let Some(expected) = expectation(rule) else {
                continue;
            };
            let offset = node.as_span().start();
            // Where only a closing mark is missing, what was read stands.
            let closer = matches!(
                rule,
                Rule::no_end | Rule::no_close_brace | Rule::no_comma | Rule::no_body
            );
            if !(closer && node.as_str().is_empty()) {
                self.faults.push(offset);
            }
            if std::mem::replace(&mut reported, true) {
                continue;
            }
            if rule == Rule::no_close_brace {
                self.report_open_body(item_start, offset);
            } else {
                self.report_fault(&node, expected, statement, start);
            }
        }
    }

    /// The end of the last token between two offsets.
    fn last_token_end(&self, start: usize, end: usize) -> usize {
        let last = scan::tokens(&self.text[start..end]).last();
        start + last.map_or(0, |(offset, token)| offset + token.len())
    }

    fn report_open_body(&mut self, item_start: usize, offset: usize) {
        let end = self.last_token_end(item_start, offset);
        let open = scan::tokens(&self.text[item_start..offset]).find(|(_, token)| *token == "{");
        let open = open.map(|(at, _)| self.range(item_start + at, item_start + at + 1));
        let report = self.sink.error(self.range(end, end), "expected `}`");
        if let Some(open) = open {
            report.label(open, "this is never closed");
        }
    }

    fn report_fault(&mut self, node: &Node<'_>, expected: &str, statement: Rule, start: usize) {
        let (text, rule, offset) = (self.text, node.as_rule(), node.as_span().start());
        let rest = &text[offset..];
        let previous_end = self.last_token_end(start, offset);
        let after_previous = self.range(previous_end, previous_end);
        let is_doc = rest.starts_with("///") || rest.starts_with("//!");
        let found = scan::tokens(rest).next();
        let (at, found) = found.map_or((text.len(), ""), |(at, token)| (offset + at, token));
        let here = self.range(at, at + found.len());
        let on_new_line = text[previous_end..at].contains('\n');
        let nothing_skipped = scan::tokens(node.as_str()).next().is_none();
        let ends_early = match rule {
            Rule::no_end | Rule::no_body | Rule::no_comma => {
                nothing_skipped || on_new_line && is_identifier(found)
            }
            _ => found.is_empty(),
        };
        if rule == Rule::no_quote {
            let quote = scan::tokens(&text[start..offset])
                .last()
                .map_or(start, |(at, _)| start + at);
            self.sink.error(
                self.range(quote, offset),
                "this string has no closing `\"` on its line",
            );
            return;
        }
        if rule == Rule::unknown_literal {
            self.sink
                .error(here, format!("expected {expected}"))
                .help("close each literal: `,` `to` `(`");
            return;
        }
        if is_doc && !(nothing_skipped && ends_early) {
            let span = self.range(offset, offset + 3);
            self.sink
                .error(
                    span,
                    "a doc comment goes before an item, a member or a case",
                )
                .help("other comments start with `//`");
            return;
        }
        if ends_early {
            self.sink
                .error(after_previous, format!("expected {expected}"));
            return;
        }
        let shown = match found.chars().next() {
            Some('"') => "a string".to_owned(),
            Some('`') => format!("the literal {found}"),
            Some(c) if !c.is_ascii_graphic() && !c.is_alphanumeric() => {
                format!("the character U+{:04X}", u32::from(c))
            }
            _ => format!("`{found}`"),
        };
        let in_format = matches!(statement, Rule::format | Rule::syntax);
        let is_closer = matches!(rule, Rule::no_end | Rule::no_close_paren);
        let in_conditions =
            scan::words(&text[start..offset]).any(|word| CONDITION_WORDS.contains(&word));
        let second_word = scan::words(&text[start..offset]).nth(1).unwrap_or_default();
        let report = self
            .sink
            .error(here, format!("expected {expected}, found {shown}"));
        let help = match (rule, found) {
            _ if rest.starts_with("/*") || found == "#" => "comments start with `//`",
            (_, _) if !found.is_ascii() && !found.starts_with(['"', '`']) => {
                "names are made of ASCII letters, digits and `_`"
            }
            (Rule::unknown_item, _) if member_words().contains(&found) => {
                "a member goes between the braces of an op, type or attribute"
            }
            (Rule::unknown_item | Rule::unknown_member, _) => {
                let words = if rule == Rule::unknown_item {
                    ITEM_WORDS.to_vec()
                } else {
                    member_words()
                };
                match respelling(found) {
                    Some(help) => help,
                    None => {
                        report.suggest(found, words);
                        return;
                    }
                }
            }
            (Rule::no_result, _) => "the last expression of a block is its result, and has no `;`",
            (Rule::no_colon, "=") if statement == Rule::let_member => respelling(second_word)
                .unwrap_or("a type variable is declared as `let T: AnyType;`"),
            (Rule::no_colon, _) if statement == Rule::field => {
                "a field is declared as `operand name: Constraint;`"
            }
            (Rule::no_name, _) if found.starts_with('$') => {
                "a name has a `$` only where a format or a rule uses it"
            }
            (Rule::no_body, _) if found.starts_with('"') => {
                "the mnemonic comes right after the name: `op Add \"add\": Pure`"
            }
            (Rule::no_body, _) => {
                "traits follow a `:` and are joined by `,`: `op Add: Pure, Commutative`"
            }
            (Rule::no_end, "|") if in_format => {
                "alternatives, and flags joined by `|`, go in parentheses"
            }
            (_, ";" | "}") => return,
            _ if in_format && is_closer && in_conditions => {
                "conditions are joined by `,`, and come after all elements"
            }
            _ if in_format && is_closer && found.starts_with('"') => {
                "a format is written without quotes, and its literals between backticks"
            }
            (_, "?") if in_format && is_closer => {
                "what is optional goes in a group with an anchor: ($x^)?"
            }
            (_, "^") if in_format && is_closer => {
                "`^` follows the one element that decides whether its group prints"
            }
            (_, "$") => "a field's name follows the `$` at once: `$lhs`",
            (_, ")") => return,
            _ if in_format && is_closer => "punctuation that the op prints goes between backticks",
            _ => return,
        };
        report.help(help);
    }
}
