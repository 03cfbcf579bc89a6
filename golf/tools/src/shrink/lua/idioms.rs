//! The tricks of byte battles that hold only for some values. They offer edits freely: the guards, the quick test and
//! the diff find the wrong ones.

use adit_formula::internal::{Op, Value};

use crate::lua::rules::{Grid, each};
use crate::lua::{Edit, Kind, Node, Place, Reading, Role, Survey};
use crate::shrink::search::Warrant;

const SCREEN: [i64; 2] = [240, 136];

pub(super) struct Idiom {
    pub name: &'static str,
    pub offer: fn(&Survey) -> Vec<Edit>,
    pub warrant: Warrant,
    /// Whether any part of the program may depend on what it changes.
    pub reaches_far: bool,
}

const fn idiom(name: &'static str, offer: fn(&Survey) -> Vec<Edit>, warrant: Warrant) -> Idiom {
    Idiom { name, offer, warrant, reaches_far: false }
}

pub(super) const SCREEN_LOOP: Idiom = idiom("one loop over the screen", screen_loop, Warrant::Runs);

pub(super) const IDIOMS: &[Idiom] = &[
    Idiom { reaches_far: true, ..idiom("no declaration", undeclared, Warrant::Runs) },
    Idiom { reaches_far: true, ..idiom("code that changes nothing", dropped, Warrant::Runs) },
    idiom("merged loops", fused, Warrant::Runs),
    idiom("golfer's idiom", likely, Warrant::Runs),
    idiom("rounder number", rounded, Warrant::Likeness),
];

/// Two loops over the pixels often run one too far, and `poke4` takes the place of a pixel as one number.
fn screen_loop(survey: &Survey) -> Vec<Edit> {
    each(survey, |place| {
        let grid = Grid::at(place).filter(|_| survey.chunk.dialect.is_cart)?;
        let [inner, outer] = grid.variables;
        let fits = |counts: [i64; 2]| (0..2).all(|axis| (0..=1).contains(&(counts[axis] - SCREEN[axis])));
        let variables = match grid.counts {
            counts if fits(counts) => [inner, outer],
            [rows, columns] if fits([columns, rows]) => [outer, inner],
            _ => return None,
        };
        let grid = Grid { variables, counts: SCREEN, ..grid };
        let poked = survey.host_global("poke4").map(|(poke, declaration)| {
            let as_poke = |node: &Node, counter: &Node| match &node.children[..] {
                [_, x, y, color]
                    if survey.knowledge.called(node) == Some("pix")
                        && [x, y].map(Node::as_variable) == variables.map(Some) =>
                {
                    Some(Node::call(poke.clone(), [counter.clone(), color.clone()]))
                }
                _ => None,
            };
            grid.merged(|counter| grid.block.substituted(&|node| as_poke(node, counter))).and(declaration)
        });
        Some(poked.into_iter().chain([grid.merged(|_| grid.block.copy())]))
    })
}

fn undeclared(survey: &Survey) -> Vec<Edit> {
    each(survey, |place| {
        let [targets, _] = place.parts_of(Kind::Local).or(place.parts_of(Kind::LocalFunction))?;
        Some([Edit::default().making_global(targets.children.iter().filter_map(Node::as_variable))])
    })
}

/// No call is dropped that may draw some day.
fn dropped(survey: &Survey) -> Vec<Edit> {
    each(survey, |place| {
        let is_idle = match place.kind {
            Kind::Assign => place.parts().flat_map(Place::inside).all(|it| !it.may_expand() && !it.is_function()),
            _ => place.called() == Some("cls"),
        };
        (is_idle && place.is_statement()).then(|| [Edit::remove(place)])
    })
}

/// Neighbours with one range.
fn fused(survey: &Survey) -> Vec<Edit> {
    each(survey, |first| {
        let [variables, values, block] = first.parts_of(Kind::For)?;
        let second = first.parent()?.part(first.index() + 1)?;
        let [twins, _, more] = second.parts_of(Kind::For).filter(|[_, same, _]| same.node() == values.node())?;
        let more = more.substituted(&|node| (*node == twins.children[0]).then(|| variables.children[0].clone()));
        let both = Node::block(block.children.iter().cloned().chain(more.children));
        let edit = Edit::replace(first, [Node::new(Kind::For, [variables.copy(), values.copy(), both])])
            .and(Edit::remove(second));
        (!survey.effects(&block).jumps).then_some([edit])
    })
}

fn likely(survey: &Survey) -> Vec<Edit> {
    each(survey, |place| {
        let twins = for_call(place).into_iter().chain(for_operator(place)).chain(for_constant(place));
        let is_default =
            place.is_last() && place.index() > 0 && place.value().is_some() && place.parent()?.called().is_some();
        Some(twins.map(move |twin| Edit::swap(place, twin)).chain(is_default.then(|| Edit::remove(place))))
    })
}

fn for_call(place: Place) -> Vec<Node> {
    let whole = |number: Node| Node::binary(number, Op::FloorDiv, Node::integer(1));
    let negated = |number: Node| Node::unary(Op::Neg, number);
    match (place.called().filter(|_| !place.is_statement()), place.children.get(1..).unwrap_or_default()) {
        (Some("math.floor"), [number]) => {
            let quotient = (number.kind == Kind::Binary(Op::Div))
                .then(|| Node::new(Kind::Binary(Op::FloorDiv), number.children.clone()));
            let floats = quotient.into_iter().chain([whole(number.clone())]);
            floats
                .flat_map(|float| [Node::binary(float.clone(), Op::BitOr, Node::integer(0)), float])
                .chain([number.clone()])
                .collect()
        }
        (Some("math.ceil"), [number]) => vec![negated(whole(negated(number.clone())))],
        (Some("math.sqrt"), [number]) => vec![Node::binary(number.clone(), Op::Pow, Node::float(0.5))],
        (Some("math.abs"), [number]) => vec![number.clone()],
        (Some("math.fmod"), [a, b]) => vec![Node::binary(a.clone(), Op::Rem, b.clone())],
        (Some("math.min" | "math.max"), both @ [_, _]) => both.into(),
        (Some("tostring"), [value]) => vec![value.clone()],
        (Some(path), arguments @ [_, ..]) if let Some(name) = path.strip_prefix("string.") => {
            let length = (name == "len").then(|| Node::new(Kind::Length, [arguments[0].clone()]));
            length
                .into_iter()
                .chain([Node::new(Kind::Method(name.as_bytes().into()), arguments.iter().cloned())])
                .collect()
        }
        _ => Vec::new(),
    }
}

fn for_operator(place: Place) -> Vec<Node> {
    let (&Kind::Binary(op), [a, b]) = (&place.kind, &place.node().children[..]) else { return Vec::new() };
    let with = |op: Op| Node::binary(a.clone(), op, b.clone());
    let mut twins = match (op, b.number()) {
        (Op::FloorDiv, Some(1.0)) | (Op::BitOr, Some(0.0)) => vec![a.clone()],
        (Op::FloorDiv, _) => vec![with(Op::Div)],
        (Op::Rem | Op::BitAnd, Some(_)) if place.reading().is_some_and(|reading| reading != Reading::Number) => {
            vec![a.clone()]
        }
        (Op::Le, _) => vec![with(Op::Lt)],
        (Op::Ge, _) => vec![with(Op::Gt)],
        (Op::Eq, Some(0.0)) => vec![Node::binary(a.clone(), Op::Lt, Node::integer(1))],
        (Op::Ne, Some(0.0)) => vec![with(Op::Gt)],
        (Op::Pow, Some(2.0)) => vec![Node::binary(a.clone(), Op::Mul, a.clone())],
        (Op::Mul, _) if a == b => vec![Node::binary(a.clone(), Op::Pow, Node::integer(2))],
        (Op::Mul | Op::Div, Some(factor)) => {
            let reciprocal = tidy(1.0 / factor).map(|it| Node::binary(a.clone(), inverse(op), it));
            reciprocal.into_iter().collect()
        }
        _ => Vec::new(),
    };
    twins.extend(regrouped(op, a, b));
    twins
}

fn inverse(op: Op) -> Op {
    match op {
        Op::Add => Op::Sub,
        Op::Sub => Op::Add,
        Op::Mul => Op::Div,
        _ => Op::Mul,
    }
}

/// Without the noise in its last digits.
fn tidy(number: f64) -> Option<Node> {
    let number = Value::Float(format!("{number:.12e}").parse().ok().filter(|it: &f64| it.is_finite())?);
    Some(Node::constant(number.integer().map_or(number, Value::Int)))
}

/// In algebra the same. Floats round otherwise.
fn regrouped(op: Op, a: &Node, b: &Node) -> Option<Node> {
    let (onward, backward) = if matches!(op, Op::Add | Op::Sub) { (Op::Add, Op::Sub) } else { (Op::Mul, Op::Div) };
    let of_its_kind = |node: &Node| match node.kind {
        Kind::Binary(inner) if [op, inner].iter().all(|it| [onward, backward].contains(it)) => Some(inner),
        _ => None,
    };
    if let Some(inner) = of_its_kind(b) {
        let first = Node::binary(a.clone(), op, b.children[0].clone());
        return Some(Node::binary(first, if op == onward { inner } else { inverse(inner) }, b.children[1].clone()));
    }
    let inner = of_its_kind(a)?;
    let (last, other) = (b.number()?, a.children[1].number()?);
    let merged = match (onward, inner == op) {
        (Op::Add, true) => other + last,
        (Op::Add, false) => other - last,
        (_, true) => other * last,
        (_, false) => other / last,
    };
    Some(Node::binary(a.children[0].clone(), inner, tidy(merged)?))
}

fn for_constant(place: Place) -> Option<Node> {
    let is_argument = place.parent().is_some_and(|call| place.survey.knowledge.role(&call) == Some(Role::Machine));
    match place.kind {
        Kind::Constant(Value::Bool(true)) if is_argument => Some(Node::integer(1)),
        // A variable that is never set.
        Kind::Constant(Value::Bool(false) | Value::Nil) if is_argument => {
            Some(Node::variable(place.survey.new_variable()))
        }
        Kind::Constant(Value::Int(whole @ 1000..)) => Some(Node::float(whole as f64)),
        Kind::Constant(value @ Value::Float(_)) => value.integer().map(Node::integer),
        _ => None,
    }
}

/// `cos(x)` is nearly `sin(x+11)` with its sign changed, and so nearly `sin(x-11)`.
fn rounded(survey: &Survey) -> Vec<Edit> {
    let sine = survey.places().find(|place| place.is_callee() && survey.knowledge.path(place) == Some("math.sin"));
    each(survey, |place| {
        if let Some((sine, [angle])) = sine.zip(place.arguments_of("math.cos")) {
            let shifted = |op, by| {
                Edit::swap(place, Node::call(sine.copy(), [Node::binary(angle.copy(), op, Node::integer(by))]))
            };
            return Some(vec![shifted(Op::Add, 8), shifted(Op::Sub, 11)]);
        }
        let is_pi = survey.knowledge.path(&place) == Some("math.pi") && place.setter().is_none();
        let number = place.number().filter(|_| place.children.is_empty()).or(is_pi.then_some(std::f64::consts::PI))?;
        let with_digits = (0..4).filter_map(|digits| format!("{number:.digits$e}").parse().ok());
        let twins = with_digits.chain([9.0, 99.0, 999.0].into_iter().filter(|near| (number / near - 1.0).abs() < 0.12));
        Some(twins.filter_map(tidy).map(|twin| Edit::swap(place, twin)).collect())
    })
}
