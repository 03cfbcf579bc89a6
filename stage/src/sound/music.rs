//! Music as samples, so that a seek is instant and exact.
//!
//! A recording is decoded whole. A module or a function is played by a runner, and fills the music through a [`Feed`].

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use adit_engine::effect::{Inputs, Limits, SOUND_RATE, Score};
use adit_engine::error::Error;
use adit_engine::files::{FileSource, FilesRead};

use super::blocks::Blocks;
use super::feed::Feed;
use super::file;
use crate::disk::Disk;
use crate::opened::Opened;
use crate::runner::{BLOCK, Launch, ModuleFile, ModuleFormat, Runner};

const LARGEST_MODULE: u64 = 64 << 20;

enum Samples {
    /// Left and right.
    Decoded(Vec<[i16; 2]>),
    Made(Arc<Blocks>),
}

pub(crate) struct Music {
    pub(super) rate: u32,
    samples: Samples,
    /// Unless it is endless.
    pub seconds: Option<f64>,
    /// If it is a module.
    pub score: Option<Arc<Score>>,
    /// What is wrong with a file that plays all the same.
    pub warning: Option<Error>,
}

impl Music {
    /// A module comes with a feed. `launch` is that of the effect, whose limits it has too.
    pub fn open(path: &Path, launch: &Launch, live: bool) -> Result<(Self, Option<Feed>), Error> {
        let in_file = |why: String| Error::new(why).in_file(path.display());
        if !Disk.is_file(path) {
            return Err(in_file(
                if Disk.entry_type(path).is_some() { "it is not a file" } else { "no such file" }.into(),
            ));
        }
        let opened = Disk.open_file(path, &launch.limits).map_err(|error| in_file(error.to_string()))?;
        if let Some(module) = read_module(&opened, &launch.limits).map_err(|error| in_file(error.to_string()))? {
            let (runner, score) = Runner::load_module(launch, path.display().to_string(), module, live)?;
            room_beside(score.seconds(), &launch.limits).map_err(in_file)?;
            let (music, feed) = Self::fed_by(runner, score.seconds());
            return Ok((Self { score: Some(score), ..music }, Some(feed)));
        }
        let decoded = file::read(&opened).map_err(|error| in_file(error.to_string()))?;
        let warning = decoded.flaws.summary().map(in_file);
        let seconds = Some(decoded.samples.len() as f64 / f64::from(decoded.rate));
        Ok((
            Self { rate: decoded.rate, samples: Samples::Decoded(decoded.samples), seconds, score: None, warning },
            None,
        ))
    }

    /// The first seconds of an effect's audio function. `pinned` stands in for its files.
    pub fn of_function(
        launch: &Launch,
        inputs: Inputs,
        pinned: FilesRead,
        seconds: f64,
    ) -> Result<(Self, Feed), Error> {
        let memory = room_beside(seconds, &launch.limits).map_err(|why| Error::new(why).in_file(&launch.spec.name))?;
        let launch = Launch { limits: Limits { memory, ..launch.limits }, ..launch.clone() };
        Ok(Self::fed_by(Runner::load_function(&launch, inputs, pinned)?, seconds))
    }

    pub fn of_blocks(blocks: Arc<Blocks>) -> Self {
        Self { rate: SOUND_RATE, samples: Samples::Made(blocks), seconds: None, score: None, warning: None }
    }

    fn fed_by(runner: Runner, seconds: f64) -> (Self, Feed) {
        let blocks = Arc::<Blocks>::default();
        (Self { seconds: Some(seconds), ..Self::of_blocks(blocks.clone()) }, Feed::new(runner, blocks, seconds))
    }

    /// The samples from number `first` on, with silence where there are none.
    pub(super) fn copy(&self, first: u64, target: &mut [[i16; 2]]) {
        target.fill([0; 2]);
        match &self.samples {
            Samples::Decoded(samples) => {
                let rest = usize::try_from(first).ok().and_then(|first| samples.get(first..)).unwrap_or_default();
                target.iter_mut().zip(rest).for_each(|(slot, sample)| *slot = *sample);
            }
            Samples::Made(blocks) => blocks.copy(first, target),
        }
    }

    fn sample_numbers(&self, seconds: Range<f64>) -> [u64; 2] {
        [seconds.start, seconds.end].map(|time| (time * f64::from(self.rate)).round() as u64)
    }

    pub fn samples_in(&self, seconds: Range<f64>) -> Vec<[i16; 2]> {
        let [first, end] = self.sample_numbers(seconds);
        let mut samples = vec![[0; 2]; (end - first) as usize];
        self.copy(first, &mut samples);
        samples
    }

    /// As 16-bit stereo, with silence after the end. Returns the rate.
    pub fn write_raw(&self, seconds: Range<f64>, file: File) -> io::Result<u32> {
        let [first, end] = self.sample_numbers(seconds);
        let mut file = BufWriter::new(file);
        let mut buffer = [[0; 2]; BLOCK];
        for start in (first..end).step_by(BLOCK) {
            let samples = &mut buffer[..(end - start).min(BLOCK as u64) as usize];
            self.copy(start, samples);
            samples.as_flattened().iter().try_for_each(|level| file.write_all(&level.to_le_bytes()))?;
        }
        file.flush().map(|()| self.rate)
    }
}

/// Nothing, if it is not a module.
fn read_module(mut file: &Opened, limits: &Limits) -> io::Result<Option<ModuleFile>> {
    let mut bytes = Vec::new();
    file.take(ModuleFormat::HEAD as u64).read_to_end(&mut bytes)?;
    let Some(format) = ModuleFormat::of(&bytes) else { return file.rewind().map(|()| None) };
    let size = file.length()?;
    if size > LARGEST_MODULE {
        return Err(io::Error::other(format!("a module is limited to {} MiB", LARGEST_MODULE >> 20)));
    }
    if size > limits.memory as u64 {
        return Err(io::Error::other(format!("this module has {}", limits.out_of_memory())));
    }
    file.take(size).read_to_end(&mut bytes)?;
    Ok(Some(ModuleFile { format, bytes }))
}

/// The memory that is left beside so much sound.
fn room_beside(seconds: f64, limits: &Limits) -> Result<usize, String> {
    let bytes = (seconds * f64::from(SOUND_RATE) * size_of::<[i16; 2]>() as f64) as usize;
    let left = limits.memory.checked_sub(bytes).filter(|&left| left > 0);
    left.ok_or_else(|| format!("{seconds:.0} s of sound have {}", limits.out_of_memory()))
}
