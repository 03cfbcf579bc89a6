//! The calls that a script makes by the thousand, without the cost of mlua and of messages.
//!
//! Each takes the usual case, of finite numbers and a colour that is not a string, and passes any other to the
//! general function. Arguments are read from Lua's stack itself, since even its C API doubles the cost of `pix`.
//! `build.rs` checks that layout. `ADIT_QUICK_CALLS=off` leaves only the general functions, for comparison.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::c_int;
use std::rc::Rc;
use std::sync::OnceLock;

use adit_engine::canvas::Canvas;
use adit_engine::color::Color;
use adit_engine::geometry::{Point, Vec2, rectangle};
use mlua::{Function, Lua, Result, Table, ffi};

use super::colors::{self, Numeric};
use super::words::{self, Numbers};
use crate::host::Host;

const INTEGER: u8 = 3;
const FLOAT: u8 = 19;
const TABLE: u8 = 69;
const MOST_BY_METATABLE: usize = 18;

/// Lua 5.4's `StackValue`, and the start of its `lua_State`.
#[repr(C)]
struct Slot {
    bits: i64,
    tag: u8,
}

#[repr(C)]
struct State {
    next: usize,
    flags: [u16; 3],
    top: *const Slot,
    global: usize,
    /// A `CallInfo`, which starts with the function's slot.
    call: *const *const Slot,
}

thread_local! {
    static HOST: Cell<Option<&'static Host>> = const { Cell::new(None) };
}

/// What a call returns to Lua. A quick function gives none for a call that it does not take.
enum Returned {
    Nothing,
    Integer(i64),
    Float(f64),
}

macro_rules! quick {
    ($($name:ident)*) => {[$({
        unsafe extern "C-unwind" fn enter(state: *mut ffi::lua_State) -> c_int {
            // SAFETY: Lua calls this, as the closure that `install` makes.
            unsafe { attempt(state, $name) }
        }
        (stringify!($name), enter as ffi::lua_CFunction)
    }),*]};
}

pub(super) fn install(lua: &Lua, host: &Rc<Host>) -> Result<()> {
    if std::env::var_os("ADIT_QUICK_CALLS").is_some_and(|setting| setting == "off") {
        return Ok(());
    }
    // A process runs one script, whose state is never closed.
    HOST.set(Some(&**Box::leak(Box::new(host.clone()))));
    for (name, enter) in quick![rect line circ rgb hsl pal mix clamp step smoothstep fract sign noise]
        .into_iter()
        .chain([("pix", enter_pix as ffi::lua_CFunction)])
    {
        let general: Function = lua.globals().raw_get(name)?;
        // SAFETY: the general function is on the stack, and becomes the closure's one upvalue.
        let quick: Function = unsafe { lua.exec_raw(general, |state| ffi::lua_pushcclosure(state, enter, 1)) }?;
        lua.globals().raw_set(name, quick)?;
    }
    Ok(())
}

/// A function that is `special` if any argument has this metatable. Otherwise it is `usual`, down to its errors.
/// `usual` must be a C function with no upvalues, and `number` must be its own, below [`MOST_BY_METATABLE`].
pub(super) fn by_metatable(
    lua: &Lua,
    number: usize,
    metatable: &Table,
    [special, usual]: [Function; 2],
) -> Result<Function> {
    /// Asking Lua for an upvalue would add a fifth to the cost of `sin`.
    static USUAL: [OnceLock<ffi::lua_CFunction>; MOST_BY_METATABLE] = [const { OnceLock::new() }; _];
    unsafe extern "C-unwind" fn enter<const NUMBER: usize>(state: *mut ffi::lua_State) -> c_int {
        // SAFETY: Lua calls this, as the closure that is made below.
        unsafe {
            match USUAL[NUMBER].get() {
                Some(usual) if arguments(state).iter().all(|slot| slot.tag != TABLE) => usual(state),
                usual => with_tables(state, usual),
            }
        }
    }
    #[cold]
    unsafe fn with_tables(state: *mut ffi::lua_State, usual: Option<&ffi::lua_CFunction>) -> c_int {
        // SAFETY: as above. A C function has room for 20 more values.
        unsafe {
            for index in 1..=ffi::lua_gettop(state) {
                if ffi::lua_getmetatable(state, index) != 0 {
                    let is_special = ffi::lua_rawequal(state, -1, ffi::lua_upvalueindex(2)) != 0;
                    ffi::lua_pop(state, 1);
                    if is_special {
                        return hand_on(state);
                    }
                }
            }
            usual.map_or(0, |usual| usual(state))
        }
    }
    macro_rules! entries {
        ($($number:literal)*) => { [$(enter::<$number> as ffi::lua_CFunction),*] };
    }
    let entries: [_; MOST_BY_METATABLE] = entries![0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17];
    // SAFETY: the three values are on the stack. The last is taken off, and the others become the closure's upvalues.
    unsafe {
        lua.exec_raw((special, metatable, usual), |state| {
            ffi::lua_tocfunction(state, -1).map(|usual| USUAL[number].get_or_init(|| usual));
            ffi::lua_pop(state, 1);
            ffi::lua_pushcclosure(state, entries[number], 2);
        })
    }
}

/// The commonest call of all calls nothing, and so saves no registers.
unsafe extern "C-unwind" fn enter_pix(state: *mut ffi::lua_State) -> c_int {
    #[inline(never)]
    unsafe extern "C-unwind" fn otherwise(state: *mut ffi::lua_State) -> c_int {
        // SAFETY: as below.
        unsafe { attempt(state, pix) }
    }
    // SAFETY: Lua calls this, as the closure that `install` makes.
    unsafe { if whole_pix(arguments(state)).is_some() { 0 } else { otherwise(state) } }
}

/// # Safety
/// `state` is running a C function, which does not call Lua while it holds these.
#[inline(always)]
unsafe fn arguments<'a>(state: *mut ffi::lua_State) -> &'a [Slot] {
    // SAFETY: a call's arguments lie between its function and the top.
    unsafe {
        let State { top, call, .. } = *state.cast::<State>();
        let first = (*call).add(1);
        let count = top.offset_from_unsigned(*call) - 1;
        debug_assert_eq!(count, ffi::lua_gettop(state) as usize);
        std::slice::from_raw_parts(first, count)
    }
}

/// # Safety
/// `state` is running a C closure whose first upvalue is a function.
#[inline(always)]
unsafe fn attempt(state: *mut ffi::lua_State, quick: impl Fn(&Host, &[Slot]) -> Option<Returned>) -> c_int {
    // SAFETY: `quick` does not call Lua. A C function has room for 20 more values. Nothing here needs dropping when
    // the general function raises an error.
    unsafe {
        match HOST.get().and_then(|host| quick(host, arguments(state))) {
            Some(Returned::Nothing) => 0,
            Some(Returned::Integer(result)) => {
                ffi::lua_pushinteger(state, result);
                1
            }
            Some(Returned::Float(result)) => {
                ffi::lua_pushnumber(state, result);
                1
            }
            None => hand_on(state),
        }
    }
}

/// Calls the first upvalue with the same arguments.
///
/// # Safety
/// As for `attempt`.
#[inline(always)]
unsafe fn hand_on(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: a C function has room for one more value.
    unsafe {
        ffi::lua_pushvalue(state, ffi::lua_upvalueindex(1));
        ffi::lua_insert(state, 1);
        ffi::lua_call(state, ffi::lua_gettop(state) - 1, ffi::LUA_MULTRET);
        ffi::lua_gettop(state)
    }
}

impl Slot {
    #[inline(always)]
    fn numeric(&self) -> Option<Numeric> {
        match self.tag {
            INTEGER => Some(Numeric::Int(self.bits)),
            FLOAT => Some(f64::from_bits(self.bits as u64)).filter(|it| it.is_finite()).map(Numeric::Float),
            _ => None,
        }
    }

    #[inline(always)]
    fn number(&self) -> Option<f64> {
        self.numeric().map(Numeric::number)
    }

    /// What is negative is far outside the canvas.
    #[inline(always)]
    fn place(&self) -> Option<usize> {
        match self.numeric()? {
            Numeric::Int(whole) => Some(usize::try_from(whole).unwrap_or(usize::MAX)),
            Numeric::Float(number) => Some(if number < 0.0 { usize::MAX } else { number as usize }),
        }
    }
}

#[inline(always)]
fn numbers<const N: usize>(arguments: &[Slot]) -> Option<[f64; N]> {
    let mut numbers = [0.0; N];
    for (number, slot) in numbers.iter_mut().zip(arguments.first_chunk::<N>()?) {
        *number = slot.number()?;
    }
    Some(numbers)
}

/// The numbers come first, then the colour, and then at most one more number.
#[inline(always)]
fn draw<const N: usize>(
    host: &Host,
    arguments: &[Slot],
    draw: impl FnOnce(&mut Canvas, [f64; N], Color, Option<f64>),
) -> Option<Returned> {
    let color = colors::numeric(host, arguments.get(N)?.numeric()?)?.color;
    let last = arguments.get(N + 1).map_or(Some(None), |slot| slot.number().map(Some))?;
    draw(&mut host.context.canvas.borrow_mut(), numbers(arguments)?, color, last);
    Some(Returned::Nothing)
}

#[inline(always)]
fn whole_pix(arguments: &[Slot]) -> Option<()> {
    let (host, [x, y, color @ Slot { tag: INTEGER, .. }]) = (HOST.get()?, arguments) else { return None };
    let pixel = colors::plain_pixel(host, color.bits).filter(|_| x.tag == INTEGER && y.tag == INTEGER)?;
    host.context.canvas.try_borrow_mut().ok()?.put(x.bits as usize, y.bits as usize, pixel).then_some(())
}

fn pix(host: &Host, arguments: &[Slot]) -> Option<Returned> {
    if let [x, y, color] = arguments
        && let Some(pixel) = colors::opaque_pixel(host, color.numeric()?)
        && host.context.canvas.borrow_mut().put(x.place()?, y.place()?, pixel)
    {
        return Some(Returned::Nothing);
    }
    if arguments.len() == 2 {
        let pixel = host.context.canvas.borrow_mut().pixel(numbers(arguments).map(|[x, y]| Point::new(x, y))?);
        return Some(Returned::Integer(pixel.map_or(0, |pixel| colors::plain_number(host, pixel)) as i64));
    }
    draw(host, arguments, |canvas, [x, y], color, _| canvas.set_pixel(Point::new(x, y), color))
}

fn rect(host: &Host, arguments: &[Slot]) -> Option<Returned> {
    draw(host, arguments, |canvas, sides, color, _| canvas.rect(rectangle(sides), color))
}

fn line(host: &Host, arguments: &[Slot]) -> Option<Returned> {
    draw(host, arguments, |canvas, [x0, y0, x1, y1], color, width| {
        canvas.line([Point::new(x0, y0), Point::new(x1, y1)], width.unwrap_or(1.0), color)
    })
}

fn circ(host: &Host, arguments: &[Slot]) -> Option<Returned> {
    draw(host, arguments, |canvas, [x, y, r], color, _| canvas.ellipse(Point::new(x, y), Vec2::new(r, r), color))
}

fn made(arguments: &[Slot], first_part: usize, channels: fn([f64; 3]) -> [f32; 3]) -> Option<Returned> {
    let parts = numbers(arguments).filter(|parts: &[f64; 3]| !colors::has_other_scale(&parts[first_part..]))?;
    let alpha = arguments.get(3).map_or(Some(None), |slot| slot.number().map(Some))?;
    Some(Returned::Integer(colors::made(channels(parts), alpha)))
}

fn rgb(_: &Host, arguments: &[Slot]) -> Option<Returned> {
    made(arguments, 0, colors::from_rgb)
}

fn hsl(_: &Host, arguments: &[Slot]) -> Option<Returned> {
    made(arguments, 1, colors::from_hsl)
}

fn pal(host: &Host, arguments: &[Slot]) -> Option<Returned> {
    Some(Returned::Integer(colors::encode(colors::from_palette(host, arguments.first()?.number()?))))
}

#[inline(always)]
fn word(arguments: &[Slot], word: impl Fn(Numbers) -> Option<Numeric>) -> Option<Returned> {
    let mut numbers = [None; 3];
    for (number, slot) in numbers.iter_mut().zip(arguments) {
        *number = Some(slot.numeric()?);
    }
    Some(match word(numbers)? {
        Numeric::Int(whole) => Returned::Integer(whole),
        Numeric::Float(number) => Returned::Float(number),
    })
}

macro_rules! words {
    ($($name:ident)*) => {$(
        fn $name(_: &Host, arguments: &[Slot]) -> Option<Returned> {
            word(arguments, words::$name)
        }
    )*};
}
words![mix clamp step smoothstep fract sign noise];
