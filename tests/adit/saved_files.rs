//! A script draws the same picture however it was saved.

use crate::support::Folder;

const MAIN: &str = "-- café\nlocal part = require 'part'\nfunction frame()\n  tunnel { shape = 'mine' }\n  text([[a\nb]] .. part, 0, 0)\nend\n";
const PART: &str = "-- naïve\nreturn 'c'\n";
const SHAPE: &str = "return function(j)\n  return 1 + j % 2 -- déjà\nend\n";

type Saver = fn(&str) -> Vec<u8>;

pub const SAVERS: [(&str, Saver); 9] = [
    ("BOM", |text| format!("\u{feff}{text}").into()),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("CR", |text| text.replace('\n', "\r").into()),
    ("UTF-16 LE", |text| {
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
    }),
    ("UTF-16 BE", |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect()),
    ("Windows-1252", |text| text.chars().map(|c| c as u8).collect()),
    ("#!", |text| text.replacen("-- café", "#!/usr/bin/env adit", 1).into()),
    ("BOM and #!", |text| text.replacen("-- café", "\u{feff}#!/usr/bin/env adit", 1).into()),
    ("no last newline", |text| text.trim_end().into()),
];

fn project(save: Saver, [main, part, shape]: [&str; 3]) -> Folder {
    let folder = Folder::new();
    for (name, text) in [(main, MAIN), (part, PART), (shape, SHAPE)] {
        folder.write(name, save(text));
    }
    folder
}

const NAMES: [&str; 3] = ["a.lua", "part.lua", "shapeshifters/mine.lua"];

#[test]
fn encodings_and_line_ends_change_neither_the_picture_nor_the_line() {
    let clean = project(|text| text.into(), NAMES).render("a.lua");
    for (name, save) in SAVERS {
        let folder = project(save, NAMES);
        assert_eq!(folder.render("a.lua"), clean, "{name}");
        folder.write("a.lua", save(&MAIN.replace("'mine'", "'nothing'")));
        folder.try_render("a.lua").refused(&["a.lua:4: ", "4 | tunnel { shape = 'nothing' }"]);
    }
}

#[test]
fn letter_case_spaces_and_accents_in_names_change_nothing() {
    let odd =
        project(|text| text.into(), ["Mes démos/A.LUA", "Mes démos/Part.Lua", "Mes démos/ShapeShifters/MINE.LUA"]);
    assert_eq!(odd.render("Mes~démos/A.LUA"), project(|text| text.into(), NAMES).render("a.lua"));
}

#[test]
fn drawn_text_in_an_unknown_encoding_names_the_cause() {
    let folder = Folder::new();
    folder.write("a.lua", b"function frame() text('caf\xe9', 0, 0) end");
    assert!(folder.try_render("a.lua").ok().stderr.contains("a.lua:1: text: this is not UTF-8"));
}
