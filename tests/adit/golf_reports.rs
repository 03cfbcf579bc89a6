//! What `adit golf` says beside a verdict: caveats, the limits of a search, bad pairs and bad names.

use serde_json::{Value, json};

use crate::support::Folder;

fn json_of(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.run(&format!("golf {arguments} --json")).stdout).unwrap()
}

#[test]
fn check_and_port_give_their_caveats_in_text_and_in_json() {
    let folder = Folder::new();
    for (arguments, kind, words) in [
        ("check 77**j%3 lua:77^j%3", "last_bit", "depends on the last bit"),
        ("port 77**j%3 --to lua", "last_bit", "depends on the last bit"),
        ("check lua:j//0 lua:j+.5|0", "errors", "both raise an error"),
    ] {
        let outcome = folder.run(&format!("golf {arguments}")).ok();
        assert!((outcome.stdout + &outcome.stderr).contains(words), "{arguments}");
        assert_eq!(json_of(&folder, arguments)["caveats"][0]["kind"], kind);
    }
    assert_eq!(folder.run("golf check j**2 j*j").ok().stdout, "proved: they agree on all 24 inputs\n");
}

#[test]
fn search_claims_nothing_of_what_it_did_not_try() {
    let said = Folder::new().run("golf search j>9&j<14 --as truth").ok().stderr;
    assert!(said.contains("maybe shorter: ternaries") && !said.contains("nothing shorter"), "{said}");
}

#[test]
fn search_takes_a_table_over_lists() {
    let report = json_of(&Folder::new(), "search --table 81,1,25,181,101,125 --var k=0,100 --var j=9,1,5");
    assert!(report["formula"] == "j*j+k" || report["formula"] == "k+j*j", "{report}");
}

#[test]
fn a_bad_pair_hides_no_other() {
    let folder = Folder::new();
    let pairs = [
        "name = 'cut'\ngolfed = 'j+'\nreference = 'j'",
        "golfed = 'j'\nreferense = 'j'\n",
        "name = 'zero'\ngolfed = 'lua:9//j'\nreference = '9/j|0'\nvars = { j = [5, 0] }",
        "golfed = 'j'\nreference = 'q'",
        "name = 'good'\ngolfed = 'j'\nreference = 'j'",
    ];
    folder.write("p.toml", pairs.map(|pair| format!("[[pair]]\n{pair}\n")).concat());
    let outcome = folder.run("golf check p.toml");
    for words in [
        "cut: unchecked: golfed: the formula ends",
        "pair 2: unchecked: unknown field `referense`",
        "zero: differs at j=0: an error (golfed) against 0 (reference)\n  golfed raises: attempt to divide by zero",
        "pair 4: unchecked: reference: unknown variable 'q'",
        "good: proved",
        "1 proved, 0 tested, 1 differing, 3 unchecked",
    ] {
        assert!(outcome.stdout.contains(words), "{words} in {outcome:?}");
    }
    outcome.refused(&["p.toml:1: cut", "^", "p.toml:5: pair 2"]);

    let report = json_of(&folder, "check p.toml");
    let verdicts: Value = report["pairs"].as_array().unwrap().iter().map(|pair| pair["verdict"].clone()).collect();
    assert_eq!(verdicts, json!(["unchecked", "unchecked", "differs", "unchecked", "proved"]));
    assert_eq!(report["pairs"][2]["errors"], json!(["attempt to divide by zero", null]));
    assert!(report["error"]["message"].is_string());

    let path = folder.path("p.toml");
    let failure = std::panic::catch_unwind(|| adit_golf::assert_pairs(path)).unwrap_err();
    let said = failure.downcast_ref::<String>().unwrap();
    assert!(["cut: golfed", "zero: differs", "pair 4: reference"].iter().all(|words| said.contains(words)), "{said}");
}

#[test]
fn a_table_is_never_named_by_a_reserved_word() {
    let folder = Folder::new();
    let bake = |name: &str, ending: &str| folder.run(&format!("golf table i --var i=0..3 --name {name} -o t.{ending}"));
    for (ending, names) in
        [("rs", "fn Self _ type"), ("c", "int static _Bool uint8_t INT8_MAX"), ("lua", "end nil"), ("asm", "hl LD db")]
    {
        names.split(' ').for_each(|name| bake(name, ending).refused(&[name, "reserved"]));
    }
    assert!(folder.names("").is_empty());
    for (name, ending) in [("end", "rs"), ("fn", "c"), ("_SINE", "c"), ("int", "lua"), ("fn", "asm"), ("fn", "bin")] {
        bake(name, ending).ok();
    }
}

#[test]
fn a_table_and_a_rounding_difference_say_what_hangs_on_a_last_bit() {
    let folder = Folder::new();
    let said = folder.run("golf table (i**3)**(1/3) --var i=0..9 --round floor").ok().stderr;
    assert!(
        said.contains("warning: the value depends on the last bit of **") && said.contains("in place of"),
        "{said}"
    );
    assert!(!folder.run("golf table (i**3)**(1/3) --var i=0..9").ok().stderr.contains("warning"));
    // MinGW's pow takes the square root itself.
    let said = folder.run("golf check t**.5 Math.sqrt(t)").stdout;
    let is_mingw = cfg!(all(windows, target_env = "gnu"));
    assert!(said.contains(if is_mingw { "no difference" } else { "but that depends on the last bit of **" }), "{said}");
}
