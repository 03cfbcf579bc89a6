//! A map of where two formulas differ, around the counterexample.

use std::fmt;

use super::tally::Pair;
use super::{Check, Difference};
use crate::domain::{Range, Space};
use crate::error::Result;
use crate::source::Source;

/// Over `j` and `p`, or whichever two variables come first. The others are as in the counterexample.
pub struct Grid {
    /// What runs across, and what runs down.
    captions: [String; 2],
    pub rows: Vec<Vec<bool>>,
}

impl Check {
    pub fn grid(&self, sources: [&Source; 2], difference: &Difference, most: [usize; 2]) -> Result<Grid> {
        let space = self.bind(sources[0], sources[1])?;
        let shown: Vec<usize> = (0..space.axes.len()).filter(|&axis| space.axes[axis].1.count() > 1).collect();
        let [across, down] = [0, 1].map(|side| match shown.get(side) {
            Some(&axis) => window(&space, axis, difference.point[axis], most[side]),
            None => (String::new(), vec![0]),
        });
        let differs = |steps: [i64; 2]| {
            let mut point = difference.point.clone();
            shown.iter().zip(steps).for_each(|(&axis, step)| point[axis] = step);
            Pair { space: &space, comparison: self.comparison }.differs(&point)
        };
        let rows = down.1.iter().map(|&y| across.1.iter().map(|&x| differs([x, y])).collect()).collect();
        Ok(Grid { captions: [across.0, down.0], rows })
    }
}

/// A caption, and at most this many steps of an axis, `shown` among them.
fn window(space: &Space, axis: usize, shown: i64, most: usize) -> (String, Vec<i64>) {
    let range = space.axes[axis].1;
    match range {
        Range::Whole(low, high) => {
            let first =
                if shown < low + most as i64 { low } else { (shown - most as i64 / 2).min(high + 1 - most as i64) };
            let last = high.min(first + most as i64 - 1);
            (space.declaration(axis, Range::Whole(first, last)), (first..=last).collect())
        }
        Range::Real(low, high) => {
            let at = |part: f64| range.step_near(low * (1.0 - part) + high * part);
            let mut steps: Vec<i64> = (0..most).map(|index| at(index as f64 / (most - 1) as f64)).collect();
            let nearest = steps.partition_point(|&step| step < shown).min(most - 1);
            steps[nearest] = shown;
            steps.dedup();
            (space.declaration(axis, range), steps)
        }
    }
}

impl Grid {
    pub fn caption(&self) -> String {
        match &self.captions {
            [across, down] if down.is_empty() => across.clone(),
            [across, down] => format!("{across} across and {down} down"),
        }
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.captions[0].is_empty() {
            return Ok(());
        }
        write!(f, "# differs, for {}:", self.caption())?;
        self.rows.iter().try_for_each(|row| {
            write!(f, "\n  {}", row.iter().map(|&differs| if differs { '#' } else { '.' }).collect::<String>())
        })
    }
}
