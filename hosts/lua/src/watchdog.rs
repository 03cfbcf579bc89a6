//! Names the line at which a late frame is stuck.
//!
//! A hook that is always installed would slow Lua by half. So a thread has one installed only once the
//! frame is late. The hook never returns, which leaves `pcall` nothing to swallow.
//!
//! `lua_sethook` walks the list of calls, which Lua's thread may be changing. Lua allows it only while that thread
//! stands still, as it does for an [`Interrupt`].
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ffi::CStr;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::time::{Duration, Instant};

use adit_engine::effect::Limits;
use adit_system::{Armed, Interrupt};
use mlua::{Thread, ffi};

use crate::chunks::Frame;

const DEEPEST: i32 = 64;

type Report = Box<dyn Fn(Vec<Frame>)>;

thread_local! {
    static REPORT: RefCell<Option<Report>> = const { RefCell::new(None) };
    /// The running coroutine.
    static RUNNING: AtomicPtr<ffi::lua_State> = const { AtomicPtr::new(std::ptr::null_mut()) };
}

pub(crate) struct Watchdog {
    timer: adit_system::Watchdog,
    /// Keeps the coroutine in `RUNNING` from being collected.
    running: RefCell<Option<Thread>>,
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        RUNNING.with(|running| running.store(std::ptr::null_mut(), Ordering::SeqCst));
    }
}

impl Watchdog {
    /// On the thread that runs Lua.
    pub fn start(timeout: Duration) -> Self {
        let interrupt = Interrupt::of_this_thread(set_hook, RUNNING.with(|running| std::ptr::from_ref(running).cast()));
        // SAFETY: `RUNNING` lives as long as this thread.
        Self { timer: unsafe { adit_system::Watchdog::start(timeout, interrupt) }, running: None.into() }
    }

    pub fn arm(&self) -> Armed<'_> {
        self.timer.arm()
    }

    /// Stops the clock for as long as the reader of this output holds it up.
    pub fn pause_during(&self, output: impl FnOnce()) {
        let begun = Instant::now();
        self.timer.pause_during(|| {
            output();
            Limits::time_blocked(begun)
        });
    }

    /// Each coroutine has a hook of its own, so the watchdog must know which one runs.
    pub fn follow(&self, thread: Thread) {
        // The handler must see the new coroutine before the old one can be collected.
        RUNNING.with(|running| running.store(thread.state(), Ordering::SeqCst));
        self.running.replace(Some(thread));
    }
}

/// `report` runs on this thread, and must end the process.
pub(crate) fn when_late(report: impl Fn(Vec<Frame>) + 'static) {
    REPORT.set(Some(Box::new(report)));
}

/// # Safety
/// `running` is the `RUNNING` of a thread that stands still.
unsafe fn set_hook(running: *const ()) {
    // SAFETY: the caller says so, and `follow` keeps the coroutine alive.
    unsafe {
        let state = (*running.cast::<AtomicPtr<ffi::lua_State>>()).load(Ordering::SeqCst);
        if !state.is_null() {
            ffi::lua_sethook(state, Some(hook), ffi::LUA_MASKCOUNT, 1);
        }
    }
}

unsafe extern "C-unwind" fn hook(state: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: Lua calls a hook with the running coroutine.
    let stack = unsafe { frames(state) };
    REPORT.with_borrow(|report| report.as_ref().map(|report| report(stack)));
}

/// The call stack of a coroutine that has stopped, innermost first.
pub(crate) fn stack(thread: &Thread) -> Vec<Frame> {
    // SAFETY: the handle keeps the coroutine alive, and handles stay on Lua's thread.
    unsafe { frames(thread.state()) }
}

/// # Safety
/// `state` is alive, and belongs to this thread.
unsafe fn frames(state: *mut ffi::lua_State) -> Vec<Frame> {
    // SAFETY: `lua_Debug` is plain data. `lua_getinfo` reads the level that `lua_getstack` has just
    // found, and points `source` at a string that lives as long as that level's function.
    let frame = |level| unsafe {
        let mut info: ffi::lua_Debug = std::mem::zeroed();
        let found =
            ffi::lua_getstack(state, level, &mut info) != 0 && ffi::lua_getinfo(state, c"Sl".as_ptr(), &mut info) != 0;
        found.then(|| Frame {
            chunk: CStr::from_ptr(info.source).to_string_lossy().into(),
            line: info.currentline.try_into().ok(),
        })
    };
    (0..DEEPEST).map_while(frame).collect()
}
