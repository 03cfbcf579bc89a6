-- Solid objects under the angular projection. WASD walks, Z and X fly, Q and E turn, and P tries the pinhole.
local WALK, TURN, FOV, HALF, HEIGHT = 4, 1.6, 2.1, 9, 6

---A solid of revolution with flat sides. Each pair of `profile` is a radius and a height.
---@param where Placement
---@param sides integer
---@param profile number[]
---@param color Color
local function lathe(where, sides, profile, color)
  local function corner(j, i)
    local a = (j + 0.5) * 2 * pi / sides
    return { profile[i] * sin(a), -profile[i + 1], profile[i] * cos(a) }
  end
  place(pose(where))
  for i = 1, #profile - 2, 2 do
    local outline = profile[i + 1] ~= profile[i + 3] and "#0004" or nil
    for j = 1, sides do
      poly3({ corner(j, i), corner(j + 1, i), corner(j + 1, i + 2), corner(j, i + 2) }, color, outline)
    end
  end
end

local function walls()
  for i = -HALF, HALF - 1.5, 1.5 do
    for k = -HALF, HALF - 1.5, 1.5 do
      local color = (i + k) % 3 == 0 and 0xe8dcc8 or 0x4a5568
      poly3({ { i, 0, k }, { i + 1.5, 0, k }, { i + 1.5, 0, k + 1.5 }, { i, 0, k + 1.5 } }, color)
    end
  end
  for side = 0, 3 do
    place(pose { yaw = side * pi / 2 })
    poly3({ { -HALF, 0, HALF }, { HALF, 0, HALF }, { HALF, -HEIGHT, HALF }, { -HALF, -HEIGHT, HALF } }, 0x55709a)
    line3({ -HALF, -4.5, HALF - 0.1 }, { HALF, -4.5, HALF - 0.1 }, 0xffd090, 0.06, 1)
  end
end

local function furniture(time)
  for _, at in ipairs { { -5, 0, -5 }, { 5, 0, -5 }, { -5, 0, 5 }, { 5, 0, 5 } } do
    lathe({ at = at }, 8, { 0.8, 0, 0.8, 0.3, 0.5, 0.5, 0.45, 5.4, 0.8, 5.7, 0.8, HEIGHT, 0, HEIGHT }, 0xf0ebe0)
  end
  lathe({ at = { -3, 0, 0 }, yaw = 0.5 }, 4, { 1.1, 0, 1.1, 1.55, 0, 1.55 }, 0xe8504a)
  lathe({ at = { 3, 0, 0.5 }, yaw = 0.3 }, 4, { 1.6, 0, 0, 2.2 }, 0xffc040)
  lathe({ at = { 0, 0, 2.5 } }, 12, { 1.2, 0, 1.2, 0.25, 0.9, 0.25, 0.9, 0.5, 0, 0.5 }, 0x9080c8)
  lathe({ at = { 0, -2.1 - sin(time) / 5, 2.5 }, yaw = time }, 6, { 0, -1.2, 1, 0.3, 0.6, 0.8, 0, 0.8 }, 0x40e0d0)
  lathe({ at = { 1.5, 0, -7.5 } }, 10, { 0.4, 0, 0.8, 0.7, 0.3, 1.5, 0.45, 1.8, 0, 1.6 }, 0x60c060)
end

---@param plus string
---@param minus string
---@return integer
local function axis(plus, minus) return (key(plus) and 1 or 0) - (key(minus) and 1 or 0) end

function frame(time, dt)
  if keyp "p" then state.pinhole = not state.pinhole end
  if keyp "o" then state.painter = not state.painter end
  state.eye = pose {
    from = state.eye or pose { at = { 0, -1.7, -3.5 } },
    at = { axis("d", "a") * WALK * dt, axis("x", "z") * WALK * dt, axis("w", "s") * WALK * dt },
    yaw = axis("e", "q") * TURN * dt,
  }
  state.touched = state.touched or key()
  if not state.touched then -- Until a key is pressed, it strolls round the middle.
    state.eye = pose { from = pose { yaw = time / 6 }, at = { 0, -2.4, -5.6 } }
  end

  local projection, sort = state.pinhole and "pinhole" or "angular", state.painter and "painter" or "depth"
  local camera = { pose = state.eye, projection = projection, fov = FOV, sort = sort, sun = { -1, -2, -1.3 } }
  camera.fog, camera.background = 120, 0x182038
  space(camera, function()
    walls()
    furniture(time)
  end)
  text(("WASD ZX QE   P: %s   O: %s"):format(projection, sort), H / 40, H / 40, "#fffc", H / 36)
end
