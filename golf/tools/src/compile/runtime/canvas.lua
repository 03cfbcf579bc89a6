-- The canvas as a whole: its size, its clip and its transform.

W = _IS_DWEET and 1920 or native.within(native.read("integer", "canvas.width"), 1, 16384)
H = _IS_DWEET and 1080 or native.within(native.read("integer", "canvas.height"), 1, 16384)
_is_fixed, _is_drawn, _is_transformed = false, false, false

-- A browser's canvas starts transparent.
local blacken = inline(function()
  if native.shows_old_pixels() then native.draw("context.fillRect(0,0,@1,@2)", W, H) end
end)

---@type fun(w: integer, h: integer)
size = inline(function(w, h)
  if _is_fixed and w == W and h == H then return end
  _is_fixed = true
  W = w
  H = h
  native.act("nil", "canvas.width=@1,canvas.height=@2", w, h)
  if not _IS_DWEET then
    native.act("nil", "canvas.style='position:fixed;inset:0;width:100%;height:100%;object-fit:contain;background:#000;"
      .. "image-rendering:pixelated'")
  end
  blacken()
end)
if not _USES.size then blacken() end

---@type fun(x: number): number
_snap = inline(function(x) return _is_fixed and not _is_transformed and floor(x) or x end)

-- Sets the colour of the shapes that follow.
---@type fun(css: string)
_fill_with = inline(function(css)
  _is_drawn = true
  native.draw("context.fillStyle=@1", css)
end)

---@type fun(draw: function)
_untransformed = inline(function(draw)
  local outer = _is_transformed and native.read("object", "context.getTransform()")
  if outer then native.draw("context.resetTransform()") end
  draw()
  if outer then native.draw("context.setTransform(@1)", outer) end
end)

---@type fun(color?: Color)
cls = inline(function(color)
  local css = color and _css(color) or "#000"
  if not _USES.clip and native.is_opaque(css) then native.mark("covers") end
  if _IS_DWEET and not (_USES.clip or _USES.transform) and native.surely(css == "#fff") then
    _is_drawn = true
    return native.act("nil", "canvas.width|=0")
  end
  _fill_with(css)
  _untransformed(function() native.draw("context.fillRect(0,0,@1,@2)", W, H) end)
end)

-- Only `restore` can widen a clip.
---@type fun(x?: number, y?: number, w?: number, h?: number)
function clip(x, y, w, h)
  local outer = _is_transformed and native.read("object", "context.getTransform()")
  native.draw("context.restore()")
  if _USES.transform then native.draw("context.resetTransform()") end
  native.draw("context.save()")
  if x then
    native.draw("context.beginPath(),context.rect(@1,@2,@3,@4),context.clip()",
      floor(x), floor(y), floor(x + max(w, 0)) - floor(x), floor(y + max(h, 0)) - floor(y))
  end
  if outer then native.draw("context.setTransform(@1)", outer) end
end

---@type fun(x: number|Pair, y?: number): number, number
_pair = inline(function(x, y)
  if type(x) == "table" then return x.x or x[1], x.y or x[2] end
  return x, y or x
end)

---@type fun(settings: Transform, draw: function)
transform = inline(function(settings, draw)
  local was_transformed = _is_transformed
  local outer = _USES.clip and native.read("object", "context.getTransform()")
  if not outer then native.draw("context.save()") end
  if settings.x or settings.y then native.draw("context.translate(@1,@2)", settings.x or 0, settings.y or 0) end
  if settings.angle then native.draw("context.rotate(@1)", settings.angle) end
  if settings.scale then
    local across, down = _pair(settings.scale)
    native.draw("context.scale(@1,@2)", across, down)
  end
  _is_transformed = true
  draw()
  _is_transformed = was_transformed
  if outer then native.draw("context.setTransform(@1)", outer) else native.draw("context.restore()") end
end)

---@type fun(shader: Shader, settings?: ShadeSettings)
shade = inline(function(shader, settings)
  if type(settings) == "table" then native.refuse("an exported shade has no scale: choose a smaller size") end
  if not _is_fixed then
    native.refuse("shade needs few pixels in a browser: call size(240, 136), or the like, at the top of the script")
  end
  _is_drawn = true
  if not _USES.clip then native.mark("covers") end
  -- Image data is quick, but takes no clip and no CSS colour.
  local image = not _USES.clip and native.pure("object", "new ImageData(@1,@2)", W, H)
  local levels = image and native.pure("object", "@1.data", image)
  _untransformed(function()
    for y = 0, H - 1 do
      for x = 0, W - 1 do
        local r, g, b = shader(x, y)
        if not image then
          _fill_with(g and rgb(r, g, b) or _css(r))
          native.draw("context.fillRect(@1,@2,1,1)", x, y)
        else
          if g then
            r, g, b = r * 255, g * 255, b * 255
          elseif type(r) == "number" and not _palette then
            r, g, b = floor(r) >> 16 & 255, floor(r) >> 8 & 255, floor(r) & 255
          else
            r, g, b = _channels(_css(r))
          end
          native.act("nil", "@1.set([@2,@3,@4,255],@5)", levels, r, g, b, (y * W + x) * 4)
        end
      end
    end
  end)
  if image then native.draw("context.putImageData(@1,0,0)", image) end
end)
