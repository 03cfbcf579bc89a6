//! Rewrites that keep a program's meaning for every value.
//!
//! A round goes through the tree from its leaves: `expressions`, `conditions` and `statements` simplify a node,
//! `lists` joins statements, and `collapse` moves a value to its one use. Between rounds, `inline` puts constants and
//! functions where they are used. `arrows`, `top_level` and `loops` come last. A `Plan` says which of the doubtful steps are taken.

mod arrows;
mod collapse;
mod conditions;
mod constants;
mod expressions;
mod inline;
mod lists;
mod loops;
mod statements;
mod top_level;
mod window;

use super::facts::Facts;
use super::program::{DEEPEST, Program};
use super::syntax::{Kind, Node, Role};
pub(super) use window::drop_window;

const MOST_ROUNDS: usize = 8;

/// Steps that make some programs deflate smaller, and others larger.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Step {
    /// `function f(){}` becomes `f=()=>{}`.
    DeclareArrows,
    /// So does a function that is an expression, or else it becomes a method.
    ArrowExpressions,
    /// `()=>` becomes `a=>`.
    PadParameters,
    /// Top-level variables lose their `var` or `let`.
    Undeclare,
    InlineFunctions,
    /// A constant with several uses is put in their place, even if that is a little longer.
    InlineLongConstants,
    /// `a=b,f(a)` becomes `f(a=b)`.
    FoldAssignments,
    /// `if(a)return;b` becomes `a||b`.
    NestAfterJumps,
    /// `for(;a;)b,c` becomes `for(;a;c)b`.
    MoveLoopTails,
}

#[derive(Clone, Copy)]
pub(super) struct Plan(u16);

impl Plan {
    pub const STEPS: [Step; 9] = [
        Step::InlineFunctions,
        Step::DeclareArrows,
        Step::ArrowExpressions,
        Step::PadParameters,
        Step::InlineLongConstants,
        Step::FoldAssignments,
        Step::Undeclare,
        Step::NestAfterJumps,
        Step::MoveLoopTails,
    ];

    pub fn of_all() -> Self {
        Self(u16::MAX)
    }

    pub fn toggled(self, step: Step) -> Self {
        Self(self.0 ^ 1 << step as u8)
    }

    fn has(self, step: Step) -> bool {
        self.0 & 1 << step as u8 != 0
    }
}

struct Rewriter<'a> {
    facts: &'a Facts,
    plan: Plan,
}

/// Nothing, if the plan would nest the code too deep.
pub(super) fn rewritten(mut program: Program, plan: Plan) -> Option<Program> {
    for _ in 0..MOST_ROUNDS {
        let before = program.root.clone();
        simplify(&mut program, plan)?;
        top_level::unwrap(&mut program);
        inline::inline(&program.facts(), plan, &mut program.root);
        if program.root == before {
            break;
        }
    }
    arrows::shorten_functions(&mut program, plan);
    simplify(&mut program, plan)?;
    if plan.has(Step::Undeclare) {
        top_level::undeclare(&mut program);
        simplify(&mut program, plan)?;
    }
    if plan.has(Step::MoveLoopTails) {
        loops::move_tails(&mut program.root);
    }
    Some(program)
}

fn simplify(program: &mut Program, plan: Plan) -> Option<()> {
    (program.root.depth() <= DEEPEST).then_some(())?;
    Rewriter { facts: &program.facts(), plan }.visit(&mut program.root, Role::Value);
    Some(())
}

impl Rewriter<'_> {
    fn visit(&self, node: &mut Node, role: Role) {
        // A name that no function takes must stay so.
        let gives_name = self.facts.traits.reads_names
            && matches!(
                node.kind,
                Kind::Assign(_) | Kind::Declarator | Kind::Defaulted | Kind::Property | Kind::Field { .. }
            );
        for place in 0..node.children.len() {
            let role = node.role_of(place, role);
            let child = &mut node.children[place];
            let was_reference = child.is_reference();
            let was_anonymous = child.is_anonymous();
            self.visit(child, role);
            let is_new_reference =
                matches!(role, Role::Callee | Role::Inspected) && child.is_reference() && !was_reference;
            if is_new_reference || gives_name && child.is_anonymous() && !was_anonymous {
                *child = Kind::Sequence.with([Kind::Number(0.0).alone(), child.take()]);
            }
        }
        if !matches!(role, Role::Declared | Role::Key) {
            *node = self.statement(self.expression(node.take(), role));
        }
    }
}
