-- What the music and the picture agree on: the tempo, the bar at which each part starts, and when the kick drum plays.
local score = { BPM = 128, GALLERY = 4, DESCENT = 8, CAVERN = 16, BUILD = 20, CORE = 24, CREDITS = 32, END = 35 }
score.BEAT = 60 / score.BPM
score.BAR = 4 * score.BEAT

---@param bars number
function score.has_kick(bars)
  local is_break = bars >= score.CAVERN and bars < score.BUILD
  local is_held_breath = bars % 8 >= 7.5 and bars < score.CORE
  return bars >= score.GALLERY + 2 and bars < score.CREDITS + 0.25 and not is_break and not is_held_breath
end

---1 on a kick, and then falling to 0.
function score.pulse()
  return score.has_kick(beat() / 4) and exp(-6 * fract(beat())) or 0
end

return score
