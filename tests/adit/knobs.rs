//! Knobs: the panel, OSC and the knob file.

use std::net::UdpSocket;

use crate::support::Folder;
use crate::support::stage::Stage;

const COLOR: &str = "function frame() cls(floor(param('red', 10, 0, 200)) << 16 | floor(param('blue', 0, 0, 100))) end";

#[test]
fn render_uses_saved_knobs_until_a_flag_or_a_new_default_overrides_them() {
    let folder = Folder::with_script(COLOR);
    let saved = "version = 1\n\n[knobs]\nred = { value = 32.0, default = 10.0 }\nblue = 7\n";
    let utf16: Vec<u8> = "\u{feff}".encode_utf16().chain(saved.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for bytes in [saved.into(), format!("\u{feff}\n{saved}").replace('\n', "\r\n").into_bytes(), utf16] {
        folder.write("a.knobs.toml", bytes);
        assert_eq!(folder.render("a.lua").pixels[0], 0x200007);
    }
    assert_eq!(folder.render("a.lua --param blue=9").pixels[0], 0x200009);
    folder.write("a.lua", COLOR.replace("10, 0", "17, 0"));
    assert_eq!(folder.render("a.lua").pixels[0], 0x110007);
    for (text, words) in
        [("version = 3", "later adit"), ("[knobs]\nred = [", "a.knobs.toml:2"), ("knobs.red = []", "'red'")]
    {
        folder.write("a.knobs.toml", text);
        folder.try_render("a.lua").refused(&[words]);
    }
}

#[test]
fn a_misspelt_knob_in_the_file_is_reported_once_and_the_others_count() {
    let folder = Folder::with_script(&format!("{COLOR} function later() text('Red', 0, param('late', 0)) end"));
    folder.write("a.knobs.toml", "[knobs]\nRed = 32\nbleu = { value = 1, default = 0 }\nblue = 7\nlate = 1\n");
    let said = folder.try_render("a.lua --frame 3").ok().stderr;
    let warning = |name, meant| {
        format!("warning: a.knobs.toml: the effect has not asked for a parameter '{name}'; did you mean '{meant}'?")
    };
    let warnings: Vec<&str> = said.lines().filter(|line| line.starts_with("warning")).collect();
    assert_eq!(warnings, [warning("Red", "red"), warning("bleu", "blue")]);
    assert_eq!(folder.render("a.lua").pixels[0], 0x0a0007);

    folder.write("a.lua", "function frame() tunnel { layers = param('red', 0) } end");
    assert_eq!(folder.run("export a.lua --js1k --size 64x36 -o a.js").ok().stderr.matches("'Red'").count(), 1);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn saving_keeps_comments_and_what_was_mended_while_the_stage_ran() {
    let folder = Folder::with_script(COLOR);
    let file = |red: &str, name: &str| {
        format!("# for the big screen\r\n[knobs]\r\n{red}{name} = {{ value = 7, default = 0 }} # night\r\n")
    };
    folder.write("a.knobs.toml", file("red = 30\r\n", "bleu"));
    let stage = Stage::open(folder, "play a.lua --size 640x480");
    stage.wait_for_text("stderr", 0, "'bleu'; did you mean 'blue'?");
    stage.save("a.knobs.toml", file("red = 30\r\n", "blue"));
    for (key, red) in [("Right", "red = { value = 40.0, default = 10.0 }\r\n"), ("Home", "")] {
        let said = stage.folder.read("stderr").len();
        stage.xdotool(&format!("key F10 ctrl+{key} F10 ctrl+k"));
        stage.wait_for_text("stderr", said, "wrote a.knobs.toml");
        assert_eq!(stage.folder.read("a.knobs.toml"), file(red, "blue"));
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn keys_and_the_mouse_turn_knobs_and_save_them() {
    let stage = Stage::open(Folder::with_script(COLOR), "play a.lua --size 640x480");
    stage.wait_for_pixel(9, 470, 0x0a0000);
    stage.xdotool("key F10 ctrl+Right ctrl+Down ctrl+Right ctrl+Right ctrl+Right ctrl+Left");
    stage.wait_for_pixel(9, 470, 0x140002);
    stage.xdotool(&format!(
        "mousemove --window {0} 500 20 mousedown 1 mousemove --window {0} 639 90 sleep 0.2 mouseup 1",
        stage.window
    ));
    stage.wait_for_pixel(9, 470, 0xc80002);
    stage.xdotool("key ctrl+k");
    stage.wait_for_text("stderr", 0, "wrote a.knobs.toml");
    assert_eq!(stage.folder.render("a.lua").pixels[0], 0xc80002);
    stage.xdotool("key ctrl+Home");
    stage.wait_for_pixel(9, 470, 0x0a0002);
}

#[test]
#[ignore = "needs Xvfb, xdotool and oscsend"]
fn osc_turns_knobs_and_bad_packets_give_messages() {
    let stage = Stage::open(Folder::with_script(COLOR), "play a.lua --size 640x480 --osc 0");
    stage.wait_for_pixel(9, 470, 0x0a0000);
    let said = stage.folder.read("stderr");
    let port = said.split_once("OSC at 127.0.0.1:").unwrap().1.lines().next().unwrap();
    let send = |message: &str| stage.folder.tool("oscsend", &format!("127.0.0.1 {port} {message}"));
    for (message, words) in [("/rad f 1", "'red'"), ("/red f nan", "finite"), ("/red s much", "much")] {
        send(message);
        stage.wait_for_text("stderr", 0, words);
    }
    UdpSocket::bind("127.0.0.1:0").unwrap().send_to(b"/red\0\0\0\0,f\0\0\x01", format!("127.0.0.1:{port}")).unwrap();
    stage.wait_for_text("stderr", 0, "malformed");
    for (message, color) in [("/red f 32", 0x200000), ("/blue i 999", 0x200064), ("/unit/red d 0.5", 0x640064)] {
        send(message);
        stage.wait_for_pixel(9, 470, color);
    }
}
