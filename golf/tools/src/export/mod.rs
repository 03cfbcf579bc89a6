//! From a Lua script that draws a tunnel to a JS1k entry.
//!
//! The formula crate reads the script's settings. `fields` has `shorten` port each, `engine` puts them in a tunnel
//! that has only the features in use, and the result is compressed. The `page` plays it.

mod colors;
mod engine;
mod fields;
mod page;
mod shorten;
mod surroundings;

use std::path::Path;

use adit_dweet::internal::{Dweet, Message, Settings};
use adit_formula::internal::read_script;

use crate::crush::Compressor;
use crate::diff::{Picture, Program};
use crate::error::{Result, fail};
use crate::javascript::{on_a_deep_stack, tighten};
use crate::source::shown;
pub use page::page;
pub use surroundings::Surroundings;

pub struct Entry {
    pub packed: String,
    /// What that runs.
    pub code: String,
    /// Each field's name and JavaScript.
    parts: Vec<(&'static str, String)>,
    plain: String,
    /// The seconds after which it repeats.
    pub length: Option<f64>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// Not searched or annealed, and so a little longer.
    Quick,
    Shortest,
    /// Gates cover what is behind them, which takes a second pass.
    Faithful,
}

pub fn export(file: &Path, text: &str, surroundings: &dyn Surroundings, effort: Effort) -> Result<Entry> {
    let file = file.display().to_string();
    let is_quick = effort == Effort::Quick;
    let script = read_script(text, &|name, default, range| surroundings.knob(name, default, range));
    let script = script.map_err(|refusal| shown(&refusal, text, Some(&file)))?;
    let mut fields = fields::Fields::new(&script, [&file, text], surroundings, is_quick)?;
    let loose = engine::write(&mut fields, effort == Effort::Faithful)?;
    let tight = |code: &str| tighten(code, 0..code.len()).unwrap_or(code.into());
    let (plain, parts) = on_a_deep_stack(|| {
        Ok((tight(&loose), fields.parts.iter().map(|(name, code)| (*name, tight(code))).collect()))
    })?;
    let crushed = Compressor { renames: true, context: None, is_quick }.run(&plain)?;
    Ok(Entry { packed: crushed.packed, code: crushed.code, parts, plain, length: script.length })
}

impl Entry {
    pub fn has_gates(&self) -> bool {
        self.parts.iter().any(|(name, _)| *name == "gate")
    }

    /// Each part, its bytes, and about how many the packed entry would lose without it. They add up to the whole.
    pub fn costs(&self) -> Result<Vec<(&'static str, usize, usize)>> {
        let size = |code: &str| Ok(Compressor { is_quick: true, ..Compressor::default() }.run(code)?.packed.len());
        let mut rest = self.plain.clone();
        let mut costs = Vec::new();
        let whole = size(&rest)?;
        let mut packed = self.packed.len();
        for (name, code) in self.parts.iter().filter(|(_, code)| code.len() > 4) {
            let without = rest.replacen(code, "", 1);
            let left = (size(&without)? * self.packed.len() / whole).min(packed);
            costs.push((*name, rest.len() - without.len(), packed - left));
            rest = without;
            packed = left;
        }
        costs.insert(0, ("engine", rest.len(), packed));
        Ok(costs)
    }
}

/// What an entry shows at this frame, in our own browser.
pub fn entry_picture(entry: &Program, settings: Settings, [width, height]: [usize; 2], frame: u64) -> Result<Picture> {
    on_a_deep_stack(|| {
        let failed = |fault| fail(entry.describe(&fault));
        let mut page =
            Dweet::load_entry(&entry.text, settings, [width, height]).or_else(|fault| fail(entry.describe(&fault)))?;
        page.step(frame).or_else(failed)?;
        page.take_messages()
            .into_iter()
            .try_for_each(|it| if let Message::Warning(fault) = it { failed(fault) } else { Ok(()) })?;
        let mut pixels = vec![0; width * height];
        page.show(&mut pixels, width);
        Ok(Picture { width, pixels })
    })
}
