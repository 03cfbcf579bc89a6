//! Fields that take a value, or a function that gives one for each layer.

use adit_engine::tunnel::Place;
use mlua::{Function, Result, Table, Value};

use super::call::{Call, Parsed};
use super::formulas::wrong_result;

pub(super) type Setter<Look> = fn(&Call, &mut Look, &Value) -> Parsed<()>;

pub(super) struct ByLayer<Look> {
    /// The look from the fields that are values.
    constant: Look,
    /// Each field that is a function, and whether `js` made it.
    varying: Vec<(&'static str, Setter<Look>, Function, bool)>,
}

impl<Look: Copy + Default> ByLayer<Look> {
    pub fn read(call: &Call, settings: &Table, setters: &[(&'static str, Setter<Look>)]) -> Result<Self> {
        let mut constant = Look::default();
        let mut varying = Vec::new();
        for &(name, set) in setters {
            call.field(settings, name, |value| match value {
                Value::Function(function) => {
                    let is_js = call.host.js.borrow().values().any(|made| made == function);
                    varying.push((name, set, function.clone(), is_js));
                    Ok(())
                }
                _ => set(call, &mut constant, value),
            })?;
        }
        Ok(Self { constant, varying })
    }

    pub fn at(&self, call: &Call, Place { p, t, distance }: Place) -> Result<Look> {
        let mut look = self.constant;
        for (name, set, function, is_js) in &self.varying {
            let value =
                match if *is_js { function.call((Value::Nil, p, t))? } else { function.call((p, t, distance))? } {
                    (x, y @ (Value::Integer(_) | Value::Number(_))) if *name == "center" => {
                        Value::Table(call.lua.create_sequence_from([x, y])?)
                    }
                    (value, _) => value,
                };
            set(call, &mut look, &value).map_err(|why| wrong_result(call, function, name, &why))?;
        }
        Ok(look)
    }
}
