-- A small raymarcher: a flight through a lattice of pipes and balls.
local STEPS, FAR, NEAR_ENOUGH = 64, 10, 0.004
local MOST_ROWS = 540
local LAMP, SKY, FOG = vec3(0.1, 0.35, 0.6), vec3(0.9, 0.5, 0.1), vec3(0.5, 0.12, 0.4)

---How far the nearest surface is.
---@param at Vec
local function scene(at)
  local p = (at % 2 - 1) ^ 2
  return min(sqrt(p.x + p.y + p.z) - 0.36, sqrt(min(p.x + p.y, p.y + p.z, p.z + p.x)) - 0.1)
end

---@param time number
function frame(time)
  local eye = vec3(sin(time / 2) * 0.4, cos(time / 3) * 0.4, time * param("speed", 1, 0, 5))
  local c, s = cos(time / 7), sin(time / 7)
  shade(function(x, y)
    local u, v = (x - W / 2) / H, (y - H / 2) / H
    local ray = normalize(vec3(u * c - v * s, u * s + v * c, 0.8))
    local gone = 0.0
    for _ = 1, STEPS do
      local gap = scene(eye + ray * gone)
      gone = gone + gap
      if gap < NEAR_ENOUGH * gone or gone > FAR then break end
    end
    local hit = eye + ray * gone
    local here = scene(hit)
    local facing = max((scene(hit - ray * 0.02) - here) * 50, 0)
    local above = max((scene(hit + vec3(0.012, -0.016, 0)) - here) * 50, 0)
    local fog = min(gone / FAR, 1)
    return (LAMP * facing + SKY * above + facing ^ 24 * 0.6) * (1 - fog) ^ 2 + FOG * fog
  end, { scale = min(MOST_ROWS / H, 1) })
end
