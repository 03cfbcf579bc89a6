//! Our evaluator gives what the real languages give, bit for bit.

use adit_formula::internal::{Batch, Facts, Language, Value, print, read};
use proptest::prelude::*;

use crate::engines::{Engines, Inputs, ours};
use crate::random::{formula, runner};

const INPUTS: [Inputs; 8] = [
    (0, 0, 0.0),
    (1, 2, 0.5),
    (3, 17, 3.0),
    (-7, 3, -22.5),
    (23, 999, 123.456),
    (-1, -64, -0.0),
    (33, 1 << 40, 1e19),
    (2, -5, 0.49999999999999994),
];

fn agrees_with_the_real_thing(language: Language) {
    let engines = Engines::new();
    let outcome = runner(3000).run(&formula(language, false), |text| {
        let formula = read(language, &text).map_err(|error| TestCaseError::fail(error.show(&text)))?;
        let real = engines.run(language, &text, &INPUTS);
        prop_assert_eq!(&INPUTS.map(|inputs| ours(&formula, inputs))[..], &real[..]);

        let printed = print(&formula).unwrap();
        prop_assert_eq!(&engines.run(language, &printed, &INPUTS), &real, "printed as {}", &printed);
        if formula.outputs.iter().any(|&id| formula.graph.value_of(id) != Some(Value::Nil)) {
            let again = read(language, &printed).map_err(|error| TestCaseError::fail(error.show(&printed)))?;
            prop_assert_eq!(&INPUTS.map(|inputs| ours(&again, inputs))[..], &real[..], "printed as {}", printed);
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn js_means_what_it_means_in_quickjs_and_prints_back() {
    agrees_with_the_real_thing(Language::Js);
}

#[test]
fn lua_means_what_it_means_in_lua_and_prints_back() {
    agrees_with_the_real_thing(Language::Lua);
}

#[test]
fn batches_give_each_row_s_value_and_the_facts_hold_for_it() {
    let texts = prop_oneof![
        formula(Language::Js, false).prop_map(|text| (Language::Js, text)),
        formula(Language::Lua, false).prop_map(|text| (Language::Lua, text))
    ];
    let outcome = runner(6000).run(&(texts, 1..INPUTS.len()), |((language, text), rows)| {
        let formula = read(language, &text).unwrap();
        let column = |name: &str| {
            INPUTS[..rows]
                .iter()
                .map(|&(j, p, t)| [Value::Int(j), Value::Int(p), Value::Float(t)]["jpt".find(name).unwrap()])
                .collect()
        };
        let columns: Vec<Vec<Value>> = formula.variables.iter().map(|variable| column(&variable.name)).collect();
        let bounds: Vec<Facts> = columns
            .iter()
            .map(|column| column.iter().map(|&value| Facts::of(value)).fold(Facts::NEVER, Facts::or))
            .collect();
        let (mut batch, mut facts, mut values) = (Batch::new(&formula.graph), Vec::new(), Vec::new());
        batch.run(&columns);
        formula.graph.nodes().iter().for_each(|node| facts.push(Facts::infer(node, &bounds, &facts)));
        for row in 0..rows {
            formula.graph.evaluate(&columns.iter().map(|column| column[row]).collect::<Vec<_>>(), &mut values);
            for (id, &value) in values.iter().enumerate() {
                prop_assert_eq!(batch.value(id, row), value);
                let mut widened = facts[id].or(Facts::of(value));
                if language == Language::Js
                    && widened.kinds.without(facts[id].kinds).is(adit_formula::internal::Kinds::NUMBER)
                {
                    widened.kinds = facts[id].kinds;
                }
                prop_assert_eq!(widened, facts[id], "{:?} is {:?} in row {}", &formula.graph[id], value, row);
            }
        }
        Ok(())
    });
    outcome.unwrap();
}
