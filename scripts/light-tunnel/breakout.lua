-- The rules of a Breakout between the tunnel's walls. Lengths are in screen heights from the middle.
local story = require "light-tunnel.story"

---@class Brick
---@field x number
---@field y number
---@field row integer
---@field broken? integer # the step at which it was hit

---@class Game
---@field step integer
---@field serve integer # the step at which the ball leaves the paddle
---@field x number
---@field y number
---@field dx number
---@field dy number
---@field paddle number
---@field bricks Brick[]
---@field trail number[][]
---@field score integer

local breakout = {
  STEP = 1 / 240, -- seconds
  BALL = 0.011,
  BRICK = { w = 0.064, h = 0.03 },
  PADDLE = { w = 0.13, h = 0.014, y = 0.395 },
}
local STEP, BALL, BRICK, PADDLE = breakout.STEP, breakout.BALL, breakout.BRICK, breakout.PADDLE

local SPEED, PADDLE_SPEED = 1.15, 1.3
local ROWS, TOP_ROW = 7, -0.29
local SERVE_STEPS, TRAIL = 160, 40
local IDLE = 6 -- seconds without a touch, after which the demo goes on

local WALLS = story.walls()
local FLOOR, SIDE = WALLS[#WALLS].y, WALLS[#WALLS].x

---@return Brick[]
local function new_bricks()
  local bricks = {}
  for row = 0, ROWS - 1 do
    local half = row < 2 and 3 or row < 4 and 3.5 or 4
    for column = -half, half do
      bricks[#bricks + 1] = { x = column * BRICK.w, y = TOP_ROW + row * BRICK.h, row = row }
    end
  end
  return bricks
end

---@return Game
local function new_game()
  return {
    step = 0, serve = SERVE_STEPS, x = 0, y = PADDLE.y - BALL, dx = 0, dy = 0,
    paddle = 0, bricks = new_bricks(), trail = {}, score = 0,
  }
end

---@param game Game
local function bounce_off_walls(game)
  for j = 1, #WALLS - 1 do
    local a, b = WALLS[j], WALLS[j + 1]
    local length = sqrt((b.x - a.x) ^ 2 + (b.y - a.y) ^ 2)
    local inward_x, inward_y = (a.y - b.y) / length, (b.x - a.x) / length
    local approach = game.dx * inward_x + game.dy * inward_y
    if approach < 0 and (game.x - a.x) * inward_x + (game.y - a.y) * inward_y < BALL then
      game.dx, game.dy = game.dx - 2 * approach * inward_x, game.dy - 2 * approach * inward_y
    end
  end
  -- A level ball would never come down.
  if abs(game.dy) < SPEED / 4 then game.dy = game.dy + STEP end
end

---@param game Game
local function break_bricks(game)
  for _, brick in ipairs(game.bricks) do
    local across = BRICK.w / 2 + BALL - abs(game.x - brick.x)
    local down = BRICK.h / 2 + BALL - abs(game.y - brick.y)
    if across > 0 and down > 0 and not brick.broken then
      brick.broken, game.score = game.step, game.score + 1
      if across < down then game.dx = -game.dx else game.dy = -game.dy end
      if game.score % #game.bricks == 0 then game.bricks, game.serve = new_bricks(), game.step + SERVE_STEPS end
      return
    end
  end
end

-- One step, with the paddle on its way to `target`.
---@type fun(game: Game, target: number, paddle_speed: number)
local function advance(game, target, paddle_speed)
  local reach, limit = paddle_speed * STEP, SIDE - PADDLE.w / 2
  game.paddle = min(max(game.paddle + min(max(target - game.paddle, -reach), reach), -limit), limit)
  game.step = game.step + 1
  if game.step <= game.serve then
    game.x, game.y, game.dx, game.dy, game.trail = game.paddle, PADDLE.y - BALL, SPEED * 0.6, -SPEED * 0.8, {}
    return
  end
  game.x, game.y = game.x + game.dx * STEP, game.y + game.dy * STEP
  table.insert(game.trail, 1, { game.x, game.y })
  game.trail[TRAIL] = nil
  bounce_off_walls(game)
  break_bricks(game)

  local off_middle = (game.x - game.paddle) / (PADDLE.w / 2 + BALL)
  if game.dy > 0 and abs(game.y - PADDLE.y) < BALL and abs(off_middle) < 1 then
    game.dx, game.dy = SPEED * sin(off_middle), -SPEED * cos(off_middle)
  elseif game.y > FLOOR - BALL then
    game.serve = game.step + SERVE_STEPS
  end
end

local replay = new_game()

-- The game after it has played itself for `seconds`. Only the steps since the last call are run.
---@param seconds number
function breakout.by_itself(seconds)
  local steps = max(seconds // STEP, 0)
  if steps < replay.step then replay = new_game() end
  while replay.step < steps do
    advance(replay, replay.x + PADDLE.w * 0.4 * sin(replay.step / 97), PADDLE_SPEED)
  end
  return replay
end

-- The game while someone plays it. It lives in `state`, so a reload does not end it.
---@type fun(seconds: number, dt: number): Game?
function breakout.by_hand(seconds, dt)
  local pointer = (mouse() - W / 2) / H
  local moved = abs(pointer - (state.pointer or pointer)) > 1 / H
  local steer = (key "right" and 1 or 0) - (key "left" and 1 or 0)
  state.pointer = pointer
  if (moved or steer ~= 0) and (state.game or seconds >= 0) then
    if not state.game then state.game, state.owed, replay = breakout.by_itself(seconds), 0, new_game() end
    state.idle, state.by_mouse = 0, moved
  end
  if not state.game then return nil end

  state.idle, state.owed = state.idle + dt, state.owed + min(dt, 0.1)
  for _ = 1, state.owed // STEP do
    local target = state.by_mouse and pointer or state.game.paddle + steer
    advance(state.game, target, state.by_mouse and huge or PADDLE_SPEED)
  end
  state.owed = state.owed % STEP
  if state.idle > IDLE then state.game = nil end
  return state.game
end

return breakout
