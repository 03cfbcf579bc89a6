//! The plugin ABI's layout as it was released, and a plugin of today in a host that has less.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::mem::offset_of;
use std::process::Command;

use adit_sdk::abi::{self, *};
use adit_sdk::{Effect, Frame};

macro_rules! layouts {
    ($($name:ident: $($field:ident)*;)*) => {
        [$(format!("{} {}:{}", stringify!($name), size_of::<$name>(), [$(format!(" {}", offset_of!($name, $field))),*].concat())),*]
    };
}

/// Each struct's size in version 3, and the offsets of its fields. No field may move, and no struct may grow unless
/// the version rises.
const VERSION_3: &str = "\
Entry 16: 0 4 8
Registry 48: 0 8 16 24 32 40
EffectOffer 104: 0 8 16 24 32 40 48 56 64 72 80 88 96
FormulaOffer 56: 0 8 16 24 32 40 48
Inputs 80: 0 8 16 24 32 40 56 72
Host 344: 0 8 16 24 32 40 48 56 64 72 80 88 96 104 112 120 128 136 144 152 160 168 176 184 192 200 208 216 224 \
232 240 248 256 264 272 280 288 296 304 312 320 328 336
Param 64: 0 8 16 24 32 40 48 56
Tunnel 96: 0 8 16 24 32 36 40 44 48 64 72 80 88
Look 136: 0 8 24 32 40 48 56 64 72 80 96 112 128
Camera 184: 0 8 104 112 120 128 152 156 160 164
CenterLine 40: 0 8 16 24 32
Tube 112: 0 8 16 24 32 40 48 56 60 64 72 80 88 96 104
RingLook 80: 0 8 16 24 32 48 64
Scene 40: 0 8 16 24 32
Blit 112: 0 8 24 40 48 80 96 100 104 108
Solid 168: 0 8 104 128 136 144 160 164";

#[test]
#[cfg(target_pointer_width = "64")]
fn the_layout_is_that_of_version_3() {
    let layouts = layouts! {
        Entry: version size describe;
        Registry: size context fail add_effect add_shapeshifter add_switcher;
        EffectOffer: size name name_length about about_length create frame save length bpm audio audio_length sound;
        FormulaOffer: size name name_length about about_length data formula;
        Inputs: size time dt keys_held keys_pressed mouse scroll buttons;
        Host: size context keep print param canvas_size fix_size pixels clip clear rect ellipse line polygon text
            tunnel open_space close_space place line3 polygon3 tube project move_pose along travel spectrum beat
            track image font mesh blit sample text_in_font measure blur bloom transform solid look_at row scenes;
        Param: size name name_length default min max choices choices_length;
        Tunnel: size t arc length layers sides clip background background_color data shape lights look;
        Look: size center roll opacity gate gate_width bars light_size light_glow color gate_color light_color blend;
        Camera: size pose fov near fog sun projection sort background background_color;
        CenterLine: size data point bishop period;
        Tube: size s radius spacing arc spin twist rings behind sides data shape lights panel look;
        RingLook: size width glow light_size ring rail light_color;
        Scene: size name name_length start fade;
        Blit: size at scale angle from color has_from blend wrap smooth;
        Solid: size pose scale shine texture color texturing flat;
    };
    assert_eq!((abi::VERSION, layouts.join("\n")), (3, VERSION_3.into()));
}

#[derive(Default)]
struct Beating;

impl Effect for Beating {
    fn frame(&mut self, frame: &mut Frame) {
        frame.beat();
    }
}

unsafe extern "C" fn fail(message: *const u8, length: usize, _: *const u8, _: usize, _: u32) -> ! {
    // SAFETY: the plugin passes so many bytes.
    println!("{}", String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(message, length) }));
    std::process::exit(7)
}

unsafe extern "C" fn ignore_formula(_: Context, _: *const FormulaOffer) {}

/// Runs a frame with a table of calls that ends before `spectrum`. No call in it is valid.
unsafe extern "C" fn run_in_a_smaller_host(_: Context, offer: *const EffectOffer) {
    type FrameCall = unsafe extern "C" fn(Data, *const usize, *const usize);
    let mut host = [1; size_of::<Host>() / size_of::<usize>()];
    host[0] = offset_of!(Host, spectrum);
    let inputs = [size_of::<Inputs>(); size_of::<Inputs>() / size_of::<usize>()];
    // SAFETY: the offer is the SDK's, and both tables are as large as it takes them to be.
    unsafe {
        let frame: FrameCall = std::mem::transmute((*offer).frame.unwrap());
        frame((*offer).create.unwrap()(std::ptr::null(), 0), host.as_ptr(), inputs.as_ptr());
    }
}

#[test]
fn a_plugin_refuses_a_host_that_lacks_some_of_its_calls() {
    // The refusal ends the process, so the test runs itself again.
    if std::env::var_os("IS_THE_SMALLER_HOST").is_some() {
        let registry = Registry {
            size: size_of::<Registry>(),
            context: std::ptr::null_mut::<c_void>(),
            fail,
            add_effect: run_in_a_smaller_host,
            add_shapeshifter: ignore_formula,
            add_switcher: ignore_formula,
        };
        return adit_sdk::describe(&registry, |plugin| plugin.effect::<Beating>("beating", ""));
    }
    let mut itself = Command::new(std::env::current_exe().unwrap());
    let output =
        itself.args(["abi::a_plugin_refuses", "--nocapture"]).env("IS_THE_SMALLER_HOST", "1").output().unwrap();
    assert_eq!(output.status.code(), Some(7));
    assert!(String::from_utf8_lossy(&output.stdout).contains("this plugin needs a newer adit"));
}
