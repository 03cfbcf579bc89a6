//! A sound file, decoded whole, so that a seek is instant and exact.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::Path;

use adit_engine::error::Error;

use super::file::{self, DecodeError};

pub(crate) struct Music {
    pub(super) rate: u32,
    /// Left and right.
    pub(super) samples: Vec<[i16; 2]>,
    /// What is wrong with a file that plays all the same.
    pub warning: Option<Error>,
}

impl Music {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let in_file = |why: String| Error::new(why).in_file(path.display());
        if !path.is_file() {
            return Err(in_file(if path.exists() { "it is not a file" } else { "no such file" }.into()));
        }
        let decoded = File::open(path).map_err(DecodeError::from).and_then(|opened| file::read(&opened));
        let decoded = decoded.map_err(|error| in_file(error.to_string()))?;
        Ok(Self { rate: decoded.rate, samples: decoded.samples, warning: decoded.flaws.summary().map(in_file) })
    }

    /// As 16-bit stereo, with silence after the end. Returns the rate.
    pub fn write_raw(&self, seconds: Range<f64>, file: File) -> io::Result<u32> {
        let [first, end] = [seconds.start, seconds.end].map(|time| (time * f64::from(self.rate)).round() as usize);
        let mut file = BufWriter::new(file);
        let mut levels = (first..end).flat_map(|index| *self.samples.get(index).unwrap_or(&[0; 2]));
        levels.try_for_each(|level| file.write_all(&level.to_le_bytes()))?;
        file.flush().map(|()| self.rate)
    }

    pub fn seconds(&self) -> f64 {
        self.samples.len() as f64 / f64::from(self.rate)
    }
}
