//! Lists the names that can stand at the cursor.
//!
//! It puts a word there and asks what place that is, so it agrees with "go to definition".

use std::collections::HashSet;

use lsp_types::{
    CompletionItem, CompletionItemKind as ItemKind, CompletionTextEdit, Documentation,
    MarkupContent, MarkupKind, TextEdit,
};
use ods_spec::vocabulary;

use super::index::{Declaration, File, Index, Site};
use super::places::{self, Namespace, Place};
use super::{hover, manual};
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
    let mut completer = Completer {
        index: &index,
        site,
        range: Lines::new(&at.document.text).range(typed),
        items: Vec::new(),
        seen: HashSet::new(),
    };
    let place = places::place(index.outline(site), site.token);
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
                for other in index.bindings(site).filter(|&other| other != site) {
                    self.add_declared(other, "", ItemKind::VARIABLE);
                }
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
            Place::Name(Namespace::Constraint) => self.add_constraints(),
            Place::Name(Namespace::Dialect) => self.add_items(Namespace::Dialect, ItemKind::MODULE),
            Place::Name(namespace) => {
                self.add_items(namespace, ItemKind::VALUE);
                self.add_built_in(["read", "write", "allocate", "free"], ItemKind::FUNCTION);
            }
        }
    }

    fn add_keywords(&mut self) {
        let outline = self.index.outline(self.site);
        let statement = self.index.token(self.site).statement;
        let parent = statement.and_then(|own| outline.statements[own].parent);
        let words = match parent.map(|parent| outline.keyword(parent)) {
            None => vocabulary::item_words(),
            Some("pass" | "for") => vec!["rule", "for"],
            Some("conversion") => vec!["rule", "for", "type", "keep"],
            Some(_) => vocabulary::member_words(),
        };
        self.add_built_in(words, ItemKind::KEYWORD);
    }

    fn add_ops(&mut self) {
        self.add_parameters();
        self.add_items(Namespace::Op, ItemKind::CLASS);
        let token = self.index.token(self.site);
        let outline = self.index.outline(self.site);
        if token
            .statement
            .is_some_and(|own| places::rule_of(outline, own).is_some())
        {
            if let Some(open) = token.parent.filter(|&open| open > 0) {
                self.add_fields_of(open - 1);
            }
            self.add_functions();
            self.add_built_in(["const"], ItemKind::KEYWORD);
        }
    }

    fn add_constraints(&mut self) {
        self.add_parameters();
        self.add_members(self.site, Namespace::Variable, ItemKind::TYPE_PARAMETER);
        self.add_items(Namespace::Constraint, ItemKind::STRUCT);
        self.add_built_in(vocabulary::constraints(), ItemKind::STRUCT);
        self.add_built_in(WRAPPERS, ItemKind::STRUCT);
        self.add_functions();
        self.add_built_in(vocabulary::functions(), ItemKind::FUNCTION);
        let (outline, token) = (self.index.outline(self.site), self.index.token(self.site));
        let keyword = token.statement.map_or("", |own| outline.keyword(own));
        if matches!(keyword, "format" | "syntax") {
            self.add_built_in(vocabulary::directives(), ItemKind::FUNCTION);
        } else if keyword == "let" {
            self.add_built_in(["Integer"], ItemKind::STRUCT);
        }
        if matches!(outline.text_before(self.site.token), "=" | "|") {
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
            let doc = manual::describe(
                word,
                self.index.token(self.site).in_format,
                kind == ItemKind::FUNCTION,
            );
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
