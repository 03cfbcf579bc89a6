//! The JS1k packer, and entries as effects.

use adit_golf::internal::Compressor;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rquickjs::context::EvalOptions;

use crate::support::Folder;

const PIECES: &[&str] = &[
    "'",
    "\"",
    "`",
    "\\",
    "\\\\",
    "$&",
    "$'",
    "${",
    "$",
    "{",
    "}",
    "\n",
    "\r",
    "\t",
    "\0",
    "\u{1}",
    "é",
    "\u{2028}",
    "😀",
    "]",
    "^",
    "-",
    "/",
    "_",
    "G",
    " ",
    "null",
    "</script>",
    "Math.sin(",
    "for(i=0;i<9;i++)",
    "`a${`b${c}`}`",
    "c.fillRect(x,y,9,9);",
];
/// It uses what renaming and hashing could break: shorthands, templates, code in a string, and `with`.
const ENTRY: &str = "x=3;Q=5;K=40;o={x,W:2};({x:J,W:Z}=o);({Q}={Q:7});V=9;setTimeout('V+=20');\
    setInterval(F=>{with(o)Y=W;c.fillStyle=`rgb(${J*`${K}`} ${Q*9} ${V})`;c.fillRect(0,0,a.width,a.height);c.globalAlpha=.5;\
    for(I=0;I<9;I++){c.beginPath();c.strokeStyle='red';c.lineWidth=Y+Z;c.moveTo(I*9,0);c.lineTo(I*9+ ++J-J--,K);\
    c.quadraticCurveTo(9,9,I,K);c.bezierCurveTo(1,2,3,4,K,K);c.stroke();c.beginPath();c.moveTo(0,I*9);c.lineTo(K,I*9);\
    c.stroke();c.strokeRect(I,I,K,K);c.translate(1,1);c.beginPath();c.moveTo(K,I*9);c.lineTo(K,I*19);c.stroke()}\
    c.resetTransform();c.globalAlpha=1},16)";

/// What QuickJS's `eval` is given.
fn evaluated(packed: &str) -> String {
    let context = rquickjs::Context::full(&rquickjs::Runtime::new().unwrap()).unwrap();
    let mut sloppy = EvalOptions::default();
    sloppy.strict = false;
    context.with(|ctx| ctx.eval_with_options(format!("eval=text=>text;{packed}"), sloppy).unwrap())
}

fn text() -> impl Strategy<Value = String> {
    let piece = prop_oneof![3 => proptest::sample::select(PIECES).prop_map(String::from), 1 => "[ -~]{1,3}"];
    (vec(vec(piece, 1..5), 1..25), vec(any::<prop::sample::Index>(), 0..150))
        .prop_map(|(words, order)| order.iter().map(|index| index.get(&words).concat()).collect())
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_comes_back_exactly_and_never_grows(text in text()) {
        let packed = Compressor { is_quick: true, ..Compressor::default() }.run(&text).unwrap().packed;
        prop_assert!(packed == text && text.len() < 600 || packed.len() < text.len() && evaluated(&packed) == text, "{packed:?}");
    }
}

#[test]
fn a_text_with_every_character_or_with_one_is_packed_or_left() {
    let all: String = (0..128).map(char::from).collect();
    assert_eq!(Compressor::default().run(&all.repeat(3)).unwrap().packed, all.repeat(3));
    let packed = Compressor::default().run(&"a".repeat(16_384)).unwrap().packed;
    assert!(packed.len() < 200 && evaluated(&packed) == "a".repeat(16_384));
    assert!(Compressor::default().run(&"a".repeat(16_385)).is_err());
}

#[test]
fn a_packed_entry_unpacks_and_draws_the_same_with_any_option() {
    let folder = Folder::new();
    folder.write("plain.js", ENTRY);
    let picture = folder.render("plain.js --js1k --frame 3");
    assert_eq!(picture.at(159, 89), 0x783f1d);
    for flags in ["", "--rename --hash-context"] {
        let packed = folder.run(&format!("golf pack plain.js --js1k {flags}")).ok().stdout;
        folder.write("packed.js", &packed);
        let code = folder.run("golf unpack packed.js").ok().stdout;
        assert!(packed.len() < ENTRY.len() && (code.trim_end() == ENTRY) == flags.is_empty(), "{code}");
        assert_eq!(folder.render("packed.js --js1k --frame 3"), picture);
    }
    folder.write("long.js", (0..400).map(|n| format!("{};", n * n * 7919 % 1009)).collect::<String>());
    let outcome = folder.run("golf pack long.js --js1k");
    assert!(outcome.status == Some(1) && outcome.stderr.contains("more than JS1k's 1024"), "{outcome:?}");
    folder.write("deep.js", format!("{}a{}", "(a=".repeat(1001), ")".repeat(1001)));
    folder.run("golf pack deep.js --js1k --rename").refused(&["1,000 deep"]);
    folder.write("broken.js", "for(;;");
    folder.run("golf pack broken.js --js1k --rename").refused(&["syntax error"]);
}

#[test]
fn the_options_keep_what_a_program_sees() {
    let folder = Folder::new();
    let padding = "c.createLinearGradient(0,0,1,1);c.quadraticCurveTo(1,1,1,1);c.globalCompositeOperation='xor';c.bezierCurveTo(1,1,1,1,1,1);\
                   c.createRadialGradient(1,1,1,1,1,1);c.getImageData(0,0,1,1);c.measureText(1);c.strokeText(1,1,1);c.setLineDash([]);";
    for (code, said) in [
        ("with(Math)for(i=0;i<2;i++)console.log(E*i|0)", "0\n2\n"),
        ("with(c)console.log(a.width)", "160\n"),
        ("console.log(self.i);for(i=0;i<0;);", "undefined\n"),
        ("n=0;for(p in c)n+=p.length<4;console.log(n)", "1\n"),
        ("x=K=9;(Q=>{with(Q)K=x})({x:4});console.log(K,x)", "4 9\n"),
        ("K=9;self[String.fromCharCode(75)]++;console.log(K)", "10\n"),
        ("x=5;eval('0\\nx++');console.log(x)", "6\n"),
    ] {
        folder.write("a.js", format!("{padding}{padding}{code}"));
        folder.write("b.js", folder.run("golf pack a.js --js1k --rename --hash-context").ok().stdout);
        assert_eq!(folder.try_render("b.js --js1k").ok().stdout, said);
        assert!(folder.run("golf unpack b.js").ok().stdout.contains("console.log"), "{code}");
    }
}

#[test]
fn a_program_whose_globals_eval_would_hide_is_left_as_it_is() {
    let folder = Folder::new();
    let padding = "c.fillRect(1,2,30,40);".repeat(9);
    for (code, is_packed) in [
        ("'use strict';function f(){console.log(1)}setTimeout('f()')", false),
        ("'use strict';var k=1;console.log(self.k)", false),
        ("'use strict';var a=a.width;console.log(a/160)", false),
        ("var k=1;delete k;console.log(k)", false),
        ("let k=1;setTimeout('console.log(k)')", false),
        ("'use strict';function f(){console.log(1)}setTimeout(f)", true),
        ("let t=1;console.log(t)", true),
        ("var k=1;let n=k;setTimeout('console.log(k)')", true),
    ] {
        folder.write("a.js", format!("{code};{padding}"));
        let outcome = folder.run("golf pack a.js --js1k").ok();
        assert_eq!(outcome.stderr.contains("left unpacked: under eval"), !is_packed, "{outcome:?}");
        folder.write("b.js", outcome.stdout);
        assert_eq!(folder.try_render("b.js --js1k --frame 1").ok().stdout, "1\n", "{code}");
    }
}

#[test]
fn past_its_limit_a_result_is_written_and_the_status_is_1() {
    let folder = Folder::new();
    folder.write("a.js", "c.width|=0;".repeat(9));
    for target in ["--dweet", "--js1k"] {
        let printed = folder.run(&format!("golf pack a.js {target} --time 0")).ok().stdout;
        let packed = printed.trim_end_matches('\n');
        let size = if target == "--dweet" { packed.chars().count() } else { packed.len() };
        let run = |limit: usize| folder.run(&format!("golf pack a.js {target} --time 0 --limit {limit} -o {limit}.js"));
        assert_eq!(run(size).ok().stdout, "");
        let over = run(size - 1);
        assert!(over.status == Some(1) && over.stderr.contains("1 more than the limit of"), "{over:?}");
        assert_eq!(folder.read(&format!("{}.js", size - 1)), packed);
        folder.run(&format!("golf pack a.js {target} -o ./a.js")).refused(&["would overwrite the input"]);
    }
}

#[test]
fn a_file_in_the_wrong_language_is_refused() {
    let folder = Folder::new();
    folder.write("a.LUA", "x = 1");
    folder.write("cart.js", "\nfunction TIC() for i=0,9 do pix(i,i,i) end end");
    folder.run("golf unpack a.LUA").refused(&["a.LUA is a script"]);
    for target in ["--js1k", "--dweet", "--html -o a.html"] {
        folder.run(&format!("golf pack a.LUA {target}")).refused(&["a.LUA is Lua"]);
    }
    for command in ["pack FILE --js1k", "pack FILE --dweet", "unpack FILE", "shrink FILE"] {
        folder.run(&format!("golf {}", command.replace("FILE", "cart.js"))).refused(&["cart.js:2", "syntax error"]);
    }
}

#[test]
fn unpacking_keeps_all_that_is_not_the_decoder() {
    let folder = Folder::new();
    let decoder =
        |code: &str, extra: &str| format!("_='{code}~console.log';for(i of'~')with(_.split(i))_=join(pop({extra}))");
    for (packed, expected) in [
        (format!("{};with(Math)eval(_)", decoder("~(PI|0)", "")), "with(Math){console.log(PI|0)}"),
        (format!("{};setInterval(_,33)", decoder("~(t++)", "t=0")), "t=0;setInterval(()=>{console.log(t++)},33)"),
        (
            format!("{};setInterval(_,33)", decoder("var n=(n|0)+1;~(n)", "")),
            "setInterval(`var n=(n|0)+1;console.log(n)`,33)",
        ),
        (
            format!("M=Math;{};eval(_),console.log(2)", decoder("~(M.E|0)", "")),
            "M=Math;console.log(M.E|0);console.log(2);",
        ),
        (format!("{};eval(_)", decoder("~(i.length)", "")), "i=\"~\";console.log(i.length)"),
        ("s='console.log('+Math.random()+')';eval(s)".into(), "s='console.log('+Math.random()+')';eval(s)"),
        ("f=_=>console.log(1);setInterval(f,33)".into(), "f=_=>console.log(1);setInterval(f,33)"),
    ] {
        folder.write("a.js", &packed);
        folder.write("b.js", folder.run("golf unpack a.js").ok().stdout);
        assert_eq!(folder.read("b.js").trim_end(), expected);
        let [a, b] = ["a.js", "b.js"].map(|name| folder.try_render(&format!("{name} --js1k --frame 9")).ok().stdout);
        assert!(a == b && !a.is_empty(), "{packed}");
    }
}

#[test]
fn a_large_program_unpacks() {
    let (folder, code) = (Folder::new(), "c.fill();".repeat(30_000));
    folder.write("a.js", format!("_='{code}';eval(_)"));
    assert!(folder.run("golf unpack a.js").ok().stdout.trim_end() == code);
}

#[test]
fn an_entry_has_the_shim_and_its_own_loop() {
    let folder = Folder::new();
    folder.write(
        "a.js",
        "n=0;setInterval(_=>n++,5);(f=ms=>{requestAnimationFrame(f);last=ms})(0);\
         setTimeout(_=>console.log(a.width,a.height,innerWidth,c.canvas==a,d==document,typeof S,b.style==a.style,n,last|0),990)",
    );
    assert_eq!(
        folder.try_render("a.js --js1k --frame 60").ok().stdout,
        "160 90 160 true true undefined true 200 983\n"
    );
}
