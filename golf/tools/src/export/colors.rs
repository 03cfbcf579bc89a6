//! A colour's field as a CSS string. No text of the script's reaches it.

use adit_formula::internal::{Op, Setting, Value};

use super::fields::Fields;
use super::shorten::{Code, Use};
use crate::error::Result;

pub(super) struct Color {
    pub code: String,
    pub has_alpha: bool,
}

fn constant([r, g, b, a]: [u8; 4]) -> Color {
    let bytes = if a == 255 { vec![r, g, b] } else { vec![r, g, b, a] };
    let is_short = bytes.iter().all(|byte| byte % 17 == 0);
    let digits = bytes.iter().map(|byte| if is_short { format!("{:x}", byte / 17) } else { format!("{byte:02x}") });
    Color { code: format!("'#{}'", digits.collect::<String>()), has_alpha: a < 255 }
}

fn hex(hex: u32) -> Color {
    constant((hex << 8 | 255).to_be_bytes())
}

impl Fields<'_> {
    pub fn color(&mut self, name: &'static str, kind: Use, default: u32) -> Result<Color> {
        let Some(setting) = self.get(name) else { return Ok(hex(default)) };
        let color = self.color_of(name, kind, setting)?;
        self.noted(name, Code { code: color.code.clone(), value: None });
        Ok(color)
    }

    fn color_of(&mut self, name: &str, kind: Use, setting: &Setting) -> Result<Color> {
        Ok(match setting {
            Setting::Choice(condition, sides) => {
                let [yes, no] = [self.color_of(name, kind, &sides[0])?, self.color_of(name, kind, &sides[1])?];
                Color {
                    has_alpha: yes.has_alpha || no.has_alpha,
                    code: self.chosen(name, *condition, kind, [yes.code, no.code])?,
                }
            }
            Setting::Text(text) if let Ok(color) = csscolorparser::parse(text) => constant(color.to_rgba8()),
            Setting::Numbers(ids) => match self.code(name, self.formula(ids[0], |_, id| id), kind)? {
                Code { value: Some(value), .. } if self.script.graph.value_of(ids[0]) != Some(Value::Bool(false)) => {
                    hex(value as u32)
                }
                Code { value: None, code } => {
                    Color { code: format!("'#'+(1<<24|({code})).toString(16).slice(1)"), has_alpha: false }
                }
                _ => return Err(self.refuse(name, "an entry cannot keep its last frame")),
            },
            Setting::Color(space, ids) => {
                let mut parts = Vec::new();
                let units =
                    if *space == "hsl" { [(360.0, " "), (100.0, "%"), (100.0, "%")] } else { [(255.0, " "); 3] };
                for (index, (&id, (scale, unit))) in ids.iter().zip(units.into_iter().chain([(1.0, "")])).enumerate() {
                    let formula = self.formula(id, |apply, id| if index < 3 { apply(Op::Mul, id, scale) } else { id });
                    let Code { code, value } = self.code(name, formula, kind)?;
                    let part =
                        value.map_or(format!("${{{code}}}"), |value| Code::of((value * 100.0).round() / 100.0).code);
                    parts.push(format!("{}{part}{unit}", if index == 3 { "/" } else { "" }));
                }
                // A browser closes the bracket.
                Color { code: format!("`{space}({}`", parts.concat().trim_end()), has_alpha: ids.len() > 3 }
            }
            _ => return Err(self.refuse(name, &format!("{name} must be 0xRRGGBB, a CSS colour, rgb() or hsl()"))),
        })
    }
}
