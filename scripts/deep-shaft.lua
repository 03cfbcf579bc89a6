-- A whole demo of about a minute, with a logo, meshes, a scroller and its own music.
local score = require "deep-shaft.score"
local BAR = score.BAR

demo { title = "Deep Shaft", length = score.END * BAR, bpm = score.BPM, audio = require "deep-shaft.music" }

local show = scenes {
  { 0, require "deep-shaft.gate" },
  { score.GALLERY * BAR - 0.6, require "deep-shaft.gallery", fade = 0.6 },
  { score.DESCENT * BAR, require "deep-shaft.descent" },
  { score.CAVERN * BAR, require "deep-shaft.cavern" },
  { score.CORE * BAR, require "deep-shaft.core" },
  { score.CREDITS * BAR, require "deep-shaft.credits" },
}

function frame(time, dt)
  show(time, dt)
  bloom { threshold = 0.5, strength = 1 + 0.5 * score.pulse() }
end
