//! Loops in one file: GIF, animated PNG and lossless WebP. Each frame is encoded by itself, on any thread.

use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};

use adit_engine::color::Pixel;
use adit_engine::geometry::Size;
use png::chunk;

use super::encode::{Gif, encode_png};
use super::palette::rgb;

/// A WebP file starts with its type, its length and "WEBP".
const RIFF_HEADER: usize = 12;
const PNG_SIGNATURE: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Loop {
    Gif,
    Png,
    WebP,
}

pub(super) enum Frame {
    Gif(gif::Frame<'static>),
    /// The compressed pixels.
    Png(Vec<u8>),
    /// All of its chunk.
    WebP(Vec<u8>),
}

impl Loop {
    /// Browsers play a shorter delay at 10 fps.
    pub fn most_fps(self) -> f64 {
        if self == Self::Gif { 50.0 } else { 90.0 }
    }

    /// The slow part. `index` counts from the loop's first frame.
    pub fn encode(self, pixels: &[Pixel], size: Size, index: u64, fps: f64) -> io::Result<Frame> {
        Ok(match self {
            Self::Gif => Frame::Gif(Gif::encode(pixels, size, index, fps)?),
            Self::Png => Frame::Png(png_data(pixels, size)?),
            Self::WebP => Frame::WebP(webp_frame(pixels, size, index, fps)?),
        })
    }
}

pub(super) enum Animation {
    Gif(Gif),
    Png { writer: png::Writer<File>, control: png::FrameControl },
    WebP(BufWriter<File>),
}

impl Animation {
    pub fn new(format: Loop, file: File, size: Size, frames: u64, fps: f64) -> io::Result<Self> {
        match format {
            Loop::Gif => Gif::new(file, size).map(Self::Gif),
            Loop::Png => {
                let [width, height] = [size.width() as u32, size.height() as u32];
                let mut encoder = png::Encoder::new(file, width, height);
                encoder.set_color(png::ColorType::Rgb);
                let mut writer = encoder.write_header()?;
                const ENDLESS: u32 = 0;
                writer.write_chunk(chunk::acTL, [frames as u32, ENDLESS].map(u32::to_be_bytes).as_flattened())?;
                let delay_num = if fps.fract() == 0.0 { 1 } else { (f64::from(u16::MAX) / fps.max(1.0)) as u16 };
                let delay_den = (f64::from(delay_num) * fps).round() as u16;
                Ok(Self::Png {
                    writer,
                    control: png::FrameControl { width, height, delay_num, delay_den, ..Default::default() },
                })
            }
            Loop::WebP => {
                const IS_ANIMATED: u8 = 2;
                const OPAQUE_BLACK_AND_ENDLESS: [u8; 6] = [0, 0, 0, 255, 0, 0];
                let mut file = BufWriter::new(file);
                file.write_all(b"RIFF\0\0\0\0WEBP")?;
                file.write_all(&riff_chunk(b"VP8X", &[&[IS_ANIMATED, 0, 0, 0], &webp_sides(size)[..]].concat()))?;
                file.write_all(&riff_chunk(b"ANIM", &OPAQUE_BLACK_AND_ENDLESS))?;
                Ok(Self::WebP(file))
            }
        }
    }

    pub fn add(&mut self, frame: Frame) -> io::Result<()> {
        match (self, frame) {
            (Self::Gif(gif), Frame::Gif(frame)) => gif.add(&frame),
            (Self::WebP(file), Frame::WebP(chunk)) => file.write_all(&chunk),
            (Self::Png { writer, control }, Frame::Png(data)) => {
                let mut described = Vec::new();
                control.encode(&mut described)?;
                writer.write_chunk(chunk::fcTL, chunk_body(&described))?;
                control.sequence_number += 1;
                // The first frame is also the picture that a program shows if it knows no animation.
                if control.sequence_number == 1 {
                    return Ok(writer.write_chunk(chunk::IDAT, &data)?);
                }
                writer.write_chunk(chunk::fdAT, &[&control.sequence_number.to_be_bytes(), &data[..]].concat())?;
                control.sequence_number += 1;
                Ok(())
            }
            _ => Err(io::ErrorKind::InvalidInput.into()),
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Self::Gif(gif) => gif.finish(),
            Self::Png { writer, .. } => Ok(writer.finish()?),
            Self::WebP(mut file) => {
                let length = u32::try_from(file.stream_position()? - 8)
                    .map_err(|_| io::Error::other("a WebP is limited to 4 GiB"))?;
                file.seek(SeekFrom::Start(4))?;
                file.write_all(&length.to_le_bytes())?;
                file.flush()
            }
        }
    }
}

/// Of the first PNG chunk in these bytes.
fn chunk_body(bytes: &[u8]) -> &[u8] {
    let length = bytes.first_chunk().map_or(0, |&length| u32::from_be_bytes(length) as usize);
    bytes.get(8..8 + length).unwrap_or_default()
}

/// The data of a still PNG's IDAT chunks.
fn png_data(pixels: &[Pixel], size: Size) -> io::Result<Vec<u8>> {
    let mut still = Vec::new();
    encode_png(&mut still, pixels, size, png::Compression::Balanced)?;
    let mut data = Vec::new();
    let mut rest = &still[PNG_SIGNATURE..];
    while let Some(kind) = rest.get(4..8) {
        let body = chunk_body(rest);
        if kind == chunk::IDAT.0 {
            data.extend(body);
        }
        // A length and a type stand before the body, and a checksum after it.
        rest = &rest[body.len() + 12..];
    }
    Ok(data)
}

fn webp_frame(pixels: &[Pixel], size: Size, index: u64, fps: f64) -> io::Result<Vec<u8>> {
    const AT_TOP_LEFT: [u8; 6] = [0; 6];
    const REPLACES: u8 = 2;
    let levels: Vec<[u8; 3]> = pixels.iter().map(rgb).collect();
    let mut still = Vec::new();
    image_webp::WebPEncoder::new(&mut still)
        .encode(levels.as_flattened(), size.width() as u32, size.height() as u32, image_webp::ColorType::Rgb8)
        .map_err(io::Error::other)?;
    // Each frame ends at the millisecond nearest its true time, so rounding does not add up.
    let milliseconds = |index: u64| (index as f64 * 1e3 / fps).round() as usize;
    let duration = three_bytes(milliseconds(index + 1) - milliseconds(index));
    Ok(riff_chunk(
        b"ANMF",
        &[&AT_TOP_LEFT[..], &webp_sides(size), &duration, &[REPLACES], &still[RIFF_HEADER..]].concat(),
    ))
}

fn webp_sides(size: Size) -> Vec<u8> {
    [three_bytes(size.width() - 1), three_bytes(size.height() - 1)].concat()
}

fn three_bytes(number: usize) -> [u8; 3] {
    let [low, middle, high, ..] = number.to_le_bytes();
    [low, middle, high]
}

/// The body has an even length.
fn riff_chunk(kind: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [kind, &(body.len() as u32).to_le_bytes(), body].concat()
}
