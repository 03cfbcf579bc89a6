//! The formula search, as the shrinkers use it on a part of a program.

use std::time::Duration;

use adit_formula::internal::Language;

use crate::check::{Check, Verdict};
use crate::comparison::Comparison;
use crate::search::{Search, Target};
use crate::source::Source;

const LONGEST_ANSWER: usize = 8;
const MOST_INPUTS: u128 = 1 << 22;

/// A shorter formula that is proved to agree with this one. Each of the `ranges` is as `--var` takes it.
pub(crate) fn proved_shorter(
    language: Language,
    text: &str,
    ranges: &[impl AsRef<str>],
    comparison: Comparison,
    time: Duration,
) -> Option<String> {
    let mut check = Check { comparison, most_inputs: Some(MOST_INPUTS), ..Check::default() };
    ranges.iter().try_for_each(|range| check.domain.declare(range.as_ref())).ok()?;
    let search = Search {
        check,
        language,
        operators: None,
        literals: None,
        time,
        memory: 256 << 20,
        longest: LONGEST_ANSWER.min(text.len() - 1),
        threads: None,
    };
    match search.run_without_fallback(&Target::Formula(Source::new(language, text).ok()?)).ok()?.best? {
        (formula, Verdict::Proved(_)) => Some(formula),
        _ => None,
    }
}
