//! What `js` makes: a function around the formula's own JavaScript.

use adit_formula::internal::{Facts as Range, Kinds, Language, TokenKind, print, read, tokens};

use crate::compile::facts::{ANY_NUMBER, Facts, Sorts};
use crate::compile::natives::Action;
use crate::compile::tree::{Kind, Node, Origin, Signature, Variables};

const PARAMETERS: [&str; 4] = ["j", "p", "t", "a"];

pub(super) fn function(at: Origin, text: &str, variables: &mut Variables) -> Node {
    let refusal = || at.refusal("this formula cannot be written as one expression. Write it in Lua");
    written(at, text, variables).unwrap_or_else(refusal)
}

fn written(at: Origin, text: &str, variables: &mut Variables) -> Option<Node> {
    let formula = read(Language::Js, text).ok()?;
    let printed = print(&formula)?;
    let parameters = PARAMETERS.map(|name| variables.add(name));
    let mut arguments = Vec::new();
    let mut scratch: Vec<&str> = Vec::new();
    let mut code = String::new();
    let mut before = "";
    let tokens = tokens(Language::Js, &printed).ok()?;
    for token in &tokens {
        let input = formula.variables.iter().find(|it| it.name == token.text && before != ".");
        let named = PARAMETERS.iter().position(|name| *name == token.text);
        match (&token.kind, input) {
            (_, Some(input)) => {
                arguments.push(at.get(*parameters.get(named.or(input.position)?)?));
                code += &format!("@{}", arguments.len());
            }
            // No character of a string may be taken for a placeholder.
            (TokenKind::Text(units), _) => {
                code += &format!("'{}'", units.iter().map(|unit| format!("\\u{unit:04x}")).collect::<String>());
            }
            (kind, _) => {
                if *kind == TokenKind::Word && token.text.len() == 1 && before != "." && !scratch.contains(&token.text)
                {
                    scratch.push(token.text);
                }
                code += token.text;
                code += if matches!(token.text, "+" | "-") { " " } else { "" };
            }
        }
        before = token.text;
    }
    if !scratch.is_empty() {
        code = format!("(({})=>({code}))()", scratch.join(","));
    }
    let any = Facts::of_range(Range { kinds: Kinds::FLOAT, ..ANY_NUMBER })
        .or(&Facts::of_sorts(Sorts::BOOLEAN.and(Sorts::NIL)));
    let results = match formula.outputs.len() {
        1 => vec![at.native(Action::Pure, any, &code, arguments)],
        count => {
            let nth = |place| at.native(Action::Pure, any.clone(), &format!("({code})[{place}]"), arguments.clone());
            (0..count).map(nth).collect()
        }
    };
    let signature = Signature { parameters: parameters.into(), is_formula: true, ..Signature::default() };
    Some(at.node(Kind::Function(signature), [at.block([at.node(Kind::Return, results)])]))
}
