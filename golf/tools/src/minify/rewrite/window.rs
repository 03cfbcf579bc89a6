//! `window.innerWidth` is `innerWidth`. This comes before the survey, which then sees one variable and not a member.

use rustc_hash::FxHashMap;

use crate::minify::scopes::{Origin, Resolved, Variable};
use crate::minify::syntax::{Id, Kind, Node, Role};

/// Every browser has these, so their names cannot throw.
const MEMBERS: &str = "addEventListener cancelAnimationFrame clearInterval clearTimeout devicePixelRatio document \
    innerHeight innerWidth localStorage location navigator performance removeEventListener requestAnimationFrame screen \
    setInterval setTimeout onclick oncontextmenu onkeydown onkeyup onload onmousedown onmousemove onmouseup onresize onwheel";

struct Shortener<'a> {
    variables: &'a mut Vec<Variable>,
    /// For each member that the program declares nowhere, its variable if it has one yet.
    globals: FxHashMap<&'static str, Option<Id>>,
}

pub(in crate::minify) fn drop_window(root: &mut Node, resolved: &mut Resolved) {
    let mut globals: FxHashMap<_, _> = MEMBERS.split(' ').map(|name| (name, None)).collect();
    for (id, variable) in resolved.variables.iter().enumerate() {
        match globals.get_mut(&*variable.name) {
            Some(global) if variable.origin == Origin::Global => *global = Some(id),
            _ => drop(globals.remove(&*variable.name)),
        }
    }
    if !resolved.is_dynamic {
        Shortener { variables: &mut resolved.variables, globals }.visit(root, Role::Value);
    }
}

impl Shortener<'_> {
    fn visit(&mut self, node: &mut Node, role: Role) {
        if let Kind::Member { name, is_optional: false } = &node.kind
            && let Some(owner) = node.children[0].variable().map(|id| &self.variables[id])
            && owner.origin == Origin::Global
            && &*owner.name == "window"
            && role != Role::Inspected
            && let Some(global) = self.globals.get_mut(&**name)
        {
            let id = *global.get_or_insert_with(|| {
                self.variables.push(Variable { is_top_level: true, ..Variable::new(name.clone(), Origin::Global) });
                self.variables.len() - 1
            });
            *node = Kind::Name(id).alone();
        }
        for place in 0..node.children.len() {
            let role = node.role_of(place, role);
            self.visit(&mut node.children[place], role);
        }
    }
}
