//! The drawing calls that read Lua's stack directly, against the general ones.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{Folder, Image};

const ODD: &str =
    "nil true '3' 'red' {} 0/0 1/0 -1/0 -0.0 1e300 math.maxinteger math.mininteger 255 0x1000000 rgb(1,0,0,.5)";

fn call() -> impl Strategy<Value = String> {
    let argument = prop_oneof![
        6 => (-4..40i64).prop_map(|whole| whole.to_string()),
        3 => (-4.0..40.0).prop_map(|number: f64| format!("{number:.2}")),
        3 => (0.0..1.0).prop_map(|part: f64| format!("{part:.3}")),
        2 => (0..0x100_0000i64).prop_map(|color| color.to_string()),
        1 => select(ODD.split(' ').collect::<Vec<_>>()).prop_map(String::from),
    ];
    let usual = [("pix", 3), ("pix", 2), ("rect", 5), ("line", 5), ("circ", 4), ("rgb", 3), ("hsl", 3), ("pal", 1)];
    let extra = select(&[0, 0, 0, 0, 1, 1, 2, -1][..]);
    (select(usual.to_vec()), extra, prop::collection::vec(argument, 7)).prop_map(|((name, count), extra, arguments)| {
        format!("print(pcall({}))\n", [&[name.to_owned()], &arguments[..(count + extra) as usize]].concat().join(", "))
    })
}

fn run(folder: &Folder, setting: &str) -> (String, Image) {
    let output =
        folder.command("render a.lua --size 32x32 -o a.png").env("ADIT_QUICK_CALLS", setting).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    (String::from_utf8(output.stdout).unwrap(), Image::open(&folder.path("a.png")))
}

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn they_draw_return_and_refuse_the_same(calls in prop::collection::vec(call(), 1..40)) {
        let folder = Folder::with_script(&format!("function frame() {} end", calls.concat()));
        let quick = run(&folder, "on");
        prop_assert_eq!(quick.0.lines().count(), calls.len());
        prop_assert_eq!(quick, run(&folder, "off"));
    }
}
