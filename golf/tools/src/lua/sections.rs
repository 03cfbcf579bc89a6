//! Which of a cart's data its code can reach.

use super::place::Place;
use super::survey::Survey;

/// The tags of some sections, and the functions that use them.
const USERS: [(&[&str], &[&str]); 3] = [
    (&["TILES", "SPRITES"], &["font", "map", "spr", "textri", "ttri"]),
    (&["MAP", "FLAGS"], &["fget", "map", "mget", "textri", "ttri"]),
    (&["WAVES", "SFX", "PATTERNS", "TRACKS"], &["music", "sfx"]),
];
/// Each function that reads memory, the arguments that add up to its last address, and the addresses in a byte.
const READERS: [(&str, &[usize], f64); 5] =
    [("peek", &[1], 1.0), ("peek1", &[1], 8.0), ("peek2", &[1], 4.0), ("peek4", &[1], 2.0), ("memcpy", &[2, 3], 1.0)];
/// Where the screen and its settings end, and the tiles begin.
const FIRST_DATA: f64 = 16384.0;

impl Survey<'_> {
    pub fn unreachable_sections(&self) -> Vec<&'static str> {
        let may_read_data = |place: Place| {
            let Some(&(_, arguments, scale)) = READERS.iter().find(|it| self.knowledge.path(&place) == Some(it.0))
            else {
                return false;
            };
            let Some(call) = place.parent().filter(|_| place.is_callee()) else {
                // Only an alias may hold it.
                let target = place.statement().and_then(Place::single_setting).map(|[target, _]| target);
                return target.is_none_or(|target| self.knowledge.path(&target).is_none());
            };
            let last: Option<f64> = arguments.iter().map(|&index| Some(call.part(index)?.bounds()?[1])).sum();
            last.is_none_or(|last| last > FIRST_DATA * scale - 1.0)
        };
        let is_unknown = |name: &str| {
            self.global(name).is_some_and(|it| self.mentions(it).any(|it| self.knowledge.path(&it).is_none()))
        };
        let may_reach_all = self.knowledge.is_exposed
            || self.global("sync").is_some()
            || READERS.iter().any(|reader| is_unknown(reader.0))
            || self.places().any(may_read_data);
        let unused =
            USERS.iter().filter(|(_, users)| !may_reach_all && users.iter().all(|user| self.global(user).is_none()));
        unused.flat_map(|(tags, _)| tags.iter().copied()).collect()
    }
}
