-- The native `rule30` switcher, in Lua: a ring of 24 cells, a generation to a layer, starting again every 32.
local CELLS, ALL = 24, 0xffffff

---@param cells integer
local function after_1(cells)
  local left, right = cells << 1 | cells >> CELLS - 1, cells >> 1 | cells << CELLS - 1
  return (left ~ (cells | right)) & ALL
end

---@param step fun(cells: integer): integer
local function twice(step)
  return function(cells) return step(step(cells)) end
end

local after_2 = twice(after_1)
local after_4 = twice(after_2)
local after_8 = twice(after_4)
local after_16 = twice(after_8)

---@type Switcher
return function(j, p)
  local cells = 1 << CELLS // 2
  if p & 1 > 0 then cells = after_1(cells) end
  if p & 2 > 0 then cells = after_2(cells) end
  if p & 4 > 0 then cells = after_4(cells) end
  if p & 8 > 0 then cells = after_8(cells) end
  if p & 16 > 0 then cells = after_16(cells) end
  return cells >> j & 1 == 1
end
