//! The stage's handle on a runner.

use std::io::{self, BufReader};
#[cfg(unix)]
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::{Duration, Instant};

use super::protocol::{self, Reply, Request, Start};
use super::shared::{Picture, Slot};
use crate::effect::files::{Readings, Wanted};
use crate::effect::{Cues, Inputs, Knob, Limits, Note, Problem, Saved, Spec, Timing, TunnelRanges, Turns, suggest};
use crate::plugin::cargo::build_crates;
use crate::rocket::Tracks;

/// Time for a late runner to name its line before it is killed.
const GRACE: Duration = Duration::from_millis(100);
const START_UP: Duration = Duration::from_secs(20);
/// A runner that says more than this before the stage listens must wait.
const QUEUE: usize = 256;

/// Asked once, since the answer changes if the binary is replaced.
static PROGRAM: LazyLock<io::Result<PathBuf>> = LazyLock::new(std::env::current_exe);
/// On Linux, the binary that is running, even once its file has been removed or replaced.
const RUNNING_BINARY: &str = "/proc/self/exe";

#[derive(Clone)]
pub struct Launch {
    pub spec: Spec,
    pub limits: Limits,
    pub cues: Cues,
    /// Those of its knob file.
    pub saved_turns: Turns,
}

/// What a version takes over from the one before it.
#[derive(Clone, Default)]
pub(crate) struct Carried {
    pub picture: Option<Picture>,
    pub saved: Saved,
}

pub enum Remark {
    Print(String),
    Warning(Problem),
}

pub struct Drawn {
    pub picture: Picture,
    /// The time that the effect took.
    pub took: Duration,
    pub(crate) saved: Option<Saved>,
}

pub(crate) enum Event {
    Remark(Remark),
    Loaded,
    Drawn(Drawn),
}

pub struct Runner {
    child: Option<Child>,
    requests: ChildStdin,
    replies: Receiver<Reply>,
    slots: [Slot; 2],
    launch: Launch,
    /// When the frame that is being drawn was asked for.
    requested: Option<Instant>,
    deadline: Option<Instant>,
    pub(crate) readings: Readings,
    pub knobs: Vec<Knob>,
    pub(crate) timing: Timing,
    /// The names of those that it has read.
    pub(crate) tracks: Vec<String>,
    sent_tracks: Arc<Tracks>,
    pub(crate) tunnel: Option<TunnelRanges>,
}

impl Runner {
    /// Builds an effect if it is a crate, starts it from its files, and waits until it has loaded.
    pub fn load(launch: &Launch, inputs: Inputs, remark: &mut dyn FnMut(Remark)) -> Result<Self, Problem> {
        let launch = &Launch { spec: build_crates(&launch.spec)?, ..launch.clone() };
        let mut runner = Self::start(launch, false, inputs, &Carried::default(), Readings::new())?;
        while let Event::Remark(said) = runner.next_event()? {
            runner.pass_on(said, remark);
        }
        Ok(runner)
    }

    /// Waits for the frame that was requested.
    pub fn wait(&mut self, remark: &mut dyn FnMut(Remark)) -> Result<Drawn, Problem> {
        loop {
            match self.next_event()? {
                Event::Remark(said) => self.pass_on(said, remark),
                Event::Loaded => {}
                Event::Drawn(drawn) => return Ok(drawn),
            }
        }
    }

    /// Each reply unparks the calling thread. `pinned` stands in for the files.
    pub(crate) fn start(
        launch: &Launch,
        live: bool,
        inputs: Inputs,
        carried: &Carried,
        pinned: Readings,
    ) -> Result<Self, Problem> {
        let cannot = |error: io::Error| Problem::new(format!("cannot start a runner: {error}"));
        let slots = [Slot::holding(None).map_err(cannot)?, Slot::holding(carried.picture.as_ref()).map_err(cannot)?];
        let (child, requests, replies) = spawn().map_err(cannot)?;
        let start = Start {
            spec: launch.spec.clone(),
            limits: launch.limits,
            cues: launch.cues.clone(),
            live,
            inputs,
            slots: slots.each_ref().map(|slot| slot.memory.path.clone()),
            picture: carried.picture.as_ref().map(Picture::size),
            saved: carried.saved.clone(),
            pinned: pinned.clone(),
        };
        let mut runner = Self {
            child: Some(child),
            requests,
            replies,
            slots,
            launch: launch.clone(),
            requested: None,
            deadline: Some(Instant::now() + START_UP),
            readings: pinned,
            knobs: Vec::new(),
            timing: Timing::default(),
            tracks: Vec::new(),
            sent_tracks: start.inputs.edited_tracks.clone(),
            tunnel: None,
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
        self.requested = Some(Instant::now());
        self.allow_time();
        // If the pipe is broken, the end of the replies says why.
        protocol::send(&mut self.requests, &Request { inputs, has_same_tracks, must_save }).ok();
    }

    pub(crate) fn drawing_for(&self) -> Option<Duration> {
        self.requested.map(|time| time.elapsed())
    }

    /// The next event, without waiting. After a problem the runner is of no more use.
    pub(crate) fn poll(&mut self) -> Result<Option<Event>, Problem> {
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
        if self.is_late() { Err(self.problem(self.launch.limits.late())) } else { Ok(None) }
    }

    fn pass_on(&mut self, said: Remark, remark: &mut dyn FnMut(Remark)) {
        let begun = Instant::now();
        remark(said);
        self.deadline = self.deadline.map(|deadline| deadline + Limits::excused(begun));
    }

    fn next_event(&mut self) -> Result<Event, Problem> {
        loop {
            match self.poll()? {
                Some(event) => return Ok(event),
                None => thread::park_timeout(GRACE / 4),
            }
        }
    }

    fn take(&mut self, reply: Reply) -> Result<Option<Event>, Problem> {
        match reply {
            Reply::Started => self.allow_time(),
            Reply::Loaded => {
                self.deadline = None;
                return Ok(Some(Event::Loaded));
            }
            Reply::Drawn { finished, took, saved } => {
                (self.requested, self.deadline) = (None, None);
                let picture = self.slots[finished.store & 1].picture(finished.size);
                let picture = picture.map_err(|error| self.problem(format!("cannot see the picture: {error}")))?;
                return Ok(Some(Event::Drawn(Drawn { picture, took, saved })));
            }
            Reply::Failed(problem) => return Err(problem),
            Reply::Note(Note::Print(line)) => return Ok(Some(Event::Remark(Remark::Print(line)))),
            Reply::Note(Note::Warning(problem)) => return Ok(Some(Event::Remark(Remark::Warning(problem)))),
            Reply::Note(Note::Read(wanted, contents)) => drop(self.readings.insert(wanted, contents)),
            Reply::Note(Note::Knob(knob)) => self.knobs.push(knob),
            Reply::Note(Note::FirstTunnel(tunnel)) => self.tunnel = Some(tunnel),
            Reply::Note(Note::Timing(timing)) => self.timing = timing,
            Reply::Note(Note::Track(name)) if self.tracks.contains(&name) => {}
            Reply::Note(Note::Track(name)) => self.tracks.push(name),
        }
        Ok(None)
    }

    fn allow_time(&mut self) {
        self.deadline = Some(Instant::now() + self.launch.limits.timeout + GRACE);
    }

    fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() > deadline)
    }

    fn problem(&self, message: String) -> Problem {
        Problem::new(message).in_file(&self.launch.spec.name)
    }

    fn crash(&mut self) -> Problem {
        // Killing a process that is already on its way out keeps its status.
        let status = self.child.as_mut().and_then(|child| child.kill().and_then(|()| child.wait()).ok());
        self.problem(status.map_or("crashed".into(), |status| format!("crashed ({status})")))
    }

    /// The trouble with turning a knob that the effect has not declared.
    pub(crate) fn lacks_knob(&self, name: &str) -> Option<Problem> {
        let known = || self.knobs.iter().map(|knob| &knob.name);
        known()
            .all(|known| known != name)
            .then(|| self.problem(format!("there is no parameter '{name}'{}", suggest(name, known()))))
    }

    /// A warning for each name in the knob file that the effect has not declared, and seems never to.
    pub(crate) fn unknown_saved_knobs(&self) -> Vec<Problem> {
        let known = || self.knobs.iter().map(|knob| &knob.name);
        // A script may well hold "Speed" as a label, beside its knob "speed".
        let may_come = |name: &str| self.mentions(name) && !known().any(|known| known.eq_ignore_ascii_case(name));
        let is_unknown = |name: &&String| known().all(|known| known != *name) && !may_come(name);
        let warning = |name: &String| {
            Problem::new(format!("the effect has not asked for a parameter '{name}'{}", suggest(name, known())))
                .in_file(self.launch.spec.knob_file().display())
        };
        self.launch.saved_turns.keys().filter(is_unknown).map(warning).collect()
    }

    /// Whether a script holds this name as a string, and so may declare it in a later frame.
    pub(crate) fn mentions(&self, name: &str) -> bool {
        let scripts = self.readings.iter().filter(|(wanted, _)| !matches!(wanted, Wanted::Library(_)));
        let mut texts =
            scripts.filter_map(|(_, contents)| Some(encoding_rs::UTF_8.decode(contents.as_ref().ok()?.as_deref()?).0));
        texts.any(|text| ['"', '\''].iter().any(|quote| text.contains(&format!("{quote}{name}{quote}"))))
    }

    /// The most memory that the process has held, in bytes, where the system tells.
    pub fn peak_memory(&self) -> Option<usize> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.as_ref()?.id())).ok()?;
        let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
        Some(kibibytes.trim().parse::<usize>().ok()? << 10)
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        if let Some(mut child) = self.child.take() {
            child.kill().ok();
            // Freeing a large process takes longer than a frame.
            thread::spawn(move || child.wait());
        }
    }
}

fn spawn() -> io::Result<(Child, ChildStdin, Receiver<Reply>)> {
    let program = PROGRAM.as_ref().map_err(io::Error::kind)?;
    let mut command = Command::new(if cfg!(target_os = "linux") { Path::new(RUNNING_BINARY) } else { program });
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
