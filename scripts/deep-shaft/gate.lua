-- The logo comes together in slices, before a light in the smoke. Then we fly in through its arch.
local look = require "deep-shaft.look"

local SLICES = 45
local LAMP = 12 -- How far the lamp in the arch is above the logo's middle.
local haze = look.coarse_layer(5)

---@param time number
local function draw_logo(time)
  local logo = look.logo
  if time > 4 then return blit(logo, { x = 0, y = LAMP }) end
  local height = logo.h // SLICES
  for slice = 0, SLICES - 1 do
    local left = (1 - smoothstep(0, 2, time - 0.9 - look.chance(slice, 1))) ^ 3
    blit(logo, {
      from = { 0, slice * height, logo.w, height },
      x = left * (look.chance(slice, 2) - 0.5) * 2400, y = (slice + 0.5) * height - logo.h / 2 + LAMP,
      alpha = 1 - left,
    })
  end
end

---@param time number
return function(time)
  local rush = max(0, time - 5.9) ^ 3
  local light = smoothstep(0, 3, time) * (0.8 + ffts(20, 80) * 0.03) + rush * 0.3
  local function draw_front()
    look.sparks(time, 140)
    transform({ y = -48, scale = (0.8 + time * 0.02) * (1 + rush * 3) }, function()
      draw_logo(time)
      look.caption("presents", 436, 44, (time - 3.75) / 1.2)
    end)
  end
  -- So near, the logo is out of focus, and the coarse layer leaves time for the fade.
  local is_near = rush > 0.9
  haze(function()
    shade(function(x, y)
      local u, v = (x - W / 2) / H, (y - H * 0.456) / H
      local far = sqrt(u * u + v * v) + 0.001
      local rays = sample(look.clouds, u / far * 70 + time * 5, v / far * 70 - time * 3)
      local smoke = sample(look.clouds, u * 130 + time * 4, v * 130 + time * 9)
      local glow = light * (rays * rays + 0.1) * (0.6 + 0.7 * smoke) / (far * 1.7 + 0.6)
      local warmth = glow / (1 + far * far * 7)
      return glow * 0.08 + warmth * 0.75, glow * 0.42 + warmth * 0.02, glow * 0.85 - warmth * 0.7
    end)
    if is_near then look.centered(draw_front) end
  end)
  if not is_near then look.centered(draw_front) end
end
