//! Pictures, a font and meshes for scripts to read.

pub const FONT: &[u8] = include_bytes!("../../scripts/deep-shaft/pit-prop.ttf");
pub const PHOTO: &[u8] = include_bytes!("../../docs/gallery.jpg");
/// From -1 to 1, facing the viewer, with the whole texture on it.
pub const SQUARE: &str = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";

pub fn png_with(size: [u32; 2], data: &[u8], set_up: impl FnOnce(&mut png::Encoder<&mut Vec<u8>>)) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size[0], size[1]);
    set_up(&mut encoder);
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    bytes
}

/// `color` gives `0xRRGGBB`.
pub fn png(width: u32, height: u32, color: impl Fn(u32, u32) -> u32) -> Vec<u8> {
    let colors = (0..width * height).map(|index| color(index % width, index / width));
    png_with([width, height], &colors.flat_map(super::channels).collect::<Vec<_>>(), |it| {
        it.set_color(png::ColorType::Rgb)
    })
}

/// Of radius 1, with no normals.
pub fn sphere(rings: usize) -> String {
    let mut text = String::new();
    for ring in 0..=rings {
        let (radius, y) = (ring as f64 / rings as f64 * std::f64::consts::PI).sin_cos();
        for step in 0..rings {
            let (x, z) = (step as f64 / rings as f64 * std::f64::consts::TAU).sin_cos();
            text += &format!("v {:.6} {y:.6} {:.6}\n", x * radius, z * radius);
        }
    }
    for (ring, step) in (0..rings * rings).map(|index| (index / rings, index % rings)) {
        let [a, b, c, d] =
            [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(down, on)| (ring + down) * rings + (step + on) % rings + 1);
        text += &format!("f {a} {b} {c} {d}\n");
    }
    text
}
