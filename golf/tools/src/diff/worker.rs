//! Two dweets, each on a thread of its own, that take the same requests.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use adit_dweet::internal::{Dweet, Error as DweetError, Message, Mode, Record, STACK};

use super::options::Diff;
use super::picture::{PAGE, Picture};
use super::program::Program;
use super::time::RATE;
use super::visitor::visit;
use crate::error::{Error, Result, fail};

#[derive(Clone, Copy)]
enum Request {
    Frame { frame: u64, has_input: bool, wants_fingerprint: bool },
    Picture,
}

/// What one dweet did in a frame.
pub(super) struct Frame {
    pub record: Record,
    pub has_read: bool,
    /// Whether it was found to have a handler. That is asked in the first frames, and then once a second.
    pub listens: bool,
    pub took: Duration,
    /// Of its variables, if that was asked for.
    pub fingerprint: Option<f64>,
    pub warnings: Vec<DweetError>,
}

enum Answer {
    Frame(Frame),
    Picture(Picture),
}

/// Why two programs go no further.
pub(super) enum Halt {
    OutOfTime,
    /// For each program, the limit that it passed or why it did not load. One has an error at least.
    Failed([Option<Error>; 2]),
}

struct Worker<'a> {
    program: &'a Program,
    requests: Sender<Request>,
    answers: Receiver<std::result::Result<Answer, DweetError>>,
}

pub(super) struct WorkerPair<'a> {
    workers: [Worker<'a>; 2],
    has_input: bool,
    /// No answer is awaited after this.
    pub deadline: Option<Instant>,
    /// The frames after which the variables are looked at.
    pub fingerprinted: Vec<u64>,
}

pub(crate) fn warnings(dweet: &mut Dweet) -> Vec<DweetError> {
    let warning = |message| if let Message::Warning(error) = message { Some(error) } else { None };
    dweet.take_messages().into_iter().filter_map(warning).collect()
}

fn respond(dweet: &mut Dweet, request: Request) -> std::result::Result<Answer, DweetError> {
    let Request::Frame { frame, has_input, wants_fingerprint } = request else {
        return Ok(Answer::Picture(Picture::of(dweet)));
    };
    let begun = Instant::now();
    if has_input { visit(dweet, frame) } else { dweet.step(frame) }?;
    Ok(Answer::Frame(Frame {
        took: begun.elapsed(),
        record: dweet.take_record(),
        has_read: dweet.has_read(),
        fingerprint: wants_fingerprint.then(|| dweet.fingerprint()).flatten(),
        listens: (frame < 4 || frame.is_multiple_of(RATE)) && dweet.listens(),
        warnings: warnings(dweet),
    }))
}

impl<'a> Worker<'a> {
    fn start(program: &'a Program, diff: Diff, mode: Mode) -> Result<Self> {
        let (requests, received) = channel::<Request>();
        let (answer, answers) = channel();
        let text = program.text.clone();
        let serve = move || {
            let load =
                |page: Dweet| if diff.are_entries { page.with_entry(&text, PAGE) } else { page.with_source(&text) };
            match Dweet::empty(diff.settings, mode).and_then(load) {
                Err(error) => drop(answer.send(Err(error))),
                Ok(mut dweet) => {
                    for request in &received {
                        if answer.send(respond(&mut dweet, request)).is_err() {
                            break;
                        }
                    }
                }
            }
        };
        thread::Builder::new().stack_size(STACK).spawn(serve).or_else(fail)?;
        Ok(Self { program, requests, answers })
    }

    /// Nothing, if the deadline comes first.
    fn answer(&self, deadline: Option<Instant>) -> Option<Result<Answer>> {
        let patience = deadline.map_or(Some(Duration::MAX), |end| end.checked_duration_since(Instant::now()))?;
        match self.answers.recv_timeout(patience) {
            Ok(answer) => Some(answer.map_err(|error| Error::Failed(self.program.describe(&error)))),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(fail(format!("{} stopped", self.program.name))),
        }
    }
}

impl<'a> WorkerPair<'a> {
    pub fn start([a, b]: [&'a Program; 2], diff: Diff, mode: Mode, has_input: bool) -> Result<Self> {
        Ok(Self {
            workers: [Worker::start(a, diff, mode)?, Worker::start(b, diff, mode)?],
            has_input,
            deadline: None,
            fingerprinted: Vec::new(),
        })
    }

    fn request(&self, request: Request) {
        // One that has stopped says why in its answer.
        self.workers.iter().for_each(|worker| worker.requests.send(request).unwrap_or(()));
    }

    fn answers(&self) -> std::result::Result<[Answer; 2], Halt> {
        match self.workers.each_ref().map(|worker| worker.answer(self.deadline)) {
            [Some(Ok(a)), Some(Ok(b))] => Ok([a, b]),
            [None, None | Some(Ok(_))] | [Some(Ok(_)), None] => Err(Halt::OutOfTime),
            answers => Err(Halt::Failed(answers.map(|answer| answer?.err()))),
        }
    }

    /// Starts a frame, which `frames` waits for. Several may be under way.
    pub fn begin(&self, frame: u64) {
        self.request(Request::Frame {
            frame,
            has_input: self.has_input,
            wants_fingerprint: self.fingerprinted.contains(&frame),
        });
    }

    pub fn frames(&self) -> std::result::Result<[Frame; 2], Halt> {
        match self.answers()? {
            [Answer::Frame(a), Answer::Frame(b)] => Ok([a, b]),
            _ => Err(out_of_step()),
        }
    }

    pub fn step(&self, frame: u64) -> std::result::Result<[Frame; 2], Halt> {
        self.begin(frame);
        self.frames()
    }

    pub fn pictures(&self) -> std::result::Result<[Picture; 2], Halt> {
        self.request(Request::Picture);
        match self.answers()? {
            [Answer::Picture(a), Answer::Picture(b)] => Ok([a, b]),
            _ => Err(out_of_step()),
        }
    }
}

fn out_of_step() -> Halt {
    Halt::Failed([None, Some(Error::Failed("frames and pictures came out of order".into()))])
}
