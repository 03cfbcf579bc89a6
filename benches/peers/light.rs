//! `bloom` and `blur` against a plain `blit` of the screen.

use crate::support::Folder;
use crate::{by_turns, frame_time, row};

/// It is drawn once. Each frame then starts from the last, as a blit of the screen does.
const START: &str = "tunnel { lights = 'rings', gate = true }";

pub fn rows() {
    let folder = Folder::new();
    folder.write("blit.lua", format!("{START} function frame() blit(screen) end"));
    let calls = [
        "bloom { radius = 2 }",
        "bloom { radius = 15 }",
        "bloom {}",
        "bloom { radius = 1000 }",
        "blur(2.9)",
        "blur(7.9)",
        "blur(100)",
    ];
    for call in calls {
        folder.write("a.lua", format!("{START} function frame() {call} end"));
        let (ours, theirs) = by_turns(|| frame_time(&folder, "a.lua", 2), || frame_time(&folder, "blit.lua", 2));
        row(&format!("`{call}`"), 2, ours, "`blit(screen)`", theirs);
    }
}
