//! What version 3 of the ABI added, spelt out by position and without the SDK. Released plugins rely on this
//! layout, so this file does not change.
#![allow(unsafe_code)]

type Ptr = *const ();
type Text = *const u8;
type Rgba = [f32; 4];
type Vector = [f64; 3];
type Pose = [Vector; 4];

#[repr(C)]
struct Entry(u32, u32, extern "C" fn(&Registry));

#[repr(C)]
struct Registry(usize, Ptr, usize, extern "C" fn(Ptr, &EffectOffer), [usize; 2]);

#[repr(C)]
struct EffectOffer(
    usize,
    Text,
    usize,
    [usize; 3],
    extern "C" fn(Ptr, &Host, &Inputs),
    usize,
    [f64; 2],
    [usize; 2],
    Sound,
);

type Sound = unsafe extern "C" fn(Ptr, u64, *mut [f32; 2], usize);

#[repr(C)]
struct Inputs(usize, f64);

#[repr(C)]
struct Camera(usize, Pose, [f64; 3], Vector, [u32; 3], Rgba);

#[repr(C)]
struct Scene(usize, Text, usize, f64, f64);

#[repr(C)]
struct Blit(usize, [f64; 5], [f64; 4], Rgba, [u32; 4]);

#[repr(C)]
struct Solid(usize, Pose, Vector, f64, u64, Rgba, [u32; 2]);

#[repr(C)]
struct Host {
    size: usize,
    it: Ptr,
    keep: usize,
    print: extern "C" fn(Ptr, Text, usize),
    rest_of_version_1: [usize; 12],
    open_space: extern "C" fn(Ptr, &Camera),
    close_space: extern "C" fn(Ptr),
    more_of_version_2: [usize; 8],
    spectrum: extern "C" fn(Ptr, u32, f64, f64) -> f64,
    rest_of_version_2: [usize; 2],
    image: extern "C" fn(Ptr, Text, usize, &mut [u32; 2]) -> u64,
    font: extern "C" fn(Ptr, Text, usize) -> u64,
    mesh: extern "C" fn(Ptr, Text, usize, &mut [Vector; 2]) -> u64,
    blit: extern "C" fn(Ptr, u64, &Blit),
    sample: extern "C" fn(Ptr, u64, f64, f64, &mut Rgba),
    text_in_font: extern "C" fn(Ptr, u64, Text, usize, &[f64; 3], &Rgba, u32) -> f64,
    measure: extern "C" fn(Ptr, u64, Text, usize, f64, &mut [f64; 2]),
    blur: extern "C" fn(Ptr, f64),
    bloom: extern "C" fn(Ptr, f64, f64, f64),
    transform: extern "C" fn(Ptr, &[f64; 5], &Host, extern "C" fn(&Host)),
    solid: extern "C" fn(Ptr, u64, &Solid),
    look_at: extern "C" fn(Ptr, &mut Pose, &Vector),
    row: extern "C" fn(Ptr, &mut [f64; 3]),
    scenes: extern "C" fn(Ptr, &[&Scene; 2], usize, f64, &Host, extern "C" fn(&Host, usize, f64, f64)),
}

const ORIGIN: Pose = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

#[unsafe(export_name = "adit_plugin")]
static ENTRY: Entry = Entry(3, size_of::<Entry>() as u32, describe);

extern "C" fn describe(registry: &Registry) {
    let offer =
        EffectOffer(size_of::<EffectOffer>(), "three".as_ptr(), 5, [0; 3], frame, 0, [5.0, 100.0], [0; 2], sound);
    (registry.3)(registry.1, &offer);
}

unsafe extern "C" fn sound(_: Ptr, first: u64, samples: *mut [f32; 2], count: usize) {
    // SAFETY: the host has room for so many.
    for (number, sample) in (first..).zip(unsafe { std::slice::from_raw_parts_mut(samples, count) }) {
        *sample = [(number as f64 / 44_100.0 * 6000.0).sin() as f32 / 2.0, 0.0];
    }
}

extern "C" fn frame(_: Ptr, host: &Host, inputs: &Inputs) {
    assert!(host.size >= size_of::<Host>());
    let scene = |start, fade| Scene(size_of::<Scene>(), "scene".as_ptr(), 5, start, fade);
    (host.scenes)(host.it, &[&scene(0.0, 0.0), &scene(1.0, 2.0)], 2, inputs.1, host, draw_scene);
}

fn say(host: &Host, numbers: &[f64]) {
    for number in numbers {
        let text = format!("{number:.4}");
        (host.print)(host.it, text.as_ptr(), text.len());
    }
}

fn font(host: &Host) -> u64 {
    (host.font)(host.it, "f.ttf".as_ptr(), 5)
}

extern "C" fn write(host: &Host) {
    (host.text_in_font)(host.it, font(host), "LT".as_ptr(), 2, &[30.0, 5.0, 30.0], &[1.0; 4], 1);
}

extern "C" fn draw_scene(host: &Host, index: usize, time: f64, progress: f64) {
    let it = host.it;
    let mut sides = [0; 2];
    let image = (host.image)(it, "p.png".as_ptr(), 5, &mut sides);
    if index == 0 {
        let place = [70.0, 40.0, 2.0, 3.0, 0.5];
        (host.blit)(
            it,
            image,
            &Blit(size_of::<Blit>(), place, [1.0, 2.0, 5.0, 4.0], [1.0, 1.0, 0.0, 1.0], [1, 0, 3, 1]),
        );
        (host.blur)(it, 1.5);
        (host.transform)(it, &[20.0, 10.0, 0.25, 1.5, 1.25], host, write);
        let mut room = [0.0; 2];
        let mut levels = [0.0; 4];
        let mut row = [0.0; 3];
        (host.measure)(it, font(host), "LT".as_ptr(), 2, 30.0, &mut room);
        (host.sample)(it, image, 3.0, 1.0, &mut levels);
        (host.row)(it, &mut row);
        say(host, &[room[0], room[1], levels[0].into(), sides[0].into(), sides[1].into(), row[1], time, progress]);
    } else {
        let mut bounds = [[0.0; 3]; 2];
        let mesh = (host.mesh)(it, "m.obj".as_ptr(), 5, &mut bounds);
        let mut eye = [[1.0, -2.0, -4.0], ORIGIN[1], ORIGIN[2], ORIGIN[3]];
        (host.look_at)(it, &mut eye, &[0.0; 3]);
        (host.open_space)(
            it,
            &Camera(size_of::<Camera>(), eye, [0.0, 0.05, f64::INFINITY], [0.0; 3], [0; 3], [0.0; 4]),
        );
        (host.solid)(
            it,
            mesh,
            &Solid(size_of::<Solid>(), ORIGIN, [1.0, 0.75, 1.0], 0.5, image, [0.0, 1.0, 1.0, 1.0], [1, 1]),
        );
        (host.close_space)(it);
        (host.bloom)(it, 0.25, 5.0, 2.0);
        say(host, &[bounds[1][0], progress, (host.spectrum)(it, 0, 40.0, 50.0)]);
    }
}
