//! TIC-80's carts: the machine against TIC-80's own results, and its limits.

use sha2::{Digest, Sha256};

use crate::support::sound::{bin_hertz, hertz_of, sound_of, tone, wav};
use crate::support::{Folder, Image, Outcome, channels};

pub const SWEETIE: [u32; 5] = [0x1a1c2c, 0x5d275d, 0xb13e53, 0xef7d57, 0xffcd75];
/// A square wave of 440 Hz on channel 0.
pub const BEEP: &str = "poke(0xff9c, 440 % 256) poke(0xff9d, 0xf1) memset(0xff9e, 255, 8)";

fn run(cart: &str, flags: &str) -> Outcome {
    Folder::with_script(cart).try_render(&format!("a.lua --size 240x136 {flags}"))
}

fn picture(cart: &str, flags: &str) -> Image {
    Folder::with_script(cart).render(&format!("a.lua {flags}"))
}

#[test]
fn each_behaviour_gives_the_picture_and_the_values_that_tic_80_gives() {
    let mut cases = include_str!("../carts.txt").split("\n== ").skip(1).map(|case| case.split_once('\n').unwrap());
    let (_, common) = cases.next().unwrap();
    let differs = |(title, code): &(&str, &str)| {
        let folder = Folder::with_script(&format!("{common}\n{}", code.trim_end()));
        let traced = folder.try_render("a.lua --size 240x136 --frame 11").ok().stdout;
        let rgb: Vec<u8> = Image::open(&folder.path("out.png")).pixels.into_iter().flat_map(channels).collect();
        let hash = format!("{:x}", Sha256::new().chain_update(rgb).chain_update(traced).finalize());
        hash[..16] != *title.split_once(' ').unwrap().1
    };
    let cases: Vec<_> = cases.collect();
    assert!(cases.len() > 30);
    assert_eq!(cases.into_iter().filter(differs).map(|(title, _)| title).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn our_letters_have_tic_80_s_advances_and_are_all_different() {
    let cart = "function TIC() for _, small in ipairs { false, true } do for code = 32, 126 do
                  cls() local width, shape = print(string.char(code), 0, 0, 1, false, 1, small), 0
                  for i = 0, 47 do shape = shape << 1 | pix(i % 8, i // 8) end trace(width .. ' ' .. shape)
                end end end";
    let traced = run(cart, "").ok().stdout;
    let lines: Vec<_> = traced.lines().map(|line| line.split_once(' ').unwrap()).collect();
    let narrow: [&[(&str, &str)]; 2] = [
        &[("2", "|"), ("3", "!'(),.:;[]`i"), ("4", "\"+-<=>{} "), ("5", "1?ITY_l~")],
        &[("2", "!'.:i| "), ("3", "(),;[]`")],
    ];
    for ((font, narrow), usual) in lines.chunks(95).zip(narrow).zip(["6", "4"]) {
        for (letter, (width, shape)) in (' '..='~').zip(font) {
            assert_eq!(
                *width,
                narrow.iter().find(|(_, all)| all.contains(letter)).map_or(usual, |it| it.0),
                "{letter}"
            );
            assert_eq!(font.iter().filter(|(_, other)| other == shape).count(), 1, "{letter}");
        }
    }
    assert_eq!(lines.len(), 190);
}

#[test]
fn the_border_fills_the_bars_row_by_row() {
    let cart = "function TIC() cls(4) end function BDR(row) poke(0x3ff8, row < 4 and 1 or row < 72 and 2 or 3) end";
    let wide = picture(cart, "--size 600x272");
    assert_eq!(
        [wide.at(0, 135), wide.at(59, 136), wide.at(60, 0), wide.at(540, 271)],
        [2, 3, 4, 3].map(|at| SWEETIE[at])
    );
    let tall = picture(cart, "--size 240x200");
    assert_eq!([0, 31, 32, 167, 168].map(|y| tall.at(9, y)), [1, 1, 4, 4, 3].map(|at| SWEETIE[at]));
}

#[test]
fn a_cart_ticks_60_times_a_second_at_any_rate_of_frames() {
    let cart = "n = 0 function TIC() n = n + 1 trace(n .. ' ' .. time()) end";
    assert!(run(cart, "--frame 3 --fps 10").ok().stdout.ends_with("\n19 300.0\n"));
    assert!(run(cart, "--frame 12 --fps 240").ok().stdout.ends_with("\n4 50.0\n"));
    assert_eq!(run(cart, "--at 2").ok().stdout, "1 2000.0\n");
    assert_eq!(
        run("function TIC() trace(time()) if time() > 0 then exit() end end", "--frame 9").ok().stdout.lines().count(),
        2
    );
}

#[test]
fn the_same_command_gives_the_same_bytes() {
    let cart = "function TIC() local t = { a = 1, b = 2, c = 3, d = 4, e = 5, f = 6 } for k in pairs(t) do trace(k) end
                  trace(tstamp()) for _ = 1, 9999 do pix(math.random(0, 239), math.random(0, 135), math.random() * 16) end
                end";
    assert_eq!(run(cart, "").ok().stdout, run(cart, "").ok().stdout);
    let [first, second] = [(); 2].map(|()| picture(cart, "--size 240x136 --frame 30"));
    assert_eq!(first, second);
    assert!(SWEETIE.iter().all(|&color| (1800..2300).contains(&first.count(|rgb| rgb == channels(color)))));
}

#[test]
fn an_error_names_its_line_and_its_cause() {
    for (body, words) in [
        ("x = = 1", "unexpected symbol"),
        ("x = 0function f() end", "malformed number"),
        ("circ(1, 2, 3)", "circ(x, y, radius, color)"),
        ("x = sin(1)", "in a cart it is math.sin"),
        ("x += 1", "write x = x + 1"),
        ("if 1 != 2 then end", "write ~= for !="),
        ("tunnel {}", "only adit's own scripts"),
        ("crc(1)", "did you mean 'circ'"),
        ("load 'error(\"deep\")'()", "deep"),
        ("map(0, 0, 1, 1, 0, 0, -1, 1, function() error 'in remap' end)", "in remap"),
        ("error {}", "other than a message"),
        ("sfx(0, 24.5)", "a note is an integer"),
        ("require 'more'", "one file"),
        ("while true do end", "time limit"),
        ("while true do pcall(function() while true do end end) end", "time limit"),
        ("local function f() return 1 + f() end f()", "stack overflow"),
    ] {
        run(&format!("function TIC()\n  {body}\nend"), "--tic --timeout 1").refused(&["a.lua:2: ", words]);
    }
    run("function TIC() coroutine.wrap(function() while 1 do end end)() end", "--timeout 0.3").refused(&["time limit"]);
    run("function TIC() t = {} for i = 1, 1e9 do t[i] = {} end end", "--memory 16").refused(&["memory limit"]);
    run("TIC = 5", "--tic").refused(&["no TIC function"]);
}

#[test]
fn a_cart_reaches_no_file_and_no_bytecode() {
    let cart = "function TIC()
                  trace(io or os or package or dofile or loadfile or string.dump or debug.sethook or scan_rows)
                  trace(select(2, load('\\27Lua', 'x', 'b')))
                  load(function() trace(debug.getinfo(2, 'f').func) end)
                end";
    assert_eq!(run(cart, "").ok().stdout, "nil\nattempt to load a binary chunk (mode is 't')\nnil\n");
}

#[test]
fn no_arguments_and_no_memory_make_a_call_panic() {
    let cart = "local values = { 0, 1, -1, 3, 7, 255, 2^31 - 1, -2^31, 2^18, 0/0, 1/0, 1e30, 0.5, 'C#4', true, { 1, 2 } }
                local names = 'clip pix line rect rectb circ circb elli ellib tri trib paint ttri textri print font mget mset \\z
                  fget fset peek poke poke1 poke4 memcpy memset pmem vbank sync btn btnp key keyp sfx music fft cls spr map'
                function TIC()
                  for name in names:gmatch '%w+' do for _ = 1, 12 do
                    local given = {}
                    for i = 1, math.random(0, name:find 'tri' and 17 or 9) do given[i] = values[math.random(#values)] end
                    -- These take as long as they are told to.
                    if name == 'map' then given[3], given[4] = 2, 2 elseif name == 'spr' then given[8], given[9] = 2, 2 end
                    pcall(_G[name], table.unpack(given))
                  end end
                  clip()
                  for _ = 1, 500 do poke(math.random(0xff80, 0x14f00), math.random(0, 255)) end
                  poke(0x3ffc, math.random(0, 255)) poke(0x13ffc + math.random(0, 3), math.random(0, 255))
                end";
    run(cart, "--frame 300").ok();
}

#[test]
fn lua_is_a_cart_if_it_defines_tic_and_makes_no_function_frame() {
    let tic = "function TIC() cls(2) end";
    let carts = [
        format!("frame = 0 {tic} frame = frame + 1"),
        format!("-- function frame() end\n{tic}"),
        format!("local function frame() end t = {{ frame = function() end }} t.frame = TIC {tic}"),
        "TIC=load'cls(2)'".into(),
        "load'function TIC()cls(2)end'()".into(),
    ];
    for cart in carts {
        assert_eq!(picture(&cart, "").at(80, 45), SWEETIE[2], "{cart}");
    }
    for script in ["function frame() TIC() end", "frame = TIC", "_G.frame = function() TIC() end", "require 'shim'"] {
        let folder = Folder::with_script(&format!("function TIC() cls(99) end {script}"));
        folder.write("shim.lua", "frame = TIC");
        assert_eq!(folder.render("a.lua").at(80, 45), 99, "{script}");
    }
    assert_eq!(picture("TIC = 99 t = { function() cls(TIC + 0) end } frame = t[1]", "").at(80, 45), 99);
    assert_eq!(picture(&format!("function frame() end {tic}"), "--tic").at(80, 45), SWEETIE[2]);
}

#[test]
fn a_script_with_tic_80_s_habits_is_told_how_to_get_them() {
    let folder = Folder::new();
    folder.try_draw("spr(1, 0, 0)").refused(&["only carts have it", "name the function TIC"]);
    folder.try_draw("function TIC() end spr()").refused(&["add --tic"]);
    folder.try_draw("x = time()").refused(&["number of seconds"]);
    folder.try_draw("x *= 2").refused(&["write x = x * 1"]);
    folder.try_draw("t=0n=1").refused(&["TIC-80 cart"]);
    assert!(folder.try_draw("circ(80, 45, 20, 12)").ok().stderr.contains("pal(12)"));
    for fine in ["", "circ(80, 45, 20, pal(12))", "cls(12) pix(1, 1, 255)"] {
        assert!(!folder.try_draw(fine).ok().stderr.contains("warning"), "{fine}");
    }
}

#[test]
fn a_new_cart_is_benchmarked_and_exported_with_its_kind() {
    let folder = Folder::new();
    folder.run("new mine --tic").ok();
    assert!(folder.run("bench mine --to 0.1 --size 240x136").ok().stdout.contains("6 frames"));
    folder.write("mine.lua", folder.read("mine.lua") + "function frame() end");
    folder.run("export mine.lua --tic -o mine.zip --to 0.1").ok();
    assert_eq!(folder.render("mine.zip --at 1"), folder.render("mine.lua --tic --at 1"));
    assert_ne!(folder.render("mine.zip --at 1"), folder.render("mine.zip --at 2"));
}

#[test]
fn fft_hears_the_music_as_a_script_does() {
    let folder = Folder::with_script("function TIC() trace(fft(40) .. ' ' .. ffts(30, 50) .. ' ' .. fft(-1)) end");
    folder.write("b.lua", "function frame() print(fft(40) .. ' ' .. ffts(30, 50) .. ' ' .. fft(-1)) end");
    folder.write("m.wav", wav(44_100, 1, 1.0, |time, _| tone(bin_hertz(40), time)));
    let [cart, script] =
        ["a", "b"].map(|name| folder.try_render(&format!("{name} --audio m.wav --at 0.5")).ok().stdout);
    assert!(cart == script && cart.starts_with("0.9999"), "{cart} {script}");
}

#[test]
fn the_light_tunnel_fits_a_byte_battle() {
    assert!(include_str!("../../scripts/tunnel-256.lua").len() <= 256);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_has_the_cart_s_sound_at_its_time() {
    let folder = Folder::with_script(&format!("function TIC() if time() >= 1500 then {BEEP} end end"));
    for (name, fps) in [("v.mp4", 25), ("v.webm", 60)] {
        folder.run(&format!("render a.lua --from 1 --to 2 --fps {fps} --size 240x136 -o {name}")).ok();
        let sound = sound_of(&folder, &format!("-i {name}"));
        let start = sound.iter().position(|level| level.abs() > 0.05).unwrap();
        assert!(start.abs_diff(22_050) < 300 && sound.len().abs_diff(44_100) < 1500, "{start} {}", sound.len());
        // TIC-80 takes 147 cycles for each of the wave's 32 steps, and gives a channel a fifth of the range.
        assert!((hertz_of(&sound, 0.7..0.95) - 2_088_960.0 / 147.0 / 32.0).abs() < 0.5);
        let level = sound[31_000..41_000].iter().map(|level| level.abs()).sum::<f32>() / 1e4;
        assert!((0.09..0.15).contains(&level), "{level}");
    }
    folder.run("render a.lua --to 1 --size 240x136 -o quiet.mp4").ok();
    assert!(folder.tool("ffprobe", "-v error -select_streams a -show_streams quiet.mp4").is_empty());
}
