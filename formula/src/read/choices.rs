//! In a script, a condition or an index may also choose among names, colours and functions.

use super::lower::Lowering;
use super::state::{Scope, Thing};
use super::syntax::Expression;
use crate::error::{Result, Span, refuse};
use crate::graph::Id;
use crate::meaning::is_true;
use crate::operator::Op;
use crate::value::Value;

impl Lowering<'_> {
    pub fn choice(&mut self, condition: Id, yes: Thing, no: Thing) -> Thing {
        let under = |thing: Thing, side: usize| match thing {
            Thing::Choice(same, sides) if same == condition => sides[side].clone(),
            _ => thing,
        };
        match self.graph.value_of(condition).map(|value| is_true(self.language, value)) {
            Some(true) => yes,
            Some(false) => no,
            None => Thing::Choice(condition, [under(yes, 0), under(no, 1)].into()),
        }
    }

    /// `and` or `or`.
    pub fn either(&mut self, left: Thing, op: Op, right: &Expression, scope: &Scope) -> Result<Thing> {
        let evaluate = |this: &mut Self| this.expression(right, scope).map(|thing| this.first(thing));
        self.deeper(&right.span, |this| match left {
            Thing::Scalar(a) => {
                let side = |this: &mut Self, truth| (truth == (op == Op::And)).then(|| evaluate(this)).transpose();
                Ok(match this.branch(a, &right.span, side)?.map(|side| side.unwrap_or(left.clone())) {
                    [Thing::Scalar(yes), Thing::Scalar(no)] => {
                        Thing::Scalar(this.apply(op, a, if op == Op::And { yes } else { no }))
                    }
                    [yes, no] => this.choice(a, yes, no),
                })
            }
            Thing::Choice(condition, sides) => {
                let yes = this.either(sides[0].clone(), op, right, scope)?;
                let no = this.either(sides[1].clone(), op, right, scope)?;
                Ok(this.choice(condition, yes, no))
            }
            _ if op == Op::And => evaluate(this),
            _ => Ok(left),
        })
    }

    /// An index that fits no other entry gives the last, where Lua's picture would tell.
    pub fn listed_choice(&mut self, listed: &[&Thing], index: Id, span: &Span) -> Result<Thing> {
        if self.script.is_none() && !listed.is_empty() {
            return refuse("a formula can index only a list of constant numbers", span);
        }
        let mut entry = None;
        self.spend(listed.len() * listed.len(), span)?;
        for (place, &thing) in listed.iter().enumerate().rev() {
            let place = self.graph.constant(Value::Int(place as i64 + 1));
            let is_this = self.apply(Op::Eq, index, place);
            entry = Some(entry.map_or(thing.clone(), |later| self.choice(is_this, thing.clone(), later)));
        }
        Ok(entry.unwrap_or_else(|| self.scalar_of(Value::Nil)))
    }
}
