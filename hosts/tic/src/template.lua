-- A TIC-80 cart: 240 by 136 pixels in 16 colours. TIC is called 60 times a second.
function TIC()
  local t = time() / 1000
  for y = 0, 135 do
    for x = 0, 239 do
      pix(x, y, 8 + (math.sin(x / 23 + t) + math.sin(y / 17 - t) + (x ~ y) % 2 / 4) * 2 % 4)
    end
  end
  circ(120, 68, 24 + math.sin(t * 3) * 4 + fft(0, 8) * 6, 0)
  print("HELLO", 106, 66, 12)
end
