//! `blur` and `bloom`, against a Gaussian that is worked out pixel by pixel.

use crate::support::{Folder, Image, channels, drawn};

const SHAPES: &str = "cls(0x102030) circ(W / 2, H / 2, H / 6, 'orange') rect(W / 3, H / 3, 5, H / 3, 'white') \
                      text('light', W / 2, H / 2, 'cyan', H / 8)";

type Levels = Vec<[f64; 3]>;

fn levels(image: &Image) -> Levels {
    image.pixels.iter().map(|&pixel| channels(pixel).map(f64::from)).collect()
}

/// Beyond an edge, the edge repeats.
fn gaussian(levels: &Levels, width: usize, deviation: f64) -> Levels {
    let reach = (deviation * 4.0).ceil() as isize;
    let weights: Vec<f64> = (-reach..=reach).map(|step| (-0.5 * (step as f64 / deviation).powi(2)).exp()).collect();
    let total: f64 = weights.iter().sum();
    let pass = |levels: &Levels, stride: usize, count: usize| -> Levels {
        let blurred = |index: usize, channel: usize| {
            let place = index / stride % count;
            let at = |step| {
                levels[index - place * stride + place.saturating_add_signed(step).min(count - 1) * stride][channel]
            };
            (-reach..).zip(&weights).map(|(step, weight)| at(step) * weight).sum::<f64>() / total
        };
        (0..levels.len()).map(|index| [0, 1, 2].map(|channel| blurred(index, channel))).collect()
    };
    pass(&pass(levels, 1, width), width, levels.len() / width)
}

fn gap(found: &Image, expected: &Levels) -> f64 {
    levels(found).as_flattened().iter().zip(expected.as_flattened()).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

fn picture(body: &str, size: &str) -> Image {
    Folder::with_script(&format!("function frame() {SHAPES} {body} end")).render(&format!("a.lua --size {size}"))
}

#[test]
fn blur_is_a_gaussian_at_any_radius() {
    let sharp = picture("", "203x151");
    for (radius, most) in
        [(0.4, 1.0), (1.0, 1.0), (2.9, 1.0), (3.0, 4.0), (7.9, 2.0), (8.0, 3.0), (17.0, 2.0), (40.0, 2.0)]
    {
        let gap = gap(&picture(&format!("blur({radius})"), "203x151"), &gaussian(&levels(&sharp), 203, radius));
        assert!(gap <= most, "{radius}: {gap}");
    }
}

#[test]
fn bloom_screens_three_gaussians_of_what_is_bright() {
    // These are worked out whole, at a half and at a quarter.
    for (size, radius, most) in [("203x151", 12.0, 4.0), ("481x301", 27.0, 4.0), ("963x541", 45.0, 6.0)] {
        let sharp = picture("", size);
        let bright = |pixel: &[f64; 3]| {
            pixel.map(|level| level * ((pixel[0].max(pixel[1]).max(pixel[2]) - 127.0) / 128.0).max(0.0))
        };
        let bright: Levels = levels(&sharp).iter().map(bright).collect();
        let [core, halo, haze] = [9.0, 3.0, 1.0].map(|part| gaussian(&bright, sharp.width, radius / part));
        let mut expected = levels(&sharp);
        for (index, level) in expected.as_flattened_mut().iter_mut().enumerate() {
            let glow =
                0.3 * core.as_flattened()[index] + 0.3 * halo.as_flattened()[index] + 0.4 * haze.as_flattened()[index];
            *level += (255.0 - *level) * (glow * 1.5 / 255.0).min(1.0);
        }
        let found = picture(&format!("bloom {{ threshold = 0.5, radius = {radius}, strength = 1.5 }}"), size);
        assert!(gap(&found, &expected) <= most && found.gap_to(&sharp) > 60, "{size}: {}", gap(&found, &expected));
    }
}

#[test]
fn an_even_colour_stays_and_so_does_all_outside_the_clip() {
    for radius in ["-1", "0", "1e-9", "0.7", "2.5", "9", "300", "1e300"] {
        let body =
            format!("cls(0xff8001) blur({radius}) cls(rgb(0, 0, 0, 0)) bloom {{ threshold = 1, radius = {radius} }}");
        assert_eq!(drawn(&body), drawn("cls(0xff8001)"), "{radius}");
        assert_eq!(drawn(&format!("cls(0x404040) bloom {{ radius = {radius} }}")), drawn("cls(0x404040)"), "{radius}");
    }
    let sweep = "cls(0xff8001) for step = 1, 1000 do blur(step / 10) end";
    assert_eq!(drawn(sweep), drawn("cls(0xff8001)"));
    for clip in ["31, 21, 1, 1", "31, 21, 3, 50", "31, 21, 50, 2", "31, 21, 0, 0"] {
        let body = format!("cls 'white' clip({clip}) cls 'navy'");
        assert_eq!(drawn(&format!("{body} blur(1) blur(3) blur(30) bloom {{}}")), drawn(&body), "{clip}");
    }
}

#[test]
fn a_transparent_canvas_blurs_with_no_dark_fringe() {
    let soft = drawn(
        "local c = canvas() paint(c, function() circ(80, 45, 20, 'white') blur(6) bloom {} end) cls 'white' blit(c)",
    );
    assert_eq!(soft, drawn("cls 'white'"));
}

#[test]
fn threads_and_vector_instructions_change_nothing() {
    let folder = Folder::with_script(&format!("function frame() {SHAPES} blur(1) blur(5) bloom {{}} end"));
    let expected = folder.render("a.lua --size 999x601 --threads 3");
    assert!(
        folder
            .command("render a.lua --size 999x601 --threads 1 -o b.png")
            .env("ADIT_SIMD", "portable")
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(Image::open(&folder.path("b.png")), expected);
}
