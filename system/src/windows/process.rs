//! Starting a runner, and being one.

use std::fs::File;
use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};

use windows_sys::Win32::Foundation::{
    STATUS_ACCESS_VIOLATION, STATUS_ILLEGAL_INSTRUCTION, STATUS_STACK_BUFFER_OVERRUN, STATUS_STACK_OVERFLOW,
};
use windows_sys::Win32::System::Console::{STD_ERROR_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle};
use windows_sys::Win32::System::Diagnostics::Debug::{
    EXCEPTION_EXECUTE_HANDLER, EXCEPTION_POINTERS, SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
    SetUnhandledExceptionFilter,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_PROCESS_MEMORY, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectExtendedLimitInformation, SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::{
    BELOW_NORMAL_PRIORITY_CLASS, CREATE_NEW_PROCESS_GROUP, GetCurrentProcess, IDLE_PRIORITY_CLASS, SetPriorityClass,
    TerminateProcess,
};

use super::library::{has_copies, remove_copies};

pub fn this_program(path: &Path) -> Command {
    Command::new(path)
}

/// Ctrl+C is for the parent, which would otherwise see its child fail first.
pub fn keep_from_ctrl_c(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
}

/// Returns the pipe to the parent. Whatever is printed from here on goes to stderr, and a crash opens no dialog.
pub fn become_runner() -> io::Result<File> {
    /// The process ends at once, and waits for no debugger.
    extern "system" fn on_crash(_: *const EXCEPTION_POINTERS) -> i32 {
        EXCEPTION_EXECUTE_HANDLER
    }
    let pipe = io::stdout().as_handle().try_clone_to_owned()?;
    // SAFETY: none of these touches our memory. C's stdout keeps a handle of its own, and so is changed apart.
    unsafe {
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
        SetUnhandledExceptionFilter(Some(on_crash));
        let nowhere = || libc::open(c"NUL".as_ptr(), libc::O_WRONLY);
        libc::dup2(if io::stderr().as_raw_handle().is_null() { nowhere() } else { 2 }, 1);
        SetStdHandle(STD_OUTPUT_HANDLE, io::stderr().as_raw_handle());
    }
    Ok(pipe.into())
}

/// `exit` would wait for a library that is stuck in its constructor.
pub fn end_at_once() -> ! {
    // SAFETY: nothing runs after it.
    unsafe { TerminateProcess(GetCurrentProcess(), 0) };
    std::process::exit(0)
}

pub fn give_way_to_frames() {
    // SAFETY: this touches none of our memory.
    unsafe { SetPriorityClass(GetCurrentProcess(), BELOW_NORMAL_PRIORITY_CLASS) };
}

/// It gets only the time that no other process wants.
pub fn give_way_to_all() {
    // SAFETY: this touches none of our memory.
    unsafe { SetPriorityClass(GetCurrentProcess(), IDLE_PRIORITY_CLASS) };
}

/// Past this many bytes, the process aborts, and prints nothing: its parent says why.
pub fn limit_memory(bytes: usize) {
    /// For the program's own data, and that of the system's libraries.
    const OVERHEAD: usize = 32 << 20;
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION {
        ProcessMemoryLimit: bytes.saturating_add(OVERHEAD),
        ..Default::default()
    };
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY;
    // SAFETY: the record is of the class and the size that are given. With no job, the other calls just fail.
    unsafe {
        let job = CreateJobObjectW(std::ptr::null(), std::ptr::null());
        SetInformationJobObject(
            job,
            JobObjectExtendedLimitInformation,
            (&raw const limits).cast(),
            size_of_val(&limits) as u32,
        );
        AssignProcessToJobObject(job, GetCurrentProcess());
        SetStdHandle(STD_ERROR_HANDLE, std::ptr::null_mut());
    }
}

pub fn describe(status: ExitStatus) -> String {
    match status.code() {
        Some(STATUS_ACCESS_VIOLATION) => "an access violation".into(),
        Some(STATUS_STACK_OVERFLOW) => "a stack overflow".into(),
        Some(STATUS_ILLEGAL_INSTRUCTION) => "an illegal instruction".into(),
        // Rust's `abort` ends a process with this status.
        Some(STATUS_STACK_BUFFER_OVERRUN) => "an abort".into(),
        _ => status.to_string(),
    }
}

/// Removes what a runner that has been killed has left. Only then does it wait, which may take longer than a frame.
pub fn clear_away(mut runner: Child) {
    if has_copies() && runner.wait().is_ok() {
        remove_copies(runner.id());
    }
}
