-- A beam that swings from wall to wall.
local SWING, WIDTH = 1.9, 0.45

---@type Switcher
return function(_, p, t, a)
  return max(1 - abs(a - SWING * sin(p / 4 + t / 2)) / WIDTH, 0)
end
