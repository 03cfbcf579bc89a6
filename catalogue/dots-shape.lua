-- The dots tunnel's SHAPE table: dot `k`'s offset from its ring's centre, at depth `d` and rotation `r`.
local FOCAL, NEAREST, DEPTH_STEP, STEPS = 90, 1, 0.15, 64

---@type fun(d: integer, r: integer, k: integer): integer, integer
return function(d, r, k)
  local radius = FOCAL / (NEAREST + d * DEPTH_STEP)
  local angle = 2 * pi * (4 * k + r) / STEPS
  return floor(radius * cos(angle) + 0.5), floor(radius * sin(angle) + 0.5)
end
