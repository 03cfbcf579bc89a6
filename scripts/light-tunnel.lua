-- A flight through the Magical Light Tunnel, with a surprise at the end.
-- After the JS1k 2019 entry and article by @jylikangas. The mouse or the arrows play the surprise.
local story = require "light-tunnel.story"
local breakout = require "light-tunnel.breakout"
local arcade = require "light-tunnel.arcade"

local LENGTH = 96
local FADE = 1.5
local INK = { 0.75, 0.88, 1 }

demo { length = LENGTH }

-- Rises from 0 after `from`, and is back at 0 by `to`.
---@type fun(time: number, from: number, to: number): number
local function during(time, from, to)
  return max(min((time - from) / FADE, (to - time) / FADE, 1), 0)
end

---@type fun(words: string, y: number, size: number, alpha: number)
local function caption(words, y, size, alpha)
  if alpha > 0 then text(words, W / 2, H * y, rgb(INK[1], INK[2], INK[3], alpha), H * size, "center") end
end

---@type fun(time: number, dt: number)
function frame(time, dt)
  time = time % LENGTH
  local played = breakout.by_hand(time - story.ARRIVAL, dt)
  local t = played and story.STOP or story.position(time)
  story.draw(t, time)
  arcade.draw(played or breakout.by_itself(time - story.ARRIVAL), story.LAST - t)
  if played then return end

  caption("MAGICAL LIGHT TUNNEL", 0.2, 0.07, during(time, -FADE / 2, 5))
  caption("after @jylikangas, JS1k 2019", 0.3, 0.028, during(time, 0, 5) * 0.7)
  caption("mouse or arrows to play", 0.62, 0.028, during(time, story.ARRIVAL - FADE, story.ARRIVAL + 5) * 0.8)
  local dusk = 1 - during(time, -FADE, LENGTH)
  if dusk > 0 then cls(rgb(0, 0, 0, dusk)) end
end
