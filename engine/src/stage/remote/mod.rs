//! Turns knobs as `osc` and `midi` ask.

mod midi;
mod osc;

use std::collections::{BTreeMap, HashSet};
use std::sync::mpsc::{self, Receiver};

pub use midi::controller_names;

use super::Outside;
use super::act::Act;
use super::log::Log;
use crate::effect::{Knob, Problem, printable, suggest};

const QUEUE: usize = 1024;
const MOST_COMPLAINTS: usize = 64;
const LONGEST_COMPLAINT: usize = 400;

#[derive(Debug, PartialEq)]
enum Setting {
    Value(f64),
    /// Of the knob's range, from 0 to 1.
    Part(f64),
    Choice(String),
}

#[derive(Debug, PartialEq)]
enum Signal {
    Named(String, Setting),
    /// A controller's channel and number, and its position from 0 to 1.
    Control([u8; 2], f64),
    Trouble(String),
}

pub(super) struct Remote {
    signals: Receiver<Signal>,
    /// Each control's knob.
    bindings: BTreeMap<[u8; 2], String>,
    complaints: HashSet<String>,
}

impl Remote {
    pub fn open(outside: &Outside, log: &mut Log) -> Result<Self, Problem> {
        let (sender, signals) = mpsc::sync_channel(QUEUE);
        if let Some(address) = outside.osc {
            let bound = osc::listen(address, sender.clone());
            let bound = bound.map_err(|error| Problem::new(format!("cannot listen for OSC at {address}: {error}")))?;
            log.remark(format!("listening for OSC at {bound}"));
        }
        outside.midi.clone().map(|name| midi::listen(name, sender)).transpose().map_err(Problem::new)?;
        Ok(Self { signals, bindings: BTreeMap::new(), complaints: HashSet::new() })
    }

    /// A control that is new takes the `chosen` knob, or else the first that has none.
    pub fn update(&mut self, acts: &mut [Act], current: usize, chosen: Option<&str>, log: &mut Log) {
        for signal in self.signals.try_iter().take(QUEUE).collect::<Vec<_>>() {
            let outcome = match signal {
                Signal::Named(name, setting) => {
                    turn(acts, current, &name, &setting).map_err(|why| format!("OSC: {why}"))
                }
                Signal::Control(control, part) => {
                    let name = bound(&mut self.bindings, control, acts[current].knobs(), chosen);
                    name.map_or(Ok(()), |name| turn(acts, current, &name, &Setting::Part(part)))
                }
                Signal::Trouble(why) => Err(why),
            };
            if let Err(why) = outcome.map_err(|why| printable(&why, LONGEST_COMPLAINT))
                && self.complaints.len() < MOST_COMPLAINTS
                && self.complaints.insert(why.clone())
            {
                log.warning(&Problem::new(why));
            }
        }
    }
}

fn bound(
    bindings: &mut BTreeMap<[u8; 2], String>,
    control: [u8; 2],
    knobs: &[Knob],
    chosen: Option<&str>,
) -> Option<String> {
    let names = || knobs.iter().map(|knob| knob.name.as_str());
    if let Some(name) = bindings.get(&control).filter(|name| names().any(|known| known == *name)) {
        return Some(name.clone());
    }
    let name = chosen.or_else(|| names().find(|name| bindings.values().all(|taken| taken != name)))?;
    bindings.retain(|_, taken| taken != name);
    bindings.insert(control, name.into());
    Some(name.into())
}

/// In every effect that has the knob.
fn turn(acts: &mut [Act], current: usize, name: &str, setting: &Setting) -> Result<(), String> {
    let mut outcome = Err(format!(
        "there is no parameter '{name}'{}",
        suggest(name, acts[current].knobs().iter().map(|knob| &knob.name))
    ));
    for act in acts {
        let Some(knob) = act.knobs().iter().find(|knob| knob.name == name).cloned() else { continue };
        let value = match setting {
            Setting::Value(value) => *value,
            Setting::Part(part) => knob.at_part(*part),
            Setting::Choice(text) => knob.parse(text)?,
        };
        act.turn(&knob, Some(value));
        outcome = Ok(());
    }
    outcome
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_take_knobs_in_the_order_in_which_they_move() {
        let knob = |name: &str| Knob { name: name.into(), default: 0.0, min: 0.0, max: 1.0, choices: Vec::new() };
        let (knobs, bindings) = ([knob("a"), knob("b")], &mut BTreeMap::new());
        let mut name = |number, chosen| bound(bindings, [0, number], &knobs, chosen).unwrap_or_default();
        assert_eq!([name(7, None), name(3, None), name(7, None), name(9, None)], ["a", "b", "a", ""]);
        assert_eq!([name(9, Some("a")), name(3, Some("a")), name(7, None)], ["a", "b", ""]);
    }
}
