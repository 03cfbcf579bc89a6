//! The dweet host. `browser` holds its comparisons with Chromium.

use crate::saved_files::SAVERS;
use crate::support::stage::{Stage, eventually};
use crate::support::{Folder, Image, Outcome};

fn with(source: &str) -> Folder {
    let folder = Folder::new();
    folder.write("a.js", source);
    folder
}

fn run(source: &str, flags: &str) -> Outcome {
    with(source).try_render(&format!("a.js {flags}"))
}

fn drawn(source: &str, flags: &str) -> Image {
    with(source).render(&format!("a.js {flags}"))
}

#[test]
fn a_dweet_steps_at_60_hz_whatever_the_frame_rate() {
    let source = "console.log(frame,t)";
    assert_eq!(run(source, "--frame 1").ok().stdout, format!("1 0\n2 {}\n", 1.0 / 60.0 + 1e-6));
    assert_eq!(run(source, "--frame 2 --fps 4").ok().stdout, run(source, "--frame 30").ok().stdout);
}

#[test]
fn the_page_s_globals_are_the_dweet_s_to_write() {
    let said = |source| run(source, "--frame 2").ok().stdout.replace('\n', " ");
    assert_eq!(said("u=frame;console.log(u)"), "1 2 3 ");
    assert_eq!(said("u=frame;console.log(u)}{"), "1 2 3 ");
    assert_eq!(said("FPS=2;console.log(t.toFixed(1))"), "0.0 0.5 1.0 ");
    assert_eq!(said("frame+=59;console.log(t|0)"), "0 1 2 ");
}

#[test]
fn the_canvas_is_kept_and_shown_over_white_at_the_page_s_width() {
    let kept = drawn("x.fillRect(frame*120,0,120,120)", "--frame 2");
    assert_eq!([5, 15, 35, 45].map(|x| kept.at(x, 5)), [0xffffff, 0, 0, 0xffffff]);
    let narrow = drawn("c.width=16;x.fillStyle='red';x.fillRect(0,0,8,4)", "");
    assert_eq!([narrow.at(70, 30), narrow.at(90, 30), narrow.at(70, 50)], [0xff0000, 0xffffff, 0xffffff]);
}

#[test]
fn random_numbers_and_dates_repeat() {
    let source = "console.log(Math.random(),Math.random(),Date(),+new Date,performance.now())";
    let first = run(source, "--frame 1").ok().stdout;
    assert_eq!(first, run(source, "--frame 1").ok().stdout);
    assert_ne!(first.lines().next(), first.lines().nth(1));
}

#[test]
fn a_throw_ends_its_frame_only_and_a_syntax_error_names_its_line() {
    let folder = with("x.fillRect(frame*120,0,120,120)\nnothing()");
    let stderr = folder.try_render("a.js --frame 9").ok().stderr;
    assert_eq!(stderr.matches("a.js:2: a frame ended early").count(), 1, "{stderr}");
    assert_eq!(Image::open(&folder.path("out.png")).at(105, 5), 0);
    run("a=1\nb=)", "").refused(&["a.js:2: ", "SyntaxError"]);
}

#[test]
fn what_is_not_supported_is_named_once() {
    let stderr =
        run("new AudioContext().resume();c.style.transform='scale(2)';x.fillRect(0,0,9,9)", "--frame 5").ok().stderr;
    for name in ["AudioContext is not supported", "transform"] {
        assert_eq!(stderr.matches(name).count(), 1, "{stderr}");
    }
}

#[test]
fn excess_ends_in_a_message_or_a_picture() {
    for endless in [
        "for(;;);",
        "for(;;)try{for(;;);}catch{}",
        "/(a+)+$/.test('a'.repeat(99)+'b')",
        "f=_=>Promise.resolve().then(f);f()",
    ] {
        run(endless, "--timeout 0.3").refused(&["time limit"]);
    }
    let bombs = [
        "for(a=[];;)a.push(Array(1e5).fill(0))",
        "for(s='x';;)(a=self.a||[]).push(s.repeat(1e6)+a.length)",
        "for(;;)x.save()",
        "for(i=0;;)x.lineTo(i++,i%9)",
        "c.width=c.height=16e3;x.fillRect(0,0,9,9)",
        "x.getImageData(0,0,3e4,3e4)",
    ];
    for bomb in bombs {
        run(bomb, "--memory 64 --timeout 60").refused(&["memory limit of 64 MiB"]);
    }
    assert!(run("c.width=1e9;x.fillRect(0,0,9,9)", "").ok().stderr.contains("limited to 16384 pixels"));
    assert!(run("f=_=>f();f()", "").ok().stderr.contains("call stack"));
    let path =
        drawn("for(i=1e6;i--;)x.lineTo(960+S(i/2e3)*i/2e3,540+C(i/2e3)*i/2e3);x.stroke();x.fill()", "--timeout 60");
    assert_eq!([path.at(80, 45), path.at(2, 2)], [0, 0xffffff]);
}

#[test]
fn a_dweet_reaches_no_file() {
    let folder = with(
        "console.log(['std','os','require','process','load','print','scriptArgs'].filter(n=>n in self).length)
         import('./b.js').then(_=>console.log('read'),_=>console.log('refused'))
         fetch('b.js').then(_=>console.log('read'))",
    );
    folder.write("b.js", "console.log('read')");
    let outcome = folder.try_render("a.js").ok();
    assert_eq!(outcome.stdout, "0\nrefused\n");
    assert!(outcome.stderr.contains("fetch is not supported"));
}

#[test]
fn a_dweet_draws_and_counts_the_same_however_it_was_saved() {
    let source = "\nx.fillStyle='red' // a\nx.fillRect(0,0,`\n`.length*600,600)\n\n";
    for (name, save) in SAVERS {
        let folder = Folder::new();
        folder.write("A.JS", save(source));
        assert_eq!(folder.render("A.JS"), drawn(source, ""), "{name}");
        assert_eq!(folder.run("golf count A.JS").ok().stdout, "57 characters, 57 bytes\n", "{name}");
    }
}

#[test]
fn new_writes_a_dweet_that_moves() {
    let folder = Folder::new();
    folder.run("new tiny --dweet").ok();
    assert_ne!(folder.render("tiny.js"), folder.render("tiny.js --frame 9"));
    folder.run("new tiny --dweet").refused(&["already exists"]);
}

#[test]
fn the_supernova_is_short_and_loops_in_one_second() {
    assert!(include_str!("../../scripts/supernova.js").trim().chars().count() <= 105);
    let [first, half, second] = [1.25, 1.75, 2.25].map(|time| Folder::new().render(&format!("supernova --at {time}")));
    assert_eq!(first, second);
    assert_ne!(first, half);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn on_the_stage_a_dweet_reloads_hears_keys_and_survives_an_endless_loop() {
    let filled = |color: &str| format!("x.fillStyle={color};x.fillRect(0,0,2e3,2e3)");
    let stage = Stage::open(with(&filled("'red'")), "play a.js --size 640x360");
    stage.wait_for_pixel(630, 100, 0xff0000);
    stage.save("a.js", format!("onkeydown=e=>k=e.keyCode;{}", filled("R(self.k,frame%250,9)")));
    eventually("the reload", || (stage.pixel(630, 100) & 0xff00ff == 9).then_some(()));
    stage.xdotool("key a");
    eventually("the key", || (stage.pixel(630, 100) >> 16 == 65).then_some(()));
    stage.save("a.js", "for(;;);");
    stage.wait_for_text("stderr", 0, "time limit");
    let stalled = stage.pixel(630, 100);
    eventually("the old version to move on", || (stage.pixel(630, 100) != stalled).then_some(()));
}

#[test]
fn an_entry_that_is_played_as_a_dweet_suggests_the_flag() {
    let folder = Folder::new();
    folder.write("short.js", "a.width|=0");
    folder.write("entry.js", "a.width|=0;".repeat(20));
    let suggests = |arguments| folder.try_render(arguments).ok().stderr.contains("add --js1k");
    assert_eq!(["entry.js", "entry.js --js1k", "short.js"].map(suggests), [true, false, false]);
}
