-- Text on a fixed canvas, that fades in.
size(160, 90)
frame = scenes { { 0, function(time)
  cls "navy"
  text(("Score %d"):format(floor(time * 7)), 2, 2)
  text(("wide\nsmörgås"):upper(), W / 2 + sin(time) * 9, 40, "gold", 16, "center")
end, fade = 1 } }
