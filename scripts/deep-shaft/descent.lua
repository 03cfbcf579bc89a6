-- The layered tunnel at full speed. Its walls change with the chords, and the kick drum throws rings down it.
local look, score = require "deep-shaft.look", require "deep-shaft.score"

local LAYERS_A_BEAT, RADIUS = 4, 2.3
local LAYERS_A_PART = 8 * LAYERS_A_BEAT

---@param a number
---@param corners integer
local function polygon(a, corners) return 1 / cos(a % (2 * pi / corners) - pi / corners) end

---@type { hue: number, twist: number, shape: Shapeshifter }[]
local PARTS = {
  { hue = 0.07, twist = 0.05, shape = function(_, _, _, a) return polygon(a, 4) * 0.9 end },
  { hue = 0.52, twist = -0.09, shape = function(j) return j % 4 == 0 and 1.5 or j % 2 == 0 and 0.8 or 1 end },
  { hue = 0.9, twist = 0.13, shape = function(_, _, _, a) return polygon(a, 3) * 0.75 end },
  { hue = 0.62, twist = 0, shape = function(j, p) return 1.1 + 0.45 * noise(j * 1.7, p * 0.6) end },
}

---@param p integer
local function part(p) return PARTS[min(p // LAYERS_A_PART + 1, #PARTS)] end

---@param t number
local function path(t) return 2.8 * sin(t * 0.09) + 0.9 * sin(t * 0.21), 2 * cos(t * 0.07) end

---@param time number
local function draw_gauge(time)
  local depth = time * 96 + time * time * 9
  for mark = floor(depth / 20) - 9, floor(depth / 20) + 9 do
    local y = (mark * 20 - depth) * 2
    rect(-790, y, mark % 5 == 0 and 40 or 18, 3, rgb(1, 1, 1, 0.7 * smoothstep(360, 100, abs(y))))
  end
  tri(-742, 1, -722, -11, -722, 13, "white")
  text(("%04d m"):format(floor(depth)), -708, -24, "white", 44, "left", look.font)
end

---@param time number
return function(time)
  local beats, pulse = time / score.BEAT, score.pulse()
  local t = (beats + 0.35 * (1 - exp(-6 * fract(beats)) - fract(beats))) * LAYERS_A_BEAT
  local x, y = path(t)
  local ring = fract(beats) * 26
  transform({ x = W / 2, y = H / 2, angle = 0.5 * sin(t * 0.045), scale = 1 + pulse * 0.05 }, function()
    transform({ x = -W / 2, y = -H / 2 }, function()
      tunnel {
        t = t, layers = 30, arc = 2 * pi, background = 0x020208,
        shape = function(j, p, _, a) return part(p).shape(j, p, t, a) * RADIUS end,
        center = function(p)
          local across, down = path(p)
          return across - x, down - y
        end,
        roll = function(p) return p * part(p).twist end,
        color = function(p, _, distance) return hsl(part(p).hue + (distance - 8) * 0.011, 1, 0.5 + distance / 110) end,
        opacity = function(_, _, distance) return (0.02 + distance * 0.0042) * (1 + 0.4 * pulse) end,
        gate = function(p, _, distance) return max(p % 4 == 0 and 1 or 0.3, 1.4 - abs(distance - ring) / 2) end,
        gate_color = function(p) return hsl(part(p).hue, 1, p % 4 == 0 and 0.8 or 0.6) end,
        gate_width = function(p) return p % 4 == 0 and 0.05 or 0.022 end,
        lights = function(j, p) return p % 2 == 0 and (j + p // 2) % 4 == 0 and 0.5 + fft(j * 3, j * 3 + 2) end,
        light_size = 0.085, light_color = 0xfff0e0,
      }
    end)
  end)
  look.centered(function() draw_gauge(time) end)
  look.flash(time)
end
