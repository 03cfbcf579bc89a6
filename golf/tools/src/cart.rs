//! Packs a cart's code: the exact rules of `lua` and a search over its spelling, priced by deflate.

use std::time::{Duration, Instant};

use crate::anneal::{Spelling, anneal};
use crate::deflate::{Pricer, deflate_open_ended};
use crate::diff::{Agreement, Code, Diff, Finding, Listener, LuaProgram};
use crate::error::{Error, Result, fail};
use crate::javascript::on_a_deep_stack;
use crate::lua::rules::{EARLY_RULES, LATE_RULES};
use crate::lua::{Chunk, Dialect, LONGEST, LuaSpelling, Survey, parse};
use crate::random::Random;

/// Of the whole time, when each round of rules and spelling ends. Rules are priced better once the names have settled.
const ROUND_ENDS: [f64; 3] = [0.06, 0.16, 0.8];
const POLISH_SHARE: f64 = 0.05;
/// If the result differs, a plainer one gets this much more.
const GRACE_SHARE: f64 = 0.1;

/// The code as a cart holds it.
#[derive(Clone, Copy)]
pub enum Stored<'a> {
    Plain(&'a [u8]),
    Deflated(&'a [u8]),
}

/// Gives the file for some code, with the sections of data that it is told to keep. Nothing, if the code is too long.
pub type CartWriter<'a> = &'a (dyn Fn(Stored, &dyn Fn(&str) -> bool) -> Option<Vec<u8>> + Sync);

pub struct CartPacker<'a> {
    /// What the result must pass.
    pub diff: Diff,
    /// For the search and the diff together.
    pub time: Duration,
    pub write: CartWriter<'a>,
}

pub struct PackedCart {
    pub file: Vec<u8>,
    pub code: Vec<u8>,
    /// The tags of the sections of data that the code cannot reach.
    pub left_out: Vec<&'static str>,
    pub agreement: Agreement,
    /// Why the code was not rewritten, if it was not.
    pub note: Option<String>,
}

impl CartPacker<'_> {
    /// `bytes` are the original's code, which its text stands for only if that is UTF-8.
    pub fn run(&self, original: LuaProgram, bytes: &[u8], listener: &mut (dyn Listener + Send)) -> Result<PackedCart> {
        let begun = Instant::now();
        let mut run = original.host.start(original.code, Duration::MAX)?;
        run.request(0, false);
        run.wait()?;
        drop(run);
        on_a_deep_stack(|| {
            let read = match str::from_utf8(bytes) {
                Ok(text) if text.len() <= LONGEST => parse(text, original.dialect).map_err(|error| error.message),
                Ok(_) => Err(format!("it is longer than {} KiB", LONGEST >> 10)),
                Err(_) => Err("it holds bytes that are not UTF-8".into()),
            };
            let note = match read {
                Ok(chunk) => {
                    let left_out = Survey::of(&chunk).unreachable_sections();
                    let code = smallest(chunk, begun, self.time);
                    match self.tried(original, code.as_bytes(), left_out, begun + self.time, listener) {
                        Ok(packed) => return Ok(packed),
                        Err(error) => format!("rewritten, it {error}"),
                    }
                }
                Err(why) => why,
            };
            let deadline = (begun + self.time).max(Instant::now() + self.time.mul_f64(GRACE_SHARE));
            let packed = self
                .tried(original, bytes, Vec::new(), deadline, listener)
                .map_err(|error| error.within(original.name))?;
            Ok(PackedCart { note: Some(note), ..packed })
        })
    }

    /// Writes the cart, and holds that file against the original.
    fn tried(
        &self,
        original: LuaProgram,
        code: &[u8],
        left_out: Vec<&'static str>,
        deadline: Instant,
        listener: &mut dyn Listener,
    ) -> Result<PackedCart> {
        let stream = deflate_open_ended(code, Instant::now() + self.time.mul_f64(POLISH_SHARE));
        let files = [Stored::Plain(code), Stored::Deflated(&stream)]
            .map(|it| (self.write)(it, &|tag| !left_out.contains(&tag)));
        let Some(file) = files.into_iter().flatten().min_by_key(Vec::len) else {
            return fail("is too long for a cart");
        };
        let text = String::from_utf8_lossy(code);
        let packed = LuaProgram { text: &text, code: Code::Cart(&file), ..original };
        match (Diff { deadline: Some(deadline), always_jumps: true, ..self.diff })
            .run_lua([original, packed], listener)?
        {
            Finding::Same(agreement) => Ok(PackedCart { file, code: code.into(), left_out, agreement, note: None }),
            differs => Err(Error::Mismatch(differs.to_string())),
        }
    }
}

fn smallest(mut chunk: Chunk, begun: Instant, time: Duration) -> String {
    let mut best = Vec::new();
    let mut pricer = Pricer::default();
    // They gain more than the spelling does, so they may overrun a round.
    let end_of_rules = begun + time.mul_f64(0.5);
    for end in ROUND_ENDS {
        chunk = Survey::of(&chunk).named(1);
        chunk = rewritten(chunk, &mut pricer, end_of_rules);
        let text = anneal(LuaSpelling::new(&chunk), begun + time.mul_f64(end)).text();
        chunk = parse(&text, &chunk.dialect).unwrap_or(chunk);
        best.push((pricer.settle(text.as_bytes()), text));
    }
    best.into_iter().min().unwrap_or_default().1
}

fn rewritten(mut chunk: Chunk, pricer: &mut Pricer, deadline: Instant) -> Chunk {
    /// A rule's price leaves out new names, so two rules may undo each other for ever.
    const MOST_PASSES: usize = 6;
    for _ in 0..MOST_PASSES {
        let before = chunk.printed();
        for rule in EARLY_RULES.iter().chain(LATE_RULES) {
            pricer.settle(chunk.printed().as_bytes());
            chunk = rule.applied(&chunk, &mut |text| pricer.bits(text.as_bytes()), deadline).unwrap_or(chunk);
        }
        if chunk.printed() == before {
            break;
        }
    }
    chunk
}

/// Each program that one exact edit gives, and some that the search over spellings may reach, with no run to check
/// them: for the test that holds them against Lua itself.
pub fn exact_lua_steps(text: &str, dialect: &Dialect, spellings: u64) -> Result<Vec<(&'static str, String)>> {
    on_a_deep_stack(|| {
        let chunk = parse(text, dialect).map_err(|error| Error::Failed(error.show(text)))?;
        let mut steps = vec![("printed", chunk.printed()), ("named", Survey::of(&chunk).named(0).printed())];
        for rule in EARLY_RULES.iter().chain(LATE_RULES) {
            steps.extend(rule.results(&chunk).iter().map(|result| (rule.name, result.printed())));
        }
        let mut spelling = LuaSpelling::new(&chunk);
        let mut random = Random(text.len() as u64);
        for _ in 0..spellings {
            (0..40).for_each(|_| spelling.change(&mut random));
            steps.push(("spelling", spelling.text()));
        }
        Ok(steps)
    })
}
