//! A script's values, as the compiler of `shade` sees them.
#![allow(unsafe_code)]

use std::ffi::c_void;

use adit_formula::internal::{Language, Syntax, Value as Plain};
use adit_shade::{Callee, Colors, Intrinsic, Known, Object, Script, VectorFunction};
use mlua::{Function, Lua, MultiValue, Table, Value, ffi};
use rustc_hash::FxHashMap as HashMap;

use crate::api::colors::MADE;
use crate::api::vectors::is_vector;
use crate::offscreen::Handle;

type Answer<T> = Result<T, String>;

pub(super) struct RunningScript<'a> {
    lua: &'a Lua,
    /// Those of `stand_ins.lua`.
    traced: Table,
    pure: Table,
    by_part: Table,
    objects: Vec<Value>,
    /// For each object, the parts of a vector, or else none.
    vectors: Vec<Vec<f64>>,
    numbers: HashMap<*const c_void, Object>,
    texts: HashMap<Vec<u8>, Object>,
    fields: HashMap<(Object, Known), Known>,
    /// For each function, whether it is pure, and what is traced in its place.
    roles: HashMap<Object, (bool, Option<Callee>)>,
    results: HashMap<(Object, Vec<Known>), Vec<Known>>,
    /// The canvases that are sampled.
    pub pictures: Vec<(Object, Handle)>,
}

fn failed(_: mlua::Error) -> String {
    "raises an error".into()
}

impl<'a> RunningScript<'a> {
    pub fn new(lua: &'a Lua, [traced, pure, by_part]: [Table; 3]) -> Self {
        Self {
            lua,
            traced,
            pure,
            by_part,
            objects: Vec::new(),
            vectors: Vec::new(),
            numbers: HashMap::default(),
            texts: HashMap::default(),
            fields: HashMap::default(),
            roles: HashMap::default(),
            results: HashMap::default(),
            pictures: Vec::new(),
        }
    }

    pub fn object(&mut self, value: Value) -> Object {
        let next = self.objects.len();
        let number = match &value {
            Value::String(text) => *self.texts.entry(text.as_bytes().to_vec()).or_insert(next),
            _ => *self.numbers.entry(value.to_pointer()).or_insert(next),
        };
        if number == next {
            let vector = value.as_table().filter(|table| is_vector(self.lua, table));
            let floats = |table: &Table| table.sequence_values().map(|part| Value::as_number(&part.ok()?)).collect();
            self.vectors.push(vector.and_then(floats).unwrap_or_default());
            self.objects.push(value);
        }
        number
    }

    fn known(&mut self, value: Value) -> Known {
        Known::Value(match value {
            Value::Nil => Plain::Nil,
            Value::Boolean(truth) => Plain::Bool(truth),
            Value::Integer(whole) => Plain::Int(whole),
            Value::Number(number) => Plain::Float(number),
            _ => return Known::Object(self.object(value)),
        })
    }

    fn value(&self, known: Known) -> Value {
        match known {
            Known::Object(object) => self.objects[object].clone(),
            Known::Value(Plain::Bool(truth)) => Value::Boolean(truth),
            Known::Value(Plain::Int(whole)) => Value::Integer(whole),
            Known::Value(Plain::Float(number)) => Value::Number(number),
            Known::Value(_) => Value::Nil,
        }
    }

    fn table(&self, object: Object) -> Answer<&Table> {
        self.objects[object].as_table().ok_or_else(|| "indexes what is not a table".into())
    }

    fn canvas(&self, object: Object) -> Option<Handle> {
        self.objects[object].as_userdata()?.borrow::<Handle>().ok().map(|handle| handle.clone())
    }

    fn field(&self, object: Object, key: Value) -> Answer<Value> {
        match &self.objects[object] {
            Value::Table(table) => table.raw_get(key).map_err(failed),
            Value::String(_) => match self.lua.type_metatable::<mlua::LuaString>().map(|it| it.raw_get("__index")) {
                Some(Ok(Value::Table(methods))) => methods.raw_get(key).map_err(failed),
                _ => Err("uses a metatable".into()),
            },
            Value::UserData(data) => mlua::ObjectLike::get(data, key).map_err(failed),
            _ => Err("raises an error".into()),
        }
    }

    fn name_of(&self, function: &Value) -> String {
        let globals = self.lua.globals();
        let libraries = ["string", "table", "math", "utf8"].into_iter().filter_map(|name| globals.raw_get(name).ok());
        let named = |table: Table| table.pairs::<String, Value>().flatten().find(|(_, value)| value == function);
        [globals.clone()].into_iter().chain(libraries).find_map(named).map_or("a library function".into(), |it| it.0)
    }

    fn role(&mut self, function: Object) -> (bool, Option<Callee>) {
        if let Some(role) = self.roles.get(&function) {
            return role.clone();
        }
        let value = &self.objects[function];
        let is_pure = self.pure.raw_get(value).unwrap_or(false);
        let is_own = !is_pure && value.as_function().is_some_and(|function| function.info().what != "C");
        let traced = match self.traced.raw_get(value) {
            Ok(Value::String(name)) => intrinsic(&name.to_string_lossy()).map(Callee::Intrinsic),
            Ok(stand_in @ Value::Function(_)) => Some(Callee::Lua(self.object(stand_in))),
            _ => is_own.then_some(Callee::Lua(function)),
        };
        self.roles.entry(function).or_insert((is_pure, traced)).clone()
    }

    fn call(&mut self, function: Object, arguments: &[Known]) -> Answer<Vec<Known>> {
        let key = (function, arguments.to_vec());
        if !self.results.contains_key(&key) {
            let values: MultiValue = arguments.iter().map(|&known| self.value(known)).collect();
            let results = self.objects[function].as_function().map(|it| it.call::<MultiValue>(values));
            let results = results.transpose().map_err(failed)?.into_iter().flatten().map(|it| self.known(it)).collect();
            self.results.insert(key.clone(), results);
        }
        Ok(self.results[&key].clone())
    }

    fn upvalues(&self, function: &Function) -> mlua::Result<MultiValue> {
        // SAFETY: the function is at index 1, and room is made for each value before it is pushed.
        unsafe {
            self.lua.exec_raw(function, |state| {
                let mut index = 1;
                while ffi::lua_checkstack(state, 1) != 0 && !ffi::lua_getupvalue(state, 1, index).is_null() {
                    index += 1;
                }
                ffi::lua_remove(state, 1);
            })
        }
    }
}

fn intrinsic(name: &str) -> Option<Intrinsic> {
    let in_maths = |(_, syntax): &(_, Syntax)| match *syntax {
        Syntax::Call(known, _) if known == name => Some(Intrinsic::Maths(known)),
        _ => None,
    };
    match name {
        "noise" => Some(Intrinsic::Noise),
        "pack" => Some(Intrinsic::Pack),
        "sample" => Some(Intrinsic::Sample),
        "channel" => Some(Intrinsic::Channel),
        "least" => Some(Intrinsic::Least),
        "single" => Some(Intrinsic::Single),
        "is_vector" => Some(Intrinsic::IsVector),
        "type" => Some(Intrinsic::Type),
        "error" => Some(Intrinsic::Error),
        "setmetatable" => Some(Intrinsic::SetMetatable),
        "getmetatable" => Some(Intrinsic::GetMetatable),
        "vec2" => Some(Intrinsic::Vector(VectorFunction::Make(2))),
        "vec3" => Some(Intrinsic::Vector(VectorFunction::Make(3))),
        "dot" => Some(Intrinsic::Vector(VectorFunction::Dot)),
        "cross" => Some(Intrinsic::Vector(VectorFunction::Cross)),
        "length" => Some(Intrinsic::Vector(VectorFunction::Length)),
        "normalize" => Some(Intrinsic::Vector(VectorFunction::Normalize)),
        _ => Language::Lua.operators().iter().find_map(in_maths),
    }
}

impl Script for RunningScript<'_> {
    fn text(&mut self, bytes: &[u8]) -> Answer<Object> {
        if let Some(&known) = self.texts.get(bytes) {
            return Ok(known);
        }
        Ok(self.object(Value::String(self.lua.create_string(bytes).map_err(failed)?)))
    }

    fn type_name(&self, object: Object) -> &'static str {
        self.objects[object].type_name()
    }

    fn is_plain(&self, object: Object) -> bool {
        self.objects[object].as_table().is_none_or(|table| table.metatable().is_none())
    }

    fn metatable(&mut self, object: Object) -> Known {
        self.known(self.objects[object].as_table().and_then(Table::metatable).map_or(Value::Nil, Value::Table))
    }

    fn colors(&self) -> Colors {
        MADE
    }

    fn vector(&self, object: Object) -> Option<&[f64]> {
        Some(&self.vectors[object][..]).filter(|parts| matches!(parts.len(), 2 | 3))
    }

    fn takes_parts(&mut self, function: Object) -> bool {
        self.by_part.raw_get(&self.objects[function]).unwrap_or(false)
    }

    fn letters(&self, object: Object) -> Option<Vec<u8>> {
        Some(self.objects[object].as_string()?.as_bytes().to_vec())
    }

    fn get(&mut self, object: Object, key: Known) -> Answer<Known> {
        if let Some(&known) = self.fields.get(&(object, key)) {
            return Ok(known);
        }
        let known = self.field(object, self.value(key)).map(|value| self.known(value))?;
        Ok(*self.fields.entry((object, key)).or_insert(known))
    }

    fn length(&mut self, object: Object) -> Answer<Known> {
        let length = match &self.objects[object] {
            Value::String(text) => text.as_bytes().len(),
            _ => self.table(object)?.raw_len(),
        };
        Ok(Known::Value(Plain::Int(length as i64)))
    }

    fn entries(&mut self, table: Object) -> Answer<Vec<(i64, Known)>> {
        let table = self.table(table)?.clone();
        let mut entries = Vec::new();
        let listed = table.for_each(|key: Value, value: Value| match key {
            Value::Integer(key) => {
                entries.push((key, self.known(value)));
                Ok(())
            }
            Value::Number(_) => Err(mlua::Error::runtime("")),
            _ => Ok(()),
        });
        listed.map(|()| entries).map_err(|_| "indexes a table with a fraction as a key".into())
    }

    fn callee(&mut self, function: Object, arguments: Option<&[Known]>) -> Answer<Callee> {
        let (is_pure, traced) = self.role(function);
        let is_plain = |known: &Known| !matches!(*known, Known::Object(object) if !self.is_plain(object));
        let name = |script: &Self| script.name_of(&script.objects[function]);
        match (arguments.filter(|arguments| is_pure && arguments.iter().all(is_plain)), traced) {
            (Some(arguments), _) => Ok(self.call(function, arguments).map_or(Callee::Failed, Callee::Returned)),
            (_, Some(callee)) => Ok(callee),
            _ if is_pure && arguments.is_none() => {
                Ok(Callee::Doubtful(format!("calls {} with what depends on the pixel", name(self))))
            }
            _ => Err(format!("calls {}", name(self))),
        }
    }

    fn dump(&mut self, function: Object) -> Answer<(Vec<u8>, Vec<Known>)> {
        let function = self.objects[function].as_function().cloned().ok_or("raises an error")?;
        let upvalues = self.upvalues(&function).map_err(failed)?;
        Ok((function.dump(false), upvalues.into_iter().map(|value| self.known(value)).collect()))
    }

    fn picture(&mut self, canvas: Object) -> Answer<usize> {
        let handle = self.canvas(canvas).ok_or("raises an error")?;
        handle.refresh(self.lua)?;
        Ok(self.pictures.iter().position(|(known, _)| *known == canvas).unwrap_or_else(|| {
            self.pictures.push((canvas, handle));
            self.pictures.len() - 1
        }))
    }
}
