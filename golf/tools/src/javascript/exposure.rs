//! What may reach a variable other than by a mention: `with`, the global object, code in a string, and the page.

use std::collections::HashSet;
use std::sync::LazyLock;
use std::time::Duration;

use adit_dweet::internal::{Dweet, Mode, Settings};

use super::scopes::{Scopes, Variable};
use super::tree::{Kind, Node, Tree};
use super::words;

const GLOBAL_OBJECTS: [&str; 8] = ["window", "self", "top", "parent", "frames", "globalThis", "view", "defaultView"];
pub(crate) const TIMERS: [&str; 2] = ["setTimeout", "setInterval"];
/// Members that take HTML, whose handlers are code.
const MARKUP: [&str; 5] = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setAttribute", "write"];

/// Which variables one way in can reach.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Access {
    None,
    /// Those whose names are written in strings or as properties.
    Written,
    Any,
}

pub(crate) struct Exposure<'a> {
    pub tree: &'a Tree,
    pub variables: Vec<Variable<'a>>,
    scopes: Scopes<'a>,
    /// Globals such as `Math`, whose members are known unless the program adds some.
    owners: Vec<&'a str>,
    /// The words of the text that are not mentions of variables.
    other_words: HashSet<String>,
    /// It sees local variables too.
    by_eval: Access,
    by_global_code: Access,
    by_global_object: Access,
}

/// Whether Dwitter's page, its canvas, the context or `Math` has this name, or would call a handler of it.
pub(crate) fn is_on_the_page(name: &str) -> bool {
    static NAMES: LazyLock<Option<String>> = LazyLock::new(|| {
        let listing = "[globalThis,c,x,Math].flatMap(function names(owner){\
                       return owner?[...Object.getOwnPropertyNames(owner),...names(Object.getPrototypeOf(owner))]:[]})";
        let settings = Settings { timeout: Duration::from_secs(5), memory: 512 << 20 };
        Dweet::empty(settings, Mode::CallsOnly).ok()?.ask(listing).ok()
    });
    let is_handler = name.starts_with("on") && name.len() >= "onend".len();
    is_handler || NAMES.as_ref().is_none_or(|names| names.split(',').any(|known| known == name))
}

/// Whether `with(x)` or `with(Math)` might hide a variable of this name.
pub(crate) fn may_be_member(name: &str) -> bool {
    name == "E" || name.len() > 1 && is_on_the_page(name)
}

impl<'a> Exposure<'a> {
    /// `context` is the global that holds the 2D context.
    pub fn new(tree: &'a Tree, context: &'a str) -> Self {
        let scopes = Scopes::new(tree);
        let mut rest = tree.text.clone().into_bytes();
        for mention in tree.nodes().filter(|node| node.is_variable() && !node.is_shorthand()) {
            rest[mention.span()].fill(b' ');
        }
        let mut exposure = Self {
            tree,
            variables: scopes.variables(),
            scopes,
            owners: Vec::new(),
            other_words: words(&String::from_utf8_lossy(&rest)).map(String::from).collect(),
            by_eval: Access::None,
            by_global_code: Access::None,
            by_global_object: Access::None,
        };
        exposure.owners = ["Math", context].into_iter().filter(|owner| exposure.has_known_members(owner)).collect();
        tree.nodes().for_each(|node| exposure.note_access(node));
        exposure
    }

    /// Whether a word stands in a string, as a property, or anywhere else but as a variable.
    pub fn has_other_word(&self, word: &str) -> bool {
        self.other_words.contains(word)
    }

    pub fn global(&self, name: &str) -> Option<&Variable<'a>> {
        self.variables.iter().find(|variable| variable.name == name && variable.home.is_none())
    }

    /// Whether only the program's own mentions know the variable by its name.
    pub fn is_renamable(&self, variable: &Variable<'a>) -> bool {
        let Variable { name, home, mentions } = variable;
        let is_in_with = mentions.iter().any(|&mention| !self.scopes.withs(mention, name).is_empty());
        // A function takes the name of its variable.
        let names_function = |mention: &Node| {
            let neighbours = mention.parent().into_iter().chain(mention.next().map(Node::bare));
            mention.is_target() && neighbours.into_iter().any(|it| it.is_function() || it.kind() == Kind::Class)
        };
        mentions.iter().any(|mention| mention.is_target())
            && mentions.iter().all(|&mention| !mention.is_shorthand() && self.is_plainly_seen(mention, name))
            && !(is_in_with && may_be_member(name))
            && !(self.has_other_word("name") && mentions.iter().any(names_function))
            && !self.scopes.ambiguous.contains(name)
            && *name != "arguments"
            && !self.reaches(self.by_eval, name)
            && (home.is_some() || !self.is_reached_as_global(name))
    }

    /// Whether a name would mean the page's own global at this place, with the value that the page gave it.
    pub fn is_untouched_global(&self, place: Node<'a>, name: &str) -> bool {
        self.scopes.home(place, name).is_none()
            && self.is_plainly_seen(place, name)
            && self.global(name).is_none_or(|global| !global.mentions.iter().any(|mention| mention.is_target()))
            && !self.scopes.ambiguous.contains(name)
            && !self.reaches(self.by_eval, name)
            && !self.is_reached_as_global(name)
    }

    /// Whether a `with` around this place has an object that may have any member.
    pub fn is_in_unknown_with(&self, place: Node<'a>) -> bool {
        // No scope declares the empty name, so it passes every `with`.
        !self.scopes.withs(place, "").into_iter().all(|object| self.is_known_owner(object))
    }

    /// Whether no `with` around this place can have a member of this name, other than one of the page's.
    fn is_plainly_seen(&self, place: Node<'a>, name: &str) -> bool {
        let withs = self.scopes.withs(place, name);
        withs.is_empty() || !self.has_other_word(name) && withs.into_iter().all(|object| self.is_known_owner(object))
    }

    fn is_known_owner(&self, object: Node<'a>) -> bool {
        let is_page_owner = |object: Node<'a>| {
            self.owners.contains(&object.bare().text()) && self.scopes.home(object, object.bare().text()).is_none()
        };
        is_page_owner(object) && self.scopes.withs(object, object.bare().text()).into_iter().all(is_page_owner)
    }

    /// A direct `eval` may declare a variable.
    pub fn has_eval(&self) -> bool {
        self.by_eval != Access::None
    }

    /// Whether code in a string may look for this global.
    pub fn is_reached_by_code(&self, name: &str) -> bool {
        self.reaches(self.by_global_code, name)
    }

    /// Whether that may, or the global object.
    pub fn is_reached_as_global(&self, name: &str) -> bool {
        self.is_reached_by_code(name) || self.reaches(self.by_global_object, name)
    }

    fn reaches(&self, access: Access, name: &str) -> bool {
        access == Access::Any || access == Access::Written && self.has_other_word(name)
    }

    /// Whether a global is used only in ways that add no member with a computed name.
    pub fn has_known_members(&self, owner: &str) -> bool {
        let is_harmless = |mention: &Node| {
            mention.outer().parent().is_some_and(|parent| match parent.kind() {
                Kind::Member | Kind::With => true,
                Kind::Index => !parent.is_target(),
                Kind::ForEach => !mention.is_target(),
                _ => false,
            })
        };
        self.global(owner).is_none_or(|global| global.mentions.iter().all(is_harmless))
    }

    fn note_access(&mut self, node: Node<'a>) {
        let is_local = node.kind() == Kind::Name && self.scopes.home(node, node.text()).is_some();
        let name = node.last_name().filter(|_| node.kind() != Kind::Parens && !is_local).unwrap_or_default();
        // As in `self['eval']`.
        let is_computed = |name: &str| node.kind() == Kind::Text && words(node.text()).any(|word| word == name);
        let code = || node.outer().next().filter(|_| node.is_callee()).map_or(Access::Any, |code| self.access_of(code));
        if node.is_variable() && node.text().contains('\\') || is_computed("eval") {
            self.by_eval = Access::Any;
        } else if name == "eval" && node.kind() == Kind::Name && node.is_callee() {
            self.by_eval = self.by_eval.max(code());
        } else if name == "eval" || TIMERS.contains(&name) {
            self.by_global_code = self.by_global_code.max(code());
        } else if matches!(name, "Function" | "constructor") || is_computed("constructor") {
            self.by_global_code = Access::Any;
        } else if MARKUP.contains(&name) {
            self.by_global_code = self.by_global_code.max(Access::Written);
        } else if GLOBAL_OBJECTS.contains(&name) || node.kind() == Kind::This {
            let has_written_member = node.outer().parent().is_some_and(|parent| parent.kind() == Kind::Member);
            let access = if has_written_member { Access::Written } else { Access::Any };
            self.by_global_object = self.by_global_object.max(access);
        }
    }

    /// What an argument may name, if it is run as code.
    fn access_of(&self, code: Node<'a>) -> Access {
        let is_set_to_function = |target: &Node| {
            target.parent().is_some_and(|parent| parent.kind() == Kind::Function)
                || target.next().is_some_and(|value| value.bare().is_function())
        };
        let code = code.bare();
        let hides_words = ["\\x", "\\u", "self", "this", "window"].iter().any(|way| code.text().contains(way));
        match code.kind() {
            Kind::Function | Kind::Arrow => Access::None,
            Kind::Text | Kind::Template if code.children().is_empty() && !hides_words => Access::Written,
            Kind::Assign("=") => code.children().last().map_or(Access::Any, |&value| self.access_of(value)),
            Kind::Name
                if self.tree.mentions(code.text()).filter(|it| it.is_target()).all(|it| is_set_to_function(&it)) =>
            {
                Access::None
            }
            _ => Access::Any,
        }
    }
}
