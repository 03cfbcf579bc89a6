//! Sends the editor's code to a party.
//!
//! On a run message, TIC-80 runs the code of the caret message before it. And ticws looks at its file only every 0.3 s.
//! So each run follows a caret message with the same code, and no two messages come closer than that.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::{Duration, Instant};

use super::socket::{RETRY, Socket};
use super::{Address, Code, LONGEST_MESSAGE, Link};
use crate::locking::lock;
use crate::saving::save;

const STEP: Duration = Duration::from_millis(334);
/// The last message is sent again this often, for a host that has come late.
const REMINDER: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_millis(10);

#[derive(Clone)]
pub enum Destination {
    Relay(Address),
    File(PathBuf),
}

#[derive(Default)]
struct Outbox {
    typed: Option<Code>,
    /// The last that ran, with its caret.
    ran: Option<Code>,
    is_run_due: bool,
    /// The last caret message, and whether a run has followed it.
    sent: Option<Code>,
    has_sent_run: bool,
}

impl Outbox {
    fn next(&mut self) -> Option<Code> {
        let has_its_code = |sent: &Code| self.ran.as_ref().is_some_and(|ran| ran.text == sent.text);
        if self.is_run_due && !self.has_sent_run && self.sent.as_ref().is_some_and(has_its_code) {
            self.is_run_due = false;
            self.has_sent_run = true;
        } else if self.is_run_due || self.sent != self.typed {
            let is_as_it_ran = self.typed.as_ref().is_some_and(has_its_code);
            self.sent = if self.is_run_due && !is_as_it_ran { self.ran.clone() } else { self.typed.clone() };
            self.has_sent_run = false;
        } else {
            return None;
        }
        self.last()
    }

    fn last(&self) -> Option<Code> {
        self.sent.clone().map(|code| Code { caret: code.caret.filter(|_| !self.has_sent_run), ..code })
    }

    fn start_again(&mut self) {
        self.sent = None;
        self.is_run_due = self.ran.is_some();
    }
}

struct Shared {
    outbox: Outbox,
    /// Once it has been tried.
    link: Option<Link>,
}

pub(crate) struct Sender {
    pub destination: Destination,
    shared: Arc<Mutex<Shared>>,
}

impl Sender {
    pub fn start(destination: Destination) -> Self {
        let shared = Arc::new(Mutex::new(Shared { outbox: Outbox::default(), link: None }));
        let (weak, place) = (Arc::downgrade(&shared), destination.clone());
        thread::spawn(move || {
            while let (Err(why), Some(shared)) = (keep_sending(&place, &weak), weak.upgrade()) {
                lock(&shared).link = Some(Err(why));
                thread::sleep(RETRY);
            }
        });
        Self { destination, shared }
    }

    pub fn typed(&self, code: Code) {
        lock(&self.shared).outbox.typed = Some(code);
    }

    pub fn ran(&self, code: Code) {
        let outbox = &mut lock(&self.shared).outbox;
        outbox.ran = Some(code);
        outbox.is_run_due = true;
    }

    pub fn link(&self) -> Option<Link> {
        lock(&self.shared).link.clone()
    }
}

/// Until the sender is dropped, or the link fails.
fn keep_sending(destination: &Destination, shared: &Weak<Mutex<Shared>>) -> Link {
    let mut socket = if let Destination::Relay(address) = destination { Some(Socket::connect(address)?) } else { None };
    let mut sent_at: Option<Instant> = None;
    while let Some(shared) = shared.upgrade() {
        let code = match sent_at.map(|time| time.elapsed()) {
            None => {
                let outbox = &mut lock(&shared).outbox;
                outbox.start_again();
                outbox.next()
            }
            Some(age) if age < STEP => None,
            Some(age) => {
                let outbox = &mut lock(&shared).outbox;
                outbox.next().or_else(|| outbox.last().filter(|_| age > REMINDER))
            }
        };
        if let Some(code) = code {
            let link = send(&code, destination, socket.as_mut())?;
            lock(&shared).link = Some(link);
            sent_at = Some(Instant::now());
        }
        match &mut socket {
            Some(socket) => drop(socket.hear()?),
            None => thread::sleep(POLL),
        }
    }
    Ok(())
}

/// The inner error leaves the connection as it is.
fn send(code: &Code, destination: &Destination, socket: Option<&mut Socket>) -> Result<Link, String> {
    match destination {
        Destination::File(path) => save(path, code.file().as_bytes()).map(Ok).map_err(|error| error.to_string()),
        Destination::Relay(address) => match code.message(format!("{}/{}", address.room, address.nick)) {
            message if message.len() > LONGEST_MESSAGE => {
                Ok(Err(format!("a relay takes at most {} KiB", LONGEST_MESSAGE >> 10)))
            }
            message => socket.map_or(Ok(()), |socket| socket.send(message)).map(Ok),
        },
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_host_that_acts_as_tic_80_runs_only_what_ran_and_ends_up_to_date(steps in prop::collection::vec(0..5, 0..40)) {
            let mut typed = Code { text: "0".into(), caret: Some([1, 1]), ..Code::default() };
            let mut outbox = Outbox { typed: Some(typed.clone()), ..Outbox::default() };
            let (mut held, mut ran_here, mut ran_there) = (Code::default(), Vec::new(), None);
            for (index, step) in steps.into_iter().chain([4; 4]).enumerate() {
                match step {
                    0 => typed.text = index.to_string().into(),
                    1 => typed.caret = Some([index + 1, 1]),
                    2 => {
                        (outbox.ran, outbox.is_run_due) = (Some(typed.clone()), true);
                        ran_here.push(typed.text.clone());
                    }
                    3 => {
                        held = Code::default();
                        outbox.start_again();
                    }
                    _ => match outbox.next() {
                        Some(Code { caret: None, .. }) => {
                            prop_assert!(ran_here.contains(&held.text));
                            ran_there = Some(held.text.clone());
                        }
                        code => held = code.unwrap_or(held),
                    },
                }
                outbox.typed = Some(typed.clone());
            }
            prop_assert_eq!((held, ran_there, outbox.next()), (typed, ran_here.pop(), None));
        }
    }
}
