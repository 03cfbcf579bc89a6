//! Mends the order and the length of a module's rows, where xmrs differs from the trackers.

use std::collections::HashSet;

use xmrs::core::daw::automation::{AutomationTarget, LaneKind, SlideEvent};
use xmrs::core::daw::timeline::TimelineEntry;
use xmrs::prelude::Module;
use xmrs::tracker::import::raw::{PatternSlot, RawModule};

use super::ModuleFormat;
use super::prepare::row_of_digits;

/// A format's numbers for the effects that steer.
struct Effects {
    jump: u8,
    pattern_break: u8,
    /// Its parameter's first digit chooses among several more.
    extended: u8,
}

const ROW_DELAY: u8 = 0xe;
/// Only in S3M and IT.
const TICK_DELAY: u8 = 6;

impl ModuleFormat {
    fn is_like_protracker(self) -> bool {
        matches!(self, Self::Mod | Self::Xm)
    }

    fn effects(self) -> Effects {
        if self.is_like_protracker() {
            Effects { jump: 0xb, pattern_break: 0xd, extended: 0xe }
        } else {
            Effects { jump: 2, pattern_break: 3, extended: 19 }
        }
    }
}

/// Only the first song is left in it.
pub(super) fn mend(module: &mut Module, raw: &impl RawModule, format: ModuleFormat) {
    let cells = |entry: &TimelineEntry| {
        let row = raw.raw_pattern(entry.pattern_idx as usize).and_then(|rows| rows.get(entry.row_idx as usize));
        row.map_or(&[][..], Vec::as_slice)
    };
    let entries = &mut module.timeline_map.entries;
    entries.retain(|entry| entry.song == 0);
    skip_to_breaks(entries, |entry| row_after_jump(cells(entry), format));
    *entries = with_delays(entries, |entry| Delay::of(cells(entry), format));
    end_slides_with_their_rows(module);
}

/// A jump and a break on one row name an order and a row in it. xmrs goes to row 0, so the rows between are left out.
fn skip_to_breaks(entries: &mut Vec<TimelineEntry>, next_row: impl Fn(&TimelineEntry) -> Option<u32>) {
    let mut skipped = HashSet::new();
    for (index, entry) in entries.iter().enumerate() {
        let Some(row) = next_row(entry) else { continue };
        let next = &entries[index + 1..];
        let count = next.iter().take_while(|it| it.order_idx == next[0].order_idx && it.row_idx < row).count();
        if next.get(count).is_some_and(|it| it.order_idx == next[0].order_idx && it.row_idx == row) {
            skipped.extend(next[..count].iter().map(|it| it.tick));
        }
    }
    entries.retain(|entry| !skipped.contains(&entry.tick));
}

fn row_after_jump(cells: &[PatternSlot], format: ModuleFormat) -> Option<u32> {
    let Effects { jump, pattern_break, .. } = format.effects();
    let jump_at = cells.iter().rposition(|cell| cell.effect_type == jump)?;
    // In these, a jump undoes a break to its left.
    let cells = if format.is_like_protracker() { &cells[jump_at..] } else { cells };
    let row = cells.iter().rfind(|cell| cell.effect_type == pattern_break)?.effect_parameter;
    // Those of an S3M have been decoded.
    Some(if format.is_like_protracker() { row_of_digits(row) } else { row }.into())
}

/// How much longer a row lasts.
struct Delay {
    rows: usize,
    ticks: u8,
}

impl Delay {
    fn of(cells: &[PatternSlot], format: ModuleFormat) -> Self {
        let amounts = |kind: u8| {
            let parameters = cells.iter().filter(|cell| cell.effect_type == format.effects().extended);
            parameters.map(|cell| cell.effect_parameter).filter(move |it| it >> 4 == kind).map(|it| it & 0xf)
        };
        if format.is_like_protracker() {
            return Self { rows: amounts(ROW_DELAY).next_back().unwrap_or(0).into(), ticks: 0 };
        }
        Self {
            rows: amounts(ROW_DELAY).next().unwrap_or(0).into(),
            ticks: amounts(TICK_DELAY).fold(0, u8::saturating_add),
        }
    }
}

/// xmrs plays a row again, notes and all, for the sum of its delays. A tracker holds the row, for one delay of rows
/// and all those of ticks.
fn with_delays(entries: &[TimelineEntry], delay: impl Fn(&TimelineEntry) -> Delay) -> Vec<TimelineEntry> {
    const MOST_TICKS: usize = u8::MAX as usize;
    let place = |entry: &TimelineEntry| (entry.order_idx, entry.row_idx, entry.loop_iter);
    let mut mended = Vec::new();
    for repeats in entries.chunk_by(|first, second| place(first) == place(second)) {
        let Delay { rows, ticks } = delay(&repeats[0]);
        let all_ticks = (usize::from(repeats[0].speed_at_row) + usize::from(ticks)) * (1 + rows);
        let lengths = (0..all_ticks).step_by(MOST_TICKS).map(|done| (all_ticks - done).min(MOST_TICKS) as u8);
        mended
            .extend(repeats.iter().zip(lengths).map(|(entry, speed_at_row)| TimelineEntry { speed_at_row, ..*entry }));
    }
    mended
}

/// xmrs lets a slide of the tempo or of the global volume run on, until a row has some other effect of that sort.
fn end_slides_with_their_rows(module: &mut Module) {
    for lane in &mut module.automation {
        let (AutomationTarget::Bpm | AutomationTarget::GlobalVolume, LaneKind::Slide { events }) =
            (&lane.target, &mut lane.kind)
        else {
            continue;
        };
        events.retain(|event| matches!(event, SlideEvent::Set { .. }));
        let sliding: HashSet<u32> = events.iter().map(SlideEvent::tick).collect();
        let pairs = module.timeline_map.entries.windows(2).map(|pair| [pair[0].tick, pair[1].tick]);
        let ends = pairs.filter(|[tick, next]| sliding.contains(tick) && !sliding.contains(next));
        events.extend(ends.map(|[_, tick]| SlideEvent::Clear { tick }));
        events.sort_by_key(SlideEvent::tick);
    }
}
