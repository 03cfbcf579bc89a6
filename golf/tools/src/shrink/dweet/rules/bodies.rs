//! A function's body, with fewer words: its `const`, its early `return` and its braces. All of it is exact.

use super::context::each;
use super::statements::expression;
use crate::javascript::{Exposure, Kind, Node, Variable};
use crate::shrink::dweet::edit::Edit;

fn has_return(node: Node) -> bool {
    node.inside().any(|inner| inner.kind() == Kind::Return && inner.function_depth() == node.function_depth())
}

fn always_returns(statement: Node) -> bool {
    match (statement.kind(), &statement.children()[..]) {
        (Kind::Block, [.., last]) => always_returns(*last),
        (Kind::If, [_, yes, no]) => always_returns(*yes) && always_returns(*no),
        (kind, _) => kind == Kind::Return,
    }
}

/// A test whose truth is the opposite.
fn opposite(test: Node) -> String {
    match (test.bare().kind(), test.bare().parts()) {
        (Kind::Unary("!"), Some([inner])) => format!("({})", inner.text()),
        _ => format!("!({})", test.text()),
    }
}

/// Turns statements into one expression.
struct Joiner<'a> {
    /// Whether the expression must have the value that they return. If not, it is empty when they do nothing.
    keeps_value: bool,
    /// The declarations that become assignments.
    undeclared: &'a [Node<'a>],
}

impl Joiner<'_> {
    fn join(&self, statements: &[Node]) -> Option<String> {
        let Some((&first, rest)) = statements.split_first() else { return (!self.keeps_value).then(String::new) };
        let effect = match (first.kind(), &first.children()[..]) {
            (Kind::Return, [value]) => return Some(format!("({})", value.text())),
            (Kind::Return, _) => return self.join(&[]),
            (Kind::Block, inner) => return self.join(&[inner, rest].concat()),
            (Kind::If, [test, yes, no @ ..]) if has_return(first) => return self.branch(*test, *yes, no, rest),
            (Kind::Empty, _) => String::new(),
            (Kind::Declaration, declarators) if self.undeclared.iter().any(|it| it.id == first.id) => {
                let set = declarators.iter().filter(|declarator| declarator.children().len() > 1);
                set.map(|declarator| declarator.text()).collect::<Vec<_>>().join(",")
            }
            _ => expression(first)?,
        };
        let rest = self.join(rest)?;
        Some(if effect.is_empty() || rest.is_empty() { effect + &rest } else { format!("{effect},{rest}") })
    }

    /// What follows an `if` goes into the branch that does not return.
    fn branch(&self, test: Node, yes: Node, no: &[Node], rest: &[Node]) -> Option<String> {
        let [yes, no] = match always_returns(yes) {
            true => [self.join(&[yes])?, self.join(&[no, rest].concat())?],
            false if rest.is_empty() || no.iter().any(|&no| always_returns(no)) => {
                [self.join(&[&[yes], rest].concat())?, self.join(no)?]
            }
            false => return None,
        };
        let is_negation = test.bare().kind() == Kind::Unary("!");
        Some(match (&*yes, &*no) {
            ("", "") => test.text().into(),
            (_, "") => format!("({})&&({yes})", test.text()),
            ("", _) if is_negation => format!("{}&&({no})", opposite(test)),
            ("", _) => format!("({})||({no})", test.text()),
            _ => format!("({})?({yes}):({no})", test.text()),
        })
    }
}

fn variable_of<'a, 'b>(exposure: &'b Exposure<'a>, mention: Node) -> Option<&'b Variable<'a>> {
    exposure.variables.iter().find(|variable| variable.mentions.iter().any(|other| other.id == mention.id))
}

/// Whether a value goes nowhere, though it may first be that of a `?:` or a `&&`.
fn is_thrown_away(node: Node) -> bool {
    let passes_it_on = |parent: &Node| match parent.kind() {
        Kind::Logical(_) | Kind::Conditional => node.outer().place() > 0,
        kind => kind == Kind::Sequence,
    };
    node.is_unused() || node.outer().parent().filter(passes_it_on).is_some_and(is_thrown_away)
}

/// All the calls of a function, if nothing else is ever done with it.
fn calls_of<'a>(exposure: &Exposure<'a>, function: Node<'a>) -> Option<Vec<Node<'a>>> {
    let call =
        |callee: Node<'a>| callee.outer().parent().filter(|call| call.kind() == Kind::Call && callee.is_callee());
    let own_name = function.children().first().copied().filter(|name| name.is_variable());
    let parent = function.outer().parent()?;
    let name = match parent.kind() {
        _ if function.is_declared() => own_name?,
        _ if own_name.is_some() => return None,
        Kind::Declarator => parent.children()[0],
        Kind::Assign("=") if parent.is_unused() => parent.children()[0],
        _ => return call(function).map(|call| vec![call]),
    };
    let variable = variable_of(exposure, name).filter(|variable| exposure.is_renamable(variable))?;
    let is_the_pages = variable.home.is_none() && variable.name.len() > 1 || variable.name == "u";
    let is_seen =
        is_the_pages || exposure.has_other_word("callee") || exposure.tree.mentions("arguments").next().is_some();
    variable
        .mentions
        .iter()
        .filter(|mention| mention.id != name.id)
        .map(|&mention| call(mention))
        .collect::<Option<_>>()
        .filter(|_| !is_seen)
}

/// The variables of a declaration, if each is a plain name that is set nowhere else, or is not a constant.
fn plain_variables<'a, 'b>(exposure: &'b Exposure<'a>, declaration: Node) -> Option<Vec<&'b Variable<'a>>> {
    let plain = |declarator: Node| {
        let variable =
            variable_of(exposure, declarator.children()[0]).filter(|variable| exposure.is_renamable(variable))?;
        let is_set_again = variable.mentions.iter().filter(|mention| mention.is_target()).count() > 1;
        (!(is_set_again && declaration.text().starts_with("const"))).then_some(variable)
    };
    declaration.children().into_iter().map(plain).collect()
}

/// The names of a body's own variables, if they could be parameters that no call fills.
fn as_parameters(exposure: &Exposure, parameters: Node, declarations: &[Node], calls: &[Node]) -> Option<Vec<String>> {
    let given = parameters.children();
    let is_plain =
        |parameter: &Node| parameter.inside().any(|inner| inner.is_variable() && inner.span() == parameter.span());
    let fills_no_more = |call: &Node| {
        call.children().len() <= given.len() + 1 && call.children().iter().all(|part| !part.text().starts_with("..."))
    };
    (given.iter().all(is_plain) && calls.iter().all(fills_no_more)).then_some(())?;
    let mut names: Vec<String> = given.iter().map(|parameter| parameter.text().into()).collect();
    for &declaration in declarations {
        for (declarator, variable) in declaration.children().into_iter().zip(plain_variables(exposure, declaration)?) {
            let is_declared_first = variable.mentions[1..].iter().all(|it| it.span().start >= declarator.span().end);
            (is_declared_first && variable.mentions[0].id == declarator.id + 1).then_some(())?;
            names.push(variable.name.into());
        }
    }
    Some(names)
}

/// `{const a=b;if(c)return d;return a}` is `(a=b,c?d:a)`, with `a` as one more parameter.
pub(super) fn as_expression(exposure: &Exposure) -> Vec<Edit> {
    each(exposure.tree, |function| {
        let [parameters, body] = *function.children().last_chunk().filter(|_| function.is_function())?;
        if body.kind() != Kind::Body || function.function_depth() == 0 || function.text().starts_with("async") {
            return None;
        }
        let statements = body.children();
        let calls = calls_of(exposure, function);
        let declarations: Vec<Node> = statements.iter().copied().filter(|it| it.kind() == Kind::Declaration).collect();
        let mut edit = Edit::default();
        if !declarations.is_empty() {
            let names = as_parameters(exposure, parameters, &declarations, calls.as_ref()?)?;
            edit = Edit::replace(parameters, format!("({})", names.join(",")));
        }
        let is_generator = function.text()[..parameters.span().start - function.span().start].contains('*');
        let is_result_unused =
            !is_generator && calls.is_some_and(|calls| calls.iter().all(|&call| is_thrown_away(call)));
        let is_own_value = |node: Node| {
            node.kind() == Kind::Return && !node.children().is_empty() && node.function_depth() == body.function_depth()
        };
        let keeps_value = !is_result_unused && body.inside().any(is_own_value);
        let value = Joiner { keeps_value, undeclared: &declarations }.join(&statements)?;
        let text = match function.kind() {
            Kind::Arrow if keeps_value || is_result_unused => format!("({value})"),
            _ if keeps_value => format!("{{return {value}}}"),
            _ => format!("{{({value})}}"),
        };
        Some([edit.and(Edit::replace(body, text))])
    })
}

/// `const` as `let`, two declarations as one, and `if(a)return;b` as `if(!a)b`.
pub(super) fn tidied(exposure: &Exposure) -> Vec<Edit> {
    each(exposure.tree, |node| {
        if node.kind() == Kind::Declaration {
            let rest = node.text().strip_prefix("const").filter(|_| plain_variables(exposure, node).is_some())?;
            return Some(vec![Edit::replace(node, format!("let{rest}"))]);
        }
        let is_body = node.kind() == Kind::Body && node.parent()?.is_function();
        // A dweet's own body has no braces, unless it closes its function.
        let is_whole = is_body && node.function_depth() == 1;
        if !is_body && node.kind() != Kind::Block || is_whole && exposure.tree.root().children().len() > 1 {
            return None;
        }
        let statements = node.children();
        let texts = |statements: &[Node]| statements.iter().map(|it| format!("{};", it.text())).collect::<String>();
        let edits = (1..statements.len()).filter_map(|place| {
            let (first, rest) = (statements[place - 1], &statements[place..]);
            let middle = match (first.kind(), &first.children()[..]) {
                (Kind::Declaration, [.., last])
                    if rest[0].kind() == Kind::Declaration && first.text()[..3] == rest[0].text()[..3] =>
                {
                    let text = &exposure.tree.text;
                    let more = rest[0].children().first()?.span().start..rest[0].span().end;
                    format!("{},{};{}", &text[first.span().start..last.span().end], &text[more], texts(&rest[1..]))
                }
                (Kind::If, [test, exit]) if is_body && exit.kind() == Kind::Return && exit.children().is_empty() => {
                    let declares = |it: &Node| it.is_declared() || it.kind() == Kind::Declaration && !it.is_var();
                    (!rest.iter().any(declares)).then(|| format!("if({}){{{}}}", opposite(*test), texts(rest)))?
                }
                _ => return None,
            };
            let list = texts(&statements[..place - 1]) + &middle;
            Some(Edit::replace(node, if is_whole { list } else { format!("{{{list}}}") }))
        });
        Some(edits.collect())
    })
}
