-- Spikes that point inwards, and wind along the tunnel.
local DEPTH = 0.3

---@type Shapeshifter
return function(j, p)
  return 1.2 - DEPTH * abs((j + p / 4) % 4 - 2)
end
