-- State, keys, the mouse and random numbers.
local sparks = {}
function frame(_, dt)
  cls(rgb(0, 0, 0.1, 0.5))
  state.x = (state.x or W / 2) + ((key "right" and 1 or 0) - (key "left" and 1 or 0)) * dt * 200
  local x, y, left = mouse()
  if left or keyp "space" then table.insert(sparks, { x = x, y = y, life = 20, size = random(9, 30) }) end
  for i = #sparks, 1, -1 do
    local spark = sparks[i]
    spark.life = spark.life - 1
    circ(spark.x + random() * 9, spark.y, spark.size, hsl(spark.life / 20, 1, 0.5))
    if spark.life == 0 then table.remove(sparks, i) end
  end
  rect(state.x % W, H / 2, 80, 80, key() and "white" or "orange")
end
