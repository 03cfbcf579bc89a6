//! From a Lua script to a JS1k entry, a page or a dweet.
//!
//! There are a few ways to compile a script, some truer and some shorter. The best that may fit goes through the
//! minifier and a packer, and then through the `check`. `costs` says where its bytes went, and the `page` plays an entry.

mod check;
mod costs;
mod page;

use std::time::{Duration, Instant};

use adit_dweet::internal::Settings;

use crate::compile::{Compiled, Fidelity, Options, Surroundings, Target, compile};
use crate::crush::{Compressor, JS1K_LIMIT};
use crate::deflate::Pricer;
use crate::diff::{Diff, Program};
use crate::error::{Error, Result, fail};
use crate::html::{PagePacker, Place};
use crate::javascript::{on_a_deep_stack, on_a_stack_for};
use crate::minify::{Aim, Minifier};
use crate::pack::{length, pack};
use crate::shrink::Shrink;
pub use check::{Compared, Cue, LONGEST_SOUND, MATCH, Player, Run as ScriptRun};
pub use costs::{Cost, Costs};
pub use page::page;

/// Functions of about so many characters may be shorter where they are called.
const COPIED_SIZES: [usize; 3] = [6, 16, 40];
/// An estimate may be this many times the final size.
const ESTIMATE_EXCESS: f64 = 1.06;
/// What a page's stub and canvas take, in bytes.
const PAGE_OVERHEAD: usize = 470;
/// A dweet's shrinker compares so many frames. The check looks further.
const DWEET_FRAMES: u64 = 60;

#[derive(Clone, Copy)]
pub struct Script<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub surroundings: &'a dyn Surroundings,
}

pub struct Exporter {
    pub target: Target,
    /// Where a page must work.
    pub place: Place,
    pub limit: Option<usize>,
    pub tolerance: f64,
    /// Of the pictures that are compared, unless the script or the target fixes it.
    pub size: [usize; 2],
    /// For each search.
    pub time: Duration,
    pub settings: Settings,
}

pub struct Export {
    pub bytes: Vec<u8>,
    /// In bytes, or for a dweet in characters.
    pub size: usize,
    pub costs: Costs,
    pub compared: Compared,
    pub remarks: Vec<String>,
}

struct Candidate {
    compiled: Compiled,
    estimate: usize,
}

struct Packed {
    bytes: Vec<u8>,
    size: usize,
    /// What a browser is given to run, and the length of that when it is unpacked.
    code: String,
    plain_length: usize,
    /// What the unpacker takes of the size.
    overhead: usize,
}

/// The best first.
fn ways(target: Target) -> Vec<Options> {
    use Fidelity::{Brief, Faithful, TwoPasses};
    let all: &[(Fidelity, bool)] = match target {
        Target::Js1k => &[(Brief, true), (Brief, false), (TwoPasses, true), (Faithful, true), (Faithful, false)],
        Target::Page => &[(Faithful, true), (Brief, true), (Brief, false), (TwoPasses, true)],
        Target::Dweet => &[(Brief, false), (Faithful, false), (Faithful, true)],
    };
    let way = |&(fidelity, is_generous): &(Fidelity, bool)| Options {
        target,
        fidelity,
        is_generous,
        prints: false,
        copied_size: COPIED_SIZES[1],
    };
    all.iter().map(way).collect()
}

/// All of a packed program but its first string.
fn unpacker_length(packed: &str) -> usize {
    let Some((before, rest)) = packed.find(['"', '\'', '`']).map(|start| packed.split_at(start)) else { return 0 };
    let mut characters = rest.chars();
    let quote = characters.next();
    while let Some(character) = characters.next().filter(|&it| Some(it) != quote) {
        if character == '\\' {
            characters.next();
        }
    }
    length(before) + length(characters.as_str())
}

/// With the `with` statements that it needs.
fn minified(compiled: &Compiled, target: Target, aim: Aim, deadline: Instant) -> Result<String> {
    let scopes: String = compiled.scopes.iter().map(|scope| format!("with({scope})")).collect();
    let reserved: &[&str] = if target == Target::Dweet { &["t", "u", "x", "S", "C", "T", "R"] } else { &["E", "PI"] };
    let minifier = Minifier { keeps_globals: false, prelude: &|_| scopes.clone(), aim, reserved };
    let code =
        minifier.run(&compiled.code, deadline)?.code.or_else(|why| fail(format!("the script compiles to {why}")))?;
    let is_one_statement = || Ok(crate::javascript::with_script(&code, |script| script.body.len() == 1) == Some(true));
    let needs_braces =
        !scopes.is_empty() && (code.starts_with("let") || !on_a_stack_for(code.len(), is_one_statement)?);
    Ok(if needs_braces { format!("{scopes}{{{code}}}") } else { scopes + &code })
}

impl Script<'_> {
    fn candidate(self, options: Options) -> Result<Candidate> {
        let compiled = on_a_deep_stack(|| compile(self.name, self.text, self.surroundings, options))?;
        let code = minified(&compiled, options.target, Aim::Quick, Instant::now())?;
        let estimate = match options.target {
            Target::Js1k => Compressor { is_quick: true, ..Compressor::default() }
                .run(&code)
                .map_or(code.len(), |it| it.packed.len()),
            Target::Page => PAGE_OVERHEAD + Pricer::default().settle(code.as_bytes()) / 8,
            Target::Dweet => length(&code),
        };
        Ok(Candidate { compiled, estimate })
    }

    /// About the bytes of a JS1k entry, and a few more than a search leaves.
    pub fn estimate(self) -> Result<usize> {
        let [generous, thrifty, ..] = ways(Target::Js1k)[..] else { return fail("there is no way to export it") };
        let estimate = self.candidate(generous)?.estimate;
        Ok(if estimate <= JS1K_LIMIT { estimate } else { estimate.min(self.candidate(thrifty)?.estimate) })
    }

    /// As compiled and as minified, with `print` handing its values to `console.log`: for the tests that hold the
    /// compiler against Lua.
    pub fn printing_programs(self, copied_size: usize) -> Result<[String; 2]> {
        let options = Options { prints: true, copied_size, ..ways(Target::Page)[0] };
        let compiled = on_a_deep_stack(|| compile(self.name, self.text, self.surroundings, options))?;
        Ok([minified(&compiled, Target::Page, Aim::Quick, Instant::now())?, compiled.code])
    }
}

impl Exporter {
    pub fn run(&self, script: Script, player: &mut dyn Player) -> Result<Export> {
        let mut candidates: Vec<(Options, Candidate)> = Vec::new();
        for options in ways(self.target) {
            let candidate = script.candidate(options)?;
            if candidates.iter().all(|(_, known)| known.compiled.code != candidate.compiled.code) {
                candidates.push((options, candidate));
            }
        }
        let fits = |size: f64| self.limit.is_none_or(|limit| size <= limit as f64);
        candidates
            .sort_by_cached_key(|(_, it)| if fits(it.estimate as f64 / ESTIMATE_EXCESS) { 0 } else { it.estimate });

        let mut best: Option<(usize, Export)> = None;
        let mut mismatch = None;
        for (options, candidate) in candidates {
            let estimate = candidate.estimate;
            if best.as_ref().is_some_and(|(least, export)| fits(export.size as f64) || estimate >= *least) {
                continue;
            }
            match self.finish(script, options, candidate, player) {
                Ok(export) => best = Some((estimate, export)),
                Err(error @ Error::Mismatch(_)) => mismatch = Some(error),
                Err(error) => return Err(error),
            }
        }
        best.map(|(_, export)| export).ok_or(mismatch.unwrap_or(Error::Failed("there is no way to export it".into())))
    }

    fn finish(&self, script: Script, options: Options, mut best: Candidate, player: &mut dyn Player) -> Result<Export> {
        for copied_size in COPIED_SIZES.into_iter().filter(|&size| size != options.copied_size) {
            let other = script.candidate(Options { copied_size, ..options })?;
            if other.estimate < best.estimate {
                best = other;
            }
        }
        let compiled = best.compiled;
        let packed = self.packed(&compiled, script.name)?;
        let compared = check::compare(self, &packed.code, compiled.traits, player)?;
        let mut remarks = compiled.remarks.clone();
        if compiled.traits.has_own_random {
            remarks.push(
                "to save bytes, its random numbers are the browser's; call math.randomseed to keep the script's".into(),
            );
        }
        if compiled.traits.has_own_letters {
            remarks.push("to save bytes, its letters are the browser's".into());
        }
        if self.target == Target::Page && compiled.traits.has_tunnel && options.fidelity != Fidelity::Faithful {
            remarks.push("to save bytes, its tunnel is drawn as a JS1k entry's is".into());
        }
        let costs = Costs::of(&compiled, packed.plain_length, packed.size, packed.overhead);
        Ok(Export { bytes: packed.bytes, size: packed.size, costs, compared, remarks })
    }

    fn packed(&self, compiled: &Compiled, name: &str) -> Result<Packed> {
        let deadline = Instant::now() + self.time;
        let program = |text: String| Program { name: name.into(), text };
        let as_text = |size, code: String, plain: &str| {
            let overhead = if code == plain { 0 } else { unpacker_length(&code) };
            Packed { bytes: code.clone().into(), size, code, plain_length: plain.len(), overhead }
        };
        match self.target {
            Target::Js1k => {
                let code = minified(compiled, self.target, Aim::Crushed, deadline)?;
                let crushed = Compressor { renames: true, ..Compressor::default() }.run_until(&code, Some(deadline));
                let crushed = crushed.map_err(|error| {
                    Error::Failed(format!("{name} is too large for JS1k, where {error}: use --html"))
                })?;
                Ok(as_text(crushed.packed.len(), crushed.packed, &crushed.code))
            }
            Target::Page => {
                let packer = PagePacker { place: self.place, has_shim: true, keeps_globals: false };
                let page = packer.run(&program(compiled.code.clone()), self.settings, deadline)?;
                let (size, plain_length) = (page.bytes.len(), page.code.len());
                Ok(Packed {
                    size,
                    overhead: size - page.deflated,
                    bytes: page.bytes,
                    plain_length,
                    code: page.script.code,
                })
            }
            Target::Dweet => {
                let plain = program(minified(compiled, self.target, Aim::Short, deadline)?);
                let diff = Diff { settings: self.settings, frames: DWEET_FRAMES, ..Diff::default() };
                let shrunk =
                    Shrink { diff, time: self.time }.run(&plain, &mut ()).ok().and_then(|mut it| it.steps.pop());
                let plain = shrunk.map_or(plain, |last| program(last.text));
                let is_too_long = self.limit.is_some_and(|limit| length(&plain.text) > limit);
                let packed = if is_too_long { pack(&plain, self.settings)? } else { None };
                let code = packed.unwrap_or_else(|| plain.text.clone());
                Ok(as_text(length(&code), code, &plain.text))
            }
        }
    }
}
