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
    /// Of one, two or three coordinates.
    Noise,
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
    SetMetatable,
    GetMetatable,
    IsVector,
    Vector(VectorFunction),
}

#[derive(Clone, Copy)]
pub enum VectorFunction {
    /// Of this size.
    Make(usize),
    Dot,
    Cross,
    Length,
    Normalize,
}

#[derive(Clone)]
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

/// The integers that `rgb`, `hsl` and `pal` give.
pub type Colors = std::ops::Range<i64>;

/// The script, as it is while `shade` is called. An error ends the sentence "it runs slowly, since it…".
pub trait Script {
    fn text(&mut self, bytes: &[u8]) -> Result<Object, String>;
    fn type_name(&self, object: Object) -> &'static str;
    /// Whether it has no metamethods of the script's.
    fn is_plain(&self, object: Object) -> bool;
    /// That of a table, or else nil.
    fn metatable(&mut self, object: Object) -> Known;
    fn colors(&self) -> Colors;
    /// The parts of a `vec2` or a `vec3`.
    fn vector(&self, object: Object) -> Option<&[f64]>;
    /// Whether it is a function that is applied to each part of a vector.
    fn takes_parts(&mut self, function: Object) -> bool;
    /// Those of a string.
    fn letters(&self, object: Object) -> Option<Vec<u8>>;
    /// It follows no table's `__index`.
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
