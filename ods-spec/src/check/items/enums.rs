//! Checks enums and flags.
//!
//! Invariant: cases differ in name and keyword, and in value unless a flag is written as another.
//! Every value fits the width, and a group of flags is made of bits that are flags themselves.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use crate::check::world::World;
use crate::model::{Case, Enum, Token};
use crate::resolve::names::{self, Claims};
use crate::resolve::specs::Id;
use crate::sink::Sink;
use crate::syntax::ast::{self, Expr, ExprKind, Item, ItemKind, Name};

/// An enum, with what messages call an attribute of it.
pub(crate) struct Enumeration {
    pub model: Enum,
    pub description: String,
    pub keywords: HashSet<String>,
    /// Whether some value prints as a string.
    pub needs_quotes: bool,
    /// Answers about all its keywords at once, each kept from when a format first asked.
    pub overlaps: RefCell<HashMap<Token, bool>>,
}

/// From this many cases on, a message names the enum and not each value.
const MANY_CASES: usize = 64;

pub(crate) fn enumeration<'w>(
    world: &'w World,
    sink: &mut Sink,
    id: Id,
) -> Option<&'w Enumeration> {
    let item = world.item(id);
    let ItemKind::Enum {
        flags,
        separator,
        expanded,
        cases,
    } = &item.kind
    else {
        return None;
    };
    world.once(
        sink,
        id,
        item.name.span,
        |state| &state.enumeration,
        |sink| {
            let errors = sink.count();
            let width = width(sink, item).unwrap_or(64);
            let separator = check_separator(sink, *flags, separator.as_ref());
            if let (Some(span), false) = (expanded, flags) {
                sink.error(*span, "only `flags` can be `expanded`");
            }
            let mut checker = Cases::new(item, *flags, width);
            cases.iter().for_each(|case| checker.add(sink, case));
            if cases.is_empty() && !item.damaged {
                sink.error(item.name.span, format!("`{}` has no cases", item.name));
            }
            if !checker.uncertain {
                checker.check_groups(sink, cases);
            }
            let values: Vec<_> = checker
                .cases
                .iter()
                .map(|case| case.value.to_string())
                .collect();
            let description = match &item.text {
                Some(text) => text.text.clone(),
                None if *flags => format!(
                    "{width}-bit signless integer attribute of {} flags",
                    item.name
                ),
                None if values.len() >= MANY_CASES => format!(
                    "allowed {width}-bit signless integer cases of {}",
                    item.name
                ),
                None => format!(
                    "allowed {width}-bit signless integer cases: {}",
                    values.join(", ")
                ),
            };
            let keywords = checker
                .cases
                .iter()
                .map(|case| case.keyword.clone())
                .collect();
            // Flags with no case for the empty set print it as `""`.
            let needs_quotes = *flags && checker.cases.iter().all(|case| case.value != 0)
                || checker
                    .cases
                    .iter()
                    .any(|case| !names::is_bare_word(&case.keyword));
            let model = Enum {
                item: world.item_ref(id),
                doc: item.doc.clone(),
                width,
                separator,
                expanded: expanded.is_some(),
                cases: checker.cases,
            };
            (sink.count() == errors && !checker.uncertain).then_some(Enumeration {
                model,
                description,
                keywords,
                needs_quotes,
                overlaps: RefCell::default(),
            })
        },
    )
}

fn width(sink: &mut Sink, item: &Item) -> Option<u32> {
    let Some(written) = item.traits.last() else {
        return Some(32);
    };
    let width = match written.applied() {
        Some((
            "I",
            [
                Expr {
                    kind: ExprKind::Integer(width),
                    ..
                },
            ],
        )) => u32::try_from(*width).ok(),
        Some((name, [])) => name
            .strip_prefix('I')
            .and_then(|digits| digits.parse().ok()),
        _ => None,
    };
    let width = width.filter(|width| (1..=64).contains(width) && item.traits.len() == 1);
    if width.is_none() {
        sink.error(
            written.span,
            format!("`{}` cannot be stored as `{written}`", item.name),
        )
        .help("write one signless integer of at most 64 bits, such as `I32` or `I64`");
    }
    width
}

/// What is printed between two flags.
fn check_separator(sink: &mut Sink, flags: bool, written: Option<&Name>) -> Option<String> {
    match written {
        Some(text) if !flags => _ = sink.error(text.span, "only `flags` have a separator"),
        Some(text) if !matches!(text.text.trim_matches(' '), "," | "|") => {
            sink.error(text.span, format!("{:?} cannot separate flags", text.text))
                .help("write \",\" or \"|\", with any spaces around it");
        }
        _ => {}
    }
    flags.then(|| written.map_or("|", |text| &text.text).to_owned())
}

struct Cases<'a> {
    item: &'a Item,
    flags: bool,
    width: u32,
    cases: Vec<Case>,
    /// The value of the next case that gives none.
    next: u128,
    /// Whether a value is unknown, so that those after it may be wrong.
    uncertain: bool,
    /// The names, Rust names, keywords and values so far.
    claims: [Claims; 4],
}

impl<'a> Cases<'a> {
    fn new(item: &'a Item, flags: bool, width: u32) -> Self {
        Cases {
            item,
            flags,
            width,
            cases: Vec::new(),
            next: flags.into(),
            uncertain: item.damaged,
            claims: Default::default(),
        }
    }

    fn add(&mut self, sink: &mut Sink, case: &ast::Case) {
        let name = &case.name;
        let value = self.value(sink, case);
        self.uncertain |= value.is_none();
        let value = value.unwrap_or(0);
        self.next = if self.flags {
            self.next.max((u128::from(value) + 1).next_power_of_two())
        } else {
            u128::from(value) + 1
        };
        let rust_name = if self.flags {
            names::constant(&name.text)
        } else {
            names::camel(&name.text)
        };
        let keyword = case
            .keyword
            .as_ref()
            .map_or_else(|| names::snake(&name.text), |text| text.text.clone());
        let keyword_span = case.keyword.as_ref().unwrap_or(name).span;
        let is_alias = self.flags && case.value.as_ref().is_some_and(|v| v.word().is_some());
        let [texts, rust, keywords, values] = &mut self.claims;
        if let Some(first) = texts.claim(name.text.clone(), name) {
            sink.error(name.span, format!("`{name}` is declared twice"))
                .label(first.span, "first declared here");
        } else if rust_name == "ALL" && !self.flags {
            sink.error(name.span, "`ALL` is the list of all cases in Rust")
                .help("name this case `All`");
        } else if !rust.claim_rust(sink, rust_name.clone(), name) {
        } else if self.flags && !names::is_bare_word(&keyword) {
            sink.error(
                keyword_span,
                format!("{keyword:?} cannot be the keyword of `{name}`"),
            )
            .help("start with a letter, and go on with letters, digits, `_` and `.`");
        } else if let Some(first) = keywords.claim(keyword.clone(), name) {
            sink.error(
                keyword_span,
                format!("`{first}` and `{name}` both have the keyword `{keyword}`"),
            )
            .label(first.span, format!("`{first}` is declared here"));
        } else if let Some(first) = values
            .claim(value.to_string(), name)
            .filter(|_| !self.uncertain && !is_alias)
        {
            let span = case.value.as_ref().map_or(name.span, |value| value.span);
            sink.error(
                span,
                format!("`{first}` and `{name}` both have the value {value}"),
            )
            .label(first.span, format!("`{first}` is declared here"));
        }
        self.cases.push(Case {
            name: name.text.clone(),
            rust_name,
            keyword,
            value,
            doc: case.doc.clone(),
        });
    }

    fn value(&self, sink: &mut Sink, case: &ast::Case) -> Option<u64> {
        let (value, span) = match &case.value {
            Some(expr) => (self.written(sink, expr)?, expr.span),
            None if self.uncertain => return None,
            None => (self.next, case.name.span),
        };
        if value >> self.width != 0 {
            let report = sink.error(
                span,
                format!(
                    "the value {value} of `{}` does not fit in {} bits",
                    case.name, self.width
                ),
            );
            if self.width < 64 {
                report.help(format!(
                    "choose a wider type: `{} {}: I64`",
                    self.item.keyword(),
                    self.item.name
                ));
            }
            return None;
        }
        Some(value as u64)
    }

    fn written(&self, sink: &mut Sink, expr: &Expr) -> Option<u128> {
        match (&expr.kind, expr.word()) {
            (ExprKind::Error, _) => return None,
            (ExprKind::Integer(value @ 0..), _) => return Some(value.unsigned_abs()),
            (ExprKind::Or(parts), _) if self.flags => {
                let parts: Vec<_> = parts.iter().map(|part| self.written(sink, part)).collect();
                return parts.into_iter().try_fold(0, |all, bits| Some(all | bits?));
            }
            (_, Some(word)) if self.flags => {
                if let Some(case) = self.cases.iter().find(|case| case.name == word) {
                    return Some(case.value.into());
                }
                if !self.item.lost_words.contains(word) {
                    sink.error(expr.span, format!("no flag `{word}` comes before this one"))
                        .suggest(word, self.cases.iter().map(|case| case.name.as_str()));
                }
            }
            _ => {
                let report = sink.error(
                    expr.span,
                    format!("expected an integer that is not negative, found `{expr}`"),
                );
                match expr.kind {
                    ExprKind::Or(_) => {
                        _ = report.help("cases that combine are declared with `flags`")
                    }
                    ExprKind::String(_) => {
                        _ = report.help("a keyword follows the name with no `=`")
                    }
                    _ => {}
                }
            }
        }
        None
    }

    fn check_groups(&self, sink: &mut Sink, written: &[ast::Case]) {
        let bits = self
            .cases
            .iter()
            .filter(|case| case.value.is_power_of_two())
            .fold(0, |all, case| all | case.value);
        for (case, written) in self
            .cases
            .iter()
            .zip(written)
            .filter(|(case, _)| self.flags && case.value & !bits != 0)
        {
            let span = written
                .value
                .as_ref()
                .map_or(written.name.span, |value| value.span);
            sink.error(
                span,
                format!("`{}` has bits that no single flag has", case.name),
            )
            .help("a flag is 0, one bit, or other flags joined by `|`");
        }
    }
}
