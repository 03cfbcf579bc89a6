-- A colour is a CSS string, or a number until it is drawn with.

---@alias MakesColor fun(...: number): string
rgb = inline(function(r, g, b, a) return native.color("rgb", r, g, b, a) end) ---@type MakesColor
hsl = inline(function(h, s, l, a) return native.color("hsl", h, s, l, a) end) ---@type MakesColor

---@type Color[]?
_palette = nil

---@type fun(colors: Color[])
palette = inline(function(colors) _palette = colors end)

---@type MakesColor
pal = inline(function(index)
  local colors = _palette or _SWEETIE
  return native.css(colors[floor(index) % #colors + 1])
end)

---@type fun(color: Color): string
_css = inline(function(color)
  if _palette and type(color) == "number" then return pal(color) end
  return native.css(color)
end)

local reader = native.pure("object", "canvas.cloneNode().getContext('2d')")

-- Red, green and blue up to 255, and alpha up to 1. A context gives any colour back as #rrggbb or rgba().
---@param css string
function _channels(css)
  local parts = native.pure("object", [[((e,t)=>(e.fillStyle=t,t=e.fillStyle,
    t[7]?t.match(/[\d.]+/g).map(e=>+e):t.match(/\w\w/g).map(e=>+('0x'+e))))(@1,@2)]], reader, css)
  return native.pure("float", "@1[0]", parts), native.pure("float", "@1[1]", parts),
    native.pure("float", "@1[2]", parts), native.pure("float", "@1[3]??1", parts)
end

---@type fun(from: string, to: string, t: number): string
local function mix_colors(from, to, t)
  local r1, g1, b1, a1 = _channels(from)
  local r2, g2, b2, a2 = _channels(to)
  t = clamp(t, 0, 1)
  local alpha = _words.mix(a1, a2, t)
  local share = alpha > 0 and a2 * t / alpha or t
  local channel = function(a, b) return _words.mix(a, b, share) / 255 end
  if native.is_opaque(from) and native.is_opaque(to) then alpha = nil end
  return rgb(channel(r1, r2), channel(g1, g2), channel(b1, b2), alpha)
end

---@type fun(from: number|string, to: number|string, t: number): number|string
mix = inline(function(from, to, t)
  if type(from) == "string" or type(to) == "string" then return mix_colors(_css(from), _css(to), t) end
  return _words.mix(from, to, t)
end)
