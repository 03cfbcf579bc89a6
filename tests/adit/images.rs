//! `image`, and drawing parts of pictures.

use png::{BitDepth, ColorType};

use crate::support::assets::{PHOTO, png, png_with};
use crate::support::headless::Headless;
use crate::support::{Folder, Image};

fn with_picture(name: &str, bytes: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new();
    folder.write(name, bytes);
    folder
}

/// Each pixel's premultiplied levels.
fn levels(bytes: &[u8]) -> String {
    let body = "local it = image 'p'
                for y = 0, it.h - 1 do for x = 0, it.w - 1 do
                  local r, g, b, a = sample(it, x, y)
                  print(('%02x%02x%02x%02x'):format(floor(r * 255.5), floor(g * 255.5), floor(b * 255.5), floor(a * 255.5)))
                end end";
    with_picture("p", bytes).try_draw(body).ok().stdout.trim().replace('\n', " ")
}

#[test]
fn every_kind_of_png_gives_its_colours() {
    let cases: [(_, _, &[u8], &[u8], _); 9] = [
        (ColorType::Grayscale, BitDepth::One, &[0b1000_0000], &[], "ffffffff 000000ff"),
        (ColorType::Grayscale, BitDepth::Four, &[0x3c], &[0, 3], "00000000 ccccccff"),
        (ColorType::Grayscale, BitDepth::Sixteen, &[0x12, 0x12, 0xfe, 0xfe], &[], "121212ff fefefeff"),
        (ColorType::GrayscaleAlpha, BitDepth::Eight, &[200, 255, 255, 51], &[], "c8c8c8ff 33333333"),
        (ColorType::Indexed, BitDepth::Two, &[0b0100_0000], &[], "0000ffff ff8000ff"),
        (ColorType::Indexed, BitDepth::Eight, &[0, 1], &[51], "331a0033 0000ffff"),
        (ColorType::Rgb, BitDepth::Eight, &[1, 2, 3, 4, 5, 6], &[0, 4, 0, 5, 0, 6], "010203ff 00000000"),
        (ColorType::Rgba, BitDepth::Eight, &[255, 100, 0, 51, 9, 9, 9, 0], &[], "33140033 00000000"),
        (
            ColorType::Rgba,
            BitDepth::Sixteen,
            &[1, 1, 2, 2, 3, 3, 255, 255, 255, 255, 0, 0, 0, 0, 51, 51],
            &[],
            "010203ff 33000033",
        ),
    ];
    for (color, depth, data, transparency, expected) in cases {
        let bytes = png_with([2, 1], data, |encoder| {
            encoder.set_color(color);
            encoder.set_depth(depth);
            if color == ColorType::Indexed {
                encoder.set_palette(&[255, 128, 0, 0, 0, 255][..]);
            }
            if !transparency.is_empty() {
                encoder.set_trns(transparency.to_vec());
            }
        });
        assert_eq!(levels(&bytes), expected, "{color:?} {depth:?}");
    }
}

fn gif() -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = gif::Encoder::new(&mut bytes, 3, 2, &[255, 0, 0, 0, 255, 0]).unwrap();
    for indices in [[0, 1], [1, 0]] {
        let frame = gif::Frame::from_indexed_pixels(2, 1, indices, Some(1));
        encoder.write_frame(&gif::Frame { left: 1, top: 1, ..frame }).unwrap();
    }
    drop(encoder);
    bytes
}

#[test]
fn a_gif_is_its_first_frame_in_its_place() {
    assert_eq!(levels(&gif()), "00000000 00000000 00000000 00000000 ff0000ff 00000000");
}

fn with_orientation(jpeg: &[u8], orientation: u8) -> Vec<u8> {
    let exif = [&b"Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"[..], &[orientation], &[0; 6]].concat();
    [&jpeg[..2], &[0xff, 0xe1, 0, exif.len() as u8 + 2], &exif, &jpeg[2..]].concat()
}

#[test]
fn a_photo_is_turned_upright() {
    let folder = with_picture("stored.jpg", PHOTO);
    // What EXIF says a viewer must do.
    let turns = [
        "",
        "scale = {-1, 1}",
        "angle = pi",
        "scale = {1, -1}",
        "scale = {1, -1}, angle = pi / 2",
        "angle = pi / 2",
        "scale = {-1, 1}, angle = pi / 2",
        "angle = -pi / 2",
    ];
    for (orientation, turn) in (1..).zip(turns) {
        folder.write("p.jpg", with_orientation(PHOTO, orientation));
        let expected = folder.draw(&format!("blit(image 'stored.jpg', {{ {turn} }})"));
        assert_eq!(folder.draw("blit(image 'p.jpg')"), expected, "{orientation}");
        assert_eq!(expected == folder.draw("blit(image 'stored.jpg')"), orientation == 1);
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn pictures_are_read_as_ffmpeg_reads_them() {
    let folder = Folder::new();
    folder.render("plasma --size 160x90");
    std::fs::rename(folder.path("out.png"), folder.path("source.png")).unwrap();
    // Decoders are free to choose how they enlarge halved colours.
    let formats = [
        ("jpg", "yuvj420p", 16),
        ("jpg", "yuvj444p", 3),
        ("png", "pal8", 0),
        ("png", "gray16be", 1),
        ("png", "rgb48be", 1),
        ("gif", "rgb8", 0),
    ];
    for (ending, format, most) in formats {
        folder.tool("ffmpeg", &format!("-v error -y -i source.png -q:v 2 -pix_fmt {format} p.{ending}"));
        folder.tool("ffmpeg", &format!("-v error -y -i p.{ending} -sws_flags bicubic+accurate_rnd+full_chroma_int -sws_dither none -pix_fmt rgb24 theirs.png"));
        let gap = folder.draw(&format!("blit(image 'p.{ending}')")).gap_to(&Image::open(&folder.path("theirs.png")));
        assert!(gap <= most, "{format}: {gap}");
    }
}

#[test]
fn a_part_is_drawn_with_nothing_of_its_neighbours() {
    let folder =
        with_picture("sheet.png", png(48, 16, |x, y| if (16..32).contains(&x) { y << 12 | x << 3 } else { 0xff0000 }));
    folder.write("alone.png", png(16, 16, |x, y| y << 12 | (x + 16) << 3));
    for settings in ["", "scale = 3.3, angle = 0.4", "wrap = 'repeat', scale = 1.5", "scale = 0.2", "wrap = 'clamp'"] {
        let part = folder.draw(&format!("blit(image 'sheet.png', {{ from = {{ 16, 0, 16, 16 }}, {settings} }})"));
        assert_eq!(part, folder.draw(&format!("blit(image 'alone.png', {{ {settings} }})")), "{settings}");
    }
    let past_the_edge = folder.draw("blit(image 'alone.png', { from = { x = 8, y = 0, w = 16, h = 16 } })");
    assert_eq!([past_the_edge.at(72, 38), past_the_edge.at(79, 38), past_the_edge.at(80, 38)], [0x10c0, 0x10f8, 0]);
    assert_eq!(
        folder.draw("blit(image 'alone.png', { from = { 99, 0, 5, 5 } }) blit(screen, { from = { 1.5, 0, -1, 5 } })"),
        folder.draw("")
    );
    folder.try_draw("blit(screen, { from = { 1, 2 } })").refused(&["from must hold four numbers"]);
}

#[test]
fn a_shrunken_picture_is_the_mean_of_its_pixels() {
    let folder = with_picture("p.png", png(801, 601, |x, y| (x + y) % 2 * 0xffffff));
    let shrunk = folder.draw("blit(image 'p.png', { scale = 0.21, angle = 0.01 })");
    assert_eq!(shrunk.count(|[level, ..]| level.abs_diff(128) <= 1), 160 * 90);
}

#[test]
fn painting_on_an_image_changes_no_other_and_shade_reads_one_compiled() {
    let folder = with_picture("p.png", png(160, 90, |x, y| x << 16 | y));
    let plain = folder.draw("blit(image 'p.png')");
    assert_eq!(plain.at(7, 9), 0x070009);
    let painted = "local a, b = image 'p.png', image 'P.PNG' paint(a, function() pix(1, 1, 'lime') end)";
    for other in ["b", "image 'p.png'"] {
        assert_eq!(folder.draw(&format!("{painted} blit({other})")), plain);
    }
    let with_dot = folder.draw(&format!("{painted} blit(a)"));
    assert_eq!([with_dot.at(1, 1), with_dot.at(7, 9)], [0x00ff00, 0x070009]);
    let shading = "local it = image 'p.png' shade(function(x, y) return sample(it, x, y) end)";
    assert!(folder.draw(shading) == plain && !folder.try_draw(shading).stderr.contains("slowly"));
}

#[test]
fn a_broken_picture_gets_its_name_and_the_cause() {
    let good = png(64, 64, |x, y| x * y * 9973);
    let mut flipped = good.clone();
    flipped[100] ^= 1;
    let cases: [(&[u8], &str); 7] = [
        (b"", "empty"),
        (b"hello", "not a PNG, JPEG or GIF"),
        (b"RIFF....WEBPVP8 ", "this is WebP"),
        (&good[..good.len() / 2], "cut off"),
        (&flipped, "damaged"),
        (&PHOTO[..PHOTO.len() / 2], "cut off"),
        (&gif()[..36], "cut off"),
    ];
    for (bytes, cause) in cases {
        with_picture("art/p.png", bytes).try_draw("image 'art/p.png'").refused(&["drawn.lua:1", "art/p.png: ", cause]);
    }
    with_picture("logo.png", &good)
        .try_draw("image 'lgo.png'")
        .refused(&["lgo.png: no such file; did you mean 'logo.png'?"]);
}

#[test]
fn no_cut_or_changed_byte_of_a_file_crashes_its_reader() {
    let small_png = png(5, 4, |x, y| x * y * 99_991);
    let font = crate::support::assets::FONT;
    let square = crate::support::assets::SQUARE.as_bytes();
    let uses = [
        ("image", &small_png[..]),
        ("image", &gif()),
        ("image", &with_orientation(PHOTO, 6)[..3000]),
        ("font", font),
        ("mesh", square),
    ];
    for (reader, good) in uses {
        let folder = Folder::new();
        for case in 0..200 {
            let mut bytes = good.to_vec();
            let place = case * 7919 % bytes.len().min(1500);
            if case % 4 == 0 {
                bytes.truncate(place)
            } else {
                bytes[place] = [0, 0xff, b'9'][case % 3]
            }
            folder.write(&case.to_string(), bytes);
        }
        folder.write(
            "a.lua",
            format!(
                "local uses = {{ image = blit, font = function(it) text('LT ★ 123', 0, 0, 0, 20, 'left', it) end,
                                mesh = function(it) space({{ pose = pose {{ at = {{ 0, 0, -4 }} }} }}, function() solid(it) end) end }}
                 function frame(time) local ok, it = pcall({reader}, tostring(floor(time * 60 + 0.5))) if ok then uses.{reader}(it) end end"
            ),
        );
        folder.try_render("a.lua --frame 199 --memory 40").ok();
    }
}

#[test]
fn a_picture_that_is_too_large_is_refused_from_its_header() {
    let header_of = |side| {
        let mut bytes = Vec::new();
        drop(png::Encoder::new(&mut bytes, side, side).write_header().unwrap());
        bytes
    };
    with_picture("p", header_of(60_000)).try_draw("image 'p'").refused(&["60000x60000", "16384"]);
    with_picture("p", header_of(16_000)).try_draw("image 'p'").refused(&["16000x16000", "memory limit"]);
    let folder = with_picture("p", "");
    std::fs::File::options().write(true).open(folder.path("p")).unwrap().set_len(1 << 36).unwrap();
    folder.try_draw("image 'p'").refused(&["limit of 64 MiB"]);
}

#[test]
fn pictures_count_towards_the_memory_while_they_are_held() {
    let folder = Folder::new();
    (1..=6).for_each(|number| folder.write(&format!("{number}.png"), png(1000, 750, |_, _| number)));
    let run = |body: &str| {
        folder.write("a.lua", format!("kept = {{}} function frame() for i = 1, 6 do {body} end end"));
        folder.try_render("a.lua --memory 16")
    };
    run("blit(image(i .. '.png'))").ok();
    run("kept[i] = image '1.png'").ok();
    run("kept[i] = image(i .. '.png')").refused(&["5.png", "memory limit"]);
    run("kept[i] = image '1.png' paint(kept[i], cls)").refused(&["memory limit"]);
    run("kept[min(i, 3)] = image(min(i, 3) .. '.png') kept.text = i == 6 and ('x'):rep(3 << 20)")
        .refused(&["memory limit"]);
}

#[test]
fn files_stay_under_the_script_s_folder() {
    let folder = with_picture("secret.png", png(1, 1, |_, _| 0));
    folder.write("demo/keep", "");
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path("secret.png"), folder.path("demo/link.png")).unwrap();
    for reader in ["image", "font", "mesh"] {
        let absolute = folder.path("secret.png").display().to_string();
        for (path, cause) in [
            ("../secret.png", "under the script's folder"),
            (&absolute, "under the script's folder"),
            #[cfg(unix)]
            ("link.png", "outside"),
        ] {
            folder.write("demo/a.lua", format!("function frame() {reader} [[{path}]] end"));
            folder.try_render("demo/a.lua").refused(&[cause]);
        }
    }
}

#[test]
fn a_saved_picture_is_shown_and_a_broken_one_leaves_the_last() {
    let folder = Folder::with_script("local it = image 'p.png' function frame() blit(it, { wrap = 'clamp' }) end");
    folder.write("p.png", png(1, 1, |_, _| 0xff0000));
    let mut stage = Headless::play(folder, "a.lua");
    stage.run(1);
    stage.save("p.png", "half saved");
    stage.wait_for_text("stderr", 0, "p.png: this is not");
    assert_eq!(stage.pixel(630, 200), 0xff0000);
    stage.save("p.png", png(1, 1, |_, _| 0x0000ff));
    stage.run_until("the new picture", |stage| stage.pixel(630, 200) == 0x0000ff);
}

#[test]
fn render_does_not_write_over_a_picture_that_it_reads() {
    let folder = Folder::with_script("function frame() blit(image 'f1.png') end");
    let picture = png(1, 1, |_, _| 7);
    folder.write("f1.png", &picture);
    for flags in ["-o ./f1.png", "--to 0.1 -o f%d.png"] {
        folder.run(&format!("render a.lua {flags}")).refused(&["f1.png", "reads this file"]);
    }
    assert!(std::fs::read(folder.path("f1.png")).unwrap() == picture && folder.names(".").len() == 2);
}

#[test]
fn a_name_is_found_however_its_accents_are_written_and_a_near_one_is_suggested() {
    let folder = Folder::new();
    folder.write("gfx/e\u{301}te\u{301}.png", png(1, 1, |_, _| 7));
    let with = |name: &str| {
        folder.write("a.lua", format!("function frame() image '{name}' end"));
        folder.try_render("a.lua")
    };
    with("gfx/Été.png").ok();
    with("été.png").refused(&["did you mean 'gfx/été.png'?"]);
}
