-- A spiral that turns as the viewer moves.

---@type Switcher
return function(j, p, t)
  return sin(j + p + t) < 0
end
