//! Which values come from time, and which from state: from what frames build up, or from outside.

use adit_formula::internal::Op;

use super::edit::Edit;
use super::knowledge::Meaning;
use super::library::{Dialect, Role};
use super::parse::parse;
use super::place::Place;
use super::survey::Survey;
use super::tree::{Chunk, Kind, Node, Variable};

/// Gives the frames since it was last asked about a counter.
const FRAMES_PASSED: &str = "do local time,last=time,{} function ADIT_frames(counter) local now=(time()*.06+.5)//1|0 \
                             local passed=now-(last[counter] or now-1) last[counter]=now return passed end end;";

/// All that some nodes have a say in. It goes by variables, and so may find more than there is.
pub(crate) struct Flow {
    /// For each node, whether it is reached, or holds one that is.
    are_reached: Vec<bool>,
}

impl Flow {
    pub fn from<'a>(survey: &'a Survey, sources: impl IntoIterator<Item = Place<'a>>) -> Self {
        let mut flow = Self { are_reached: vec![false; survey.root().span().len()] };
        let mut has_variable = vec![false; survey.new_variable()];
        let mut has_tables = false;
        let mut has_parameters = false;
        let mut waiting: Vec<Place> = sources.into_iter().collect();
        while let Some(place) = waiting.pop() {
            if std::mem::replace(&mut flow.are_reached[place.id], true) {
                continue;
            }
            waiting.extend(place.parent());
            let is_own_call = place.may_expand() && survey.knowledge.role(&place).is_none_or(|it| it == Role::Unknown);
            if is_own_call && !std::mem::replace(&mut has_parameters, true) {
                waiting.extend(parameters(survey));
            }
            for target in targets(place) {
                match target.as_variable() {
                    Some(variable) if !std::mem::replace(&mut has_variable[variable], true) => {
                        waiting.extend(survey.reads(variable))
                    }
                    None if !std::mem::replace(&mut has_tables, true) => waiting.extend(table_reads(survey)),
                    _ => {}
                }
            }
        }
        flow
    }

    pub fn reaches(&self, place: Place) -> bool {
        self.are_reached[place.id]
    }

    pub fn of_time(survey: &Survey) -> Self {
        let is_clock = |place: &Place| matches!(survey.knowledge.role(place), Some(Role::Clock | Role::Random));
        let counters = survey.variables().filter(|&it| survey.counter(it).is_some()).flat_map(|it| survey.reads(it));
        // A script's host gives its functions the time.
        let given = parameters(survey).filter(|_| !survey.chunk.dialect.is_cart);
        Self::from(survey, survey.places().filter(is_clock).chain(counters).chain(given))
    }

    /// With `more` for further sources.
    pub fn of_state<'a>(survey: &'a Survey, more: impl IntoIterator<Item = Place<'a>>) -> Self {
        let is_from_outside = |place: &Place| match (survey.knowledge.role(place), place.as_variable()) {
            (Some(Role::Outside | Role::Input | Role::Peek), _) => true,
            (Some(Role::Machine | Role::Unknown), _) => !place.is_statement(),
            (_, Some(variable)) => {
                survey.is_fixed(variable) && matches!(&*survey.chunk.variables[variable].name, "W" | "H" | "state")
            }
            _ => false,
        };
        Self::from(survey, survey.places().filter(is_from_outside).chain(built_up(survey)).chain(more))
    }
}

/// What a node decides the value of: as a value, a test, or the range of a loop.
fn targets(place: Place<'_>) -> Vec<Place<'_>> {
    let Some(parent) = place.parent() else { return Vec::new() };
    let changes_table = |it: &Place| it.survey.knowledge.role(it) == Some(Role::Tables) && it.is_statement();
    match (&parent.kind, &place.kind) {
        _ if changes_table(&place) => vec![place],
        (Kind::Assign | Kind::Local | Kind::LocalFunction, _) => {
            parent.part(0).into_iter().flat_map(Place::parts).collect()
        }
        (_, Kind::Block) => Vec::new(),
        _ if parent.kind == Kind::If || parent.is_loop() => {
            parent.inside().filter(|it| it.setter().is_some() || changes_table(it)).collect()
        }
        _ => Vec::new(),
    }
}

/// Where what a function was given is read.
fn parameters<'a>(survey: &'a Survey) -> impl Iterator<Item = Place<'a>> {
    let declared = survey.places().filter(|place| place.setter().is_some_and(|setter| setter.kind == Kind::Function));
    let reads = declared.filter_map(|parameter| parameter.as_variable()).flat_map(|variable| survey.reads(variable));
    reads.chain(survey.places().filter(|place| place.kind == Kind::Dots))
}

fn table_reads<'a>(survey: &'a Survey) -> impl Iterator<Item = Place<'a>> {
    survey.places().filter(|place| match place.kind {
        Kind::Index => survey.knowledge.path(place).is_none(),
        _ => place.kind == Kind::Length || survey.knowledge.role(place) == Some(Role::Tables),
    })
}

/// The reads of each variable that outlasts a frame and depends on itself, and those of tables if frames change any.
fn built_up<'a>(survey: &'a Survey) -> Vec<Place<'a>> {
    let mut reads = Vec::new();
    for variable in survey.variables().filter(|&variable| survey.counter(variable).is_none()) {
        let home = survey.home(variable).map(|home| home.function());
        let outlasts =
            |write: &Place<'a>| write.function().is_some() && home.is_none_or(|home| home != write.function());
        let is_function = matches!(survey.knowledge.meanings[variable], Meaning::Function(_) | Meaning::Library(_));
        if survey.writes(variable).any(|write| outlasts(&write)) && !is_function {
            let flow = Flow::from(survey, survey.reads(variable));
            // One that is set only now and then keeps its value in between.
            let carries = |write: Place<'a>| {
                let mut within_function = write.ancestors().take_while(|outer| !outer.is_function());
                write.setter().is_some_and(|setter| flow.reaches(setter))
                    || within_function.any(|it| it.kind == Kind::If)
            };
            if survey.writes(variable).filter(outlasts).any(carries) {
                reads.extend(survey.reads(variable));
            }
        }
    }
    let changes_table = |place: Place| {
        place.kind == Kind::Index && place.setter().is_some()
            || place
                .called()
                .is_some_and(|path| matches!(path, "table.insert" | "table.remove" | "table.move" | "table.sort"))
    };
    if survey.knowledge.is_bewitched || survey.places().any(|place| changes_table(place) && place.function().is_some())
    {
        reads.extend(table_reads(survey));
    }
    reads
}

/// What a comparison needs to know of a program.
pub(crate) struct Motion {
    pub takes_input: bool,
    /// Whether a frame may depend on those before, other than by counting them.
    pub has_state: bool,
    pub counters: usize,
    /// If it counts frames, a version whose counters keep up with a jump in time.
    pub jumping: Option<String>,
}

impl Motion {
    pub fn of(text: &str, dialect: &Dialect) -> Self {
        let Some(chunk) = Some(text).filter(|it| it.len() <= super::LONGEST).and_then(|it| parse(it, dialect).ok())
        else {
            return Self { takes_input: true, has_state: true, counters: 0, jumping: None };
        };
        let survey = Survey::of(&chunk);
        let reads_memory = |place: Place| {
            survey.knowledge.role(&place) == Some(Role::Peek) || place.called() == Some("pix") && !place.is_statement()
        };
        Self {
            takes_input: survey.takes_input() || survey.knowledge.is_exposed,
            has_state: survey.knowledge.is_exposed
                || !built_up(&survey).is_empty()
                || survey.places().any(reads_memory),
            counters: survey.variables().filter_map(|variable| survey.counter(variable)).count(),
            jumping: survey.jumping().map(|(prelude, chunk)| format!("{prelude}{}", chunk.printed())),
        }
    }
}

impl Survey<'_> {
    /// Whether it reads keys, the mouse or the date.
    pub fn takes_input(&self) -> bool {
        let name = |variable: usize| &*self.chunk.variables[variable].name;
        self.variables().any(|it| {
            self.is_fixed(it)
                && self.chunk.dialect.role(name(it)) == Role::Input
                && self.chunk.dialect.has_global(name(it))
        })
    }

    /// The code that must come first, and the program with counters that keep up with a jump in time.
    pub fn jumping(&self) -> Option<(&'static str, Chunk)> {
        let steps: Vec<Place> = self.variables().filter_map(|variable| Some(self.counter(variable)?.step)).collect();
        let multiplied = |step: &Place| {
            let passed = Node::call(Node::variable(self.new_variable()), [Node::integer(step.id as i64)]);
            Edit::swap(*step, Node::binary(step.copy(), Op::Mul, passed))
        };
        let mut chunk =
            Chunk { block: steps.iter().map(multiplied).collect::<Edit>().draft(self), ..self.chunk.clone() };
        chunk.variables.push(Variable { name: "ADIT_frames".into(), is_local: false, is_fixed: true });
        (!steps.is_empty()).then_some((FRAMES_PASSED, chunk))
    }
}
