-- A square that turns a little with each layer.
local TURN = 1 / 8

---@type Shapeshifter
return function(_, p, _, a)
  local turned = a + p * TURN
  return 1 / max(abs(cos(turned)), abs(sin(turned)))
end
