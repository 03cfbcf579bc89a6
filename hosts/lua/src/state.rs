//! The global `state` as plain data. Tables are numbered, so shared and cyclic ones stay so.

use std::collections::HashMap;
use std::ffi::c_void;

use adit_engine::effect::MAX_SAVED;
use mlua::{Error as LuaError, Lua, Result, Table, Value};
use serde::{Deserialize, Serialize};

use crate::api::vectors;

// What counts towards the limit, besides the bytes of strings.
const ENTRY_COST: usize = 16;
const TABLE_COST: usize = 64;

#[derive(Serialize, Deserialize)]
enum Datum {
    Boolean(bool),
    Integer(i64),
    Number(f64),
    String(Box<[u8]>),
    Table(usize),
}

#[derive(Serialize, Deserialize)]
struct SavedTable {
    entries: Vec<(Datum, Datum)>,
    is_vector: bool,
}

/// The first is `state`.
type Tables = Vec<SavedTable>;

#[derive(Default)]
struct Walk {
    found: Vec<Table>,
    numbers: HashMap<*const c_void, usize>,
    cost: usize,
    left_out: bool,
}

impl Walk {
    fn spend(&mut self, cost: usize) -> Result<()> {
        self.cost += cost;
        if self.cost > MAX_SAVED { Err(LuaError::runtime("too large")) } else { Ok(()) }
    }

    fn datum(&mut self, value: Value) -> Result<Option<Datum>> {
        Ok(Some(match value {
            Value::Boolean(value) => Datum::Boolean(value),
            Value::Integer(value) => Datum::Integer(value),
            Value::Number(value) => Datum::Number(value),
            Value::String(text) => {
                self.spend(text.as_bytes().len())?;
                Datum::String(text.as_bytes()[..].into())
            }
            Value::Table(table) => {
                let number = *self.numbers.entry(table.to_pointer()).or_insert(self.found.len());
                if number == self.found.len() {
                    self.spend(TABLE_COST)?;
                    self.found.push(table);
                }
                Datum::Table(number)
            }
            _ => {
                self.left_out = true;
                return Ok(None);
            }
        }))
    }

    fn tables(&mut self, lua: &Lua, root: Table) -> Result<Tables> {
        self.datum(Value::Table(root))?;
        let mut tables = Tables::new();
        while let Some(table) = self.found.get(tables.len()).cloned() {
            let mut entries = Vec::new();
            table.for_each(|key, value| {
                self.spend(ENTRY_COST)?;
                entries.extend(self.datum(key)?.zip(self.datum(value)?));
                Ok(())
            })?;
            let is_vector = vectors::is_vector(lua, &table);
            self.left_out |= !is_vector && table.metatable().is_some();
            tables.push(SavedTable { entries, is_vector });
        }
        Ok(tables)
    }
}

pub(crate) fn snapshot(lua: &Lua, warn: impl Fn(&str)) -> Option<Vec<u8>> {
    let Ok(root) = lua.globals().raw_get("state") else {
        warn("state is not a table, so it will not survive a reload");
        return None;
    };
    let mut walk = Walk::default();
    let Ok(tables) = walk.tables(lua, root) else {
        warn(&format!("state is past the limit of {} MiB, so a reload gets the last that fitted", MAX_SAVED >> 20));
        return None;
    };
    if walk.left_out {
        warn("metatables, functions and coroutines in state will not survive a reload; F8 starts afresh");
    }
    postcard::to_stdvec(&tables).ok()
}

pub(crate) fn restore(lua: &Lua, bytes: &[u8]) -> Result<()> {
    let saved: Tables = postcard::from_bytes(bytes).unwrap_or_default();
    let tables: Vec<Table> = saved.iter().map(|_| lua.create_table()).collect::<Result<_>>()?;
    let value = |datum: &Datum| -> Result<Value> {
        Ok(match *datum {
            Datum::Boolean(value) => Value::Boolean(value),
            Datum::Integer(value) => Value::Integer(value),
            Datum::Number(value) => Value::Number(value),
            Datum::String(ref bytes) => Value::String(lua.create_string(bytes)?),
            Datum::Table(number) => tables.get(number).cloned().map_or(Value::Nil, Value::Table),
        })
    };
    for (table, SavedTable { entries, is_vector }) in tables.iter().zip(&saved) {
        for (key, datum) in entries {
            table.raw_set(value(key)?, value(datum)?)?;
        }
        if *is_vector {
            table.set_metatable(Some(vectors::metatable(lua)?))?;
        }
    }
    tables.first().map_or(Ok(()), |root| lua.globals().raw_set("state", root))
}
