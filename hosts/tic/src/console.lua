-- Narrows Lua's library to what is safe, loads a cart, and returns what happens in each tick.
-- luacheck: ignore 121 122, read globals TIC BOOT OVR BDR SCN scanline
---@diagnostic disable: duplicate-set-field, undefined-global

---@type table<string, function>, string
local functions, code = ...

local error, load, type, getinfo = error, load, type, debug.getinfo

-- Carts make garbage in every tick, and keep little. Near the limit of memory, Lua collects at once.
collectgarbage("setpause", 400)

---@param name string
---@return function
local function private(name)
  local found = functions[name]
  functions[name] = nil
  return found
end
local enter_overlay, leave_overlay = private "enter_overlay", private "leave_overlay"
local end_tick, scan_rows = private "end_tick", private "scan_rows"
for name, member in pairs(functions) do _G[name] = member end

dofile, loadfile, string.dump = nil, nil, nil
debug = { traceback = debug.traceback }

-- It gives no function away, since Lua's own `load` may be on the stack.
---@param level integer|function
function debug.getinfo(level)
  local info = getinfo(type(level) == "number" and level + 1 or level, "nSlu")
  -- TIC-80 names the chunk by its text, and carts use that to show their own code.
  if info and info.source == "=cart" then info.source = code end
  return info
end

---@param chunk string|function
---@param name? string
function _G.load(chunk, name, _, ...)
  return load(chunk, name, "t", ...)
end

function _G.require()
  error("a cart is one file, so it cannot require another", 2)
end

local main, problem = load(code, "=cart", "t")
if not main then error(problem, 0) end
main()
if type(BOOT) == "function" then BOOT() end

-- The picture is rows 4 to 139, between those of the border.
local TOP, BOTTOM, LAST_ROW = 4, 140, 143

-- A callback may replace another, so each is looked up when it is due.
return function()
  if type(TIC) ~= "function" then error("there is no TIC function: a cart needs a global `function TIC()`", 0) end
  TIC()
  if type(OVR) == "function" then
    local bank = enter_overlay()
    OVR()
    leave_overlay(bank)
  end
  local goes_on = end_tick()
  if not (goes_on and (BDR or SCN or scanline)) then return scan_rows(0, LAST_ROW) end
  for row = 0, LAST_ROW do
    if BDR and type(BDR) == "function" then BDR(row) end
    local line = row == 0 and 0 or row > TOP and row < BOTTOM and row - TOP
    if line then
      if SCN and type(SCN) == "function" then SCN(line) end
      if scanline and type(scanline) == "function" then scanline(line) end
    end
    scan_rows(row, row)
  end
end
