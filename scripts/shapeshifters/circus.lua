-- The circus entrance: a squeezed square, which makes a tent with five peaks.
local SQUEEZE = 1.43
local PEAK_ON_TOP = pi / 4

---@type Shapeshifter
return function(_, _, _, a)
  local squeezed = a * SQUEEZE + PEAK_ON_TOP
  return 1 / max(abs(cos(squeezed)), abs(sin(squeezed)))
end
