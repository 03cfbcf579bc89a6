-- A pointed arch, like the nave of a cathedral.
local OFFSET, RADIUS = 0.9, 1.7

---@type Shapeshifter
return function(_, _, _, a)
  -- Each wall is part of a circle whose middle lies across the nave.
  local across = OFFSET * abs(sin(a))
  return sqrt(RADIUS ^ 2 - OFFSET ^ 2 + across ^ 2) - across
end
