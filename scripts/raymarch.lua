-- A small raymarcher: a flight through a lattice of pipes and balls.
size(384, 216)
local STEPS, FAR, NEAR_ENOUGH = 30, 11, 0.004

---How far the nearest surface is.
---@param x number
---@param y number
---@param z number
local function scene(x, y, z)
  x, y, z = x % 2 - 1, y % 2 - 1, z % 2 - 1
  x, y, z = x * x, y * y, z * z
  return min(sqrt(x + y + z) - 0.36, sqrt(min(x + y, y + z, z + x)) - 0.1)
end

---@param time number
function frame(time)
  local ox, oy, oz = sin(time / 2) * 0.4, cos(time / 3) * 0.4, time * param("speed", 1, 0, 5)
  local c, s = cos(time / 7), sin(time / 7)
  shade(function(px, py)
    local u, v = (px - W / 2) / H, (py - H / 2) / H
    local unit = 1 / sqrt(u * u + v * v + 0.64)
    local dx, dy, dz = (u * c - v * s) * unit, (u * s + v * c) * unit, 0.8 * unit
    local gone = 0.0
    for _ = 1, STEPS do
      local gap = scene(ox + dx * gone, oy + dy * gone, oz + dz * gone)
      gone = gone + gap
      if gap < NEAR_ENOUGH * gone or gone > FAR then break end
    end
    local x, y, z = ox + dx * gone, oy + dy * gone, oz + dz * gone
    local here = scene(x, y, z)
    local facing = max((scene(x - dx / 50, y - dy / 50, z - dz / 50) - here) * 50, 0)
    local above = max((scene(x + 0.012, y - 0.016, z) - here) * 50, 0)
    local fog, shine = min(gone / FAR, 1), facing ^ 24 * 0.6
    local clear = (1 - fog) ^ 2
    return (facing * 0.1 + above * 0.9 + shine) * clear + fog * 0.5,
      (facing * 0.35 + above * 0.5 + shine) * clear + fog * 0.12,
      (facing * 0.6 + above * 0.1 + shine) * clear + fog * 0.4
  end)
end
