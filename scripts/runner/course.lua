-- Builds a course from a seed. Each hazard is laid around a route that the rules allow, so it can be finished.

---@class Course
---@field cells table<integer, "hole"|"block"> By `row * SIDES + column`.
---@field route table<integer, integer> The column to head for in each row.
---@field jumps table<integer, true> The rows that the route jumps into.

local course = { SIDES = 12, ROWS = 200 }
local SIDES, ROWS = course.SIDES, course.ROWS
local ROWS_TO_STEER, ROWS_TO_LAND = 2, 3 -- For one column, and after a gap, at the highest speed.

---@param seed integer
---@return Course
function course.new(seed)
  local cells, route, jumps, row, lane = {}, {}, {}, 0, SIDES - 1

  local function roll(count) -- Knuth's MMIX generator
    seed = seed * 6364136223846793005 + 1442695040888963407
    return (seed >> 33) % count
  end
  ---Adds rows. `cell` gets how many columns lie between a cell and the route.
  local function lay(rows, cell)
    for _ = 1, rows do
      for column = 0, SIDES - 1 do
        cells[row * SIDES + column] = cell and cell(min((column - lane) % SIDES, (lane - column) % SIDES)) or nil
      end
      route[row], row = lane, row + 1
    end
  end

  local hazards = {
    function() -- a gap
      jumps[row] = true
      lay(1 + roll(2), function() return "hole" end)
      lay(ROWS_TO_LAND)
    end,
    function() lay(1, function(away) return away > 1 - row // (ROWS // 2) and "block" end) end, -- a wall with a door
    function() lay(3 + roll(3), function(away) return away > 1 - row // (ROWS // 2) and "hole" end) end, -- a bridge
    function() lay(5, function(away) return away > 0 and ({ "hole", "hole", "block" })[roll(9)] end) end, -- rubble
  }
  lay(12)
  while row < ROWS - 12 do
    local shift = roll(7) - 3
    lane = (lane + shift) % SIDES
    lay(1 + abs(shift) * ROWS_TO_STEER)
    hazards[1 + roll(#hazards)]()
  end
  return { cells = cells, route = route, jumps = jumps }
end

return course
