-- The dots tunnel's CENTER table: a ring's centre, at level of depth `q` and phase `h`.
local MIDDLE_X, MIDDLE_Y, SWING_X, SWING_Y, LEVELS, STEPS = 160, 100, 72, 50, 15, 64

---@type fun(q: integer, h: integer): integer, integer
return function(q, h)
  local angle = 2 * pi * h / STEPS
  local x = SWING_X * q / LEVELS * sin(angle)
  local y = SWING_Y * q / LEVELS * sin(2 * angle + 0.7)
  return MIDDLE_X + floor(x + 0.5), MIDDLE_Y + floor(y + 0.5)
end
