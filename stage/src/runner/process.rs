//! Starts a runner's process, and a thread that reads its replies.

use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use adit_system::process::{keep_from_ctrl_c, this_program};

use super::protocol::{self, Reply};

/// A runner that says more than this before the stage listens must wait.
pub(super) const QUEUE: usize = 256;

/// Asked once, since the answer changes if the binary is replaced.
static PROGRAM: LazyLock<io::Result<PathBuf>> = LazyLock::new(std::env::current_exe);

/// Each reply unparks the calling thread.
pub(super) fn spawn(other_program: Option<&Path>) -> io::Result<(Child, ChildStdin, Receiver<Reply>)> {
    let mut command = match other_program {
        Some(program) => Command::new(program),
        None => this_program(PROGRAM.as_ref().map_err(io::Error::kind)?),
    };
    keep_from_ctrl_c(command.arg("runner").stdin(Stdio::piped()).stdout(Stdio::piped()));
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
