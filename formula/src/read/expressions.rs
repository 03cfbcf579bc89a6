//! Lowers expressions.

use super::lower::Lowering;
use super::state::{Closure, Lowered, Scope};
use super::strings::decoded;
use super::syntax::{Expression, Form, Link};
use crate::error::{Result, Span, refuse};
use crate::operator::{Language, Op};
use crate::table::Table;
use crate::value::Value;

impl Lowering {
    pub fn expression(&mut self, expression: &Expression, scope: &Scope) -> Result<Lowered> {
        let span = &expression.span;
        self.deeper(span, |this| match &expression.form {
            Form::Constant(value) => Ok(this.scalar_of(*value)),
            Form::Name(name) => Ok(this.get(name, scope, span)),
            Form::Text(units) => Ok(Lowered::Text(units.clone())),
            Form::Function(function) => {
                Ok(Lowered::Closure(Closure { function: function.clone(), scope: scope.clone() }))
            }
            Form::List(items) => {
                let results = this.values(items, scope)?;
                this.list(results, span)
            }
            Form::Record(entries) => this.record(entries, scope, span),
            Form::Prefix(op, operand) => {
                let lowered = this.expression(operand, scope)?;
                let id = this.operand(*op, lowered, &operand.span)?;
                Ok(Lowered::Scalar(this.apply(*op, id, id)))
            }
            Form::Chain(first, links) => {
                let start = this.expression(first, scope)?;
                links
                    .iter()
                    .try_fold(start, |left, (link, at)| this.link(left, link, scope, [&(span.start..at.start), at]))
            }
            Form::Ternary(parts) => {
                let condition = this.number(&parts[0], scope)?;
                let [yes, no] =
                    this.branch(condition, span, |this, truth| this.expression(&parts[2 - usize::from(truth)], scope))?;
                this.merge(condition, yes, no, span)
            }
            Form::Assign(name, value) => {
                this.expression(value, scope).inspect(|lowered| this.set(name, scope, lowered.clone()))
            }
            Form::Postfix(name, op) => {
                let old = this.get(name, scope, span);
                let old = this.scalar(&old, span)?;
                let one = this.graph.constant(Value::Float(1.0));
                let old = this.apply(Op::Plus, old, old);
                let new = this.apply(*op, old, one);
                this.set(name, scope, Lowered::Scalar(new));
                Ok(Lowered::Scalar(old))
            }
            Form::Sequence(items) => {
                let last =
                    items.iter().try_fold(Lowered::Values(Vec::new()), |_, item| this.expression(item, scope))?;
                Ok(this.first(last))
            }
        })
    }

    fn joinable(&mut self, lowered: Lowered, span: &Span) -> Result<Vec<u16>> {
        match self.first(lowered) {
            Lowered::Text(units) => Ok(units.to_vec()),
            Lowered::Scalar(id) if let Some(Value::Int(whole)) = self.graph.value_of(id) => {
                Ok(whole.to_string().bytes().map(u16::from).collect())
            }
            _ => refuse("a formula can join strings and integers only if they are constant", span),
        }
    }

    pub fn link(
        &mut self,
        left: Lowered,
        link: &Link,
        scope: &Scope,
        [left_span, span]: [&Span; 2],
    ) -> Result<Lowered> {
        let left = self.first(left);
        match link {
            Link::Member(_) | Link::Index(_) | Link::Call(_) if let Lowered::Choice(condition, sides) = &left => {
                self.link_to_each(*condition, sides, link, scope, [left_span, span])
            }
            Link::Member(name) => self.member(left, name, span),
            Link::Index(index) => {
                let index = self.expression(index, scope)?;
                match (&left, self.first(index.clone())) {
                    (Lowered::Record(_) | Lowered::Library(_), Lowered::Text(name)) => {
                        return self.member(left, &decoded(&name), span);
                    }
                    (Lowered::Record(fields), _) => return self.entry(fields, &index, span),
                    _ => {}
                }
                let is_text = matches!(left, Lowered::Text(_));
                let entry = self.index(left, index, span)?;
                if let (Lowered::Scalar(id), true) = (&entry, is_text) {
                    self.texts.insert(*id);
                }
                Ok(entry)
            }
            Link::Infix(op @ (Op::Eq | Op::Ne), right) if self.language == Language::Lua && left.is_string() => {
                let right = self.expression(right, scope)?;
                let right = self.first(right);
                self.compare_strings(*op, &left, &right, span).map(Lowered::Scalar)
            }
            Link::Infix(op, right) => {
                let a = self.operand(*op, left, left_span)?;
                let mut b = None;
                if op.is_lazy() {
                    let nil = self.graph.constant(Value::Nil);
                    let condition = if *op == Op::Coalesce { self.apply(Op::StrictEq, a, nil) } else { a };
                    let side = |this: &mut Self, truth| {
                        (truth != (*op == Op::Or)).then(|| this.number(right, scope)).transpose()
                    };
                    b = self.branch(condition, span, side)?.into_iter().flatten().next();
                }
                let b = match b {
                    Some(b) => b,
                    None => {
                        self.expression(right, scope).and_then(|lowered| self.operand(*op, lowered, &right.span))?
                    }
                };
                if *op == Op::Add && (self.texts.contains(&a) || self.texts.contains(&b)) {
                    return refuse("this joins strings: put + before the string to make a number", span);
                }
                Ok(Lowered::Scalar(self.apply(*op, a, b)))
            }
            Link::Join(right) => {
                let right = self.expression(right, scope)?;
                let units = [self.joinable(left, span)?, self.joinable(right, span)?].concat();
                self.spend(units.len(), span).map(|()| Lowered::Text(units.into()))
            }
            Link::Call(arguments) => {
                let may_drop_some = matches!(left, Lowered::Closure(_) | Lowered::Builtin("select"));
                let arguments =
                    if may_drop_some { self.stored_values(arguments, scope)? } else { self.values(arguments, scope)? };
                match (left, &arguments[..]) {
                    (Lowered::Closure(closure), _) => self.deeper(span, |this| this.call(&closure, arguments, span)),
                    (Lowered::Builtin(name), _) => self.call_builtin(name, &arguments, span),
                    (Lowered::Scalar(id), _) if let Some(word) = self.word(id) => self.call_word(word, arguments, span),
                    (Lowered::Method(name, string), _) => self.call_on_string(name, &string, &arguments, span),
                    (Lowered::CodeOf(units), [index]) => self.look_up(Table::Codes(units), index, span),
                    (Lowered::CodeOf(units), []) => {
                        let nothing = self.scalar_of(Value::Nil);
                        self.look_up(Table::Codes(units), &nothing, span)
                    }
                    _ => refuse("a formula can call only its own functions and those of the maths library", left_span),
                }
            }
        }
    }
}
