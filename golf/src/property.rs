//! Pairs as Rust tests.

use std::path::Path;

use adit_formula::internal::Value;
use adit_golf_tools::{Check, Comparison, Pair, Range, Result, Source, Space, describe, read_each_pair, special_steps};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};

const CASES: u32 = 4096;
const SEED: u64 = 0x6164_6974;
/// A formula with no more inputs than this is also tried on each of them.
const MOST_EXHAUSTED: u128 = 100_000;

/// A golfed formula, to compare with a reference in a test.
///
/// A formula is JS text, `lua:` and Lua text, or the path of a `.js` or `.lua` file. Variables are as on
/// the command line: `j` is 0..23, `p` is 0..999, `t` is 0.0..1000.0, and `a` follows from `j`. Every
/// method panics if what it is given cannot be read.
pub struct Golfed {
    source: Source,
    check: Check,
}

/// The variables of one case.
pub struct Inputs(Vec<(String, Value)>);

/// What a reference in Rust may return: a `bool`, an `i64`, an `f64`, or an array of one of those.
pub trait Outputs {
    #[doc(hidden)]
    fn values(self) -> Vec<Value>;
}

impl Golfed {
    /// It is compared exactly, unless told otherwise.
    #[track_caller]
    pub fn new(formula: &str) -> Self {
        Self { source: or_panic(Source::find(formula, Path::new(""))), check: Check::default() }
    }

    /// Gives a variable a range, as `--var` does: `"j=0..47"`, `"j=1,5,9"` or `"t=0.0..300.0"`.
    #[track_caller]
    pub fn var(mut self, declaration: &str) -> Self {
        or_panic(self.check.domain.declare(declaration));
        self
    }

    /// Compares as a switcher is read: false, nil, 0 and NaN are off.
    pub fn as_truth(mut self) -> Self {
        self.check.comparison = Comparison::Truth;
        self
    }

    /// Compares as the `if` of each formula's language does: in Lua, 0 is true. A Rust reference is read as a switcher.
    pub fn as_condition(mut self) -> Self {
        self.check.comparison = Comparison::Condition;
        self
    }

    /// Values agree if they differ by a multiple of this.
    #[track_caller]
    pub fn modulo(mut self, modulus: u32) -> Self {
        self.check.comparison =
            or_panic(Comparison::modulo(&modulus.to_string()).map_err(adit_golf_tools::Error::Failed));
        self
    }

    /// Compares within a tolerance: `"1e-9"`, `"rel:1e-9"` or `"ulp:4"`.
    #[track_caller]
    pub fn tolerance(mut self, tolerance: &str) -> Self {
        self.check.comparison = or_panic(Comparison::tolerance(tolerance).map_err(adit_golf_tools::Error::Failed));
        self
    }

    /// Panics with the smallest counterexample if `adit golf check` would say that they differ.
    #[track_caller]
    pub fn assert_agrees(&self, reference: &str) {
        let verdict = or_panic(self.check.run(&self.source, &Self::new(reference).source));
        assert!(verdict.difference().is_none(), "{}\n{verdict}", self.source.text.trim());
    }

    /// Compares with a Rust function on proptest, from a fixed seed, and panics with a shrunk counterexample.
    #[track_caller]
    pub fn assert_agrees_with<O: Outputs>(&self, reference: impl Fn(&Inputs) -> O) {
        let names: Vec<&str> = self.check.domain.names().collect();
        let space = or_panic(self.check.domain.bind(&[&self.source.as_compared(self.check.comparison)], &names));
        let compare = |point: &[i64]| {
            let values = space.evaluate(point);
            let inputs = Inputs(
                names.iter().map(|&name| name.into()).zip(space.outputs[1].iter().map(|&id| values[id])).collect(),
            );
            let ours = space.results(0, &values);
            let theirs = reference(&inputs).values();
            let agree = ours.len() == theirs.len()
                && ours.iter().zip(&theirs).all(|(&a, &b)| self.check.comparison.agrees(a, b));
            let list = |values: &[Value]| values.iter().map(Value::to_string).collect::<Vec<_>>().join(", ");
            if agree {
                Ok(())
            } else {
                Err(format!("differs at {}: {} against {}", describe(&space.named(point)), list(&ours), list(&theirs)))
            }
        };
        let outcome = self.each_used_input(&space).iter().try_for_each(|point| compare(point)).and_then(|()| {
            let config =
                Config { cases: CASES, rng_seed: RngSeed::Fixed(SEED), failure_persistence: None, ..Config::default() };
            let numbers: Vec<_> = space.ranges().map(|range| numbers(&space, range)).collect();
            let point = |numbers: Vec<f64>| {
                space.ranges().zip(numbers).map(|(range, number)| range.step_near(number)).collect::<Vec<_>>()
            };
            let outcome =
                TestRunner::new(config).run(&numbers, |numbers| compare(&point(numbers)).map_err(TestCaseError::fail));
            outcome.map_err(|(TestError::Fail(why, _) | TestError::Abort(why))| why.to_string())
        });
        if let Err(why) = outcome {
            panic!("{}\n{why}", self.source.text.trim());
        }
    }

    /// Every input of the variables that the formula uses, if they are few, with the others at their lowest.
    fn each_used_input(&self, space: &Space) -> Vec<Vec<i64>> {
        let used = or_panic(self.check.domain.bind(&[&self.source], &[]));
        let widened = |point: Vec<i64>| {
            let step = |(name, range): &(String, Range)| {
                used.axes.iter().position(|axis| axis.0 == *name).map_or(range.steps()[0], |axis| point[axis])
            };
            space.axes.iter().map(step).collect()
        };
        (0..used.count())
            .take_while(|_| used.count() <= MOST_EXHAUSTED)
            .map(|number| widened(used.point(number)))
            .collect()
    }
}

fn numbers(space: &Space, range: Range) -> BoxedStrategy<f64> {
    let even = match range {
        Range::Whole(low, high) => (low..=high).prop_map(|number| number as f64).boxed(),
        Range::Real(low, high) if low < high => (low..=high).boxed(),
        Range::Real(only, _) => Just(only).boxed(),
    };
    let special: Vec<f64> = special_steps(space, range).into_iter().map(|step| range.value(step).number()).collect();
    prop_oneof![2 => even, 1 => proptest::sample::select(special)].boxed()
}

/// Checks each pair of a TOML file, as `adit golf check FILE.toml` does, and panics with those that differ or
/// cannot be read.
#[track_caller]
pub fn assert_pairs(path: impl AsRef<Path>) {
    let mut failures = Vec::new();
    for pair in or_panic(read_each_pair(path.as_ref(), &Check::default())) {
        match pair {
            Ok(pair) => {
                let verdict = or_panic(pair.check.run(&pair.golfed, &pair.reference));
                failures.extend(verdict.difference().map(|it| format!("{}: {}", pair.name, it.describe(Pair::SIDES))));
            }
            Err(bad) => failures.push(bad.to_string()),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// A test fails by panicking.
#[track_caller]
fn or_panic<T>(outcome: Result<T>) -> T {
    match outcome {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

impl Inputs {
    /// A variable's value. Panics if there is none of that name.
    #[track_caller]
    pub fn real(&self, name: &str) -> f64 {
        let Some((_, value)) = self.0.iter().find(|(known, _)| known == name) else {
            panic!("there is no variable '{name}'")
        };
        value.number()
    }

    /// The value of a whole-number variable. Panics if it has a fraction.
    #[track_caller]
    pub fn whole(&self, name: &str) -> i64 {
        let number = self.real(name);
        assert!(number.fract() == 0.0, "'{name}' is {number}, which is not a whole number");
        number as i64
    }
}

impl Outputs for bool {
    fn values(self) -> Vec<Value> {
        vec![Value::Bool(self)]
    }
}

impl Outputs for i64 {
    fn values(self) -> Vec<Value> {
        vec![Value::Int(self)]
    }
}

impl Outputs for f64 {
    fn values(self) -> Vec<Value> {
        vec![Value::Float(self)]
    }
}

impl<O: Outputs, const N: usize> Outputs for [O; N] {
    fn values(self) -> Vec<Value> {
        self.into_iter().flat_map(Outputs::values).collect()
    }
}
