//! A cart that is running.

use std::cell::RefMut;

use adit_engine::effect::Limits;
use adit_engine::error::{Error, suggest};
use adit_engine::syntax::with_lua_hint;

use crate::api;
use crate::cart::Cart;
use crate::lua::{Failure, Lua};
use crate::machine::memory::{PERSISTENT, PERSISTENT_BYTES};
use crate::machine::{Controls, Machine};

pub(crate) struct Console {
    lua: Lua,
    cart: Cart,
    limits: Limits,
    /// The frame at which `time()` is 0.
    pub first_frame: u64,
}

impl Console {
    pub fn new(cart: Cart, limits: Limits) -> Self {
        Self { lua: Lua::new(Machine::new(cart.banks.clone()), limits), cart, limits, first_frame: 0 }
    }

    /// As if it were switched off and on, which only `pmem` outlasts.
    pub fn restart(&mut self, first_frame: u64) {
        let mut fresh = Machine::new(self.cart.banks.clone());
        fresh.memory.write(PERSISTENT, self.machine().memory.part(PERSISTENT, PERSISTENT_BYTES));
        *self.machine() = fresh;
        self.first_frame = first_frame;
    }

    pub fn machine(&self) -> RefMut<'_, Machine> {
        self.lua.machine().borrow_mut()
    }

    /// The error has a line, if that is known, and no file.
    pub fn tick(&mut self, frame: u64, controls: Controls) -> Result<(), Error> {
        let must_boot = self.machine().must_boot;
        self.machine().begin_tick(frame.saturating_sub(self.first_frame), controls);
        if must_boot {
            self.machine().boot();
            let started = self.lua.start(include_str!("console.lua"), &api::entries(), &self.cart.code);
            started.map_err(|failure| self.explain(failure))?;
            self.machine().must_boot = false;
        }
        self.lua.tick().map_err(|failure| self.explain(failure))?;
        if self.machine().must_boot {
            self.first_frame = frame + 1;
        }
        Ok(())
    }

    fn explain(&self, failure: Failure) -> Error {
        let (message, line) = match failure {
            Failure::Late(line) => (self.limits.late(), line),
            Failure::OutOfMemory => (self.limits.out_of_memory(), None),
            Failure::Error(message, running_line) => {
                let place = message.strip_prefix("cart:").and_then(|rest| rest.split_once(": "));
                match place.and_then(|(line, rest)| Some((line.parse().ok()?, rest))) {
                    Some((line, rest)) => (with_hint(rest), Some(line)),
                    None => (with_hint(&message), running_line),
                }
            }
        };
        match line {
            Some(line) => with_lua_hint(Error::new(message).at_line(line, &String::from_utf8_lossy(&self.cart.code))),
            None => Error::new(message),
        }
    }
}

fn with_hint(message: &str) -> String {
    const IN_MATH: &str = "abs acos asin atan ceil cos exp floor log max min pi random sin sqrt tan";
    let missing = message.split_once("a nil value (global '").and_then(|(_, rest)| rest.strip_suffix("')"));
    let hint = match missing {
        Some(name) if IN_MATH.split(' ').any(|known| known == name) => format!("; in a cart it is math.{name}"),
        Some("bloom" | "hsl" | "image" | "pal" | "param" | "rgb" | "shade" | "text" | "tunnel") => {
            "; only adit's own scripts have it, and this is a cart".into()
        }
        Some("io" | "os" | "utf8") => "; as in TIC-80, a cart has no such library".into(),
        Some(name) if message.contains("attempt to call") => {
            let guess = suggest(name, api::words().iter().map(|word| &word.name).filter(|known| *known != name));
            if guess.ends_with('?') { guess } else { String::new() }
        }
        _ => String::new(),
    };
    format!("{message}{hint}")
}
