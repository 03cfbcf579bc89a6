//! What a script's text does not say.

pub trait Surroundings: Sync {
    /// A knob's value.
    fn knob(&self, name: &str, default: f64, range: [f64; 2]) -> f64;
    /// The name and the text of a file under the script's folder.
    fn file(&self, relative: &str) -> Option<(String, String)>;
    /// The same for a named formula, in `shapeshifters` or `switchers`, which may also be built in.
    fn formula(&self, folder: &str, name: &str) -> Option<(String, String)>;
    /// The default one, as `0xRRGGBB`.
    fn palette(&self) -> &[u32];
    /// The rows of a letter of the 8 by 8 font. The lowest bit is on the left.
    fn glyph(&self, letter: char) -> Option<[u8; 8]>;
}

/// For a script with no files, knobs or palette: the tests and the fuzzer have such.
pub struct Alone;

impl Surroundings for Alone {
    fn knob(&self, _: &str, default: f64, _: [f64; 2]) -> f64 {
        default
    }

    fn file(&self, _: &str) -> Option<(String, String)> {
        None
    }

    fn formula(&self, _: &str, _: &str) -> Option<(String, String)> {
        None
    }

    fn palette(&self) -> &[u32] {
        &[0]
    }

    fn glyph(&self, _: char) -> Option<[u8; 8]> {
        None
    }
}
