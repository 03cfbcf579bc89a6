//! What the stage has to say: kept a moment for the overlay, and written to the terminal.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use adit_engine::display::TextStyle;
use adit_engine::error::Error;

use crate::clock::Clock;

const LINES_SHOWN: usize = 8;
const SHOWN_FOR: Duration = Duration::from_secs(4);
/// A terminal that is stopped or slow loses lines past this, and never holds the picture up.
const BACKLOG: usize = 4096;
const FLUSH_WAIT: Duration = Duration::from_millis(200);

pub(super) struct Log {
    recent: VecDeque<(Instant, TextStyle, String)>,
    clock: Clock,
    stdout: Terminal,
    stderr: Terminal,
}

impl Log {
    pub fn new(clock: Clock, [stdout, stderr]: [Box<dyn Write + Send>; 2]) -> Self {
        Self { recent: VecDeque::new(), clock, stdout: Terminal::new(stdout), stderr: Terminal::new(stderr) }
    }

    pub fn print(&mut self, line: String) {
        self.keep(TextStyle::Plain, &line);
        self.stdout.write(line);
    }

    pub fn terminal_only(&mut self, line: String) {
        self.stderr.write(line);
    }

    pub fn notice(&mut self, line: String) {
        self.keep(TextStyle::Quiet, &line);
        self.stderr.write(line);
    }

    pub fn warning(&mut self, error: &Error) {
        self.keep(TextStyle::Warning, &Error { source_line: None, ..error.clone() }.to_string());
        self.stderr.write(format!("warning: {error}"));
    }

    pub fn error(&mut self, error: &Error) {
        self.stderr.write(format!("error: {error}"));
    }

    pub fn recent(&self) -> Vec<(TextStyle, String)> {
        let recent = self.recent.iter().filter(|(time, ..)| self.clock.since(*time) < SHOWN_FOR);
        recent.map(|(_, style, line)| (*style, line.clone())).collect()
    }

    pub fn close(self) {
        let threads = [self.stdout, self.stderr].map(|terminal| terminal.thread);
        let begun = Instant::now();
        while !threads.iter().all(JoinHandle::is_finished) && begun.elapsed() < FLUSH_WAIT {
            thread::sleep(FLUSH_WAIT / 100);
        }
    }

    fn keep(&mut self, style: TextStyle, text: &str) {
        self.recent.extend(text.lines().map(|line| (self.clock.now(), style, line.into())));
        self.recent.drain(..self.recent.len().saturating_sub(LINES_SHOWN));
    }
}

/// Unlike the log, this waits for a slow reader. Ctrl+C ends a whole pipeline, so stdout may have no reader left.
pub(super) fn print_unkept(text: &str) {
    writeln!(io::stderr(), "your text could be neither saved nor kept, so here it is:").ok();
    writeln!(io::stdout(), "{text}").or_else(|_| writeln!(io::stderr(), "{text}")).ok();
}

struct Terminal {
    lines: SyncSender<String>,
    thread: JoinHandle<()>,
}

impl Terminal {
    fn new(mut stream: impl Write + Send + 'static) -> Self {
        let (lines, queue) = mpsc::sync_channel::<String>(BACKLOG);
        let thread =
            thread::spawn(
                move || while queue.recv().is_ok_and(|line| stream.write_all((line + "\n").as_bytes()).is_ok()) {},
            );
        Self { lines, thread }
    }

    fn write(&self, line: String) {
        self.lines.try_send(line).ok();
    }
}
