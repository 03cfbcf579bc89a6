//! A call from Lua of one of our functions. Numbers are read from the stack itself, which halves the cost of `pix`.

use std::cell::RefCell;
use std::ffi::c_int;

use super::ffi::{self, FLOAT_TAG, INTEGER_TAG, Slot, State};
use super::state::shared;
use crate::machine::{Machine, whole};

pub(crate) enum Returned {
    Nothing,
    Integer(i64),
    Float(f64),
    Boolean(bool),
    Mouse { at: [i32; 2], buttons: [bool; 3], scroll: [i32; 2] },
}

pub(crate) enum Refusal {
    /// There are too many arguments, or too few.
    Count,
    Because(&'static str),
    /// A callback has failed, and its error is on the stack.
    Callback,
}

pub(crate) type Outcome = Result<Returned, Refusal>;

pub(crate) trait Function {
    const NAME: &str;
    const PARAMETERS: &str;
    /// Whether the first argument is made a string, as by `tostring`.
    const TAKES_TEXT: bool;

    fn run(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome;
}

/// A function, as Lua calls it.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(super) name: &'static str,
    pub(super) enter: ffi::CFunction,
}

impl Entry {
    pub const fn of<F: Function>() -> Self {
        Self { name: F::NAME, enter: enter::<F> }
    }
}

/// No method allocates in Lua, so none raises an error or runs a finaliser. Indices count from 0.
pub(crate) struct Arguments<'a> {
    state: *mut State,
    slots: &'a [Slot],
}

impl Arguments<'_> {
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.slots.len()
    }

    /// What is no number counts as 0, unless it is a string that spells one.
    #[inline(always)]
    pub fn number(&self, index: usize) -> f64 {
        match self.slots.get(index) {
            Some(&Slot { bits, tag: FLOAT_TAG }) => f64::from_bits(bits as u64),
            Some(&Slot { bits, tag: INTEGER_TAG }) => bits as f64,
            // SAFETY: the index is on the stack.
            Some(_) => unsafe { ffi::lua_tonumberx(self.state, index as c_int + 1, std::ptr::null_mut()) },
            None => 0.0,
        }
    }

    #[inline(always)]
    pub fn whole(&self, index: usize) -> i32 {
        match self.integer(index) {
            Some(integer) => integer.try_into().unwrap_or(i32::MIN),
            None => whole(self.number(index)),
        }
    }

    /// Unless it is of another type, as 1.0 is.
    #[inline(always)]
    pub fn integer(&self, index: usize) -> Option<i64> {
        self.slots.get(index).filter(|slot| slot.tag == INTEGER_TAG).map(|slot| slot.bits)
    }

    /// A number with a fraction counts as 0.
    pub fn exact(&self, index: usize) -> i64 {
        // SAFETY: the index is on the stack.
        let read = |at| unsafe { ffi::lua_tointegerx(self.state, at, std::ptr::null_mut()) };
        self.place(index).map_or(0, read)
    }

    pub fn is_true(&self, index: usize) -> bool {
        // SAFETY: the index is on the stack.
        self.place(index).is_some_and(|at| unsafe { ffi::lua_toboolean(self.state, at) } != 0)
    }

    pub fn is_float(&self, index: usize) -> bool {
        self.slots.get(index).is_some_and(|slot| slot.tag == FLOAT_TAG)
    }

    pub fn boolean(&self, index: usize) -> Option<bool> {
        self.place_of(ffi::BOOLEAN, index).map(|_| self.is_true(index))
    }

    pub fn string(&self, index: usize) -> Option<&[u8]> {
        // SAFETY: it is a string, and an argument stays for the whole call.
        self.place_of(ffi::STRING, index).map(|at| unsafe { ffi::string_at(self.state, at) })
    }

    /// The numbers that a table starts with.
    pub fn list(&self, index: usize) -> Option<impl Iterator<Item = i32>> {
        let at = self.place_of(ffi::TABLE, index)?;
        // SAFETY: it is a table, and a C function has room for 20 more values.
        let item = move |key| unsafe {
            let mut is_number = 0;
            ffi::lua_rawgeti(self.state, at, key);
            let number = ffi::lua_tonumberx(self.state, -1, &mut is_number);
            ffi::lua_settop(self.state, -2);
            (is_number != 0).then(|| whole(number))
        };
        Some((1..).map_while(item))
    }

    /// A function of three numbers that gives three. It takes the arguments, since a call may move the stack.
    pub fn into_callback(self, index: usize) -> Option<impl FnMut([i32; 3]) -> Result<[i32; 3], Refusal>> {
        let at = self.place_of(ffi::FUNCTION, index)?;
        let state = self.state;
        // SAFETY: a C function has room for 20 more values, and the call is protected.
        Some(move |given: [i32; 3]| unsafe {
            ffi::lua_pushvalue(state, at);
            given.into_iter().for_each(|number| ffi::lua_pushinteger(state, number.into()));
            if ffi::lua_pcallk(state, 3, 3, 0, 0, 0) != 0 {
                return Err(Refusal::Callback);
            }
            let results = [-3, -2, -1].map(|at| whole(ffi::lua_tonumberx(state, at, std::ptr::null_mut())));
            ffi::lua_settop(state, -4);
            Ok(results)
        })
    }

    fn place(&self, index: usize) -> Option<c_int> {
        (index < self.count()).then_some(index as c_int + 1)
    }

    fn place_of(&self, kind: c_int, index: usize) -> Option<c_int> {
        // SAFETY: the index is on the stack.
        self.place(index).filter(|&at| unsafe { ffi::lua_type(self.state, at) } == kind)
    }
}

unsafe extern "C-unwind" fn enter<F: Function>(state: *mut State) -> c_int {
    // SAFETY: Lua calls this. The arguments lie between the function and the top, above which there is room for 20
    // values. `run` has returned by the time that an error is raised.
    unsafe {
        let count = || (*state).top.cast_const().offset_from_unsigned(*(*state).call) - 1;
        if F::TAKES_TEXT && count() > 0 {
            ffi::luaL_tolstring(state, 1, std::ptr::null_mut());
            ffi::lua_copy(state, -1, 1);
            ffi::lua_settop(state, -2);
        }
        let slots = std::slice::from_raw_parts((*(*state).call).add(1), count());
        let push = |bits, tag| {
            (*state).top.write(Slot { bits, tag });
            (*state).top = (*state).top.add(1);
        };
        match F::run(&shared(state).machine, Arguments { state, slots }) {
            Ok(Returned::Nothing) => return 0,
            Ok(Returned::Integer(integer)) => push(integer, INTEGER_TAG),
            Ok(Returned::Float(float)) => push(float.to_bits() as i64, FLOAT_TAG),
            Ok(Returned::Boolean(truth)) => ffi::lua_pushboolean(state, truth.into()),
            Ok(Returned::Mouse { at, buttons, scroll }) => {
                at.into_iter().for_each(|place| push(place.into(), INTEGER_TAG));
                buttons.into_iter().for_each(|is_down| ffi::lua_pushboolean(state, is_down.into()));
                scroll.into_iter().for_each(|steps| push(steps.into(), INTEGER_TAG));
                return 7;
            }
            Err(Refusal::Count) => raise(state, &["wrong number of arguments: it is ", F::NAME, F::PARAMETERS]),
            Err(Refusal::Because(why)) => raise(state, &[F::NAME, ": ", why]),
            Err(Refusal::Callback) => ffi::lua_error(state),
        }
        1
    }
}

/// # Safety
/// `state` runs a C function that has nothing to drop.
#[cold]
unsafe fn raise(state: *mut State, parts: &[&str; 3]) -> ! {
    // SAFETY: the caller says so.
    unsafe {
        ffi::luaL_where(state, 1);
        parts.iter().for_each(|part| ffi::push_string(state, part.as_bytes()));
        ffi::lua_concat(state, 4);
        ffi::lua_error(state)
    }
}
