//! Carts as TIC-80, its packers and editors write them.

use miniz_oxide::deflate::compress_to_vec_zlib;

use crate::carts::SWEETIE;
use crate::support::{Folder, Outcome};

const CODE: &str = "function TIC() cls(2) spr(1, 0, 0) sync(4, 1) trace(mget(1, 2) .. ' ' .. peek(0xffe4 + 17)) end";

fn chunk(kind: u8, bank: u8, bytes: &[u8]) -> Vec<u8> {
    [&[kind | bank << 5], &(bytes.len() as u16).to_le_bytes()[..], &[0], bytes].concat()
}

fn open(name: &str, bytes: impl AsRef<[u8]>) -> (Folder, Outcome) {
    let folder = Folder::new();
    folder.write(name, bytes);
    let outcome = folder.try_render(&format!("{name} --size 240x136"));
    (folder, outcome)
}

/// Its first two pixels, the colour behind them, and what it traces.
fn shown(name: &str, bytes: impl AsRef<[u8]>) -> ([u32; 3], String) {
    let (folder, outcome) = open(name, bytes);
    let traced = outcome.ok().stdout;
    let picture = crate::support::Image::open(&folder.path("out.png"));
    ([picture.at(0, 0), picture.at(1, 0), picture.at(99, 99)], traced)
}

#[test]
fn a_project_and_a_binary_cart_hold_the_same() {
    let project = format!(
        "-- title: Test\n-- <3 to all\n{CODE}\n\n-- <TILES>\n-- 001:12\n-- </TILES>\n\n-- <MAP1>\n-- 002:00a1\n-- </MAP1>\n\n\
         -- <WAVES>\n-- 001:0070\n-- </WAVES>\n\n-- <PALETTE>\n-- 000:000000102030405060\n-- </PALETTE>\n"
    );
    let expected = ([0x102030, 0x405060, 0x405060], "26 7\n".to_owned());
    let utf16: Vec<u8> = "\u{feff}".encode_utf16().chain(project.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for saved in
        [project.clone().into(), project.replace('\n', "\r\n").into(), format!("\u{feff}{project}").into(), utf16]
    {
        assert_eq!(shown("a.lua", saved), expected);
    }
    let (start, end) = CODE.split_at(20);
    let chunks = [
        chunk(5, 0, end.as_bytes()),
        chunk(5, 1, start.as_bytes()),
        chunk(1, 0, &[&[0; 32][..], &[0x21]].concat()),
        chunk(4, 1, &[&[0; 481][..], &[26]].concat()),
        chunk(10, 0, &[&[0; 17][..], &[7]].concat()),
        chunk(12, 0, &[0, 0, 0, 0x10, 0x20, 0x30, 0x40, 0x50, 0x60]),
    ];
    assert_eq!(shown("A.TIC", chunks.concat()), expected);
}

#[test]
fn a_packer_may_leave_out_the_checksum_and_most_of_the_last_header() {
    let stream = compress_to_vec_zlib(CODE.as_bytes(), 9);
    let packed = chunk(16, 0, &stream[..stream.len() - 4]);
    let with_defaults = ([SWEETIE[0], SWEETIE[0], SWEETIE[2]], "0 50\n".to_owned());
    assert_eq!(shown("a.tic", [&packed[..], &[17]].concat()), with_defaults);
    assert_eq!(shown("a.tic", [chunk(17, 0, &[]), chunk(16, 0, &stream)].concat()), with_defaults);
    assert_eq!(shown("a.lua", CODE), with_defaults);
    assert_eq!(shown("a.tic", packed), ([0x140c1c, 0x140c1c, 0x30346d], "0 0\n".to_owned()));
}

#[test]
fn bytes_that_are_no_utf_8_stay_as_they_are() {
    assert_eq!(shown("a.lua", b"function TIC() trace(('\xe9\x80'):byte(1) + #'\xe9\x80') end").1, "235\n");
}

#[test]
fn a_cart_that_cannot_run_is_refused_by_name() {
    let code = chunk(5, 0, CODE.as_bytes());
    let stream = compress_to_vec_zlib(CODE.as_bytes(), 9);
    for (bytes, cause) in [
        ([code.clone(), chunk(20, 0, &[12])].concat(), "JavaScript"),
        (chunk(5, 0, b";; script: fennel\n(fn _G.TIC [])"), "Fennel"),
        (code[..30].to_vec(), "cut off"),
        (chunk(16, 0, &stream[..20]), "cut off"),
        (chunk(16, 0, b"x\xda\xff\xff\xff"), "does not unpack"),
        (chunk(16, 0, &compress_to_vec_zlib(&vec![b' '; 20 << 20], 6)), "limited to 512 KiB"),
        (chunk(17, 0, &[]), "no code"),
        (Vec::new(), "no code"),
        (CODE.into(), "end in .lua"),
        (b"\x89PNG\r\n".into(), "PNG cart"),
    ] {
        open("a.tic", bytes).1.refused(&["a.tic: ", cause]);
    }
    open("a.js", "// script: js\nfunction TIC(){}").1.refused(&["JavaScript"]);
    open("a.py", "# script:  python\ndef TIC(): pass").1.refused(&["Python"]);
    open("a.png", b"\x89PNG\r\n").1.refused(&["PNG cart"]);
    open("a.lua", format!("{CODE}\n-- <TILES>\n-- 000:11")).1.refused(&["cut off"]);
    open("a.lua", "-- script: moon\nexport TIC=->").1.refused(&["MoonScript"]);
    for row in ["-- 000:1g", "-- 256:11", "-- 000:123", "x = 1"] {
        open("a.lua", format!("{CODE}\n-- <TILES>\n{row}\n-- </TILES>")).1.refused(&["a.lua:3: ", "<TILES>"]);
    }
}
