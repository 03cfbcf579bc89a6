-- A light tunnel that a Breakout bars, in a kilobyte: `adit export breakout-1k --js1k -o entry.js`.
-- After the JS1k 2019 entry by @jylikangas. The mouse moves the paddle. Clear the bricks, and the flight goes on.
local SPEED = 4 -- layers a second
local CHAPTER = 24 -- layers
local COURT = 4 * CHAPTER + 8 -- the layer that the game is played on, which is square
local STOP = COURT - 2.2 -- where the viewer waits

-- The game's unit is a brick's height, and 0, 0 is the middle of the court.
local WALL, FLOOR = 8, 4
local COLUMNS, BRICKS = 8, 32
local BRICK_WIDTH = 2 * WALL / COLUMNS
local PADDLE_REACH = 2

local x, y, dx, dy = 0, 0, 0, 2
local broken, left = {}, BRICKS
local waited = 0 -- in layers

---A square's radius at an angle.
---@param a number
local function square(a) return 1 / max(abs(cos(a)), abs(sin(a))) end

---Moves the ball on.
---@type fun(step: number, paddle: number)
local function play(step, paddle)
  if abs(x + dx * step) > WALL then dx = -dx end
  x = x + dx * step
  y = y + dy * step
  if y < -WALL then dy = 2 end
  if y > FLOOR then
    dx, dy = x - paddle, -2
    -- A miss serves again from the middle.
    if abs(dx) > PADDLE_REACH then x, y, dx, dy = 0, 0, 0, 2 end
  end
end

---@param time number
function frame(time)
  local t = time * SPEED - waited
  local step = left > 0 and t > STOP and t - STOP or 0
  waited = waited + step
  t = t - step

  tunnel {
    t = t,
    shape = {
      function(_, _, _, a) return square(a) end,
      function(_, p, _, a) return square(a + p / 8) end, -- it twists
      "cave",
      function(j, p) return sin(j + p) / 8 + 1 end, -- ribs
      every = CHAPTER,
    },
    lights = { "railings", "top", "spiral", function(j, p) return (j + p) % 4 == 0 end, every = CHAPTER / 2 },
    color = function(p) return hsl(0.74 + sin(p / 24) / 4, 1, 0.6) end,
    light_color = function(p) return hsl(0.74 + sin(p / 24) / 4, 1, 0.8) end,
    gate_color = function(p) return hsl(0.74 + sin(p / 24) / 4, 1, 0.8) end,
    opacity = 0.07,
    light_size = 1 / 25,
    gate = function(p) return p % 8 == 0 end,
  }
  if left == 0 then return end

  local unit = H / (COURT - t) / WALL
  ---@type fun(box_x: number, box_y: number, width: number)
  local function box(box_x, box_y, width)
    rect(W / 2 + unit * (box_x - width / 2), H / 2 + unit * box_y, unit * width, unit * 0.8, hsl(box_y / 12, 1, 0.7))
  end
  local paddle = (mouse() - W / 2) / unit
  play(step, paddle)
  box(paddle, FLOOR, 2 * PADDLE_REACH)
  box(x, y, 0.8)
  for brick = BRICKS - 1, 0, -1 do
    local brick_x, brick_y = brick % COLUMNS * BRICK_WIDTH - 7, brick // COLUMNS - 6
    if not broken[brick] then
      box(brick_x, brick_y, 1.8)
      if abs(x - brick_x) < 1 and abs(y - brick_y) < 1 then broken[brick], left, dy = true, left - 1, -dy end
    end
  end
end
