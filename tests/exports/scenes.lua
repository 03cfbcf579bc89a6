-- Scenes with fades and trails, and a function as the music.
local function music(t)
  local tick = floor(t * 8000)
  return sin(t * 440 * pi) * (1 - beat() % 1) / 2, (tick * 5 & tick >> 7) % 256 / 512
end
demo { length = 6, bpm = 90, audio = music }
frame = scenes {
  { 0, function(_, _, progress) cls "maroon" rect(0, 0, W * progress, H / 2, "gold") end, fade = 1 },
  { 2, function(time) circ(W * time / 2, H / 2, H / 4, "cyan") end, fade = 1.5 },
  { 4, function() tunnel { lights = "spiral" } end },
}
