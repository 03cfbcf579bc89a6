//! Where each coder's picture, code and label lie. All is in the window's pixels.

use adit_engine::geometry::Size;

/// Of a picture.
const SHAPE: [usize; 2] = [16, 9];

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub at: [usize; 2],
    pub sides: [usize; 2],
}

impl Place {
    pub fn size(self) -> Size {
        Size::clamped(self.sides[0], self.sides[1])
    }

    pub fn holds(self, point: [f64; 2]) -> bool {
        (0..2).all(|axis| (0.0..self.sides[axis] as f64).contains(&(point[axis] - self.at[axis] as f64)))
    }

    fn rows(self, from: usize, height: usize) -> Self {
        Self { at: [self.at[0], self.at[1] + from], sides: [self.sides[0], height] }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Tile {
    pub whole: Place,
    pub label: Place,
    pub picture: Place,
    /// Under the picture, and over it as far as that leaves too little room.
    pub code: Place,
    /// The size of the code's letters.
    pub text_size: usize,
}

pub(super) fn header_height(window: Size) -> usize {
    window.height() / 9
}

/// So many across that the pictures are largest.
pub(super) fn columns(window: Size, count: usize) -> usize {
    let width = |columns: &usize| {
        (window.width() / columns).min(window.height() / count.div_ceil(*columns) * SHAPE[0] / SHAPE[1])
    };
    // Two are side by side, as in a battle.
    if count == 2 { 2 } else { (1..=count).rev().max_by_key(width).unwrap_or(1) }
}

pub(super) fn tiles(window: Size, has_header: bool, count: usize) -> Vec<Tile> {
    let top = if has_header { header_height(window) } else { 0 };
    let room = Size::clamped(window.width(), window.height() - top);
    let columns = columns(room, count);
    let rows = count.div_ceil(columns).max(1);
    let gap = if count > 1 { window.height() / 135 } else { 0 };
    let step = [room.width().saturating_sub(gap) / columns, room.height().saturating_sub(gap) / rows];
    let place = |index: usize| {
        let row = index / columns;
        // A short last row is in the middle.
        let indent = (columns - columns.min(count - row * columns)) * step[0] / 2;
        let at = [gap + indent + index % columns * step[0], top + gap + row * step[1]];
        Place { at, sides: step.map(|side| side.saturating_sub(gap)) }
    };
    (0..count).map(|index| tile(place(index), window)).collect()
}

fn tile(whole: Place, window: Size) -> Tile {
    let [width, height] = whole.sides;
    let label_height = (width / 16).min(window.height() / 16).min(height);
    let rest = whole.rows(label_height, height - label_height);
    let picture_height = rest.sides[1].min(width * SHAPE[1] / SHAPE[0]);
    let spare = rest.sides[1] - picture_height;
    let picture = rest.rows(0, picture_height);
    // Only a picture that fills the window can bear a whole page over it.
    let code_height = if width == window.width() { rest.sides[1] } else { spare.max(picture_height * 2 / 5) };
    let code = rest.rows(rest.sides[1] - code_height, code_height);
    let text_size = (width / 36).min(window.height() / 34).max(8);
    Tile { whole, label: whole.rows(0, label_height), picture, code, text_size }
}
