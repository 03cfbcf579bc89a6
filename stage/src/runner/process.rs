//! Starts a runner's process, and a thread that reads its replies.

use std::io::{self, BufReader};
#[cfg(unix)]
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use super::protocol::{self, Reply};

/// A runner that says more than this before the stage listens must wait.
pub(super) const QUEUE: usize = 256;

/// Asked once, since the answer changes if the binary is replaced.
static PROGRAM: LazyLock<io::Result<PathBuf>> = LazyLock::new(std::env::current_exe);
/// On Linux, the binary that is running, even once its file has been removed or replaced.
const RUNNING_BINARY: &str = "/proc/self/exe";

/// Each reply unparks the calling thread.
pub(super) fn spawn(other_program: Option<&Path>) -> io::Result<(Child, ChildStdin, Receiver<Reply>)> {
    let program = match other_program {
        Some(program) => program,
        None => PROGRAM.as_ref().map_err(io::Error::kind)?,
    };
    let is_running_binary = cfg!(target_os = "linux") && other_program.is_none();
    let mut command = Command::new(if is_running_binary { Path::new(RUNNING_BINARY) } else { program });
    command.arg("runner").stdin(Stdio::piped()).stdout(Stdio::piped());
    // Ctrl+C is for the stage, which would otherwise see a crash first.
    #[cfg(unix)]
    command.process_group(0).arg0(program);
    let mut child = command.spawn()?;
    let (requests, pipe) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;

    let (sender, replies) = mpsc::sync_channel(QUEUE);
    let stage = thread::current();
    thread::spawn(move || {
        let mut pipe = BufReader::new(pipe);
        while protocol::receive(&mut pipe).is_ok_and(|reply| sender.send(reply).is_ok()) {
            stage.unpark();
        }
        drop(sender);
        stage.unpark();
    });
    Ok((child, requests, replies))
}
