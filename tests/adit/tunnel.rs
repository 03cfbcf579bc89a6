//! `tunnel { ... }` as a script sees it. The rasteriser's own tests are the engine's.

use crate::support::{Folder, channels, drawn, printed};

#[test]
fn formulas_get_the_point_the_layer_the_position_and_the_angle() {
    let calls =
        printed("tunnel { t = 2.5, layers = 2, sides = 2, arc = 4, shape = function(...) print(...) return 1 end }");
    assert_eq!(calls, "0\t3\t2.5\t-1.0\n1\t3\t2.5\t1.0\n0\t4\t2.5\t-1.0\n1\t4\t2.5\t1.0");
    let wrapped = printed("tunnel { t = 18.5, layers = 2, length = 10, roll = function(...) print(...) return 0 end }");
    assert_eq!(wrapped, "9\t8.5\t0.5\n0\t8.5\t1.5");
}

#[test]
fn a_list_takes_turns_along_the_tunnel() {
    let body = "local seen = '' local function say(word) return function() seen = seen .. word end end
                tunnel { t = -3, layers = 8, sides = 1, lights = { say 'a', { say 'b', say 'c', every = 1 }, every = 2 } } print(seen)";
    assert_eq!(printed(body), "bcaabcaa");
}

#[test]
fn a_radius_of_one_at_distance_one_is_the_height() {
    let image = drawn(
        "tunnel { t = 0, sides = 200, arc = 2 * pi, background = 0, blend = 'over', center = { 0.9, 0.3 },
                  shape = function(_, p) return p == 3 and 1 or 99 end, color = function(p) return p == 3 and 'white' or rgb(0, 0, 0, 0) end }",
    );
    for (index, &pixel) in image.pixels.iter().enumerate() {
        let from_center = ((index % 160) as f64 + 0.5 - 107.0).hypot((index / 160) as f64 + 0.5 - 54.0);
        assert!((29.0..31.0).contains(&from_center) || pixel == if from_center < 30.0 { 0xffffff } else { 0 });
    }
}

#[test]
fn a_switcher_s_answer_is_a_brightness() {
    let lit = |answer: &str| drawn(&format!("tunnel {{ t = 0.5, lights = function() return {answer} end }}"));
    let (off, half, on) = (drawn("tunnel { t = 0.5 }"), lit("0.5"), lit("true"));
    assert!(["false", "nil", "0", "0 / 0"].iter().all(|answer| lit(answer) == off));
    assert!(["1", "-1", "7", "1 / 0"].iter().all(|answer| lit(answer) == on));
    assert!(half == lit("-0.5") && half != on && half != off);
}

#[test]
fn nothing_pops_as_a_layer_passes() {
    let at = |t: f64| drawn(&format!("tunnel {{ t = {t}, shape = 'cave', lights = 'top', gate = true, bars = 1 }}"));
    let levels = |t| at(t).pixels.into_iter().flat_map(channels);
    assert!(levels(6.99999).zip(levels(7.00001)).all(|(before, after)| before.abs_diff(after) <= 2));
}

#[test]
fn without_clipping_hidden_layers_show() {
    let outside = |clip| {
        drawn(&format!(
            "tunnel {{ t = 0.5, clip = {clip}, background = 0, shape = function(_, p) return p == 1 and 0.1 or 9 end }}"
        ))
        .at(0, 0)
    };
    assert!(outside(true) == 0 && outside(false) != 0);
}

#[test]
fn a_file_beside_the_script_comes_before_a_built_in() {
    let folder = Folder::with_script("function frame() tunnel { shape = 'cave' } end");
    folder.write("shapeshifters/cave.lua", "return function() return 2 end");
    assert_eq!(folder.render("a.lua"), drawn("tunnel { shape = 2 }"));
}

#[test]
fn a_tunnel_keeps_what_this_frame_has_drawn() {
    assert_eq!(drawn("cls(0x400000) tunnel { shape = 0.1 }").at(0, 0), 0x400000);
    let folder = Folder::with_script("function frame() tunnel { t = 1.5 } end");
    assert_eq!(folder.render("a.lua --frame 5"), folder.render("a.lua"));
}
