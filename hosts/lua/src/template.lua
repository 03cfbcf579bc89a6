-- A tunnel to make your own. `adit api` prints the reference, and `adit list` the names.

---@param time number
function frame(time)
  tunnel {
    t = time * param("speed", 4, 0, 20),
    shape = function(j, p) return 1 + sin(j + p / 2) / 6 end,
    lights = { "railings", "top", "spiral", every = 16 },
    color = function(p) return hsl(0.5 + p / 200, 1, 0.55) end,
    center = function(p, _, distance) return sin(p / 12) * distance / 4, 0 end,
    gate = function(p) return p % 8 == 0 end,
  }
end
