//! Compiles a Lua script to JavaScript for a browser's canvas.
//!
//! adit's own functions are written again in Lua, as the `runtime`, over a few `natives`. `link` joins that with the
//! script, which `lower` turns into one `tree`. The `analysis` finds the `facts` of each value, and the `survey` the
//! effects of each node. By those, `optimize` cuts the whole down to what this script needs, and `emit` writes it with
//! a guard only where JavaScript might mean something else. Whatever is left that cannot be written is a refusal.

mod analysis;
mod builtin_facts;
mod colors;
mod emit;
mod facts;
mod heap;
mod link;
mod lower;
mod missing;
mod natives;
mod numerals;
mod optimize;
mod ranges;
mod refusals;
mod surroundings;
mod survey;
mod tree;

use crate::error::Result;
use natives::Action;
pub use surroundings::{Alone, Surroundings};
use tree::{File, Kind};

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Js1k,
    Page,
    Dweet,
}

/// How many bytes are spent on drawing as adit does.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fidelity {
    Brief,
    /// A tunnel takes a second pass, so that its fills cover no gate and no light.
    TwoPasses,
    /// It has true halos and bars, and shapes keep their half pixels.
    Faithful,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Options {
    pub target: Target,
    pub fidelity: Fidelity,
    /// Spends bytes on the letters of a fixed canvas, and on the script's own random numbers even if it seeds none.
    pub is_generous: bool,
    /// `print` hands `console.log` its values as a list. Otherwise it is left out.
    pub prints: bool,
    /// A function of about so many characters is copied to each of its calls.
    pub copied_size: usize,
}

/// How a compiled script behaves.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    /// A frame may depend on those before it.
    pub has_state: bool,
    pub has_input: bool,
    pub has_sound: bool,
    pub has_tunnel: bool,
    /// Its random numbers are the browser's.
    pub has_own_random: bool,
    /// It has a fixed canvas, and the browser's letters on it.
    pub has_own_letters: bool,
    /// It runs code for each pixel.
    pub has_shader: bool,
    pub fixed_size: Option<[usize; 2]>,
}

/// A stretch of the code, and what it is charged to.
pub(crate) struct Stretch {
    pub length: usize,
    pub part: String,
    /// A file's name, and a line.
    pub line: Option<(String, usize)>,
}

pub(crate) struct Compiled {
    /// It has spaces, brackets and long names, which the minifier takes out.
    pub code: String,
    /// It must stand in these, as in `with(Math)`.
    pub scopes: Vec<&'static str>,
    pub stretches: Vec<Stretch>,
    pub traits: Traits,
    pub remarks: Vec<String>,
}

/// It needs a deep stack.
pub(crate) fn compile(name: &str, text: &str, surroundings: &dyn Surroundings, options: Options) -> Result<Compiled> {
    let (mut program, sources) = link::link(File { name: name.into(), text: text.into() }, surroundings, options)?;
    let traits = optimize::optimize(&mut program, surroundings, options);
    refusals::refuse_all(&program, &sources)?;
    let mut remarks = Vec::new();
    program.root.rewrite(&mut |node| {
        if let Kind::Native(native) = &node.kind
            && native.action == Action::Remark
        {
            remarks.push(native.code.clone());
            node.take();
        }
    });
    Ok(Compiled { remarks, ..emit::emit(&program, &sources, options.target, traits) })
}
