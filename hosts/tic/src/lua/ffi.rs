//! The part of Lua's C API that we use, by the names that `build.rs` gives it.

use std::ffi::{c_char, c_int, c_void};

pub const OUT_OF_MEMORY: c_int = 4;
pub const BOOLEAN: c_int = 1;
pub const STRING: c_int = 4;
pub const TABLE: c_int = 5;
pub const FUNCTION: c_int = 6;
pub const REGISTRY: c_int = -1_001_000;
/// Their key in the registry.
pub const GLOBALS: i64 = 2;
pub const HOOK_BY_COUNT: c_int = 1 << 3;

/// The tags of a [`Slot`]. `settings.h` checks these, and the layouts below.
pub const FLOAT_TAG: c_int = 3;
pub const INTEGER_TAG: c_int = 19;

/// A `TValue`.
#[repr(C)]
pub struct Slot {
    pub bits: i64,
    pub tag: c_int,
}

/// The start of a `lua_State`.
#[repr(C)]
pub struct State {
    next: usize,
    flags: [u16; 3],
    pub top: *mut Slot,
    global: usize,
    /// A `CallInfo`, which starts with the function's slot.
    pub call: *const *const Slot,
}

/// A `lua_Debug`.
#[repr(C)]
pub struct Debug {
    event: c_int,
    names: [*const c_char; 3],
    pub source: *const c_char,
    pub line: c_int,
    rest: [usize; 24],
}

pub type CFunction = unsafe extern "C-unwind" fn(*mut State) -> c_int;
type Hook = unsafe extern "C-unwind" fn(*mut State, *mut Debug);
type Allocator = unsafe extern "C" fn(*mut c_void, *mut u8, usize, usize) -> *mut u8;

macro_rules! renamed {
    ($(fn $name:ident($($parameter:ident: $type:ty),*) $(-> $result:ty)?;)*) => {
        #[allow(non_snake_case)]
        unsafe extern "C-unwind" {
            $(#[link_name = concat!("tic_", stringify!($name))] pub fn $name($($parameter: $type),*) $(-> $result)?;)*
        }
    };
}

renamed! {
    fn lua_newstate(allocator: Allocator, data: *mut c_void) -> *mut State;
    fn lua_close(state: *mut State);
    fn lua_settop(state: *mut State, index: c_int);
    fn lua_copy(state: *mut State, from: c_int, to: c_int);
    fn lua_type(state: *mut State, index: c_int) -> c_int;
    fn lua_tonumberx(state: *mut State, index: c_int, is_number: *mut c_int) -> f64;
    fn lua_tointegerx(state: *mut State, index: c_int, is_integer: *mut c_int) -> i64;
    fn lua_toboolean(state: *mut State, index: c_int) -> c_int;
    fn lua_tolstring(state: *mut State, index: c_int, length: *mut usize) -> *const u8;
    fn lua_touserdata(state: *mut State, index: c_int) -> *mut c_void;
    fn lua_pushvalue(state: *mut State, index: c_int);
    fn lua_pushinteger(state: *mut State, value: i64);
    fn lua_pushboolean(state: *mut State, value: c_int);
    fn lua_pushlstring(state: *mut State, bytes: *const u8, length: usize) -> *const u8;
    fn lua_pushcclosure(state: *mut State, function: CFunction, upvalues: c_int);
    fn lua_pushlightuserdata(state: *mut State, pointer: *const c_void);
    fn lua_createtable(state: *mut State, items: c_int, fields: c_int);
    fn lua_rawgeti(state: *mut State, index: c_int, key: i64) -> c_int;
    fn lua_rawseti(state: *mut State, index: c_int, key: i64);
    fn lua_rawset(state: *mut State, index: c_int);
    fn lua_concat(state: *mut State, count: c_int);
    fn lua_callk(state: *mut State, arguments: c_int, results: c_int, context: isize, resume: usize);
    fn lua_pcallk(
        state: *mut State, arguments: c_int, results: c_int, handler: c_int, context: isize, resume: usize
    ) -> c_int;
    fn lua_error(state: *mut State) -> !;
    fn lua_sethook(state: *mut State, hook: Hook, mask: c_int, count: c_int);
    fn lua_getstack(state: *mut State, level: c_int, info: *mut Debug) -> c_int;
    fn lua_getinfo(state: *mut State, what: *const c_char, info: *mut Debug) -> c_int;
    fn luaL_where(state: *mut State, level: c_int);
    fn luaL_tolstring(state: *mut State, index: c_int, length: *mut usize) -> *const u8;
    fn luaL_requiref(state: *mut State, name: *const c_char, open: CFunction, is_global: c_int);
    fn luaL_loadbufferx(
        state: *mut State, text: *const u8, length: usize, name: *const c_char, mode: *const c_char
    ) -> c_int;
    fn luaopen_base(state: *mut State) -> c_int;
    fn luaopen_coroutine(state: *mut State) -> c_int;
    fn luaopen_table(state: *mut State) -> c_int;
    fn luaopen_string(state: *mut State) -> c_int;
    fn luaopen_math(state: *mut State) -> c_int;
    fn luaopen_debug(state: *mut State) -> c_int;
}

/// # Safety
/// The value at `index` is a string, and stays on the stack while the bytes are held.
pub unsafe fn string_at<'a>(state: *mut State, index: c_int) -> &'a [u8] {
    let mut length = 0;
    // SAFETY: the caller says so. A string needs no conversion, so nothing is allocated.
    unsafe { std::slice::from_raw_parts(lua_tolstring(state, index, &mut length), length) }
}

/// # Safety
/// The stack has room, and the caller may be left by an error.
pub unsafe fn push_string(state: *mut State, bytes: &[u8]) {
    // SAFETY: the caller says so.
    unsafe { lua_pushlstring(state, bytes.as_ptr(), bytes.len()) };
}
