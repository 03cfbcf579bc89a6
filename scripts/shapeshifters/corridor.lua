-- Squares, with an arch at every fourth layer.

---@type Shapeshifter
return function(_, p, _, a)
  if p % 4 == 0 then return 1 end
  return 1 / max(abs(cos(a)), abs(sin(a)))
end
