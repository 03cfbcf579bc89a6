//! `vec2` and `vec3`. They cannot be changed, so a vector is just its numbers, and adds no step of its own.
//!
//! This spells out the Lua host's `vectors.rs` and `vectors.lua`. A test holds them together.

use adit_formula::internal::{Kinds, Op, Value};

use crate::script::{Known, VectorFunction};
use crate::tracer::{Outcome, Stop, Tracer};
use crate::values::{Condition, NIL, Traced, Vector};

impl Tracer<'_> {
    /// One that the shader has made, or one from outside.
    pub fn plain_vector(&mut self, traced: Traced) -> Option<Vector> {
        match traced {
            Traced::Vector(index) => Some(self.vectors[index]),
            Traced::Known(Known::Object(object)) => {
                Vector::of(self.script.vector(object)?.iter().map(|&part| Traced::of(Value::Float(part))))
            }
            _ => None,
        }
    }

    /// It may also be picked from a list of vectors.
    pub fn vector(&mut self, traced: Traced) -> Outcome<Option<Vector>> {
        let Traced::Picked(listing, _) = traced else { return Ok(self.plain_vector(traced)) };
        let Some(size) = self.listings[listing].vector_size else { return Ok(None) };
        let parts = (1..=size as i64).map(|key| self.get(traced, Traced::of(Value::Int(key))));
        Ok(Vector::of(parts.collect::<Outcome<Vec<_>>>()?))
    }

    /// Of floats.
    pub fn new_vector(
        &mut self,
        size: usize,
        mut part: impl FnMut(&mut Self, usize) -> Outcome<Traced>,
    ) -> Outcome<Traced> {
        let mut vector = Vector { size, parts: [NIL; 3] };
        for index in 0..size {
            let given = part(self, index)?;
            let is_float = self.number(given)?.facts.kinds.is(Kinds::FLOAT);
            vector.parts[index] = if is_float { given } else { self.on_numbers(Op::Mul, given, ONE)? };
        }
        Ok(self.traced_vector(vector))
    }

    pub fn traced_vector(&mut self, vector: Vector) -> Traced {
        self.vectors.push(vector);
        Traced::Vector(self.vectors.len() - 1)
    }

    /// If any argument is a vector, gives the vector of what `work` makes of each part. A number is in every part.
    pub fn for_each_part(
        &mut self,
        arguments: &[Traced],
        mut work: impl FnMut(&mut Self, &[Traced]) -> Outcome<Traced>,
    ) -> Outcome<Option<Traced>> {
        if arguments.iter().all(|argument| argument.is_number()) {
            return Ok(None);
        }
        let vectors = arguments.iter().map(|&argument| self.vector(argument)).collect::<Outcome<Vec<_>>>()?;
        let Some(size) = vectors.iter().flatten().map(|vector| vector.size).max() else { return Ok(None) };
        let fits =
            |(vector, argument): (&Option<Vector>, &Traced)| vector.map_or(argument.is_number(), |it| it.size == size);
        if !vectors.iter().zip(arguments).all(fits) {
            return Err(Stop::Fails);
        }
        for &argument in arguments.iter().filter(|argument| argument.is_number()) {
            self.leave_colors_to_lua(argument)?;
        }
        let mut parts = arguments.to_vec();
        let result = self.new_vector(size, |tracer, index| {
            for (part, vector) in parts.iter_mut().zip(&vectors) {
                *part = vector.map_or(*part, |vector| vector.parts[index]);
            }
            work(tracer, &parts)
        });
        result.map(Some)
    }

    /// `v[1]`, `v.x` or `v.zyx`.
    pub fn part_of(&mut self, vector: Vector, key: Traced) -> Outcome<Traced> {
        let letters = match key {
            Traced::Known(Known::Object(text)) => self.script.letters(text).ok_or(Stop::Fails)?,
            Traced::Known(Known::Value(value)) if key.is_number() => {
                let index = value.integer().and_then(|key| usize::try_from(key).ok()?.checked_sub(1));
                return Ok(index.and_then(|index| vector.parts.get(index).copied()).unwrap_or(NIL));
            }
            Traced::Known(_) => return Ok(NIL),
            _ => return Err(Stop::Unsupported("indexes a vector by what depends on the pixel".into())),
        };
        let place =
            |letter| [b"xyz", b"rgb"].iter().find_map(|names| names[..vector.size].iter().position(|it| it == letter));
        match letters.iter().map(place).collect::<Option<Vec<_>>>().ok_or(Stop::Fails)?[..] {
            [only] => Ok(vector.parts[only]),
            ref places @ ([_, _] | [_, _, _]) => {
                self.new_vector(places.len(), |_, index| Ok(vector.parts[places[index]]))
            }
            _ => Err(Stop::Fails),
        }
    }

    pub fn vector_function(&mut self, function: VectorFunction, arguments: &[Traced]) -> Outcome<Traced> {
        let mut operand = |index: usize| self.vector(arguments.get(index).copied().unwrap_or(NIL))?.ok_or(Stop::Fails);
        match function {
            VectorFunction::Make(size) => self.made_of(size, arguments),
            VectorFunction::Dot => {
                let [a, b] = [operand(0)?, operand(1)?];
                self.dot(a, b)
            }
            VectorFunction::Cross => {
                let [a, b] = [operand(0)?, operand(1)?];
                self.new_vector(3, |tracer, index| {
                    let [next, last] = [(index + 1) % 3, (index + 2) % 3];
                    let plus = tracer.on_numbers(Op::Mul, a.parts[next], b.parts[last])?;
                    let minus = tracer.on_numbers(Op::Mul, a.parts[last], b.parts[next])?;
                    tracer.on_numbers(Op::Sub, plus, minus)
                })
            }
            VectorFunction::Length => operand(0).and_then(|vector| self.norm(vector)),
            VectorFunction::Normalize => {
                let vector = operand(0)?;
                let factor = self.norm(vector).and_then(|length| self.on_numbers(Op::Div, ONE, length))?;
                self.new_vector(vector.size, |tracer, index| tracer.on_numbers(Op::Mul, vector.parts[index], factor))
            }
        }
    }

    fn made_of(&mut self, size: usize, arguments: &[Traced]) -> Outcome<Traced> {
        let mut parts = Vec::new();
        for &argument in arguments {
            match self.vector(argument)? {
                Some(vector) => parts.extend(&vector.parts[..vector.size]),
                None if let Some(channels) = self.channels(argument) => parts.extend(channels),
                None if argument.is_number() => parts.push(self.leave_colors_to_lua(argument).map(|()| argument)?),
                None => return Err(Stop::Fails),
            }
        }
        if parts.len() != size && parts.len() != 1 {
            return Err(Stop::Fails);
        }
        self.new_vector(size, |_, index| Ok(parts[index % parts.len()]))
    }

    /// Red, green and blue, of what is a colour for all pixels.
    fn channels(&mut self, traced: Traced) -> Option<[Traced; 3]> {
        let colors = self.script.colors();
        let number = self.number(traced).ok()?;
        if !(number.is_int() && number.facts.low >= colors.start as f64 && number.facts.high < colors.end as f64) {
            return None;
        }
        let bits = self.bits(number);
        Some([16, 8, 0].map(|shift| {
            let channel = self.channel(bits, shift);
            self.traced(channel)
        }))
    }

    /// A colour is an integer, but no part of a vector.
    fn leave_colors_to_lua(&mut self, traced: Traced) -> Outcome<()> {
        let colors = self.script.colors();
        let number = self.number(traced)?;
        if !number.facts.kinds.has(Kinds::INT) || number.as_int < colors.start as f64 {
            return Ok(());
        }
        let [first, end] = [colors.start, colors.end].map(|bound| self.constant(Value::Int(bound)));
        let mut inside = self.steps.guard;
        for test in [self.compare(Op::Le, first, number), self.compare(Op::Lt, number, end)] {
            match test {
                Condition::Always(false) => return Ok(()),
                Condition::Always(true) => {}
                Condition::Within(mask) => inside = self.steps.fork(inside, mask)[0],
            }
        }
        self.fall_back(inside, "has a colour among a vector's numbers");
        Ok(())
    }

    fn dot(&mut self, a: Vector, b: Vector) -> Outcome<Traced> {
        let mut sum = self.on_numbers(Op::Mul, a.parts[0], b.parts[0])?;
        for index in 1..a.size.max(b.size) {
            let product = self.on_numbers(Op::Mul, a.parts[index], b.parts[index])?;
            sum = self.on_numbers(Op::Add, sum, product)?;
        }
        Ok(sum)
    }

    fn norm(&mut self, vector: Vector) -> Outcome<Traced> {
        let square = self.dot(vector, vector)?;
        self.on_numbers(Op::Sqrt, square, square)
    }
}

const ONE: Traced = Traced::of(Value::Float(1.0));
