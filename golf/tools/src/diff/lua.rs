//! Do two Lua programs draw and sound the same? Their hosts run them, each in a process of its own.

use std::time::{Duration, Instant};

use super::finding::{Agreement, Divergence, Finding};
use super::listener::{Listener, WithoutRepeats};
use super::options::Diff;
use super::picture::Picture;
use crate::error::{Error, Result, fail};
use crate::javascript::on_a_deep_stack;
use crate::lua::{Dialect, Motion};

/// The code of a program, as a host is given it.
#[derive(Clone, Copy)]
pub enum Code<'a> {
    /// The user's file.
    Saved,
    /// In place of the file's code, and with its data.
    Text(&'a str),
    /// A whole cart, as TIC-80 loads it.
    Cart(&'a [u8]),
}

/// Runs versions of one script or cart, all with the same spectrum and the same random numbers.
pub trait Host: Sync {
    /// No frame may take longer than `timeout`, nor than the host's own limit.
    fn start(&self, code: Code, timeout: Duration) -> Result<Box<dyn Run + '_>>;
}

pub trait Run {
    /// Frames may be left out. A visitor moves the mouse and presses keys.
    fn request(&mut self, frame: u64, has_visitor: bool);
    fn wait(&mut self) -> Result<Shot>;
}

pub struct Shot {
    pub picture: Picture,
    pub sound: Vec<[i16; 2]>,
    pub printed: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct LuaProgram<'a> {
    pub name: &'a str,
    /// Without a cart's data.
    pub text: &'a str,
    pub code: Code<'a>,
    pub dialect: &'a Dialect,
    pub host: &'a dyn Host,
}

impl<'a> LuaProgram<'a> {
    pub(crate) fn with_text(self, text: &'a str) -> Self {
        Self { text, code: Code::Text(text), ..self }
    }
}

impl Shot {
    /// What differs, if anything does.
    pub(crate) fn difference(&self, other: &Self, tolerance: Option<f64>) -> Option<&'static str> {
        let is_alike =
            self.picture == other.picture || tolerance.is_some() && self.picture.looks_like(&other.picture, tolerance);
        // A frame of silence may have no samples.
        let heard = |shot: &Self| shot.sound.iter().rposition(|&sample| sample != [0; 2]).map_or(0, |last| last + 1);
        let sounds_alike = self.sound[..heard(self)] == other.sound[..heard(other)];
        match (is_alike, sounds_alike) {
            (true, true) => None,
            (false, true) => Some("the picture"),
            (true, false) => Some("the sound"),
            (false, false) => Some("the picture and the sound"),
        }
    }
}

/// How far two runs went.
#[derive(Default)]
struct Outcome {
    done: usize,
    /// The error with which both ended.
    error: Option<String>,
}

struct Pass<'a> {
    diff: Diff,
    frames: &'a [u64],
    has_visitor: bool,
    deadline: Option<Instant>,
}

impl Diff {
    pub fn run_lua(&self, programs: [LuaProgram; 2], listener: &mut dyn Listener) -> Result<Finding> {
        let listener = &mut WithoutRepeats::new(listener);
        let motions = on_a_deep_stack(|| Ok(programs.map(|program| Motion::of(program.text, program.dialect))))?;
        let has_input = motions.iter().any(|motion| motion.takes_input);
        let has_state = motions.iter().any(|motion| motion.has_state);
        let may_jump = self.always_jumps || !has_state && motions.iter().all(|motion| motion.jumping.is_none());
        let jumps = if may_jump { self.jumps() } else { Vec::new() };
        // A rewrite may have hidden a counter, and then neither's can keep up.
        let jumping = match motions.each_ref().map(|motion| motion.jumping.as_deref()) {
            [Some(a), Some(b)] if motions[0].counters == motions[1].counters => {
                [programs[0].with_text(a), programs[1].with_text(b)]
            }
            _ => programs,
        };
        let from_the_start: Vec<u64> = (0..self.frames).collect();

        // The jumps come first, since they are few.
        let passes = [
            (jumping, &jumps[..], false, 0.25),
            (programs, &from_the_start, false, if has_input { 0.5 } else { 1.0 }),
            (programs, if has_input { &from_the_start } else { &[] }, true, 1.0),
        ];
        let mut outcomes: [Outcome; 3] = Default::default();
        let mut later_divergence = None;
        for (index, (programs, frames, has_visitor, share)) in passes.into_iter().enumerate() {
            match (Pass { diff: *self, frames, has_visitor, deadline: self.after(share) }).run(programs, listener) {
                Ok(Ok(outcome)) => outcomes[index] = outcome,
                // An earlier frame may differ too.
                Ok(Err(divergence)) if index == 0 => later_divergence = Some(divergence),
                Ok(Err(divergence)) => return Ok(Finding::Differs(divergence.into())),
                Err(error) => return Err(error),
            }
            if let Some(divergence) = later_divergence.take_if(|_| self.always_jumps || index == 1) {
                return Ok(Finding::Differs(divergence.into()));
            }
        }
        let [later, first, visited] = outcomes;
        let is_short = |outcome: &Outcome, wanted: usize| outcome.error.is_none() && outcome.done < wanted;
        Ok(Finding::Same(Agreement {
            frames: first.done as u64,
            frames_with_input: visited.done as u64,
            later: later.done.saturating_sub(1),
            last_later_frame: jumps[..later.done].last().copied().unwrap_or(0),
            is_cut_short: is_short(&first, from_the_start.len())
                || has_input && is_short(&visited, from_the_start.len()),
            has_state: has_state || !may_jump || motions[0].counters != motions[1].counters,
            thrown: 0,
            by_pictures: false,
            has_sound: true,
            error: first.error,
        }))
    }
}

impl Pass<'_> {
    fn run(
        &self,
        programs: [LuaProgram; 2],
        listener: &mut dyn Listener,
    ) -> Result<std::result::Result<Outcome, Divergence>> {
        if self.frames.is_empty() {
            return Ok(Ok(Outcome::default()));
        }
        let start = |side: usize| programs[side].host.start(programs[side].code, Duration::MAX);
        let mut runs = [start(0)?, start(1)?];
        let mut last_pictures = None;
        let mut warned = [0; 2];
        for (done, &frame) in self.frames.iter().enumerate() {
            if done > 0 && self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Ok(Ok(Outcome { done, error: None }));
            }
            runs.iter_mut().for_each(|run| run.request(frame, self.has_visitor));
            let differs = |what: String, pictures| Divergence {
                frame,
                has_input: self.has_visitor,
                cause: None,
                what: Some(what),
                pictures,
            };
            let shots = match (runs.each_mut().map(|run| run.wait()), last_pictures.take()) {
                ([Ok(a), Ok(b)], _) => [a, b],
                ([Err(error), _] | [_, Err(error)], None) => return fail(error),
                ([Err(error), Err(_)], _) => return Ok(Ok(Outcome { done, error: Some(first_line(&error)) })),
                ([Err(error), _] | [_, Err(error)], Some(pictures)) => {
                    return Ok(Err(differs(format!("that only one stops: {}", first_line(&error)), pictures)));
                }
            };
            let mut difference = shots[0].difference(&shots[1], self.diff.tolerance);
            warned = [0, 1].map(|side| warned[side] + shots[side].warnings.len());
            // Such as that `shade` no longer compiles a function.
            if self.diff.always_jumps && warned[1] > warned[0] {
                difference = Some("a warning");
            }
            let speakers = if self.diff.always_jumps { &shots[..1] } else { &shots };
            speakers.iter().flat_map(|shot| &shot.warnings).for_each(|warning| listener.warning(warning.clone()));
            let pictures = shots.map(|shot| shot.picture);
            match difference {
                Some(what) => return Ok(Err(differs(what.into(), pictures))),
                None => last_pictures = Some(pictures),
            }
            listener.progress(done as u64 + 1, self.frames.len() as u64);
        }
        Ok(Ok(Outcome { done: self.frames.len(), error: None }))
    }
}

fn first_line(error: &Error) -> String {
    error.to_string().lines().next().unwrap_or_default().into()
}
