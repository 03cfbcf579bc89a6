//! Native effects, shapeshifters and switchers for adit, in safe Rust.
//!
//! An [`Effect`] draws on a [`Frame`]. [`export!`] offers it to adit, through a [`Plugin`]. Underneath
//! lies the C ABI of `abi.rs`, with which a plugin built today loads in every later release.
//!
//! ```
//! use adit_sdk::{Color, Effect, Frame, Tunnel};
//!
//! #[derive(Default)]
//! struct Ripples;
//!
//! impl Effect for Ripples {
//!     fn frame(&mut self, frame: &mut Frame) {
//!         let t = frame.time() * frame.param("speed", 4.0, 0.0, 20.0);
//!         frame.tunnel(
//!             Tunnel::at(t)
//!                 .shape(|_j, p, _t, a| 1.0 + (a * 5.0 + p as f64).sin() / 6.0)
//!                 .look(|p, _t, _distance, look| look.color = Color::hsl(p as f64 / 90.0, 1.0, 0.5)),
//!         );
//!     }
//! }
//!
//! adit_sdk::export!(|plugin| {
//!     plugin.effect::<Ripples>("ripples", "A rippling tunnel.");
//! });
//! ```
#![warn(missing_docs)]

#[doc(hidden)]
pub mod abi;
mod assets;
mod color;
#[doc(hidden)]
pub mod defaults;
mod demo;
mod frame;
mod guard;
mod mesh;
mod plugin;
mod simplex;
mod space;
mod tube;
mod tunnel;
mod words;

pub use assets::{Blit, BlitBlend, Font, Image, Wrap};
pub use color::Color;
#[doc(hidden)]
pub use color::hsl_to_rgb;
pub use demo::{Cue, Demo, Row, Scene};
pub use frame::{Align, Frame, Key, Mouse};
pub use mesh::{Mesh, Solid};
#[doc(hidden)]
pub use plugin::describe;
pub use plugin::{Effect, Plugin};
#[doc(hidden)]
pub use simplex::Simplex;
pub use space::{Camera, Pen, Pose, Projection, Sort};
pub use tube::{CenterLine, RingLook, Tube};
pub use tunnel::{Blend, Look, Tunnel};
pub use words::{clamp, fract, mix, noise, noise2, noise3, sign, smoothstep, step};

/// Makes this library a plugin. It takes a function that tells a [`Plugin`] what there is to offer.
#[macro_export]
macro_rules! export {
    ($offer:expr) => {
        #[doc(hidden)]
        #[unsafe(export_name = "adit_plugin")]
        pub static ADIT_PLUGIN: $crate::abi::Entry = $crate::abi::Entry::new({
            extern "C" fn describe(registry: &$crate::abi::Registry) {
                $crate::describe(registry, $offer)
            }
            describe
        });
    };
}

/// This crate's source, which `adit new --plugin` copies so that a plugin needs nothing else.
#[doc(hidden)]
pub const SOURCES: [(&str, &str); 15] = [
    ("abi.rs", include_str!("abi.rs")),
    ("assets.rs", include_str!("assets.rs")),
    ("color.rs", include_str!("color.rs")),
    ("defaults.rs", include_str!("defaults.rs")),
    ("demo.rs", include_str!("demo.rs")),
    ("frame.rs", include_str!("frame.rs")),
    ("guard.rs", include_str!("guard.rs")),
    ("lib.rs", include_str!("lib.rs")),
    ("mesh.rs", include_str!("mesh.rs")),
    ("plugin.rs", include_str!("plugin.rs")),
    ("simplex.rs", include_str!("simplex.rs")),
    ("space.rs", include_str!("space.rs")),
    ("tube.rs", include_str!("tube.rs")),
    ("tunnel.rs", include_str!("tunnel.rs")),
    ("words.rs", include_str!("words.rs")),
];
