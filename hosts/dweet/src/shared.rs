//! What the canvases of one dweet share.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;

use crate::backdrop::Backdrop;
use crate::css;
use crate::error::Error;
use crate::memory::{Charge, MemoryCounter};
use crate::page::Page;
use crate::raster::{Paint, Shape};
use crate::record::{Call, Record};

const MOST_WARNINGS: usize = 32;
const MOST_THROWS: usize = 3;
const MOST_PRINTS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Drawing,
    /// Draws, and keeps each frame's calls.
    Recording,
    /// Keeps the calls, and makes no pixels.
    CallsOnly,
}

#[derive(Clone, Debug)]
pub enum Message {
    Print(String),
    Warning(Error),
}

pub(crate) struct SharedState {
    pub mode: Mode,
    pub memory: MemoryCounter,
    calls: RefCell<Vec<Call>>,
    /// For the calls.
    charge: RefCell<Charge>,
    throws_told: Cell<usize>,
    /// Since the last record was taken.
    has_thrown: Cell<bool>,
    /// Whether the program has looked at pixels.
    pub has_read: Cell<bool>,
    pub canvases: Cell<u64>,
    pub page: RefCell<Page>,
    pub backdrop: RefCell<Backdrop>,
    pub messages: RefCell<Vec<Message>>,
    warned: RefCell<HashSet<String>>,
}

impl SharedState {
    pub fn new(mode: Mode) -> Self {
        let memory = MemoryCounter::default();
        Self {
            mode,
            charge: memory.charge(0).into(),
            throws_told: 0.into(),
            has_thrown: false.into(),
            memory,
            calls: RefCell::default(),
            has_read: false.into(),
            canvases: 0.into(),
            page: RefCell::default(),
            backdrop: RefCell::default(),
            messages: RefCell::default(),
            warned: RefCell::default(),
        }
    }

    /// Keeps a call, without the pixels that it reads.
    #[inline]
    pub fn record(&self, mut call: Call) {
        if let Paint::Image(image) = &mut call.draw.paint {
            std::sync::Arc::make_mut(image).bitmap = Default::default();
        }
        let path = match &call.draw.shape {
            Shape::Rect(_) => 0,
            Shape::Fill(path, _) | Shape::Stroke(path, _) => size_of_val(path.elements()),
        };
        self.charge.borrow_mut().add(size_of::<Call>() + path);
        self.calls.borrow_mut().push(call);
    }

    pub fn take_record(&self) -> Record {
        self.charge.borrow_mut().set(0);
        let room = self.calls.borrow().len();
        Record {
            calls: self.calls.replace(Vec::with_capacity(room)),
            page: self.page.borrow().clone(),
            has_thrown: self.has_thrown.take(),
        }
    }

    /// Some dweets throw something new in every frame, so only the first few are told.
    pub fn thrown(&self, message: String, line: Option<usize>) {
        self.has_thrown.set(true);
        if self.throws_told.get() < MOST_THROWS {
            let known = self.warned.borrow().len();
            self.warn(format!("a frame ended early: {message}"), line);
            self.throws_told.set(self.throws_told.get() + self.warned.borrow().len() - known);
        }
    }

    pub fn print(&self, text: &str) {
        let mut messages = self.messages.borrow_mut();
        if messages.len() < MOST_PRINTS {
            messages.push(Message::Print(text.chars().take(1 << 16).collect()));
        }
    }

    /// Each warning is given once.
    pub fn warn(&self, message: String, line: Option<usize>) {
        let mut warned = self.warned.borrow_mut();
        if warned.len() < MOST_WARNINGS && warned.insert(message.clone()) {
            self.messages.borrow_mut().push(Message::Warning(Error { message, line }));
        }
    }

    pub fn unsupported(&self, what: &str) {
        self.warn(format!("{what} is not supported, and does nothing"), None);
    }

    /// A value that is not valid is ignored without a word, as in a browser.
    pub fn taken<T>(&self, parsed: Result<T, css::Error>) -> Option<T> {
        if let Err(css::Error::Unsupported(what)) = parsed {
            self.unsupported(what);
        }
        parsed.ok()
    }
}
