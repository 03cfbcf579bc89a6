-- The music, as a function of the time. Notes and levels are worked out once in a while, and the waves at every sample.
local score = require "deep-shaft.score"

local RATE, SAMPLES_A_STEP = 44100, 32
local TURN = 2 * pi
local sin, random = math.sin, math.random

-- In semitones from the A at 440 Hz: D minor, B flat, F and C, each with its bass note first.
local CHORDS = { { -31, -7, -4, 0 }, { -35, -7, -4, 1 }, { -28, -9, -4, 0 }, { -33, -9, -5, -2 } }
local ARPEGGIO = { 2, 4, 3, 4, 2, 3, 4, 3 }
local OCTAVES = { 12, 12, 12, 24, 12, 12, 24, 12, 12, 24, 12, 12, 24, 12, 12, 24 }
-- Eighth notes. `false` holds the one before.
local MELODY = {
  12, false, false, 8, false, 5, 8, 10, 13, false, false, 12, false, 8, 5, false,
  12, false, false, 8, false, 3, 8, 12, 10, false, false, 7, false, 3, 7, 10,
  12, false, false, 8, false, 5, 8, 12, 17, false, false, 15, false, 13, 12, 13,
  15, false, false, 12, false, 8, 12, 15, 19, false, false, 15, false, 19, 20, 19,
}

---How far a wave moves in a sample, where 1 is a whole period.
---@param semitones number
local function pace(semitones) return 440 * 2 ^ (semitones / 12) / RATE end

---@param bars number
---@param from number
---@param to number
local function during(bars, from, to) return bars >= from and bars < to and 1 or 0 end

---@param length integer
local function silence(length)
  local samples = {}
  for i = 1, length do samples[i] = 0.0 end
  return samples
end

-- What `conduct` sets.
local kick_at, kick_level, clap_level, hat_level, wash_level, wash_tone, duck = 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0
local bass_pace, bass_level, bass_tone = 0.0, 0.0, 0.0
local pad_pace1, pad_pace2, pad_pace3, pad_level, pad_tone = 0.0, 0.0, 0.0, 0.0, 0.0
local pluck_pace, pluck_level, pluck_bite, lead_pace, lead_level, volume = 0.0, 0.0, 0.0, 0.0, 0.0, 0.0

---A note's loudness so many seconds after it starts. It ends at `length` with no click.
---@param seconds number
---@param decay number
---@param length number
local function struck(seconds, decay, length)
  return min(seconds * 400, 1, (length - seconds) * 200) * exp(-seconds * decay)
end

---@param bars number
---@param driving number
local function conduct_drums(bars, driving)
  local since_beat, since_step = bars * 4 % 1 * score.BEAT, bars * 16 % 1 * score.BEAT / 4
  local sixteenth = floor(bars * 16) % 16
  local has_kick = score.has_kick(bars)
  kick_at = bars * score.BAR - since_beat
  kick_level = has_kick and (0.4 + 0.25 * driving) * exp(-since_beat * 7) * min(1, (0.3 - since_beat) * 12) or 0
  kick_level = max(kick_level, 0)
  duck = has_kick and 1 - 0.75 * exp(-since_beat * 9) * min(1, since_beat * 300) or 1

  local rise = during(bars, score.DESCENT - 2, score.DESCENT) + during(bars, score.CORE - 2, score.CORE)
  rise = rise * (bars % 2 / 2)
  local roll = rise * rise * 0.4 * exp(-since_step * 30)
  clap_level = roll + (sixteenth // 4 % 2 == 1 and driving * 0.5 * exp(-since_beat * 20) or 0)
  local hats = max(driving, 0.6 * during(bars, score.BUILD, score.CORE), 0.4 * during(bars, 6, score.DESCENT))
  hat_level = hats * (sixteenth % 4 == 2 and 0.11 * exp(-since_step * 22) or 0.06 * exp(-since_step * 80))
  local crash = bars >= score.DESCENT and exp(-(bars % 8) * 2.4) or 0
  wash_level = 0.2 * rise * rise + 0.22 * crash + 0.05 * smoothstep(score.DESCENT, 0, bars)
  wash_tone = 0.02 + 0.7 * max(rise * rise, crash)
end

---@param bars number
---@param driving number
local function conduct_notes(bars, driving)
  local is_over = bars >= score.CREDITS
  local chord = CHORDS[is_over and 1 or floor(bars) % 4 + 1]
  local sixteenth, since_step = floor(bars * 16) % 16, bars * 16 % 1 * score.BEAT / 4
  local brightness = max(driving, smoothstep(2, score.DESCENT, bars % 16) ^ 2)

  bass_pace = pace(chord[1] + (driving > 0 and sixteenth % 4 == 2 and 12 or 0))
  if driving > 0 then
    bass_level = sixteenth % 4 == 0 and 0 or 0.36 * struck(since_step, 5, score.BEAT / 4)
    bass_tone = 0.03 + 0.2 * exp(-since_step * 28)
  else
    bass_level, bass_tone = 0.17 * duck * smoothstep(1, score.GALLERY, bars), 0.02
  end

  pad_pace1, pad_pace2, pad_pace3 = pace(chord[2]), pace(chord[3]), pace(chord[4])
  pad_level, pad_tone = 0.07 * duck, 0.06 + 0.2 * brightness + 0.02 * sin(bars * pi)

  local is_sparse = bars < score.GALLERY or during(bars, score.CAVERN, score.BUILD) > 0 or is_over
  local steps_a_note = is_sparse and 4 or 1
  local since_note = bars * 16 % steps_a_note * score.BEAT / 4
  local note = sixteenth // steps_a_note + 1
  pluck_pace = pace(chord[ARPEGGIO[(note - 1) % #ARPEGGIO + 1]] + OCTAVES[note] - (is_sparse and 0 or 12))
  pluck_level = 0.13 * struck(since_note, is_sparse and 7 or 13, steps_a_note * score.BEAT / 4)
  pluck_bite = (0.9 + 1.8 * brightness) * exp(-since_note * 14)

  local eighth = floor(bars * 8) % #MELODY + 1
  local held = bars * 8 % 1
  while not MELODY[eighth] do eighth, held = eighth - 1, held + 1 end
  local target = pace(MELODY[eighth] + 0.18 * min(held / 2, 1) * sin(bars * 64))
  lead_pace = lead_pace + (target - lead_pace) * 0.08
  local wanted = 0.13 * during(bars, score.CORE, score.CREDITS) + 0.07 * during(bars, score.DESCENT + 4, score.CAVERN)
  lead_level = lead_level + (wanted * (0.7 + 0.3 * exp(-held)) * (0.5 + 0.5 * duck) - lead_level) * 0.1
end

---@param time number
local function conduct(time)
  local bars = time / score.BAR
  local driving = during(bars, score.DESCENT, score.CAVERN) + during(bars, score.CORE, score.CREDITS)
  conduct_drums(bars, driving)
  conduct_notes(bars, driving)
  volume = smoothstep(0, 0.5, bars) * smoothstep(score.END, score.END - 2.5, bars)
end

-- The waves' phases, the filters' memories, and two echoes that feed each other.
local bass_phase, pluck_phase, lead_phase, lead_twin = 0.0, 0.0, 0.0, 0.0
local left1, left2, left3, right1, right2, right3 = 0.0, 0.3, 0.6, 0.2, 0.5, 0.8
local bass_band, bass_low, lead_soft, lead_low, clap_band, clap_low, last_hiss = 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0
local left_soft, left_low, right_soft, right_low, wash_low, echo_low = 0.0, 0.0, 0.0, 0.0, 0.0, 0.0
local LEFT_DELAY, RIGHT_DELAY = floor(0.75 * score.BEAT * RATE), floor(0.5 * score.BEAT * RATE)
local left_echo, right_echo = silence(LEFT_DELAY), silence(RIGHT_DELAY)
local count = 0

---@param time number
return function(time)
  if count % SAMPLES_A_STEP == 0 then conduct(time) end
  count = count + 1

  local hiss = random() * 2 - 1
  clap_low = clap_low + 0.24 * clap_band
  clap_band = clap_band + 0.24 * (hiss - clap_low - 0.9 * clap_band)
  wash_low = wash_low + wash_tone * (hiss - wash_low)
  local hat, clap, wash = (hiss - last_hiss) * hat_level, clap_band * clap_level * 1.6, wash_low * wash_level
  last_hiss = hiss
  local since_kick = time - kick_at
  local kick = sin(TURN * (47 * since_kick + 5.5 * since_kick / (since_kick + 0.018))) * kick_level

  bass_phase = (bass_phase + bass_pace) % 1
  bass_low = bass_low + bass_tone * bass_band
  bass_band = bass_band + bass_tone * (bass_phase * 2 - 1 - bass_low - 0.7 * bass_band)

  -- Each side has its own three saws, a little out of tune with the other's.
  left1, left2, left3 = (left1 + pad_pace1 * 1.004) % 1, (left2 + pad_pace2 * 0.997) % 1, (left3 + pad_pace3) % 1
  right1, right2 = (right1 + pad_pace1 * 0.996) % 1, (right2 + pad_pace2 * 1.003) % 1
  right3 = (right3 + pad_pace3 * 1.005) % 1
  left_soft = left_soft + pad_tone * (left1 + left2 + left3 - 1.5 - left_soft)
  left_low = left_low + pad_tone * (left_soft - left_low)
  right_soft = right_soft + pad_tone * (right1 + right2 + right3 - 1.5 - right_soft)
  right_low = right_low + pad_tone * (right_soft - right_low)

  pluck_phase = (pluck_phase + pluck_pace) % 1
  local pluck = sin(TURN * pluck_phase + pluck_bite * sin(2 * TURN * pluck_phase)) * pluck_level

  -- A parabola has far fewer overtones past the sample rate than a saw, and so does not whistle on high notes.
  lead_phase, lead_twin = (lead_phase + lead_pace * 1.003) % 1, (lead_twin + lead_pace * 0.4985) % 1
  local lead = lead_phase * (1 - lead_phase) + lead_twin * (1 - lead_twin)
  lead_low = lead_low + 0.25 * (lead - lead_low)
  lead_soft = lead_soft + 0.6 * ((lead - lead_low) * 30 * lead_level - lead_soft)

  local left_at, right_at = count % LEFT_DELAY + 1, count % RIGHT_DELAY + 1
  local from_left, from_right = left_echo[left_at], right_echo[right_at]
  echo_low = echo_low + 0.35 * (from_right - echo_low)
  left_echo[left_at] = (pluck + lead_soft + clap * 0.4 + left_low * pad_level) * 0.55 + echo_low * 0.6
  right_echo[right_at] = from_left * 0.75

  local middle = kick + bass_low * bass_level + clap + pluck + lead_soft
  local left = middle + left_low * pad_level * 2.4 + hat + wash + from_left * duck
  local right = middle + right_low * pad_level * 2.4 + hat * 0.7 - wash + from_right * duck
  -- Peaks are rounded off, and stay below 1.
  return volume * left / (1 + left * left) ^ 0.5, volume * right / (1 + right * right) ^ 0.5
end
