-- The shattered tunnel as a script: 959 squares on a curve, far to near.
-- The formulas are from Frank Force's "Dissecting A Dweet #8". Try `--param rate=61` or `--param shatter=0`.
local CANVAS_W, CANVAS_H = 1984, 1080 -- The dweet's canvas, which Dwitter scales to the page's width.
local CENTER_X, CENTER_Y = 960, 540
local DEPTH = 960
local PAPER = 0xffffff

---@param time number
function frame(time)
  local curve = param("curve", 1, 0, 2) -- How far the tunnel bends.
  local rate = param("rate", 60, 50, 70) -- At the frame rate, the wall stands still. At 61 it spins.
  local radius = param("radius", 1e5, 1e4, 4e5)
  local shatter = param("shatter", 9, 0, 40) -- How often a gap comes. 0 leaves the wall whole.
  local size = param("size", 3e4, 1e3, 1e5)

  local scale = W / CANVAS_W
  cls(PAPER)
  clip(0, 0, W, floor(CANVAS_H * scale + 0.5))
  for depth = DEPTH - 1, 1, -1 do
    local along = depth / DEPTH + time / 4
    local around = depth + 4 * rate * time
    local x = CENTER_X + sin(along) * depth * curve + sin(around) * radius / depth
    local y = CENTER_Y + cos(along) * depth * curve + cos(around) * radius / depth
    local side = size / depth * (shatter > 0 and sin(along * shatter) or 1)
    local back = min(side, 0) -- A negative side reaches up and to the left.
    local fog = hsl(0, 0.99, depth / 900)
    rect((x + back) * scale, (y + back) * scale, abs(side) * scale, abs(side) * scale, fog)
  end
  clip()
end
