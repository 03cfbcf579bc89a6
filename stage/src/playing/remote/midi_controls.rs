//! Turns MIDI's control changes into the moves of whole controls.
//!
//! A control of 14 bits sends its coarse half under a number below 32, and its fine half under that number plus 32. Or
//! it selects a parameter (NRPN or RPN), and then sends the halves under 6 and 38. Many controllers use the same
//! numbers for plain knobs and buttons, so what a number means is learnt from how it is sent.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use crate::knob_file::Binding;

const CONTROL_CHANGE: u8 = 0xb0;
/// From here on, the numbers are messages such as "all notes off".
const FIRST_MODE: u8 = 120;
const FINE_OFFSET: u8 = 32;
const DATA_ENTRY: u8 = 6;
/// The fine and the coarse half of an NRPN's number, and then of an RPN's.
const SELECTORS: std::ops::RangeInclusive<u8> = 98..=101;
const FIRST_REGISTERED: u8 = 100;
const HIGHEST: u8 = 127;
/// Two halves come within this many microseconds. A hand does not get from one control to another so fast.
const TOGETHER: u64 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Control {
    pub channel: u8,
    pub number: u8,
    /// What was selected, if the number is that of data entry.
    pub parameter: Option<Parameter>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Parameter {
    is_registered: bool,
    halves: [u8; 2],
}

impl From<Control> for Binding {
    fn from(Control { channel, number, parameter }: Control) -> Self {
        let of_kind = |is_registered| {
            let [fine, coarse] = parameter.filter(|it| it.is_registered == is_registered)?.halves.map(u16::from);
            Some(coarse << 7 | fine)
        };
        Self { channel: channel + 1, control: number, nrpn: of_kind(false), rpn: of_kind(true) }
    }
}

impl From<Binding> for Control {
    fn from(Binding { channel, control, nrpn, rpn }: Binding) -> Self {
        let parameter = |number: u16| Parameter {
            is_registered: rpn.is_some(),
            halves: [number as u8 & HIGHEST, (number >> 7) as u8],
        };
        Self { channel: channel - 1, number: control, parameter: nrpn.or(rpn).map(parameter) }
    }
}

#[derive(Debug, PartialEq)]
pub(super) struct Move {
    pub control: Control,
    /// From 0 to 1.
    pub position: f64,
    /// What seemed a control of its own, and has turned out to be this one's fine half.
    pub replaces: Option<Control>,
}

#[derive(Clone, Copy)]
struct Change {
    number: u8,
    value: u8,
    microseconds: u64,
}

struct Halves {
    coarse: u8,
    fine: u8,
    sends_fine_first: bool,
}

#[derive(Default)]
struct Channel {
    last: Option<Change>,
    selected: Option<Parameter>,
    /// The selectors that this controller uses for plain controls.
    plain_selectors: HashSet<u8>,
}

#[derive(Default)]
pub(super) struct Controls {
    channels: [Channel; 16],
    /// The controls that have shown both halves.
    pairs: HashMap<Control, Halves>,
}

impl Controls {
    pub fn handle(&mut self, microseconds: u64, message: &[u8]) -> Option<Move> {
        let &[status, number @ ..FIRST_MODE, value @ ..=HIGHEST] = message else { return None };
        if status & 0xf0 != CONTROL_CHANGE {
            return None;
        }
        let change = Change { number, value, microseconds };
        let channel = &mut self.channels[usize::from(status & 0x0f)];
        let last = channel.last.replace(change);
        if channel.selects(change, last) {
            return None;
        }
        let is_data = [DATA_ENTRY, DATA_ENTRY + FINE_OFFSET].contains(&number);
        let parameter = channel.selected.filter(|parameter| is_data && parameter.halves != [HIGHEST; 2]);
        let control = Control { channel: status & 0x0f, number, parameter };
        let plain = Move { control, position: f64::from(value) / f64::from(HIGHEST), replaces: None };
        Some(self.move_of_pair(control, change, last).unwrap_or(plain))
    }

    fn move_of_pair(&mut self, sender: Control, change: Change, last: Option<Change>) -> Option<Move> {
        if change.number >= 2 * FINE_OFFSET {
            return None;
        }
        let is_fine = change.number >= FINE_OFFSET;
        let control = Control { number: change.number % FINE_OFFSET, ..sender };
        let mut replaces = None;
        if let Entry::Vacant(pair) = self.pairs.entry(control) {
            let is_other_half = |last: &Change| {
                last.number == change.number ^ FINE_OFFSET
                    && last.microseconds.abs_diff(change.microseconds) <= TOGETHER
            };
            let other = last.filter(is_other_half)?.value;
            pair.insert(Halves { coarse: other, fine: other, sends_fine_first: !is_fine });
            replaces = Some(Control { number: control.number + FINE_OFFSET, ..control });
        }
        let halves = self.pairs.get_mut(&control)?;
        match is_fine {
            true => halves.fine = change.value,
            false if halves.sends_fine_first => halves.coarse = change.value,
            // By MIDI's rules, a coarse half clears the fine one.
            false => (halves.coarse, halves.fine) = (change.value, 0),
        }
        let whole = |coarse: u8, fine: u8| f64::from(u16::from(coarse) << 7 | u16::from(fine));
        Some(Move { control, position: whole(halves.coarse, halves.fine) / whole(HIGHEST, HIGHEST), replaces })
    }
}

impl Channel {
    /// Whether the change selects a parameter, and so moves nothing.
    fn selects(&mut self, change: Change, last: Option<Change>) -> bool {
        if !SELECTORS.contains(&change.number) || self.plain_selectors.contains(&change.number) {
            return false;
        }
        // Nothing selects twice with no data between.
        if last.is_some_and(|last| last.number == change.number && last.value != change.value) {
            self.plain_selectors.insert(change.number);
            self.selected = None;
            return false;
        }
        let parameter = self.selected.get_or_insert_default();
        parameter.is_registered = change.number >= FIRST_REGISTERED;
        parameter.halves[usize::from(change.number % 2)] = change.value;
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_control_is_saved_by_the_numbers_that_a_controller_shows() {
        let mut controls = Controls::default();
        let moves = [[99, 1], [98, 2], [6, 0]].map(|[number, value]| controls.handle(0, &[0xb2, number, value]));
        let control = moves[2].as_ref().unwrap().control;
        let saved = Binding { channel: 3, control: 6, nrpn: Some(130), rpn: None };
        assert_eq!((control.into(), saved.into()), (saved, control));
    }

    #[test]
    fn only_control_changes_count() {
        let control = Control { channel: 2, number: 7, parameter: None };
        assert_eq!(
            Controls::default().handle(0, &[0xb2, 7, 127]),
            Some(Move { control, position: 1.0, replaces: None })
        );
        for other in [&[0x90, 60, 100][..], &[0xb0, 123, 0], &[0xb0, 7, 128], &[0xf8], &[0xb0, 7], &[]] {
            assert_eq!(Controls::default().handle(0, other), None);
        }
    }
}
