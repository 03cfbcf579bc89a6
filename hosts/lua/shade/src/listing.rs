//! The contents of the script's tables, laid out for a key that depends on the pixel.

use adit_formula::internal::Facts;

use crate::script::{Known, Object};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Owner {
    Object(Object),
    /// Each table in that listing.
    Listing(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Query {
    Key(Known),
    Length,
    /// Every whole number from the first key to the last.
    Indices,
}

/// The answers of one or more tables to a query, in a row, so that a number can pick one.
pub(crate) struct Listing {
    pub answers: Vec<Known>,
    pub first_key: i64,
    /// How many answers each table has.
    pub span: usize,
    /// One answer for all numbers, one for all tables, and each of the others.
    pub kinds: Vec<Known>,
    /// Among the steps' tables: the numbers, and each answer's place in `kinds`.
    pub columns: [usize; 2],
    pub facts: Facts,
    pub is_bits: bool,
    /// If all answers are vectors of one size, that size.
    pub vector_size: Option<usize>,
}
