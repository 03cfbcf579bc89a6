//! Finds what no run reached, and each test or bound that no run saw go both ways.

use std::collections::HashSet;
use std::time::Instant;

use adit_formula::internal::Op;

use super::quick_test::QuickTest;
use crate::lua::{Chunk, Kind, Node, Place, Survey, Variable};

/// Each mark is printed once. It is four times a node's number, plus what happened there.
const MARKING: &str = "do local seen,say={},trace or print \
    local function mark(id) seen[id]=true say('$$'..id) end \
    function ADIT_ran(id,value) if not seen[id] then mark(id) end return value end \
    function ADIT_tested(id,value) id=id+(value and 1 or 2) if not seen[id] then mark(id) end return value end \
    function ADIT_bounded(id,bound,value,...) local result=bound(value,...) \
      id=id+(result==value and 1 or 2) if not seen[id] then mark(id) end return result end \
    function ADIT_remainder(a,b) return a%b end \
    function ADIT_masked(a,b) return a&b end \
    end;";
const HELPERS: [&str; 5] = ["ADIT_ran", "ADIT_tested", "ADIT_bounded", "ADIT_remainder", "ADIT_masked"];
const RAN: usize = 0;
/// A test was true, or a bound let its first operand through.
const PASSED: usize = 1;
const STOPPED: usize = 2;

pub(super) struct Unseen<'a> {
    /// Code that did not run, and comparisons that always gave one answer.
    pub code: Vec<Place<'a>>,
    /// Each `%`, `&`, `min`, `max` or `abs` that never changed its operand, or as a choice never let it through.
    pub bounds: Vec<Place<'a>>,
}

/// A block, or an operand that is evaluated only sometimes.
fn is_arm(place: Place) -> bool {
    place.is_conditional() && place.kind != Kind::List && (place.kind != Kind::Block || !place.children.is_empty())
}

fn is_comparison(place: Place) -> bool {
    matches!(place.kind, Kind::Unary(op) | Kind::Binary(op) if op.is_comparison() || op == Op::Not)
}

fn is_choice(place: Place) -> bool {
    matches!(place.called(), Some("math.min" | "math.max"))
}

fn is_bound(place: Place) -> bool {
    matches!(place.kind, Kind::Binary(Op::Rem | Op::BitAnd)) || is_choice(place) || place.called() == Some("math.abs")
}

/// `node` is the place's own, with perhaps more at its end.
fn marked(place: Place, node: &Node, first_helper: usize) -> Node {
    let helper =
        |name: &str| Node::variable(first_helper + HELPERS.iter().position(|known| *known == name).unwrap_or(0));
    let call = |name: &str, arguments: Vec<Node>| {
        Node::call(helper(name), [Node::integer(4 * place.id as i64)].into_iter().chain(arguments))
    };
    if place.children.len() != node.children.len() {
        return node.clone();
    }
    let children = place.parts().zip(&node.children).map(|(part, child)| marked(part, child, first_helper));
    let mut node = Node::new(node.kind.clone(), children);
    node = match node.kind {
        _ if is_comparison(place) => call("ADIT_tested", vec![node]),
        Kind::Binary(Op::Rem) => call("ADIT_bounded", [vec![helper("ADIT_remainder")], node.children].concat()),
        Kind::Binary(Op::BitAnd) => call("ADIT_bounded", [vec![helper("ADIT_masked")], node.children].concat()),
        _ if is_bound(place) => call("ADIT_bounded", node.children),
        _ => node,
    };
    match node.kind {
        _ if !is_arm(place) => node,
        Kind::Block => Node::block([call("ADIT_ran", Vec::new())].into_iter().chain(node.children)),
        _ => call("ADIT_ran", vec![node]),
    }
}

/// Nothing, if it cannot be found out.
pub(super) fn unseen<'a>(survey: &'a Survey, quick_test: &QuickTest, deadline: Instant) -> Option<Unseen<'a>> {
    let (prelude, Chunk { block, mut variables, dialect }) = survey.jumping().unwrap_or(("", survey.chunk.clone()));
    let block = marked(survey.root(), &block, variables.len());
    variables.extend(HELPERS.map(|name| Variable { name: name.into(), is_local: false, is_fixed: true }));
    let text = format!("{MARKING}{prelude}{}", Chunk { block, variables, dialect }.printed());
    let printed = quick_test.printed_by(&text, deadline)?;
    let marks: HashSet<usize> = printed.iter().filter_map(|line| line.strip_prefix("$$")?.parse().ok()).collect();
    let lacks = |place: Place, mark: usize| !marks.contains(&(4 * place.id + mark));
    let is_one_sided = |place: Place| lacks(place, PASSED) || lacks(place, STOPPED);
    let is_unseen = |&place: &Place| is_arm(place) && lacks(place, RAN) || is_comparison(place) && is_one_sided(place);
    let is_idle =
        |&place: &Place| is_bound(place) && (lacks(place, STOPPED) || is_choice(place) && is_one_sided(place));
    Some(Unseen {
        code: survey.places().filter(is_unseen).collect(),
        bounds: survey.places().filter(is_idle).collect(),
    })
}
