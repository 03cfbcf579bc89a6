//! Shrinks the effect's text on a thread, while the picture and the typing go on.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use adit_engine::error::Error;

use super::EditorSession;
use crate::playing::log::Log;

/// Gives a shorter text that does the same, or the text itself.
pub type Shrinker = Arc<dyn Fn(&str) -> Result<String, Error> + Send + Sync>;

pub(super) struct Shrinking {
    text: String,
    thread: JoinHandle<Result<String, Error>>,
}

impl EditorSession {
    pub(super) fn start_shrinking(&mut self) {
        let text = self.files[0].editor.text().to_owned();
        if let Some(shrink) = self.settings.shrinker.clone().filter(|_| self.shrinking.is_none()) {
            self.shrinking = Some(Shrinking { text: text.clone(), thread: thread::spawn(move || shrink(&text)) });
        }
    }

    pub(super) fn finish_shrinking(&mut self, log: &mut Log) {
        let Some(Shrinking { text, thread }) = self.shrinking.take_if(|it| it.thread.is_finished()) else { return };
        let format = self.settings.format;
        let size = |text: &str| format.unit.count((format.counted)(text));
        let editor = &mut self.files[0].editor;
        match thread.join().unwrap_or_else(|_| Err(Error::new("the shrinker has failed"))) {
            Err(error) => log.warning(&Error { message: format!("not shrunk: {}", error.message), ..error }),
            Ok(_) if editor.text() != text => log.notice("not shrunk: the text changed meanwhile".into()),
            Ok(shrunk) if size(&shrunk) >= size(&text) => log.notice("found nothing shorter".into()),
            Ok(shrunk) => {
                log.notice(format!("shrunk from {} to {}; Ctrl+Z undoes it", size(&text), size(&shrunk)));
                editor.set_text(&shrunk);
                self.is_urgent = true;
            }
        }
    }
}
