//! The functions that a cart calls. Each file declares its own, with their help, and only converts the arguments.
//!
//! As in TIC-80, the number of arguments matters: `pix(x, y, nil)` draws, and a default applies only to an argument
//! that is left out together with its partner.

use adit_engine::effect::{Word, WordPlace};

use crate::lua::{Arguments, Entry, Refusal};

struct Declaration {
    entry: Entry,
    signature: &'static str,
    /// Those with none are for `console.lua` alone.
    help: &'static str,
}

/// `text` after a name makes the first argument a string.
macro_rules! declare {
    ($($name:ident $($text:ident)? $parameters:literal $help:literal,)*) => {
        pub(super) const DECLARATIONS: &[super::Declaration] = &[$({
            struct Declared;
            impl crate::lua::Function for Declared {
                const NAME: &str = stringify!($name);
                const PARAMETERS: &str = $parameters;
                const TAKES_TEXT: bool = !stringify!($($text)?).is_empty();

                #[inline(always)]
                fn run(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
                    $name(machine, arguments)
                }
            }
            let signature = concat!(stringify!($name), $parameters);
            super::Declaration { entry: crate::lua::Entry::of::<Declared>(), signature, help: $help }
        }),*];
    };
}

mod input;
mod memory;
mod shapes;
mod sound;
mod sprites;
mod system;

const CALLBACKS: [(&str, &str); 5] = [
    ("TIC()", "Define it: it is called 60 times a second."),
    ("BOOT()", "Define it: it is called once, before the first TIC."),
    ("BDR(row)", "Define it: it is called before each of 144 rows is shown. The picture is rows 4 to 139."),
    ("SCN(row)", "Define it: it is called before each of the picture's 136 rows is shown."),
    ("OVR()", "Define it: it is called after TIC, and draws on a cleared video bank 1."),
];
const MATH: [(&str, &str); 17] = [
    ("abs(x)", "Returns x without its sign."),
    ("atan(y, x?)", "Returns the angle of a point, from -pi to pi."),
    ("atan2(y, x)", "The same as atan."),
    ("ceil(x)", "Rounds up, to an integer."),
    ("cos(angle)", "Returns the cosine. A whole turn is 2 * pi."),
    ("exp(x)", "Returns e to the power of x."),
    ("floor(x)", "Rounds down, to an integer. x//1 is shorter, and stays a float."),
    ("log(x, base?)", "Returns the logarithm, to the base e by default."),
    ("max(x, ...)", "Returns the largest."),
    ("min(x, ...)", "Returns the smallest."),
    ("pi", "Half a turn."),
    ("pow(x, y)", "The same as x^y."),
    ("random(low?, high?)", "Returns a fraction from 0 to 1, or an integer from low, or 1, to high."),
    ("randomseed(x)", "Starts the random numbers again, from this seed."),
    ("sin(angle)", "Returns the sine. A whole turn is 2 * pi."),
    ("sqrt(x)", "Returns the square root. x^.5 is shorter."),
    ("tan(angle)", "Returns the tangent."),
];

fn declarations() -> impl Iterator<Item = &'static Declaration> {
    let files = [
        input::DECLARATIONS,
        memory::DECLARATIONS,
        shapes::DECLARATIONS,
        sound::DECLARATIONS,
        sprites::DECLARATIONS,
        system::DECLARATIONS,
    ];
    files.into_iter().flatten()
}

pub(crate) fn entries() -> Vec<Entry> {
    declarations().map(|declaration| declaration.entry).collect()
}

pub(crate) fn words() -> Vec<Word> {
    let functions = declarations().filter(|it| !it.help.is_empty()).map(|it| (it.signature, it.help));
    let globals = functions.chain(CALLBACKS).chain([("math", "Lua's maths, as in math.sin.")]);
    let members = MATH.map(|(signature, help)| Word::new(signature, help, WordPlace::Member));
    globals.map(|(signature, help)| Word::new(signature, help, WordPlace::Anywhere)).chain(members).collect()
}

impl Arguments<'_> {
    #[inline(always)]
    fn need(&self, counts: impl std::ops::RangeBounds<usize>) -> Result<(), Refusal> {
        if counts.contains(&self.count()) { Ok(()) } else { Err(Refusal::Count) }
    }

    #[inline(always)]
    fn wholes<const N: usize>(&self, first: usize) -> [i32; N] {
        let mut wholes = [0; N];
        for (index, whole) in wholes.iter_mut().enumerate() {
            *whole = self.whole(first + index);
        }
        wholes
    }

    /// All the arguments, if there are so many.
    #[inline(always)]
    fn exactly<const N: usize>(&self) -> Result<[i32; N], Refusal> {
        self.need(N..=N)?;
        Ok(self.wholes(0))
    }

    /// Unless all of them are given, none counts.
    fn wholes_or<const N: usize>(&self, first: usize, defaults: [i32; N]) -> [i32; N] {
        if self.count() >= first + N { self.wholes(first) } else { defaults }
    }

    fn whole_or(&self, index: usize, default: i32) -> i32 {
        self.wholes_or(index, [default])[0]
    }

    /// With the precision that TIC-80 gives it.
    #[inline(always)]
    fn point(&self, first: usize) -> [f32; 2] {
        [self.number(first) as f32, self.number(first + 1) as f32]
    }
}
