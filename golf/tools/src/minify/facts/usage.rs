//! Counts what is done with each variable.

use super::timing::{Declaration, Timeline};
use crate::minify::program::Program;
use crate::minify::scopes::Origin;
use crate::minify::syntax::{Id, Kind, Node, Role};

#[derive(Clone, Default)]
pub(in crate::minify) struct Usage {
    pub declarations: usize,
    pub reads: usize,
    pub calls: usize,
    /// Other than by its declarations.
    pub writes: usize,
    /// Whether its value is read other than to be called, constructed or tested.
    pub escapes: bool,
    pub is_constructor: bool,
    pub is_deleted: bool,
    /// It is declared with a function or a class.
    pub holds_function: bool,
    /// A function or a class takes its name.
    pub names_function: bool,
    /// Its first declaration has a value.
    pub has_value: bool,
    /// That declaration is in no block but a function's body or the program.
    pub is_in_body: bool,
    /// No mention can run before that declaration has. A function counts as declared from the start.
    pub is_set_first: bool,
    /// The same, if the function were not hoisted.
    pub is_set_in_place: bool,
    /// A mention stands before the declaration in the text.
    pub is_mentioned_early: bool,
    /// Whether it is declared or mentioned in sloppy code, and in strict code.
    pub strictness: [bool; 2],
}

impl Usage {
    pub fn is_present(&self) -> bool {
        self.declarations + self.reads + self.writes > 0
    }
}

#[derive(Clone, Copy)]
struct Place {
    function: usize,
    block: usize,
    is_in_body: bool,
    is_in_case: bool,
    is_strict: bool,
    /// Where the declaration that this is part of starts, and whether it has a value.
    declaration: (usize, bool),
    /// The variable through which alone a function here can be reached.
    holder: Option<Id>,
}

struct Counter {
    usage: Vec<Usage>,
    timeline: Timeline,
    constructs_expression: bool,
}

/// Also, whether anything but a variable is used as a constructor.
pub(super) fn count(program: &Program) -> (Vec<Usage>, bool) {
    let count = program.variables.len();
    let mut counter =
        Counter { usage: vec![Usage::default(); count], timeline: Timeline::new(count), constructs_expression: false };
    let is_strict = program.root.is_strict();
    let place = Place {
        function: 0,
        block: 0,
        is_in_body: true,
        is_in_case: false,
        is_strict,
        declaration: (0, false),
        holder: None,
    };
    counter.children(&program.root, Role::Value, place);
    let Counter { mut usage, timeline, constructs_expression } = counter;
    let orders = timeline.orders(&program.variables);
    for ((usage, variable), order) in usage.iter_mut().zip(&program.variables).zip(orders) {
        let is_plain = !variable.is_exposed && !usage.is_deleted;
        usage.is_mentioned_early = order.is_mentioned_early || !is_plain;
        usage.is_set_in_place = order.is_declared_first && is_plain;
        usage.is_set_first = usage.is_set_in_place || variable.origin == Origin::Function && is_plain;
    }
    (usage, constructs_expression)
}

impl Counter {
    fn children(&mut self, node: &Node, role: Role, place: Place) {
        (0..node.children.len()).for_each(|index| self.child(node, index, role, place));
    }

    fn child(&mut self, node: &Node, index: usize, role: Role, place: Place) {
        self.visit(&node.children[index], node.role_of(index, role), place);
    }

    fn mention(&mut self, id: Id, role: Role, place: Place) {
        let usage = &mut self.usage[id];
        usage.strictness[usize::from(place.is_strict)] = true;
        usage.declarations += usize::from(role == Role::Declared);
        usage.writes += usize::from(matches!(role, Role::Assigned | Role::Updated));
        usage.reads += usize::from(!matches!(role, Role::Declared | Role::Assigned));
        usage.calls += usize::from(role == Role::Callee);
        usage.escapes |= matches!(role, Role::Value | Role::Owner | Role::Updated);
        usage.is_constructor |= role == Role::Constructor;
        if role == Role::Declared && usage.declarations == 1 {
            let Place { function, block, is_in_body, is_in_case, declaration: (start, has_value), .. } = place;
            usage.has_value = has_value;
            usage.is_in_body = is_in_body;
            self.timeline
                .declare(id, Declaration { function, block, start, end: self.timeline.now, is_in_body, is_in_case });
        } else {
            self.timeline.mention(id, place.function);
        }
    }

    fn visit(&mut self, node: &Node, role: Role, outer: Place) {
        self.timeline.now += 1;
        self.constructs_expression |= role == Role::Constructor && !matches!(node.kind, Kind::Name(_) | Kind::Absent);
        let mut place = Place { holder: None, ..outer };
        match node.kind {
            Kind::Name(id) => self.mention(id, role, place),
            Kind::Declarator | Kind::Defaulted | Kind::Assign(_) => self.assignment(node, role, place),
            Kind::Declared => {
                let [name, ..] = &node.children[0].children[..] else { return };
                place.declaration = (self.timeline.now, true);
                self.definition(&node.children[0], Place { holder: name.variable(), ..place }, true);
                self.timeline.now += 1;
                self.name_of(&node.children[0], place);
            }
            Kind::Function(_) | Kind::Class => {
                self.name_of(node, Place { is_in_case: true, ..place });
                self.definition(node, Place { holder: outer.holder.filter(|_| node.is_anonymous()), ..place }, false);
            }
            Kind::Block | Kind::Case | Kind::ForEach(_) => {
                place = Place {
                    block: self.timeline.open_block(),
                    is_in_body: false,
                    is_in_case: node.kind == Kind::Case,
                    ..place
                };
                match node.kind {
                    Kind::ForEach(_) => [1, 0, 2].into_iter().for_each(|index| self.child(node, index, role, place)),
                    _ => self.children(node, role, place),
                }
                self.timeline.close_block(place.block);
            }
            _ => {
                if let (Kind::Unary("delete"), Some(id)) = (&node.kind, node.children.first().and_then(Node::variable))
                {
                    self.usage[id].is_deleted = true;
                }
                self.children(node, role, place);
            }
        }
    }

    fn name_of(&mut self, definition: &Node, place: Place) {
        if let Some(id) = definition.children[0].variable() {
            self.usage[id].holds_function = true;
            self.usage[id].names_function = true;
            self.mention(id, Role::Declared, place);
        }
    }

    fn assignment(&mut self, node: &Node, role: Role, mut place: Place) {
        let [target, value] = &node.children[..] else { return };
        let is_declarator = node.kind == Kind::Declarator;
        if is_declarator {
            place.declaration = (self.timeline.now, !value.is_absent());
        }
        if let Some(id) = target.variable().filter(|_| value.is_function() || value.kind == Kind::Class) {
            let usage = &mut self.usage[id];
            usage.names_function |= value.is_anonymous();
            usage.holds_function |= is_declarator;
            usage.escapes |= matches!(node.kind, Kind::Assign(_)) && role != Role::Unused;
        }
        self.child(node, 1, role, Place { holder: target.variable().filter(|_| is_declarator), ..place });
        self.child(node, 0, role, place);
    }

    /// A function or a class, other than its name.
    fn definition(&mut self, node: &Node, mut place: Place, is_declared: bool) {
        if node.kind == Kind::Class {
            // Its methods run only through its variable, unless it runs code as it is defined.
            let is_method =
                |member: &Node| matches!(member.kind, Kind::Method(_)) && member.children[0].kind != Kind::Computed;
            let holder = place.holder.take().filter(|_| node.children[2..].iter().all(is_method));
            place.is_strict = true;
            self.child(node, 1, Role::Value, place);
            for member in &node.children[2..] {
                self.children(member, Role::Value, Place { holder, ..place });
            }
            return;
        }
        let function = self.timeline.open_function(place.function, place.holder, is_declared);
        let is_strict = place.is_strict || node.children[2].is_strict();
        let declaration = (self.timeline.now, false);
        let place =
            Place { function, block: 0, is_in_body: true, is_in_case: false, is_strict, declaration, holder: None };
        self.child(node, 1, Role::Value, place);
        self.children(&node.children[2], Role::Value, place);
    }
}
