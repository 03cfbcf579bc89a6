//! `adit golf` on whole dweets.

use adit_golf::assert_dweets_agree;
use serde_json::{Value, json};

use crate::support::{Folder, Image, Outcome};

fn golf(command: &str, sources: &[&str]) -> (Outcome, Folder) {
    let folder = Folder::new();
    ["a.js", "b.js"].iter().zip(sources).for_each(|(name, source)| folder.write(name, source));
    (folder.run(&format!("golf {command}")), folder)
}

fn diff(a: &str, b: &str, flags: &str) -> Value {
    let (outcome, _) = golf(&format!("diff a.js b.js --json {flags}"), &[a, b]);
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!(outcome.status, Some(i32::from(report["verdict"] == "differs")), "{outcome:?}");
    report
}

fn shrunk(source: &str, flags: &str) -> String {
    golf(&format!("shrink a.js {flags}"), &[source]).0.ok().stdout.trim_end().into()
}

#[test]
fn calls_that_are_spelt_differently_agree() {
    let plain = "x.fillStyle='red';x.fillRect(t,20,30,40)";
    for other in [
        "with(x)fillStyle=`hsl(0 100%50%`,fillRect(t+30,60,-30,'-40')",
        "x.save();x.fillStyle='#f00';x.translate(t,20);x.scale(2,2);x.fillRect(0,0,15,20);x.restore()",
        "x.fillStyle=R(255);x.beginPath();x.rect(t,20,30,40);x.fill();x.fillRect(-9,0,1,1);x.fillRect(NaN,0,9,9)",
    ] {
        assert_dweets_agree(plain, other);
    }
    let swapped =
        diff("x.fillRect(0,0,9,9);x.fillRect(t,20,9,9)", "x.fillRect(t,20,9,9);x.fillRect(0,0,9,9)", "--to 0.2");
    assert_eq!(swapped["verdict"], "same");
}

#[test]
#[should_panic(expected = "differs at frame 0")]
fn the_library_panics_at_a_difference() {
    assert_dweets_agree("x.fillRect(0,0,9,9)", "x.fillRect(0,0,9,9.1)");
}

#[test]
fn diff_names_the_first_frame_and_call_and_draws_the_difference() {
    let [a, b] = ["9", "t>20?90:9"].map(|side| format!("c.width=240;x.fillRect(0,0,1,1);x.fillRect(5,6,{side},9)"));
    let (outcome, folder) = golf("diff a.js b.js -o d.png", &[&a, &b]);
    assert_eq!(outcome.status, Some(1));
    assert_eq!(
        outcome.stdout,
        "differs at frame 1200 (t = 20), call 3\n  A: fillRect(5, 6, 9, 9) in #000000\n  B: fillRect(5, 6, 90, 9) in #000000\n"
    );
    let picture = Image::open(&folder.path("d.png"));
    assert_eq!([0, 1, 2].map(|part| picture.at(part * 1920 + 400, 80)), [0xffffff, 0, 0xff0000]);
}

#[test]
fn later_times_are_tried_only_where_there_is_no_state() {
    let late = diff("c.width=9;x.fillRect(0,0,1,1)", "c.width=9;x.fillRect(0,0,t>900?2:1,1)", "");
    assert!((54_000..57_000).contains(&late["frame"].as_u64().unwrap()), "{late}");
    let counted = diff("n=t?n+1:1;c.width=9;x.fillRect(n%9,0,1,1)", "c.width=9;x.fillRect(frame%9,0,1,1)", "");
    assert_eq!(counted, json!({ "verdict": "same", "frames": 3600, "later_frames": 0 }));
}

#[test]
fn a_verdict_does_not_claim_later_times_for_state_that_has_not_shown() {
    let said = |source| golf("diff a.js b.js --to 1", &[source, source]).0.ok().stdout;
    assert!(said("n=t?n+1:0;x.fillRect(9e3-n,0,9,9)").contains("not the state"));
    assert!(said("n=t*60;x.fillRect(9e3-n,0,9,9)").ends_with("up to an hour\n"));
}

#[test]
fn diff_sees_what_is_not_a_call_s_argument() {
    let base = "x.fillRect(0,0,99,99);";
    for extra in [
        "c.style.filter='invert(1)'",
        "x.fillRect(200,0,x.getImageData(0,0,1,1).data[3],9)",
        "x.drawImage(c,99,0)",
        "x.shadowColor='red';x.shadowOffsetX=9",
        "x.rect(0,0,9,9);x.clip();x.fillStyle='red'",
    ] {
        assert_eq!(diff(base, &format!("{base}{extra}"), "--to 0.1")["verdict"], "differs", "{extra}");
    }
}

#[test]
fn both_sides_get_the_same_clicks_moves_and_keys() {
    let with = |handler: &str| format!("if(!t){{k=0;{handler}}}c.width=99;x.fillRect(k%90,0,9,9)");
    for (a, b) in [
        ("onclick=e=>k=k<1", "onclick=e=>k<=1"),
        ("c.onmousemove=e=>k=e.x", "c.onmousemove=e=>k=e.y"),
        ("onmousemove=e=>k+=e.buttons", "onmousemove=e=>0"),
        ("onpointerdown=e=>k+=e.x<99", "onpointerdown=e=>k+=e.x<0"),
        ("onwheel=e=>k+=e.deltaY>0", "0"),
        ("onkeydown=e=>k+=e.key=='z'", "onkeydown=e=>k+=e.key=='y'"),
        ("addEventListener('keyup',e=>k+=e.which==37)", "addEventListener('keydown',e=>k+=e.which==37)"),
    ] {
        assert_eq!(diff(&with(a), &with(b), "--to 2")["with_input"], true, "{a}");
    }
    let same = diff(&with("onclick=e=>k=e.x"), &with("onclick=_=>k=event.clientX"), "--to 2");
    assert_eq!([&same["verdict"], &same["input_frames"]], [&json!("same"), &json!(120)]);
}

#[test]
fn a_verdict_says_when_both_throw_in_most_frames() {
    let [a, b] = [9, 99].map(|side| format!("t>.2&&missing();x.fillRect(0,0,9,t>.2?{side}:9)"));
    let said = golf("diff a.js b.js --to 1", &[&a, &b]).0.stdout;
    assert!(said.starts_with("same only up to a throw: both throw in 48 of 60 frames"), "{said}");
    assert_eq!(diff(&a, &b, "--to 1")["thrown_frames"], 48);
    assert!(golf("diff a.js b.js --to 0.3", &[&a, &b]).0.stdout.starts_with("same: "));
}

#[test]
fn later_times_end_where_the_work_has_grown_too_large() {
    let growing = "for(i=0;i<t**4;i++);x.fillRect(0,0,9,9)";
    let said = golf("diff a.js b.js --to 1 --timeout 1", &[growing, growing]).0.ok().stdout;
    assert!(said.ends_with("more would take too long\n"), "{said}");
    golf("diff a.js b.js --to 1 --timeout 0.3", &["", "for(;t>9;);"]).0.refused(&["b.js", "time limit"]);
}

#[test]
fn the_two_ports_of_the_shattered_tunnel_agree_under_each_experiment() {
    let folder = Folder::new();
    let plain = folder.render("shattered --at 1");
    for knob in ["curve=0", "rate=61", "radius=2e5", "shatter=0", "size=1e4"] {
        folder.run(&format!("golf diff --pixels shattered shattered-lua --to 0.5 --size 480x270 --param {knob}")).ok();
        assert_ne!(folder.render(&format!("shattered --at 1 --param {knob}")), plain, "{knob}");
    }
    assert_eq!(folder.run("golf diff --pixels shattered supernova --size 480x270").status, Some(1));
}

#[test]
fn a_dweet_is_checked_against_its_lua_port() {
    let (_, folder) = golf("count a.js", &["c.width|=0;x.fillRect(t*600,300,400,400)"]);
    for (speed, status) in [(600, 0), (700, 1)] {
        folder.write("a.lua", format!("function frame(t) cls(0xffffff) rect(t * {speed}, 300, 400, 400, 0) end"));
        assert_eq!(folder.run("golf diff a.js a.lua --pixels --to 1").status, Some(status));
    }
    folder.run("golf diff a.js a.lua").refused(&["a.lua is not a .js dweet", "--pixels"]);
}

#[test]
fn shrink_knows_each_trick() {
    for (source, most) in [
        ("// a comment\nx.fillRect( (t) , 0.50 , 1000 , 0x10 ) ;", "x.fillRect(t,.5,1e3,16)"),
        ("let wide = t * 9\nconst tall = wide + 1\nx.fillRect(0, 0, wide, tall)", "x.fillRect(0,0,a=t*9,a+1)"),
        ("for(i=9;z=--i;)x.fillRect(z*z,t,z,9)", "for(i=9;--i;)x.fillRect(i*i,t,i,9)"),
        ("for(i=9;i--;){x.rotate(i);x.fillRect(i,t,9,9)}", "for(i=9;i--;x.fillRect(i,t,9,9))x.rotate(i)"),
        (
            "x.fillStyle='hsl('+t*9+', 99%, 50%)';x.fillRect(0,0,9,9)",
            "x.fillStyle=`hsl(${t*9} 99%50%`;x.fillRect(0,0,9,9)",
        ),
        ("x.fillStyle='#ff0000';x.fillRect(0,0,9,9)", "x.fillStyle='red';x.fillRect(0,0,9,9)"),
        (
            "x.beginPath();x.moveTo(t,0);x.lineTo(9,t);x.arc(9,9,t,0,2);x.fill()",
            "with(x)beginPath(),moveTo(t,0),lineTo(9,t),fill(arc(9,9,t,0,2))",
        ),
        ("x.fillRect(Math.sin(t)*1234,Math.cos(t)*1234,1234,9)", "x.fillRect(S(t)*(a=1234),C(t)*a,a,9)"),
        ("for(j=24;j--;)x.fillRect(j*9,t,9,j>=10&&j<=13)", "for(j=24;j--;)x.fillRect(j*9,t,9,j%14>9)"),
    ] {
        let result = shrunk(source, "");
        assert!(result.len() <= most.len(), "{source} became {result}");
        for frame in [3, 777] {
            let (_, folder) = golf("count a.js", &[source, &result]);
            assert!(
                folder.render(&format!("a.js --frame {frame}")) == folder.render(&format!("b.js --frame {frame}")),
                "{result}"
            );
        }
    }
}

#[test]
fn shrink_keeps_what_no_run_reached() {
    for (source, kept) in [
        ("k=77;x.fillRect(0,0,9,9);if(t>1e5){x.fillRect(k,0,50,50)}", "t>1e5&&x.fillRect("),
        ("k=77;x.fillRect(0,0,9,t>1e5?k:9)", "77"),
        ("k=77;x.fillRect(0,0,9,9+(t>1e5)*k)", "77"),
        ("x.fillStyle='tan';onclick=e=>x.fillRect(e.x,0,9,9)", "fillStyle='tan'"),
        ("k=t?k:0;x.fillRect(0,0,9,9+k*(k-1));c.onclick=e=>k++", "k*(k-1)"),
        ("k=t?k:0;t||addEventListener('keyup',e=>k++);x.fillRect(0,0,9,9+k*(k-1))", "k*(k-1)"),
        ("x.fillRect(0,0,9,(new Date().getMonth()+1)*9)", "+1)*9"),
        ("x.fillRect(0,0,9,9);x.fillRect(t-1e5,0,9,9)", "t-1e5"),
        ("c.style.transform='scale(1.00)';k=5;x.fillRect(0,0,9,9)", "scale(1.00)"),
    ] {
        let result = shrunk(source, "");
        assert!(result.contains(kept), "{source} became {result}");
    }
}

#[test]
fn a_step_that_only_the_sampled_frames_allow_is_taken_back() {
    // Only in the frames from 10 s to 11 s is it `round` and not `floor`.
    let source = "c.width = 20; x.fillRect(0, 0, Math.floor(-(t - 10) * (11 - t)) % 7 + 9, 9)";
    let result = shrunk(source, "");
    assert!(result.len() < source.len() && result.contains("floor"), "{result}");
}

#[test]
fn pixels_allows_steps_that_the_eye_cannot_see() {
    let source = "c.width=99;x.fillRect(0,0,50.0123,40)";
    assert_eq!(shrunk(source, ""), source);
    assert_eq!(shrunk(source, "--pixels"), "c.width=99;x.fillRect(0,0,50,40)");
}

#[test]
fn shrink_never_joins_tokens_or_touches_text() {
    let source = "one = t; two = 2; console.log(`one ${ one + ++two } ${`two ${ two - -one }`}`); x.fillText(`one  ${ one + ++two }`, 9, 9)";
    let result = shrunk(source, "");
    assert!(result.len() < source.len() && result.contains("`one  ${") && result.contains("`two ${"), "{result}");
}

#[test]
fn count_is_in_code_points() {
    let counted = golf("count a.js --json", &["a='é😀'\r\nb\r\n"]).0.ok().stdout;
    assert_eq!(counted.trim(), json!({ "characters": 8, "bytes": 12 }).to_string());
}

#[test]
fn packing_fits_194_characters_and_unpacking_gives_them_back() {
    let padded = |start: &str, length: usize| {
        format!("{start}//{}", "u`\\${".chars().cycle().take(length - start.chars().count() - 2).collect::<String>())
    };
    for (source, status) in [
        (padded("x.fillRect(0,0,9,9)\n", 194), 0),
        (padded("x.fillRect(0,0,9,9)", 195), 1),
        (padded("x.fillText('é★u★`',9,9)", 121), 0),
    ] {
        let packed = golf("pack a.js --dweet", &[&source]).0;
        assert_eq!(packed.status, Some(status), "{packed:?}");
        assert!(packed.stdout.starts_with("eval("));
        assert_eq!(golf("unpack a.js", &[&packed.stdout]).0.ok().stdout.trim_end(), source);
    }
    let emoji = padded("x.fillText('😀',9,19)", 150);
    assert_dweets_agree(&emoji, &golf("pack a.js --dweet", &[&emoji]).0.ok().stdout);
    assert_eq!(golf("pack a.js --dweet", &["x.fill()"]).0.ok().stdout, "x.fill()\n");
    let warns = |start| golf("pack a.js --dweet", &[&padded(start, 150)]).0.ok().stderr.contains("`return`");
    assert!(warns("if(t)return;x.fill()") && !warns("f=_=>{return 1}"));
    let escaping = golf("pack a.js --dweet", &[&padded("x.fillRect(0,0,k,k)}{k=9", 150)]).0;
    assert!(escaping.status == Some(1) && escaping.stderr.contains("closes its function"), "{escaping:?}");
}

#[test]
fn an_emoji_means_the_same_when_packed_wherever_it_stands() {
    for expression in
        ["'a🌊b'.split(/🌊/).length", "String.raw`🌊`.length", "(𝑥=3,𝑥)", "'\\🌊'.length", "/[🌊]/.source.length"]
    {
        let source = format!("console.log({expression},'한')//{}", "-".repeat(110));
        let (outcome, folder) = golf("pack a.js --dweet", &[&source]);
        folder.write("b.js", outcome.ok().stdout);
        assert!(folder.read("b.js").starts_with("eval("));
        assert_eq!(folder.try_render("b.js").ok().stdout, folder.try_render("a.js").ok().stdout, "{expression}");
    }
}

#[test]
fn other_packers_unpack_too() {
    for packed in [
        "eval(unescape(escape('砮晩汬⠩').replace(/u(..)/g,'$1%')))",
        "for(_='x.f~ll()';G=/[~]/.exec(_);)with(_.split(G))_=join('i');eval(_)",
    ] {
        assert_eq!(golf("unpack a.js", &[packed]).0.ok().stdout, "x.fill()\n");
    }
}

#[test]
fn trouble_is_named() {
    golf("diff a.js b.js --timeout 0.2", &["", "for(;t>1;);"]).0.refused(&["b.js", "time limit"]);
    golf("diff a.js c.js", &[""]).0.refused(&["cannot read c.js"]);
    golf("shrink a.js", &["\n)"]).0.refused(&["a.js:2", "SyntaxError"]);
    golf("shrink a.js", &[&"a=1;".repeat(3000)]).0.refused(&["limit of 8192"]);
    let deep = format!("a={}1{}", "(".repeat(4000), ")".repeat(4000));
    assert!(matches!(golf("shrink a.js --time 1", &[&deep]).0.status, Some(0 | 2)));
}

#[test]
fn in_a_diff_of_pictures_a_knob_is_for_the_effect_that_is_no_dweet() {
    let folder = Folder::with_script("function frame() cls(rgb(param('level', 0), 0, 0)) end");
    folder.write("red.js", "x.fillStyle='red';x.fillRect(0,0,2e3,2e3)");
    let status = |flags| folder.run(&format!("golf diff --pixels red.js a.lua --to 0.1 --size 64x36 {flags}")).status;
    assert_eq!(["--param level=1", "--param level=0"].map(status), [Some(0), Some(1)]);
}
