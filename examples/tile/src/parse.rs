//! The front end: it reads source text, and builds the IR as it goes.

use std::collections::HashMap;

use ods_dialects::func::{CallOp, FuncOp, ReturnOp};
use ods_ir::builtin::ModuleOp;
use ods_ir::{Attribute, Builder, DYNAMIC, Diagnostic, Ir, Location, OpId, Type, Value};

use crate::{AddOp, LiteralOp, MatmulOp, MulOp, PrintOp, TransposeOp};

/// How deep brackets may nest, so that the stack is enough.
const MAX_DEPTH: usize = 100;

type Parsed<T = Value> = Result<T, Diagnostic>;

struct Parser<'a> {
    /// What is left to read, from the end. The last token of a file is empty.
    tokens: Vec<(&'a str, Location)>,
    variables: HashMap<&'a str, Value>,
    /// How many parameters each function has.
    functions: HashMap<&'a str, usize>,
    /// The type of every value, since a function takes matrices of any shape.
    matrix: Type,
    depth: usize,
}

/// Builds a module with a function for each `def`, and with `main` for all else.
pub fn parse(ir: &mut Ir, file: &str, text: &str) -> Parsed<OpId> {
    let mut parser = Parser {
        tokens: lex(ir, file, text),
        variables: HashMap::new(),
        functions: HashMap::new(),
        matrix: Type::tensor(ir, &[DYNAMIC, DYNAMIC], Type::F64),
        depth: 0,
    };
    let b = &mut Builder::new(ir);
    let module = ModuleOp::new(b);
    b.set_point_at_end(
        b.entry_block(b.regions(module.id())[0])
            .expect("it has one"),
    );
    let main = FuncOp::new(b, "main", Type::function(b, &[], &[])).id();
    let body = b.add_entry_block(main);
    while !parser.peek().is_empty() {
        match parser.next(b) {
            "def" => parser.function(b)?,
            word => b.within(body, |b| parser.statement(b, word))?,
        }
        parser.expect(b, ";")?;
    }
    b.within(body, |b| ReturnOp::new(b, &[]));
    Ok(module.id())
}

/// Words, numbers and single marks. A comment starts with `#`.
fn lex<'a>(ir: &Ir, file: &str, text: &'a str) -> Vec<(&'a str, Location)> {
    let in_word = |c: char| c.is_alphanumeric() || "_.-".contains(c);
    let (mut tokens, mut end) = (Vec::new(), Location::file(ir, file, 1, 1));
    for (line, whole) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
        let place =
            |rest: &str| Location::file(ir, file, line, (whole.len() - rest.len() + 1) as u32);
        let mut rest = whole.trim_start();
        while let Some(first) = rest.chars().next().filter(|&first| first != '#') {
            let length = rest.find(|c| !in_word(c)).unwrap_or(rest.len());
            let (token, after) = rest.split_at(length.max(first.len_utf8()));
            tokens.push((token, place(rest)));
            (end, rest) = (place(after), after.trim_start());
        }
    }
    tokens.push(("", end));
    tokens.reverse();
    tokens
}

/// An error at the token that was read last.
fn fail<T>(b: &Builder<'_>, message: String) -> Parsed<T> {
    Err(Diagnostic::error(b.current_location(), message))
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &'a str {
        self.tokens.last().map_or("", |&(text, _)| text)
    }

    /// Takes a token. What is built next is located there.
    fn next(&mut self, b: &mut Builder<'_>) -> &'a str {
        let (text, location) = self.tokens.pop().unwrap_or(("", b.current_location()));
        b.set_current_location(location);
        text
    }

    fn expect(&mut self, b: &mut Builder<'_>, mark: &str) -> Parsed<()> {
        match self.next(b) == mark {
            true => Ok(()),
            false => fail(b, format!("expected `{mark}`")),
        }
    }

    fn name(&mut self, b: &mut Builder<'_>) -> Parsed<&'a str> {
        match self.next(b) {
            name if name.starts_with(char::is_alphabetic) => Ok(name),
            _ => fail(b, "expected a name".into()),
        }
    }

    /// Reads items that are joined by commas, and then the mark `end`.
    fn list<T>(
        &mut self,
        b: &mut Builder<'_>,
        end: &str,
        item: fn(&mut Self, &mut Builder<'_>) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = vec![item(self, b)?];
        while self.peek() == "," {
            self.next(b);
            items.push(item(self, b)?);
        }
        self.expect(b, end).map(|()| items)
    }

    /// `def name(a, b) = expression`
    fn function(&mut self, b: &mut Builder<'_>) -> Parsed<()> {
        let (name, place) = (self.name(b)?, b.current_location());
        self.expect(b, "(")?;
        let parameters = self.list(b, ")", Self::name)?;
        self.expect(b, "=")?;
        b.set_current_location(place);
        let inputs = vec![self.matrix; parameters.len()];
        let function = FuncOp::new(b, name, Type::function(b, &inputs, &[self.matrix]));
        function.set_sym_visibility(b, Some("private"));
        let body = b.add_entry_block(function.id());
        let own = std::iter::zip(parameters, b.arguments(body).to_vec()).collect();
        let outer = std::mem::replace(&mut self.variables, own);
        b.within(body, |b| {
            self.expression(b, 0)
                .map(|result| ReturnOp::new(b, &[result]))
        })?;
        self.variables = outer;
        self.functions.insert(name, inputs.len());
        Ok(())
    }

    /// `let name = expression` or `print expression`
    fn statement(&mut self, b: &mut Builder<'_>, word: &str) -> Parsed<()> {
        match word {
            "let" => {
                let name = self.name(b)?;
                self.expect(b, "=")?;
                let value = self.expression(b, 0)?;
                self.variables.insert(name, value);
            }
            "print" => {
                let (place, value) = (b.current_location(), self.expression(b, 0)?);
                b.set_current_location(place);
                PrintOp::new(b, value);
            }
            _ => return fail(b, "expected `def`, `let` or `print`".into()),
        }
        Ok(())
    }

    /// Reads operators that bind more tightly than `level`: `+` is 1, `*` and `@` are 2.
    fn expression(&mut self, b: &mut Builder<'_>, level: u8) -> Parsed {
        let mut lhs = self.operand(b)?;
        loop {
            let own = match self.peek() {
                "+" if level < 1 => 1,
                "*" | "@" if level < 2 => 2,
                _ => return Ok(lhs),
            };
            let (operator, place) = (self.next(b), b.current_location());
            let rhs = self.expression(b, own)?;
            b.set_current_location(place);
            lhs = match operator {
                "+" => AddOp::new(b, lhs, rhs).output(b),
                "*" => MulOp::new(b, lhs, rhs).output(b),
                _ => MatmulOp::new(b, lhs, rhs).output(b),
            };
        }
    }

    /// A literal, an expression in brackets, a call or a variable, and then any `'`.
    fn operand(&mut self, b: &mut Builder<'_>) -> Parsed {
        self.depth += 1;
        let mut value = match self.next(b) {
            _ if self.depth > MAX_DEPTH => return fail(b, "this nests too deep".into()),
            "[" => self.literal(b)?,
            "(" => self
                .expression(b, 0)
                .and_then(|inner| self.expect(b, ")").map(|()| inner))?,
            name if self.peek() == "(" => self.call(b, name)?,
            name if self.variables.contains_key(name) => self.variables[name],
            _ => return fail(b, "expected a matrix, or a variable that is defined".into()),
        };
        self.depth -= 1;
        while self.peek() == "'" {
            self.next(b);
            value = TransposeOp::new(b, value).output(b);
        }
        Ok(value)
    }

    fn call(&mut self, b: &mut Builder<'_>, name: &str) -> Parsed {
        let (place, _) = (b.current_location(), self.next(b));
        let arguments = self.list(b, ")", |parser, b| parser.expression(b, 0))?;
        b.set_current_location(place);
        if self.functions.get(name) != Some(&arguments.len()) {
            return fail(
                b,
                format!(
                    "no function `{name}` has {} as its number of parameters",
                    arguments.len()
                ),
            );
        }
        let call = CallOp::new(b, name, &arguments, &[self.matrix]);
        Ok(b.results(call.id())[0])
    }

    /// `[1 2 3, 4 5 6]`
    fn literal(&mut self, b: &mut Builder<'_>) -> Parsed {
        let place = b.current_location();
        let rows = self.list(b, "]", |parser, b| {
            let mut row = Vec::new();
            while let Ok(number) = parser.peek().parse::<f64>() {
                parser.next(b);
                row.push(number);
            }
            Ok(row)
        })?;
        b.set_current_location(place);
        if rows
            .iter()
            .any(|row| row.is_empty() || row.len() != rows[0].len())
        {
            return fail(b, "expected rows of numbers, all of one length".into());
        }
        let ty = Type::tensor(b, &[rows.len() as i64, rows[0].len() as i64], Type::F64);
        let value = Attribute::dense_from_slice(b, ty, &rows.concat()).expect("they fit");
        let output = LiteralOp::new(b, value).output(b);
        b.set_type(output, self.matrix);
        Ok(output)
    }
}
