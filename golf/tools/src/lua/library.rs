//! What Lua and a host give a program, and what a call of each function does.

use std::collections::HashSet;
use std::sync::Arc;

use super::sorts::Sort;

const LUA_GLOBALS: &str = "_ENV _G _VERSION assert bit32 collectgarbage coroutine debug dofile error getmetatable io ipairs load \
                           loadfile math next os package pairs pcall print rawequal rawget rawlen rawset require select \
                           setmetatable string table tonumber tostring type utf8 warn xpcall";
/// Those that a host calls or sets, and does not list as its words.
const HOST_GLOBALS: &str = "H MENU TIC W frame scanline state";
/// Through these, code that is not in sight may reach a global by its name.
pub(super) const EXPOSING: [&str; 7] = ["_ENV", "_G", "debug", "dofile", "load", "loadfile", "require"];
/// With these, any operator or any call may run any function.
pub(super) const BEWITCHING: [&str; 6] = ["_ENV", "coroutine", "getmetatable", "setmetatable", "vec2", "vec3"];

const FLOAT_MATHS: &str = "acos asin atan atan2 cos cosh deg exp log log10 pow rad sin sinh sqrt tan tanh";
const OTHER_MATHS: &str = "abs ceil floor fmod max min";
const SCRIPT_DRAWING: &str = "circ circb cls elli ellib line pix print rect rectb text tri trib";

/// Each function of TIC-80 that takes only numbers, and how it reads them: `w` cuts one towards zero, `c` does that and
/// wraps it at 16, and `f` may keep its fraction.
const CART_ARGUMENTS: [(&str, &str); 22] = [
    ("circ", "wwwc"),
    ("circb", "wwwc"),
    ("clip", "wwww"),
    ("cls", "c"),
    ("elli", "wwwwc"),
    ("ellib", "wwwwc"),
    ("fft", "ff"),
    ("ffts", "ff"),
    ("line", "ffffc"),
    ("memcpy", "www"),
    ("memset", "www"),
    ("peek", "w"),
    ("peek4", "w"),
    ("pix", "wwc"),
    ("poke", "ww"),
    ("poke4", "wc"),
    ("print", "-ww"),
    ("rect", "wwwwc"),
    ("rectb", "wwwwc"),
    ("tri", "ffffffc"),
    ("trib", "ffffffc"),
    ("vbank", "w"),
];

/// Which Lua a program is written in.
#[derive(Clone)]
pub struct Dialect {
    /// For TIC-80, in Lua 5.3. Otherwise it is one of adit's scripts, in 5.4.
    pub(crate) is_cart: bool,
    globals: Arc<HashSet<String>>,
}

/// What a call of a function does.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// It gives one value, which depends on its arguments alone.
    Pure(Sort),
    Random,
    /// It gives one float, which may be another at each call.
    Clock,
    /// The spectrum, a knob or the like.
    Outside,
    /// Keys, the mouse or the date.
    Input,
    /// It gives one integer from the machine's memory.
    Peek,
    /// It reads and changes the picture, the sound or the memory.
    Machine,
    /// It reads and changes tables, and calls nothing.
    Tables,
    Unknown,
}

/// How a function reads one argument.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reading {
    Number,
    Whole,
    Color,
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

impl Dialect {
    /// `words` are the globals that its host declares.
    pub fn new(is_cart: bool, words: impl IntoIterator<Item = String>) -> Self {
        let own = LUA_GLOBALS.split(' ').chain(HOST_GLOBALS.split(' ').filter(|name| !is_cart || name.len() > 1));
        let own = own.filter(|name| !is_cart || !matches!(*name, "frame" | "state"));
        Self { is_cart, globals: Arc::new(own.map(String::from).chain(words).collect()) }
    }

    pub(super) fn has_global(&self, name: &str) -> bool {
        self.globals.contains(name)
    }

    /// A script has the members of `math` as globals too.
    pub(super) fn path_of_global(&self, name: &str) -> String {
        let is_maths = is_in(FLOAT_MATHS, name) || is_in(OTHER_MATHS, name) || is_in("pi huge random randomseed", name);
        if is_maths && !self.is_cart { format!("math.{name}") } else { name.into() }
    }

    pub(super) fn role(&self, path: &str) -> Role {
        match path.split_once('.').unwrap_or(("", path)) {
            ("math", name) if is_in(FLOAT_MATHS, name) => Role::Pure(Sort::Float),
            ("math", name) if is_in(OTHER_MATHS, name) => Role::Pure(Sort::Number),
            ("math", "random" | "randomseed") => Role::Random,
            ("", "tonumber" | "tostring" | "type") => Role::Pure(Sort::Any),
            ("string", "gsub") | ("table", "sort") => Role::Unknown,
            ("string" | "table" | "math", _) | ("", "ipairs" | "next" | "pairs" | "select") => Role::Tables,
            ("", "fft" | "ffts") => Role::Outside,
            ("", "btn" | "btnp" | "key" | "keyp" | "mouse" | "tstamp") => Role::Input,
            ("", name) if !self.is_cart => match name {
                "beat" | "ffti" | "param" | "track" => Role::Outside,
                "clamp" | "fract" | "hsl" | "mix" | "noise" | "rgb" | "sign" | "smoothstep" | "step" => {
                    Role::Pure(Sort::Any)
                }
                _ if is_in(SCRIPT_DRAWING, name) => Role::Machine,
                _ => Role::Unknown,
            },
            ("", "time") => Role::Clock,
            ("", "mget" | "peek" | "peek1" | "peek2" | "peek4") => Role::Peek,
            // `map` may be given a function.
            ("", name) if name == "print" || name != "map" && !is_in(LUA_GLOBALS, name) => Role::Machine,
            _ => Role::Unknown,
        }
    }

    /// Nothing, unless the argument's subtype makes no difference.
    pub(super) fn reading(&self, path: &str, argument: usize) -> Option<Reading> {
        if self.role(path) == Role::Pure(Sort::Float) {
            return Some(Reading::Number);
        }
        let (_, letters) = CART_ARGUMENTS.iter().find(|(name, _)| self.is_cart && *name == path)?;
        match letters.as_bytes().get(argument)? {
            b'w' => Some(Reading::Whole),
            b'c' => Some(Reading::Color),
            b'f' => Some(Reading::Number),
            _ => None,
        }
    }
}
