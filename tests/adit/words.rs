//! The small words, in Lua, in `shade` and in formulas.

use adit_formula::internal::{Language, Value, read};
use adit_sdk::{clamp, fract, mix, noise, noise2, noise3, sign, smoothstep, step};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::{Folder, Image, drawn, printed};

type Word = fn(f64, f64, f64) -> f64;

const CALLS: [(&str, Word); 9] = [
    ("mix(a, b, c)", mix),
    ("clamp(a, b, c)", clamp),
    ("step(a, b)", |a, b, _| step(a, b)),
    ("smoothstep(a, b, c)", smoothstep),
    ("fract(a)", |a, _, _| fract(a)),
    ("sign(a)", |a, _, _| sign(a)),
    ("noise(a)", |a, _, _| noise(a)),
    ("noise(a, b)", |a, b, _| noise2(a, b)),
    ("noise(a, b, c)", noise3),
];

fn seeded<T: std::fmt::Debug>(strategy: impl Strategy<Value = T>, count: usize) -> Vec<T> {
    let mut runner = TestRunner::deterministic();
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

#[test]
fn the_words_give_what_glsl_specifies() {
    for (calls, expected) in [
        ("mix(2, 10, 0.25), mix(2, 10, 1), mix(2, 10, -1), mix(0xff0000, 0, 0.5)", "4.0 10.0 -6.0 8355840.0"),
        ("clamp(5, 1, 3), clamp(-5, 1, 3), clamp(2.5, 1, 3), clamp(2, 3, 1)", "3 1 2.5 1"),
        ("step(1, 0.9), step(1, 1), step(1, 2, 'ignored')", "0 1 1"),
        (
            "smoothstep(2, 6, 3), smoothstep(2, 6, 0), smoothstep(2, 6, 9), smoothstep(6, 2, 3)",
            "0.15625 0.0 1.0 0.84375",
        ),
        ("smoothstep(1, 1, 0), smoothstep(1, 1, 1), smoothstep(1, 1, 2)", "0.0 0.0 1.0"),
        ("fract(2.75), fract(-2.75), fract(7)", "0.75 0.25 0"),
        ("sign(-0.1), sign(0), sign(-0.0), sign(9), sign(0 / 0)", "-1 0 0 1 0"),
    ] {
        assert_eq!(printed(&format!("print({calls})")).replace('\t', " "), expected);
    }
}

#[test]
fn scripts_plugins_and_formulas_agree_to_the_last_bit() {
    let rare = proptest::sample::select(vec![0.0, -0.0, -1e-20, 1e300, f64::INFINITY, f64::NEG_INFINITY, f64::NAN]);
    let number = prop_oneof![
        4 => (-9.0..9.0).prop_map(Value::Float),
        2 => (-1e9..1e9).prop_map(Value::Float),
        3 => (-4..4_i64).prop_map(Value::Int),
        1 => rare.prop_map(Value::Float),
    ];
    let inputs = seeded([number.clone(), number.clone(), number], 2000);
    let spelt = |value: Value| match value {
        Value::Float(number) if number.is_nan() => "0/0".into(),
        Value::Float(number) => format!("{number:?}").replace("inf", "huge"),
        whole => whole.to_string(),
    };
    let list: String = inputs.iter().map(|input| format!("{{{}}},", input.map(spelt).join(","))).collect();
    let is_same = |a: f64, b: f64| a == b || a.is_nan() && b.is_nan();
    for (call, in_rust) in CALLS {
        let said = printed(&format!(
            "for _, input in ipairs {{ {list} }} do
               local a, b, c = table.unpack(input)
               print(math.type({call}), ('%.17g'):format({call}))
             end"
        ));
        assert_eq!(said.lines().count(), inputs.len());
        let formula = read(Language::Lua, &format!("function(a, b, c) return {call} end")).unwrap();
        for (input, line) in inputs.iter().zip(said.lines()) {
            let (kind, in_script) = line.split_once('\t').unwrap();
            let in_formula = formula.evaluate(input)[0];
            let in_plugin = in_rust(input[0].number(), input[1].number(), input[2].number());
            assert!(is_same(in_formula.number(), in_plugin), "{call} of {input:?}: {in_formula}, {in_plugin}");
            assert!(is_same(in_formula.number(), in_script.parse().unwrap()), "{call} of {input:?}: {line}");
            assert_eq!(matches!(in_formula, Value::Int(_)), kind == "integer", "{call} of {input:?}");
        }
    }
}

#[test]
fn noise_is_smooth_balanced_and_has_no_grid_or_period() {
    let points = seeded([-999.0..999.0, -999.0..999.0, -999.0..999.0_f64], 20_000);
    let mean = |of: &dyn Fn([f64; 3]) -> f64| points.iter().map(|&point| of(point)).sum::<f64>() / points.len() as f64;
    for (axes, (call, word)) in (1..).zip(&CALLS[6..]) {
        let at = |[x, y, z]: [f64; 3]| word(x, y, z);
        let power = mean(&|point| at(point).powi(2));
        assert!(mean(&at).abs() < 0.04 && (0.1..0.35).contains(&power), "{call}: {power}");
        assert!(points.iter().all(|&point| at(point).abs() < 1.0) && points.iter().any(|&point| at(point) > 0.8));
        let on_whole_numbers = mean(&|point| at(point.map(f64::floor)).powi(2));
        assert!((on_whole_numbers / power - 1.0).abs() < 0.25, "{call}: {on_whole_numbers} against {power}");
        for axis in 0..axes {
            let moved = |mut point: [f64; 3], distance: f64| {
                point[axis] += distance;
                at(point)
            };
            for distance in [3.0, 10.0, 64.0, 256.0, 289.0, 1000.0, 65_536.0] {
                let likeness = mean(&|point| at(point) * moved(point, distance)) / power;
                assert!(likeness.abs() < 0.08, "{call} repeats after {distance}: {likeness}");
            }
            // A walk crosses hundreds of cells. A jump or a crease would show in the second difference.
            for place in 0..100_000 {
                let [a, b, c] = [0, 1, 2].map(|next| moved(points[0], f64::from(place + next) / 1000.0));
                assert!((a - 2.0 * b + c).abs() < 1e-4, "{call} bends sharply at step {place}");
            }
        }
    }
}

#[test]
fn a_bad_argument_is_named_at_the_line_of_the_call() {
    for (call, words) in [
        ("mix(1, 2)", "mix: t must be a number, not nil"),
        ("mix({}, 2, 0)", "mix: a must be a number, not a table"),
        ("mix('red', 'bleu', 0)", "mix: b 'bleu' is not a CSS colour"),
        ("mix('red', -1, 0)", "mix: b must be within"),
        ("clamp(1)", "clamp: low must be a number"),
        ("step('1', 2)", "step: edge must be a number, not the string '1'"),
        ("smoothstep(0, 1)", "smoothstep: x must be a number"),
        ("fract()", "fract: x must be a number"),
        ("sign(true)", "sign: x must be a number, not true"),
        ("noise(x, nil, 2)", "noise: y must be a number"),
        ("noise(x, false)", "noise: y must be a number"),
    ] {
        for caller in ["f(0)", "shade(f)"] {
            let script = format!("local function f(x)\nreturn {call} end\nfunction frame() {caller} end");
            Folder::with_script(&script).try_render("a.lua").refused(&["a.lua:2", words]);
        }
    }
}

#[test]
fn colours_mix_by_channel_and_by_alpha() {
    for (color, expected) in [
        ("mix('red', 'blue', 0.2)", 0xcc0033),
        ("mix(rgb(1, 0, 0), 0x0000ff, 0.2)", 0xcc0033),
        ("mix('red', hsl(1 / 3, 1, 0.5), 7)", 0x00ff00),
        ("mix('red', 'blue', 0 / 0)", 0xff0000),
        ("mix('red', 'transparent', 0.8)", 0x330000),
    ] {
        assert_eq!(drawn(&format!("cls(0) rect(0, 0, 9, 9, {color})")).at(4, 4), expected, "{color}");
    }
    assert_eq!(drawn("palette { 'red', 'blue' } cls(mix(pal(0), 1, 0.2))").at(0, 0), 0xcc0033);
}

#[test]
fn shade_compiles_the_words_and_draws_the_same_pixels() {
    for body in [
        "return mix(u, v, 0.3), clamp(u, 0.2, v), step(u, v)",
        "return smoothstep(-1, 1, u), fract(u * v), sign(x - 80) / 2 + sign(v) / 4",
        "return smoothstep(x // 9, y // 9, 5), clamp(x, 9, y) / 128, fract(x) + mix(x, y, x % 2) / 256",
        "return noise(u * 9 + v), noise(x, y), noise(u, v, time)",
        "return noise(u * 9 + v) * 2 ^ 48 % 1, noise(u, v) * 2 ^ 48 % 1, noise(u, v, x) * 2 ^ 48 % 1",
        "local sum = 0 for i = 1, 5 do sum = sum + noise(u * 2 ^ i, v * 2 ^ i, i) / 2 ^ i end return sum, -sum, 0",
        "return noise(sqrt(u), 1 / v), mix(1 / v, log(u), 0.5), clamp(sqrt(u), 0, 1)",
        "return pal(clamp(floor(noise(u, v) * 9), 0, 5))",
        "return mix('navy', 'gold', noise(u, v))",
        "return mix(mix(rgb(u, v, 0), pal(x // 9), v), x > y and 'red' or '#0f08', u)",
        "return mix(mix(rgb(u, v, 0, u), 'transparent', v), y * 0x010203, 0.5)",
        "return mix(mix('red', 'blue', 0.5), rgb(0, 1, 0), u)",
    ] {
        let folder = Folder::with_script(&format!(
            "local is_plain = param('plain', 0) > 0
             function frame(time) shade(function(x, y)
               if is_plain then random() end
               local u, v = x / 32 - 2, y / 32 - 1
               {body}
             end) end"
        ));
        let [(compiled, said), (plain, said_of_plain)] = ["", "--param plain=1"].map(|flags| {
            let said = folder.try_render(&format!("a.lua --at 1.3 {flags}")).ok().stderr;
            (Image::open(&folder.path("out.png")), said)
        });
        assert!(!said.contains("warning") && said_of_plain.contains("runs slowly"), "{body}\n{said}");
        assert!(compiled == plain && compiled.pixels.iter().any(|&pixel| pixel != compiled.pixels[0]), "{body}");
    }
}

#[test]
fn a_shapeshifter_with_words_can_be_golfed() {
    let folder = Folder::new();
    folder.write("shapeshifters/s.lua", "return function(j) return clamp(j - 9, 0, 1) * step(j, 13) end");
    assert!(folder.run("golf check shapeshifters/s.lua j>9&j<14").ok().stdout.starts_with("proved"));
    assert_eq!(folder.run("golf search shapeshifters/s.lua").ok().stdout.lines().next(), Some("j%14>9"));
    let table = folder.run("golf table lua:100+99*noise(i/3) --var i=0..9 --json").ok().stdout;
    let expected: Vec<i64> = (0..10).map(|i| (100.0 + 99.0 * noise(f64::from(i) / 3.0)).round() as i64).collect();
    assert_eq!(serde_json::from_str::<serde_json::Value>(&table).unwrap()["values"], serde_json::json!(expected));
}

#[test]
fn a_shapeshifter_with_words_becomes_an_entry() {
    for radius in
        ["noise(j / 3, p / 3)", "noise(j / 3, p / 3, t)", "mix(noise(p / 3), sign(j - 9), smoothstep(0, 23, j))"]
    {
        let shape = format!("function(j, p, t) return 1 + {radius} / 4 end");
        let folder =
            Folder::with_script(&format!("function frame(time) tunnel {{ shape = {shape}, roll = time }} end"));
        // The export compares its pictures with the script's, and fails if they differ or it is too long.
        folder.run("export a.lua --js1k -o e.js --size 320x180 --time 0.3").ok();
        assert!(folder.read("e.js").len() <= 1024);
    }
}
