-- A TIC-80 cart: 240x136 pixels in 16 colours.
function TIC()
  local t = time() / 999
  for y = 0, 135 do
    for x = 0, 239 do
      pix(x, y, 8 + (math.sin(x / 23 + t) + math.sin(y / 17 - t)) * 2 % 4)
    end
  end
  print("HELLO", 106, 66, 0)
end
