//! Pixels and shapes.

use std::cell::RefCell;

use crate::lua::{Arguments, Outcome, Returned};
use crate::machine::{HEIGHT, Machine, WIDTH};

declare! {
    cls "(color?)" "Fills the screen, with colour 0 by default.",
    clip "(x?, y?, w?, h?)" "Keeps drawing inside a rectangle. With no arguments, it ends that.",
    pix "(x, y, color?)" "Sets a pixel. With no colour, it returns the pixel's.",
    line "(x0, y0, x1, y1, color)" "Draws a line.",
    rect "(x, y, w, h, color)" "Fills a rectangle.",
    rectb "(x, y, w, h, color)" "Draws a rectangle's border.",
    circ "(x, y, radius, color)" "Fills a circle.",
    circb "(x, y, radius, color)" "Draws a circle's border.",
    elli "(x, y, a, b, color)" "Fills an ellipse with the radii a and b.",
    ellib "(x, y, a, b, color)" "Draws an ellipse's border.",
    tri "(x1, y1, x2, y2, x3, y3, color)" "Fills a triangle.",
    trib "(x1, y1, x2, y2, x3, y3, color)" "Draws a triangle's border.",
    paint "(x, y, color, border?)" "Floods the area of one colour around a pixel, or all up to the border's colour.",
}

#[inline(always)]
fn draw(machine: &RefCell<Machine>, color: i32, shape: impl FnOnce(&mut Machine, u8)) -> Outcome {
    let machine = &mut *machine.borrow_mut();
    shape(machine, machine.ink(color));
    Ok(Returned::Nothing)
}

fn cls(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    let [color] = arguments.exactly().unwrap_or([0]);
    draw(machine, color, Machine::clear)
}

fn clip(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    machine.borrow_mut().set_clip(if arguments.count() == 0 { [0, 0, WIDTH, HEIGHT] } else { arguments.exactly()? });
    Ok(Returned::Nothing)
}

#[inline(always)]
fn pix(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    arguments.need(2..)?;
    let [x, y] = arguments.wholes(0);
    if arguments.count() == 2 {
        return Ok(Returned::Integer(machine.borrow().pixel(x, y).into()));
    }
    draw(machine, arguments.whole(2), |machine, ink| machine.plot(x, y, ink))
}

fn line(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    arguments.need(5..=5)?;
    draw(machine, arguments.whole(4), |machine, ink| machine.line(arguments.point(0), arguments.point(2), ink))
}

fn rect(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    let [rectangle @ .., color] = arguments.exactly::<5>()?;
    draw(machine, color, |machine, ink| machine.fill_rectangle(rectangle, ink))
}

fn rectb(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    let [rectangle @ .., color] = arguments.exactly::<5>()?;
    draw(machine, color, |machine, ink| machine.frame_rectangle(rectangle, ink))
}

fn circ(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    let [x, y, radius, color] = arguments.exactly()?;
    draw(machine, color, |machine, ink| machine.fill_ellipse([x, y], [radius; 2], ink))
}

fn circb(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    let [x, y, radius, color] = arguments.exactly()?;
    draw(machine, color, |machine, ink| machine.frame_ellipse([x, y], [radius; 2], ink))
}

fn elli(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    let [x, y, a, b, color] = arguments.exactly()?;
    draw(machine, color, |machine, ink| machine.fill_ellipse([x, y], [a, b], ink))
}

fn ellib(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    let [x, y, a, b, color] = arguments.exactly()?;
    draw(machine, color, |machine, ink| machine.frame_ellipse([x, y], [a, b], ink))
}

fn tri(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    arguments.need(7..=7)?;
    let corners = [0, 2, 4].map(|first| arguments.point(first).map(f64::from));
    draw(machine, arguments.whole(6), |machine, ink| machine.fill_triangle(corners, ink))
}

fn trib(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    arguments.need(7..=7)?;
    let [a, b, c] = [0, 2, 4].map(|first| arguments.point(first));
    draw(machine, arguments.whole(6), |machine, ink| {
        [(a, b), (b, c), (c, a)].into_iter().for_each(|(from, to)| machine.line(from, to, ink));
    })
}

fn paint(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    arguments.need(3..=4)?;
    let border = Some(arguments.whole_or(3, -1)).filter(|&color| color as u8 != u8::MAX);
    draw(machine, arguments.whole(2), |machine, ink| {
        machine.flood(arguments.wholes(0), ink, border.map(|color| machine.ink(color)));
    })
}
