//! The spectrum, the beat, and sound devices.

use crate::support::sound::{LOUDEST, bin_hertz, hear, numbers, sound_server, tone, wav};
use crate::support::stage::{Process, Stage, eventually};
use crate::support::{Folder, plugin};

#[test]
fn a_tone_lands_in_its_bin_at_any_rate_and_with_any_channels() {
    let folder = Folder::with_script(LOUDEST);
    for (rate, channels) in [44_100, 48_000, 96_000].into_iter().flat_map(|rate| [(rate, 1), (rate, 2), (rate, 6)]) {
        for bin in [3, 46, 700] {
            let in_last_channel = |time, side| if side == channels - 1 { tone(bin_hertz(bin), time) } else { 0.0 };
            folder.write("m.wav", wav(rate, channels, 0.6, in_last_channel));
            assert_eq!(folder.try_render("a.lua --audio m.wav --at 0.5").ok().stdout, format!("{bin}\t1.00\n"));
        }
    }
}

#[test]
fn the_spectrum_is_that_of_a_plain_transform_with_tic_80_s_gain() {
    let level = |time: f64| tone(900.0, time) * (1.0 - time) + tone(1000.0, time) * time / 4.0;
    let folder =
        Folder::with_script("function frame() print(fft(42), fft(40, 50), ffts(46), ffti(46), fft(-1), fft(1024)) end");
    folder.write("m.wav", wav(44_100, 1, 1.0, |time, _| level(time)));
    let (mut peak, mut smooth, mut integral, mut expected) = (0.01_f64, 0.0, 0.0, vec![0.0; 6]);
    for step in 1..=30 {
        let magnitude = |bin: i32| {
            let (mut real, mut imaginary) = (0.0, 0.0);
            for index in (0..2048).filter(|index| step * 735 + index >= 2048) {
                let sample = level(f64::from(step * 735 + index - 2048) / 44_100.0);
                let (sine, cosine) = (f64::from(index * bin) / 2048.0 * std::f64::consts::TAU).sin_cos();
                (real, imaginary) = (real + sample * cosine, imaginary + sample * sine);
            }
            2.0 * f64::hypot(real, imaginary)
        };
        let bins: Vec<f64> = (40..=50).map(magnitude).collect();
        let loudest = bins.iter().copied().fold(0.01, f64::max);
        peak = peak.max(loudest);
        (smooth, integral) = (0.6 * smooth + 0.4 * bins[6] / peak, integral + bins[6] / peak / 60.0);
        expected.extend([bins[2] / peak, bins.iter().sum::<f64>() / peak, smooth, integral, 0.0, 0.0]);
        peak = peak * 0.995 + loudest * 0.005;
    }
    let all = numbers(&folder.try_render("a.lua --audio m.wav --frame 30").ok().stdout);
    assert_eq!(all.len(), expected.len());
    all.iter()
        .zip(&expected)
        .for_each(|(found, expected)| assert!((found - expected).abs() < 1e-3, "{found} {expected}"));
    assert_eq!(numbers(&folder.try_render("a.lua --audio m.wav --at 0.5").ok().stdout), all[all.len() - 6..]);
}

#[test]
fn the_peak_sinks_towards_the_present_sound_and_no_bin_passes_1() {
    let folder = Folder::with_script("function frame() print(fft(46)) end");
    folder
        .write("m.wav", wav(44_100, 1, 11.0, |time, _| tone(bin_hertz(46), time) / if time < 1.0 { 1.0 } else { 2.0 }));
    let levels = numbers(&folder.try_render("a.lua --audio m.wav --frame 600 --fps 60").ok().stdout);
    assert!(levels.iter().all(|level| (0.0..=1.0).contains(level)));
    for frame in [120, 300, 600] {
        // The peak starts at twice the level, and each frame takes 0.5% off the difference.
        let expected = 1.0 / (1.0 + 0.995_f64.powi(frame as i32 - 62));
        assert!((levels[frame] - expected).abs() < 2e-3, "{frame}: {} {expected}", levels[frame]);
    }
}

#[test]
fn a_range_that_runs_backwards_is_its_first_bin() {
    let folder = Folder::with_script(
        "function frame()
           for _, read in ipairs { fft, ffts, ffti } do assert(read(20) > 0.1 and read(20, 10) == read(20, -1)) end
           print(fft(20, 10) == fft(20), fft(-3, -9), fft(2000, 20), fft(-5, 20) == fft(0, 20))
           shade(function(x) return fft(20, x - 999), 0, 0 end)
         end",
    );
    folder.write("m.wav", wav(44_100, 1, 1.0, |time, _| tone(bin_hertz(20), time)));
    assert_eq!(folder.try_render("a.lua --audio m.wav --at 0.5").ok().stdout, "true\t0.0\t0.0\ttrue\n");
    assert_eq!(folder.render("a.lua --audio m.wav --at 0.5").at(9, 9), 0xff0000);
}

#[test]
fn demo_carries_the_music_and_the_tempo_and_flags_override_it() {
    let folder = Folder::with_script(
        "demo { audio = 'M.wav', bpm = 90, offset = 1 } function frame() print(beat(), fft(46)) end",
    );
    folder.write("m.WAV", wav(44_100, 1, 4.0, |time, _| tone(bin_hertz(46), time)));
    folder.write("quiet.wav", wav(44_100, 1, 0.2, |_, _| 0.0));
    let found = numbers(&folder.try_render("a.lua --at 3").ok().stdout);
    assert!(found[0] == 3.0 && found[1] > 0.99);
    assert_eq!(folder.try_render("a.lua --at 3 --bpm 30 --audio quiet.wav").ok().stdout, "1.0\t0.0\n");
    assert!(folder.run("render a.lua --audio quiet.wav --size 8x8 -o a.gif").ok().stderr.contains("5 frames"));
    folder.write("a.lua", "demo { audio = '../m.wav' } function frame() end");
    folder.try_render("a.lua").refused(&["a.lua:1", "under the script's folder"]);
}

#[test]
fn a_plugin_hears_what_a_script_hears() {
    let folder = Folder::with_script(
        "function frame() for _, it in ipairs { fft(40, 50), ffts(40, 50), ffti(40, 50), beat(), track 'x' } do
           print(('%.6f'):format(it)) end end",
    );
    folder.write("p.so", plugin("steady"));
    folder.write("m.wav", wav(48_000, 2, 1.0, |time, _| tone(950.0, time) * time));
    folder.write(
        "t.xml",
        "<tracks><track name='x'><key row='0' value='1' interpolation='1'/><key row='9' value='2'/></track></tracks>",
    );
    let [script, native] = ["a.lua", "listener --plugin p.so"].map(|effect| {
        folder.try_render(&format!("{effect} --audio m.wav --bpm 100 --tracks t.xml --at 0.5")).ok().stdout
    });
    assert!(script == native && numbers(&script).iter().all(|&number| number > 0.1), "{script} {native}");
}

#[test]
fn a_damaged_sound_file_gives_a_message_or_plays() {
    let (folder, good) = (Folder::with_script(LOUDEST), wav(44_100, 2, 0.05, |time, _| tone(440.0, time)));
    for (bytes, words) in [(&b""[..], "not WAV"), (b"<html>404</html>", "not WAV"), (&good[..44], "no sound")] {
        folder.write("m.wav", bytes);
        folder.try_render("a.lua --audio m.wav").refused(&["m.wav", words]);
    }
    for (at, byte) in (4..44).flat_map(|at| [(at, 0), (at, 255)]) {
        folder.write("m.wav", [&good[..at], &[byte], &good[at + 1..]].concat());
        let outcome = folder.try_render("a.lua --audio m.wav --at 0.04");
        assert!(
            matches!(outcome.status, Some(0 | 2)) && !outcome.stderr.contains("panicked"),
            "{at} {byte}: {outcome:?}"
        );
    }
}

/// A second of this bin's tone.
fn second_of(bin: usize, rate: u32) -> Vec<u8> {
    wav(rate, 1, 1.0, |time, _| tone(bin_hertz(bin), time))
}

#[test]
fn a_file_that_is_cut_off_keeps_its_length_and_warns_once() {
    let folder = Folder::with_script(LOUDEST);
    let whole = second_of(20, 44_100);
    folder.write("m.wav", &whole[..whole.len() / 2]);
    let said = folder.run("render a.lua --audio m.wav --size 8x8 -o a.gif").ok().stderr;
    assert!(said.contains("warning: m.wav: the file is cut off at 0.5 s") && said.contains("25 frames"), "{said}");
    assert_eq!(said.matches("warning").count(), 1);

    // A program that writes to a pipe cannot know the size.
    for size in [0x7fff_f000, u32::MAX] {
        let [all, data] = [size.saturating_add(36), size].map(u32::to_le_bytes);
        folder.write("m.wav", [&whole[..4], &all, &whole[8..40], &data, &whole[44..]].concat());
        let said = folder.run("render a.lua --audio m.wav --size 8x8 -o a.gif").ok().stderr;
        assert!(!said.contains("warning") && said.contains("25 frames"), "{said}");
    }
}

#[test]
fn joined_files_keep_their_times_and_their_pitches() {
    let folder = Folder::with_script(LOUDEST);
    folder.write(
        "m.wav",
        [second_of(20, 44_100), second_of(40, 22_050)[..30_000].into(), second_of(60, 48_000)].concat(),
    );
    for (time, bin) in [(0.95, 20.0), (1.1, 40.0), (1.95, 0.0), (2.1, 60.0), (2.95, 60.0), (3.1, 0.0)] {
        let heard = folder.try_render(&format!("a.lua --audio m.wav --at {time}")).ok().stdout;
        assert_eq!(numbers(&heard)[0], bin, "at {time}");
    }
    folder.write("m.wav", [second_of(20, 44_100), vec![1; 9000]].concat());
    assert!(folder.try_render("a.lua --audio m.wav").ok().stderr.contains("bytes that cannot be played at 1.0 s"));
}

#[test]
fn music_past_the_limit_is_refused() {
    let folder = Folder::with_script(LOUDEST);
    let size = 2 * ((1 << 28) + 1_u32);
    let header = second_of(0, 48_000);
    folder.write("m.wav", [&header[..4], &(size + 36).to_le_bytes(), &header[8..40], &size.to_le_bytes()].concat());
    std::fs::File::options().write(true).open(folder.path("m.wav")).unwrap().set_len(u64::from(size) + 44).unwrap();
    folder.try_render("a.lua --audio m.wav").refused(&["m.wav", "limited to 268435456 samples"]);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn with_no_device_the_stage_prints_only_its_own_warnings() {
    let folder = Folder::with_script(LOUDEST);
    folder.write("m.wav", &second_of(20, 44_100)[..50_000]);
    let stage = Stage::open(folder, "play a.lua --audio m.wav --listen default --param says=0 --size 320x240");
    for words in ["is cut off", "no sound, so", "no sound input, so"] {
        stage.wait_for_text("stderr", 0, words);
    }
    assert_eq!(stage.folder.read("stderr").lines().count(), 3);
}

#[test]
#[ignore = "needs ffmpeg"]
fn each_format_keeps_the_pitch_and_the_time() {
    let folder = Folder::with_script(LOUDEST);
    folder.write("m.wav", wav(48_000, 2, 1.0, |time, _| if time < 0.502 { 0.0 } else { tone(bin_hertz(46), time) }));
    for name in ["m.mp3", "m.flac", "m.ogg"] {
        folder.tool("ffmpeg", &format!("-v error -i m.wav {name}"));
        let heard = folder.try_render(&format!("a.lua --audio {name} --frame 40")).ok().stdout;
        let bins: Vec<f64> = numbers(&heard).into_iter().step_by(2).collect();
        // A lossy codec smears the onset a little.
        assert!(bins[28] == 0.0 && bins[31..].iter().all(|&bin| bin == 46.0), "{name}: {bins:?}");
    }
}

/// The music's pitch rises every five seconds: bins 20, 40, 60 and so on.
fn staircase() -> Folder {
    let folder = Folder::with_script(LOUDEST);
    folder.write("m.wav", wav(44_100, 1, 90.0, |time, _| tone(bin_hertz(20 + time as usize / 5 * 20), time)));
    folder
}

#[test]
#[ignore = "needs Xvfb, xdotool and PulseAudio"]
fn music_plays_follows_pause_and_seek_and_outlives_its_device() {
    let folder = staircase();
    let server = sound_server(&folder);
    let stage = Stage::open(folder, "play a.lua --audio m.wav --param says=0 --size 320x240");
    hear(&stage.folder, |bin| bin == 20);
    stage.xdotool("key F5");
    hear(&stage.folder, |bin| bin == 0);
    stage.xdotool("key F7 F7 F7 F7 F7 F7 F7 F7 F5");
    let heard = hear(&stage.folder, |bin| bin > 0);
    assert!((180..=220).contains(&heard), "{heard}");
    stage.wait_for_pixel(300, 220, heard as u32);

    drop(server);
    stage.wait_for_text("stderr", 0, "no sound, so the show goes on without");
    let shown = stage.pixel(300, 220);
    eventually("the show to go on", || (stage.pixel(300, 220) > shown).then_some(()));
    let _server = sound_server(&stage.folder);
    stage.wait_for_text("stderr", 0, "the sound is back");
    assert!(hear(&stage.folder, |bin| bin > 0) > shown as usize);
}

#[test]
#[ignore = "needs Xvfb, xdotool and PulseAudio"]
fn an_input_is_listed_and_heard_by_name() {
    let folder = staircase();
    let _server = sound_server(&folder);
    assert!(folder.run("list --inputs").ok().stdout.contains("Monitor of Hall"));
    let stage = Stage::open(folder, "play a.lua --listen hall --param says=0 --size 320x240");
    let player = Process(stage.folder.program("paplay", "m.wav").spawn().unwrap());
    eventually("the tone", || [20, 40].contains(&stage.pixel(300, 220)).then_some(()));
    drop(player);
    stage.wait_for_pixel(300, 220, 0);
}
