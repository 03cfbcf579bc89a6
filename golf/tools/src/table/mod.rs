//! Bakes a formula over whole-number ranges into bytes or words.
//!
//! The result is written in a `format`, and `names` checks that its name is allowed there.

mod format;
mod names;

use std::str::FromStr;

use adit_formula::internal::{Formula, Language, Node, Op, Value, apply};

use crate::check::{Check, LastBit};
use crate::domain::{Domain, Range};
use crate::error::{Error, Result, fail};
use crate::source::Source;
pub use format::Format;

const MOST_ENTRIES: u128 = 1 << 24;
const ENTRIES_A_LINE: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    bytes: usize,
    is_signed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rounding {
    /// Halves go up, as in JS.
    Nearest,
    Floor,
    Trunc,
}

impl FromStr for Cell {
    type Err = &'static str;

    fn from_str(name: &str) -> std::result::Result<Self, Self::Err> {
        let all = [1, 2].into_iter().flat_map(|bytes| [false, true].map(|is_signed| Self { bytes, is_signed }));
        all.into_iter().find(|cell| cell.name().eq_ignore_ascii_case(name)).ok_or("the types are u8, i8, u16 and i16")
    }
}

impl Cell {
    pub fn name(self) -> String {
        format!("{}{}", if self.is_signed { 'i' } else { 'u' }, self.bytes * 8)
    }

    fn ends(self) -> [f64; 2] {
        let count = f64::from(1 << (8 * self.bytes));
        if self.is_signed { [-count / 2.0, count / 2.0 - 1.0] } else { [0.0, count - 1.0] }
    }
}

pub struct Baked {
    pub entries: Vec<i32>,
    pub cell: Cell,
    /// The most that rounding moved a value.
    pub rounding_error: f64,
    /// How an entry is found.
    pub layout: String,
    /// An entry that another maths library would round the other way.
    pub caveat: Option<LastBit>,
}

/// The variables run in the order that they were given, the last fastest. Without a `cell`, it is a byte.
pub fn bake(source: &Source, domain: &Domain, cell: Option<Cell>, rounding: Rounding) -> Result<Baked> {
    let given: Vec<&str> = domain.given.iter().map(String::as_str).collect();
    let space = domain.bind(&[source], &given)?;
    if let Some((name, range)) =
        space.axes.iter().find(|(_, range)| matches!(range, Range::Real(..)) && range.count() > 1)
    {
        return fail(format!(
            "a table needs whole-number ranges, and {name} is {range}; give one with --var {name}=0..255"
        ));
    }
    let values_each = source.formula.outputs.len();
    if space.count().saturating_mul(values_each as u128) > MOST_ENTRIES {
        return fail(format!("a table is limited to {MOST_ENTRIES} entries"));
    }
    let mut order: Vec<usize> = (0..space.axes.len()).collect();
    order.sort_by_cached_key(|&axis| given.iter().position(|name| *name == space.axes[axis].0));
    let point = |mut number: usize| {
        let mut point = vec![0; order.len()];
        for &axis in order.iter().rev() {
            let range = space.axes[axis].1;
            let count = space.axes[axis].1.count() as usize;
            point[axis] = range.steps()[0] + (number % count) as i64;
            number /= count;
        }
        point
    };

    let op = match rounding {
        Rounding::Nearest => Op::Round,
        Rounding::Floor => Op::Floor,
        Rounding::Trunc => Op::Trunc,
    };
    let rounded = |number: f64| apply(Language::Js, op, Value::Float(number), Value::Float(number)).number();
    let results = |number: usize| space.results(0, &space.evaluate(&point(number)));
    let exact: Vec<f64> = (0..space.count() as usize).flat_map(results).map(Value::number).collect();
    let cell = cell.unwrap_or(Cell { bytes: 1, is_signed: exact.iter().any(|&number| rounded(number) < 0.0) });
    let [least, most] = cell.ends();
    if let Some(index) = exact.iter().position(|&number| !(least..=most).contains(&rounded(number))) {
        let value = results(index / values_each)[index % values_each];
        let inputs = space.describe(&point(index / values_each));
        if let Some(error) = space.error(0, &space.evaluate(&point(index / values_each))) {
            return Err(Error::Mismatch(format!("the formula raises an error at {inputs}: {error}")));
        }
        return Err(Error::Mismatch(format!(
            "at {inputs} it gives {value}, which does not fit {} ({least} to {most}); see --type",
            cell.name()
        )));
    }
    let mut layout: Vec<String> =
        order.iter().map(|&axis| format!("[{}]", space.declaration(axis, space.axes[axis].1))).collect();
    layout.extend((values_each > 1).then(|| format!("[{values_each} values]")));
    Ok(Baked {
        entries: exact.iter().map(|&number| rounded(number) as i32).collect(),
        cell,
        rounding_error: exact.iter().map(|&number| (rounded(number) - number).abs()).fold(0.0, f64::max),
        layout: layout.concat(),
        caveat: last_bit(source, domain, op)?,
    })
}

fn last_bit(source: &Source, domain: &Domain, rounding: Op) -> Result<Option<LastBit>> {
    let mut rounded = source.clone();
    let Formula { graph, outputs, .. } = &mut rounded.formula;
    outputs.iter_mut().for_each(|output| *output = graph.add(Node::Apply(Language::Js, rounding, [*output; 2])));
    let check = Check { domain: domain.clone(), ..Check::default() };
    Ok(check.report(&rounded, &rounded)?.last_bit().cloned())
}

impl Baked {
    /// Words are little-endian.
    pub fn written(&self, format: Format, name: &str) -> Result<Vec<u8>> {
        names::check_name(name, format)?;
        let layout = &self.layout;
        let count = self.entries.len();
        let cell = self.cell;
        let lines = |start: &str, end: &str| -> String {
            let line = |entries: &[i32]| entries.iter().map(i32::to_string).collect::<Vec<_>>().join(", ");
            self.entries.chunks(ENTRIES_A_LINE).map(|entries| format!("    {start}{}{end}\n", line(entries))).collect()
        };
        let c_type = format!("{}int{}_t", if cell.is_signed { "" } else { "u" }, cell.bytes * 8);
        Ok(match format {
            Format::Raw => {
                return Ok(self
                    .entries
                    .iter()
                    .flat_map(|entry| entry.to_le_bytes().into_iter().take(cell.bytes))
                    .collect());
            }
            Format::C => format!(
                "#include <stdint.h>\n\n/* {layout} */\nconst {c_type} {name}[{count}] = {{\n{}}};\n",
                lines("", ",")
            ),
            Format::Rust => {
                format!("/// `{layout}`\npub static {name}: [{}; {count}] = [\n{}];\n", cell.name(), lines("", ","))
            }
            Format::Lua => {
                format!("-- {layout}, from index 1\nlocal {name} = {{\n{}}}\nreturn {name}\n", lines("", ","))
            }
            Format::Z80 => format!("; {layout}\n{name}:\n{}", lines(if cell.bytes == 1 { "db " } else { "dw " }, "")),
        }
        .into())
    }
}
