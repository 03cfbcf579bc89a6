//! What a value may be.

use adit_formula::internal::{EXACT, Facts as Range, Kinds, Value};

use super::colors::has_alpha;
use super::tree::{Site, Text};

/// Past so many, any text is possible.
const MOST_TEXTS: usize = 64;

/// A set of those kinds of value of which nothing more is known.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Sorts(u8);

impl Sorts {
    pub const NIL: Self = Self(1);
    pub const FALSE: Self = Self(2);
    pub const TRUE: Self = Self(4);
    pub const TEXT: Self = Self(8);
    /// Colours that are computed, as CSS.
    pub const OPAQUE: Self = Self(16);
    pub const TRANSLUCENT: Self = Self(32);
    /// One of the browser's.
    pub const OBJECT: Self = Self(64);
    /// Any table or function at all.
    const UNKNOWN: Self = Self(128);
    pub const BOOLEAN: Self = Self::FALSE.and(Self::TRUE);
    pub const COLOR: Self = Self::OPAQUE.and(Self::TRANSLUCENT);

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct Facts {
    sorts: Sorts,
    pub number: Range,
    /// These three are sorted.
    pub texts: Vec<Text>,
    pub tables: Vec<Site>,
    pub functions: Vec<Site>,
}

/// No value at all.
impl Default for Facts {
    fn default() -> Self {
        Self::of_range(Range::NEVER)
    }
}

pub(super) const ANY_NUMBER: Range = Range {
    kinds: Kinds::NUMBER,
    low: f64::NEG_INFINITY,
    high: f64::INFINITY,
    may_have_fraction: true,
    may_be_nan: true,
    may_be_minus_zero: true,
};

fn add_all<T: Ord + Clone>(set: &mut Vec<T>, others: &[T]) {
    for other in others {
        if let Err(place) = set.binary_search(other) {
            set.insert(place, other.clone());
        }
    }
}

impl Facts {
    pub fn of_range(number: Range) -> Self {
        Self { sorts: Sorts::default(), number, texts: Vec::new(), tables: Vec::new(), functions: Vec::new() }
    }

    pub fn of_sorts(sorts: Sorts) -> Self {
        Self { sorts, ..Self::default() }
    }

    pub fn of(value: Value) -> Self {
        match value {
            Value::Nil => Self::of_sorts(Sorts::NIL),
            Value::Bool(truth) => Self::of_truth(Some(truth)),
            Value::Int(_) | Value::Float(_) => Self::of_range(Range::of(value)),
            Value::Char(_) | Value::Error => Self::default(),
        }
    }

    pub fn of_truth(truth: Option<bool>) -> Self {
        Self::of_sorts(truth.map_or(Sorts::BOOLEAN, |truth| if truth { Sorts::TRUE } else { Sorts::FALSE }))
    }

    pub fn of_text(text: Text) -> Self {
        Self { texts: vec![text], ..Self::default() }
    }

    pub fn of_table(site: Site) -> Self {
        Self { tables: vec![site], ..Self::default() }
    }

    pub fn of_function(site: Site) -> Self {
        Self { functions: vec![site], ..Self::default() }
    }

    pub fn integers(low: f64, high: f64) -> Self {
        Self::of_range(Range::whole(Kinds::INT, low, high))
    }

    pub fn floats(low: f64, high: f64) -> Self {
        Self::of_range(Range { may_have_fraction: true, ..Range::whole(Kinds::FLOAT, low, high) })
    }

    pub fn nil() -> Self {
        Self::of_sorts(Sorts::NIL)
    }

    pub fn unknown() -> Self {
        Self { sorts: Sorts(u8::MAX), ..Self::of_range(ANY_NUMBER) }
    }

    pub fn add(&mut self, other: &Self) {
        self.sorts = self.sorts.and(other.sorts);
        self.number = self.number.or(other.number);
        add_all(&mut self.texts, &other.texts);
        add_all(&mut self.tables, &other.tables);
        add_all(&mut self.functions, &other.functions);
        if self.texts.len() > MOST_TEXTS || self.may_be(Sorts::TEXT) {
            self.sorts = self.sorts.and(Sorts::TEXT);
            self.texts.clear();
        }
    }

    pub fn or(mut self, other: &Self) -> Self {
        self.add(other);
        self
    }

    /// Both hold for one value.
    pub fn sharper_of(self, other: Self) -> Self {
        if self.is_unknown() || self.clone().or(&other) == self { other } else { self }
    }

    pub fn without(&self, sorts: Sorts) -> Self {
        if self.is_unknown() { self.clone() } else { Self { sorts: Sorts(self.sorts.0 & !sorts.0), ..self.clone() } }
    }

    pub fn truthy_part(&self) -> Self {
        self.without(Sorts::NIL.and(Sorts::FALSE))
    }

    pub fn falsy_part(&self) -> Self {
        Self::of_sorts(Sorts(self.sorts.0 & Sorts::NIL.and(Sorts::FALSE).0))
    }

    pub fn may_be(&self, sorts: Sorts) -> bool {
        self.sorts.0 & sorts.0 != 0
    }

    pub fn is_unknown(&self) -> bool {
        self.may_be(Sorts::UNKNOWN)
    }

    pub fn is_never(&self) -> bool {
        self.types().next().is_none()
    }

    pub fn may_be_nil(&self) -> bool {
        self.may_be(Sorts::NIL)
    }

    pub fn may_be_number(&self) -> bool {
        self.number.kinds.has(Kinds::NUMBER)
    }

    pub fn may_be_text(&self) -> bool {
        !self.texts.is_empty() || self.may_be(Sorts::TEXT.and(Sorts::COLOR))
    }

    /// What `type` may say.
    pub fn types(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        let all = [
            (self.may_be_nil(), "nil"),
            (self.may_be(Sorts::BOOLEAN), "boolean"),
            (self.may_be_number(), "number"),
            (self.may_be_text(), "string"),
            (!self.tables.is_empty() || self.is_unknown(), "table"),
            (!self.functions.is_empty() || self.is_unknown(), "function"),
            (self.may_be(Sorts::OBJECT), "userdata"),
        ];
        all.into_iter().filter_map(|(is_possible, name)| is_possible.then_some(name))
    }

    pub fn is_only(&self, name: &str) -> bool {
        self.types().eq([name])
    }

    pub fn is_integer(&self) -> bool {
        self.number.kinds == Kinds::INT
    }

    /// What an `if` sees, where that is sure.
    pub fn truth(&self) -> Option<bool> {
        let may_hold = self.may_be(Sorts::TRUE) || self.types().any(|name| !matches!(name, "nil" | "boolean"));
        (may_hold != self.may_be(Sorts::NIL.and(Sorts::FALSE))).then_some(may_hold)
    }

    /// Whether JavaScript might take a value for false that Lua takes for true.
    pub fn may_be_false_in_js(&self) -> bool {
        self.may_be_number() && (self.number.may_be_zero() || self.number.may_be_nan)
            || self.may_be(Sorts::TEXT)
            || self.texts.iter().any(|text| text.is_empty())
    }

    /// The number that it is, wherever it is one.
    pub fn sole_number(&self) -> Option<Value> {
        let Range { kinds, low, high, may_be_nan, may_be_minus_zero, .. } = self.number;
        match kinds {
            _ if low != high || may_be_nan || may_be_minus_zero => None,
            Kinds::INT if low.abs() < EXACT => Some(Value::Int(low as i64)),
            Kinds::FLOAT => Some(Value::Float(low + 0.0)),
            _ => None,
        }
    }

    pub fn value(&self) -> Option<Value> {
        match self.types().next().filter(|&name| self.is_only(name))? {
            "nil" => Some(Value::Nil),
            "boolean" => self.truth().map(Value::Bool),
            "number" => self.sole_number(),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&Text> {
        let is_listed = self.is_only("string") && self.sorts == Sorts::default();
        if let [text] = &self.texts[..] { is_listed.then_some(text) } else { None }
    }

    pub fn is_constant(&self) -> bool {
        self.value().is_some() || self.text().is_some()
    }

    pub fn sole_table(&self) -> Option<Site> {
        if let [site] = self.tables[..] { self.is_only("table").then_some(site) } else { None }
    }

    /// Whether a colour has an alpha, where that is sure.
    pub fn has_alpha(&self) -> Option<bool> {
        let may_have = |wanted: bool, sort: Sorts| {
            self.may_be(sort.and(Sorts::TEXT)) || self.texts.iter().any(|text| has_alpha(text) == wanted)
        };
        let is_translucent = may_have(true, Sorts::TRANSLUCENT);
        (is_translucent != (may_have(false, Sorts::OPAQUE) || self.may_be_number())).then_some(is_translucent)
    }

    /// The answer of `==`, where that is sure.
    pub fn equals(&self, other: &Self) -> Option<bool> {
        let is_open = |facts: &Self| facts.may_be(Sorts::TEXT.and(Sorts::COLOR));
        let (a, b) = (self.number, other.number);
        let may_meet = self.sorts.0 & other.sorts.0 != 0
            || self.is_unknown()
            || other.is_unknown()
            || a.low.max(b.low) <= a.high.min(b.high)
            || is_open(self) && other.may_be_text()
            || is_open(other) && self.may_be_text()
            || self.texts.iter().any(|text| other.texts.contains(text))
            || self.tables.iter().any(|site| other.tables.contains(site))
            || self.functions.iter().any(|site| other.functions.contains(site));
        if self.is_constant() && other.is_constant() { Some(may_meet) } else { (!may_meet).then_some(false) }
    }
}
