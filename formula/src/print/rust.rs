//! A formula as a Rust function.

use super::text::Text;
use super::{LONGEST, always_needed, uses};
use crate::graph::{Formula, Id, Node};
use crate::operator::{ATOM, Language, Op, Syntax, UNARY};
use crate::value::Value;

/// `inputs` and `outputs` are their types.
pub fn print_rust(formula: &Formula, inputs: &[&str], outputs: &[&str]) -> Option<String> {
    let uses = uses(formula);
    let always_needed = always_needed(formula);
    let names: Vec<String> = formula.variables.iter().map(|variable| variable.name.clone()).collect();
    let mut temporaries = (1..).map(|number| format!("v{number}")).filter(|name| !names.contains(name));
    let mut texts = Vec::<Text>::new();
    let mut body = String::new();
    let mut size = 0;
    for (id, node) in formula.graph.nodes().iter().enumerate() {
        let mut text = match *node {
            Node::Input(index) => Text::new(&names[index], ATOM),
            _ => print_node(formula, node, &texts)?,
        };
        if uses[id] > 1 && always_needed[id] && !node.operands().is_empty() {
            let name = temporaries.next()?;
            body += &format!("    let {name} = {};\n", unbracketed(&text));
            text = Text::new(name, ATOM);
        }
        size = Some(size + text.text.len()).filter(|&size| size <= 8 * LONGEST)?;
        texts.push(text);
    }
    let tuple = |items: Vec<&str>| if items.len() == 1 { items[0].into() } else { format!("({})", items.join(", ")) };
    let parameters: Vec<String> = names.iter().zip(inputs).map(|(name, kind)| format!("{name}: {kind}")).collect();
    let types = outputs.iter().copied();
    let values = formula.outputs.iter().map(|&id| unbracketed(&texts[id]));
    Some(format!(
        "pub fn formula({}) -> {} {{\n{body}    {}\n}}",
        parameters.join(", "),
        tuple(types.collect()),
        tuple(values.collect())
    ))
}

/// A cast has brackets, since `as f64 < x` does not parse, but alone it needs none.
const CAST: u8 = ATOM + 1;

fn unbracketed(text: &Text) -> &str {
    if text.precedence == CAST { &text.text[1..text.text.len() - 1] } else { &text.text }
}

/// With its type, for where nothing else tells it.
fn constant(value: Value) -> Text {
    let text = match value {
        Value::Float(number) if number.is_nan() => "f64::NAN".into(),
        Value::Float(number) if number.is_infinite() => format!("{}f64::INFINITY", if number < 0.0 { "-" } else { "" }),
        Value::Float(std::f64::consts::PI) => "std::f64::consts::PI".into(),
        Value::Float(number) => format!("{number:?}_f64"),
        Value::Int(number) => format!("{number}_i64"),
        _ => value.to_string(),
    };
    Text::new(&text, if text.starts_with('-') { UNARY } else { ATOM })
}

fn untyped(text: &str) -> &str {
    text.trim_end_matches("_f64").trim_end_matches("_i64")
}

fn print_node(formula: &Formula, node: &Node, texts: &[Text]) -> Option<Text> {
    let is_literal = |id: Id| matches!(formula.graph[id], Node::Constant(_));
    // A literal takes its type from the operand beside it.
    let beside = |id: Id, has_type: bool| match &texts[id] {
        text if has_type && is_literal(id) => Text::new(untyped(&text.text), text.precedence),
        text => text.clone(),
    };
    Some(match *node {
        Node::Constant(value) => constant(value),
        Node::Input(_) => return None,
        Node::Apply(_, op, [a, b]) => match Language::Rust.syntax(op)? {
            Syntax::Prefix(sign) => Text::new(format!("{sign}{}", texts[a].at(ATOM)), UNARY),
            Syntax::Infix(sign, precedence) => {
                let is_shift = matches!(op, Op::Shl | Op::Shr);
                let [left, right] = Language::Rust.operand_precedences(op, precedence);
                let a = beside(a, !is_shift && !is_literal(b));
                let b = beside(b, true);
                Text::new(format!("{} {sign} {}", a.at(left), b.at(right)), precedence)
            }
            Syntax::Call(template, _) => {
                let mut gaps = template.split("{}");
                let argument = beside(b, !template.contains("u32"));
                let operands = [texts[a].at(ATOM), unbracketed(&argument).into()];
                let start = gaps.next()?.to_owned();
                let text = gaps.zip(operands).fold(start, |text, (after, operand)| text + &operand + after);
                Text::new(text, if template.starts_with('(') { CAST } else { ATOM })
            }
        },
        Node::Select(_, [condition, yes, no]) => {
            let [condition, yes, no] =
                [&texts[condition], &texts[yes], &beside(no, true)].map(|text| unbracketed(text).to_owned());
            Text::new(format!("if {condition} {{ {yes} }} else {{ {no} }}"), 0)
        }
        Node::Lookup(_, ref table, index) => {
            let entries = table.values().map(|value| constant(value).text).enumerate();
            let entries: Vec<String> =
                entries.map(|(place, text)| if place == 0 { text } else { untyped(&text).into() }).collect();
            Text::new(format!("[{}][{} as usize]", entries.join(", "), texts[index].at(ATOM)), ATOM)
        }
    })
}
