//! The pictures, fonts and meshes that an effect names. `image` and `obj` decode them, and [`Assets`] keeps each, so
//! that naming one in every frame costs nothing.

mod image;
mod obj;
mod triangulate;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use crate::canvas::{Font, Picture};
use crate::error::{printable, suggest};
use crate::files::{Contents, FileSource, LONGEST_NAME, path_inside};
use crate::space::Mesh;

/// Where an effect's files come from, and what they may take.
pub struct Supply<'a> {
    pub files: &'a dyn FileSource,
    /// A built-in effect has none.
    pub folder: Option<&'a Path>,
    /// Reads a file under that folder.
    pub read: &'a dyn Fn(&str) -> Contents,
    /// Fails if so many more bytes do not fit.
    pub make_room: MakeRoom<'a>,
}

pub type MakeRoom<'a> = &'a dyn Fn(usize) -> Result<(), String>;

/// By name, each with the bytes that it takes.
type Shelf<T> = RefCell<HashMap<String, (Arc<T>, usize)>>;

#[derive(Default)]
pub struct Assets {
    pictures: Shelf<Picture>,
    fonts: Shelf<Font>,
    meshes: Shelf<Mesh>,
    bytes: Cell<usize>,
}

impl Assets {
    pub fn picture(&self, name: &str, supply: Supply) -> Result<Arc<Picture>, String> {
        self.load(&self.pictures, name, supply, |bytes, make_room| image::decode(&bytes, make_room))
    }

    pub fn font(&self, name: &str, supply: Supply) -> Result<Arc<Font>, String> {
        self.load(&self.fonts, name, supply, |bytes, make_room| {
            make_room(bytes.len()).and_then(|()| Font::read(Arc::new(bytes)))
        })
    }

    pub fn mesh(&self, name: &str, supply: Supply) -> Result<Arc<Mesh>, String> {
        self.load(&self.meshes, name, supply, |bytes, make_room| obj::decode(&bytes, make_room))
    }

    /// The memory that all of them take.
    pub fn bytes(&self) -> usize {
        self.bytes.get()
    }

    /// Frees those that the effect no longer holds.
    pub fn drop_unused(&self) {
        let freed = drop_unused(&self.pictures) + drop_unused(&self.fonts) + drop_unused(&self.meshes);
        self.bytes.set(self.bytes.get() - freed);
    }

    /// `decode` asks for room before it allocates. What it asks for last is what the asset keeps.
    fn load<T>(
        &self,
        shelf: &Shelf<T>,
        name: &str,
        supply: Supply,
        decode: impl FnOnce(Arc<[u8]>, MakeRoom) -> Result<T, String>,
    ) -> Result<Arc<T>, String> {
        let outside = || format!("'{}' is not a path under the script's folder", printable(name, LONGEST_NAME));
        let relative = path_inside(name).ok_or_else(outside)?;
        if let Some((asset, _)) = shelf.borrow().get(&relative) {
            return Ok(asset.clone());
        }
        let booked = Cell::new(0);
        let make_room = |bytes| (supply.make_room)(bytes).map(|()| booked.set(bytes));
        let path =
            supply.folder.map_or(relative.clone().into(), |folder| supply.files.find_in_any_case(folder, &relative));
        let contents = (supply.read)(&relative).and_then(|bytes| bytes.ok_or_else(|| missing(&path, &supply)));
        let asset = contents.and_then(|bytes| {
            if bytes.is_empty() { Err("the file is empty".into()) } else { decode(bytes, &make_room) }
        });
        let asset = Arc::new(asset.map_err(|why| format!("{}: {why}", path.display()))?);
        let replaced = shelf.borrow_mut().insert(relative, (asset.clone(), booked.get()));
        self.bytes.set(self.bytes.get() + booked.get() - replaced.map_or(0, |(_, bytes)| bytes));
        Ok(asset)
    }
}

fn drop_unused<T>(shelf: &Shelf<T>) -> usize {
    shelf.borrow_mut().extract_if(|_, (asset, _)| Arc::strong_count(asset) == 1).map(|(_, (_, bytes))| bytes).sum()
}

/// It suggests a neighbour with a like name, or the same file in a folder beside it or with an ending.
fn missing(path: &Path, supply: &Supply) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let Some(folder) = path.parent().filter(|_| supply.folder.is_some()) else { return "no such file".into() };
    let neighbours = supply.files.names_in(folder);
    let meant = neighbours.iter().find_map(|neighbour| {
        let inside = format!("{neighbour}/{name}");
        let lacks_ending = Path::new(neighbour).file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(&*name));
        let is_inside = || supply.files.is_file(&supply.files.find_in_any_case(folder, &inside));
        if lacks_ending { Some(neighbour.clone()) } else { is_inside().then_some(inside) }
    });
    let hint = meant.map_or_else(
        || suggest(&name, &neighbours),
        |meant| format!("; did you mean '{}'?", printable(&meant, LONGEST_NAME)),
    );
    format!("no such file{}", if hint.ends_with('?') { &hint } else { "" })
}
