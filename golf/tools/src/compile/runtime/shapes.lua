-- Shapes. Each call turns its colour into CSS where it stands, since that costs nothing for a constant.

local is_hard = inline(function() return _is_fixed and not _is_transformed end)

-- Lines and ellipses run through the middles of pixels.
---@type fun(x: number): number
local middle = inline(function(x) return is_hard() and floor(x) + 0.5 or _IS_FAITHFUL and x + 0.5 or x end)

---@type fun(x: number, y: number, w: number, h: number, css: string)
local function fill_rect(x, y, w, h, css)
  _fill_with(css)
  if is_hard() then x, y, w, h = floor(x), floor(y), floor(x + w) - floor(x), floor(y + h) - floor(y) end
  if w >= 0 and h >= 0 then native.draw("context.fillRect(@1,@2,@3,@4)", x, y, w, h) end
end

---@type fun(css: string, width: number)
local function stroke(css, width)
  _is_drawn = true
  native.draw("context.strokeStyle=@1", css)
  native.draw("context.lineWidth=@1", width)
  if width > 0 then native.draw("context.stroke()") end
end

---@type fun(x: number, y: number, w: number, h: number, css: string, width: number)
local function rect_border(x, y, w, h, css, width)
  if is_hard() then x, y, w, h = floor(x), floor(y), floor(x + w) - floor(x), floor(y + h) - floor(y) end
  if 2 * width >= min(w, h) then return fill_rect(x, y, w, h, css) end
  native.draw("context.beginPath(),context.rect(@1,@2,@3,@4)", x + width / 2, y + width / 2, w - width, h - width)
  if _USES.polyb or _USES.trib or _USES.tunnel then native.draw("context.lineJoin='miter'") end
  stroke(css, width)
end

---@type fun(x0: number, y0: number, x1: number, y1: number, css: string, width: number)
local function draw_line(x0, y0, x1, y1, css, width)
  x0, y0, x1, y1 = middle(x0), middle(y0), middle(x1), middle(y1)
  if is_hard() and width > 0 and width <= 1 then
    _fill_with(css)
    local steps = min(max(abs(x1 - x0), abs(y1 - y0), 1), 1e4)
    for step = 0, steps do
      local x, y = x0 + (x1 - x0) * step / steps, y0 + (y1 - y0) * step / steps
      native.draw("context.fillRect(@1,@2,1,1)", floor(x), floor(y))
    end
  else
    native.draw("context.beginPath(),context.lineTo(@1,@2),context.lineTo(@3,@4)", x0, y0, x1, y1)
    stroke(css, width)
  end
end

-- How many pixels of a row lie on each side of an ellipse's middle one, or -1 if none does.
---@type fun(a: number, b: number, row: integer): integer
local function reach(a, b, row)
  return abs(row) < b and a > 0 and floor(a * sqrt(1 - (row / b) ^ 2)) or -1
end

---@type fun(x: number, y: number, a: number, b: number, css: string, width?: number)
local function hard_ellipse(x, y, a, b, css, width)
  _fill_with(css)
  x, y, a, b = floor(x), floor(y), floor(a), floor(b)
  local half = (width or 1) / 2
  for row = 0, H - 1 do
    local outer, inner = reach(a + half, b + half, row - y), width and reach(a - half, b - half, row - y) or -1
    if inner >= 0 then
      native.draw("context.fillRect(@1,@2,@3,1)", x - outer, row, outer - inner)
      native.draw("context.fillRect(@1,@2,@3,1)", x + inner + 1, row, outer - inner)
    elseif outer >= 0 then
      native.draw("context.fillRect(@1,@2,@3,1)", x - outer, row, 2 * outer + 1)
    end
  end
end

-- With a width, it is stroked.
---@type fun(css: string, width?: number)
local finish = inline(function(css, width)
  if width then return stroke(css, width) end
  _fill_with(css)
  native.draw("context.fill()")
end)

---@type fun(x: number, y: number, radius: number, css: string, width?: number)
local function circle(x, y, radius, css, width)
  if is_hard() then return hard_ellipse(x, y, radius, radius, css, width) end
  native.draw("context.beginPath()")
  if radius >= 0 then native.draw("context.arc(@1,@2,@3,0,7)", middle(x), middle(y), radius) end
  finish(css, width)
end

---@type fun(x: number, y: number, a: number, b: number, css: string, width?: number)
local function ellipse(x, y, a, b, css, width)
  if is_hard() then return hard_ellipse(x, y, a, b, css, width) end
  native.draw("context.beginPath()")
  if a >= 0 and b >= 0 then native.draw("context.ellipse(@1,@2,@3,@4,0,0,7)", middle(x), middle(y), a, b) end
  finish(css, width)
end

---@type fun(points: number[]|Pair[], css: string, width?: number)
local function polygon(points, css, width)
  native.draw("context.beginPath()")
  local first_x, first_y, last_x, last_y
  for index = 1, #points, type(points[1]) == "number" and 2 or 1 do
    local x, y = _pair(points[index], points[index + 1])
    if width and is_hard() then
      if last_x then draw_line(last_x, last_y, x, y, css, width) else first_x, first_y = x, y end
      last_x, last_y = x, y
    else
      native.draw("context.lineTo(@1,@2)", width and middle(x) or x, width and middle(y) or y)
    end
  end
  if first_x then return draw_line(last_x, last_y, first_x, first_y, css, width) end
  if width then native.draw("context.closePath(),context.lineJoin='round'") end
  finish(css, width)
end

---@type fun(x1: number, y1: number, x2: number, y2: number, x3: number, y3: number, css: string)
local function fill_triangle(x1, y1, x2, y2, x3, y3, css)
  native.draw("context.beginPath(),context.lineTo(@1,@2),context.lineTo(@3,@4),context.lineTo(@5,@6)",
    x1, y1, x2, y2, x3, y3)
  finish(css)
end

-- As `0xRRGGBB`, or as the nearest index of the palette.
---@type fun(x: number, y: number): integer
local function read_pixel(x, y)
  local levels = native.read("object", "context.getImageData(@1,@2,1,1).data", floor(x), floor(y))
  local r, g, b = native.pure("integer", "@1[0]", levels), native.pure("integer", "@1[1]", levels),
    native.pure("integer", "@1[2]", levels)
  if not _palette then return native.within((r * 256 + g) * 256 + b, 0, 0xffffff) end
  local nearest, least = 0, huge
  for index, color in ipairs(_palette) do
    local red, green, blue = _channels(native.css(color))
    local distance = (red - r) ^ 2 + (green - g) ^ 2 + (blue - b) ^ 2
    if distance < least then nearest, least = index - 1, distance end
  end
  return x >= 0 and x < W and y >= 0 and y < H and nearest or 0
end

---@alias Draws fun(...: number|Color|table)
---@type Draws
pix = inline(function(x, y, color)
  if color == nil then return read_pixel(x, y) end
  _fill_with(_css(color))
  native.draw("context.fillRect(@1,@2,1,1)", floor(x), floor(y))
end)
---@type Draws
line = inline(function(x0, y0, x1, y1, color, width) draw_line(x0, y0, x1, y1, _css(color), width or 1) end)
---@type Draws
rect = inline(function(x, y, w, h, color) fill_rect(x, y, w, h, _css(color)) end)
---@type Draws
rectb = inline(function(x, y, w, h, color, width) rect_border(x, y, w, h, _css(color), width or 1) end)
---@type Draws
circ = inline(function(x, y, radius, color) circle(x, y, radius, _css(color)) end)
---@type Draws
circb = inline(function(x, y, radius, color, width) circle(x, y, radius, _css(color), width or 1) end)
---@type Draws
elli = inline(function(x, y, a, b, color) ellipse(x, y, a, b, _css(color)) end)
---@type Draws
ellib = inline(function(x, y, a, b, color, width) ellipse(x, y, a, b, _css(color), width or 1) end)
---@type Draws
tri = inline(function(x1, y1, x2, y2, x3, y3, color) fill_triangle(x1, y1, x2, y2, x3, y3, _css(color)) end)
---@type Draws
trib = inline(function(x1, y1, x2, y2, x3, y3, color, width)
  polygon({ x1, y1, x2, y2, x3, y3 }, _css(color), width or 1)
end)
---@type Draws
poly = inline(function(points, color) polygon(points, _css(color)) end)
---@type Draws
polyb = inline(function(points, color, width) polygon(points, _css(color), width or 1) end)
