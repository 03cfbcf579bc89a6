-- Random numbers: Lua's own, or the browser's.

-- Lua's generator is xoshiro256**. The last two words are room to work in.
local words
local function next_word()
  return native.act("object", [[(e=>(e[4]=e[1]*5n,e[4]=(e[4]<<7n|e[4]>>57n)*9n,e[5]=e[1]<<17n,e[2]^=e[0],e[3]^=e[1],
    e[1]^=e[2],e[0]^=e[3],e[2]^=e[5],e[3]=e[3]<<45n|e[3]>>19n,e[4]))(@1)]], words)
end

---@param first? number
---@param second? integer
function randomseed(first, second)
  words = native.pure("object", "BigUint64Array.from([@1,255,@2,0,0,0],BigInt)", floor(first or 0), second or 0)
  for _ = 1, 16 do next_word() end
end
if _HAS_LUA_RANDOM then randomseed() end

---@param most integer
local function up_to(most)
  local drawn
  repeat
    drawn = native.pure("integer", "Number(BigInt.asUintN(@1&&@2.toString(2).length,@3))", most, most, next_word())
  until drawn <= most
  return drawn
end

---@type fun(low?: integer, high?: integer): number
random = inline(function(low, high)
  if low == nil or not _HAS_LUA_RANDOM then
    local fraction = native.within(_HAS_LUA_RANDOM and native.pure("float", "Number(@1>>11n)/2**53", next_word())
      or native.act("float", "Math.random()"), 0, 1 - 2 ^ -53)
    if low == nil then return fraction end
    if high == nil then return floor(fraction * low) + 1 end
    return floor(fraction * (high - low + 1)) + low
  end
  if high == nil then return native.within(up_to(low - 1), 0, low - 1) + 1 end
  return native.within(up_to(high - low), 0, high - low) + low
end)
math.random = random
math.randomseed = randomseed
