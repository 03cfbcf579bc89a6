-- Narrows Lua's standard library to what is safe and repeatable.
-- luacheck: ignore 121 122
---@diagnostic disable: duplicate-set-field

---@type fun(thread: thread), fun(error: userdata): string, fun(chunk: function, sets_globals: boolean)
local follow, describe, compiled = ...

local SEED = 0
local error, load, pcall, type, xpcall = error, load, pcall, type, xpcall
local close, create, resume, running = coroutine.close, coroutine.create, coroutine.resume, coroutine.running
local status, randomseed, select = coroutine.status, math.randomseed, select
local globals, rawequal = _G, rawequal

dofile, loadfile, string.dump = nil, nil, nil

---@param chunk string|function
---@param name? string
function _G.load(chunk, name, _, ...)
  local loaded, problem = load(chunk, name, "t", ...)
  if not loaded then return nil, problem end
  compiled(loaded, select("#", ...) == 0 or rawequal(..., globals))
  return loaded
end

---@param seed? number
function math.randomseed(seed, ...)
  return randomseed(type(seed) == "number" and seed // 1 or seed or SEED, ...)
end
randomseed(SEED)

for name, member in pairs(math) do
  if name ~= "type" then _G[name] = member end
end

-- The API's errors are userdata, and a script that catches one expects a string.
---@param problem any
local function as_text(problem)
  return type(problem) == "userdata" and describe(problem) or problem
end

---@param ok boolean
local function caught(ok, ...)
  if ok or select("#", ...) == 0 then return ok, ... end
  return false, as_text((...))
end

function _G.pcall(...)
  return caught(pcall(...))
end

---@param body function
---@param handler function
function _G.xpcall(body, handler, ...)
  return xpcall(body, function(problem) return handler(as_text(problem)) end, ...)
end

-- The watchdog must know which coroutine runs.
local function returned(...)
  follow((running()))
  return caught(...)
end

---@param switch fun(thread: thread, ...): boolean, ...
local function followed(switch)
  return function(thread, ...)
    if type(thread) ~= "thread" then error("a coroutine was expected, not " .. type(thread), 2) end
    follow(thread)
    return returned(switch(thread, ...))
  end
end
local followed_resume, followed_close = followed(resume), followed(close)
coroutine.resume, coroutine.close = followed_resume, followed_close

---@param thread thread
---@param ok boolean
local function unwrapped(thread, ok, ...)
  if ok then return ... end
  if status(thread) == "dead" then followed_close(thread) end
  error((...), 0)
end

---@param body function
function coroutine.wrap(body)
  if type(body) ~= "function" then error("a function was expected, not " .. type(body), 2) end
  local thread = create(body)
  return function(...) return unwrapped(thread, followed_resume(thread, ...)) end
end
