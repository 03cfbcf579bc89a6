//! The best formula so far. Whatever it comes from, it has passed the whole check.

use adit_formula::internal::{Style, print_in};

use super::problem::Problem;
use crate::check::last_bit::Effect;
use crate::check::{LastBit, Report};
use crate::port::port;
use crate::source::Source;

pub(super) struct Answer {
    pub text: String,
    pub report: Report,
}

pub(super) struct Best {
    pub answer: Option<Answer>,
    /// Where a spelling of the target depends on a last bit, if that kept it from being the answer.
    pub withheld: Option<LastBit>,
    /// Nothing this long is an answer.
    too_long: usize,
}

impl Best {
    /// The first of these spellings of the target that holds.
    pub fn among(spellings: &[String], problem: &Problem, too_long: usize) -> Self {
        let mut withheld = None;
        let answer = spellings.iter().find_map(|text| {
            let report = problem.report(text).ok().filter(|report| report.verdict.difference().is_none())?;
            match report.last_bit() {
                Some(last_bit) if last_bit.effect == Effect::Differs => withheld = Some(last_bit.clone()),
                _ => return Some(Answer { text: text.clone(), report }),
            }
            None
        });
        Self { answer, withheld, too_long }
    }

    pub fn length(&self) -> Option<usize> {
        self.answer.as_ref().map(|answer| answer.text.chars().count())
    }

    pub fn length_to_beat(&self) -> usize {
        self.length().unwrap_or(self.too_long)
    }

    /// Takes the last of the golfer's finds that holds.
    pub fn adopt(&mut self, finds: Vec<String>, problem: &Problem) {
        let holds = |report: &Report| {
            report.verdict.difference().is_none() && report.last_bit().is_none_or(|it| it.effect <= Effect::ChangesBoth)
        };
        let checked = |text: String| Some(Answer { report: problem.report(&text).ok().filter(holds)?, text });
        if let Some(answer) = finds.into_iter().rev().find_map(checked) {
            self.answer = Some(answer);
        }
    }
}

/// The target as a mask, as it was given and as ported, shortest first.
pub(super) fn spellings(problem: &Problem, style: &Style) -> Vec<String> {
    let Problem { target, language, .. } = problem;
    let ported = port(target, *language, &problem.check).ok().map(|ported| ported.text);
    let restyle = |text: &String| print_in(style, &Source::new(*language, text).ok()?.formula);
    let restyled = ported.as_ref().filter(|_| !style.bare_names.is_empty()).and_then(restyle);
    let as_given =
        (target.formula.language == *language && !target.text.trim().contains('\n')).then(|| target.text.trim().into());
    let mut spellings: Vec<String> = [problem.mask.clone(), as_given, ported, restyled].into_iter().flatten().collect();
    spellings.sort_by_cached_key(|text| text.chars().count());
    spellings
}
