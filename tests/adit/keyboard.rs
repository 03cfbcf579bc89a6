//! Layouts, dead keys and input methods. Keys are given by their codes, which are the same in every layout.

use crate::support::Folder;
use crate::support::stage::Stage;

const SCRIPT: &str = "function frame() cls(200) end\n--";
/// Caps Lock moves to the next layout.
const SWITCHING: &str = "-option grp:caps_toggle";
/// The codes of keys, by their place on the US keyboard.
const CODES: &str = "ctrl=37 shift=50 caps=66 altgr=108 less=94 menu=135 space=65 enter=36 back=22 end=115 numlock=77 \
    grave=49 1=10 2=11 7=16 8=17 0=19 equal=21 q=24 w=25 e=26 t=28 y=29 lbracket=34 rbracket=35 a=38 s=39 d=40 f=41 \
    semicolon=47 quote=48 z=52 x=53 c=54 b=56 m=58 slash=61 kp7=79 kp4=83 kp1=87 kpdot=91 kpenter=104";

fn code(name: &str) -> &'static str {
    CODES.split(' ').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('=')).expect(name)
}

fn tap(stage: &Stage, chords: &str) {
    for chord in chords.split(' ') {
        stage.tap(&chord.split('+').map(code).collect::<Vec<_>>().join("+"));
    }
}

fn set_layout(stage: &Stage, layout: &str) {
    // The server keeps a layout for each keyboard, and this makes ours the one that is set.
    tap(stage, "shift");
    stage.folder.tool("setxkbmap", &format!("-display {} {layout}", stage.display));
}

fn editor(method: &str) -> Stage {
    let folder = Folder::with_script(SCRIPT);
    let mut command = folder.command("live a.lua --manual --size 640x480");
    command.env("XMODIFIERS", method);
    let stage = Stage::open_with(folder, command, "us");
    stage.wait_for_pixel(630, 380, 200);
    stage
}

/// The file's last line, after these keys, of which the last must save.
#[track_caller]
fn typed(layout: &str, chords: &str) -> String {
    let stage = editor("");
    set_layout(&stage, layout);
    typed_in(&stage, chords)
}

#[track_caller]
fn typed_in(stage: &Stage, chords: &str) -> String {
    tap(stage, &format!("ctrl+end {chords}"));
    stage.wait_for_text("stderr", 0, "saved a.lua");
    stage.folder.read("a.lua").lines().last().unwrap().into()
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn shortcuts_follow_the_active_layout() {
    let layouts = format!("fr,us {SWITCHING}");
    assert_eq!(typed(&layouts, "caps ctrl+a a ctrl+s"), "a");
    assert_eq!(typed(&layouts, "ctrl+q a ctrl+s"), "q");
    assert_eq!(typed(&format!("us,de {SWITCHING}"), "caps x ctrl+y b ctrl+s"), "--b");
    assert_eq!(typed(&format!("us,us -variant ,dvorak {SWITCHING}"), "caps s ctrl+semicolon"), "--o");
    assert_eq!(typed("de", "x ctrl+shift+7 ctrl+s"), "x");
    assert_eq!(typed("us -option ctrl:nocaps", "x caps+s"), "--x");
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn a_layout_without_latin_letters_borrows_them() {
    for layout in ["ru,us", "ru"] {
        assert_eq!(typed(layout, "b ctrl+z a ctrl+slash ctrl+s"), "ф", "{layout}");
    }
    assert_eq!(typed(&format!("us,gr {SWITCHING}"), "caps semicolon a ctrl+s"), "--ά");
    assert_eq!(typed("ru,fr", "ctrl+q a ctrl+s"), "ф");
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn a_dead_key_loses_nothing() {
    assert_eq!(typed("de", "x grave t grave 2 grave shift+8 grave e grave shift+a ctrl+s"), "--x^t^2^(êÂ");
    assert_eq!(typed("de", "x grave back grave kp4 b end grave ctrl+s"), "--xb^^");
    assert_eq!(typed("us -variant intl", "shift+grave equal shift+quote t quote e ctrl+s"), "--~=\"té");
    assert_eq!(typed("cz", "shift+equal c ctrl+s"), "--č");
    assert_eq!(typed("us -option compose:menu", "menu s s x ctrl+s"), "--ßx");
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn the_keypad_and_neo_s_layer_move_the_cursor() {
    assert_eq!(typed("us", "kpenter a b kp4 x kp7 kpdot kp1 numlock kp4 kpdot ctrl+s"), "xb4.");
    // Neo has u, i, a and e on A, S, D and F, and s on H. Its fourth layer has Left on S, and Home on A.
    let stage = editor("");
    set_layout(&stage, "de -variant neo");
    tap(&stage, "ctrl+end d f less+s a less+a f");
    stage.tap("37+43");
    stage.wait_for_text("stderr", 0, "saved a.lua");
    assert_eq!(stage.folder.read("a.lua").lines().last(), Some("e--aue"));
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn the_effect_gets_the_keys_of_the_active_layout() {
    let names = ["1", "0", "a", "q", "left"];
    let tests: String =
        names.iter().zip(0..).map(|(name, bit)| format!("(key '{name}' and 1 << {bit} or 0) + ")).collect();
    let stage =
        Stage::open(Folder::with_script(&format!("function frame() cls({tests}256) end")), "play a.lua --size 64x48");
    let holds = |place: &str, name: &str, between: &str| {
        stage.move_key(code(place).parse().unwrap(), true);
        stage.wait_for_pixel(9, 9, 256 + (1 << names.iter().position(|it| *it == name).unwrap()));
        tap(&stage, between);
        stage.move_key(code(place).parse().unwrap(), false);
        stage.wait_for_pixel(9, 9, 256);
    };
    stage.wait_for_pixel(9, 9, 256);
    set_layout(&stage, &format!("fr,us,ru {SWITCHING}"));
    for (place, name) in [("1", "1"), ("0", "0"), ("kp4", "left")] {
        holds(place, name, "shift");
    }
    // Each is let go in the next layout.
    for name in ["a", "q", "a"] {
        holds("q", name, "caps");
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn an_input_method_that_is_not_running_is_done_without() {
    let stage = editor("@im=ibus");
    set_layout(&stage, "de");
    assert_eq!(typed_in(&stage, "semicolon grave e ctrl+s"), "--öê");
}
