//! `shade` and `pix` against Lua with no picture.

// It links the Lua that mlua calls.
use adit_lua as _;
use mlua::{Function, Lua};

use crate::support::Folder;
use crate::{FRAMES, by_turns, frame_time, median, milliseconds, row};

/// Lua takes half a second over each.
const SLOW_FRAMES: usize = 3;
const PLASMA: &str = "
    local sin, sqrt = math.sin, math.sqrt
    local function plasma(time) return function(x, y)
      local v = sin(x / 90 + time) + sin(y / 70 - time) + sin((x + y) / 110 + time) + sin(sqrt(x * x + y * y) / 50 - time)
      return 0.5 + 0.5 * sin(v * 1.6), 0.5 + 0.5 * cos(v * 1.6), 0.5 + v / 8
    end end";
/// The sum keeps LuaJIT from dropping the work.
const EVERY_PIXEL: &str = "
    function frame(time)
      local f, sum = plasma(time), 0
      for y = 0, 1079 do for x = 0, 1919 do local r, g, b = f(x, y) sum = sum + r + g + b end end
      return sum
    end";

fn in_stock_lua(script: &str, frames: usize) -> f64 {
    let lua = Lua::new();
    lua.load(script).exec().unwrap();
    let frame: Function = lua.globals().get("frame").unwrap();
    median((0..frames).map(|index| milliseconds(|| frame.call(index as f64 / 60.0).unwrap())).collect())
}

pub fn rows() {
    let plasma = format!("local cos = math.cos {PLASMA}");
    let folder = Folder::with_script(&format!("{plasma} function frame(time) shade(plasma(time)) end"));
    let (shaded, plain) = (|| frame_time(&folder, "a.lua", 2), format!("{plasma} {EVERY_PIXEL}"));
    let (ours, theirs) = by_turns(shaded, || in_stock_lua(&plain, SLOW_FRAMES));
    row("a plasma by `shade`", 2, ours, "Lua 5.4, one thread", theirs);
    let timed =
        format!("for n = 1, {SLOW_FRAMES} do local t = os.clock() kept = frame(n / 60) print(os.clock() - t) end");
    folder.write("jit.lua", format!("{plain} {timed}"));
    let (ours, theirs) = by_turns(shaded, || {
        let seconds = String::from_utf8(folder.tool("luajit", "jit.lua")).unwrap();
        median(seconds.lines().map(|line| line.parse().unwrap()).collect()) * 1e3
    });
    row("the same", 2, ours, "LuaJIT, one thread", theirs);

    let each = |body: &str| format!("function frame() for y = 0, 135 do for x = 0, 239 do {body} end end end");
    let folder = Folder::with_script(&format!("size(240, 136) {}", each("pix(x, y, x ~ y)")));
    let stored = format!("screen = {{}} {}", each("screen[y * 240 + x + 1] = x ~ y"));
    let (ours, theirs) = by_turns(|| frame_time(&folder, "a.lua", 1), || in_stock_lua(&stored, FRAMES));
    row("`pix(x, y, x ~ y)` over 240×136", 1, ours, "Lua 5.4, into a table", theirs);
}
