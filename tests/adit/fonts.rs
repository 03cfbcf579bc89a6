//! `font` and `measure`.

use crate::browser::chromium;
use crate::support::assets::FONT;
use crate::support::{Folder, Image, drawn, printed};

fn with_font() -> Folder {
    let folder = Folder::new();
    folder.write("f.ttf", FONT);
    folder
}

/// The left, top, right and bottom of all that is not black.
fn ink(image: &Image) -> [usize; 4] {
    let inked = (0..image.pixels.len()).filter(|&index| image.pixels[index] != 0);
    inked
        .map(|index| (index % image.width, index / image.width))
        .fold([usize::MAX, usize::MAX, 0, 0], |[left, top, right, bottom], (x, y)| {
            [left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1)]
        })
}

#[test]
fn text_is_kerned_and_lies_in_the_box_that_measure_gives() {
    let folder = with_font();
    let numbers = |body: &str| -> Vec<f64> {
        folder
            .try_draw(&format!("local f = font 'f.ttf' print({body})"))
            .ok()
            .stdout
            .split_whitespace()
            .map(|it| it.parse().unwrap())
            .collect()
    };
    // The font's table moves a T after an L by 190 of 1,000 units.
    let apart = numbers("measure('L', 100, f) + measure('T', 100, f) - measure('LT', 100, f)")[0];
    assert!((apart - 19.0).abs() < 1e-9, "{apart}");
    let [drawn_width, width, height] =
        numbers("text('HI\\nHTH', 0, 0, 0, 30, 'left', f), measure('HI\\nHTH', 30, f)")[..]
    else {
        panic!()
    };
    assert!(drawn_width == width && (height - 66.0).abs() < 1e-9, "{width} {height}");
    for (align, left) in [("left", 80.0), ("center", 80.0 - width / 2.0), ("right", 80.0 - width)] {
        let found = ink(&folder.draw(&format!("text('HI\\nHTH', 80, 10, 'white', 30, '{align}', font 'f.ttf')")));
        // A letter has a margin of 0.075 at its sides, and of 0.2 above and below.
        let expected = [left + 2.25, 16.0, left + width - 2.25, 70.0];
        assert!(
            found.iter().zip(expected).all(|(&found, expected)| (found as f64 - expected).abs() <= 1.0),
            "{align}: {found:?}"
        );
    }
}

#[test]
fn measure_agrees_with_monospaced_text_and_draws_nothing() {
    assert_eq!(printed("print(measure('abc') == text('abc', 0, 0), select(2, measure('a\\nb', 20)))"), "true\t50");
    assert_eq!(printed("size(64, 64) print(measure(1234))"), "32\t8");
    assert_eq!(drawn("measure 'abc'"), drawn(""));
    Folder::new().try_draw("measure('a', 9, 'f.ttf')").refused(&["font must be what font() returns"]);
}

#[test]
fn anything_else_as_the_seventh_argument_is_ignored() {
    for other in ["1", "'f.ttf'", "{}", "screen", "true"] {
        assert_eq!(drawn(&format!("text('a', 0, 0, 'red', 40, 'left', {other})")), drawn("text('a', 0, 0, 'red', 40)"));
    }
}

#[test]
fn a_missing_glyph_comes_from_the_built_in_fonts() {
    let folder = with_font();
    for (before, font) in [("", "font 'f.ttf'"), ("", "nil"), ("size(160, 90)", "nil")] {
        let body = |character: &str| format!("{before} text('{character}', 10, 10, 'white', 64, 'left', {font})");
        let star = folder.draw(&body("★"));
        let [left, top, right, bottom] = ink(&star);
        // It is solid in the middle, and empty between its feet and beside its tip.
        let middle = (left + right) / 2;
        assert_eq!(
            [star.at(middle, (top + bottom) / 2), star.at(middle, bottom - 1), star.at(left + 2, top + 2)],
            [0xffffff, 0, 0]
        );
        assert!(!folder.try_draw(&body("★é")).stderr.contains("warning"));
        assert!(folder.try_draw(&body("漢")).stderr.contains("the font has no '漢'"));
    }
}

#[test]
fn a_broken_font_gets_its_name_and_the_cause() {
    for (bytes, cause) in
        [(&b"hello, world"[..], "not a TTF or OTF"), (b"wOF2....", "WOFF"), (&FONT[..FONT.len() / 2], "cut off")]
    {
        let folder = Folder::new();
        folder.write("f.otf", bytes);
        folder.try_draw("font 'f.otf'").refused(&["f.otf: ", cause]);
    }
}

#[test]
#[ignore = "needs Chromium, and the fonts that .ci/run installs"]
fn widths_are_a_browser_s() {
    const TEXT: &str = "AVATAR To Wolf, office LT 1.5";
    let fonts = [
        "truetype/dejavu/DejaVuSerif.ttf",
        "truetype/liberation/LiberationSans-Regular.ttf",
        "opentype/urw-base35/P052-Italic.otf",
    ];
    for name in fonts {
        let folder = Folder::new();
        folder.write("f", std::fs::read(format!("/usr/share/fonts/{name}")).unwrap());
        let ours: f64 =
            folder.try_draw(&format!("print((measure('{TEXT}', 1000, font 'f')))")).ok().stdout.trim().parse().unwrap();
        let bytes = std::fs::read(folder.path("f")).unwrap();
        let page = format!(
            "<body><span style='font:1000px f;white-space:pre'>{TEXT}</span><script>
             document.fonts.add(new FontFace('f', new Uint8Array({bytes:?})))
             document.title = document.querySelector('span').getBoundingClientRect().width</script>"
        );
        let dom = chromium(&folder, &page, "--dump-dom");
        let theirs: f64 = dom.split("<title>").nth(1).unwrap().split('<').next().unwrap().parse().unwrap();
        assert!((ours / theirs - 1.0).abs() < 1e-3, "{name}: {ours} {theirs}");
    }
}
