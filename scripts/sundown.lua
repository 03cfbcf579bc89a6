-- A TIC-80 cart: a sunset in far more than 16 colours, since BDR sets the palette for each row.
local sin, floor, min, max = math.sin, math.floor, math.min, math.max
local PALETTE, ROW_BYTES, SCROLL = 0x3fc0, 120, 0x3ff9
local HORIZON = 88
local SKY, SUN, STAR, CLOUD, FAR_HILL, NEAR_HILL, GLINT, BIRD = 0, 1, 2, 3, 4, 5, 6, 7
local SKY_STOPS = { { 12, 8, 44 }, { 58, 22, 96 }, { 164, 44, 116 }, { 250, 104, 92 }, { 255, 196, 112 } }
local SUN_STOPS = { { 255, 255, 220 }, { 255, 255, 200 }, { 255, 246, 150 }, { 255, 196, 84 }, { 255, 96, 84 } }

local seconds = 0

---@param from number[]
---@param to number[]
---@param part number
local function mix(from, to, part)
  local mixed = {}
  for i = 1, 3 do mixed[i] = from[i] + (to[i] - from[i]) * part end
  return mixed
end

---@param stops number[][]
---@param part number
local function gradient(stops, part)
  local place = 1 + max(0, min(part, 0.999)) * (#stops - 1)
  return mix(stops[floor(place)], stops[floor(place) + 1], place % 1)
end

---@param x number
---@param scale number
local function ridge(x, scale)
  return (sin(x / 31) + sin(x / 13 + 2) / 2 + sin(x / 5.3) / 5 + sin(x / 2.1) / 14 + 1.3) * scale
end

local function draw_sky()
  cls(SKY)
  for i = 1, 70 do
    if sin(i * 7 + seconds * 2) > -0.7 then pix(i * i * 37.7 % 240, i * 19.3 % 46, STAR) end
  end
  circ(120, 62, 33 + min(fft(0, 6) * 2, 5), SUN)
  for i = 0, 6 do
    local down = i + seconds / 2 % 1
    rect(78, 56 + down * 5, 85, down / 2.2 + 0.6, SKY)
  end
  for i = 1, 14 do
    elli((i * 71 + seconds * (2 + i % 4)) % 340 - 50, 22 + i * 17 % 34, 14 + i * 7 % 22, i % 2, CLOUD)
  end
end

local function draw_land()
  for x = 0, 239 do
    -- The hills part in the middle, to leave the sun in view.
    local side = ((x - 120) / 120) ^ 2
    line(x, HORIZON - ridge(x + seconds * 3, 2 + 13 * side), x, HORIZON, FAR_HILL)
    line(x, HORIZON - ridge(x * 1.3 + seconds * 9 + 70, 9 * side), x, HORIZON, NEAR_HILL)
  end
  for i = 1, 5 do
    local x, y = (seconds * 14 + i * 11) % 320 - 40, 44 + math.abs(i - 3) * 3 + sin(seconds + i) * 2
    for wing = -3, 3, 6 do line(x, y, x + wing, y + sin(seconds * 7 + i) * 2.5, BIRD) end
  end
end

local function draw_sea()
  for y = HORIZON, 135 do
    local depth = y - HORIZON
    local mirrored = HORIZON - 1 - depth * 1.3 + sin(200 / (depth + 3) + seconds * 3) * depth / 12
    memcpy(y * ROW_BYTES, floor(mirrored) * ROW_BYTES, ROW_BYTES)
    local glint = sin(y * y + seconds * 2) * (3 + depth / 5)
    if glint > 2 then rect(120 + sin(y * 12.9) * (12 + depth * 1.5) - glint / 2, y, glint, 1, GLINT) end
  end
end

function TIC()
  seconds = time() / 1000
  draw_sky()
  draw_land()
  draw_sea()
end

---@param row integer
function BDR(row)
  local depth = max(0, row - 4 - HORIZON)
  local height = (min(row - 4, HORIZON) - depth * 1.3) / HORIZON
  local sky, sun = gradient(SKY_STOPS, height), gradient(SUN_STOPS, height)
  local colors = {
    [SKY] = sky,
    [SUN] = sun,
    [STAR] = mix({ 255, 255, 255 }, sky, min(1, max(0, height) * 1.8)),
    [CLOUD] = mix(sky, { 255, 170, 150 }, 0.3),
    [FAR_HILL] = mix(sky, { 70, 24, 96 }, 0.72),
    [NEAR_HILL] = { 30, 12, 58 },
    [GLINT] = { 255, 240, 200 },
    [BIRD] = { 30, 12, 58 },
  }
  for index = SKY, BIRD do
    local color = mix(colors[index], { 34, 10, 74 }, depth > 0 and 0.22 + depth / 130 or 0)
    for channel = 1, 3 do poke(PALETTE + index * 3 + channel - 1, color[channel]) end
  end
  poke(SCROLL, sin(300 / (depth + 4) - seconds * 4) * depth / 11)
end
