//! Changes values in a knob file that its owner may also have written in.

use adit_engine::effect::{KnobValue, KnobValues};
use adit_engine::error::Error;
use adit_engine::files::source_text;
use toml_edit::{DocumentMut, InlineTable, Item, TableLike};

use super::{Bindings, parse};
use crate::encoding::decode;

const HEADING: &str = "# If you change a knob's default in the script, its saved value is ignored.";

pub(super) fn edited(bytes: &[u8], knob_values: &KnobValues, bindings: &Bindings) -> Result<Vec<u8>, Error> {
    let (saved, saved_bindings) = parse(bytes)?;
    let (old_text, form) = decode(bytes);
    if form.is_damaged {
        return Err(Error::new("it is not clean UTF-8, so it is never overwritten; save it as UTF-8, and try again"));
    }
    let mut document = with_knobs_table(&source_text(bytes).map_err(Error::new)?)?;
    for (name, knob_value) in
        knob_values.iter().filter(|(name, knob_value)| !saved.get(*name).is_some_and(|saved| agree(saved, knob_value)))
    {
        let is_reset = knob_value.default.is_some() && knob_value.number() == knob_value.default;
        if !(is_reset && remove_unless_commented(&mut document, name)) {
            set(&mut document["knobs"][name], knob_value);
        }
    }
    super::bindings::set(&mut document, &saved_bindings, bindings);
    let line_end = ["\r\n", "\r"].into_iter().find(|end| old_text.contains(end)).unwrap_or("\n");
    Ok(form.encode(&document.to_string().replace('\n', line_end)))
}

fn with_knobs_table(text: &str) -> Result<DocumentMut, Error> {
    let parse = |text: &str| text.parse::<DocumentMut>().map_err(|error| Error::new(error.message()));
    let document = parse(text)?;
    if document.contains_key("knobs") {
        return Ok(document);
    }
    // It is added as text, so that the file's comments stay above it.
    let start = if text.trim().is_empty() { HEADING } else { text.trim_end() };
    let version = if document.contains_key("version") { "" } else { "version = 1\n" };
    parse(&format!("{start}\n{version}\n[knobs]\n"))
}

/// Whether the saved turn already gives the knob that value.
fn agree(saved: &KnobValue, knob_value: &KnobValue) -> bool {
    let is_equal = saved.value == knob_value.value || saved.number().is_some() && saved.number() == knob_value.number();
    is_equal && (saved.default.is_none() || saved.default == knob_value.default)
}

/// Returns whether the entry is gone. Its comments would go with it.
fn remove_unless_commented(document: &mut DocumentMut, name: &str) -> bool {
    let comments = |document: &DocumentMut| document.to_string().matches('#').count();
    let mut without = document.clone();
    without["knobs"].as_table_like_mut().and_then(|knobs| knobs.remove(name));
    let keeps_comments = comments(&without) == comments(document);
    if keeps_comments {
        *document = without;
    }
    keeps_comments
}

fn set(entry: &mut Item, knob_value: &KnobValue) {
    if !entry.is_table_like() {
        replace(entry, InlineTable::new().into());
    }
    let Some(fields) = entry.as_table_like_mut() else { return };
    set_field(fields, "value", knob_value.number().map_or_else(|| knob_value.value.as_str().into(), Into::into));
    if let Some(default) = knob_value.default {
        set_field(fields, "default", default.into());
    }
}

fn set_field(fields: &mut dyn TableLike, name: &str, value: toml_edit::Value) {
    match fields.get_mut(name) {
        Some(field) => replace(field, value),
        None => drop(fields.insert(name, value.into())),
    }
}

/// Keeps the spaces and the comment around the old value.
pub(super) fn replace(item: &mut Item, mut value: toml_edit::Value) {
    if let Some(old) = item.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *item = value.into();
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::knob_file::Binding;

    /// Sets `speed`, whose default is 4.
    fn with_speed(bytes: impl AsRef<[u8]>, value: &str) -> Result<Vec<u8>, Error> {
        edited(
            bytes.as_ref(),
            &KnobValues::from([("speed".into(), KnobValue { value: value.into(), default: Some(4.0) })]),
            &Bindings::new(),
        )
    }

    #[track_caller]
    fn becomes(before: &str, value: &str, after: &str) {
        assert_eq!(String::from_utf8(with_speed(before, value).unwrap()).unwrap(), after);
    }

    #[test]
    fn only_the_value_changes_however_the_file_is_laid_out() {
        for layout in [
            "# top\nversion = 1 # one\n\n[knobs] # all\nzoom = 0x10\n# above\nspeed  = { value = @, default = 4.0 }  # beside\n# end\n",
            "[knobs.speed] # a table\n# inside\nvalue = @ # fast\ndefault = 4.0\n",
            "knobs.speed.value = @ # dotted\nknobs.speed.default = 4.0\n",
            "knobs = { 'a b' = 1, \"speed\" = { default = 4.0, value = @ } } # inline\n",
        ] {
            becomes(&layout.replace('@', "5"), "6.5", &layout.replace('@', "6.5"));
            becomes(&layout.replace('@', "5.00"), "5", &layout.replace('@', "5.00"));
        }
        becomes("[knobs]\nspeed = 5 # bare\n", "5", "[knobs]\nspeed = 5 # bare\n");
        becomes("[knobs]\nspeed = 5 # bare\n", "6", "[knobs]\nspeed = { value = 6.0, default = 4.0 } # bare\n");
    }

    #[test]
    fn a_new_knob_is_added_to_any_file() {
        let entry = "speed = { value = 6.0, default = 4.0 }\n";
        becomes("", "6", &format!("{HEADING}\nversion = 1\n\n[knobs]\n{entry}"));
        becomes("# mine", "6", &format!("# mine\nversion = 1\n\n[knobs]\n{entry}"));
        becomes("[knobs]\nzoom = 2 # near", "6", &format!("[knobs]\nzoom = 2 # near\n{entry}"));
        for before in ["version = 1", "knobs.zoom = 2", "knobs = { zoom = 2 }", "[knobs.zoom]\nvalue = 2"] {
            let knob_values = parse(&with_speed(before, "6").unwrap()).unwrap().0;
            assert_eq!(knob_values["speed"], KnobValue { value: "6".into(), default: Some(4.0) }, "{before}");
            assert_eq!(knob_values.contains_key("zoom"), before.contains("zoom"));
        }
    }

    #[test]
    fn a_reset_removes_the_knob_unless_a_comment_is_about_it() {
        becomes("[knobs]\nspeed = 5\nzoom = 2\n", "4", "[knobs]\nzoom = 2\n");
        becomes("[knobs]\nzoom = 2\n", "4", "[knobs]\nzoom = 2\n");
        becomes("[knobs]\n# why\nspeed = 5\n", "4", "[knobs]\n# why\nspeed = { value = 4.0, default = 4.0 }\n");
    }

    #[test]
    fn a_binding_makes_it_version_2_and_keeps_the_rest() {
        let binding = Some(Binding { channel: 3, control: 6, nrpn: Some(130), rpn: None });
        let with =
            |before: &[u8], binding| edited(before, &KnobValues::new(), &[("a b".into(), binding)].into()).unwrap();
        let old = b"version = 1 # mine\n\n[knobs]\nzoom = 2\n";
        assert_eq!(with(old, None), old);
        let new = with(old, binding);
        let expected =
            "version = 2 # mine\n\n[knobs]\nzoom = 2\n\n[midi]\n\"a b\" = { channel = 3, control = 6, nrpn = 130 }\n";
        assert_eq!(String::from_utf8_lossy(&new), expected);
        assert_eq!(parse(&new).unwrap().1["a b"], binding);
        assert!(parse(&with(&new, None)).unwrap().1.is_empty());
        assert!(parse(b"midi.a = { channel = 0, control = 1 }").unwrap_err().message.contains("from 1 to 16"));
    }

    #[test]
    fn the_encoding_and_the_line_ends_stay() {
        let text =
            |value: &str| format!("\u{feff}# Größe\r\n[knobs]\r\nspeed = {{ value = {value}, default = 4.0 }}\r\n");
        let utf16 = |value| text(value).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
        becomes(&text("5.0"), "6", &text("6.0"));
        assert_eq!(with_speed(utf16("5.0"), "6").unwrap(), utf16("6.0"));
        assert!(with_speed(b"# Gr\xf6\xdfe\n", "6").unwrap_err().message.contains("not clean UTF-8"));
    }
}
