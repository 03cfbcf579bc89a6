//! Starting a runner, and being one.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus};

use rustix::process::{Resource, Rlimit, Signal, setrlimit};

pub use super::flavour::this_program;

/// Ctrl+C is for the parent, which would otherwise see its child fail first.
pub fn keep_from_ctrl_c(command: &mut Command) {
    command.process_group(0);
}

/// Returns the pipe to the parent. Whatever is printed from here on goes to stderr.
pub fn become_runner() -> io::Result<File> {
    super::flavour::name_this_process();
    let pipe = io::stdout().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok(pipe.into())
}

/// `exit` would wait for a library that is stuck in its constructor.
pub fn end_at_once() -> ! {
    rustix::process::kill_process(rustix::process::getpid(), Signal::KILL).ok();
    std::process::exit(0)
}

/// Leaves the frames most of a core that both want, and this process still over a quarter.
pub fn give_way_to_frames() {
    rustix::process::nice(4).ok();
}

/// It gets only the time that no other process wants.
pub fn give_way_to_all() {
    rustix::process::nice(19).ok();
}

/// Past this many bytes, the process aborts, and prints nothing: its parent says why.
pub fn limit_memory(bytes: usize) {
    /// For the program's own data, and its threads' stacks.
    const OVERHEAD: u64 = 16 << 20;
    for (resource, limit) in [(Resource::Data, OVERHEAD.saturating_add(bytes as u64)), (Resource::Core, 0)] {
        setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) }).ok();
    }
    if let Ok(nowhere) = File::options().write(true).open("/dev/null") {
        rustix::stdio::dup2_stderr(nowhere).ok();
    }
}

pub fn describe(status: ExitStatus) -> String {
    status.to_string()
}

/// Waits for a runner that has been killed, and removes what it has left.
pub fn clear_away(mut runner: std::process::Child) {
    // Freeing a large process takes longer than a frame.
    std::thread::spawn(move || runner.wait());
}
