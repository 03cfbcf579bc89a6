-- The plain arch: every point at radius 1.

---@type Shapeshifter
return function()
  return 1
end
