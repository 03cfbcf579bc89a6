//! Each way to write a string, a number or a table means what it means in the real language.

use adit_formula::internal::{Language, read};

use crate::engines::{Engines, ours};

fn assert_all_agree(language: Language, texts: impl Iterator<Item = String>) {
    let (engines, inputs) = (Engines::new(), Vec::from_iter((-1..12).map(|j| (j, 0, 0.0))));
    for text in texts {
        let formula = read(language, &text).unwrap_or_else(|error| panic!("{}", error.show(&text)));
        let values: Vec<_> = inputs.iter().map(|&inputs| ours(&formula, inputs)).collect();
        assert_eq!(values, engines.run(language, &text, &inputs), "{text}");
    }
}

#[test]
fn lua_s_strings() {
    let strings = [
        "[[ab]]",
        "[[]]",
        "('a' .. 1 + 2 * 3 .. [[b]] .. -4)",
        "[==[a]]b]=]]==]",
        "[[\na\\n\n'é\"]]",
        "[[\r\na\r\nb--c]]",
        "--[=[ ]] ]=] [=[[[]=]",
        "'a\\z  \n\t b\\a'",
        "'a\\\nb\\\r\nc'",
        "'\\u{41}\\u{e9}\\u{1F600}\\65\\x41'",
    ];
    assert_all_agree(Language::Lua, strings.iter().map(|it| format!("#{it}, (({it}):byte(j)), (({it}):byte())")));
}

#[test]
fn js_s_strings() {
    let strings = ["'a\\\nb'", "'\\u{41}\\u{1F600}\\u00e9\\x41'"];
    assert_all_agree(Language::Js, strings.iter().map(|it| format!("[{it}.charCodeAt(j),{it}.charCodeAt()]")));
}

#[test]
fn lua_s_numbers_and_tables() {
    let texts = [
        "0x1p4, 0X.8, 0xA.8P-1, 0x1p+2, 0x10., 0xe+1, 0x1p-1074, 0x1p9999, 0x0p9999",
        "0xffffffffffffffff, 0x123456789abcdef0123456789abcdef0123456789",
        "({['a']=1, [ [[b c]] ]=2, d=3})['b c'], ({['a']=j}).a, ({a=j})['a'], math['floor'](j/2)",
        "({a=1, ['a']=2}).a",
        "({[1]=5, [3]=7, [2]=6})[j], #{[2]=1, [1]=1}",
        "({[0]=4, 5, 6})[j], 1",
        "({[-1]=j, [9]=2, [2.0]=3; 8})[j], 1",
        "({[1]=4, 5, [2]=6})[j], 1",
        "({5, 6, size=2})[j], ({5, 6, size=2})[3], 1",
        "local k = 'key' return ({[k]=j, [1+2]=4})[k]",
        "local function two() return 7, 8 end return ({n=two(), two()})[j], 1",
    ];
    assert_all_agree(Language::Lua, texts.into_iter().map(String::from));
}

#[test]
fn a_numeral_may_touch_a_letter_as_in_lua_5_3() {
    let formula = |text| read(Language::Lua, text).map(|formula| ours(&formula, (3, 0, 0.0))).ok();
    for (touching, spaced) in [("j>2or 5", "j>2 or 5"), ("j<0x1p4or.5", "j<16. or .5"), ("j<1e1or 2", "j<10. or 2")] {
        assert!(formula(touching).is_some() && formula(touching) == formula(spaced), "{touching}");
    }
    assert_eq!(formula("j>2and 5"), None);
}
