//! The real window, on an X server of its own.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, IoSlice};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat, KEY_PRESS_EVENT, KEY_RELEASE_EVENT, MapState};
use x11rb::rust_connection::RustConnection;

use super::{Folder, Image};

pub const SCREEN: (usize, usize) = (1920, 1080);
const PATIENCE: Duration = Duration::from_secs(60);

/// Polls until there is an answer.
#[track_caller]
pub fn eventually<T>(what: &str, mut answer: impl FnMut() -> Option<T>) -> T {
    let begun = Instant::now();
    loop {
        match answer() {
            Some(answer) => return answer,
            None if begun.elapsed() > PATIENCE => panic!("gave up waiting for {what}"),
            None => sleep(Duration::from_millis(1)),
        }
    }
}

pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        // SIGTERM lets Xvfb remove its socket.
        if self.0.try_wait().unwrap().is_none() {
            Command::new("kill").arg(self.0.id().to_string()).status().unwrap();
            self.0.wait().unwrap();
        }
    }
}

pub struct Stage {
    pub adit: Process,
    pub folder: Folder,
    pub window: u32,
    server: RustConnection,
    pub display: String,
    pub xvfb: Process,
}

impl Stage {
    pub fn open(folder: Folder, arguments: &str) -> Self {
        let command = folder.command(arguments);
        Self::open_with(folder, command, "us")
    }

    pub fn open_with(folder: Folder, command: Command, layout: &str) -> Self {
        let (xvfb, display) = x_server();
        let (server, _) = x11rb::connect(Some(&display)).unwrap();

        if layout != "us" {
            folder.tool("setxkbmap", &format!("-display {display} {layout}"));
        }
        fs::create_dir(folder.path("tmp")).unwrap();
        let (adit, window) = start(command, &folder, &server, &display);
        Self { adit, folder, window, server, display, xvfb }
    }

    /// Kills adit, and starts it again.
    pub fn crash_and_open(&mut self, arguments: &str) {
        self.adit.0.kill().unwrap();
        self.adit.0.wait().unwrap();
        eventually("the window to go", || shown_window(&self.server).is_none().then_some(()));
        (self.adit, self.window) = start(self.folder.command(arguments), &self.folder, &self.server, &self.display);
    }

    /// At 8 ms a key.
    pub fn type_text(&self, text: &str) {
        self.folder.write("keys", text.replace('\n', "\r"));
        self.xdotool(&format!("type --delay 8 --file {}", self.folder.path("keys").display()));
    }

    pub fn xdotool(&self, arguments: &str) {
        xdotool(&self.display, arguments);
    }

    /// Presses keys by their codes, as a keyboard does: `37+39` holds 37 and taps 39. xdotool would change the layout.
    pub fn tap(&self, chords: &str) {
        for chord in chords.split_whitespace() {
            let codes: Vec<u8> = chord.split('+').map(|code| code.parse().unwrap()).collect();
            codes.iter().for_each(|&code| self.move_key(code, true));
            codes.iter().rev().for_each(|&code| self.move_key(code, false));
        }
    }

    /// With the FakeInput request of the XTEST extension.
    pub fn move_key(&self, code: u8, is_down: bool) {
        const FAKE_INPUT: u8 = 2;
        let extension = self.server.extension_information("XTEST").unwrap().unwrap().major_opcode;
        let ([low, high], kind) = (9u16.to_ne_bytes(), if is_down { KEY_PRESS_EVENT } else { KEY_RELEASE_EVENT });
        let mut request = [0; 36];
        request[..6].copy_from_slice(&[extension, FAKE_INPUT, low, high, kind, code]);
        self.server.send_request_without_reply(&[IoSlice::new(&request)], Vec::new()).unwrap().check().unwrap();
    }

    pub fn size(&self) -> (usize, usize) {
        let geometry = self.server.get_geometry(self.window).unwrap().reply().unwrap();
        (geometry.width.into(), geometry.height.into())
    }

    pub fn area(&self, x: usize, y: usize, (width, height): (usize, usize)) -> Image {
        let request = self.server.get_image(
            ImageFormat::Z_PIXMAP,
            self.window,
            x as i16,
            y as i16,
            width as u16,
            height as u16,
            !0,
        );
        let bytes = request.unwrap().reply().unwrap().data;
        Image {
            width,
            height,
            pixels: bytes.chunks(4).map(|bgr| u32::from_le_bytes([bgr[0], bgr[1], bgr[2], 0])).collect(),
        }
    }

    pub fn picture(&self) -> Image {
        self.area(0, 0, self.size())
    }

    pub fn pixel(&self, x: usize, y: usize) -> u32 {
        self.area(x, y, (1, 1)).pixels[0]
    }

    #[track_caller]
    pub fn wait_for_pixel(&self, x: usize, y: usize, color: u32) {
        eventually(&format!("{color:#08x} at {x}, {y}"), || (self.pixel(x, y) == color).then_some(()));
    }

    /// Waits for a line of `stdout` or `stderr`, after its first `skipped` bytes.
    #[track_caller]
    pub fn wait_for_text(&self, log: &str, skipped: usize, text: &str) {
        assert!(!text.is_empty(), "every log holds the empty text");
        eventually(&format!("{text:?} on {log}"), || {
            self.folder.read(log).get(skipped..)?.contains(text).then_some(())
        });
    }

    /// Saves as most editors do: a new file takes the old one's name.
    pub fn save(&self, name: &str, contents: impl AsRef<[u8]>) {
        self.folder.write("draft", contents);
        fs::rename(self.folder.path("draft"), self.folder.path(name)).unwrap();
    }

    /// The ids of its child processes.
    pub fn runners(&self) -> Vec<u32> {
        let parent = format!("\nPPid:\t{}\n", self.adit.0.id());
        let ids = fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
        ids.filter(|id| fs::read_to_string(format!("/proc/{id}/status")).is_ok_and(|status| status.contains(&parent)))
            .collect()
    }

    /// A number from a process's status, such as `VmRSS` in KiB.
    pub fn status_of(id: u32, field: &str) -> usize {
        let status = fs::read_to_string(format!("/proc/{id}/status")).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
        line.split_whitespace().nth(1).unwrap().parse().unwrap()
    }
}

/// And its display's name.
pub fn x_server() -> (Process, String) {
    let screen = format!("{}x{}x24", SCREEN.0, SCREEN.1);
    let mut xvfb = Command::new("Xvfb");
    xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", &screen]);
    let mut xvfb = Process(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed"));
    let number = BufReader::new(xvfb.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (xvfb, format!(":{number}"))
}

fn xdotool(display: &str, arguments: &str) {
    let status =
        Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", display).env("LC_ALL", "C.UTF-8").status();
    assert!(status.expect("xdotool is installed").success());
}

fn shown_window(server: &RustConnection) -> Option<u32> {
    let windows = server.query_tree(server.setup().roots[0].root).unwrap().reply().unwrap().children;
    let attributes = |window| server.get_window_attributes(window).unwrap().reply();
    windows.into_iter().find(|&window| attributes(window).is_ok_and(|it| it.map_state == MapState::VIEWABLE))
}

fn start(mut command: Command, folder: &Folder, server: &RustConnection, display: &str) -> (Process, u32) {
    let log = |name| File::create(folder.path(name)).unwrap();
    command.env("DISPLAY", display).env("TMPDIR", folder.path("tmp")).stdout(log("stdout")).stderr(log("stderr"));
    let adit = Process(command.spawn().unwrap());
    let window = eventually("the window", || shown_window(server));
    // With no window manager, the keys go to the window under the pointer.
    xdotool(display, &format!("mousemove --window {window} 1 1"));
    (adit, window)
}

impl Drop for Stage {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("the stage's stderr:\n{}", self.folder.read("stderr"));
        }
    }
}
