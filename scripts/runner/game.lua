-- The runner's rules, and a pilot that plays by them. Nothing here draws or reads a key.

---@class Run
---@field distance number
---@field lane number In columns, around the wall.
---@field height number
---@field rise number
---@field ending? "fell"|"crashed"|"won"

---@alias Controls fun(run: Run, course: Course): number, boolean Steering from -1 to 1, and whether to jump.

local courses = require "runner.course"
local SIDES = courses.SIDES

local game = { SPACING = 120, BLOCK_HEIGHT = 60, FINISH = courses.ROWS * 120 }
local SLOWEST, FASTEST, STEERING = 350, 500, 4
local JUMP, GRAVITY, LONGEST_STEP = 480, 1100, 1 / 120

---@return Run
function game.new() return { distance = 0, lane = SIDES - 0.5, height = 0, rise = 0 } end

---@param run Run
---@param course Course
---@param dt number
---@param controls Controls
function game.advance(run, course, dt, controls)
  local steps = ceil(dt / LONGEST_STEP)
  local step = dt / steps
  for _ = 1, steps do
    if run.ending then return end
    local steering, jumps = controls(run, course)
    if jumps and run.height == 0 then run.rise = JUMP end
    run.lane = (run.lane + steering * STEERING * step) % SIDES
    run.distance = run.distance + (SLOWEST + (FASTEST - SLOWEST) * run.distance / game.FINISH) * step
    run.height = max(run.height + run.rise * step - GRAVITY * step * step / 2, 0)
    run.rise = run.height > 0 and run.rise - GRAVITY * step or 0

    local cell = course.cells[floor(run.distance / game.SPACING) * SIDES + floor(run.lane) % SIDES]
    run.ending = cell == "hole" and run.height == 0 and "fell"
      or cell == "block" and run.height < game.BLOCK_HEIGHT and "crashed"
      or run.distance >= game.FINISH and "won"
      or nil
  end
end

---@type Controls
function game.pilot(run, course)
  local rows = run.distance / game.SPACING
  local goal = (course.route[floor(rows)] or run.lane // 1) + 0.5
  local off = (goal - run.lane + SIDES / 2) % SIDES - SIDES / 2
  return max(-1, min(off * 4, 1)), course.jumps[floor(rows + 0.3)] or false
end

return game
