//! What is not a formula is refused, quickly, with a caret under the place.

use adit_formula::internal::{Language, read};
use proptest::prelude::*;

use crate::random::{formula, runner};

/// The text under the caret, and the message.
fn read_error(text: &str) -> (String, String) {
    let (language, text) = text.strip_prefix("lua:").map_or((Language::Js, text), |text| (Language::Lua, text));
    let error = read(language, text).map(drop).expect_err(text);
    (text[error.span.clone()].into(), error.message)
}

#[test]
fn the_caret_is_under_what_lies_outside_the_subset() {
    for (text, place, message) in [
        ("j+Math.random()", ".random", "random"),
        ("for(;;)j", "for", "loop"),
        ("j+foo(p)", "foo", "can call only"),
        ("x.fillRect(j)", ".fillRect", "cannot use 'fillRect'"),
        ("j p", "p", "an operator was expected"),
        ("j+", "", "ends where a value"),
        ("-j**2", "**", "brackets"),
        ("j??p||t", "||", "brackets"),
        ("010+j", "010", "malformed"),
        ("`${j}`[0]", "${", "constant"),
        ("[j,p][t]", "[t]", "constant"),
        ("'01'[j]+1", "+", "joins strings"),
        ("'01'[j]", "'01'[j]", "gives a string"),
        ("j>3 and p", "and", "starts with lua:"),
        ("j+1=2", "j+1", "only to a variable"),
        ("", "", "no value"),
        ("lua:j..p", "..", "join strings"),
        ("lua:j!=p", "!", "read as Lua"),
        ("lua:while j do end", "while", "loop"),
        ("lua:local x = j return x +", "", "ends where a value"),
        ("lua:({x=1}).y", ".y", "cannot use 'y'"),
        ("lua:#[==[a]]", "[==[", "never ends"),
        ("lua:({[j]=1})[1]", "j", "constant string or whole number"),
        ("lua:({j,p,x=1})[t]", "[t]", "constant numbers"),
        ("lua:0x1p", "0x1p", "malformed"),
        ("lua:io.read()", ".read", "cannot use 'read'"),
    ] {
        let (found, said) = read_error(text);
        assert!(found == place && said.contains(message), "{text}: {said} at {found:?}");
    }
    assert_eq!(
        read(Language::Js, "é=1\né+#").unwrap_err().show("é=1\né+#").lines().skip(1).collect::<Vec<_>>(),
        ["    é+#", "      ^"]
    );
}

#[test]
fn depth_and_size_have_limits() {
    let nested = |open: &str, close: &str, depth: usize| format!("{}j{}", open.repeat(depth), close.repeat(depth));
    let ways = [("(", ")"), ("~", ""), ("sin(", ")"), ("2**", ""), ("p?1:", ""), ("if(p)", ""), ("[1][", "]")];
    for (open, close) in ways.into_iter().filter(|way| way.0 != "if(p)") {
        assert!(read(Language::Js, &nested(open, close, 256)).is_ok(), "{open}");
    }
    for (open, close) in ways.into_iter().chain([("{", "}"), ("x=>", ""), ("x=", "")]) {
        assert!(read_error(&nested(open, close, 100_000)).1.contains("256"), "{open}");
    }
    for (open, close) in [
        ("(", ")"),
        ("- ", ""),
        ("2^", ""),
        ("{", "}"),
        ("do ", " end"),
        ("if p then ", " end"),
        ("function f() ", " end"),
    ] {
        assert!(read_error(&format!("lua:{}", nested(open, close, 100_000))).1.contains("256"), "{open}");
    }
    assert!(read(Language::Js, &format!("j{}", "+p".repeat(4000))).is_ok());
    assert!(read_error(&format!("j{}", "+p".repeat(100_000))).1.contains("4096 operations"));
    assert!(read_error("f=x=>f(x)+1,f(j)").1.contains("recurses"));
    let doubling: String = (0..60).map(|level| format!("f{}=x=>f{level}(x)+f{level}(x),", level + 1)).collect();
    assert!(read_error(&format!("f0=x=>x,{doubling}f60(j)")).1.contains("limit of size"));
}

#[test]
fn no_damage_to_a_formula_makes_the_reader_panic() {
    for language in [Language::Js, Language::Lua] {
        let damage = (formula(language, false), any::<[prop::sample::Index; 2]>(), "[ -~é\n]{0,3}");
        let outcome = runner(3000).run(&damage, |(text, places, insert)| {
            let [from, to] = places.map(|place| text.floor_char_boundary(place.index(text.len() + 1)));
            let text = format!("{}{insert}{}", &text[..from], &text[to..]);
            let shown = read(language, &text).err().map(|error| error.show(&text));
            prop_assert!(shown.is_none_or(|shown| shown.ends_with('^') && !shown.contains("no memory")));
            Ok(())
        });
        outcome.unwrap();
    }
}
