-- Every shape, with every kind of colour.
function frame(time)
  cls(0x203040)
  local wobble = sin(time) * 20
  rect(10 + wobble, 10, 60, wobble + 10, "tomato")
  rectb(90, 10, 60, 40, 0x80ff80, 4) rectb(160, 10, 30, 30, "white")
  circ(40, 90, 20 + wobble, rgb(1, 1, 0, 0.5)) circb(100, 90, 20, "cyan", 3)
  elli(160, 90, 30, 12, hsl(time, 1, 0.6))
  ellib(200, 40, 12, 25, "#f8f") line(0, 0, 200 + wobble, 130, "white") line(10, 120, 100, 125, "gold", 5)
  tri(200, 80, 235, 130, 170, 125, pal(time)) trib(5, 60, 30, 55, 20, 80, "lime")
  poly({ 100, 50, 130, 55, 120, 75, 105 + wobble, 70 }, "orchid")
  polyb({ { 60, 50 }, { x = 90, y = 52 }, { 70, 72 } }, "pink", 3)
  for x = 0, 99 do pix(x * 2, 132 + x % 3, x * 0x020202) end
end
