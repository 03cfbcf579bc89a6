-- Transforms within transforms, a clip across them, and mixed colours.
local function branch(depth, time)
  rect(-4, -40, 8, 40, mix("saddlebrown", rgb(0.2, 1, 0.3), 1 - depth / 4))
  if depth == 0 then return end
  for side = -1, 1, 2 do
    transform({ y = -40, angle = side * 0.6 + sin(time) / 4, scale = 0.8 }, function() branch(depth - 1, time) end)
  end
end
function frame(time)
  cls()
  transform({ x = W / 2, y = H, scale = { H / 160, H / 170 } }, function()
    clip(0, 0, W * 0.7, H) cls "#224" branch(4, time)
  end)
  clip()
  transform({ x = 10, scale = 0.4 }, function() tunnel { lights = "top", gate = true, layers = 9, opacity = 0.2 } end)
end
