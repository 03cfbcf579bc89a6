//! What libraries offer.

use adit_sdk::abi;

use crate::foreign::{fail, refuse, sized, text};

#[derive(Clone, Copy, PartialEq)]
pub enum Group {
    Effects,
    Shapeshifters,
    Switchers,
}

impl Group {
    /// Where its scripts lie.
    pub fn folder(self) -> &'static str {
        match self {
            Self::Effects => "",
            Self::Shapeshifters => "shapeshifters/",
            Self::Switchers => "switchers/",
        }
    }
}

#[derive(Clone)]
pub(crate) struct Offered {
    pub name: String,
    about: String,
    pub create: Option<unsafe extern "C" fn(*const u8, usize) -> abi::Data>,
    pub frame: unsafe extern "C" fn(abi::Data, &abi::Host, &abi::Inputs),
    pub save: Option<unsafe extern "C" fn(abi::Data, &abi::Host)>,
    pub length: Option<f64>,
    pub bpm: Option<f64>,
    /// A path under its folder, or empty.
    pub audio: String,
    pub sound: Option<unsafe extern "C" fn(abi::Data, u64, *mut [f32; 2], usize)>,
}

#[derive(Clone, Copy)]
pub struct NativeFormula {
    pub(crate) data: abi::Data,
    pub(crate) formula: abi::Formula,
}

impl NativeFormula {
    pub fn answer(self, j: usize, p: i64, t: f64, angle: f64) -> f64 {
        // SAFETY: the plugin gave this pair, and is trusted to keep to the ABI.
        unsafe { (self.formula)(self.data, j as i64, p, t, angle) }
    }
}

#[derive(Clone)]
struct NamedFormula {
    group: Group,
    name: String,
    about: String,
    formula: NativeFormula,
}

#[derive(Clone, Default)]
pub struct Catalog {
    pub(crate) effects: Vec<Offered>,
    formulas: Vec<NamedFormula>,
}

impl Catalog {
    pub fn of(entry: &abi::Entry) -> Self {
        let mut catalog = Self::default();
        let context = (&raw mut catalog).cast();
        let registry = abi::Registry {
            size: size_of::<abi::Registry>(),
            context,
            fail,
            add_effect,
            add_shapeshifter,
            add_switcher,
        };
        if let Some(describe) = entry.describe {
            describe(&registry);
        }
        catalog
    }

    pub(crate) fn append(&mut self, other: Self) {
        self.effects.extend(other.effects);
        self.formulas.extend(other.formulas);
    }

    /// Each name in a group, and what it shows.
    pub fn entries(&self, group: Group) -> impl Iterator<Item = (&str, &str)> {
        let effects = self.effects.iter().map(|offer| (Group::Effects, &offer.name, &offer.about));
        let all = effects.chain(self.formulas.iter().map(|named| (named.group, &named.name, &named.about)));
        all.filter(move |entry| entry.0 == group).map(|(_, name, about)| (name.as_str(), about.as_str()))
    }

    pub fn formula(&self, group: Group, name: &str) -> Option<NativeFormula> {
        self.formulas
            .iter()
            .find(|named| named.group == group && named.name.eq_ignore_ascii_case(name))
            .map(|named| named.formula)
    }
}

unsafe extern "C" fn add_effect(catalog: abi::Context, offer: *const abi::EffectOffer) {
    // SAFETY: the context is the catalog of `Catalog::of`, and the rest is the plugin's offer.
    unsafe {
        let offer = sized(offer);
        let abi::EffectOffer { name, name_length, about, about_length, create, frame, save, sound, .. } = offer;
        let [length, bpm] =
            [offer.length, offer.bpm].map(|number| (number > 0.0 && number.is_finite()).then_some(number));
        let audio = text(offer.audio, offer.audio_length).into();
        let name = text(name, name_length).into_owned();
        let about = text(about, about_length).into();
        let Some(frame) = frame.filter(|_| !name.is_empty()) else {
            refuse("an effect needs a name and a frame function")
        };
        (*catalog.cast::<Catalog>()).effects.push(Offered {
            name,
            about,
            create,
            frame,
            save,
            length,
            bpm,
            audio,
            sound,
        });
    }
}

unsafe extern "C" fn add_shapeshifter(catalog: abi::Context, offer: *const abi::FormulaOffer) {
    // SAFETY: as in `add_effect`.
    unsafe { add_formula(catalog, offer, Group::Shapeshifters) }
}

unsafe extern "C" fn add_switcher(catalog: abi::Context, offer: *const abi::FormulaOffer) {
    // SAFETY: as in `add_effect`.
    unsafe { add_formula(catalog, offer, Group::Switchers) }
}

unsafe fn add_formula(catalog: abi::Context, offer: *const abi::FormulaOffer, group: Group) {
    // SAFETY: as in `add_effect`.
    unsafe {
        let abi::FormulaOffer { name, name_length, about, about_length, data, formula, .. } = sized(offer);
        let name = text(name, name_length).into();
        let about = text(about, about_length).into();
        let Some(formula) = formula else { refuse(format!("'{name}' has no function")) };
        (*catalog.cast::<Catalog>()).formulas.push(NamedFormula {
            group,
            name,
            about,
            formula: NativeFormula { data, formula },
        });
    }
}
