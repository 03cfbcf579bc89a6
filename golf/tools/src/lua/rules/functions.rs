//! Functions that need not be written out as such.

use super::each;
use crate::lua::{Edit, Kind, Node, Place, Survey, VariableId};

/// Its parameters, if it has no `...` among them.
fn parameters(function: Place) -> Option<Vec<VariableId>> {
    function
        .children
        .first()
        .filter(|_| function.kind == Kind::Function)?
        .children
        .iter()
        .map(Node::as_variable)
        .collect()
}

fn declaration(variables: &[VariableId], values: impl IntoIterator<Item = Node>) -> Node {
    Node::new(Kind::Local, [Node::list(variables.iter().copied().map(Node::variable)), Node::list(values)])
}

/// The parameters, if they can be globals.
fn as_globals(survey: &Survey, parameters: &[VariableId]) -> Vec<VariableId> {
    let can_all = !survey.needs_its_locals() && parameters.iter().all(|&it| survey.could_be_temporary(it));
    if can_all { parameters.into() } else { Vec::new() }
}

/// `f=load'x=... '`. Code in a string sees no local around it, so `apply` refuses a function that uses one.
pub(super) fn loaded(survey: &Survey) -> Vec<Edit> {
    each(survey, |function| {
        let [listed, block] = function.parts_of(Kind::Function).filter(|_| function.runs_once())?;
        let has_only_dots = matches!(listed.children[..], [Node { kind: Kind::Dots, .. }]);
        let parameters = if has_only_dots { Vec::new() } else { parameters(function)? };
        let taking = (!parameters.is_empty()).then(|| declaration(&parameters, [Kind::Dots.into()]));
        let loaded = Node::new(Kind::Loaded, [Node::block(taking.into_iter().chain(block.children.iter().cloned()))]);
        let edit = Edit::replace(function, [loaded]).making_global(as_globals(survey, &parameters));
        (!survey.knowledge.is_exposed && !survey.knowledge.is_bewitched).then_some([edit])
    })
}

/// A function that is called once, or that only returns a formula.
pub(super) fn inlined(survey: &Survey) -> Vec<Edit> {
    each(survey, |function| {
        let parameters = parameters(function).filter(|_| function.runs_once() && !survey.has_goto)?;
        let holder = survey.knowledge.holder(survey, function).filter(|&holder| !survey.is_fixed(holder))?;
        let is_outer_call = |read: &Place| read.is_callee() && !function.holds(*read);
        let calls: Vec<Place> =
            survey.reads(holder).map(|read| Some(read).filter(is_outer_call)?.parent()).collect::<Option<_>>()?;
        let block = function.part(1)?;
        let edit = match (&block.children[..], &calls[..]) {
            (_, []) => return None,
            ([Node { kind: Kind::Return, children: values, .. }], _) if let [value] = &values[..] => {
                let are_apart = calls.windows(2).all(|pair| !pair[0].holds(pair[1]));
                calls
                    .iter()
                    .map(|&call| as_formula(call, &parameters, value).filter(|_| are_apart))
                    .collect::<Option<Edit>>()?
            }
            (_, &[call]) if call.is_statement() => as_statements(call, &parameters, block)?,
            _ => return None,
        };
        Some([edit.and(Edit::remove(function.statement()?))])
    })
}

fn as_formula(call: Place, parameters: &[VariableId], value: &Node) -> Option<Edit> {
    let survey = call.survey;
    let arguments = &call.children[1..];
    let effects = survey.effects(value);
    let may_move = |argument: &Node| {
        let own = survey.effects(argument);
        own.is_repeatable() && own.is_apart_from(&effects) && survey.knowledge.has_one_value(argument)
    };
    let is_plain = arguments.len() == parameters.len() && !call.is_statement() && !value.any(&Node::is_function);
    let argument_for =
        |node: &Node| Some(arguments[parameters.iter().position(|&it| node.as_variable() == Some(it))?].clone());
    (is_plain && arguments.iter().all(may_move)).then(|| Edit::replace(call, [value.substituted(&argument_for)]))
}

fn as_statements(call: Place, parameters: &[VariableId], block: Place) -> Option<Edit> {
    let survey = call.survey;
    let arguments = &call.children[1..];
    (!survey.effects(&block).jumps && arguments.len() <= parameters.len()).then_some(())?;
    let taking = (!parameters.is_empty()).then(|| declaration(parameters, arguments.iter().cloned()));
    let statements = taking.into_iter().chain(block.children.iter().cloned());
    Some(Edit::replace(call, statements).making_global(as_globals(survey, parameters)))
}
