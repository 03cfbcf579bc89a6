//! Text and fonts.

use std::sync::Arc;

use adit_engine::canvas::{Align, Font, Text};
use adit_engine::color::Color;
use adit_engine::geometry::Point;
use mlua::{MetaMethod, MultiValue, Result, UserData, UserDataFields, Value};

use super::call::{Call, choice, expected, number, string};
use super::{Declaration, Section};

const LONGEST_TEXT: usize = 1 << 20;
const ALIGNMENTS: [(&str, Align); 3] = [("left", Align::Left), ("center", Align::Center), ("right", Align::Right)];

pub(super) const SECTION: Section = Section {
    title: "Text",
    about: "Without a font, text is monospaced, and a fixed canvas has an 8×8 font, in multiples of that size. A \
            character that a font lacks, such as ★, comes from the built-in fonts.",
    functions: &[
        Declaration {
            name: "text",
            parameters: "text: string|number, x: number, y: number, color?: Color, size?: number, \
                         align?: \"left\"|\"center\"|\"right\", font?: Font",
            returns: "width: number",
            help: "Text with its top at `y`, white and `H / 24` high by default.",
            call: text,
        },
        Declaration {
            name: "font",
            parameters: "path: string",
            returns: "font: Font",
            help: "Reads a TTF or OTF file under the script's folder. Text in it has the font's kerning and ligatures.",
            call: |call| {
                let path = call.argument(0, string)?;
                let font = call.host.canvases.load_asset(call.lua, |assets, supply| assets.font(&path, supply));
                call.reply(FontHandle(font.map_err(|why| call.error(why))?))
            },
        },
        Declaration {
            name: "measure",
            parameters: "text: string|number, size?: number, font?: Font",
            returns: "width: number, height: number",
            help: "The room that `text` would take, without drawing it. The height is that of its lines.",
            call: |call| {
                let text = written(call)?;
                let size = call.optional(1, number)?;
                let font =
                    call.optional(2, |value| font(value).map_or_else(|| expected("what font() returns", value), Ok))?;
                let canvas = call.host.context.canvas.borrow();
                let size = size.unwrap_or(canvas.default_text_size());
                let [width, height] = canvas.measure(&text, if size.is_nan() { 0.0 } else { size }, font.as_deref());
                drop(canvas);
                call.reply((whole_if_it_is(width), whole_if_it_is(height)))
            },
        },
    ],
};

struct FontHandle(Arc<Font>);

impl UserData for FontHandle {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_meta_field(MetaMethod::Type, "font");
    }
}

fn font(value: &Value) -> Option<Arc<Font>> {
    Some(value.as_userdata()?.borrow::<FontHandle>().ok()?.0.clone())
}

fn whole_if_it_is(number: f64) -> Value {
    if number.fract() == 0.0 { Value::Integer(number as i64) } else { Value::Number(number) }
}

/// The first argument.
fn written(call: &Call) -> Result<String> {
    let text = call.argument(0, |value| match value {
        Value::String(text) if text.as_bytes().len() > LONGEST_TEXT => Err("is past the limit of 1 MiB".into()),
        Value::String(_) | Value::Integer(_) | Value::Number(_) => Ok(value.clone()),
        _ => expected("a string or a number", value),
    })?;
    Ok(call.lua.coerce_string(text)?.map(|text| text.to_string_lossy()).unwrap_or_default())
}

fn text(call: &Call) -> Result<MultiValue> {
    let text = written(call)?;
    let at = Point::new(call.argument(1, number)?, call.argument(2, number)?);
    let color = call.color_or(3, Color::WHITE)?;
    let size = call.optional(4, number)?;
    let align = call.optional(5, |value| choice(value, &ALIGNMENTS))?.unwrap_or(Align::Left);
    // Scripts from before there were fonts may pass anything here.
    let font = call.arguments.get(6).and_then(font);
    let font = font.as_deref();
    if font.is_none() && call.arguments.get(6).is_some_and(Value::is_string) {
        call.host.warn(call.lua, "text: the font is ignored, since it is a string; pass font(path)");
    }

    let mut width = 0.0;
    let mut missing = None;
    call.draw(&[at.x, at.y, size.unwrap_or(0.0)], |canvas| {
        width =
            canvas.text(Text { text: &text, at, size: size.unwrap_or(canvas.default_text_size()), align, color, font });
        missing = canvas.missing_glyph(&text, font);
    })?;
    match missing {
        Some(char::REPLACEMENT_CHARACTER) => {
            call.host.warn(call.lua, "text: this is not UTF-8; save the script as UTF-8")
        }
        Some(character) => {
            call.host.warn(call.lua, format!("text: the font has no {character:?} (U+{:04X})", u32::from(character)))
        }
        None => {}
    }
    call.reply(whole_if_it_is(width))
}
