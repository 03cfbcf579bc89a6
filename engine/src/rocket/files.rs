//! The editor's XML, and the library's `.track` files.

use std::str::FromStr;

use roxmltree::{Document, Node, ParsingOptions};

use super::track::{Key, Track, Tracks};

const KEY_BYTES: usize = 9;
/// The parser recurses, and Rocket's files are four elements deep.
const DEEPEST: isize = 64;

#[derive(Default)]
pub(crate) struct Sheet {
    pub tracks: Tracks,
    pub bpm: Option<f64>,
    pub rows_per_beat: Option<f64>,
}

/// What is wrong, and on which line.
pub(crate) type Fault = (String, usize);

pub(crate) fn is_xml(name: &str) -> bool {
    [".rocket", ".xml"].iter().any(|ending| name.to_lowercase().ends_with(ending))
}

pub(crate) fn read_xml(text: &str) -> Result<Sheet, Fault> {
    let blank_lines = text[..text.len() - text.trim_start().len()].matches('\n').count();
    read_trimmed_xml(text.trim_start()).map_err(|(why, line)| (why, line + blank_lines))
}

fn read_trimmed_xml(text: &str) -> Result<Sheet, Fault> {
    let change = |tag: &str| match tag.split('>').next().unwrap_or_default() {
        tag if tag.starts_with('/') => -1,
        tag => isize::from(!tag.ends_with('/') && !tag.starts_with(['?', '!'])),
    };
    let deeper = |depth: isize, tag| Some((depth + change(tag)).max(0)).filter(|&depth| depth <= DEEPEST);
    text.split('<').skip(1).try_fold(0, deeper).ok_or((format!("nesting is limited to {DEEPEST} elements"), 1))?;

    let document = Document::parse_with_options(text, ParsingOptions::default())
        .map_err(|error| (format!("this is not XML: {error}"), error.pos().row as usize))?;
    let list = document.descendants().find(|node| is(node, "tracks") || is(node, "track"));
    let list = list.map(|node| node.parent_element().filter(|_| is(&node, "track")).unwrap_or(node));
    let list = list.ok_or(("there are no Rocket tracks in this XML".to_owned(), 1))?;
    let rate = |name| match attribute::<f64>(list, name)? {
        Some(rate) if !(rate > 0.0 && rate.is_finite()) => Err(fault(list, format!("{name} must be above 0"))),
        rate => Ok(rate),
    };
    let mut sheet = Sheet { tracks: Tracks::new(), bpm: rate("beatsPerMin")?, rows_per_beat: rate("rowsPerBeat")? };
    for node in list.descendants().filter(|node| is(node, "track")) {
        let track = sheet.tracks.entry(required(node, "name")?).or_default();
        for node in node.children().filter(|node| is(node, "key")) {
            let key = Key::new(required(node, "value")?, attribute(node, "interpolation")?.unwrap_or(0));
            track.keys.insert(required(node, "row")?, key.map_err(|why| fault(node, why))?);
        }
    }
    Ok(sheet)
}

fn is(node: &Node, name: &str) -> bool {
    node.tag_name().name().eq_ignore_ascii_case(name)
}

fn fault(node: Node, why: String) -> Fault {
    (why, node.document().text_pos_at(node.range().start).row as usize)
}

fn attribute<T: FromStr>(node: Node, name: &str) -> Result<Option<T>, Fault> {
    let text = node.attributes().find(|it| it.name().eq_ignore_ascii_case(name)).map(|it| it.value());
    text.map(|text| text.trim().parse().map_err(|_| fault(node, format!("{name} cannot be '{text}'")))).transpose()
}

fn required<T: FromStr>(node: Node, name: &str) -> Result<T, Fault> {
    attribute(node, name)?.ok_or_else(|| fault(node, format!("this {} has no {name}", node.tag_name().name())))
}

/// What follows the base in the name of a track's file.
pub(crate) fn suffix(track: &str) -> String {
    let spelt = track.bytes().map(|byte| match byte {
        _ if byte.is_ascii_alphanumeric() || b"._/".contains(&byte) => char::from(byte).into(),
        _ => format!("-{byte:02X}"),
    });
    format!("_{}.track", spelt.collect::<String>())
}

pub(crate) fn read_track(bytes: &[u8]) -> Result<Track, String> {
    let (count, keys) = bytes.split_first_chunk().ok_or("this track is cut off")?;
    let count = i32::from_ne_bytes(*count);
    if i64::from(count) * KEY_BYTES as i64 != keys.len() as i64 {
        return Err(format!("this track claims {count} keys, but has {} bytes for them", keys.len()));
    }
    let key = |&[a, b, c, d, e, f, g, h, curve]: &[u8; KEY_BYTES]| {
        Ok((i32::from_ne_bytes([a, b, c, d]), Key::new(f32::from_ne_bytes([e, f, g, h]), curve)?))
    };
    Ok(Track { keys: keys.as_chunks().0.iter().map(key).collect::<Result<_, String>>()? })
}

pub(crate) fn track_bytes(track: &Track) -> Vec<u8> {
    let mut bytes = (track.keys.len() as i32).to_ne_bytes().to_vec();
    for (row, key) in &track.keys {
        bytes.extend(row.to_ne_bytes().into_iter().chain(key.value.to_ne_bytes()).chain([key.curve as u8]));
    }
    bytes
}
