//! What a script's text does not say.

pub trait Surroundings: Sync {
    /// A knob's value.
    fn knob(&self, name: &str, default: f64, range: [f64; 2]) -> f64;
    /// The file and the text of a named formula, in `shapeshifters` or `switchers`.
    fn formula(&self, folder: &str, name: &str) -> Option<(String, String)>;
}
