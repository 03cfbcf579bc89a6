//! The runner's process: loads one effect, and draws a frame or makes sound for each request. Or it plays a module.

use std::convert::Infallible;
use std::fs::File;
use std::io::{self, BufReader};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Instant;
use std::{process, thread};

use adit_engine::canvas::{Canvas, Store};
use adit_engine::effect::{Builtins, Candidate, Context, Effect, Kind, SOUND_RATE, SavedState, Setup, Spec};
use adit_engine::error::Error;
use adit_engine::files::NoFiles;
use adit_system::process::{become_runner, end_at_once, give_way_to_all, give_way_to_frames, limit_memory};

use super::module::{ModuleFile, ModulePlayer};
use super::protocol::{self, BLOCK, Block, FrameRequest, Reply, Request, Role, Start};
use crate::disk::Disk;

/// Gathering a large state may take one part in this many of the time.
const SAVING_SHARE: u32 = 10;
/// In bytes. The stage copies a state, and a stranger's may not hold it up.
const MOST_SAVED_BY_GUEST: usize = 64 << 10;

static REPLIES: OnceLock<Mutex<File>> = OnceLock::new();

pub fn serve(kinds: &[&Kind], builtins: Builtins) -> ! {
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

fn run(kinds: &[&Kind], builtins: Builtins) -> Result<Infallible, Error> {
    let pipe = become_runner().map_err(Error::new)?;
    REPLIES.get_or_init(|| Mutex::new(pipe));
    let mut stdin = BufReader::new(io::stdin());
    let start: Start = protocol::receive(&mut stdin).map_err(Error::new)?;

    // A thread of its own sees the stage go, even while the effect is stuck.
    let (sender, requests) = mpsc::channel::<Request>();
    thread::spawn(move || {
        while protocol::receive(&mut stdin).is_ok_and(|request| sender.send(request).is_ok()) {}
        end_at_once()
    });

    if start.live && !matches!(start.role, Role::Picture) {
        give_way_to_frames();
    }
    if start.spec.is_guest {
        give_way_to_all();
        // Each host counts what an effect takes. This is for whatever they miss.
        limit_memory(start.limits.memory.saturating_mul(2));
    }
    if let Role::Module(file) = start.role {
        limit_memory(start.limits.memory);
        return play_module(file, start.spec.name, &requests);
    }

    let pool = rayon::ThreadPoolBuilder::new().num_threads(start.limits.threads).use_current_thread();
    pool.build_global().map_err(Error::new)?;
    let canvas = canvas(&start).map_err(|error| Error::new(format!("no memory for the canvas: {error}")))?;
    let setup = Setup {
        limits: start.limits,
        files: if start.spec.is_guest { &NoFiles } else { &Disk },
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

    let most_saved = if start.spec.is_guest { MOST_SAVED_BY_GUEST } else { usize::MAX };
    let mut next_save = Instant::now();
    loop {
        match requests.recv().map_err(Error::new)? {
            Request::Frame(request) => draw(&mut *effect, &context, *request, most_saved, &mut next_save)?,
            Request::Sound(mut blocks) => blocks.try_for_each(|number| make_sound(&mut *effect, &context, number))?,
        }
    }
}

fn draw(
    effect: &mut dyn Effect,
    context: &Context,
    mut request: FrameRequest,
    most_saved: usize,
    next_save: &mut Instant,
) -> Result<(), Error> {
    if request.has_same_tracks {
        request.inputs.edited_tracks = context.inputs.borrow().edited_tracks.clone();
    }
    if request.has_same_score {
        request.inputs.score = context.inputs.borrow().score.clone();
    }
    let begun = Instant::now();
    context.begin_frame(request.inputs)?;
    effect.frame()?;
    context.report_timing()?;
    let drawn = Instant::now();
    let mut saved = None;
    // Saving may run an effect's code, and nothing may draw once the frame has ended.
    if context.live && (request.must_save || drawn >= *next_save) {
        let state = Some(effect.save()).filter(|state| state.values().map(Vec::len).sum::<usize>() <= most_saved);
        saved = Some(state.unwrap_or_default());
        *next_save = drawn + drawn.elapsed() * SAVING_SHARE;
    }
    let saving = drawn.elapsed();
    let finished = context.canvas.borrow_mut().end_frame();
    reply(&Reply::Drawn { finished, took: begun.elapsed() - saving, saved });
    Ok(())
}

/// The effect is not asked for a time past its length, where it may have no notes left.
fn make_sound(effect: &mut dyn Effect, context: &Context, number: u64) -> Result<(), Error> {
    let length = context.timeline.demo.borrow().length.unwrap_or(f64::INFINITY);
    let first = number * BLOCK as u64;
    let is_inside = |index: &u64| (first.saturating_add(*index) as f64 / f64::from(SOUND_RATE)) < length;
    let mut levels = vec![[0.0; 2]; (0..BLOCK as u64).take_while(is_inside).count()];
    effect.sound(first, &mut levels)?;
    let whole = |level: f32| (level.clamp(-1.0, 1.0) * f32::from(i16::MAX)).round() as i16;
    reply(&Reply::Sound(Block { number, samples: levels.into_iter().map(|sides| sides.map(whole)).collect() }));
    Ok(())
}

/// A module cannot seek, so it is asked for its blocks from the first.
fn play_module(file: ModuleFile, name: String, requests: &Receiver<Request>) -> Result<Infallible, Error> {
    let format = file.format;
    let damaged = move |why: &str| Error::new(format!("this {format} module is damaged: {why}")).in_file(&name);
    let on_panic = damaged("it holds a value that cannot be played");
    std::panic::set_hook(Box::new(move |_| exit_with(on_panic.clone())));
    reply(&Reply::Started);
    let (player, score) = ModulePlayer::load(file).map_err(damaged)?;
    reply(&Reply::Score(score));
    let mut samples = player.samples();
    loop {
        let Request::Sound(blocks) = requests.recv().map_err(Error::new)? else { continue };
        for number in blocks {
            reply(&Reply::Sound(Block { number, samples: samples.by_ref().take(BLOCK).collect() }));
        }
    }
}

/// A file has its kind, unless an edit has changed that. A name belongs to the first kind that has an effect of that name.
fn load(kinds: &[&Kind], spec: &Spec, context: &Rc<Context>, saved: &SavedState) -> Result<Box<dyn Effect>, Error> {
    let read = |request: &_| context.read(request);
    let file =
        spec.path.as_deref().filter(|_| spec.kind_follows_text).map(|path| Candidate { path, flag: None, read: &read });
    let recognised = file.and_then(|file| kinds.iter().find(|kind| file.is_of(kind)));
    let name = recognised.map(|kind| kind.name).or(spec.kind.as_deref());
    let may_load = |kind: &&&Kind| name.map_or(!kind.needs_flag, |name| name == kind.name);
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
