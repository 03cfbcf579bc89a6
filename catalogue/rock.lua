-- The native `rock` shapeshifter, in Lua. Its hash needs 64-bit integers, so its golfed twin is Lua too.
local GOLDEN = 0x9e3779b97f4a7c15

---@param bits integer
local function stir(bits)
  return (bits ~ bits >> 29) * GOLDEN
end

---@type fun(column: integer, row: integer): number
local function corner(column, row)
  return stir(stir(stir(column ~ GOLDEN) + row)) / maxinteger
end

---@type fun(at: number, value: fun(cell: integer): number): number
local function between(at, value)
  local cell, part = floor(at), at - floor(at)
  return value(cell) + (value(cell + 1) - value(cell)) * part * part * (3 - 2 * part)
end

---@type Shapeshifter
return function(_, p, _, a)
  ---@type fun(fineness: integer, offset: integer): number
  local function octave(fineness, offset)
    local x, y = a / 1.1 * fineness, p / 5 * fineness + offset
    return between(y, function(row) return between(x, function(column) return corner(column, row) end) end) / fineness
  end
  return 1.05 + 0.3 * (octave(1, 0) + octave(2, 100) + octave(4, 200))
end
