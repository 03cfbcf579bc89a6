//! From text to a tree, by the grammar of Lua 5.4 with the numerals of 5.3.

use std::collections::HashMap;

use adit_formula::internal::{Error, Language, Op, Syntax, Token, TokenKind, UNARY, Value, tokens};

use super::library::Dialect;
use super::print::binding;
use super::temporaries::split;
use super::tree::{Chunk, DEEPEST, Kind, Node, Offset, Variable, VariableId};

type Result<T> = std::result::Result<T, Error>;

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    at: usize,
    depth: usize,
    /// Those in sight, the innermost last.
    locals: Vec<(&'a str, VariableId)>,
    names: &'a mut Names,
}

/// What a chunk shares with the code in its strings.
#[derive(Default)]
struct Names {
    variables: Vec<Variable>,
    globals: HashMap<String, VariableId>,
    reads_loaded_code: bool,
}

pub(crate) fn parse(text: &str, dialect: &Dialect) -> Result<Chunk> {
    let mut names = Names { reads_loaded_code: true, ..Names::default() };
    let mut block = read(text, &mut names, 0)?;
    // Any other use of `load` may replace it.
    if names.globals.contains_key("load") || names.variables.iter().any(|it| it.name == "_ENV") {
        names = Names::default();
        block = read(text, &mut names, 0)?;
    }
    Ok(split(Chunk { block, variables: names.variables, dialect: dialect.clone() }))
}

/// As it is written: `load` is a function like any other, and a global is one variable.
pub(crate) fn parse_plainly(text: &str) -> Result<(Node, Vec<Variable>)> {
    let mut names = Names::default();
    Ok((read(text, &mut names, 0)?, names.variables))
}

fn read(text: &str, names: &mut Names, depth: usize) -> Result<Node> {
    let mut parser = Parser { tokens: tokens(Language::Lua, text)?, at: 0, depth, locals: Vec::new(), names };
    let block = parser.block()?;
    parser.expect("")?;
    if block.depth() > DEEPEST { parser.refuse("this is nested too deeply") } else { Ok(block) }
}

impl<'a> Parser<'a> {
    fn ahead(&self, steps: usize) -> &Token<'a> {
        &self.tokens[(self.at + steps).min(self.tokens.len() - 1)]
    }

    fn peek(&self) -> &'a str {
        self.ahead(0).text
    }

    fn accept(&mut self, text: &str) -> bool {
        let is_next = self.peek() == text;
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        match text {
            _ if self.accept(text) => Ok(()),
            "" => self.refuse("the end was expected"),
            _ => self.refuse(&format!("'{text}' was expected")),
        }
    }

    fn refuse<T>(&self, message: &str) -> Result<T> {
        Err(Error { message: message.into(), span: self.ahead(0).span.clone() })
    }

    /// Each link of a chain counts too, since the tree grows by it.
    fn deepen(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > DEEPEST { self.refuse("this is nested too deeply") } else { Ok(()) }
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (depth, in_sight) = (self.depth, self.locals.len());
        self.deepen()?;
        let result = read(self);
        self.depth = depth;
        self.locals.truncate(in_sight);
        result
    }

    fn located(&mut self, read: impl FnOnce(&mut Self) -> Result<Node>) -> Result<Node> {
        let offset = Offset(self.ahead(0).span.start as u32);
        Ok(Node { offset, ..read(self)? })
    }

    fn separated<T>(&mut self, read: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![read(self)?];
        while self.accept(",") {
            items.push(read(self)?);
        }
        Ok(items)
    }

    fn name(&mut self) -> Result<&'a str> {
        let name = self.peek();
        if self.ahead(0).kind != TokenKind::Word || Language::Lua.is_keyword(name) {
            return self.refuse("a name was expected");
        }
        self.at += 1;
        Ok(name)
    }

    fn declare(&mut self, name: &'a str) -> Node {
        let id = self.names.variables.len();
        self.names.variables.push(Variable { name: name.into(), is_local: true, is_fixed: name == "_ENV" });
        self.locals.push((name, id));
        Node::variable(id)
    }

    fn declare_all(&mut self, names: Vec<&'a str>) -> Node {
        Node::list(names.into_iter().map(|name| self.declare(name)))
    }

    fn local(&self, name: &str) -> Option<VariableId> {
        self.locals.iter().rfind(|(known, _)| *known == name).map(|&(_, id)| id)
    }

    fn variable(&mut self) -> Result<Node> {
        let name = self.name()?;
        let local = self.local(name);
        let Names { variables, globals, .. } = &mut *self.names;
        Ok(Node::variable(local.unwrap_or_else(|| {
            *globals.entry(name.into()).or_insert_with(|| {
                variables.push(Variable { name: name.into(), is_local: false, is_fixed: false });
                variables.len() - 1
            })
        })))
    }

    /// Its locals stay in sight.
    fn block(&mut self) -> Result<Node> {
        let mut statements = Vec::new();
        while !self.is_at_block_end() {
            if !self.accept(";") {
                statements.push(self.located(Self::statement)?);
            }
        }
        Ok(Node::block(statements))
    }

    fn is_at_block_end(&self) -> bool {
        matches!(self.peek(), "" | "end" | "else" | "elseif" | "until")
    }

    fn body(&mut self) -> Result<Node> {
        self.expect("do")?;
        let block = self.nested(Self::block)?;
        self.expect("end").map(|()| block)
    }

    fn values(&mut self) -> Result<Node> {
        self.separated(Self::expression).map(Node::list)
    }

    fn statement(&mut self) -> Result<Node> {
        let word = self.peek();
        if word == "do" {
            return self.body();
        } else if !matches!(
            word,
            ":" | "goto" | "break" | "return" | "if" | "while" | "repeat" | "for" | "function" | "local"
        ) {
            return self.call_or_assignment();
        }
        self.at += 1;
        Ok(match word {
            ":" => {
                self.expect(":")?;
                let name = self.name()?;
                self.expect(":").and_then(|()| self.expect(":"))?;
                Kind::Label(name.into()).into()
            }
            "goto" => Kind::Goto(self.name()?.into()).into(),
            "break" => Kind::Break.into(),
            "return" if self.is_at_block_end() || self.peek() == ";" => Kind::Return.into(),
            "return" => Node::new(Kind::Return, self.values()?.children),
            "if" => self.nested(Self::branches)?,
            "while" => Node::new(Kind::While, [self.expression()?, self.body()?]),
            "repeat" => self.nested(|parser| {
                let block = parser.block()?;
                parser.expect("until")?;
                Ok(Node::new(Kind::Repeat, [block, parser.expression()?]))
            })?,
            "for" => self.nested(Self::for_loop)?,
            "function" => self.nested(Self::function_statement)?,
            _ => self.declaration()?,
        })
    }

    fn branches(&mut self) -> Result<Node> {
        let test = self.expression()?;
        self.expect("then")?;
        let mut parts = vec![test, self.nested(Self::block)?];
        if self.accept("elseif") {
            parts.push(Node::block([self.nested(Self::branches)?]));
        } else {
            if self.accept("else") {
                parts.push(self.nested(Self::block)?);
            }
            self.expect("end")?;
        }
        Ok(Node::new(Kind::If, parts))
    }

    fn for_loop(&mut self) -> Result<Node> {
        let names = self.separated(Self::name)?;
        let kind =
            if names.len() == 1 && self.accept("=") { Kind::For } else { self.expect("in").map(|()| Kind::ForIn)? };
        let values = self.values()?;
        if kind == Kind::For && !(2..=3).contains(&values.children.len()) {
            return self.refuse("a start, an end and perhaps a step were expected");
        }
        Ok(Node::new(kind, [self.declare_all(names), values, self.body()?]))
    }

    fn function_statement(&mut self) -> Result<Node> {
        let mut target = self.variable()?;
        let mut is_method = false;
        while !is_method && matches!(self.peek(), "." | ":") {
            is_method = self.peek() == ":";
            self.at += 1;
            self.deepen()?;
            target = Node::new(Kind::Index, [target, Node::text(self.name()?)]);
        }
        Ok(Node::assign(target, self.function(is_method)?))
    }

    fn declaration(&mut self) -> Result<Node> {
        if self.accept("function") {
            let name = self.name()?;
            return Ok(Node::new(
                Kind::LocalFunction,
                [self.declare_all(vec![name]), Node::list([self.function(false)?])],
            ));
        }
        let names = self.separated(|parser| {
            let name = parser.name()?;
            if parser.accept("<") {
                parser
                    .expect("const")
                    .or_else(|_| parser.refuse("a variable that is closed cannot be golfed or exported"))?;
                parser.expect(">")?;
            }
            Ok(name)
        })?;
        let values = if self.accept("=") { self.values()? } else { Node::list([]) };
        Ok(Node::new(Kind::Local, [self.declare_all(names), values]))
    }

    fn call_or_assignment(&mut self) -> Result<Node> {
        let targets = self.separated(|parser| parser.nested(Self::chain))?;
        if targets.iter().all(|target| matches!(target.kind, Kind::Variable(_) | Kind::Index)) {
            self.expect("=")?;
            return Ok(Node::new(Kind::Assign, [Node::list(targets), self.values()?]));
        }
        match <[Node; 1]>::try_from(targets) {
            Ok([call]) if matches!(call.kind, Kind::Call | Kind::Method(_) | Kind::Loaded) => Ok(call),
            _ => self.refuse("a statement was expected before this"),
        }
    }

    fn function(&mut self, is_method: bool) -> Result<Node> {
        self.nested(|parser| {
            parser.expect("(")?;
            let mut parameters = Vec::from_iter(is_method.then(|| parser.declare("self")));
            if parser.peek() != ")" {
                parameters.extend(parser.separated(|parser| match parser.accept("...") {
                    true => Ok(Kind::Dots.into()),
                    false => parser.name().map(|name| parser.declare(name)),
                })?);
            }
            parser.expect(")")?;
            let block = parser.block()?;
            parser.expect("end").map(|()| Node::new(Kind::Function, [Node::list(parameters), block]))
        })
    }

    fn expression(&mut self) -> Result<Node> {
        self.located(|parser| parser.expression_from(0))
    }

    /// It takes the operators that bind at least so tightly.
    fn expression_from(&mut self, least: u8) -> Result<Node> {
        self.nested(|parser| {
            let mut left = match parser.operator(true) {
                Some(kind) => {
                    parser.at += 1;
                    Node::new(kind, [parser.expression_from(2 * UNARY)?])
                }
                None => parser.located(Self::operand)?,
            };
            while let Some(kind) = parser.operator(false).filter(|kind| binding(kind).own >= least) {
                parser.at += 1;
                parser.deepen()?;
                let right = parser.expression_from(binding(&kind).operands[1])?;
                left = Node::new(kind, [left, right]);
            }
            Ok(left)
        })
    }

    fn operator(&self, is_prefix: bool) -> Option<Kind> {
        let of_row = |&(op, syntax): &(Op, Syntax)| match syntax {
            Syntax::Prefix(sign) if is_prefix && sign == self.peek() => Some(Kind::Unary(op)),
            Syntax::Infix(sign, _) if !is_prefix && sign == self.peek() => Some(Kind::Binary(op)),
            _ => None,
        };
        match self.peek() {
            "#" if is_prefix => Some(Kind::Length),
            ".." if !is_prefix => Some(Kind::Join),
            _ => Language::Lua.operators().iter().find_map(of_row),
        }
    }

    fn operand(&mut self) -> Result<Node> {
        let kind = match (&self.ahead(0).kind, self.peek()) {
            (&TokenKind::Number(value), _) => Kind::Constant(value),
            (TokenKind::Text(units), _) => Kind::Text(units.iter().map(|&unit| unit as u8).collect()),
            (_, "nil") => Kind::Constant(Value::Nil),
            (_, truth @ ("true" | "false")) => Kind::Constant(Value::Bool(truth == "true")),
            (_, "...") => Kind::Dots,
            (_, "{") => return self.table(),
            (_, "function") => return self.expect("function").and_then(|()| self.function(false)),
            _ => return self.chain(),
        };
        self.at += 1;
        Ok(kind.into())
    }

    fn table(&mut self) -> Result<Node> {
        self.expect("{")?;
        let mut fields = Vec::new();
        while self.peek() != "}" {
            let key = if self.accept("[") {
                Some(self.expression().and_then(|key| self.expect("]").map(|()| key))?)
            } else if self.ahead(1).text == "=" {
                Some(Node::text(self.name()?))
            } else {
                None
            };
            fields.push(match key {
                Some(key) => Node::new(Kind::Pair, [key, self.expect("=").and_then(|()| self.expression())?]),
                None => self.expression()?,
            });
            if !self.accept(",") && !self.accept(";") {
                break;
            }
        }
        self.expect("}").map(|()| Node::new(Kind::Table, fields))
    }

    /// A name or brackets, and the keys and calls after that.
    fn chain(&mut self) -> Result<Node> {
        let mut node = if let Some(loaded) = self.loaded() {
            loaded
        } else if self.accept("(") {
            let inner = self.expression()?;
            self.expect(")")?;
            if inner.may_expand() { Node::new(Kind::First, [inner]) } else { inner }
        } else {
            self.variable()?
        };
        loop {
            node = if self.accept(".") {
                Node::new(Kind::Index, [node, Node::text(self.name()?)])
            } else if self.accept("[") {
                Node::new(Kind::Index, [node, self.expression().and_then(|key| self.expect("]").map(|()| key))?])
            } else if self.ahead(1).text != ":" && self.accept(":") {
                let kind = Kind::Method(self.name()?.as_bytes().into());
                Node::new(kind, [node].into_iter().chain(self.arguments()?))
            } else if matches!(self.peek(), "(" | "{") || matches!(self.ahead(0).kind, TokenKind::Text(_)) {
                Node::call(node, self.arguments()?)
            } else {
                return Ok(node);
            };
            self.deepen()?;
        }
    }

    fn arguments(&mut self) -> Result<Vec<Node>> {
        if self.peek() == "{" || matches!(self.ahead(0).kind, TokenKind::Text(_)) {
            return Ok(vec![self.operand()?]);
        }
        self.expect("(")?;
        let arguments = if self.peek() == ")" { Vec::new() } else { self.values()?.children };
        self.expect(")").map(|()| arguments)
    }

    /// `load` of one string, if that is code.
    fn loaded(&mut self) -> Option<Node> {
        (self.peek() == "load" && self.names.reads_loaded_code && self.local("load").is_none()).then_some(())?;
        let has_brackets = self.ahead(1).text == "(" && self.ahead(3).text == ")";
        let TokenKind::Text(units) = &self.ahead(1 + usize::from(has_brackets)).kind else { return None };
        let code = String::from_utf8(units.iter().map(|&unit| unit as u8).collect()).ok()?;
        let block = read(&code, self.names, self.depth + 1).ok()?;
        self.at += if has_brackets { 4 } else { 2 };
        Some(Node::new(Kind::Loaded, [block]))
    }
}
