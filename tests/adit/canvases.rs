//! Off-screen canvases.

use crate::support::{Folder, channels, drawn, printed};

/// Each pixel's colour tells its place.
const RAMP: &str = "local c = canvas(16, 8) paint(c, function() for x = 0, W - 1 do for y = 0, H - 1 do
                      pix(x, y, x * 16 << 16 | y * 32 << 8 | 99) end end end)";

#[test]
fn a_blit_is_where_the_inverse_transform_says() {
    for (angle, across, down) in [(0.0_f64, 1.0, 1.0), (0.7, 5.0, 3.0), (-2.0, -4.0, 6.0)] {
        let picture =
            drawn(&format!("{RAMP} blit(c, {{ x = 70, y = 40, angle = {angle}, scale = {{ {across}, {down} }} }})"));
        let mut inside = 0;
        for (x, y) in (0..160).flat_map(|x| (0..90).map(move |y| (x, y))) {
            let (dx, dy) = (x as f64 - 69.5, y as f64 - 39.5);
            let u = (dx * angle.cos() + dy * angle.sin()) / across + 7.5;
            let v = (dy * angle.cos() - dx * angle.sin()) / down + 3.5;
            if (0.0..=15.0).contains(&u) && (0.0..=7.0).contains(&v) {
                let mut pairs = channels(picture.at(x, y)).into_iter().zip([u * 16.0, v * 32.0, 99.0]);
                assert!(pairs.all(|(found, expected)| (f64::from(found) - expected).abs() < 1.5), "{x} {y}");
                inside += 1;
            } else if !(-1.0..16.0).contains(&u) || !(-1.0..8.0).contains(&v) {
                assert_eq!(picture.at(x, y), 0);
            }
        }
        assert!(inside >= 128);
    }
}

#[test]
fn blend_modes_and_wraps_follow_their_definitions() {
    let over_grey = |settings: &str| {
        drawn(&format!(
            "local c = canvas() paint(c, function() cls(0x40c000) end) cls(0x808080) blit(c, {{ {settings} }})"
        ))
        .at(9, 9)
    };
    let settings =
        ["alpha = 0.5", "blend = 'add'", "blend = 'screen'", "blend = 'multiply'", "blend = 'copy', color = 0x00ff00"];
    assert_eq!(settings.map(over_grey), [0x60a040, 0xc0ff80, 0xa0e080, 0x206000, 0x00c000]);
    let at_18 =
        |wrap| channels(drawn(&format!("{RAMP} blit(c, {{ x = 8, y = 4, wrap = '{wrap}' }})")).at(18, 0))[0] / 16;
    assert_eq!(["none", "clamp", "repeat", "mirror"].map(at_18), [0, 15, 2, 13]);
    assert_eq!(
        printed(&format!("{RAMP} local r, g, _, a = sample(c, 17.5, -7) print(r * 255, g * 255, a)")),
        "24.0\t32.0\t1.0"
    );
}

#[test]
fn the_screen_feeds_on_its_last_frame() {
    let script = "function frame(time) blit(screen, { x = W / 2 + 1, blend = 'copy' }) if time == 0 then pix(3, 3, 'red') end end";
    let picture = Folder::with_script(script).render("a.lua --frame 20");
    assert_eq!((picture.at(23, 3), picture.count(|rgb| rgb != [0; 3])), (0xff0000, 1));
}

#[test]
fn canvases_count_towards_the_memory_limit_until_they_are_dropped() {
    let script = |body: &str| {
        Folder::with_script(&format!("local kept = {{}} function frame() for i = 1, 40 do {body} end end"))
    };
    script("canvas(1024, 1024)").try_render("a.lua --memory 32").ok();
    script("kept[i] = canvas(1024, 1024)").try_render("a.lua --memory 32").refused(&["a.lua:1", "memory limit"]);
}

#[test]
fn small_canvases_take_no_memory_past_the_limit() {
    let painted = "kept = {} function frame() for i = 1, 100 do
        kept[i] = canvas(4, 4)
        paint(kept[i], function() for j = 1, 20000 do rect(0, 0, 2, 2, j) end end)
    end end";
    let report = Folder::with_script(painted).run("bench a.lua --size 16x16 --to 0.01 --timeout 60 --json").ok().stdout;
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    assert!(report["peak_memory_mib"].as_f64().unwrap() < 64.0, "{report}");

    let many = "kept = {} function frame() for i = 1, 1e5 do kept[i] = canvas(1, 1) end end";
    Folder::with_script(many).try_render("a.lua --memory 32").refused(&["a.lua:1", "memory limit"]);
}

#[test]
fn an_error_in_paint_leaves_the_screen_as_the_target() {
    assert_eq!(drawn("pcall(paint, canvas(2, 2), error) cls(W)").at(9, 9), 160);
}

#[test]
fn every_width_of_vector_gives_the_same_bytes() {
    let folder = Folder::new();
    let list: serde_json::Value = serde_json::from_str(&folder.run("list --json").ok().stdout).unwrap();
    for name in list["effects"].as_array().unwrap().iter().map(|effect| effect["name"].as_str().unwrap()) {
        let [widest, avx2, portable] = ["", "avx2", "portable"].map(|level| {
            let mut command =
                folder.command(&format!("render {name} --from 8.9 --to 9 --no-preroll --size 333x187 -o %d.png"));
            assert!(command.env("ADIT_SIMD", level).output().unwrap().status.success(), "{name}");
            std::fs::read(folder.path("539.png")).unwrap()
        });
        assert!(widest == avx2 && widest == portable, "{name}");
    }
}
