-- What `shade` traces in place of native functions, and around a script's own.

---@class Given
---@field noise fun(x: number, y?: number, z?: number): number
---@field pack fun(r: number, g: number, b: number, added: integer): integer
---@field sample fun(canvas: Canvas, x: number, y: number): integer
---@field channel fun(bytes: integer, shift: integer): number
---@field least fun(number: number): number
---@field single fun(number: number)
---@field is_vector fun(value: any): boolean
---@field parse fun(color: string): integer
---@field words table<string, function>
---@field palette fun(): Color[]?
---@field sweetie Color[]
---@field opaque integer
---@field for_each_part string
local given = ...
local pack, texel, channel, least, single = given.pack, given.sample, given.channel, given.least, given.single
local is_vector, parse, own_palette, words = given.is_vector, given.parse, given.palette, given.words
local noise_at, PALETTE, OPAQUE = given.noise, given.sweetie, given.opaque

local abs, ceil, exp, floor, max, min = math.abs, math.ceil, math.exp, math.floor, math.max, math.min
local byte, sub, error, type = string.byte, string.sub, error, type
local BINS = 1024
local MADE = OPAQUE >> 48 << 48
-- The compiler knows the range of a product, but not that of a shift to the left.
local ALPHA_UNIT = 1 << 24

---A name is an intrinsic's, and a function stands in.
---@type table<function, string|function>
local traced = {
  [pack] = "pack", [texel] = "sample", [channel] = "channel", [least] = "least", [single] = "single",
  [noise_at] = "noise", [is_vector] = "is_vector", [type] = "type", [error] = "error",
  [setmetatable] = "setmetatable", [getmetatable] = "getmetatable",
}
---These are called for real, if no argument depends on the pixel.
---@type table<function, boolean>
local pure = {}
---These work on each part of a vector.
---@type table<function, boolean>
local by_part = {}

for name in (given.for_each_part .. " mix clamp step smoothstep fract sign"):gmatch "%a+" do
  by_part[_G[name]] = true
end
for name in ("vec2 vec3 dot cross length normalize"):gmatch "%w+" do traced[_G[name]] = name end

for name, member in pairs(math) do
  if type(member) == "function" and not name:find "random" then pure[member] = true end
end
for name in ("abs acos asin atan ceil cos deg exp floor fmod log max min rad sin sqrt tan"):gmatch "%a+" do
  traced[math[name]], pure[math[name]] = name, nil
end
for _, member in ipairs {
  rgb, hsl, pal, _G.noise, fft, ffts, ffti, beat, track, param, key, keyp, mouse, parse, own_palette,
  next, pairs, tonumber, table.unpack, byte, string.len, sub,
} do pure[member] = true end
if _G.row then pure[_G.row] = true end

---@generic F: function
---@param body F
---@return F
local function for_real(body)
  pure[body] = true
  return body
end

---NaN counts as 0.
---@param part number
local function unit(part) return min(max(0.0, part), 1.0) end

---@param r number
---@param g number
---@param b number
---@param a? number
local function made(r, g, b, a)
  if a == nil then return pack(r, g, b, OPAQUE) end
  return pack(r, g, b, MADE + (1 << 40)) + (floor(unit(a) * 0xffff + 0.5) & 0xffff) * ALPHA_UNIT
end
traced[rgb] = made

-- The compiler traces only Lua, so this spells out adit-sdk's formula. A test holds the two together.
---@param h number
---@param s number
---@param l number
---@param a? number
traced[hsl] = function(h, s, l, a)
  h, l = max(0.0, h % 1) * 6, unit(l)
  local reach = unit(s) * min(l, 1 - l)
  ---@param ramp number
  local function part(ramp) return l + reach * min(max(ramp, -1.0), 1.0) end
  return made(part(abs(h - 3) * 2 - 3), part(3 - abs(h - 2) * 2), part(3 - abs(h - 4) * 2), a)
end

---@param index number
local function from_palette(index)
  local colors = own_palette() or PALETTE
  return colors[floor(index) % #colors + 1]
end
traced[pal] = from_palette

for _, name in ipairs { "mix", "clamp", "step", "smoothstep", "fract", "sign" } do
  traced[_G[name]], pure[_G[name]] = words[name], true
end

---@param x number|Vec
---@param y? number
---@param z? number
traced[_G.noise] = function(x, y, z)
  if is_vector(x) then x, y, z = x[1], x[2], x[3] end
  if z ~= nil then return noise_at(x, y, z) end
  if y ~= nil then return noise_at(x, y) end
  return noise_at(x)
end

---@param number number
local function is_made(number) return number > MADE and number < MADE + (1 << 42) end

---It must be sure for all pixels, since no column holds both colours and floats.
---@param value Color
local function is_color(value) return type(value) == "string" or least(value) > MADE and is_made(value) end

---@param color Color
local function as_made(color)
  if type(color) == "string" then return parse(color) end
  if is_color(color) then return color end
  if own_palette() then return is_made(color) and error() or from_palette(color) end
  return color >= 0 and color < 1 << 24 and OPAQUE + floor(color) or error()
end

---It spells out `mixed` of colors.rs. A test holds the two together.
---@param from integer
---@param to integer
---@param t number
local function mixed(from, to, t)
  local from_alpha, to_alpha = from >> 24 & 0xffff, to >> 24 & 0xffff
  local alpha, share = words.mix(from_alpha, to_alpha, t), t
  local high_bits = (from | to) >> 24 & 0x10000
  if from_alpha == to_alpha then
    high_bits = high_bits | from_alpha
  else
    high_bits = high_bits | floor(alpha + 0.5) & 0xffff
    if alpha > 0 then share = to_alpha * t / alpha end
  end
  ---@param shift integer
  local function part(shift) return words.mix(from >> shift & 0xff, to >> shift & 0xff, share) * (1 / 255) end
  -- Alpha and its flag are never both 0, so the sum is surely above MADE.
  return pack(part(16), part(8), part(0), MADE + ALPHA_UNIT) + (high_bits - 1 & 0x1ffff) * ALPHA_UNIT
end

---@param a Color
---@param b Color
---@param t number
traced[_G.mix] = function(a, b, t)
  if is_color(a) or is_color(b) then return mixed(as_made(a), as_made(b), unit(t)) end
  if is_made(a) or is_made(b) then error() end
  return words.mix(a, b, t)
end

---@param canvas Canvas
---@param x number
---@param y number
traced[sample] = function(canvas, x, y)
  local bytes = texel(canvas, x, y)
  return channel(bytes, 0), channel(bytes, 8), channel(bytes, 16), channel(bytes, 24)
end

for _, read in ipairs { fft, ffts, ffti } do
  local bins = for_real(function()
    local levels, sums = {}, { [0] = 0.0 }
    for bin = 0, BINS - 1 do
      levels[bin] = read(bin)
      sums[bin + 1] = sums[bin] + levels[bin]
    end
    return levels, sums
  end)
  ---@param bin number
  ---@param last? number
  traced[read] = function(bin, last)
    local levels, sums = bins()
    if not last then return levels[floor(bin)] or 0.0 end
    return max(sums[min(max(floor(max(last, bin)) + 1, 0), BINS)] - sums[min(max(floor(bin), 0), BINS)], 0.0)
  end
end

for _, read in ipairs { byte, sub } do
  ---@param text string
  local each = for_real(function(text)
    local all = {}
    for index = 1, #text do all[index], all[-index] = read(text, index, index), read(text, -index, -index) end
    return all
  end)
  local several = for_real(function(...) return read(...) end)
  ---@param text string
  ---@param first? integer
  ---@param last? integer
  traced[read] = function(text, first, last)
    if read == byte and not last then return each(text)[first and first | 0 or 1] end
    if read == sub and first == last then return each(text)[first | 0] or "" end
    return several(text, first, last)
  end
end

---@param list any[]
---@param index integer
local function following(list, index)
  local item = list[index + 1]
  if item ~= nil then return index + 1, item end
end
---@param list any[]
traced[ipairs] = function(list) return following, list, 0 end

---@param list any[]
---@param first? integer
---@param last? integer
local function unpacked(list, first, last)
  first, last = first or 1, last or #list
  if first <= last then return list[first], unpacked(list, first + 1, last) end
end
traced[table.unpack] = unpacked

for name, body in pairs {
  pow = function(x, y) return x ^ y end,
  cosh = function(x) return (exp(x) + exp(-x)) / 2 end,
  sinh = function(x) return (exp(x) - exp(-x)) / 2 end,
  tanh = function(x) return 1 - 2 / (exp(2.0 * x) + 1) end,
} do traced[math[name]] = body end

---@param number number
traced[math.modf] = function(number)
  local whole = number < 0 and ceil(number) or floor(number)
  return whole, number + 0.0 - whole
end

---@param number number
traced[math.tointeger] = function(number) return number // 1 == number and floor(number) or nil end

---@param holds any
traced[assert] = function(holds, second, third, fourth) return holds or error(), second, third, fourth end

---Gives `0xRRGGBB` in the low bits.
---@param shader Shader
---@param x integer
---@param y integer
local function pixel(shader, x, y)
  local color, g, b = shader(x, y)
  if g ~= nil then return pack(color, g, b, 0) end
  if is_vector(color) then return pack(color[1], color[2], color[3], 0) end
  if type(color) == "string" then return parse(color) end
  if is_made(color) then return color end
  if own_palette() then return from_palette(color) end
  single(color)
  return color >= 0 and color < 1 << 24 and floor(color) or error()
end

---It spells out the engine's `Grid`. A test holds the two together.
---@param shader Shader
---@param corners integer[]
---@param gap number
---@return Shader
local function on_grid(shader, corners, gap)
  return function(column, row)
    return shader(min(corners[1] + floor(column * gap), corners[3]), min(corners[2] + floor(row * gap), corners[4]))
  end
end

return { pixel = pixel, on_grid = on_grid, traced = traced, pure = pure, by_part = by_part }
