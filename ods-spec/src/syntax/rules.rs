//! Builds rules, passes and functions from the grammar's nodes.
//!
//! Invariant: only a statement with no syntax error is read, so its nodes are all there.

use super::ast::{Expr, ExprKind, Path, Span};
use super::items::Doc;
use super::rule_ast::{
    Function, Guard, OpTree, Outcome, Pass, Rewrites, Rule as RuleItem, RuleBody, Statement, Table,
    Tree, TreeKind,
};
use super::{Node, Reader, Rule, expressions, scan};

/// Whether the node is an item about rewriting.
pub(super) fn is_rewrite(rule: Rule) -> bool {
    matches!(
        rule,
        Rule::rule_item | Rule::for_item | Rule::pass_item | Rule::function_item
    )
}

/// The tokens of the text, with one space for its blanks or comments, but none inside a bracket
/// or before a comma. So a rule reads the same however it is wrapped.
fn on_one_line(text: &str) -> String {
    let (mut line, mut end) = (String::new(), 0);
    for (offset, token) in scan::tokens(text) {
        let is_apart = offset > end && end > 0 || line.ends_with([',', ';', '{']) && token != "}";
        if is_apart && !line.ends_with(['(', '[']) && !matches!(token, ")" | "]" | "," | ";") {
            line.push(' ');
        }
        line.push_str(token);
        end = offset + token.len();
    }
    line
}

impl Reader<'_> {
    pub(super) fn rewrite(&mut self, node: Node<'_>, doc: String, all: &mut Rewrites) {
        match node.as_rule() {
            Rule::pass_item => all.passes.extend(self.pass(node, doc)),
            Rule::function_item => all.functions.extend(self.function(node, doc)),
            _ => all.loose.extend(self.statement(node, doc)),
        }
    }

    fn function(&mut self, node: Node<'_>, doc: String) -> Option<Function> {
        let is_sound = !self.is_faulty(&node);
        let parts: Vec<_> = node.into_inner().collect();
        let name = self.name(parts.get(1).filter(|part| part.as_rule() == Rule::name)?);
        let mut function = Function {
            name,
            doc,
            parameters: Vec::new(),
            result: None,
        };
        for part in parts.into_iter().skip(2).filter(|_| is_sound) {
            match part.as_rule() {
                Rule::name => function.result = Some(self.name(&part)),
                Rule::function_parameter => {
                    let mut names = part.into_inner().map(|name| self.name(&name));
                    function.parameters.extend(names.next().zip(names.next()));
                }
                _ => {}
            }
        }
        Some(function)
    }

    fn pass(&mut self, node: Node<'_>, doc: String) -> Option<Pass> {
        let damaged = self.is_faulty(&node);
        let name = node
            .clone()
            .into_inner()
            .take(3)
            .find(|part| part.as_rule() == Rule::name)?;
        let mut pass = Pass {
            name: self.name(&name),
            doc,
            flag: None,
            is_conversion: false,
            partial: None,
            sources: Vec::new(),
            statements: Vec::new(),
            damaged,
        };
        let mut doc = Doc::default();
        for part in node.into_inner() {
            match part.as_rule() {
                Rule::partial => pass.partial = Some(self.span(&part)),
                Rule::pass_word => pass.is_conversion = part.as_str() == "conversion",
                Rule::string => pass.flag = Some(self.string(part)),
                Rule::sources => {
                    let names = part
                        .into_inner()
                        .filter(|name| name.as_rule() == Rule::name);
                    pass.sources.extend(names.map(|name| self.name(&name)));
                }
                Rule::doc => doc.push(part.as_str(), self.span(&part)),
                Rule::close_brace => self.refuse_stray(&doc),
                _ => pass.statements.extend(self.statement(part, doc.take())),
            }
        }
        Some(pass)
    }

    fn statement(&mut self, node: Node<'_>, doc: String) -> Option<Statement> {
        if self.is_faulty(&node) {
            return None;
        }
        match node.as_rule() {
            Rule::rule_item | Rule::type_rule => {
                self.rule(node, doc).map(Box::new).map(Statement::Rule)
            }
            Rule::for_item => Some(self.repetition(node, &doc)),
            Rule::keep => {
                let word = self.span(&node.clone().into_inner().next()?);
                let keeps_all = node
                    .clone()
                    .into_inner()
                    .any(|part| part.as_rule() == Rule::dots);
                Some(Statement::Keep(word, self.exprs(node).0, keeps_all))
            }
            _ => None,
        }
    }

    fn repetition(&mut self, node: Node<'_>, shared_doc: &str) -> Statement {
        let (mut tables, mut rules, mut doc) = (Vec::new(), Vec::new(), Doc::default());
        for part in node.into_inner() {
            match part.as_rule() {
                Rule::table => tables.push(self.table(part)),
                Rule::doc => doc.push(part.as_str(), self.span(&part)),
                Rule::close_brace => self.refuse_stray(&doc),
                Rule::rule_item | Rule::type_rule => {
                    let own = Some(doc.take()).filter(|own| !own.is_empty());
                    rules.extend(self.rule(part, own.unwrap_or_else(|| shared_doc.to_owned())));
                }
                _ => {}
            }
        }
        Statement::For(tables, rules)
    }

    fn table(&mut self, node: Node<'_>) -> Table {
        let mut table = Table {
            names: Vec::new(),
            rows: Vec::new(),
        };
        for part in node.into_inner() {
            match part.as_rule() {
                Rule::name => table.names.push(self.name(&part)),
                Rule::row => table
                    .rows
                    .push((self.span(&part).first(), self.exprs(part).0)),
                _ => {}
            }
        }
        table
    }

    /// The line of an offset, given that no earlier call was for a later one.
    fn line(&mut self, offset: usize) -> u32 {
        let (from, line) = self.last_line;
        self.last_line = (
            offset,
            line + self.text[from..offset].matches('\n').count() as u32,
        );
        self.last_line.1
    }

    fn rule(&mut self, node: Node<'_>, doc: String) -> Option<RuleItem> {
        let (is_type, line) = (
            node.as_rule() == Rule::type_rule,
            self.line(node.as_span().start()),
        );
        let text = on_one_line(node.as_str());
        let text = text
            .trim_start_matches("rule")
            .trim_end_matches(';')
            .trim()
            .to_owned();
        let mut parts = node.into_inner().peekable();
        let (span, pattern) = (self.span(&parts.next()?), parts.next()?);
        let mut conditions = Vec::new();
        while let Some(guard) = parts.next_if(|part| part.as_rule() == Rule::guard) {
            conditions.push(self.guard(guard)?);
        }
        let body = match is_type {
            true => RuleBody::Type(self.expr(pattern), self.expr(parts.next()?)),
            false => RuleBody::Op(Box::new(self.tree(pattern)?), self.outcome(parts.next()?)?),
        };
        Some(RuleItem {
            span,
            doc,
            line,
            text,
            conditions,
            body,
        })
    }

    fn guard(&mut self, node: Node<'_>) -> Option<Guard> {
        let mut parts = node.into_inner();
        let left = self.expr(parts.next()?);
        Some(match (parts.next(), parts.next()) {
            (Some(sign), Some(right)) => {
                if sign.as_str() == "==" {
                    self.sink
                        .error(self.span(&sign), "expected `=`, found `==`");
                }
                Guard::Compare(
                    left,
                    expressions::comparison(sign.as_str()),
                    self.expr(right),
                )
            }
            (Some(constraint), None) => Guard::Satisfies(left, self.expr(constraint)),
            (None, _) => Guard::Holds(left),
        })
    }

    fn outcome(&mut self, node: Node<'_>) -> Option<Outcome> {
        match node.as_rule() {
            Rule::rule_hook => {
                let mut parts = node.into_inner();
                Some(Outcome::Hook(
                    self.span(&parts.next()?),
                    parts.next().map(|name| self.name(&name)),
                ))
            }
            Rule::rule_block => {
                let mut statements = Vec::new();
                for step in node
                    .into_inner()
                    .filter(|part| part.as_rule() == Rule::rule_step)
                {
                    let mut trees = step
                        .into_inner()
                        .filter(|part| part.as_rule() == Rule::tree)
                        .rev();
                    let value = self.tree(trees.next()?)?;
                    statements.push((trees.next().and_then(|names| self.tree(names)), value));
                }
                let (names, result) = statements.pop()?;
                if let Some(names) = names {
                    self.sink.error(
                        names.span,
                        "a block ends with the rule's result, and not with a `let`",
                    );
                    return None;
                }
                Some(Outcome::Build(statements, Box::new(result)))
            }
            _ => Some(Outcome::Build(Vec::new(), Box::new(self.tree(node)?))),
        }
    }

    fn tree(&mut self, node: Node<'_>) -> Option<Tree> {
        let mut tree = Tree {
            kind: TreeKind::Wildcard,
            span: Span::default(),
            binder: None,
            constraint: None,
            ty: None,
        };
        for part in node.into_inner() {
            let (span, first) = (self.span(&part), part.clone().into_inner().next());
            match part.as_rule() {
                Rule::binder => tree.binder = Some(self.name(&first?)),
                Rule::expr => tree.constraint = Some(self.expr(part)),
                Rule::stated_type => tree.ty = self.exprs(part).0.pop(),
                Rule::variable => {
                    (tree.kind, tree.span) = (TreeKind::Variable(self.name(&part)), span)
                }
                Rule::ellipsis => {
                    if let TreeKind::Variable(name) = tree.kind {
                        tree.kind = TreeKind::Variadic(name);
                    }
                }
                Rule::constant_tree => {
                    let value = self.atom(part.into_inner().nth(1)?);
                    (tree.span, tree.kind) = (span.to(value.span), TreeKind::Constant(value));
                }
                Rule::op_tree => {
                    let op = self.op_tree(part)?;
                    (tree.span, tree.kind) = (op.head.span, TreeKind::Op(op));
                }
                Rule::tree_list => {
                    let members = part
                        .into_inner()
                        .filter(|member| member.as_rule() == Rule::tree);
                    let members = members
                        .map(|member| self.tree(member))
                        .collect::<Option<_>>()?;
                    (tree.kind, tree.span) = (TreeKind::List(members), span);
                }
                _ => tree.span = span,
            }
        }
        Some(tree)
    }

    fn op_tree(&mut self, node: Node<'_>) -> Option<OpTree> {
        let mut parts = node.into_inner();
        let head = parts.next()?;
        let head = match head.as_rule() {
            Rule::string => self.atom(head),
            _ => {
                let mut names = head.into_inner().map(|name| self.name(&name)).rev();
                let path = Path {
                    name: names.next()?,
                    dialect: names.next(),
                };
                Expr {
                    span: path.span(),
                    kind: ExprKind::Name(path, Vec::new()),
                }
            }
        };
        let mut op = OpTree {
            head,
            operands: Vec::new(),
            named: Vec::new(),
            open: None,
            result: None,
        };
        for part in parts {
            match part.as_rule() {
                Rule::tree => op.operands.push(self.tree(part)?),
                Rule::dots => op.open = Some(self.span(&part)),
                Rule::name => op.result = Some(self.name(&part)),
                Rule::named_argument => {
                    let mut pair = part.into_inner();
                    let name = pair.next()?;
                    let name = if name.as_rule() == Rule::string {
                        self.string(name)
                    } else {
                        self.name(&name)
                    };
                    op.named.push((name, self.expr(pair.next()?)));
                }
                _ => {}
            }
        }
        Some(op)
    }
}
