//! The stage's time: pausing, seeking, fading and tapping, frame by frame.

use adit_engine::display::Key;
use adit_engine::effect::{Keys, KnobValue};

use crate::support::headless::Headless;
use crate::support::{Folder, channels};

const FRAME_NUMBER: &str = "function frame(time) cls(floor(time * 60 + 0.5)) end";

fn color(stage: &Headless) -> u32 {
    stage.pixel(630, 240)
}

#[test]
fn a_pause_holds_the_time_and_a_seek_moves_it() {
    let mut stage = Headless::play(Folder::with_script(FRAME_NUMBER), "a.lua");
    stage.run(7);
    assert_eq!(color(&stage), 7);
    for (key, frame) in [(Key::F5, 7), (Key::F7, 307), (Key::F7, 607), (Key::F6, 307), (Key::F5, 317)] {
        stage.press(key);
        stage.run(10);
        assert_eq!(color(&stage), frame, "{key:?}");
    }
}

fn red_blue_and_green() -> Folder {
    let folder = Folder::with_script("function frame() cls 'red' end");
    folder.write("b.lua", "function frame() cls 'blue' end");
    folder.write("c.lua", "function frame() cls 'lime' end");
    folder
}

#[test]
fn a_fade_that_is_cut_short_goes_on_from_its_mixture() {
    let mut stage = Headless::play(red_blue_and_green(), "a.lua b.lua c.lua");
    stage.run(1);
    let mut expect = |key: Option<Key>, frames, expected: [u8; 3]| {
        key.into_iter().for_each(|key| stage.press(key));
        stage.run(frames);
        let found = channels(color(&stage));
        assert!(found.into_iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1), "{found:?} {expected:?}");
    };
    expect(Some(Key::F4), 15, [191, 0, 64]);
    expect(Some(Key::F5), 30, [191, 0, 64]);
    expect(Some(Key::F5), 15, [128, 0, 128]);
    expect(None, 31, [0, 0, 255]);
    expect(Some(Key::F3), 30, [128, 0, 128]);
    expect(Some(Key::F3), 30, [64, 128, 64]);
    expect(None, 31, [0, 255, 0]);
}

#[test]
fn a_set_moves_on_by_its_timer() {
    let mut stage = Headless::play_with(red_blue_and_green(), "a.lua b.lua c.lua", |options| {
        options.every = Some(0.49);
        options.fade = 0.0;
    });
    for expected in [0xff0000, 0x0000ff, 0x00ff00, 0xff0000] {
        stage.run(29);
        assert_eq!(color(&stage), expected);
        stage.run(1);
        assert_ne!(color(&stage), expected);
    }
}

#[test]
fn taps_set_the_beat() {
    let folder = Folder::with_script(
        "function frame(time, dt) if dt > 0 and last then cls(floor((beat() - last) / dt * 60 + 0.5) & 0xffff) end last = beat() end",
    );
    let mut stage = Headless::play_with(folder, "a.lua", |options| options.effects[0].timing_flags.bpm = Some(200.0));
    stage.run(3);
    assert_eq!(color(&stage), 200);
    for _ in 0..3 {
        stage.press(Key::F9);
        stage.run(40);
    }
    assert_eq!(color(&stage), 90);
}

#[test]
fn a_mouse_at_rest_leaves_breakout_s_paddle_to_the_keys() {
    let mut stage = Headless::play(Folder::new(), "light-tunnel");
    stage.run(1);
    (0..16).for_each(|_| stage.press(Key::F7));
    let paddle = |stage: &Headless| (0..600).find(|&x| (x..x + 40).all(|x| stage.pixel(x, 433) == 0xd9f2ff));
    for x in [300.0, 400.0] {
        stage.change_input(|input| input.mouse.at = Some([x, 200.0]));
        stage.run(10);
    }
    let at_mouse = paddle(&stage).unwrap();
    stage.change_input(|input| input.held_keys = Keys::bit("left").unwrap());
    stage.run(10);
    stage.change_input(|input| input.held_keys = 0);
    stage.run(2);
    let moved = paddle(&stage).unwrap();
    stage.run(30);
    assert!(moved < at_mouse && paddle(&stage) == Some(moved), "{at_mouse} {moved}");
}

#[test]
fn time_stops_at_zero_and_wraps_at_the_demo_s_length() {
    let mut stage = Headless::play(Folder::with_script(&format!("demo {{ length = 2 }} {FRAME_NUMBER}")), "a.lua");
    stage.run(10);
    stage.press(Key::F6);
    stage.run(3);
    assert_eq!(color(&stage), 3);
    stage.run(125);
    assert_eq!(color(&stage), 8);
}

#[test]
fn the_effects_of_a_set_share_their_time_only_if_they_share_music() {
    for (music, least, most) in [(None, 1, 1), (Some("none.wav"), 300, 400)] {
        let folder = Folder::with_script(FRAME_NUMBER);
        folder.write("b.lua", FRAME_NUMBER);
        let mut stage = Headless::play_with(folder, "a.lua b.lua", |options| {
            options.fade = 0.0;
            options.effects.iter_mut().for_each(|launch| launch.timing_flags.audio = music.map(Into::into));
        });
        stage.run(1);
        stage.press(Key::F7);
        stage.press(Key::F4);
        stage.run(1);
        assert!((least..=most).contains(&color(&stage)), "{music:?}: {}", color(&stage));
    }
}

#[test]
fn keys_that_are_pressed_in_a_pause_do_not_reach_the_effect() {
    let script = "local taps = 0 function frame() if keyp 'x' then taps = taps + 1 end cls(taps) end";
    let mut stage = Headless::play(Folder::with_script(script), "a.lua");
    stage.run(1);
    for key in [Key::X, Key::F5, Key::X, Key::F5] {
        stage.press(key);
        stage.run(2);
    }
    assert_eq!(color(&stage), 1);
}

#[test]
fn the_canvas_follows_the_display_s_size() {
    let mut stage = Headless::play(Folder::with_script("function frame() cls(W << 12 | H) end"), "a.lua");
    stage.run(1);
    stage.resize(700, 300);
    stage.run(1);
    assert_eq!(color(&stage), 700 << 12 | 300);
}

#[test]
fn a_flag_for_a_knob_that_no_effect_of_the_set_has_gets_a_warning() {
    let folder = Folder::with_script("function frame() param('speed', 1) end");
    folder.write("b.lua", "function frame() param('zoom', 1) end");
    let mut stage = Headless::play_with(folder, "a.lua b.lua", |options| {
        let value = KnobValue { value: "2".into(), default: None };
        options.knob_values.extend(["zoom", "sped"].map(|name| (name.into(), value.clone())));
    });
    stage.run(2);
    let said = stage.close().read("stderr");
    assert!(said.lines().count() == 1 && said.contains("no parameter 'sped'; did you mean 'speed'?"), "{said}");
}

#[test]
fn an_adaptive_stage_draws_fewer_pixels_and_enlarges_them_smoothly() {
    // Its time goes with its pixels, and is far past a frame's on any machine.
    let script = "function frame()
        for _ = 1, W * H * 60 do end
        local x, y = mouse()
        shade(function(px) return px / W, 0, 0 end) circ(x, y, H / 20, 0x00ff00) rect(0, 0, W, H / 4, W)
      end";
    let mut stage = Headless::play_with(Folder::with_script(script), "a.lua", |options| options.is_adaptive = true);
    stage.change_input(|input| input.mouse.at = Some([500.0, 300.0]));
    stage.run_until("fewer pixels", |stage| (1..500).contains(&stage.pixel(630, 9)));
    stage.run(1);
    assert_eq!(stage.pixel(500, 300), 0x00ff00);
    let reds: Vec<u32> = (0..640).map(|x| stage.pixel(x, 479) >> 16).collect();
    assert!(reds[639] > 250 && reds.windows(2).all(|pair| (pair[0]..=pair[0] + 1).contains(&pair[1])), "{reds:?}");
}
