-- Flat walls and a flat ceiling.

---@type Shapeshifter
return function(_, _, _, a)
  return 1 / max(abs(cos(a)), abs(sin(a)))
end
