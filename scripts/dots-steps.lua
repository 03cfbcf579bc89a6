-- The dots tunnel built step by step, from one circle to the winding tube.
-- After the article "Dots tunnel: the principle, explained in JavaScript" (2026). `--param step=4` holds a step.
local STEPS = {
  "a circle", "several depths", "spinning", "moving forward", "shifting the centres", "quantising", "byte tables",
}
local DEPTHS, SPINNING, MOVING, WINDING, QUANTISED, TABLES = 2, 3, 4, 5, 6, 7
local SECONDS_A_STEP = 4

local RINGS, DOTS, GAP = 16, 16, 0.6
local LENGTH = RINGS * GAP
local FOCAL, SWING_X, SWING_Y = 90, 72, 50 -- pixels
local SPIN, SPEED = 0.2, 7.5 -- turns and depth a second
local INKS = { 0xffffff, 0x0080ff, 0x000080, 0x000080 }

size(320, 200)
demo { length = #STEPS * SECONDS_A_STEP }

---@param x number
local function round(x)
  return floor(x + 0.5)
end

-- A ring whose centre is `reach` of the way out along the curve. `turn` and `phase` are in turns.
---@type fun(depth: number, turn: number, reach: number, phase: number)
local function ring(depth, turn, reach, phase)
  local x = W / 2 + round(SWING_X * reach * sin(2 * pi * phase))
  local y = H / 2 + round(SWING_Y * reach * sin(4 * pi * phase + 0.7))
  local ink = INKS[min(floor(depth / LENGTH * 4 + 1e-9), 3) + 1]
  for k = 0, DOTS - 1 do
    local angle = 2 * pi * (k / DOTS + turn)
    pix(x + round(FOCAL * cos(angle) / (1 + depth)), y + round(FOCAL * sin(angle) / (1 + depth)), ink)
  end
end

---@type fun(step: integer, time: number)
local function draw(step, time)
  if step == TABLES then return effect "dots" end
  for i = 0, step >= DEPTHS and RINGS - 1 or 0 do
    if step == QUANTISED then
      local t = floor(time * 50 + 1e-6)
      local d = (4 * i - t) & 63
      ring(d * GAP / 4, (t >> 2 & 3) / 64, (d >> 2) / 15, (t + d >> 2 & 63) / 64)
    else
      local travelled = step >= MOVING and SPEED * time or 0
      local depth = (i * GAP - travelled) % LENGTH
      local reach = step >= WINDING and depth / LENGTH or 0
      ring(depth, step >= SPINNING and SPIN * time or 0, reach, (depth + travelled) / (64 * GAP))
    end
  end
end

---@param time number
function frame(time)
  local step = floor(param("step", 0, 0, #STEPS))
  if step == 0 then step = floor(time / SECONDS_A_STEP) % #STEPS + 1 end
  cls()
  draw(step, time)
  text(step .. " " .. STEPS[step], 2, 1, INKS[2])
end
