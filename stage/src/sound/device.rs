//! Keeps a sound device open. Any call to one may hang, so the stage makes none.

use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

use super::miniaudio::{Context, Device};

/// A device that has not called back for this long is lost.
const SILENCE: Duration = Duration::from_millis(2500);
const WATCHING: Duration = Duration::from_millis(50);
const FIRST_RETRY: Duration = Duration::from_millis(250);
const LAST_RETRY: Duration = Duration::from_secs(16);

/// Counts a device's calls.
pub(super) type Pulse = Arc<AtomicU64>;

/// The device is closed when this is dropped.
pub(super) struct Connection {
    changes: Receiver<Result<(), String>>,
    error: Option<String>,
    _life: Arc<()>,
}

impl Connection {
    /// `open` gives a running device, and is called again whenever that is lost.
    pub fn keep(open: impl Fn(Rc<Context>, Pulse) -> Result<Device, String> + Send + Sync + 'static) -> Self {
        let (sender, changes) = mpsc::channel();
        let life = Arc::new(());
        let open = Arc::new(open);
        let alive = Arc::downgrade(&life);
        thread::spawn(move || {
            let mut retry = FIRST_RETRY;
            while alive.strong_count() > 0 {
                let pulse = Pulse::default();
                let (done, ended) = mpsc::channel();
                let (hold, held) = mpsc::channel::<()>();
                let open = open.clone();
                let beating = pulse.clone();
                thread::spawn(move || match Context::open().and_then(|context| open(context, beating)) {
                    Ok(_device) => drop(held.recv()),
                    Err(why) => drop(done.send(why)),
                });
                let why = watch(&pulse, &ended, &alive, &sender);
                drop(hold);
                sender.send(Err(why)).ok();
                retry = if pulse.load(Ordering::Relaxed) > 0 { FIRST_RETRY } else { LAST_RETRY.min(retry * 2) };
                thread::sleep(retry);
            }
        });
        Self { changes, error: None, _life: life }
    }

    /// What has changed: the device is back, or why there is none.
    pub fn change(&mut self) -> Option<Result<(), String>> {
        let change = self.changes.try_recv().ok()?;
        let had_error = std::mem::replace(&mut self.error, change.clone().err()).is_some();
        (had_error == change.is_ok()).then_some(change)
    }
}

/// Returns why the device is of no more use.
fn watch(pulse: &Pulse, ended: &Receiver<String>, alive: &Weak<()>, changes: &Sender<Result<(), String>>) -> String {
    let mut calls = 0;
    let mut silent = Duration::ZERO;
    while silent < SILENCE && alive.strong_count() > 0 {
        thread::sleep(WATCHING);
        if let Ok(why) = ended.try_recv() {
            return why;
        }
        let before = std::mem::replace(&mut calls, pulse.load(Ordering::Relaxed));
        silent = if calls == before { silent + WATCHING } else { Duration::ZERO };
        if before == 0 && calls > 0 {
            changes.send(Ok(())).ok();
        }
    }
    "the device has stopped".into()
}

/// The inputs that `--listen` can name.
pub fn input_names() -> Result<Vec<String>, String> {
    Ok(Context::open()?.inputs().into_iter().map(|(name, _)| name).collect())
}
