//! Names, statements and expressions that mean the same whatever the values. Each edit replaces whole nodes.

use super::context::{each, free_name};
use super::numbers::{exponent, number};
use super::statements::expression;
use crate::javascript::{Exposure, Kind, Node, Variable, is_on_the_page, shortest_number};
use crate::shrink::dweet::edit::Edit;

const TRIGONOMETRY: [(&str, &str); 3] = [("sin", "S"), ("cos", "C"), ("tan", "T")];
/// The operators that also come as assignments.
const COMPOUND: [&str; 12] = ["+", "-", "*", "/", "%", "**", "<<", ">>", ">>>", "&", "|", "^"];

pub(super) fn renamed(exposure: &Exposure) -> Vec<Edit> {
    let unused_anywhere = free_name(exposure, exposure.tree.root());
    let rename = |variable: &Variable| -> Option<Edit> {
        let name = unused_anywhere.clone().or_else(|| free_name(exposure, variable.home?))?;
        Some(variable.mentions.iter().map(|&mention| Edit::replace(mention, &name)).collect())
    };
    let long = exposure.variables.iter().filter(|variable| variable.name.chars().count() > 1);
    let own = long.filter(|variable| variable.home.is_some() || !is_on_the_page(variable.name));
    own.filter(|variable| exposure.is_renamable(variable)).filter_map(rename).collect()
}

/// `if` as an operator, a block as a list or as its one statement, and an arrow's body as its value.
pub(super) fn condensed(exposure: &Exposure) -> Vec<Edit> {
    each(exposure.tree, |node| {
        let parent = node.parent()?;
        let texts = match (node.kind(), &node.children()[..]) {
            // A `let` that moved into it could clash with the error's name.
            (Kind::Block, _) if parent.kind() == Kind::Catch => return None,
            (Kind::If | Kind::Block, _) if let Some(text) = expression(node) => vec![format!(" {text};")],
            // Whether it needs an end, or takes over an `else`, shows when it is read back.
            (Kind::Block, [only]) if only.is_statement() && only.kind() != Kind::Declaration => {
                vec![format!(" {}", only.text()), format!(" {};", only.text())]
            }
            (Kind::Body, [only]) if only.kind() == Kind::Return && parent.kind() == Kind::Arrow => {
                vec![format!("({})", only.parts::<1>()?[0].text())]
            }
            (Kind::Parameters, [only]) if parent.kind() == Kind::Arrow && is_plain_name(*only) => {
                vec![format!(" {}", only.text())]
            }
            (Kind::Empty, _) if matches!(parent.kind(), Kind::Body | Kind::Block) => vec![String::new()],
            _ => return None,
        };
        Some(texts.into_iter().map(move |text| Edit::replace(node, text)))
    })
}

/// With no default, no dots and no pattern.
fn is_plain_name(parameter: Node) -> bool {
    parameter.inside().any(|inner| inner.kind() == Kind::Binding && inner.span() == parameter.span())
}

pub(super) fn respelt(exposure: &Exposure) -> Vec<Edit> {
    each(exposure.tree, |node| Some([Edit::swap(node, shorter(exposure, node).filter(|_| !node.is_target())?)]))
}

fn shorter<'a>(exposure: &Exposure<'a>, node: Node<'a>) -> Option<String> {
    let tree = exposure.tree;
    Some(match (node.kind(), &node.children()[..]) {
        (Kind::Boolean(truth), _) => format!("!{}", u8::from(!truth)),
        (Kind::Member, [owner]) if owner.text() == "Math" => {
            let (long, short) = TRIGONOMETRY.iter().find(|(long, _)| node.text() == format!("Math.{long}"))?;
            let is_replaced = tree.nodes().any(|other| other.is_target() && other.last_name() == Some(long));
            let are_the_pages = ["Math", short].iter().all(|name| exposure.is_untouched_global(node, name));
            (are_the_pages && exposure.has_known_members("Math") && !is_replaced).then(|| short.to_string())?
        }
        (Kind::New, [class]) => format!("new({})", class.text()),
        (Kind::Name, _) if node.text() == "Infinity" && exposure.is_untouched_global(node, "Infinity") => "1/0".into(),
        (Kind::Assign("="), [name, value]) if name.kind() == Kind::Name => {
            let (Kind::Binary(operator), Some([first, rest])) = (value.kind(), value.parts()) else { return None };
            let is_compound = COMPOUND.contains(&operator) && first.text() == name.text();
            is_compound.then(|| format!("{}{operator}=({})", name.text(), rest.text()))?
        }
        (Kind::Conditional, [test, yes, no]) => {
            let ([target, first], [same, second]) = (yes.bare().parts()?, no.bare().parts()?);
            // The target is now looked up before the test, and a function would no longer take its name.
            let is_steady = match target.parts() {
                Some([owner]) => {
                    target.kind() == Kind::Member && owner.text() == "x" && exposure.is_untouched_global(owner, "x")
                }
                None => target.kind() == Kind::Name && !exposure.is_in_unknown_with(target) && !exposure.has_eval(),
            };
            let is_definition = |value: Node| value.bare().is_function() || value.bare().kind() == Kind::Class;
            let are_alike =
                [yes, no].iter().all(|it| it.bare().kind() == Kind::Assign("=")) && target.text() == same.text();
            (are_alike && is_steady && !is_definition(first) && !is_definition(second))
                .then(|| format!("{}=({})?({}):({})", target.text(), test.text(), first.text(), second.text()))?
        }
        // `--` takes a BigInt, and `-=1` throws.
        (Kind::Assign("-="), [target, one]) if number(*one) == Some(1.0) => {
            let has_big = tree.text.contains("Big") || tree.of_kind(Kind::BigInt).next().is_some();
            (!has_big).then(|| format!("--{}", target.text()))?
        }
        // Halving and doubling round alike.
        (Kind::Binary(operator @ ("*" | "/")), [a, b]) => {
            let reciprocal = 2f64.powi(-exponent(number(*b)?)?);
            format!("({}){}{}", a.text(), if operator == "*" { "/" } else { "*" }, shortest_number(reciprocal))
        }
        _ => return None,
    })
}
