//! Three dimensions from Lua, and the effects that are built on them.

use crate::support::stage::{Stage, eventually};
use crate::support::{Folder, channels, drawn, plugin, printed};

/// A folder in which a script can require the built-in ones.
fn beside_builtins(source: &str) -> Folder {
    let folder = Folder::with_script(source);
    for name in ["walker", "coaster", "room", "runner", "runner/game", "runner/course"] {
        let path = format!("{}/scripts/{name}.lua", env!("CARGO_MANIFEST_DIR"));
        folder.write(&format!("{name}.lua"), std::fs::read(path).unwrap());
    }
    folder
}

fn with_game(body: &str) -> String {
    let head = "local game, courses = require 'runner.game', require 'runner.course'
                local function holes(first, last) local cells = {} for i = first * 12, last * 12 + 11 do cells[i] = 'hole' end return { cells = cells } end
                local function idle() return 0, false end";
    beside_builtins(&format!("{head} function frame() {body} end")).try_render("a.lua --timeout 60").ok().stdout
}

#[test]
fn the_walker_s_published_values_come_out() {
    let fov = "space({}, function() print(('%.1f'):format(deg(2 * atan(W / 2 / (project { 1, 0, 1 } - W / 2))))) end)";
    assert_eq!(printed(fov), "64.0");

    let look = "require 'walker' local walk = frame function mouse() return W, 0 end
                function frame() for _ = 1, 30 do walk(0, 1 / 60) end print(('%.1f %.1f'):format(state.yaw / 0.0055, state.pitch / -0.0038)) end";
    assert_eq!(beside_builtins(look).try_render("a.lua").ok().stdout, "98.2 98.2\n");

    let jump = "local run, steps, peak = game.new(), 0, 0
                game.FINISH = huge
                repeat game.advance(run, { cells = {} }, 1e-5, function() return 0, true end) steps, peak = steps + 1, max(peak, run.height) until run.height == 0
                print(('%.3f %.1f %.1f'):format(steps * 1e-5, peak, run.distance))";
    assert_eq!(with_game(jump), "0.873 104.7 305.5\n");
}

#[test]
fn the_runner_falls_into_one_row_at_2_fps_and_jumps_two() {
    let body = "for row = 3, 199, 7 do
                  local run = game.new()
                  while not run.ending do game.advance(run, holes(row, row), 0.5, idle) end
                  assert(run.ending == 'fell' and run.distance // 120 == row)
                  run = game.new()
                  local function jumper() return 0, abs(run.distance - (row * 120 - 30)) < 5 end
                  while not run.ending do game.advance(run, holes(row, row + 1), 0.5, jumper) end
                  assert(run.ending == 'won')
                end print 'done'";
    assert_eq!(with_game(body), "done\n");
}

#[test]
fn the_pilot_finishes_100_courses_that_an_idle_player_loses() {
    let body = "local won, lost = 0, 0
                for _ = 1, 100 do
                  local course, run, left = courses.new(random(0, 1000000)), game.new(), game.new()
                  while not run.ending do game.advance(run, course, 1 / random(2, 144), game.pilot) end
                  game.advance(left, course, 99, idle)
                  won, lost = won + (run.ending == 'won' and 1 or 0), lost + (left.ending ~= 'won' and 1 or 0)
                end print(won, lost)";
    assert_eq!(with_game(body), "100\t100\n");
}

#[test]
fn the_coaster_goes_upside_down_and_never_jumps_in_two_laps() {
    let script = "require 'coaster' local ride, last, laps, worst, lowest = frame, nil, 0, 0, 1
                  function space(camera)
                    local down = camera.pose.down
                    if last then worst = max(worst, acos(min(down[1] * last[1] + down[2] * last[2] + down[3] * last[3], 1))) end
                    last, lowest = down, min(lowest, down[2])
                  end
                  function frame()
                    while laps < 2 do local s = state.s or 0 ride(0, 1 / 240) laps = laps + (state.s < s and 1 or 0) end
                    print(worst < 0.02, lowest < -0.95)
                  end";
    assert_eq!(beside_builtins(script).try_render("a.lua --timeout 60").ok().stdout, "true\ttrue\n");
}

#[test]
fn each_effect_draws_without_a_warning_and_alike_on_any_threads() {
    for effect in ["walker", "runner", "coaster", "room"] {
        let folder = Folder::new();
        assert!(!folder.try_render(&format!("{effect} --frame 90")).ok().stderr.contains("warning"), "{effect}");
        let [one, three] = [1, 3].map(|threads| folder.render(&format!("{effect} --at 9 --threads {threads}")));
        assert!(one == three && one.count(|rgb| rgb.iter().any(|&level| level > 60)) > 200, "{effect}");
    }
}

#[test]
fn a_bad_centre_line_gives_a_warning_and_a_picture() {
    for (line, words) in [
        ("0 / 0, 0, s", "NaN or infinite"),
        ("0, 0, s < 9 and s or huge", "NaN or infinite"),
        ("1, 2, 3", "stands still"),
        ("0, 0, 5 - abs(s - 5)", "bends more tightly"),
        ("0.99 * cos(s), 0, 0.99 * sin(s)", "bends more tightly"),
    ] {
        for made in ["f", "bishop(f)", "bishop(f, 20)"] {
            let script = format!(
                "local function f(s) return {line} end local line = {made}
                 function frame() local s = travel(line, 0, 1) space({{ pose = along(line, s) }}, function() tube {{ line = line, s = s, panel = 'red' }} end) end"
            );
            let stderr = Folder::with_script(&script).try_render("a.lua").ok().stderr;
            assert!(stderr.contains("warning: a.lua:2") && stderr.contains(words), "{line} as {made}: {stderr}");
        }
    }
    let gentle = "function frame() space({}, function() tube { line = function(s) return 1.01 * cos(s), 0, 1.01 * sin(s) end } end) end";
    assert!(!Folder::with_script(gentle).try_render("a.lua").ok().stderr.contains("warning"));
    let far = Folder::with_script("function frame() along(bishop(function(s) return 0, 0, s end), 1e300) end");
    assert!(far.try_render("a.lua").ok().stderr.contains("past the limit"));
}

#[test]
fn mistakes_are_named() {
    for (body, words) in [
        ("line3({ 0, 0, 1 }, { 1, 1, 1 }, 'red')", "line3: this belongs inside"),
        ("space({ fov = 90 }, print)", "fov is in radians"),
        ("space({ projection = 'angluar' }, print)", "did you mean 'angular'?"),
        ("space({}, function() space({}, print) end)", "inside another"),
        ("space({}, function() point3({ 1, 2 }, 'red') end)", "at must hold three numbers"),
        ("space({}, function() tube { spacing = 0 } end)", "spacing must be above 0"),
        ("space({}, function() tube { panel = function() return {} end } end)", "what the panel function returns"),
        ("along(function(s) return s end, 1)", "must be three numbers"),
        ("travel(function() error 'mine' end, 1, 1)", "mine"),
        (
            "space({ fov = 0.5 }, function() tube { rings = 1024, sides = 1024, radius = 0.001, spacing = 1 } end)",
            "limit of",
        ),
    ] {
        Folder::with_script(&format!("function frame() {body} end")).try_render("a.lua").refused(&["a.lua:1", words]);
    }
}

#[test]
fn a_tube_has_the_flat_tunnel_s_shapes_and_no_seams() {
    let flat = drawn(
        "tunnel { t = 0, layers = 9, shape = 'star', background = 0, color = 0xff0000, blend = 'over', opacity = function(p) return p == 3 and 1 or 0 end, clip = false }",
    );
    let solid = drawn(
        "space({ fov = 2 * atan(W / 2 / H), background = 0xff0000 }, function()
           tube { spacing = 1, rings = 40, arc = 4.4, shape = 'star', ring = false, rail = false, panel = function(_, p) return p < 3 and 0 end }
         end)",
    );
    assert!(flat.count(|[r, ..]| r > 128) > 1000);
    assert!(flat.pixels.iter().zip(&solid.pixels).all(|(&a, &b)| channels(a)[0].abs_diff(channels(b)[0]) < 100));
    let closed = "space({ background = 'red', pose = pose { yaw = 1.2 } }, function() tube { rings = 999, behind = 9, twist = 0.4, shape = 'cave', panel = 'blue', ring = false, rail = false } end)";
    assert_eq!(drawn(closed).count(|rgb| rgb != [0, 0, 255]), 0);
}

#[test]
fn fog_fades_with_distance_and_faces_hide_lines_but_not_their_own() {
    let wall = "poly3({ { -9, -9, 5 }, { 9, -9, 5 }, { 9, 9, 5 }, { -9, 9, 5 } }, 0xc80000)";
    assert_eq!(
        drawn(&format!("space({{ fog = 10, background = 0x0000c8 }}, function() {wall} end)")).at(80, 45),
        0x320096
    );
    let greens = |shapes: &str| {
        drawn(&format!("space({{ background = 0 }}, function() {shapes} end)")).count(|[_, g, _]| g > 20)
    };
    assert_eq!(greens(&format!("{wall} line3({{ -1, 0, 5.1 }}, {{ 1, 1, 5.1 }}, 'lime', 0.1, 1)")), 0);
    let (floor, line) = (
        "poly3({ { -9, 1, 1 }, { 9, 1, 1 }, { 9, 1, 99 }, { -9, 1, 99 } }, 0)",
        "line3({ -1, 1, 6 }, { 1, 1, 9 }, 'lime', 0.1, 1)",
    );
    assert_eq!(greens(&format!("{floor} {line}")), greens(line));
}

#[test]
fn the_sdk_draws_the_space_that_lua_draws() {
    let in_lua = drawn(
        "local line = bishop(function(s) return sin(s / 3), cos(s / 4), s end)
         local s = travel(line, 1, 2)
         local eye = pose { from = along(line, s), at = { 0.1, 0.2, 0.3 }, yaw = 0.1, pitch = 0.2, roll = 0.3 }
         local x, y
         space({ pose = eye, projection = 'angular', fov = 2, near = 0.2, fog = 30, sort = 'painter', sun = { 1, 2, 3 }, background = 0x102030 }, function()
           tube { line = line, s = s, radius = 1.5, spacing = 0.75, rings = 20, behind = 2, sides = 7, arc = 5, spin = 0.5, twist = 0.1,
                  shape = function(j, p, t, a) return 1 + (j + p + t + a) / 90 end, lights = function(j) return j % 2 == 0 end,
                  panel = function(j, p) return (j + p) % 3 == 0 and 0x804020 end,
                  ring = 0xff0000, rail = 0x00ff00, width = function(p) return p / 200 end, glow = 2, light_color = 0xffff00, light_size = 0.1 }
           place(along(line, 6))
           point3({ 0, 0, 0 }, 0xffffff, 0.2, 1) line3({ 0, 0, 0 }, { 1, 0, 0 }, 0xffffff, 0.2, 1)
           poly3({ { 0, 0, 0 }, { -1, 0, 0 }, { 0, 1, 0 } }, 0x0000ff, 0xffffff, 0.2, 1)
           x, y = project { 0, -0.5, 0 }
         end)
         rect(x, y, 3, 3, 0xffffff)",
    );
    let folder = Folder::new();
    folder.write("p.so", plugin("steady"));
    assert_eq!(folder.render("spatial --plugin p.so"), in_lua);
}

/// Plays a built-in script, which prints a Lua expression whenever that changes.
fn watched(name: &str, expression: &str) -> Stage {
    let script = format!(
        "require '{name}' local play, last = frame
         function frame(...) play(...) local now = {expression} if now ~= last then last = now print(now) end end"
    );
    Stage::open(beside_builtins(&script), "play a.lua --size 640x360")
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_runner_is_played_by_keys_to_a_loss_and_a_restart() {
    let what = "not state.by_hand and 'pilot' or state.run.ending and (state.ended > 1 and 'lost' or 'losing') or state.run.height > 50 and 'flying' or 'lane ' .. floor(state.run.lane)";
    let stage = watched("runner", what);
    let after = |keys: &str, text: &str| {
        let seen = stage.folder.read("stdout").len();
        stage.xdotool(keys);
        stage.wait_for_text("stdout", seen, text);
    };
    stage.wait_for_text("stdout", 0, "pilot");
    after("keydown Right", "lane 9");
    after("keyup Right key space", "flying");
    stage.wait_for_text("stdout", 0, "lost");
    assert!(stage.area(0, 135, (640, 45)).count(|rgb| rgb == [0xff, 0x60, 0x80]) > 300, "no word of the loss");
    after("key r", "lane 11");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_room_is_walked_by_keys() {
    let what = "(state.eye.at[2] < -3 and 'high ' or 'low ') .. (state.eye.at[3] > 4 and 'far ' or 'near ') .. (state.eye.forward[3] < 0 and 'back' or 'on')";
    let stage = watched("room", what);
    stage.wait_for_text("stdout", 0, "low near on");
    for (key, text) in [("z", "high near on"), ("w", "high far on"), ("e", "high far back")] {
        stage.xdotool(&format!("keydown {key}"));
        stage.wait_for_text("stdout", 0, text);
        stage.xdotool(&format!("keyup {key}"));
    }
    let angular = stage.area(0, 340, (640, 1));
    stage.xdotool("key p");
    eventually("the pinhole", || (stage.area(0, 340, (640, 1)) != angular).then_some(()));
}

#[test]
fn a_centre_line_that_fails_gets_its_error_and_no_warning() {
    for call in ["tube { line = flat }", "along(flat, 1)", "travel(flat, 0, 1)"] {
        let script =
            format!("local function flat() return 0, 0 end function frame() space({{}}, function() {call} end) end");
        let said = Folder::with_script(&script).try_render("a.lua");
        assert!(!said.stderr.contains("warning"), "{said:?}");
        said.refused(&["must be three numbers"]);
    }
}
