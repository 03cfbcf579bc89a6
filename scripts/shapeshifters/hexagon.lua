-- Six flat walls, like a cell of a honeycomb.
local SIDE = pi / 3

---@type Shapeshifter
return function(_, _, _, a)
  return 0.95 / cos((a + SIDE / 2) % SIDE - SIDE / 2)
end
