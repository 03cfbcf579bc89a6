-- A tunnel whose lights follow the music. Give it --audio or --listen; in silence it keeps the beat.
local SIDES = 32

---The level at point j, with the bass on the floor and the treble on the ceiling.
---@param j integer
---@return number
local function band(j)
  local height = min(j, SIDES - 1 - j)
  if ffts(0, 1023) == 0 then return (1 - (beat() - height / 20) % 1) ^ 1.5 * (0.7 + sin(height + beat()) / 4) end
  local low = 2 ^ (height / 1.8)
  return min(ffts(low, low * 1.5) / low ^ 0.4, 1)
end

function frame()
  local kick = (1 - beat() % 1) ^ 4
  tunnel {
    t = beat() * param("speed", 1.5, 0, 6) + ffti(1, 6),
    sides = SIDES, arc = 2 * pi,
    shape = function(j) return 1 - band(j) * param("squeeze", 0.25, 0, 0.6) end,
    lights = function(j, p, t) return band(j) * (1.6 - (p - t) / 20) end,
    color = function(p) return hsl(0.72 + sin(p / 20) / 6, 1, 0.45 + kick / 6) end,
    light_color = function(p) return hsl(0.5 + p / 90, 1, 0.75) end,
    light_glow = 2,
    gate = function(p) return p % 6 == 0 end,
    center = function(p, _, distance) return sin(p / 11) * distance / 6, cos(p / 17) * distance / 12 end,
  }
end
