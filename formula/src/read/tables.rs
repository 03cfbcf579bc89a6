//! Lua's tables with keys. However a key is spelt, it is a name, a number, or the next place in the list.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::lower::Lowering;
use super::state::{Field, Key, Lowered, Scope};
use super::strings::decoded;
use super::syntax::Expression;
use crate::error::{Result, Span, refuse};
use crate::operator::Op;
use crate::value::Value;

impl Lowering {
    pub fn list(&mut self, results: Vec<Lowered>, span: &Span) -> Result<Lowered> {
        match results.iter().map(|lowered| self.scalar(lowered, span)).collect() {
            Err(_) if results.iter().any(Lowered::is_row) => self.nested_list(results, span),
            ids => ids.map(Lowered::List),
        }
    }

    /// A key that is given twice keeps its last value, and a value with no key wins over one with that number.
    pub fn record(
        &mut self,
        entries: &[(Option<Expression>, Expression)],
        scope: &Scope,
        span: &Span,
    ) -> Result<Lowered> {
        let mut keyed = BTreeMap::new();
        let mut fields: Vec<Field> = Vec::new();
        for (place, (key, value)) in entries.iter().enumerate() {
            let key = key.as_ref().map(|key| self.key(key, scope)).transpose()?;
            let lowered = self.expression(value, scope)?;
            let results = match lowered {
                Lowered::Values(all) if key.is_none() && place + 1 == entries.len() => all,
                lowered => vec![self.first(lowered)],
            };
            results.iter().for_each(|lowered| self.evaluated(lowered));
            for lowered in results {
                match &key {
                    Some(key) => drop(keyed.insert(key.clone(), (lowered, value.span.clone()))),
                    None => fields.push((Key::Listed, lowered, value.span.clone())),
                }
            }
        }
        keyed.retain(|key, _| !matches!(*key, Key::Number(number) if (1..=fields.len() as i64).contains(&number)));
        while let Some((lowered, span)) = keyed.remove(&Key::Number(fields.len() as i64 + 1)) {
            fields.push((Key::Listed, lowered, span));
        }
        if keyed.is_empty() {
            return self.list(fields.into_iter().map(|(_, lowered, _)| lowered).collect(), span);
        }
        fields.extend(keyed.into_iter().map(|(key, (lowered, span))| (key, lowered, span)));
        Ok(Lowered::Record(fields.into()))
    }

    fn key(&mut self, key: &Expression, scope: &Scope) -> Result<Key> {
        let lowered = self.expression(key, scope)?;
        match self.first(lowered) {
            Lowered::Text(units) => Ok(Key::Name(decoded(&units))),
            Lowered::Scalar(id) if let Some(number) = self.graph.value_of(id).and_then(Value::integer) => {
                Ok(Key::Number(number))
            }
            _ => refuse("a key must be a constant string or whole number", &key.span),
        }
    }

    /// What a record holds for an index that is not a string.
    pub fn entry(&mut self, fields: &[Field], index: &Lowered, span: &Span) -> Result<Lowered> {
        self.spend(fields.len(), span)?;
        let listed: Vec<&Lowered> =
            fields.iter().filter(|field| field.0 == Key::Listed).map(|field| &field.1).collect();
        let constant = |lowered: &&Lowered| match **lowered {
            Lowered::Scalar(id) => self.graph.value_of(id).map(|_| id),
            _ => None,
        };
        let constants: Option<Rc<[_]>> = listed.iter().map(constant).collect();
        let index = self.scalar(index, span)?;
        let mut entry = match constants {
            Some(ids) if !ids.is_empty() => self.index(Lowered::List(ids), Lowered::Scalar(index), span)?,
            _ if listed.iter().any(|item| item.is_row()) => self.row(&listed, index, span)?,
            _ if listed.is_empty() => self.scalar_of(Value::Nil),
            _ => return refuse("a formula can index only a list of constant numbers", span),
        };
        for (key, lowered, _) in fields {
            let Key::Number(number) = *key else { continue };
            let number = self.graph.constant(Value::Int(number));
            let is_this = self.apply(Op::Eq, index, number);
            entry = match self.graph.value_of(is_this) {
                Some(Value::Bool(true)) => lowered.clone(),
                Some(Value::Bool(false)) => entry,
                _ if lowered.is_row() => self.choice(is_this, lowered.clone(), entry),
                _ => self.merge(is_this, lowered.clone(), entry, span)?,
            };
        }
        Ok(entry)
    }
}
