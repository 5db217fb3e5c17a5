//! Pairs brackets, and divides tokens into statements.
//!
//! Invariant: blocks and brackets each nest at most [`MAX_DEPTH`] deep, so that users may recurse.

use super::{FIELD_WORDS, Kind, Outline, Statement, Token};

/// Twice what the language allows. A bracket past it is a plain mark.
const MAX_DEPTH: usize = 2 * ods_spec::limits::MAX_NESTING;

const ITEM_WORDS: [&str; 13] = [
    "op",
    "type",
    "attribute",
    "enum",
    "flags",
    "constraint",
    "trait",
    "interface",
    "template",
    "pass",
    "conversion",
    "resource",
    "function",
];

struct Nester<'a> {
    text: &'a str,
    outline: Outline<'a>,
    is_draft: bool,
    /// The statement whose head is being read.
    current: Option<usize>,
    /// Whether a `<` in it may be a comparison.
    in_condition: bool,
    brackets: Vec<usize>,
    /// The statements whose blocks are open.
    blocks: Vec<usize>,
}

pub fn nest<'a>(text: &'a str, tokens: Vec<Token<'a>>, is_draft: bool) -> Outline<'a> {
    let mut nester = Nester {
        text,
        outline: Outline {
            tokens: Vec::with_capacity(tokens.len()),
            statements: Vec::new(),
        },
        is_draft,
        current: None,
        in_condition: false,
        brackets: Vec::new(),
        blocks: Vec::new(),
    };
    let mut rest = tokens.into_iter();
    while let Some(mut token) = rest.next() {
        if nester.joins_next(&token, &rest.as_slice()[..rest.len().min(1)])
            && let Some(next) = rest.next()
        {
            token.text = &nester.text[token.start..next.end()];
        }
        if is_draft && token.line_breaks > 0 {
            nester.recover(&token, rest.as_slice());
        }
        nester.add(token, rest.as_slice());
    }
    nester.outline
}

impl<'a> Nester<'a> {
    fn innermost(&self) -> &'a str {
        self.brackets.last().map_or("", |&at| self.outline.text(at))
    }

    /// Whether the two make a `>=`.
    fn joins_next(&self, token: &Token<'_>, next: &[Token<'_>]) -> bool {
        let is_equals = |next: &Token<'_>| next.text == "=" && next.start == token.end();
        token.text == ">" && self.innermost() != "<" && next.iter().any(is_equals)
    }

    /// Ends what is still open, if the line that starts with `token` starts a statement.
    fn recover(&mut self, token: &Token<'_>, rest: &[Token<'_>]) {
        let at = self.outline.tokens.len();
        let ahead = |distance: usize| rest.get(distance).filter(|next| next.line_breaks == 0);
        let is_named = ahead(0).is_some_and(|name| name.kind == Kind::Word);
        let is_item = is_named && ITEM_WORDS.contains(&token.text);
        let is_member = match token.text {
            "let" | "keep" | "syntax" | "use" => is_named,
            "rule" => ahead(0).is_some_and(|next| next.is_name() || next.kind == Kind::String),
            "require" | "infer" | "format" | "effects" | "flow" | "for" => {
                ahead(0).is_some_and(|next| next.start > token.end() && next.kind != Kind::Mark)
            }
            word => is_named && FIELD_WORDS.contains(&word),
        };
        let follows_modifier = super::MODIFIERS.contains(&self.outline.text_before(at));
        if (is_item || is_member) && !follows_modifier {
            self.end_statement(at, at);
            let is_outdented = self.text[..token.start].ends_with('\n');
            let in_rules = self.blocks.first().is_some_and(|&item| {
                token.text == "type" && self.outline.keyword(item) == "conversion"
            });
            while is_item && is_outdented && !in_rules && self.end_block(at, at) {}
        }
    }

    fn add(&mut self, token: Token<'a>, rest: &[Token<'a>]) {
        let (at, text, kind) = (self.outline.tokens.len(), token.text, token.kind);
        self.outline.tokens.push(token);
        if kind == Kind::End {
            self.end_statement(at, at);
            while self.end_block(at, at) {}
            return;
        }
        let in_braces = self.brackets.iter().any(|&at| self.outline.text(at) == "{");
        if text == "}" && !in_braces && !self.blocks.is_empty() {
            self.end_statement(at, at);
            self.outline.tokens[at].statement = self.blocks.last().copied();
            self.end_block(at, at + 1);
            return;
        }
        if text == ";"
            && self.current.is_none()
            && self.outline.text_before(at) == "}"
            && let Some(owner) = self.outline.tokens[at - 1].statement
        {
            self.outline.statements[owner].end = at + 1;
            self.outline.tokens[at].statement = Some(owner);
            return;
        }
        let statement = self.statement(at);
        self.outline.tokens[at].statement = Some(statement);
        let in_enum = self
            .blocks
            .last()
            .is_some_and(|&it| self.outline.is_enum(it));
        match text {
            ";" if !in_braces => self.end_statement(at, at + 1),
            "," if in_enum && self.brackets.is_empty() => self.end_statement(at, at + 1),
            "{" => self.open_brace(at, statement, rest),
            "(" | "[" => self.open(at),
            "<" if self.opens_angle(at) => self.open(at),
            ">" if self.innermost() == "<" => self.close(at),
            ")" | "]" | "}" => {
                self.drop_angles(at);
                if matches!(
                    (self.innermost(), text),
                    ("(", ")") | ("[", "]") | ("{", "}")
                ) {
                    self.close(at);
                }
            }
            "=" | "==" | "!=" | "<=" => self.drop_angles(at),
            "=>" => {
                self.drop_angles(at);
                self.in_condition = false;
            }
            "require" | "infer" | "where" | "when" => self.in_condition = true,
            _ => {}
        }
    }

    /// The statement that is being read, which may start with this token.
    fn statement(&mut self, at: usize) -> usize {
        let statements = &mut self.outline.statements;
        *self.current.get_or_insert_with(|| {
            let (index, parent) = (statements.len(), self.blocks.last().copied());
            statements.push(Statement {
                head: at..at,
                block: None,
                end: at,
                parent,
                children: Vec::new(),
            });
            if let Some(parent) = parent {
                statements[parent].children.push(index);
            }
            index
        })
    }

    fn opens_angle(&self, at: usize) -> bool {
        let follows_word = at > 0 && self.outline.tokens[at - 1].kind == Kind::Word;
        follows_word && (self.outline.touches(at) || !self.in_condition)
    }

    fn open_brace(&mut self, at: usize, statement: usize, rest: &[Token<'_>]) {
        let is_inside = !self.brackets.is_empty();
        let is_value = is_inside || matches!(self.outline.text_before(at), "=" | "==" | "!=" | "|");
        let is_empty = rest.first().is_some_and(|next| next.text == "}");
        if is_value && (is_empty || !self.is_draft) {
            self.open(at);
        } else if self.blocks.len() < MAX_DEPTH {
            self.end_statement(at, at);
            self.outline.statements[statement].block = Some((at, at));
            self.blocks.push(statement);
        }
    }

    fn open(&mut self, at: usize) {
        if self.brackets.len() < MAX_DEPTH {
            self.outline.tokens[at].kind = Kind::Open;
            self.brackets.push(at);
        }
    }

    fn close(&mut self, at: usize) {
        if let Some(open) = self.brackets.pop() {
            let tokens = &mut self.outline.tokens;
            (tokens[open].partner, tokens[at].partner) = (at, open);
            tokens[at].kind = Kind::Close;
        }
    }

    /// Gives up the innermost bracket, which ends before the token `at`.
    fn abandon(&mut self, at: usize) {
        if let Some(open) = self.brackets.pop() {
            let is_unfinished = self.is_draft && self.outline.touches(open);
            let token = &mut self.outline.tokens[open];
            token.partner = at;
            if token.text == "<" && !is_unfinished {
                token.kind = Kind::Mark;
            }
        }
    }

    /// A `<` that is still open here was a comparison.
    fn drop_angles(&mut self, at: usize) {
        while self.innermost() == "<" {
            self.abandon(at);
        }
    }

    fn end_statement(&mut self, head_end: usize, end: usize) {
        while !self.brackets.is_empty() {
            self.abandon(head_end);
        }
        if let Some(statement) = self.current.take() {
            let statement = &mut self.outline.statements[statement];
            (statement.head.end, statement.end) = (head_end, end);
        }
        self.in_condition = false;
    }

    /// Says whether a block was open.
    fn end_block(&mut self, close: usize, end: usize) -> bool {
        let Some(statement) = self.blocks.pop() else {
            return false;
        };
        let statement = &mut self.outline.statements[statement];
        (statement.block, statement.end) = (Some((statement.head.end, close)), end);
        true
    }
}
