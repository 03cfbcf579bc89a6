-- Arrows that point down the tunnel.
local SPACING = 6

---@type Switcher
return function(j, p)
  return (floor(abs(j - 11.5)) + p) % SPACING == 0
end
