use std::f64::consts::PI;

use crate::support::{Folder, Image, channels, drawn, printed};

/// How many pixels' worth of white.
fn area(image: &Image) -> f64 {
    image.pixels.iter().map(|&pixel| f64::from(channels(pixel)[0]) / 255.0).sum()
}

fn art(body: &str) -> Vec<String> {
    let image = Folder::with_script(&format!("size(7, 5) function frame() {body} end")).render("a.lua --size 7x5");
    let mark =
        |&pixel: &u32| [(0, '.'), (0xffffff, '#')].iter().find(|(color, _)| *color == pixel).map_or('?', |it| it.1);
    image.pixels.chunks(7).map(|row| row.iter().map(mark).collect()).collect()
}

#[test]
fn shapes_cover_the_area_that_geometry_gives() {
    for (call, expected) in [
        ("rect(10.5, 10.25, 30, 20, 'white')", 600.0),
        ("rectb(10, 10, 30, 20, 'white', 2)", 600.0 - 26.0 * 16.0),
        ("circ(80, 45, 30, 'white')", PI * 900.0),
        ("circb(80, 45, 30, 'white', 3)", 2.0 * PI * 30.0 * 3.0),
        ("elli(80, 45, 60, 20, 'white')", PI * 1200.0),
        ("ellib(80, 45, 60, 20, 'white', 2)", PI * (61.0 * 21.0 - 59.0 * 19.0)),
        ("tri(0, 0, 100, 10, 20, 80, 'white')", 3900.0),
        ("trib(10, 10, 90, 10, 10, 70, 'white')", 240.0),
        ("line(10, 10, 90, 70, 'white', 4)", 101.0 * 4.0),
        ("poly({ 0, 0, 80, 0, 40, 40, 80, 80, 0, 80 }, 'white')", 4800.0),
        ("poly({ { 0, 0 }, { x = 80, y = 80 }, { 80, 0 }, { 0, 80 } }, 'white')", 3200.0),
        ("clip(10, 10, 20, 30) circ(0, 0, 1e300, 'white')", 600.0),
        ("tri(-1e300, -1e300, 1e300, -1e300, 0, 1e300, 'white')", 160.0 * 90.0),
        ("rect(0, 0, 20, 20, rgb(1, 1, 1, 0.5))", 200.0),
    ] {
        let found = area(&drawn(call));
        assert!((found - expected).abs() < expected * 0.01, "{call}: {found} against {expected}");
    }
}

#[test]
fn a_fixed_canvas_has_hard_pixels() {
    assert_eq!(art("line(0, 0, 6, 2, 'white')"), ["##.....", "..###..", ".....##", ".......", "......."]);
    assert_eq!(art("rectb(1.9, 1, 4, 3, 'white')"), [".......", ".####..", ".#..#..", ".####..", "......."]);
    assert_eq!(art("circ(3, 2, 2, 'white')"), ["..###..", ".#####.", ".#####.", ".#####.", "..###.."]);
    assert_eq!(art("circb(3, 2, 2, 'white')"), ["..###..", ".#...#.", ".#...#.", ".#...#.", "..###.."]);
    assert!(!art("tri(0, 0, 7, 1, 2, 5, 'white') text('x', 0, 0)").concat().contains('?'));
}

#[test]
fn a_fixed_canvas_is_scaled_between_bars() {
    let image =
        Folder::with_script("size(2, 2) function frame() cls('red') pix(1, 1, 'blue') end").render("a.lua --size 8x4");
    let (red, blue) = (0xff0000, 0x0000ff);
    assert_eq!(image.pixels[24..], [0, 0, red, red, blue, blue, 0, 0]);
    assert_eq!(printed("size(32, 20) print(W, H, mouse())"), "32\t20\t16\t10\tfalse\tfalse\tfalse\t0.0\t0.0");
}

#[test]
fn every_spelling_of_a_colour_gives_its_pixel() {
    for (color, expected) in [
        ("0x123456", 0x123456),
        ("'#123456'", 0x123456),
        ("'RebeccaPurple'", 0x663399),
        ("'hsl(120 100% 25%)'", 0x008000),
        ("rgb(1, 0.2, -3)", 0xff3300),
        ("hsl(-2 / 3, 1, 0.5)", 0x00ff00),
        ("pal(2.9)", 0xb13e53),
        ("pal(-1)", 0x333c57),
    ] {
        assert_eq!(drawn(&format!("cls({color})")).at(0, 0), expected, "{color}");
    }
}

#[test]
fn with_a_palette_plain_numbers_are_indices() {
    let image =
        drawn("local early = rgb(0, 0, 1) palette { 0x111111, 'red' } cls(3) pix(1, 0, early) pix(2, 0, pal(0))");
    assert_eq!(image.pixels[..3], [0xff0000, 0x0000ff, 0x111111]);
    assert_eq!(printed("palette { 0, 'red' } cls(1) print(pix(0, 0), pix(-1, 0))"), "1\t0");
}

#[test]
fn calls_land_in_order_and_pix_reads_them() {
    let body = "circ(5, 5, 4, 1) pix(5, 5, 2) rect(6, 5, 1, 1, 3) print(pix(4, 5), pix(5, 5), pix(6, 5))";
    assert_eq!(printed(body), "1\t2\t3");
}

#[test]
fn a_shape_s_pixels_do_not_depend_on_what_is_drawn_with_it() {
    let shapes = |between: &str| {
        drawn(&format!(
            "for i = 0, 59 do
               local x, y = i % 10 * 16 + random() * 3, i // 10 * 15 + random() * 3
               tri(x, y, x + 9 + random() * 3, y + random() * 9, x + random() * 9, y + 11, 0x80c0ff) {between}
             end"
        ))
    };
    assert_eq!(shapes(""), shapes("pix(0, 0)"));
}

#[test]
fn the_canvas_is_kept_and_fades_all_the_way() {
    let folder = Folder::with_script("local n = 0 function frame() n = n + 1 if n % 3 > 0 then pix(n, 0, n) end end");
    assert_eq!(folder.render("a.lua --frame 6").pixels[..8], [0, 1, 2, 0, 4, 5, 0, 7]);
    let folder = Folder::with_script("cls 'white' function frame() cls(rgb(0, 0, 0, 0.05)) end");
    assert_eq!([0, 200].map(|frame| folder.render(&format!("a.lua --frame {frame}")).at(0, 0)), [0xf2f2f2, 0]);
}

#[test]
fn text_fills_the_width_that_it_returns() {
    let width: f64 = printed("print(text('MMMMM', 0, 0, 'white', 30))").parse().unwrap();
    for (align, left) in [("left", 60.0), ("center", 60.0 - width / 2.0)] {
        let image = drawn(&format!("text('MMMMM', 60, 10, 'white', 30, '{align}')"));
        let inked: Vec<usize> = (0..160).filter(|&x| (0..90).any(|y| image.at(x, y) != 0)).collect();
        assert!((inked[0] as f64 - left).abs() < 2.5 && (inked[inked.len() - 1] as f64 - left - width).abs() < 2.5);
    }
    assert_eq!(printed("size(64, 64) print(text('añb', 0, 0))"), "24");
}

#[test]
fn geometry_that_is_not_finite_is_skipped_with_one_warning() {
    let folder = Folder::with_script("function frame()\n  for _ = 1, 9 do circ(0 / 0, 1, 1e9, 'white') end\nend");
    let stderr = folder.try_render("a.lua --frame 3").ok().stderr;
    assert_eq!(stderr.matches("warning: a.lua:2: circ").count(), 1, "{stderr}");
    assert_eq!(area(&folder.render("a.lua")), 0.0);
}

#[test]
fn no_numbers_make_a_call_panic_or_stall() {
    let script = "
        local WILD = { 0, -0.0, 1, -1, 0.5, 7, 90, 1e-300, 1e9, -1e9, 1e18, 1e300, -1e300, 1.7e308, -1.7e308, 1 / 0, -1 / 0, 0 / 0,
                       math.maxinteger, math.mininteger }
        local function w() return WILD[random(#WILD)] end
        if param('fixed', 0) > 0 then size(40, 30) end
        function frame()
          for _ = 1, 300 do
            local c = random(2) == 1 and rgb(w(), w(), w(), w()) or hsl(w(), w(), w())
            pix(w(), w(), pal(w())) pix(w(), w()) line(w(), w(), w(), w(), c, w())
            rect(w(), w(), w(), w(), c) rectb(w(), w(), w(), w(), c, w())
            elli(w(), w(), w(), w(), c) ellib(w(), w(), w(), w(), c, w())
            tri(w(), w(), w(), w(), w(), w(), c) trib(w(), w(), w(), w(), w(), w(), c, w())
            text('a\\nb', w(), w(), c, w())
            tunnel { t = w(), arc = w(), layers = 3, sides = 5, shape = w, lights = w, center = { w(), w() }, roll = w, opacity = w,
                     gate = w, gate_width = w, bars = w, light_size = w, light_glow = w, length = random(2) == 1 and 1e300 or 1 }
            tunnel { t = w(), layers = 2, shape = 'rock', lights = 'rule30' }
            if random(4) == 1 then clip(w(), w(), w(), w()) else clip() end
          end
          print 'survived'
        end";
    for fixed in [0, 1] {
        let outcome =
            Folder::with_script(script).try_render(&format!("a.lua --frame 3 --timeout 30 --param fixed={fixed}"));
        assert_eq!(outcome.ok().stdout.matches("survived").count(), 4);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_very_long_outline_takes_little_memory() {
    for start in ["size(240, 136)", ""] {
        let folder = Folder::with_script(&format!(
            "{start} local points = {{}} for i = 1, 2e4, 2 do points[i], points[i + 1] = random(W), random(H) end
             function frame() polyb(points, 'white') end"
        ));
        let report = folder.run("bench a.lua --size 1280x720 --to 0.01 --timeout 60 --json").ok().stdout;
        let report: serde_json::Value = serde_json::from_str(&report).unwrap();
        assert!(report["peak_memory_mib"].as_f64().unwrap() < 64.0, "{report}");
    }
}

#[test]
fn a_colour_on_another_scale_gets_a_warning() {
    let stderr = Folder::with_script("function frame() cls(rgb(255, 128, 0)) cls(rgb(1.5, 0, 0)) end")
        .try_render("a.lua")
        .ok()
        .stderr;
    assert_eq!(stderr.matches("rgb: each part runs from 0 to 1").count(), 1);
}
