//! All that `export` compiles of the API, in our own browser and in Chromium.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::browser::{MATCH, picture, visit};
use crate::support::sound::tone;
use crate::support::{Folder, Image};

const CASES: [&str; 9] = ["bars", "game", "letters", "palette", "scenes", "shade", "shapes", "text", "transform"];

/// Gives the page a window of 640 by 360, and `play`, which runs its frames up to a number once it has started.
const HARNESS: &str = "<script>
    innerWidth = 640, innerHeight = 360;
    let nextFrame, frameNumber = 0;
    requestAnimationFrame = (action) => nextFrame = action;
    const play = (last) => { while (frameNumber <= last) nextFrame(frameNumber++ * 1e3 / 60) };
    const onceStarted = (action) => nextFrame ? action() : setTimeout(onceStarted, 5, action);
    const tell = (text) => document.title = text;
    </script>";

fn with_case(name: &str) -> Folder {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/exports/{name}.lua"));
    Folder::with_script(&fs::read_to_string(path).unwrap())
}

fn export(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.run(&format!("export {arguments} --time 0 --json")).ok().stdout).unwrap()
}

/// Runs what a page inflates, or an entry in its own page, under the harness. Gives the page's title.
fn in_chromium(folder: &Folder, name: &str, before: &str, after: &str, flags: &str) -> String {
    let page = match name {
        "e.js" => folder.read("e.html"),
        _ => format!(
            "<body><script>(0, eval)({})</script>",
            Value::from(folder.run(&format!("golf unpack {name}")).ok().stdout).to_string().replace('<', "\\x3c")
        ),
    };
    folder.write("test.html", format!("<meta charset=utf-8>{HARNESS}<script>{before}</script>{page}<script>onceStarted(() => {{ {after} }})</script>"));
    let shown = visit(folder, "test.html", &format!("--virtual-time-budget=9000 {flags}"));
    shown.split("<title>").nth(1).and_then(|rest| rest.split("</title>").next()).unwrap_or_default().into()
}

fn distance_in_chromium(folder: &Folder, script: &str, after: &str) -> f64 {
    in_chromium(folder, "p.html", "", after, "--screenshot=browser.png");
    let whole = Image::open(&folder.path("browser.png"));
    let pixels = whole.pixels.chunks(whole.width).take(360).flat_map(|row| &row[..640]).copied().collect();
    let theirs = Image { width: 640, height: 360, pixels };
    picture(&theirs).distance(&picture(&folder.render(&format!("{script} --size 640x360"))))
}

#[test]
fn each_part_of_the_api_passes_the_check_closely() {
    for name in CASES {
        let report = export(&with_case(name), "a.lua --html -o p.html --size 320x180");
        assert!(report["distance"].as_f64().unwrap() < MATCH * 0.6, "{name}: {}", report["distance"]);
        assert_eq!(report["input_frames"] != 0, name == "game", "{name}");
        assert_eq!(report["samples"] != 0, name == "scenes", "{name}");
    }
    let folder = with_case("shapes");
    folder.write("a.lua", format!("size(240, 136) {}", folder.read("a.lua")));
    assert!(export(&folder, "a.lua --html -o p.html")["distance"].as_f64().unwrap() < MATCH / 3.0);
}

#[test]
fn a_picture_with_little_in_it_passes_the_check() {
    for script in [
        "size(240, 136) function frame() cls() text('SCORE 100', 2, 2) end",
        "function frame() cls() text('Hello, scene', 40, 40) end",
        "demo { length = 2 } frame = scenes { { 0, function() cls 'navy' text('HI', 9, 9) end, fade = 1 } }",
        "demo { length = 0.2 } frame = scenes { { 0, function() tunnel { lights = 'top' } end, fade = 1 } }",
    ] {
        export(&Folder::with_script(script), "a.lua --html -o p.html");
    }
}

#[test]
fn random_numbers_are_the_script_s_own_unless_only_the_browser_s_fit() {
    let stars = "function frame() cls() for i = 1, 9 do circ(random(W), random() * H, random(9, 19), 'white') end end";
    let folder = Folder::with_script(stars);
    let export =
        |limit: usize| folder.run(&format!("export a.lua --js1k -o e.js --time 0 --size 160x90 --limit {limit}"));
    assert!(!export(1024).ok().stderr.contains("the browser's"));
    let [entry, script] =
        ["e.js --js1k", "a.lua"].map(|it| picture(&folder.render(&format!("{it} --frame 0 --size 320x180"))));
    assert!(entry.distance(&script) < MATCH);
    assert!(export(400).ok().stderr.contains("its random numbers are the browser's"));
    folder.write("a.lua", format!("math.randomseed(5) {stars}"));
    assert_eq!(export(400).status, Some(1));
}

#[test]
#[ignore = "needs Chromium"]
fn in_chromium_each_page_draws_what_its_script_does() {
    for name in CASES {
        let folder = with_case(name);
        export(&folder, "a.lua --html -o p.html --size 160x90 --tolerance 9");
        // A fixed canvas fills the real window, so it is given the harness's.
        let after = "play(150); Object.assign(a.style, { width: '640px', height: '360px' })";
        let distance = distance_in_chromium(&folder, "a.lua --frame 150", after);
        assert!(distance < MATCH, "{name}: {distance}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn in_chromium_the_light_tunnel_inflates_itself_and_draws_its_story() {
    let folder = Folder::new();
    export(&folder, "light-tunnel --html -o p.html --size 160x90 --tolerance 9");
    for time in [3, 33, 62, 85] {
        let distance =
            distance_in_chromium(&folder, &format!("light-tunnel --at {time}"), &format!("nextFrame({time}e3)"));
        assert!(distance < MATCH, "at {time}: {distance}");
    }
    visit(&folder, "p.html", "--virtual-time-budget=300 --screenshot=whole.png");
    assert!(
        Image::open(&folder.path("whole.png")).count(|[r, g, b]| r < 9 && g < 9 && (1..20).contains(&b)) > 1_000_000
    );
}

#[test]
#[ignore = "needs Chromium"]
fn in_chromium_the_breakout_is_played_to_its_end_by_the_mouse() {
    let folder = Folder::new();
    folder.run("export breakout-1k --js1k -o e.js --size 160x90 --tolerance 9").ok();
    // The player sees only the rectangles: the background, the paddle, the ball and the bricks.
    let eyes = "let boxes = []; Object.assign(CanvasRenderingContext2D.prototype,
        { fillRect: (...box) => boxes.push(box), fill() {}, stroke() {}, clip() {}, arc() {} })";
    let player = "const counts = new Set; let isInside = true; frameNumber = 1500;
        do {
          boxes = [];
          play(frameNumber);
          const [, , ball] = boxes, aim = 18 * Math.sin(frameNumber / 271);
          if (ball) dispatchEvent(new MouseEvent('mousemove', { clientX: ball[0] + ball[2] / 2 + aim * 2 }));
          if (ball) isInside &&= Math.abs(ball[0] + ball[2] / 2 - 320) < 360 / 2.2 + 1;
          counts.add(Math.max(boxes.length - 3, 0));
        } while (boxes.length > 1 && frameNumber < 40000);
        tell([Math.max(...counts), Math.min(...counts), counts.size > 20, isInside])";
    assert_eq!(in_chromium(&folder, "e.js", eyes, player, "--dump-dom"), "32,0,true,true");
}

#[test]
#[ignore = "needs Chromium"]
fn in_chromium_a_page_hears_keys_and_makes_the_script_s_sound() {
    let folder = Folder::with_script(
        "demo { audio = function(t) return sin(t * 440 * 2 * pi) / 2, -0.25 end }
         function frame() cls(key 'left' and 'red' or keyp 'a' and 'lime' or 'blue') end",
    );
    export(&folder, "a.lua --html -o p.html --size 64x36");
    // Chromium's own Web Audio, with no device.
    let offline = "let device; AudioContext = function ({ sampleRate }) { return device = new OfflineAudioContext(2, 20000, sampleRate) }";
    let after = "const colorAfter = (type, keyCode) => {
          dispatchEvent(new KeyboardEvent(type, { keyCode }));
          play(frameNumber);
          return c.fillStyle;
        };
        const colors = [['keydown', 37], ['keyup', 37], ['keydown', 65], ['keydown', 65]].map((it) => colorAfter(...it));
        const waiting = setInterval(() => {}, 1);
        device.startRendering().then((sound) => {
          const [left, right] = [0, 1].map((side) => sound.getChannelData(side)), start = right.findIndex((it) => it);
          tell([colors.join(' '), right[start], left.slice(start, start + 5000).join(' ')]);
          clearInterval(waiting);
        })";
    let title = in_chromium(&folder, "p.html", offline, after, "--virtual-time-budget=200000 --dump-dom");
    let [colors, right, left] = title.split(',').collect::<Vec<_>>()[..] else { panic!("{title}") };
    assert_eq!([colors, right], ["#ff0000 #0000ff #00ff00 #0000ff", "-0.25"]);
    let left = crate::support::sound::numbers(left);
    assert_eq!(left.len(), 5000);
    (0..).zip(left).for_each(|(n, level)| assert!((level - tone(440.0, f64::from(n) / 44100.0)).abs() < 1e-6, "{n}"));
}
