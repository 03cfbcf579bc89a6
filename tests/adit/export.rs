//! `adit export`.

use serde_json::Value;

use crate::browser::{MATCH, chromium, picture};
use crate::support::{Folder, Image};

/// Each uses other features of the engine.
const SCRIPTS: [&str; 4] = [
    "local function wave(p, speed) return sin(p / speed) end
     function frame(time)
       tunnel { t = time * param('speed', 2) - 9, sides = 9, arc = 2 * pi, layers = 16, roll = function(p) return wave(p, 7) end,
         shape = { function(j, p) return 1 + (j ~ p) % 3 / 5 end, 0.8, 'mine', every = 5 }, lights = js'(j+p)%3', light_glow = 0,
         light_color = 'gold', color = rgb(0.2, 0.6 + wave(time, 3) / 3, 1), background = 0 }
     end",
    "demo { length = 20 }
     function frame(time)
       tunnel { length = 40, blend = 'over', opacity = function(p, t, distance) return 1.2 - distance / 30 end, background = 'navy',
         color = function(p) if p % 2 == 0 then return hsl(p / 40, 0.8, 0.5) else return hsl(0, 0, 0.2) end end,
         shape = 'star', center = { x = sin(time), y = 0.2 }, gate = function(p) return p % 4 / 4 end, gate_width = 0.05,
         lights = { 'sparkle', 'rings' }, light_size = 0.06 }
     end",
    "function frame(time) tunnel { clip = false, sides = 5 + time % 9, arc = 5 + sin(time), color = 0xff4000, opacity = 0.1 } end",
    "local COLORS = { '#fff', rgb(1, 1, 0.6), hsl(0.5, 1, 0.9) }
     function frame(time)
       local shape = 'hexagon'
       if time > 10 then shape = { 'star', 'square', every = 3 } end
       tunnel { shape = shape, color = function(p) return COLORS[p % 3 + 1] end, opacity = 0.12, gate = function(p) return p % 4 == 0 end,
         gate_color = function(p) return p % 8 == 0 and 'black' or '#008' end, gate_width = 0.08 }
     end",
];

fn exported(folder: &Folder, script: &str) -> Value {
    let report: Value =
        serde_json::from_str(&folder.run(&format!("export {script} --js1k -o e.js --json")).ok().stdout).unwrap();
    let parts = report["parts"].as_array().unwrap().iter().map(|part| part["packed"].as_u64().unwrap());
    assert!(report["bytes"] == folder.read("e.js").len() && report["bytes"] == parts.sum::<u64>(), "{report}");
    assert!(folder.read("e.js").len() <= 1024);
    report
}

fn with_script(script: &str) -> Folder {
    let folder = Folder::with_script(script);
    folder.write("shapeshifters/mine.lua", "return function(j, _, t, a) return 1 + cos(a * 2 + t) / 4 + j / 50 end");
    folder
}

#[test]
fn scripts_become_entries_with_only_what_they_use() {
    for script in SCRIPTS {
        let folder = with_script(script);
        exported(&folder, "a.lua --time 0.3");
        let code = folder.run("golf unpack e.js").ok().stdout;
        for (word, is_used) in [
            ("clip(", !script.contains("clip =")),
            ("stroke(", script.contains("gate")),
            ("arc(", script.contains("lights")),
        ] {
            assert_eq!(code.contains(word), is_used, "{word} in {code}");
        }
        let [entry, original] =
            ["e.js --js1k", "a.lua"].map(|it| picture(&folder.render(&format!("{it} --at 7.5 --size 480x270"))));
        assert!(entry.distance(&original) < MATCH);
    }
}

#[test]
fn every_spelling_of_a_script_gives_the_same_entry() {
    let entry = |body: &str| {
        let folder = Folder::with_script(&format!("function frame(time)\n{body}\nend"));
        exported(&folder, "a.lua --size 320x180 --time 0");
        folder.read("e.js")
    };
    let plain = "local it = { tint = 'gold' }
        tunnel { color = it.tint, lights = js'j%14>9', shape = { 'star', 'square', every = 4 }, roll = sin(time) / 8 }";
    let odd = r#"local it = { ["ti\z
            nt"] = [==[
gold]==] }
        tunnel { ["color"] = 'red', [ [[color]] ] = it['\u{74}int'], ['lights'] = js('j%' .. 14 .. [[>9]]), gate = nil;
          shape = { [2] = 'square', ["every"] = 4, [1] = [[star]] }, roll = math["sin"](time) / 0x1p3 }"#;
    assert_eq!(entry(odd), entry(plain));
}

#[test]
fn parameters_are_frozen_at_their_values() {
    let folder = Folder::with_script("function frame() tunnel { layers = param('n', 9), sides = param('m', 9) } end");
    folder.write("a.knobs.toml", "knobs.m = 37");
    exported(&folder, "a.lua --param n=13 --size 320x180 --time 0");
    let code = folder.run("golf unpack e.js").ok().stdout;
    assert!(code.contains("+13") && code.contains("=37"), "{code}");
}

#[test]
fn one_run_lists_every_refusal_with_its_line_and_writes_nothing() {
    let lines = [
        ("local sheet = canvas(9, 9)", "canvas cannot be exported"),
        ("function frame(time) paint(sheet, function()", "paint cannot be exported"),
        ("cls(fft(3)) end)", "Follow the music with beat()"),
        ("for word in ('a b'):gmatch '%a' do text(word, 0, 0) end", "one of Lua's patterns"),
        ("tunnel { shape = 'rock' }", "a native one"),
        ("shade(function() return 0 end)", "call size(240, 136)"),
        ("state[frame] = 1 cls(state[frame])", "only numbers and strings as keys"),
        ("text(string.format(time > 1 and '%d' or '%s', 1), 0, 0)", "the same string every time"),
        ("rect(0, 0, param(time > 1 and 'a' or 'b', 1), 1, 0)", "must be constants"),
        ("goto done ::done::", "JavaScript has none"),
        ("level = time end", "the frames and the audio function"),
        ("demo { audio = function() return level or 0 end } require 'part' local function unused() bloom() end", ""),
    ];
    let folder = Folder::with_script(&lines.map(|(code, _)| code).join("\n"));
    folder.write("part.lua", "\nsetmetatable({}, {})");
    let outcome = folder.run("export a.lua --js1k -o e.js");
    let said: Vec<&str> = outcome.stderr.lines().filter(|line| line.contains(".lua:")).collect();
    let wanted = (1..).zip(lines).take(11).map(|(line, (_, words))| (format!("a.lua:{line}: "), words));
    let wanted: Vec<_> = wanted.chain([("part.lua:2: ".into(), "no metatables")]).collect();
    assert!(outcome.status == Some(2) && said.len() == wanted.len(), "{outcome:?}");
    said.iter()
        .zip(wanted)
        .for_each(|(said, (place, words))| assert!(said.contains(&place) && said.contains(words), "{said}"));
    assert_eq!(folder.names("."), ["a.lua", "part.lua"]);
    folder.write("a.lua", "size(9, 9) function frame() shade(function(x) return vec3(x) end, { scale = 0.5 }) end");
    folder.run("export a.lua --html -o e.html").refused(&["has no scale", "vec3 cannot be exported"]);
    Folder::new().run("export dots --js1k -o e.js").refused(&["only a Lua script"]);
    Folder::with_script("function frame() tunnel { shape = 'caev' } end")
        .run("export a.lua --html -o e.html")
        .refused(&["a.lua:1", "cave"]);
}

#[test]
fn the_built_in_scripts_fit_their_classes() {
    let folder = Folder::new();
    for arguments in [
        "tunnel-1k --js1k --limit 760 -o e.js --size 320x180",
        "breakout-1k --js1k -o e.js --size 320x180",
        "shattered-140 --dweet -o e.js",
        "light-tunnel --html --limit 4096 --time 0 -o e.html --size 480x270",
    ] {
        let outcome = folder.run(&format!("export {arguments}")).ok();
        assert!(!outcome.stderr.contains("to save bytes"), "{outcome:?}");
    }
}

#[test]
fn the_report_charges_bytes_to_the_line_and_the_function_that_cost_them() {
    let digits: Vec<String> = (0..60).map(|n| (100 + n * n * 7919 % 899).to_string()).collect();
    let folder = Folder::with_script(&format!(
        "local function unused() text('never', 0, 0) end\nlocal function height(n)\nreturn ({{ {} }})[n % 60 + 1]\nend
         function frame(time) cls() rect(0, 0, W, height(floor(time)) / 9, 'red') end",
        digits.join(", ")
    ));
    let report = exported(&folder, "a.lua --time 0 --size 320x180");
    let dearest = |list: &str| report[list].as_array().unwrap().iter().max_by_key(|it| it["packed"].as_u64()).unwrap();
    assert!(dearest("parts")["name"] == "height" && dearest("lines")["line"] == 3, "{report}");
    assert!(dearest("lines")["packed"].as_u64().is_some_and(|bytes| (180..260).contains(&bytes)), "{report}");
    assert!(report["lines"].as_array().unwrap().iter().all(|it| it["line"] != 1), "{report}");
    let code = folder.run("golf unpack e.js").ok().stdout;
    assert!(["fillText", "onkey", "onmouse", "Audio", "Path2D"].iter().all(|word| !code.contains(word)), "{code}");
}

#[test]
fn a_dweet_is_packed_if_it_must_be_and_has_status_1_if_it_is_still_too_long() {
    let script = |body: &str| format!("local n = 0 function frame(time) n = n + 1 cls 'white' {body} end");
    let circles = "for i = 1, 9 do circ(W / 2 + i * 90 * sin(n / 9 + i), H / 2 + i * 40 * cos(time * 3), i * 9, hsl(i / 9, 1, 0.5)) end";
    let folder = Folder::with_script(&script(circles));
    folder.run("export a.lua --dweet -o e.js --time 1").ok();
    assert!(folder.read("e.js").chars().count() <= 140 && folder.read("e.js").starts_with("eval(unescape"));
    folder.write("a.lua", script(&format!("{circles} text('too much for one dweet, this', n, 9, 'red', 99)")));
    let outcome = folder.run("export a.lua --dweet -o e.js --time 0");
    let words = format!("{} characters more than 140", folder.read("e.js").chars().count() - 140);
    assert!(outcome.status == Some(1) && outcome.stderr.contains(&words), "{outcome:?}");
}

#[test]
fn a_difference_that_only_input_state_or_sound_shows_is_found() {
    // A page's integers have 53 bits.
    let lossy =
        "local big = 1 << 60 local sums = {} local function odd(n) sums[n % 3] = big + n return sums[n % 3] % 2 end";
    for (body, said) in [
        (
            "function frame() local x, _, down = mouse() cls() if down then rect(0, 0, W * odd(x * 2 + 1), H / 2, 'red') end end",
            "with keys and a mouse",
        ),
        (
            "function frame() cls() if key 'left' then rect(0, 0, W * odd(floor(beat()) | 1), H / 2, 'red') end end",
            "with keys and a mouse",
        ),
        (
            "n = 0 function frame() n = n + 1 cls() rect(0, 0, n > 1 and n < 4 and W * odd(n | 1) or 0, H / 2, 'red') end",
            "at 0.02 s",
        ),
        (
            "demo { audio = function(t) return t > 0.01 and odd(floor(t) | 1) / 2 or 0 end } function frame() end",
            "at 0.01002 s the export's sound",
        ),
    ] {
        let folder = Folder::with_script(&format!("{lossy} {body}"));
        let outcome = folder.run("export a.lua --js1k -o e.js --time 0 --size 64x36");
        assert!(outcome.status == Some(1) && outcome.stderr.contains(said), "{outcome:?}");
        assert_eq!(folder.names("."), ["a.lua"]);
    }
}

#[test]
fn how_a_script_and_its_modules_were_saved_makes_no_difference() {
    let entry = |save: &dyn Fn(&str) -> Vec<u8>| {
        let folder = Folder::new();
        folder.write("a.lua", save("#!/bin/adit\nlocal words = require 'Parts.words'\nfunction frame() cls() text(words, 0, 0, 'red', 90) end\n"));
        folder.write("parts/words.lua", save("return [[\nsmörgås\nbord]]\n"));
        exported(&folder, "a.lua --time 0 --size 320x180");
        folder.read("e.js")
    };
    let plain = entry(&|text| text.into());
    assert!(plain.contains("smörgås"), "{plain}");
    assert_eq!(entry(&|text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into()), plain);
    assert_eq!(entry(&|text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()), plain);
}

#[test]
fn an_entry_that_is_too_long_or_looks_wrong_has_status_1() {
    let digits: Vec<String> = (0..330).map(|n| format!("0.{}", 500 + n * n * 7919 % 499)).collect();
    let folder = Folder::with_script(&format!(
        "local radii = {{ {} }} function frame() tunnel {{ shape = function(j, p) return radii[(j + p) % 330 + 1] end }} end",
        digits.join(", ")
    ));
    let outcome = folder.run("export a.lua --js1k -o e.js --size 320x180 --time 0");
    let words = format!("{} bytes more than 1024", folder.read("e.js").len() - 1024);
    assert!(outcome.status == Some(1) && outcome.stderr.contains(&words), "{outcome:?}");

    // Eight bits cannot hold so faint a fill.
    let folder = Folder::with_script(
        "function frame() tunnel { opacity = 0.0015, layers = 200, sides = 4, color = 'white', background = 0 } end",
    );
    let outcome = folder.run("export a.lua --js1k -o e.js --size 320x180 --time 0");
    assert!(outcome.status == Some(1) && outcome.stderr.contains("nothing was written"), "{outcome:?}");
    assert_eq!(folder.names("."), ["a.lua"]);
    exported(&folder, "a.lua --size 320x180 --tolerance 9 --time 0");
}

#[test]
#[ignore = "needs Chromium"]
fn in_chromium_an_entry_matches_its_script() {
    for (script, name, times) in [
        ("", "tunnel-1k", &[2.2, 11.0, 19.3, 28.1, 35.6][..]),
        (SCRIPTS[0], "a.lua", &[3.1]),
        (SCRIPTS[1], "a.lua", &[9.7]),
    ] {
        let folder = with_script(script);
        exported(&folder, &format!("{name} --time 0.3"));
        for time in times {
            let stopped = "<script>innerHeight=1080;requestAnimationFrame=next=>nextFrame=next</script><canvas>";
            let page =
                folder.read("e.html").replace("<canvas>", stopped) + &format!("<script>nextFrame({time}e3)</script>");
            chromium(&folder, &page, "--screenshot=browser.png");
            let ours = picture(&folder.render(&format!("{name} --at {time} --size 1920x1080")));
            let theirs = picture(&Image::open(&folder.path("browser.png")));
            assert!(theirs.distance(&ours) < MATCH, "{name} at {time}: {}", theirs.distance(&ours));
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn no_name_and_no_text_can_leave_its_place_in_the_page() {
    let (folder, name) = (Folder::new(), "</title><script>d.title='out'</script>&amp;");
    let entry = "b.dataset.ran='<!--<script></script>\\\\\"é😀'.length+d.title.length";
    let shown = chromium(&folder, &adit_golf::internal::page(name, entry), "--dump-dom");
    assert!(shown.contains(&format!("data-ran=\"{}\"", 26 + name.len())), "{shown}");
}
