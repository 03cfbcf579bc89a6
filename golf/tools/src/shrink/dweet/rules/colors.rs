//! Colour strings, which a browser closes by itself.

use super::context::Context;
use crate::javascript::{Kind, Node};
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
                return Some(vec![Edit::replace(node, format!("`{}`", as_template(node).filter(|it| is_styled(it))?))]);
            }
            _ => return None,
        };
        if is_styled(node.text()) {
            edits.extend(trimmed(node));
            edits.extend(as_call(node));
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

/// `rgb(${a},${b},${c})` as Dwitter's `R(a,b,c)`.
fn as_call(node: Node) -> Option<Edit> {
    let (_, channels) = node.text().split_once('(').filter(|(function, _)| function.contains("rgb"))?;
    let channels = channels.trim_end_matches([')', '`', '"', '\'']).replace("${", "(").replace('}', ")");
    Some(Edit::replace(node, format!("R({channels})")))
}
