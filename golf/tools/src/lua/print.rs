//! From a tree to text, with no space and no bracket that Lua does not need.

use adit_formula::internal::{ATOM, Language, Syntax, UNARY, Value};

use super::literals;
use super::tree::{Chunk, Kind, Node, VariableId};

/// The bits of a node's style. A spelling that is longer may still deflate better.
pub(super) const LONG_FORM: u8 = 1;
pub(super) const SPACED: u8 = 2;

/// How tightly an operator binds, and the least that its operands may. These are twice those of the formulas' table,
/// which leaves room for `..`.
pub(super) struct Binding {
    pub own: u8,
    pub operands: [u8; 2],
    sign: &'static str,
}

pub(super) fn binding(kind: &Kind) -> Binding {
    const JOIN: u8 = 21;
    let prefix = |sign| Binding { own: 2 * UNARY, operands: [2 * UNARY; 2], sign };
    match *kind {
        Kind::Join => return Binding { own: JOIN, operands: [JOIN + 1, JOIN], sign: ".." },
        Kind::Length => return prefix("#"),
        Kind::Unary(op) | Kind::Binary(op) => match Language::Lua.syntax(op) {
            Some(Syntax::Prefix(sign)) => return prefix(sign),
            Some(Syntax::Infix(sign, own)) => {
                let [left, right] = Language::Lua.operand_precedences(op, own).map(|least| 2 * least);
                return Binding { own: 2 * own, operands: [left, right.min(2 * own + 1)], sign };
            }
            _ => {}
        },
        _ => {}
    }
    Binding { own: 2 * ATOM, operands: [0; 2], sign: "" }
}

#[derive(Clone, Copy)]
pub(super) struct Format {
    /// Whether a letter may follow a numeral, as in Lua 5.3.
    pub numerals_touch: bool,
    pub quote: u8,
}

pub(super) struct Printer<'a> {
    pub text: &'a mut Vec<u8>,
    pub name_of: &'a dyn Fn(VariableId) -> &'a str,
    pub format: Format,
    /// Where the last token starts.
    pub last: usize,
}

impl Chunk {
    pub(super) fn format(&self) -> Format {
        Format { numerals_touch: self.dialect.is_cart, quote: b'\'' }
    }

    pub fn printed(&self) -> String {
        self.print(&self.block)
    }

    /// A block or an expression. A variable with no name yet takes the room of one letter.
    pub fn print(&self, node: &Node) -> String {
        let mut text = Vec::new();
        let name_of =
            |id: VariableId| self.variables.get(id).map(|it| &*it.name).filter(|it| !it.is_empty()).unwrap_or("q");
        let mut printer = Printer { text: &mut text, name_of: &name_of, format: self.format(), last: 0 };
        match node.kind {
            Kind::Block => printer.block(node),
            _ if node.is_setting() || node.is_loop() => printer.statement(node),
            _ => printer.expression(node, 0),
        }
        String::from_utf8_lossy(&text).into()
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// A key that can be written with a dot.
fn as_name(key: &Node) -> Option<&[u8]> {
    let Kind::Text(name) = &key.kind else { return None };
    let is_name = name.first().is_some_and(|first| !first.is_ascii_digit()) && name.iter().copied().all(is_word);
    (is_name && !Language::Lua.is_keyword(str::from_utf8(name).ok()?)).then_some(name)
}

fn is_dotted_name(node: &Node) -> bool {
    match (&node.kind, &node.children[..]) {
        (Kind::Index, [table, key]) => as_name(key).is_some() && is_dotted_name(table),
        (kind, _) => matches!(kind, Kind::Variable(_)),
    }
}

/// Whether a key or a call may follow it with no brackets.
fn is_chain(node: &Node) -> bool {
    matches!(node.kind, Kind::Variable(_) | Kind::Index | Kind::Call | Kind::Method(_))
        || node.kind == Kind::Loaded && node.style & LONG_FORM == 0
}

fn starts_with_bracket(statement: &Node) -> bool {
    match (&statement.kind, statement.children.first()) {
        (Kind::Assign | Kind::List, Some(first)) => starts_with_bracket(first),
        (Kind::Index | Kind::Call | Kind::Method(_), Some(first)) => !is_chain(first) || starts_with_bracket(first),
        _ => false,
    }
}

impl Printer<'_> {
    /// Makes way for a token that starts with this byte.
    fn begin(&mut self, first: u8) {
        let before = &self.text[self.last..];
        let is_numeral = matches!(before, [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]);
        let would_merge = match (before, first) {
            (_, b'.') if is_numeral => true,
            (_, _) if is_numeral && !self.format.numerals_touch => is_word(first),
            ([b'0'], b'x' | b'X') | ([b'0', b'x', ..], b'p' | b'P') => true,
            (_, _) if is_numeral => first.is_ascii_hexdigit(),
            ([.., b'-'], b'-') | ([.., b'.'], b'.') | ([b'['], b'[') => true,
            ([.., last], _) => is_word(*last) && is_word(first),
            ([], _) => false,
        };
        if would_merge {
            self.text.push(b' ');
        }
        self.last = self.text.len();
    }

    fn token(&mut self, token: impl AsRef<[u8]>) {
        let token = token.as_ref();
        self.begin(token.first().copied().unwrap_or(0));
        self.text.extend_from_slice(token);
    }

    /// For a token whose first byte is known only once it is written.
    fn written(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.text.len();
        write(self.text);
        let token = self.text.split_off(start);
        self.token(token);
    }

    pub fn block(&mut self, block: &Node) {
        for (index, statement) in block.children.iter().enumerate() {
            if index > 0 && starts_with_bracket(statement) {
                self.token(";");
            } else if statement.style & SPACED != 0 {
                self.token(" ");
            }
            self.statement(statement);
        }
    }

    fn enclosed(&mut self, opening: &str, block: &Node) {
        self.token(opening);
        self.block(block);
        self.token("end");
    }

    fn statement(&mut self, statement: &Node) {
        match (&statement.kind, &statement.children[..]) {
            (Kind::Block, _) => self.enclosed("do", statement),
            (Kind::Assign | Kind::Local | Kind::LocalFunction, [targets, values]) => {
                self.setting(statement, targets, values)
            }
            (Kind::If, _) => self.branches("if", statement),
            (Kind::While, [test, block]) => {
                self.token("while");
                self.expression(test, 0);
                self.enclosed("do", block);
            }
            (Kind::Repeat, [block, test]) => {
                self.token("repeat");
                self.block(block);
                self.token("until");
                self.expression(test, 0);
            }
            (kind @ (Kind::For | Kind::ForIn), [variables, values, block]) => {
                self.token("for");
                self.list(&variables.children, false);
                self.token(if *kind == Kind::For { "=" } else { "in" });
                self.list(&values.children, *kind == Kind::ForIn);
                self.enclosed("do", block);
            }
            (Kind::Return, values) => {
                self.token("return");
                self.list(values, true);
            }
            (Kind::Break, _) => self.token("break"),
            (Kind::Goto(label), _) => ["goto", label].into_iter().for_each(|word| self.token(word)),
            (Kind::Label(label), _) => ["::", label, "::"].into_iter().for_each(|word| self.token(word)),
            _ => self.expression(statement, 0),
        }
    }

    fn setting(&mut self, statement: &Node, targets: &Node, values: &Node) {
        if statement.kind != Kind::Assign {
            self.token("local");
        }
        let has_short_form = statement.kind == Kind::Assign && statement.style & LONG_FORM == 0;
        if let ([target], [value]) = (&targets.children[..], &values.children[..])
            && value.is_function()
            && !is_chain(value)
            && (statement.kind == Kind::LocalFunction || has_short_form && is_dotted_name(target))
        {
            self.token("function");
            self.expression(target, 0);
            return self.function(value);
        }
        self.list(&targets.children, false);
        if !values.children.is_empty() {
            self.token("=");
            self.list(&values.children, targets.children.len() > values.children.len());
        }
    }

    fn branches(&mut self, word: &str, statement: &Node) {
        self.token(word);
        self.expression(&statement.children[0], 0);
        self.token("then");
        self.block(&statement.children[1]);
        match statement.children.get(2).map(|otherwise| (otherwise, &otherwise.children[..])) {
            None | Some((_, [])) => self.token("end"),
            Some((_, [only])) if only.kind == Kind::If => self.branches("elseif", only),
            Some((otherwise, _)) => self.enclosed("else", otherwise),
        }
    }

    /// From its parameters on.
    fn function(&mut self, function: &Node) {
        self.token("(");
        if let [parameters, _] = &function.children[..] {
            self.list(&parameters.children, false);
        }
        self.enclosed(")", &function.children[function.children.len() - 1]);
    }

    /// `expands` says whether all the values of the last item would count.
    fn list(&mut self, items: &[Node], expands: bool) {
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.token(",");
            }
            match item.kind {
                Kind::First if expands && index + 1 == items.len() => self.bracketed(item),
                _ => self.expression(item, 0),
            }
        }
    }

    fn bracketed(&mut self, node: &Node) {
        self.token("(");
        self.expression(node, 0);
        self.token(")");
    }

    fn chain(&mut self, node: &Node) {
        if is_chain(node) { self.expression(node, 0) } else { self.bracketed(node) }
    }

    fn key(&mut self, before_name: &str, key: &Node) {
        match as_name(key) {
            Some(name) => {
                self.text.extend(before_name.bytes());
                self.last = self.text.len();
                self.text.extend(name);
            }
            None => {
                self.token("[");
                self.expression(key, 0);
                self.token("]");
            }
        }
    }

    fn arguments(&mut self, call: &Node) {
        match &call.children[1..] {
            [only] if matches!(only.kind, Kind::Text(_) | Kind::Table) && call.style & LONG_FORM == 0 => {
                self.expression(only, 0)
            }
            arguments => {
                self.token("(");
                self.list(arguments, true);
                self.token(")");
            }
        }
    }

    fn expression(&mut self, node: &Node, least: u8) {
        let quote = self.format.quote;
        match (&node.kind, &node.children[..]) {
            (&Kind::Variable(id), _) => self.token((self.name_of)(id)),
            (&Kind::Constant(Value::Int(whole)), _) => {
                self.begin(b'0');
                literals::integer(whole, node.style, self.text);
            }
            (&Kind::Constant(Value::Float(number)), _) => self.written(|text| literals::float(number, text)),
            (&Kind::Constant(Value::Bool(truth)), _) => self.token(if truth { "true" } else { "false" }),
            (Kind::Text(bytes), _) => self.written(|text| literals::string(bytes, quote, text)),
            (Kind::Dots, _) => self.token("..."),
            (Kind::First, [inner]) => self.expression(inner, least),
            (Kind::Index, [table, key]) => {
                self.chain(table);
                self.key(".", key);
            }
            (Kind::Call, [function, ..]) => {
                self.chain(function);
                self.arguments(node);
            }
            (Kind::Method(name), [object, ..]) => {
                self.chain(object);
                self.token(":");
                self.token(name);
                self.arguments(node);
            }
            (Kind::Loaded, [block]) if is_chain(node) => {
                let mut code = Vec::new();
                let format = Format { quote: literals::other_quote(quote), ..self.format };
                Printer { text: &mut code, name_of: &|id| (self.name_of)(id), format, last: 0 }.block(block);
                self.token("load");
                self.written(|text| literals::string(&code, quote, text));
            }
            (Kind::Function | Kind::Loaded, _) => {
                self.token("function");
                self.function(node);
            }
            (Kind::Table, fields) => {
                self.token("{");
                self.list(fields, true);
                self.token("}");
            }
            (Kind::Pair, [key, value]) => {
                self.key("", key);
                self.token("=");
                self.expression(value, 0);
            }
            (_, [_, ..]) => self.operation(node, least),
            _ => self.token("nil"),
        }
    }

    fn operation(&mut self, node: &Node, least: u8) {
        let Binding { own, operands, sign } = binding(&node.kind);
        if own < least {
            return self.bracketed(node);
        }
        if let [left, _] = &node.children[..] {
            self.expression(left, operands[0]);
        }
        self.token(sign);
        self.expression(&node.children[node.children.len() - 1], operands[1]);
    }
}
