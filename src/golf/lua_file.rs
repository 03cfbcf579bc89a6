//! A cart or a script that the golf tools are given, and the host that runs its versions for them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use adit_engine::effect::{Candidate, Kind, KnobValues, Spec, WordPlace};
use adit_engine::error::Error;
use adit_engine::files::{FileRequest, has_ending, source_text};
use adit_engine::geometry::Size;
use adit_golf_tools::{self as golf, Code, Dialect, Host, LuaProgram, Picture, Run, Shot};
use adit_lua::SCRIPT;
use adit_stage::{Disk, Job, Launch, Rehearsal, Span};
use adit_tic::{CART, Cart, PACKED_CART};
use anyhow::{Result, bail};

use crate::allowance::RENDER_TIMEOUT;
use crate::kinds;
use crate::options::Options;
use crate::render::FPS;

/// With room for the border at each side.
const CART_SIZE: [usize; 2] = [256, 136];
const SCRIPT_SIZE: [usize; 2] = [640, 360];

pub struct LuaFile {
    name: String,
    saved: Arc<[u8]>,
    /// Without a cart's data.
    pub text: String,
    pub cart: Option<Cart>,
    dialect: Dialect,
    job: Job,
    /// For a cart's other versions, which are .tic files.
    binary_job: Job,
}

/// How the versions of a file are run.
#[derive(Clone)]
pub struct Conditions {
    pub launch: Launch,
    pub knob_values: KnobValues,
    /// Of a script's picture.
    pub size: Option<Size>,
    /// Whether it is a cart, whatever it defines.
    pub is_cart: bool,
    /// How far it runs without a jump.
    pub seconds: f64,
}

pub fn is_lua(path: &Path) -> bool {
    has_ending(path, "lua") || has_ending(path, "tic")
}

fn read(path: &Path) -> Result<Arc<[u8]>, Error> {
    let contents = FileRequest::Script(path.into()).read(&Disk).and_then(|bytes| bytes.ok_or("no such file".into()));
    contents.map_err(|why| Error::new(why).in_file(path.display()))
}

/// The cart in a file, unless that is a script.
pub fn read_cart(path: &Path, is_cart: bool) -> Result<Option<Cart>> {
    Ok(cart_in(path, &read(path)?, is_cart)?)
}

fn cart_in(path: &Path, bytes: &Arc<[u8]>, is_cart: bool) -> Result<Option<Cart>, Error> {
    let file = Candidate { path, flag: is_cart.then_some(CART.name), read: &|_| Ok(Some(bytes.clone())) };
    let cart = (file.is_of(&CART) || file.is_of(&PACKED_CART)).then(|| Cart::read(bytes, has_ending(path, "tic")));
    cart.transpose().map_err(|error| error.in_file(path.display()))
}

impl LuaFile {
    pub fn open(path: &Path, options: &Options, seconds: f64) -> Result<Self> {
        if !is_lua(path) {
            bail!("{} is no cart and no script: its name ends in neither .lua nor .tic", path.display());
        }
        let saved = read(path)?;
        let conditions = Conditions {
            launch: options.launch_of(kinds::find(path, options.kind_flag(), &options.plugin, &[])?, RENDER_TIMEOUT)?,
            knob_values: options.knob_values(),
            size: options.size,
            is_cart: options.kind_flag() == Some(CART.name),
            seconds,
        };
        Ok(Self::of(path, saved, &conditions)?)
    }

    /// `saved` stands for what the file holds.
    pub fn of(path: &Path, saved: Arc<[u8]>, conditions: &Conditions) -> Result<Self, Error> {
        let name = path.display().to_string();
        let cart = cart_in(path, &saved, conditions.is_cart)?;
        let (text, kind, [width, height]) = match &cart {
            Some(cart) => (String::from_utf8_lossy(&cart.code).into(), &CART, CART_SIZE),
            None => (source_text(&saved).map_err(|why| Error::new(why).in_file(&name))?, &SCRIPT, SCRIPT_SIZE),
        };
        let job = |path: PathBuf, kind: &Kind| {
            let old = conditions.launch.spec.clone();
            let spec = Spec { path: Some(path), kind: Some(kind.name.into()), kind_follows_text: false, ..old };
            Job {
                launch: Launch { spec, ..conditions.launch.clone() },
                size: conditions.size.filter(|_| cart.is_none()).unwrap_or(Size::clamped(width, height)),
                knob_values: if cart.is_some() { KnobValues::new() } else { conditions.knob_values.clone() },
                span: Span::Range { from: 0.0, to: Some(conditions.seconds), preroll: true },
                fps: FPS,
            }
        };
        let words = kind.source.iter().flat_map(|format| (format.words)());
        let globals = words.filter(|word| word.place == WordPlace::Anywhere).map(|word| word.name);
        Ok(Self {
            dialect: Dialect::new(cart.is_some(), globals),
            job: job(path.into(), if has_ending(path, "tic") { &PACKED_CART } else { kind }),
            binary_job: job(path.with_extension("tic"), &PACKED_CART),
            text: text.replace("\r\n", "\n"),
            name,
            saved,
            cart,
        })
    }

    pub fn program(&self) -> LuaProgram<'_> {
        LuaProgram { name: &self.name, text: &self.text, code: Code::Saved, dialect: &self.dialect, host: self }
    }

    /// The file's text with other code. A project's data stays after that.
    pub fn with_code(&self, code: &str) -> String {
        let whole = source_text(&self.saved).unwrap_or_default().replace("\r\n", "\n");
        match whole.strip_prefix(&self.text).map(str::trim) {
            Some(data) if !data.is_empty() => format!("{code}\n{data}"),
            _ => code.into(),
        }
    }

    /// As text, it could not be rewritten without loss.
    pub fn refuse_bytes(&self) -> Result<(), Error> {
        match self.cart.as_ref().is_some_and(|cart| str::from_utf8(&cart.code).is_err()) {
            true => Err(Error::new("its code holds bytes that are not UTF-8").in_file(&self.name)),
            false => Ok(()),
        }
    }
}

fn failed(error: Error) -> golf::Error {
    golf::Error::Failed(error.to_string())
}

impl Host for LuaFile {
    fn start(&self, code: Code, timeout: Duration) -> Result<Box<dyn Run + '_>, golf::Error> {
        let (job, file) = match (code, &self.cart) {
            (Code::Saved, _) => (&self.job, self.saved.clone()),
            (Code::Text(text), None) => (&self.job, text.as_bytes().into()),
            (Code::Text(text), Some(cart)) => {
                let file = cart.file(adit_tic::Code::Plain(text.as_bytes()), &|_| true);
                (&self.binary_job, file.unwrap_or_default().into())
            }
            (Code::Cart(file), _) => (&self.binary_job, file.into()),
        };
        Ok(Box::new(Running {
            rehearsal: Rehearsal::start(job, file, timeout).map_err(failed)?,
            width: job.size.width(),
        }))
    }
}

struct Running<'a> {
    rehearsal: Rehearsal<'a>,
    width: usize,
}

impl Run for Running<'_> {
    fn request(&mut self, frame: u64, has_visitor: bool) {
        self.rehearsal.request(frame, has_visitor);
    }

    fn wait(&mut self) -> Result<Shot, golf::Error> {
        let take = self.rehearsal.wait().map_err(failed)?;
        Ok(Shot {
            picture: Picture { width: self.width, pixels: take.pixels },
            sound: take.sound,
            printed: take.printed,
            warnings: take.warnings.iter().map(ToString::to_string).collect(),
        })
    }
}
