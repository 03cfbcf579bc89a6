-- Rings of muscle that swallow the viewer.
local DEPTH = 0.28

---@type Shapeshifter
return function(_, p, t)
  return 1 + DEPTH * sin(p * 0.7 + t * 0.6)
end
