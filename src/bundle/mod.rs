//! A demo that is handed in: a zip of its files, by itself or at the end of a copy of adit.
//!
//! `collect` finds the files, `pack` writes them with a `manifest`, and a [`Bundle`] is such a zip when it is played.
//! A program for macOS is a `mach_o`, which is signed anew.

mod collect;
mod mach_o;
mod manifest;
mod pack;

use std::path::{Path, PathBuf};

use adit_engine::effect::{KnobValue, KnobValues, Spec, TimingFlags};
use adit_engine::error::Error;
use adit_engine::files::{FileRequest, FileSource, has_ending, path_inside};
use adit_stage::Disk;

use crate::kinds;
pub use collect::{Collected, collect};
use manifest::{MANIFEST, Manifest};
pub use pack::{Runtime, holds_demo, write_program, write_zip};

/// Among several scripts, in a zip that has no manifest.
const USUAL_SCRIPTS: [&str; 2] = ["demo.lua", "main.lua"];

pub struct Bundle {
    /// In the zip. It is below the top if somebody has packed the demo again, with its folder.
    folder: PathBuf,
    pub manifest: Manifest,
}

impl Bundle {
    pub fn open(zip: &Path) -> Result<Self, Error> {
        let in_zip = |why: String| Error::new(why).in_file(zip.display());
        let mut paths = Disk.paths_in_zip(zip).map_err(|error| in_zip(error.to_string()))?;
        // macOS adds a hidden twin of each file.
        paths.retain(|path| path_inside(path).is_some());
        let name = |path: &str| path.rsplit('/').next().unwrap_or_default().to_lowercase();
        if let [path, ..] = topmost(&paths, |path| name(path) == MANIFEST)[..] {
            let path = zip.join(path);
            let bytes = FileRequest::Script(path.clone()).read(&Disk).map_err(in_zip)?.unwrap_or_default();
            let manifest = Manifest::read(&bytes).map_err(|error| error.in_file(path.display()))?;
            return Ok(Self { folder: path.parent().unwrap_or(zip).into(), manifest });
        }
        let scripts = topmost(&paths, |path| has_ending(path.as_ref(), "lua"));
        let usual = scripts.iter().find(|path| scripts.len() == 1 || USUAL_SCRIPTS.contains(&name(path).as_str()));
        let path = zip.join(usual.ok_or_else(|| {
            in_zip(format!(
                "it has no {MANIFEST}, and no one script that is clearly the demo; if it holds a program, unpack that and run it"
            ))
        })?);
        let manifest = Manifest::of(path.file_name().unwrap_or_default().to_string_lossy().into());
        Ok(Self { folder: path.parent().unwrap_or(zip).into(), manifest })
    }

    fn path(&self, relative: &str) -> PathBuf {
        Disk.find_in_any_case(&self.folder, relative)
    }

    /// The effect is a file in the zip, or else the name of one that a plugin offers or that is built in.
    pub fn spec(&self) -> Result<Spec, Error> {
        let Manifest { effect, kind, plugins, .. } = &self.manifest;
        let plugins = plugins.iter().map(|plugin| self.path(plugin)).collect();
        let path = self.path(effect);
        if kind.is_none() && path.extension().is_none() {
            return Ok(Spec { name: effect.clone(), plugins, ..Spec::default() });
        }
        let named = kinds::all().find(|known| kind.as_deref() == Some(known.name));
        let recognised = kinds::recognise(&path, None).map(|listed| listed.kind).filter(|_| kind.is_none());
        let kind = named
            .or(recognised)
            .ok_or_else(|| Error::new("this adit has no such kind of effect").in_file(path.display()))?;
        Ok(Spec {
            name: path.display().to_string(),
            path: Some(path),
            kind: Some(kind.name.into()),
            plugins,
            ..Spec::default()
        })
    }

    pub fn timing_flags(&self) -> TimingFlags {
        let Manifest { audio, tracks, bpm, .. } = &self.manifest;
        let [audio, tracks] = [audio, tracks].map(|relative| relative.as_deref().map(|relative| self.path(relative)));
        TimingFlags { audio, tracks, bpm: *bpm }
    }

    pub fn knob_file(&self) -> PathBuf {
        self.path(&knob_file_name(&self.manifest.effect))
    }

    /// Those that `--param` gave when it was exported.
    pub fn knob_values(&self) -> KnobValues {
        let turned =
            |(name, value): (&String, &String)| (name.clone(), KnobValue { value: value.clone(), default: None });
        self.manifest.params.iter().map(turned).collect()
    }
}

fn knob_file_name(effect: &str) -> String {
    Path::new(effect).with_extension("knobs.toml").to_string_lossy().into()
}

/// Those of the wanted paths that lie least deep.
fn topmost(paths: &[String], is_wanted: impl Fn(&str) -> bool) -> Vec<&str> {
    let depth = |path: &&str| path.matches('/').count();
    let wanted = paths.iter().map(String::as_str).filter(|path| is_wanted(path));
    let least = wanted.clone().map(|path| depth(&path)).min();
    wanted.filter(|path| Some(depth(path)) == least).collect()
}
