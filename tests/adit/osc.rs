//! OSC's patterns and bundles, on the stage.

use std::net::UdpSocket;

use crate::support::Folder;
use crate::support::stage::Stage;

#[test]
#[ignore = "needs Xvfb, xdotool and oscsend"]
fn a_pattern_turns_several_knobs_and_a_bundle_outlives_a_bad_element() {
    let folder = Folder::with_script(
        "local function level(name) return floor(param(name, 1, 0, 200)) end
         function frame() cls(level 'light1' << 16 | level 'light2' << 8 | level 'fog') end",
    );
    let stage = Stage::open(folder, "play a.lua --size 640x480 --osc 0");
    stage.wait_for_pixel(9, 470, 0x010101);
    let said = stage.folder.read("stderr");
    let port = said.split_once("OSC at 127.0.0.1:").unwrap().1.lines().next().unwrap();
    let send = |message: &str| stage.folder.tool("oscsend", &format!("127.0.0.1 {port} {message}"));
    for (message, color) in [
        ("/light? i 2", 0x020201),
        ("/light[!1] S 3", 0x020301),
        ("/unit/{fog,light1} f 0.5", 0x640364),
        ("/* h 4", 0x040404),
    ] {
        send(message);
        stage.wait_for_pixel(9, 470, color);
    }
    send("/x* i 1");
    stage.wait_for_text("stderr", 0, "no parameter matches /x*");

    let mut bundle = b"#bundle\0\0\0\0\0\0\0\0\x01".to_vec();
    let message = |text: &str| stage.folder.tool("oscsend", &format!("- {text}"));
    for element in [message("/light1 i 5"), b"junk".into(), message("/light2 m 00903c40"), message("/fog iS 6 x")] {
        bundle.extend((element.len() as u32).to_be_bytes());
        bundle.extend(element);
    }
    UdpSocket::bind("127.0.0.1:0").unwrap().send_to(&bundle, format!("127.0.0.1:{port}")).unwrap();
    stage.wait_for_pixel(9, 470, 0x050406);
    stage.wait_for_text("stderr", 0, "malformed");
}
