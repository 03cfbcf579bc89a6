-- A glowing wireframe tunnel over hills and turns. The mouse looks around.
local LOOK_ACROSS, LOOK_DOWN, LOOK_RATE = 0.55, 0.38, 8

---@type Curve
local function line(s)
  local hills = param("hills", 260, 0, 900) * sin(2 * pi * s / param("hill_length", 5900, 2000, 20000))
  local turns = param("turns", 420, 0, 900) * sin(2 * pi * s / param("turn_length", 8300, 2000, 20000))
  return turns, hills, s
end

function frame(time, dt)
  state.s = travel(line, state.s or 0, param("speed", 420, 0, 2000) * (state.s and dt or time))

  local x, y = mouse()
  local eased = 1 - exp(-LOOK_RATE * dt)
  local yaw, pitch = state.yaw or 0, state.pitch or 0
  state.yaw = yaw + (LOOK_ACROSS * (2 * x / W - 1) - yaw) * eased
  state.pitch = pitch + (LOOK_DOWN * (2 * y / H - 1) - pitch) * eased

  local rings, spacing = param("rings", 50, 2, 200), param("spacing", 120, 30, 500)
  local eye = pose { from = along(line, state.s), yaw = state.yaw, pitch = state.pitch }
  space({ pose = eye, near = 30, fog = rings * spacing }, function()
    tube {
      line = line, s = state.s, rings = rings, spacing = spacing,
      radius = param("radius", 240, 60, 600),
      sides = param("sides", 12, 3, 48),
      spin = time * param("spin", 0.22, -2, 2),
      twist = param("twist", 0, -2, 2) / 1000,
      ring = function(p) return hsl(0.66 + sin(p / 14) / 5, 1, 0.62) end,
      rail = function(p) return hsl(0.66 + sin(p / 14) / 5, 1, 0.5, 0.6) end,
      lights = function(j, p) return (j + p) % 4 == 0 end,
      light_size = 0.03,
      width = 0.008,
      glow = 1.6,
    }
  end)
end
