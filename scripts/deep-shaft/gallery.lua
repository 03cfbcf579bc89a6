-- A cart rolls down an old gallery, faster and faster, under the title.
local look, score = require "deep-shaft.look", require "deep-shaft.score"

local SPACING, RINGS, SIDES, FLOOR = 0.4, 32, 15, 0.62
local RINGS_A_LAMP, RINGS_A_FRAME = 12, 6
-- The outer and the inner edge of half a timber frame, from the floor to the roof.
local OUTER = { { 1.0, FLOOR }, { 0.92, -0.48 }, { 0.5, -0.88 }, { 0, -0.88 } }
local INNER = { { 0.86, FLOOR }, { 0.79, -0.41 }, { 0.44, -0.74 }, { 0, -0.74 } }

local viewer, sight = 0.0, 0 -- In rings.

---@type Curve
local function gallery(s) return 2.2 * sin(s * 0.13), s * s * 0.0012, s end

---A surface's colour at ring `p`, in the warm light of the nearest lamp and the cold light between.
---Far rings fade to black here, which is quicker than `fog` at every pixel.
---@param p number
---@param warm number
---@param cold number
local function lit(p, warm, cold)
  local clear = clamp(1.15 - (p - viewer) / sight, 0, 1) ^ 1.5
  warm, cold = warm * clear, cold * clear
  local light = warm / (1 + (((p + RINGS_A_LAMP / 2 + 1) % RINGS_A_LAMP - RINGS_A_LAMP / 2) / 2.6) ^ 2) ^ 1.5
  return rgb(min(1, light + cold * 0.03), light * (0.36 + 0.2 * light) + cold * 0.075, light * 0.12 + cold * 0.13)
end

---@type Shapeshifter
local function rough(j, p)
  if j == 0 or j == SIDES - 1 then return 1.2 end
  return 1.12 + 0.13 * noise(j * 0.8, p * 0.7) + 0.08 * look.chance(j, p)
end

---A face of rock is the brighter, the more it leans towards us.
---@type Panel
local function rock(j, p)
  if j == SIDES - 1 then return lit(p, 0.16, 0.3) end
  local leaning = clamp(0.55 + (rough(j, p) - rough(j, p + 1) + rough(j + 1, p) - rough(j + 1, p + 1)) * 2.4, 0.1, 1.3)
  return lit(p, 0.5 * leaning, leaning * 1.3)
end

---@param p integer
local function draw_frame(p)
  for side = -1, 1, 2 do
    ---@param edge number[][]
    ---@param index integer
    ---@param z number
    local function at(edge, index, z) return { side * edge[index][1], edge[index][2], z } end
    for i = 1, #OUTER - 1 do
      poly3({ at(OUTER, i, 0), at(OUTER, i + 1, 0), at(INNER, i + 1, 0), at(INNER, i, 0) }, lit(p, 0.55 + i * 0.15, 1))
      poly3({ at(INNER, i, 0), at(INNER, i + 1, 0), at(INNER, i + 1, 0.2), at(INNER, i, 0.2) }, lit(p, 0.36, 0.4))
    end
  end
end

---@param p integer
local function draw_ring(p)
  place(along(gallery, p * SPACING))
  local y = FLOOR - 0.04
  poly3({ { -0.42, y, 0 }, { 0.42, y, 0 }, { 0.42, y, 0.13 }, { -0.42, y, 0.13 } }, lit(p, 0.5, 1))
  for x = -0.26, 0.26, 0.52 do
    local left, right, top = x - 0.012, x + 0.012, y - 0.04
    poly3({ { left, top, -0.15 }, { right, top, -0.15 }, { right, top, 0.26 }, { left, top, 0.26 } }, lit(p, 1, 4))
  end
  if p % RINGS_A_FRAME == 0 then draw_frame(p) end
  if p % RINGS_A_LAMP == RINGS_A_LAMP - 1 then
    line3({ 0, -1.1, 0 }, { 0, -0.62, 0 }, 0x100808, 0.01)
    point3({ 0, -0.58, 0 }, 0xffdc98, 0.085, 2 + 2 * score.pulse())
  end
end

---@param time number
local function draw_title(time)
  local leaving = smoothstep(6.9, 8.1, time) ^ 2
  look.spaced("deep shaft", 170, 14 + time * 3 + leaving * 500, function(letter, x, place)
    local shown = smoothstep(0, 0.5, time - 2.2 - place * 1.2)
    transform({ x = x, y = -40, scale = 1 + (1 - shown) ^ 2 * 2 + score.pulse() * 0.04 + leaving * 2 }, function()
      text(letter, 5, -88, rgb(0, 0, 0, shown * (1 - leaving) * 0.7), 170, "center", look.font)
      text(letter, 0, -94, rgb(1, 0.96, 0.88, shown * (1 - leaving)), 170, "center", look.font)
    end)
  end)
end

---@param time number
return function(time)
  local s = 0.8 + time * 1.6 + time ^ 3 * 0.035
  local rattle = noise(s * 2) * 0.012
  local eye = pose { from = along(gallery, s), at = { 0, 0.05 + rattle, 0 }, roll = -0.16 * sin(s * 0.13) + rattle }
  viewer, sight = s / SPACING, mix(12, RINGS, smoothstep(0.4, 2.2, time)) -- The eyes get used to the dark.
  space({ pose = eye, fov = 1.45 + smoothstep(6, 8.1, time) * 0.7, sort = "painter", background = 0 }, function()
    for p = floor(viewer), floor(viewer) + floor(sight) do draw_ring(p) end
    place()
    tube {
      line = gallery, s = s, spacing = SPACING, rings = sight, behind = 0, sides = SIDES, arc = 4.5,
      shape = rough, panel = rock, ring = false, rail = false,
    }
  end)
  look.centered(function() draw_title(time) end)
end
