-- Scenes. During a fade, each of the two gets its own last picture back before it draws.

---@type fun(copy: userdata)
local function keep_in(copy)
  native.act("nil", "@1.getContext('2d').drawImage(canvas,0,0)", copy)
end

---@type fun(copy?: userdata)
local function start_from(copy)
  if copy then native.draw("context.drawImage(@1,0,0)", copy) else cls() end
  _is_drawn = false
end

---@type fun(list: Scene[]): function
scenes = inline(function(list)
  local shown, is_fading, leaving, coming = 0, false, nil, nil

  ---@type fun(index: integer, time: number, dt: number)
  local function play(index, time, dt)
    local scene, following = list[index], list[index + 1]
    if not scene then return end
    local stop, since = following and following[1] or _length, native.within(time - scene[1], 0, 3600)
    scene[2](since, dt, stop and native.within(min(since / (stop - scene[1]), 1.0), 0, 1) or 0.0)
    if _USES.clip then clip() end
  end

  return function(time, dt)
    time, dt = time or _time, dt or _dt
    local index = 0
    while list[index + 1] and list[index + 1][1] <= time do index = index + 1 end
    local fade = index > 0 and list[index].fade
    local part = fade and (time - list[index][1]) / fade or 1
    local was_fading = is_fading and index == shown
    is_fading = fade and part < 1
    if is_fading then
      if not was_fading then
        if index ~= shown + 1 or index == 1 then start_from() end
        leaving, coming = native.pure("object", "canvas.cloneNode()"), native.pure("object", "canvas.cloneNode()")
      else
        start_from(leaving)
      end
      play(index - 1, time, dt)
      keep_in(leaving)
    end
    if was_fading or index ~= shown and (is_fading or not _is_drawn) then start_from(was_fading and coming) end
    shown = index
    play(index, time, dt)
    if is_fading then
      keep_in(coming)
      native.draw("context.globalAlpha=@1,context.drawImage(@2,0,0),context.globalAlpha=1", 1 - part, leaving)
    end
  end
end)
