//! A new name never breaks an old script.
//!
//! An old script may have a global of its own where a later release has a function, and count on it being nil at
//! first. So each function that came after the first release is withheld from the globals. As each chunk is compiled,
//! its bytecode tells how it uses those names, and a function is put in only where nil cannot have been meant.

use std::cell::{Cell, OnceCell};

use adit_shade::{Uses, global_uses};
use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, Result, Value};

use crate::mentions::without_shebang;

/// The first release's functions, in two lists that never grow. Those that must be given a function are apart.
const FIRST_FOR_FUNCTIONS: [&str; 7] = ["along", "bishop", "paint", "place", "shade", "space", "travel"];
#[rustfmt::skip]
const FIRST_FOR_DATA: [&str; 45] = [
    "beat", "blit", "canvas", "circ", "circb", "clip", "cls", "demo", "effect", "elli", "ellib", "erase", "fft", "ffti",
    "ffts", "hsl", "js", "key", "keyp", "line", "line3", "mouse", "pal", "palette", "param", "pix", "point3", "poly",
    "poly3", "polyb", "pose", "print", "project", "rect", "rectb", "require", "rgb", "sample", "size", "text", "track",
    "tri", "trib", "tube", "tunnel",
];
/// Lua's own functions that take nil for an answer.
const LUA_FOR_DATA: [&str; 4] = ["atan", "log", "tonumber", "tostring"];

/// Lua's app data. Any allocation may run a `__gc` that calls `load`, so nothing here is borrowed for a change.
struct NewNames {
    names: Vec<NewName>,
    handles_globals: Cell<bool>,
    has_looked_ahead: Cell<bool>,
}

struct NewName {
    name: &'static str,
    function: Value,
    /// By all chunks so far.
    uses: Cell<Uses>,
    /// The chunk that first assigns it.
    assigner: OnceCell<String>,
    /// A file that the script names assigns it, though that may not have been loaded.
    is_assigned_ahead: Cell<bool>,
    is_offered: Cell<bool>,
}

/// Takes the new ones among the API's names out of the globals.
pub(crate) fn withhold(lua: &Lua, api: impl Iterator<Item = &'static str>) -> Result<()> {
    let mut names = Vec::new();
    for name in api.filter(|name| !FIRST_FOR_DATA.contains(name) && !FIRST_FOR_FUNCTIONS.contains(name)) {
        names.push(NewName {
            name,
            function: lua.globals().raw_get(name)?,
            uses: Cell::default(),
            assigner: OnceCell::new(),
            is_assigned_ahead: Cell::new(false),
            is_offered: Cell::new(false),
        });
        lua.globals().raw_set(name, Value::Nil)?;
    }
    lua.set_app_data(NewNames { names, handles_globals: Cell::new(false), has_looked_ahead: Cell::new(false) });
    Ok(())
}

/// Puts in the functions that the chunks so far want, and takes out any that this one shows to be the script's own.
/// `for_each_named` visits the text of each file that the script may load later.
pub(crate) fn settle(
    lua: &Lua,
    chunk: &Function,
    sets_globals: bool,
    for_each_named: impl FnOnce(&mut dyn FnMut(&str)),
) -> Result<()> {
    let Some(new) = lua.app_data_ref::<NewNames>() else { return Ok(()) };
    new.record(chunk, sets_globals);
    if new.names.iter().any(|name| new.is_doubtful(name)) && !new.has_looked_ahead.replace(true) {
        for_each_named(&mut |source| new.look_ahead(lua, source));
    }
    let globals = lua.globals();
    for name in &new.names {
        let is_wanted = new.is_wanted(name);
        if name.is_offered.replace(is_wanted) != is_wanted {
            let [old, new] = if is_wanted { [&Value::Nil, &name.function] } else { [&name.function, &Value::Nil] };
            if globals.raw_get::<Value>(name.name)? == *old {
                globals.raw_set(name.name, new)?;
            }
        }
    }
    Ok(())
}

pub(crate) fn all(lua: &Lua) -> Vec<&'static str> {
    lua.app_data_ref::<NewNames>().map(|new| new.all()).unwrap_or_default()
}

/// Ends the message of a failed call, if the script meant our function of this name.
pub(crate) fn why_withheld(lua: &Lua, wanted: &str) -> Option<String> {
    let new = lua.app_data_ref::<NewNames>()?;
    let name = new.names.iter().find(|name| name.name == wanted && name.uses.get().is_called)?;
    let uses = name.uses.get();
    let (why, remedy) = match (uses.assigned_at, name.assigner.get()) {
        (Some(line), Some(chunk)) => (format!("assigns '{wanted}' on line {line} of {chunk}"), "rename the variable"),
        _ if name.is_offered.get() => (format!("has changed '{wanted}'"), "rename the variable"),
        _ if new.is_own(name) => (format!("defines a '{wanted}' and works on _G"), "rename that function"),
        _ => (format!("tests whether '{wanted}' is set"), "remove the test"),
    };
    Some(format!("; the script {why}, so the name is its own: to call adit's {wanted}, {remedy}"))
}

fn wants_data(name: &[u8]) -> bool {
    FIRST_FOR_DATA.iter().chain(&LUA_FOR_DATA).any(|known| known.as_bytes() == name)
}

impl NewNames {
    fn all(&self) -> Vec<&'static str> {
        self.names.iter().map(|name| name.name).collect()
    }

    fn record(&self, chunk: &Function, sets_globals: bool) {
        let Some(found) = global_uses(&chunk.dump(false), &self.all(), wants_data) else { return };
        self.handles_globals.set(self.handles_globals.get() || found.handles_globals);
        for (name, more) in self.names.iter().zip(found.uses) {
            let assigned_at = more.assigned_at.filter(|_| sets_globals);
            if assigned_at.is_some() {
                name.assigner.get_or_init(|| chunk.info().short_src.unwrap_or_default());
            }
            name.uses.set(name.uses.get().and(Uses { assigned_at, ..more }));
        }
    }

    fn look_ahead(&self, lua: &Lua, source: &str) {
        if !self.names.iter().any(|name| source.contains(name.name)) {
            return;
        }
        // A file that does not compile will say so if it is ever loaded.
        let Ok(chunk) = lua.load(without_shebang(source)).set_mode(ChunkMode::Text).into_function() else { return };
        let Some(found) = global_uses(&chunk.dump(true), &self.all(), wants_data) else { return };
        for (name, _) in self.names.iter().zip(found.uses).filter(|(_, uses)| uses.assigned_at.is_some()) {
            name.is_assigned_ahead.set(true);
        }
    }

    /// A script that works on `_G` may make a global of any table's function.
    fn is_own(&self, name: &NewName) -> bool {
        let uses = name.uses.get();
        uses.assigned_at.is_some() || uses.is_method && self.handles_globals.get()
    }

    /// To call nil is an error, so no old script calls a name that it neither defines nor tests.
    fn is_surely_wanted(&self, name: &NewName) -> bool {
        let uses = name.uses.get();
        uses.is_called && !uses.is_tested && !self.is_own(name)
    }

    /// Either `if bloom then bloom() end`, or a name that is only handed on, as in `pcall(image, "a.png")`.
    fn is_doubtful(&self, name: &NewName) -> bool {
        let Uses { is_read, is_called, is_tested, is_data, .. } = name.uses.get();
        !self.is_own(name) && if is_called { is_tested } else { is_read && !is_tested && !is_data }
    }

    fn is_wanted(&self, name: &NewName) -> bool {
        let shows_a_new_script = |other: &NewName| self.is_surely_wanted(other) && !other.is_assigned_ahead.get();
        if self.is_doubtful(name) && !name.is_assigned_ahead.get() {
            let Uses { is_taken, is_tested, .. } = name.uses.get();
            is_taken && !is_tested || self.names.iter().any(shows_a_new_script)
        } else {
            self.is_surely_wanted(name)
        }
    }
}
