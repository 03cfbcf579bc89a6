-- One light on each wall.

---@type Switcher
return function(j)
  return j % 17 == 3
end
