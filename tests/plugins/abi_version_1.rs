//! Version 1 of the ABI, spelt out by position and without the SDK. Released plugins rely on this
//! layout, so this file does not change.
#![allow(unsafe_code)]

use std::ptr::null_mut;

type Ptr = *mut ();
type Four = [f64; 4];
type Rgba = [f32; 4];
type Formula = extern "C" fn(Ptr, i64, i64, f64, f64) -> f64;
type Fail = extern "C" fn(*const u8, usize, *const u8, usize, u32) -> !;

#[repr(C)]
struct Entry(u32, u32, extern "C" fn(&Registry));

#[repr(C)]
struct Registry(usize, Ptr, Fail, extern "C" fn(Ptr, &EffectOffer), [extern "C" fn(Ptr, &FormulaOffer); 2]);

#[repr(C)]
struct Text(*const u8, usize);

#[repr(C)]
struct EffectOffer(
    usize,
    Text,
    Text,
    extern "C" fn(*const u8, usize) -> Ptr,
    extern "C" fn(Ptr, &Host, &Inputs),
    extern "C" fn(Ptr, &Host),
);

#[repr(C)]
struct FormulaOffer(usize, Text, Text, Ptr, Formula);

#[repr(C)]
struct Inputs(usize, f64, f64, u64, u64, [f64; 2], [f64; 2], u64);

#[repr(C)]
struct Param(usize, Text, [f64; 3], Text);

#[repr(C)]
struct Tunnel(usize, [f64; 2], u64, [u32; 4], Rgba, Ptr, [Formula; 2], extern "C" fn(Ptr, i64, f64, f64, &mut Look));

#[repr(C)]
struct Look(usize, [f64; 9], [Rgba; 3], u64);

#[repr(C)]
struct Host {
    size: usize,
    it: Ptr,
    keep: extern "C" fn(Ptr, *const u8, usize),
    print: extern "C" fn(Ptr, *const u8, usize),
    param: extern "C" fn(Ptr, &Param) -> f64,
    canvas_size: extern "C" fn(Ptr, *mut u32, *mut u32),
    fix_size: extern "C" fn(Ptr, u32, u32),
    pixels: extern "C" fn(Ptr) -> *mut [u8; 4],
    clip: extern "C" fn(Ptr, *const Four),
    clear: extern "C" fn(Ptr, &Rgba),
    rect_ellipse_line: [extern "C" fn(Ptr, &Four, &Rgba, f64); 3],
    polygon: extern "C" fn(Ptr, *const f64, usize, &Rgba, f64),
    text: extern "C" fn(Ptr, *const u8, usize, &[f64; 3], &Rgba, u32) -> f64,
    tunnel: extern "C" fn(Ptr, &Tunnel),
}

#[unsafe(export_name = "adit_plugin")]
static ENTRY: Entry = Entry(1, size_of::<Entry>() as u32, describe);
static FAIL: std::sync::OnceLock<Fail> = std::sync::OnceLock::new();

fn text(text: &'static str) -> Text {
    Text(text.as_ptr(), text.len())
}

extern "C" fn describe(Registry(size, it, fail, add_effect, add_formulas): &Registry) {
    assert!(*size >= size_of::<Registry>());
    FAIL.get_or_init(|| *fail);
    add_effect(*it, &EffectOffer(size_of::<EffectOffer>(), text("by-hand"), text(""), create, frame, save));
    add_formulas[0](*it, &FormulaOffer(size_of::<FormulaOffer>(), text("lean"), text(""), null_mut(), lean));
    add_formulas[1](*it, &FormulaOffer(size_of::<FormulaOffer>(), text("odd"), text(""), null_mut(), odd));
}

extern "C" fn lean(_: Ptr, j: i64, p: i64, t: f64, a: f64) -> f64 {
    1.0 + ((j + p) as f64 + t + a) / 20.0
}

extern "C" fn odd(_: Ptr, j: i64, _: i64, _: f64, _: f64) -> f64 {
    (j % 2) as f64
}

extern "C" fn look(_: Ptr, p: i64, t: f64, distance: f64, look: &mut Look) {
    let numbers = [p as f64 / 9.0, distance / t / 9.0, 0.1, 0.25, 0.5, 0.1, 0.75, 0.2, 2.0];
    *look = Look(look.0, numbers, [[0.0, 1.0, 0.0, 1.0], [1.0, 0.0, 0.0, 1.0], [1.0, 1.0, 0.0, 1.0]], 2);
}

extern "C" fn create(saved: *const u8, length: usize) -> Ptr {
    // SAFETY: the host passes this many bytes.
    Box::into_raw(Box::new((0..length).map(|index| unsafe { *saved.add(index) }).collect::<Vec<u8>>())).cast()
}

extern "C" fn save(_: Ptr, host: &Host) {
    (host.keep)(host.it, [4, 2].as_ptr(), 2);
}

extern "C" fn frame(saved: Ptr, host: &Host, inputs: &Inputs) {
    let (it, cyan, Inputs(size, time, dt, held, pressed, mouse, scroll, buttons)) =
        (host.it, &[0.0, 1.0, 1.0, 1.0], inputs);
    assert!(host.size >= size_of::<Host>() && *size >= size_of::<Inputs>());
    let param =
        |name, choices| (host.param)(it, &Param(size_of::<Param>(), text(name), [0.0, 0.0, 1.0], text(choices)));
    if param("fixed", "") == 1.0 {
        (host.fix_size)(it, 32, 18);
    }
    if *time == 9.0 {
        FAIL.get().unwrap()("too late".as_ptr(), 8, "by-hand.c".as_ptr(), 9, 7);
    }
    let blue = [0.0, 0.0, 1.0, 1.0];
    (host.tunnel)(it, &Tunnel(size_of::<Tunnel>(), [2.5, 5.0], 8, [9, 7, 0, 2], blue, null_mut(), [lean, odd], look));
    (host.clip)(it, &[0.0, 0.0, 9.0, 9.0]);
    (host.clear)(it, cyan);
    (host.clip)(it, std::ptr::null());
    host.rect_ellipse_line[0](it, &[40.0, 5.0, 20.0, 10.0], cyan, 0.0);
    host.rect_ellipse_line[1](it, &[50.0, 70.0, 9.0, 5.0], cyan, 2.0);
    host.rect_ellipse_line[2](it, &[1.0, 2.0, 30.0, 40.0], cyan, 3.0);
    (host.polygon)(it, [100.0, 5.0, 120.0, 9.0, 110.0, 30.0].as_ptr(), 3, cyan, 0.0);
    (host.text)(it, "hi".as_ptr(), 2, &[150.0, 60.0, 20.0], cyan, 2);
    // SAFETY: the canvas has two pixels, and `saved` is what `create` made.
    let saved = unsafe {
        *(host.pixels)(it).add(1) = [1, 2, 3, 255];
        &*saved.cast::<Vec<u8>>()
    };
    let (mut width, mut height, knob) = (0, 0, param("knob", "a\nb"));
    (host.canvas_size)(it, &mut width, &mut height);
    let line = format!(
        "{width}x{height} {time} {dt} {held} {pressed} {mouse:?} {scroll:?} {buttons} knob={knob} saved={saved:?}"
    );
    (host.print)(it, line.as_ptr(), line.len());
}
