//! `vec2` and `vec3` in plain Lua. `shade.rs` holds the compiled ones against these.

use crate::support::{Folder, printed};

#[test]
fn each_operator_and_function_gives_what_glsl_would() {
    let cases = [
        ("vec3(1), vec3(vec2(1, 2), 3), vec3(0, vec2(7))", "vec3(1, 1, 1)\tvec3(1, 2, 3)\tvec3(0, 7, 7)"),
        ("vec3(rgb(1, 0.2, 0)), pow(a, 2)", "vec3(1, 0.2, 0)\tvec3(1, 4, 9)"),
        ("a.x, a.g, a[3], #a, a[4], a.zy, a.bbr", "1.0\t2.0\t3.0\t3\tnil\tvec2(3, 2)\tvec3(3, 3, 1)"),
        ("a + b, a - 1, 1 - a, -a", "vec3(5, -3, 9)\tvec3(0, 1, 2)\tvec3(0, -1, -2)\tvec3(-1, -2, -3)"),
        (
            "a * b, 6 / a, b % 3, b // 2, a ^ 2",
            "vec3(4, -10, 18)\tvec3(6, 3, 2)\tvec3(1, 1, 0)\tvec3(2, -3, 3)\tvec3(1, 4, 9)",
        ),
        ("a == vec3(1, 2, 3), a == b, a.xy == a, a == { 1, 2, 3 }", "true\tfalse\tfalse\tfalse"),
        (
            "dot(a, b), cross(a, b), length(vec2(3, 4)), normalize(vec2(3, -4))",
            "12.0\tvec3(27, 6, -13)\t5.0\tvec2(0.6, -0.8)",
        ),
        (
            "abs(b), math.max(b, 0), min(2, a, b), floor(b / 2)",
            "vec3(4, 5, 6)\tvec3(4, 0, 6)\tvec3(1, -5, 2)\tvec3(2, -3, 3)",
        ),
        ("mix(a, b, 0.5), clamp(b, 0, a), step(2, a)", "vec3(2.5, -1.5, 4.5)\tvec3(1, 0, 3)\tvec3(0, 1, 1)"),
        ("noise(a / 7) == noise(1 / 7, 2 / 7, 3 / 7), floor(2.5), max(1, 2), abs == math.abs", "true\t2\t2\ttrue"),
    ];
    let prints: String = cases.iter().map(|(values, _)| format!("print({values})\n")).collect();
    let said = printed(&format!("local a, b = vec3(1, 2, 3), vec3(4, -5, 6) {prints}"));
    assert_eq!(said.lines().collect::<Vec<_>>(), cases.map(|(_, line)| line));
}

#[test]
fn a_mistake_gets_its_line_and_its_cause_inside_a_shader_or_outside() {
    for (mistake, words) in [
        ("return vec3(x, y)", "vec3: it takes 3 parts, or one number for all, and got 2"),
        ("return vec2(x, nil)", "vec2: argument 2 must be a number, not nil"),
        ("return vec2(x) + vec3(y)", "cannot add a vec2 and a vec3"),
        ("return vec3(x) * nil", "cannot multiply a vec3 and nil"),
        ("return vec2(x).z", "a vec2 has no .z"),
        ("return vec3(x).xw", "a vec3 has no .xw"),
        ("local v = vec3(x) v.x = 1", "a vector cannot be changed"),
        ("return vec3(x) < 1", "vectors have no order"),
        ("return cross(vec2(x), vec2(y))", "cross: a must be a vec3, not a vec2"),
        ("return dot(vec3(x), vec2(y))", "dot: b must be a vec3, not a vec2"),
        ("return length(x)", "length: v must be a vec2 or a vec3"),
        ("return max(vec2(x), vec3(y))", "max: argument 1 must be a number or a vec3, not a vec2"),
        ("return mix(vec3(x), 'red', 0.5)", "mix: a "),
        ("return vec3(0.2) * hsl(x, 1, 0.5)", "a colour is no number"),
        ("return min(rgb(1, 0, 0), vec3(x))", "a colour is no number"),
        ("return vec2(rgb(1, 0, x))", "vec2: it takes 2 parts"),
        ("return rgb(vec3(x))", "must be a number, not a vector"),
        ("return mod(x, 2)", "write a % b"),
        ("return abs {}", "bad argument #1 to 'abs'"),
    ] {
        for call in ["f(1, 2)", "shade(f)"] {
            let folder =
                Folder::with_script(&format!("local function f(x, y)\n{mistake} end\nfunction frame() {call} end"));
            folder.try_render("a.lua").refused(&["a.lua:2: ", words]);
        }
    }
    Folder::new().try_draw("shade(function(x) return vec2(x) end)").refused(&["a colour must be a vec3, not a vec2"]);
}

#[test]
fn a_vector_is_a_point_in_space() {
    let drawn = |point: &str| Folder::new().draw(&format!("space({{}}, function() point3({point}, 'white', 0.5) end)"));
    let picture = drawn("vec3(1, 0, 4)");
    assert!(picture == drawn("{ 1, 0, 4 }") && picture.count(|[r, ..]| r > 99) > 9);
}
