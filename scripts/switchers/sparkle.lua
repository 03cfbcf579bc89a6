-- Each light twinkles in its own time.
local SHARPNESS = 6

---@type Switcher
return function(j, p, t)
  return max(sin(j * j * 1.7 + p * (j + 2.3) + t * 1.5), 0) ^ SHARPNESS
end
