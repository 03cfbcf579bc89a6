//! Reads the script's tables, and keeps those that the pixel's function makes.

use std::rc::Rc;

use adit_formula::internal::{Facts, Kinds, Op, Value};

use crate::code::Code;
use crate::listing::{Listing, Owner, Query};
use crate::maths::SMALL;
use crate::script::{Known, Object};
use crate::steps::Id;
use crate::tracer::{Outcome, Stop, Tracer};
use crate::values::{Condition, NIL, Number, Traced};

const MOST_LISTED: usize = 1 << 22;
const MOST_FIELDS: usize = 256;

/// A float with a whole value is the same key as that integer.
fn as_key(key: Known) -> Known {
    if let Known::Value(value) = key { Known::Value(value.integer().map_or(value, Value::Int)) } else { key }
}

impl Tracer<'_> {
    /// It follows no `__index`.
    pub fn get(&mut self, table: Traced, key: Traced) -> Outcome<Traced> {
        match (table, key) {
            (Traced::Known(Known::Object(object)), Traced::Known(key)) => {
                Ok(Traced::Known(self.script.get(object, key)?))
            }
            (Traced::Table(index), Traced::Known(key)) => {
                Ok(self.tables[index].fields.iter().find(|field| field.0 == as_key(key)).map_or(NIL, |field| field.1))
            }
            (Traced::Table(index), Traced::Number(key)) => self.search(index, self.numbers[key]),
            (Traced::Known(Known::Object(object)), Traced::Number(key)) => self.index(Owner::Object(object), None, key),
            (Traced::Picked(listing, row), Traced::Number(key)) => self.index(Owner::Listing(listing), Some(row), key),
            (Traced::Picked(listing, row), Traced::Known(key)) => self.ask(listing, row, Query::Key(key)),
            (Traced::Known(Known::Value(_)) | Traced::Number(_), _) => Err(Stop::Fails),
            _ => Err(Stop::Unsupported("has a table or a function as a key".into())),
        }
    }

    pub fn length(&mut self, of: Traced) -> Outcome<Traced> {
        self.refuse_metamethod(of, "__len")?;
        match of {
            Traced::Vector(index) => Ok(Traced::of(Value::Int(self.vectors[index].size as i64))),
            Traced::Known(Known::Object(object)) => Ok(Traced::Known(self.script.length(object)?)),
            Traced::Picked(listing, row) => self.ask(listing, row, Query::Length),
            Traced::Table(index) => {
                let fields = self.tables[index].fields.clone();
                let mut listed = fields.iter().filter(|field| matches!(field.0, Known::Value(Value::Int(_))));
                let count = listed.clone().count() as i64;
                let is_sequence = listed.all(|&(key, traced)| {
                    !self.may_be_nil(traced)
                        && matches!(key, Known::Value(Value::Int(key)) if (1..=count).contains(&key))
                });
                let unsupported = || Stop::Unsupported("takes the length of a table that may have holes".into());
                is_sequence.then_some(Traced::of(Value::Int(count))).ok_or_else(unsupported)
            }
            _ => Err(Stop::Fails),
        }
    }

    pub fn may_be_nil(&mut self, traced: Traced) -> bool {
        match traced {
            Traced::Mixture(it) => !self.variants(it).is_ok_and(|all| all.iter().all(|part| part.1 != NIL)),
            _ => traced == NIL,
        }
    }

    pub fn set(&mut self, table: Traced, key: Traced, mut value: Traced) -> Outcome<()> {
        let index = match table {
            Traced::Table(index) if index >= self.settled_tables => index,
            _ => return Err(Stop::Unsupported("changes a table from outside".into())),
        };
        let old = self.get(table, key)?;
        if self.tables[index].metatable != NIL && self.may_be_nil(old) {
            self.refuse_metamethod(table, "__newindex")?;
        }
        let Traced::Known(key) = key else {
            return Err(Stop::Unsupported("sets a key that depends on the pixel".into()));
        };
        let made = self.tables[index].guard;
        let guard = self.steps.guard;
        if matches!(key, Known::Value(value) if value.number().is_nan()) {
            return Err(Stop::Fails);
        } else if made != guard {
            let [_, others] = self.steps.fork(made, guard);
            value = self.mixture(made, [(guard, value), (others, old)].into_iter());
        }
        let fields = &mut self.tables[index].fields;
        fields.retain(|field| field.0 != as_key(key));
        fields.push((as_key(key), value));
        if fields.len() > MOST_FIELDS {
            Err(Stop::Unsupported("makes a large table; make it outside".into()))
        } else {
            Ok(())
        }
    }

    fn search(&mut self, table: usize, key: Number) -> Outcome<Traced> {
        let mut rest = self.steps.guard;
        let mut parts = Vec::new();
        for (candidate, traced) in self.tables[table].fields.clone() {
            let candidate = Traced::Known(candidate);
            if !candidate.is_number() {
                continue;
            }
            let candidate = self.number(candidate)?;
            match self.compare(Op::Eq, key, candidate) {
                Condition::Within(is_equal) => {
                    let [found, others] = self.steps.fork(rest, is_equal);
                    parts.push((found, traced));
                    rest = others;
                }
                Condition::Always(true) => return Ok(traced),
                Condition::Always(false) => {}
            }
        }
        Ok(self.mixture(self.steps.guard, parts.into_iter().chain([(rest, NIL)])))
    }

    fn ask(&mut self, listing: usize, row: usize, query: Query) -> Outcome<Traced> {
        let answers = self.listing(Owner::Listing(listing), query)?;
        self.pick(answers, self.numbers[row], self.steps.guard)
    }

    fn index(&mut self, owner: Owner, row: Option<usize>, key: usize) -> Outcome<Traced> {
        let listing = self.listing(owner, Query::Indices)?;
        let key = self.numbers[key];
        let guard = self.steps.guard;
        let first = self.listings[listing].first_key;
        let span = self.listings[listing].span as i64;
        let [first, last, span] = [first, first + (span - 1), span].map(|number| self.constant(Value::Int(number)));
        let mut tests = vec![self.compare(Op::Le, first, key), self.compare(Op::Le, key, last)];
        if key.facts.may_have_fraction {
            let floor = self.steps.add(Code::Float(Op::Floor), &[key.id; 2]);
            tests.push(Condition::Within(self.steps.add(Code::FloatTest(Op::Eq), &[floor, key.id])));
        }
        if tests.contains(&Condition::Always(false)) {
            return Ok(NIL);
        }
        let mut inside = guard;
        for test in tests {
            if let Condition::Within(mask) = test {
                inside = self.steps.fork(inside, mask)[0];
            }
        }
        let as_float = Number::new(self.floats(key), Facts { kinds: Kinds::FLOAT, ..key.facts }, false);
        let place = self.arithmetic(Op::Sub, if key.is_bits { key } else { as_float }, first)?;
        let mut place = Number::new(self.floats(place), Facts { kinds: Kinds::FLOAT, ..place.facts }, false);
        if let Some(row) = row {
            let start = self.arithmetic(Op::Mul, self.numbers[row], span)?;
            place = self.arithmetic(Op::Add, start, place)?;
        }
        let found = self.pick(listing, place, inside)?;
        if inside == guard {
            return Ok(found);
        }
        let [inside, outside] = self.steps.fork(guard, inside);
        Ok(self.mixture(guard, [(inside, found), (outside, NIL)].into_iter()))
    }

    fn pick(&mut self, index: usize, place: Number, guard: Id) -> Outcome<Traced> {
        let listing = self.listings[index].clone();
        let mut parts = Vec::new();
        let [numbers, kinds] = listing.columns.map(|table| self.steps.add(Code::LookUp(table), &[place.id]));
        for (number, &kind) in listing.kinds.iter().enumerate() {
            let traced = match kind {
                _ if Traced::Known(kind).is_number() => {
                    self.traced(Number::new(numbers, listing.facts, listing.is_bits))
                }
                _ if self.is_table(kind) => {
                    self.numbers.push(place);
                    Traced::Picked(index, self.numbers.len() - 1)
                }
                _ => Traced::Known(kind),
            };
            let number = self.steps.float(number as f64);
            let is_this = self.steps.add(Code::FloatTest(Op::Eq), &[kinds, number]);
            parts.push((self.steps.fork(guard, is_this)[0], traced));
        }
        Ok(self.mixture(guard, parts.into_iter()))
    }

    fn is_table(&self, known: Known) -> bool {
        matches!(known, Known::Object(object) if self.script.type_name(object) == "table")
    }

    fn listing(&mut self, owner: Owner, query: Query) -> Outcome<usize> {
        if let Some(&index) = self.listed.get(&(owner, query)) {
            return Ok(index);
        }
        let as_table =
            |&known: &Known| if let Known::Object(it) = known { self.is_table(known).then_some(it) } else { None };
        let tables: Vec<Option<Object>> = match owner {
            Owner::Object(object) => vec![Some(object)],
            Owner::Listing(index) => self.listings[index].answers.iter().map(as_table).collect(),
        };
        let mut found = Vec::new();
        let mut keys = [i64::MAX, i64::MIN];
        for (row, table) in tables.iter().enumerate().filter_map(|(row, table)| Some((row, (*table)?))) {
            let entries = match query {
                Query::Key(key) => vec![(0, self.script.get(table, key)?)],
                Query::Length => vec![(0, self.script.length(table)?)],
                Query::Indices => self.script.entries(table)?,
            };
            let is_all_there =
                matches!((query, &entries[..]), (Query::Key(_), &[(_, known)]) if Traced::Known(known) != NIL);
            if !is_all_there && !self.script.is_plain(table) {
                return Err(Stop::Unsupported("uses a metatable with what depends on the pixel".into()));
            }
            keys = entries.iter().fold(keys, |[first, last], &(key, _)| [first.min(key), last.max(key)]);
            found.extend(entries.into_iter().map(|(key, known)| (row, key, known)));
            if keys[1].saturating_sub(keys[0]).saturating_mul(tables.len() as i64) >= MOST_LISTED as i64 {
                return Err(Stop::Unsupported(format!("indexes a table whose keys span more than {MOST_LISTED}")));
            }
        }
        let [first_key, last_key] = if found.is_empty() { [0, 0] } else { keys };
        let span = (last_key - first_key) as usize + 1;
        let mut answers = vec![Known::Value(Value::Nil); span * tables.len()];
        for (row, key, known) in found {
            answers[row * span + (key - first_key) as usize] = known;
        }
        let listing = self.sorted(answers, first_key, span)?;
        self.listings.push(Rc::new(listing));
        self.listed.insert((owner, query), self.listings.len() - 1);
        Ok(self.listings.len() - 1)
    }

    fn sorted(&mut self, answers: Vec<Known>, first_key: i64, span: usize) -> Outcome<Listing> {
        let number =
            |known| if let Known::Value(it @ (Value::Int(_) | Value::Float(_))) = known { Some(it) } else { None };
        let numbers = || answers.iter().map(|&known| number(known));
        let facts = numbers().flatten().map(Facts::of).fold(Facts::NEVER, Facts::or);
        let is_bits = numbers().flatten().any(|it| matches!(it, Value::Int(_)) && it.number().abs() >= SMALL);
        if is_bits && !facts.kinds.is(Kinds::INT) {
            return Err(Stop::Unsupported("indexes a table that mixes floats with colours or huge integers".into()));
        }
        let mut kinds = Vec::new();
        let mut places = Vec::new();
        for &answer in &answers {
            let is_alike = |&kind: &Known| {
                kind == answer
                    || number(kind).and(number(answer)).is_some()
                    || self.is_table(kind) && self.is_table(answer)
            };
            let place = kinds.iter().position(is_alike).unwrap_or(kinds.len());
            if place == kinds.len() {
                kinds.push(answer);
            }
            places.push(place as f64);
            if place > MOST_FIELDS {
                return Err(Stop::Unsupported("indexes a table of too many strings or functions".into()));
            }
        }
        let stored =
            |it: Value| it.integer().filter(|_| is_bits).map_or(it.number(), |bits| f64::from_bits(bits as u64));
        self.steps.tables.extend([numbers().map(|it| it.map_or(0.0, stored)).collect(), places]);
        let columns = [2, 1].map(|back| self.steps.tables.len() - back);
        let size =
            |&known: &Known| if let Known::Object(it) = known { self.script.vector(it).map(<[_]>::len) } else { None };
        let vector_size =
            answers.first().and_then(size).filter(|&first| answers.iter().all(|it| size(it) == Some(first)));
        Ok(Listing { answers, first_key, span, kinds, columns, facts, is_bits, vector_size })
    }
}
