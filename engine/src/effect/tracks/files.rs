//! The editor's XML, and the library's `.track` files.

use std::str::FromStr;

use roxmltree::{Document, Node, ParsingOptions};

use super::track::{Curve, Key, Track, Tracks};

const KEY_BYTES: usize = 9;
/// The parser recurses, and Rocket's files are four elements deep.
const DEEPEST: usize = 64;

#[derive(Default)]
pub(crate) struct XmlTracks {
    pub tracks: Tracks,
    pub bpm: Option<f64>,
    pub rows_per_beat: Option<f64>,
}

impl XmlTracks {
    /// In any letter case, unless one is spelt just so.
    pub fn track(&self, name: &str) -> Option<&Track> {
        let alike = || self.tracks.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, track)| track);
        self.tracks.get(name).or_else(alike)
    }
}

/// What is wrong, and on which line.
pub(crate) type XmlError = (String, usize);

pub(crate) fn read_xml(text: &str) -> Result<XmlTracks, XmlError> {
    let blank_lines = text[..text.len() - text.trim_start().len()].matches('\n').count();
    read_trimmed_xml(text.trim_start()).map_err(|(why, line)| (why, line + blank_lines))
}

fn read_trimmed_xml(text: &str) -> Result<XmlTracks, XmlError> {
    if depth(text) > DEEPEST {
        return Err((format!("nesting is limited to {DEEPEST} elements"), 1));
    }
    let document = Document::parse_with_options(text, ParsingOptions::default())
        .map_err(|error| (format!("this is not XML: {error}"), error.pos().row as usize))?;
    let list = document.descendants().find(|node| is(node, "tracks") || is(node, "track"));
    let list = list.map(|node| node.parent_element().filter(|_| is(&node, "track")).unwrap_or(node));
    let list = list.ok_or(("there are no Rocket tracks in this XML".to_owned(), 1))?;
    let rate = |name| match attribute::<f64>(list, name)? {
        Some(rate) if !(rate > 0.0 && rate.is_finite()) => Err(error_at(list, format!("{name} must be above 0"))),
        rate => Ok(rate),
    };
    let mut xml_tracks =
        XmlTracks { tracks: Tracks::new(), bpm: rate("beatsPerMin")?, rows_per_beat: rate("rowsPerBeat")? };
    for node in list.descendants().filter(|node| is(node, "track")) {
        let track = xml_tracks.tracks.entry(required(node, "name")?).or_default();
        // A muted track holds one value. The keys in the file are those that it gets back when it is unmuted.
        if attribute::<i64>(node, "muteKeyCount")?.is_some_and(|count| count > 0) {
            let value = attribute(node, "muteValue")?.unwrap_or(0.0);
            track.keys = [(0, Key { value, curve: Curve::Step })].into();
            continue;
        }
        for node in node.children().filter(|node| is(node, "key")) {
            let key = Key::new(required(node, "value")?, attribute(node, "interpolation")?.unwrap_or(0));
            track.keys.insert(required(node, "row")?, key.map_err(|why| error_at(node, why))?);
        }
    }
    Ok(xml_tracks)
}

/// How deep the elements nest, as far as the text is XML.
fn depth(text: &str) -> usize {
    const OPAQUE: [(&str, &str); 3] = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];
    let mut depth = 0_usize;
    let mut deepest = 0;
    let mut rest = text;
    while let Some((_, tag)) = rest.split_once('<') {
        let opaque = OPAQUE.iter().find_map(|(opening, closing)| Some((tag.strip_prefix(opening)?, closing)));
        if let Some((inside, closing)) = opaque {
            rest = inside.split_once(closing).map_or("", |(_, after)| after);
            continue;
        }
        let (tag, after) = tag.split_at(tag_length(tag));
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.ends_with('/') {
            depth += 1;
        }
        deepest = deepest.max(depth);
        rest = after;
    }
    deepest
}

/// Up to the `>` that is not inside quotes.
fn tag_length(tag: &str) -> usize {
    let mut quote = None;
    let is_end = |character| {
        match (quote, character) {
            (None, '"' | '\'') => quote = Some(character),
            (Some(opening), _) if opening == character => quote = None,
            _ => {}
        }
        quote.is_none() && character == '>'
    };
    tag.find(is_end).unwrap_or(tag.len())
}

fn is(node: &Node, name: &str) -> bool {
    node.tag_name().name().eq_ignore_ascii_case(name)
}

fn error_at(node: Node, why: String) -> XmlError {
    (why, node.document().text_pos_at(node.range().start).row as usize)
}

fn attribute<T: FromStr>(node: Node, name: &str) -> Result<Option<T>, XmlError> {
    let text = node.attributes().find(|it| it.name().eq_ignore_ascii_case(name)).map(|it| it.value());
    text.map(|text| text.trim().parse().map_err(|_| error_at(node, format!("{name} cannot be '{text}'")))).transpose()
}

fn required<T: FromStr>(node: Node, name: &str) -> Result<T, XmlError> {
    attribute(node, name)?.ok_or_else(|| error_at(node, format!("this {} has no {name}", node.tag_name().name())))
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

pub fn track_bytes(track: &Track) -> Vec<u8> {
    let mut bytes = (track.keys.len() as i32).to_ne_bytes().to_vec();
    for (row, key) in &track.keys {
        bytes.extend(row.to_ne_bytes().into_iter().chain(key.value.to_ne_bytes()).chain([key.curve as u8]));
    }
    bytes
}
