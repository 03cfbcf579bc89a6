//! The effects that libraries offer, and those of them that are running.

use std::cell::{RefCell, RefMut};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use adit_engine::effect::{Context, SavedState, Spec};
use adit_engine::error::{Error, suggest};
use adit_sdk::abi;

use crate::catalog::{Catalog, Offered};
use crate::surface::Surface;
use crate::{calls, foreign, library};

struct Instance {
    offer: Offered,
    data: abi::Data,
    surface: Surface,
}

pub struct Plugins {
    context: Rc<Context>,
    pub(crate) folder: Option<PathBuf>,
    /// What the command line's libraries offer, in its order.
    pub loaded: Catalog,
    pub builtin: Catalog,
    instances: RefCell<BTreeMap<String, Instance>>,
    saved: RefCell<SavedState>,
}

impl Plugins {
    /// `spec` is that of the effect that uses these libraries.
    pub fn load(spec: &Spec, libraries: &[PathBuf], context: Rc<Context>, saved: SavedState) -> Result<Self, Error> {
        foreign::report_failures(&context, &spec.name, libraries);
        let mut loaded = Catalog::default();
        for path in libraries {
            loaded.append(library::catalog(path, &context)?);
        }
        let builtin = Catalog::of(context.builtins.native);
        Ok(Self {
            folder: spec.asset_folder(context.files),
            context,
            loaded,
            builtin,
            instances: RefCell::default(),
            saved: saved.into(),
        })
    }

    pub(crate) fn find(&self, name: &str) -> Result<&Offered, String> {
        let offers = || self.loaded.effects.iter().chain(&self.builtin.effects);
        offers().find(|offer| offer.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            format!(
                "there is no effect '{name}' built in or from a --plugin{}",
                suggest(name, offers().map(|offer| &offer.name))
            )
        })
    }

    /// It is made when it is first needed.
    fn instance(&self, name: &str, is_guest: bool) -> Result<RefMut<'_, Instance>, String> {
        let offer = self.find(name)?;
        let create = || {
            let saved = self.saved.borrow().get(&offer.name).cloned().unwrap_or_default();
            // SAFETY: the plugin is trusted to keep to the ABI, and the bytes outlive the call.
            let data =
                offer.create.map_or(std::ptr::null_mut(), |create| unsafe { create(saved.as_ptr(), saved.len()) });
            Instance {
                offer: offer.clone(),
                data,
                surface: Surface::new(self.context.clone(), self.folder.clone(), is_guest),
            }
        };
        Ok(RefMut::map(self.instances.borrow_mut(), |instances| {
            instances.entry(offer.name.clone()).or_insert_with(create)
        }))
    }

    pub(crate) fn sound(&self, name: &str, first: u64, samples: &mut [[f32; 2]]) -> Result<(), String> {
        let instance = self.instance(name, false)?;
        let sound = instance.offer.sound.ok_or("this effect makes no sound")?;
        // SAFETY: `data` is what this offer made, and there is room for so many samples.
        unsafe { sound(instance.data, first, samples.as_mut_ptr(), samples.len()) };
        let is_finite = samples.as_flattened().iter().all(|level| level.is_finite());
        if is_finite { Ok(()) } else { Err("a sample of its sound is NaN or infinite".into()) }
    }

    /// A guest draws in another effect's picture, and so may not change its size.
    pub fn draw(&self, name: &str, is_guest: bool) -> Result<(), String> {
        let instance = self.instance(name, is_guest)?;
        let inputs = instance.surface.inputs();
        // SAFETY: `data` is what this offer made, and the surface outlives the call.
        unsafe { (instance.offer.frame)(instance.data, &calls::host(&instance.surface), &inputs) };
        instance.surface.finish_frame();
        Ok(())
    }

    /// The state of each effect, and what was handed over for those that have not run.
    pub fn save(&self) -> SavedState {
        let mut saved = self.saved.borrow_mut();
        for (name, instance) in self.instances.borrow().iter() {
            if let Some(save) = instance.offer.save {
                // SAFETY: as in `draw`.
                unsafe { save(instance.data, &calls::host(&instance.surface)) };
            }
            saved.extend(instance.surface.kept.take().map(|bytes| (name.clone(), bytes)));
        }
        saved.clone()
    }
}
