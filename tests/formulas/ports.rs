//! Ports agree with their source when both are really run.

use std::cell::RefCell;
use std::process::Command;

use adit_formula::internal::{Language, Value};
use adit_golf::internal::{Check, Comparison, Error, Source, port};
use proptest::prelude::*;

use crate::engines::{Engines, Inputs};
use crate::random::{formula, runner};

fn check(declarations: &[&str]) -> Check {
    let mut check = Check::default();
    declarations.iter().for_each(|declaration| check.domain.declare(declaration).unwrap());
    check
}

/// Small enough to exhaust, with negative numbers and fractions in it.
fn signed() -> (Check, Vec<Inputs>) {
    let inputs =
        (-3..=4).flat_map(|j| (-2..=1).flat_map(move |n| [(j, 33, f64::from(n) * 1.25), (j, 34, f64::from(n) * 1.25)]));
    (check(&["j=-3..4", "p=33..34", "n=-2..1", "t=n*1.25"]), inputs.collect())
}

/// `None` where no exact port exists: the source raises an error, or needs integers that JS lacks.
fn ported(from: Language, text: &str, to: Language, check: &Check) -> Result<Option<String>, TestCaseError> {
    match port(&Source::new(from, text).unwrap(), to, check) {
        Ok(ported) => Ok(Some(ported.text)),
        Err(Error::Mismatch(why))
            if from == Language::Lua && (to == Language::Js || why.contains("raises an error")) =>
        {
            Ok(None)
        }
        Err(error) => Err(TestCaseError::fail(error.to_string())),
    }
}

fn agree(a: &[Vec<Value>], b: &[Vec<Value>]) -> bool {
    a.len() == b.len() && a.concat().into_iter().zip(b.concat()).all(|(a, b)| Comparison::Exact.agrees(a, b))
}

#[test]
fn js_and_lua_ports_agree_in_the_real_engines() {
    let (engines, (check, inputs)) = (Engines::new(), signed());
    for (from, to) in [(Language::Js, Language::Lua), (Language::Lua, Language::Js)] {
        let counts = RefCell::new((0, 0));
        let outcome = runner(1500).run(&formula(from, true), |text| {
            let source = engines.run(from, &text, &inputs);
            let port = ported(from, &text, to, &check)?;
            if !source.concat().contains(&Value::Error) {
                counts.replace_with(|&mut (all, done)| (all + 1, done + usize::from(port.is_some())));
            }
            prop_assert!(
                port.as_ref().is_none_or(|port| agree(&source, &engines.run(to, port, &inputs))),
                "{:?}",
                port
            );
            Ok(())
        });
        outcome.unwrap();
        let (all, done) = counts.into_inner();
        assert!(done * 100 >= all * 95, "only {done} of {all} were ported from {from}");
    }
}

#[test]
fn rust_ports_compile_and_agree() {
    let (engines, (check, inputs)) = (Engines::new(), signed());
    let cases = RefCell::new(Vec::new());
    for from in [Language::Js, Language::Lua] {
        let outcome = runner(500).run(&formula(from, true), |text| {
            cases.borrow_mut().extend(
                ported(from, &text, Language::Rust, &check)?
                    .map(|port| (engines.run(from, &text, &inputs), text, port)),
            );
            Ok(())
        });
        outcome.unwrap();
    }
    let mut program =
        format!("#![allow(unused_parens)]\nconst INPUTS: &[(i64, i64, f64)] = &{inputs:?};\nfn main() {{\n");
    for (.., port) in cases.borrow().iter() {
        let parameters =
            port.split(['(', ')']).nth(1).unwrap().split(", ").filter_map(|parameter| parameter.split(':').next());
        let call = format!("formula({})", parameters.collect::<Vec<_>>().join(", "));
        program += &format!(
            "{{ {port}\nfor &(j, p, t) in INPUTS {{ let _ = (j, p, t); print!(\"{{:?}};\", {call}); }} println!(); }}\n"
        );
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("ports.rs"), program + "}").unwrap();
    let compiled = Command::new("rustc").args(["--edition=2024", "ports.rs"]).current_dir(&folder).output().unwrap();
    assert!(compiled.status.success(), "{}", String::from_utf8_lossy(&compiled.stderr));

    let ran = Command::new(folder.path().join("ports")).output().unwrap();
    let printed = String::from_utf8(ran.stdout).unwrap();
    assert!(
        ran.status.success(),
        "{:?}",
        cases.borrow().get(printed.matches('\n').count()).map(|case| (&case.1, &case.2))
    );
    let value = |word: &str| {
        word.parse()
            .map(Value::Bool)
            .or(word.parse().map(Value::Int))
            .unwrap_or_else(|_| Value::Float(word.parse().unwrap()))
    };
    assert!(printed.lines().count() == cases.borrow().len() && printed.lines().count() > 600);
    for (line, (source, text, port)) in printed.lines().zip(cases.borrow().iter()) {
        let values: Vec<Vec<Value>> = line
            .split_terminator(';')
            .map(|row| row.trim_matches(['(', ')']).split(", ").map(value).collect())
            .collect();
        assert!(agree(source, &values), "{text}\n{port}");
    }
}

#[test]
fn a_variable_that_the_target_reserves_is_renamed() {
    let engines = Engines::new();
    for (from, to, names) in [
        (Language::Js, Language::Lua, "end nil then local goto not math pi $ é"),
        (Language::Lua, Language::Js, "new var default class enum super await static Math S NaN undefined"),
    ] {
        for name in names.split(' ') {
            let check = check(&[&format!("{name}=0..3"), &format!("{name}_=0..3")]);
            let ported = port(&Source::new(from, &format!("sqrt({name})*10+{name}_")).unwrap(), to, &check).unwrap();
            let [(old, new)] = &ported.renamed.iter().filter(|it| it.0 == name).collect::<Vec<_>>()[..] else {
                panic!("{name} is kept in {}", ported.text)
            };
            let other = ported.renamed.iter().find(|it| it.0 != *old).map_or(format!("{name}_"), |it| it.1.clone());
            let program = match to {
                Language::Lua => format!("local {new}, {other} = 4, 3 return {}", ported.text),
                _ => format!("'use strict'; let {new} = 4, {other} = 3; {}", ported.text),
            };
            assert_eq!(engines.run(to, &program, &[(0, 0, 0.0)]), [[Value::Float(23.0)]], "{program}");
        }
    }
    let source = Source::new(Language::Js, "fn+fn_*None").unwrap();
    let ported = port(&source, Language::Rust, &check(&["fn=0..3", "fn_=0..3", "None=0..3"])).unwrap();
    assert!(ported.text.starts_with("pub fn formula(fn__: i64, fn_: i64, None_: i64)"), "{}", ported.text);
}

#[test]
fn a_refusal_names_its_real_cause() {
    for (text, to, declaration, cause) in [
        ("lua:x*x", Language::Js, "x=2147483644..2147483652", "64-bit integers"),
        ("lua:x*x*x+.5", Language::Js, "x=3000000..3000099", "64-bit integers"),
        ("lua:-x>>1", Language::Js, "x=1..9", "64-bit integers"),
        // That of Windows is the root of the sum, so there it can be ported.
        #[cfg(unix)]
        ("Math.hypot(x,27)", Language::Lua, "x=0..999", "no hypot"),
        ("lua:1//x", Language::Js, "x=0..9", "at x=0: attempt to divide by zero"),
    ] {
        let error = port(&Source::find(text, "".as_ref()).unwrap(), to, &check(&[declaration])).err().unwrap();
        let said = error.to_string();
        assert!(said.contains(cause) && !said.contains("library") && !said.contains("NaN"), "{text}: {said}");
    }
}

#[test]
fn guards_appear_only_where_the_ranges_need_them() {
    for (text, to, declaration, expected) in [
        ("j%17==3", Language::Lua, "j=0..23", "j%17==3"),
        ("j%17==3", Language::Lua, "j=-9..23", "math.fmod(j,17)==3"),
        ("j&1?p:t", Language::Lua, "j=0..23", "j&1~=0 and p or t"),
        ("p<<j", Language::Lua, "j=0..20", "p<<j"),
        ("p<<j", Language::Lua, "j=0..23", "(p<<j&4294967295~2147483648)-2147483648"),
        ("j>>1", Language::Lua, "j=-4..4", "j//(1<<1)"),
        ("lua:j%3", Language::Js, "j=0..23", "j%3"),
        ("lua:j%3", Language::Js, "j=-9..23", "(j%3+3)%3"),
        ("lua:j and 1 or 2", Language::Js, "j=0..23", "1"),
        ("lua:(j-12)*(j-12)%5", Language::Js, "j=0..23", "(j-12)*(j-12)%5"),
    ] {
        let source = Source::find(text, "".as_ref()).unwrap();
        assert_eq!(port(&source, to, &check(&[declaration])).unwrap().text, expected, "{text}");
    }
}
