//! Finds the ways in which a program may reach a global other than by a mention, and pins those globals.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::page::{self, GLOBAL_OBJECTS, SHIM};
use crate::javascript::{TIMERS, words};
use crate::minify::Needs;
use crate::minify::scopes::{Origin, Resolved, Variable};
use crate::minify::syntax::{Id, Kind, Node, Role};

/// What an operator may call, to get a number or a string of an object.
const CONVERSIONS: [&str; 3] = ["valueOf", "toString", "join"];

type Words = FxHashSet<Rc<str>>;

/// What holds for the whole program, and for every version of it.
#[derive(Clone, Default)]
pub(in crate::minify) struct Traits {
    /// It has `with` or a direct `eval`.
    pub is_dynamic: bool,
    pub reads_names: bool,
    pub reads_constructors: bool,
    /// It has a way to construct a function with no `new`.
    pub reflects: bool,
    pub has_bigint: bool,
    /// Reading a member may run its code.
    pub has_getters: bool,
    /// So may turning an object into a number or a string.
    pub has_conversions: bool,
    /// Before that call, `this` throws.
    pub calls_super: bool,
    /// `Math`, if nothing may have changed it.
    pub math: Option<Id>,
    /// Whether any member of the global object may be looked at, so that a new one would show.
    pub has_open_window: bool,
    pub needs: Needs,
    /// No top-level variable may be given one of these names.
    pub reserved: Rc<Words>,
}

/// What `this` is.
#[derive(Clone, Copy, PartialEq)]
enum This {
    Window,
    MaybeWindow,
    Instance,
}

#[derive(Default)]
struct Survey<'a> {
    variables: &'a [Variable],
    traits: Traits,
    /// Names that are used on the global object, or that an element's `id` may give it.
    on_window: Words,
    /// The words of strings that are run.
    in_code: Words,
    members: Words,
    in_strings: Words,
    /// The words of strings that have a call or an assignment.
    in_codelike_strings: Words,
    runs_any_string: bool,
    runs_codelike_string: bool,
    runs_anything: bool,
    lets_this_out: bool,
    has_changed_math: bool,
    /// For each variable, whether it is mentioned, and if so whether the first mention sets it.
    is_first_set: Vec<Option<bool>>,
    is_assigned: Vec<bool>,
    is_read: Vec<bool>,
}

pub(in crate::minify) fn survey(root: &Node, resolved: &mut Resolved, keeps_globals: bool) -> Traits {
    let variables = resolved.variables.clone();
    let count = variables.len();
    let mut survey = Survey {
        variables: &variables,
        runs_anything: keeps_globals,
        is_first_set: vec![None; count],
        is_assigned: vec![false; count],
        is_read: vec![false; count],
        ..Survey::default()
    };
    survey.traits.is_dynamic = resolved.is_dynamic;
    survey.visit(root, Role::Value, This::Window);
    survey.conclude(&mut resolved.variables, root.is_strict())
}

impl Survey<'_> {
    fn global_name(&self, node: &Node) -> Option<&str> {
        let variable = &self.variables[node.variable()?];
        matches!(variable.origin, Origin::Global | Origin::Var)
            .then_some(&*variable.name)
            .filter(|_| variable.is_top_level)
    }

    fn visit(&mut self, node: &Node, role: Role, this: This) {
        self.note(node, role);
        let this = match &node.kind {
            Kind::Function(flavor) if flavor.is_arrow || this == This::Instance && role == Role::Key => this,
            Kind::Function(_) => [This::MaybeWindow, This::Window][usize::from(role == Role::Callee)],
            _ => this,
        };
        // A value is worked out before its target is set.
        let is_value_first = matches!(node.kind, Kind::Assign("=") | Kind::Declarator);
        for step in 0..node.children.len() {
            let place = if is_value_first { 1 - step } else { step };
            let child = &node.children[place];
            let role = node.role_of(place, role);
            self.note_window(node, child, role, this);
            match (&node.kind, &child.kind) {
                (Kind::Declarator, Kind::Name(_)) if node.children[1].is_absent() => {}
                (Kind::Class, Kind::Method(_)) => {
                    self.note(child, role);
                    self.visit(&child.children[0], Role::Key, this);
                    self.visit(&child.children[1], Role::Key, This::Instance);
                }
                (Kind::Class, Kind::Field { .. } | Kind::StaticBlock) => self.visit(child, role, This::Instance),
                _ => self.visit(child, role, this),
            }
        }
    }

    fn note_window(&mut self, parent: &Node, node: &Node, role: Role, this: This) {
        let is_window = self.global_name(node).is_some_and(|name| GLOBAL_OBJECTS.contains(&name))
            || node.member_name() == Some("defaultView")
            || node.kind == Kind::This && this == This::Window;
        let may_be_window = is_window || node.kind == Kind::This && this == This::MaybeWindow;
        if !may_be_window || matches!(role, Role::Inspected | Role::Test | Role::Declared | Role::Assigned) {
            return;
        }
        match parent.member_name().filter(|name| !is_window || !GLOBAL_OBJECTS.contains(name)) {
            Some(name) => drop(self.on_window.insert(name.into())),
            None if is_window || role == Role::Owner || matches!(parent.kind, Kind::With | Kind::ForEach(_)) => {
                self.traits.has_open_window = true;
            }
            None => self.lets_this_out = true,
        }
    }

    fn note(&mut self, node: &Node, role: Role) {
        let is_set = matches!(role, Role::Declared | Role::Assigned);
        if let Some(name) = node.member_name() {
            self.note_member(name, is_set);
            self.traits.needs.load |= name == "onload" && node.children[0].member_name() == Some("body");
            self.has_changed_math |= (is_set || matches!(role, Role::Updated | Role::Inspected))
                && self.global_name(&node.children[0]) == Some("Math");
        }
        match &node.kind {
            Kind::Name(id) => {
                self.is_first_set[*id].get_or_insert(is_set);
                self.is_assigned[*id] |= is_set || role == Role::Updated;
                self.is_read[*id] |= !is_set;
                match self.global_name(node).unwrap_or_default() {
                    "eval" => self.runs_anything = true,
                    "Function" => self.runs_anything |= role != Role::Constructor && role != Role::Inspected,
                    "Math" => self.has_changed_math |= role != Role::Owner,
                    "Reflect" | "Proxy" | "customElements" => self.traits.reflects = true,
                    name => self.traits.has_bigint |= name.starts_with("Big") || name == "WebAssembly",
                }
            }
            Kind::Index { .. } if is_set => {
                self.has_changed_math |= self.global_name(&node.children[0]) == Some("Math")
            }
            Kind::Meta("super") => self.traits.calls_super |= role == Role::Callee,
            Kind::Text(text) if role == Role::Key => {
                self.note_member(text, false);
                self.traits.has_conversions |= CONVERSIONS.contains(&&**text);
            }
            Kind::Method(words) => self.traits.has_getters |= words.ends_with("get"),
            Kind::Text(text) => self.note_text(text),
            Kind::Template(texts) => texts.iter().for_each(|text| self.note_text(text)),
            Kind::Verbatim(text) => self.traits.has_bigint |= text.starts_with(|first: char| first.is_ascii_digit()),
            Kind::Assign("=") if node.children[0].member_name() == Some("id") => self.note_id(&node.children[1]),
            Kind::Call { .. } | Kind::Tagged | Kind::New => self.note_call(&node.children[0], &node.children[1..]),
            _ => {}
        }
    }

    fn note_member(&mut self, name: &str, is_set: bool) {
        self.traits.reads_names |= name == "name" && !is_set;
        self.traits.reads_constructors |= name == "constructor";
        self.traits.reflects |= name == "species";
        self.traits.has_getters |= name.starts_with("definePropert") || name == "__defineGetter__" || name == "create";
        self.traits.has_conversions |= name == "toPrimitive" || is_set && CONVERSIONS.contains(&name);
        self.traits.has_bigint |= name.contains("BigInt") || name.contains("BigUint");
        self.runs_anything |= name == "eval" || name == "Function";
        if !self.members.contains(name) {
            self.members.insert(name.into());
        }
    }

    fn note_id(&mut self, value: &Node) {
        if let Kind::Text(id) = &value.kind {
            self.on_window.insert(id.clone());
        }
    }

    fn note_text(&mut self, text: &str) {
        self.traits.reads_names |= text == "name";
        self.traits.reflects |= text == "prototype";
        self.traits.has_conversions |= CONVERSIONS.contains(&text);
        self.in_strings.extend(words(text).map(Rc::from));
        if ["(", "=", "++", "--"].iter().any(|sign| text.contains(sign)) {
            self.in_codelike_strings.extend(words(text).map(Rc::from));
        }
        // Markup may name an element, and give it a handler.
        for (before, after) in text.split('=').zip(text.split('=').skip(1)) {
            match before.rsplit(|it: char| !it.is_ascii_alphabetic()).next().unwrap_or_default() {
                "id" | "name" => self.on_window.extend(words(after).find(|word| !word.is_empty()).map(Rc::from)),
                attribute => self.runs_any_string |= page::is_handler(attribute),
            }
        }
        self.runs_any_string |= text.contains("<script") || text.contains("javascript:");
    }

    fn note_call(&mut self, callee: &Node, arguments: &[Node]) {
        let name = self.global_name(callee).or(callee.member_name()).unwrap_or_default().to_owned();
        match (&*name, arguments.first().map(|first| &first.kind)) {
            ("Function", _) | ("constructor", Some(Kind::Text(_) | Kind::Template(_))) => self.runs_anything = true,
            ("addEventListener", Some(Kind::Text(event))) => {
                let is_window = |owner: &Node| self.global_name(owner).is_some_and(|it| GLOBAL_OBJECTS.contains(&it));
                let is_load = &**event == "load" && callee.children.first().is_none_or(is_window);
                self.traits.needs.load |= is_load;
                self.traits.needs.content_loaded |= &**event == "DOMContentLoaded";
            }
            ("setAttribute", Some(Kind::Text(attribute))) if &**attribute == "id" => {
                arguments[1..].iter().for_each(|value| self.note_id(value));
            }
            ("setAttribute", Some(Kind::Text(attribute))) => self.runs_any_string |= page::is_handler(attribute),
            ("createElement", Some(Kind::Text(tag))) => self.runs_anything |= &**tag == "script",
            (_, Some(code)) if TIMERS.contains(&&*name) => match code {
                Kind::Function(_) => {}
                Kind::Text(code) if !words(code).any(|word| word == "this" || GLOBAL_OBJECTS.contains(&word)) => {
                    self.in_code.extend(words(code).map(Rc::from));
                }
                Kind::Text(_) => self.runs_anything = true,
                Kind::Template(_) | Kind::Binary(_) => self.runs_any_string = true,
                _ => self.runs_codelike_string = true,
            },
            _ => {}
        }
    }

    fn conclude(mut self, variables: &mut [Variable], is_strict: bool) -> Traits {
        if self.lets_this_out {
            self.on_window.extend(self.members.drain());
        }
        if self.runs_any_string {
            self.in_code.extend(self.in_strings.drain());
        }
        if self.runs_codelike_string {
            self.in_code.extend(self.in_codelike_strings.drain());
        }
        let mut traits = self.traits;
        traits.needs.is_strict = is_strict;
        traits.has_open_window |= self.runs_anything;
        traits.needs.load |= self.on_window.contains("onload");
        // Code in a string may do what the program itself is not seen to.
        traits.has_bigint |= self.runs_anything;
        traits.reflects |= self.runs_anything || self.in_code.contains("new");
        traits.has_getters |= traits.reflects;
        traits.has_conversions |= traits.has_getters;
        for (id, variable) in variables.iter_mut().enumerate().filter(|(_, variable)| variable.is_top_level) {
            let name = variable.name.clone();
            let is_mentioned = self.is_first_set[id].is_some();
            let is_by_code = self.runs_anything || self.in_code.contains(&name);
            let is_on_window = traits.has_open_window || self.on_window.contains(&name) || page::is_handler(&name);
            let is_the_pages =
                page::is_member(&name) || page::may_be_class(&name) && self.is_first_set[id] != Some(true);
            let is_reached = match variable.origin {
                Origin::Let | Origin::Constant => is_by_code,
                Origin::Function => is_by_code || is_on_window,
                // What is set and never read is there for someone else.
                Origin::Global if self.is_assigned[id] => {
                    is_by_code || is_on_window || is_the_pages || !self.is_read[id]
                }
                Origin::Global => self.on_window.contains(&name) || is_by_code,
                _ => is_by_code || is_on_window || is_the_pages,
            };
            if is_reached {
                variable.expose();
            }
            let is_global = variable.origin == Origin::Global;
            variable.is_pinned |= is_global && (is_strict || !self.is_assigned[id]);
            traits.needs.own_script |= is_reached && (variable.origin.is_lexical() || is_strict && !is_global);
            traits.needs.load |= &*name == "onload" && is_mentioned && !variable.origin.is_lexical();
            if is_mentioned && matches!(variable.origin, Origin::Global | Origin::Var) {
                traits.needs.shim_names.extend(SHIM.iter().find(|&&letter| letter == &*name));
                traits.needs.lacks_shim |= SHIM.contains(&&*name) && is_global && !self.is_assigned[id];
            }
            if is_global && &*name == "Math" && !variable.is_exposed && !self.has_changed_math {
                traits.math = Some(id);
            }
        }
        traits.reserved = Rc::new(self.on_window.into_iter().chain(self.in_code).chain(SHIM.map(Rc::from)).collect());
        traits
    }
}
