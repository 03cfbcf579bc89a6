//! What the host has chosen to show. Coders are named by their index.

use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};

use super::PartyOptions;

/// In seconds.
const USUAL_TURN: f64 = 20.0;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Showing {
    #[default]
    All,
    /// The chosen one.
    One,
    /// Likewise, and the choice moves on by itself.
    Turns,
    Battle([usize; 2]),
}

#[derive(Clone, Copy)]
pub(super) struct Countdown {
    pub whole: Duration,
    /// What was left when it last started or stopped.
    left: Duration,
    running_since: Option<Instant>,
}

impl Countdown {
    pub fn start(whole: Duration, now: Instant) -> Self {
        Self { whole, left: whole, running_since: Some(now) }
    }

    pub fn left(self, now: Instant) -> Duration {
        self.left.saturating_sub(self.running_since.map_or(Duration::ZERO, |since| now - since))
    }

    pub fn is_running(self) -> bool {
        self.running_since.is_some()
    }

    pub fn toggled(self, now: Instant) -> Self {
        Self { left: self.left(now), running_since: (!self.is_running()).then_some(now), ..self }
    }
}

/// A countdown runs on while no host does.
#[derive(Serialize, Deserialize)]
struct SavedCountdown {
    whole: Duration,
    left: Duration,
    running_since: Option<SystemTime>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Saved {
    title: Option<String>,
    size_limit: Option<usize>,
    countdown: Option<SavedCountdown>,
    showing: Showing,
    chosen: usize,
    hides_code: bool,
}

pub(super) struct Wall {
    pub title: Option<String>,
    pub size_limit: Option<usize>,
    pub countdown: Option<Countdown>,
    pub showing: Showing,
    pub chosen: usize,
    /// The first of a battle, until the second is chosen.
    pub challenger: Option<usize>,
    pub shows_code: bool,
    /// In seconds.
    turn: f64,
    pub turn_age: f64,
    has_run_out: bool,
}

impl Wall {
    /// The flags override what was saved. A countdown of the same length goes on, unless it has run out.
    pub fn new(saved: Saved, options: &PartyOptions, now: Instant) -> Self {
        let resumed = saved.countdown.map(|SavedCountdown { whole, left, running_since }| Countdown {
            whole,
            left: left.saturating_sub(running_since.and_then(|since| since.elapsed().ok()).unwrap_or_default()),
            running_since: running_since.map(|_| now),
        });
        let goes_on =
            |resumed: &Countdown| !resumed.left.is_zero() && options.countdown.is_none_or(|it| it == resumed.whole);
        Self {
            title: options.title.clone().or(saved.title).filter(|title| !title.is_empty()),
            size_limit: options.size_limit.or(saved.size_limit),
            countdown: resumed.filter(goes_on).or(options.countdown.map(|whole| Countdown::start(whole, now))),
            showing: if options.turn.is_some() { Showing::Turns } else { saved.showing },
            chosen: saved.chosen,
            challenger: None,
            shows_code: !saved.hides_code,
            turn: options.turn.unwrap_or(USUAL_TURN),
            turn_age: 0.0,
            has_run_out: false,
        }
    }

    pub fn saved(&self, now: Instant) -> Saved {
        let countdown = self.countdown.map(|countdown| SavedCountdown {
            whole: countdown.whole,
            left: countdown.left(now),
            running_since: countdown.is_running().then(SystemTime::now),
        });
        let Self { size_limit, showing, chosen, .. } = *self;
        Saved { title: self.title.clone(), size_limit, countdown, showing, chosen, hides_code: !self.shows_code }
    }

    /// Among those that are `shown`, and round the end.
    pub fn choose(&mut self, steps: isize, shown: &[usize]) {
        let place = shown.partition_point(|&index| index < self.chosen) as isize;
        if let Some(place) = (place + steps).checked_rem_euclid(shown.len() as isize) {
            self.chosen = shown[place as usize];
        }
        self.turn_age = 0.0;
    }

    pub fn has_just_run_out(&mut self, now: Instant) -> bool {
        let has_run_out = self.countdown.is_some_and(|countdown| countdown.left(now).is_zero());
        !std::mem::replace(&mut self.has_run_out, has_run_out) && has_run_out
    }

    pub fn take_turns(&mut self, seconds: f64, shown: &[usize]) {
        self.turn_age += seconds;
        if self.showing == Showing::Turns && self.turn_age >= self.turn {
            self.choose(1, shown);
        }
    }
}
