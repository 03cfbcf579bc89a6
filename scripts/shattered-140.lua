-- The shattered tunnel, plainly enough for a dweet: `adit export shattered-140 --dweet -o dweet.js`.
-- The formulas are from Frank Force's "Dissecting A Dweet #8". For knobs to turn, see shattered-lua.
local DEPTH = 960 -- squares
local RADIUS, SIZE = 1e5, 3e4 -- in a dweet's pixels, at a depth of 1
local GAPS = 9 -- how often the wall is shattered
local PAPER = 0xffffff

---A square whose side may be negative: it then reaches up and to the left.
---@type fun(x: number, y: number, side: number, color: Color)
local function square(x, y, side, color)
  rect(x + min(side, 0), y + min(side, 0), abs(side), abs(side), color)
end

---@param time number
function frame(time)
  local scale = W / 1920
  cls(PAPER)
  for depth = DEPTH - 1, 1, -1 do
    local along = depth / DEPTH + time / 4
    local around = along * DEPTH
    local x = sin(along) * depth + sin(around) * RADIUS / depth
    local y = cos(along) * depth + cos(around) * RADIUS / depth
    local side = SIZE / depth * sin(along * GAPS)
    square(W / 2 + x * scale, H / 2 + y * scale, side * scale, hsl(0, 0.99, depth / 900))
  end
end
