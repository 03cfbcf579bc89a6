-- The small words but `mix`, which also takes colours. The formula crate spells them.

clamp = inline(function(x, low, high) return min(max(x, low), high) end) ---@type OfNumbers
fract = inline(function(x) return x % 1 end) ---@type OfNumbers
step, sign, smoothstep = _words.step, _words.sign, _words.smoothstep

---@type OfNumbers
noise = inline(function(x, y, z)
  return native.within(z and _words.noise3(x, y, z) or y and _words.noise2(x, y) or _words.noise1(x), -1, 1)
end)
