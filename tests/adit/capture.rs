use std::fs::File;

use serde_json::{Value, json};

use crate::support::{Folder, Image, channels, with_slashes};

/// Red is how many frames have run, and green the time in sixtieths.
const COUNTER: &str = "local n = 0 function frame(time) n = n + 1 cls(n << 16 | floor(time * 60 + 0.5) << 8) end";

fn gif_frames(folder: &Folder, name: &str) -> Vec<(u16, Image)> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames = options.read_info(File::open(folder.path(name)).unwrap()).unwrap().into_iter().map(Result::unwrap);
    let image = |frame: &gif::Frame| Image {
        width: frame.width.into(),
        height: frame.height.into(),
        pixels: frame.buffer.chunks(4).map(|rgb| u32::from_be_bytes([0, rgb[0], rgb[1], rgb[2]])).collect(),
    };
    frames.map(|frame| (frame.delay, image(&frame))).collect()
}

#[test]
fn at_draws_one_frame_and_frame_runs_them_all() {
    let folder = Folder::with_script(COUNTER);
    assert_eq!(folder.render("a.lua").at(0, 0), 0x010000);
    assert_eq!(folder.render("a.lua --at 2").at(0, 0), 0x017800);
    assert_eq!(folder.render("a.lua --frame 9").at(0, 0), 0x0a0900);
    assert_eq!(folder.render("a.lua --frame 9 --fps 30").at(0, 0), 0x0a1200);
    folder.run("render a.lua -o my%20demo.PNG").ok();
    let full = Image::open(&folder.path("my%20demo.PNG"));
    assert_eq!((full.width, full.height), (1920, 1080));
}

#[test]
fn a_range_runs_earlier_frames_unseen_and_excludes_its_end() {
    let folder = Folder::with_script(COUNTER);
    let report = folder.run("render a.lua --size 4x4 --from 0.1 --to 0.15 -o new/frames/%05d.png --json").ok().stdout;
    assert_eq!(folder.names("new/frames"), ["00006.png", "00007.png", "00008.png"]);
    assert_eq!(Image::open(&folder.path("new/frames/00006.png")).at(0, 0), 0x070600);
    let report: Value = serde_json::from_str(&report).unwrap();
    assert_eq!(report["frames"], json!(3));
    assert_eq!(with_slashes(report["files"][0].as_str().unwrap()), "new/frames/00006.png");

    folder.run("render a.lua --size 4x4 --from 0.1 --to 0.15 --no-preroll -o f%d.png").ok();
    assert_eq!(Image::open(&folder.path("f6.png")).at(0, 0), 0x010600);
}

#[test]
fn a_gif_keeps_true_time_and_ends_with_the_demo() {
    let folder = Folder::with_script(&format!("demo {{ length = 2 }} {COUNTER}"));
    for (flags, count) in [("", 50), ("--fps 30", 60)] {
        folder.run(&format!("render a.lua --size 8x8 {flags} -o a.gif")).ok();
        let frames = gif_frames(&folder, "a.gif");
        assert_eq!((frames.len(), frames.iter().map(|(delay, _)| delay).sum::<u16>()), (count, 200));
        assert!(frames.iter().zip(1..).all(|((_, image), n)| image.at(0, 0) >> 16 == n));
    }
}

#[test]
fn a_gif_is_exact_up_to_256_colours() {
    let folder = Folder::with_script("function frame() for x = 0, W - 1 do rect(x, 0, 1, H, 0x102000 + x) end end");
    for count in [1, 2, 3, 255, 256, 257] {
        folder.run(&format!("render a.lua --size {count}x2 --to 0.04 -o a.gif")).ok();
        let (found, drawn) = (gif_frames(&folder, "a.gif").remove(0).1, (0x102000..).take(count).cycle());
        let errors =
            found.pixels.iter().zip(drawn).flat_map(|(&found, drawn)| channels(found).into_iter().zip(channels(drawn)));
        let worst = errors.map(|(found, drawn)| found.abs_diff(drawn)).max().unwrap();
        assert!(found.width == count && worst <= if count <= 256 { 0 } else { 3 }, "{count} colours: off by {worst}");
    }
}

#[test]
fn with_no_display_adit_writes_a_gif_that_is_close_to_the_demo() {
    let folder = Folder::new();
    assert!(folder.run("").ok().stderr.contains("light-tunnel.gif"));
    let frames = gif_frames(&folder, "light-tunnel.gif");
    assert_eq!(frames.iter().map(|(delay, _)| delay).sum::<u16>(), 800);
    let (first, exact) = (&frames[0].1, folder.render("light-tunnel --at 56 --size 480x270"));
    assert_eq!((first.width, first.height), (480, 270));
    let levels = |image: &Image| image.pixels.iter().flat_map(|&pixel| channels(pixel)).collect::<Vec<_>>();
    let error: usize = levels(first).into_iter().zip(levels(&exact)).map(|(a, b)| usize::from(a.abs_diff(b))).sum();
    assert!(error < 480 * 270 * 3, "the mean error is over one level");
}

#[test]
fn a_late_failure_leaves_nothing_and_harms_nothing() {
    let folder = Folder::with_script("function frame(time) assert(time < 0.2, 'late') end");
    for older in ["a.gif", "f0.png"] {
        folder.write(older, "older");
    }
    for output in ["a.gif", "f%d.png", "new/%d.png"] {
        folder.run(&format!("render a.lua --size 8x8 --to 1 -o {output}")).refused(&["a.lua:1: late"]);
    }
    assert_eq!(folder.names("."), ["a.gif", "a.lua", "f0.png"]);
    assert_eq!([folder.read("a.gif"), folder.read("f0.png")], ["older"; 2]);
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_nothing() {
    use std::process::{Command, Stdio};

    use crate::support::stage::eventually;

    let folder = Folder::with_script("function frame(time) while time > 0.1 do end end");
    let mut adit =
        folder.command("render a.lua --size 8x8 --timeout 60 -o %d.png").stderr(Stdio::null()).spawn().unwrap();
    eventually("a staged frame", || {
        Some(folder.names(".").remove(0)).filter(|name| name != "a.lua" && !folder.names(name).is_empty())
    });
    Command::new("kill").args(["-INT", &adit.id().to_string()]).status().unwrap();
    assert_eq!(adit.wait().unwrap().code(), Some(2));
    assert_eq!(folder.names("."), ["a.lua"]);
}

#[test]
fn impossible_requests_are_refused() {
    let folder = Folder::with_script(COUNTER);
    folder.write("folder.png/x", "");
    folder.write("locked.png", "older");
    let mut permissions = folder.path("locked.png").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("locked.png"), permissions).unwrap();
    for (arguments, message) in [
        ("a.lua -o missing/a.png", "missing/a.png: cannot write"),
        ("a.lua -o a.lua/%d.png", "cannot write"),
        ("a.lua -o folder.png", "a folder has that name"),
        ("a.lua -o locked.png", "read-only"),
        ("a.lua -o %03d.gif", "ends in .png, .gif"),
        ("a.lua -o a.bmp", "ends in .png, .gif"),
        ("a.lua -o a.png --to 2", "holds one frame"),
        ("a.lua -o a.gif --fps 60", "50 fps"),
        ("a.lua -o a.gif --from 2 --to 1", "no frame lies"),
        ("a.lua -o a.png --frame 99999999999", "limited to"),
        ("a.lua -o a.png --at 1 --frame 2", "cannot be used with"),
        ("a.lua -o a.png --at nan", "expected a number"),
        ("a.lua -o a.png --size 16385x1", "16384"),
        ("a.lua -o a.png --size big", "1920x1080"),
        ("a.lua -o a.png --threads 0", "--threads"),
        ("a.lua -o a.png --param speed", "NAME=VALUE"),
        ("b.lua -o a.png", "b.lua: no such file"),
        ("light-tunel -o a.png", "did you mean 'light-tunnel'?"),
    ] {
        folder.run(&format!("render {arguments}")).refused(&[message]);
    }
    assert_eq!(folder.names("."), ["a.lua", "folder.png", "locked.png"]);
}

#[test]
fn json_keeps_stdout_for_itself() {
    let outcome = Folder::with_script("print 'hello'\nerror 'boom'").try_render("a.lua --json");
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!(report, json!({ "error": { "file": "a.lua", "line": 2, "message": "boom" } }));
    outcome.refused(&["hello"]);
}

#[test]
fn a_range_s_end_is_excluded_even_if_its_time_rounds_up() {
    let folder = Folder::with_script("function frame() end");
    folder.run("render a.lua --size 8x8 --fps 100 --to 0.07 -o f/%d.png").ok();
    assert_eq!(folder.names("f").len(), 7);
}
