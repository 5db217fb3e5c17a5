//! Builds items and their members from the grammar's nodes.
//!
//! Invariant: whatever has a name keeps it, even with a fault, so that its uses still resolve.

use super::ast::{
    Branch, Case, Expr, ExprKind, Field, FieldKind, File, Item, ItemKind, Member, MemberKind, Name,
    Parameter, Restrictions, Span,
};
use super::{Node, Reader, Rule, is_member, scan};
use crate::limits::{MAX_EXPANSION, MAX_FIELDS};
use crate::model::Hook;

/// The lines of a doc comment so far.
#[derive(Default)]
pub(super) struct Doc {
    text: String,
    first: Option<Span>,
}

impl Doc {
    pub(super) fn push(&mut self, comment: &str, span: Span) {
        if self.first.is_some() {
            self.text.push('\n');
        }
        let line = &comment[3..];
        self.text
            .push_str(line.strip_prefix(' ').unwrap_or(line).trim_end());
        self.first.get_or_insert(span);
    }

    pub(super) fn take(&mut self) -> String {
        std::mem::take(self).text
    }
}

impl Reader<'_> {
    pub(super) fn is_faulty(&self, node: &Node<'_>) -> bool {
        // A fault at the very end belongs to a next statement that starts there, if this one is closed.
        let closed = node.as_str().ends_with([';', '}', ',']);
        self.has_fault(
            node.as_span().start(),
            node.as_span().end() - usize::from(closed),
        )
    }

    pub(super) fn refuse_stray(&mut self, doc: &Doc) {
        if let Some(span) = doc.first {
            self.sink
                .error(span, "this doc comment documents nothing")
                .help("it goes before what it describes; other comments start with `//`");
        }
    }

    pub(super) fn file(&mut self, root: Node<'_>) -> File {
        let mut file = File::default();
        let (mut doc, mut own_doc) = (Doc::default(), Doc::default());
        let mut named = false;
        for node in root.into_inner() {
            let span = self.span(&node);
            match node.as_rule() {
                Rule::doc if node.as_str().starts_with("//!") => own_doc.push(node.as_str(), span),
                Rule::doc => doc.push(node.as_str(), span),
                Rule::EOI => self.refuse_stray(&doc),
                Rule::dialect => {
                    if own_doc.first.is_none() {
                        own_doc = std::mem::take(&mut doc);
                    }
                    doc.take();
                    named = true;
                    self.dialect(node, &mut file);
                }
                rule if super::rules::is_rewrite(rule) => {
                    self.rewrite(node, doc.take(), &mut file.rewrites)
                }
                Rule::use_item if self.is_faulty(&node) => file.uses.push(Name {
                    text: String::new(),
                    span,
                }),
                Rule::use_item => {
                    doc.take();
                    file.uses
                        .extend(node.into_inner().nth(1).map(|path| self.rust_path(&path)));
                }
                _ => {
                    let text = node.as_str();
                    file.lost_name |= self.is_faulty(&node) && is_nameless(&node);
                    match self.item(node, doc.take()) {
                        Some(item) => file.items.push(item),
                        None => {
                            // It may be the line that names the dialect.
                            named |= file.items.is_empty();
                            file.lost_words.extend(scan::words(text).map(str::to_owned));
                        }
                    }
                }
            }
        }
        if !named {
            let (at, token) = scan::tokens(self.text).next().unwrap_or_default();
            self.sink
                .error(
                    self.range(at, at + token.len()),
                    "the spec does not name its dialect",
                )
                .help("start it with `dialect name;`");
        }
        file.doc = own_doc.text;
        file
    }

    fn dialect(&mut self, node: Node<'_>, file: &mut File) {
        for part in node.into_inner() {
            match (part.as_rule(), &file.name) {
                (Rule::partial, _) => file.partial = true,
                (Rule::name, None) => file.name = Some(self.name(&part)),
                (Rule::name, Some(first)) => {
                    self.sink
                        .error(self.span(&part), "a spec defines one dialect")
                        .label(first.span, "first named here");
                }
                _ => {}
            }
        }
    }

    fn rust_path(&self, node: &Node<'_>) -> Name {
        let (mut text, mut length) = (String::new(), 0);
        for (offset, token) in scan::tokens(node.as_str()) {
            text.push_str(token);
            length = offset + token.len();
        }
        let start = node.as_span().start();
        Name {
            text,
            span: self.range(start, start + length),
        }
    }

    fn item(&mut self, node: Node<'_>, doc: String) -> Option<Item> {
        let name = self.name(
            &node
                .clone()
                .into_inner()
                .take(3)
                .find(|part| part.as_rule() == Rule::name)?,
        );
        let kind = match (node.as_rule(), scan::words(node.as_str()).next()?) {
            (Rule::block, "op") => ItemKind::Op,
            (Rule::block, "type") => ItemKind::Type,
            (Rule::block, "attribute") => ItemKind::Attribute,
            (Rule::block, _) => ItemKind::Template,
            (Rule::enum_item, word) => ItemKind::Enum {
                flags: word == "flags",
                separator: None,
                expanded: None,
                cases: Vec::new(),
            },
            (Rule::constraint, _) => ItemKind::Constraint(Expr::error(name.span)),
            (Rule::trait_item, word) => ItemKind::Trait {
                predicate: word == "predicate",
                hook: false,
            },
            (Rule::syntax, _) => ItemKind::Syntax(Branch::error(name.span)),
            (Rule::resource, _) => ItemKind::Resource,
            _ => ItemKind::Interface,
        };
        let mut item = Item::new(kind, name, doc);
        item.damaged = self.is_faulty(&node);
        if item.damaged {
            let is_body = |part: &Node<'_>| {
                matches!(part.as_rule(), Rule::doc | Rule::case | Rule::unknown_case)
                    || is_member(part.as_rule())
            };
            let body = node.clone().into_inner().find(is_body);
            let end = body.map_or(node.as_span().end(), |part| part.as_span().start() - 1);
            item.damaged_head = self.has_fault(node.as_span().start(), end);
        }
        self.item_parts(node, &mut item);
        self.limit_lists(&mut item);
        Some(item)
    }

    fn limit_lists(&mut self, item: &mut Item) {
        let message = match &mut item.kind {
            ItemKind::Enum { cases, .. } if cases.len() > MAX_EXPANSION => {
                cases.clear();
                format!("`{}` has more than {MAX_EXPANSION} cases", item.name)
            }
            _ if item.parameters.len() > MAX_FIELDS => {
                item.parameters.clear();
                format!("`{}` has more than {MAX_FIELDS} parameters", item.name)
            }
            _ => return,
        };
        self.sink.error(item.name.span, message);
        (item.damaged, item.damaged_head) = (true, true);
    }

    pub(super) fn item_parts(&mut self, node: Node<'_>, item: &mut Item) {
        let mut doc = Doc::default();
        for part in node.into_inner() {
            match (part.as_rule(), &mut item.kind) {
                (Rule::doc, _) => doc.push(part.as_str(), self.span(&part)),
                (Rule::close_brace | Rule::EOI, _) => self.refuse_stray(&doc),
                (rule, _) if is_member(rule) => self.member(part, doc.take(), item),
                (Rule::case | Rule::unknown_case, ItemKind::Enum { cases, .. }) => {
                    if self.is_faulty(&part) {
                        item.lost_words
                            .extend(scan::words(part.as_str()).map(str::to_owned));
                    }
                    cases.extend(self.case(part, doc.take()));
                }
                (Rule::hook_word, ItemKind::Trait { hook, .. }) => *hook = true,
                _ if item.damaged_head => {}
                (Rule::string, _) => item.text = Some(self.string(part)),
                (Rule::traits, _) => item.traits.extend(self.exprs(part).0),
                (Rule::parameters | Rule::variables, _) => item.parameters = self.parameters(part),
                (Rule::separator, ItemKind::Enum { separator, .. }) => {
                    *separator = part.into_inner().next().map(|text| self.string(text));
                }
                (Rule::expanded_word, ItemKind::Enum { expanded, .. }) => {
                    *expanded = Some(self.span(&part));
                }
                (Rule::expr, ItemKind::Constraint(body)) => *body = self.expr(part),
                (Rule::branch, ItemKind::Syntax(body)) => *body = self.branch(part),
                _ => {}
            }
        }
    }

    fn parameters(&mut self, node: Node<'_>) -> Vec<Parameter> {
        let parameter = |part: Node<'_>| match part.as_rule() {
            Rule::variable => Some(Parameter {
                name: self.name(&part),
                kind: None,
            }),
            _ => {
                let mut names = part.into_inner().map(|name| self.name(&name));
                Some(Parameter {
                    name: names.next()?,
                    kind: names.next(),
                })
            }
        };
        node.into_inner().filter_map(parameter).collect()
    }

    fn case(&mut self, node: Node<'_>, doc: String) -> Option<Case> {
        let faulty = self.is_faulty(&node);
        let mut parts = node.into_inner();
        let mut case = Case {
            name: self.name(&parts.next()?),
            doc,
            keyword: None,
            value: None,
        };
        for part in parts {
            match part.as_rule() {
                _ if faulty => case.value = Some(Expr::error(case.name.span)),
                Rule::string => case.keyword = Some(self.string(part)),
                Rule::expr => case.value = Some(self.expr(part)),
                _ => {}
            }
        }
        Some(case)
    }

    fn member(&mut self, node: Node<'_>, doc: String, item: &mut Item) {
        let (faulty, text) = (self.is_faulty(&node), node.as_str());
        let nameless = faulty && is_nameless(&node);
        let member = self.member_kind(node, doc, faulty);
        if faulty {
            item.lost_words.extend(scan::words(text).map(str::to_owned));
        }
        item.damaged |= faulty;
        // What lost its name may have been anything that the rest of the item names.
        item.damaged_head |= nameless;
        item.members.extend(member);
    }

    fn member_kind(&mut self, node: Node<'_>, doc: String, faulty: bool) -> Option<Member> {
        let rule = node.as_rule();
        let mut parts = node.into_inner();
        let word = parts.next()?;
        let span = self.span(&word);
        let kind = match rule {
            Rule::field => MemberKind::Field(self.field(&word, parts, doc, faulty)?),
            Rule::format if faulty => MemberKind::Format(Branch::error(span)),
            Rule::format => MemberKind::Format(Branch {
                span,
                ..self.branch(parts.next()?)
            }),
            _ if faulty => return None,
            Rule::let_member => {
                let name = self.name(&parts.next()?);
                MemberKind::Let(name, self.expr(parts.next()?), self.wording(parts.next()))
            }
            Rule::definition => self.definition(&parts.next()?, parts.next()?),
            Rule::require => self.requirement(parts)?,
            Rule::proviso => {
                MemberKind::Proviso(parts.filter_map(|guard| self.condition(guard)).collect())
            }
            Rule::infer_hook => {
                MemberKind::InferHook(parts.map(|input| self.atom(input)).collect())
            }
            Rule::infer => MemberKind::Infer(self.condition(parts.next()?)?),
            Rule::hook => MemberKind::Hook(self.hook(
                word.as_str(),
                parts.find(|part| part.as_rule() == Rule::name),
            )?),
            Rule::meaning_hook | Rule::effects | Rule::call | Rule::flow => {
                self.meaning(rule, &word, parts)
            }
            Rule::opaque => MemberKind::Opaque,
            _ => MemberKind::Rest,
        };
        Some(Member { kind, span })
    }

    fn definition(&mut self, name: &Node<'_>, value: Node<'_>) -> MemberKind {
        let (name, value) = (self.name(name), self.expr(value));
        match &value.kind {
            // With arguments, a name builds a type, as `RankedTensor<[4], F32>` does.
            ExprKind::Name(_, arguments) if !arguments.is_empty() => {
                MemberKind::Define(name, value)
            }
            ExprKind::Name(..) | ExprKind::And(_) | ExprKind::Or(_) | ExprKind::Not(_) => {
                self.sink
                    .error(
                        value.span,
                        format!("expected a term or a number, found `{value}`"),
                    )
                    .help(format!(
                        "a type variable is declared with `:`, as in `let {name}: {value};`"
                    ));
                MemberKind::Let(name, Expr::error(value.span), None)
            }
            _ => MemberKind::Define(name, value),
        }
    }

    fn requirement<'p>(&mut self, mut parts: impl Iterator<Item = Node<'p>>) -> Option<MemberKind> {
        let condition = self.condition(parts.next()?)?;
        let (mut restrictions, mut text) = (Restrictions::default(), None);
        for part in parts {
            let members = part.clone().into_inner().skip(1);
            match part.as_rule() {
                Rule::each_of => restrictions.lists = members.map(|list| self.atom(list)).collect(),
                Rule::guards => {
                    restrictions.guards =
                        members.filter_map(|guard| self.condition(guard)).collect()
                }
                _ => text = text.or(self.wording(Some(part))),
            }
        }
        Some(MemberKind::Require(condition, text, restrictions))
    }

    fn wording(&mut self, node: Option<Node<'_>>) -> Option<Expr> {
        let text = node
            .filter(|node| node.as_rule() == Rule::wording)?
            .into_inner()
            .next()?;
        Some(self.atom(text))
    }

    fn hook(&mut self, word: &str, second: Option<Node<'_>>) -> Option<Hook> {
        Some(match (word, second.as_ref().map(Node::as_str)) {
            ("verify", None) => Hook::Verify,
            ("verify", Some("regions")) => Hook::VerifyRegions,
            ("verify", Some("symbols")) => Hook::VerifySymbols,
            ("fold", None) => Hook::Fold,
            ("canonicalize", None) => Hook::Canonicalize,
            (_, None) => Hook::Names,
            (_, Some(found)) => {
                let choices: &[&str] = if word == "verify" {
                    &["regions", "symbols"]
                } else {
                    &[]
                };
                self.sink
                    .error(
                        self.span(second.as_ref()?),
                        format!("there is no hook `{word} {found}`"),
                    )
                    .suggest(found, choices.iter().copied())
                    .or_help(format!("write `{word};` and implement its trait in Rust"));
                return None;
            }
        })
    }

    fn field<'p>(
        &mut self,
        first: &Node<'p>,
        mut parts: impl Iterator<Item = Node<'p>>,
        doc: String,
        faulty: bool,
    ) -> Option<Field> {
        let discardable = first.as_rule() == Rule::discardable;
        let word = if discardable {
            parts.next()?.as_str()
        } else {
            first.as_str()
        };
        let kind = match word {
            "attr" if discardable => FieldKind::Discardable,
            "attr" => FieldKind::Attribute,
            "operand" => FieldKind::Operand,
            "result" => FieldKind::Result,
            "param" => FieldKind::Parameter,
            "region" => FieldKind::Region,
            _ => FieldKind::Successor,
        };
        if discardable && kind != FieldKind::Discardable {
            self.sink
                .error(self.span(first), "only an `attr` can be `discardable`");
        }
        let name = self.name(&parts.next().filter(|part| part.as_rule() == Rule::name)?);
        let constraint = faulty.then(|| Expr::error(name.span));
        let mut field = Field {
            kind,
            name,
            doc,
            arguments: Vec::new(),
            constraint,
            default: None,
        };
        for part in parts.filter(|_| !faulty) {
            match part.as_rule() {
                Rule::parentheses => field.arguments = self.exprs(part).0,
                Rule::expr if field.constraint.is_none() => {
                    field.constraint = Some(self.expr(part))
                }
                Rule::expr => field.default = Some(self.expr(part)),
                _ => {}
            }
        }
        Some(field)
    }
}

/// Whether a declaration lacks its name.
fn is_nameless(node: &Node<'_>) -> bool {
    node.clone()
        .into_inner()
        .any(|part| part.as_rule() == Rule::no_name)
}
