//! The flags that playing, rendering and benchmarking share.

use std::path::{Path, PathBuf};

use adit_dweet::internal::JS1K_ENTRY;
use adit_engine::effect::{KnobValue, KnobValues, Limits, Spec, TimingFlags};
use adit_engine::files::has_ending;
use adit_engine::geometry::Size;
use adit_plugin::{CARGO, Group, PLUGIN};
use adit_stage::{Job, Launch, Span, knob_file, read_knobs};
use adit_tic::CART;
use anyhow::{Result, bail};
use clap::Args;

use crate::allowance::{Allowance, BPM, RENDER_TIMEOUT, within};
use crate::bundle::Bundle;
use crate::kinds::{self, entries};
use crate::report;

pub const STAGE_TIMEOUT: f64 = 1.0;
const LONGEST_SECONDS: f64 = 1e9;

#[derive(Args, Default)]
pub struct Options {
    /// The picture's size [default: 1280x720 in a window, else 1920x1080]
    #[arg(long, value_name = "WxH")]
    pub size: Option<Size>,
    /// Turn a knob that the effect declares; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = turn)]
    param: Vec<(String, KnobValue)>,
    /// A library or crate whose effects, shapeshifters and switchers may be named; may be repeated
    #[arg(long, value_name = "PATH")]
    pub plugin: Vec<PathBuf>,
    /// Music, which is the clock and the spectrum: WAV, MP3, FLAC, Ogg Vorbis, MOD, XM, S3M or IT
    #[arg(long, value_name = "FILE", value_parser = file)]
    audio: Option<PathBuf>,
    /// Beats a minute [default: the demo's, else a module's, else 120]
    #[arg(long, value_name = "N", value_parser = |text: &str| within(text, *BPM.start(), *BPM.end()))]
    bpm: Option<f64>,
    /// Rocket's XML, or the base of .track files, or their folder [default: sync_*.track or sync.rocket, beside the
    /// script]
    #[arg(long, value_name = "PATH")]
    tracks: Option<PathBuf>,
    /// A .js file is a JS1k entry, and not a dweet
    #[arg(long)]
    pub js1k: bool,
    /// A .lua file is a TIC-80 cart, whatever it defines
    #[arg(long, conflicts_with = "js1k")]
    tic: bool,
    /// Let a demo's zip run the native code that it holds, and set its own limits
    #[arg(long)]
    trust: bool,
    /// Threads to draw on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    #[command(flatten)]
    pub allowance: Allowance,
}

impl Options {
    /// For a command that has only these two flags.
    pub fn of_lua(allowance: Allowance, tic: bool) -> Self {
        Self { allowance, tic, ..Self::default() }
    }

    /// Whether any was given that a dweet's calls do not depend on.
    pub fn are_for_effects(&self) -> bool {
        self.size.is_some() || self.kind_flag().is_some() || !self.param.is_empty() || !self.plugin.is_empty()
    }

    /// The name of the kind that a flag asks for.
    pub fn kind_flag(&self) -> Option<&'static str> {
        self.js1k.then_some(JS1K_ENTRY.name).or(self.tic.then_some(CART.name))
    }

    pub fn launch(&self, effect: &Path, usual_timeout: f64) -> Result<Launch> {
        if has_ending(effect, "zip") && effect.is_file() {
            return self.launch_bundle(&Bundle::open(effect)?, self.trust, usual_timeout);
        }
        let builtin: Vec<String> = entries(Group::Effects).into_iter().map(|(name, _)| name).collect();
        self.launch_of(kinds::find(effect, self.kind_flag(), &self.plugin, &builtin)?, usual_timeout)
    }

    pub fn launch_of(&self, spec: Spec, usual_timeout: f64) -> Result<Launch> {
        let saved_knob_values = read_knobs(&knob_file(&spec))?;
        if !saved_knob_values.is_empty() {
            report::remark(format!("the knobs are set as in {}", knob_file(&spec).display()));
        }
        let timing_flags = TimingFlags { audio: self.audio.clone(), tracks: self.tracks.clone(), bpm: self.bpm };
        let limits = self.limits(self.allowance, usual_timeout);
        Ok(Launch { spec, limits, timing_flags, saved_knob_values, builder: CARGO, runner_program: None })
    }

    /// These flags override those that the demo was exported with.
    pub fn launch_bundle(&self, bundle: &Bundle, is_trusted: bool, usual_timeout: f64) -> Result<Launch> {
        let mut spec = bundle.spec()?;
        let library = spec.plugins.first().or(spec.path.as_ref().filter(|_| spec.kind.as_deref() == Some(PLUGIN.name)));
        if let Some(library) = library.filter(|_| !is_trusted) {
            bail!(
                "{}: this is a plugin, which can do anything that you can; to run it, add --trust",
                library.display()
            );
        }
        let added = kinds::named_spec("", &self.plugin);
        spec.plugins.extend(added.plugins);
        spec.unbuilt = added.unbuilt;
        let mut allowance = self.allowance;
        if is_trusted {
            allowance.timeout = allowance.timeout.or(bundle.manifest.timeout.map(|own| own.max(usual_timeout)));
            allowance.memory = allowance.memory.or(bundle.manifest.memory);
        }
        let TimingFlags { audio, tracks, bpm } = bundle.timing_flags();
        let timing_flags = TimingFlags {
            audio: self.audio.clone().or(audio),
            tracks: self.tracks.clone().or(tracks),
            bpm: self.bpm.or(bpm),
        };
        let mut saved_knob_values = read_knobs(&bundle.knob_file())?;
        saved_knob_values.extend(bundle.knob_values());
        let limits = self.limits(allowance, usual_timeout);
        Ok(Launch { spec, limits, timing_flags, saved_knob_values, builder: CARGO, runner_program: None })
    }

    fn limits(&self, allowance: Allowance, usual_timeout: f64) -> Limits {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let threads = self.threads.map_or_else(cores, usize::from);
        Limits { timeout: allowance.timeout(usual_timeout), memory: allowance.memory(), threads }
    }

    /// The files that these flags name.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.plugin.iter().chain(&self.audio).chain(&self.tracks)
    }

    pub fn knob_values(&self) -> KnobValues {
        self.param.iter().cloned().collect()
    }

    pub fn job(&self, effect: &Path, span: Span, fps: f64) -> Result<Job> {
        let size = self.size.unwrap_or(Size::clamped(1920, 1080));
        let launch = self.launch(effect, RENDER_TIMEOUT)?;
        if !launch.spec.unbuilt.is_empty() {
            report::remark("building with cargo");
        }
        Ok(Job { launch, size, knob_values: self.knob_values(), span, fps })
    }
}

#[derive(Args)]
pub struct Range {
    /// Where the range begins [default: 0]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub from: Option<f64>,
    /// Where it ends, excluded [default: the demo's length, else 10 s later]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub to: Option<f64>,
    /// Frames a second; frame n is at n / fps [default: 60, or 25 for a GIF]
    #[arg(long, value_name = "N", value_parser = |text: &str| within(text, 0.01, 10_000.0))]
    pub fps: Option<f64>,
    /// Do not run the frames before --from
    #[arg(long)]
    pub no_preroll: bool,
}

impl Range {
    pub fn span(&self) -> Span {
        Span::Range { from: self.from.unwrap_or(0.0), to: self.to, preroll: !self.no_preroll }
    }
}

pub fn seconds(text: &str) -> Result<f64, String> {
    within(text, 0.0, LONGEST_SECONDS)
}

fn file(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_file()).ok_or("no such file")
}

fn turn(text: &str) -> Result<(String, KnobValue), &'static str> {
    match text.split_once('=').map(|(name, value)| (name.trim(), value.trim())) {
        Some((name, value)) if !name.is_empty() => Ok((name.into(), KnobValue { value: value.into(), default: None })),
        _ => Err("expected NAME=VALUE, such as speed=2"),
    }
}
