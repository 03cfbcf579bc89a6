//! An effect whose files are nowhere on the disk.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use adit_engine::canvas::Canvas;
use adit_engine::color::Color;
use adit_engine::effect::{Builtins, Context, Inputs, Limits, Setup, Spec};
use adit_engine::files::{EntryType, FileSource};
use adit_engine::geometry::Size;

struct InMemory;

const FILES: [(&str, &str); 4] = [
    (
        "demo/main.lua",
        "function frame() tunnel { shape = 'mine' } cls(require 'parts.red' + green + floor(track 'blue')) end",
    ),
    ("demo/Parts/RED.lua", "return 0x010000"),
    ("demo/shapeshifters/mine.lua", "green = 0x0200 return function() return 1 end"),
    ("demo/sync.rocket", "<tracks><track name='blue'><key row='0' value='3'/></track></tracks>"),
];

impl FileSource for InMemory {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let (_, text) = FILES.iter().find(|(name, _)| Path::new(name) == path).ok_or(io::ErrorKind::NotFound)?;
        Ok(Box::new(text.as_bytes()))
    }

    fn entry_type(&self, path: &Path) -> Option<EntryType> {
        let (name, _) = FILES.iter().find(|(name, _)| Path::new(name).starts_with(path))?;
        Some(if Path::new(name) == path { EntryType::File } else { EntryType::Folder })
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let inside = FILES.iter().filter_map(|(name, _)| Path::new(name).strip_prefix(folder).ok()?.iter().next());
        inside.map(|name| name.display().to_string()).collect()
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.entry_type(path).map(|_| path.into()).ok_or(io::ErrorKind::NotFound.into())
    }

    fn is_link(&self, _: &Path) -> bool {
        false
    }
}

#[test]
fn a_script_finds_its_modules_formulas_and_tracks_in_the_source_that_it_is_given() {
    let spec = Spec { name: "main".into(), path: Some("demo/main.lua".into()), ..Spec::default() };
    let setup = Setup {
        limits: Limits { timeout: Duration::from_secs(600), memory: 64 << 20, threads: 1 },
        files: &InMemory,
        pinned: Default::default(),
        folder: spec.folder(&InMemory),
        builtins: Builtins { files: Vec::new(), native: &adit_native::ADIT_PLUGIN },
        timing_flags: Default::default(),
        live: true,
        report: |_| {},
        exit_with: |error| panic!("{error}"),
    };
    let size = Size::clamped(8, 8);
    let inputs = Inputs::unattended(0.0, 0.0, size, Default::default());
    let context = Rc::new(Context::new(setup, Canvas::new(size), inputs));
    let mut script = (adit_lua::SCRIPT.load)(&spec, &context, &Default::default()).unwrap().unwrap();
    script.frame().unwrap();
    assert_eq!(context.canvas.borrow_mut().pixels()[0], Color::hex(0x010203).to_pixel());
}
