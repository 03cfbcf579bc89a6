-- The small words. Formulas expand this text, and `shade` traces all but noise. adit-sdk does the same operations in
-- the same order, and a test holds the two together.

local max, min, sqrt = math.max, math.min, math.sqrt

---@param a number
---@param b number
---@param t number
local function mix(a, b, t) return a * (1.0 - t) + b * t end

---@param x number
---@param low number
---@param high number
local function clamp(x, low, high) return min(max(x, low), high) end

---@param edge number
---@param x number
local function step(edge, x) return x < edge and 0 or 1 end

---@param from number
---@param to number
---@param x number
local function smoothstep(from, to, x)
  -- In this order, `max` makes 0 of the NaN that equal edges can give.
  local t = min(max(0.0, (x - from) / (to - from)), 1.0)
  return t * t * (3 - 2 * t)
end

---@param x number
local function fract(x) return x % 1 end

---@param x number
local function sign(x) return x > 0 and 1 or x < 0 and -1 or 0 end

-- Noise follows Ken Perlin's simplex noise: each corner of the cell around a point adds a random slope, which fades
-- with distance. A corner adds a random height too, or the noise would be 0 at every corner and show its grid.
-- It needs no table, no sine and no 64-bit integer, so it gives the same bits on every machine, and in JavaScript.

-- No small multiples of these add up to a whole number, so no two corners in sight share a hash.
local KEY_I, KEY_J, KEY_K = 0.754877666247, 0.569840290998, 0.414213562373

---From 0 to 1.
---@param key number
local function hash(key)
  -- With this offset the origin has almost no height, so octaves do not pile up there.
  local first = key % 1 + 2.9
  local second = first * first * 7919 % 1 + 9
  return second * second * 7919 % 1
end

---Another random number from a hash's later digits, from -0.5 to 0.5.
---@param hashed number
---@param factor integer
local function digits(hashed, factor) return hashed * factor % 1 - 0.5 end

---Bends any number smoothly into -1 to 1.
---@param sum number
local function limited(sum) return sum / sqrt(1 + sum * sum) end

---@param i number
---@param x number
local function corner1(i, x)
  local hashed, fade = hash(i * KEY_I), 1 - x * x
  return fade * fade * ((hashed - 0.5) * x + digits(hashed, 97) / 2)
end

---@param x number
local function noise1(x)
  local i = x // 1
  return limited(3 * (corner1(i, x - i) + corner1(i + 1, x - i - 1)))
end

---@param i number
---@param j number
---@param x number
---@param y number
local function corner2(i, j, x, y)
  local hashed, fade = hash(i * KEY_I + j * KEY_J), max(0.0, 0.5 - x * x - y * y)
  return fade * fade * ((hashed - 0.5) * x + digits(hashed, 97) * y + digits(hashed, 7919) / 4)
end

---@param x number
---@param y number
local function noise2(x, y)
  -- Skewed, the grid of triangles is one of squares.
  local skew = (x + y) * 0.2562
  local a, b = x * 0.7 + skew, y * 0.7 + skew
  local i, j = a // 1, b // 1
  local u, v = a - i, b - j
  local unskew = (u + v) * 0.2113
  local dx, dy = u - unskew, v - unskew
  local di = step(v, u)
  return limited(20 * (corner2(i, j, dx, dy)
    + corner2(i + di, j + 1 - di, dx - di + 0.2113, dy + di - 0.7887)
    + corner2(i + 1, j + 1, dx - 0.5774, dy - 0.5774)))
end

---@param i number
---@param j number
---@param k number
---@param x number
---@param y number
---@param z number
local function corner3(i, j, k, x, y, z)
  local hashed, fade = hash(i * KEY_I + j * KEY_J + k * KEY_K), max(0.0, 0.5 - x * x - y * y - z * z)
  local slope = (hashed - 0.5) * x + digits(hashed, 97) * y + digits(hashed, 7919) * z
  return fade * fade * (slope + digits(hashed, 611953) / 4)
end

---@param x number
---@param y number
---@param z number
local function noise3(x, y, z)
  -- This skew also turns z onto the grid's diagonal, so that a picture with the time as z has no stripes.
  local rise = z * 0.8083
  local skew = rise - (x + y) * 0.1479
  local a, b, c = x * 0.7 + skew, y * 0.7 + skew, rise - (x + y) * 0.4041
  local i, j, k = a // 1, b // 1, c // 1
  local u, v, w = a - i, b - j, c - k
  local unskew = (u + v + w) / 6
  local dx, dy, dz = u - unskew, v - unskew, w - unskew
  ---@param di integer
  ---@param dj integer
  ---@param dk integer
  ---@param skewed number
  local function corner(di, dj, dk, skewed)
    return corner3(i + di, j + dj, k + dk, dx - di + skewed, dy - dj + skewed, dz - dk + skewed)
  end
  -- The way to the far corner goes along the largest of u, v and w first.
  local uv, vw, uw = step(v, u), step(w, v), step(w, u)
  return limited(22 * (corner3(i, j, k, dx, dy, dz)
    + corner(uv * uw, (1 - uv) * vw, (1 - vw) * (1 - uw), 1 / 6)
    + corner(max(uv, uw), max(1 - uv, vw), 1 - vw * uw, 1 / 3)
    + corner3(i + 1, j + 1, k + 1, dx - 0.5, dy - 0.5, dz - 0.5)))
end

return {
  mix = mix, clamp = clamp, step = step, smoothstep = smoothstep, fract = fract, sign = sign,
  noise1 = noise1, noise2 = noise2, noise3 = noise3,
}
