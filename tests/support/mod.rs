//! Runs the real binary in a folder of its own, and reads what it wrote.

pub mod assets;
pub mod headless;
pub mod party;
pub mod sound;
pub mod stage;

use std::fs;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const ADIT: &str = env!("CARGO_BIN_EXE_adit");
/// What adit calls the crash of a plugin that reads where it may not.
pub const BAD_ACCESS: &str = if cfg!(windows) { "access violation" } else { "SIGSEGV" };
pub const ABORT: &str = if cfg!(windows) { "abort" } else { "SIGABRT" };

#[derive(Clone, PartialEq)]
pub struct Image {
    pub width: usize,
    pub height: usize,
    /// `0xRRGGBB`.
    pub pixels: Vec<u32>,
}

impl Image {
    pub fn open(path: &Path) -> Self {
        let mut reader = png::Decoder::new(BufReader::new(fs::File::open(path).unwrap())).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        let pixels = bytes.chunks(3).map(|rgb| u32::from_be_bytes([0, rgb[0], rgb[1], rgb[2]])).collect();
        Self { width: info.width as usize, height: info.height as usize, pixels }
    }

    pub fn at(&self, x: usize, y: usize) -> u32 {
        self.pixels[y * self.width + x]
    }

    /// The largest difference in any channel of any pixel.
    pub fn gap_to(&self, other: &Self) -> u8 {
        assert_eq!([self.width, self.height], [other.width, other.height]);
        let pairs = self.pixels.iter().zip(&other.pixels).flat_map(|(&a, &b)| channels(a).into_iter().zip(channels(b)));
        pairs.map(|(a, b)| a.abs_diff(b)).max().unwrap()
    }

    pub fn count(&self, is_wanted: impl Fn([u8; 3]) -> bool) -> usize {
        self.pixels.iter().filter(|&&pixel| is_wanted(channels(pixel))).count()
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}x{}, {} pixels not black", self.width, self.height, self.count(|rgb| rgb != [0; 3]))
    }
}

pub fn channels(pixel: u32) -> [u8; 3] {
    let [_, r, g, b] = pixel.to_be_bytes();
    [r, g, b]
}

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self
    }

    /// Status 2, and one message that holds all these words.
    #[track_caller]
    pub fn refused(self, words: &[&str]) {
        assert_eq!(self.status, Some(2), "expected {words:?}: {self:?}");
        assert_eq!(self.stderr.lines().filter(|line| line.starts_with("error: ")).count(), 1, "{}", self.stderr);
        let is_said = |word: &&str| with_slashes(&self.stderr).contains(&with_slashes(word));
        assert!(words.iter().all(is_said), "expected {words:?} in: {}", self.stderr);
    }
}

/// The paths in a message, as Unix writes them.
pub fn with_slashes(text: &str) -> String {
    text.replace(std::path::MAIN_SEPARATOR, "/")
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with_script(source: &str) -> Self {
        let folder = Self::new();
        folder.write("a.lua", source);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn names(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Arguments are split at spaces, and `~` stands for a space inside one.
    pub fn command(&self, arguments: &str) -> Command {
        self.program(ADIT, arguments)
    }

    /// It sees no display, sound device or history but those that the test sets up.
    pub fn program(&self, name: &str, arguments: &str) -> Command {
        let mut command = Command::new(name);
        command.args(arguments.split_whitespace().map(|argument| argument.replace('~', " ")));
        command.current_dir(self.0.path()).env_remove("DISPLAY").env("XDG_DATA_HOME", self.path("data"));
        command.env("PULSE_SERVER", format!("unix:{}", self.path("sound-socket").display()));
        command.env("ALSA_CONFIG_PATH", "/dev/null");
        if !cfg!(target_os = "linux") {
            command.env("ADIT_WINDOW", "off");
        }
        command
    }

    /// Runs another program, and returns its stdout.
    #[track_caller]
    pub fn tool(&self, name: &str, arguments: &str) -> Vec<u8> {
        let output = self.program(name, arguments).output().unwrap_or_else(|_| panic!("{name} is not installed"));
        assert!(output.status.success(), "{name} {arguments}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Renders to `out.png`, at 160x90 unless the arguments say.
    pub fn try_render(&self, arguments: &str) -> Outcome {
        let size = if arguments.contains("--size") { "" } else { "--size 160x90" };
        self.run(&format!("render {arguments} {size} -o out.png"))
    }

    #[track_caller]
    pub fn render(&self, arguments: &str) -> Image {
        self.try_render(arguments).ok();
        Image::open(&self.path("out.png"))
    }

    /// Renders a script in this folder, whose frame has this body.
    pub fn try_draw(&self, body: &str) -> Outcome {
        self.write("drawn.lua", format!("function frame(time, dt) {body} end"));
        self.try_render("drawn.lua")
    }

    #[track_caller]
    pub fn draw(&self, body: &str) -> Image {
        self.try_draw(body).ok();
        Image::open(&self.path("out.png"))
    }
}

/// The picture of a script whose frame has this body.
#[track_caller]
pub fn drawn(body: &str) -> Image {
    Folder::with_script(&format!("function frame(time, dt) {body} end")).render("a.lua")
}

/// What a script whose frame has this body prints.
#[track_caller]
pub fn printed(body: &str) -> String {
    Folder::with_script(&format!("function frame(time, dt) {body} end")).try_render("a.lua").ok().stdout.trim().into()
}

/// One of the libraries in `tests/plugins`.
pub fn plugin(name: &str) -> Vec<u8> {
    let file = format!("{}{name}{}", std::env::consts::DLL_PREFIX, std::env::consts::DLL_SUFFIX);
    fs::read(Path::new(ADIT).with_file_name("examples").join(file))
        .expect("`cargo build --examples` builds the test plugins")
}

/// Runs the parts of a benchmark that its command line names, or all if it names none.
#[allow(dead_code)]
pub fn run_named_parts(parts: &[(&str, fn())]) {
    let is_named = |name: &str| std::env::args().any(|word| word == name);
    let names_none = !parts.iter().any(|(name, _)| is_named(name));
    parts.iter().filter(|(name, _)| names_none || is_named(name)).for_each(|(_, part)| part());
}
