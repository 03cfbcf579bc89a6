-- A closed track with a vertical loop. Bishop's frames carry the rider through it, and meet where the track closes.
local GRAVITY, SPEED_ON_TOP, TOP = 4, 5, -17
local POSTS = { -- x, y and z, with y down
  { 0, -3, -24 }, { 0, -1, -12 }, { -1, -1, 0 }, { -2, -1, 9 }, { -2, -5, 17 }, { -1, -13, 18 }, { 0, -18, 11 },
  { 1, -13, 4 }, { 2, -5, 5 }, { 2, -1, 13 }, { 2, -1, 24 }, { 5, -3, 35 }, { 15, -5, 41 }, { 26, -4, 37 },
  { 31, -2, 27 }, { 31, -3, 16 }, { 29, -8, 5 }, { 31, -8, -6 }, { 34, -3, -16 }, { 33, -3, -28 }, { 25, -6, -38 },
  { 14, -8, -42 }, { 3, -7, -36 },
}
local RINGS, SIDES = 240, 12

---A cubic B-spline: each point is a blend of four posts.
---@type Curve
local function spline(s)
  local u, x, y, z = s % 1, 0, 0, 0
  for i, weight in ipairs { (1 - u) ^ 3, 4 - 6 * u * u + 3 * u ^ 3, 1 + 3 * (u + u * u - u ^ 3), u ^ 3 } do
    local post = POSTS[(floor(s) + i - 1) % #POSTS + 1]
    x, y, z = x + weight * post[1], y + weight * post[2], z + weight * post[3]
  end
  return x / 6, y / 6, z / 6
end
local track = bishop(spline, #POSTS)

local stars = {}
for i = 1, 300 do stars[i] = pose { from = pose { yaw = i * 2.4, pitch = -asin(i / 300) }, at = { 0, -4, 70 } }.at end

local function scenery()
  for i = -100, 100, 5 do
    line3({ i, 1, -100 }, { i, 1, 100 }, 0x5030a0, 0.08)
    line3({ -100, 1, i }, { 100, 1, i }, 0x5030a0, 0.08)
  end
  for _, star in ipairs(stars) do point3(star, 0xffffff, 0.35, 1) end
end

function frame(time, dt)
  local s, left = state.s or 0, state.s and dt or time % 600
  while left > 0 do -- It gains what height it loses.
    local step, _, y = min(left, 0.1), spline(s)
    s, left = travel(track, s, sqrt(SPEED_ON_TOP ^ 2 + 2 * GRAVITY * (y - TOP)) * step) % #POSTS, left - step
  end
  state.s = s

  local eye = pose { from = along(track, s), at = { 0, 0.15, 0 }, pitch = -0.08 }
  space({ pose = eye, fov = 1.7, fog = 170, background = 0x0a0618 }, function()
    scenery()
    tube {
      line = track, s = s, spacing = #POSTS / RINGS, rings = RINGS, sides = SIDES, width = 0.02, rail = false,
      ring = function(p) return p % 3 == 0 and hsl(p / RINGS * 2, 1, 0.6) end,
      panel = function(j, p) -- the floor, and a kerb on each side of it
        if j == SIDES - 1 then return hsl(p / RINGS * 2, 0.6, 0.13 + p % 2 * 0.07) end
        return (j == 0 or j == SIDES - 2) and hsl(p / RINGS * 2, 0.85, 0.36 + p % 2 * 0.12)
      end,
      lights = function(j) return j == 1 or j == SIDES - 2 end, light_color = "white", light_size = 0.05,
    }
  end)
end
