//! Past the exhaustive search's reach, answers are as short as a golfer's, and hold in the real engines.

use std::time::Duration;

use adit_formula::internal::Language;
use adit_golf::internal::{Check, Comparison, Search, Source, Target};

use crate::engines::{Engines, Inputs};
use crate::random::{formula, runner};

struct Case {
    /// JS, or Lua after `lua:`. The answer is in the same language.
    target: &'static str,
    /// Whether the search is told only the target's values.
    is_table: bool,
    js: [i64; 2],
    comparison: Comparison,
}

fn case(target: &'static str) -> Case {
    Case { target, is_table: false, js: [0, 23], comparison: Comparison::Exact }
}

fn table(target: &'static str, js: [i64; 2]) -> Case {
    Case { is_table: true, js, ..case(target) }
}

fn search(language: Language, check: Check) -> Search {
    let time = Duration::from_secs(300);
    Search { check, language, operators: None, literals: None, time, memory: 1 << 30, longest: 32, threads: None }
}

impl Case {
    /// The answer is no longer than `by_hand`, and the real engine agrees with it.
    #[track_caller]
    fn reaches(self, by_hand: &str) -> String {
        let source = Source::find(self.target, "".as_ref()).unwrap();
        let language = source.formula.language;
        let has_p = source.formula.variables.iter().any(|variable| variable.name == "p");
        let [first, last] = self.js;
        let mut check = Check { comparison: self.comparison, ..Check::default() };
        check.domain.declare(&format!("j={first}..{last}")).unwrap();
        if has_p {
            check.domain.declare("p=0..15").unwrap();
        }
        let inputs: Vec<Inputs> =
            (first..=last).flat_map(|j| (0..=15 * i64::from(has_p)).map(move |p| (j, p, 0.0))).collect();
        let engines = Engines::new();
        let wanted = engines.run(language, &source.text, &inputs).concat();
        let values = wanted.iter().map(|value| value.number()).collect();
        let target = if self.is_table { Target::Table(values) } else { Target::Formula(source) };

        let (answer, verdict) =
            search(language, check).run_until(by_hand.len(), &target, &|_| {}).unwrap().best.unwrap();
        assert!(answer.len() <= by_hand.len(), "{answer} is longer than {by_hand}");
        assert_eq!(verdict.name(), "proved");
        let given = engines.run(language, &answer, &inputs).concat();
        assert!(wanted.into_iter().zip(given).all(|(a, b)| self.comparison.agrees(a, b)), "{answer}");
        answer
    }
}

#[test]
fn ternaries() {
    case("Math.max(j,p)").reaches("j>p?j:p");
    case("Math.abs(j-p)").reaches("j>p?j-p:p-j");
    case("Math.abs(j%16-8)").reaches("j&8?j%8:8-j%8");
    table("Math.min(Math.max(j,4),15)", [0, 23]).reaches("j<4?4:j>15?15:j");
    table("j==9?3:j*j%7+j", [0, 23]).reaches("j-9?j*j%7+j:3");
    table("lua:j<11 and j*j or 40-j", [0, 23]).reaches("j<11 and j*j or 40-j");
}

#[test]
fn tables_in_strings_and_numbers() {
    table("[31,28,31,30,31,30,31,31,30,31,30,31][j-1]", [1, 12]).reaches("j-2?30|j^j>>3:28");
    table("[3,1,4,1,5,9,2,6][j]", [0, 7]).reaches("+\"31415926\"[j]");
    table("[20,70,10,80,20,80,10,80,40,50,90][j]", [0, 10]).reaches("\"27182818459\"[j]*10");
    table("[1,3,0,2,2,1,3,3,0,1,2,0][j]", [0, 11]).reaches("2422413>>j*2&3");
    table("lua:({3,1,4,1,5,9,2,6})[j+1]", [0, 7]).reaches("62951413//10^j%10");
    table("lua:({97,35,110,72,41,99,120,64})[j]", [1, 8]).reaches("(\"a#nH)cx@\"):byte(j)");
}

#[test]
fn constants_are_fitted() {
    let within = |most, target| Case { comparison: Comparison::Absolute(most), ..case(target) };
    within(0.01, "j*Math.PI/12").reaches("j*.262");
    within(0.05, "j*0.7312+3.1416").reaches("j*.731+3.1");
    Case { comparison: Comparison::Relative(0.02), ..case("Math.exp(j/10)") }.reaches("1.105**j");
    table("Math.floor(j*7.37+20.5)", [0, 23]).reaches("j*7.37+20.5|0");
}

#[test]
fn calls_are_found_from_their_values() {
    table("Math.sin(j/4)*9|0", [0, 23]).reaches("Math.sin(j/4)*9|0");
    table("lua:math.max(j*3,17)", [0, 23]).reaches("math.max(j*3,17)");
}

#[test]
fn parts_are_searched_in_their_context() {
    case("lua:(floor(j/4)~floor(p/4))%4+8").reaches("(j~p)//4%4+8");
    case("(Math.floor(j/8)+Math.floor(p/8))%2==0?12:3").reaches("(j^p)&8?3:12");
    case("lua:if j<3 then return false end return p*1.0*p>j+j").reaches("j>2 and p*p>j+j");
    Case { comparison: Comparison::Modulo(16.0), ..case("lua:(j*j*19+math.floor(p/3)+32)%16") }.reaches("j*j*3+p//3");
}

#[test]
fn in_lua_false_does_not_stand_in_for_zero() {
    let target = "math.sin(j)>.5 and math.cos(j) or 0";
    let source = Source::new(Language::Lua, target).unwrap();
    let found = search(Language::Lua, Check::default()).run_until(usize::MAX, &Target::Formula(source), &|_| {});
    let (answer, _) = found.unwrap().best.unwrap();
    let values = Engines::new().run(Language::Lua, &format!("({answer})+1"), &[(0, 0, 0.0)]);
    assert_eq!(values[0][0].number(), 1.0, "{answer}");
}

#[test]
fn a_case_too_rare_for_the_samples_is_kept() {
    let target = Source::new(Language::Js, "j*1000+p==17317?166.0:Math.floor(p/4)*2.0").unwrap();
    let found = search(Language::Js, Check::default()).run_until(usize::MAX, &Target::Formula(target), &|_| {});
    let (answer, _) = found.unwrap().best.unwrap();
    assert!(!answer.contains("floor"), "{answer}");
    let values = Engines::new().run(Language::Js, &answer, &[(17, 317, 0.0), (17, 318, 0.0), (16, 317, 0.0)]);
    assert_eq!(values.concat().iter().map(|value| value.number()).collect::<Vec<_>>(), [166.0, 158.0, 158.0]);
}

#[test]
fn an_answer_keeps_the_input_s_short_names_and_assumes_no_others() {
    assert!(case("S(j*2.0)*0.5+0.5").reaches("S(j*2)/2+.5").contains("S("));
    assert!(case("lua:sin(j*2.0)*0.5").reaches("sin(j*2)/2").starts_with("sin("));
    assert!(case("Math.sin(j*2.0)*0.5").reaches("Math.sin(j*2)/2").starts_with("Math.sin("));
}

#[test]
fn a_random_formula_s_answer_holds_in_the_real_engine() {
    let engines = Engines::new();
    let mut check = Check::default();
    ["j=0..5", "p=0..3", "t=0.5"].iter().for_each(|range| check.domain.declare(range).unwrap());
    let inputs: Vec<Inputs> = (0..=5).flat_map(|j| (0..=3).map(move |p| (j, p, 0.5))).collect();
    for language in [Language::Js, Language::Lua] {
        let outcome = runner(12).run(&formula(language, false), |text| {
            let Ok(source) = Source::new(language, &text) else { return Ok(()) };
            let found = search(language, check.clone()).run_until(usize::MAX, &Target::Formula(source), &|_| {});
            let Some((answer, _)) = found.ok().and_then(|found| found.best) else { return Ok(()) };
            let [wanted, given] = [&text, &answer].map(|text| engines.run(language, text, &inputs).concat());
            assert!(wanted.into_iter().zip(given).all(|(a, b)| Comparison::Exact.agrees(a, b)), "{answer}");
            Ok(())
        });
        outcome.unwrap();
    }
}
