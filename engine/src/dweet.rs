//! Dweets and JS1k entries as effects. Whatever the stage's rate, a dweet steps at 60 Hz.

use std::rc::Rc;
use std::time::{Duration, Instant};

use adit_dweet::internal::{Dweet, Event, Fault, Mode, Remark, Settings};

use crate::effect::files::{Wanted, source_text};
use crate::effect::{Context, Effect, Inputs, KEY_NAMES, Main, Problem, Saved, Spec};

const RATE: f64 = 60.0;
const PAGE_WIDTH: f64 = 1920.0;
/// On the stage, a dweet that needs longer than this to catch up falls behind, as it would on Dwitter.
const CATCHING_UP: Duration = Duration::from_millis(8);

pub(crate) struct Player {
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

impl Player {
    /// Nothing, if the effect is not a dweet.
    pub fn load(spec: &Spec, context: &Rc<Context>) -> Result<Option<Self>, Problem> {
        let source = match &spec.main {
            Main::Dweet(path) => {
                let bytes =
                    context.read(&Wanted::Script(path.clone())).and_then(|bytes| bytes.ok_or("no such file".into()));
                bytes.and_then(|bytes| source_text(&bytes)).map_err(|why| Problem::new(why).in_file(&spec.name))?
            }
            Main::Named(name) if let Some(source) = context.builtins.script(&format!("{name}.js")) => source.into(),
            _ => return Ok(None),
        };
        let settings = Settings { timeout: context.limits.timeout, memory: context.limits.memory };
        let size = context.inputs.borrow().size;
        let (dweet, page_width) = match spec.is_entry {
            true => (Dweet::load_entry(&source, settings, [size.width(), size.height()]), size.width() as f64),
            false => (Dweet::load(source.trim_end(), settings, Mode::Drawing), PAGE_WIDTH),
        };
        let dweet = dweet.map_err(|fault| located(fault, &spec.name, &source))?;
        Ok(Some(Self {
            dweet,
            page_width,
            context: context.clone(),
            name: spec.name.clone(),
            source,
            next: 0,
            lag: 0,
            last: None,
        }))
    }

    fn advance(&mut self, inputs: &Inputs) -> Result<(), Fault> {
        let (begun, due) = (Instant::now(), (inputs.time * RATE + 1e-3) as u64);
        match &self.last {
            Some(last) if (last.time + inputs.dt - inputs.time).abs() < 1e-4 => {}
            last => {
                // Many dweets set themselves up when t is 0.
                if last.is_none() && self.context.live && due > 0 {
                    self.dweet.step(0)?;
                }
                (self.next, self.lag) = (due, 0);
            }
        }
        if let Some(last) = &self.last {
            events(last, inputs, self.page_width).into_iter().try_for_each(|event| self.dweet.hear(event))?;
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
    fn frame(&mut self) -> Result<(), Problem> {
        let inputs = self.context.inputs.borrow().clone();
        let outcome = self.advance(&inputs);
        for remark in self.dweet.take_remarks() {
            match remark {
                Remark::Print(text) => self.context.print(&text),
                Remark::Warning(fault) => self.context.warn(located(fault, &self.name, &self.source)),
            }
        }
        outcome.map_err(|fault| located(fault, &self.name, &self.source))?;
        if inputs.is_seen {
            self.dweet.show(self.context.canvas.borrow_mut().pixels_to_draw(true), inputs.size.width());
        }
        self.last = Some(inputs);
        Ok(())
    }

    fn save(&mut self) -> Saved {
        Saved::new()
    }
}

fn located(Fault { message, line }: Fault, name: &str, source: &str) -> Problem {
    let problem = Problem::new(message).in_file(name);
    match line {
        Some(line) => problem.at_line(line, source),
        None => problem,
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
