//! Drops the parameters, the arguments and the results that nothing uses.

use rustc_hash::FxHashMap;

use crate::compile::natives::Builtin;
use crate::compile::survey::Survey;
use crate::compile::tree::{Kind, Node, Program, Site};

#[derive(Default)]
struct Function {
    /// For each parameter, whether it and its arguments can go.
    is_needless: Vec<bool>,
    /// How many are left once the unused ones at the end are gone.
    parameter_count: usize,
    wanted_results: usize,
}

struct Trimmer {
    survey: Survey,
    functions: FxHashMap<Site, Function>,
}

/// The facts must be fresh.
pub(super) fn trim(program: &mut Program) {
    if program.root.any(&|node| node.kind == Kind::Spread) {
        return;
    }
    let mut trimmer = Trimmer { survey: Survey::of(program), functions: FxHashMap::default() };
    program.root.visit(&mut |node| {
        let Some(signature) = node.signature() else { return };
        let is_unused = |&parameter: &usize| {
            let usage = trimmer.survey.usage(parameter);
            usage.reads + usage.writes == 0 && !signature.is_template && !signature.has_dots
        };
        let is_needless: Vec<bool> = signature.parameters.iter().map(is_unused).collect();
        let parameter_count = is_needless.iter().rposition(|it| !it).map_or(0, |last| last + 1);
        trimmer.functions.insert(node.site, Function { is_needless, parameter_count, wanted_results: 0 });
    });
    trimmer.note_calls(&program.root, 0);
    trimmer.trim(&mut program.root, usize::MAX);
}

impl Trimmer {
    fn note_calls(&mut self, node: &Node, wanted: usize) {
        let is_call = node.kind == Kind::Call;
        let callees = match node.kind {
            Kind::Call => node.children.first(),
            Kind::Native(_) | Kind::Builtin(Builtin::Frames | Builtin::WithEntry) => node.children.last(),
            _ => None,
        };
        let callees = callees.map_or(&[][..], |callee| &callee.facts.functions);
        for site in callees {
            let Some(function) = self.functions.get_mut(site) else { continue };
            function.wanted_results = function.wanted_results.max(wanted);
            for (place, is_needless) in function.is_needless.iter_mut().enumerate().filter(|(_, it)| **it) {
                let is_pure = || node.children.get(place + 1).is_none_or(|argument| self.survey.is_pure(argument));
                *is_needless = is_call && callees.len() == 1 && is_pure();
            }
        }
        for (place, child) in node.children.iter().enumerate() {
            let is_last = place + 1 == node.children.len();
            self.note_calls(
                child,
                match &node.kind {
                    Kind::Unpack(variables) => variables.len(),
                    Kind::Block if is_last => wanted,
                    Kind::If if place > 0 => wanted,
                    Kind::Block | Kind::Function(_) => 0,
                    _ => usize::from(!(node.is_loop() && is_last)),
                },
            );
        }
    }

    /// Drops the children from `count` on, as far as they do nothing, and then any nil at the end.
    fn cut(&self, node: &mut Node, least: usize, count: usize) {
        while node.children.len() > least
            && node
                .children
                .last()
                .is_some_and(|last| last.is_nil() || node.children.len() > count && self.survey.is_pure(last))
        {
            node.children.pop();
        }
    }

    fn trim(&self, node: &mut Node, mut wanted_results: usize) {
        match &mut node.kind {
            Kind::Function(signature) if let Some(function) = self.functions.get(&node.site) => {
                signature.parameters.truncate(function.parameter_count);
                let mut is_needless = function.is_needless.iter();
                signature.parameters.retain(|_| is_needless.next() != Some(&true));
                wanted_results = function.wanted_results;
            }
            Kind::Return => self.cut(node, 0, wanted_results),
            Kind::Call if !node.children[0].facts.is_unknown() => {
                let callees: Vec<_> =
                    node.children[0].facts.functions.iter().filter_map(|it| self.functions.get(it)).collect();
                self.cut(node, 1, 1 + callees.iter().map(|callee| callee.parameter_count).max().unwrap_or(0));
                if let [callee] = callees[..] {
                    let mut is_needless = [&false].into_iter().chain(&callee.is_needless);
                    node.children.retain(|_| is_needless.next() != Some(&true));
                }
            }
            _ => {}
        }
        node.children.iter_mut().for_each(|child| self.trim(child, wanted_results));
    }
}
