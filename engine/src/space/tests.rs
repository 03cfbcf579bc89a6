use std::cell::RefCell;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DVec2, DVec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::clip::Plane;
use super::*;
use crate::canvas::Canvas;
use crate::color::{Color, hex_of};
use crate::geometry::{Size, sides};
use crate::tunnel::Background;

fn vector(reach: f64) -> impl Strategy<Value = DVec3> {
    prop::array::uniform3(-reach..reach).prop_map(DVec3::from)
}

/// A line that wanders in all three axes, and often runs backwards or straight up.
fn wander([size, rate]: [DVec3; 2]) -> impl Fn(f64) -> DVec3 {
    move |s| size * DVec3::new((rate.x * s).sin(), (rate.y * s + 1.0).sin(), (rate.z * s + 2.0).sin()) + DVec3::Z * s
}

fn pose_on(curve: &dyn Fn(f64) -> DVec3, bishop: Option<&RefCell<Bishop>>, s: f64) -> Pose {
    CenterLine { curve: Curve(curve), bishop }.pose(s).unwrap()
}

fn area(corners: &[DVec3]) -> f64 {
    sides(corners).map(|[a, b]| a.cross(b)).sum::<DVec3>().length() / 2.0
}

fn black(projection: Projection, sort: Sort) -> Camera {
    Camera { projection, sort, background: Background::Color(Color::BLACK), ..Camera::default() }
}

/// How far along a ray from the origin it meets a triangle (Möller and Trumbore).
fn hit(ray: DVec3, [a, b, c]: [DVec3; 3]) -> Option<f64> {
    let (across, up) = (ray.cross(c - a), (-a).cross(b - a));
    let [u, v, far] = [(-a).dot(across), ray.dot(up), (c - a).dot(up)].map(|value| value / (b - a).dot(across));
    (u >= 0.0 && v >= 0.0 && u + v <= 1.0).then_some(far)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn frames_are_orthonormal_right_handed_and_face_along_the_line(size in vector(9.0), rate in vector(1.0), s in -30.0..30.0f64) {
        let curve = wander([size, rate]);
        let velocity = size * rate * DVec3::new((rate.x * s).cos(), (rate.y * s + 1.0).cos(), (rate.z * s + 2.0).cos()) + DVec3::Z;
        for bishop in [None, Some(&RefCell::new(Bishop::new(None)))] {
            let axes = pose_on(&curve, bishop, s).axes;
            prop_assert!((axes.transpose() * axes).abs_diff_eq(glam::DMat3::IDENTITY, 1e-12));
            prop_assert!(axes.x_axis.cross(axes.y_axis).abs_diff_eq(axes.z_axis, 1e-12));
            prop_assert!(axes.z_axis.abs_diff_eq(velocity.normalize(), 1e-5));
        }
    }

    #[test]
    fn level_frames_are_the_article_s(forward in vector(1.0)) {
        let (yaw, pitch) = (forward.x.atan2(forward.z), forward.y.atan2(forward.x.hypot(forward.z)));
        let ((sy, cy), (sp, cp)) = (yaw.sin_cos(), pitch.sin_cos());
        let theirs = glam::DMat3::from_cols_array(&[cy, 0.0, -sy, -sy * sp, cp, -cy * sp, sy * cp, sp, cy * cp]);
        prop_assert!(pose_on(&|s| forward * s, None, 3.0).axes.abs_diff_eq(theirs, 1e-8));
    }

    #[test]
    fn clipping_keeps_all_that_is_ahead_and_nothing_else(corners in prop::array::uniform3(vector(9.0)), near in 0.1..5.0) {
        let kept = Plane::near(near).clip_polygon(&corners);
        prop_assert!(kept.iter().all(|corner| corner.z >= near));
        // The part of a triangle on one corner's side of a plane is similar to it along both of that corner's sides.
        let ahead = corners.iter().filter(|corner| corner.z >= near).count();
        let lone = corners.iter().position(|corner| (corner.z >= near) == (ahead == 1)).unwrap_or(0);
        let part = |other: usize| (near - corners[lone].z) / (corners[(lone + other) % 3].z - corners[lone].z);
        let share = [0.0, part(1) * part(2), 1.0 - part(1) * part(2), 1.0][ahead];
        prop_assert!((area(&kept) - share * area(&corners)).abs() < 1e-9);

        let [a, b, _] = corners;
        let length = Plane::near(near).clip_line([a, b]).map_or(0.0, |[a, b]| if a.z.min(b.z) >= near { a.distance(b) } else { f64::NAN });
        let share = (a.z.max(near) - b.z.max(near)) / (a.z - b.z);
        prop_assert!((length - share * a.distance(b)).abs() < 1e-9);
    }

    #[test]
    fn the_speed_along_a_steep_curve_is_constant(size in vector(40.0), rate in vector(1.0), start in -9.0..9.0f64, step in -30.0..30.0f64) {
        let curve = wander([size, rate]);
        let end = Curve(&curve).travel(start, step).unwrap();
        let at = |part: u32| curve(start + (end - start) * f64::from(part) / 5000.0);
        let length: f64 = (0..5000).map(|part| at(part).distance(at(part + 1))).sum();
        prop_assert!((length.copysign(end - start) / step - 1.0).abs() < 1e-3, "{length}");
    }

    #[test]
    fn both_projections_give_the_articles_formulas(point in vector(9.0), fov in 0.5..PI, width in 1..999usize, height in 1..999usize) {
        let (canvas, point) = (Canvas::new(Size::clamped(width, height)), point.with_z(point.z.abs() + 0.1));
        let (w, h) = (width as f64, height as f64);
        let pinhole = Space::new(Camera::default(), &canvas).project(point).unwrap().0;
        let focal = 0.8 * w.max(h);
        prop_assert!(pinhole.abs_diff_eq(DVec2::new(w / 2.0 + focal * point.x / point.z, h / 2.0 + focal * point.y / point.z), 1e-6));
        let angular = Space::new(Camera { projection: Projection::Angular, fov: Some(fov), ..Camera::default() }, &canvas);
        let theirs = DVec2::new(w / 2.0 + point.x.atan2(point.z) * (w / fov), h / 2.0 + point.y.atan2(point.z) * (w / fov));
        prop_assert!(angular.project(point).unwrap().0.abs_diff_eq(theirs, 1e-6));
        prop_assert!(angular.project(-point).is_none());
    }

    #[test]
    fn faces_all_round_the_camera_look_as_a_ray_tracer_sees_them(triangles in prop::array::uniform6(prop::array::uniform3(vector(4.0))), is_angular: bool) {
        let (mut canvas, fov) = (Canvas::new(Size::clamped(48, 32)), 2.6);
        let projection = if is_angular { Projection::Angular } else { Projection::Pinhole };
        let mut space = Space::new(Camera { fov: Some(fov), ..black(projection, Sort::Depth) }, &canvas);
        let color = |index: usize| 0x280000 * (index as u32 + 1);
        triangles.iter().enumerate().for_each(|(index, corners)| space.polygon(corners, Color::hex(color(index)), None));
        space.draw(&mut canvas);

        let traced = |x: f64, y: f64| {
            let slope = |offset: f64| if is_angular { (offset * fov / 48.0).tan() } else { offset * (fov / 2.0).tan() / 24.0 };
            let ray = DVec3::new(slope(x - 24.0), slope(y - 16.0), 1.0);
            let hits = (0..6).filter_map(|index| Some((hit(ray, triangles[index]).filter(|&z| z >= 0.05)?, color(index) >> 16)));
            hits.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, red)| red)
        };
        let is_wrong = |&(index, &pixel): &(usize, &u32)| {
            let (x, y) = ((index % 48) as f64, (index / 48) as f64);
            let reds = (0..4).map(|lane| traced(x + f64::from(samples::ACROSS[lane]), y + f64::from(samples::DOWN[lane])));
            (reds.sum::<u32>() / 4).abs_diff(hex_of(pixel) >> 16) > 1
        };
        prop_assert!(canvas.pixels().iter().enumerate().filter(is_wrong).count() <= 1);
    }

    #[test]
    fn a_line_lights_the_pixels_that_its_points_project_to(ends in prop::array::uniform2(vector(4.0)), is_angular: bool) {
        let mut canvas = Canvas::new(Size::clamped(96, 64));
        let projection = if is_angular { Projection::Angular } else { Projection::Pinhole };
        let mut space = Space::new(Camera { fov: Some(2.4), near: 0.5, ..black(projection, Sort::Depth) }, &canvas);
        let points: Vec<DVec2> = (0..=3000).filter_map(|step| Some(space.project(ends[0].lerp(ends[1], f64::from(step) / 3000.0))?.0)).collect();
        space.line(ends, Pen { color: Color::WHITE, width: 0.0, glow: 0.0 });
        space.draw(&mut canvas);
        let mut near = vec![f64::INFINITY; 96 * 64];
        for (point, step) in points.iter().flat_map(|point| (0..25).map(move |step| (point, step))) {
            let pixel = point.floor() + DVec2::new(f64::from(step % 5 - 2), f64::from(step / 5 - 2));
            if (0.0..96.0).contains(&pixel.x) && (0.0..64.0).contains(&pixel.y) {
                let least = &mut near[pixel.y as usize * 96 + pixel.x as usize];
                *least = least.min(point.distance(pixel + 0.5));
            }
        }
        for (&pixel, distance) in canvas.pixels().iter().zip(near) {
            prop_assert!((f64::from(hex_of(pixel) & 255) / 255.0 - (1.1 - distance).clamp(0.0, 1.0)).abs() < 0.3);
        }
    }

    #[test]
    fn no_numbers_cause_a_panic(numbers in prop::array::uniform16(prop_oneof![prop::num::f64::ANY, -3.0..3.0f64]), is_angular: bool) {
        let mut canvas = Canvas::new(Size::clamped(21, 13));
        let corners: Vec<DVec3> = numbers.chunks_exact(3).map(DVec3::from_slice).collect();
        let projection = if is_angular { Projection::Angular } else { Projection::Pinhole };
        let near = if numbers[0] > 0.0 && numbers[0].is_finite() { numbers[0] } else { 0.05 };
        let mut space = Space::new(Camera { near, fog: 9.0, ..black(projection, Sort::Depth) }, &canvas);
        for corners in corners.windows(3).chain(corners.windows(4)) {
            space.polygon(corners, Color::WHITE, Some(Pen { color: Color::WHITE, width: numbers[15], glow: numbers[14] as f32 }));
        }
        space.draw(&mut canvas);
        prop_assert!(canvas.pixels().iter().all(|pixel| pixel.to_ne_bytes()[3] > 250));
    }
}

#[test]
fn bishop_frames_do_not_flip_at_the_vertical_where_level_ones_do() {
    let vertical_loop = |s: f64| DVec3::new(0.0, s.cos(), s.sin());
    let bishop = RefCell::new(Bishop::new(None));
    let rights =
        |bishop| (0..700).map(move |step| pose_on(&vertical_loop, bishop, f64::from(step) / 100.0).axes.x_axis);
    assert!(rights(Some(&bishop)).all(|right| right.abs_diff_eq(DVec3::X, 1e-9)));
    assert!(rights(None).any(|right| right.x < -0.99));
}

/// On a helix they lag behind Frenet's by the torsion times the length, however the window has slid.
#[test]
fn bishop_frames_on_a_helix_are_the_textbook_s() {
    let (helix, bishop) = (|s: f64| DVec3::new(s.cos(), s.sin(), 2.0 * s), RefCell::new(Bishop::new(None)));
    let angle = |s: f64| {
        let (axes, normal) = (pose_on(&helix, Some(&bishop), s).axes, -helix(s).with_z(0.0));
        normal.dot(axes.y_axis).atan2(normal.dot(axes.x_axis)) - s * 2.0 / 5f64.sqrt()
    };
    let start = angle(0.0);
    for s in [1.0, 40.0, -7.0, 2000.0, 3.0] {
        assert!(((angle(s) - start + PI).rem_euclid(TAU) - PI).abs() < 1e-3 + s.abs() * 1e-4, "at {s}");
    }
}

#[test]
fn a_closed_line_s_frames_meet_themselves() {
    let knot = |s: f64| DVec3::new(s.sin() + 2.0 * (2.0 * s).sin(), -(3.0 * s).sin(), s.cos() - 2.0 * (2.0 * s).cos());
    let gap = |period, s: f64| {
        let bishop = RefCell::new(Bishop::new(period));
        pose_on(&knot, Some(&bishop), s).axes.x_axis.angle_between(pose_on(&knot, Some(&bishop), 0.0).axes.x_axis)
    };
    assert!(gap(None, TAU) > FRAC_PI_2 / 2.0);
    assert!(gap(Some(TAU), TAU - 1e-4) < 1e-3);
}

#[test]
fn the_painter_fails_where_faces_cross_and_the_depth_buffer_does_not() {
    let reds = [Sort::Depth, Sort::Painter].map(|sort| {
        let mut canvas = Canvas::new(Size::clamped(40, 40));
        let mut space = Space::new(black(Projection::Pinhole, sort), &canvas);
        for (tilt, middle, color) in [(0.1, 2.9, 0xff0000), (-0.1, 3.0, 0x0000ff)] {
            let corners =
                [(-9.0, -9.0), (9.0, -9.0), (9.0, 9.0), (-9.0, 9.0)].map(|(x, y)| DVec3::new(x, y, middle + tilt * x));
            space.polygon(&corners, Color::hex(color), None);
        }
        space.draw(&mut canvas);
        canvas.pixels()[..40].iter().filter(|&&pixel| hex_of(pixel) == 0xff0000).count()
    });
    // They cross at x = 0.5 and z = 2.95, which is 5.4 pixels right of the middle.
    assert_eq!(reds, [25, 40]);
}
