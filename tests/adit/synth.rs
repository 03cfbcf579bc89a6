//! A Lua function as music.

use std::time::Duration;

use adit_engine::display::{Input, Key, Press};
use adit_stage::FRAME;

use crate::support::Folder;
use crate::support::headless::{Headless, TIME_LIMIT};
use crate::support::sound::{LOUDEST, bin_hertz, hear, hertz_of, numbers, sound_of, sound_server, tone, wav};
use crate::support::stage::Stage;

const SPECTRUM: &str = "function frame() print(fft(20), fft(40), ffts(0, 99), ffti(0, 99)) end";

/// The function's body is on line 3. It may call `tone(bin)`.
fn script(settings: &str, body: &str, frame: &str) -> String {
    format!(
        "demo {{ {settings} audio = function(t)
           local function tone(bin) return sin(t * bin * 44100 / 2048 * 2 * pi) / 2 end
           {body}
         end }}
         {frame}"
    )
}

/// Is the colour of the loudest bin, with the whole seconds as green.
fn show(body: &str) -> String {
    let frame = LOUDEST.replace("cls(best)", "cls(floor(time) << 8 | best)").replace("frame()", "frame(time)");
    script("", body, &frame.replace("'says', 1", "'says', 0"))
}

fn bin(stage: &Headless) -> u32 {
    stage.pixel(320, 240) & 0xff
}

fn second(stage: &Headless) -> u32 {
    stage.pixel(320, 240) >> 8
}

/// Runs so many frames, each of which must hear one of these bins.
#[track_caller]
fn run_hearing(stage: &mut Headless, frames: usize, bins: &[u32]) {
    for frame in 0..frames {
        stage.run(1);
        assert!(bins.contains(&bin(stage)), "frame {frame} hears {}", bin(stage));
    }
}

fn playing(script: &str) -> Headless {
    let mut stage = Headless::play(Folder::with_script(script), "a.lua");
    stage.run_until("the tone", |stage| bin(stage) == 20);
    stage
}

#[test]
fn a_function_has_the_spectrum_of_a_file_of_the_same_sound() {
    let level = |time: f64, side| match side {
        0 => tone(bin_hertz(20), time),
        _ => (tone(bin_hertz(40), time) * 4.0 * time).clamp(-1.0, 1.0),
    };
    let folder = Folder::with_script(&script("", "return tone(20), tone(40) * 4 * t", SPECTRUM));
    folder.write("m.wav", wav(44_100, 2, 2.0, level));
    let [made, read] =
        ["", "--audio m.wav"].map(|flag| numbers(&folder.try_render(&format!("a.lua --at 1.5 {flag}")).ok().stdout));
    assert!(made.iter().zip(&read).all(|(made, read)| *read > 0.1 && (made - read).abs() < 1e-2), "{made:?} {read:?}");
}

#[test]
fn a_function_keeps_its_state_from_time_0_whatever_the_frames_do() {
    let body =
        "count = (count or 0) + 1 return sin(count * (count < 44100 and 20 or 40) / 2048 * 2 * pi) / 2 + random() / 9";
    let folder = Folder::with_script(&script("", body, SPECTRUM));
    let expected = folder.try_render("a.lua --at 1.5").ok().stdout;
    assert!(numbers(&expected)[1] > 0.9, "{expected}");
    folder.write("a.lua", script("", body, &SPECTRUM.replace("print", "count = 0 random() print")));
    for span in ["--at 1.5", "--frame 90", "--frame 3 --fps 2 --threads 1"] {
        assert!(folder.try_render(&format!("a.lua {span}")).ok().stdout.ends_with(&expected), "{span}");
    }
}

#[test]
fn a_function_gets_each_time_once_with_its_beat_and_its_knobs_and_none_past_the_length() {
    let body = "count = (count or 0) + 1 assert(t == (count - 1) / 44100 and t < 1 and abs(beat() - t * 1.5) < 1e-9) \
                if count == 44100 then print(param('level', 0)) end return 0";
    let folder = Folder::with_script(&script("length = 1, bpm = 90,", body, "print 'top' function frame() end"));
    assert_eq!(folder.try_render("a.lua --at 3 --param level=7").ok().stdout, "top\n7\n");
}

#[test]
fn what_goes_wrong_is_told_with_its_line_and_its_time() {
    for (wrong, words) in [
        ("return 0 / 0", &["a.lua:1: audio at 0.500 s", "not NaN"][..]),
        ("return 0, 1 / 0", &["a.lua:1: audio at 0.500 s", "not infinity"]),
        ("return '1'", &["a.lua:1", "not a string"]),
        ("return", &["a.lua:1", "not nil"]),
        ("return sni(t)", &["a.lua:3: audio at 0.500 s", "'sni'"]),
        ("while true do end", &["a.lua:3", "time limit"]),
        ("local s = 'x' while true do s = s .. s end", &["a.lua:3", "memory limit"]),
    ] {
        let folder = Folder::with_script(&script("", &format!("if t >= 0.5 then {wrong} end return 0"), SPECTRUM));
        folder.try_render("a.lua --at 0.4").ok();
        folder.try_render("a.lua --at 1 --timeout 2 --memory 16").refused(words);
    }
    Folder::with_script("demo { audio = 5 }")
        .try_render("a.lua")
        .refused(&["a.lua:1", "a string or a function, not 5"]);
}

#[test]
fn more_sound_than_fits_the_memory_is_refused_before_it_is_made() {
    let folder = Folder::with_script(&script("", "error 'called'", SPECTRUM));
    folder.try_render("a.lua --at 100 --memory 16").refused(&["a.lua: 100 s of sound", "16 MiB (--memory)"]);
}

#[test]
fn an_edit_is_heard_with_no_gap_and_no_restart() {
    let rising = |first: u32| show(&format!("return tone(t < 3 and {first} or 60)"));
    let mut stage = playing(&rising(20));
    stage.run(60);
    stage.save("a.lua", rising(20) + " -- the picture alone");
    run_hearing(&mut stage, 30, &[20]);
    stage.wait_for_text("stderr", 0, "reloaded");
    stage.save("a.lua", rising(40));
    run_hearing(&mut stage, 20, &[20, 40]);
    assert_eq!(bin(&stage), 40);
    run_hearing(&mut stage, 90, &[40, 60]);
    assert_eq!((second(&stage), bin(&stage)), (3, 60));
}

#[test]
fn the_last_good_version_goes_on_when_an_edit_fails_at_once_or_later() {
    let mut stage = playing(&show("return tone(20)"));
    stage.save("a.lua", show("return 0 / 0"));
    run_hearing(&mut stage, 30, &[20]);
    stage.wait_for_text("stderr", 0, "not NaN");
    stage.save("a.lua", show("assert(t < 5, 'no more notes') return tone(40)"));
    run_hearing(&mut stage, 30, &[20, 40]);
    assert_eq!(bin(&stage), 40);
    run_hearing(&mut stage, 300, &[20, 40]);
    assert_eq!(bin(&stage), 20);
    stage.wait_for_text("stderr", 0, "a.lua:3: audio at 5.000 s: no more notes");
}

#[test]
fn the_last_good_version_goes_on_when_an_edit_hangs() {
    let mut stage = playing(&show("return tone(20)"));
    stage.save("a.lua", show("print 'stuck' while true do end"));
    stage.run(1);
    stage.skip(FRAME);
    stage.hold_until("the function", |stage| stage.folder.read("stdout").contains("stuck"));
    stage.skip(TIME_LIMIT + Duration::from_secs(1));
    stage.wait_for_text("stderr", 0, "time limit");
    stage.run(10);
    run_hearing(&mut stage, 10, &[20]);
}

#[test]
fn a_seek_skips_what_lies_between_and_time_never_runs_back() {
    let body = "assert(t > (last or -1) and (t < 3 or t > 8)) last = t return tone(t < 3 and 20 or 40)";
    let mut stage = playing(&show(body));
    for (keys, expected) in [([Key::F7; 2], (10, 40)), ([Key::F6; 2], (0, 20))] {
        let press = |key| Input::Press(Press { key, ctrl: false, shift: false, alt: false, is_repeat: false });
        stage.change_input(|input| input.events.extend(keys.map(press)));
        stage.run(10);
        assert_eq!((second(&stage), bin(&stage)), expected);
    }
    assert!(!stage.close().read("stderr").contains("error"));
}

#[test]
fn a_demo_with_a_length_starts_again_with_its_sound() {
    let mut stage =
        playing(&show("assert(t < 5) return tone(t < 1 and 20 or 40)").replace("demo {", "demo { length = 5,"));
    stage.run_until("the end", |stage| second(stage) == 4);
    stage.run_until("the start", |stage| second(stage) == 0);
    stage.run(2);
    run_hearing(&mut stage, 200, &[20, 40]);
    assert!(!stage.close().read("stderr").contains("error"));
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_has_the_sound_of_its_own_seconds_on_each_side() {
    let folder = Folder::with_script(&script(
        "length = 3,",
        "return tone(t < 2 and 20 or 40), tone(60)",
        "function frame() end",
    ));
    folder.run("render a.lua --size 16x16 --fps 5 --from 1 -o a.mp4").ok();
    let [left, right] = [0, 1].map(|side| sound_of(&folder, &format!("-i a.mp4 -af pan=mono|c0=c{side}")));
    for (sound, start, bin) in [(&left, 0.1, 20), (&left, 1.1, 40), (&right, 0.1, 60)] {
        assert!((hertz_of(sound, start..start + 0.8) - bin_hertz(bin)).abs() < 0.5, "bin {bin}");
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and PulseAudio"]
fn a_function_is_heard_on_the_stage_through_edits_and_seeks() {
    let rising = |first: u32| script("", &format!("return tone(t < 30 and {first} or 80)"), LOUDEST);
    let folder = Folder::with_script(&rising(20));
    let _server = sound_server(&folder);
    let stage = Stage::open(folder, "play a.lua --param says=0 --size 320x240");
    hear(&stage.folder, |bin| bin == 20);
    stage.save("a.lua", rising(40));
    hear(&stage.folder, |bin| bin == 40);
    stage.wait_for_pixel(300, 220, 40);
    stage.save("a.lua", script("", "while true do end", LOUDEST));
    stage.wait_for_text("stderr", 0, "a.lua:3: ran past the time limit");
    assert_eq!(hear(&stage.folder, |bin| bin > 0), 40);
    stage.xdotool("key F7 F7 F7 F7 F7 F7");
    hear(&stage.folder, |bin| bin == 80);
    stage.xdotool("key F6 F6 F6 F6 F6 F6 F6 F6");
    hear(&stage.folder, |bin| bin == 40);
}
