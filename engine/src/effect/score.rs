//! When each row of a tracker's module is played.

use serde::{Deserialize, Serialize};

use super::timing::Tempo;

/// In seconds. A frame that falls on the start of a row is in that row, however its time was rounded.
const MARGIN: f64 = 1e-9;

/// A place in a module. All count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RowPosition {
    /// The place in the list of patterns to play.
    pub order: u32,
    /// In the pattern, with the fraction.
    pub row: f64,
    pub pattern: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PlayedRow {
    pub position: RowPosition,
    /// In seconds.
    pub start: f64,
    pub end: f64,
}

/// The rows in the order in which they are played. There is at least one.
///
/// Before the first and after the last, rows are counted on at the pace of that one.
#[derive(Debug, Serialize, Deserialize)]
pub struct Score(Vec<PlayedRow>);

impl Score {
    pub fn new(rows: Vec<PlayedRow>) -> Option<Self> {
        (!rows.is_empty()).then_some(Self(rows))
    }

    pub fn seconds(&self) -> f64 {
        self.0.last().map_or(0.0, |row| row.end)
    }

    /// How many rows have been played, with the fraction.
    pub fn count(&self, time: f64) -> f64 {
        let index = self.index_at(time);
        index as f64 + self.0[index].part_played(time)
    }

    pub fn time(&self, count: f64) -> f64 {
        let index = (count as usize).min(self.0.len() - 1);
        let PlayedRow { start, end, .. } = self.0[index];
        start + (count - index as f64) * (end - start)
    }

    /// The steady count of rows that agrees with this one during the row at `time`.
    pub fn tempo(&self, time: f64) -> Tempo {
        let index = self.index_at(time);
        let PlayedRow { start, end, .. } = self.0[index];
        Tempo { per_minute: 60.0 / (end - start), offset: start - index as f64 * (end - start) }
    }

    /// After the end, it stays at the end of the last row.
    pub fn position(&self, time: f64) -> RowPosition {
        let played = self.0[self.index_at(time)];
        let RowPosition { row, .. } = played.position;
        RowPosition { row: (row + played.part_played(time)).min((row + 1.0).next_down()), ..played.position }
    }

    fn index_at(&self, time: f64) -> usize {
        self.0.partition_point(|row| row.start <= time + MARGIN).saturating_sub(1)
    }
}

impl PlayedRow {
    fn part_played(&self, time: f64) -> f64 {
        if (time - self.start).abs() <= MARGIN { 0.0 } else { (time - self.start) / (self.end - self.start) }
    }
}
