-- A cavern of crystals, mirrored in a still lake, round a knot of living metal.
local look, score = require "deep-shaft.look", require "deep-shaft.score"

local knot, crystal = mesh "deep-shaft/knot.obj", mesh "deep-shaft/crystal.obj"
local LAKE, FOV = 1.7, 1.15
local haze, reflection = look.coarse_layer(5), canvas(384, 216)

local crystals = {}
for cluster = 1, 12 do
  local angle, far = cluster * 2.4, 3.4 + 7 * look.chance(cluster, 1)
  local root = pose { at = { sin(angle) * far, LAKE, cos(angle) * far } }
  for shoot = 0, 2 do
    local size = (shoot == 0 and 0.5 or 0.18 + 0.2 * look.chance(cluster, shoot + 4)) * far * 0.75
    local leaning = { from = root, yaw = cluster + shoot * 2.7, pitch = shoot == 0 and 0.1 or 0.45 + 0.1 * shoot }
    crystals[#crystals + 1] = { pose = pose(leaning), scale = size, texture = look.ice, mirror = true }
  end
end

---@param time number
local function camera(time)
  local building = time - (score.BUILD - score.CAVERN) * score.BAR
  if building < 0 then
    local angle, far = 4.75 + time * 0.09, 13 - time * 0.85
    return pose { at = { sin(angle) * far, -2 + time * 0.3, cos(angle) * far }, look_at = { 0, 0.35, 0 } }
  end
  local angle, far = 3 - building * 0.3 - building ^ 3 * 0.004, 5 - smoothstep(6.2, 7.6, building) * 1.8
  local at = { sin(angle) * far, 0.9 - building * 0.3, cos(angle) * far }
  return pose { at = at, look_at = { 0, 0.1, 0 }, roll = 0.2 - building * 0.05 }
end

---@param time number
local function draw_things(time)
  local turned = pose { yaw = time * 0.5, pitch = time * 0.31, roll = time * 0.2 }
  solid(knot, { pose = turned, scale = 1 + score.pulse() * 0.07, texture = look.gold, mirror = true })
  for _, settings in ipairs(crystals) do solid(crystal, settings) end
  for i = 1, 70 do
    local angle, far = i * 2.4 + time * 0.5 * (1.2 - look.chance(i, 1)), 1.6 + 4 * look.chance(i, 1) ^ 2
    local at = { sin(angle) * far, sin(i + time * 0.4) * 1.1 - 0.2, cos(angle) * far }
    point3(at, i % 3 == 0 and 0xffc070 or 0x90e0ff, 0.012 + 0.03 * min(1, ffts(10 + i, 12 + i)), 1)
  end
end

---@param time number
return function(time)
  local eye = camera(time)
  -- What is hidden is not shaded, so the nearest go first.
  ---@param settings Solid
  local function depth(settings) return settings.pose.at[1] * eye.forward[1] + settings.pose.at[3] * eye.forward[3] end
  table.sort(crystals, function(a, b) return depth(a) < depth(b) end)
  -- Seen from as far below the lake as the eye is above it, and turned over, the cavern is its own reflection.
  ---@param vector number[]
  ---@param plane number
  local function mirrored(vector, plane) return { vector[1], 2 * plane - vector[2], vector[3] } end
  local below = { at = mirrored(eye.at, LAKE), forward = mirrored(eye.forward, 0), right = mirrored(eye.right, 0) }
  paint(reflection, function() space({ pose = below, fov = FOV, background = 0 }, function() draw_things(time) end) end)
  haze(function()
    local heading = atan(eye.forward[1], eye.forward[3]) * 512 / pi
    shade(function(x, y)
      local u, v = (x - W / 2) / W / 0.77, (y - H / 2) / W / 0.77
      local down = eye.forward[2] + eye.right[2] * u + eye.down[2] * v
      local water = smoothstep(0, 0.05, down)
      local ripple = sample(look.clouds, u * 9 / (abs(down) + 0.03), 22 / (abs(down) + 0.03) + time * 14) - 0.5
      local column, row = 191.5 + (u + ripple * 0.05) * 296, 107.5 - v * 296
      local r, g, b = sample(reflection, clamp(column, 0, 383), clamp(row, 0, 215))
      local shafts = sample(look.clouds, u * 190 + heading - down * 50, time * 5)
      local mist = 0.012 / (down * down + 0.035) * (0.5 + shafts) + (1 - water) * shafts ^ 3 * 0.25
      local shine = water * (0.5 + ripple * 0.5)
      return r * shine + mist * 0.16, g * shine + mist * 0.42, b * shine + mist * 0.75
    end)
  end)
  space({ pose = eye, fov = FOV }, function() draw_things(time) end)
  look.flash(time)
end
