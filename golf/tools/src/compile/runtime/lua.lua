-- Lua's own functions and libraries.

---@type fun(value: any): string
type = inline(function(value) return native.type(value) end)
---@type fun(value: any): string
tostring = inline(function(value) return native.tostring(value) end)
---@type fun(value: any, second: any, third: any): any, any, any
assert = inline(function(value, second, third) return value, second, third end)
---@type fun()
error = inline(function() native.act("nil", "null.error()") end)
---@type fun(...: any)
print = inline(function(...)
  if _PRINTS then native.act("nil", "console.log(@1)", { ... }) end
end)

---@type fun(value: any, base?: integer): number?
tonumber = inline(function(value, base)
  if type(value) == "number" then return value end
  if type(value) ~= "string" then return nil end
  local number = base and native.pure("integer", "parseInt(@1,@2)", value, base)
    or native.pure("number", "+(@1.trim()||NaN)", value)
  return native.pure("boolean", "isFinite(@1)", number) and number or nil
end)

-- A `for` needs neither of the next two, unless it gets them under another name.
---@type fun(list: table): function, table, integer
ipairs = inline(function(list)
  return function(_, index)
    if list[index + 1] ~= nil then return index + 1, list[index + 1] end
  end, list, 0
end)

---@type fun(entries: table): function
pairs = inline(function(entries)
  local keys, index = {}, 0
  for key in pairs(entries) do keys[#keys + 1] = key end
  return function()
    repeat index = index + 1 until keys[index] == nil or entries[keys[index]] ~= nil
    if keys[index] ~= nil then return keys[index], entries[keys[index]] end
  end
end)

pi, huge = 3.141592653589793, 1 / 0
---@alias OfOneNumber fun(x: number): number
abs = inline(function(x) return native.operator("abs", x) end) ---@type OfOneNumber
floor = inline(function(x) return native.operator("floor", x) end) ---@type OfOneNumber
ceil = inline(function(x) return native.operator("ceil", x) end) ---@type OfOneNumber
sqrt = inline(function(x) return native.operator("sqrt", x) end) ---@type OfOneNumber
exp = inline(function(x) return native.operator("exp", x) end) ---@type OfOneNumber
log10 = inline(function(x) return native.operator("log10", x) end) ---@type OfOneNumber
sin = inline(function(x) return native.operator("sin", x) end) ---@type OfOneNumber
cos = inline(function(x) return native.operator("cos", x) end) ---@type OfOneNumber
tan = inline(function(x) return native.operator("tan", x) end) ---@type OfOneNumber
asin = inline(function(x) return native.operator("asin", x) end) ---@type OfOneNumber
acos = inline(function(x) return native.operator("acos", x) end) ---@type OfOneNumber
sinh = inline(function(x) return native.operator("sinh", x) end) ---@type OfOneNumber
cosh = inline(function(x) return native.operator("cosh", x) end) ---@type OfOneNumber
tanh = inline(function(x) return native.operator("tanh", x) end) ---@type OfOneNumber
deg = inline(function(x) return x * (180 / pi) end) ---@type OfOneNumber
rad = inline(function(x) return x * (pi / 180) end) ---@type OfOneNumber

---@alias OfNumbers fun(...: number): number
pow = inline(function(x, y) return x ^ y end) ---@type OfNumbers
fmod = inline(function(x, y) return native.operator("fmod", x, y) end) ---@type OfNumbers
min = inline(function(x, y, ...) return native.operator("min", x, y, ...) end) ---@type OfNumbers
max = inline(function(x, y, ...) return native.operator("max", x, y, ...) end) ---@type OfNumbers

---@type OfNumbers
atan = inline(function(y, x)
  if native.surely(x == nil) then return native.operator("atan", y) end
  return native.operator("atan2", y, x or 1)
end)
atan2 = atan

---@type OfNumbers
log = inline(function(x, base)
  if base == nil then return native.operator("log", x) end
  if base == 2 then return native.pure("float", "Math.log2(@1)", x) end
  if base == 10 then return log10(x) end
  return native.operator("log", x) / native.operator("log", base)
end)

---@type fun(x: number): number, number
modf = inline(function(x)
  local whole = (x < 0 and ceil(x) or floor(x)) + 0.0
  return whole, x - whole
end)

---@type fun(x: any): integer?
tointeger = inline(function(x) return type(x) == "number" and x == floor(x) and floor(x) or nil end)

---@type fun(text: string, index: integer): integer
local from_start = inline(function(text, index) return index < 0 and #text + index + 1 or index end)

string = {}
---@type fun(text: string): integer
string.len = inline(function(text) return #tostring(text) end)
---@type fun(format: string, ...: any): string
string.format = inline(function(format, ...) return native.format(format, ...) end)

---@type fun(text: string, first: integer, last?: integer): string
string.sub = inline(function(text, first, last)
  text = tostring(text)
  local skipped = first > 0 and first - 1 or first
  if last == nil then return native.pure("string", "@1.slice(@2)", text, skipped) end
  return native.pure("string", "@1.slice(@2,@3)", text, skipped, last >= 0 and last or max(0, #text + last + 1))
end)

---@type fun(text: string, index?: integer, last?: integer): integer?
string.byte = inline(function(text, index, last)
  if last then native.refuse("string.byte can give only one byte here: call it in a loop") end
  local place = from_start(text, index or 1) - 1
  return native.within(native.pure("integer?", "@1.codePointAt(@2)", text, place), 0, 255)
end)

---@type fun(...: integer): string
string.char = inline(function(...) return native.pure("string", "String.fromCharCode(...@1)", { ... }) end)

---@type fun(text: string, count: integer, between?: string): string
string.rep = inline(function(text, count, between)
  if not between then return native.pure("string", "@1.repeat(@2)", tostring(text), count > 0 and count or 0) end
  return native.pure("string", "Array(@1).fill(@2).join(@3)", count > 0 and count or 0, text, between)
end)

---@alias OfText fun(text: string): string
---@type OfText
string.reverse = inline(function(text) return native.pure("string", "[...@1].reverse().join('')", text) end)

---@type OfText
string.upper = inline(function(text)
  return _HAS_BYTES and native.pure("string", "@1.replace(/[a-z]/g,e=>e.toUpperCase())", text)
    or native.pure("string", "@1.toUpperCase()", text)
end)

---@type OfText
string.lower = inline(function(text)
  return _HAS_BYTES and native.pure("string", "@1.replace(/[A-Z]/g,e=>e.toLowerCase())", text)
    or native.pure("string", "@1.toLowerCase()", text)
end)

table = {}

---@type fun(list: table, place: any, value?: any)
table.insert = inline(function(list, place, value)
  if value == nil then list[#list + 1] = place else native.insert(list, place - 1, value) end
end)

---@type fun(list: table, place?: integer): any
table.remove = inline(function(list, place) return native.remove(list, (place or #list) - 1) end)

---@type fun(list: table, between?: string, first?: integer, last?: integer): string
table.concat = inline(function(list, between, first, last)
  local text = ""
  for index = first or 1, last or #list do
    text = text .. (index > (first or 1) and between or "") .. list[index]
  end
  return text
end)

---@type fun(list: table, first?: integer, last?: integer): ...
table.unpack = inline(function(list, first, last)
  if first or last or #list > 8 then
    native.refuse("table.unpack needs a whole list that never grows, of at most 8 values: write list[1], list[2]")
  end
  return list[1], list[2], list[3], list[4], list[5], list[6], list[7], list[8]
end)

-- Shell's sort.
---@type fun(list: table, comes_first?: fun(a: any, b: any): boolean)
table.sort = inline(function(list, comes_first)
  local gap = #list
  while gap > 1 do
    gap = gap // 3 + 1
    for index = gap + 1, #list do
      local value, place = list[index], index
      while place > gap and (comes_first or function(a, b) return a < b end)(value, list[place - gap]) do
        list[place] = list[place - gap]
        place = place - gap
      end
      list[place] = value
    end
  end
end)

math = {
  abs = abs, acos = acos, asin = asin, atan = atan, atan2 = atan2, ceil = ceil, cos = cos, cosh = cosh, deg = deg,
  exp = exp, floor = floor, fmod = fmod, huge = huge, log = log, log10 = log10, max = max, min = min, modf = modf,
  pi = pi, pow = pow, rad = rad, sin = sin, sinh = sinh, sqrt = sqrt, tan = tan, tanh = tanh, tointeger = tointeger,
}
