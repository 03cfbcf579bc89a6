//! `js"…"`: a JavaScript formula as a Lua function.

use adit_formula::internal::{Error as FormulaError, Language, Value as Number, read};
use mlua::{MultiValue, Result, Value};

use super::call::{Call, string};

const NAMES: [&str; 4] = ["j", "p", "t", "a"];
const MAX_FORMULAS: usize = 1024;

pub(super) fn compile(call: &Call) -> Result<MultiValue> {
    let text = call.argument(0, string)?;
    let known = call.host.js.borrow().get(&text).cloned();
    if let Some(function) = known {
        return call.reply(function);
    }
    if call.host.js.borrow().len() >= MAX_FORMULAS {
        return Err(call.error(format!("a script is limited to {MAX_FORMULAS} different formulas")));
    }
    let refuse = |error: FormulaError| call.error(error.show(&text));
    let formula = read(Language::Js, &text).map_err(refuse)?;
    let places = formula.variables.iter().map(|variable| {
        let place = NAMES
            .iter()
            .position(|name| *name == variable.name)
            .or(variable.position.filter(|&place| place < NAMES.len()));
        let message = format!("unknown variable '{}': there are j, p, t and a", variable.name);
        place.ok_or_else(|| refuse(FormulaError { message, span: variable.span.clone() }))
    });
    let places = places.collect::<Result<Vec<usize>>>()?;

    let function = call.lua.create_function(move |_, arguments: MultiValue| {
        let input = |&place: &usize| match arguments.get(place) {
            Some(&Value::Integer(whole)) => Ok(Number::Int(whole)),
            Some(&Value::Number(number)) => Ok(Number::Float(number)),
            _ => Err(mlua::Error::runtime(format!(
                "js: the formula takes (j, p, t, a), and {} is not a number",
                NAMES[place]
            ))),
        };
        let inputs = places.iter().map(input).collect::<Result<Vec<_>>>()?;
        Ok(formula.evaluate(&inputs).into_iter().map(in_lua).collect::<MultiValue>())
    })?;
    call.host.js.borrow_mut().insert(text, function.clone());
    call.reply(function)
}

fn in_lua(value: Number) -> Value {
    match value {
        Number::Bool(truth) => Value::Boolean(truth),
        Number::Int(_) | Number::Float(_) => Value::Number(value.number()),
        _ => Value::Nil,
    }
}
