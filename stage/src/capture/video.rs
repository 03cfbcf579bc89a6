//! MP4, WebM and lossy WebP, through ffmpeg. It runs in the output's hidden folder, so no name of the user's reaches its command.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use adit_engine::color::Pixel;
use adit_engine::effect::{MadeSound, SOUND_RATE};
use adit_engine::error::Error;
use adit_engine::geometry::Size;

use crate::sound::Music;

/// BT.709 in limited range, as 4:2:0, and tagged so: browsers and phones play nothing else alike.
/// From version 7.1, ffmpeg takes the tags from the filter, and not from the flags.
const COLORS: &str = "-vf scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,\
                      setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv \
                      -colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv";
pub(super) const USUAL_QUALITY: u8 = 80;
const LOG: &str = "log";
const MUSIC: &str = "music";
const SILENT_VIDEO: &str = "silent";
const SAMPLE_BYTES: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Container {
    Mp4,
    WebM,
    WebP,
}

impl Container {
    /// `quality` is from 1 to 100.
    fn picture_arguments(self, quality: u8) -> String {
        let rate_factor =
            |usual: f64, step: f64| (usual + (f64::from(USUAL_QUALITY) - f64::from(quality)) * step).round();
        match self {
            Self::Mp4 => format!("{COLORS} -c:v libx264 -preset faster -crf {}", rate_factor(18.0, 0.4)),
            Self::WebM => {
                format!("{COLORS} -c:v libvpx-vp9 -crf {} -b:v 0 -cpu-used 5 -row-mt 1", rate_factor(26.0, 0.46))
            }
            Self::WebP => format!("-pix_fmt bgra -c:v libwebp -quality {quality}"),
        }
    }

    fn sound_and_file_arguments(self) -> &'static str {
        match self {
            Self::Mp4 => "-c:a aac -b:a 256k -movflags +faststart -f mp4",
            Self::WebM => "-c:a libopus -b:a 192k -f webm",
            Self::WebP => "-loop 0 -f webp",
        }
    }
}

pub(super) fn check(container: Container, size: Size) -> Result<(), Error> {
    if container != Container::WebP && !(size.width() | size.height()).is_multiple_of(2) {
        return Err(Error::new(format!("a video's width and height must be even, and {size} is not")));
    }
    let tried = Command::new("ffmpeg").arg("-version").stdin(Stdio::null()).output();
    tried.map(drop).map_err(|_| Error::new("video needs ffmpeg on the path; GIF and PNG do not"))
}

pub(super) struct Video {
    ffmpeg: Child,
    folder: PathBuf,
    name: OsString,
    container: Container,
    /// The numbers of the samples that it lasts for.
    samples: Range<u64>,
    /// What the effect has made with its frames. It is added once they are all there.
    made_sound: Option<File>,
}

fn run_ffmpeg(folder: &Path, arguments: &str, container: Container, name: &OsStr) -> io::Result<Child> {
    let mut command = Command::new("ffmpeg");
    let arguments = ["-v error -y", arguments, container.sound_and_file_arguments()];
    command.args(arguments.iter().flat_map(|part| part.split_whitespace())).arg(name);
    command.current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(File::create(folder.join(LOG))?);
    adit_system::process::keep_from_ctrl_c(&mut command);
    command.spawn()
}

fn music_arguments(rate: u32) -> String {
    format!("-f s16le -ac 2 -ar {rate} -i {MUSIC}")
}

impl Video {
    /// `seconds` are those of the effect that it shows.
    pub fn start(
        file: &Path,
        (container, quality): (Container, u8),
        size: Size,
        fps: f64,
        music: Option<&Music>,
        seconds: Range<f64>,
    ) -> io::Result<Self> {
        let (folder, name) = file.parent().zip(file.file_name()).ok_or(io::ErrorKind::InvalidInput)?;
        let mut arguments = vec![format!("-f rawvideo -pix_fmt rgb0 -s {size} -framerate {fps} -i pipe:0")];
        if let Some(music) = music.filter(|_| container != Container::WebP) {
            arguments.push(music_arguments(music.write_raw(seconds.clone(), File::create(folder.join(MUSIC))?)?));
        }
        arguments.push(container.picture_arguments(quality));
        let ffmpeg = run_ffmpeg(folder, &arguments.join(" "), container, name)?;
        let [first, end] = [seconds.start, seconds.end].map(|time| (time * f64::from(SOUND_RATE)).round() as u64);
        Ok(Self { ffmpeg, folder: folder.into(), name: name.into(), container, samples: first..end, made_sound: None })
    }

    pub fn add_sound(&mut self, MadeSound { first, samples }: &MadeSound) -> io::Result<()> {
        let wanted = samples.get(self.samples.start.saturating_sub(*first) as usize..).unwrap_or_default();
        if wanted.is_empty() || self.container == Container::WebP {
            return Ok(());
        }
        let file = self.made_sound.take().map_or_else(|| File::create(self.folder.join(MUSIC)), Ok)?;
        let file = self.made_sound.insert(file);
        file.seek(SeekFrom::Start(first.saturating_sub(self.samples.start) * SAMPLE_BYTES))?;
        file.write_all(&wanted.as_flattened().iter().flat_map(|level| level.to_le_bytes()).collect::<Vec<_>>())
    }

    pub fn add(&mut self, pixels: &[Pixel]) -> io::Result<()> {
        let written =
            self.ffmpeg.stdin.as_ref().map_or(Ok(()), |mut pipe| pipe.write_all(bytemuck::cast_slice(pixels)));
        written.or_else(|error| self.wait().and(Err(error)))
    }

    pub fn finish(&mut self) -> io::Result<()> {
        self.wait()?;
        let Some(file) = self.made_sound.take() else { return Ok(()) };
        file.set_len((self.samples.end - self.samples.start) * SAMPLE_BYTES)?;
        fs::rename(self.folder.join(&self.name), self.folder.join(SILENT_VIDEO))?;
        let arguments = format!("-i {SILENT_VIDEO} {} -c:v copy", music_arguments(SOUND_RATE));
        self.ffmpeg = run_ffmpeg(&self.folder, &arguments, self.container, &self.name)?;
        self.wait()
    }

    fn wait(&mut self) -> io::Result<()> {
        if self.ffmpeg.wait()?.success() {
            return Ok(());
        }
        let said = fs::read_to_string(self.folder.join(LOG)).unwrap_or_default();
        Err(io::Error::other(format!("ffmpeg failed: {}", said.lines().next().unwrap_or("it gave no reason"))))
    }
}

impl Drop for Video {
    fn drop(&mut self) {
        self.ffmpeg.kill().and_then(|()| self.ffmpeg.wait()).ok();
    }
}
