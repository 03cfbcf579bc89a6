//! One Lua state, within limits of time and memory. It holds one function, which is called for each tick.

use std::alloc::{self, Layout};
use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_int, c_void};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};

use adit_engine::effect::Limits;
use adit_system::{Interrupt, Watchdog};

use super::call::Entry;
use super::ffi::{self, State};
use crate::machine::Machine;

/// As `console.lua` names it.
const CART_CHUNK: &CStr = c"=cart";
const DEEPEST: c_int = 64;
/// Where the handler of errors and the function for a tick lie on the stack.
const HANDLER: c_int = 1;
const TICK: c_int = 2;

pub(crate) enum Failure {
    /// With the innermost line of the cart that was running.
    Error(String, Option<usize>),
    Late(Option<usize>),
    OutOfMemory,
}

/// What every coroutine of a state points to.
#[repr(C)]
pub(super) struct Shared {
    /// `settings.h` needs it first.
    random: Cell<u64>,
    pub machine: RefCell<Machine>,
    main: AtomicPtr<State>,
    memory_left: Cell<usize>,
    is_late: Cell<bool>,
    failed_line: Cell<Option<usize>>,
}

struct Program<'a> {
    text: &'a str,
    functions: &'a [Entry],
    code: &'a [u8],
}

pub(crate) struct Lua {
    /// Never freed, nor is the last state closed: that would run finalisers, which may not end.
    shared: &'static Shared,
    watchdog: Watchdog,
}

impl Lua {
    pub fn new(machine: Machine, limits: Limits) -> Self {
        let shared: &Shared = Box::leak(Box::new(Shared {
            random: Cell::new(0),
            machine: machine.into(),
            main: AtomicPtr::default(),
            memory_left: limits.memory.into(),
            is_late: false.into(),
            failed_line: None.into(),
        }));
        let interrupt = Interrupt::of_this_thread(set_hook, (&raw const shared.main).cast());
        // SAFETY: `main` lives for ever, and is null or a live state.
        Self { shared, watchdog: unsafe { Watchdog::start(limits.timeout, interrupt) } }
    }

    pub fn machine(&self) -> &RefCell<Machine> {
        &self.shared.machine
    }

    /// Runs `text` in a fresh state, with a table of the functions and with `code`. It returns the one for a tick.
    pub fn start(&mut self, text: &str, functions: &[Entry], code: &[u8]) -> Result<(), Failure> {
        const FIRST_RANDOM: u64 = 0x6164_6974;
        let _armed = self.watchdog.arm();
        let program = Program { text, functions, code };
        let data = std::ptr::from_ref(self.shared).cast_mut().cast();
        // SAFETY: the watchdog no longer sees the old state when that is closed. A new state has room for a pointer
        // before it, and for these values, of which none is allocated. `program` outlives the call.
        unsafe {
            let old = self.shared.main.swap(null_mut(), Ordering::SeqCst);
            if !old.is_null() {
                ffi::lua_close(old);
            }
            self.shared.random.set(FIRST_RANDOM);
            let state = ffi::lua_newstate(reallocate, data);
            if state.is_null() {
                return Err(Failure::OutOfMemory);
            }
            state.cast::<*mut c_void>().sub(1).write(data);
            self.shared.main.store(state, Ordering::SeqCst);
            ffi::lua_pushcclosure(state, note_line, 0);
            ffi::lua_pushcclosure(state, run_program, 0);
            ffi::lua_pushlightuserdata(state, (&raw const program).cast());
            self.outcome(state, ffi::lua_pcallk(state, 1, 1, HANDLER, 0, 0))
        }
    }

    pub fn tick(&mut self) -> Result<(), Failure> {
        let state = self.shared.main.load(Ordering::SeqCst);
        if state.is_null() {
            return Ok(());
        }
        let _armed = self.watchdog.arm();
        // SAFETY: `start` has left the handler and one more value on the stack, and the call is protected.
        unsafe {
            ffi::lua_settop(state, TICK);
            ffi::lua_pushvalue(state, TICK);
            self.outcome(state, ffi::lua_pcallk(state, 0, 0, HANDLER, 0, 0))
        }
    }

    /// # Safety
    /// A protected call in `state` has just ended with this status.
    unsafe fn outcome(&self, state: *mut State, status: c_int) -> Result<(), Failure> {
        let line = self.shared.failed_line.take();
        match status {
            0 => Ok(()),
            _ if self.shared.is_late.get() => Err(Failure::Late(line)),
            ffi::OUT_OF_MEMORY => Err(Failure::OutOfMemory),
            // SAFETY: the error is on top.
            _ => Err(Failure::Error(unsafe { message(state) }, line)),
        }
    }
}

/// # Safety
/// The stack of `state` is not empty.
unsafe fn message(state: *mut State) -> String {
    // SAFETY: the caller says so, and the bytes are copied at once.
    unsafe {
        match ffi::lua_type(state, -1) {
            ffi::STRING => String::from_utf8_lossy(ffi::string_at(state, -1)).into(),
            _ => "error() was given something other than a message".into(),
        }
    }
}

/// # Safety
/// `state` was made by [`Lua::start`], or is a coroutine of such a state.
#[inline(always)]
pub(super) unsafe fn shared(state: *mut State) -> &'static Shared {
    // SAFETY: the caller says so. Lua copies the pointer to each coroutine.
    unsafe { state.cast::<&Shared>().sub(1).read() }
}

unsafe extern "C-unwind" fn run_program(state: *mut State) -> c_int {
    const LIBRARIES: [(&CStr, ffi::CFunction); 6] = [
        (c"_G", ffi::luaopen_base),
        (c"coroutine", ffi::luaopen_coroutine),
        (c"table", ffi::luaopen_table),
        (c"string", ffi::luaopen_string),
        (c"math", ffi::luaopen_math),
        (c"debug", ffi::luaopen_debug),
    ];
    // SAFETY: `start` calls this with a `Program`. It has nothing to drop, and pushes fewer than 20 values.
    unsafe {
        let Program { text, functions, code } = *ffi::lua_touserdata(state, 1).cast::<Program>();
        // In a roomy table, a global is found at the first try.
        ffi::lua_createtable(state, 0, 2048);
        ffi::lua_rawseti(state, ffi::REGISTRY, ffi::GLOBALS);
        for &(name, open) in &LIBRARIES {
            ffi::luaL_requiref(state, name.as_ptr(), open, 1);
        }
        if ffi::luaL_loadbufferx(state, text.as_ptr(), text.len(), c"=console".as_ptr(), c"t".as_ptr()) != 0 {
            ffi::lua_error(state);
        }
        ffi::lua_createtable(state, 0, functions.len() as c_int);
        for function in functions {
            ffi::push_string(state, function.name.as_bytes());
            ffi::lua_pushcclosure(state, function.enter, 0);
            ffi::lua_rawset(state, -3);
        }
        ffi::push_string(state, code);
        ffi::lua_callk(state, 2, 1, 0, 0);
    }
    1
}

/// Hands an error on as it is.
unsafe extern "C-unwind" fn note_line(state: *mut State) -> c_int {
    // SAFETY: Lua calls this. `Debug` is plain data, and `lua_getinfo` points its `source` at a live string.
    unsafe {
        let mut info: ffi::Debug = std::mem::zeroed();
        for level in 0..DEEPEST {
            let is_found = ffi::lua_getstack(state, level, &mut info) != 0
                && ffi::lua_getinfo(state, c"Sl".as_ptr(), &mut info) != 0;
            if is_found && CStr::from_ptr(info.source) == CART_CHUNK {
                shared(state).failed_line.set(info.line.try_into().ok());
                break;
            }
        }
    }
    1
}

/// # Safety
/// `main` is that of a [`Shared`] whose thread stands still.
unsafe fn set_hook(main: *const ()) {
    /// It comes again at each instruction, so `pcall` cannot swallow it.
    unsafe extern "C-unwind" fn stop(state: *mut State, _: *mut ffi::Debug) {
        // SAFETY: Lua calls this, and a count hook may raise an error.
        unsafe {
            shared(state).is_late.set(true);
            ffi::lua_pushboolean(state, 0);
            ffi::lua_error(state)
        }
    }
    // SAFETY: the caller says so.
    unsafe {
        let state = (*main.cast::<AtomicPtr<State>>()).load(Ordering::SeqCst);
        if !state.is_null() {
            ffi::lua_sethook(state, stop, ffi::HOOK_BY_COUNT, 1);
        }
    }
}

unsafe extern "C" fn reallocate(shared: *mut c_void, block: *mut u8, old_size: usize, size: usize) -> *mut u8 {
    // For a new block, Lua passes its type in place of a size.
    let old_size = if block.is_null() { 0 } else { old_size };
    // SAFETY: `start` has given Lua this pointer. Lua passes a block that was made here, with its size. No size that is
    // within the limit overflows.
    unsafe {
        let memory_left = &(*shared.cast::<Shared>()).memory_left;
        let Some(left) = (memory_left.get() + old_size).checked_sub(size) else { return null_mut() };
        memory_left.set(left);
        let layout = |size| Layout::from_size_align_unchecked(size, align_of::<f64>());
        match (old_size, size) {
            (0, 0) => null_mut(),
            (0, _) => alloc::alloc(layout(size)),
            (_, 0) => {
                alloc::dealloc(block, layout(old_size));
                null_mut()
            }
            _ => alloc::realloc(block, layout(old_size), size),
        }
    }
}
