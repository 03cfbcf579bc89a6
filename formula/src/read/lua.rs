//! Lua's own grammar.

use std::rc::Rc;

use super::parser::{Parser, with_result};
use super::syntax::{Expression, Form, Function, Link, Statement};
use crate::error::{Result, Span, refuse};
use crate::value::Value;

impl Parser<'_> {
    /// A list of expressions, or a chunk.
    pub fn lua_program(&mut self) -> Result<Rc<Function>> {
        self.function(Vec::new(), |parser| {
            let values = parser.separated(Self::expression).and_then(|values| match parser.peek() {
                "" => Ok(vec![Statement::Return(values)]),
                _ => parser.unexpected("an operator"),
            });
            values.or_else(|as_values| {
                parser.at = 0;
                let chunk = parser.lua_block().and_then(|body| match parser.peek() {
                    "" => Ok(with_result(body, parser.span())),
                    _ => parser.unexpected("the end"),
                });
                chunk.map_err(|as_chunk| if as_chunk.span.start > as_values.span.start { as_chunk } else { as_values })
            })
        })
    }

    fn is_at_block_end(&self) -> bool {
        matches!(self.peek(), "" | "end" | "else" | "elseif")
    }

    fn lua_block(&mut self) -> Result<Vec<Statement>> {
        let mut statements = Vec::new();
        while !self.is_at_block_end() {
            if self.peek() == "return" {
                self.advance();
                let values = if self.is_at_block_end() || self.peek() == ";" {
                    Vec::new()
                } else {
                    self.separated(Self::expression)?
                };
                self.accept(";");
                statements.push(Statement::Return(values));
                break;
            }
            statements.extend(self.lua_statement()?);
        }
        Ok(statements)
    }

    fn lua_block_to_end(&mut self) -> Result<Vec<Statement>> {
        let body = self.nested(Self::lua_block)?;
        self.expect("end")?;
        Ok(body)
    }

    fn lua_statement(&mut self) -> Result<Vec<Statement>> {
        let is_local = self.accept("local");
        if self.accept("function") {
            let name = self.name()?;
            let declared = is_local.then(|| Statement::Declare(vec![name.clone()], Vec::new()));
            return Ok(declared
                .into_iter()
                .chain([Statement::Assign(vec![name], vec![self.nested(Self::lua_function)?])])
                .collect());
        }
        Ok(vec![match self.peek() {
            _ if is_local => {
                let names = self.separated(Self::lua_local_name)?;
                Statement::Declare(names, if self.accept("=") { self.separated(Self::expression)? } else { Vec::new() })
            }
            ";" => {
                self.advance();
                return Ok(Vec::new());
            }
            "if" => self.nested(Self::lua_if)?,
            "do" => {
                self.advance();
                Statement::Block(self.lua_block_to_end()?)
            }
            _ if matches!(self.ahead(1).text, "=" | ",") => {
                let names = self.separated(Self::name)?;
                self.expect("=")?;
                Statement::Assign(names, self.separated(Self::expression)?)
            }
            _ => match self.lua_operand()? {
                call if matches!(&call.form, Form::Chain(_, links) if matches!(links.last(), Some((Link::Call(_), _)))) => {
                    Statement::Evaluate(call)
                }
                other if matches!(self.peek(), "=" | ",") => {
                    return refuse("a formula or an entry can assign only to a variable, not to a field", &other.span);
                }
                other => return refuse("a statement was expected", &other.span),
            },
        }])
    }

    fn lua_local_name(&mut self) -> Result<String> {
        let name = self.name()?;
        if self.accept("<") {
            self.expect("const")?;
            self.expect(">")?;
        }
        Ok(name)
    }

    fn lua_if(&mut self) -> Result<Statement> {
        self.advance();
        let condition = self.expression()?;
        self.expect("then")?;
        let yes = self.lua_block()?;
        let no = match self.peek() {
            "elseif" => vec![self.nested(Self::lua_if)?],
            _ => {
                self.accept("else");
                self.lua_block_to_end()?
            }
        };
        Ok(Statement::If(condition, [yes, no]))
    }

    fn lua_function(&mut self) -> Result<Expression> {
        let start = self.span();
        self.expect("(")?;
        let parameters = self.until(")", Self::parameter)?;
        let function = self.function(parameters, |parser| {
            let body = parser.lua_block()?;
            parser.expect("end").map(|()| body)
        })?;
        Ok(self.since(&start, Form::Function(function)))
    }

    /// After its opening brace.
    fn lua_table(&mut self, start: &Span) -> Result<Expression> {
        let mut fields = Vec::new();
        while !self.accept("}") {
            fields.push((self.lua_key()?, self.expression()?));
            if !(self.accept(",") || self.accept(";") || self.peek() == "}") {
                return refuse("a table in a formula holds values, which may have keys", &self.span());
            }
        }
        let is_list = fields.iter().all(|(key, _)| key.is_none());
        Ok(self.since(
            start,
            if is_list { Form::List(fields.into_iter().map(|it| it.1).collect()) } else { Form::Record(fields) },
        ))
    }

    /// `name =` or `[key] =`, if a field starts with one.
    fn lua_key(&mut self) -> Result<Option<Expression>> {
        let start = self.span();
        let key = if self.accept("[") {
            let key = self.expression()?;
            self.expect("]")?;
            key
        } else if self.ahead(1).text == "=" {
            let name = self.name()?;
            self.since(&start, Form::Text(name.bytes().map(u16::from).collect()))
        } else {
            return Ok(None);
        };
        self.expect("=")?;
        Ok(Some(key))
    }

    pub fn lua_operand(&mut self) -> Result<Expression> {
        let start = self.span();
        if self.accept("function") {
            return self.nested(Self::lua_function);
        }
        if self.accept("nil") {
            return Ok(self.since(&start, Form::Constant(Value::Nil)));
        }
        if self.accept("{") {
            return self.nested(|parser| parser.lua_table(&start));
        }
        if self.accept("(") {
            let inner = self.expression()?;
            self.expect(")")?;
            return self.suffixed(self.since(&start, Form::Sequence(vec![inner])));
        }
        let word = self.word()?;
        if matches!(word.form, Form::Name(_)) { self.suffixed(word) } else { Ok(word) }
    }
}
