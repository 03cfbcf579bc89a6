-- Time, knobs, keys and the mouse.

state = {}
_time, _dt, _bpm, _offset = 0.0, 0.0, 120, 0
---@type number?, function?, boolean
_length, _audio, _has_music_file = nil, nil, false

---@type fun(settings: Demo)
demo = inline(function(settings)
  _length = settings.length or _length
  _bpm = settings.bpm or _bpm
  _offset = settings.offset or _offset
  if type(settings.audio) == "function" then _audio = settings.audio end
  if type(settings.audio) == "string" then _has_music_file = true end
end)

beat = inline(function() return (_time - _offset) * (_bpm / 60) end)

---@type fun(name: string, default: number, low?: number, high?: number): number
param = inline(function(name, default, low, high) return native.knob(name, default, low or -huge, high or huge) end)

-- A key's entry is nil while it is up, since "keyup" has no sixth letter.
local held = {}
_pressed = {}
native.listen("onkeydown=onkeyup=@1", function(event)
  local code, down = native.pure("integer", "@1.which", event), native.pure("object?", "@1.type[5]", event)
  if _USES.keyp and down and not held[code] then _pressed[code] = down end
  held[code] = down
end)

---@type fun(keys: table, name?: string): boolean
local has_key = inline(function(keys, name)
  if name then return keys[native.key_code(name)] ~= nil end
  local has_any = false
  for code in pairs(keys) do
    has_any = has_any or code == 32 or code > 36 and code < 41 or code > 47 and code < 91
  end
  return has_any
end)

---@type fun(name?: string): boolean
key = inline(function(name) return has_key(held, name) end)
---@type fun(name?: string): boolean
keyp = inline(function(name) return has_key(_pressed, name) end)

local buttons = 0
---@type integer, integer
_pointer_x, _pointer_y = nil, nil
if not _USES.size then _pointer_x, _pointer_y = W // 2, H // 2 end
_scroll_x, _scroll_y = 0.0, 0.0

---@type fun(place: number, window: number, side: integer): integer
local on_canvas = inline(function(place, window, side)
  local across, down = native.read("integer", "innerWidth"), native.read("integer", "innerHeight")
  if _IS_DWEET then return floor(place * W / across) end
  if _is_fixed then return clamp(floor((place - window / 2) * max(W / across, H / down) + side / 2), 0, side - 1) end
  return place
end)

native.listen("onmousemove=@1", function(event)
  local x, y = native.pure("integer", "@1.x", event), native.pure("integer", "@1.y", event)
  _pointer_x = on_canvas(native.within(x, 0, 16384), native.read("integer", "innerWidth"), W)
  _pointer_y = on_canvas(native.within(y, 0, 16384), native.read("integer", "innerHeight"), H)
end)
native.listen("onmousedown=onmouseup=@1", function(event)
  buttons = native.within(native.pure("integer", "@1.buttons", event), 0, 31)
end)
native.listen("onwheel=@1", function(event)
  _scroll_x = _scroll_x - native.pure("float", "Math.sign(@1.deltaX)", event)
  _scroll_y = _scroll_y - native.pure("float", "Math.sign(@1.deltaY)", event)
end)

mouse = inline(function()
  return _pointer_x or W // 2, _pointer_y or H // 2, buttons & 1 > 0, buttons & 4 > 0, buttons & 2 > 0,
    _scroll_x, _scroll_y
end)
