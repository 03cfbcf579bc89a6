//! What is drawn from tiles: sprites, the map, textures and text.

use std::cell::RefCell;

use crate::lua::{Arguments, Outcome, Returned};
use crate::machine::memory::FLAGS;
use crate::machine::{Corner, Look, Machine, Region, Texture, Transparent, Type};

declare! {
    spr "(id, x, y, colorkey?, scale?, flip?, rotate?, w?, h?)" "Draws a sprite. The colorkey, or a list of them, is clear.",
    map "(x?, y?, w?, h?, sx?, sy?, colorkey?, scale?, remap?)"
        "Draws cells of the map at sx, sy. remap(tile, x, y) returns a tile, a flip and a rotation.",
    mget "(x, y)" "Returns the tile in a cell of the map.",
    mset "(x, y, tile)" "Sets a cell of the map.",
    fget "(id, flag)" "Returns whether one of a sprite's 8 flags is set.",
    fset "(id, flag, value)" "Sets or clears one of a sprite's 8 flags.",
    ttri "(x1, y1, x2, y2, x3, y3, u1, v1, u2, v2, u3, v3, source?, colorkey?, z1?, z2?, z3?)"
        "Fills a triangle from the tiles (0), the map (1) or the other video bank (2).",
    textri "(x1, y1, x2, y2, x3, y3, u1, v1, u2, v2, u3, v3, map?, colorkey?)" "An old name for ttri.",
    print text "(text, x?, y?, color?, fixed?, scale?, small?)" "Draws text, and returns its width.",
    font text "(text, x?, y?, colorkey?, w?, h?, fixed?, scale?, alt?)" "Draws text in sprites, and returns its width.",
}

fn transparent(arguments: &Arguments, index: usize) -> Transparent {
    arguments.list(index).map_or_else(|| [arguments.whole_or(index, -1)].into_iter().collect(), Iterator::collect)
}

fn spr(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    let [flip, turns] = arguments.wholes(5);
    let look = Look { transparent: transparent(&arguments, 3), scale: arguments.whole_or(4, 1), flip, turns };
    machine.borrow_mut().sprite(
        arguments.whole(0),
        arguments.wholes_or(1, [0; 2]),
        arguments.wholes_or(7, [1; 2]),
        look,
    );
    Ok(Returned::Nothing)
}

fn map(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    let region = Region {
        first: arguments.wholes_or(0, [0; 2]),
        size: arguments.wholes_or(2, [30, 17]),
        at: arguments.wholes_or(4, [0; 2]),
    };
    let look = Look { transparent: transparent(&arguments, 6), scale: arguments.whole_or(7, 1), flip: 0, turns: 0 };
    let mut remap = arguments.into_callback(8);
    for ([x, y], at) in region.cells(look.scale) {
        let tile = machine.borrow_mut().map_cell([x, y]).map_or(0, |&mut tile| tile.into());
        let [tile, flip, turns] = remap.as_mut().map_or(Ok([tile, 0, 0]), |remap| remap([tile, x, y]))?;
        machine.borrow_mut().map_tile(tile as u8, at, Look { flip, turns, ..look });
    }
    Ok(Returned::Nothing)
}

fn mget(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    Ok(Returned::Integer(machine.borrow_mut().map_cell(arguments.exactly()?).map_or(0, |&mut tile| tile.into())))
}

fn mset(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    let [x, y, tile] = arguments.exactly()?;
    if let Some(cell) = machine.borrow_mut().map_cell([x, y]) {
        *cell = tile as u8;
    }
    Ok(Returned::Nothing)
}

/// In bits from the start of memory.
fn flag_index(arguments: &Arguments) -> Option<usize> {
    let [sprite, flag] = arguments.wholes(0);
    ((0..512).contains(&sprite) && (0..8).contains(&flag)).then(|| (FLAGS + sprite as usize) * 8 + flag as usize)
}

fn fget(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    arguments.need(2..)?;
    Ok(Returned::Boolean(flag_index(&arguments).is_some_and(|index| machine.borrow().memory.piece(index, 1) == 1)))
}

fn fset(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    arguments.need(3..)?;
    if let Some(index) = flag_index(&arguments) {
        machine.borrow_mut().memory.set_piece(index, 1, arguments.is_true(2).into());
    }
    Ok(Returned::Nothing)
}

fn ttri(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    let source = arguments.boolean(12).map_or(arguments.exact(12), i64::from);
    let texture = [Texture::Tiles, Texture::Map, Texture::OtherVideoBank].get(source as u32 as usize).copied();
    texture_triangle(machine, &arguments, texture)
}

fn textri(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    texture_triangle(machine, &arguments, Some(if arguments.is_true(12) { Texture::Map } else { Texture::Tiles }))
}

fn texture_triangle(machine: &RefCell<Machine>, arguments: &Arguments, texture: Option<Texture>) -> Outcome {
    arguments.need(12..)?;
    let corners = [0, 1, 2].map(|corner| Corner {
        at: arguments.point(2 * corner).map(f64::from),
        texel: arguments.point(6 + 2 * corner).map(f64::from),
        depth: if arguments.count() == 17 { f64::from(arguments.number(14 + corner) as f32) } else { 0.0 },
    });
    if let Some(texture) = texture {
        machine.borrow_mut().texture_triangle(corners, texture, transparent(arguments, 13));
    }
    Ok(Returned::Nothing)
}

fn type_from(arguments: &Arguments, first: usize) -> Type {
    let scale = arguments.whole_or(first + 1, 1);
    Type { is_fixed: arguments.is_true(first), scale, is_small: arguments.is_true(first + 2) }
}

fn print(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    let Some(text) = arguments.string(0) else { return Ok(Returned::Nothing) };
    let at = arguments.wholes_or(1, [0; 2]);
    let width = machine.borrow_mut().print(text, at, arguments.whole_or(3, 15), type_from(&arguments, 4));
    Ok(Returned::Integer(width.into()))
}

fn font(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    let Some(text) = arguments.string(0) else { return Ok(Returned::Nothing) };
    let at = arguments.wholes_or(1, [0; 2]);
    let clear = [arguments.whole(3)].into_iter().collect();
    let width =
        machine.borrow_mut().print_sprites(text, at, clear, arguments.wholes_or(4, [8; 2]), type_from(&arguments, 6));
    Ok(Returned::Integer(width.into()))
}
