//! Golfs a cart or a script.
//!
//! The exact rules are those of `crate::lua`, which the packer shares. The `idioms` hold only for the values that were
//! tried, so one must pass the `quick_test` and keep off the `guards`. Those come from what runs did not `reach`, and
//! from the flow of state.

mod guards;
mod idioms;
mod quick_test;
mod reach;

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::search::{Search, Step, Warrant};
use super::{Golfer, QUICK_TEST_SHARE, Restriction, Shrink, Shrunk};
use crate::anneal::shorten;
use crate::diff::{Diff, Finding, Listener, LuaProgram};
use crate::error::{Result, fail};
use crate::javascript::on_a_deep_stack;
use crate::lua::rules::{Answers, EARLY_RULES, LATE_RULES, Rule, searched};
use crate::lua::{Chunk, Edit, LONGEST, LuaSpelling, Survey, parse};
use crate::source::shown;
use guards::Guards;
use idioms::{IDIOMS, Idiom, SCREEN_LOOP};
use quick_test::QuickTest;

const SPELLING_CHANGES_A_BYTE: usize = 400;
/// The search over spellings may take this part of the time.
const SPELLING_SHARE: f64 = 0.04;

struct LuaGolfer<'a> {
    original: LuaProgram<'a>,
    quick_test: QuickTest<'a>,
    restriction: Option<Restriction>,
    answers: Answers,
    spelling_time: Duration,
    /// The best spelling of each text that has been finished.
    spellings: RefCell<HashMap<String, String>>,
}

impl Shrink {
    pub fn run_lua(&self, original: LuaProgram, listener: &mut (dyn Listener + Send)) -> Result<Shrunk> {
        let deadline = Instant::now() + self.time;
        let start = original.text.trim();
        if start.len() > LONGEST {
            return fail(format!("{} is longer than the limit of {} KiB", original.name, LONGEST >> 10));
        }
        on_a_deep_stack(|| {
            // Lua's own message for a syntax error is the one that the user knows.
            let quick_test = QuickTest::new(original, self.diff.tolerance, self.time.mul_f64(QUICK_TEST_SHARE))?;
            let chunk = parse(original.text, original.dialect)
                .map_err(|error| shown(&error, original.text, Some(original.name)))?;
            let takes_input = Survey::of(&chunk).takes_input();
            let golfer = LuaGolfer {
                original,
                restriction: takes_input.then_some(Restriction::Unrepeatable).or(quick_test.restriction),
                quick_test,
                answers: Answers::default(),
                spelling_time: self.time.mul_f64(SPELLING_SHARE),
                spellings: RefCell::default(),
            };
            Ok(self.shrink(&golfer, self.search_from(start), listener, deadline))
        })
    }
}

fn exact(name: &'static str, text: String) -> Step {
    Step { name, text, key: name.into(), is_exact: true }
}

impl Golfer for LuaGolfer<'_> {
    fn restriction(&self) -> Option<Restriction> {
        self.restriction
    }

    fn frame_time(&self) -> Duration {
        self.quick_test.frame_time
    }

    /// An exact step gets no quick test, since a frame of a cart takes as long as hundreds of steps.
    fn next_step(&self, search: &mut Search) -> Option<Step> {
        let chunk = parse(search.text(), self.original.dialect).ok()?;
        let survey = Survey::of(&chunk);
        let guards = OnceCell::new();
        let before = search.text().len();
        let plain =
            [("white space, comments and brackets", chunk.printed()), ("shorter names", survey.named(1).printed())];
        let shorter = plain.into_iter().find(|(name, text)| text.len() < before && !search.failed.contains(*name));
        let mut step = shorter.map(|(name, text)| exact(name, text));
        step = step.or_else(|| by_rules(EARLY_RULES, &chunk, search));
        step = step.or_else(|| self.by_idiom(&SCREEN_LOOP, &survey, &guards, search));
        step = step.or_else(|| by_rules(LATE_RULES, &chunk, search));
        step = step.or_else(|| IDIOMS.iter().find_map(|idiom| self.by_idiom(idiom, &survey, &guards, search)));
        step.or_else(|| self.by_formula_search(&survey, search))
    }

    /// The search over spellings comes last, since any other step would undo its work.
    fn finished(&self, steps: &[Step]) -> Vec<Step> {
        let mut steps = steps.to_vec();
        steps.dedup_by(|later, earlier| (later.name == earlier.name).then(|| std::mem::swap(later, earlier)).is_some());
        let start = self.original.text.trim();
        let last = steps.last().map_or(start, |step| &step.text);
        let respelt = self.spellings.borrow_mut().entry(last.into()).or_insert_with(|| self.respelt(last)).clone();
        if respelt.len() < last.len() {
            steps.push(exact("order and letters that need fewer spaces", respelt));
        }
        if steps.last().is_some_and(|last| last.text.len() < start.len()) { steps } else { Vec::new() }
    }

    fn compare(&self, diff: Diff, text: &str, listener: &mut dyn Listener) -> Result<Finding> {
        diff.run_lua([self.original, self.original.with_text(text)], listener)
    }
}

fn by_rules(rules: &[Rule], chunk: &Chunk, search: &Search) -> Option<Step> {
    rules.iter().filter(|rule| !search.failed.contains(rule.name)).find_map(|rule| {
        let text = rule.applied(chunk, &mut str::len, search.deadline)?.printed();
        (text.len() < search.text().len() || rule.is_always_taken()).then(|| exact(rule.name, text))
    })
}

impl LuaGolfer<'_> {
    fn by_idiom(&self, idiom: &Idiom, survey: &Survey, guards: &OnceCell<Guards>, search: &mut Search) -> Option<Step> {
        search.takes(idiom.warrant).then_some(())?;
        let before = search.text().len();
        let edits = (idiom.offer)(survey);
        let lengths =
            edits.iter().take_while(|_| search.has_time()).map(|it| (survey.chunk.print(&it.draft(survey)).len(), it));
        let mut shorter: Vec<(usize, &Edit)> = lengths.filter(|&(length, _)| length < before).collect();
        shorter.sort_by_cached_key(|&(length, _)| length);
        for (_, edit) in shorter {
            let key = edit.key(survey);
            if search.has_time()
                && !search.failed.contains(&key)
                && guards.get_or_init(|| Guards::find(survey)).allow(
                    edit,
                    idiom,
                    survey,
                    &self.quick_test,
                    search.deadline,
                )
                && let Some(text) = edit.apply(survey).map(|chunk| chunk.printed()).filter(|text| text.len() < before)
            {
                let deadline = search.deadline;
                let step = Step { name: idiom.name, text, key, is_exact: false };
                if let Some(step) =
                    search.first_passing(vec![step], |step| self.quick_test.passes(&step.text, deadline))
                {
                    return Some(step);
                }
            }
        }
        None
    }

    fn by_formula_search(&self, survey: &Survey, search: &Search) -> Option<Step> {
        search.takes(Warrant::Exact).then_some(())?;
        searched(survey, &self.answers, search.deadline).find_map(|edit| {
            let step = Step {
                name: "formula search",
                text: edit.apply(survey)?.printed(),
                key: edit.key(survey),
                is_exact: true,
            };
            (step.text.len() < search.text().len() && !search.failed.contains(&step.key)).then_some(step)
        })
    }

    fn respelt(&self, text: &str) -> String {
        let Ok(chunk) = parse(text, self.original.dialect) else { return text.into() };
        shorten(LuaSpelling::new(&chunk), SPELLING_CHANGES_A_BYTE * text.len(), Instant::now() + self.spelling_time)
            .text()
    }
}
