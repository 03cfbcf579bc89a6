//! What can be told only from a whole frame, once all of it stands in one place.

use adit_formula::internal::Value;

use crate::compile::Traits;
use crate::compile::facts::Facts;
use crate::compile::link::ENGINE;
use crate::compile::natives::{Action, Builtin, Mark, Native};
use crate::compile::survey::Survey;
use crate::compile::tree::{Kind, Node, Program};

fn is_frames(node: &Node) -> bool {
    node.kind == Kind::Builtin(Builtin::Frames)
}

fn is_mark(node: &Node, mark: Mark) -> bool {
    node.kind == Kind::Builtin(Builtin::Mark(mark))
}

fn has_native(root: &Node, test: impl Fn(&Native) -> bool) -> bool {
    root.any(&|node| matches!(&node.kind, Kind::Native(native) if test(native)))
}

pub(super) fn has_shader(root: &Node) -> bool {
    has_native(root, |native| native.code.starts_with("new ImageData"))
}

fn drawing(node: &Node, code: &str) -> Node {
    node.origin.native(Action::Draw, Facts::nil(), code, [])
}

/// Whether each frame starts by hiding the one before.
pub(super) fn close_questions(program: &mut Program) -> bool {
    let survey = Survey::of(program);
    let function = program.root.children.iter_mut().find(|it| is_frames(it)).and_then(|it| it.children.first_mut());
    let body = function.and_then(|function| function.children.first_mut());
    let covers = body.is_some_and(|body| reset_if_shorter(&mut body.children, &survey));
    program.root.rewrite(&mut |node| match node.kind {
        Kind::Builtin(Builtin::ShowsOldPixels) => *node = node.origin.constant(Value::Bool(!covers)),
        Kind::Builtin(Builtin::Mark(Mark::Covers)) => *node = node.origin.nil(),
        Kind::Builtin(Builtin::Mark(Mark::Save)) => *node = drawing(node, "context.save()"),
        Kind::Builtin(Builtin::Mark(Mark::Restore)) => *node = drawing(node, "context.restore()"),
        _ => {}
    });
    covers
}

/// A frame that starts afresh need not undo what its last tunnel did to the context. Says whether it starts so.
fn reset_if_shorter(statements: &mut [Node], survey: &Survey) -> bool {
    let matters = |statement: &Node| {
        let effects = survey.effects(statement);
        effects.draws || effects.jumps() || statement.runs_any(&|it| matches!(it.kind, Kind::Builtin(Builtin::Mark(_))))
    };
    let Some(first) = statements.iter().position(matters).filter(|&first| is_mark(&statements[first], Mark::Covers))
    else {
        return false;
    };
    let restore = statements.iter().rposition(matters).filter(|&last| is_mark(&statements[last], Mark::Restore));
    let save = statements.iter().rposition(|statement| is_mark(statement, Mark::Save));
    if let Some((save, restore)) = save.zip(restore) {
        statements[first] = drawing(&statements[first], "context.reset()");
        statements[save].take();
        statements[restore].take();
        // A context starts with black.
        let is_black = |value: &Node| value.kind == Kind::Text("#000".into());
        let next = statements[first + 1..].iter_mut().find(|statement| matters(statement));
        next.filter(|next| matches!(next.kind, Kind::Native(_)) && next.children.iter().any(is_black)).map(Node::take);
    }
    true
}

/// The facts must be fresh.
pub(super) fn traits(program: &Program, covers: bool) -> Traits {
    let root = &program.root;
    let survey = Survey::of(program);
    let function = root.children.iter().find(|it| is_frames(it)).and_then(|frames| frames.children.first());
    let effects = function.and_then(|function| survey.function(function.site));
    let has_own_random = has_native(root, |native| native.code == "Math.random()");
    let mut fixed_size = None;
    root.visit(&mut |node| {
        if let (Kind::Native(native), [width, height]) = (&node.kind, &node.children[..])
            && native.code.starts_with("canvas.width=")
        {
            let side = |node: &Node| Some(node.facts.value()?.number() as usize);
            fixed_size = side(width).zip(side(height)).map(<[usize; 2]>::from);
        }
    });
    Traits {
        has_state: !covers
            || has_own_random
            || has_native(root, |native| native.code.starts_with("BigUint64Array"))
            || effects.is_some_and(|effects| !effects.writes.is_empty() || effects.writes_tables),
        has_input: has_native(root, |native| native.action == Action::Listen && !native.code.starts_with("onclick")),
        has_sound: has_native(root, |native| native.action == Action::Sound),
        has_tunnel: root.any(&|node| node.origin.part == ENGINE),
        has_shader: has_shader(root),
        has_own_random,
        has_own_letters: has_native(root, |native| native.code.contains("letterSpacing")),
        fixed_size,
    }
}
