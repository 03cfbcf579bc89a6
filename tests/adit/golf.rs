//! `adit golf check`, `search`, `port` and `table`, and `js"…"` in scripts.

use std::process::Command;

use adit_engine as _; // It links Lua.
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::saved_files::SAVERS;
use crate::support::{Folder, Image, drawn, printed};

fn golf(arguments: &str) -> (Option<i32>, Value) {
    let outcome = Folder::new().run(&format!("golf {arguments} --json"));
    (outcome.status, serde_json::from_str(&outcome.stdout).unwrap())
}

#[test]
fn the_ceiling_s_two_spellings_agree_until_point_24() {
    let (status, report) = golf("check j>9&j<14 j%14>9");
    assert_eq!((status, &report["verdict"], &report["counterexample"]), (Some(0), &json!("proved"), &Value::Null));
    let (status, report) = golf("check j>9&j<14 j%14>9 --var j=0..99");
    assert_eq!(
        (status, &report["verdict"], &report["counterexample"]),
        (Some(1), &json!("differs"), &json!({"j": 24}))
    );
}

#[test]
fn the_shattered_tunnel_s_algebra_differs_only_by_rounding() {
    let check = "check k*(i/k+t/4) i+240*t --var k=960 --var i=1..959 --var n=0..3599 --var t=n/60";
    let (_, report) = golf(check);
    assert_eq!((&report["inputs"], &report["only_rounding"]), (&json!(3600 * 959), &json!(true)));
    assert!((0.195..0.205).contains(&report["share"].as_f64().unwrap()), "{report}");
    assert!((1.8e-12..=1.9e-12).contains(&report["largest_gap"].as_f64().unwrap()), "{report}");
    assert_eq!(golf(&format!("{check} --tolerance 2e-12")).1["verdict"], "proved");
}

#[test]
fn the_posted_and_the_tidied_square_are_in_different_places() {
    let posted = "[k-i*C(j=i/k+t/4)+S(m=k*j)*(r=1e5/i),540+C(m)*r-i*S(j)]";
    let tidied = "[k+S(j=i/k+t/4)*i+S(m=k*j)*(r=1e5/i),540+C(j)*i+C(m)*r]";
    let (_, report) = golf(&format!("check {posted} {tidied} --var k=960 --var i=959 --var t=1.0"));
    let place = |side: usize| [0, 1].map(|axis| format!("{:.2}", report["values"][side][axis].as_f64().unwrap()));
    assert_eq!([place(0), place(1)], [["564.28", "-321.39"], ["1777.39", "891.72"]]);
    assert_eq!(golf("check 1920|960 1984").1["verdict"], "proved");
    assert_eq!(golf("check Math.round(-22.5) -22").1["verdict"], "proved");
}

#[test]
fn table_gives_both_dots_checksums() {
    let shape = "s=90/(1+d*.15),a=(4*k+r)*Math.PI/32,[s*C(a),s*S(a)] --var d=0..63 --var r=0..3 --var k=0..15";
    let center = "[160+72*q/15*S(a=h*Math.PI/32),100+50*q/15*S(2*a+.7)] --var q=0..15 --var h=0..63";
    for (formula, checksum) in [
        (shape, "bc58bc3b7046ae68e7ba1543939812f0ccf0bab593c2e61cd9ebd53c16fd8fa8"),
        (center, "88ea8ade8eeb35f48d442b187f7b8060dd71f6a137490c6e04f5cd5171b7a031"),
    ] {
        let folder = Folder::new();
        folder.run(&format!("golf table {formula} -o table.bin")).ok();
        assert_eq!(format!("{:x}", Sha256::digest(std::fs::read(folder.path("table.bin")).unwrap())), checksum);
    }
}

#[test]
fn a_table_holds_the_same_words_in_every_language() {
    let folder = Folder::new();
    let bake = |name: &str| folder.run(&format!("golf table i*i*9-500 --var i=0..39 --type i16 -o {name}")).ok();
    let words: Vec<i32> = (0..40).map(|i| i * i * 9 - 500).collect();
    let numbers = |text: &str| text.split([' ', ',', '\n']).filter_map(|word| word.parse().ok()).collect::<Vec<i32>>();
    assert!(bake("t.lua").stderr.contains("from -500 to 13189"));
    assert_eq!(mlua::Lua::new().load(folder.read("t.lua")).eval::<Vec<i32>>().unwrap(), words);
    bake("t.asm");
    assert!(folder.read("t.asm").contains("TABLE:\n    dw -500, -491,"));
    assert_eq!(numbers(&folder.read("t.asm")), words);

    let c_main = "#include <stdio.h>\nint main() { for (int i = 0; i < 40; i++) printf(\"%d \", TABLE[i]); }";
    let rust_main = "fn main() { TABLE.iter().for_each(|word| print!(\"{word} \")) }";
    let program = folder.path(&format!("t{}", std::env::consts::EXE_SUFFIX));
    // MSVC is not on the path.
    let c = cfg!(unix).then_some(("cc", "t.c", c_main));
    for (compiler, name, main) in c.into_iter().chain([("rustc", "t.rs", rust_main)]) {
        bake(name);
        folder.write(name, folder.read(name) + main);
        assert!(Command::new(compiler).arg(folder.path(name)).arg("-o").arg(&program).status().unwrap().success());
        assert_eq!(numbers(&String::from_utf8(Command::new(&program).output().unwrap().stdout).unwrap()), words);
    }
}

#[test]
fn a_value_that_does_not_fit_is_named_and_nothing_is_written() {
    let folder = Folder::new();
    let outcome = folder.run("golf table j*p --var j=0..9 --var p=0..99 -o t.bin");
    assert_eq!(outcome.status, Some(1));
    assert!(outcome.stderr.contains("at j=3, p=86 it gives 258"), "{outcome:?}");
    assert!(folder.names("").is_empty());
}

#[test]
fn the_grid_marks_the_inputs_that_differ() {
    let folder = Folder::new();
    let outcome = folder.run("golf check j==p false --var j=0..7 --var p=0..3 --grid grid.png");
    assert_eq!(outcome.status, Some(1));
    let grid = Image::open(&folder.path("grid.png"));
    for (j, p) in (0..8).flat_map(|j| (0..4).map(move |p| (j, p))) {
        assert_eq!(grid.at(j * 8 + 4, p * 8 + 4) == grid.at(4, 4), j == p);
    }
}

#[test]
fn ranges_come_from_a_script_s_tunnel() {
    let check = |sides: u32| {
        let folder = Folder::with_script(&format!("function frame() tunnel {{ sides = {sides} }} end"));
        folder.run("golf check j>9&j<14 j%14>9 --tunnel a.lua").stdout
    };
    assert!(check(20).starts_with("proved: they agree on all 20 inputs"));
    assert!(check(32).starts_with("differs at j=24"));
}

#[test]
fn pairs_give_the_same_verdicts_however_they_were_saved() {
    let pairs = "# café\n[[pair]]\nname = 'top'\ngolfed = 'j%14>9'\nreference = 'top.lua'\n\n\
                 [[pair]]\ngolfed = 'j%14>9'\nreference = 'top.lua'\nvars = { j = '0..30' }\n";
    let top = "-- naïve\nreturn function(j)\n  return j >= 10 and j <= 13\nend\n";
    for (name, save) in SAVERS {
        let folder = Folder::new();
        folder.write("in/PAIRS.TOML", save(pairs));
        folder.write("in/top.lua", save(top));
        let outcome = folder.run("golf check in/PAIRS.TOML");
        assert_eq!(outcome.status, Some(1), "{name}: {outcome:?}");
        assert!(outcome.stdout.contains("pair 2: differs at j=24"), "{name}");
        assert!(outcome.stdout.ends_with("1 proved, 0 tested, 1 differing\n"), "{name}");
    }
}

#[test]
fn search_shortens_the_ceiling_and_says_when_it_stopped_early() {
    let (status, report) = golf("search j>9&j<14 --as truth");
    assert_eq!((status, &report["formula"], &report["exhaustive_to"]), (Some(0), &json!("j%14>9"), &json!(5)));
    let table = "search --table 3,1,4,1,5,9,2,6,5,3,5,8,9,7,9,3";
    assert_eq!(golf(&format!("{table} --max-length 4")).1["stop"], "length");
    assert_eq!(golf(&format!("{table} --enough 22")).1["formula"], "+\"3141592653589793\"[j]");
    assert_eq!(golf(&format!("{table} --enough 22")).1["stop"], "enough");
    assert_eq!(golf(&format!("{table} --time 0.2")).1["stop"], "time");
}

#[test]
fn conditions_and_remainders_serve_check_search_port_and_pairs() {
    assert_eq!(golf("check lua:j%2 j%2 --as condition").1["values"], json!([true, false]));
    assert_eq!(golf("search j%2 --as condition --to lua").1["length"], "j%2>0".len());
    assert_eq!(golf("search lua:j%2>0 --as condition").1["length"], "j%2".len());
    let ported = golf("port j%2 --as condition --to lua").1;
    assert_eq!(ported["formula"], "j%2~=0");
    assert_eq!(golf("search (j+35)%16 --modulo 16").1["formula"], "j+3");
    for refused in ["--modulo 0", "--modulo NaN", "--modulo 16 --as truth", "--modulo 16 --tolerance 1"] {
        assert_eq!(Folder::new().run(&format!("golf check j j {refused}")).status, Some(2), "{refused}");
    }
    let folder = Folder::new();
    let pairs =
        ["golfed = 'j'\nreference = 'j%16'\nmodulo = 16", "golfed = '1'\nreference = 'lua:j'\nas = 'condition'"];
    folder.write("p.toml", pairs.map(|pair| format!("[[pair]]\n{pair}\n")).concat());
    assert!(folder.run("golf check p.toml").ok().stdout.contains("2 proved"));
}

#[test]
fn a_port_guards_only_where_the_ranges_need_it() {
    assert_eq!(golf("port j%7 --to lua").1["formula"], "j%7");
    assert_ne!(golf("port j%7 --to lua --var j=-9..9").1["formula"], "j%7");
}

#[test]
fn what_cannot_be_checked_gets_a_clear_answer() {
    let check = |arguments: &str| Folder::new().run(&format!("golf check {arguments}"));
    check(&format!("{}j{} j", "(".repeat(15_000), ")".repeat(15_000))).refused(&["256"]);
    check("j j --var j=9..0").refused(&["reversed"]);
    check("j j --var j=").refused(&["the range of j"]);
    check("j j --var j=0...9").refused(&["a finite number at each end"]);
    check("j+q j").refused(&["unknown variable 'q'", "^"]);
    assert!(check("j%2 j&1 --var j=0..9000000000000").ok().stdout.contains("too many to exhaust"));
}

#[test]
fn a_js_formula_draws_what_its_lua_twin_draws() {
    let js = drawn("tunnel { t = 3, shape = js'S(j>>1&p)/3+1', lights = { js'j%14>9', js'(j-p)%3==1' } }");
    let lua = "tunnel { t = 3, shape = function(j, p) return sin(j >> 1 & p) / 3 + 1 end, \
               lights = { 'top', function(j, p) return fmod(j - p, 3) == 1 end } }";
    assert_eq!(js, drawn(lua));
    assert_eq!(printed("print(js'-j%3'(4), js'[j,p>1]'(1, 2))"), "-1.0\t1.0\ttrue");
    Folder::with_script("local f = js'j+q'").try_render("a.lua").refused(&["a.lua:1", "unknown variable 'q'"]);
}
