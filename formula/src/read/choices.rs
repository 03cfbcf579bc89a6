//! In a script, a condition or an index may also choose among names, colours and functions.

use super::lower::Lowering;
use super::state::{Lowered, Scope};
use super::syntax::Expression;
use crate::error::{Result, Span, refuse};
use crate::graph::Id;
use crate::meaning::is_true;
use crate::operator::Op;
use crate::value::Value;

impl Lowering<'_> {
    pub fn choice(&mut self, condition: Id, yes: Lowered, no: Lowered) -> Lowered {
        let under = |lowered: Lowered, side: usize| match lowered {
            Lowered::Choice(same, sides) if same == condition => sides[side].clone(),
            _ => lowered,
        };
        match self.graph.value_of(condition).map(|value| is_true(self.language, value)) {
            Some(true) => yes,
            Some(false) => no,
            None => Lowered::Choice(condition, [under(yes, 0), under(no, 1)].into()),
        }
    }

    /// `and` or `or`.
    pub fn either(&mut self, left: Lowered, op: Op, right: &Expression, scope: &Scope) -> Result<Lowered> {
        let evaluate = |this: &mut Self| this.expression(right, scope).map(|lowered| this.first(lowered));
        self.deeper(&right.span, |this| match left {
            Lowered::Scalar(a) => {
                let side = |this: &mut Self, truth| (truth == (op == Op::And)).then(|| evaluate(this)).transpose();
                Ok(match this.branch(a, &right.span, side)?.map(|side| side.unwrap_or(left.clone())) {
                    [Lowered::Scalar(yes), Lowered::Scalar(no)] => {
                        Lowered::Scalar(this.apply(op, a, if op == Op::And { yes } else { no }))
                    }
                    [yes, no] => this.choice(a, yes, no),
                })
            }
            Lowered::Choice(condition, sides) => {
                let yes = this.either(sides[0].clone(), op, right, scope)?;
                let no = this.either(sides[1].clone(), op, right, scope)?;
                Ok(this.choice(condition, yes, no))
            }
            _ if op == Op::And => evaluate(this),
            _ => Ok(left),
        })
    }

    /// An index that fits no other entry gives the last, where Lua's picture would tell.
    pub fn listed_choice(&mut self, listed: &[&Lowered], index: Id, span: &Span) -> Result<Lowered> {
        if self.script.is_none() && !listed.is_empty() {
            return refuse("a formula can index only a list of constant numbers", span);
        }
        let mut entry = None;
        self.spend(listed.len() * listed.len(), span)?;
        for (place, &lowered) in listed.iter().enumerate().rev() {
            let place = self.graph.constant(Value::Int(place as i64 + 1));
            let is_this = self.apply(Op::Eq, index, place);
            entry = Some(entry.map_or(lowered.clone(), |later| self.choice(is_this, lowered.clone(), later)));
        }
        Ok(entry.unwrap_or_else(|| self.scalar_of(Value::Nil)))
    }
}
