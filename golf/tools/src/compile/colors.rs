//! Constant colours, in the shortest CSS.

use adit_sdk::hsl_to_rgb;

/// An alpha that is stated is kept, even if it is 1: a tunnel's opacity depends on that.
fn css(rgb: [u8; 3], alpha: Option<u8>) -> String {
    let bytes: Vec<u8> = rgb.into_iter().chain(alpha).collect();
    let is_short = bytes.iter().all(|byte| byte % 17 == 0);
    let digits = bytes.iter().map(|byte| if is_short { format!("{:x}", byte / 17) } else { format!("{byte:02x}") });
    format!("#{}", digits.collect::<String>())
}

pub(super) fn of_hex(hex: u32) -> String {
    let [_, r, g, b] = hex.to_be_bytes();
    css([r, g, b], None)
}

pub(super) fn of_text(text: &str) -> Option<String> {
    let [r, g, b, a] = csscolorparser::parse(text).ok()?.to_rgba8();
    Some(css([r, g, b], has_alpha(text).then_some(a)))
}

/// From the arguments of `rgb` or `hsl`.
pub(super) fn of_parts(is_hsl: bool, [a, b, c]: [f64; 3], alpha: Option<f64>) -> String {
    let unit = |part: f64| part.clamp(0.0, 1.0) as f32;
    let byte = |part: f32| (part * 255.0).round() as u8;
    let rgb = if is_hsl { hsl_to_rgb(unit(a - a.floor()) * 12.0, unit(b), unit(c)) } else { [a, b, c].map(unit) };
    css(rgb.map(byte), alpha.map(unit).map(byte))
}

pub(super) fn has_alpha(text: &str) -> bool {
    text.starts_with('#') && matches!(text.len(), 5 | 9) || csscolorparser::parse(text).is_ok_and(|color| color.a < 1.0)
}
