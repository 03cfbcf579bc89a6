//! Marks against the polygons that vello_cpu draws.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use vello_cpu::kurbo::Vec2;

use super::shapes::corners;
use super::*;

/// The largest difference in a channel, and how many pixels differ at all.
fn differences(is_fixed: bool, draw: [&dyn Fn(&mut Canvas); 2]) -> (u8, usize) {
    let [quick, general] = draw.map(|draw| {
        let mut canvas = Canvas::transparent(Size::clamped(75, 40), is_fixed);
        canvas.clear(Color::hex(0x204080));
        canvas.set_clip(Some(Rect::new(3.0, 2.0, 73.0, 39.0)));
        draw(&mut canvas);
        canvas.pixels().to_vec()
    });
    let gap =
        |(a, b): (&Pixel, &Pixel)| a.to_ne_bytes().into_iter().zip(b.to_ne_bytes()).map(|(a, b)| a.abs_diff(b)).max();
    quick
        .iter()
        .zip(&general)
        .filter_map(gap)
        .fold((0, 0), |(most, count), gap| (most.max(gap), count + usize::from(gap > 0)))
}

/// vello_cpu's default settings count the cores, for which Linux has to read files.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs a kernel that counts each thread's reads"]
fn a_batch_of_polygons_reads_no_file() {
    let reads = || -> usize {
        let counts = std::fs::read_to_string("/proc/thread-self/io").unwrap();
        counts.lines().find_map(|line| line.strip_prefix("syscr: ")?.parse().ok()).unwrap()
    };
    let mut canvas = Canvas::new(Size::clamped(20, 20));
    let before = reads();
    for _ in 0..1000 {
        canvas.polygon(&[(1.0, 1.0), (19.0, 5.0), (9.0, 19.0)].map(Point::from), Color::WHITE);
        assert_eq!(canvas.pixels()[8 * 20 + 9], Color::WHITE.to_pixel());
    }
    assert!(reads() - before < 100);
}

fn point() -> impl Strategy<Value = Point> {
    let place = || prop_oneof![-20.0..90.0, (0..40).prop_map(f64::from)];
    (place(), place()).prop_map(Point::from)
}

fn color() -> impl Strategy<Value = Color> {
    prop_oneof![Just(1.0), 0.0..1.0_f32].prop_map(|alpha| Color::hex(0xf0c010).with_alpha(alpha))
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn leaving_out_what_is_hidden_changes_nothing(shapes in proptest::collection::vec((point(), point(), color(), 0..9_u32), 1..12)) {
        let draw = |is_one_by_one: bool| {
            let mut canvas = Canvas::new(Size::clamped(150, 140));
            for &(a, b, color, kind) in &shapes {
                let color = Color::hex(kind * 0x1b3d57).with_alpha(color.alpha());
                let rect = Rect::from_points(a, b).scale_from_origin(2.0);
                if kind == 0 { canvas.ellipse(a, Vec2::new(20.0, 20.0), color) } else { canvas.rect(rect, color) }
                if is_one_by_one {
                    canvas.pixels();
                }
            }
            canvas.pixels().to_vec()
        };
        prop_assert!(draw(false) == draw(true));
    }

    #[test]
    fn a_rectangle_is_its_polygon(a in point(), b in point(), color in color()) {
        let rect = Rect::from_points(a, b);
        prop_assert!(differences(false, [&|it| it.rect(rect, color), &|it| it.polygon(&corners(rect), color)]).0 <= 3);
    }

    #[test]
    fn a_disc_is_its_polygon(center in point(), radius in prop_oneof![0.0..4.0, 4.0..60.0], color in color()) {
        let (radii, half) = (Vec2::new(radius, radius), Vec2::new(0.5, 0.5));
        let disc = |it: &mut Canvas| it.ellipse(center, radii, color);
        let polygon = |center, radii| move |it: &mut Canvas| it.polygon(&it.flatten_ellipse(center, radii), color);
        prop_assert!(differences(false, [&disc, &polygon(center + half, radii)]).0 <= 16);
        let white = |it: &mut Canvas| it.ellipse(center, radii, Color::WHITE);
        let hard = |it: &mut Canvas| it.polygon(&it.flatten_ellipse(center.floor() + half, radii.floor() + half), Color::WHITE);
        prop_assert!(differences(true, [&white, &hard]).1 <= radius as usize / 2);
    }

    #[test]
    fn a_line_is_its_stroke(a in point(), b in point(), width in prop_oneof![Just(1.0), 0.0..9.0], color in color(), is_fixed: bool) {
        let stroke = |it: &mut Canvas| it.stroke([[a, b]].into_iter(), width, false, color);
        let (most, _) = differences(is_fixed, [&|it| it.line([a, b], width, color), &stroke]);
        // Only at the four corners is a line's coverage not exact.
        prop_assert!(most <= if is_fixed { 0 } else { 32 }, "{most}");
    }
}
