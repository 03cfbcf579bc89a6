-- A square of Frank Force's shattered tunnel: its x, y and size. `i` is its distance, and `k` the farthest.
local MIDDLE_Y, RADIUS, SIZE, SHATTER = 540, 100000, 30000, 9

---@type fun(i: integer, k: integer, t: number): number, number, number
return function(i, k, t)
  local along = i / k + t / 4
  local around, radius = k * along, RADIUS / i
  local x = k + sin(along) * i + sin(around) * radius
  local y = MIDDLE_Y + cos(along) * i + cos(around) * radius
  return x, y, SIZE / i * sin(along * SHATTER)
end
