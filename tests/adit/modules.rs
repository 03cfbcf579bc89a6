//! MOD, XM, S3M and IT modules as music.

mod files;

use Command::*;
use adit_engine::display::Key;

use crate::support::Folder;
use crate::support::headless::Headless;
use crate::support::sound::{LOUDEST, bin_hertz, hear, hertz_of, numbers, sound_of, sound_server};
use crate::support::stage::Stage;
use files::{Command, FORMATS, Format, Song, WAVE};

const ROW: f64 = 0.12;
const POSITION: &str = "function frame() print(beat(), row()) end";
const PLAIN: Song = Song { orders: &[0], patterns: &[&[(0, Note(0)), (32, Note(12))]] };

/// It plays order 0 to row 15, order 1 from row 12, and order 3 from row 60, and would then start again.
const WINDING: Song = Song {
    orders: &[0, 1, 0, 2],
    patterns: &[
        &[(0, Note(0)), (8, Speed(3)), (15, Break(12))],
        &[(12, Tempo(250)), (14, Loop(0)), (15, Loop(2)), (19, Jump(3)), (19, Break(60))],
        &[(60, Note(7)), (60, Speed(12)), (61, RowDelay(2)), (63, Jump(0))],
    ],
};
const WINDING_SECONDS: f64 = 8.0 * ROW + 8.0 * ROW / 2.0 + (8.0 + 4.0) * ROW / 4.0 + (4.0 + 2.0) * ROW;

/// Each with its length in seconds, for S3M and IT.
const LATER_EFFECTS: [(Song, f64); 2] = [
    (Song { orders: &[0, 254, 1, 1], patterns: &[&[(0, Note(0)), (0, Jump(3))], &[(3, Break(0))]] }, 5.0 * ROW),
    (
        Song { orders: &[0], patterns: &[&[(0, Note(0)), (0, RowDelay(2)), (0, RowDelay(5)), (1, Raw(19, 0x63))]] },
        66.5 * ROW,
    ),
];
/// One row slides the tempo up by 15 on each tick but the first, to 200.
const SLIDING: Song = Song { orders: &[0], patterns: &[&[(0, Note(0)), (0, Tempo(0x1f))]] };

fn with_module(script: &str, file: Vec<u8>) -> Folder {
    let folder = Folder::with_script(script);
    folder.write("mod.tune", file);
    folder
}

fn length(folder: &Folder) -> f64 {
    let said = folder.run("render a.lua --audio mod.tune --from 9999 --size 8x8 -o a.gif").stderr;
    let seconds = said.split_once(" s to ").and_then(|(_, rest)| rest.split(' ').next()?.parse().ok());
    seconds.unwrap_or_else(|| panic!("{said}"))
}

fn printed_at(folder: &Folder, time: f64, flags: &str) -> Vec<f64> {
    numbers(&folder.try_render(&format!("a.lua --audio mod.tune --at {time} {flags}")).ok().stdout)
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64]) {
    let is_near = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6);
    assert!(is_near, "{found:?} is not {expected:?}");
}

/// The bin of a note, from the rate at which the format plays its middle C.
fn bin_of(format: Format, note: u8) -> f64 {
    let rate = if format == Format::Mod { 3_546_895.0 / 428.0 } else { 8363.0 };
    (rate / WAVE as f64 * (f64::from(note) / 12.0).exp2() / bin_hertz(1)).round()
}

#[test]
fn each_format_is_known_by_its_content_and_heard_at_its_pitch() {
    let files = FORMATS.map(|format| (format, PLAIN.file(format)));
    for (format, file) in files.into_iter().chain([(Format::Mod, PLAIN.as_mod(15))]) {
        let folder = with_module(&format!("demo {{ audio = 'MOD.tune' }} {LOUDEST}"), file);
        for (time, bin) in [(1.0, bin_of(format, 0)), (5.0, bin_of(format, 12)), (8.0, 0.0)] {
            let heard = numbers(&folder.try_render(&format!("a.lua --at {time}")).ok().stdout)[0];
            assert_eq!(heard, bin, "{format:?} at {time}");
        }
    }
}

#[test]
fn a_module_plays_once_through_its_breaks_jumps_loops_and_changes_of_tempo() {
    for format in FORMATS {
        let folder = with_module(POSITION, WINDING.file(format));
        assert_near(&[length(&folder)], &[WINDING_SECONDS]);
        // The time, and then the rows played, the order, the row and the pattern.
        for (time, [rows, order, row, pattern]) in [
            (0.0, [0.0; 4]),
            (0.48, [4.0, 0.0, 4.0, 0.0]),
            (1.05, [9.5, 0.0, 9.5, 0.0]),
            (1.44, [16.0, 1.0, 12.0, 1.0]),
            (1.575, [20.5, 1.0, 14.5, 1.0]),
            (1.83, [28.25, 3.0, 60.25, 2.0]),
            (2.1, [29.5, 3.0, 61.5, 2.0]),
            (3.0, [36.0, 3.0, 64.0, 2.0]),
        ] {
            assert_near(&printed_at(&folder, time, ""), &[rows / 4.0, order, row, pattern]);
        }
    }
}

#[test]
fn separators_delays_and_tempo_slides_take_the_time_that_they_do_in_a_tracker() {
    for format in [Format::S3m, Format::It] {
        for (song, seconds) in LATER_EFFECTS {
            assert_near(&[length(&with_module(POSITION, song.file(format)))], &[seconds]);
        }
    }
    let sliding_row: f64 = (0..6).map(|tick| 2.5 / f64::from(125 + 15 * tick)).sum();
    assert_near(&[length(&with_module(POSITION, SLIDING.file(Format::It)))], &[sliding_row + 63.0 * 6.0 * 2.5 / 200.0]);
}

#[test]
fn a_row_that_is_held_does_not_play_its_notes_again() {
    let held = Song { orders: &[0], patterns: &[&[(0, Note(0)), (0, RowDelay(3))]] };
    for format in FORMATS {
        let folders =
            [&held, &PLAIN].map(|song| with_module("function frame() print(ffti(0, 999)) end", song.file(format)));
        assert_near(&printed_at(&folders[0], 0.4, ""), &printed_at(&folders[1], 0.4, ""));
    }
}

#[test]
fn a_slide_of_the_global_volume_ends_with_its_row() {
    let song = Song { orders: &[0], patterns: &[&[(0, Note(0)), (1, Raw(17, 0x02))]] };
    assert_eq!(printed_at(&with_module(LOUDEST, song.file(Format::Xm)), 7.0, "")[0], bin_of(Format::Xm, 0));
}

#[test]
fn a_tempo_that_is_set_moves_the_beat_and_the_tracks_but_not_the_row() {
    let script = "function frame() print(beat(), track 'x', track('x', 0.48), (select(2, row()))) end";
    let folder = with_module(script, WINDING.file(Format::Xm));
    let keys = "<key row='0' value='0' interpolation='1'/><key row='100' value='100'/>";
    folder.write("sync.rocket", format!("<tracks><track name='x'>{keys}</track></tracks>"));
    assert_near(&printed_at(&folder, 1.05, ""), &[9.5 / 4.0, 9.5, 4.0, 9.5]);
    assert_near(&printed_at(&folder, 1.05, "--bpm 60"), &[1.05, 8.4, 3.84, 9.5]);
    folder.write("a.lua", format!("demo {{ rows_per_beat = 2 }} {script}"));
    assert_near(&printed_at(&folder, 1.05, ""), &[9.5 / 2.0, 9.5, 4.0, 9.5]);
}

#[test]
fn with_no_module_the_row_is_that_of_the_tracks() {
    let folder = Folder::with_script(&format!("demo {{ bpm = 60 }} {POSITION}"));
    assert_near(&numbers(&folder.try_render("a.lua --at 17.0625").ok().stdout), &[17.0625, 2.0, 8.5, 2.0]);
}

#[test]
fn a_damaged_module_gives_its_name_and_a_cause_or_plays() {
    for format in FORMATS {
        let good = WINDING.file(format);
        let folder = with_module(POSITION, good[..1100].into());
        let cut = folder.try_render("a.lua --audio mod.tune");
        if matches!(format, Format::Mod | Format::Xm) {
            cut.refused(&["mod.tune: this", "module is damaged"]);
        }
        for at in (17..100).chain(0x208..0x250).chain(948..956).step_by(2) {
            folder.write("mod.tune", [&good[..at], &[255; 2], &good[at + 2..]].concat());
            let outcome = folder.try_render("a.lua --audio mod.tune --at 0.1 --memory 64");
            let is_told = outcome.status == Some(2) && outcome.stderr.starts_with("error: mod.tune: ");
            let is_in_our_words = outcome.stderr.lines().count() == 1 && !outcome.stderr.contains("crashed");
            assert!((outcome.status == Some(0) || is_told) && is_in_our_words, "{format:?} at {at}: {outcome:?}");
        }
    }
}

#[test]
fn a_module_counts_towards_the_memory_limit() {
    let folder = with_module(POSITION, Song { orders: &[0; 20], ..PLAIN }.file(Format::Mod));
    folder.try_render("a.lua --audio mod.tune --memory 32").ok();
    folder.try_render("a.lua --audio mod.tune --memory 24").refused(&["mod.tune: 154 s of sound", "24 MiB (--memory)"]);
    let file = std::fs::File::options().write(true).open(folder.path("mod.tune")).unwrap();
    file.set_len(33 << 20).unwrap();
    folder.try_render("a.lua --audio mod.tune --memory 32").refused(&["mod.tune", "32 MiB (--memory)"]);
    file.set_len(65 << 20).unwrap();
    folder.try_render("a.lua --audio mod.tune").refused(&["mod.tune: a module is limited to 64 MiB"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_small_module_that_unfolds_without_end_is_stopped_by_the_memory_limit() {
    let nested = [(60, Loop(15)), (61, Raw(0, 0)), (61, Loop(15)), (62, Raw(0, 0)), (62, Raw(0, 0)), (62, Loop(15))];
    let folder = with_module(POSITION, Song { orders: &[0; 128], patterns: &[&nested] }.file(Format::Mod));
    folder.try_render("a.lua --audio mod.tune --memory 8").refused(&["mod.tune: this MOD module", "8 MiB (--memory)"]);
}

#[test]
fn the_stage_follows_a_module_and_plays_it_anew_when_it_is_saved() {
    let script =
        "demo { audio = 'mod.tune' } function frame() local order, _, pattern = row() cls(order << 8 | pattern) end";
    let song = |orders| Song { orders, patterns: &[&[], &[], &[]] }.file(Format::It);
    let mut stage = Headless::play(with_module(script, song(&[2, 1])), "a.lua");
    stage.run_until("the first order", |stage| stage.pixel(320, 240) == 0x002);
    stage.press(Key::F7);
    stage.run_until("the second order", |stage| stage.pixel(320, 240) == 0x101);
    stage.press(Key::F5);
    stage.save("mod.tune", &song(&[1, 2])[..200]);
    stage.wait_for_text("stderr", 0, "mod.tune: this IT module is damaged");
    stage.run(3);
    assert_eq!(stage.pixel(320, 240), 0x101);
    stage.save("mod.tune", song(&[1, 2]));
    stage.run_until("the new module", |stage| stage.pixel(320, 240) == 0x102);
}

#[test]
#[ignore = "needs ffmpeg"]
fn lengths_are_those_of_libopenmpt() {
    /// The seconds that it adds at the end.
    const FADE: f64 = 0.1;
    let later =
        [Format::S3m, Format::It].into_iter().flat_map(|format| LATER_EFFECTS.map(|(song, _)| song.file(format)));
    for (index, file) in
        later.chain(FORMATS.map(|format| WINDING.file(format))).chain([SLIDING.file(Format::It)]).enumerate()
    {
        let folder = with_module(POSITION, file);
        let played = sound_of(&folder, "-f libopenmpt -subsong 0 -i mod.tune").len() as f64 / 44_100.0;
        let [ours, theirs] = [length(&folder), played - FADE];
        // In a MOD it changes the tempo one tick late, as ProTracker does, which here makes 0.01 s.
        assert!((ours - theirs).abs() < 0.011, "song {index}: {ours} {theirs}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_has_the_pitches_of_libopenmpt() {
    let song = Song { orders: &[0], patterns: &[&[(0, Note(0)), (8, Note(7)), (16, Note(12))]] };
    let rates = [song.as_s3m(22_050), song.as_it(1679), song.as_it(22_050)];
    for (index, file) in FORMATS.map(|format| song.file(format)).into_iter().chain(rates).enumerate() {
        let folder = with_module(POSITION, file);
        folder.run("render a.lua --audio mod.tune --size 16x16 --fps 5 --to 3 -o a.mp4").ok();
        let [ours, theirs] = ["-i a.mp4", "-f libopenmpt -i mod.tune"].map(|input| sound_of(&folder, input));
        for start in [0.1, 1.1, 2.1] {
            let cents = 1200.0 * (hertz_of(&ours, start..start + 0.7) / hertz_of(&theirs, start..start + 0.7)).log2();
            assert!(cents.abs() < 6.0, "file {index} at {start} s: {cents} cents");
        }
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and PulseAudio"]
fn a_module_is_heard_on_the_stage_and_so_is_its_next_version() {
    let at_bin = |bin: usize| {
        let song = Song { orders: &[0; 20], patterns: &[&[(0, Note(0))]] };
        song.as_it((bin_hertz(bin) * WAVE as f64) as usize)
    };
    let folder = with_module(LOUDEST, at_bin(40));
    let _server = sound_server(&folder);
    let stage = Stage::open(folder, "play a.lua --audio mod.tune --param says=0 --size 320x240");
    hear(&stage.folder, |bin| bin == 40);
    stage.wait_for_pixel(300, 220, 40);
    stage.xdotool("key F7 F7 F7 F7");
    stage.save("mod.tune", at_bin(60));
    hear(&stage.folder, |bin| bin == 60);
    stage.wait_for_pixel(300, 220, 60);
}
