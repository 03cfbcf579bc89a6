use crate::support::Folder;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/light-tunnel.lua");

#[test]
fn left_alone_the_demo_is_a_function_of_time() {
    let folder = Folder::new();
    for (time, frame) in [(40.0, 160), (90.0, 360), (95.0, 380)] {
        assert_eq!(
            folder.render(&format!("light-tunnel --at {time}")),
            folder.render(&format!("light-tunnel --fps 4 --frame {frame}"))
        );
    }
}

#[test]
fn the_built_in_demo_is_the_script_on_any_number_of_threads() {
    let folder = Folder::new();
    let built_in = folder.render("light-tunnel --at 60 --threads 1");
    assert_eq!(built_in, folder.render(&format!("{} --at 60 --threads 5", SCRIPT.replace(' ', "~"))));
}

#[test]
fn deep_shaft_plays_through_with_no_warning_and_a_picture_in_every_bar() {
    let folder = Folder::new();
    let said = folder.run("render deep-shaft --fps 0.6 --size 160x90 -o frames/%02d.png").ok().stderr;
    assert!(!said.contains("warning"), "{said}");
    let frames = folder.names("frames");
    assert_eq!(frames.len(), 40);
    for name in &frames[1..39] {
        let picture = crate::support::Image::open(&folder.path("frames").join(name));
        assert!(picture.count(|rgb| rgb.iter().any(|&level| level > 60)) > 100, "{name}");
    }
}

#[test]
fn the_ball_stays_between_the_walls_and_breaks_bricks() {
    let folder = Folder::with_script(
        "local story, breakout = require 'light-tunnel.story', require 'light-tunnel.breakout'
         function frame()
           local walls = story.walls()
           for step = 0, 20 * 60 do
             local game = breakout.by_itself(step / 60)
             for j, a in ipairs(walls) do
               local b = walls[j % #walls + 1]
               assert((b.x - a.x) * (game.y - a.y) > (b.y - a.y) * (game.x - a.x), 'outside')
             end
           end
           print(breakout.by_itself(20).score)
         end",
    );
    for part in ["story", "breakout"] {
        let source = std::fs::read(SCRIPT.replace("light-tunnel.lua", &format!("light-tunnel/{part}.lua"))).unwrap();
        folder.write(&format!("light-tunnel/{part}.lua"), source);
    }
    assert!(folder.try_render("a.lua").ok().stdout.trim().parse::<u32>().unwrap() > 20);
}

#[test]
fn the_quantised_step_in_lua_draws_the_native_dots() {
    let folder = Folder::new();
    for time in [0.0, 0.58, 3.3] {
        let below_caption =
            |effect: &str| folder.render(&format!("{effect} --at {time} --size 320x200")).pixels.split_off(10 * 320);
        let native = below_caption("dots");
        assert!(native.iter().filter(|&&pixel| pixel != 0).count() > 200);
        assert!(
            below_caption("dots-steps --param step=6") == native
                && below_caption("dots-steps --param step=7") == native
        );
    }
}
