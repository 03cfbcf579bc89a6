//! Turns a module into samples.

use adit_engine::effect::{SOUND_RATE, Score};
use xmrs::prelude::Module;
use xmrsplayer::xmrsplayer::XmrsPlayer;

use super::ModuleFile;
use super::load::load;
use super::score::score;

pub(in crate::runner) struct ModulePlayer {
    module: Module,
    /// In samples, to the end of its last row. The player itself would start again.
    length: usize,
}

impl ModulePlayer {
    /// The error is the cause.
    pub fn load(file: ModuleFile) -> Result<(Self, Score), &'static str> {
        let mut module = load(file)?;
        let score = score(&mut module).ok_or("it has no rows to play")?;
        let length = (score.seconds() * f64::from(SOUND_RATE)).round() as usize;
        Ok((Self { module, length }, score))
    }

    /// Once through, as left and right.
    pub fn samples(&self) -> impl Iterator<Item = [i16; 2]> {
        let mut player = XmrsPlayer::new(&self.module, SOUND_RATE, 0);
        std::iter::from_fn(move || player.sample(true).map(<[i16; 2]>::from)).take(self.length)
    }
}
