-- A story in a kilobyte: `adit export tunnel-1k --js1k -o entry.js` makes it a JS1k entry.
local CHAPTER = 32 -- layers

---A square's radius at an angle.
---@param a number
local function square(a) return 1 / max(abs(cos(a)), abs(sin(a))) end

---The path that the tunnel winds along.
---@param p number
local function path(p) return sin(p / 9) * 2 end

---@param time number
function frame(time)
  tunnel {
    t = time * param("speed", 4, 0, 12),
    shape = {
      "corridor",
      function(_, p, _, a) return square(a + p / 8) end, -- it twists
      function(_, _, _, a) return square(a * 1.4 + 0.8) end, -- a circus tent
      "cave",
      function(j, p) return 1 + sin(j + p / 2) / 6 end, -- ribs
      function(_, p, _, a) return 1 + cos(a * 5 + p / 3) / 5 end, -- a turning star
      every = CHAPTER,
    },
    lights = {
      "railings",
      function(j) return j > 9 and j < 14 end, -- the ceiling
      "spiral",
      function(j, p) return (j + p) % 4 < 1 end,
      function(_, p, t) return ((p + t * 3) % 8 / 8) ^ 3 end, -- pulses
      every = CHAPTER / 2,
    },
    center = function(p, t) return path(p) - path(t), path(p * 0.7) - path(t * 0.7) end,
    roll = function(p, t) return sin(p / 19) / 3 + sin(t / 29) / 3 end,
    color = function(p) return hsl(0.74 + sin(p / 24) / 4, 1, 0.55 + sin(p / 8) / 5) end,
    opacity = 0.08,
    light_color = function(p) return hsl(0.35 + sin(p / 24) / 4, 1, 0.8) end,
    light_size = 1 / 25,
    gate = function(p) return p % 8 < 1 end,
    gate_color = function(p) return hsl(0.74 + sin(p / 24) / 4, 1, 0.8) end,
  }
end
