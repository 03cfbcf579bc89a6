-- A small demo. `adit play demo.lua` shows it, and `adit export demo.lua --exe -o demo.zip` hands it in.
demo { title = "My demo", length = 24, bpm = 120, audio = require "music" }

-- Each scene starts at so many seconds.
frame = scenes {
  { 0, require "scenes.intro" },
  { 6, require "scenes.ride", fade = 1 },
  { 16, require "scenes.credits", fade = 1 },
}
