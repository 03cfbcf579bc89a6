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
        exported(&folder, "a.lua");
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
        exported(&folder, "a.lua --size 320x180");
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
    exported(&folder, "a.lua --param n=13 --size 320x180");
    let code = folder.run("golf unpack e.js").ok().stdout;
    assert!(code.contains("<13") && code.contains("<37"), "{code}");
}

#[test]
fn anything_else_is_refused_with_its_line_and_writes_nothing() {
    for (body, words) in [
        ("tunnel {} circ(1, 2, 3, 4)", "can call only tunnel"),
        ("tunnel { t = beat() }", "can call only tunnel"),
        ("tunnel { roll = W / 900 }", "cannot use 'W'"),
        ("tunnel { t = dt }", ":1: an entry cannot use 'dt'"),
        ("n = n + 1 tunnel { t = n }", ":1: this changes a variable"),
        ("tunnel { roll = function() n = n + 1 return n end }", "keeps no state"),
        ("if time < 9 then tunnel {} end", "under no condition"),
        ("tunnel {} tunnel {}", "one tunnel"),
        ("for i = 1, 2 do end tunnel {}", "cannot hold a loop"),
        ("tunnel { bars = 1 }", "no field 'bars'"),
        ("tunnel { shape = 'rock' }", "a native one"),
        ("tunnel { length = 9 + time }", "is a constant"),
        ("tunnel { background = false }", "last frame"),
        ("tunnel { shape = 'caev' }", "cave"),
    ] {
        let folder = Folder::with_script(&format!("local n = 0 function frame(time, dt)\n{body}\nend"));
        folder
            .run("export a.lua --js1k -o e.js")
            .refused(&[if words.starts_with(':') { "a.lua" } else { "a.lua:2" }, words]);
        assert_eq!(folder.names("."), ["a.lua"]);
    }
    Folder::new().run("export dots --js1k -o e.js").refused(&["only a Lua script"]);
}

#[test]
fn an_entry_that_is_too_long_or_looks_wrong_has_status_1() {
    let digits: Vec<String> = (0..330).map(|n| format!("0.{}", 500 + n * n * 7919 % 499)).collect();
    let folder = Folder::with_script(&format!(
        "local radii = {{ {} }} function frame() tunnel {{ shape = function(j, p) return radii[(j + p) % 330 + 1] end }} end",
        digits.join(", ")
    ));
    let outcome = folder.run("export a.lua --js1k -o e.js --size 320x180");
    let words = format!("{} bytes more than 1024", folder.read("e.js").len() - 1024);
    assert!(outcome.status == Some(1) && outcome.stderr.contains(&words), "{outcome:?}");

    // Eight bits cannot hold so faint a fill.
    let folder = Folder::with_script(
        "function frame() tunnel { opacity = 0.0015, layers = 200, sides = 4, color = 'white', background = 0 } end",
    );
    let outcome = folder.run("export a.lua --js1k -o e.js --size 320x180");
    assert!(outcome.status == Some(1) && outcome.stderr.contains("nothing was written"), "{outcome:?}");
    assert_eq!(folder.names("."), ["a.lua"]);
    exported(&folder, "a.lua --size 320x180 --tolerance 9");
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
        exported(&folder, name);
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

#[test]
fn an_assignment_to_a_field_is_refused_as_such() {
    let folder = Folder::with_script("function frame() state.n = 1 tunnel {} end");
    folder.run("export a.lua --js1k -o a.js").refused(&["a.lua:1", "not to a field"]);
}
