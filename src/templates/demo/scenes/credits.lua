-- A scroller, and a fade to black.
local MESSAGE = "your name here  ★  greetings to everyone at the party"
local heading = font "heading.ttf"

---@param time number
---@param progress number
return function(time, _, progress)
  tunnel { t = time * 2, shape = "star", lights = "sparkle", color = "purple" }
  local size = H / 7
  local width, height = measure(MESSAGE, size, heading)
  transform({ x = W / 2, y = H / 2, angle = 0.1 * sin(time) }, function()
    text(MESSAGE, mix(W / 2, -W / 2 - width, progress), -height / 2, "white", size, "left", heading)
  end)
  bloom {}
  cls(rgb(0, 0, 0, smoothstep(0.85, 1, progress)))
end
