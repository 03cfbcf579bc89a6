//! Finds the files of a demo: those that it opens when it is played through, and those that its text names.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use adit_engine::effect::{Audio, Spec};
use adit_engine::files::{FileRequest, FileSource, path_inside};
use adit_engine::geometry::Size;
use adit_lua::{SCRIPT, named_files};
use adit_stage::{Disk, Job, Observer, Usage, knob_file, usage};
use anyhow::{Context, Result, bail};

use super::knob_file_name;
use super::manifest::{MANIFEST, Manifest};
use super::pack::Entries;
use crate::allowance::Allowance;
use crate::builtins::builtins;
use crate::kinds;

/// Where files go that a flag names outside the demo's folder.
const OUTSIDE: &str = "outside";
const MOST_BYTES: u64 = 2 << 30;

pub struct Collected {
    pub entries: Entries,
    /// The names of those that the user has added.
    pub included: BTreeSet<String>,
    /// Where they came from.
    pub sources: BTreeSet<PathBuf>,
    /// How much of it was played, if it has no end.
    pub endless: Option<f64>,
    pub has_native_code: bool,
}

struct Collector {
    /// The real path of the demo's folder. A built-in has none.
    root: Option<PathBuf>,
    /// The real folder that holds what `--tracks` names.
    beside_tracks: Option<PathBuf>,
    entries: Entries,
    sources: BTreeSet<PathBuf>,
}

/// `included` are more files, which the user has named. `screen` is another size at which it may be shown.
pub fn collect(
    job: &Job,
    screen: Option<Size>,
    allowance: &Allowance,
    included: &[PathBuf],
    observer: &mut dyn Observer,
) -> Result<Collected> {
    if let Some(path) = included.iter().find(|path| !path.exists()) {
        bail!("{}: no such file; --include starts from the current folder", path.display());
    }
    let opens_files = kinds::of(&job.launch.spec).is_none_or(|kind| kind.opens_files);
    let usage = usage(job, screen, opens_files, observer)?;
    let spec = &usage.spec;
    let root = spec.asset_folder(&Disk).map(|folder| Disk.real_path(&folder)).transpose()?;
    let flags = &job.launch.timing_flags;
    let tracks = flags.tracks.as_deref().map(|path| fs::canonicalize(path).unwrap_or(path.into()));
    let beside_tracks = tracks.as_deref().and_then(|path| Disk.real_path(path.parent()?).ok());
    let mut collector = Collector { root, beside_tracks, entries: Entries::new(), sources: BTreeSet::new() };

    let mut manifest = collector.add_effect(spec)?;
    manifest.plugins = spec.plugins.iter().map(|plugin| collector.add_at_top(plugin)).collect::<Result<_>>()?;
    manifest.audio = flags.audio.as_deref().map(|path| collector.add(path)).transpose()?;
    manifest.tracks = tracks.map(|path| collector.name_of(&path)).transpose()?;
    manifest.bpm = flags.bpm;
    manifest.timeout = allowance.timeout;
    manifest.memory = allowance.memory;
    manifest.params = job.knob_values.iter().map(|(name, turn)| (name.clone(), turn.value.clone())).collect();

    if knob_file(&job.launch.spec).is_file() {
        collector.add_as(knob_file_name(&manifest.effect), &knob_file(&job.launch.spec))?;
    }
    collector.add_used(&usage)?;
    let mut names = BTreeSet::new();
    for path in included {
        collector.add_included(path, &collector.included_name(path)?, &mut names)?;
    }
    collector.insert(MANIFEST.into(), manifest.text()?.into_bytes().into())?;
    Ok(Collected {
        entries: collector.entries,
        included: names,
        sources: collector.sources,
        endless: usage.endless,
        has_native_code: usage.files.iter().any(|request| matches!(request, FileRequest::Library(_))),
    })
}

impl Collector {
    fn add_effect(&mut self, spec: &Spec) -> Result<Manifest> {
        if let Some(path) = &spec.path {
            let mut manifest = Manifest::of(self.add_at_top(path)?);
            manifest.kind.clone_from(&spec.kind);
            return Ok(manifest);
        }
        // A built-in script keeps its files in a folder of its name.
        let is_own = |path: &&str| path.split(['/', '.']).next() == Some(&spec.name);
        let own: Vec<_> = builtins().files.into_iter().filter(|(path, _)| is_own(path)).collect();
        let script =
            own.iter().find(|(path, _)| !path.contains('/')).map_or(spec.name.as_str(), |(path, _)| path).into();
        own.into_iter().try_for_each(|(path, bytes)| self.insert(path.into(), bytes.into()))?;
        Ok(Manifest::of(script))
    }

    fn add_used(&mut self, Usage { spec, files, timing, .. }: &Usage) -> Result<()> {
        let mut wanted = files.clone();
        let mut uses_tracks = timing.expects_editor;
        if let (Some(script), Some(folder)) = (&spec.path, spec.folder(&Disk))
            && spec.kind.as_deref() == Some(SCRIPT.name)
        {
            let named = named_files(script, &folder, files, &Disk);
            wanted.extend(named.files);
            uses_tracks |= named.calls_track;
        }
        for request in
            wanted.iter().filter(|request| matches!(request, FileRequest::Under { .. } | FileRequest::Asset { .. }))
        {
            // What it looked for in vain is left out, and so is a link that leads out of its folder.
            if request.locate(&Disk).is_ok() {
                self.add(&request.path(&Disk))?;
            }
        }
        if let Some(Audio::File(path)) = &timing.audio {
            self.add(path)?;
        }
        if uses_tracks && self.root.is_some() {
            track_files(&timing.track_base).iter().try_for_each(|path| self.add(path).map(drop))?;
        }
        Ok(())
    }

    /// A file or a folder keeps its place under the demo's folder. From elsewhere, it goes to the top.
    fn included_name(&self, path: &Path) -> Result<PathBuf> {
        let real = path.canonicalize()?;
        let last_name = || path.file_name().or(real.file_name()).unwrap_or_default().into();
        Ok(if Some(&real) == self.root.as_ref() {
            PathBuf::new()
        } else {
            under(path, &self.root).unwrap_or_else(last_name)
        })
    }

    fn add_included(&mut self, path: &Path, name: &Path, names: &mut BTreeSet<String>) -> Result<()> {
        if !path.is_dir() {
            let name = zip_name(name, path)?;
            names.insert(name.clone());
            return self.add_as(name, path);
        }
        for inner in Disk.names_in(path).into_iter().filter(|inner| !inner.starts_with('.')) {
            let inner_path = path.join(&inner);
            // Such a link could lead round in a circle.
            if inner_path.is_symlink() && inner_path.is_dir() {
                bail!("{}: this is a link to a folder; give it an --include of its own", inner_path.display());
            }
            self.add_included(&inner_path, &name.join(inner), names)?;
        }
        Ok(())
    }

    /// Its path in the zip.
    fn name_of(&self, path: &Path) -> Result<String> {
        let outside = || {
            Path::new(OUTSIDE)
                .join(under(path, &self.beside_tracks).unwrap_or(path.file_name().unwrap_or_default().into()))
        };
        zip_name(&under(path, &self.root).unwrap_or_else(outside), path)
    }

    fn add(&mut self, path: &Path) -> Result<String> {
        let name = self.name_of(path)?;
        self.add_as(name.clone(), path).map(|()| name)
    }

    fn add_at_top(&mut self, path: &Path) -> Result<String> {
        let name = zip_name(path.file_name().unwrap_or_default().as_ref(), path)?;
        self.add_as(name.clone(), path).map(|()| name)
    }

    fn add_as(&mut self, name: String, path: &Path) -> Result<()> {
        if !Disk.is_file(path) {
            bail!("{}: no such file", path.display());
        }
        let so_far: usize =
            self.entries.iter().filter(|(other, _)| **other != name).map(|(_, bytes)| bytes.len()).sum();
        if so_far as u64 + Disk.length(path).unwrap_or(0) > MOST_BYTES {
            bail!("{}: with this, the demo is past the limit of {} GiB", path.display(), MOST_BYTES >> 30);
        }
        let mut bytes = Vec::new();
        Disk.open(path)
            .and_then(|mut file| file.read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {}", path.display()))?;
        self.sources.insert(path.into());
        self.insert(name, bytes.into())
    }

    fn insert(&mut self, name: String, bytes: Arc<[u8]>) -> Result<()> {
        match self.entries.insert(name.clone(), bytes.clone()) {
            Some(other) if other != bytes => bail!("two different files would be {name} in the zip; rename one"),
            _ => Ok(()),
        }
    }
}

/// The path from a real folder, if it lies under that. A link keeps its own name.
fn under(path: &Path, top: &Option<PathBuf>) -> Option<PathBuf> {
    let mut folders = path.ancestors().skip(1).collect::<Vec<_>>().into_iter().rev();
    let top = top.as_ref()?;
    let folder = folders.find(|folder| Disk.real_path(folder).is_ok_and(|real| real == *top));
    let real = Disk.real_path(path.parent()?).ok()?.join(path.file_name()?);
    let as_written = folder.and_then(|folder| path.strip_prefix(folder).ok()).filter(|rest| !rest.starts_with(".."));
    as_written.or(real.strip_prefix(top).ok()).map(Path::to_owned)
}

fn zip_name(relative: &Path, source: &Path) -> Result<String> {
    relative
        .to_str()
        .and_then(path_inside)
        .with_context(|| format!("{}: a zip cannot hold this name", source.display()))
}

/// Rocket's XML, and every `.track` file that has this base, whether or not it has been asked for.
fn track_files(base: &Path) -> Vec<PathBuf> {
    let folder = base.parent().unwrap_or(Path::new(""));
    let base = base.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_of_base = |name: &String| {
        let name = name.to_lowercase();
        name == format!("{base}.rocket") || name.starts_with(&format!("{base}_")) && name.ends_with(".track")
    };
    let request = |relative| FileRequest::Under { folder: folder.into(), relative };
    let requests = Disk.names_in(folder).into_iter().filter(is_of_base).map(request);
    requests.filter(|request| request.locate(&Disk).is_ok()).map(|request| request.path(&Disk)).collect()
}
