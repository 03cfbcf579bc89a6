//! What a program knows while it runs on unknown inputs.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::slices::Slice;
use super::syntax::Function;
use crate::error::Span;
use crate::graph::{Graph, Id};
use crate::value::Value;

/// What an expression gives. Only a `Scalar` can depend on the inputs.
#[derive(Clone, PartialEq)]
pub(super) enum Lowered {
    Scalar(Id),
    List(Rc<[Id]>),
    Text(Arc<[u16]>),
    /// What a Lua function returns.
    Values(Vec<Lowered>),
    Closure(Closure),
    /// `Math`, `math` or `string`.
    Library(&'static str),
    /// A library's function, by name.
    Builtin(&'static str),
    /// A string's `charCodeAt` or `byte`.
    CodeOf(Arc<[u16]>),
    Slice(Slice),
    /// A Lua string's method, by name, and the string.
    Method(&'static str, Rc<Lowered>),
    /// Any other Lua table, or a JS array that holds arrays or strings.
    Record(Rc<[Field]>),
    /// Among rows: a condition, and what it gives when true and when false.
    Choice(Id, Rc<[Lowered; 2]>),
}

/// With the place of its value in the source.
pub(super) type Field = (Key, Lowered, Span);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    /// The next of 1, 2, 3 and so on.
    Listed,
    /// Any other whole number.
    Number(i64),
    Name(String),
}

impl Key {
    pub fn is_named(&self, wanted: &str) -> bool {
        matches!(self, Self::Name(name) if name == wanted)
    }
}

#[derive(Clone)]
pub(super) struct Closure {
    pub function: Rc<Function>,
    pub scope: Scope,
}

impl PartialEq for Closure {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.function, &other.function) && self.scope == other.scope
    }
}

/// Each local in sight, and the number of its cell.
pub(super) type Scope = Rc<BTreeMap<String, usize>>;

/// All that an assignment or a return can change. A branch runs each side on a copy, and merges them.
#[derive(Clone)]
pub(super) struct State {
    pub cells: BTreeMap<usize, Lowered>,
    pub globals: BTreeMap<String, Lowered>,
    /// Whether the running function has returned, and what.
    pub has_returned: Id,
    pub result: Option<Lowered>,
    /// An error, if Lua has raised one so far, even in a value that is never used.
    pub failure: Id,
}

impl State {
    pub fn new(graph: &mut Graph) -> Self {
        let no = graph.constant(Value::Bool(false));
        Self { cells: BTreeMap::new(), globals: BTreeMap::new(), has_returned: no, result: None, failure: no }
    }
}
