//! Formulas that call the small words.

use adit_formula::internal::{Language, Value, WORDS_SOURCE, read};
use adit_golf::internal::{Check, Source, port};

use crate::engines::{Engines, Inputs, ours};

fn with_real_words(text: &str) -> String {
    format!(
        "local words = (function() {WORDS_SOURCE} end)()
         local function noise(...) return words['noise' .. select('#', ...)](...) end
         local _ENV = setmetatable(words, {{ __index = _G }})
         return {text}"
    )
}

fn numbers(results: Vec<Vec<Value>>) -> Vec<f64> {
    results.concat().into_iter().map(Value::number).collect()
}

#[test]
fn each_word_is_read_and_ported_with_its_meaning_in_real_lua() {
    let engines = Engines::new();
    let inputs: Vec<Inputs> = (0..300).map(|n| (n % 24, n * 37 % 1000, n as f64 * 3.3)).collect();
    let check = Check { most_inputs: Some(1 << 12), ..Check::default() };
    for text in [
        "mix(j, p, t) + clamp(j - 9, -2, t)",
        "step(j, 9) + smoothstep(j, 12, t / 50) + fract(-t) + sign(j - 5)",
        "noise(t - p)",
        "noise(j / 3, p - t)",
        "noise(j / 3, p / 2, -t)",
    ] {
        let expected = numbers(engines.run(Language::Lua, &with_real_words(text), &inputs));
        let source = Source::new(Language::Lua, text).unwrap();
        assert_eq!(numbers(inputs.iter().map(|&input| ours(&source.formula, input)).collect()), expected, "{text}");
        for language in [Language::Js, Language::Lua] {
            let ported = port(&source, language, &check).unwrap().text;
            assert!(ported.len() < 2000, "{ported}");
            assert_eq!(numbers(engines.run(language, &ported, &inputs)), expected, "{ported}");
        }
    }
}

#[test]
fn a_word_s_name_is_still_a_variable() {
    let value = |text: &str| read(Language::Lua, text).unwrap().evaluate(&[Value::Int(5), Value::Int(2)])[0];
    for (text, expected) in [
        ("step * 10 + mix", 52),
        ("function(noise, sign) return noise - sign end", 3),
        ("function step(a) return a + 1 end return step(j)", 6),
        ("local function clamp(a) return -a end return clamp(j)", -5),
        ("local limit = clamp return limit(j, 0, 3)", 3),
        ("math, max = 1, 2 return clamp(j, 7, 9)", 7),
    ] {
        assert_eq!(value(text), Value::Int(expected), "{text}");
    }
    assert_eq!(value("local unused = fract(nil) return j"), Value::Error);
}

#[test]
fn a_wrong_call_is_refused_where_it_stands() {
    for (language, text, words) in [
        (Language::Lua, "1 + mix(j, 2)", "mix cannot take 2 arguments"),
        (Language::Lua, "1 + mix('red', 'blue', j)", "mix takes only numbers"),
        (Language::Lua, "function(mix) return mix(1, 2, 3) end", "can call only"),
        (Language::Js, "mix(1, 2, j)", "can call only"),
    ] {
        let error = read(language, text).err().unwrap();
        assert!(error.message.contains(words) && error.span.end <= text.len(), "{error:?}");
    }
}
