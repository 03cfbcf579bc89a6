//! Runs a formula's text in the real thing.

use adit_formula::internal::{Formula, Language, Value};

/// `j`, `p` and `t`.
pub type Inputs = (i64, i64, f64);

pub fn ours(formula: &Formula, (j, p, t): Inputs) -> Vec<Value> {
    let input = |name: &str| match name {
        "j" => Value::Int(j),
        "p" => Value::Int(p),
        "t" => Value::Float(t),
        _ => panic!("{name} is not an input"),
    };
    let values = formula.evaluate(&formula.variables.iter().map(|variable| input(&variable.name)).collect::<Vec<_>>());
    let in_language = |value| match value {
        Value::Int(whole) if formula.language == Language::Js => Value::Float(whole as f64),
        _ => value,
    };
    if values[0] == Value::Error { vec![Value::Error] } else { values.into_iter().map(in_language).collect() }
}

pub struct Engines {
    lua: mlua::Lua,
    js: rquickjs::Context,
}

impl Engines {
    pub fn new() -> Self {
        let engines =
            Self { lua: mlua::Lua::new(), js: rquickjs::Context::full(&rquickjs::Runtime::new().unwrap()).unwrap() };
        engines
            .lua
            .load("for name, member in pairs(math) do if name ~= 'type' then _G[name] = member end end")
            .exec()
            .unwrap();
        engines.js.with(|js| js.eval::<(), _>("var { sin: S, cos: C, tan: T } = Math").unwrap());
        engines
    }

    /// The values at each input.
    pub fn run(&self, language: Language, text: &str, inputs: &[Inputs]) -> Vec<Vec<Value>> {
        if language == Language::Lua { self.run_lua(text, inputs) } else { self.run_js(text, inputs) }
    }

    fn run_lua(&self, text: &str, inputs: &[Inputs]) -> Vec<Vec<Value>> {
        let load = |start: &str| self.lua.load(format!("local j, p, t = ... {start} {text}")).into_function();
        let function = load("return").or_else(|_| load("")).unwrap_or_else(|error| panic!("{error}: {text}"));
        let value = |value: mlua::Value| match value {
            mlua::Value::Nil => Value::Nil,
            mlua::Value::Boolean(truth) => Value::Bool(truth),
            mlua::Value::Integer(whole) => Value::Int(whole),
            other => Value::Float(other.as_number().unwrap()),
        };
        let run = |&inputs: &Inputs| {
            function
                .call::<mlua::MultiValue>(inputs)
                .map_or(vec![Value::Error], |values| values.into_iter().map(value).collect())
        };
        inputs.iter().map(run).collect()
    }

    fn run_js(&self, text: &str, inputs: &[Inputs]) -> Vec<Vec<Value>> {
        self.js.with(|js| {
            let make: rquickjs::Function =
                js.eval("text => Function('j', 'p', 't', 'text', 'return [].concat([eval(text)].flat())')").unwrap();
            let function: rquickjs::Function = make.call((text,)).unwrap();
            let value = |value: rquickjs::Value| match (value.as_bool(), value.as_number()) {
                (Some(truth), _) => Value::Bool(truth),
                (_, Some(number)) => Value::Float(number),
                _ if value.is_undefined() => Value::Nil,
                _ => panic!("{text} gives {value:?}"),
            };
            let run = |&(j, p, t): &Inputs| {
                let values: Vec<rquickjs::Value> =
                    function.call((j as f64, p as f64, t, text)).unwrap_or_else(|_| panic!("{text}: {:?}", js.catch()));
                values.into_iter().map(value).collect()
            };
            inputs.iter().map(run).collect()
        })
    }
}
