-- A square of the shattered tunnel as it was first posted, where the curve turns another way.
---@type fun(i: integer, k: integer, t: number): number, number, number
return function(i, k, t)
  local along = i / k + t / 4
  local curve_x, curve_y = i * cos(along), i * sin(along)
  local wall_x, wall_y = sin(k * along) * (100000 / i), cos(k * along) * (100000 / i)
  return k - curve_x + wall_x, 540 + wall_y - curve_y, 30000 / i * sin(along * 9)
end
