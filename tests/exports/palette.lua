-- A shader that gives indices, in a clip, and a pixel that is read back.
size(48, 27) palette { 0x000020, "red", 0x00ff00, rgb(1, 1, 0) }
function frame(time)
  clip(4, 4, 40, 20) shade(function(x, y) return x // 4 + y // 4 + time end) clip()
  rect(0, 0, 9, 9, pix(20, 10) + 1)
end
