-- A round vault over a narrow passage.
local VAULT, PASSAGE = 1.15, 0.55

---@type Shapeshifter
return function(_, _, _, a)
  local narrowing = min(max((abs(a) - 0.9) / 0.6, 0), 1)
  return VAULT + (PASSAGE / max(abs(sin(a)), PASSAGE / VAULT) - VAULT) * narrowing
end
