//! A plugin's effect, played by itself.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use adit_engine::effect::{Audio, Context, Effect, Kind, SavedState, Spec};
use adit_engine::error::Error;
use adit_engine::files::{FileRequest, has_ending, path_inside};

use crate::cargo::is_crate;
use crate::library;
use crate::plugins::Plugins;

const LIBRARY_ENDINGS: [&str; 3] = ["so", "dylib", "dll"];

pub static PLUGIN: Kind = Kind {
    name: "plugin",
    description: "a plugin library, or a folder with a Cargo.toml",
    recognises: |file| recognises(file.path),
    needs_flag: false,
    has_knobs: true,
    opens_files: true,
    load,
    source: None,
};

fn recognises(path: &Path) -> bool {
    is_crate(path) || path.is_file() && LIBRARY_ENDINGS.iter().any(|ending| has_ending(path, ending))
}

fn load(spec: &Spec, context: &Rc<Context>, saved: &SavedState) -> Result<Option<Box<dyn Effect>>, Error> {
    let libraries: Vec<PathBuf> = spec.path.iter().chain(&spec.plugins).cloned().collect();
    let plugins = Plugins::load(spec, &libraries, context.clone(), saved.clone())?;
    let is_built_in_script = || context.builtins.scripts_in("").any(|(name, _)| name.eq_ignore_ascii_case(&spec.name));
    let name = match (&spec.path, plugins.find(&spec.name)) {
        (Some(path), _) => first_effect(path, context)?,
        (None, Ok(offer)) => offer.name.clone(),
        (None, Err(_)) if is_built_in_script() => return Ok(None),
        (None, Err(why)) => return Err(Error::new(why)),
    };
    set_demo(&plugins, &name, context).map_err(|why| Error::new(why).in_file(&spec.name))?;
    Ok(Some(Box::new(NativeEffect { plugins, name })))
}

fn set_demo(plugins: &Plugins, name: &str, context: &Context) -> Result<(), String> {
    let offer = plugins.find(name)?;
    let demo = &mut *context.timeline.demo.borrow_mut();
    demo.length = offer.length;
    demo.bpm = offer.bpm;
    if offer.sound.is_some() {
        demo.audio = Some(Audio::Function);
    } else if !offer.audio.is_empty() && !context.has_audio_flag() {
        let relative = path_inside(&offer.audio).ok_or("its audio must be a path under its folder")?;
        let wanted = FileRequest::Under { folder: plugins.folder.clone().unwrap_or_default(), relative };
        let path = wanted.path(context.files);
        wanted.locate(context.files).map_err(|error| format!("its audio cannot be {}: {error}", path.display()))?;
        demo.audio = Some(Audio::File(path));
    }
    Ok(())
}

fn first_effect(library: &Path, context: &Context) -> Result<String, Error> {
    let message = "this plugin offers no effect; --plugin lets a script use its shapeshifters and switchers";
    let first = library::catalog(library, context)?.effects.into_iter().next();
    first.map(|offer| offer.name).ok_or_else(|| Error::new(message).in_file(library.display()))
}

struct NativeEffect {
    plugins: Plugins,
    name: String,
}

impl Effect for NativeEffect {
    fn frame(&mut self) -> Result<(), Error> {
        self.plugins.draw(&self.name, false).map_err(Error::new)
    }

    fn sound(&mut self, first: u64, samples: &mut [[f32; 2]]) -> Result<(), Error> {
        self.plugins.sound(&self.name, first, samples).map_err(Error::new)
    }

    fn save(&mut self) -> SavedState {
        self.plugins.save()
    }
}
