//! The real binary, end to end.

#[cfg_attr(not(unix), allow(dead_code))]
#[path = "../support/mod.rs"]
mod support;

mod abi;
mod bad_scripts;
mod browser;
mod canvases;
mod capture;
mod cart_files;
mod cart_stage;
mod carts;
mod commands;
mod compiling;
mod demo;
mod drawing;
mod dweet_golf;
mod dweets;
mod export;
mod exported_pages;
mod file_source;
mod fonts;
mod generated;
mod golf;
mod golf_reports;
mod handing_in;
mod images;
mod keyboard;
mod knobs;
mod language;
mod light;
#[cfg(unix)]
mod live;
mod lua_golf;
mod lua_rewrites;
mod manual;
mod meshes;
mod minifying;
mod modules;
mod music;
mod new_names;
mod osc;
#[cfg(unix)]
mod overwriting;
mod packing;
mod pages;
mod party;
mod plugins;
mod quick_calls;
mod reload;
mod reload_window;
mod rewrites;
mod rocket;
mod saved_files;
mod scenes;
mod shade;
mod shade_loops;
mod show;
mod shrinking;
mod space;
mod synth;
mod transform;
mod tunnel;
#[cfg(unix)]
mod unkept_text;
mod vectors;
mod video;
mod wayland;
mod window;
mod words;
