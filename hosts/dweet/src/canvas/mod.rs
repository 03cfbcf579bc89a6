//! Canvas 2D, from the WHATWG's HTML standard. Arguments arrive as finite numbers.
//!
//! A [`Canvas`] joins its `state` and its `path` into draws. `images` and `writing` hold the calls for
//! pictures and for text.

mod images;
mod path;
mod state;
mod writing;

use std::rc::Rc;
use std::sync::Arc;

use kurbo::{Affine, Point, Rect, Shape as _};

use crate::memory::Charge;
use crate::raster::{Area, Blend, Draw, Mask, Outline, Paint, Rule, Shape, Surface};
use crate::record::{Arguments, Call, signature};
use crate::shared::{Mode, SharedState};
pub(crate) use path::Path;
pub(crate) use state::{Align, Baseline, Ink, Pattern, State, Stops};

pub(crate) const MAX_SIDE: u32 = 16_384;

pub(crate) struct Canvas {
    id: u64,
    /// As the program set it, which may be past the limit.
    pub size: [u32; 2],
    pub surface: Surface,
    pub state: State,
    pub path: Path,
    saved: Vec<State>,
    charge: Charge,
    shared: Rc<SharedState>,
}

impl Canvas {
    pub fn new(shared: &Rc<SharedState>) -> Self {
        Self {
            id: shared.canvases.replace(shared.canvases.get() + 1),
            size: [0; 2],
            surface: Surface::new(shared.memory.clone()),
            state: State::default(),
            path: Path::new(&shared.memory),
            saved: Vec::new(),
            charge: shared.memory.charge(0),
            shared: shared.clone(),
        }
    }

    /// Any size, even the same, clears the canvas and its state.
    pub fn resize(&mut self, size @ [width, height]: [u32; 2]) {
        let fits = width.max(height) <= MAX_SIDE;
        if !fits {
            self.shared
                .warn(format!("a canvas is limited to {MAX_SIDE} pixels a side, and a larger one stays blank"), None);
        }
        self.size = size;
        self.state = State::default();
        self.saved = Vec::new();
        self.path.clear();
        self.surface.resize(if fits { Area::sized(width as usize, height as usize) } else { Area::default() });
        let all = Draw::plain(Shape::Rect(self.surface.area.rect()), Paint::Solid(0), Blend::Clear);
        self.submit("resize", || Arguments::Other(format!("{width}, {height}")), all);
    }

    pub fn save(&mut self) {
        self.saved.push(self.state.clone());
        self.charge.set(self.saved.capacity() * size_of::<State>());
    }

    pub fn restore(&mut self) {
        if let Some(state) = self.saved.pop() {
            self.state = state;
        }
    }

    pub fn transform(&mut self, transform: Affine) {
        self.state.transform *= transform;
    }

    pub fn clear_rect(&mut self, rect: [f64; 4]) {
        let draw =
            Draw::plain(Shape::rect(spanning(rect), self.state.transform).snapped(), Paint::Solid(0), Blend::Clear);
        if self.state.can_draw() && !draw.is_unseen(self.surface.area) {
            self.submit("clearRect", || Arguments::Rect(rect), Draw { clip: self.state.clip.clone(), ..draw });
        }
    }

    #[inline]
    pub fn fill_rect(&mut self, rect: [f64; 4]) {
        let shape = Shape::rect(spanning(rect), self.state.transform);
        self.draw("fillRect", || Arguments::Rect(rect), shape, self.state.paint(&self.state.fill));
    }

    pub fn stroke_rect(&mut self, rect @ [_, _, width, height]: [f64; 4]) {
        let outline = match spanning(rect) {
            _ if width == 0.0 && height == 0.0 => return,
            flat if flat.is_zero_area() => {
                let mut line = kurbo::Line::new(flat.origin(), (flat.x1, flat.y1)).to_path(0.0);
                line.close_path();
                line
            }
            rect => rect.to_path(0.0),
        };
        let shape = Shape::Stroke(Arc::new(self.state.transform * outline), self.state.pen());
        self.draw("strokeRect", || Arguments::Rect(rect), shape, self.state.paint(&self.state.stroke));
    }

    /// The path given, where the transform puts it, or else the canvas's own.
    fn outline(&self, path: Option<&Path>) -> Arc<kurbo::BezPath> {
        path.map_or_else(|| self.path.elements.clone(), |path| Arc::new(self.state.transform * &*path.elements))
    }

    pub fn fill(&mut self, path: Option<&Path>, rule: Rule) {
        self.draw(
            "fill",
            || Arguments::None,
            Shape::filling(self.outline(path), rule),
            self.state.paint(&self.state.fill),
        );
    }

    pub fn stroke(&mut self, path: Option<&Path>) {
        let shape = Shape::Stroke(self.outline(path), self.state.pen());
        self.draw("stroke", || Arguments::None, shape, self.state.paint(&self.state.stroke));
    }

    pub fn clip(&mut self, path: Option<&Path>, rule: Rule) {
        let outline = self.outline(path);
        let earlier = self.state.clip.as_deref();
        let signature = signature(&outline, rule, earlier.map_or(0, |mask| mask.signature));
        let within = if self.shared.mode == Mode::CallsOnly { Area::default() } else { self.surface.area };
        if self.state.can_draw() {
            self.state.clip =
                Some(Mask::new(&Shape::filling(outline, rule), earlier, within, signature, &self.shared.memory).into());
        }
    }

    /// With no rule, whether the stroke holds the point.
    pub fn holds(&self, path: Option<&Path>, rule: Option<Rule>, point: Point) -> bool {
        let shape = match rule {
            Some(rule) => Shape::filling(self.outline(path), rule),
            None => Shape::Stroke(self.outline(path), self.state.pen()),
        };
        self.state.can_draw() && point.is_finite() && Outline::contains(&shape, point)
    }

    #[inline]
    fn draw(&mut self, name: &'static str, arguments: impl FnOnce() -> Arguments, shape: Shape, paint: Paint) {
        let draw = Draw {
            shape,
            paint,
            blend: self.state.blend,
            clip: self.state.clip.clone(),
            effects: self.state.effects(),
        };
        if self.state.can_draw() && !draw.is_unseen(self.surface.area) {
            self.submit(name, arguments, draw);
        }
    }

    #[inline]
    fn submit(&mut self, name: &'static str, arguments: impl FnOnce() -> Arguments, draw: Draw) {
        if self.shared.mode != Mode::Drawing {
            self.shared.record(Call {
                name,
                arguments: arguments(),
                canvas: self.id,
                area: self.surface.area,
                draw: draw.clone(),
            });
        }
        if self.shared.mode != Mode::CallsOnly {
            self.surface.push(draw);
        }
    }
}

fn spanning([x, y, width, height]: [f64; 4]) -> Rect {
    Rect::new(x, y, x + width, y + height).abs()
}
