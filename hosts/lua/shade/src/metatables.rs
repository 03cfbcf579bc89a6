//! The script's own metatables. The trace follows `__index`, `__call` and the operators, and gives up at the others.

use adit_formula::internal::Op;

use crate::execute::Next;
use crate::script::Known;
use crate::tracer::{Outcome, Stop, Tracer};
use crate::values::{NIL, Traced};

const LONGEST_CHAIN: usize = 32;

/// An instruction's result, or the call that will give it.
pub(crate) enum Answer {
    Value(Traced),
    Call([Traced; 3]),
}

impl Answer {
    /// `slot` is that of the instruction's target.
    pub fn put(self, stack: &mut [Traced], slot: usize, next: usize) -> Next {
        match self {
            Self::Value(value) => stack[slot] = value,
            Self::Call(call) => return Next::Metamethod { slot, call },
        }
        Next::Instruction(next)
    }
}

fn event_of(op: Op) -> &'static str {
    match op {
        Op::Add => "__add",
        Op::Sub => "__sub",
        Op::Mul => "__mul",
        Op::Div => "__div",
        Op::FloorDiv => "__idiv",
        Op::Rem => "__mod",
        Op::Pow => "__pow",
        Op::Neg => "__unm",
        Op::BitAnd => "__band",
        Op::BitOr => "__bor",
        Op::BitXor => "__bxor",
        Op::Shl => "__shl",
        Op::Shr => "__shr",
        _ => "__bnot",
    }
}

impl Tracer<'_> {
    /// That of a table, or else nil.
    pub fn metatable(&mut self, of: Traced) -> Traced {
        match of {
            Traced::Table(index) => self.tables[index].metatable,
            Traced::Known(Known::Object(object)) => Traced::Known(self.script.metatable(object)),
            _ => NIL,
        }
    }

    pub fn metamethod(&mut self, of: Traced, event: &str) -> Outcome<Traced> {
        let metatable = self.metatable(of);
        if metatable == NIL {
            return Ok(NIL);
        }
        let key = Traced::Known(Known::Object(self.script.text(event.as_bytes())?));
        self.get(metatable, key).and_then(without_choice)
    }

    /// For what the trace cannot follow.
    pub fn refuse_metamethod(&mut self, of: Traced, event: &str) -> Outcome<()> {
        if self.metamethod(of, event)? == NIL { Ok(()) } else { Err(Stop::Unsupported(format!("uses {event}"))) }
    }

    pub fn set_metatable(&mut self, table: Traced, metatable: Traced) -> Outcome<Traced> {
        let is_table = matches!(metatable, Traced::Table(_))
            || matches!(metatable, Traced::Known(Known::Object(object)) if self.script.type_name(object) == "table");
        match table {
            Traced::Table(index)
                if is_table && self.tables[index].guard == self.steps.guard && self.metatable(table) == NIL =>
            {
                self.tables[index].metatable = metatable;
                self.refuse_metamethod(table, "__gc").map(|()| table)
            }
            _ => Err(Stop::Unsupported("sets the metatable of a table that it has not just made".into())),
        }
    }

    pub fn get_metatable(&mut self, of: Traced) -> Outcome<Traced> {
        match of {
            Traced::Known(Known::Object(object)) if self.script.type_name(object) == "table" => {}
            Traced::Known(Known::Object(_)) | Traced::Picked(..) | Traced::Vector(_) => {
                return Err(Stop::Unsupported("calls getmetatable".into()));
            }
            _ => {}
        }
        self.refuse_metamethod(of, "__metatable").map(|()| self.metatable(of))
    }

    /// `table[key]`.
    pub fn look_up(&mut self, mut table: Traced, key: Traced) -> Outcome<Answer> {
        for _ in 0..LONGEST_CHAIN {
            if let Some(vector) = self.vector(table)? {
                return self.part_of(vector, key).map(Answer::Value);
            }
            let found = self.get(table, key)?;
            if found != NIL && !matches!(found, Traced::Mixture(_)) {
                return Ok(Answer::Value(found));
            }
            let handler = self.metamethod(table, "__index")?;
            if handler == NIL || found != NIL && !self.may_be_nil(found) {
                return Ok(Answer::Value(found));
            }
            without_choice(found)?;
            if self.is_function(handler) {
                return Ok(Answer::Call([handler, table, key]));
            }
            table = handler;
        }
        Err(Stop::Unsupported("has a long chain of __index".into()))
    }

    /// An operator with one operand takes it twice.
    pub fn operate(&mut self, op: Op, a: Traced, b: Traced) -> Outcome<Answer> {
        if !(a.is_number() && b.is_number()) {
            for operand in [a, b] {
                if self.vector(operand)?.is_some() && !op.is_bitwise() {
                    let vector = self.for_each_part(&[a, b], |tracer, parts| tracer.on_numbers(op, parts[0], parts[1]));
                    return vector?.map(Answer::Value).ok_or(Stop::Fails);
                }
                let handler = self.metamethod(operand, event_of(op))?;
                if handler != NIL {
                    return Ok(Answer::Call([handler, a, b]));
                }
            }
        }
        self.on_numbers(op, a, b).map(Answer::Value)
    }

    fn is_function(&self, traced: Traced) -> bool {
        match traced {
            Traced::Known(Known::Object(object)) => self.script.type_name(object) == "function",
            _ => matches!(traced, Traced::Closure(_)),
        }
    }
}

fn without_choice(traced: Traced) -> Outcome<Traced> {
    match traced {
        Traced::Mixture(_) => Err(Stop::Unsupported("uses a metatable for some pixels only".into())),
        _ => Ok(traced),
    }
}
