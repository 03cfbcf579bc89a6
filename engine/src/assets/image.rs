//! PNG, JPEG and GIF, told by their contents. Of an animation, it is the first frame.

use std::io::{self, Cursor};

use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::MakeRoom;
use crate::canvas::Picture;
use crate::color::Pixel;
use crate::geometry::Size;

const CUT_OFF: &str = "the picture is cut off";
/// Formats that are not read, by the bytes that stand at an offset.
const OTHER_FORMATS: [(usize, &[u8], &str); 8] = [
    (8, b"WEBP", "WebP"),
    (4, b"ftyp", "HEIC or AVIF"),
    (0, b"BM", "BMP"),
    (0, b"II*\0", "TIFF"),
    (0, b"MM\0*", "TIFF"),
    (0, b"8BPS", "Photoshop's format"),
    (0, b"FORM", "IFF"),
    (0, b"<", "SVG or a web page"),
];

/// Takes the width, the height, and the bytes that each pixel needs while it is decoded.
type Admit<'a> = &'a dyn Fn(usize, usize, usize) -> Result<Size, String>;

/// As it is stored, with straight alpha.
struct Decoded {
    size: Size,
    pixels: Vec<Pixel>,
    exif: Option<Vec<u8>>,
}

pub(super) fn decode(bytes: &[u8], make_room: MakeRoom) -> Result<Picture, String> {
    let admit = |width: usize, height: usize, working_bytes_per_pixel: usize| {
        let limit = |_| format!("it has {width}x{height} pixels, and the limit is 1 to {} a side", Size::MAX_SIDE);
        let size = Size::new(width, height).map_err(limit)?;
        let room =
            make_room(size.pixel_count() * working_bytes_per_pixel).and_then(|()| make_room(Picture::bytes_for(size)));
        room.map(|()| size).map_err(|why| format!("a picture of {size} {why}"))
    };
    let Decoded { size, mut pixels, exif } = match bytes {
        [0x89, b'P', b'N', b'G', ..] => png(bytes, &admit)?,
        [0xff, 0xd8, ..] => jpeg(bytes, &admit)?,
        [b'G', b'I', b'F', b'8', ..] => gif(bytes, &admit)?,
        _ => {
            let is_there = |(offset, magic, _): &&(usize, &[u8], _)| {
                bytes.get(*offset..).is_some_and(|rest| rest.starts_with(magic))
            };
            return Err(match OTHER_FORMATS.iter().find(is_there) {
                Some((.., format)) => format!("this is {format}; save it as PNG, JPEG or GIF"),
                None => "this is not a PNG, JPEG or GIF picture".into(),
            });
        }
    };
    pixels.iter_mut().for_each(|pixel| *pixel = premultiplied(*pixel));
    Ok(upright(size, pixels, exif.and_then(orientation).unwrap_or(1)))
}

fn png(bytes: &[u8], admit: Admit) -> Result<Decoded, String> {
    let explain = |error| match error {
        png::DecodingError::IoError(_) => CUT_OFF,
        png::DecodingError::LimitsExceeded => "the PNG holds more beside its picture than is read",
        _ => "the PNG is damaged",
    };
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(explain)?.size();
    let size = admit(width as usize, height as usize, 4)?;
    let mut reader = decoder.read_info().map_err(explain)?;
    let mut pixels = vec![0; size.pixel_count()];
    let levels: &mut [u8] = bytemuck::cast_slice_mut(&mut pixels);
    if reader.next_frame(levels).map_err(explain)?.color_type == png::ColorType::GrayscaleAlpha {
        // From the end, so that none is overwritten before it is read.
        for index in (0..size.pixel_count()).rev() {
            let [grey, alpha] = [levels[2 * index], levels[2 * index + 1]];
            levels[4 * index..][..4].copy_from_slice(&[grey, grey, grey, alpha]);
        }
    }
    Ok(Decoded { size, pixels, exif: reader.info().exif_metadata.as_deref().map(Vec::from) })
}

fn jpeg(bytes: &[u8], admit: Admit) -> Result<Decoded, String> {
    let explain = |error| match error {
        DecodeErrors::ExhaustedData | DecodeErrors::IoErrors(_) => CUT_OFF,
        DecodeErrors::Unsupported(_) => "this kind of JPEG is not read; save it as a baseline or progressive one",
        _ => "the JPEG is damaged, or cut off, or of a rare kind",
    };
    // The size is ours to refuse.
    let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    let options = options.jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options.set_strict_mode(false));
    decoder.decode_headers().map_err(explain)?;
    let (width, height) = decoder.output_dimensions().unwrap_or_default();
    let is_progressive = decoder.info().is_some_and(|info| info.sof.is_progressive());
    let size = admit(width, height, if is_progressive { 13 } else { 8 })?;
    // Without this, a file that is half saved would give a half grey picture. Its headers may have padding.
    decoder.set_options(options.set_strict_mode(true));
    let levels = decoder.decode().map_err(explain)?;
    let pixels: Vec<Pixel> =
        levels.as_chunks().0.iter().map(|&[r, g, b]| Pixel::from_ne_bytes([r, g, b, u8::MAX])).collect();
    if pixels.len() != size.pixel_count() {
        return Err("the JPEG's colours are not grey, RGB or CMYK".into());
    }
    Ok(Decoded { size, pixels, exif: decoder.exif().cloned() })
}

fn gif(bytes: &[u8], admit: Admit) -> Result<Decoded, String> {
    let damaged = "the GIF is damaged";
    let explain = |error| match error {
        gif::DecodingError::UnexpectedEof => CUT_OFF,
        gif::DecodingError::Io(error) if error.kind() == io::ErrorKind::UnexpectedEof => CUT_OFF,
        _ => damaged,
    };
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    options.set_memory_limit(gif::MemoryLimit::Unlimited);
    options.check_frame_consistency(true);
    let mut decoder = options.read_info(bytes).map_err(explain)?;
    let size = admit(decoder.width().into(), decoder.height().into(), 8)?;
    let frame = decoder.read_next_frame().map_err(explain)?.filter(|frame| frame.width > 0).ok_or(damaged)?;
    let mut pixels = vec![0; size.pixel_count()];
    let rows = pixels.chunks_exact_mut(size.width()).skip(frame.top.into());
    for (row, drawn) in rows.zip(frame.buffer.as_chunks().0.chunks(frame.width.into())) {
        row.iter_mut()
            .skip(frame.left.into())
            .zip(drawn)
            .for_each(|(pixel, &levels)| *pixel = Pixel::from_ne_bytes(levels));
    }
    Ok(Decoded { size, pixels, exif: None })
}

fn premultiplied(pixel: Pixel) -> Pixel {
    let [r, g, b, a] = pixel.to_ne_bytes();
    let [r, g, b] = [r, g, b].map(|level| ((u16::from(level) * u16::from(a) + 127) / 255) as u8);
    Pixel::from_ne_bytes([r, g, b, a])
}

fn orientation(exif: Vec<u8>) -> Option<u32> {
    // Cameras leave faults in fields that do not matter here.
    let read = exif::Reader::new().continue_on_error(true).read_raw(exif);
    let fields = read.or_else(|error| error.distill_partial_result(|_| ())).ok()?;
    fields.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?.value.get_uint(0)
}

/// Undoes one of EXIF's eight orientations.
fn upright(stored: Size, pixels: Vec<Pixel>, orientation: u32) -> Picture {
    if !(2..=8).contains(&orientation) {
        return Picture::new(stored, pixels);
    }
    let is_on_its_side = orientation >= 5;
    let flips_columns = matches!(orientation, 2 | 3 | 7 | 8);
    let flips_rows = matches!(orientation, 3 | 4 | 6 | 7);
    let size = if is_on_its_side { Size::clamped(stored.height(), stored.width()) } else { stored };
    let mut turned = Vec::with_capacity(pixels.len());
    for y in 0..size.height() {
        turned.extend((0..size.width()).map(|x| {
            let (column, row) = if is_on_its_side { (y, x) } else { (x, y) };
            let column = if flips_columns { stored.width() - 1 - column } else { column };
            let row = if flips_rows { stored.height() - 1 - row } else { row };
            pixels[row * stored.width() + column]
        }));
    }
    Picture::new(size, turned)
}
