-- A feedback zoomer: each pixel takes the last frame's colour from a little nearer the middle.
local SPARKS = 6

---@param time number
function frame(time)
  local zoom, turn, ripple = 1 / param("zoom", 1.022, 0.95, 1.1), sin(time / 2) * 0.025, H / 500
  local c, s = cos(turn) * zoom, sin(turn) * zoom
  shade(function(px, py)
    local x, y = px - W / 2, py - H / 2
    local r, g, b = sample(screen,
      W / 2 + x * c - y * s + sin(y * 14 / H + time * 2) * ripple,
      H / 2 + x * s + y * c + sin(x * 14 / H - time * 3) * ripple)
    return r * 0.997 - 0.001, g * 0.985 - 0.001, b * 0.98 + r * 0.014 -- it cools as it goes
  end)
  for i = 1, SPARKS do
    local a, r = time * 1.7 + i * 2 * pi / SPARKS, H / 12 + sin(time * 2.3 + i * 2) * H / 24
    circ(W / 2 + sin(a) * r, H / 2 + cos(a) * r, H / 50, hsl(i / 14 + sin(time / 4) / 6 - 0.1, 1, 0.65))
  end
end
