//! `scenes`, and the stage's ways of moving through a demo.

use adit_engine::display::{Button, Input, Key};

use crate::support::headless::Headless;
use crate::support::sound::wav;
use crate::support::{Folder, channels};

const SAYING: &str = "
    local function say(name) return function(time, dt, progress) print(name, time, dt, progress) end end
    local inner = scenes { { 0, say 'c' }, { 1, say 'd' } }
    frame = scenes { { 1, say 'a' }, { 3, say 'b', fade = 1 }, { 7, inner } }";

#[test]
fn a_scene_gets_its_own_time_and_progress() {
    let said = |before: &str, flags: &str| {
        let folder = Folder::with_script(&format!("{before} {SAYING}"));
        folder.write("m.wav", wav(8000, 1, 12.0, |_, _| 0.0));
        folder.try_render(&format!("a.lua --fps 2 {flags}")).ok().stdout.trim().replace('\t', " ")
    };
    assert_eq!(said("", "--at 0.5"), "");
    assert_eq!(said("", "--at 1.5"), "a 0.5 0.5 0.25");
    assert_eq!(said("", "--at 3.5"), "a 2.5 0.5 1.0\nb 0.5 0.5 0.125");
    assert_eq!(said("", "--at 4"), "b 1.0 0.5 0.25");
    assert_eq!(said("", "--at 9"), "d 1.0 0.5 0.0");
    assert_eq!(said("demo { length = 10 }", "--at 9"), "d 1.0 0.5 0.5");
    assert_eq!(said("", "--at 9 --audio m.wav"), "d 1.0 0.5 0.25");
}

#[test]
fn a_fade_is_the_mixture_of_both_scenes_as_they_look_alone() {
    let parts = "local function trail(time) cls(rgb(0, 0, 0, 0.1)) circ(time * 70, 40, 9, 'red') end
                 local function ride(time) tunnel { t = time } clip(0, 0, 99, 99) rect(time * 50, 70, 5, 5, 'lime') end
                 local function dots(time) rect(time * 100, 10, 3, 3, 'white') end";
    let picture = |list: &str, frame: u32| {
        Folder::with_script(&format!("{parts} frame = scenes {{ {list} }}"))
            .render(&format!("a.lua --fps 8 --frame {frame}"))
    };
    for (first, second) in [("trail", "ride"), ("ride", "dots"), ("dots", "trail")] {
        let both = format!("{{ 0, {first} }}, {{ 1, {second}, fade = 0.5 }}");
        for (frame, part) in [(8, 0.0), (9, 0.25), (11, 0.75), (12, 1.0), (14, 1.0)] {
            let [old, new] =
                [format!("{{ 0, {first} }}"), format!("{{ 1, {second} }}")].map(|alone| picture(&alone, frame));
            let mut expected = old.clone();
            for (pixel, &other) in expected.pixels.iter_mut().zip(&new.pixels) {
                let level = |index: usize| {
                    (f64::from(channels(*pixel)[index]) * (1.0 - part) + f64::from(channels(other)[index]) * part)
                        .round() as u8
                };
                *pixel = u32::from_be_bytes([0, level(0), level(1), level(2)]);
            }
            assert!(picture(&both, frame).gap_to(&expected) <= 1, "{both} {frame}");
        }
        assert_eq!(
            picture(&format!("{{ 0, {first} }}, {{ 1, {second} }}"), 9),
            picture(&format!("{{ 1, {second} }}"), 9)
        );
    }
}

#[test]
fn scenes_draw_over_what_the_frame_has_drawn() {
    let folder = Folder::with_script(
        "local show = scenes { { 0, function() pix(0, 0, 'red') end }, { 1, function() pix(1, 0, 'lime') end, fade = 2 } }
         function frame(time, dt) cls 'blue' show(time, dt) pix(2, 0, 'white') end",
    );
    assert_eq!(folder.render("a.lua --fps 1 --frame 2").pixels[..4], [0x800080, 0x008080, 0xffffff, 0x0000ff]);
}

#[test]
fn a_wrong_list_is_explained_and_an_error_in_a_scene_has_its_line() {
    let cases = [
        ("", "1 to 1024 scenes"),
        ("print", "scene 1 must be a table"),
        ("{ print, 0 }", "the start of scene 1"),
        ("{ 0, print }, { 0, print }", "scene 2 starts at 0"),
        ("{ 0, print, fade = 3 }, { 2, print }", "fade of scene 1"),
        ("{ 0, print, fad = 1 }", "did you mean 'fade'"),
        ("{ 0, print, 1 }", "fade = 1"),
        ("{ 0 / 0, print }", "finite"),
        ("{ 0, require 'b' }", "must return its function"),
        ("{ 0, function()\n\nerror 'oh' end }", "a.lua:3: oh"),
    ];
    for (list, words) in cases {
        let folder = Folder::with_script(&format!("frame = scenes {{ {list} }}"));
        folder.write("b.lua", "");
        folder.try_render("a.lua").refused(&[words]);
    }
}

const FRAME_NUMBERS: &str = "
    demo { length = 10 }
    local function count(start) return function(time) cls(floor((start + time) * 60 + 0.5)) end end
    frame = scenes { { 0, count(0) }, { 5, count(5), name = 'second' } }";

#[test]
fn from_starts_there_and_once_ends_the_show() {
    let mut stage = Headless::play_with(Folder::with_script(FRAME_NUMBERS), "a.lua", |options| options.from = 9.5);
    stage.run(10);
    assert_eq!(stage.pixel(630, 240), 580);
    stage.run(25);
    assert_eq!(stage.pixel(630, 240), 5);

    let folder =
        Folder::with_script("demo { length = 0.5 } function frame(time) print('a', floor(time * 60 + 0.5)) end");
    folder.write("b.lua", "demo { length = 0.09 } function frame(time) print('b', floor(time * 60 + 0.5)) end");
    let stage = Headless::play_with(folder, "a.lua b.lua", |options| {
        options.from = 0.41;
        options.once = true;
    });
    let said = stage.run_to_end().read("stdout");
    let frames = |name| {
        said.lines()
            .filter_map(|line| line.strip_prefix(name))
            .map(|it| it.trim().parse().unwrap())
            .collect::<Vec<u32>>()
    };
    // The second draws its first frame while it waits its turn.
    assert_eq!([frames("a"), frames("b")], [vec![25, 26, 27, 28, 29, 30], vec![0, 0, 1, 2, 3, 4, 5]]);
}

#[test]
#[ignore = "needs Xvfb"]
fn once_fails_if_nothing_can_be_played() {
    let folder =
        Folder::with_script("demo { length = 2 } function frame(time) assert(time < 1 or time > 2, 'late') end");
    let (_server, display) = crate::support::stage::x_server();
    for (from, said) in [(1.5, "a.lua:1: the demo cannot go on: late"), (99.0, "--from 99 is past the end, at 2 s")] {
        let mut command = folder.command(&format!("play a.lua --once --from {from} --size 64x36"));
        let output = command.env("DISPLAY", &display).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && stderr.contains(said), "{stderr}");
    }
}

#[test]
fn the_bar_comes_to_the_pointer_and_seeks() {
    let mut stage = Headless::play(Folder::with_script(FRAME_NUMBERS), "a.lua");
    let has_bar = |stage: &Headless| stage.pixel(400, 470) != stage.pixel(630, 240);
    let click = |stage: &mut Headless, input| {
        stage.change_input(|user| user.events.push(input));
        stage.run(1);
        stage.pixel(630, 240)
    };
    let at = |at| Input::Click { button: Button::Left, at, shift: false };
    stage.run(1);
    assert!(!has_bar(&stage) && click(&mut stage, at([400.0, 400.0])) < 5);
    stage.change_input(|user| user.mouse.at = Some([400.0, 470.0]));
    stage.run(3);
    assert!(has_bar(&stage));
    // The bar runs from 56 to 633.
    assert!(click(&mut stage, at([344.5, 470.0])).abs_diff(300) <= 2);
    assert!(click(&mut stage, Input::Drag([200.0, 100.0])).abs_diff(150) <= 2);
    assert!(click(&mut stage, at([600.0, 100.0])) < 160 && click(&mut stage, Input::Drag([500.0, 470.0])) < 160);
    stage.run(130);
    assert!(!has_bar(&stage));
    // It has hidden under the resting pointer.
    assert!(click(&mut stage, at([344.5, 470.0])).abs_diff(300) <= 2);
    stage.run(130);
    assert!(!has_bar(&stage));
    stage.press(Key::F2);
    stage.run(3);
    assert!(has_bar(&stage));
}

#[test]
fn fades_count_towards_the_memory_and_a_scene_after_the_end_is_told_of() {
    let folder = Folder::with_script("frame = scenes { { 0, function() frame(0) end, fade = 1 } }");
    folder.run("render a.lua --memory 32 -o o.png").refused(&["a fade", "32 MiB"]);
    let folder = Folder::with_script("demo { length = 5 } frame = scenes { { 0, cls }, { 8, cls, name = 'end' } }");
    assert!(folder.try_render("a.lua").ok().stderr.contains("'end' starts at 8 s, but the demo ends at 5.0 s"));
}
