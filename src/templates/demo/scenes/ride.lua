-- The tunnel and a mesh, which follow the beat and the bass.
local crystal = mesh "crystal.obj"

---@param time number
return function(time)
  local pulse = 1 - fract(beat())
  tunnel { t = time * 8, shape = "hexagon", lights = "spiral", color = hsl(0.55 + time / 30, 1, 0.5) }
  space({ pose = pose { at = { 0, -0.5, -3 } }, sun = { -1, -1, -1 } }, function()
    local turned = pose { yaw = time * 2, roll = 0.2 }
    solid(crystal, { pose = turned, scale = 1 + 0.05 * ffts(1, 4), color = "orange", shine = 0.6 })
  end)
  bloom { strength = 0.6 + pulse }
end
