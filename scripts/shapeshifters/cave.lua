-- The crystal cave: the bits of the layer's number make the rock.

---@type Shapeshifter
return function(j, p)
  return sin(j >> 1 & p) / 3 + 1
end
