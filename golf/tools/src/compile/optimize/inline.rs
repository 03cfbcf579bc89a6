//! Puts a function's code in the place of a call: that of a template, of one that is called once, and of a tiny one.

use rustc_hash::FxHashMap;

use super::size;
use crate::compile::analysis::Findings;
use crate::compile::facts::Facts;
use crate::compile::survey::Survey;
use crate::compile::tree::{Kind, Node, Origin, Program, VariableId, Variables};

/// Past so many new nodes in a round, the calls stay.
const MOST_NODES: usize = 200_000;

struct Inliner<'a> {
    findings: &'a Findings,
    variables: &'a mut Variables,
    functions: &'a FxHashMap<VariableId, Node>,
    /// The functions that the walk is in.
    open: Vec<VariableId>,
    budget: usize,
}

pub(super) fn inline(program: &mut Program, findings: &Findings, copied_size: usize) {
    let survey = Survey::of(program);
    let mut functions = FxHashMap::default();
    let mut note = |variable: VariableId, function: &Node| {
        let usage = survey.usage(variable);
        let is_tiny = || {
            let is_plain = !function.children[0].any(&|it| it.kind == Kind::Call || it.is_function() || it.is_loop());
            is_plain && size(&function.children[0]) <= copied_size
        };
        let is_template = function.signature().is_some_and(|signature| signature.is_template);
        if usage.writes == 0
            && usage.calls > 0
            && (is_template || usage.reads == 1 || usage.reads == usage.calls && is_tiny())
        {
            functions.insert(variable, function.clone());
        }
    };
    program.root.visit(&mut |node| {
        if let (Kind::Let(variable), [function]) = (&node.kind, &node.children[..])
            && function.is_function()
        {
            note(*variable, function);
        }
    });
    let budget = MOST_NODES.saturating_sub(program.root.count());
    let variables = &mut program.variables;
    Inliner { findings, variables, functions: &functions, open: Vec::new(), budget }.visit(&mut program.root, true);
}

fn is_return(node: &Node) -> bool {
    node.kind == Kind::Return
}

fn always_returns(node: &Node) -> bool {
    match node.kind {
        Kind::Block => node.children.iter().any(always_returns),
        Kind::If => node.children[1..].iter().all(always_returns),
        _ => is_return(node),
    }
}

/// Puts what `give` makes of the results in the place of each return. It fails if one cannot be brought to the end.
fn without_returns(body: &mut Node, give: &mut impl FnMut(Vec<Node>) -> Node) -> Option<()> {
    if body.kind != Kind::Block {
        *body = body.origin.block([body.take()]);
    }
    body.facts = Facts::unknown();
    let Some(place) = body.children.iter().position(|statement| statement.runs_any(&is_return)) else {
        body.children.push(give(Vec::new()));
        return Some(());
    };
    let mut rest = body.children.split_off(place + 1);
    let last = &mut body.children[place];
    last.facts = Facts::unknown();
    match last.kind {
        Kind::Return => *last = give(std::mem::take(&mut last.children)),
        Kind::Block => {
            last.children.append(&mut rest);
            without_returns(last, give)?;
        }
        Kind::If if rest.is_empty() || last.children[1..].iter().any(always_returns) => {
            for side in &mut last.children[1..] {
                if !always_returns(side) {
                    *side = side.origin.block([side.take()].into_iter().chain(std::mem::take(&mut rest)));
                }
                without_returns(side, give)?;
            }
        }
        _ => return None,
    }
    Some(())
}

impl Inliner<'_> {
    /// A loop can stand only where a statement can.
    fn visit(&mut self, node: &mut Node, may_loop: bool) {
        if node.signature().is_some_and(|signature| signature.is_template) {
            return;
        }
        let depth = self.open.len();
        if let (&Kind::Let(variable), [value]) = (&node.kind, &node.children[..]) {
            self.open.extend(value.is_function().then_some(variable));
        }
        if let Kind::Unpack(_) = node.kind {
            node.children[0].children.iter_mut().for_each(|argument| self.visit(argument, false));
        } else {
            let count = node.children.len();
            for place in 0..count {
                let may_loop = match node.kind {
                    Kind::Function(_) => true,
                    Kind::Block | Kind::Let(_) | Kind::Set(_) => may_loop,
                    Kind::If => may_loop && place > 0,
                    Kind::Return => count == 1,
                    _ => node.is_loop() && place + 1 == count,
                };
                self.visit(&mut node.children[place], may_loop);
            }
        }
        self.open.truncate(depth);
        if node.kind == Kind::Block {
            self.inline_unpacks(node, may_loop);
        } else if let Some(body) = self.body_for(node, None, may_loop) {
            node.become_equal(body);
        }
    }

    fn inline_unpacks(&mut self, block: &mut Node, may_loop: bool) {
        for mut statement in std::mem::take(&mut block.children) {
            if let Kind::Unpack(targets) = &statement.kind
                && let Some(body) = self.body_for(&mut statement.children[0], Some(targets), may_loop)
            {
                block.children.extend(targets.iter().map(|&target| statement.origin.node(Kind::Let(target), [])));
                block.children.push(body);
            } else {
                block.children.push(statement);
            }
        }
    }

    /// A template that calls itself goes through a list. It is copied only if that list is known, or there is none.
    fn would_end(&self, call: &Node) -> bool {
        let Some(first) = call.children.get(1).map(|argument| &argument.facts) else { return true };
        let is_known = first.sole_table().is_some_and(|site| self.findings.lengths.contains_key(&site));
        is_known || first.tables.is_empty() && !first.is_unknown()
    }

    /// With `targets`, the results go to those variables.
    fn body_for(&mut self, call: &mut Node, targets: Option<&[VariableId]>, may_loop: bool) -> Option<Node> {
        let at = call.origin;
        let variable = call.children.first().filter(|_| call.kind == Kind::Call)?.variable()?;
        let function = self.functions.get(&variable).filter(|_| !self.open.contains(&variable))?;
        let is_template = function.signature()?.is_template;
        let is_barred = match is_template {
            true => function.mentions(variable) && !self.would_end(call),
            false => !may_loop && function.children[0].runs_any(&Node::is_loop),
        };
        let budget = self.budget.checked_sub(function.count()).filter(|_| !is_barred)?;
        let mut copy = self.copy(function, at);
        let mut body = copy.children.pop()?;
        without_returns(&mut body, &mut |results| self.given(at, results, targets))?;
        self.budget = budget;
        self.open.push(variable);
        self.visit(&mut body, may_loop);
        self.open.pop();

        let mut arguments = call.children.drain(1..);
        let bind = |parameter| at.bind(parameter, arguments.next().unwrap_or(at.nil()));
        let bindings: Vec<Node> = copy.declared().into_iter().map(bind).collect();
        Some(at.block(bindings.into_iter().chain(arguments).chain([body])))
    }

    /// With variables of its own. The runtime's code is charged to the line that calls it.
    fn copy(&mut self, function: &Node, call: Origin) -> Node {
        let mut twins = FxHashMap::default();
        function
            .visit(&mut |node| twins.extend(node.declared().into_iter().map(|it| (it, self.variables.twin_of(it)))));
        let mut copy = function.clone();
        copy.rename(&|variable| twins.get(&variable).copied().unwrap_or(variable));
        copy.rewrite(&mut |node| {
            if node.origin.place.is_none() {
                node.origin = Origin { part: if node.origin.part == 0 { call.part } else { node.origin.part }, ..call };
            }
        });
        copy
    }

    fn given(&mut self, at: Origin, mut results: Vec<Node>, targets: Option<&[VariableId]>) -> Node {
        if let Some(targets) = targets {
            results.resize_with(results.len().max(targets.len()), || at.nil());
            results.iter_mut().zip(targets).for_each(|(result, &it)| *result = at.node(Kind::Set(it), [result.take()]));
        } else if results.len() > 1 {
            let first = self.variables.add("");
            let read = Node { facts: results[0].facts.clone(), ..at.get(first) };
            results[0] = at.bind(first, results[0].take());
            results.push(read);
        }
        if results.len() == 1 { results.remove(0) } else { at.block(results) }
    }
}
