//! All that is left of a program and cannot be written, each with its line.

use std::collections::{BTreeMap, BTreeSet};

use adit_formula::internal::Error as FormulaError;

use super::link::Sources;
use super::natives::{Action, Builtin};
use super::survey::Survey;
use super::tree::{Kind, MOST_EXTRA_ARGUMENTS, Node, Origin, Program, Site};
use crate::error::{Result, fail};
use crate::source::shown;

const SHARED_WITH_AUDIO: &str = "the frames and the audio function both use what this changes. In adit each has a copy \
    of the script, and in a page they would share one. Give each a variable of its own";

pub(super) fn too_many_arguments() -> String {
    format!("an exported function takes at most {MOST_EXTRA_ARGUMENTS} values for its `...`. Pass a table")
}

fn why_refused(node: &Node) -> Option<&str> {
    match &node.kind {
        Kind::Refusal(why) => Some(why),
        Kind::Builtin(Builtin::Format) => {
            Some("a format must be the same string every time. Call format in each branch")
        }
        Kind::Builtin(Builtin::Formula) => {
            Some("js needs the same string every time. Choose between the results of js")
        }
        Kind::Builtin(Builtin::Knob) => Some("a knob is frozen, so the arguments of param must be constants"),
        Kind::Builtin(Builtin::IsFormula) => {
            Some("a field of the tunnel may be js or a Lua function, but not each in turn")
        }
        Kind::Index | Kind::Store if !node.children[1].facts.is_unknown() => {
            let is_plain = node.children[1].facts.types().all(|name| matches!(name, "nil" | "number" | "string"));
            (!is_plain).then_some("an exported table takes only numbers and strings as keys. Give each thing a number")
        }
        _ => None,
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stored {
    Variable(usize),
    Table(Site),
}

/// Of what lasts for the whole run.
#[derive(Default)]
struct Accesses {
    reads: BTreeSet<Stored>,
    writes: Vec<(Stored, Origin)>,
}

fn accesses(program: &Program, survey: &Survey, is_root: impl Fn(&Node) -> bool) -> Accesses {
    let mut functions: BTreeSet<Site> = BTreeSet::new();
    let mut lasting_tables = BTreeSet::new();
    program.root.visit(&mut |node| {
        let callbacks = node.children.last().filter(|_| is_root(node)).into_iter().flat_map(|it| &it.facts.functions);
        for &site in callbacks {
            functions.extend(survey.function(site).into_iter().flat_map(|effects| &effects.callees).chain([&site]));
        }
        if matches!(node.kind, Kind::Let(variable) if survey.usage(variable).is_static) {
            lasting_tables.extend(node.children.iter().flat_map(|value| value.facts.tables.iter().copied()));
        }
    });
    let mut accesses = Accesses::default();
    let mut note = |node: &Node| {
        let tables = node.children.first().into_iter().flat_map(|table| &table.facts.tables);
        let tables = tables.filter(|&site| lasting_tables.contains(site)).map(|&site| Stored::Table(site));
        match node.kind {
            Kind::Get(variable) => accesses.reads.extend([Stored::Variable(variable)]),
            Kind::Set(variable) if survey.usage(variable).is_static => {
                accesses.writes.push((Stored::Variable(variable), node.origin));
            }
            Kind::Index | Kind::Length | Kind::Each { .. } => accesses.reads.extend(tables),
            Kind::Store | Kind::Builtin(Builtin::Insert | Builtin::Remove) => {
                accesses.writes.extend(tables.map(|table| (table, node.origin)));
            }
            _ => {}
        }
    };
    program.root.visit(&mut |node| {
        if node.is_function() && functions.contains(&node.site) {
            node.visit(&mut note);
        }
    });
    accesses
}

/// The script's own assignments that the frames would hear, or the sound see.
fn shared_with_audio(program: &Program) -> Vec<Origin> {
    let survey = Survey::of(program);
    let frames = accesses(program, &survey, |node| node.kind == Kind::Builtin(Builtin::Frames));
    let sound = accesses(program, &survey, |node| matches!(&node.kind, Kind::Native(it) if it.action == Action::Sound));
    let seen_by = |writer: &Accesses, reader: &Accesses| -> Vec<Origin> {
        let seen =
            writer.writes.iter().filter(|(stored, origin)| reader.reads.contains(stored) && origin.place.is_some());
        seen.map(|&(_, origin)| origin).collect()
    };
    [seen_by(&frames, &sound), seen_by(&sound, &frames)].concat()
}

pub(super) fn refuse_all(program: &Program, sources: &Sources) -> Result<()> {
    let mut found: Vec<(Origin, &str)> = Vec::new();
    program.root.visit(&mut |node| found.extend(why_refused(node).map(|why| (node.origin, why))));
    found.extend(shared_with_audio(program).into_iter().map(|origin| (origin, SHARED_WITH_AUDIO)));
    let mut by_line = BTreeMap::new();
    for (Origin { place, .. }, why) in found {
        let (index, offset) = place.unwrap_or_default();
        let file = &sources.files[usize::from(index)];
        let error = FormulaError { message: why.into(), span: offset as usize..offset as usize };
        let shown = || shown(&error, &file.text, Some(&file.name)).to_string();
        by_line.entry((index, error.line(&file.text), why)).or_insert_with(shown);
    }
    let all: Vec<String> = by_line.into_values().collect();
    match &all[..] {
        [] => Ok(()),
        [only] => fail(only),
        _ => fail(format!("{} things cannot be exported\n{}", all.len(), all.join("\n"))),
    }
}
