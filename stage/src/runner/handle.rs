//! The stage's handle on a runner.

use std::cell::RefCell;
use std::ops::Range;
use std::process::{Child, ChildStdin};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::{Duration, Instant};
use std::{io, thread};

use adit_engine::effect::tracks::Tracks;
use adit_engine::effect::{Inputs, Knob, Limits, MadeSound, Report, SavedState, Score, Timing, TunnelRanges};
use adit_engine::error::Error;
use adit_engine::files::FilesRead;
use adit_engine::scenes::Scene;

use super::launch::Launch;
use super::process::{QUEUE, spawn};
use super::protocol::{self, Block, FrameRequest, Reply, Request, Role, Start};
use super::shared::{Picture, Slots};
use crate::clock::Clock;

/// Time for a late runner to name its line before it is killed.
const GRACE: Duration = Duration::from_millis(100);
const START_UP: Duration = Duration::from_secs(20);

/// What a version takes over from the one before it.
#[derive(Default)]
pub(crate) struct Handover {
    pub picture: Option<Picture>,
    pub saved: SavedState,
    /// Those of a runner that has ended. For a large picture, fresh memory is the slowest part of a start.
    pub used_slots: RefCell<Option<Slots>>,
}

pub enum Message {
    Print(String),
    Warning(Error),
}

pub struct Drawn {
    pub picture: Picture,
    /// The time that the effect took.
    pub took: Duration,
    pub(crate) saved: Option<SavedState>,
    pub(crate) sound: Vec<MadeSound>,
}

pub(crate) enum Event {
    Message(Message),
    Loaded,
    Drawn(Drawn),
    Score(Score),
    Sound(Block),
}

pub struct Runner {
    child: Option<Child>,
    requests: ChildStdin,
    replies: Receiver<Reply>,
    slots: Slots,
    pub(crate) launch: Launch,
    clock: Clock,
    /// When the frame that is being drawn was asked for.
    requested: Option<Instant>,
    /// How many of the blocks of sound that were asked for have yet to come.
    blocks_due: u64,
    deadline: Option<Instant>,
    /// What to say if the process ends, in place of its status.
    pub(super) crash_message: Option<String>,
    pub(crate) files_read: FilesRead,
    pub knobs: Vec<Knob>,
    pub(crate) timing: Timing,
    /// The names of those that it has read.
    pub(crate) tracks: Vec<String>,
    pub(crate) scenes: Vec<Scene>,
    sent_tracks: Arc<Tracks>,
    sent_score: Option<Arc<Score>>,
    pub(crate) tunnel: Option<TunnelRanges>,
    /// Of the frame that is being drawn.
    sound: Vec<MadeSound>,
}

impl Runner {
    /// Builds an effect if it is a crate, starts it, and waits until it has loaded. `pinned` stands in for the files.
    pub fn load(
        launch: &Launch,
        inputs: Inputs,
        pinned: FilesRead,
        message: &mut dyn FnMut(Message),
    ) -> Result<Self, Error> {
        let launch = &Launch { spec: launch.builder.build_all(&launch.spec)?, ..launch.clone() };
        let mut runner =
            Self::start(Role::Picture, launch, Clock::system(), false, inputs, &Handover::default(), pinned)?;
        while let Event::Message(said) = runner.next_event()? {
            runner.pass_on(said, message);
        }
        Ok(runner)
    }

    /// Waits for the frame that was requested.
    pub fn wait(&mut self, message: &mut dyn FnMut(Message)) -> Result<Drawn, Error> {
        loop {
            match self.next_event()? {
                Event::Message(said) => self.pass_on(said, message),
                Event::Drawn(drawn) => return Ok(drawn),
                _ => {}
            }
        }
    }

    /// Each reply unparks the calling thread. `pinned` stands in for the files.
    pub(crate) fn start(
        role: Role,
        launch: &Launch,
        clock: Clock,
        live: bool,
        inputs: Inputs,
        handover: &Handover,
        pinned: FilesRead,
    ) -> Result<Self, Error> {
        let cannot = |error: io::Error| Error::new(format!("cannot start a runner: {error}"));
        // A stranger could make it so large that copying it would hold the stage up.
        let picture = handover.picture.as_ref().filter(|_| !launch.spec.is_guest);
        // The process starts while the picture is copied.
        let (child, requests, replies) = spawn(launch.runner_program.as_deref()).map_err(cannot)?;
        let slots = Slots::new(picture, handover.used_slots.take()).map_err(cannot)?;
        let start = Start {
            role,
            spec: launch.spec.clone(),
            limits: launch.limits,
            timing_flags: launch.timing_flags.clone(),
            live,
            inputs,
            slots: slots.paths(),
            picture: picture.map(Picture::size),
            saved: handover.saved.clone(),
            pinned: pinned.clone(),
        };
        let mut runner = Self {
            child: Some(child),
            requests,
            replies,
            slots,
            launch: launch.clone(),
            requested: None,
            blocks_due: 0,
            crash_message: None,
            deadline: Some(clock.now() + START_UP),
            clock,
            files_read: pinned,
            knobs: Vec::new(),
            timing: Timing::default(),
            tracks: Vec::new(),
            scenes: Vec::new(),
            sent_tracks: start.inputs.edited_tracks.clone(),
            sent_score: start.inputs.score.clone(),
            tunnel: None,
            sound: Vec::new(),
        };
        protocol::send(&mut runner.requests, &start).map_err(cannot)?;
        Ok(runner)
    }

    /// Asks for a frame, once it has loaded and when none is being drawn.
    pub fn request(&mut self, mut inputs: Inputs, must_save: bool) {
        let sent = std::mem::replace(&mut self.sent_tracks, inputs.edited_tracks.clone());
        let has_same_tracks = Arc::ptr_eq(&sent, &self.sent_tracks);
        if has_same_tracks {
            inputs.edited_tracks = Arc::default();
        }
        let sent = std::mem::replace(&mut self.sent_score, inputs.score.clone());
        let is_sent = |score: &mut Arc<Score>| sent.is_some_and(|sent| Arc::ptr_eq(&sent, score));
        let has_same_score = inputs.score.take_if(is_sent).is_some();
        self.requested = Some(self.clock.now());
        self.slots.release_spare();
        self.allow_time();
        // If the pipe is broken, the end of the replies says why.
        let request = FrameRequest { inputs, has_same_tracks, has_same_score, must_save };
        protocol::send(&mut self.requests, &Request::Frame(request.into())).ok();
    }

    /// Asks a runner of sound for some blocks, once it has loaded. Each has the time limit of a frame.
    pub(crate) fn request_sound(&mut self, blocks: Range<u64>) {
        self.blocks_due += blocks.end - blocks.start;
        self.allow_time();
        protocol::send(&mut self.requests, &Request::Sound(blocks)).ok();
    }

    /// For a runner that is about to be dropped, if it is idle.
    pub(crate) fn leave_slots(&self, handover: &Handover) {
        if !self.is_busy() && !self.launch.spec.is_guest {
            handover.used_slots.replace(Some(self.slots.clone()));
        }
    }

    pub(crate) fn drawing_for(&self) -> Option<Duration> {
        self.requested.map(|time| self.clock.since(time))
    }

    /// Whether it is loading, drawing or making sound.
    pub(crate) fn is_busy(&self) -> bool {
        self.deadline.is_some()
    }

    /// The next event, without waiting. After an error the runner is of no more use.
    pub(crate) fn poll(&mut self) -> Result<Option<Event>, Error> {
        for _ in 0..QUEUE {
            let reply = match self.replies.try_recv() {
                Ok(reply) => reply,
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => return Err(self.crash()),
            };
            if let Some(event) = self.take(reply)? {
                return Ok(Some(event));
            }
        }
        if self.is_late() { Err(self.error(self.launch.limits.late())) } else { Ok(None) }
    }

    pub(crate) fn pass_on(&mut self, said: Message, message: &mut dyn FnMut(Message)) {
        let begun = Instant::now();
        message(said);
        self.deadline = self.deadline.map(|deadline| deadline + Limits::time_blocked(begun));
    }

    pub(crate) fn next_event(&mut self) -> Result<Event, Error> {
        loop {
            match self.poll()? {
                Some(event) => return Ok(event),
                None => thread::park_timeout(GRACE / 4),
            }
        }
    }

    fn take(&mut self, reply: Reply) -> Result<Option<Event>, Error> {
        match reply {
            Reply::Started => self.allow_time(),
            Reply::Loaded => {
                self.deadline = None;
                return Ok(Some(Event::Loaded));
            }
            Reply::Drawn { finished, took, saved } => {
                self.requested = None;
                self.deadline = None;
                let picture = self.slots.picture(finished);
                let picture = picture.map_err(|error| self.error(format!("cannot see the picture: {error}")))?;
                let sound = std::mem::take(&mut self.sound);
                return Ok(Some(Event::Drawn(Drawn { picture, took, saved, sound })));
            }
            Reply::Score(score) => {
                self.deadline = None;
                return Ok(Some(Event::Score(score)));
            }
            Reply::Sound(block) => {
                self.blocks_due = self.blocks_due.saturating_sub(1);
                self.allow_time();
                self.deadline.take_if(|_| self.blocks_due == 0);
                return Ok(Some(Event::Sound(block)));
            }
            Reply::Failed(error) => return Err(error),
            Reply::Report(Report::Print(line)) => return Ok(Some(Event::Message(Message::Print(line)))),
            Reply::Report(Report::Warning(error)) => return Ok(Some(Event::Message(Message::Warning(error)))),
            Reply::Report(Report::Read(wanted, contents)) => drop(self.files_read.insert(wanted, contents)),
            Reply::Report(Report::Knob(knob)) => self.knobs.push(knob),
            Reply::Report(Report::FirstTunnel(tunnel)) => self.tunnel = Some(tunnel),
            Reply::Report(Report::Sound(sound)) => self.sound.push(sound),
            Reply::Report(Report::Scenes(scenes)) => self.scenes = scenes,
            Reply::Report(Report::Timing(timing)) => self.timing = timing,
            Reply::Report(Report::Track(name)) if self.tracks.contains(&name) => {}
            Reply::Report(Report::Track(name)) => self.tracks.push(name),
        }
        Ok(None)
    }

    fn allow_time(&mut self) {
        self.deadline = Some(self.clock.now() + self.launch.limits.timeout + GRACE);
    }

    fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| self.clock.now() > deadline)
    }

    pub(crate) fn error(&self, message: String) -> Error {
        Error::new(message).in_file(&self.launch.spec.name)
    }

    fn crash(&mut self) -> Error {
        // Killing a process that is already on its way out keeps its status.
        let status = self.child.as_mut().and_then(|child| child.kill().and_then(|()| child.wait()).ok());
        let crashed =
            status.map_or("crashed".into(), |status| format!("crashed ({})", adit_system::process::describe(status)));
        self.error(self.crash_message.clone().unwrap_or(crashed))
    }

    /// The most memory that the process has held, in bytes, where the system tells.
    pub fn peak_memory(&self) -> Option<usize> {
        adit_system::peak_memory(self.child.as_ref()?)
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        if let Some(mut child) = self.child.take() {
            child.kill().ok();
            adit_system::process::clear_away(child);
        }
    }
}
