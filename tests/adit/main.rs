//! The real binary, end to end.

#[path = "../support/mod.rs"]
mod support;

mod bad_scripts;
mod browser;
mod capture;
mod commands;
mod demo;
mod drawing;
mod dweet_golf;
mod dweets;
mod golf;
mod language;
mod manual;
mod plugins;
mod reload;
mod saved_files;
mod space;
mod tunnel;
mod window;
