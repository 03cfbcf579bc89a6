//! A Lua function as music.
