//! Draws become pixels.
//!
//! A [`Surface`] queues each [`Draw`] until its pixels are wanted, so what a later call covers costs
//! nothing. Then each `shape` becomes an `outline`, and bands of rows are shared among threads: `cover`
//! finds the runs that a shape covers, `paint` colours them, and `blend` mixes them into the `bitmap`,
//! as far as the clip's `mask` lets it. Shadows and a `filter` go through a `layer` first.
//!
//! vello_cpu is not used here. Dweets draw over their own last frame in every mode, thousands of
//! times, and how a browser rounds faint colours and thin lines decides what they look like.

mod bitmap;
mod blend;
mod cover;
mod draw;
mod filter;
mod layer;
mod mask;
mod outline;
mod paint;
mod pixel;
mod shape;
mod surface;

pub(crate) use bitmap::{Area, Bitmap};
pub(crate) use blend::Blend;
pub(crate) use draw::{Draw, Effects};
pub(crate) use filter::{Filter, Shadow, Tone};
pub(crate) use mask::Mask;
pub(crate) use outline::Outline;
pub(crate) use paint::{Edge, Gradient, Image, Paint, Spread};
pub(crate) use pixel::{Pixel, Rgba, over};
pub(crate) use shape::{Pen, Rule, Shape};
pub(crate) use surface::Surface;
