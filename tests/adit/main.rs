//! The real binary, end to end.

#[path = "../support/mod.rs"]
mod support;

mod abi;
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
mod file_source;
mod golf;
mod golf_reports;
mod keyboard;
mod knobs;
mod language;
mod live;
mod manual;
mod modules;
mod music;
mod new_names;
mod osc;
mod overwriting;
mod packing;
mod plugins;
mod quick_calls;
mod reload;
mod reload_window;
mod rewrites;
mod rocket;
mod saved_files;
mod shade;
mod show;
mod shrinking;
mod space;
mod synth;
mod tunnel;
mod unkept_text;
mod video;
mod window;
mod words;
