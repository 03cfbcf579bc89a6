-- What the scenes share. They draw in the units of a picture 1080 high, about its middle, and so fit any window.
local look = { font = font "deep-shaft/pit-prop.ttf", logo = image "deep-shaft/logo.png" }

---@param draw function
function look.centered(draw) transform({ x = W / 2, y = H / 2, scale = min(H / 1080, W / 1600) }, draw) end

---A canvas of a part of the screen's size, for what is soft anyway. It is made anew when the window changes.
---@param divisor number
---@return fun(draw: function)
function look.coarse_layer(divisor)
  local layer = canvas(1, 1)
  return function(draw)
    local w, h = ceil(W / divisor), ceil(H / divisor)
    if layer.w ~= w or layer.h ~= h then layer = canvas(w, h) end
    paint(layer, draw)
    blit(layer, { scale = { W / w, H / h }, wrap = "clamp", blend = "copy" })
  end
end

---A number from 0 to 1 that is always the same for these two.
---@param index number
---@param use number
function look.chance(index, use) return fract(sin(index * 12.9898 + use * 78.233) * 43758.5453) end

---Writes a line about 0, letter by letter. `draw` gets each with its middle, and its place from 0 to 1.
---@param words string
---@param size number
---@param spacing number
---@param draw fun(letter: string, x: number, place: number)
function look.spaced(words, size, spacing, draw)
  local x = -(measure(words, size, look.font) + spacing * (#words - 1)) / 2
  for index = 1, #words do
    local letter = words:sub(index, index)
    local width = measure(letter, size, look.font)
    draw(letter, x + width / 2, index / #words)
    x = x + width + spacing
  end
end

---A small line whose letters come one by one, as `shown` goes from 0 to 1.
---@param words string
---@param y number
---@param size number
---@param shown number
function look.caption(words, y, size, shown)
  look.spaced(words, size, size * 0.45, function(letter, x, place)
    text(letter, x, y, rgb(0.8, 0.88, 1, smoothstep(place * 0.7, place * 0.7 + 0.3, shown)), size, "center", look.font)
  end)
end

---Sparks that rise and flicker.
---@param time number
---@param count integer
function look.sparks(time, count)
  for i = 1, count do
    local near = look.chance(i, 1) ^ 3
    local x = (look.chance(i, 2) - 0.5) * 2000 + noise(time * 0.25 + i * 9.1) * 90
    local y = 600 - (look.chance(i, 3) * 1200 + time * (25 + 150 * near)) % 1200
    circ(x, y, 1.2 + 4 * near, rgb(1, 0.55 + 0.3 * near, 0.25, 0.55 + 0.45 * noise(time * 2 + i * 3.3)))
  end
end

---A flash that dies away after a cut.
---@param time number
function look.flash(time)
  if time < 0.5 then cls(rgb(1, 0.97, 0.92, (1 - time * 2) ^ 3)) end
end

-- Clouds that repeat, in red, and thin veins, in green. Sampling them is quicker than `noise` at every pixel.
look.clouds = canvas(256, 256)
paint(look.clouds, function()
  ---@param x number
  ---@param y number
  local function octaves(x, y)
    return noise(x / 44, y / 44) * 0.6 + noise(x / 19 + 40, y / 19) * 0.28 + noise(x / 8, y / 8 + 70) * 0.12
  end
  shade(function(x, y)
    local u, v = smoothstep(0, 256, x), smoothstep(0, 256, y)
    local upper = mix(octaves(x, y), octaves(x - 256, y), u)
    local level = mix(upper, mix(octaves(x, y - 256), octaves(x - 256, y - 256), u), v)
    level = level / sqrt((u * u + (1 - u) ^ 2) * (v * v + (1 - v) ^ 2))
    return 0.5 + 0.7 * level, max(0, 1 - abs(level) * 3) ^ 3, 0
  end)
end)

---A picture of a shiny ball. `color` gets the direction in which a point of it reflects.
---@param color fun(x: number, y: number, z: number): number, number, number
local function ball(color)
  local picture = canvas(256, 256)
  paint(picture, function()
    shade(function(column, row)
      local x, y = column / 127.5 - 1, row / 127.5 - 1
      local z = sqrt(max(0, 1 - x * x - y * y))
      return color(2 * z * x, 2 * z * y, 2 * z * z - 1)
    end)
  end)
  return picture
end

look.gold = ball(function(x, y, z)
  local sky = smoothstep(0.22, -0.1, y + 0.1 * sin(x * 5))
  local lamp = smoothstep(0.8, 0.93, -0.45 * x - 0.75 * y + 0.48 * z)
  local warm, rim = sky * (0.95 + 0.6 * y), smoothstep(0, -1, z) * 0.8 + (1 - sky) * y * y * 0.5
  return 0.08 + warm + lamp, 0.03 + warm * warm * 0.72 + lamp + rim * 0.7, 0.05 + warm ^ 4 * 0.4 + lamp + rim
end)
look.ice = ball(function(x, y, z)
  local gleam, glow = max(0, sin(x * 3.5 + y * 2 + 1)) ^ 6, 0.35 - 0.3 * y + 0.15 * z
  local violet, teal = glow * smoothstep(-0.3, 1, x), glow * smoothstep(1, -0.6, x)
  return 0.04 + violet * 0.55 + gleam * 0.5, 0.05 + teal * 0.6 + gleam * 0.8, 0.16 + glow * 1.1 + gleam * 0.7
end)

return look
