//! Tells how a chunk uses certain globals, without running it.
//!
//! One pass over each function follows what its registers may hold, along forward jumps and into closures. So
//! `local f = mix` and a later `f(1)` are a call of `mix`, and a `local step` is no global.

use std::collections::BTreeMap;

use adit_formula::internal::Op;

use crate::bytecode::{self, Instruction, Prototype, Source};
use crate::script::Known;

#[derive(Clone, Copy, Default)]
pub struct Uses {
    pub is_read: bool,
    pub is_called: bool,
    /// As in `if x`, `x or 1`, `x == nil` and `type(x) == "nil"`.
    pub is_tested: bool,
    /// It is an operand, is indexed, or goes to a function that wants data.
    pub is_data: bool,
    /// The line of an assignment. `font = font "a.ttf"` is none, since `font` must have been there.
    pub assigned_at: Option<usize>,
    /// Another global is set to it, or it is what `pcall` is to call.
    pub is_taken: bool,
    /// A function is put in some table under this name, or is passed together with the name.
    pub is_method: bool,
}

impl Uses {
    /// Those of two chunks together.
    pub fn and(self, later: Self) -> Self {
        Self {
            is_read: self.is_read || later.is_read,
            is_called: self.is_called || later.is_called,
            is_tested: self.is_tested || later.is_tested,
            is_data: self.is_data || later.is_data,
            is_taken: self.is_taken || later.is_taken,
            assigned_at: self.assigned_at.or(later.assigned_at),
            is_method: self.is_method || later.is_method,
        }
    }
}

pub struct GlobalUses {
    /// One for each name.
    pub uses: Vec<Uses>,
    /// It indexes `_G` by a computed key or passes it on, and so may define globals that it does not spell.
    pub handles_globals: bool,
}

/// `dump` is what `lua_dump` writes of a whole chunk. `wants_data` knows the global functions that would take nil or a
/// number where they are given one of the names. `None` if the dump cannot be read.
pub fn global_uses(dump: &[u8], names: &[&str], wants_data: fn(&[u8]) -> bool) -> Option<GlobalUses> {
    let mut strings = vec![Held::OtherKey];
    let chunk = bytecode::read(dump, &mut |text| {
        strings.push(match text {
            _ if let Some(name) = names.iter().position(|name| name.as_bytes() == text) => Held::Key(name),
            b"_G" => Held::KeyOfGlobals,
            b"type" => Held::KeyOfType,
            b"pcall" | b"xpcall" => Held::KeyOfCaller,
            _ if wants_data(text) => Held::KeyOfDataFunction,
            _ => return Some(0),
        });
        Some(strings.len() - 1)
    })?;
    let found = GlobalUses { uses: vec![Uses::default(); names.len()], handles_globals: false };
    let mut scan = Scan { strings, found };
    scan.function(&chunk, &[vec![Held::Globals]]);
    Some(scan.found)
}

/// What is worth following. Each number is a place among the names.
#[derive(Clone, Copy, PartialEq)]
enum Held {
    /// `_ENV` or `_G`, or a table that may lead to them.
    Globals,
    Global(usize),
    TypeOf(usize),
    ResultOf(usize),
    TableWith(usize),
    Type,
    Caller,
    DataFunction,
    // Constant strings.
    Key(usize),
    KeyOfGlobals,
    KeyOfType,
    KeyOfCaller,
    KeyOfDataFunction,
    OtherKey,
}

/// Each register that may hold something worth following, with that. There are few.
#[derive(Clone, Default)]
struct Registers(Vec<(usize, Held)>);

impl Registers {
    fn within(&self, wanted: impl Fn(usize) -> bool) -> Vec<Held> {
        self.0.iter().filter(|(register, _)| wanted(*register)).map(|&(_, held)| held).collect()
    }

    fn add(&mut self, register: usize, held: Held) {
        if !self.0.contains(&(register, held)) {
            self.0.push((register, held));
        }
    }

    fn clear(&mut self, unwanted: impl Fn(usize) -> bool) {
        self.0.retain(|(register, _)| !unwanted(*register));
    }

    fn set(&mut self, to: usize, all: Vec<Held>) {
        self.clear(|register| register == to);
        all.into_iter().for_each(|held| self.add(to, held));
    }

    fn join(&mut self, other: &Self) {
        other.0.iter().for_each(|&(register, held)| self.add(register, held));
    }
}

struct Scan {
    /// By the number that each string constant was given.
    strings: Vec<Held>,
    found: GlobalUses,
}

impl Scan {
    fn held(&self, registers: &Registers, upvalues: &[Vec<Held>], source: Source) -> Vec<Held> {
        match source {
            Source::Register(wanted) => registers.within(|register| register == wanted),
            Source::Upvalue(index) => upvalues.get(index).cloned().unwrap_or_default(),
            Source::Constant(Known::Object(string)) => vec![self.strings[string]],
            Source::Constant(_) => Vec::new(),
        }
    }

    fn function(&mut self, function: &Prototype, upvalues: &[Vec<Held>]) {
        use Instruction as I;
        let mut registers = Registers::default();
        let mut jumps = BTreeMap::<usize, Registers>::new();
        for (place, &instruction) in function.code.iter().enumerate() {
            if let Some(arriving) = jumps.remove(&place) {
                registers.join(&arriving);
            }
            let held = |scan: &Self, source| scan.held(&registers, upvalues, source);
            let follows_function = place > 0 && matches!(function.code[place - 1], I::Closure { .. });
            match instruction {
                I::Copy { to, from, .. } => registers.set(to, held(self, from)),
                I::Get { to, table, key } => {
                    let values = self.get(&held(self, table), &held(self, key));
                    registers.set(to, values);
                }
                I::Set { table, key, value } => {
                    let values = held(self, value);
                    let line = function.lines.get(place).copied().unwrap_or(0);
                    self.set(&held(self, table), &held(self, key), &values, follows_function, line);
                    if let Source::Register(table) = table {
                        values.into_iter().filter_map(in_a_table).for_each(|held| registers.add(table, held));
                    }
                }
                I::SetList { table, count, .. } => {
                    let last = count.map_or(usize::MAX, |count| table + count);
                    let values = registers.within(|register| register > table && register <= last);
                    registers.clear(|register| register > table);
                    values.into_iter().filter_map(in_a_table).for_each(|held| registers.add(table, held));
                }
                I::Test { to, from, .. } => {
                    let values = held(self, Source::Register(from));
                    self.test(&values);
                    values.into_iter().for_each(|held| registers.add(to, held));
                }
                I::Compare { op: Op::Eq, operands, .. } => self.test(&operands.map(|it| held(self, it)).concat()),
                I::Compare { operands, .. } => self.use_as_data(&operands.map(|it| held(self, it)).concat()),
                I::Apply { to, op: Op::Not, operands: [of, _] } => {
                    self.test(&held(self, of));
                    registers.set(to, Vec::new());
                }
                I::Apply { to, operands, .. } => {
                    operands.into_iter().for_each(|operand| self.use_as_data(&held(self, operand)));
                    registers.set(to, Vec::new());
                }
                I::Method { to, object, .. } => {
                    self.use_as_data(&held(self, object));
                    registers.clear(|register| register >= to);
                }
                I::Length { to, of } => {
                    self.use_as_data(&held(self, of));
                    registers.set(to, Vec::new());
                }
                I::Call { at, arguments, .. } => {
                    let last = arguments.map_or(usize::MAX, |count| at + count);
                    let arguments = registers.within(|register| register > at && register <= last);
                    let callees = held(self, Source::Register(at));
                    if callees.contains(&Held::Caller) {
                        self.take(&held(self, Source::Register(at + 1)));
                    }
                    let results = self.call(&callees, &arguments, follows_function);
                    registers.clear(|register| register >= at);
                    registers.set(at, results);
                }
                I::Closure { to, index } => {
                    // A local function may capture its own register.
                    registers.set(to, Vec::new());
                    if let Some(inner) = function.inner.get(index) {
                        let captured = inner.captures.iter().map(|&source| self.held(&registers, upvalues, source));
                        self.function(inner, &captured.collect::<Vec<_>>());
                    }
                }
                I::Jump(to) if to > place => {
                    // This jump enters a generic `for`, whose variables are not set until its end.
                    if let Some(I::CallIterator { at, .. }) = function.code.get(to) {
                        registers.clear(|register| register >= *at);
                    }
                    jumps.entry(to).or_default().join(&registers);
                }
                I::NewTable { to } => registers.set(to, Vec::new()),
                I::Clear { first, last } => registers.clear(|register| (first..=last).contains(&register)),
                I::Unsupported { first, .. } | I::Count { at: first, .. } => {
                    registers.clear(|register| register >= first)
                }
                I::CallIterator { .. } | I::Iterate { .. } | I::Jump(_) => {}
                I::SetUpvalue { .. } | I::Return { .. } | I::Close { .. } | I::Operands { .. } | I::Nothing => {}
            }
        }
    }

    fn get(&mut self, tables: &[Held], keys: &[Held]) -> Vec<Held> {
        self.use_as_data(tables);
        if !tables.contains(&Held::Globals) {
            return Vec::new();
        }
        self.found.handles_globals |= keys.is_empty();
        let value = |key: &Held| match *key {
            Held::Key(name) => {
                self.found.uses[name].is_read = true;
                Some(Held::Global(name))
            }
            Held::KeyOfGlobals => Some(Held::Globals),
            Held::KeyOfType => Some(Held::Type),
            Held::KeyOfCaller => Some(Held::Caller),
            Held::KeyOfDataFunction => Some(Held::DataFunction),
            _ => None,
        };
        keys.iter().filter_map(value).collect()
    }

    fn set(&mut self, tables: &[Held], keys: &[Held], values: &[Held], is_function: bool, line: usize) {
        self.use_as_data(tables);
        let is_global = tables.contains(&Held::Globals);
        self.found.handles_globals |= is_global && keys.is_empty();
        if is_global {
            self.take(values);
        }
        for &key in keys {
            let Held::Key(name) = key else { continue };
            let uses = &mut self.found.uses[name];
            uses.is_method |= is_function && !is_global;
            if is_global && values != [Held::ResultOf(name)] {
                uses.assigned_at.get_or_insert(line);
            }
        }
    }

    /// Returns what its first result may be.
    fn call(&mut self, callees: &[Held], arguments: &[Held], has_function: bool) -> Vec<Held> {
        let mut results = Vec::new();
        for &callee in callees {
            if let Held::Global(name) = callee {
                self.found.uses[name].is_called = true;
                results.push(Held::ResultOf(name));
            }
        }
        let is_type = callees.contains(&Held::Type);
        for &argument in arguments {
            match argument {
                Held::Global(name) | Held::TableWith(name) if is_type || callees.contains(&Held::DataFunction) => {
                    self.found.uses[name].is_data = true;
                    results.extend((is_type && argument == Held::Global(name)).then_some(Held::TypeOf(name)));
                }
                Held::Key(name) => self.found.uses[name].is_method |= has_function,
                // As in `local _ENV = setmetatable({}, { __index = _G })`.
                Held::Globals => {
                    self.found.handles_globals = true;
                    results.push(Held::Globals);
                }
                _ => {}
            }
        }
        results
    }

    fn test(&mut self, values: &[Held]) {
        for &held in values {
            if let Held::Global(name) | Held::TypeOf(name) = held {
                self.found.uses[name].is_tested = true;
            }
        }
    }

    fn take(&mut self, values: &[Held]) {
        for &held in values {
            if let Held::Global(name) = held {
                self.found.uses[name].is_taken = true;
            }
        }
    }

    fn use_as_data(&mut self, values: &[Held]) {
        for &held in values {
            if let Held::Global(name) = held {
                self.found.uses[name].is_data = true;
            }
        }
    }
}

/// What a table is, once it holds this.
fn in_a_table(held: Held) -> Option<Held> {
    match held {
        Held::Global(name) | Held::TableWith(name) => Some(Held::TableWith(name)),
        Held::Globals => Some(Held::Globals),
        _ => None,
    }
}
