//! What version 2 of the ABI added, spelt out by position and without the SDK. Released plugins rely on this
//! layout, so this file does not change.
#![allow(unsafe_code)]

use std::ptr::null_mut;

type Ptr = *mut ();
type Rgba = [f32; 4];
type Vector = [f64; 3];
type Pose = [Vector; 4];
type Formula = extern "C" fn(Ptr, i64, i64, f64, f64) -> f64;

#[repr(C)]
struct Entry(u32, u32, extern "C" fn(&Registry));

#[repr(C)]
struct Registry(usize, Ptr, usize, extern "C" fn(Ptr, &EffectOffer), [usize; 2]);

#[repr(C)]
struct EffectOffer(usize, *const u8, usize, [usize; 3], extern "C" fn(Ptr, &Host, Ptr), usize);

#[repr(C)]
struct Camera(usize, Pose, [f64; 3], Vector, [u32; 3], Rgba);

#[repr(C)]
struct CenterLine(usize, Ptr, extern "C" fn(Ptr, f64, &mut Vector), u64, f64);

#[repr(C)]
struct Tube(
    usize,
    [f64; 6],
    [u32; 3],
    Ptr,
    [Formula; 2],
    extern "C" fn(Ptr, i64, i64, f64, f64, &mut Rgba),
    extern "C" fn(Ptr, i64, f64, f64, &mut RingLook),
);

#[repr(C)]
struct RingLook(usize, [f64; 3], [Rgba; 3]);

#[repr(C)]
struct Host {
    size: usize,
    it: Ptr,
    keep: usize,
    print: extern "C" fn(Ptr, *const u8, usize),
    rest_of_version_1: [usize; 12],
    open_space: extern "C" fn(Ptr, &Camera),
    close_space: extern "C" fn(Ptr),
    place: extern "C" fn(Ptr, &Pose),
    line3: extern "C" fn(Ptr, &[Vector; 2], &Rgba, f64, f64),
    polygon3: extern "C" fn(Ptr, *const Vector, usize, &Rgba, &Rgba, f64, f64),
    tube: extern "C" fn(Ptr, &CenterLine, &Tube),
    project: extern "C" fn(Ptr, &mut Vector) -> bool,
    move_pose: extern "C" fn(Ptr, &mut Pose, &Vector, &[f64; 3]),
    along: extern "C" fn(Ptr, &CenterLine, f64, &mut Pose),
    travel: extern "C" fn(Ptr, &CenterLine, f64, f64) -> f64,
    spectrum: extern "C" fn(Ptr, u32, f64, f64) -> f64,
    beat: extern "C" fn(Ptr) -> f64,
    track: extern "C" fn(Ptr, *const u8, usize, f64) -> f64,
}

const ORIGIN: Pose = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
const RED: Rgba = [1.0, 0.0, 0.0, 1.0];
const GREEN: Rgba = [0.0, 1.0, 0.0, 1.0];
const BLUE: Rgba = [0.0, 0.0, 1.0, 1.0];
const YELLOW: Rgba = [1.0, 1.0, 0.0, 1.0];

#[unsafe(export_name = "adit_plugin")]
static ENTRY: Entry = Entry(2, size_of::<Entry>() as u32, describe);

extern "C" fn describe(registry: &Registry) {
    assert!(registry.0 >= size_of::<Registry>());
    (registry.3)(registry.1, &EffectOffer(size_of::<EffectOffer>(), "two".as_ptr(), 3, [0; 3], frame, 0));
}

extern "C" fn curve(_: Ptr, s: f64, point: &mut Vector) {
    *point = [s * s / 50.0, s / 9.0, s];
}

extern "C" fn lean(_: Ptr, j: i64, p: i64, t: f64, a: f64) -> f64 {
    1.0 + ((j + p) as f64 + t + a) / 50.0
}

extern "C" fn odd(_: Ptr, j: i64, _: i64, _: f64, _: f64) -> f64 {
    (j % 2) as f64
}

extern "C" fn panel(_: Ptr, j: i64, p: i64, _: f64, _: f64, color: &mut Rgba) {
    *color = if (j + p) % 3 == 0 { GREEN } else { [0.0; 4] };
}

extern "C" fn look(_: Ptr, _: i64, _: f64, _: f64, look: &mut RingLook) {
    assert!(look.0 >= size_of::<RingLook>());
    *look = RingLook(look.0, [0.03, 0.5, 0.2], [RED, YELLOW, GREEN]);
}

extern "C" fn frame(_: Ptr, host: &Host, _: Ptr) {
    assert!(host.size >= size_of::<Host>());
    let it = host.it;
    let line = CenterLine(size_of::<CenterLine>(), null_mut(), curve, 1, 0.0);
    let mut pose = ORIGIN;
    (host.along)(it, &line, 1.0, &mut pose);
    (host.move_pose)(it, &mut pose, &[0.1, 0.2, 0.3], &[0.05, 0.1, 0.15]);
    (host.open_space)(it, &Camera(size_of::<Camera>(), pose, [1.9, 0.1, 30.0], [1.0, -2.0, -3.0], [1, 0, 2], BLUE));
    let numbers = [1.0, 2.0, 1.5, 5.0, 0.2, 0.1];
    (host.tube)(it, &line, &Tube(size_of::<Tube>(), numbers, [9, 2, 7], null_mut(), [lean, odd], panel, look));
    let mut seen = [0.5, 0.25, 6.0];
    assert!((host.project)(it, &mut seen));
    (host.place)(it, &[[0.5, 0.5, 4.0], ORIGIN[1], ORIGIN[2], ORIGIN[3]]);
    (host.line3)(it, &[[-1.0, 0.0, 0.0], [1.0, 1.0, 1.0]], &YELLOW, 0.1, 0.5);
    (host.polygon3)(it, [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, -1.0, 1.0]].as_ptr(), 3, &RED, &GREEN, 0.05, 0.25);
    (host.close_space)(it);

    let heard = [0, 1, 2].map(|value| (host.spectrum)(it, value, 40.0, 50.0));
    let rest = [(host.travel)(it, &line, 1.0, 2.0), (host.beat)(it), (host.track)(it, "x".as_ptr(), 1, 0.25)];
    for number in [seen, heard, rest].as_flattened() {
        let text = format!("{number:.6}");
        (host.print)(it, text.as_ptr(), text.len());
    }
}
