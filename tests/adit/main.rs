//! The real binary, end to end.

#[path = "../support/mod.rs"]
mod support;

mod bad_scripts;
mod browser;
mod canvases;
mod capture;
mod commands;
mod demo;
mod drawing;
mod dweet_golf;
mod dweets;
mod export;
mod golf;
mod golf_reports;
mod knobs;
mod language;
mod live;
mod manual;
mod music;
mod packing;
mod plugins;
mod reload;
mod rocket;
mod saved_files;
mod shade;
mod space;
mod tunnel;
mod video;
mod window;
