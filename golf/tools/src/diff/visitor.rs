//! The clicks, moves and keys that both programs get. They depend on the frame's number alone.

use adit_dweet::internal::{Dweet, Error as DweetError, Event};

const KEYS: &str = "right up left down space enter w a s d escape shift 1 2 3 4 5 6 7 8 9 0 \
                    b c e f g h i j k l m n o p q r t u v x y z";

/// Runs a frame, after what the visitor does before it.
pub(crate) fn visit(dweet: &mut Dweet, frame: u64) -> Result<(), DweetError> {
    events(frame).into_iter().try_for_each(|event| dweet.send_event(event))?;
    dweet.step(frame)
}

fn events(frame: u64) -> Vec<Event> {
    // Nothing comes before the first frame, in which a dweet sets itself up.
    let Some(tick) = frame.checked_sub(1) else { return Vec::new() };
    // Steps of an irrational size cover the page evenly. Cubing takes every other visit near an edge.
    let along = |step: f64, side: f64| {
        let part = (frame as f64 * step).fract();
        (if frame.is_multiple_of(2) { part.powi(3) } else { part } * side).floor()
    };
    let at = [along(0.754_877_666, 1920.0), along(0.569_840_291, 1080.0)];
    let mouse = |kind, button, buttons| Event::Mouse { kind, at, button, buttons };
    let mut events = match tick % 7 {
        0 | 4 => vec![mouse("mousemove", 0, 0), mouse("mousedown", 0, 1), mouse("mouseup", 0, 0), mouse("click", 0, 0)],
        1 => vec![mouse("mousemove", 0, 0), mouse("mousedown", 0, 1)],
        2 => vec![mouse("mousemove", 0, 1)],
        3 => vec![mouse("mouseup", 0, 0), mouse("click", 0, 0), mouse("dblclick", 0, 0)],
        5 => vec![mouse("mousedown", 2, 2), mouse("contextmenu", 2, 2), mouse("mouseup", 2, 0)],
        _ => vec![mouse("wheel", 0, 0)],
    };
    // Each key is held for one frame, and one frame passes with none.
    let keys: Vec<&'static str> = KEYS.split(' ').collect();
    let name = keys[(tick / 2 % keys.len() as u64) as usize];
    events.push(Event::Key { kind: if tick.is_multiple_of(2) { "keydown" } else { "keyup" }, name });
    events
}
