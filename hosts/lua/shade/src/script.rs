//! What the compiler asks of the running script.

use adit_formula::internal::Value;

/// A string, table, function or canvas of the script's. Equal ones have one number.
pub type Object = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Known {
    Value(Value),
    Object(Object),
}

#[derive(Clone, Copy)]
pub enum Intrinsic {
    /// A function of `math`.
    Maths(&'static str),
    Type,
    /// Three channels as `0xRRGGBB`, with a constant added.
    Pack,
    /// A canvas and a place, to four bytes.
    Sample,
    /// One of those, by a constant shift, from 0 to 1.
    Channel,
    /// The least that a number can be for any pixel, as far as is sure.
    Least,
    /// Notes a plain number that is the function's one result, for [`SingleResults`](crate::SingleResults).
    Single,
    Error,
}

pub enum Callee {
    /// A Lua function, which may stand in for the one that was asked about.
    Lua(Object),
    Intrinsic(Intrinsic),
    /// It was pure and its arguments were known, so it has been called.
    Returned(Vec<Known>),
    Failed,
    /// It is pure, but cannot be called with these arguments, for this reason.
    Doubtful(String),
}

/// The script, as it is while `shade` is called. An error ends the sentence "it runs slowly, since it…".
pub trait Script {
    fn text(&mut self, bytes: &[u8]) -> Result<Object, String>;
    fn type_name(&self, object: Object) -> &'static str;
    /// Whether it has no metamethods of the script's.
    fn is_plain(&self, object: Object) -> bool;
    fn get(&mut self, object: Object, key: Known) -> Result<Known, String>;
    fn length(&mut self, object: Object) -> Result<Known, String>;
    /// All that a table has under whole numbers.
    fn entries(&mut self, table: Object) -> Result<Vec<(i64, Known)>, String>;
    fn callee(&mut self, function: Object, arguments: Option<&[Known]>) -> Result<Callee, String>;
    /// What `lua_dump` writes, and the upvalues.
    fn dump(&mut self, function: Object) -> Result<(Vec<u8>, Vec<Known>), String>;
    /// A canvas's number among the [`Pictures`](crate::Pictures).
    fn picture(&mut self, canvas: Object) -> Result<usize, String>;
}
