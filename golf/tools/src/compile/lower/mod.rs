//! From the syntax of one Lua file to the compiler's tree.

mod statements;

use std::collections::BTreeMap;

use adit_formula::internal::{Op, Value};

use super::link::Linker;
use super::missing::why_missing;
use super::natives::{self, Builtin};
use super::tree::{Kind, MOST_EXTRA_ARGUMENTS, Node, Origin, Signature, Text, VariableId};
use crate::error::{Result, fail};
use crate::lua::{self, Kind as Lua, Node as Syntax};

/// The methods that a string has.
const STRING_METHODS: &str =
    "byte char find format gmatch gsub len lower match pack packsize rep reverse sub unpack upper";

/// Whose globals a file sees.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Script,
    Runtime,
}

pub(super) struct Lowering<'a, 'b> {
    linker: &'a mut Linker<'b>,
    side: Side,
    at: Origin,
    declared: &'a [lua::Variable],
    locals: BTreeMap<lua::VariableId, VariableId>,
    /// Locals that were given the global of their own name.
    aliases: Vec<lua::VariableId>,
    /// The parameters that stand for `...`.
    dots: Vec<VariableId>,
    /// Variables that an expression needs, and that are declared before its statement.
    undeclared: Vec<VariableId>,
    /// What the next function is charged to.
    label: Option<String>,
}

pub(super) fn text_of(bytes: &[u8]) -> Text {
    bytes.iter().map(|&byte| char::from(byte)).collect::<String>().into()
}

fn key_of(node: &Syntax) -> Option<Text> {
    if let Lua::Text(bytes) = &node.kind { Some(text_of(bytes)) } else { None }
}

impl<'a, 'b> Lowering<'a, 'b> {
    pub fn new(linker: &'a mut Linker<'b>, side: Side, at: Origin, declared: &'a [lua::Variable]) -> Self {
        let (locals, aliases, dots) = (BTreeMap::new(), Vec::new(), Vec::new());
        Self { linker, side, at, declared, locals, aliases, dots, undeclared: Vec::new(), label: None }
    }

    /// A file's statements stay at the top level, where the analysis follows them in order.
    pub fn chunk(mut self, block: &Syntax, result: Option<VariableId>) -> Result<Vec<Node>> {
        let (last, others) = match block.children.split_last() {
            Some((last, others)) if last.kind == Lua::Return => (last.children.first(), others),
            _ => (None, &block.children[..]),
        };
        let mut statements = Vec::new();
        for syntax in others {
            let mut lowered = Vec::new();
            self.statement(syntax, &mut lowered)?;
            statements.append(&mut self.linker.hoisted);
            for mut statement in lowered {
                self.settle_at_top(&mut statement);
                statements.push(statement);
            }
        }
        let value = last.map_or(Ok(self.at.constant(Value::Bool(true))), |last| self.expression(last))?;
        statements.append(&mut self.linker.hoisted);
        statements.push(if let Some(result) = result { self.at.bind(result, value) } else { value });
        Ok(statements)
    }

    fn settle_at_top(&mut self, statement: &mut Node) {
        if statement.runs_any(&|node| node.kind == Kind::Return) {
            *statement = statement.origin.refusal("a file can return only at its end here: use if and else");
        }
        // The runtime sets each of its globals before it reads it.
        let is_global = |variable| self.linker.globals[Side::Runtime as usize].values().any(|&it| it == variable);
        if let Kind::Set(variable) = statement.kind
            && self.side == Side::Runtime
            && is_global(variable)
            && self.linker.declared_in_runtime.insert(variable)
        {
            statement.kind = Kind::Let(variable);
        }
    }

    fn name_of(&self, syntax: &Syntax) -> Option<String> {
        match (&syntax.kind, &syntax.children[..]) {
            (&Lua::Variable(id), _) => Some(self.declared[id].name.clone()),
            (Lua::Index, [table, key]) => Some(format!("{}.{}", self.name_of(table)?, key_of(key)?)),
            _ => None,
        }
    }

    fn global_name(&self, syntax: &Syntax) -> Option<&'a str> {
        let id = syntax.as_variable().filter(|id| !self.declared[*id].is_local || self.aliases.contains(id))?;
        Some(&self.declared[id].name)
    }

    fn note_alias(&mut self, local: &Syntax, value: &Syntax) {
        if self.global_name(value).is_some() && self.name_of(local) == self.name_of(value) {
            self.aliases.extend(local.as_variable());
        }
    }

    fn variable(&mut self, syntax: &Syntax) -> VariableId {
        let id = syntax.as_variable().unwrap_or_default();
        let lua::Variable { name, is_local, .. } = &self.declared[id];
        if !is_local {
            return self.linker.global(self.side, name);
        }
        *self.locals.entry(id).or_insert_with(|| self.linker.variables.add(name))
    }

    /// Keeps a value in a new variable.
    fn keep(&mut self, value: Node, statements: &mut Vec<Node>) -> Node {
        let variable = self.linker.variables.add("");
        statements.push(self.at.bind(variable, value));
        self.at.get(variable)
    }

    fn at<T>(&mut self, syntax: &Syntax, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.at;
        if let Some((_, offset)) = &mut self.at.place
            && syntax.offset.0 > 0
        {
            *offset = syntax.offset.0;
        }
        let lowered = lower(self);
        self.at = outer;
        lowered
    }

    /// The last may have any number of values.
    fn values(&mut self, list: &[Syntax]) -> Result<Vec<Node>> {
        let mut values = list.iter().map(|syntax| self.expression(syntax)).collect::<Result<Vec<_>>>()?;
        match list.last().map(|last| &last.kind) {
            Some(Lua::Dots) => {
                values.pop();
                values.extend(self.dots.iter().map(|&variable| self.at.get(variable)));
            }
            Some(Lua::Call | Lua::Method(_)) if let Some(call) = values.pop_if(|last| last.kind == Kind::Call) => {
                values.push(call.origin.node(Kind::Spread, [call]));
            }
            _ => {}
        }
        Ok(values)
    }

    fn expression(&mut self, syntax: &Syntax) -> Result<Node> {
        self.at(syntax, |this| this.located_expression(syntax))
    }

    fn located_expression(&mut self, syntax: &Syntax) -> Result<Node> {
        let at = self.at;
        let kind = match (&syntax.kind, &syntax.children[..]) {
            (&Lua::Constant(value), _) => Kind::Constant(value),
            (Lua::Text(bytes), _) => Kind::Text(self.word(bytes)),
            (Lua::Dots, _) => return Ok(self.dots.first().map_or(at.nil(), |&first| at.get(first))),
            (Lua::Variable(_), _) => Kind::Get(self.variable(syntax)),
            (Lua::First, [inner]) => return self.expression(inner),
            (Lua::Index, [table, key])
                if let Some((table, key)) = self.global_name(table).zip(key_of(key))
                    && let Some(why) = why_missing(&format!("{table}.{key}")) =>
            {
                return Ok(at.refusal(&why));
            }
            (Lua::Index, _) => Kind::Index,
            (Lua::Call, [function, arguments @ ..]) => return self.call(function, arguments),
            (Lua::Method(name), [object, arguments @ ..]) => return self.method(name, object, arguments),
            (Lua::Function, [parameters, block]) => return self.function(parameters, block),
            (Lua::Table, fields) => return self.table(fields),
            (&Lua::Unary(op) | &Lua::Binary(op), _) => Kind::Operator(op),
            (Lua::Length, _) => Kind::Length,
            (Lua::Join, _) => Kind::Join,
            _ => return fail("a statement stands where a value should"),
        };
        let children = syntax.children.iter().map(|child| self.expression(child));
        Ok(at.node(kind, children.collect::<Result<Vec<_>>>()?))
    }

    fn word(&mut self, bytes: &[u8]) -> Text {
        let text = text_of(bytes);
        if self.side == Side::Script {
            self.linker.words.insert(text.to_string());
        }
        text
    }

    fn call(&mut self, function: &Syntax, arguments: &[Syntax]) -> Result<Node> {
        let at = self.at;
        match (self.side, self.global_name(function), &function.children[..], arguments) {
            (Side::Script, Some("require"), _, [Syntax { kind: Lua::Text(name), .. }]) => {
                self.linker.require(at, &String::from_utf8_lossy(name))
            }
            (Side::Runtime, Some("inline"), _, [function]) => {
                let mut function = self.expression(function)?;
                if let Kind::Function(signature) = &mut function.kind {
                    signature.is_template = true;
                }
                Ok(function)
            }
            (Side::Runtime, _, [table, name], _) if self.global_name(table) == Some("native") => {
                let mut values = self.values(arguments)?;
                if let Some(mut spread) = values.pop_if(|last| last.kind == Kind::Spread) {
                    values.append(&mut spread.children);
                }
                let name = key_of(name).unwrap_or_default();
                natives::call(at, &name, values).map_or_else(|| fail(format!("native.{name} is misused")), Ok)
            }
            _ => {
                let function = self.expression(function)?;
                let values = self.values(arguments)?;
                Ok(at.node(Kind::Call, [function].into_iter().chain(values)))
            }
        }
    }

    /// The object is kept while the function is looked up, so that the call stays outermost.
    fn method(&mut self, name: &[u8], object: &Syntax, arguments: &[Syntax]) -> Result<Node> {
        let at = self.at;
        let name = self.word(name);
        let value = self.expression(object)?;
        let (object, setting) = match value.kind {
            Kind::Get(_) | Kind::Text(_) => (value, None),
            _ => {
                let variable = self.linker.variables.add("self");
                self.undeclared.push(variable);
                (at.get(variable), Some(at.node(Kind::Set(variable), [value])))
            }
        };
        let mut function = at.node(Kind::Index, [object.clone(), at.text(&name)]);
        if STRING_METHODS.split(' ').any(|known| *known == *name) {
            let of_string = match why_missing(&format!("string.{name}")) {
                Some(why) => at.refusal(&why),
                None => at.node(Kind::Index, [at.get(self.linker.global(Side::Runtime, "string")), at.text(&name)]),
            };
            let is_string = at.operator(Op::Eq, [at.builtin(Builtin::Type, [object.clone()]), at.text("string")]);
            function = at.branch(is_string, of_string, function);
        }
        let function = at.block(setting.into_iter().chain([function]));
        Ok(at.node(Kind::Call, [function, object].into_iter().chain(self.values(arguments)?)))
    }

    fn function(&mut self, parameters: &Syntax, block: &Syntax) -> Result<Node> {
        let outer_label = self.label.take();
        if let Some(label) = outer_label.as_ref().filter(|_| self.side == Side::Script) {
            self.at.part = self.linker.part(label);
        }
        let named = parameters.children.iter().filter(|parameter| parameter.kind != Lua::Dots);
        let mut all: Vec<VariableId> = named.map(|parameter| self.variable(parameter)).collect();
        let has_dots = all.len() < parameters.children.len();
        let dots: Vec<_> =
            (0..MOST_EXTRA_ARGUMENTS * usize::from(has_dots)).map(|_| self.linker.variables.add("")).collect();
        all.extend(&dots);
        let outer_dots = std::mem::replace(&mut self.dots, dots);
        let body = self.block(block)?;
        self.dots = outer_dots;
        self.label = outer_label;
        Ok(self.at.node(Kind::Function(Signature { parameters: all, has_dots, ..Signature::default() }), [body]))
    }

    /// With this name for the functions in it.
    fn labelled(&mut self, label: Option<String>, value: &Syntax) -> Result<Node> {
        let outer = self.label.clone();
        self.label = label.or(outer.clone());
        let lowered = self.expression(value);
        self.label = outer;
        lowered
    }

    fn table(&mut self, fields: &[Syntax]) -> Result<Node> {
        let at = self.at;
        let is_mixed = fields.iter().any(|field| field.kind == Lua::Pair)
            && fields.iter().any(|field| field.kind != Lua::Pair || key_of(&field.children[0]).is_none());
        let keeps_order = is_mixed && fields.iter().any(calls);
        let mut statements = Vec::new();
        let mut named: Vec<(Text, Node)> = Vec::new();
        let mut keyed = Vec::new();
        let mut list = Vec::new();
        for (index, field) in fields.iter().enumerate() {
            let mut evaluated = |this: &mut Self, label, syntax: &Syntax| -> Result<Node> {
                let value = this.labelled(label, syntax)?;
                Ok(if keeps_order && !value.is_literal() { this.keep(value, &mut statements) } else { value })
            };
            match (&field.kind, &field.children[..]) {
                (Lua::Pair, [Syntax { kind: Lua::Text(name), .. }, value]) => {
                    let name = self.word(name);
                    let value = evaluated(self, Some(name.to_string()), value)?;
                    match named.iter().any(|(known, _)| *known == name) {
                        true => keyed.push([at.text(&name), value]),
                        false => named.push((name, value)),
                    }
                }
                (Lua::Pair, [key, value]) => keyed.push([evaluated(self, None, key)?, evaluated(self, None, value)?]),
                _ if index + 1 == fields.len() && field.may_expand() => list.extend(self.values(&fields[index..])?),
                _ => list.push(evaluated(self, None, field)?),
            }
        }
        // Keys that go on where the list ends belong to it.
        while let Some(place) = keyed.iter().rposition(|[key, _]| key.number() == Some(list.len() as f64 + 1.0))
            && list.last().is_none_or(|last| last.kind != Kind::Spread)
            && keyed.iter().filter(|[key, _]| !key.is_literal() || key.is_same(&keyed[place][0])).count() == 1
        {
            let [_, value] = keyed.remove(place);
            list.push(value);
        }
        let (names, values): (Vec<Text>, Vec<Node>) = named.into_iter().unzip();
        let mut table = at.node(Kind::Table(names), values.into_iter().chain(list));
        if !keyed.is_empty() {
            table = self.keep(table, &mut statements);
            statements.extend(keyed.into_iter().map(|[key, value]| at.node(Kind::Store, [table.clone(), key, value])));
        }
        Ok(if statements.is_empty() { table } else { at.block(statements.into_iter().chain([table])) })
    }
}

fn calls(syntax: &Syntax) -> bool {
    matches!(syntax.kind, Lua::Call | Lua::Method(_)) || !syntax.is_function() && syntax.children.iter().any(calls)
}
