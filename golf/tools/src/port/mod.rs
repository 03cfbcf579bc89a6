//! Writes a formula in another language, with the same meaning.
//!
//! `ranges` finds what is sure of each value. The `porter` turns each node into a term of the target
//! language, by `arithmetic` and `bits`, which add a guard only where those facts ask for one. The
//! result is then checked like any other formula, and if it differs, `cause` says why. `names` renames the
//! variables that are keywords there.

mod arithmetic;
mod bits;
mod cause;
pub(crate) mod names;
mod porter;
mod ranges;

use adit_formula::internal::{Facts, Formula, Graph, Language, Node, Op, Variable, print, print_rust};

use crate::check::rewrite::Rewriter;
use crate::check::{Check, Difference, Report, Sides, Verdict};
use crate::domain::{Space, describe};
use crate::error::{Error, Result, fail};
use crate::source::Source;

pub struct Ported {
    pub text: String,
    pub verdict: Verdict,
    /// Each variable whose name the target cannot use, and its name in the port.
    pub renamed: Vec<(String, String)>,
    /// The source and the port.
    space: Space,
}

impl Ported {
    pub const SIDES: Sides = Sides::Named(["source", "port"]);

    /// `check` is the one that it was ported with.
    pub fn report(&self, check: &Check) -> Report {
        check.with_caveats(&self.space, self.verdict.clone())
    }
}

pub fn port(source: &Source, target: Language, check: &Check) -> Result<Ported> {
    let compared = source.as_compared(check.comparison);
    // A condition means the same in its own language as it stands.
    let source = if source.formula.language == target { source } else { &compared };
    let all_names: Vec<&str> = check.domain.names().collect();
    let mut places = source
        .formula
        .variables
        .iter()
        .map(|variable| check.domain.place_of(variable, source))
        .collect::<Result<Vec<_>>>()?;
    let own_places = places.clone();
    places.sort();
    places.dedup();
    let names: Vec<&str> = places.iter().map(|&place| all_names[place]).collect();
    let mut space = check.domain.bind(&[&compared], &names)?;
    let variables = space.outputs.pop().unwrap_or_default();

    refuse_errors(&space, check)?;

    // The source, with the domain's names, and without the errors of values that it drops.
    let bounds = space.facts();
    let mut renamed = Graph::default();
    let inputs: Vec<_> = own_places
        .iter()
        .map(|place| renamed.add(Node::Input(places.partition_point(|other| other < place))))
        .collect();
    let ids = renamed.import(&source.formula.graph, &inputs);
    let mut rewriter = Rewriter::new(variables.iter().map(|&id| bounds[id]).collect());
    let plain = rewriter.copy(&renamed, |rewriter, node| match node {
        Node::Apply(_, Op::Then, [_, kept]) => kept,
        _ => rewriter.plain(node),
    });
    let outputs: Vec<_> = source.formula.outputs.iter().map(|&id| plain[ids[id]]).collect();
    let facts = ranges::facts(&rewriter.graph, &space, &variables);

    let mut porter = porter::Porter::new(source.formula.language, target, &rewriter.graph, &facts);
    let (graph, terms) = porter.translate(&outputs)?;
    let outputs: Vec<_> = terms.iter().map(|term| term.id).collect();
    let spelt = names::spelt_in(target, &names, &all_names);
    let formula =
        Formula::new(target, &graph, &outputs, &spelt.iter().map(|name| Variable::named(name)).collect::<Vec<_>>());
    let id_of =
        |variable: &Variable| spelt.iter().position(|name| *name == variable.name).map(|place| variables[place]);
    let too_long = || fail("the port would be too long to write");

    // What is checked is the text, where it can be read again.
    let (text, checked) = if target == Language::Rust {
        let facts_of = |variable| id_of(variable).map_or(Facts::NEVER, |id| bounds[id]);
        let inputs: Vec<&str> =
            formula.variables.iter().map(|variable| porter::type_of(facts_of(variable).kinds).in_rust()).collect();
        let outputs: Vec<&str> = terms.iter().map(|term| term.kind.in_rust()).collect();
        (print_rust(&formula, &inputs, &outputs).map_or_else(too_long, Ok)?, formula)
    } else {
        let text = print(&formula).map_or_else(too_long, Ok)?;
        let read_again = Source::new(target, &text).map_err(|error| error.within("the port cannot be read again"))?;
        (text, read_again.formula)
    };
    let inputs: Option<Vec<_>> = checked.variables.iter().map(id_of).collect();
    let ids = space.graph.import(
        &checked.graph,
        &inputs.map_or_else(|| fail(format!("a variable's name means something else in {target}")), Ok)?,
    );
    let ported = checked.outputs.iter().map(|&id| check.comparison.compared(target, &mut space.graph, ids[id]));
    space.outputs.push(ported.collect());
    match check.judge(&space) {
        Verdict::Differs(difference) => {
            let cause = cause::cause(&space, &difference, target).map(|cause| format!(", since {cause}"));
            Err(Error::Mismatch(format!(
                "there is no exact port to {target}{}\nthe nearest is {text}\n{}",
                cause.unwrap_or_default(),
                difference.describe(Ported::SIDES)
            )))
        }
        verdict => {
            let renamed =
                names.iter().map(|&name| name.to_owned()).zip(spelt).filter(|(old, new)| old != new).collect();
            Ok(Ported { text, verdict, renamed, space })
        }
    }
}

/// A formula that raises an error has no meaning there to keep.
fn refuse_errors(space: &Space, check: &Check) -> Result<()> {
    let Some(Difference { inputs, errors: [error, _], .. }) = check.failures(space) else { return Ok(()) };
    Err(Error::Mismatch(format!(
        "the formula raises an error at {}: {}; narrower ranges (--var) may avoid it",
        describe(&inputs),
        error.unwrap_or_default()
    )))
}
