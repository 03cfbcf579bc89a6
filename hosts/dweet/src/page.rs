//! The canvas as a visitor sees it: as wide as the page, cropped, over white, and through its CSS.

use std::sync::Arc;

use crate::backdrop::Backdrop;
use crate::css::{self, Background};
use crate::raster::{Bitmap, Filter, Pixel, Tone, over};

/// The width of the page that CSS lengths and the mouse refer to.
pub(crate) const WIDTH: usize = 1920;
const WHITE: Pixel = u32::MAX;

#[derive(Clone, PartialEq)]
pub(crate) struct Page {
    background: Arc<Background>,
    filters: Arc<[Filter]>,
    opacity: f32,
    has_hard_pixels: bool,
}

impl Default for Page {
    fn default() -> Self {
        Self { background: Arc::default(), filters: Arc::default(), opacity: 1.0, has_hard_pixels: false }
    }
}

impl Page {
    /// Sets a property of `c.style`, named in lower case with no hyphens. Nothing comes back if it is unknown.
    pub fn style(&mut self, name: &str, value: &str) -> Option<Result<(), css::Error>> {
        let value = value.trim();
        Some(match name {
            _ if let Some(part) = name.strip_prefix("background") => {
                Arc::make_mut(&mut self.background).set(part, value)?
            }
            "filter" | "webkitfilter" if value.is_empty() => Ok(Arc::default()).map(|filters| self.filters = filters),
            "filter" | "webkitfilter" => css::filters(value, 16.0).map(|filters| self.filters = filters),
            "opacity" if value.is_empty() => Ok(1.0).map(|opacity| self.opacity = opacity),
            "opacity" => {
                let opacity = value.parse().ok().filter(|opacity: &f32| opacity.is_finite());
                opacity.map(|opacity| self.opacity = opacity.clamp(0.0, 1.0)).ok_or(css::Error::Invalid)
            }
            "imagerendering" => {
                Ok(matches!(value, "pixelated" | "crisp-edges")).map(|hard| self.has_hard_pixels = hard)
            }
            _ => return None,
        })
    }

    /// Fills a page of this width with opaque RGBA8.
    pub fn show(&self, canvas: &Bitmap, backdrop: &mut Backdrop, page: &mut [Pixel], width: usize) {
        let page_height = page.len() / width;
        let height = (canvas.height * width + canvas.width / 2).checked_div(canvas.width).unwrap_or(page_height);
        let opacity = Tone::named("opacity", self.opacity).filter(|_| self.opacity < 1.0).map(Filter::Tone);
        let filters: Vec<Filter> = self.filters.iter().copied().chain(opacity).collect();
        let color = self.background.color.pixel();
        if filters.is_empty() && self.background.is_plain() {
            let (shown, below) = page.split_at_mut(height.min(page_height) * width);
            canvas.stretch(shown, [width, height], !self.has_hard_pixels, over(color, WHITE));
            return below.fill(WHITE);
        }
        // A blur brings in what is below the page, and spreads below the canvas.
        let scale = width as f64 / WIDTH as f64;
        let margin = (filters.iter().map(|filter| filter.reach()).sum::<f64>() * scale) as usize;
        let mut element = Bitmap::new(width, page_height + margin.min(page_height));
        let shown = height.min(element.height) * width;
        let shown = &mut element.pixels[..shown];
        if self.background.is_plain() {
            canvas.stretch(shown, [width, height], !self.has_hard_pixels, color);
        } else {
            canvas.stretch(shown, [width, height], !self.has_hard_pixels, 0);
            let behind = backdrop.pixels(&self.background, [width, height], shown.len() / width, scale);
            shown.iter_mut().zip(behind).for_each(|(pixel, &behind)| *pixel = over(*pixel, behind));
        }
        Filter::apply_all(&filters, &mut element, scale);
        page.iter_mut().zip(&element.pixels).for_each(|(pixel, &shown)| *pixel = over(shown, WHITE));
    }
}
