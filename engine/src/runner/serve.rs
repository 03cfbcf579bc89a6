//! The runner's process: loads one effect, and draws a frame for each request.

use std::io::{self, BufReader, Write};
use std::rc::Rc;
use std::sync::{Mutex, OnceLock, PoisonError, mpsc};
use std::time::Instant;
use std::{process, thread};

use super::protocol::{self, Reply, Request, Start};
use crate::canvas::{Canvas, Store};
use crate::dweet::Player;
use crate::effect::{Builtins, Context, Effect, Memo, Problem, Saved, Spec, Timeline};
use crate::lua::{self, Script};
use crate::plugin::{Native, Plugins};

/// Gathering a large state may take one part in this many of the time.
const SAVING_SHARE: u32 = 10;

static REPLIES: OnceLock<Mutex<Box<dyn Write + Send>>> = OnceLock::new();

pub fn serve(builtins: Builtins) -> ! {
    // Started through /proc, it would be listed as "exe".
    #[cfg(target_os = "linux")]
    std::fs::write("/proc/self/comm", "adit").ok();
    let Err(problem) = run(builtins);
    give_up(problem)
}

fn reply(reply: &Reply) {
    let send = |pipe: &Mutex<_>| protocol::send(&mut *pipe.lock().unwrap_or_else(PoisonError::into_inner), reply);
    if REPLIES.get().is_none_or(|pipe| send(pipe).is_err()) {
        process::exit(2);
    }
}

fn give_up(problem: Problem) -> ! {
    reply(&Reply::Failed(problem));
    process::exit(2)
}

fn run(builtins: Builtins) -> Result<std::convert::Infallible, Problem> {
    let pipe = private_stdout().map_err(Problem::new)?;
    REPLIES.get_or_init(|| Mutex::new(pipe));
    let mut stdin = BufReader::new(io::stdin());
    let start: Start = protocol::receive(&mut stdin).map_err(Problem::new)?;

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
    pool.build_global().map_err(Problem::new)?;
    let context = Rc::new(Context {
        canvas: canvas(&start).map_err(|error| Problem::new(format!("no memory for the canvas: {error}")))?.into(),
        inputs: start.inputs.into(),
        limits: start.limits,
        builtins,
        live: start.live,
        note: |note| reply(&Reply::Note(note)),
        give_up,
        memo: Memo::pinned(start.pinned),
        timeline: Timeline::new(start.cues, start.spec.folder()),
    });
    reply(&Reply::Started);
    let mut effect = load(&start.spec, &context, start.saved)?;
    context.report_timing()?;
    reply(&Reply::Loaded);

    let mut next_save = Instant::now();
    loop {
        let mut request = requests.recv().map_err(Problem::new)?;
        if request.has_same_tracks {
            request.inputs.edited_tracks = context.inputs.borrow().edited_tracks.clone();
        }
        let begun = Instant::now();
        context.begin_frame(request.inputs)?;
        effect.frame()?;
        context.report_timing()?;
        let finished = context.canvas.borrow_mut().end_frame();
        let drawn = Instant::now();
        let mut saved = None;
        if context.live && (request.must_save || drawn >= next_save) {
            saved = Some(effect.save());
            next_save = drawn + drawn.elapsed() * SAVING_SHARE;
        }
        reply(&Reply::Drawn { finished, took: drawn - begun, saved });
    }
}

fn load(spec: &Spec, context: &Rc<Context>, mut saved: Saved) -> Result<Box<dyn Effect>, Problem> {
    let state = saved.remove(lua::STATE).unwrap_or_default();
    let plugins = Plugins::load(spec, context.clone(), saved)?;
    Ok(match plugins.main_effect(&spec.main)? {
        Some(name) => Box::new(Native { plugins, name }),
        None => match Player::load(spec, context)? {
            Some(player) => Box::new(player),
            None => Box::new(Script::load(spec, context.clone(), plugins, state)?),
        },
    })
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
