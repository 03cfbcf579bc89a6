//! Writes a formula in another language, with the same meaning.
//!
//! `ranges` finds what is sure of each value. The `porter` turns each node into a term of the target
//! language, by `arithmetic` and `bits`, which add a guard only where those facts ask for one. The
//! result is then checked like any other formula.

mod arithmetic;
mod bits;
mod porter;
mod ranges;

use adit_formula::internal::{Formula, Language, Node, Op, Value, Variable, print, print_rust};

use crate::check::rewrite::Rewriter;
use crate::check::{Check, Verdict};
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

    // The source, with the domain's names, and without the errors of values that it drops.
    let (bounds, mut renamed) = (space.facts(), adit_formula::internal::Graph::default());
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
    let (graph, outputs) = porter.translate(&outputs)?;
    let formula =
        Formula::new(target, &graph, &outputs, &names.iter().map(|name| Variable::named(name)).collect::<Vec<_>>());
    let id_of =
        |variable: &Variable| names.iter().position(|name| *name == variable.name).map(|place| variables[place]);
    let too_long = || trouble("the port would be too long to write");

    // What is checked is the text, where it can be read again.
    let (text, checked) = if target == Language::Rust {
        let example = space.evaluate(&space.point(0));
        let inputs: Vec<Value> = formula.variables.iter().filter_map(id_of).map(|id| example[id]).collect();
        (print_rust(&formula, &inputs, &formula.evaluate(&inputs)).map_or_else(too_long, Ok)?, formula)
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
            let cause = match difference.values[0][0] {
                Value::Error => "the formula raises an error; narrower ranges (--var) would avoid it",
                _ if difference.is_rounding => "its maths library rounds otherwise",
                _ => "it needs 64-bit integers or mixed types; narrower ranges (--var) may avoid them",
            };
            Err(Error::Misfit(format!(
                "there is no exact port to {target}, since {cause}\nthe nearest is {text}\n{difference}"
            )))
        }
        verdict => Ok(Ported { text, verdict }),
    }
}
