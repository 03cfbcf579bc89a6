//! Turns knobs as `osc` and `midi` ask.
//!
//! An `osc_packet` holds messages, whose address may be an `osc_pattern`. MIDI's messages move `midi_controls`.

mod midi;
mod midi_controls;
mod osc;
mod osc_packet;
mod osc_pattern;
mod signal;

use std::collections::{BTreeMap, HashSet};
use std::sync::mpsc::{self, Receiver};

use adit_engine::effect::Knob;
use adit_engine::error::{Error, printable, suggest};

use super::ExternalInputs;
use super::live_effect::LiveEffect;
use super::log::Log;
use crate::knob_file::{Bindings, read_bindings};
pub use midi::controller_names;
use midi_controls::{Control, Move};
use signal::{Setting, Signal};

const QUEUE: usize = 1024;
const MOST_WARNINGS: usize = 64;
const LONGEST_WARNING: usize = 400;

pub(super) struct Remote {
    signals: Receiver<Signal>,
    /// Each control's knob.
    bindings: BTreeMap<Control, String>,
    has_midi: bool,
    warnings: HashSet<String>,
}

impl Remote {
    pub fn open(external_inputs: &ExternalInputs, effects: &[LiveEffect], log: &mut Log) -> Result<Self, Error> {
        let (sender, signals) = mpsc::sync_channel(QUEUE);
        if let Some(address) = external_inputs.osc {
            let bound = osc::listen(address, sender.clone());
            let bound = bound.map_err(|error| Error::new(format!("cannot listen for OSC at {address}: {error}")))?;
            log.terminal_only(format!("listening for OSC at {bound}"));
        }
        if let Some(name) = external_inputs.midi.clone() {
            midi::listen(name, sender);
        }
        let mut bindings = BTreeMap::new();
        // Where two effects disagree, the first has its way.
        for effect in effects.iter().rev().filter(|_| external_inputs.midi.is_some()) {
            for (name, binding) in read_bindings(&effect.knob_values_to_save().0)? {
                bindings.retain(|_, taken| *taken != name);
                bindings.extend(binding.map(|binding| (binding.into(), name)));
            }
        }
        Ok(Self { signals, bindings, has_midi: external_inputs.midi.is_some(), warnings: HashSet::new() })
    }

    /// With no controller there are none, so that those in the file stay.
    pub fn bindings_to_save(&self, knobs: &[Knob]) -> Bindings {
        let binding =
            |knob: &Knob| self.bindings.iter().find(|(_, name)| **name == knob.name).map(|(&it, _)| it.into());
        knobs.iter().filter(|_| self.has_midi).map(|knob| (knob.name.clone(), binding(knob))).collect()
    }

    /// A control that is new takes the `chosen` knob, or else the first that has none.
    pub fn update(&mut self, effects: &mut [LiveEffect], current: usize, chosen: Option<&str>, log: &mut Log) {
        for signal in self.signals.try_iter().take(QUEUE).collect::<Vec<_>>() {
            let outcome = match signal {
                Signal::Osc(message) => run_command(&message, effects, current).map_err(|why| format!("OSC: {why}")),
                Signal::Midi(moved) => {
                    let name = bound(&mut self.bindings, &moved, effects[current].knobs(), chosen);
                    name.map_or(Ok(()), |name| turn(effects, current, &name, &Setting::Part(moved.position)))
                }
                Signal::Error(why) => Err(why),
            };
            if let Err(why) = outcome.map_err(|why| printable(&why, LONGEST_WARNING))
                && self.warnings.len() < MOST_WARNINGS
                && self.warnings.insert(why.clone())
            {
                log.warning(&Error::new(why));
            }
        }
    }
}

/// A knob that refuses its setting does not stop the others.
fn run_command(message: &osc_packet::Message, effects: &mut [LiveEffect], current: usize) -> Result<(), String> {
    let names = effects.iter().flat_map(LiveEffect::knobs).map(|knob| knob.name.as_str()).collect();
    let settings = osc::settings(message, &names)?;
    let outcomes: Vec<_> = settings.iter().map(|(name, setting)| turn(effects, current, name, setting)).collect();
    outcomes.into_iter().collect()
}

fn bound(
    bindings: &mut BTreeMap<Control, String>,
    &Move { control, replaces, .. }: &Move,
    knobs: &[Knob],
    chosen: Option<&str>,
) -> Option<String> {
    if let Some(name) = replaces.and_then(|half| bindings.remove(&half)) {
        bindings.entry(control).or_insert(name);
    }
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
fn turn(effects: &mut [LiveEffect], current: usize, name: &str, setting: &Setting) -> Result<(), String> {
    if !effects.iter().flat_map(LiveEffect::knobs).any(|knob| knob.name == name) {
        let known = effects[current].knobs().iter().map(|knob| &knob.name);
        return Err(format!("there is no parameter '{name}'{}", suggest(name, known)));
    }
    for effect in effects {
        let Some(knob) = effect.knobs().iter().find(|knob| knob.name == name).cloned() else { continue };
        let value = match setting {
            Setting::Value(value) => *value,
            Setting::Part(part) => knob.at_part(*part),
            Setting::Choice(text) => knob.parse(text)?,
        };
        effect.turn(&knob, Some(value));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::midi_controls::Controls;
    use super::*;

    fn knob(name: &str) -> Knob {
        Knob { name: name.into(), default: 0.0, min: 0.0, max: 1.0, choices: Vec::new() }
    }

    #[test]
    fn controls_take_knobs_in_the_order_in_which_they_move() {
        let knobs = [knob("a"), knob("b")];
        let bindings = &mut BTreeMap::new();
        let moved = |number| Controls::default().handle(0, &[0xb0, number, 0]).unwrap();
        let mut name = |number, chosen| bound(bindings, &moved(number), &knobs, chosen).unwrap_or_default();
        assert_eq!([name(7, None), name(3, None), name(7, None), name(9, None)], ["a", "b", "a", ""]);
        assert_eq!([name(9, Some("a")), name(3, Some("a")), name(7, None)], ["a", "b", ""]);
    }

    /// Where four knobs end up. The numbers and values of a gesture are sent together, and gestures a second apart.
    fn positions(gestures: &[&[[u8; 2]]]) -> [Option<f64>; 4] {
        let knobs = ["0", "1", "2", "3"].map(knob);
        let mut controls = Controls::default();
        let mut bindings = BTreeMap::new();
        let mut positions = [None; 4];
        for (second, gesture) in (0..).zip(gestures) {
            for (millisecond, &[number, value]) in (0..).zip(*gesture) {
                if let Some(moved) = controls.handle(second * 1_000_000 + millisecond * 1000, &[0xb0, number, value]) {
                    let index: usize = bound(&mut bindings, &moved, &knobs, None).unwrap().parse().unwrap();
                    positions[index] = Some(moved.position);
                }
            }
        }
        positions
    }

    #[test]
    fn a_control_of_14_bits_takes_one_knob() {
        let fine = |steps: u16| Some(f64::from(steps) / 16383.0);
        let coarse_first = positions(&[&[[1, 64], [33, 3]], &[[2, 127], [34, 127]], &[[33, 5]]]);
        assert_eq!(coarse_first, [fine(8197), Some(1.0), None, None]);
        assert_eq!(positions(&[&[[1, 64], [33, 3]], &[[1, 65]]]), [fine(8320), None, None, None]);
        let fine_first = positions(&[&[[33, 3], [1, 64]], &[[7, 0]], &[[33, 9], [1, 65]]]);
        assert_eq!(fine_first, [fine(8329), Some(0.0), None, None]);

        let parameter = |number, coarse, fine| [[99, 0], [98, number], [6, coarse], [38, fine]];
        let deselect = [[101, 127], [100, 127]];
        let selected = positions(&[
            &parameter(1, 0, 1),
            &deselect,
            &parameter(2, 1, 2),
            &parameter(1, 2, 3),
            &deselect,
            &[[6, 0]],
        ]);
        assert_eq!(selected, [fine(259), fine(130), Some(0.0), None]);
    }

    #[test]
    fn plain_controls_may_use_the_numbers_of_halves_and_selectors() {
        let positions = positions(&[&[[0, 127]], &[[32, 0]], &[[98, 126], [98, 127]], &[[6, 0]]]);
        assert_eq!(positions, [1.0, 0.0, 1.0, 0.0].map(Some));
    }
}
