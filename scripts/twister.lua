-- A TIC-80 cart: a twister over a rotozoomer, to a tune that is poked straight into the sound registers.
local sin, cos, floor, pi = math.sin, math.cos, math.floor, math.pi
local PALETTE, TILES, REGISTERS = 0x3fc0, 0x4000, 0xff9c
local TICKS_IN_STEP = 7
local ROOTS, THIRDS = { 0, -4, 3, -2 }, { 3, 4, 4, 4 }
local DITHER = { 0, 0.5, 0.75, 0.25 }
local SCROLL_TEXT = "ADIT SENDS GREETINGS TO ALL WHO CODE IN FRONT OF A CROWD"

local ticks = 0

---@param gammas number[]
---@param brightest number[]
local function set_ramp(gammas, brightest)
  for index = 0, 15 do
    for channel = 1, 3 do
      poke(PALETTE + index * 3 + channel - 1, 255 * brightest[channel] * (index / 15) ^ gammas[channel])
    end
  end
end

function BOOT()
  for y = 0, 255 do
    for x = 0, 127 do
      local tile = y // 8 * 16 + x // 8
      local ring = math.max(math.abs(x % 64 - 31.5), math.abs(y % 64 - 31.5)) // 4
      poke4(TILES * 2 + tile * 64 + y % 8 * 8 + x % 8, 1 + ring + (x // 64 + y // 64) % 2 * 3)
    end
  end
  vbank(1)
  set_ramp({ 0.55, 1.3, 3.2 }, { 1, 0.97, 0.85 })
end

-- A wave that is all zeros is noise.
---@param channel integer
---@param hertz number
---@param volume number
---@param duty integer
local function play(channel, hertz, volume, duty)
  local register = REGISTERS + channel * 18
  poke(register, hertz % 256)
  poke(register + 1, hertz // 256 + floor(math.max(volume, 0)) * 16)
  memset(register + 2, 0xff, duty)
end

local function play_tune()
  local step, age = ticks // TICKS_IN_STEP, ticks % TICKS_IN_STEP
  local bar = step // 16 % 4 + 1
  local root = 55 * 2 ^ (ROOTS[bar] / 12)
  local chord = { 0, THIRDS[bar], 7, 12 }
  play(0, root * (step % 4 == 2 and 2 or 1), 10 - age, 8)
  play(1, root * 8 * 2 ^ (chord[step * 3 % 7 % 4 + 1] / 12), 7 - age / 2, 3 + step // 8 % 4)
  play(2, 150 / (1 + age / 2), step % 4 == 0 and 14 - age or 0, 8)
  play(3, step % 8 == 4 and 900 or 4000, step % 8 == 4 and 10 - age or step % 2 * (4 - age), 0)
end

---@param seconds number
local function draw_backdrop(seconds)
  local pulse = 1 - ticks / (4 * TICKS_IN_STEP) % 1
  set_ramp({ 2.2, 1.5 + sin(seconds / 3) / 2, 0.9 }, { 0.6, 0.8, 0.7 + pulse * 0.3 })
  local zoom, angle = 1.3 + sin(seconds / 2) * 0.6, seconds / 3
  local u, v, drift = cos(angle) * zoom, sin(angle) * zoom, seconds * 20
  local function texel(x, y) return (x * u - y * v + drift), (x * v + y * u) end
  local u1, v1 = texel(-120, -68)
  local u2, v2 = texel(360, -68)
  local u3, v3 = texel(-120, 204)
  ttri(0, 0, 480, 0, 0, 272, u1, v1, u2, v2, u3, v3)
end

---@param seconds number
local function draw_twister(seconds)
  for y = 0, 135 do
    local twist = seconds * 1.5 + sin(seconds * 0.9 + y / 70) * 2.6
    local middle, radius = 120 + sin(y / 45 + seconds) * 16, 38 + sin(y / 19 - seconds * 3) * 5
    for side = 0, 3 do
      local angle = twist + side * pi / 2
      local left, right = middle + sin(angle) * radius, middle + sin(angle + pi / 2) * radius
      local light = 2 + 11 * math.max(0, cos(angle + pi / 4 + 0.35)) ^ 2
      for x = floor(left), right - 1 do
        local across = (x - left) / (right - left)
        local is_edge = across < 0.1 or across > 0.9 or y % 24 < 2
        pix(x, y, light + DITHER[x % 2 + y % 2 * 2 + 1] + (is_edge and 2 or -side % 2 - 1))
      end
    end
  end
end

---@param seconds number
local function draw_scroller(seconds)
  for index = 1, #SCROLL_TEXT do
    local x = 240 + index * 13 - ticks % (#SCROLL_TEXT * 13 + 260)
    local y, letter = 112 + sin(x / 30 + seconds * 3) * 6, SCROLL_TEXT:sub(index, index)
    for outline = 0, 8 do print(letter, x + outline % 3 - 1, y + outline // 3, 1, true, 2) end
    print(letter, x, y, 15, true, 2)
  end
end

function TIC()
  local seconds = ticks / 60
  play_tune()
  vbank(0)
  draw_backdrop(seconds)
  vbank(1)
  cls(0)
  draw_twister(seconds)
  draw_scroller(seconds)
  ticks = ticks + 1
end
