//! PNG and GIF. Both show the picture over black.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use adit_engine::color::Pixel;
use adit_engine::geometry::Size;

use super::palette::{Indexed, rgb};

pub fn write_png(file: File, pixels: &[Pixel], size: Size) -> io::Result<()> {
    let mut file = BufWriter::new(file);
    encode_png(&mut file, pixels, size, png::Compression::Fast)?;
    file.flush()
}

pub(super) fn encode_png(
    target: &mut dyn Write,
    pixels: &[Pixel],
    size: Size,
    effort: png::Compression,
) -> io::Result<()> {
    let mut encoder = png::Encoder::new(target, size.width() as u32, size.height() as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(effort);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.iter().map(rgb).collect::<Vec<_>>().as_flattened())?;
    Ok(writer.finish()?)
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
        let Indexed { palette, indices } = Indexed::of(pixels);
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
