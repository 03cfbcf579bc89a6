//! The fonts that the engine and the dweet host share. They come as constants, of which each use would put a copy in
//! the program, and so in every exported demo. This crate has no public API.
#![doc(hidden)]

use epaint_default_fonts as fonts;

pub static HACK: [u8; fonts::HACK_REGULAR.len()] = *fonts::HACK_REGULAR.first_chunk().unwrap();
pub static UBUNTU_LIGHT: [u8; fonts::UBUNTU_LIGHT.len()] = *fonts::UBUNTU_LIGHT.first_chunk().unwrap();
pub static NOTO_EMOJI: [u8; fonts::NOTO_EMOJI_REGULAR.len()] = *fonts::NOTO_EMOJI_REGULAR.first_chunk().unwrap();
pub static EMOJI_ICONS: [u8; fonts::EMOJI_ICON.len()] = *fonts::EMOJI_ICON.first_chunk().unwrap();
