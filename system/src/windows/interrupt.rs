//! Runs a handler while a thread stands still, wherever that is.

use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};

use windows_sys::Win32::System::Diagnostics::Debug::{CONTEXT, GetThreadContext};
use windows_sys::Win32::System::Threading::{
    GetCurrentThreadId, OpenThread, ResumeThread, SuspendThread, THREAD_GET_CONTEXT, THREAD_SUSPEND_RESUME,
};

type Handler = unsafe fn(*const ());

/// Which registers to ask for: CONTEXT_CONTROL.
const CONTROL: u32 = if cfg!(target_arch = "aarch64") { 0x40_0001 } else { 0x10_0001 };

pub struct Interrupt {
    thread: Option<OwnedHandle>,
    id: u32,
    handler: Handler,
    data: usize,
}

#[derive(Default)]
#[repr(C, align(16))]
struct Registers(CONTEXT);

impl Interrupt {
    /// The handler is given `data`. It may do only what a signal's handler may, and may run on any thread.
    pub fn of_this_thread(handler: Handler, data: *const ()) -> Self {
        // SAFETY: the handle is new, or null.
        unsafe {
            let id = GetCurrentThreadId();
            let thread = HandleOrNull::from_raw_handle(OpenThread(THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT, 0, id));
            Self { thread: thread.try_into().ok(), id, handler, data: data as usize }
        }
    }

    /// # Safety
    /// The thread has not ended, and the handler may be called with its data.
    pub unsafe fn send(&self) {
        let Some(thread) = self.thread.as_ref().map(AsRawHandle::as_raw_handle) else { return };
        let mut registers = Registers::default();
        registers.0.ContextFlags = CONTROL;
        // SAFETY: the caller allows the handler, which takes no lock that the thread could hold.
        unsafe {
            if self.id == GetCurrentThreadId() {
                (self.handler)(self.data as *const ());
            } else if SuspendThread(thread) != u32::MAX {
                // The thread may run on until its registers are asked for.
                if GetThreadContext(thread, &mut registers.0) != 0 {
                    (self.handler)(self.data as *const ());
                }
                ResumeThread(thread);
            }
        }
    }
}
