//! Videos and loops, and ranges that are rendered apart.

use std::fs;
use std::process::Stdio;

use serde_json::Value;

use crate::browser::chromium;
use crate::support::sound::wav;
use crate::support::stage::eventually;
use crate::support::{Folder, Image, channels};

/// It flashes in the frame that begins at 1.5 s.
const FLASH: &str = "function frame(time) cls(abs(time - 1.5) < 0.001 and 0xffffff or 0xc04020) end";

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_has_its_size_its_frames_its_colours_and_its_music_in_sync() {
    let folder = Folder::with_script(FLASH);
    folder.write("-m;$(x).wav", wav(44_100, 2, 1.8, |time, _| if (1.5..1.502).contains(&time) { 0.9 } else { 0.0 }));
    for (name, codecs) in [("-y~concat:'a'|%s.MP4", ["h264", "aac"]), ("v.webm", ["vp9", "opus"])] {
        folder.run(&format!("render a.lua --audio=-m;$(x).wav --from 0.5 --to 2 --size 64x36 --output={name}")).ok();
        fs::rename(folder.path(&name.replace('~', " ")), folder.path("video")).unwrap();
        let facts = folder.tool("ffprobe", "-v error -count_frames -show_streams -show_format -of json video");
        let facts: Value = serde_json::from_slice(&facts).unwrap();
        let (picture, sound) = (&facts["streams"][0], &facts["streams"][1]);
        assert_eq!([&picture["codec_name"], &sound["codec_name"]], codecs);
        assert_eq!([&picture["width"], &picture["height"]], [64, 36]);
        assert_eq!(
            [&picture["nb_read_frames"], &picture["pix_fmt"], &picture["color_space"]],
            ["90", "yuv420p", "bt709"]
        );
        assert_eq!(
            [&picture["color_primaries"], &picture["color_transfer"], &picture["color_range"]],
            ["bt709", "bt709", "tv"]
        );
        assert!(
            (facts["format"]["duration"].as_str().unwrap().parse::<f64>().unwrap() - 1.5).abs() < 1.0 / 60.0,
            "{facts}"
        );

        let pixels =
            folder.tool("ffmpeg", "-v error -i video -vf format=rgb24,crop=1:1 -fps_mode passthrough -f rawvideo -");
        assert!(
            pixels.iter().zip([0xc0, 0x40, 0x20]).all(|(found, drawn)| found.abs_diff(drawn) <= 3),
            "{:?}",
            &pixels[..3]
        );
        let levels = folder.tool("ffmpeg", "-v error -i video -ac 1 -ar 48000 -f s8 -");
        let click = levels.iter().position(|&level| level as i8 > 50).unwrap() as f64 / 800.0;
        assert!(pixels.chunks(3).position(|rgb| rgb[2] > 200) == Some(60) && (click - 60.0).abs() < 0.5, "{click}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_higher_quality_is_larger_and_nearer_to_the_picture() {
    let folder = Folder::new();
    let drawn: Vec<u8> = folder.render("plasma").pixels.into_iter().flat_map(channels).collect();
    for (name, frames) in [("v.mp4", 0.3), ("v.webm", 0.3), ("v.webp", 0.01)] {
        let [low, high] = [10, 95].map(|quality| {
            folder.run(&format!("render plasma --to {frames} --size 160x90 --quality {quality} -o {name}")).ok();
            let found = folder.tool("ffmpeg", &format!("-v error -i {name} -frames 1 -pix_fmt rgb24 -f rawvideo -"));
            let error: usize = found.iter().zip(&drawn).map(|(a, b)| usize::from(a.abs_diff(*b))).sum();
            (fs::metadata(folder.path(name)).unwrap().len(), error)
        });
        assert!(low.0 < high.0 && low.1 > high.1, "{name}: {low:?} {high:?}");
    }
    folder.run("render plasma --quality 50 -o v.gif").refused(&["only .mp4, .webm and .webp"]);
}

#[test]
fn an_animated_png_holds_every_frame_at_60_fps() {
    let folder = Folder::new();
    folder.run("render plasma --to 0.1 --size 33x21 -o loop.apng").ok();
    let mut reader =
        png::Decoder::new(std::io::Cursor::new(fs::read(folder.path("loop.apng")).unwrap())).read_info().unwrap();
    let control = reader.info().animation_control.unwrap();
    assert_eq!([control.num_frames, control.num_plays], [6, 0]);
    for frame in 0..6 {
        let mut levels = vec![0; 33 * 21 * 3];
        reader.next_frame(&mut levels).unwrap();
        let control = reader.info().frame_control.unwrap();
        assert_eq!([control.delay_num, control.delay_den], [1, 60]);
        let drawn: Image = folder.render(&format!("plasma --size 33x21 --frame {frame}"));
        assert!(levels.into_iter().eq(drawn.pixels.into_iter().flat_map(channels)), "{frame}");
    }
}

#[test]
#[ignore = "needs Chromium and ffmpeg"]
fn a_browser_sees_every_frame_of_a_loop_and_their_times() {
    let folder = Folder::with_script("function frame(time) cls(floor(time * 60 + 0.5) * 0x040200) end");
    for (name, flags, most) in [("apng", "", 0), ("webp", "", 0), ("webp", "--quality 90", 3)] {
        folder.run(&format!("render a.lua --to 1 --size 33x21 {flags} -o loop.{name}")).ok();
        let page = format!(
            "<iframe></iframe><script type=module>
             // The page is dumped once it has loaded, and an open document keeps it loading.
             frames[0].document.open()
             const decoder = new ImageDecoder({{ data: new Uint8Array({:?}), type: 'image/{}' }})
             const context = new OffscreenCanvas(33, 21).getContext('2d')
             await decoder.tracks.ready
             const found = [decoder.tracks.selectedTrack.repetitionCount == Infinity]
             for (let frameIndex = 0; frameIndex < decoder.tracks.selectedTrack.frameCount; frameIndex++) {{
               const {{ image }} = await decoder.decode({{ frameIndex }})
               context.drawImage(image, 0, 0)
               found.push([context.getImageData(32, 20, 1, 1).data[0], image.duration / 1000])
             }}
             document.title = JSON.stringify(found)
             frames[0].document.close()</script>",
            fs::read(folder.path(&format!("loop.{name}"))).unwrap(),
            name.trim_start_matches('a')
        );
        let dom = chromium(&folder, &page, "--dump-dom");
        let found: Vec<Value> =
            serde_json::from_str(dom.split("<title>").nth(1).unwrap().split('<').next().unwrap()).unwrap();
        assert!(found.len() == 61 && found[0] == true, "{name} {flags}: {found:?}");
        for (frame, shown) in (0..).zip(&found[1..]) {
            assert!(
                shown[0].as_u64().unwrap().abs_diff(frame * 4) <= most
                    && (16.0..=17.0).contains(&shown[1].as_f64().unwrap()),
                "{name} {flags}: {found:?}"
            );
        }
    }
}

#[test]
fn a_missing_ffmpeg_and_an_odd_size_are_said_before_anything_runs() {
    let folder = Folder::with_script("error 'it ran'");
    let output = folder.command("render a.lua -o v.mp4").env("PATH", "").output().unwrap();
    assert!(output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains("video needs ffmpeg"));
    folder.run("render a.lua --size 65x36 -o v.webm").refused(&["must be even"]);
}

#[test]
#[ignore = "needs ffmpeg"]
fn an_interrupt_or_a_failure_leaves_no_part_of_a_video() {
    let folder = Folder::with_script(
        "function frame(time) if time == 1 then print 'begun' end assert(time < param('end', 1e9)) end",
    );
    folder.write("v.mp4", "older");
    let mut command = folder.command("render a.lua --to 9999 --size 320x180 -o v.mp4");
    let mut adit =
        command.stdout(fs::File::create(folder.path("said")).unwrap()).stderr(Stdio::null()).spawn().unwrap();
    eventually("the first second", || folder.read("said").contains("begun").then_some(()));
    folder.tool("kill", &format!("-INT {}", adit.id()));
    assert_eq!(adit.wait().unwrap().code(), Some(2));
    folder.run("render a.lua --param end=0.5 --size 320x180 -o v.mp4").refused(&["assertion"]);
    assert!(folder.names(".") == ["a.lua", "said", "v.mp4"] && folder.read("v.mp4") == "older");
}

#[test]
fn ranges_that_are_rendered_apart_give_the_frames_of_one_run() {
    let folder = Folder::new();
    for (effect, flag) in [("zoomer", ""), ("tunnel-1k", "--no-preroll")] {
        for (name, range) in
            [("whole", "--to 0.3 --threads 1"), ("parts", "--to 0.11"), ("parts", "--from 0.11 --to 0.3 --threads 5")]
        {
            folder.run(&format!("render {effect} {range} {flag} --size 96x54 -o {name}/%02d.png")).ok();
        }
        let frames = |name: &str| -> Vec<_> {
            folder.names(name).iter().map(|file| fs::read(folder.path(name).join(file)).unwrap()).collect()
        };
        assert!(frames("whole").len() == 18 && frames("whole") == frames("parts"));
    }
}
