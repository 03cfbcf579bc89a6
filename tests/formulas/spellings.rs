//! Each way to write a string, a number or a table means what it means in the real language.

use adit_formula::internal::{Language, Value, read};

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
fn lua_s_slices_of_strings() {
    let texts = [
        "tonumber(('31415926'):sub(j,j)), tonumber(('31415926'):sub(j-9,j-9)), 1",
        "('31415926'):sub(j,j)+0",
        "2*-string.sub('3 4x5', j, j)",
        "tonumber(('1-2 .5e10x1f'):sub(j,j+2)), tonumber(('102030'):sub(j*2-1,j*2)), 1",
        "tonumber(('12345'):sub(j)), tonumber(('12345'):sub(2,j-4)), tonumber(('12345'):sub(-j)), 1",
        "tonumber(('09afFg'):sub(j,j),16), tonumber(('09afFg'):sub(j,j+1),36), 1",
        "('#. ##'):sub(j,j)=='#', ''~=('abc'):sub(j,j), ('abab'):sub(j,j+1)=='ab', 'a'=='a'",
        "(('abc'):sub(j,j):byte()), (('abc'):sub(j):byte()), #('abcde'):sub(2,-2), '3'+j",
        "tonumber(('123'):sub(j/2,j/2)), 1",
    ];
    assert_all_agree(Language::Lua, texts.into_iter().map(String::from));
}

#[test]
fn lists_inside_lists() {
    let lua = [
        "({{1,2,3},{4,5},{6}})[j//3][j%3+1], 1",
        "({{{1,2},{3,4}},{{5,6},{7,8}}})[j//4+1][j//2%2+1][j%2+1]",
        "local rows = {[0]={1,2},{3,4}} local row = rows[j%3] return row[1]+#row",
        "({'abc','de'})[j%2+1]:byte(j%2+1), #{{1},{2}}, ({{x=j},{x=2}})[j%2+1].x, ({{1},{2}})[2][1]",
        "tonumber(({'123','456'})[j%2+1]:sub(j%3+1,j%3+1))",
    ];
    assert_all_agree(Language::Lua, lua.into_iter().map(String::from));
    let js = [
        "[[1,2,3],[4,5]][j&1][j>>1]",
        "[[[1,2],[3,4]],[[5,6],[7,8]]][j>>2&1][j>>1&1][j&1]",
        "m=['123','456'],m[j&1][j>>2&1]*m.length+m[j&1].length",
        "[[1,2],[3,4]]['10'[j&1]][0]",
    ];
    assert_all_agree(Language::Js, js.into_iter().map(String::from));
    let past_the_end = read(Language::Js, "[[1],[2]][j][0]").unwrap();
    assert_eq!(ours(&past_the_end, (2, 0, 0.0)), [Value::Error]);
    let doubling = format!("r=[1],{}j", "r=[r,r],".repeat(60));
    assert!(read(Language::Js, &doubling).unwrap_err().message.contains("limited"));
}

#[test]
fn a_numeral_may_touch_a_letter_as_in_lua_5_3() {
    let formula = |text| read(Language::Lua, text).map(|formula| ours(&formula, (3, 0, 0.0))).ok();
    for (touching, spaced) in [("j>2or 5", "j>2 or 5"), ("j<0x1p4or.5", "j<16. or .5"), ("j<1e1or 2", "j<10. or 2")] {
        assert!(formula(touching).is_some() && formula(touching) == formula(spaced), "{touching}");
    }
    assert_eq!(formula("j>2and 5"), None);
}
