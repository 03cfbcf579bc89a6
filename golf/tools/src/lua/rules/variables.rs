//! Declarations and assignments.

use super::each;
use super::way::Way;
use crate::lua::{Edit, Kind, Node, Place, Survey, VariableId};

/// What is never read, or only by its own assignments, and callbacks that do nothing.
pub(super) fn unused(survey: &Survey) -> Vec<Edit> {
    let without = |variable: VariableId| -> Option<Edit> {
        let feeds_itself = |read: Place| {
            let sets_it = |outer: &Place| outer.single_setting().is_some_and(|[target, _]| target.kind == read.kind);
            read.ancestors().find(sets_it).is_some_and(|setter| survey.effects(&setter.children[1]).changes_nothing())
        };
        (!survey.is_fixed(variable) && survey.reads(variable).all(feeds_itself)).then_some(())?;
        let removals: Vec<Edit> = survey.writes(variable).map(unset).collect::<Option<_>>()?;
        (!removals.is_empty()).then(|| removals.into_iter().collect())
    };
    // Even an empty `OVR` clears the second video bank.
    let callbacks = ["BDR", "BOOT", "SCN"].into_iter().filter(|_| survey.chunk.dialect.is_cart);
    let idle = callbacks.filter_map(|name| {
        let callback = survey.global(name).filter(|&it| survey.reads(it).next().is_none())?;
        let write = survey.only_write(callback).filter(|_| !survey.knowledge.is_exposed)?;
        let function = write.given().filter(|value| value.is_function())?;
        function.children.last()?.children.is_empty().then(|| unset(write))?
    });
    survey.variables().filter_map(without).chain(idle).collect()
}

/// Takes out a target, and keeps what its value does.
fn unset(target: Place) -> Option<Edit> {
    let setter = target.setter()?;
    if !setter.is_setting() {
        let is_needless = setter.kind == Kind::Function || setter.kind == Kind::ForIn && target.index() > 0;
        return (is_needless && target.is_last()).then(|| Edit::remove(target));
    }
    let [targets, values] = &setter.children[..] else { return None };
    match (targets.children.len(), &values.children[..]) {
        (1, _) if target.survey.effects(values).changes_nothing() => Some(Edit::remove(setter)),
        (1, [value]) => {
            let call = if value.kind == Kind::First { &value.children[0] } else { value };
            matches!(call.kind, Kind::Call | Kind::Method(_)).then(|| Edit::replace(setter, [call.clone()]))
        }
        (2.., _) if target.is_last() && target.survey.mentions(target.as_variable()?).count() == 1 => {
            let value =
                target.given().filter(|value| value.is_last() && target.survey.effects(value).changes_nothing());
            Some(value.into_iter().chain([target]).map(Edit::remove).collect())
        }
        _ => None,
    }
}

pub(super) fn undeclared(survey: &Survey) -> Vec<Edit> {
    let mut edits = each(survey, |place| {
        let is_declaration = matches!(place.kind, Kind::Local | Kind::LocalFunction);
        let targets = &place.children.first().filter(|_| is_declaration && !survey.knowledge.is_exposed)?.children;
        let variables = targets.iter().filter_map(Node::as_variable);
        let may_be_global = |it| place.runs_once() || survey.temporary_home(it).is_some() && !survey.needs_its_locals();
        // A global starts as nil.
        let is_needless = place.runs_once() && place.children[1].children.is_empty();
        let edit = if is_needless { Edit::remove(place) } else { Edit::default() };
        variables.clone().all(may_be_global).then(|| [edit.making_global(variables)])
    });
    // Deflate gains most when the last `local` goes.
    edits.insert(0, edits.iter().cloned().collect());
    edits
}

impl Survey<'_> {
    /// `shade` compiles no function that sets a global.
    pub(crate) fn needs_its_locals(&self) -> bool {
        !self.chunk.dialect.is_cart && self.global("shade").is_some()
    }

    /// Whether it has one value, wherever and whenever it runs.
    pub(super) fn is_stable(&self, node: &Node) -> bool {
        match node.kind {
            Kind::Constant(_) | Kind::Text(_) => true,
            Kind::Unary(_) | Kind::Binary(_) => {
                !self.knowledge.is_bewitched && node.children.iter().all(|operand| self.is_stable(operand))
            }
            _ => self.knowledge.path(node).is_some(),
        }
    }
}

/// A variable that is set once, with its value in place of each use.
pub(super) fn inlined(survey: &Survey) -> Vec<Edit> {
    let inline = |variable: VariableId| -> Option<Edit> {
        let setter = survey.only_write(variable).filter(|_| !survey.is_fixed(variable))?.setter()?;
        let [_, value] = setter.single_setting()?;
        let reads: Vec<Place> = survey.reads(variable).collect();
        let is_right = if survey.is_stable(&value) {
            reads.iter().all(|read| read.needs_a_value()) || survey.is_set_before_use(variable)
        } else {
            survey.home(variable).is_some() && reads.iter().all(|&read| may_move(value, read, reads.len()))
        };
        let swaps = reads.iter().map(|&read| Edit::swap(read, value.copy()));
        (is_right && !reads.is_empty()).then(|| swaps.chain([Edit::remove(setter)]).collect())
    };
    survey.variables().filter_map(inline).collect()
}

/// `uses` is the number of places that it moves to.
fn may_move(value: Place, read: Place, uses: usize) -> bool {
    let way = value.statement().and_then(|setter| Way::to(read, setter.parent()?, setter.index() + 1));
    let Some(way) = way else { return false };
    let effects = value.survey.effects(&value);
    effects.is_apart_from(&way.effects)
        && (effects.changes_nothing() || !way.is_conditional)
        && (effects.is_repeatable() || uses == 1 && !way.is_repeated)
        // In a loop over the pixels, one more call may halve the frame rate.
        && !(way.is_repeated && value.any(&|node| node.kind == Kind::Call))
}
