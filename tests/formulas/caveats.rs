//! A verdict says when it depends on a maths library or compares only errors, and is silent otherwise.

use adit_formula::internal::{Language, Value, raised_error, read};
use adit_golf::internal::{Caveat, Check, Comparison, Report, Source, port};
use proptest::prelude::*;

use crate::random::{formula, runner};

fn source(text: &str) -> Source {
    Source::find(text, "".as_ref()).unwrap()
}

fn check(declarations: &str) -> Check {
    let mut check = Check::default();
    declarations.split_whitespace().for_each(|declaration| check.domain.declare(declaration).unwrap());
    check
}

fn report(a: &str, b: &str, declarations: &str) -> Report {
    check(declarations).report(&source(a), &source(b)).unwrap()
}

fn kinds(report: &Report) -> Vec<&'static str> {
    report.caveats.iter().map(Caveat::name).collect()
}

/// The first table is glibc's and the second is node 20's, so a machine proves at most one of them.
#[test]
fn either_library_s_table_gets_the_caveat() {
    for table in ["[0,0,2,1,2,2,0,0,0][x-20]", "[0,0,2,1,2,0,0,0,0][x-20]"] {
        for fragile in ["77**x*x%3", "lua:77^x*x%3"] {
            let said = report(fragile, table, "x=20..28").to_string();
            assert!(said.contains("\nbut that depends on the last bit of "), "{said}");
        }
    }
}

#[test]
fn a_last_bit_that_shows_is_named_in_any_domain() {
    for (a, b, declarations, words) in [
        ("S(j)*2**53%2", "lua:fmod(sin(j)*2^53,2)", "", "that depends on the last bit of sin"),
        ("Math.exp(j)%7", "lua:exp(j)%7", "j=40..60", "that depends on the last bit of exp"),
        ("Math.hypot(3,j)==5", "j==4", "", "that depends on the last bit of hypot: at j=4"),
        ("S(t)>.5", "lua:sin(t)>.5", "", "that depends on the last bit of sin"),
        ("p**(1/3)>=2", "p>7", "p=0..1000000000000", "that depends on the last bit of **: at p=8"),
        ("77**j%3", "Math.pow(77,j)%3", "", "the value depends"),
        ("S(j)/3", "lua:sin(j)/3", "", "the last digits depend on the last bit of sin"),
    ] {
        let said = report(a, b, declarations).to_string();
        assert!(said.contains(words), "{a} and {b}: {said}");
    }
    for target in [Language::Lua, Language::Rust] {
        let check = check("x=20..28");
        let said = port(&source("77**x*x%3"), target, &check).unwrap().report(&check).to_string();
        assert!(said.contains("but that depends on the last bit"), "{said}");
    }
}

#[test]
fn what_holds_with_every_library_has_no_caveat() {
    for (a, b) in [
        ("j**2", "j*j"),
        ("2**j", "lua:1<<j"),
        ("3**j", "lua:3^j"),
        ("2**-j", "1/(1<<j)"),
        ("(j*j)**1.5", "j*j*j"),
        ("j**.5", "lua:sqrt(j)"),
        ("Math.log2(1<<j)", "j"),
        ("Math.acos(-1)", "Math.PI"),
        ("S(-j)", "-S(j)"),
        ("S(t)*2", "S(t)+S(t)"),
        ("S(j+p)<0", "lua:sin(j+p)<0"),
        ("Math.round(99*C(j))", "lua:floor(99*cos(j)+.5)"),
        ("j%14>9", "j>9&j<14"),
        ("S(j)", "j"),
    ] {
        assert_eq!(kinds(&report(a, b, "")), [""; 0], "{a} and {b}");
    }
    let tolerant = Check { comparison: Comparison::Absolute(1e-9), ..Check::default() };
    assert!(tolerant.report(&source("S(j)/3"), &source("lua:sin(j)/3")).unwrap().caveats.is_empty());
}

#[test]
fn agreement_on_errors_or_on_nan_is_remarked() {
    for (a, b, words) in [
        ("lua:j/2+.25|0", "lua:j//0", "on every input tried, so no value was compared; at j=0"),
        ("lua:t+(t>0)", "lua:t+(t>0)", "on every input tried"),
        ("lua:9//(j%5)", "lua:9//(j%5)+0", "on 5 of the inputs; at j=0"),
        ("lua:1, 9%(j-7)", "lua:9//(j-7)*0+1, 9%(j-7)", "on 1 of the inputs; at j=7"),
        ("lua:t>500 and 1//0 or 2", "lua:t>500 and 1%0 or 2", "% of the domain; at t=500.00000000000006"),
        ("j%0", "Math.sqrt(-1-j)", "NaN or nothing on every input"),
    ] {
        let said = report(a, b, "").to_string();
        assert!(!said.starts_with("differs") && said.contains(words), "{a} and {b}: {said}");
    }
    for (a, b) in [("lua:9//(j*2-7)", "Math.floor(9/(j*2-7))"), ("j/j", "lua:j/j")] {
        assert_eq!(kinds(&report(a, b, "")), [""; 0], "{a} and {b}");
    }
}

/// Without what only one side says: a variable's name, an argument's number, and which spelling of a function.
fn gist(message: &str) -> String {
    match message.split_once("bad argument") {
        Some((_, rest)) => rest.split(['(', ')']).nth(1).unwrap().into(),
        None => {
            let words = ["attempt to", "has no integer"].iter().find_map(|start| message.find(start)).expect(message);
            message[words..].lines().next().unwrap().split(" (").next().unwrap().into()
        }
    }
}

#[test]
fn the_error_that_is_named_is_the_one_that_lua_raises() {
    let lua = mlua::Lua::new();
    let operands = ["0", "1.5", "j", "(j>0)", "({})[j]"];
    // Which of two bad arguments fmod names is up to the C compiler, so it gets one at a time.
    let templates = [
        "@+#",
        "@//#",
        "@%#",
        "@^#",
        "@|#",
        "@<#",
        "math.fmod(@,0)",
        "math.fmod(3,#)",
        "math.ult(@,#)",
        "j>0 and @%# or #|@",
    ];
    let mut count = 0;
    for (template, a, b) in
        templates.iter().flat_map(|it| operands.iter().flat_map(move |a| operands.map(|b| (it, a, b))))
    {
        let text = template.replace('@', a).replace('#', b);
        let formula = read(Language::Lua, &text).unwrap();
        let mut values = Vec::new();
        formula.graph.evaluate(&[Value::Int(3)], &mut values);
        let ours = raised_error(&formula.graph, &values, formula.outputs[0]);
        let theirs = lua.load(format!("local j = 3 return {text}")).exec().err().map(|error| error.to_string());
        assert_eq!(ours.as_deref().map(gist), theirs.as_deref().map(gist), "{text}");
        count += usize::from(ours.is_some());
    }
    assert!(count > 100, "{count}");
}

#[test]
fn a_formula_agrees_with_itself_whatever_the_library() {
    let check = check("j=-2..3 p=0..1 t=0.5,77.25");
    for language in [Language::Js, Language::Lua] {
        let outcome = runner(300).run(&formula(language, false), |text| {
            let source = Source::new(language, &text).unwrap();
            let said = check.report(&source, &source).unwrap().to_string();
            prop_assert!(
                said.starts_with("proved") && !said.contains("that depends") && !said.contains("digits"),
                "{}",
                said
            );
            Ok(())
        });
        outcome.unwrap();
    }
}
