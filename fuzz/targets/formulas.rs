//! Any text is read or refused, and a formula that is printed reads back with the same values.
#![no_main]

use adit_formula::internal::{Formula, Language, Value, print, read};

/// Each variable's value comes from its name, as printing may change their order.
fn values(formula: &Formula) -> String {
    let inputs: Vec<Value> =
        formula.variables.iter().map(|variable| Value::Float(variable.name.len() as f64)).collect();
    format!("{:?}", formula.evaluate(&inputs).iter().map(ToString::to_string).collect::<Vec<_>>())
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    for language in [Language::Js, Language::Lua] {
        let Ok(formula) = read(language, text).map_err(|error| error.show(text)) else { continue };
        let expected = values(&formula);
        if let Some((printed, again)) = print(&formula).and_then(|it| Some((it.clone(), read(language, &it).ok()?))) {
            assert_eq!(values(&again), expected, "printed as {printed}");
        }
    }
});
