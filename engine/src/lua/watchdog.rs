//! Names the line at which a late frame is stuck.
//!
//! A hook that is always installed would slow Lua by half. So a thread installs one only once the
//! frame is late. The hook never returns, which leaves `pcall` nothing to swallow.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ffi::CStr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use mlua::{Thread, ffi};

use super::chunks::Frame;
use crate::effect::Limits;

const RETRY: Duration = Duration::from_millis(2);
const IDLE: Duration = Duration::from_millis(50);
const DEEPEST: i32 = 64;

type Report = Box<dyn Fn(Vec<Frame>)>;

thread_local! {
    static REPORT: RefCell<Option<Report>> = const { RefCell::new(None) };
}

#[derive(Default)]
struct Watch {
    deadline: Option<Instant>,
    /// The address of the running coroutine's `lua_State`.
    running: usize,
}

pub(super) struct Watchdog {
    timeout: Duration,
    watch: Arc<Mutex<Watch>>,
    /// Keeps the coroutine in `watch` from being collected.
    running: RefCell<Option<Thread>>,
}

/// The frame is timed while this lives.
pub(super) struct Armed<'a>(&'a Mutex<Watch>);

impl Drop for Armed<'_> {
    fn drop(&mut self) {
        lock(self.0).deadline = None;
    }
}

impl Watchdog {
    pub fn start(timeout: Duration) -> Self {
        let watch = Arc::<Mutex<Watch>>::default();
        let watched = watch.clone();
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(hook_if_late(&watched).unwrap_or(timeout.min(IDLE)));
            }
        });
        Self { timeout, watch, running: None.into() }
    }

    pub fn arm(&self) -> Armed<'_> {
        lock(&self.watch).deadline = Some(Instant::now() + self.timeout);
        Armed(&self.watch)
    }

    /// Stops the clock for as long as the reader of this output holds it up.
    pub fn excuse(&self, output: impl FnOnce()) {
        let (begun, deadline) = (Instant::now(), lock(&self.watch).deadline.take());
        output();
        lock(&self.watch).deadline = deadline.map(|deadline| deadline + Limits::excused(begun));
        hook_if_late(&self.watch);
    }

    /// Each coroutine has a hook of its own, so the watchdog must know which one runs.
    pub fn follow(&self, thread: Thread) {
        lock(&self.watch).running = thread.state() as usize;
        self.running.replace(Some(thread));
    }
}

/// `report` runs on this thread, and must end the process.
pub(super) fn when_late(report: impl Fn(Vec<Frame>) + 'static) {
    REPORT.set(Some(Box::new(report)));
}

fn lock(watch: &Mutex<Watch>) -> MutexGuard<'_, Watch> {
    watch.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns how long to sleep, if a frame is running.
fn hook_if_late(watch: &Mutex<Watch>) -> Option<Duration> {
    let watch = lock(watch);
    let left = watch.deadline?.saturating_duration_since(Instant::now());
    if left.is_zero() && watch.running != 0 {
        // SAFETY: `follow` keeps this coroutine alive until it has the lock. Lua allows `lua_sethook`
        // at any moment, as from a signal; should the race be lost, a runner dies that was about to.
        unsafe { ffi::lua_sethook(watch.running as *mut ffi::lua_State, Some(hook), ffi::LUA_MASKCOUNT, 1) };
    }
    Some(left.max(RETRY))
}

unsafe extern "C-unwind" fn hook(state: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: Lua calls a hook with the running coroutine.
    let stack = unsafe { frames(state) };
    REPORT.with_borrow(|report| report.as_ref().map(|report| report(stack)));
}

/// The call stack of a coroutine that has stopped, innermost first.
pub(super) fn stack(thread: &Thread) -> Vec<Frame> {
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
