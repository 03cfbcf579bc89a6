//! Verdicts claim no more than is true, and find what hides.

use adit_formula::internal::{Language, Value};
use adit_golf::Golfed;
use adit_golf::internal::{Check, Comparison, Source, Verdict};
use proptest::prelude::*;

use crate::engines::{Engines, ours};
use crate::random::{formula, runner};

fn source(text: &str) -> Source {
    Source::find(text, "".as_ref()).unwrap()
}

fn verdict(a: &str, b: &str, declarations: &str, comparison: Comparison) -> Verdict {
    let mut check = Check { comparison, ..Check::default() };
    declarations.split_whitespace().for_each(|declaration| check.domain.declare(declaration).unwrap());
    check.run(&source(a), &source(b)).unwrap()
}

fn exactly(a: &str, b: &str, declarations: &str) -> String {
    verdict(a, b, declarations, Comparison::Exact).to_string()
}

#[test]
fn exhaustion_counts_what_quickjs_counts() {
    let engines = Engines::new();
    let mut inputs: Vec<_> = (-3..=4).flat_map(|j| (0..=2).map(move |p| (j, p, 0.5))).collect();
    inputs.sort_by_key(|&(j, p, _): &(i64, i64, f64)| j.abs() + p);
    let outcome = runner(300).run(&(formula(Language::Js, false), formula(Language::Js, false)), |(a, b)| {
        let [left, right] = [&a, &b].map(|text| engines.run(Language::Js, text, &inputs).concat());
        let is_on = |value: Value| value.number() != 0.0 && !value.number().is_nan();
        let differing: Vec<usize> =
            (0..inputs.len()).filter(|&index| is_on(left[index]) != is_on(right[index])).collect();
        let [a, b] = [a, b].map(|text| format!("[(j+p+t)*0,({text})]"));
        let verdict = verdict(&a, &b, "j=-3..4 p=0..2 t=0.5", Comparison::Truth);
        let size = |values: &[(String, Value)]| values.iter().map(|(_, value)| value.number().abs()).sum::<f64>();
        let found = verdict.difference().map(|difference| (difference.differing as usize, size(&difference.inputs)));
        prop_assert_eq!(
            found,
            differing.first().map(|&first| (differing.len(), (inputs[first].0.abs() + inputs[first].1) as f64 + 0.5))
        );
        prop_assert!(found.is_some() || verdict.name() == "proved");
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn whatever_rewrites_prove_is_true_even_of_zero_s_sign() {
    let atoms = ["j", "t", "0", "1", "2", "2.", ".5", "(-t)", "(j>0)", "(t/0)", "(j*4611686018427387904)"];
    let mut texts: Vec<String> =
        ["math.floor(t)", "Math.floor(t)", "Math.trunc(t)", "-(-t)", "-j", "t", "j", "t^2", "t**2"]
            .map(String::from)
            .into();
    for op in ["+", "-", "*", "/", "%", "|", ">>", "<", ">=", "=="] {
        texts.extend(
            atoms.iter().flat_map(|a| atoms.map(|b| format!("{a}{op}{b}"))).filter(|text| text.contains(['j', 't'])),
        );
    }
    let mut proved = 0;
    for (ranges, js, ts) in [
        (["j=-2..2", "t=-2.0..2.0"], -2..=2, &[-2.0, -0.5, -1e-320, 0.0, 0.1, 1.0][..]),
        (["j=0..2", "t=0.0..2.0"], 0..=2, &[0.0, 5e-324, 0.1, 1.0]),
    ] {
        let mut check = Check::default();
        ranges.iter().for_each(|range| check.domain.declare(range).unwrap());
        let inputs: Vec<_> = js.flat_map(|j| ts.iter().map(move |&t| (j, 0, t))).collect();
        let read = |(language, text): (Language, &String)| {
            Source::new(language, &format!("1/({text})")).or(Source::new(language, text)).ok()
        };
        let mut sources: Vec<Source> =
            texts.iter().flat_map(|text| [(Language::Js, text), (Language::Lua, text)]).filter_map(read).collect();
        sources.retain(|source| source.formula.variables.iter().all(|variable| variable.name.len() == 1));
        let values =
            |source: &Source| inputs.iter().flat_map(|&inputs| ours(&source.formula, inputs)).collect::<Vec<_>>();
        // Wrong proofs would be of near misses: those that differ only in type or in the sign of a zero.
        let outline = |source: &Source| {
            values(source).iter().map(|value| value.number().abs().max(0.0).to_bits()).take(3).collect::<Vec<_>>()
        };
        sources.sort_by_cached_key(outline);
        let all: Vec<(&Source, Vec<Value>)> = sources.iter().map(|source| (source, values(source))).collect();
        for (index, (a, left)) in all.iter().enumerate() {
            for (b, right) in all[index + 1..].iter().take(120).filter(|(b, _)| check.are_rewrites(a, b).unwrap()) {
                proved += 1;
                assert!(
                    left.iter().zip(right).all(|(&x, &y)| Comparison::Exact.agrees(x, y)),
                    "{} and {}",
                    a.text,
                    b.text
                );
            }
        }
    }
    assert!(proved > 1000, "{proved}");
}

#[test]
fn only_exact_rewrites_prove_a_real_range() {
    for (a, b) in [
        ("t*j+1", "1+j*t"),
        ("t/4", ".25*t"),
        ("t-j", "-j+t"),
        ("t>j", "j<t"),
        ("t|0", "Math.floor(t)"),
        ("x=t*3,x+x", "lua:3*t*2"),
    ] {
        assert!(exactly(a, b, "").starts_with("proved: the same after rewrites"), "{a} and {b}");
    }
    for (a, b) in [("t%1", "t-(t|0)"), ("t<2000", "1")] {
        assert!(exactly(a, b, "").starts_with("tested"), "{a} and {b}");
    }
    for (a, b) in [("t/3", "t*(1/3)"), ("t+j+p", "t+(j+p)"), ("S(t)**2+C(t)**2", "1")] {
        assert!(exactly(a, b, "").contains("only rounding"), "{a} and {b}");
    }
    for (a, b) in [("t*1e-12", "t*2e-12"), ("t+1e12", "t+1e12+1"), ("t>.5", "t>=.5"), ("1/t*0", "0")] {
        let said = exactly(a, b, "");
        assert!(said.starts_with("differs") && !said.contains("rounding"), "{a} and {b}: {said}");
    }
}

#[test]
fn sampling_finds_the_smallest_of_differences_that_hide() {
    for (a, b, ranges, place) in [
        ("t==123.456", "0", "", "t=123.456:"),
        ("t*7>=100", "t*7>100", "", "t=14.285714285714285:"),
        ("Math.abs(t*t-5000)<1e-9", "0", "", "t=70.7106781186"),
        ("t>600", "t>500", "", "t=500.00000000000006:"),
        ("Math.round(t)", "Math.floor(t+.5)", "", "t=0.49999999999999994:"),
        ("t%7.3<1e-12&t>800", "0", "", "t=8"),
        ("p*3==999999999993", "0", "p=0..1000000000000", "p=333333333331:"),
        ("p|0", "p", "p=0..1000000000000", "p=2147483648:"),
        ("p%1000==77", "0", "p=-1000000000000..1000000000000", "p=77:"),
    ] {
        let said = exactly(a, b, ranges);
        assert!(said.starts_with(&format!("differs at {place}")), "{a} and {b}: {said}");
    }
    let share = verdict("t>600", "t>500", "", Comparison::Exact).difference().unwrap().share;
    assert!((share - 0.1).abs() < 0.005);
}

#[test]
fn comparisons_are_as_the_manual_says() {
    let within = |text| Comparison::tolerance(text).unwrap();
    for (a, b, comparison, agrees) in [
        ("true", "lua:1", Comparison::Exact, true),
        ("-0", "lua:0.0", Comparison::Exact, true),
        ("NaN", "lua:0/0", Comparison::Exact, true),
        ("2**53", "lua:(1<<53)+1", Comparison::Exact, false),
        ("NaN", "lua:0", Comparison::Truth, true),
        ("-3", "lua:true", Comparison::Truth, true),
        ("0", "lua:1//0", Comparison::Truth, false),
        ("0", "lua:0", Comparison::Condition, false),
        ("2", "lua:0/0", Comparison::Condition, true),
        ("NaN", "lua:false", Comparison::Condition, true),
        ("lua:j%2", "lua:true", Comparison::Condition, true),
        ("j%2", "lua:j%2>0", Comparison::Condition, true),
        ("j-40", "lua:(j+8)%16", Comparison::Modulo(16.0), true),
        ("j", "j+8", Comparison::Modulo(16.0), false),
        ("-.5", "15.5", Comparison::Modulo(16.0), true),
        (".5", "0", Comparison::Modulo(16.0), false),
        ("1", "lua:(1<<62)+1", Comparison::Modulo(16.0), true),
        ("1/0", "NaN", Comparison::Modulo(16.0), false),
        ("100", "101", within("1"), true),
        ("100", "101", within("abs:0.9"), false),
        ("100", "101", within("rel:1e-2"), true),
        ("100", "102", within("1%"), false),
        ("1", "1+2**-51", within("2ulp"), true),
        ("1", "1+2**-51", within("ulp:1"), false),
        ("2**53", "lua:(1<<53)+1", within("0.5"), false),
        ("2**53", "lua:(1<<53)+1", within("1"), true),
        ("1/0", "1e308", within("rel:9"), false),
    ] {
        assert_eq!(verdict(a, b, "", comparison).difference().is_none(), agrees, "{a} and {b}");
    }
}

#[test]
#[should_panic(expected = "differs at j=0, p=500, t=0: 0 against 1")]
fn a_rust_reference_that_differs_gives_a_shrunk_counterexample() {
    Golfed::new("t*0").assert_agrees_with(|x| i64::from(x.whole("p") >= 500));
}

#[test]
#[should_panic(expected = "differs at j=24")]
fn a_formula_that_differs_fails_its_test() {
    Golfed::new("j%14>9").var("j=0..47").assert_agrees("j>9&j<14");
}
