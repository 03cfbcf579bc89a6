//! PNG and GIF. Both show the picture over black.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::File;
use std::io::{self, BufWriter, Write};

use adit_engine::color::Pixel;
use adit_engine::geometry::Size;
use quantette::PaletteSize;
use quantette::color_map::IndexedColorMap;
use quantette::deps::palette::Srgb;
use quantette::wu::{BinnerU8x3, WuU8x3};

fn rgb(pixel: &Pixel) -> [u8; 3] {
    let [r, g, b, _] = pixel.to_ne_bytes();
    [r, g, b]
}

pub fn write_png(file: File, pixels: &[Pixel], size: Size) -> io::Result<()> {
    let mut file = BufWriter::new(file);
    let mut encoder = png::Encoder::new(&mut file, size.width() as u32, size.height() as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.iter().map(rgb).collect::<Vec<_>>().as_flattened())?;
    writer.finish()?;
    file.flush()
}

/// A picture in at most 256 colours.
struct Indexed {
    palette: Vec<[u8; 3]>,
    indices: Vec<u8>,
}

impl Indexed {
    /// If it has no more colours than that. The quantiser would merge those that are close.
    fn exact(pixels: &[Pixel]) -> Option<Self> {
        let mut indexed = Self { palette: Vec::new(), indices: Vec::with_capacity(pixels.len()) };
        let mut known = BTreeMap::new();
        for run in pixels.chunk_by(|a, b| a == b) {
            let index = match known.entry(rgb(&run[0])) {
                Entry::Occupied(entry) => *entry.get(),
                Entry::Vacant(entry) => {
                    let index = u8::try_from(indexed.palette.len()).ok()?;
                    indexed.palette.push(*entry.key());
                    *entry.insert(index)
                }
            };
            indexed.indices.extend(std::iter::repeat_n(index, run.len()));
        }
        Some(indexed)
    }

    fn nearest(pixels: &[Pixel]) -> io::Result<Self> {
        let colors: Vec<Srgb<u8>> = pixels.iter().map(|pixel| rgb(pixel).into()).collect();
        let histogram = WuU8x3::run_slice(&colors, BinnerU8x3::<64, 64, 64>::new()).map_err(io::Error::other)?;
        let map = histogram.color_map(PaletteSize::MAX);
        Ok(Self {
            palette: map.palette().iter().map(|&color| color.into()).collect(),
            indices: map.map_to_indices(&colors),
        })
    }
}

/// A looping GIF, with a palette for each frame.
pub(super) struct Gif(gif::Encoder<BufWriter<File>>);

impl Gif {
    pub fn new(file: File, size: Size) -> io::Result<Self> {
        let encoder = gif::Encoder::new(BufWriter::new(file), size.width() as u16, size.height() as u16, &[]);
        let mut encoder = encoder.map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self(encoder))
    }

    /// The slow part, for any thread. `index` counts from the GIF's first frame.
    pub fn encode(pixels: &[Pixel], size: Size, index: u64, fps: f64) -> io::Result<gif::Frame<'static>> {
        let Indexed { palette, indices } = Indexed::exact(pixels).map_or_else(|| Indexed::nearest(pixels), Ok)?;
        // Each frame ends at the hundredth nearest its true time, so rounding does not add up.
        let hundredths = |index: u64| (index as f64 * 100.0 / fps).round();
        let mut frame = gif::Frame {
            width: size.width() as u16,
            height: size.height() as u16,
            delay: (hundredths(index + 1) - hundredths(index)) as u16,
            palette: Some(palette.into_flattened()),
            buffer: indices.into(),
            ..gif::Frame::default()
        };
        frame.make_lzw_pre_encoded();
        Ok(frame)
    }

    pub fn add(&mut self, frame: &gif::Frame) -> io::Result<()> {
        self.0.write_lzw_pre_encoded_frame(frame).map_err(io::Error::other)
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.into_inner().map_err(io::Error::other)?.flush()
    }
}
