-- Petals that turn as the viewer moves.
local PETALS, DEPTH = 5, 0.2

---@type Shapeshifter
return function(_, p, t, a)
  return 1 + DEPTH * cos(PETALS * a + p / 4 - t / 2)
end
