//! Writes a program as JavaScript.
//!
//! `names` decides which variables can share a global, and `layout` how tables and results are held. `statements`,
//! `expressions`, `numbers` and `texts` then write each node as `code`. The minifier sees to the rest.

mod code;
mod expressions;
mod layout;
mod names;
mod numbers;
mod statements;
mod tables;
mod texts;

use adit_formula::internal::{Error as FormulaError, Op};

use super::link::Sources;
use super::natives::Builtin;
use super::survey::Survey;
use super::tree::{Kind, Node, Origin, Program};
use super::{Compiled, Stretch, Target, Traits};
use code::Origins;
use layout::Layout;
use names::Names;
use statements::Sink;

/// The emitter's own variables. Nothing runs between setting one and reading it.
const SCRATCH: [&str; 2] = ["scratch", "spare"];

struct Emitter<'a> {
    survey: &'a Survey,
    names: Names,
    layout: Layout,
    origins: Origins,
    target: Target,
    traits: Traits,
    /// The members of the context and of `Math` are in scope by themselves.
    is_in_context: bool,
    is_in_math: bool,
    /// The function that is being written gives its results in an array.
    returns_array: bool,
}

fn math_count(root: &Node) -> usize {
    let mut count = 0;
    root.visit(&mut |node| {
        count += match &node.kind {
            Kind::Native(native) => native.code.matches("Math.").count(),
            Kind::Operator(Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Rem | Op::Pow | Op::Neg | Op::Not) => 0,
            Kind::Operator(op) => usize::from(!(op.is_comparison() || op.is_bitwise() || op.is_lazy())),
            _ => 0,
        };
    });
    count
}

pub(super) fn emit(program: &Program, sources: &Sources, target: Target, traits: Traits) -> Compiled {
    let survey = Survey::of(program);
    // `with` makes each variable many times as slow.
    let may_use_with = target == Target::Js1k && !traits.has_shader;
    let mut emitter = Emitter {
        names: Names::of(program, &survey, target),
        layout: Layout::of(program),
        survey: &survey,
        origins: Origins::default(),
        target,
        traits,
        is_in_context: may_use_with,
        is_in_math: may_use_with && math_count(&program.root) > 2,
        returns_array: false,
    };
    let marked =
        if target == Target::Dweet { emitter.dweet(&program.root) } else { emitter.body(&program.root, Sink::Nothing) };
    let (code, stretches) = emitter.origins.unmarked(&marked);
    let scopes = [(emitter.is_in_math, "Math"), (emitter.is_in_context, "c")];
    Compiled {
        code,
        scopes: scopes.into_iter().filter_map(|(is_used, scope)| is_used.then_some(scope)).collect(),
        stretches: stretches.into_iter().map(|(origin, length)| stretch(origin, length, sources)).collect(),
        traits,
        remarks: Vec::new(),
    }
}

fn stretch(origin: Origin, length: usize, sources: &Sources) -> Stretch {
    let line = origin.place.map(|(file, offset)| {
        let file = &sources.files[usize::from(file)];
        let place = FormulaError { message: String::new(), span: offset as usize..offset as usize };
        (file.name.clone(), place.line(&file.text))
    });
    Stretch { length, part: sources.parts[usize::from(origin.part)].clone(), line }
}

impl Emitter<'_> {
    /// All of a dweet runs in each frame. So what must run once is kept to the first.
    fn dweet(&mut self, root: &Node) -> String {
        let is_frames = |node: &&Node| node.kind == Kind::Builtin(Builtin::Frames);
        let setup = || root.children.iter().filter(|it| !is_frames(it) && !it.is_nil());
        let may_repeat = setup().all(|statement| match (&statement.kind, &statement.children[..]) {
            (Kind::Let(_), []) => true,
            (&Kind::Let(variable), [value]) => {
                self.survey.is_fixed(variable) && (value.is_function() || self.survey.effects(value).is_timeless())
            }
            _ => false,
        });
        let once: String = setup().map(|statement| self.statement(statement, Sink::Nothing)).collect();
        let once = if may_repeat { once } else { format!("if(!t){{{once}}}") };
        let Some(body) = root.children.iter().find(is_frames).and_then(|it| it.children[0].children.first()) else {
            return once;
        };
        let frame = self.body(body, Sink::Nothing);
        once + &if body.runs_any(&|node| node.kind == Kind::Return) { format!("(()=>{{{frame}}})()") } else { frame }
    }

    fn math(&self, name: &str) -> String {
        match (self.target, name) {
            (Target::Dweet, "sin" | "cos" | "tan") => name[..1].to_uppercase(),
            _ if self.is_in_math => name.into(),
            _ => format!("Math.{name}"),
        }
    }
}
