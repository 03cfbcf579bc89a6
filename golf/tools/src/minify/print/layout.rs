//! All the ways to write a program, in a form that prints quickly.
//!
//! A part has one or more forms, and a form is a row of pieces, some of which are other parts. So a choice of one form
//! for each part, and of a name for each variable, gives a text. Brackets, spaces and semicolons are added as it prints.

use super::writer::Writer;
use crate::minify::syntax::Id;

/// How tightly an expression holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(in crate::minify) enum Level {
    Sequence,
    Assignment,
    Conditional,
    Nullish,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Relation,
    Shift,
    Sum,
    Product,
    Power,
    Unary,
    Postfix,
    /// What a `.` or a `(` would run into: a number, `new A` or `a?.b`.
    Open,
    Primary,
}

/// What an expression may not start with in some places, since it would be read as a statement.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(in crate::minify) enum Opening {
    Plain,
    Keyword,
    Brace,
}

#[derive(Clone)]
pub(in crate::minify) enum Piece {
    Text(Vec<u8>),
    Name(Id),
    /// A key and its colon, unless this variable, which follows, has that name.
    Key(Vec<u8>, Id),
    /// In brackets if its form's level is lower than this.
    Part(usize, Level),
    /// What follows gets brackets if it has this opening, or a later one.
    Guard(Opening),
    /// The end of a statement.
    End,
}

impl From<&str> for Piece {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

#[derive(Clone)]
pub(in crate::minify) struct Form {
    /// Forms of one style are often best chosen together.
    pub style: &'static str,
    pub level: Level,
    pub opening: Opening,
    pub pieces: Vec<Piece>,
}

pub(in crate::minify) struct Layout {
    /// The first is the program.
    pub parts: Vec<Vec<Form>>,
}

/// Puts a part that has one form into the forms that use it, and joins texts.
struct Flattener<'a> {
    old: &'a [Vec<Form>],
    uses: Vec<usize>,
    new_places: Vec<Option<usize>>,
    parts: Vec<Vec<Form>>,
}

impl Layout {
    pub(super) fn new(parts: &[Vec<Form>], root: usize) -> Self {
        let mut uses = vec![0; parts.len()];
        for piece in parts.iter().flatten().flat_map(|form| &form.pieces) {
            if let Piece::Part(part, _) = piece {
                uses[*part] += 1;
            }
        }
        let mut flattener = Flattener { old: parts, uses, new_places: vec![None; parts.len()], parts: Vec::new() };
        flattener.kept(root);
        Self { parts: flattener.parts }
    }

    pub fn print<'a>(&self, choices: &[u8], name: impl Fn(Id) -> &'a [u8], into: &mut Vec<u8>) {
        let mut writer = Writer::new(into);
        let mut pieces = self.parts[0][usize::from(choices[0])].pieces.iter();
        // It runs on threads with small stacks.
        let mut waiting = Vec::new();
        loop {
            match pieces.next() {
                Some(Piece::Text(text)) => writer.write(text),
                Some(Piece::Name(variable)) => writer.write(name(*variable)),
                Some(Piece::Key(key, variable)) if key[..key.len() - 1] != *name(*variable) => writer.write(key),
                Some(Piece::Key(..)) => {}
                Some(Piece::Guard(opening)) => writer.guard = Some(*opening),
                Some(Piece::End) => writer.owes_semicolon = true,
                Some(&Piece::Part(part, least)) => {
                    let form = &self.parts[part][usize::from(choices[part])];
                    let has_brackets = form.level < least || writer.guard.is_some_and(|guard| form.opening >= guard);
                    if has_brackets {
                        writer.write(b"(");
                    }
                    waiting.push((std::mem::replace(&mut pieces, form.pieces.iter()), has_brackets));
                }
                None => {
                    let Some((outer, has_brackets)) = waiting.pop() else { return };
                    if has_brackets {
                        writer.write(b")");
                    }
                    pieces = outer;
                }
            }
        }
    }
}

impl Flattener<'_> {
    fn kept(&mut self, part: usize) -> usize {
        if let Some(place) = self.new_places[part] {
            return place;
        }
        let place = self.parts.len();
        self.new_places[part] = Some(place);
        self.parts.push(Vec::new());
        for &Form { style, level, opening, ref pieces } in &self.old[part] {
            let mut flat = Vec::new();
            pieces.iter().for_each(|piece| self.add(piece, &mut flat));
            self.parts[place].push(Form { style, level, opening, pieces: flat });
        }
        place
    }

    fn add(&mut self, piece: &Piece, flat: &mut Vec<Piece>) {
        let &Piece::Part(part, least) = piece else { return push(piece.clone(), flat) };
        match &self.old[part][..] {
            [form]
                if form.opening == Opening::Plain
                    && (self.uses[part] == 1 || matches!(form.pieces[..], [Piece::Name(_)])) =>
            {
                let brackets = if form.level < least { ["(", ")"] } else { ["", ""] };
                push(brackets[0].into(), flat);
                form.pieces.iter().for_each(|piece| self.add(piece, flat));
                push(brackets[1].into(), flat);
            }
            _ => flat.push(Piece::Part(self.kept(part), least)),
        }
    }
}

fn push(piece: Piece, flat: &mut Vec<Piece>) {
    match (&piece, &mut flat[..]) {
        (Piece::Text(text), _) if text.is_empty() => {}
        (Piece::Text(_) | Piece::Name(_), [.., Piece::Guard(_)]) => {
            flat.pop();
            push(piece, flat);
        }
        (Piece::Text(text), [.., Piece::Text(before)]) => Writer::new(before).write(text),
        _ => flat.push(piece),
    }
}
