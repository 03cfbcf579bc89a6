-- The old textured tunnel: a pixel's angle and its inverse distance look up a tile of panels.
local SIDE, AROUND = 256, 10
local PER_RADIAN = AROUND * SIDE / (2 * pi)
local tile = canvas(SIDE, SIDE)

paint(tile, function()
  shade(function(x, y)
    local seam = min(x % 128, 127 - x % 128, y % 128, 127 - y % 128)
    local glow, grain = exp(-seam / 5), ((x ~ y) & 127) / 700
    if (x // 128 + y // 128) % 2 == 0 then return 0.45 + grain + glow, 0.08 + grain + glow * 0.7, 0.35 + glow * 0.2 end
    return 0.05 + glow, 0.1 + grain + glow * 0.7, 0.3 + grain * 2 + glow * 0.2
  end)
end)

---@param time number
function frame(time)
  local cx, cy = W / 2 + sin(time * 0.6) * H / 5, H / 2 + cos(time * 0.45) * H / 8
  local travel, turn = time * param("speed", 1.2, 0, 6) * SIDE, time * SIDE / 4
  shade(function(px, py)
    local x, y = px - cx, py - cy
    local depth = H / sqrt(x * x + y * y + 1)
    local r, g, b = sample(tile, atan(y, x) * PER_RADIAN + depth * 30 + turn, depth * 150 + travel)
    local light = max(1.15 - depth * 0.09, 0)
    light = light * light
    return r * light, g * light, b * light
  end)
end
