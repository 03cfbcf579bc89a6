use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::Path;

use crate::support::assets::{FONT, SQUARE, png};
use crate::support::sound::{tone, wav};
use crate::support::{ABORT, ADIT, BAD_ACCESS, Folder, drawn, plugin};

fn with_plugin(name: &str) -> Folder {
    let folder = Folder::new();
    folder.write("p.so", plugin(name));
    folder
}

#[test]
fn the_sdk_draws_what_lua_draws() {
    let in_lua = drawn(
        "tunnel { t = 2.5, layers = 9, sides = 7, arc = 5, length = 8, clip = false, background = 0x102030,
                  shape = function(j, p, t, a) return 1 + (j + p + t + a) / 20 end, lights = function(j) return j % 2 == 0 end,
                  center = function(p, t, d) return p / 9, d / t / 9 end, roll = 0.1, color = hsl(1 / 3, 1, 0.5), opacity = 0.25, blend = 'screen',
                  gate = 0.5, gate_color = 0xff0000, gate_width = 0.1, bars = 0.5, light_color = 0xffff00, light_size = 0.2, light_glow = 2 }
         clip(0, 0, 150, 80) cls(rgb(1, 1, 1, 0.2)) clip()
         line(1, 2, 30, 40, 0x00ffff, 3) rect(40, 5, 20, 10, 0x00ffff) rectb(70, 5, 20, 10, 0x00ffff, 2)
         elli(20, 70, 9, 5, 0x00ffff) ellib(50, 70, 9, 5, 0x00ffff, 2)
         poly({ 100, 5, 120, 9, 110, 30 }, 0x00ffff) polyb({ 130, 5, 150, 9, 140, 30 }, 0x00ffff, 2)
         pix(floor(text('hi', 150, 60, 0xffffff, 20, 'right')), 1, 0x010203)",
    );
    assert_eq!(with_plugin("steady").render("sampler --plugin p.so"), in_lua);
}

#[test]
fn a_script_names_a_plugin_s_formulas_and_draws_its_effects() {
    let folder = with_plugin("steady");
    folder.write("a.lua", "function frame() tunnel { shape = 'cave', lights = 'odd' } end");
    let in_lua =
        drawn("tunnel { shape = function(j) return 1 + j / 50 end, lights = function(j) return j % 2 == 1 end }");
    assert_eq!(folder.render("a.lua --plugin p.so"), in_lua);
    folder.write("shapeshifters/cave.lua", "return function() return 1 end");
    assert_ne!(folder.render("a.lua --plugin p.so"), in_lua);

    folder.write("a.lua", "function frame() effect 'counter' pix(0, 0, 7) end");
    assert_eq!(folder.render("a.lua --plugin p.so --frame 2 --param version=5").pixels[..2], [7, 0x050003]);
}

#[test]
fn a_guest_with_a_fixed_size_lies_over_the_script_s_picture() {
    let folder = Folder::with_script("function frame() cls(1) effect 'dots' print(W) end");
    let mut alone = folder.render("dots --size 640x400");
    alone.pixels.iter_mut().for_each(|pixel| *pixel = (*pixel).max(1));
    assert_eq!(folder.render("a.lua --size 640x400"), alone);
    assert_eq!(folder.try_render("a.lua --frame 1").ok().stdout, "160\n160\n");
    folder.write("a.lua", "function frame() effect 'dots' end");
    assert_eq!(folder.render("a.lua --frame 30"), folder.render("dots --frame 30"));
}

#[test]
fn dots_as_a_library_gives_the_same_bytes_as_built_in() {
    let folder = Folder::new();
    let library = Path::new(ADIT).with_file_name("deps").join(format!("{DLL_PREFIX}adit_effects{DLL_SUFFIX}"));
    std::fs::copy(library, folder.path("p.so")).unwrap();
    let pictures = ["float", "quantised", "tables"].map(|version| {
        let [built_in, loaded] = ["dots", "p.so"]
            .map(|effect| folder.render(&format!("{effect} --at 1.7 --size 320x200 --param version={version}")));
        assert_eq!(built_in, loaded);
        loaded
    });
    assert!(pictures[0] != pictures[1] && pictures[1] == pictures[2]);
    assert!(pictures[2].pixels.iter().all(|pixel| [0, 0xffffff, 0x0080ff, 0x000080].contains(pixel)));
    folder.try_render("dots --param version=table").refused(&["did you mean 'tables'?"]);
}

/// If this fails, the ABI has changed: mend adit, and leave the plugin as it is.
#[test]
fn a_plugin_that_spells_out_version_1_of_the_abi_still_works() {
    let folder = with_plugin("abi_version_1");
    let in_lua = drawn(
        "tunnel { t = 2.5, arc = 5, length = 8, layers = 9, sides = 7, clip = false, background = 0x0000ff,
                  shape = function(j, p, t, a) return 1 + (j + p + t + a) / 20 end, lights = function(j) return j % 2 end,
                  center = function(p, t, d) return p / 9, d / t / 9 end, roll = 0.1, opacity = 0.25, gate = 0.5, gate_width = 0.1, bars = 0.75,
                  light_size = 0.2, light_glow = 2, color = 0x00ff00, gate_color = 0xff0000, light_color = 0xffff00, blend = 'screen' }
         clip(0, 0, 9, 9) cls(0x00ffff) clip() rect(40, 5, 20, 10, 0x00ffff) ellib(50, 70, 9, 5, 0x00ffff, 2) line(1, 2, 30, 40, 0x00ffff, 3)
         poly({ 100, 5, 120, 9, 110, 30 }, 0x00ffff) text('hi', 150, 60, 0x00ffff, 20, 'right') pix(1, 0, 0x010203)",
    );
    assert_eq!(folder.render("p.so"), in_lua);
    let said = folder.try_render("p.so --at 3 --param knob=b --param fixed=1").ok().stdout;
    assert_eq!(said, format!("32x18 3 {} 0 0 [80.0, 45.0] [0.0, 0.0] 0 knob=1 saved=[]\n", 1.0 / 60.0));
    folder.try_render("p.so --at 9").refused(&["by-hand.c:7: too late"]);

    folder.write("a.lua", "function frame() tunnel { shape = 'lean', lights = 'odd' } end");
    let in_lua = drawn(
        "tunnel { shape = function(j, p, t, a) return 1 + (j + p + t + a) / 20 end, lights = function(j) return j % 2 end }",
    );
    assert_eq!(folder.render("a.lua --plugin p.so"), in_lua);
}

/// If this fails, the ABI has changed: mend adit, and leave the plugin as it is.
#[test]
fn a_plugin_that_spells_out_version_2_of_the_abi_still_works() {
    let folder = with_plugin("abi_version_2");
    folder.write(
        "a.lua",
        "local curve = bishop(function(s) return s * s / 50, s / 9, s end)
         local function say(...) for _, number in ipairs { ... } do print(('%.6f'):format(number)) end end
         function frame()
           local eye = pose { from = along(curve, 1), at = { 0.1, 0.2, 0.3 }, yaw = 0.05, pitch = 0.1, roll = 0.15 }
           space({ pose = eye, fov = 1.9, near = 0.1, fog = 30, sun = { 1, -2, -3 }, projection = 'angular', background = 'blue' }, function()
             tube { line = curve, s = 1, radius = 2, spacing = 1.5, arc = 5, spin = 0.2, twist = 0.1, rings = 9, behind = 2, sides = 7,
                    shape = function(j, p, t, a) return 1 + (j + p + t + a) / 50 end, lights = function(j) return j % 2 end,
                    panel = function(j, p) return (j + p) % 3 == 0 and 'lime' end,
                    width = 0.03, glow = 0.5, light_size = 0.2, ring = 'red', rail = 'yellow', light_color = 'lime' }
             say(project { 0.5, 0.25, 6 })
             place(pose { at = { 0.5, 0.5, 4 } })
             line3({ -1, 0, 0 }, { 1, 1, 1 }, 'yellow', 0.1, 0.5)
             poly3({ { 0, 0, 0 }, { 1, 0, 0 }, { 0, -1, 1 } }, 'red', 'lime', 0.05, 0.25)
           end)
           say(fft(40, 50), ffts(40, 50), ffti(40, 50), travel(curve, 1, 2), beat(), track('x', 0.25))
         end",
    );
    folder.write("m.wav", wav(48_000, 2, 1.0, |time, _| tone(950.0, time) * time));
    folder.write(
        "sync.rocket",
        "<tracks><track name='x'><key row='0' value='1' interpolation='1'/><key row='9' value='2'/></track></tracks>",
    );
    let [script, native] = ["a.lua", "p.so"].map(|effect| {
        let arguments = format!("{effect} --audio m.wav --tracks sync.rocket --at 0.4");
        (folder.render(&arguments), folder.try_render(&arguments).ok().stdout)
    });
    assert_eq!(native, script);
    assert!(script.0.count(|rgb| rgb != [0, 0, 255]) > 3000, "{:?}", script.0);
    assert_eq!(script.1.lines().filter(|line| line.parse::<f64>().unwrap() != 0.0).count(), 9);
}

const DEMO_IN_LUA: &str = "
    demo { length = 5, bpm = 100, audio = function(time) return sin(time * 6000) / 2, 0 end }
    local picture, heading, square = image 'p.png', font 'f.ttf', mesh 'm.obj'
    local function say(...) for _, number in ipairs { ... } do print(('%.4f'):format(number)) end end
    local function flat(time, _, progress)
      blit(picture, { x = 70, y = 40, scale = { 2, 3 }, angle = 0.5, from = { 1, 2, 5, 4 }, color = 'yellow', blend = 'add',
                      wrap = 'mirror', smooth = false })
      blur(1.5)
      transform({ x = 20, y = 10, angle = 0.25, scale = { 1.5, 1.25 } }, function() text('LT', 30, 5, 'white', 30, 'center', heading) end)
      say(measure('LT', 30, heading))
      say(sample(picture, 3, 1), picture.w, picture.h, select(2, row()), time, progress)
    end
    local function deep(_, _, progress)
      space({ pose = pose { at = { 1, -2, -4 }, look_at = { 0, 0, 0 } } }, function()
        solid(square, { scale = { 1, 0.75, 1 }, color = 'cyan', texture = picture, shine = 0.5, smooth = false })
      end)
      bloom { threshold = 0.25, radius = 5, strength = 2 }
      say(square.max[1], progress, fft(40, 50))
    end
    frame = scenes { { 0, flat }, { 1, deep, fade = 2 } }";

/// If only `abi_version_3` fails, the ABI has changed: mend adit, and leave the plugin as it is.
#[test]
fn a_whole_demo_is_the_same_in_lua_by_the_sdk_and_by_version_3_of_the_abi() {
    for name in ["whole_demo", "abi_version_3"] {
        let folder = with_plugin(name);
        folder.write("a.lua", DEMO_IN_LUA);
        folder.write("p.png", png(8, 7, |x, y| x << 21 | y << 13 | 200));
        folder.write("f.ttf", FONT);
        folder.write("m.obj", SQUARE);
        folder.run("export p.so --size 32x18 -o d.zip").ok();
        let [script, native, zipped] = ["a.lua", "p.so", "d.zip --trust"].map(|effect| {
            let arguments = format!("{effect} --at 2");
            (folder.render(&arguments), folder.try_render(&arguments).ok().stdout)
        });
        assert_eq!([&native, &zipped], [&script; 2], "{name}");
        assert_eq!(script.1.lines().filter(|line| line.parse::<f64>().unwrap() != 0.0).count(), 11);
    }
}

#[test]
fn a_crate_finds_its_files_beside_its_source() {
    let folder = Folder::new();
    folder.run("new mine --plugin").ok();
    folder.write("mine/p.png", png(160, 90, |_, _| 0x123456));
    folder.write("mine/m.wav", wav(8000, 1, 0.1, |_, _| 0.0));
    folder.write(
        "mine/src/lib.rs",
        r#"#[derive(Default)] struct It;
           impl adit_sdk::Effect for It {
               fn frame(&mut self, frame: &mut adit_sdk::Frame) { frame.blit(frame.image("p.png"), adit_sdk::Blit::at([80.0, 45.0])) }
           }
           adit_sdk::export!(|plugin| plugin.demo::<It>("it", "", adit_sdk::Demo::default().audio("m.wav")));"#,
    );
    for effect in ["mine", "it --plugin mine"] {
        assert!(!folder.run(&format!("export {effect} -o d.zip")).ok().stderr.contains("no length"));
        assert_eq!([folder.render(effect).at(0, 0), folder.render("d.zip --trust").at(0, 0)], [0x123456; 2]);
    }
}

#[test]
fn a_plugin_s_effect_hides_a_built_in_one_only_if_it_has_its_name() {
    let folder = with_plugin("steady");
    for effect in ["plasma", "supernova", "dots"] {
        assert_eq!(folder.render(&format!("{effect} --plugin p.so")), folder.render(effect), "{effect}");
    }
    assert_eq!(folder.render("zoomer --plugin p.so"), folder.render("counter --plugin p.so"));
    folder.try_render("countre --plugin p.so").refused(&["did you mean 'counter'?"]);
}

#[test]
fn a_library_that_cannot_be_used_is_refused_by_name() {
    let whole = plugin("steady");
    let mut cases = vec![
        (plugin("no_entry"), "no entry point"),
        (plugin("newer_abi"), "ABI version 4, newer"),
        (plugin("short_entry"), "entry point is not valid"),
        (b"text".to_vec(), "not a library"),
    ];
    // Only ELF has a table that it needs at its very end.
    let lengths =
        [0, 64, 5000, whole.len() / 2].into_iter().chain(cfg!(target_os = "linux").then_some(whole.len() - 1));
    cases.extend(lengths.map(|length| (whole[..length].to_vec(), "cut off")));
    for (bytes, message) in cases {
        let folder = Folder::with_script("function frame() end");
        folder.write("bad.so", bytes);
        for arguments in ["bad.so", "a.lua --plugin bad.so"] {
            folder.try_render(arguments).refused(&["bad.so: ", message]);
        }
    }
}

#[test]
fn a_plugin_with_no_effect_serves_only_scripts() {
    let folder = with_plugin("no_effect");
    folder.try_render("p.so").refused(&["p.so: this plugin offers no effect"]);
    folder.write("a.lua", "function frame() tunnel { lights = 'odd' } end");
    assert_eq!(folder.render("a.lua --plugin p.so"), drawn("tunnel { lights = function(j) return j % 2 == 1 end }"));
}

#[test]
fn a_plugin_s_fault_is_one_more_error() {
    for (name, words) in [
        ("panics", &["panics.rs:", "panicked: on purpose"][..]),
        ("aborts", &["p.so: crashed", ABORT]),
        ("segfaults", &["p.so: crashed", BAD_ACCESS]),
        ("hangs", &["p.so: ran past the time limit"]),
    ] {
        with_plugin(name).try_render("p.so --timeout 0.4").refused(words);
    }
    let folder = with_plugin("panics");
    folder.write("a.lua", "function frame() pcall(tunnel, { shape = 'panics' }) end");
    folder.try_render("a.lua --plugin p.so").refused(&["panicked: in a shapeshifter"]);
}

#[test]
fn a_new_plugin_builds_by_itself_and_shows_rustc_s_errors() {
    let folder = Folder::new();
    folder.write("Cargo.toml", "[workspace]");
    let written = if cfg!(windows) { "3D 'é' swirl" } else { "3D \"é\" swirl" };
    let name = &written.replace(' ', "~");
    folder.run(&format!("new {name} --plugin")).ok();
    assert_ne!(folder.render(&format!("{name} --at 1")), folder.render(&format!("{name} --at 1 --param speed=9")));
    assert!(folder.path(&format!("{written}/target/release")).is_dir());

    let file = &format!("{written}/src/lib.rs");
    let source = folder.read(file);
    let line = source.lines().position(|line| line.contains("frame.dt()")).unwrap() + 1;
    folder.write(file, source.replace("frame.dt()", "frame.dtt()"));
    folder.try_render(name).refused(&[&format!("{file}:{line}: no method named `dtt`"), "frame.dtt()"]);
    folder.write(file, source.replace("let t =", "assert!(frame.time() > 5.0); let t ="));
    folder.try_render(name).refused(&[&format!("{file}:{}: panicked: assertion failed", line + 2), "| assert!"]);
}
