-- Calls a script's audio function for a run of samples. A call from Rust for each would cost more than most functions.

---@type fun(time: number): number, number?
local audio, RATE = ...
local levels, time = {}, 0.0

---@param first integer
---@param count integer
local function fill(first, count)
  for index = 1, count do
    time = (first + index - 1) / RATE
    levels[2 * index - 1], levels[2 * index] = audio(time)
  end
end

return fill, levels, function() return time end
