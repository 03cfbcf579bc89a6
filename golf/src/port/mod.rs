//! Writes a formula in another language, with the same meaning.
//!
//! `ranges` finds what is sure of each value. The `porter` turns each node into a term of the target
//! language, by `arithmetic` and `bits`, which add a guard only where those facts ask for one. The
//! result is then checked like any other formula.

mod arithmetic;
mod bits;
mod porter;
mod ranges;

use adit_formula::internal::{Facts, Formula, Graph, Language, Node, Op, Value, Variable, print, print_rust};

use crate::check::rewrite::Rewriter;
use crate::check::{Check, Difference, Verdict};
use crate::domain::{Space, describe};
use crate::error::{Error, Result, trouble};
use crate::source::Source;

pub struct Ported {
    pub text: String,
    pub verdict: Verdict,
}

pub fn port(source: &Source, target: Language, check: &Check) -> Result<Ported> {
    let names: Vec<&str> = check.domain.names().collect();
    let mut places = source
        .formula
        .variables
        .iter()
        .map(|variable| check.domain.place_of(variable, source))
        .collect::<Result<Vec<_>>>()?;
    let own_places = places.clone();
    places.sort();
    places.dedup();
    let names: Vec<&str> = places.iter().map(|&place| names[place]).collect();
    let mut space = check.domain.bind(&[source], &names)?;
    let variables = space.outputs.pop().unwrap_or_default();

    refuse_errors(&space, check)?;

    // The source, with the domain's names, and without the errors of values that it drops.
    let (bounds, mut renamed) = (space.facts(), Graph::default());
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
    let formula =
        Formula::new(target, &graph, &outputs, &names.iter().map(|name| Variable::named(name)).collect::<Vec<_>>());
    let id_of =
        |variable: &Variable| names.iter().position(|name| *name == variable.name).map(|place| variables[place]);
    let too_long = || trouble("the port would be too long to write");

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
        &inputs.map_or_else(|| trouble(format!("a variable's name means something else in {target}")), Ok)?,
    );
    space.outputs.push(checked.outputs.iter().map(|&id| ids[id]).collect());
    match check.judge(&space) {
        Verdict::Differs(difference) => {
            let cause = match difference.is_rounding {
                true => "its maths library rounds otherwise",
                false => "it needs 64-bit integers or mixed types; narrower ranges (--var) may avoid them",
            };
            Err(Error::Misfit(format!(
                "there is no exact port to {target}, since {cause}\nthe nearest is {text}\n{difference}"
            )))
        }
        verdict => Ok(Ported { text, verdict }),
    }
}

/// A formula that raises an error has no meaning there to keep.
fn refuse_errors(space: &Space, check: &Check) -> Result<()> {
    let mut space = space.clone();
    let fine = space.graph.constant(Value::Bool(true));
    let after_all = space.outputs[0]
        .iter()
        .fold(fine, |rest, &id| space.graph.add(Node::Apply(Language::Lua, Op::Then, [id, rest])));
    space.outputs = vec![vec![after_all], vec![fine]];
    let Verdict::Differs(Difference { inputs, .. }) = check.judge(&space) else { return Ok(()) };
    Err(Error::Misfit(format!(
        "the formula raises an error at {}; narrower ranges (--var) would avoid it",
        describe(&inputs)
    )))
}
