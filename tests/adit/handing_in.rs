//! `export` to a zip and to a program, and playing those.

use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::io::Write;

use zip::write::SimpleFileOptions;

use crate::support::assets::{FONT, SQUARE, png};
use crate::support::sound::{tone, wav};
use crate::support::stage::{SCREEN, Stage, eventually, x_server};
use crate::support::{ADIT, Folder, plugin};

const DEMO: &str = "
    demo { audio = 'Music/tune.wav' } -- image 'commented.png'
    local heading = font [[heading.ttf]]
    local function first()
      tunnel { shape = 'mine', roll = param('roll', 0) + param('more', 0) }
      text(fft(20, 60), 0, 0, 'white', 20, 'left', heading)
      if key 'x' then require 'parts.secret' (track 'never') end
    end
    local function late(time)
      blit(image('art/' .. floor(time + 1) .. '.png'), { scale = 9 + track 'zoom' })
      space({}, function() solid(mesh 'Art/Square.obj', { pose = pose { at = { 2, 0, 9 } } }) end)
    end
    frame = scenes { { 0, first }, { 1, late, fade = 0.5 } }";

type Files<'a> = &'a [(&'a str, &'a [u8])];

fn track(value: f32) -> Vec<u8> {
    [&1_i32.to_ne_bytes()[..], &0_i32.to_ne_bytes(), &value.to_ne_bytes(), &[0]].concat()
}

fn with_demo() -> Folder {
    let folder = Folder::new();
    let files: [(&str, &[u8]); 17] = [
        ("demo.lua", DEMO.as_bytes()),
        ("demo.knobs.toml", b"[knobs]\nroll = 0.5"),
        ("music/tune.wav", &wav(44_100, 1, 2.5, |time, _| tone(900.0, time) * time / 3.0)),
        ("heading.ttf", FONT),
        ("shapeshifters/mine.lua", b"return function(j) return 1 + j % 2 end"),
        ("parts/secret.lua", b"return function() blit(image 'art/egg.png') end"),
        ("art/egg.png", &png(1, 1, |_, _| 1)),
        ("art/1.png", &png(2, 2, |_, _| 0xff0000)),
        ("art/2.png", &png(2, 2, |_, _| 0x00ff00)),
        ("art/square.obj", SQUARE.as_bytes()),
        ("sync_zoom.track", &track(9.0)),
        ("sync_never.track", &track(1.0)),
        ("art/3.png", &png(1, 1, |_, _| 0)),
        ("commented.png", &png(1, 1, |_, _| 0)),
        ("shapeshifters/other.lua", b""),
        ("white", b"a file that has the name of a colour"),
        ("notes.txt", b"private"),
    ];
    files.iter().for_each(|(name, bytes)| folder.write(&format!("work/{name}"), bytes));
    folder
}

fn names_in(folder: &Folder, zip: &str) -> Vec<String> {
    let zip = zip::ZipArchive::new(File::open(folder.path(zip)).unwrap()).unwrap();
    zip.file_names().map(|name| name.unwrap().into()).collect()
}

fn write_zip(folder: &Folder, files: Files) {
    let mut zip = zip::ZipWriter::new(File::create(folder.path("d.zip")).unwrap());
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::DEFAULT).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap();
}

#[test]
fn a_zip_holds_all_that_the_demo_reads_or_names_and_draws_the_same() {
    let folder = with_demo();
    folder.run("export work/demo.lua --param more=0.2 -o demo.ZIP").ok();
    let expected = "adit.toml art/1.png art/2.png art/egg.png art/square.obj demo.knobs.toml demo.lua heading.ttf music/tune.wav \
                    parts/secret.lua shapeshifters/mine.lua sync_never.track sync_zoom.track";
    assert_eq!(names_in(&folder, "demo.ZIP").join(" "), expected);
    let first = fs::read(folder.path("demo.ZIP")).unwrap();
    folder.run("export work/demo.lua --param more=0.2 -o demo.ZIP").ok();
    assert!(fs::read(folder.path("demo.ZIP")).unwrap() == first);

    let times = ["0.5", "1.25", "2.2"];
    let pictures = times.map(|time| folder.render(&format!("work/demo.lua --param more=0.2 --at {time}")));
    fs::remove_dir_all(folder.path("work")).unwrap();
    assert_eq!(times.map(|time| folder.render(&format!("demo.ZIP --at {time}"))), pictures);
    assert_ne!(folder.render("demo.ZIP --at 0.5 --param more=1"), pictures[0]);
}

#[test]
fn a_late_file_of_an_endless_demo_is_found() {
    let folder = Folder::with_script("function frame(time) if time > 400 then blit(image('la' .. 'te.png')) end end");
    folder.write("late.png", png(1, 1, |_, _| 0));
    assert!(folder.run("export a.lua -o d.zip").ok().stderr.contains("no length"));
    assert_eq!(names_in(&folder, "d.zip"), ["a.lua", "adit.toml", "late.png"]);
}

#[test]
fn a_brief_scene_and_a_full_screen_are_searched_too() {
    let folder = Folder::with_script(
        "local function flash() blit(image((H > 999 and 'hi' or 'lo') .. '.png')) assert(H < 999, 'too tall') end
         frame = scenes { { 0, cls }, { 20.05, flash }, { 20.2, cls } }",
    );
    ["hi.png", "lo.png"].iter().for_each(|name| folder.write(name, png(1, 1, |_, _| 0)));
    assert!(folder.run("export a.lua -o d.zip").ok().stderr.contains("at 1920x1080: too tall"));
    assert_eq!(names_in(&folder, "d.zip"), ["a.lua", "adit.toml", "hi.png", "lo.png"]);
}

#[test]
fn only_a_string_that_may_reach_require_names_a_module() {
    let start = "demo { title = 'x', length = 0.1 } function frame() text('draft', 0, 0) end";
    for (later, expected) in
        [("", ""), ("pcall(require, 'part')", " part.lua"), ("require(NAME or 'part')", " draft.lua part.lua")]
    {
        let folder = Folder::with_script(&format!("{start} function later() {later} end"));
        ["demo", "title", "frame", "draft", "part"].iter().for_each(|name| folder.write(&format!("{name}.lua"), ""));
        folder.run("export a.lua -o d.zip").ok();
        assert_eq!(names_in(&folder, "d.zip").join(" "), format!("a.lua adit.toml{expected}"));
    }
}

#[test]
fn an_included_folder_keeps_its_shape_beside_the_program() {
    let folder = Folder::new();
    folder.write("work/a.lua", "demo { length = 0.1 } function frame() image 'art/shot.png' end");
    for name in ["work/art/shot.png", "work/shot.png", "work/outside/a.txt", "texts/de/a.txt", "texts/en/a.txt"] {
        folder.write(name, png(1, 1, |_, _| name.len() as u32));
    }
    folder.write("windows", "MZ A demo made with adit. Format 1. and more");
    let flags = "--include texts --include work/outside --include work/shot.png";
    folder.run(&format!("export work/a.lua --exe --runtime windows {flags} --limit 64k -o d.zip")).ok();
    assert_eq!(names_in(&folder, "d.zip").join(" "), "d.exe outside/a.txt shot.png texts/de/a.txt texts/en/a.txt");
    folder.run("export work/a.lua --include shot.png -o d.zip").refused(&["current folder"]);
}

#[test]
fn music_is_not_unpacked_past_the_memory_limit() {
    let folder = Folder::new();
    write_zip(&folder, &[("a.lua", b"demo { audio = 'm.wav' } function frame() end"), ("m.wav", &vec![0; 17 << 20])]);
    folder.try_render("d.zip --memory 16").refused(&["unpacked", "16 MiB"]);
}

#[test]
fn files_that_flags_name_go_along() {
    let folder = Folder::new();
    folder.write("work/a.lua", "function frame() effect 'counter' text(fft(20, 60) + beat() + track 'x', 0, 0) end");
    folder.write("song.wav", wav(44_100, 1, 1.0, |time, _| tone(900.0, time)));
    folder.write("saved/sync_x.track", track(5.0));
    folder.write("p.so", plugin("steady"));
    folder.write("FILE_ID.DIZ", "ours");
    let flags = "--audio song.wav --tracks saved --bpm 99 --plugin p.so";
    folder.run(&format!("export work/a.lua {flags} --include FILE_ID.DIZ -o d.zip")).ok();
    assert_eq!(
        names_in(&folder, "d.zip"),
        ["FILE_ID.DIZ", "a.lua", "adit.toml", "outside/saved/sync_x.track", "outside/song.wav", "p.so"]
    );
    folder.try_render("d.zip").refused(&["plugin", "--trust"]);
    assert_eq!(folder.render("d.zip --trust --at 0.5"), folder.render(&format!("work/a.lua {flags} --at 0.5")));
}

#[test]
fn every_built_in_can_be_handed_in() {
    let folder = Folder::new();
    let list: serde_json::Value = serde_json::from_str(&folder.run("list --json").ok().stdout).unwrap();
    for name in list["effects"].as_array().unwrap().iter().map(|effect| effect["name"].as_str().unwrap()) {
        folder.run(&format!("export {name} --to 0.02 -o d.zip")).ok();
        assert_eq!(folder.render("d.zip --at 2"), folder.render(&format!("{name} --at 2")), "{name}");
    }
}

#[test]
fn nothing_is_written_for_a_demo_that_fails_and_no_input_is_written_over() {
    let folder = with_demo();
    // On Windows, any other name would get that ending.
    for input in ["work/art/2.png", "work/demo.lua", ADIT].iter().filter(|input| input.ends_with(EXE_SUFFIX)) {
        folder.run(&format!("export work/demo.lua --exe -o {}", input.replace(' ', "~"))).refused(&["would overwrite"]);
    }
    folder.run("export work/demo.lua -o demo").refused(&["--exe"]);
    folder.run("export work/demo.lua --exe --runtime work/notes.txt -o demo").refused(&["not an adit"]);
    assert_eq!(folder.run("export work/demo.lua --limit 100 -o big.zip").status, Some(1));
    fs::remove_file(folder.path("work/art/2.png")).unwrap();
    folder.run("export work/demo.lua -o d.zip").refused(&["2.png: no such file"]);
    assert_eq!(folder.names("."), ["big.zip", "work"]);
}

#[test]
fn a_zip_that_somebody_has_packed_again_plays() {
    let folder = Folder::new();
    let red: &[u8] = b"function frame() cls(require 'parts.red') end";
    let zips: [Files; 3] = [
        &[
            ("My Demo/Main.lua", red),
            ("My Demo/other.lua", b""),
            ("My Demo/Parts/RED.lua", b"return 'red'"),
            ("__MACOSX/._a.lua", b""),
        ],
        &[("x.lua", red), ("parts\\red.lua", b"return 'red'")],
        &[
            ("a/ADIT.toml", b"\xef\xbb\xbfversion = 1\r\neffect = 'X.lua'"),
            ("a/x.lua", red),
            ("a/y.lua", b""),
            ("a/parts/red.lua", b"return 'red'"),
        ],
    ];
    for files in zips {
        write_zip(&folder, files);
        assert_eq!(folder.render("d.zip").at(0, 0), 0xff0000);
    }
}

#[test]
fn a_bad_zip_is_refused_and_reaches_nothing_outside_itself() {
    let folder = Folder::with_script("function frame() end");
    let cases: [(Files, &str); 7] = [
        (&[("a.lua", b""), ("b.lua", b"")], "no one script"),
        (&[("adit.toml", b"version = 2\nnew = 1")], "needs a later adit"),
        (&[("adit.toml", b"effect = '../a.lua'")], "not a path inside"),
        (&[("adit.toml", b"effect = 'a.lua'\naudio = '/a.wav'")], "not a path inside"),
        (&[("adit.toml", b"effect = 'a.lua'")], "no such file"),
        (&[("adit.toml", b"effect = 'p.so'\nkind = 'plugin'"), ("p.so", &plugin("steady"))], "--trust"),
        (&[("a.lua", &vec![b' '; 5 << 20])], "limit of 4 MiB"),
    ];
    for (files, words) in cases {
        write_zip(&folder, files);
        folder.try_render("d.zip").refused(&[words]);
    }
    write_zip(
        &folder,
        &[("adit.toml", b"effect = 'b.lua'\nmemory = 4000"), ("b.lua", b"local c = canvas(16000, 16000)")],
    );
    folder.try_render("d.zip").refused(&["512 MiB"]);
    let whole = fs::read(folder.path("d.zip")).unwrap();
    folder.write("d.zip", &whole[..whole.len() - 30]);
    folder.try_render("d.zip").refused(&["d.zip: this is not a zip, or is cut off"]);
}

#[test]
fn the_new_demo_plays_through_and_can_be_handed_in() {
    let folder = Folder::new();
    folder.run("new entry --demo").ok();
    folder.run("new entry --demo").refused(&["already exists"]);
    let said = folder.run("export entry/demo.lua --size 64x36 -o d.zip").ok().stderr;
    assert!(!said.contains("warning") && names_in(&folder, "d.zip").len() == 9, "{said}");
    for time in [4, 10, 19] {
        assert!(folder.render(&format!("d.zip --at {time}")).count(|rgb| rgb.iter().any(|&level| level > 128)) > 50);
    }
}

#[test]
fn a_program_is_adit_with_the_zip_behind_it_and_has_flags_of_its_own() {
    let folder = with_demo();
    folder.run("export work/demo.lua --exe -o demo").ok();
    let demo = format!("demo{EXE_SUFFIX}");
    // The other systems have a header changed.
    if cfg!(target_os = "linux") {
        assert!(fs::read(folder.path(&demo)).unwrap().starts_with(&fs::read(ADIT).unwrap()));
    }
    assert!(names_in(&folder, &demo).contains(&"art/2.png".into()));
    let help = String::from_utf8(folder.tool(folder.path(&demo).to_str().unwrap(), "--help")).unwrap();
    assert!(help.contains("--windowed") && !help.contains("render"));
    folder.run(&format!("export work/demo.lua --exe --runtime {demo} -o other")).refused(&["a demo already"]);

    // It stands in for adit.exe.
    folder.write("windows", "MZ A demo made with adit. Format 1. and more");
    folder.run("export work/demo.lua --exe --runtime windows --include work/notes.txt -o compo.zip").ok();
    assert_eq!(names_in(&folder, "compo.zip"), ["compo.exe", "notes.txt"]);
    folder.run("export work/demo.lua --exe --runtime windows -o mine").ok();
    assert!(folder.path("mine.exe").is_file());
}

/// A folder that holds nothing but the program of this script.
fn with_program(script: &str) -> Folder {
    let work = Folder::with_script(script);
    work.write("p.png", png(1, 1, |_, _| 0x0000ff));
    work.write("m.wav", wav(44_100, 1, 1.0, |time, _| tone(900.0, time)));
    work.run("export a.lua --to 0.1 --exe -o demo").ok();
    let alone = Folder::new();
    fs::copy(work.path("demo"), alone.path("demo")).unwrap();
    alone
}

#[test]
#[ignore = "needs Xvfb"]
fn a_program_fills_the_screen_with_nothing_over_it_and_esc_quits() {
    let script = "local it = image 'p.png'
                  frame = scenes { { 0, function() blit(it, { wrap = 'clamp' }) print(W, H) circ(0 / 0, 0, 1, 0) end } }";
    for (flags, size, said) in [
        ("", SCREEN, "1920\t1080"),
        ("--size 960x540", SCREEN, "960\t540"),
        ("--windowed --size 320x200", (320, 200), "320\t200"),
    ] {
        let folder = with_program(script);
        let command = folder.program(folder.path("demo").to_str().unwrap(), flags);
        let mut stage = Stage::open_with(folder, command, "us");
        eventually("its size", || (stage.size() == size).then_some(()));
        stage.wait_for_text("stdout", 0, said);
        stage.xdotool(&format!("mousemove --window {} 99 {}", stage.window, size.1 - 5));
        stage.xdotool("key F1 F2 F5 F10 F12 ctrl+k");
        // It has not paused.
        stage.wait_for_text("stdout", stage.folder.read("stdout").len() + 200, said);
        assert_eq!(stage.area(0, 0, size).count(|rgb| rgb != [0, 0, 255]), 0);
        stage.tap("9");
        assert!(stage.adit.0.wait().unwrap().success());
        assert_eq!(stage.folder.names("."), ["demo", "stderr", "stdout", "tmp"]);
        assert!(stage.folder.names("tmp").is_empty());
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn a_program_quits_at_its_end_or_if_it_cannot_start() {
    let (_server, display) = x_server();
    let run = |script: &str| {
        let folder = with_program(script);
        let mut program = folder.program(folder.path("demo").to_str().unwrap(), "--windowed");
        let output = program.env("DISPLAY", &display).env("HOME", folder.path("")).output().unwrap();
        assert_eq!(folder.names("."), ["demo"]);
        (output.status.code(), String::from_utf8(output.stdout).unwrap())
    };
    let (status, said) = run("demo { audio = 'm.wav' } function frame(time) print(time, fft(42) > 0.5) end");
    let times: Vec<f64> = said.lines().map(|line| line.split('\t').next().unwrap().parse().unwrap()).collect();
    assert!(status == Some(0) && times.is_sorted() && times[times.len() - 1] < 1.0 && said.contains("true"), "{said}");
    assert_eq!(run("assert(W < 999) function frame() end").0, Some(2));
    assert_eq!(run("demo { length = 1 } function frame(time) assert(time < 0.2) end").0, Some(2));
}

#[test]
#[ignore = "needs LLVM's assembler, linker and objdump"]
fn a_program_for_macos_is_signed_as_its_linker_would_sign_it() {
    use sha2::{Digest, Sha256};
    let folder = with_demo();
    folder.write("a.s", ".globl _main\n_main: ret\n.asciz \"A demo made with adit. Format 1.\"");
    folder.tool("llvm-mc", "-triple arm64-apple-macos -filetype obj a.s -o a.o");
    folder.tool("lld", "-flavor darwin -arch arm64 -platform_version macos 11 11 a.o -o runtime");
    folder.run("export work/demo.lua --exe --runtime runtime -o demo.app").ok();
    folder.run("export work/demo.lua --exe --runtime demo.app -o other").refused(&["a demo already"]);

    // What is checked of the linker's signature shows that this reads one rightly.
    let settings = ["runtime", "demo.app"].map(|name| {
        let program = fs::read(folder.path(name)).unwrap();
        let commands =
            String::from_utf8(folder.tool("llvm-objdump", &format!("--macho --private-headers {name}"))).unwrap();
        let number = |command: &str, field: &str| -> usize {
            let mut words = commands.split(command).nth(1).unwrap().split_whitespace();
            words.find(|word| *word == field).and(words.next()).unwrap().parse().unwrap()
        };
        let (code, signature) = program.split_at(number("LC_CODE_SIGNATURE", "dataoff"));
        assert_eq!(signature.len(), number("LC_CODE_SIGNATURE", "datasize"));
        assert_eq!(number("__LINKEDIT", "fileoff") + number("__LINKEDIT", "filesize"), program.len());
        let word = |bytes: &[u8], place: usize| u32::from_be_bytes(bytes[place..][..4].try_into().unwrap()) as usize;
        let directory = &signature[word(signature, 16)..];
        let hashes: Vec<u8> = code.chunks(4096).flat_map(Sha256::digest).collect();
        assert!(directory[word(directory, 16)..] == hashes, "{name}");
        assert_eq!([4, 28, 32].map(|place| word(directory, place)), [directory.len(), hashes.len() / 32, code.len()]);
        [&signature[..4], &signature[8..16], &directory[..4], &directory[8..16], &directory[36..88]].concat()
    });
    assert_eq!(settings[0], settings[1]);
    fs::rename(folder.path("demo.app"), folder.path("demo.zip")).unwrap();
    assert_eq!(folder.render("demo.zip --at 2"), folder.render("work/demo.lua --at 2"));
}
