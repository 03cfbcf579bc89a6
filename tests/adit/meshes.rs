//! `mesh` and `solid`, against `poly3` and against a ray for each pixel.

use crate::support::assets::{SQUARE, png, sphere};
use crate::support::{Folder, Image, channels, printed};

/// At a width of 160.
const FOCAL_LENGTH: f64 = 128.0;

fn with_mesh(text: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new();
    folder.write("m.obj", text);
    folder
}

fn seen(folder: &Folder, camera: &str, shapes: &str) -> Image {
    folder.draw(&format!("space({{ background = 0, {camera} }}, function() {shapes} end)"))
}

/// Each pixel, and its slopes across and down.
fn rays() -> impl Iterator<Item = (usize, usize, f64, f64)> {
    let slope = |pixel: usize, middle: f64| (pixel as f64 + 0.5 - middle) / FOCAL_LENGTH;
    (0..160 * 90).map(|index| (index % 160, index / 160)).map(move |(x, y)| (x, y, slope(x, 80.0), slope(y, 45.0)))
}

#[test]
fn a_coarse_sphere_is_shaded_as_a_round_one() {
    let folder = with_mesh(sphere(24));
    let worst = |settings: &str| {
        let found = seen(
            &folder,
            "sun = { -2, -1, -2 }",
            &format!("solid(mesh 'm.obj', {{ pose = pose {{ at = {{ 0, 0, 3 }}, yaw = 1 }}, {settings} }})"),
        );
        let gaps = rays().filter(|&(.., across, down)| across.hypot(down) < 0.3).map(|(x, y, across, down)| {
            let square = across * across + down * down + 1.0;
            let z = (3.0 - (9.0 - 8.0 * square).sqrt()) / square;
            let facing = (-2.0 * across * z - down * z - 2.0 * (z - 3.0)) / 3.0;
            (f64::from(channels(found.at(x, y))[0]) - 255.0 * (0.35 + 0.65 * (facing + 1.0) / 2.0)).abs()
        });
        gaps.fold(0.0, f64::max)
    };
    assert!(worst("") < 2.5 && worst("scale = -1") < 2.5 && worst("smooth = false") > 6.0, "{}", worst(""));
}

#[test]
fn a_texture_is_upright_and_keeps_its_perspective() {
    let folder = with_mesh(SQUARE);
    folder.write("t.png", png(256, 256, |x, y| x << 16 | y << 8 | 255));
    let facing =
        seen(&folder, "", "solid(mesh 'm.obj', { pose = pose { at = { 0, 0, 1 } }, texture = image 't.png' })");
    assert_eq!([facing.at(0, 0), facing.at(159, 89)], [0x3053ff, 0xcfacff]);

    // A floor that starts behind the camera. The sun is straight above it, so it has its own colours.
    let floor =
        "solid(mesh 'm.obj', { pose = pose { at = { 0, 1, 3 }, pitch = pi / 2 }, scale = 5, texture = image 't.png' })";
    let found = seen(&folder, "sun = { 0, -1, 0 }", floor);
    for (x, y, across, down) in rays().filter(|&(.., down)| down > 0.14) {
        let expected = [(across / down + 5.0) * 25.6, (8.0 - 1.0 / down) * 25.6];
        let [red, green, _] = channels(found.at(x, y)).map(f64::from);
        assert!(
            (red - expected[0]).abs() < 1.6 && (green - expected[1]).abs() < 1.6,
            "{x}, {y}: {red} {green} {expected:?}"
        );
    }
}

#[test]
fn faces_look_as_polygons_do_whatever_their_shape() {
    let corners = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)];
    let vertices: String = corners.iter().map(|(x, y)| format!("v {x} {y} 0\n")).collect();
    let listed: String = corners.iter().map(|(x, y)| format!("{{ {x}, -{y}, 0 }},")).collect();
    let place = "poly3({ { -9, -9, 7.5 }, { 9, -9, 7.5 }, { 0, 9, 7.5 } }, 'blue') place(pose { at = { -1, 1.5, 7 }, yaw = -0.5 })";
    for face in ["f 1 2 3 4 5 6 7 8", "f -1 -2 -3 -4 -5 -6 -7 -8"] {
        let folder = with_mesh(format!("{vertices}{face}"));
        for (camera, color) in
            [("", "'orange'"), ("fog = 20, projection = 'angular'", "'orange'"), ("", "rgb(1, 0, 0, 0.5)")]
        {
            let camera = format!("sun = {{ 1, -2, -1 }}, {camera}");
            let found = seen(&folder, &camera, &format!("{place} solid(mesh 'm.obj', {{ color = {color} }})"));
            let gap = found.gap_to(&seen(&folder, &camera, &format!("{place} poly3({{ {listed} }}, {color})")));
            assert!(gap <= 1 && found.count(|[red, ..]| red > 30) > 200, "{camera}: {gap}");
        }
    }
}

#[test]
fn a_closed_mesh_shows_its_near_side_whichever_way_it_is_wound_and_its_inside_from_within() {
    let outward = sphere(12);
    let reversed = |line: &str| match line.strip_prefix("f ") {
        Some(corners) => format!("f {}\n", corners.rsplit(' ').collect::<Vec<_>>().join(" ")),
        None => format!("{line}\n"),
    };
    let folders = [with_mesh(&outward), with_mesh(outward.lines().map(reversed).collect::<String>())];
    for z in [3.0, 0.5] {
        let shapes = format!(
            "solid(mesh 'm.obj', {{ pose = pose {{ at = {{ 0, 0, {z} }} }} }}) poly3({{ {{ 0, -9, 3 }}, {{ 9, 9, 3 }}, {{ -9, 9, 3 }} }}, 'blue')"
        );
        let [one, other] = folders.each_ref().map(|folder| seen(folder, "", &shapes));
        assert!(one.at(80, 45) == 0xffffff && other.at(80, 45) == 0xffffff && one.gap_to(&other) < 24, "{z}");
    }
}

#[test]
fn the_file_s_normals_count_and_a_mirror_follows_them() {
    let folder = with_mesh("v -1 -1 0\nv 1 -1 0\nv 0 1 0\nvn 3 0 4\nf 1//1 2//1 3//1");
    folder.write("t.png", png(256, 256, |x, y| x << 16 | y << 8));
    let middle = |settings| {
        seen(&folder, "", &format!("solid(mesh 'm.obj', {{ pose = pose {{ at = {{ 0, 0, 3 }} }}, {settings} }})"))
            .at(80, 45)
    };
    assert_eq!(middle(""), 0xdedede);
    assert_eq!(middle("smooth = false"), 0xffffff);
    assert_eq!(middle("smooth = false, color = 0x800000, shine = 0.2"), 0xb33333);
    assert_eq!(middle("texture = image 't.png', mirror = true"), 0xcc8000);
    assert!(
        folder
            .try_draw("space({}, function() solid(mesh 'm.obj', { texture = screen }) end)")
            .stderr
            .contains("no texture coordinates")
    );
}

#[test]
fn a_mesh_as_modellers_save_it_is_the_same() {
    let shapes = "solid(mesh 'm.obj', { pose = pose { at = { 0, 0, 4 }, yaw = 1 } })";
    let expected = seen(&with_mesh(SQUARE), "", shapes);
    let utf16: Vec<u8> = format!("\u{feff}{SQUARE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let chatty = format!(
        "\u{feff}# Würfel\nmtllib a b.mtl\no Ü\nusemtl\ns off\nl 1 2\n{}",
        SQUARE.replace('\n', " # it\r\n\r\n").replace("2/2 ", "2/2 \\\n")
    );
    for text in [utf16, chatty.into(), SQUARE.replace(' ', "\t").into()] {
        assert_eq!(seen(&with_mesh(text), "", shapes), expected);
    }
    let facts = with_mesh("v 0 0 0\nv 1 2 3\nv 0 1 0\nf 1 2 3")
        .try_draw("local it = mesh 'm.obj' print(it.triangles, it.min[2], it.max[1])");
    assert_eq!(facts.ok().stdout, "1\t-2.0\t1.0\n");
}

#[test]
fn a_broken_mesh_gets_its_name_and_the_cause() {
    let cases = [
        ("hello", "no faces"),
        ("glTF\0\0", "not text"),
        ("v 0 0 0\nv 1 1\nf 1 1 1", "line 2: a vertex"),
        ("v 0 0 0\n\nf 1 x 1", "line 3: a face"),
        ("v 0 0 0\nf 1 2 3\nv 0 0 0\n", "line 2: a face names a vertex that is not there"),
        ("v 0 0 0\nvn 0 0 1\nf 1//1 1//1 1//1\nf 1//1 1//2 1//1\n\n", "line 4: a face names a normal that is not"),
        ("v 0 0 0\nvt 0 0\n\nf 1/1 1/-1 1/-2\n\n", "line 4: a face names a texture coordinate that is not"),
        ("v 0 0 0\nvn 0 0 1\nf 1//6148914691236517206 1//1 1//1", "line 3: a face names a normal that is not"),
        ("v 0 0 0\nf 1 1 2\no next\nv 1 1 1", "a later object"),
        ("v 0 0 0\nf 1 -5 0", "a face"),
        ("v nan 0 0\nf 1 1 1", "NaN"),
        (&"f 1 1 1\n".repeat(250_001), "250000 triangles"),
    ];
    for (text, cause) in cases {
        with_mesh(text).try_draw("mesh 'm.obj'").refused(&["m.obj: ", cause]);
    }
    let folder = with_mesh(sphere(200));
    folder.try_draw("mesh 'm.obj'").ok();
    folder.try_render("drawn.lua --memory 8").refused(&["m.obj: ", "memory limit"]);
    folder.try_draw("solid(mesh 'm.obj')").refused(&["inside `space"]);
}

#[test]
fn a_pose_that_looks_at_a_point_has_it_in_the_middle_and_stays_level() {
    for target in ["{ 4, -5, 6 }", "{ -9, 2, -1 }", "{ 1, 7, 3 }"] {
        let body = format!(
            "local eye = pose {{ at = {{ 1, 2, 3 }}, look_at = {target} }}
             space({{ pose = eye }}, function() print(('%.3f %.3f'):format(project {target}), abs(eye.right[2]) < 1e-12) end)"
        );
        assert_eq!(printed(&body), "80.000 45.000\ttrue");
    }
}

#[test]
fn the_dialects_of_obj_give_the_same_triangle() {
    let picture = |text: &str| seen(&with_mesh(text), "", "solid(mesh 'm.obj', { pose = pose { at = { 0, 0, 3 } } })");
    let rest = "v 1 0 0\nv 0 1 0\n";
    let plain = picture(&format!("v 0 0 0\n{rest}f 1 2 3"));
    assert!(plain.count(|rgb| rgb != [0; 3]) > 50);
    for dialect in [
        format!("# C:\\models\\\nv 0 0 0\n{rest}f 1 2 3"),
        format!("v 0 0 0 1 0 0\n{rest}vt 0.5\nf 1/1 2/1 3/1"),
        format!("v 0 0 0\n{rest}vn -1.#IND00 -1.#IND00 0\nvn -nan(ind) 0 0\nf 1//1 2//2 3//1"),
    ] {
        assert_eq!(picture(&dialect), plain, "{dialect}");
    }
}
