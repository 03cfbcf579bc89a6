-- A plasma: four waves are summed at every pixel, and the sum goes round a wheel of colours.

---@param time number
function frame(time)
  local scale = param("scale", 7, 1, 30) / H
  shade(function(px, py)
    local x, y = (px - W / 2) * scale, (py - H / 2) * scale
    local v = sin(x + time) + sin(y * 1.3 - time * 0.7) + sin((x + y) * 0.6 + time / 2)
      + sin(sqrt(x * x + y * y) * 1.5 - time * 1.4)
    return 0.55 + 0.45 * sin(v * 1.6), 0.35 + 0.35 * sin(v * 1.6 - 1.2), 0.55 + 0.35 * sin(v * 1.6 - 3.4)
  end)
end
