//! Finds the program inside a packed one.
//!
//! A packed program is a decoder, and a call that runs what the decoder made. The decoder runs here on its own. The
//! result takes the call's place, and whatever else the program does stays as it is.

use std::collections::HashSet;

use adit_dweet::internal::{Settings, decode};

use crate::diff::Program;
use crate::error::{Result, fail};
use crate::javascript::{Exposure, Kind, Node, TIMERS, Tree, best_quote, escaped, on_a_stack_for, words};

const MOST_LAYERS: usize = 8;
/// A value as source text, if it has a plain one.
const SOURCE: &str = "(value=>typeof value=='string'?JSON.stringify(value):Object(value)===value?0:`${value}`)";

/// The call that runs the code.
struct Launch<'a> {
    /// The piece of the program that it is, with any `with` around it.
    piece: Node<'a>,
    call: Node<'a>,
    code: Node<'a>,
}

struct Layer {
    text: String,
    /// What a crusher's loop holds is the program itself, whatever that does.
    is_last: bool,
}

/// The functions that run a string.
fn runners() -> impl Iterator<Item = &'static str> {
    ["eval"].into_iter().chain(TIMERS)
}

/// Nothing, if it is not packed. Any packer will do that hands the program to `eval` or to a timer.
pub fn unpack(program: &Program, settings: Settings) -> Result<Option<String>> {
    if !runners().any(|runner| program.text.contains(runner)) {
        return Ok(None);
    }
    on_a_stack_for(program.text.len(), || {
        let mut inner: Option<String> = None;
        for _ in 0..MOST_LAYERS {
            let Some(tree) = Tree::parse(inner.as_deref().unwrap_or(program.text.trim())) else { break };
            let Some(layer) = peel(&tree, settings).or_else(|error| fail(program.describe(&error)))? else { break };
            inner = Some(layer.text);
            if layer.is_last {
                break;
            }
        }
        Ok(inner)
    })
}

fn peel(tree: &Tree, settings: Settings) -> std::result::Result<Option<Layer>, adit_dweet::internal::Error> {
    let pieces = pieces(tree);
    let Some(launch) = pieces.iter().rev().find_map(|&piece| Launch::of(piece)) else { return Ok(None) };
    let (before, after) = pieces.split_at(pieces.partition_point(|piece| piece.id < launch.piece.id));
    let decoder = decoder(before, launch.code);
    // A program that only happens to use `eval` or a timer is not a packed one.
    let is_written_out = matches!(launch.code.kind(), Kind::Text | Kind::Template);
    if is_written_out && (pieces.len() > 1 || !launch.is_plain_eval()) {
        return Ok(None);
    }
    let mut names: Vec<&str> =
        decoder.iter().flat_map(|&piece| set_names(piece)).chain(set_names(launch.code)).collect();
    names.sort_unstable();
    names.dedup();
    let steps: String = decoder.iter().map(|&piece| statement(piece) + "\n").collect();
    let values: String = names.iter().map(|name| format!(",typeof {name}=='undefined'?'':{SOURCE}({name})")).collect();
    let decoded = decode(&format!("{steps};[({}){values}]", launch.code.text()), settings)?;
    let Some([Some(code), values @ ..]) = decoded.as_deref() else { return Ok(None) };

    let is_kept = |piece: &&Node| decoder.binary_search_by_key(&piece.id, |step| step.id).is_err();
    let before: String = before.iter().filter(is_kept).map(|&piece| statement(piece)).collect();
    let after: String = after[1..].iter().map(|&piece| statement(piece)).collect();
    let others = format!("{before}{};{after}", launch.with_code("0"));
    let Some(left) = leftovers(names.into_iter().zip(values), [code, &others]) else { return Ok(None) };
    let before = left + &before;
    let text = match launch.is_plain_eval() && before.is_empty() && after.is_empty() {
        true => code.clone(),
        false => launch.among([&before, &after], code),
    };
    Ok(Some(Layer { text, is_last: !decoder.is_empty() }))
}

/// The statements of the program, with each list of expressions taken apart.
fn pieces(tree: &Tree) -> Vec<Node<'_>> {
    let body = match tree.root().parts() {
        Some([function]) => function.children().pop(),
        None => None,
    };
    let statements = body.map(Node::children).unwrap_or_default();
    let apart = statements.into_iter().flat_map(|statement| match (statement.kind(), statement.parts()) {
        (Kind::Effect, Some([list])) if list.kind() == Kind::Sequence => list.children(),
        (Kind::Effect, Some([only])) => vec![only],
        (Kind::Empty, _) => Vec::new(),
        _ => vec![statement],
    });
    apart.collect()
}

fn statement(piece: Node) -> String {
    let is_expression = !piece.is_statement() && !piece.is_declared();
    match piece.text() {
        text if is_expression && ["{", "function", "class"].iter().any(|start| text.starts_with(start)) => {
            format!("({text});")
        }
        text if text.ends_with(';') => text.into(),
        text => format!("{text};"),
    }
}

/// The variables that a piece sets, other than those of the functions in it.
fn set_names(piece: Node<'_>) -> impl Iterator<Item = &str> {
    let is_local = move |name: Node| {
        let function = name.ancestors().take_while(|outer| outer.id >= piece.id).find(|outer| outer.is_function());
        function.is_some_and(|it| !(it.is_declared() && it.id == piece.id && name.id == it.id + 1))
    };
    piece.inside().filter(move |&node| node.is_variable() && node.is_target() && !is_local(node)).map(Node::text)
}

/// The pieces that the code is made by: those that set a variable which it, or another of them, uses.
fn decoder<'a>(pieces: &[Node<'a>], code: Node<'a>) -> Vec<Node<'a>> {
    let used = |node: Node<'a>| node.inside().filter(|inner| inner.is_variable()).map(Node::text);
    let mut names: HashSet<&str> = used(code).collect();
    let mut decoder = Vec::new();
    for &piece in pieces.iter().rev() {
        // A method such as `push` may change its owner.
        let is_owner =
            |node: Node| node.parent().is_some_and(|it| matches!(it.kind(), Kind::Member | Kind::Index | Kind::With));
        let owners = piece.inside().filter(|&node| node.is_variable() && is_owner(node)).map(Node::text);
        if set_names(piece).chain(owners.filter(|&name| name != "Math")).any(|name| names.contains(name)) {
            names.extend(used(piece));
            decoder.push(piece);
        }
    }
    decoder.reverse();
    decoder
}

/// Assignments of what the decoder left in variables that the program uses. Nothing, if one cannot be written.
fn leftovers<'a>(variables: impl Iterator<Item = (&'a str, &'a Option<String>)>, program: [&str; 2]) -> Option<String> {
    let trees = program.map(Tree::parse);
    let exposures: Vec<Exposure> = trees.iter().flatten().map(|tree| Exposure::new(tree, "c")).collect();
    let mut assignments = String::new();
    for (name, value) in variables {
        let mentions = || exposures.iter().filter_map(|it| it.global(name)).flat_map(|global| &global.mentions);
        let is_used = mentions().next().is_some() || trees[0].is_none() && words(program[0]).any(|word| word == name);
        let is_only_read = mentions().next().is_some() && !mentions().any(|mention| mention.is_target());
        match value.as_deref() {
            // A packer may move a clock's `t=0` into its loop, and a program may borrow the loop's strings.
            Some(value) if is_used && value.parse::<f64>().is_ok() || is_only_read && !value.is_empty() => {
                assignments += &format!("{name}={value};");
            }
            None if is_only_read => return None,
            _ => {}
        }
    }
    Some(assignments)
}

impl<'a> Launch<'a> {
    fn of(piece: Node<'a>) -> Option<Self> {
        let mut call = piece;
        while matches!(call.kind(), Kind::With | Kind::Effect) {
            call = call.children().pop()?;
        }
        let [callee, code, ..] = call.children()[..] else { return None };
        let runs_code = call.kind() == Kind::Call && runners().any(|runner| runner == callee.text());
        (runs_code && !code.bare().is_function()).then_some(Self { piece, call, code })
    }

    fn is_eval(&self) -> bool {
        self.call.text().starts_with("eval")
    }

    fn is_plain_eval(&self) -> bool {
        self.is_eval() && self.piece.id == self.call.id && self.call.children().len() == 2
    }

    fn replacing(&self, part: Node, new: &str) -> String {
        let text = self.piece.text().trim_end_matches(';');
        let start = self.piece.span().start;
        format!("{}{new}{}", &text[..part.span().start - start], &text[part.span().end - start..])
    }

    fn with_code(&self, code: &str) -> String {
        self.replacing(self.code, code)
    }

    /// The whole program, with the code as code if that means the same, and else as a string.
    fn among(&self, [before, after]: [&str; 2], code: &str) -> String {
        let whole = |launch: String| format!("{before}{launch}{}{after}", if after.is_empty() { "" } else { ";" });
        let as_code = self.as_code(code).map(whole).filter(|whole| Tree::parse_script(whole).is_some());
        let quote = best_quote(code);
        as_code.unwrap_or_else(|| whole(self.with_code(&format!("{quote}{}{quote}", escaped(code, quote)))))
    }

    fn as_code(&self, code: &str) -> Option<String> {
        let tree = Tree::parse_script(code)?;
        let ends_in_comment = tree.comments.last().is_some_and(|comment| comment.end == code.len());
        let code = format!("{code}{}", if ends_in_comment { "\n" } else { "" });
        if tree.root().children().first().is_some_and(|first| first.kind() == Kind::Directive) {
            return None;
        }
        let is_in_with = self.piece.id != self.call.id;
        // A timer's string runs as a script: it sees no `with`, and what it declares is global.
        let is_global = |exposure: Exposure| {
            let globals = exposure.variables.iter().filter(|variable| variable.home.is_none());
            globals.flat_map(|global| &global.mentions).any(|mention| mention.kind() == Kind::Binding)
        };
        match self.is_eval() {
            true if self.call.children().len() > 2 => None,
            true if is_in_with => Some(self.replacing(self.call, &format!("{{{code}}}"))),
            true => Some(code),
            false if is_in_with || is_global(Exposure::new(&tree, "c")) => None,
            false => Some(self.with_code(&format!("()=>{{{code}}}"))),
        }
    }
}
