//! Lists that hold lists or strings. Indexing one by a variable gives a choice among its rows.

use super::lower::Lowering;
use super::state::{Key, Lowered, Scope};
use super::syntax::Link;
use crate::error::{Result, Span, refuse};
use crate::graph::Id;
use crate::meaning::is_true;
use crate::operator::{Language, Op};
use crate::value::Value;

/// A row may be in a list twice, so a short text can build a list of any size.
const MOST_ROWS: usize = 4096;

impl Lowered {
    pub fn is_row(&self) -> bool {
        matches!(self, Self::List(_) | Self::Record(_) | Self::Text(_))
    }

    fn rows(&self) -> usize {
        match self {
            Self::Record(fields) => 1 + fields.iter().map(|field| field.1.rows()).sum::<usize>(),
            Self::Choice(_, sides) => sides.iter().map(Self::rows).sum(),
            _ => usize::from(self.is_row()),
        }
    }
}

impl Lowering {
    pub fn nested_list(&mut self, items: Vec<Lowered>, span: &Span) -> Result<Lowered> {
        let mut rows = 0;
        for item in &items {
            rows += item.rows();
            if rows > MOST_ROWS {
                return refuse(format!("a list is limited to {MOST_ROWS} lists and strings inside it"), span);
            }
        }
        self.spend(rows, span)?;
        Ok(Lowered::Record(items.into_iter().map(|item| (Key::Listed, item, span.clone())).collect()))
    }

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

    /// The row at an index, or nil.
    pub fn row(&mut self, rows: &[&Lowered], index: Id, span: &Span) -> Result<Lowered> {
        self.spend(rows.len() * rows.len(), span)?;
        let is_lua = self.language == Language::Lua;
        // In JS, `true` is no index, and a digit is.
        let equals = if is_lua || self.texts.contains(&index) { Op::Eq } else { Op::StrictEq };
        let mut entry = self.scalar_of(Value::Nil);
        for (place, &row) in rows.iter().enumerate().rev() {
            let place = self.graph.constant(Value::Int(place as i64 + i64::from(is_lua)));
            let is_this = self.apply(equals, index, place);
            entry = self.choice(is_this, row.clone(), entry);
        }
        Ok(entry)
    }

    /// Does the same to both sides of a choice. A side that is nil raises an error.
    pub fn link_to_each(
        &mut self,
        condition: Id,
        sides: &[Lowered; 2],
        link: &Link,
        scope: &Scope,
        spans: [&Span; 2],
    ) -> Result<Lowered> {
        let nil = self.scalar_of(Value::Nil);
        let linked = |this: &mut Self, truth: bool| match &sides[usize::from(!truth)] {
            side if *side == nil => {
                this.state.failure = this.graph.constant(Value::Error);
                Ok(None)
            }
            side => {
                let result = this.deeper(spans[1], |this| this.link(side.clone(), link, scope, spans))?;
                Ok(Some(this.first(result)))
            }
        };
        match self.branch(condition, spans[1], linked)? {
            [Some(yes @ Lowered::Scalar(_)), Some(no @ Lowered::Scalar(_))] => self.merge(condition, yes, no, spans[1]),
            [Some(yes), Some(no)] => Ok(self.choice(condition, yes, no)),
            [yes, no] => Ok(yes.or(no).unwrap_or(nil)),
        }
    }
}
