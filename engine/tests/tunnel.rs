//! Properties of the tunnel rasteriser, over random scenes.

#[path = "support/vello_tunnel.rs"]
mod vello_tunnel;

use adit_engine::canvas::Canvas;
use adit_engine::color::{Blend, Color, Pixel};
use adit_engine::geometry::{Point, Size};
use adit_engine::tunnel::{Gate, Layer, Light, Scene};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use vello_cpu::RenderMode;
use vello_cpu::kurbo::{Line, ParamCurveNearest};

use vello_tunnel::VelloTunnel;

const WIDTH: usize = 101;
const HEIGHT: usize = 75;

fn size() -> Size {
    Size::new(WIDTH, HEIGHT).unwrap()
}

fn color() -> impl Strategy<Value = Color> {
    (0u32..1 << 24, prop_oneof![Just(1.0), Just(0.06), 0f32..1.0]).prop_map(|(rgb, alpha)| Color::hex(rgb).faded(alpha))
}

/// Points about a centre: concave, mirrored if the radii are negative, and crossing if they mix.
fn star() -> impl Strategy<Value = Vec<Point>> {
    let radii = prop_oneof![4 => vec(0.5..1.3, 3..25), 1 => vec(-1.3..-0.5, 3..25), 1 => vec(-1.0..1.3, 3..9)];
    (radii, 15.0..110.0, 20.0..80.0, 15.0..60.0, prop_oneof![Just(6.3), Just(-6.3), Just(4.4), Just(12.6)]).prop_map(
        |(radii, scale, x, y, arc): (Vec<f64>, f64, f64, f64, f64)| {
            let point = |(j, radius): (usize, &f64)| {
                let angle = arc * j as f64 / radii.len() as f64;
                Point::new(x + scale * radius * angle.sin(), y - scale * radius * angle.cos())
            };
            radii.iter().enumerate().map(point).collect()
        },
    )
}

fn outline() -> impl Strategy<Value = Vec<Point>> {
    let scattered = vec((-60.0..160.0, -60.0..135.0).prop_map(Point::from), 1..7);
    let on_grid = vec((-1..6, -1..5).prop_map(|(x, y)| Point::new(f64::from(x * 25), f64::from(y * 25))), 3..7);
    prop_oneof![8 => star(), 1 => scattered, 1 => on_grid]
}

fn sides(outline: &[Point]) -> Vec<[Point; 2]> {
    (0..outline.len()).map(|j| [outline[j], outline[(j + 1) % outline.len()]]).collect()
}

fn layer(
    outline: impl Strategy<Value = Vec<Point>>,
    thickness: BoxedStrategy<f64>,
    glow: f32,
) -> impl Strategy<Value = Layer> {
    let blend = prop_oneof![Just(Blend::Add), Just(Blend::Over), Just(Blend::Screen)];
    let gate = proptest::option::weighted(0.3, (thickness.clone(), color()));
    (outline, color(), blend, gate, vec((thickness, color()), 0..5)).prop_map(
        move |(outline, fill, blend, gate, lights)| {
            let gate = gate.map(|(width, color)| Gate { segments: sides(&outline), width, color });
            let lights = lights.iter().zip(&outline).map(|(&(radius, color), &at)| Light { at, radius, glow, color });
            Layer { lights: lights.collect(), outline, fill, blend, gate }
        },
    )
}

fn scene(layer: impl Strategy<Value = Layer>) -> impl Strategy<Value = Scene> {
    (vec(layer, 1..7), 0u32..1 << 24, proptest::bool::weighted(0.8)).prop_map(|(layers, ground, clip)| Scene {
        background: Some(Color::hex(ground)),
        clip,
        layers,
    })
}

fn plain_scene(glow: f32) -> impl Strategy<Value = Scene> {
    scene(layer(outline(), (1.0..7.0).boxed(), glow))
}

fn wild_number() -> BoxedStrategy<f64> {
    let extremes = vec![f64::NAN, f64::INFINITY, f64::MAX, 1e300, 1e30, 1e9, 1e-300, 0.0, WIDTH as f64, HEIGHT as f64];
    let signed = (proptest::sample::select(extremes), any::<bool>()).prop_map(|(x, flip)| if flip { -x } else { x });
    prop_oneof![signed, -20.0..120.0].boxed()
}

fn draw(scene: &Scene) -> Vec<Pixel> {
    let mut canvas = Canvas::new(size());
    scene.draw(&mut canvas);
    canvas.pixels().to_vec()
}

fn center(index: usize) -> Point {
    Point::new((index % WIDTH) as f64 + 0.5, (index / WIDTH) as f64 + 0.5)
}

fn distance(point: Point, [a, b]: [Point; 2]) -> f64 {
    if a == b { point.distance(a) } else { Line::new(a, b).nearest(point, 1e-9).distance_sq.sqrt() }
}

fn distance_to_outline(point: Point, outline: &[Point]) -> f64 {
    sides(outline).into_iter().map(|side| distance(point, side)).fold(f64::INFINITY, f64::min)
}

/// Counts the signed crossings of a ray to the right.
fn is_inside(point: Point, outline: &[Point]) -> bool {
    let crossing = |[a, b]: [Point; 2]| {
        let crosses =
            (a.y <= point.y) != (b.y <= point.y) && a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x) > point.x;
        if crosses { (b.y - a.y).signum() } else { 0.0 }
    };
    sides(outline).into_iter().map(crossing).sum::<f64>() != 0.0
}

fn is_near_an_edge(point: Point, layer: &Layer) -> bool {
    let to_outline = distance_to_outline(point, &layer.outline);
    to_outline <= 1.0
        || layer.gate.iter().any(|gate| (to_outline - gate.width / 2.0).abs() <= 1.0)
        || layer.lights.iter().any(|light| (point.distance(light.at) - light.radius).abs() <= 1.0)
}

fn difference(a: Pixel, b: Pixel) -> u8 {
    a.to_ne_bytes().into_iter().zip(b.to_ne_bytes()).map(|(a, b)| a.abs_diff(b)).max().unwrap()
}

fn reference(scene: &Scene) -> Vec<Pixel> {
    let mut vello = VelloTunnel::new(size(), 0, RenderMode::OptimizeQuality);
    vello.draw(scene);
    vello.pixels
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300, rng_seed: RngSeed::Fixed(2019), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn layers_change_nothing_outside_the_nearer_ones(scene in plain_scene(1.0), split in 1usize..6) {
        let whole = Scene { clip: true, ..scene };
        let nearer = Scene { layers: whole.layers.iter().take(split).cloned().collect(), ..whole.clone() };
        for (index, (with, without)) in draw(&whole).into_iter().zip(draw(&nearer)).enumerate() {
            let point = center(index);
            let hides = |layer: &Layer| !is_inside(point, &layer.outline) && distance_to_outline(point, &layer.outline) > 0.71;
            prop_assert!(with == without || !nearer.layers.iter().any(hides), "{point:?} changed");
        }
    }

    #[test]
    fn the_picture_is_vellos(scene in plain_scene(0.0)) {
        let mut on_edges = Vec::new();
        for (index, (ours, theirs)) in draw(&scene).into_iter().zip(reference(&scene)).enumerate() {
            let (point, levels) = (center(index), difference(ours, theirs));
            if scene.layers.iter().any(|layer| is_near_an_edge(point, layer)) {
                on_edges.push(f64::from(levels));
            } else {
                prop_assert!(levels <= 2, "{point:?} is {levels} levels off");
            }
        }
        let mean = on_edges.iter().sum::<f64>() / on_edges.len().max(1) as f64;
        prop_assert!(mean <= 8.0, "edges are {mean} levels off on average");
    }

    #[test]
    fn every_edge_pixel_of_the_fills_is_close_to_vellos(mut scene in plain_scene(0.0)) {
        for layer in &mut scene.layers {
            (layer.gate, layer.lights) = (None, Vec::new());
        }
        for (index, (ours, theirs)) in draw(&scene).into_iter().zip(reference(&scene)).enumerate() {
            prop_assert!(difference(ours, theirs) <= 3, "{:?} is {} levels off", center(index), difference(ours, theirs));
        }
    }

    #[test]
    fn any_thread_count_gives_the_same_bytes(scene in plain_scene(1.0), threads in 2usize..8) {
        let with = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| draw(&scene));
        prop_assert!(with(1) == with(threads));
    }

    #[test]
    fn drawing_over_a_colour_equals_having_it_as_background(scene in plain_scene(1.0)) {
        let mut canvas = Canvas::new(size());
        canvas.clear(scene.background.unwrap());
        Scene { background: None, ..scene.clone() }.draw(&mut canvas);
        prop_assert!(canvas.pixels().iter().zip(draw(&scene)).all(|(&a, b)| difference(a, b) <= 1));
    }

    #[test]
    fn wild_geometry_leaves_an_opaque_picture(
        scene in scene(layer(vec((wild_number(), wild_number()).prop_map(Point::from), 0..8), wild_number(), 1.0))
    ) {
        prop_assert!(draw(&scene).iter().all(|pixel| pixel.to_ne_bytes()[3] == 255));
    }
}

#[test]
fn a_huge_triangle_keeps_its_visible_edge() {
    let half = |reach: f64| {
        let outline = vec![Point::new(-reach, -reach), Point::new(reach, reach), Point::new(-reach, reach)];
        let layer = Layer { outline, fill: Color::WHITE, blend: Blend::Over, gate: None, lights: Vec::new() };
        Scene { background: Some(Color::BLACK), clip: true, layers: vec![layer] }
    };
    let expected = reference(&half(500.0));
    for reach in [1e9, 1e300, f64::MAX] {
        assert!(draw(&half(reach)).into_iter().zip(&expected).all(|(a, &b)| difference(a, b) <= 1), "at {reach}");
    }
}
