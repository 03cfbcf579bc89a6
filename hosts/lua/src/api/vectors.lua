-- The metatable of `vec2` and `vec3`. A vector is a list of floats.

---@type integer, integer, string
local FIRST_COLOR, END_OF_COLORS, NO_COLOR = ...

local error, getmetatable, setmetatable, type = error, getmetatable, setmetatable, type
local byte, format, number_type = string.byte, string.format, math.type
local PLACES = { x = 1, y = 2, z = 3, r = 1, g = 2, b = 3 }
local LETTER_PLACES = {}
for letter, place in pairs(PLACES) do LETTER_PLACES[byte(letter)] = place end

-- `getmetatable` gives this, and not a table that a script could change.
local SEAL = function() end
local Vector = { __metatable = SEAL, __name = "vector" }

---@param value any
local function name_of(value)
  if getmetatable(value) == SEAL then return "a vec" .. #value end
  return value == nil and "nil" or "a " .. type(value)
end

---@param number number
local function refuse_color(number)
  if number >= FIRST_COLOR and number < END_OF_COLORS and number_type(number) == "integer" then error(NO_COLOR, 3) end
end

---@param verb string
---@param apply fun(a: number, b: number): number
local function operator(verb, apply)
  ---@param a Vec|number
  ---@param b Vec|number
  return function(a, b)
    local result
    if type(b) == "number" then
      refuse_color(b)
      result = { apply(a[1], b), apply(a[2], b), a[3] and apply(a[3], b) }
    elseif type(a) == "number" then
      refuse_color(a)
      result = { apply(a, b[1]), apply(a, b[2]), b[3] and apply(a, b[3]) }
    elseif getmetatable(a) == getmetatable(b) and #a == #b then
      result = { apply(a[1], b[1]), apply(a[2], b[2]), a[3] and apply(a[3], b[3]) }
    else
      error(format("cannot %s %s and %s", verb, name_of(a), name_of(b)), 2)
    end
    return setmetatable(result, Vector)
  end
end

Vector.__add = operator("add", function(a, b) return a + b end)
Vector.__sub = operator("subtract", function(a, b) return a - b end)
Vector.__mul = operator("multiply", function(a, b) return a * b end)
Vector.__div = operator("divide", function(a, b) return a / b end)
Vector.__idiv = operator("divide", function(a, b) return a // b end)
Vector.__mod = operator("divide", function(a, b) return a % b end)
Vector.__pow = operator("take a power of", function(a, b) return a ^ b end)
Vector.__unm = operator("negate", function(a) return -a end)

---@param a Vec
---@param b any
function Vector.__eq(a, b)
  return getmetatable(a) == getmetatable(b) and a[1] == b[1] and a[2] == b[2] and a[3] == b[3]
end

---@param vector Vec
---@param key any
function Vector.__index(vector, key)
  if type(key) ~= "string" then return nil end
  local place = PLACES[key]
  if place and place <= #vector then return vector[place] end
  local parts = {}
  for index = 1, #key <= 3 and #key or 0 do parts[index] = vector[LETTER_PLACES[byte(key, index)]] or false end
  if not (parts[1] and parts[2]) or parts[3] == false then error(format("%s has no .%s", name_of(vector), key), 2) end
  return setmetatable(parts, Vector)
end

function Vector.__newindex()
  error("a vector cannot be changed: make a new one, as in p = vec3(abs(p.x), p.yz)", 2)
end

function Vector.__lt()
  error("vectors have no order: compare their parts, or their lengths", 2)
end
Vector.__le = Vector.__lt

---@param vector Vec
function Vector.__tostring(vector)
  if vector[3] then return format("vec3(%.14g, %.14g, %.14g)", vector[1], vector[2], vector[3]) end
  return format("vec2(%.14g, %.14g)", vector[1], vector[2])
end

return Vector
