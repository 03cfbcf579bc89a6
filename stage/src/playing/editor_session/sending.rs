//! Tells a party what is typed in the editor, and what has run.

use adit_engine::display::TextStyle;
use adit_engine::effect::Language;
use adit_engine::error::Error;

use crate::editor::Editor;
use crate::network::{Code, Destination, Ending, Sender};
use crate::playing::log::Log;
use crate::playing::options::Editing;

pub(super) struct Sending {
    /// Each with whether it worked at the last look, once it has been tried.
    senders: Vec<(Sender, Option<bool>)>,
    ending: Ending,
    /// The revision and the cursor.
    seen: Option<(u64, usize)>,
}

impl Sending {
    pub fn start(settings: &Editing) -> Self {
        Self {
            senders: settings.destinations.iter().map(|place| (Sender::start(place.clone()), None)).collect(),
            ending: if settings.format.language == Language::Lua { Ending::Lua } else { Ending::Js },
            seen: None,
        }
    }

    fn code(&self, text: &str, editor: &Editor) -> Code {
        let text = text.replace("\r\n", "\n").replace('\r', "\n").into();
        Code { text, ending: self.ending, caret: Some(editor.caret()) }
    }

    pub fn ran(&self, text: &str, editor: &Editor) {
        self.senders.iter().for_each(|(sender, _)| sender.ran(self.code(text, editor)));
    }

    pub fn update(&mut self, editor: &Editor, log: &mut Log) {
        let now = Some((editor.revision(), editor.cursor()));
        if std::mem::replace(&mut self.seen, now) != now {
            self.senders.iter().for_each(|(sender, _)| sender.typed(self.code(editor.text(), editor)));
        }
        for (sender, has_worked) in &mut self.senders {
            let Some(link) = sender.link().filter(|link| has_worked.replace(link.is_ok()) != Some(link.is_ok())) else {
                continue;
            };
            let place = match &sender.destination {
                Destination::Relay(address) => address.to_string(),
                Destination::File(path) => path.display().to_string(),
            };
            match link {
                Ok(()) => log.terminal_only(format!("your code goes to {place}")),
                Err(why) => log.warning(&Error::new(format!("your code is not sent: {why}")).in_file(place)),
            }
        }
    }

    /// Parts of the status line.
    pub fn status(&self) -> impl Iterator<Item = (TextStyle, String)> {
        self.senders.iter().map(|(_, has_worked)| match has_worked {
            None => (TextStyle::Warning, "connecting".into()),
            Some(true) => (TextStyle::Plain, "on air".into()),
            Some(false) => (TextStyle::Error, "not sent".into()),
        })
    }
}
