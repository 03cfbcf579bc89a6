-- Whole rings that race ahead, each with a fading tail.
local SPACING, SPEED = 8, 3

---@type Switcher
return function(_, p, t)
  return ((p - t * SPEED) % SPACING / SPACING) ^ 4
end
