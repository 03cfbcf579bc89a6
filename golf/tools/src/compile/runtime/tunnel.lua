-- The tunnel: in few bytes, or as the engine draws it.

---@type fun(formula: string): function
js = inline(function(formula) return native.formula(formula) end)

local answer

-- What a shapeshifter or a switcher says. `named` finds one by its name.
---@type fun(formula: Shape|Lights, named: function, every: integer, j: integer, p: integer, t: number, a: number): any
answer = inline(function(formula, named, every, j, p, t, a)
  if type(formula) == "table" then
    local turn = p // floor(formula.every or every) % #formula
    return native.with_entry(formula, turn, function(entry) return answer(entry, named, every, j, p, t, a) end)
  end
  if type(formula) == "string" then return named(native.as_text(formula), j, p, t, a) end
  if type(formula) == "function" then return (formula(j, p, t, a)) end
  return formula
end)

---@type fun(field: any, default: any, p: integer, t: number, distance: number): any, any
local at_layer = inline(function(field, default, p, t, distance)
  if field == nil then return default end
  if type(field) ~= "function" then return field end
  if native.is_formula(field) then return field(nil, p, t) end
  local first, second = field(p, t, distance)
  return first, second
end)

---@type fun(alpha: number)
local set_alpha = inline(function(alpha) native.draw("context.globalAlpha=@1", alpha) end)

---@type fun(blend: string)
local set_blend = inline(function(blend)
  native.draw("context.globalCompositeOperation=@1", blend == "add" and "lighter" or blend == "over" and "source-over"
    or "screen")
end)

-- Everything about layer `p` but its points.
---@type fun(settings: Tunnel, p: integer, t: number, distance: number, layers: integer): table
local look_of = inline(function(settings, p, t, distance, layers)
  local field = inline(function(value, default) return at_layer(value, default, p, t, distance) end)
  local x, y = _pair(field(settings.center, 0))
  local roll = field(settings.roll, 0)
  local color = settings.color and _css((field(settings.color))) or native.css(_DEFAULT.color)
  local opacity, blend = field(settings.opacity), native.lowercase(field(settings.blend, "add") or "add")
  return {
    x = x, y = y, roll = roll, color = color, blend = blend,
    opacity = opacity and native.unit(opacity)
      or (blend == "over" or native.has_alpha(color)) and 1 or _DEFAULT.opacity,
    gate = native.level((field(settings.gate))),
    gate_color = settings.gate_color and _css((field(settings.gate_color))) or native.css(_DEFAULT.gate_color),
    gate_width = field(settings.gate_width, _DEFAULT.gate_width),
    bars = native.unit((field(settings.bars))),
    light_color = settings.light_color and _css((field(settings.light_color))) or native.css(_DEFAULT.light_color),
    light_radius = max(field(settings.light_size, _DEFAULT.light_size) / 2, 0.0),
    light_glow = field(settings.light_glow, _DEFAULT.light_glow),
    fade = native.surely(layers >= 4) and min(distance, 1, 4 - distance / (layers / 4))
      or min(distance, 1) * min(1, (layers - distance) / max(1, layers / 4)),
  }
end)

-- Gives the layer's outline. `place` says where a point is drawn, and `visit` is told of it.
---@type fun(settings: Tunnel, p: integer, t: number, place: function, visit: function): userdata
local trace = inline(function(settings, p, t, place, visit)
  local sides, outline = floor(settings.sides or _DEFAULT.sides), native.pure("object", "new Path2D")
  local counts_down = not (_IS_FAITHFUL or _USES.random)
  for j = counts_down and sides - 1 or 0, counts_down and 0 or sides - 1, counts_down and -1 or 1 do
    local a = (j - (sides / 2 - 0.5)) * (settings.arc or _DEFAULT.arc) / sides
    local radius = answer(settings.shape or 1, _named_shape, _DEFAULT.layers_a_shape, j, p, t, a)
    local light = native.level(answer(settings.lights, _named_switcher, _DEFAULT.layers_a_switcher, j, p, t, a))
    local x, y = place(radius, a)
    native.draw("@1.lineTo(@2,@3)", outline, x, y)
    visit(x, y, light)
  end
  return outline
end)

---@type fun(look: table, outline: userdata)
local fill_layer = inline(function(look, outline)
  set_alpha(look.fade * look.opacity)
  native.draw("context.fillStyle=@1", look.color)
  native.draw("context.fill(@1)", outline)
end)

---@type fun(look: table, outline: userdata, scale: number)
local draw_gate = inline(function(look, outline, scale)
  set_alpha(look.fade * look.gate)
  native.draw("context.strokeStyle=@1", look.gate_color)
  native.draw("context.lineWidth=@1", scale * look.gate_width)
  native.draw("@1.closePath(),context.stroke(@2)", outline, outline)
end)

---@type fun(x: number, y: number, radius: number)
local disc = inline(function(x, y, radius)
  native.draw("context.beginPath()")
  native.draw("context.arc(@1,@2,@3,0,7)", x, y, radius)
  native.draw("context.fill()")
end)

-- From near to far, in pixels. Halos are rings, and bars take the layer for a plain arch. Of two passes, the first
-- has the fills, and the second all else.
---@type fun(settings: Tunnel, look: table, p: integer, t: number, scale: number, is_second?: boolean)
local draw_briefly = inline(function(settings, look, p, t, scale, is_second)
  local adds, has_ornaments = native.surely(settings.blend == nil) and not _HAS_TWO_PASSES, is_second ~= false
  if not adds then set_blend("add") end
  if settings.lights then native.draw("context.fillStyle=@1", look.light_color) end
  local outline = trace(settings, p, t, function(radius, a)
    a = a + look.roll
    return W / 2 + scale * (look.x + radius * sin(a)), H / 2 + scale * (look.y - radius * cos(a))
  end, function(x, y, light)
    if not has_ornaments then return end
    if light > 0 and native.surely(look.light_glow == 0) then
      set_alpha(look.fade * light)
      disc(x, y, scale * look.light_radius)
    elseif light > 0 then
      for ring = 5, 1, -1 do
        local share = native.surely(look.light_glow == 1) and 1 or ring > 1 and min(look.light_glow, 6) or 1
        set_alpha(look.fade * light * share / ring ^ 2.6)
        disc(x, y, ring * scale * look.light_radius)
      end
    end
  end)
  if settings.gate and has_ornaments then
    if _HAS_TWO_PASSES then set_blend("over") end
    draw_gate(look, outline, scale)
  end
  if settings.clip ~= false then native.draw("context.clip(@1)", outline) end
  for bar = 1, settings.bars and has_ornaments and 9 or 0 do
    native.draw("context.strokeRect(@1,@2,0,@3)", W / 2 + scale * (look.x + bar / 5 - 1), H / 2 + scale * (look.y - 1),
      scale * look.bars * 1.6)
  end
  if is_second then return end
  if not adds then set_blend(look.blend) end
  fill_layer(look, outline)
end)

-- Three cones of light, each wider and fainter, add up to nearly the engine's halo.
---@type fun(look: table, x: number, y: number, alpha: number)
local draw_light = inline(function(look, x, y, alpha)
  local radius = look.light_radius
  set_alpha(alpha)
  native.draw("context.fillStyle=@1", look.light_color)
  disc(x, y, radius)
  local reach = 2.2
  while look.light_glow > 0 and reach < 7 do
    local cone = native.pure("object", "context.createRadialGradient(@1,@2,0,@3,@4,@5)", x, y, x, y, radius * reach)
    native.act("nil", "@1.addColorStop(0,@2),@3.addColorStop(1,'#000')", cone, look.light_color, cone)
    set_alpha(min(alpha * look.light_glow * 2 / reach ^ 2, 1))
    native.draw("context.fillStyle=@1", cone)
    disc(x, y, radius * reach)
    reach = reach * 1.65
  end
end)

-- Fills from near to far, and then gates and lights on the way back. A layer is drawn in radii, from its middle.
---@type fun(settings: Tunnel, look: table, p: integer, t: number, scale: number, outer: any, draw_farther: function)
local draw_faithfully = inline(function(settings, look, p, t, scale, outer, draw_farther)
  if outer then native.draw("context.setTransform(@1)", outer) else native.draw("context.resetTransform()") end
  native.draw("context.transform(@1,0,0,@2,@3,@4)", scale, scale, W / 2 + scale * look.x, H / 2 + scale * look.y)
  if not native.surely(look.roll == 0) then native.draw("context.rotate(@1)", look.roll) end
  local lights, left, right, roof, ground = {}, huge, -huge, huge, -huge
  local outline = trace(settings, p, t, function(radius, a)
    return radius * sin(a), -radius * cos(a)
  end, function(x, y, light)
    if light > 0 then lights[#lights + 1] = { x = x, y = y, level = light } end
    left, right, roof, ground = min(left, x), max(right, x), min(roof, y), max(ground, y)
  end)
  set_blend(look.blend)
  fill_layer(look, outline)
  native.draw("context.save()")
  if settings.clip ~= false then native.draw("context.clip(@1)", outline) end
  draw_farther()
  native.draw("context.restore()")
  if settings.gate and look.gate > 0 then
    set_blend("over")
    draw_gate(look, outline, 1)
    if look.bars > 0 then
      native.draw("context.save(),context.clip(@1)", outline)
      for bar = 1, 9 do
        local x = left + (right - left) * bar / 10
        native.draw("context.strokeRect(@1,@2,0,@3)", x, roof, (ground - roof) * look.bars)
      end
      native.draw("context.restore()")
    end
  end
  if settings.lights then
    set_blend("add")
    for _, light in ipairs(lights) do draw_light(look, light.x, light.y, look.fade * light.level) end
  end
end)

---@type fun(settings?: Tunnel)
tunnel = inline(function(settings)
  settings = settings or {}
  local length, layers = settings.length and floor(settings.length), floor(settings.layers or _DEFAULT.layers)
  local t = settings.t or _time * _DEFAULT.layers_a_second
  t = length and t % length or t
  if settings.background then
    cls(settings.background)
  elseif settings.background == nil and not _is_drawn then
    cls(native.css(_DEFAULT.background))
  end
  _is_drawn = true

  ---@type fun(number: integer): table, integer, number
  local enter = inline(function(number)
    local p, distance = length and number % length or number, native.within(number - t, 0, layers)
    return look_of(settings, p, t, distance, layers), p, H / distance
  end)

  ---@type fun(is_second?: boolean)
  local draw_pass = inline(function(is_second)
    for number = floor(t) + 1, t + layers do
      local look, p, scale = enter(number)
      draw_briefly(settings, look, p, t, scale, is_second)
    end
  end)

  if _HAS_TWO_PASSES then
    for pass = 1, 0, -1 do
      native.draw("context.save()")
      draw_pass(pass == 0)
      native.draw("context.restore()")
    end
    return
  end
  native.mark("save")
  if _IS_FAITHFUL then
    local outer = _is_transformed and native.read("object", "context.getTransform()")
    ---@param number integer
    local function draw_from(number)
      if number > t + layers then return end
      local look, p, scale = enter(native.within(number, t // 1, t + layers))
      draw_faithfully(settings, look, p, t, scale, outer, function() draw_from(number + 1) end)
    end
    native.draw("context.lineJoin='round'")
    draw_from(floor(t) + 1)
  else
    if native.surely(settings.blend == nil) then set_blend("add") end
    draw_pass()
  end
  native.mark("restore")
end)
