//! The stage with no window, on a clock that the test moves. Its runners are the real binary.
//!
//! The clock stands still while a runner is at work, so no result depends on the speed of the machine.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::Write;
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use adit_engine::display::{Display, Input, Key, Press, UserInput, WindowBuffer};
use adit_engine::effect::{Candidate, Limits, Spec};
use adit_engine::error::Error;
use adit_engine::geometry::Size;
use adit_stage::{Clock, ExternalInputs, FRAME, Launch, Show, StageOptions};

use super::{ADIT, Folder, Image};

/// So long that only the test's own clock reaches it.
pub const TIME_LIMIT: Duration = Duration::from_secs(600);
/// In real time. It ends a test that would otherwise never end.
const PATIENCE: Duration = Duration::from_secs(120);

struct Screen {
    picture: Image,
    input: UserInput,
}

struct MemoryDisplay(Rc<RefCell<Screen>>);

impl Display for MemoryDisplay {
    fn size(&self) -> Size {
        let picture = &self.0.borrow().picture;
        Size::clamped(picture.width, picture.height)
    }

    fn set_title(&mut self, _: &str) {}

    fn toggle_fullscreen(&mut self) -> Result<(), Error> {
        Ok(())
    }

    fn show_pointer(&mut self, _: bool) {}

    fn present(&mut self, draw: &mut dyn FnMut(&mut WindowBuffer)) -> Result<(), Error> {
        let size = self.size();
        draw(&mut WindowBuffer { pixels: &mut self.0.borrow_mut().picture.pixels, size });
        Ok(())
    }

    fn take_input(&mut self) -> Result<UserInput, Error> {
        let input = &mut self.0.borrow_mut().input;
        Ok(UserInput { events: std::mem::take(&mut input.events), ..*input })
    }
}

pub struct Headless {
    show: Show,
    pub folder: Folder,
    now: Arc<Mutex<Instant>>,
    screen: Rc<RefCell<Screen>>,
    saves: u64,
}

/// Of a script, a plugin or a crate in the folder, or else of a built-in.
fn launch(folder: &Folder, effect: &str) -> Launch {
    let path = folder.path(effect);
    let file = Candidate { path: &path, flag: None, read: &|request| request.read(&adit_stage::Disk) };
    let kind = [&adit_plugin::PLUGIN, &adit_tic::CART, &adit_lua::SCRIPT].into_iter().find(|kind| file.is_of(kind));
    Launch {
        spec: Spec {
            name: effect.into(),
            kind: kind.map(|kind| kind.name.into()),
            kind_follows_text: true,
            unbuilt: path.is_dir().then(|| path.clone()).into_iter().collect(),
            path: kind.map(|_| path),
            ..Spec::default()
        },
        limits: Limits { timeout: TIME_LIMIT, memory: 512 << 20, threads: 1 },
        timing_flags: Default::default(),
        saved_knob_values: Default::default(),
        builder: adit_plugin::CARGO,
        runner_program: Some(ADIT.into()),
    }
}

impl Headless {
    pub fn play(folder: Folder, effects: &str) -> Self {
        Self::play_with(folder, effects, |_| {})
    }

    /// At 640x480. What it says goes to the files `stdout` and `stderr`.
    pub fn play_with(folder: Folder, effects: &str, change: impl FnOnce(&mut StageOptions)) -> Self {
        let mut options = StageOptions {
            effects: effects.split(' ').map(|effect| launch(&folder, effect)).collect(),
            knob_values: Default::default(),
            every: None,
            fade: 1.0,
            fullscreen: false,
            external_inputs: ExternalInputs { listen: None, osc: None, midi: None, rocket: None },
            editing: None,
            from: 0.0,
            once: false,
            is_bare: false,
            picture_size: None,
            is_adaptive: false,
        };
        change(&mut options);
        let picture = Image { width: 640, height: 480, pixels: vec![0; 640 * 480] };
        let screen = Rc::new(RefCell::new(Screen { picture, input: UserInput::default() }));
        let now = Arc::new(Mutex::new(Instant::now()));
        let shared_now = now.clone();
        let clock = Clock::new(move || *shared_now.lock().unwrap());
        let terminal = ["stdout", "stderr"]
            .map(|name| Box::new(File::create(folder.path(name)).unwrap()) as Box<dyn Write + Send>);
        let show = Show::open(Box::new(MemoryDisplay(screen.clone())), clock, terminal, options).unwrap();
        Self { show, folder, now, screen, saves: 0 }
    }

    /// Moves the clock on, whether or not a runner is at work.
    pub fn skip(&mut self, time: Duration) {
        *self.now.lock().unwrap() += time;
        assert!(self.show.step().unwrap(), "the show has ended");
    }

    /// With the clock standing still.
    #[track_caller]
    pub fn hold_until(&mut self, what: &str, mut is_done: impl FnMut(&Self) -> bool) {
        let begun = Instant::now();
        self.skip(Duration::ZERO);
        while !is_done(self) {
            assert!(begun.elapsed() < PATIENCE, "gave up waiting for {what}");
            thread::park_timeout(Duration::from_millis(2));
            self.skip(Duration::ZERO);
        }
    }

    /// Shows exactly so many frames, once what is under way has finished.
    #[track_caller]
    pub fn run(&mut self, frames: usize) {
        self.hold_until("the runners", |stage| !stage.show.is_busy());
        for _ in 0..frames {
            self.skip(FRAME);
            self.hold_until("a frame", |stage| !stage.show.is_busy());
        }
    }

    /// Shows frames for as long as it takes.
    #[track_caller]
    pub fn run_until(&mut self, what: &str, mut is_done: impl FnMut(&Self) -> bool) {
        let begun = Instant::now();
        loop {
            self.hold_until(what, |stage| !stage.show.is_busy() || is_done(stage));
            if is_done(self) {
                return;
            }
            assert!(begun.elapsed() < PATIENCE, "gave up waiting for {what}");
            // The log and cargo work on other threads.
            thread::sleep(Duration::from_millis(2));
            self.skip(FRAME);
        }
    }

    /// Shows frames until the show ends by itself.
    pub fn run_to_end(mut self) -> Folder {
        let begun = Instant::now();
        while self.show.step().unwrap() {
            assert!(begun.elapsed() < PATIENCE, "gave up waiting for the end");
            thread::park_timeout(Duration::from_millis(2));
            if !self.show.is_busy() {
                *self.now.lock().unwrap() += FRAME;
            }
        }
        self.close()
    }

    /// Waits for a line of `stdout` or `stderr`, after its first `skipped` bytes.
    #[track_caller]
    pub fn wait_for_text(&mut self, log: &str, skipped: usize, text: &str) {
        assert!(!text.is_empty(), "every log holds the empty text");
        self.run_until(&format!("{text:?} on {log}"), |stage| stage.folder.read(log)[skipped..].contains(text));
    }

    /// Ends the show, so that its logs are whole.
    pub fn close(self) -> Folder {
        self.show.close();
        self.folder
    }

    pub fn pixel(&self, x: usize, y: usize) -> u32 {
        self.screen.borrow().picture.at(x, y)
    }

    pub fn rows(&self, rows: std::ops::Range<usize>) -> Image {
        let Image { width, ref pixels, .. } = self.screen.borrow().picture;
        Image { width, height: rows.len(), pixels: pixels[rows.start * width..rows.end * width].into() }
    }

    pub fn resize(&mut self, width: usize, height: usize) {
        self.screen.borrow_mut().picture = Image { width, height, pixels: vec![0; width * height] };
    }

    pub fn press(&mut self, key: Key) {
        self.change_input(|input| {
            input.events.push(Input::Press(Press { key, ctrl: false, shift: false, alt: false, is_repeat: false }))
        });
    }

    pub fn change_input(&mut self, change: impl FnOnce(&mut UserInput)) {
        change(&mut self.screen.borrow_mut().input);
        self.skip(Duration::ZERO);
    }

    /// Saves as most editors do: a new file takes the old one's name.
    pub fn save(&mut self, name: &str, contents: impl AsRef<[u8]>) {
        self.write("draft", contents);
        fs::rename(self.folder.path("draft"), self.folder.path(name)).unwrap();
    }

    /// Writes in place. Each save is a second after the last, as a person's would be.
    pub fn write(&mut self, name: &str, contents: impl AsRef<[u8]>) {
        self.saves += 1;
        self.folder.write(name, contents);
        let file = File::options().write(true).open(self.folder.path(name)).unwrap();
        file.set_modified(SystemTime::now() + Duration::from_secs(self.saves)).unwrap();
    }
}
