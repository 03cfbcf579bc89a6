-- The storyline: the further you go, the more you see. A chapter is 32 layers.
local story = {}

local SPEED = 3.6 -- layers a second
local BRAKING = 5 -- seconds
local CHAPTER = 32
local CAVE, HALL = 6 * CHAPTER, 8 * CHAPTER
local CYAN, MAGENTA = 0.54, 0.86

story.LAST = HALL + 19 -- the layer that closes the tunnel
story.VIEW = 6 -- how far before it the viewer stops
story.STOP = story.LAST - story.VIEW
story.ARRIVAL = story.STOP / SPEED + BRAKING / 2

-- The hall at the end, in radii.
local HALF_WIDTH, HEIGHT, DROP = 2.1, 4.15, 1.45

-- Eases from 0 at `from` to 1 at `to`.
---@type fun(x: number, from: number, to: number): number
local function ramp(x, from, to)
  local part = min(max((x - from) / (to - from), 0), 1)
  return part * part * (3 - 2 * part)
end

---@type fun(p: number): number
local function growth(p)
  return ramp(p, HALL - 2, HALL + 12)
end

---@type Shapeshifter
local function hall(_, p, _, a)
  if p > story.LAST then return 0 end
  local width, height = 1 + (HALF_WIDTH - 1) * growth(p), 1 + (HEIGHT - 1) * growth(p)
  return (abs(sin(a) / width) ^ 3 + abs(cos(a) / height) ^ 3) ^ (-1 / 3)
end

-- Where the tunnel's middle is. It sways from the second chapter on, and bends hard in the cave.
---@type fun(p: number): number, number
local function path(p)
  local sway = ramp(p, 24, 80) * (1 - ramp(p, HALL - 24, HALL))
  local bend = ramp(p, CAVE - 8, CAVE + 16) * (1 - ramp(p, HALL - 20, HALL))
  return sway * 2.2 * sin(p / 17) + bend * 1.7 * sin(p / 7), sway * 0.7 * sin(p / 23) + bend * 0.6 * sin(p / 5.3)
end

-- The viewer follows the path, and looks a little way along it.
---@type fun(p: integer, t: number, distance: number): number, number
local function center(p, t, distance)
  local AHEAD = 4
  local x, y = path(p)
  local eye_x, eye_y = path(t)
  local aim_x, aim_y = path(t + AHEAD)
  local along = distance / AHEAD
  return x - eye_x - (aim_x - eye_x) * along, y - eye_y - (aim_y - eye_y) * along + DROP * growth(p)
end

---@type fun(p: number): number
local function hue(p)
  if p >= HALL then return MAGENTA - (MAGENTA - CYAN) * ramp(p, story.STOP, story.LAST + 1) end
  if p >= CAVE then return 0.68 + 0.2 * sin(p / 4) end
  return p // CHAPTER % 2 == 0 and CYAN or MAGENTA
end

---@type fun(p: integer): boolean
local function has_bars(p)
  return p > CHAPTER and p <= CAVE and p % CHAPTER == 0
end

---@type fun(p: integer): boolean|number
local function gate(p)
  if p >= HALL then return p == story.LAST or p < story.LAST and 0.25 end
  if p >= CAVE then return p == CAVE or 0.35 end
  return p >= CHAPTER and (p % 16 == 0 or p % 4 == 0 and p // CHAPTER >= 2 and 0.4)
end

---@type Switcher
local function crystals(j, p, t)
  return 0.25 + max(sin(j * j + p * j + t * 1.5), 0) ^ 2
end

---@type Switcher
local function marquee(j, p)
  return p < story.LAST and (0.5 + 0.5 * sin(abs(j - 11.5) + p + story.clock * 4)) ^ 2
end

---@type Tunnel
local settings = {
  shape = {
    "circle", "square", "corridor", "spiral", "circus", { "gothic", "star", every = 16 }, "cave", "cave", hall,
  },
  lights = {
    "railings", "railings", "top", "chevrons", "top", "rings", "spiral", "spiral", "sweep", "chevrons",
    "rings", "spiral", crystals, crystals, "spiral", crystals, marquee, marquee, marquee,
  },
  center = center,
  roll = function(p, t) return (path(p + 1) - path(p) - path(t + 1) + path(t)) * 0.6 end,
  color = function(p)
    return p == story.LAST and 0x030614 or hsl(hue(p), 1, 0.5 + 0.16 * sin(p / 8) * (1 - growth(p)))
  end,
  opacity = function(p, t)
    if p == story.LAST then return 0.92 end
    return (0.08 + 0.04 * ramp(p, CAVE - 4, CAVE) - 0.03 * growth(p)) * ramp(t, 14, 28)
  end,
  blend = function(p) return p == story.LAST and "over" or "add" end,
  gate = gate,
  gate_color = function(p) return hsl(hue(p), 1, 0.74) end,
  gate_width = function(p) return (1 + growth(p)) / 60 end,
  bars = function(p, _, distance) return has_bars(p) and ramp(distance, 1.5, 6) end,
  light_color = function(p) return hsl(hue(p), 1, 0.72) end,
  light_size = function(p) return (1 + growth(p)) / 30 end,
  light_glow = 1.8,
}

-- The viewer's position: a steady flight, then a smooth stop.
---@param time number
function story.position(time)
  local left = max(story.ARRIVAL - time, 0)
  return story.STOP - SPEED * (left < BRAKING and left * left / (2 * BRAKING) or left - BRAKING / 2)
end

---@type fun(t: number, time: number)
function story.draw(t, time)
  settings.t, story.clock = t, time
  tunnel(settings)
end

-- The last layer's points, as the viewer finally sees them: in screen heights from the middle.
---@return {x: number, y: number}[]
function story.walls()
  local SIDES, ARC, points = 24, 4.4, {}
  for j = 0, SIDES - 1 do
    local a = (j + 0.5 - SIDES / 2) * ARC / SIDES
    local radius = hall(j, story.LAST, story.STOP, a)
    points[j + 1] = { x = radius * sin(a) / story.VIEW, y = (DROP - radius * cos(a)) / story.VIEW }
  end
  return points
end

return story
