//! Sound effects, music and the spectrum.

use std::cell::RefCell;

use adit_engine::effect::SpectrumValue;

use crate::lua::{Arguments, Outcome, Refusal, Returned};
use crate::machine::Machine;
use crate::sound::{CHANNELS, Cue, EFFECT_COUNT, Effect, Note, TRACK_COUNT};

declare! {
    sfx "(id, note?, duration?, channel?, volume?, speed?)" "Plays a sound effect, at a note such as 'C#4'. -1 stops it.",
    music "(track?, frame?, row?, loop?, sustain?, tempo?, speed?)" "Plays a track. With none, it stops the music.",
    fft "(bin, last?)" "Returns the level in one of 1,024 bins, or the sum up to last. It hears --listen or --audio.",
    ffts "(bin, last?)" "As fft, but smoothed.",
}

/// In semitones from the lowest C. Nothing leaves the effect's own.
fn note(arguments: &Arguments) -> Result<Option<i32>, Refusal> {
    const NAMES: &[u8] = b"C-C#D-D#E-F-F#G-G#A-A#B-";
    match arguments.string(1) {
        Some(&[letter, sign, octave]) => {
            let semitone = NAMES.chunks(2).position(|name| name == [letter, sign]);
            Ok(semitone.map(|semitone| semitone as i32 + (i32::from(octave) - i32::from(b'1')) * 12))
        }
        None if !arguments.is_float(1) => Ok(arguments.integer(1).map(|_| arguments.whole(1))),
        _ => Err(Refusal::Because("a note is an integer, or a string such as 'C-4' or 'C#4'; x//1|0 makes an integer")),
    }
}

fn sfx(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    arguments.need(1..)?;
    let number = arguments.whole(0);
    let channel = arguments.whole(3) as usize;
    if number >= EFFECT_COUNT || channel >= CHANNELS {
        return Err(Refusal::Because("the effects run from 0 to 63, and the channels from 0 to 3"));
    }
    let key = note(&arguments)?;
    let volume = match arguments.list(4) {
        Some(mut sides) => [sides.next(), sides.next()].map(|side| side.unwrap_or(0)),
        None => [arguments.whole_or(4, 15); 2],
    };
    let Machine { memory, sound, .. } = &mut *machine.borrow_mut();
    let note = u8::try_from(number).ok().map(|effect| {
        let stored = Effect::read(memory, effect);
        let speed = Some(arguments.whole_or(5, i32::MAX)).filter(|speed| (-4..4).contains(speed));
        let duration = arguments.whole_or(2, -1);
        Note { effect, key: key.unwrap_or(stored.key()), duration, speed: speed.unwrap_or(stored.speed()) }
    });
    sound.play_effect(memory, channel, note, volume.map(|side| (side & 15) as u8));
    Ok(Returned::Nothing)
}

fn music(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    let [track, frame, row, tempo, speed] = [0, 1, 2, 5, 6].map(|index| arguments.whole_or(index, -1));
    let loops = arguments.count() < 4 || arguments.is_true(3);
    let Machine { memory, sound, .. } = &mut *machine.borrow_mut();
    match track {
        ..0 => sound.stop_music(memory),
        TRACK_COUNT.. => return Err(Refusal::Because("the tracks run from 0 to 7")),
        _ => {
            let sustains = arguments.is_true(4);
            sound.play_music(memory, Cue { track: track as u8, frame, row, loops, sustains, tempo, speed });
        }
    }
    Ok(Returned::Nothing)
}

fn spectrum(machine: &RefCell<Machine>, arguments: &Arguments, value: SpectrumValue) -> Outcome {
    arguments.need(1..)?;
    let [first, last] = [arguments.whole(0), arguments.whole_or(1, -1)].map(f64::from);
    Ok(Returned::Float(machine.borrow().spectrum.read(value, first, last)))
}

fn fft(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    spectrum(machine, &arguments, SpectrumValue::Now)
}

fn ffts(machine: &RefCell<Machine>, arguments: Arguments) -> Outcome {
    spectrum(machine, &arguments, SpectrumValue::Smooth)
}
