//! The search misses nothing that a naive one finds.

use std::collections::HashMap;
use std::time::Duration;

use adit_formula::internal::{Language, Value, read};
use adit_golf::internal::{Check, Comparison, Found, Search, Source, Stop, Target};

use crate::engines::{Engines, ours};

fn search(language: Language) -> Search {
    let time = Duration::from_secs(300);
    Search {
        check: Check::default(),
        language,
        operators: None,
        literals: None,
        time,
        memory: 1 << 30,
        longest: 32,
        threads: None,
    }
}

fn run(search: &Search, target: Target) -> Found {
    search.run(&target, &|_| {}).unwrap()
}

/// The least length for each table of `j` in 0..6, over every text of these tokens that reads as a formula.
fn naive(language: Language, operators: &str, longest: usize) -> HashMap<Vec<i64>, usize> {
    let (mut shortest, mut prefixes) = (HashMap::new(), vec![(String::new(), 0, false)]);
    while let Some((text, depth, has_value)) = prefixes.pop() {
        if has_value
            && depth == 0
            && text.contains('j')
            && let Ok(formula) = read(language, &text)
        {
            let joins_literals = formula.graph.nodes().iter().any(|node| {
                let operands = node.operands();
                operands.len() == 2
                    && operands.iter().all(|&id| formula.graph.value_of(id).is_some())
                    && !matches!(node, adit_formula::internal::Node::Apply(_, adit_formula::internal::Op::BitNot, _))
            });
            let whole = |value: Value| {
                Some(value.number())
                    .filter(|number| number.fract() == 0.0 && number.abs() < 1e6)
                    .map(|number| number as i64)
            };
            if let Some(table) = (0..7)
                .map(|j| whole(ours(&formula, (j, 0, 0.0))[0]))
                .collect::<Option<Vec<_>>>()
                .filter(|_| !joins_literals)
            {
                shortest
                    .entry(table)
                    .and_modify(|length: &mut usize| *length = text.len().min(*length))
                    .or_insert(text.len());
            }
        }
        let next: Vec<(&str, i32, bool)> = match has_value {
            true => {
                operators.split(' ').map(|op| (op, 0, false)).chain((depth > 0).then_some((")", -1, true))).collect()
            }
            false => vec![("j", 0, true), ("2", 0, true), ("3", 0, true), ("~", 0, false), ("(", 1, false)],
        };
        let fits = |&(token, step, has_value): &(&str, i32, bool)| {
            text.len() + token.len() + (depth + step) as usize + usize::from(!has_value) <= longest
        };
        prefixes.extend(
            next.into_iter()
                .filter(fits)
                .map(|(token, step, has_value)| (format!("{text}{token}"), depth + step, has_value)),
        );
    }
    shortest
}

#[test]
fn no_shorter_formula_is_missed() {
    for (language, operators, longest) in [(Language::Js, "+ * % / >> & < >", 7), (Language::Lua, "+ % // ~ <", 8)] {
        let mut tables: Vec<_> = naive(language, operators, longest).into_iter().collect();
        tables.sort();
        assert!(tables.len() > 300);
        let search = Search {
            operators: Some(format!("{operators} ~")),
            literals: Some("2,3".into()),
            longest,
            ..search(language)
        };
        // With almost no memory, most of each candidate is a context.
        for (index, (table, length)) in tables.into_iter().enumerate().step_by(5) {
            let search = Search { memory: if index % 2 == 0 { 1 << 30 } else { 1 << 17 }, ..search.clone() };
            let found = run(&search, Target::Table(table.iter().map(|&value| value as f64).collect()));
            let (text, _) = found.best.unwrap();
            assert!(
                text.len() <= length || found.stop == Stop::Memory && found.exhausted < length,
                "{table:?}: {text} is longer than {length}"
            );
        }
    }
}

#[test]
fn large_values_on_the_way_to_small_ones_are_not_pruned() {
    for known in ["j*997%23", "j*997>>11", "j*997&13", "j*997%23^5", "5-j*997%23", "~j*997%13", "j*997%23*11"] {
        let formula = read(Language::Js, known).unwrap();
        let table = (0..24).map(|j| ours(&formula, (j, 0, 0.0))[0].number()).collect();
        let search = Search { literals: Some("5,11,13,23,997".into()), longest: known.len(), ..search(Language::Js) };
        let (text, _) = run(&search, Target::Table(table)).best.unwrap();
        assert!(text.len() <= known.len(), "{text} is longer than {known}");
    }
}

#[test]
fn answers_over_several_variables_hold_in_the_real_engines() {
    let engines = Engines::new();
    let inputs: Vec<_> = (0..24).flat_map(|j| (0..1000).step_by(7).map(move |p| (j, p, 0.0))).collect();
    for (target, language, length) in
        [("(j+p)%2==1", Language::Js, 5), ("j==3&&p==77", Language::Js, 10), ("Math.floor(p/4)+j*2", Language::Lua, 8)]
    {
        let search = Search { longest: 8, ..search(language) };
        let (text, verdict) = run(&search, Target::Formula(Source::new(Language::Js, target).unwrap())).best.unwrap();
        assert!(
            text.len() <= length.max(if length > 8 { target.len() } else { 0 }) && verdict.name() == "proved",
            "{text}"
        );
        let [ours, theirs] = [(language, text.as_str()), (Language::Js, target)]
            .map(|(language, text)| engines.run(language, text, &inputs).concat());
        assert!(ours.into_iter().zip(theirs).all(|(a, b)| Comparison::Exact.agrees(a, b)), "{text}");
    }
}

/// Each table is a formula's with glibc, and V8 gives another.
#[test]
fn no_answer_depends_on_the_last_bit_of_a_power() {
    for (fragile, literals) in [("77**j*j%3", "3,77"), ("77**j%9", "9,77"), ("j**j%7", "7")] {
        let mut search = Search { literals: Some(literals.into()), longest: fragile.len(), ..search(Language::Js) };
        search.check.domain.declare("j=20..40").unwrap();
        let formula = read(Language::Js, fragile).unwrap();
        let table = (20..=40).map(|j| ours(&formula, (j, 0, 0.0))[0].number()).collect();
        let found = run(&search, Target::Table(table));
        let (text, _) = found.best.unwrap();
        assert!(!text.contains("**") && found.caveats.is_empty(), "{text}");

        let target = Target::Formula(Source::new(Language::Js, fragile).unwrap());
        let found = run(&Search { language: Language::Lua, longest: 5, ..search }, target);
        assert!(found.best.is_none() && found.withheld.is_some(), "{fragile}");
    }
}

#[test]
fn powers_that_every_library_agrees_on_are_still_offered() {
    for (target, answer) in [("j*j*j*j", "j**4"), ("Math.sqrt(j)", "j**.5"), ("Math.floor(Math.pow(j,.7))", "j**.7^0")]
    {
        let found = run(&search(Language::Js), Target::Formula(Source::new(Language::Js, target).unwrap()));
        assert_eq!((found.best.unwrap().0.as_str(), found.caveats.len()), (answer, 0));
    }
}

#[test]
fn a_limit_stops_it_with_the_best_so_far() {
    let table = || {
        Target::Table([0, 1, 1, 0, 1, 0, 0, 0, 1, 1, 1, 0, 1, 0, 0, 1, 1, 1, 1, 0, 0, 1, 0, 1].map(f64::from).into())
    };
    let limited = [
        (Search { time: Duration::ZERO, ..search(Language::Js) }, Stop::Time),
        (Search { memory: 1 << 16, ..search(Language::Js) }, Stop::Memory),
        (Search { longest: 6, ..search(Language::Js) }, Stop::Length),
    ];
    for (search, stop) in limited {
        let found = run(&search, table());
        assert_eq!((found.best.unwrap().0.as_str(), found.stop), ("10983190>>j&1", stop));
        assert!(found.exhausted <= 6);
    }
}
