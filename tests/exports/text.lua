-- Text with formats, lines, letters beyond ASCII and code in it.
local WORDS = "héllo, `scene` ${x} </script>"
function frame(time)
  cls "white" rect(0, H / 2, W, H, "teal")
  local width = text(("%05.1f s, %d"):format(time, floor(time)), 8, 8, "black", H / 6)
  text(WORDS:sub(1, 4 + floor(time) % 20):upper(), W / 2, H / 3, 0xff0000, H / 9, "center")
  text("two\nlines " .. time // 2, W, H / 2, nil, H / 5, "Right")
  rect(8, H / 4, width, 6, "blue") rect(0, H - 9, measure("abc", 40), 9, "gold")
end
