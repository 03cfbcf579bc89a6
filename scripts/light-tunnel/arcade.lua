-- Draws the Breakout on the tunnel's last layer.
local story = require "light-tunnel.story"
local breakout = require "light-tunnel.breakout"

local arcade = {}

local BALL, BRICK, PADDLE = breakout.BALL, breakout.BRICK, breakout.PADDLE
local IN_SIGHT = 15 -- layers
local GAP = 0.005
local SPARKS, SPARK_LIFE = 12, 0.7

local scale, alpha = 1, 1

---@type fun(x: number, y: number, w: number, h: number, color: Color)
local function box(x, y, w, h, color)
  rect(W / 2 + (x - w / 2) * scale, H / 2 + (y - h / 2) * scale, w * scale, h * scale, color)
end

---@type fun(x: number, y: number, radius: number, color: Color)
local function dot(x, y, radius, color)
  circ(W / 2 + x * scale, H / 2 + y * scale, radius * scale, color)
end

---@type fun(brick: Brick, step: integer)
local function draw_brick(brick, step)
  local hue, w, h = 0.92 - brick.row * 0.068, BRICK.w - GAP, BRICK.h - GAP
  if not brick.broken then
    box(brick.x, brick.y, w, h, hsl(hue, 1, 0.7, alpha))
    box(brick.x, brick.y, w - GAP, h - GAP, hsl(hue, 0.9, 0.42, alpha))
    return
  end
  local age = (step - brick.broken) * breakout.STEP / SPARK_LIFE
  if age >= 1 then return end
  box(brick.x, brick.y, w, h, hsl(hue, 1, 0.9, (1 - age) ^ 4))
  for spark = 1, SPARKS do
    local angle, reach = spark * 2.4 + brick.broken, age * (0.04 + spark * 0.005)
    dot(brick.x + reach * sin(angle), brick.y + reach * cos(angle) + 0.06 * age ^ 2, 0.003, hsl(hue, 1, 0.8, 1 - age))
  end
end

---@type fun(game: Game, distance: number)
function arcade.draw(game, distance)
  scale, alpha = H * story.VIEW / distance, min((IN_SIGHT - distance) / 5, 1)
  if alpha <= 0 then return end
  for _, brick in ipairs(game.bricks) do draw_brick(brick, game.step) end
  for index, at in ipairs(game.trail) do
    local left = 1 - index / #game.trail
    dot(at[1], at[2], BALL * left, rgb(0.3, 0.7, 1, 0.2 * left))
  end
  dot(game.x, game.y, BALL * 1.8, rgb(0.5, 0.8, 1, 0.2 * alpha))
  dot(game.x, game.y, BALL, rgb(1, 1, 1, alpha))
  box(game.paddle, PADDLE.y + PADDLE.h / 2, PADDLE.w + GAP * 2, PADDLE.h + GAP * 2, rgb(0.2, 0.7, 1, 0.3 * alpha))
  box(game.paddle, PADDLE.y + PADDLE.h / 2, PADDLE.w, PADDLE.h, rgb(0.85, 0.95, 1, alpha))
  local score = ("%03d"):format(game.score)
  text(score, W / 2, H / 2 - 0.4 * scale, rgb(0.75, 0.88, 1, 0.8 * alpha), 0.045 * scale, "center")
end

return arcade
