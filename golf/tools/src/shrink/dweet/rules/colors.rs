//! Colour strings, which a browser closes by itself.

use super::context::Context;
use crate::javascript::{Kind, Node, shortest_number};
use crate::shrink::dweet::edit::Edit;

/// The names of CSS that are shorter than their digits.
const SHORT_NAMES: &str = "red tan gold gray navy peru pink plum snow teal azure beige brown coral green ivory khaki \
                           linen olive wheat bisque indigo maroon orange orchid purple salmon sienna silver tomato violet";

pub(super) fn shortened(context: &Context) -> Vec<Edit> {
    context.each(|node| {
        let is_sum = node.kind() == Kind::Binary("+") && node.parent()?.kind() != Kind::Binary("+");
        let mut edits = match node.kind() {
            Kind::Text => respelt(context, node),
            Kind::Template => Vec::new(),
            _ if is_sum => {
                let template = Edit::replace(node, format!("`{}`", as_template(node).filter(|it| is_styled(it))?));
                return Some(as_calls(node).into_iter().flatten().chain([template]).collect());
            }
            Kind::Call if node.text().starts_with("R(") => {
                return Some(node.children().into_iter().skip(1).take(3).filter_map(unclamped).collect());
            }
            _ => return None,
        };
        if is_styled(node.text()) {
            edits.extend(trimmed(node));
            edits.extend(as_calls(node).into_iter().flatten());
        }
        Some(edits)
    })
}

fn is_styled(text: &str) -> bool {
    ["hsl", "rgb", "blur(", "invert(", "hue-rotate(", "contrast("].iter().any(|function| text.contains(function))
}

/// A sum that starts with a string, as the inside of a template.
fn as_template(node: Node) -> Option<String> {
    let inside = |node: Node| (node.kind() == Kind::Text).then(|| node.text()[1..node.text().len() - 1].to_owned());
    match node.parts() {
        Some([a, b]) if node.kind() == Kind::Binary("+") => {
            Some(as_template(a)? + &inside(b).unwrap_or_else(|| format!("${{{}}}", b.text())))
        }
        _ => inside(node),
    }
}

/// A constant colour as digits, or by its name.
fn respelt(context: &Context, node: Node) -> Vec<Edit> {
    let lookup = format!(
        "((read=text=>(x.fillStyle='#010203',x.fillStyle=text,x.fillStyle),hex=read({}))=>hex=='#010203'?[]:\
         [hex,hex.replace(/^#(.)\\1(.)\\2(.)\\3$/,'#$1$2$3'),...'{SHORT_NAMES}'.split(' ').filter(name=>read(name)==hex)])().join`|`",
        node.text()
    );
    let spellings = context.quick_test.ask(&lookup).filter(|found| !found.is_empty()).into_iter();
    let spellings: Vec<String> =
        spellings.flat_map(|found| found.split('|').map(|it| format!("'{it}'")).collect::<Vec<_>>()).collect();
    let black = spellings.contains(&"'#000'".into()).then(|| "R()".into());
    spellings.into_iter().chain(black).map(|spelling| Edit::replace(node, spelling)).collect()
}

/// Without one character of its own, or with spaces for its commas and none after a percent sign.
fn trimmed(node: Node) -> Vec<Edit> {
    let is_own = |place: &usize| !node.children().iter().any(|part| part.span().contains(place));
    let places = |wanted: &'static [char]| {
        node.text().match_indices(wanted).map(|(place, _)| node.span().start + place).filter(is_own).collect::<Vec<_>>()
    };
    let without = places(&[')', ' ', '%', 'a', '0']).into_iter().map(|place| Edit::at(place..place + 1, ""));
    let spaced = places(&[',']).into_iter().map(|place| {
        let follows_percent = node.text()[..place - node.span().start].ends_with('%');
        Edit::at(place..place + 1, if follows_percent { "" } else { " " })
    });
    without.chain([spaced.collect()]).collect()
}

/// A string, a template or a sum that starts with one, with a `#` for each expression in it, and those expressions.
fn with_holes(node: Node<'_>) -> (String, Vec<Node<'_>>) {
    match (node.kind(), &node.children()[..]) {
        (Kind::Text | Kind::Template, parts) => {
            let mut text = node.text()[1..node.text().len() - 1].to_owned();
            for part in parts.iter().rev() {
                let start = node.span().start + 1;
                text.replace_range(part.span().start - start..part.span().end - start, "");
            }
            (text.replace("${}", "#"), parts.to_vec())
        }
        (Kind::Binary("+"), [left, right]) => {
            let ((text, parts), (more_text, more_parts)) = (with_holes(*left), with_holes(*right));
            (text + &more_text, [parts, more_parts].concat())
        }
        _ => ("#".into(), vec![node]),
    }
}

/// `rgb(${a},${b},${c})` as Dwitter's `R(a,b,c)`. CSS rounds a channel, and `R` cuts it off.
fn as_calls(node: Node) -> Option<[Edit; 2]> {
    let (text, parts) = with_holes(node);
    let channels = text.strip_prefix("rgb")?.split_once('(')?.1.split([',', ' ', '/', ')']).filter(|it| !it.is_empty());
    let call = |rounding: &str| {
        let mut parts = parts.iter();
        let argument = |(place, channel): (usize, &str)| match channel {
            "#" => Some(format!("({}){}", parts.next()?.text(), if place < 3 { rounding } else { "" })),
            _ => channel.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0).map(shortest_number),
        };
        let arguments: Vec<String> = channels.clone().enumerate().map(argument).collect::<Option<_>>()?;
        Some(Edit::swap(node, format!("R({})", arguments.join(","))))
    };
    Some([call("")?, call("+.5")?])
}

/// `R` cuts a channel to a whole number, and the browser keeps that within 0 and 255.
fn unclamped<'a>(channel: Node<'a>) -> Option<Edit> {
    let is_bound = |node: Node| matches!(node.bare().kind(), Kind::Number(0.0 | 255.0));
    let unbounded = |[a, b]: [Node<'a>; 2]| if is_bound(a) { Some(b) } else { is_bound(b).then_some(a) };
    let value = match (channel.kind(), &channel.children()[..]) {
        (Kind::Binary("|"), [value, zero]) if zero.text() == "0" => *value,
        (Kind::Call, [callee, a, b]) if matches!(callee.text(), "Math.min" | "Math.max") => unbounded([*a, *b])?,
        (Kind::Conditional, [test, yes, no]) if is_bound(*yes) || is_bound(*no) => {
            test.parts::<2>().and_then(unbounded)?
        }
        (Kind::Parens | Kind::Sequence, [.., last]) => return unclamped(*last),
        _ => return None,
    };
    Some(Edit::swap(channel, value.text()))
}
