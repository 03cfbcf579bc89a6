-- A shader that gives red, green and blue.
size(64, 36)
function frame(time)
  shade(function(x, y) return fract(x / 32 + time), smoothstep(-1, 1, noise(x / 9, y / 9)), (x ~ y) % 8 / 8 end)
end
