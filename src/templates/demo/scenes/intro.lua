-- A logo and a title. `time` counts from the scene's start, and `progress` runs from 0 to 1.
local logo, heading = image "logo.png", font "heading.ttf"

---@param time number
---@param progress number
return function(time, _, progress)
  cls(0x080c18)
  blit(logo, { y = H * 0.38, scale = H / logo.h * mix(0.4, 0.5, progress), alpha = smoothstep(0, 0.3, progress) })
  text("my demo", W / 2, H * 0.7, rgb(1, 1, 1, smoothstep(2, 3, time)), H / 9, "center", heading)
  bloom {}
end
