//! Native plugins as effects.
//!
//! `library` opens a file and `catalog` asks it what it offers. [`Plugins`] runs those offers; while
//! an effect draws, it reaches its `surface` through the `calls`, and those of `tunnel` and `space`.
//! `cargo` builds a plugin's crate.
#![allow(unsafe_code)]

mod calls;
pub(crate) mod cargo;
mod catalog;
mod foreign;
mod library;
mod space;
mod surface;
mod tunnel;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use adit_sdk::abi;

use crate::effect::{Context, Effect, Main, Problem, Saved, Spec, suggest};
pub(crate) use catalog::NativeFormula;
use catalog::Offered;
pub use catalog::{Catalog, Group};
use surface::Surface;

struct Instance {
    offer: Offered,
    data: abi::Data,
    surface: Surface,
}

pub(crate) struct Plugins {
    context: Rc<Context>,
    /// What the command line's libraries offer, in its order.
    pub loaded: Catalog,
    pub builtin: Catalog,
    instances: RefCell<BTreeMap<String, Instance>>,
    saved: RefCell<Saved>,
}

impl Plugins {
    pub fn load(spec: &Spec, context: Rc<Context>, saved: Saved) -> Result<Self, Problem> {
        foreign::report_failures(context.give_up, spec);
        let (builtin, mut loaded) = (Catalog::of(context.builtins.native), Catalog::default());
        for (index, path) in spec.libraries().enumerate() {
            let catalog = Catalog::of(&library::open(path, &context)?);
            if index == 0 && matches!(spec.main, Main::Library(_)) && catalog.effects.is_empty() {
                let message =
                    "this plugin offers no effect; --plugin lets a script use its shapeshifters and switchers";
                return Err(Problem::new(message).in_file(path.display()));
            }
            loaded.append(catalog);
        }
        Ok(Self { context, loaded, builtin, instances: RefCell::default(), saved: saved.into() })
    }

    /// The native effect that an EFFECT on the command line means, if it means one.
    pub fn main_effect(&self, main: &Main) -> Result<Option<String>, Problem> {
        match main {
            Main::Script(_) | Main::Dweet(_) => Ok(None),
            Main::Library(_) => Ok(self.loaded.effects.first().map(|offer| offer.name.clone())),
            Main::Named(name) => match self.find(name) {
                Ok(offer) => Ok(Some(offer.name.clone())),
                Err(_) if self.context.builtins.scripts_in("").any(|(known, _)| known.eq_ignore_ascii_case(name)) => {
                    Ok(None)
                }
                Err(why) => Err(Problem::new(why)),
            },
        }
    }

    fn find(&self, name: &str) -> Result<&Offered, String> {
        let offers = || self.loaded.effects.iter().chain(&self.builtin.effects);
        offers().find(|offer| offer.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            format!(
                "there is no effect '{name}' built in or from a --plugin{}",
                suggest(name, offers().map(|offer| &offer.name))
            )
        })
    }

    /// A guest draws in another effect's picture, and so may not change its size.
    pub fn draw(&self, name: &str, is_guest: bool) -> Result<(), String> {
        let (offer, mut instances) = (self.find(name)?, self.instances.borrow_mut());
        let instance = instances.entry(offer.name.clone()).or_insert_with(|| {
            let saved = self.saved.borrow().get(&offer.name).cloned().unwrap_or_default();
            // SAFETY: the plugin is trusted to keep to the ABI, and the bytes outlive the call.
            let data =
                offer.create.map_or(std::ptr::null_mut(), |create| unsafe { create(saved.as_ptr(), saved.len()) });
            Instance { offer: offer.clone(), data, surface: Surface::new(self.context.clone(), is_guest) }
        });
        let inputs = instance.surface.inputs();
        // SAFETY: `data` is what this offer made, and the surface outlives the call.
        unsafe { (instance.offer.frame)(instance.data, &calls::host(&instance.surface), &inputs) };
        instance.surface.finish_frame();
        Ok(())
    }

    /// The state of each effect, and what was handed over for those that have not run.
    pub fn save(&self) -> Saved {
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

/// A plugin's effect, played by itself.
pub(crate) struct Native {
    pub plugins: Plugins,
    pub name: String,
}

impl Effect for Native {
    fn frame(&mut self) -> Result<(), Problem> {
        self.plugins.draw(&self.name, false).map_err(Problem::new)
    }

    fn save(&mut self) -> Saved {
        self.plugins.save()
    }
}
