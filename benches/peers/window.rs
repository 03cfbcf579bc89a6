//! Presenting under Xvfb. A frame's time is a share of the whole run's, so that the server's work counts.

use std::process::Command;

use adit_engine::display::Window;
use adit_engine::geometry::Size;

use crate::support::stage::x_server;
use crate::{FRAMES, milliseconds, row};

/// The argument with which the benchmark starts itself on the server.
pub const INSIDE: &str = "--on-xvfb";

pub fn rows() {
    let (_server, display) = x_server();
    assert!(
        Command::new(std::env::current_exe().unwrap()).arg(INSIDE).env("DISPLAY", display).status().unwrap().success()
    );
}

pub fn measure() {
    let picture: Vec<u32> = (0..1920 * 1080).collect();
    let mut window = Window::open(Size::clamped(1920, 1080)).unwrap();
    let ours = milliseconds(|| (0..FRAMES).for_each(|_| window.show(&picture).unwrap()));
    drop(window);
    let mut window = minifb::Window::new("", 1920, 1080, Default::default()).unwrap();
    window.set_target_fps(0);
    let theirs = milliseconds(|| (0..FRAMES).for_each(|_| window.update_with_buffer(&picture, 1920, 1080).unwrap()));
    row("presenting a frame", 1, ours / FRAMES as f64, "minifb's `update_with_buffer`", theirs / FRAMES as f64);
}
