-- A game: arrows steer around the wall, and Space jumps. Left alone, it plays itself.
local courses, game = require "runner.course", require "runner.game"
local SIDES, SPACING, RADIUS, RINGS = courses.SIDES, game.SPACING, 240, 36
local TRAILING, BALL, PAUSE, PATIENCE = 400, 30, 0.6, 4
local WALL = RADIUS * cos(pi / SIDES) -- to the middle of a panel
local ENDINGS = { fell = "YOU FELL", crashed = "YOU CRASHED", won = "YOU MADE IT" }

---@type Curve
local function line(s) return 380 * sin(s / 1300), 260 * sin(s / 900), s end

---@type Controls
local function keys()
  local left, right = key "left" or key "a", key "right" or key "d"
  return (left and 1 or 0) - (right and 1 or 0), key "space" or key "up" or keyp "space" or keyp "up"
end

local course, built
---@param by_hand boolean
local function start(by_hand)
  -- A player who lost gets the same course again.
  local is_next = state.run and state.run.ending and (state.run.ending == "won" or not by_hand)
  state.level = (state.level or 0) + (is_next and 1 or 0)
  state.run, state.by_hand, state.ended = game.new(), by_hand, 0
end

---@param dt number
local function play(dt)
  local seed = floor(param("seed", 1, 0, 1e6)) + state.level
  if built ~= seed then course, built = courses.new(seed), seed end
  game.advance(state.run, course, dt, state.by_hand and keys or game.pilot)
  state.ended = state.ended + (state.run.ending and dt or 0)
end

---The pose at a lane, whose `down` points at the wall.
---@param s number
---@param lane number
---@return Pose
local function facing(s, lane) return pose { from = along(line, s), roll = (lane + 0.5) * 2 * pi / SIDES } end

---@param row integer
---@param column integer
local function block(row, column)
  local top, half = WALL - game.BLOCK_HEIGHT, tan(pi / SIDES)
  local function corner(i, z)
    local y = i // 2 % 2 == 0 and top or WALL
    return { ((i + 1) // 2 % 2 * 2 - 1) * half * y, y, z * SPACING / 2 }
  end
  place(facing((row + 0.5) * SPACING, column + 0.5))
  poly3({ corner(0, -1), corner(1, -1), corner(2, -1), corner(3, -1) }, 0xff3860, 0xffb0b8, 2, 0.6)
  for _, i in ipairs { 3, 0, 1 } do
    poly3({ corner(i, -1), corner(i + 1, -1), corner(i + 1, 1), corner(i, 1) }, i == 0 and 0xc02048 or 0x801838)
  end
end

---@param row integer
---@param column integer
---@return boolean
local function is_hole(row, column) return course.cells[row * SIDES + column % SIDES] == "hole" end

---@type Panel
local function panel(j, p)
  if p >= courses.ROWS and p < courses.ROWS + 2 then return (j + p) % 2 == 0 and "white" or 0x101018 end
  local lightness = 0.4 + (j + p) % 2 * 0.07 + cos(j * 2 * pi / SIDES) * 0.07
  return not is_hole(p, j) and hsl(0.52 + p / 900 + state.level / 7, 0.7, lightness)
end

---Lights the corners of the holes.
---@type Switcher
local function rim(j, p)
  local holes = 0
  for i = 0, 3 do holes = holes + (is_hole(p - i // 2, j - i % 2) and 1 or 0) end
  return holes % 4 > 0
end

local function draw()
  local run = state.run
  local behind = run.distance - TRAILING
  local camera = { pose = pose { from = facing(behind, run.lane), at = { 0, 60, 0 }, pitch = 0.06 } }
  camera.fov, camera.near, camera.fog, camera.sort = 1.55, 20, RINGS * SPACING, "painter"
  space(camera, function()
    tube {
      line = line, s = behind, radius = RADIUS, spacing = SPACING, sides = SIDES, rings = RINGS,
      panel = panel, ring = "#fff4", rail = "#fff4", width = 0.006,
      lights = rim, light_color = 0xffe0a0,
    }
    for cell = floor(behind / SPACING) * SIDES, floor(behind / SPACING + RINGS - 8) * SIDES do
      if course.cells[cell] == "block" then block(cell // SIDES, cell % SIDES) end
    end
  end)
  camera.background = false -- The ball is drawn last, since the painter would put the panel under it on top.
  space(camera, function()
    place(facing(run.distance, run.lane))
    local fallen = run.ending == "fell" and 550 * state.ended ^ 2 or 0
    local burst = run.ending == "crashed" and state.ended * 300 or 0
    if not run.ending then poly3({ { -20, WALL, 0 }, { 0, WALL, 36 }, { 20, WALL, 0 }, { 0, WALL, -36 } }, "#0007") end
    for i = 1, burst > 0 and 24 or 1 do
      local at = { sin(i) * burst, WALL - BALL / 2 - run.height + fallen - abs(cos(i * i)) * burst, 0 }
      point3(at, rgb(1, 0.85, 0.35, 1 - (fallen + burst) / 400), burst > 0 and BALL / 4 or BALL, 1)
    end
  end)
end

local function scores()
  local run, margin = state.run, H / 30
  local progress = min(run.distance / game.FINISH, 1)
  rect(margin, margin, W - 2 * margin, H / 90, "#0008")
  rect(margin, margin, (W - 2 * margin) * progress, H / 90, 0xffd860)
  text(("course %d  %d%%"):format(built, floor(progress * 100)), margin, margin * 1.6, "white", H / 30)
  local hint = state.by_hand and "arrows steer, Space jumps" or "any key to play"
  text(hint, W - margin, margin * 1.6, "white", H / 30, "right")
  if run.ending then
    rect(0, H * 0.36, W, H * 0.22, "#000a")
    text(ENDINGS[run.ending], W / 2, H * 0.38, run.ending == "won" and 0xffd860 or 0xff6080, H / 9, "center")
    text("any key to run", W / 2, H * 0.51, "white", H / 26, "center")
  end
end

function frame(time, dt)
  if not state.run then
    start(false)
    dt = time % 600
  elseif keyp() and (not state.by_hand or state.ended > PAUSE) then
    start(true)
  elseif state.ended > PATIENCE then
    start(false)
  end
  play(dt)
  draw()
  scores()
end
