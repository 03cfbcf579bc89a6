//! Variables that are given as lists.

use adit_formula::internal::Language;
use adit_golf::Golfed;
use adit_golf::internal::{Check, Domain, Rounding, Source, bake, port};

fn source(text: &str) -> Source {
    Source::find(text, "".as_ref()).unwrap()
}

fn with(declaration: &str) -> Check {
    let mut check = Check::default();
    check.domain.declare(declaration).unwrap();
    check
}

#[test]
fn each_spelling_of_a_list_gives_its_values_in_order() {
    for (list, doubled) in [
        ("1,5,9", &[2, 10, 18][..]),
        ("9, -1, 5,", &[18, -2, 10]),
        ("[1,5]", &[2, 10]),
        ("{1,5}", &[2, 10]),
        ("(1,5)", &[2, 10]),
        ("1;5", &[2, 10]),
        ("lua:1,5", &[2, 10]),
        ("0..=2,8,10..11", &[0, 2, 4, 16, 20, 22]),
        ("1,2.5,7/2,Math.max(4,6)", &[2, 5, 7, 12]),
        // These are formulas.
        ("q=3,q*q", &[18]),
        ("Math.max(1,5)", &[10]),
        ("(1)+(4)", &[10]),
        ("'a,b'.charCodeAt(1)", &[88]),
    ] {
        let baked = bake(&source("j*2"), &with(&format!("j={list}")).domain, None, Rounding::Nearest).unwrap();
        assert_eq!(baked.entries, doubled, "{list}");
    }
}

#[test]
fn what_is_not_a_list_of_numbers_is_refused() {
    for (list, words) in [
        ("1,,2", "nothing between"),
        ("1,p", "'p'"),
        ("[p,1]", "'p'"),
        ("lua:p,1", "constant numbers"),
        ("1,1/0", "finite"),
        ("0..3,k=0..3", "a --var of its own"),
        ("0..3,2", "2 is in the list twice"),
        ("0.0..1.0,2", "real range"),
        ("-1,0..9000000000", "limited to 1000"),
    ] {
        let said = Domain::default().declare(&format!("j={list}")).unwrap_err().to_string();
        assert!(said.contains(words), "{list}: {said}");
    }
}

#[test]
fn only_the_listed_values_are_tried() {
    let verdict = |a, b, declaration| with(declaration).run(&source(a), &source(b)).unwrap().to_string();
    assert_eq!(verdict("j%4", "1", "j=1,5,9"), "proved: they agree on all 3 inputs");
    assert_eq!(verdict("j", "9", "j=9,5,1"), "differs at j=5: 5 against 9\n2 of all 3 inputs differ (66.7%)");
    assert!(verdict("t*(j==5)", "0", "j=1,5,9").starts_with("differs at j=5, t="));
    // Lua tells the two kinds of number apart.
    assert!(verdict("lua:j//0", "1/0", "j=1,2").starts_with("differs"));
    assert!(verdict("lua:j//0", "1/0", "j=1,2.5").starts_with("proved"));
    Golfed::new("j%4").var("j=1,5,9").assert_agrees_with(|x| [1, 5, 9].contains(&x.whole("j")));

    let ported = |declaration| port(&source("j%4"), Language::Lua, &with(declaration)).unwrap().text;
    assert_eq!([ported("j=1,5"), ported("j=-1,5")], ["j%4", "math.fmod(j,4)"]);
}
