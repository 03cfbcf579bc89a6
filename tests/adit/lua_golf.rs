//! `count`, `diff`, `shrink`, `pack --tic` and `unpack` on carts and scripts.

use std::fs;

use miniz_oxide::deflate::compress_to_vec;
use serde_json::Value;

use crate::support::{Folder, Image};

const READABLE: &str = "-- Rings that breathe
local COUNT = 12
local frames = 0

local function ring(radius, color)
  circb(120, 68, math.floor(radius), color % 16)
end

function TIC()
  frames = frames + 1
  cls(0)
  for index = 0, COUNT - 1 do
    local radius = 10 + index * 5 + 4 * math.sin(frames / 10 + index)
    if index % 2 == 0 then
      ring(radius, index + 17)
    else
      circb(120, 68, radius, 12)
    end
  end
end
";

fn folder_with(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    files.iter().for_each(|(name, text)| folder.write(name, text));
    folder
}

fn json(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.run(&format!("golf {arguments} --json")).stdout).unwrap()
}

fn diff(a: &str, b: &str, flags: &str) -> (Option<i32>, String) {
    let outcome = folder_with(&[("a.lua", a), ("b.lua", b)]).run(&format!("golf diff a.lua b.lua {flags}"));
    (outcome.status, outcome.stdout)
}

#[track_caller]
fn differs(a: &str, b: &str, words: &str) {
    let (status, said) = diff(a, b, "--to 1");
    assert!(status == Some(1) && said.contains(words), "{said}");
}

/// The code, and the folder in which it is `short.lua`.
#[track_caller]
fn shrunk(text: &str, flags: &str) -> (String, Folder) {
    let folder = Folder::with_script(text);
    let code = folder.run(&format!("golf shrink a.lua {flags}")).ok().stdout;
    folder.write("short.lua", &code);
    (code.trim().into(), folder)
}

#[track_caller]
fn draw_alike(folder: &Folder, other: &str, flags: &str) {
    let picture = |name: &str| folder.render(&format!("{name} --size 240x136 {flags}"));
    assert_eq!(picture("a.lua"), picture(other), "{}", String::from_utf8_lossy(&fs::read(folder.path(other)).unwrap()));
}

#[test]
fn a_cart_is_counted_without_its_data() {
    let project = "function TIC() print'é' end\r\n\r\n-- <TILES>\r\n-- 001:12\r\n-- </TILES>\r\n";
    let folder = folder_with(&[("a.lua", project), ("b.lua", "TIC=cls\r\n")]);
    assert_eq!(folder.run("golf count a.lua").ok().stdout, "27 characters, 28 bytes\n");
    assert!(folder.run("golf count b.lua").ok().stderr.contains("TIC-80 counts 8"));
}

#[test]
fn diff_names_the_first_frame_that_differs_and_what_differs_in_it() {
    let counting = |body: &str| format!("n=0 function TIC() cls() {body} n=n+1 end");
    differs(&counting(""), &counting("if n>=17 then pix(3,3,2) end"), "frame 17 (t = 0.283), in the picture");
    differs(&counting(""), &counting("poke(0x3ff8,n//9)"), "frame 9 (t = 0.15), in the picture");
    differs(
        &counting("poke(0xff9c,99) poke(0xff9d,240)"),
        &counting("poke(0xff9c,98) poke(0xff9d,240)"),
        "in the sound",
    );
    differs(
        &counting(""),
        &counting("if n==5 then oops() end"),
        "frame 5 (t = 0.083), in that only one stops: b.lua:1",
    );
    differs(&counting("circ(9,9,fft(3)*30,2)"), &counting("circ(9,9,fft(4)*30,2)"), "in the picture");
    differs(&counting("cls(btn(2) and 1 or 0)"), &counting("cls(btn(3) and 1 or 0)"), "with clicks, moves and keys");
    differs(&counting("pix(mouse(),9,2)"), &counting("pix(120,9,2)"), "with clicks, moves and keys");
    differs("function TIC() cls(time()>9e4 and 1 or 0) end", "TIC=cls", "in the picture");

    let random = "function TIC() cls() pix(math.random(99),9,3) end";
    let (status, said) = diff(random, "r=math.random TIC=load'cls()pix(r(1,99),9,3)'", "--to 1");
    assert!(status == Some(0) && said.contains("first 60 frames, and in 120 later ones"), "{said}");
    let stops = counting("if n==5 then oops() end");
    assert!(diff(&stops, &stops, "--to 1").1.starts_with("same only up to an error, which stops both at frame 5"));
}

#[test]
fn diff_hears_a_script_and_writes_the_pictures() {
    let tone =
        |pitch: u32| format!("demo{{audio=function(t) return t>.2 and sin(t*{pitch}) or 0 end}} function frame() end");
    differs(&tone(900), &tone(901), "frame 12 (t = 0.2), in the sound");
    let folder = folder_with(&[
        ("a.lua", "function frame() cls(9) end"),
        ("b.lua", "function frame() cls(99) end"),
        ("c.lua", "TIC=cls"),
    ]);
    assert_eq!(json(&folder, "diff a.lua b.lua --size 40x30 -o d.png")["in"], "the picture");
    let picture = Image::open(&folder.path("d.png"));
    assert_eq!([picture.width as u32, picture.at(0, 0), picture.at(40, 0)], [120, 9, 99]);
    folder.run("golf diff a.lua c.lua").refused(&["one is a cart and one a script"]);
}

#[test]
fn a_readable_cart_shrinks_to_what_a_battle_coder_writes() {
    let by_hand = "t=0TIC=load't=t+1 cls()for i=0,11 do circb(120,68,10+i*5+4*math.sin(t/10+i),i%2<1 and i+1or 12)end'";
    let (code, folder) = shrunk(READABLE, "--to 1");
    assert!(code.len() <= by_hand.len() + 4, "{code}");
    draw_alike(&folder, "short.lua", "--frame 200");
}

#[test]
fn two_loops_over_the_screen_become_one() {
    let (code, folder) =
        shrunk("function TIC() for y=0,136 do for x=0,240 do pix(x,y,(x~y)+time()//99) end end end", "--to .2");
    assert!(code.contains("32639") && code.contains("poke4"), "{code}");
    draw_alike(&folder, "short.lua", "--at 77");
}

#[test]
fn a_script_shrinks_within_lua_5_4_and_keeps_the_names_that_its_host_knows() {
    let script = "local SIZE = 10\nstate.turns = state.turns or 0\nfunction frame(time)\n  cls(0)\n  local middle = W / 2\n  \
                  state.turns = state.turns + 1\n  circ(middle + state.turns, H / 2, SIZE + time, 0xffffff)\nend\n";
    let (code, folder) = shrunk(script, "--to .2");
    assert!(code.len() < 135 && code.contains("state.turns") && !code.contains("local"), "{code}");
    draw_alike(&folder, "short.lua", "--frame 40");
}

/// In each, a tempting step holds for as long as any run goes.
#[test]
fn steps_that_are_not_exact_keep_off_what_runs_cannot_vouch_for() {
    let traps = [
        ("function TIC() cls() rect(math.min(time()/1e5,50),0,9,9,2) end", "--at 9000"),
        ("function TIC() cls() x=2.5 if time()>9e6 then x=-2.5 end rect(9+math.floor(x)*.9,0,9,9,2) end", "--at 9500"),
        ("function TIC() cls() rect(math.abs(50-time()/1e5),0,9,9,2) end", "--at 9000"),
        ("v=40 function TIC() cls() v=v-v/999-.1 rect(math.abs(v),0,9,9,2) end", "--frame 700"),
    ];
    for (text, moment) in traps {
        draw_alike(&shrunk(text, "--to .1").1, "short.lua", moment);
    }
    let outcome = Folder::with_script("function TIC() cls() pix(math.sqrt(mouse()),9,2) end")
        .run("golf shrink a.lua --to .1")
        .ok();
    assert!(outcome.stdout.contains("sqrt") && outcome.stderr.contains("only exact steps"), "{outcome:?}");
    assert!(shrunk("function TIC() cls() circ(9,9,math.sqrt(time()%999),2) end", "--to .1").0.contains("^.5"));
}

#[test]
fn a_packed_cart_draws_the_same_and_unpacks_to_its_code() {
    let folder =
        Folder::with_script(&READABLE.replace("cls(0)", "cls(0) print('rings, rings, rings that breathe', 9, 9, 4)"));
    let report = json(&folder, "pack a.lua --tic --time 1 -o a.tic");
    let cart = fs::read(folder.path("a.tic")).unwrap();
    let code = report["code"].as_str().unwrap();
    assert_eq!(report["bytes"], cart.len());
    assert!(cart.len() < 7 + compress_to_vec(code.as_bytes(), 10).len() && code.len() < 200, "{report}");
    draw_alike(&folder, "a.tic", "--frame 200");
    assert_eq!(folder.run("golf unpack a.tic").ok().stdout.trim(), code.trim());
    assert_eq!(json(&folder, "count a.tic")["cart_bytes"], cart.len());
    assert_eq!(json(&folder, "diff a.tic a.lua --to .5")["verdict"], "same");

    let over = folder.run("golf pack a.tic --tic --time .2 --limit 50 -o b.tic");
    assert!(over.status == Some(1) && over.stderr.contains("more than the limit of 50"), "{over:?}");
    draw_alike(&folder, "b.tic", "--frame 9");
}

#[test]
fn a_packed_cart_keeps_the_data_that_its_code_can_reach() {
    let data = "\n-- <TILES>\n-- 001:1234\n-- </TILES>\n\n-- <MAP1>\n-- 000:10\n-- </MAP1>\n\n-- <PALETTE>\n-- 000:102030405060708090\n-- </PALETTE>\n";
    for (code, left_out) in [
        ("function TIC() cls(1) spr(1,0,0) end", &["MAP"][..]),
        ("function TIC() cls(1) for i=0,99 do poke4(i,peek4(i+1)+1) end end", &["TILES", "MAP"]),
        ("function TIC() cls(1) if time()>1e7 then cls(peek(0x4020)) end end", &[]),
        ("function TIC() sync(4,1) map() end", &[]),
    ] {
        let folder = Folder::with_script(&format!("{code}{data}"));
        assert_eq!(json(&folder, "pack a.lua --tic --time .2 -o a.tic")["left_out"], Value::from(left_out));
        draw_alike(&folder, "a.tic", "--at 20000");
        folder.write("back.lua", folder.run("golf unpack a.tic").ok().stdout);
        draw_alike(&folder, "back.lua", "--at 20000");
    }
    let (code, folder) = shrunk(&format!("function TIC()\n cls(1)\n spr(1,0,0)\nend{data}"), "--to .1");
    assert!(code.starts_with("TIC=load") && code.ends_with("</PALETTE>"), "{code}");
    draw_alike(&folder, "short.lua", "");
}

#[test]
fn code_that_cannot_be_rewritten_is_packed_as_it_stands() {
    let shows_itself = "function TIC() cls() print( debug.getinfo(1).source ) end";
    for (code, why) in
        [(shows_itself.as_bytes(), "rewritten, it differs"), (b"function TIC() cls(#'\xff\xfe') end", "not UTF-8")]
    {
        let folder = Folder::new();
        folder.write("a.lua", code);
        let said = folder.run("golf pack a.lua --tic --time .2 -o a.tic").ok().stderr;
        assert!(said.contains(why), "{said}");
        draw_alike(&folder, "a.tic", "");
    }
}

#[test]
fn a_file_gives_the_same_however_it_is_saved() {
    let text = "function TIC()\n  local word = [[a\nb]]\n  print(word)\nend\n";
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = shrunk(text, "--to .1").0;
    for saved in [text.replace('\n', "\r\n").into_bytes(), format!("\u{feff}\n{text}\n\n").into(), utf16] {
        let folder = Folder::new();
        folder.write("A.LUA", saved);
        assert_eq!(folder.run("golf shrink A.LUA --to .1").ok().stdout.trim(), expected);
    }
}

#[test]
fn bad_input_is_refused_by_its_cause() {
    let long = format!("function TIC() end{}", " x=1".repeat(20_000));
    let deep = format!("function TIC() cls(1{}) end", "+1".repeat(5000));
    let folder = folder_with(&[
        ("typo.lua", "function TIC()\n cls(\nend"),
        ("stops.lua", "function TIC()\n oops() end"),
        ("script.lua", "function frame() end"),
        ("long.lua", &long),
        ("deep.lua", &deep),
        ("a.js", "x.fillRect(0,0,9,9)"),
    ]);
    folder.run("golf shrink typo.lua").refused(&["typo.lua:3"]);
    folder.run("golf shrink stops.lua").refused(&["stops.lua:2", "oops"]);
    folder.run("golf shrink long.lua").refused(&["limit of 64 KiB"]);
    folder.run("golf shrink deep.lua").refused(&["nested too deeply"]);
    folder.run("golf pack script.lua --tic -o a.tic").refused(&["no TIC function"]);
    folder.run("golf pack a.js --tic -o a.tic").refused(&["no cart"]);
    folder.run("golf pack stops.lua --tic -o stops.lua").refused(&["overwrite"]);
    folder.run("golf diff script.lua a.js").refused(&["--pixels"]);
    folder.run("golf unpack script.lua").refused(&["a script"]);
    assert!(!folder.path("a.tic").exists());
}
