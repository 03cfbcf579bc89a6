//! Builds an effect's folders of source code on a thread, and again whenever they change.

use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use adit_engine::effect::{Builder, Spec};
use adit_engine::error::Error;

use crate::watch::{Debounce, Stamp};

const POLL: Duration = Duration::from_millis(40);

pub(super) enum Build {
    Begun,
    Ended(Result<Spec, Error>),
}

/// The thread lasts as long as the stage.
pub(super) fn keep_building(spec: Spec, builder: Builder) -> Receiver<Build> {
    let (sender, builds) = mpsc::channel();
    thread::spawn(move || {
        let mut debounce = Debounce::new(POLL);
        loop {
            let sources = spec.unbuilt.iter().flat_map(|folder| (builder.sources)(folder));
            let stamps: Vec<_> = sources.map(|path| (Stamp::of(&path), path)).collect();
            if debounce.has_settled(stamps, Instant::now()) {
                let is_heard =
                    sender.send(Build::Begun).is_ok() && sender.send(Build::Ended(builder.build_all(&spec))).is_ok();
                if !is_heard {
                    return;
                }
            }
            thread::sleep(POLL);
        }
    });
    builds
}
