//! What reading a whole script finds: the fields of its tunnel.

use crate::error::Span;
use crate::graph::{Graph, Id, Variable};

/// Gives a knob's value, from its name, its default and its range.
pub type Knobs<'a> = &'a (dyn Fn(&str, f64, [f64; 2]) -> f64 + Sync);

/// What a field is, or what its function returns.
pub enum Setting {
    /// At least one.
    Numbers(Vec<Id>),
    Text(String),
    Js(String),
    /// `rgb` or `hsl`, and its arguments.
    Color(&'static str, Vec<Id>),
    /// A condition, and the settings for true and for false.
    Choice(Id, Box<[Setting; 2]>),
    /// With its `every`.
    List(Vec<Setting>, Option<f64>),
}

/// Its variables are `j`, `p`, `t`, `u` for the angle, `x` for the distance, and `w` for the time.
pub struct Script {
    pub graph: Graph,
    pub variables: Vec<Variable>,
    pub time: Id,
    /// The demo's.
    pub length: Option<f64>,
    pub fields: Vec<(String, Setting, Span)>,
}

/// What has been found so far.
pub(super) struct Reading<'a> {
    pub knobs: Knobs<'a>,
    pub length: Option<f64>,
    pub fields: Option<Vec<(String, Setting, Span)>>,
}

impl<'a> Reading<'a> {
    pub fn new(knobs: Knobs<'a>) -> Self {
        Self { knobs, length: None, fields: None }
    }
}
