//! Works out when each row is played, without playing it.

use std::collections::HashSet;

use adit_engine::effect::{PlayedRow, RowPosition, Score};
use xmrs::core::daw::automation::{AutomationTarget, LaneKind};
use xmrs::prelude::Module;

/// A tick lasts this many seconds, divided by the tempo.
const TICK: f64 = 2.5;
const SLOWEST: i32 = 32;
const FASTEST: i32 = 255;

/// Nothing, if no row is played. It also makes the tempo stay where a slide leaves it, which xmrs does not.
pub(super) fn score(module: &mut Module) -> Option<Score> {
    let mut entries = std::mem::take(&mut module.timeline_map.entries);
    let lanes: Vec<_> = module.lanes_for(AutomationTarget::Bpm, 0).collect();
    let points =
        lanes.iter().filter_map(|lane| if let LaneKind::Points(points) = &lane.kind { Some(points) } else { None });
    let ticks_that_set_tempo: HashSet<u32> = points.flatten().map(|point| point.tick).collect();

    let mut rows = Vec::new();
    let mut end = 0.0;
    let mut slid_to = None;
    for entry in &mut entries {
        slid_to = slid_to.filter(|_| !ticks_that_set_tempo.contains(&entry.tick));
        entry.bpm_at_row = slid_to.unwrap_or(entry.bpm_at_row).max(1);
        let slides = lanes.iter().filter_map(|lane| lane.slide_state_at(entry.tick));
        let slide = slides.rev().find(|state| state.armed).map_or(0, |state| i32::from(state.rate.raw()));

        let start = end;
        let mut tempo = entry.bpm_at_row;
        for tick in 0..entry.speed_at_row.max(1) {
            if tick > 0 && slide != 0 {
                tempo = (i32::from(tempo) + slide).clamp(SLOWEST, FASTEST) as u16;
                slid_to = Some(tempo);
            }
            end += TICK / f64::from(tempo);
        }
        let position = RowPosition { order: entry.order_idx, row: entry.row_idx.into(), pattern: entry.pattern_idx };
        rows.push(PlayedRow { position, start, end });
    }
    module.timeline_map.entries = entries;
    Score::new(rows)
}
