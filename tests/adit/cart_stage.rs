//! Carts on the stage.

use std::time::Duration;

use adit_engine::display::Key;

use crate::carts::{BEEP, SWEETIE};
use crate::support::Folder;
use crate::support::headless::{Headless, TIME_LIMIT};
use crate::support::sound::{hear, sound_server};
use crate::support::stage::{Stage, eventually};

fn wait_for_color(stage: &mut Headless, color: u32) {
    stage.run_until(&format!("{color:#x}"), |stage| stage.pixel(160, 90) == color);
}

#[test]
fn a_reload_starts_afresh_but_for_pmem_and_may_change_the_kind() {
    let cart =
        |color| format!("trace(time() .. ' ' .. pix(9, 9) .. ' ' .. pmem(0, {color})) function TIC() cls({color}) end");
    let mut stage = Headless::play(Folder::with_script(&cart(1)), "a.lua");
    wait_for_color(&mut stage, SWEETIE[1]);
    stage.run(30);
    stage.save("a.lua", cart(2));
    wait_for_color(&mut stage, SWEETIE[2]);
    stage.wait_for_text("stdout", 0, "0.0 0 0\n0.0 0 1\n");
    stage.save("a.lua", "function frame() cls(99) end");
    wait_for_color(&mut stage, 99);
    stage.save("a.lua", cart(3));
    wait_for_color(&mut stage, SWEETIE[3]);
}

#[test]
fn the_picture_survives_an_endless_loop() {
    let mut stage = Headless::play(Folder::with_script("function TIC() cls(time() // 100 % 2 + 1) end"), "a.lua");
    wait_for_color(&mut stage, SWEETIE[2]);
    stage.save("a.lua", "function TIC() if is_told then while true do end end is_told = true cls(4) end");
    // The log comes later than the picture, and by then the next frame could have begun.
    wait_for_color(&mut stage, SWEETIE[4]);
    stage.run(0);
    stage.skip(Duration::from_millis(20));
    stage.skip(TIME_LIMIT + Duration::from_secs(1));
    stage.wait_for_text("stderr", 0, "time limit");
    [1, 2, 1].into_iter().for_each(|color| wait_for_color(&mut stage, SWEETIE[color]));
}

#[test]
fn exit_ends_a_single_run_and_else_starts_the_cart_again() {
    let cart = "n = 0 function TIC() n = n + 1 trace(n) if n == 3 then exit() end end";
    Headless::play(Folder::with_script(cart), "a.lua").wait_for_text("stdout", 0, "1\n2\n3\n1\n2\n3\n1\n");
    let once = Headless::play_with(Folder::with_script(cart), "a.lua", |options| options.once = true);
    assert_eq!(once.run_to_end().read("stdout"), "1\n2\n3\n");
}

#[test]
fn a_held_key_is_pressed_once_and_then_repeats() {
    let cart = "n = 0 function TIC() cls(1)
                  if btn(4) and key(26) then n = n + 1 if btnp(4) or keyp(26, 10, 4) then trace(n) end end
                  if keyp(50) then trace 'enter' end
                end";
    let mut stage = Headless::play(Folder::with_script(cart), "a.lua");
    wait_for_color(&mut stage, SWEETIE[1]);
    stage.press(Key::Enter);
    stage.wait_for_text("stdout", 0, "enter\n");
    stage.change_input(|input| input.held_keys = adit_engine::effect::Keys::bit("z").unwrap());
    stage.wait_for_text("stdout", 0, "enter\n1\n13\n17\n");
}

#[test]
#[ignore = "needs Xvfb, xdotool and PulseAudio"]
fn the_window_gives_a_cart_its_keys_and_mouse_and_plays_its_sound() {
    let folder = Folder::with_script(&format!(
        "function TIC() local x, y, left = mouse()
           cls(key(45) and key(64) and 2 or left and x == 30 and y == 100 and 3 or 1) {BEEP}
         end"
    ));
    let _server = sound_server(&folder);
    let stage = Stage::open(folder, "play a.lua --size 480x272");
    stage.wait_for_pixel(400, 250, SWEETIE[1]);
    hear(&stage.folder, |bin| bin == 20);
    stage.xdotool("keydown shift keydown 59");
    stage.wait_for_pixel(400, 250, SWEETIE[2]);
    stage.xdotool(&format!("keyup 59 keyup shift mousemove --window {} 61 201 mousedown 1", stage.window));
    stage.wait_for_pixel(400, 250, SWEETIE[3]);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_editor_completes_tic_80_s_words() {
    let stage = Stage::open(Folder::with_script("function TIC() cls(1) end\n"), "live a.lua --size 640x360");
    stage.wait_for_pixel(600, 200, SWEETIE[1]);
    stage.xdotool("key ctrl+End");
    stage.type_text("x=memc\t");
    stage.xdotool("key ctrl+s");
    eventually("the save", || stage.folder.read("a.lua").contains("x=memcpy").then_some(()));
}
