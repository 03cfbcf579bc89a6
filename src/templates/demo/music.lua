-- The music: a function that gets seconds, and returns a sample from -1 to 1. A file would do too: audio = "tune.xm".
local NOTES = { 0, 7, 12, 15, 12, 7, 10, 3 } -- In semitones.
local ROOTS = { 0, 0, -4, -2 }

---@param semitones number
local function hertz(semitones) return 220 * 2 ^ (semitones / 12) end

---@param time number
return function(time)
  local beats = time * 2
  local root = ROOTS[floor(beats / 4) % #ROOTS + 1]
  local since_beat, since_note = fract(beats) / 2, fract(beats * 2) / 4
  local kick = sin(300 * since_beat + 30 * (1 - exp(-since_beat * 30))) * exp(-since_beat * 12)
  local bass = sin(2 * pi * hertz(root - 24) * since_beat) * sin(pi * fract(beats))
  local pitch = hertz(root + NOTES[floor(beats * 2) % #NOTES + 1])
  local pluck = sin(2 * pi * pitch * since_note) * exp(-since_note * 16)
  return (0.45 * kick + 0.25 * bass + 0.2 * pluck) * smoothstep(24, 21, time)
end
