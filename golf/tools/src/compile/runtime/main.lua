-- What runs after the script's own top level: the frames, and the sound.

local RATE, BLOCK = 44100, 4096
local now, start, before = 0.0, 0.0, -1 / 60

---@type fun(seconds: number): number
local looped = inline(function(seconds) return _length and seconds % _length or seconds end)

---@param clock number
native.frames(function(clock)
  now = clock
  local seconds = _IS_DWEET and clock or native.within(clock - start, 0, 3.6e6) / 1e3
  local time, dt = looped(seconds), _IS_DWEET and 1 / 60 or native.within(seconds - before, 0, 3600)
  before = seconds
  _time = time
  _dt = dt
  _is_drawn = false
  _frame(time, dt)
  _pressed = {}
  _scroll_x = 0.0
  _scroll_y = 0.0
end)

if _has_music_file then native.remark("the music is left out: only a function can be exported as audio") end
if _audio and _IS_DWEET then native.remark("the music is left out, since a dweet has no sound") end

-- A browser may keep silent until a click. The picture starts again when the sound starts.
if _audio and not _IS_DWEET then
  local device = native.act("object", "new AudioContext({sampleRate:@1})", RATE)
  local source = native.act("object", "@1.createScriptProcessor(@2,0,2)", device, BLOCK)
  local made = 0
  native.sound("@1.onaudioprocess=@2", source, function(event)
    if made == 0 then
      start = now
      before = -1 / 60
    end
    local left = native.pure("object", "@1.outputBuffer.getChannelData(0)", event)
    local right = native.pure("object", "@1.outputBuffer.getChannelData(1)", event)
    for index = 0, BLOCK - 1 do
      local time = looped(native.within(made / RATE, 0, 3600))
      made = made + 1
      _time = time
      local first, second = _audio(time)
      native.act("nil", "@1[@2]=@3", left, index, first)
      native.act("nil", "@1[@2]=@3", right, index, second or first)
    end
  end)
  native.act("nil", "@1.connect(@2.destination)", source, device)
  native.listen("onclick=@1", function() native.act("nil", "@1.resume()", device) end)
end
