//! The runner's process: loads one effect, and draws a frame for each request.

use std::io::{self, BufReader, Write};
use std::rc::Rc;
use std::sync::{Mutex, OnceLock, PoisonError, mpsc};
use std::time::Instant;
use std::{process, thread};

use adit_engine::canvas::{Canvas, Store};
use adit_engine::effect::{Builtins, Context, Effect, Kind, SavedState, Setup, Spec};
use adit_engine::error::Error;

use super::protocol::{self, Reply, Request, Start};
use crate::disk::Disk;

/// Gathering a large state may take one part in this many of the time.
const SAVING_SHARE: u32 = 10;

static REPLIES: OnceLock<Mutex<Box<dyn Write + Send>>> = OnceLock::new();

pub fn serve(kinds: &[&Kind], builtins: Builtins) -> ! {
    // Started through /proc, it would be listed as "exe".
    #[cfg(target_os = "linux")]
    std::fs::write("/proc/self/comm", "adit").ok();
    let Err(error) = run(kinds, builtins);
    exit_with(error)
}

fn reply(reply: &Reply) {
    let send = |pipe: &Mutex<_>| protocol::send(&mut *pipe.lock().unwrap_or_else(PoisonError::into_inner), reply);
    if REPLIES.get().is_none_or(|pipe| send(pipe).is_err()) {
        process::exit(2);
    }
}

fn exit_with(error: Error) -> ! {
    reply(&Reply::Failed(error));
    process::exit(2)
}

fn run(kinds: &[&Kind], builtins: Builtins) -> Result<std::convert::Infallible, Error> {
    let pipe = private_stdout().map_err(Error::new)?;
    REPLIES.get_or_init(|| Mutex::new(pipe));
    let mut stdin = BufReader::new(io::stdin());
    let start: Start = protocol::receive(&mut stdin).map_err(Error::new)?;

    // A thread of its own sees the stage go, even while the effect is stuck.
    let (sender, requests) = mpsc::channel::<Request>();
    thread::spawn(move || {
        while protocol::receive(&mut stdin).is_ok_and(|request| sender.send(request).is_ok()) {}
        // `exit` would wait for a library that is stuck in its constructor.
        #[cfg(unix)]
        rustix::process::kill_process(rustix::process::getpid(), rustix::process::Signal::KILL).ok();
        process::exit(0);
    });

    let pool = rayon::ThreadPoolBuilder::new().num_threads(start.limits.threads).use_current_thread();
    pool.build_global().map_err(Error::new)?;
    let canvas = canvas(&start).map_err(|error| Error::new(format!("no memory for the canvas: {error}")))?;
    let setup = Setup {
        limits: start.limits,
        files: &Disk,
        pinned: start.pinned,
        folder: start.spec.folder(&Disk),
        builtins,
        timing_flags: start.timing_flags,
        live: start.live,
        report: |report| reply(&Reply::Report(report)),
        exit_with,
    };
    let context = Rc::new(Context::new(setup, canvas, start.inputs));
    reply(&Reply::Started);
    let mut effect = load(kinds, &start.spec, &context, &start.saved)?;
    context.report_timing()?;
    reply(&Reply::Loaded);

    let mut next_save = Instant::now();
    loop {
        let mut request = requests.recv().map_err(Error::new)?;
        if request.has_same_tracks {
            request.inputs.edited_tracks = context.inputs.borrow().edited_tracks.clone();
        }
        let begun = Instant::now();
        context.begin_frame(request.inputs)?;
        effect.frame()?;
        context.report_timing()?;
        let drawn = Instant::now();
        let mut saved = None;
        // Saving may run an effect's code, and nothing may draw once the frame has ended.
        if context.live && (request.must_save || drawn >= next_save) {
            saved = Some(effect.save());
            next_save = drawn + drawn.elapsed() * SAVING_SHARE;
        }
        let saving = drawn.elapsed();
        let finished = context.canvas.borrow_mut().end_frame();
        reply(&Reply::Drawn { finished, took: begun.elapsed() - saving, saved });
    }
}

/// A file has its kind. A name belongs to the first kind that has an effect of that name.
fn load(kinds: &[&Kind], spec: &Spec, context: &Rc<Context>, saved: &SavedState) -> Result<Box<dyn Effect>, Error> {
    let may_load = |kind: &&&Kind| spec.kind.as_ref().map_or(!kind.needs_flag, |name| name == kind.name);
    for kind in kinds.iter().filter(may_load) {
        if let Some(effect) = (kind.load)(spec, context, saved)? {
            return Ok(effect);
        }
    }
    Err(Error::new("no such file or built-in effect").in_file(&spec.name))
}

fn canvas(start: &Start) -> io::Result<Canvas> {
    let store = |slot: usize| Store::shared(&start.slots[slot]);
    Canvas::in_stores([store(0)?, store(1)?], start.inputs.size, start.picture)
}

/// Takes the pipe to the stage for replies, so that whatever else is printed goes to stderr.
#[cfg(unix)]
fn private_stdout() -> io::Result<Box<dyn Write + Send>> {
    use std::os::fd::AsFd;
    let pipe = io::stdout().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok(Box::new(std::fs::File::from(pipe)))
}

#[cfg(not(unix))]
fn private_stdout() -> io::Result<Box<dyn Write + Send>> {
    Ok(Box::new(io::stdout()))
}
