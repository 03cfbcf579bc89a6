-- Four lights in the ceiling.

---@type Switcher
return function(j)
  return j % 14 > 9
end
