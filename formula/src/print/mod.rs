//! From a formula to text: as short as it goes in JS and Lua, and readable in Rust.

mod literal;
mod rust;
mod style;
mod text;

use crate::graph::{Formula, Id, Node};
use crate::operator::{ATOM, Language, Op, Syntax, TERNARY, UNARY};
use crate::table::Table;
use crate::value::Value;
pub use literal::shortest_float;
pub use rust::print_rust;
pub use style::Style;
use text::Text;

/// A value that is used twice may have to be written twice, so text can grow without bound.
const LONGEST: usize = 8 << 20;
/// Dwitter's own globals are left alone, and so are the variables of a JS1k entry's tunnel.
const TEMPORARIES: &str = "bdefghiklmnoqrsvyzABDFGHIJKLMNOP";
/// After those come `b0`, `d0` and so on, within Lua's limit of 200 locals.
const ROUNDS_OF_NUMBERED: usize = 4;

/// One JS or Lua expression, which in Lua may be a list. `None` if it would be too long to hold.
pub fn print(formula: &Formula) -> Option<String> {
    print_in(&Style::default(), formula)
}

pub fn print_in(style: &Style, formula: &Formula) -> Option<String> {
    let language = formula.language;
    let numbered = (0..ROUNDS_OF_NUMBERED).flat_map(|round| TEMPORARIES.chars().map(move |it| format!("{it}{round}")));
    let mut names = TEMPORARIES
        .chars()
        .map(String::from)
        .chain(numbered)
        .filter(|name| formula.variables.iter().all(|variable| variable.name != *name));
    let uses = uses(formula);
    let always_needed = always_needed(formula);
    let mut texts = Vec::<Text>::new();
    let mut definitions = String::new();
    for (id, node) in formula.graph.nodes().iter().enumerate() {
        let mut text = print_node(style, formula, node, &texts)?;
        // Lua may raise an error in a value that it would not have needed.
        let (may_name, overhead) =
            if language == Language::Js { (style.may_assign, 3) } else { (always_needed[id], 24) };
        if may_name
            && (uses[id] - 1) * text.text.len() > uses[id] + overhead
            && let Some(name) = names.next()
        {
            definitions += &match language {
                Language::Js => format!("{name}={},", text.text),
                _ => format!("local {name}={};", text.text),
            };
            text = Text::new(name, ATOM);
        }
        texts.push(text);
        if texts.iter().map(|text| text.text.len()).sum::<usize>() > 8 * LONGEST {
            return None;
        }
    }
    let values = formula.outputs.iter().map(|&id| texts[id].text.as_str()).collect::<Vec<_>>().join(",");
    Some(match language {
        Language::Js if formula.outputs.len() > 1 => format!("{definitions}[{values}]"),
        Language::Lua if !definitions.is_empty() => joined(&["(function()", &definitions, "return", &values, "end)()"]),
        _ => definitions + &values,
    })
}

fn uses(formula: &Formula) -> Vec<usize> {
    let mut uses = vec![0; formula.graph.nodes().len()];
    let operands = formula.graph.nodes().iter().flat_map(|node| match *node {
        Node::Apply(language, op, _) if matches!(language.syntax(op), Some(Syntax::Prefix(_) | Syntax::Call(_, 1))) => {
            &node.operands()[..1]
        }
        _ => node.operands(),
    });
    operands.chain(&formula.outputs).for_each(|&id| uses[id] += 1);
    uses
}

/// Whether each node is evaluated whatever the inputs are.
fn always_needed(formula: &Formula) -> Vec<bool> {
    let mut needed: Vec<bool> = (0..formula.graph.nodes().len()).map(|id| formula.outputs.contains(&id)).collect();
    for (id, node) in formula.graph.nodes().iter().enumerate().rev() {
        let is_lazy = matches!(node, Node::Select(..)) || matches!(node, Node::Apply(_, op, _) if op.is_lazy());
        for &operand in node.operands().iter().take(if is_lazy { 1 } else { 2 }) {
            needed[operand] |= needed[id];
        }
    }
    needed
}

fn print_node(style: &Style, formula: &Formula, node: &Node, texts: &[Text]) -> Option<Text> {
    let language = formula.language;
    let bare = |id: Id| texts[id].text.as_str();
    Some(match *node {
        Node::Constant(value) if let Some(name) = style.constant(language, value) => Text::new(name, ATOM),
        Node::Constant(value) => literal::constant(language, value),
        Node::Input(index) => Text::new(&formula.variables[index].name, ATOM),
        Node::Apply(_, Op::Then, [a, b]) => Text::new(format!("(select(2,{},({})))", bare(a), bare(b)), ATOM),
        Node::Apply(_, op, [a, b]) => match language.syntax(op)? {
            Syntax::Prefix(sign) => Text::new(joined(&[sign, &texts[a].at(UNARY)]), UNARY),
            Syntax::Infix(sign, precedence) => {
                let [left, right] = language.operand_precedences(op, precedence);
                Text::new(joined(&[&texts[a].at(left), sign, &texts[b].at(right)]), precedence)
            }
            Syntax::Call(name, count) => {
                let opening = format!("{}(", style.member(language, name));
                // `min` and `max` take any number of arguments.
                let is_chain =
                    matches!(formula.graph[a], Node::Apply(_, inner @ (Op::Min | Op::Max), _) if inner == op);
                let earlier = bare(a).strip_prefix(&opening).and_then(|rest| rest.strip_suffix(')'));
                let first = earlier.filter(|_| is_chain).unwrap_or(bare(a));
                Text::new(format!("{opening}{})", [first, bare(b)][..count].join(",")), ATOM)
            }
        },
        Node::Select(Language::Js, [condition, yes, no]) => {
            Text::new(format!("{}?{}:{}", texts[condition].at(TERNARY + 1), bare(yes), bare(no)), TERNARY)
        }
        Node::Select(_, [condition, yes, no]) => {
            let parts = ["(function()if", bare(condition), "then return", bare(yes), "end return", bare(no), "end)()"];
            Text::new(joined(&parts), ATOM)
        }
        Node::Lookup(_, ref table, index) => {
            let entries = literal::table(language, table);
            let index = bare(index);
            let text = match (language, table) {
                (Language::Js, Table::Codes(_)) => format!("{entries}.charCodeAt({index})"),
                (Language::Js, _) => format!("{entries}[{index}]"),
                (_, Table::Codes(_)) if style.are_bytes_in_range => format!("({entries}):byte({index})"),
                (_, Table::Codes(_)) => format!("(({entries}):byte({index}))"),
                _ => format!("({entries})[{index}]"),
            };
            Text::new(text, ATOM)
        }
    })
    .filter(|text| text.text.len() <= LONGEST && *node != Node::Constant(Value::Error))
}

/// With a space only where two tokens would run together.
fn joined(parts: &[&str]) -> String {
    let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$' | '.');
    let mut text = String::new();
    for part in parts {
        let meeting = text.chars().next_back().zip(part.chars().next());
        if meeting
            .is_some_and(|(last, first)| is_word(last) && is_word(first) || last == first && matches!(last, '+' | '-'))
        {
            text.push(' ');
        }
        text += part;
    }
    text
}
