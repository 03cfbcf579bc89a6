//! Runs a dweet or a JS1k entry as an effect. Whatever the stage's rate, a dweet steps at 60 Hz.

use std::rc::Rc;
use std::time::{Duration, Instant};

use adit_engine::effect::{Context, Effect, Inputs, KEY_NAMES, SavedState, Spec};
use adit_engine::error::Error;
use adit_engine::files::{FileRequest, source_text};

use crate::internal::{DWEET_LIMIT, Dweet, Error as DweetError, Event, Message, Mode, Settings};

const RATE: f64 = 60.0;
const PAGE_WIDTH: f64 = 1920.0;
/// On the stage, a dweet that needs longer than this to catch up falls behind, as it would on Dwitter.
const CATCHING_UP: Duration = Duration::from_millis(8);

/// The page that the program expects around it.
pub(super) enum Page {
    Dwitter,
    Js1kShim,
}

struct Player {
    dweet: Dweet,
    /// What the mouse's places are out of.
    page_width: f64,
    context: Rc<Context>,
    name: String,
    source: String,
    /// The frame to run next, and how many it has fallen behind the clock.
    next: u64,
    lag: u64,
    last: Option<Inputs>,
}

pub(super) fn load(spec: &Spec, context: &Rc<Context>, page: Page) -> Result<Option<Box<dyn Effect>>, Error> {
    let source = match (&spec.path, context.builtins.script(&format!("{}.js", spec.name))) {
        (Some(path), _) => {
            let contents = context.read(&FileRequest::Script(path.clone()));
            let bytes = contents.and_then(|bytes| bytes.ok_or("no such file".into()));
            bytes.and_then(|bytes| source_text(&bytes)).map_err(|why| Error::new(why).in_file(&spec.name))?
        }
        (None, Some(built_in)) => built_in.into(),
        (None, None) => return Ok(None),
    };
    let settings = Settings { timeout: context.limits.timeout, memory: context.limits.memory };
    let size = context.inputs.borrow().size;
    let (dweet, page_width) = match page {
        Page::Js1kShim => (Dweet::load_entry(&source, settings, [size.width(), size.height()]), size.width() as f64),
        Page::Dwitter => (Dweet::load(source.trim_end(), settings, Mode::Drawing), PAGE_WIDTH),
    };
    Ok(Some(Box::new(Player {
        dweet: dweet.map_err(|error| located(error, &spec.name, &source))?,
        page_width,
        context: context.clone(),
        name: spec.name.clone(),
        source,
        next: 0,
        lag: 0,
        last: None,
    })))
}

impl Player {
    /// Dwitter lacks these names of the JS1k shim.
    fn with_hint(&self, mut error: DweetError) -> DweetError {
        let lacks = |name: &&str| error.message.ends_with(&format!("ReferenceError: {name} is not defined"));
        if ["a", "b", "d"].iter().any(lacks) && self.source.chars().count() > DWEET_LIMIT {
            error.message += "; if this is a JS1k entry, add --js1k";
        }
        error
    }

    fn advance(&mut self, inputs: &Inputs) -> Result<(), DweetError> {
        let begun = Instant::now();
        let due = (inputs.time * RATE + 1e-3) as u64;
        match &self.last {
            Some(last) if (last.time + inputs.dt - inputs.time).abs() < 1e-4 => {}
            last => {
                // Many dweets set themselves up when t is 0.
                if last.is_none() && self.context.live && due > 0 {
                    self.dweet.step(0)?;
                }
                self.next = due;
                self.lag = 0;
            }
        }
        if let Some(last) = &self.last {
            events(last, inputs, self.page_width).into_iter().try_for_each(|event| self.dweet.send_event(event))?;
        }
        while self.next + self.lag <= due {
            self.dweet.step(self.next)?;
            self.next += 1;
            if self.context.live && begun.elapsed() > CATCHING_UP {
                self.lag = due + 1 - self.next;
            }
        }
        Ok(())
    }
}

impl Effect for Player {
    fn frame(&mut self) -> Result<(), Error> {
        let inputs = self.context.inputs.borrow().clone();
        let outcome = self.advance(&inputs);
        for message in self.dweet.take_messages() {
            match message {
                Message::Print(text) => self.context.print(&text),
                Message::Warning(error) => self.context.warn(located(self.with_hint(error), &self.name, &self.source)),
            }
        }
        outcome.map_err(|error| located(error, &self.name, &self.source))?;
        if inputs.is_seen {
            self.dweet.show(self.context.canvas.borrow_mut().pixels_to_draw(true), inputs.size.width());
        }
        self.last = Some(inputs);
        Ok(())
    }

    fn save(&mut self) -> SavedState {
        SavedState::new()
    }
}

fn located(DweetError { message, line }: DweetError, name: &str, source: &str) -> Error {
    let error = Error::new(message).in_file(name);
    match line {
        Some(line) => error.at_line(line, source),
        None => error,
    }
}

/// What a browser would tell of the change from one frame's inputs to the next.
fn events(last: &Inputs, now: &Inputs, page_width: f64) -> Vec<Event> {
    let mut events = Vec::new();
    if let Some(place) = now.mouse.at {
        let at = place.map(|place| (place * page_width / now.size.width() as f64).floor());
        let [left, middle, right] = now.mouse.buttons.map(u8::from);
        let mut send =
            |kind, button| events.push(Event::Mouse { kind, at, button, buttons: left + 2 * right + 4 * middle });
        if now.mouse.at != last.mouse.at {
            send("mousemove", 0);
        }
        for (button, change) in (0..).zip(last.mouse.buttons.into_iter().zip(now.mouse.buttons)) {
            match change {
                (false, true) => send("mousedown", button),
                (true, false) if button == 0 => ["mouseup", "click"].into_iter().for_each(|kind| send(kind, 0)),
                (true, false) => send("mouseup", button),
                _ => {}
            }
        }
    }
    let released = (last.keys.held | now.keys.pressed) & !now.keys.held;
    for (kind, keys) in [("keydown", now.keys.pressed), ("keyup", released)] {
        let names = KEY_NAMES.iter().enumerate().filter(|(bit, _)| keys >> bit & 1 == 1);
        events.extend(names.map(|(_, name)| Event::Key { kind, name }));
    }
    events
}
