//! What a runner that makes sound gives up. Only Unix has the means.

/// Leaves the frames most of a core that both want, and the sound still over a quarter.
#[cfg(unix)]
const NICENESS: i32 = 4;

pub(super) fn give_way_to_frames() {
    #[cfg(unix)]
    rustix::process::nice(NICENESS).ok();
}

/// Past this many bytes, the process aborts, and prints nothing: the stage says why.
#[cfg(unix)]
pub(super) fn limit_memory(bytes: usize) {
    use rustix::process::{Resource, Rlimit, setrlimit};
    /// For the program's own data, and its threads' stacks.
    const OVERHEAD: u64 = 16 << 20;
    for (resource, limit) in [(Resource::Data, OVERHEAD.saturating_add(bytes as u64)), (Resource::Core, 0)] {
        setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) }).ok();
    }
    if let Ok(nowhere) = std::fs::File::options().write(true).open("/dev/null") {
        rustix::stdio::dup2_stderr(nowhere).ok();
    }
}

#[cfg(not(unix))]
pub(super) fn limit_memory(_bytes: usize) {}
