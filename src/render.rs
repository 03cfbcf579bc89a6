use std::path::PathBuf;

use adit_stage::{Job, Output, Span, abandon_output, render};
use anyhow::Result;
use clap::Args;
use serde_json::json;

use crate::options::{Options, Range, seconds};
use crate::overwriting::refuse_to_overwrite;
use crate::report::{self, FAILURE, Progress};

pub const FPS: f64 = 60.0;
pub const GIF_FPS: f64 = 25.0;
const RANGE: [&str; 3] = ["from", "to", "no_preroll"];

/// Write an effect's frames to a PNG, numbered PNGs, a loop or a video
#[derive(Args)]
#[command(after_help = "Examples:\n  adit render light-tunnel --at 60 -o cave.png\n  \
                        adit render mine.lua --to 4 --size 480x270 -o mine.gif\n  \
                        adit render equalizer --audio song.mp3 -o clip.mp4\n  \
                        adit render mine.lua --from 2 --to 3 -o frames/%05d.png")]
pub struct Render {
    /// A built-in's name, a .lua script, a .js dweet, a TIC-80 cart, a demo's .zip, a plugin library or its crate's folder
    effect: PathBuf,
    /// Ends in .png, .gif, .apng, .webp, .mp4 or .webm, or is a pattern like frames/%05d.png
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// One frame, drawn directly at this time from a fresh state
    #[arg(long, value_name = "SECONDS", value_parser = seconds, conflicts_with = "frame", conflicts_with_all = RANGE)]
    at: Option<f64>,
    /// Run frames 0 to N, and keep the last
    #[arg(long, value_name = "N", conflicts_with_all = RANGE)]
    frame: Option<u64>,
    /// From 1 to 100, for a video [default: 80]. With it, a .webp is lossy, much smaller, and needs ffmpeg
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=100))]
    quality: Option<u8>,
    #[command(flatten)]
    range: Range,
    #[command(flatten)]
    options: Options,
    /// Report as JSON
    #[arg(long)]
    pub json: bool,
}

impl Render {
    pub fn run(self) -> Result<()> {
        let mut output = Output::new(&self.output)?;
        if let Some(quality) = self.quality {
            output = output.with_quality(quality)?;
        }
        refuse_to_overwrite(&self.output, self.options.files().chain([&self.effect]))?;
        let span = match (self.at, self.frame, self.range.from.or(self.range.to)) {
            (Some(time), ..) => Span::At(time),
            (_, Some(frame), _) => Span::Frame(frame),
            (.., None) if output.is_still() => Span::Frame(0),
            _ => self.range.span(),
        };
        let fps = self.range.fps.unwrap_or(if output.is_gif() { GIF_FPS } else { FPS });
        write(&self.options.job(&self.effect, span, fps)?, &output, self.json)
    }
}

pub fn write(job: &Job, output: &Output, json: bool) -> Result<()> {
    ctrlc::set_handler(|| {
        abandon_output(|| {
            report::remark("error: interrupted, so nothing was written");
            std::process::exit(FAILURE.into())
        })
    })?;
    let rendered = render(job, output, &mut Progress::new(json))?;
    let frames = rendered.frames;
    let size = job.size;
    let fps = job.fps;
    if json {
        let files: Vec<_> = rendered.files.iter().map(|file| file.to_string_lossy()).collect();
        return report::result(
            json!({ "files": files, "frames": frames, "width": size.width(), "height": size.height(), "fps": fps }),
        );
    }
    let count = if frames == 1 { String::new() } else { format!(", {frames} frames at {fps} fps") };
    report::remark(format!("wrote {} ({size}{count})", output.path().display()));
    Ok(())
}
