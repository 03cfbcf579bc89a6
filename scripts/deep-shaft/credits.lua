-- The logo again, among the last sparks, until it goes out of focus.
local look = require "deep-shaft.look"

---@param time number
---@param progress number
return function(time, _, progress)
  local leaving = smoothstep(0.65, 0.97, progress)
  cls(0x04060c)
  look.centered(function()
    look.sparks(time + 20, 200)
    blit(look.logo, { x = 0, y = -150, scale = 0.62 - time * 0.012 })
    look.caption("deep shaft", 150, 64, time / 0.9)
    look.caption("every frame and every note from lua", 270, 26, (time - 0.7) / 1.2)
  end)
  blur(leaving * H / 40)
  cls(rgb(0, 0, 0, leaving))
  look.flash(time)
end
