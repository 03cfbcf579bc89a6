//! Two dweets, each on a thread of its own, that take the same orders.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use adit_dweet::internal::{Dweet, Fault, Mode, Record, Remark, STACK, Settings};

use super::Program;
use super::picture::Picture;
use crate::error::{Error, Result, trouble};

#[derive(Clone, Copy)]
struct Order {
    /// With none, the picture is wanted.
    frame: Option<u64>,
}

/// What one dweet did in a frame.
pub(super) struct Frame {
    pub record: Record,
    pub has_read: bool,
    pub warnings: Vec<Fault>,
}

enum Answer {
    Frame(Frame),
    Picture(Picture),
}

struct Remote<'a> {
    program: &'a Program,
    orders: Sender<Order>,
    answers: Receiver<std::result::Result<Answer, Fault>>,
}

pub(super) struct Duet<'a>([Remote<'a>; 2]);

pub(crate) fn warnings(dweet: &mut Dweet) -> Vec<Fault> {
    let warning = |remark| if let Remark::Warning(fault) = remark { Some(fault) } else { None };
    dweet.take_remarks().into_iter().filter_map(warning).collect()
}

impl<'a> Remote<'a> {
    fn start(program: &'a Program, settings: Settings, mode: Mode) -> Result<Self> {
        let ((orders, heard), (answer, answers)) = (channel::<Order>(), channel());
        let text = program.text.clone();
        let serve = move || match Dweet::load(&text, settings, mode) {
            Err(fault) => drop(answer.send(Err(fault))),
            Ok(mut dweet) => {
                let mut obey = |order: Order| {
                    let Some(frame) = order.frame else { return Ok(Answer::Picture(Picture::of(&mut dweet))) };
                    dweet.step(frame)?;
                    let (record, has_read) = (dweet.take_record(), dweet.has_read());
                    Ok(Answer::Frame(Frame { record, has_read, warnings: warnings(&mut dweet) }))
                };
                heard.iter().try_for_each(|order| answer.send(obey(order)).ok());
            }
        };
        thread::Builder::new().stack_size(STACK).spawn(serve).or_else(trouble)?;
        Ok(Self { program, orders, answers })
    }

    fn answer(&self) -> Result<Answer> {
        let answer = self.answers.recv().or_else(|_| trouble(format!("{} stopped", self.program.name)))?;
        answer.map_err(|fault| Error::Trouble(self.program.describe(&fault)))
    }
}

impl<'a> Duet<'a> {
    pub fn start([a, b]: [&'a Program; 2], settings: Settings, mode: Mode) -> Result<Self> {
        Ok(Self([Remote::start(a, settings, mode)?, Remote::start(b, settings, mode)?]))
    }

    fn order(&self, order: Order) {
        // One that has stopped says why in its answer.
        self.0.iter().for_each(|remote| remote.orders.send(order).unwrap_or(()));
    }

    /// Starts a frame, which `frames` waits for. Several may be under way.
    pub fn begin(&self, frame: u64) {
        self.order(Order { frame: Some(frame) });
    }

    pub fn frames(&self) -> Result<[Frame; 2]> {
        match [self.0[0].answer()?, self.0[1].answer()?] {
            [Answer::Frame(a), Answer::Frame(b)] => Ok([a, b]),
            _ => trouble("a picture came in place of a frame"),
        }
    }

    pub fn step(&self, frame: u64) -> Result<[Frame; 2]> {
        self.begin(frame);
        self.frames()
    }

    pub fn pictures(&self) -> Result<[Picture; 2]> {
        self.order(Order { frame: None });
        match [self.0[0].answer()?, self.0[1].answer()?] {
            [Answer::Picture(a), Answer::Picture(b)] => Ok([a, b]),
            _ => trouble("a frame came in place of a picture"),
        }
    }
}
