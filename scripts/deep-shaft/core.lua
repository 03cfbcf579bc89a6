-- The last shaft is molten. Crystals tumble down it with us, and the scroller has its say.
local look, score = require "deep-shaft.look", require "deep-shaft.score"

local MESSAGE = "rock bottom!  ★  no gpu was woken for this demo  ★  greetings to all who dig for one more byte"
local SIZE = 104
local crystal = mesh "deep-shaft/crystal.obj"
local magma = look.coarse_layer(2.5)

local letters, length = {}, 0
for letter in MESSAGE:gmatch(utf8.charpattern) do
  local width = measure(letter, SIZE, look.font)
  letters[#letters + 1] = { letter = letter, at = length + width / 2 }
  length = length + width
end

---@param time number
---@param progress number
local function draw_scroller(time, progress)
  local edge = W / H * 540 + SIZE
  for _, it in ipairs(letters) do
    local x = it.at + edge - progress * (length + 2 * edge)
    if abs(x) < edge then
      local wave = x * 0.004 + time * 2
      transform({ x = x, y = 340 + sin(wave) * 55, angle = cos(wave) * 0.21 }, function()
        text(it.letter, 5, -50, rgb(0.05, 0, 0, 0.85), SIZE, "center", look.font)
        text(it.letter, 0, -57, rgb(0.85, 0.96, 1), SIZE, "center", look.font)
      end)
    end
  end
end

---@param time number
---@param across number
---@param down number
local function draw_shaft(time, across, down)
  local heat = 0.85 + 0.5 * score.pulse() + smoothstep(13, 15, time) * 2
  shade(function(x, y)
    local u, v = (x - W / 2) / H - across, (y - H / 2) / H - down
    local far = sqrt(u * u + v * v) + 0.001
    local depth = 1 / far
    local round = atan(v, u) * 256 / pi + depth * 9 * sin(time * 0.4) + time * 14
    local crust, vein = sample(look.clouds, round, depth * 46 + time * 150)
    local fire = heat * (vein * 0.8 + crust * crust * 0.14) + depth * depth * 0.006 * heat
    return fire * 1.5 + 0.03, fire * fire * 0.8 + 0.01, fire ^ 4 * 0.3 + 0.05 * crust
  end)
end

---@param time number
---@param progress number
return function(time, _, progress)
  local across, down = 0.22 * sin(time * 0.8), 0.12 * cos(time * 0.6) - 0.08
  magma(function() draw_shaft(time, across, down) end)
  local eye = pose { yaw = -across * 0.72, pitch = -down * 0.72, roll = time * 0.3 }
  space({ pose = eye }, function()
    for i = 1, 26 do
      local z = 26 - (time * 5 + i) % 26
      local angle, far = i * 2.4, 0.9 + look.chance(i, 1) * 1.1
      local at = { sin(angle) * far, cos(angle) * far, z }
      local tumbling = pose { at = at, yaw = time + i, pitch = time * 1.3 + i * 2 }
      local size = smoothstep(26, 16, z) * (0.5 + 0.5 * look.chance(i, 2))
      solid(crystal, { pose = tumbling, scale = size, texture = look.ice, mirror = true })
    end
  end)
  look.centered(function() draw_scroller(time, progress) end)
  look.flash(time)
end
