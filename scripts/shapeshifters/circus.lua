-- The circus entrance: a tent with five peaks.
local SQUEEZE = 1.43

---@type Shapeshifter
return function(_, _, _, a)
  return 1 / max(abs(cos(a * SQUEEZE)), abs(sin(a * SQUEEZE)))
end
