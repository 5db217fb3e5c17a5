//! Lists the names that can stand at the cursor.
//!
//! It puts a word there and asks what place that is, so it agrees with "go to definition".

use std::collections::HashSet;

use lsp_types::{
    CompletionItem, CompletionItemKind as ItemKind, CompletionTextEdit, Documentation,
    MarkupContent, MarkupKind, TextEdit,
};
use ods_spec::vocabulary;

use super::hover;
use super::index::{Declaration, File, Index, Site};
use super::manual::{self, Topic};
use super::places::{self, Namespace, Place};
use crate::fmt::flat_head;
use crate::lsp::positions::Lines;
use crate::lsp::requests::Cursor;
use crate::outline::Kind;

/// What is put at the cursor. Its capital makes it a name wherever one can stand.
const STAND_IN: &str = "X";

/// What only a field's declaration can say.
const WRAPPERS: [&str; 10] = [
    "Optional",
    "Variadic",
    "VariadicOfVariadic",
    "List",
    "Self",
    "AnyRegion",
    "SizedRegion",
    "MinSizedRegion",
    "MaxSizedRegion",
    "AnySuccessor",
];

struct Completer<'a> {
    index: &'a Index<'a>,
    site: Site,
    /// The site whose neighbours say what can stand at the cursor.
    context: Site,
    /// What has been typed of the name.
    range: lsp_types::Range,
    items: Vec<CompletionItem>,
    seen: HashSet<String>,
}

/// The completions at the cursor, the nearest names first. The client picks by what was typed.
pub fn completions(at: Cursor<'_>) -> Option<Vec<CompletionItem>> {
    let mut sources = [super::source_of(at.workspace, at.document)];
    sources[0].text.insert_str(at.offset, STAND_IN);
    let index = Index::new(&sources);
    let site = index.name_at(at.offset + 1)?;
    let typed = index.offsets(site).start.min(at.offset)..at.offset;
    let (place, context) = index.place(site);
    let mut completer = Completer {
        index: &index,
        site,
        context,
        range: Lines::new(&at.document.text).range(typed),
        items: Vec::new(),
        seen: HashSet::new(),
    };

    if index.declaration(site).is_none() {
        completer.add_for(place);
    }
    Some(completer.items)
}

fn all_of<'f>(file: &'f File<'_>, namespace: Namespace) -> impl Iterator<Item = &'f Declaration> {
    let all = file.declarations.values().flatten();
    let mut found = Vec::from_iter(all.filter(|declaration| declaration.namespace == namespace));
    found.sort_by_key(|declaration| declaration.site);
    found.into_iter()
}

impl Completer<'_> {
    fn add_for(&mut self, place: Place) {
        let (index, site) = (self.index, self.site);
        match place {
            Place::Keyword => self.add_keywords(),
            Place::Path | Place::Foreign => {}
            Place::Binding => {
                for other in index
                    .bindings(site)
                    .flatten()
                    .filter(|&other| other != site)
                {
                    self.add_declared(other, "", ItemKind::VARIABLE);
                }
            }
            Place::Kind if self.keyword() == "trait" => {
                self.add_built_in(vocabulary::trait_parameter_kinds(), ItemKind::STRUCT)
            }
            Place::Kind => {
                self.add_built_in(vocabulary::function_parameter_kinds(), ItemKind::STRUCT)
            }
            Place::FieldOf(token) => self.add_fields_of(token),
            Place::Name(Namespace::Field) => {
                self.add_members(site, Namespace::Field, ItemKind::FIELD);
                self.add_parameters();
            }
            Place::Name(Namespace::Trait) => {
                self.add_items(Namespace::Trait, ItemKind::INTERFACE);
                self.add_built_in(vocabulary::traits(), ItemKind::INTERFACE);
            }
            Place::Name(Namespace::Syntax) => {
                self.add_items(Namespace::Syntax, ItemKind::FUNCTION);
                self.add_built_in(vocabulary::directives(), ItemKind::FUNCTION);
                self.add_built_in(["where", "when"], ItemKind::KEYWORD);
            }
            Place::Name(Namespace::Op) => self.add_ops(),
            Place::Name(Namespace::Constraint) if self.is_in_constant() => self.add_constants(),
            Place::Name(Namespace::Constraint) => self.add_constraints(),
            Place::Name(Namespace::Dialect) => self.add_items(Namespace::Dialect, ItemKind::MODULE),
            Place::Name(namespace) => {
                self.add_items(namespace, ItemKind::VALUE);
                self.add_built_in(["read", "write", "allocate", "free"], ItemKind::FUNCTION);
            }
        }
    }

    /// The word that says what the statement at the cursor is.
    fn keyword(&self) -> &str {
        let statement = self.index.token(self.context).statement;
        statement.map_or("", |own| self.index.outline(self.context).keyword(own))
    }

    fn add_keywords(&mut self) {
        let (outline, token) = (self.index.outline(self.site), self.index.token(self.site));
        let starts_statement = token
            .statement
            .is_none_or(|own| self.site.token <= outline.keyword_token(own));
        let around = token
            .statement
            .into_iter()
            .flat_map(|own| outline.enclosing(own).skip(1));
        let words = match Vec::from_iter(around.map(|outer| outline.keyword(outer)))[..] {
            _ if !starts_statement => vec!["when", "as", "is"],
            [] => [vocabulary::item_words(), vec!["for"]].concat(),
            ["pass"] => vec!["rule", "for"],
            ["conversion"] => vec!["rule", "for", "type", "keep"],
            ["for", "conversion"] => vec!["rule", "type"],
            ["for", ..] => vec!["rule"],
            _ => vocabulary::member_words(),
        };
        self.add_built_in(words, ItemKind::KEYWORD);
    }

    fn add_ops(&mut self) {
        self.add_parameters();
        self.add_items(Namespace::Op, ItemKind::CLASS);
        let (outline, token) = (self.index.outline(self.site), self.index.token(self.site));
        if token
            .statement
            .and_then(|own| outline.rule_of(own))
            .is_none()
        {
            return;
        }
        if let Some(open @ 1..) = token.parent {
            self.add_fields_of(open - 1);
        }
        self.add_functions();
        let words: &[_] = match outline.text_before(self.site.token) {
            "rule" => &[],
            "=>" => &["const", "hook"],
            "{" | ";" => &["const", "let"],
            _ => &["const"],
        };
        self.add_built_in(words.iter().copied(), ItemKind::KEYWORD);
    }

    fn is_in_constant(&self) -> bool {
        let outline = self.index.outline(self.context);
        let parent = |&at: &usize| outline.tokens[at].parent;
        std::iter::successors(Some(self.context.token), parent)
            .any(|at| outline.text_before(at) == "const")
    }

    fn add_constants(&mut self) {
        self.add_parameters();
        self.add_built_in(vocabulary::named_numbers(), ItemKind::CONSTANT);
        self.add_functions();
        self.add_built_in(vocabulary::rule_functions(), ItemKind::FUNCTION);
        self.add_built_in(vocabulary::functions(), ItemKind::FUNCTION);
    }

    fn add_constraints(&mut self) {
        let (outline, context) = (self.index.outline(self.context), self.context.token);
        if places::is_named_argument(outline, context) {
            self.add_items(Namespace::Case, ItemKind::ENUM_MEMBER);
            self.add_built_in(["none"], ItemKind::KEYWORD);
        }
        self.add_parameters();
        self.add_members(self.site, Namespace::Variable, ItemKind::TYPE_PARAMETER);
        self.add_items(Namespace::Constraint, ItemKind::STRUCT);
        self.add_built_in(vocabulary::constraints(), ItemKind::STRUCT);
        self.add_built_in(WRAPPERS, ItemKind::STRUCT);
        self.add_functions();
        self.add_built_in(vocabulary::functions(), ItemKind::FUNCTION);
        if outline.tokens[context].in_expression {
            self.add_built_in(vocabulary::rule_functions(), ItemKind::FUNCTION);
        } else if matches!(self.keyword(), "format" | "syntax") {
            self.add_built_in(vocabulary::directives(), ItemKind::FUNCTION);
        } else if self.keyword() == "let" {
            self.add_built_in(["Integer"], ItemKind::STRUCT);
        }
        if matches!(outline.text_before(context), "=" | "!=" | "|") {
            self.add_items(Namespace::Case, ItemKind::ENUM_MEMBER);
        }
    }

    fn add_functions(&mut self) {
        for file in self.index.searched(self.site) {
            for item in all_of(file, Namespace::Other) {
                if file.outline.keyword(item.statement) == "function" {
                    self.add_declared(item.site, "", ItemKind::FUNCTION);
                }
            }
        }
    }

    /// The fields that a rule gives by name, of the op that is named at this token.
    fn add_fields_of(&mut self, token: usize) {
        let index = self.index;
        for op in index.owners_at(Site { token, ..self.site }) {
            for field in index.members(op, Namespace::Field) {
                if index.outline(field).text_before(field.token) != "operand" {
                    self.add_declared(field, "", ItemKind::FIELD);
                }
            }
        }
    }

    fn add_members(&mut self, owner: Site, namespace: Namespace, kind: ItemKind) {
        for member in self.index.members(owner, namespace) {
            self.add_declared(member, "", kind);
        }
    }

    fn add_parameters(&mut self) {
        for parameter in all_of(&self.index.files[0], Namespace::Parameter) {
            if self.index.sees_parameter(self.site, parameter) {
                self.add_declared(parameter.site, "", ItemKind::TYPE_PARAMETER);
            }
        }
    }

    /// An op of another dialect gets its prefix, since many dialects have an `Add`.
    fn add_items(&mut self, namespace: Namespace, kind: ItemKind) {
        for file in self.index.searched(self.site) {
            for item in all_of(file, namespace) {
                let has_prefix =
                    namespace == Namespace::Op && item.site.file != 0 && !self.is_qualified();
                let prefix = if has_prefix {
                    format!("{}.", file.dialect)
                } else {
                    String::new()
                };
                self.add_declared(item.site, &prefix, kind);
            }
        }
    }

    fn is_qualified(&self) -> bool {
        places::qualifier(self.index.outline(self.site), self.site.token).is_some()
    }

    fn add_declared(&mut self, site: Site, prefix: &str, kind: ItemKind) {
        let (index, token) = (self.index, self.index.token(site));
        let is_local = kind == ItemKind::TYPE_PARAMETER || kind == ItemKind::FIELD;
        if is_local && self.is_qualified() {
            return;
        }
        let statement = token.statement.filter(|_| token.kind == Kind::Word);
        let detail = statement.map(|statement| flat_head(index.outline(site), statement));
        let doc = ods_spec::markdown::as_text(&hover::doc_comment(index, site), str::to_owned);
        self.add(format!("{prefix}{}", token.name()), kind, detail, &doc);
    }

    fn add_built_in(&mut self, words: impl IntoIterator<Item = &'static str>, kind: ItemKind) {
        let outline = self.index.outline(self.site);
        if places::qualifier(outline, self.site.token)
            .is_some_and(|at| outline.text(at) != "builtin")
        {
            return;
        }
        for word in words {
            let is_call = kind == ItemKind::FUNCTION;
            let doc = manual::describe(word, Topic::of(word, outline, self.site.token), is_call);
            self.add(word.to_owned(), kind, None, doc.unwrap_or_default());
        }
    }

    fn add(&mut self, label: String, kind: ItemKind, detail: Option<String>, doc: &str) {
        if !self.seen.insert(label.clone()) {
            return;
        }
        let documentation = MarkupContent {
            kind: MarkupKind::Markdown,
            value: doc.to_owned(),
        };
        self.items.push(CompletionItem {
            kind: Some(kind),
            detail,
            documentation: (!doc.is_empty()).then_some(Documentation::MarkupContent(documentation)),
            sort_text: Some(format!("{:05}", self.items.len())),
            text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(
                self.range,
                label.clone(),
            ))),
            label,
            ..CompletionItem::default()
        });
    }
}
