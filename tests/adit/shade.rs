//! `shade`, compiled, against the same function in Lua itself.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::sound::{tone, wav};
use crate::support::{Folder, Image, channels, drawn};

pub const SLOWLY: &str = "runs slowly";

/// Draws a function compiled, and then pixel by pixel. Returns the pictures and the first's warnings.
fn both_ways(before: &str, function: &str, flags: &str) -> ([Image; 2], String) {
    let folder = Folder::with_script(&format!(
        "function frame(time) {before}\n local f = {function}\n
           if param('plain', 0) == 0 then return shade(f) end
           local all = {{}}
           for i = 0, W * H - 1 do local r, g, b = f(i % W, i // W) if type(r) == 'table' then r, g, b = r[1], r[2], r[3] end all[i] = g and rgb(min(r, 1), min(g, 1), min(b, 1)) or r end
           for i = 0, W * H - 1 do pix(i % W, i // W, all[i]) end
         end"
    ));
    folder.write("m.wav", wav(44_100, 1, 0.3, |time, _| tone(300.0 + 9000.0 * time, time)));
    // Plain Lua is slow under an emulator.
    let flags = format!("{flags} --timeout 60");
    let said = folder.try_render(&format!("a.lua {flags}")).ok().stderr;
    ([Image::open(&folder.path("out.png")), folder.render(&format!("a.lua --param plain=1 {flags}"))], said)
}

#[track_caller]
pub fn agrees(before: &str, function: &str, flags: &str) -> (Image, String) {
    let ([compiled, plain], said) = both_ways(before, function, flags);
    let is_far = |&(&a, &b): &(&u32, &u32)| channels(a).into_iter().zip(channels(b)).any(|(a, b)| a.abs_diff(b) > 1);
    let far = compiled.pixels.iter().zip(&plain.pixels).filter(is_far).count();
    assert!(far == 0, "{far} pixels differ with {flags}:\n{function}");
    (compiled, said)
}

/// Its picture must also have more than one colour.
#[track_caller]
pub fn is_compiled_and_agrees(before: &str, body: &str, flags: &str) {
    let (picture, said) = agrees(before, &format!("function(x, y) {body} end"), flags);
    assert!(!said.contains(SLOWLY), "{body}\n{said}");
    assert!(picture.pixels.iter().any(|&pixel| pixel != picture.pixels[0]), "{body}");
}

pub const SETTING: &str = "local T, G, P = {}, {}, {}
    for i = 0, 40 do T[i], G[i], P[i] = i % 3 == 0 and i or sin(i), {}, { r = i / 40, 0.5, i % 2 == 0 }
      for j = 1, 9 do G[i][j] = (i * j % 7) / 7 end end
    local C = canvas(13, 7) paint(C, function() for i = 0, 90 do pix(i % 13, i // 13, i * 0x1b3d5 & 0xffffff) end end)
    local N, E, S = { [rgb(0, 0, 0)] = 0.2, [rgb(0, 0, 1 / 255)] = 0.6 }, { [math.maxinteger] = 1 }, { '#.#', '.#' }
    K = time * 3 + 1
    local function two(a, b) if a > b then return b, a end return a, b end";

#[test]
fn each_kind_of_function_is_compiled_and_agrees() {
    for body in [
        "return sin(x * 12.9898 + y * 78.233 + time) * 43758.5453 % 1, cos(x * y + K) * 1e4 % 1, tan(x + time) % 1",
        "local n = x + y * 57 n = n << 13 ~ n return (n * (n * n * 15731 + 789221) + 1376312589) & 0xffffff",
        "local a, b, i = 0, 0, 0 while i < 99 and a * a + b * b < 4 do a, b, i = a * a - b * b + x / 50 - 2, 2 * a * b + y / 45 - 1, i + 1 end return pal(i)",
        "local n = 0 for i = 1, x % 7 do for j = y % 5, 1, -1 do if i == j then goto next end n = n + i * j ::next:: end end return n / 99, 0, 0",
        "local n = x + 1 repeat n = n // 2 until n < 3 or n % 2 == 1 return n / 160, 0, 0",
        "for i = 0.5, 9, 0.5 do if x < i * y then return i / 9, 1, 0 end end return 'teal'",
        "local hit for i = 1, 5 do if (x + i) % 9 == 0 then hit = i break end end return hit and hsl(hit / 5 - y / 70, 0.8, x / 160) or 0x102030",
        "return T[x // 3] or 0.5, G[y % 41][x % 9 + 1], T[x / 4] and 1 or 0",
        "local p = P[(x + y) % 41] return p.r, p[1] * #p / 2, p[2] and 1 or 0",
        "local r, g, b = sample(C, x / 3.7 - 20 + K, y * -0.9) return r, g, b",
        "return fft(x * 2 - 9), ffts(x - 5, y) / 9, ffti(y) * 20 + beat() % 1 * param('k', 0.1)",
        "local v = { x = x / 160, y = y / 90 } if x > y then v.x = 0 end local w = { two(v.x, v.y) } return w[1], w[x % 2 + 1], #w / 4",
        "local sum = 0 local function add(n) sum = sum + n end for i, n in ipairs { x, y, 3 } do add(n * i) end return sum / 400, 0, 0",
        "local f = x > 80 and sin or two return f(y / 9, 1), type(f) == 'function' and 1 or 0, ('adit!'):byte(x % 5 + 1) / 128",
        "return atan(-(y - 45), x - 80) / 7 + 0.5, asin(x / 80 - 1) % 1, floor(atan(y - 45, x - 80) / pi * 4) % 2",
        "return x / 10 % 0.1 * 10, fmod(x - 80, 7) / 14 + 0.5, (x / 160) ^ 2.2 + log(y + 1) / 99 + 2 ^ (x % 3) // 4",
        "return assert(x / W, y / H, math.modf(x / 7) * 374761393 * 668265263 % 251 / 251)",
        "return hsl(sqrt(x / W - 0.3), sqrt(y / H - 0.3), 0.5)",
        "return rgb(x / W, 0, 0, x % 3 / 2) == rgb(x / W, 0, 0, 0.5) and 1 or 0, math.tointeger(x / 3) and 1 or 0, 0",
        "return N[rgb(0, 0, x % 3 / 255)] or 0, E[x] or 0, 0",
        "return floor((y * y) ^ 1.5) % 2, floor(x ^ (1 / 3)) / 5, 0",
        "local i = x % 6 - 2 return S[y % 2 + 1]:sub(i, i) == '#' and 'red' or 'navy'",
        "return rgb(table.unpack(G[x % 41], 1, 3))",
    ] {
        for flags in ["--at 0.2 --audio m.wav", "--at 10000"] {
            let (picture, said) = agrees(SETTING, &format!("function(x, y) {body} end"), flags);
            assert!(!said.contains(SLOWLY), "{body}\n{said}");
            assert!(
                flags.contains("10000") || picture.pixels.iter().any(|&pixel| pixel != picture.pixels[0]),
                "{body}"
            );
        }
    }
}

const CLASS: &str = "local V = {} V.__index = V
    local function v(x, y) return setmetatable({ x = x, y = y }, V) end
    local function any(a) return getmetatable(a) == V and a or v(a, a * 2) end
    function V.__sub(a, b) a, b = any(a), any(b) return v(a.x - b.x, a.y - b.y) end
    function V.__mul(a, b) return type(a) == 'number' and v(a * b.y, a * b.x) or v(a.x * b, a.y * b) end
    function V.__shl(a, n) return a.x * n end
    function V.__unm(a) return v(-a.y, a.x) end
    function V:__call(n) return self.x * n, self.y end
    function V:size() return sqrt(self.x ^ 2 + self.y ^ 2) end
    local MIDDLE, LAZY = v(80, 45), setmetatable({}, { __index = function(_, key) return #key / 9 end })
    local TINTS, EYE = { vec3(1, 0.5, 0), vec3(0, 0.5, 1), vec3(0.2) }, vec3(0.5, -1, time)";

#[test]
fn vectors_metatables_and_closures_are_compiled_and_agree() {
    for body in [
        "local p = vec2(x, y) / vec2(W, H) return vec3(p.yx, 1 - length(p))",
        "local p = vec3(x, y, x ~ y) return (2 * p + 1 - p // 7 + 300 / (p + 1) - -p ^ 1.5) % 50 / 50",
        "local n = normalize(cross(vec3(x - 80, y - 45, 30), EYE)) return n * 0.5 + dot(n.zyx, EYE) ^ 2",
        "local q = abs(vec2(x - 80, y - 45)) - vec2(30, 20) return vec3(length(max(q, 0)) / 30, min(q, 9, q.yx).x / -9, q[2] % 1)",
        "local p = vec3(x, y, 9) / 20 return mix(fract(p), sin(p) * floor(p), smoothstep(0, 8, p)) + step(3, p) / 9 * sign(p - 5)",
        "local p = vec2(x, y) / 9 return clamp(vec3(noise(p), noise(vec3(p, 1)), atan(p, 2).r / #p), 0.1, vec3(0.9, 0.5, 1))",
        "local p = EYE for i = 1, 9 do p = p.yzx * 0.7 + vec3(x / W, y / H, 0) if length(p) > 1.3 then break end end return p",
        "local p = x > y and vec2(x, 0) or x < 9 and vec3(0.5) or TINTS[1] return #p == 2 and vec3(p / W, 1) or p.bgr",
        "return TINTS[(x + y) // 9 % 3 + 1] * TINTS[x % 3 + 1].g + (TINTS[y % 2 + 1] ~= nil and type(EYE) == 'table' and 0.1)",
        "return vec3(hsl(x / W, 1, 0.5)) * vec3(rgb(1, 0.5, 0.2)) + vec3(pal(y // 9)) / 2 - vec3(mix('red', 'blue', y / H)) / 9",
        "local p = vec3(x - 80, y - 45, x * y - 3000) / 20 return tanh(p) * pow(abs(p), vec3(0.45)) + sinh(p.x) / cosh(p.y) / 9",
        "return vec3(x, y, 1) * ((x * 0x9e3779b97f4a7c15 ~ y) >> 14) / 2 ^ 56",
        "local sum = 0 for i, part in ipairs(vec3(x, y, 5)) do sum = sum + i * part end return sum / 400, 0, 0",
        "local p = v(x, y) - MIDDLE return p:size() / 90, (2 * p).x / 99, (p * 2).x / 99",
        "local p = v(x, y) return (p - 1).y / 90, (-(3 - p)).x / 90, (p << 2) / 400",
        "local r, g = v(x, y)(1 / W) return r, g / H, LAZY.four",
        "local p = MIDDLE for i = 1, 4 do p = p - v(x / 4, i) if p.x < y then break end end return p:size() / 99, 0, 0",
        "local t = setmetatable({ own = x / W }, { __index = { kept = y / H } }) return t.own, t.kept, t.none or 0.5",
        "local function ball(r) local cx = r * 2 return function(px) return abs(px - cx) / r end end return ball(y + 1)(x), ball(30)(x), 0",
        "local all = {} for i = 1, 3 do local k = i * x all[i] = function() return k / 400 end end return all[1](), all[2](), all[3]()",
    ] {
        is_compiled_and_agrees(CLASS, body, "--at 0.7");
    }
}

#[test]
fn a_smaller_scale_keeps_the_pixels_that_it_shades_and_blends_the_others() {
    let before = "cls 'red' clip(7, 5, 131, 70)";
    for impurity in ["", "random()"] {
        let with = |result: &str, scale: f64| {
            let shader = format!("function(x, y) {impurity} return {result} end");
            drawn(&format!("{before} shade({shader}, {{ scale = {scale} }}) clip() rect(20, 20, 1, 1, 'white')"))
        };
        let ramps = "x / 140, (x + y) / 255, y / 80";
        for scale in [0.01, 0.3, 0.5, 0.9] {
            assert!(with(ramps, scale).gap_to(&with(ramps, 1.0)) <= 2, "{scale}");
        }
        let [full, half] = [1.0, 0.5].map(|scale| with("(x * 37 ~ y * 11) % 128 * 2", scale));
        for (x, y) in [(7, 5), (9, 5), (77, 41), (137, 73), (137, 74), (6, 5), (138, 9), (20, 20)] {
            assert_eq!(half.at(x, y), full.at(x, y), "{x} {y}");
        }
        assert_eq!(half.at(8, 5), (full.at(7, 5) + full.at(9, 5)) / 2);
        assert_ne!(half.at(8, 5), full.at(8, 5));
    }
    let folder = Folder::new();
    folder.try_draw("shade(rgb, { scale = 2 })").refused(&["shade: scale must be from 0.01 to 1, not 2"]);
    folder.try_draw("shade(rgb, { sacle = 1 })").refused(&["no field 'sacle'", "scale"]);
    folder.try_draw("shade(function(x) return x < 9 and 0 or {} end, { scale = 0.5 })").refused(&["at 10, 0"]);
}

/// Machine code is held against the loops that other processors run, with more values alive than there are registers.
#[test]
fn every_level_of_vector_instructions_gives_the_same_bytes() {
    let terms = (0..24).map(|n| format!("local a{n} = u * {n}.5 - v / (u + {n}) + sqrt(abs(-v * u - {n})) "));
    let sum =
        (0..24).map(|n| format!("min(a{n}, a{}) % 2 * max(a{n} // 1, v)", 23 - n)).collect::<Vec<_>>().join(" + ");
    let folder = Folder::with_script(&format!(
        "function frame() shade(function(x, y) local u, v = (x - y) / 7, sqrt(x * y - 99) {}
           local sum = {sum}
           if sum <= u or a1 == a2 then return 0, 1, sum % 1 elseif u < 3 then sum = ceil(u) - sum end
           return sum % 1, sum * 256 % 1, sum * 65536 % 1 end) end",
        terms.collect::<String>()
    ));
    let [widest, others @ ..] = ["", "avx2", "portable"].map(|level| {
        let said = folder.command("render a.lua --size 203x77 -o out.png").env("ADIT_SIMD", level).output().unwrap();
        assert!(said.status.success() && !String::from_utf8_lossy(&said.stderr).contains(SLOWLY));
        Image::open(&folder.path("out.png"))
    });
    assert!(others.iter().all(|other| *other == widest) && widest.count(|[r, _, b]| r > 128 && b < 128) > 500);
}

#[test]
fn a_palette_the_clip_and_the_screen_itself_count() {
    let (_, said) = agrees("palette { 'red', 'blue', 0x00ff00 }", "function(x, y) return (x - y) / 4 end", "");
    let before = "cls(9) circ(50, 40, 30, 'gold') clip(7, 5, 131, 70)";
    let (_, more) = agrees(before, "function(x, y) return sample(screen, x - 9.5, y * 1.5) end", "");
    assert!(!(said + &more).contains(SLOWLY));
    let two_on_a_line =
        drawn("local a, b = function() return 1 end, function() return 2 end shade(b) clip(0, 0, 5, 5) shade(a)");
    assert_eq!([two_on_a_line.at(0, 0), two_on_a_line.at(9, 9)], [1, 2]);
}

#[test]
fn any_other_function_works_with_one_notice_that_names_its_line() {
    for (body, words) in [
        ("count = (count or 0) + 1", "sets a global"),
        ("T[0] = x", "changes a table"),
        ("local _ = random()", "calls random"),
        ("local _ = x .. ''", "joins strings"),
        ("setmetatable(T, {})", "has not just made"),
        ("local t = setmetatable({}, { __newindex = T }) t.k = 1", "uses __newindex"),
        ("x = #setmetatable({}, { __len = function() return x end })", "uses __len"),
        ("local t = setmetatable({}, { __lt = max, __le = rawequal }) x = t <= t and x or 0", "table as a number"),
        ("local v = vec2(x, y) v[1] = 7 x = v.x", "changes a table"),
        ("x = vec2(x, 1) == vec2(9, 1) and 0 or x", "compares tables"),
        ("local function counter(n) return function() n = n + 1 return n end end x = counter(x)()", "sets a variable"),
        ("local n = { 0 } while n[1] < x * 40 do n[1] = n[1] + 1 end", "over 1024 times"),
        (
            "local n = 0 while n < (x < 2 and y < 80 and 101000 or x * 9) and x * y < 9000 do n = n + 1 end",
            "over 100000",
        ),
        ("local _ = floor(x * 1e30)", "huge number"),
        ("x = (x * 73856093 ~ y) * 6364136223846793005 % max(7, y / 4) * 7", "huge number"),
        ("table.insert({}, x)", "calls insert"),
        ("if x == 3 and y > 9 and tonumber(y) then return sample(screen, x, y - 9) end", "calls tonumber"),
        ("if x == 3 and tonumber(y) then T[1] = y end x = T[1] or x", "calls tonumber"),
    ] {
        let function = format!("function(x, y)\n{body}\nreturn x / 160, y / 90, 0 end");
        let (_, said) = agrees("local T = {} cls 'teal'", &function, "--frame 1");
        assert!(said.matches(SLOWLY).count() == 1 && said.contains("a.lua:3") && said.contains(words), "{said}");
    }
}

#[test]
fn an_error_in_one_pixel_is_lua_s_own() {
    for (body, words) in [
        ("return 1 // (x - 77), 0, 0", "a.lua:2: attempt to divide by zero"),
        ("return ({ 1, 2 })[x // 70 + 1] + 1", "a.lua:2: attempt to perform arithmetic on a nil"),
        ("return (x + y) / 2 & 1", "a.lua:2: number has no integer representation"),
        ("if x == 9 and y == 80 then error 'mine' end return 0", "a.lua:2: mine"),
        ("return 1, x < 99 and 1 or nil, y < 50 and 0", "blue must be a number, not false"),
        ("local t = {} t[0 / 0] = 1 return 0", "a.lua:2: table index is NaN"),
        ("return x - 1", "at 0, 0, a single result must be within"),
        ("size(9, 9) return 0", "may not change the size"),
        ("while true do end", "time limit"),
        ("local t = 0.0 while t < x do t = sin(t) + 1 end return 0", "a.lua:2"),
    ] {
        let folder = Folder::with_script(&format!("function frame() shade(function(x, y)\n{body} end) end"));
        folder.try_render("a.lua --timeout 1").refused(&[words]);
    }
}

#[test]
fn one_fraction_as_a_colour_gets_one_warning_compiled_or_not() {
    for (before, result, is_warned) in [
        ("", "x / W", true),
        ("", "y / H * 1.3", true),
        ("", "0.5", true),
        ("", "x == 150 and y == 80 and 0.9 or 0", true),
        ("", "x > y and 'red' or abs(sin(x * y))", true),
        ("", "0", false),
        ("", "x % 2 + 0.0", false),
        ("", "x / W * 255", false),
        ("", "x * y / 7", false),
        ("", "x ~ y", false),
        ("", "rgb(x / 255, 0, 0)", false),
        ("", "x / 255, 0.4, 0.4", false),
        ("palette { 'red', 'blue' }", "x / W", false),
    ] {
        let pictures = ["", "random()"].map(|impurity| {
            let folder = Folder::with_script(&format!(
                "{before}\nlocal function f(x, y) {impurity} return {result} end\nfunction frame() shade(f) shade(f) end"
            ));
            let said = folder.try_render("a.lua --frame 1").ok().stderr;
            let warnings: Vec<&str> = said.lines().filter(|line| line.contains("returns a fraction")).collect();
            assert_eq!(warnings.len(), usize::from(is_warned), "{result}\n{said}");
            assert!(warnings.iter().all(|line| line.contains("a.lua:2")), "{said}");
            assert_eq!(said.contains(SLOWLY), !impurity.is_empty(), "{said}");
            Image::open(&folder.path("out.png"))
        });
        assert_eq!(pictures[0], pictures[1], "{result}");
    }
    let negative = Folder::with_script("function frame() shade(function(x) return cos(x) end) end");
    negative.try_render("a.lua").refused(&["a single result must be within", "for a grey"]);
}

pub fn among(texts: &'static [&'static str]) -> impl Strategy<Value = String> + Clone {
    proptest::sample::select(texts).prop_map(String::from)
}

pub fn filled(template: String, parts: [String; 3]) -> String {
    parts.iter().zip(["$1", "$2", "$3"]).fold(template, |text, (part, hole)| text.replace(hole, part))
}

/// An integer that raises no error.
fn integer() -> impl Strategy<Value = String> + Clone {
    among(&["x", "y", "n", "(x - 80)", "(y - 45)", "0", "3", "(-7)", "255", "374761393", "0x9e3779b97f4a7c15"])
        .prop_recursive(3, 12, 3, |inner| {
            let forms = among(&[
                "($1 + $2)",
                "($1 - $2)",
                "($1 * $2)",
                "($1 & $2)",
                "($1 | $2)",
                "($1 ~ $2)",
                "($1 << $2 % 70)",
                "($1 >> 5)",
                "(~$1)",
                "(- $1)",
                "($1 // ($2 | 1))",
                "($1 % ($2 | 1))",
                "($1 % 16)",
                "($1 // 4)",
                "abs($1)",
                "min($1, $2)",
                "fmod($1, 5)",
                "($1 < $2 and $3 or 1)",
                "($1 == $2 and 9 or $3)",
                "floor($1 % 99 / 7)",
                "ceil(($1 % 9 - 5) / 3)",
            ]);
            (forms, [inner.clone(), inner.clone(), inner]).prop_map(|(form, parts)| filled(form, parts))
        })
        .boxed()
}

fn real() -> impl Strategy<Value = String> + Clone {
    let plain = among(&["u", "v", "time", "K", "0.1", "2", "(x / 7)", "(y / 30 - 1)", "max(0, y / 9 - 4)"]);
    let leaves = prop_oneof![3 => plain, 1 => integer().prop_map(|it| format!("({it} % 1000 - 400)"))];
    leaves
        .prop_recursive(4, 16, 3, |inner| {
            let forms = among(&[
                "($1 + $2)",
                "($1 - $2)",
                "($1 * $2)",
                "($1 / $2)",
                "(- $1)",
                "($1 % 1)",
                "($1 % 0.3)",
                "($1 // 0.7)",
                "sin($1)",
                "cos($1)",
                "sqrt(abs($1))",
                "atan($1, $2)",
                "exp(-abs($1))",
                "log(abs($1) + 2)",
                "($1 ^ 2)",
                "(abs($1) ^ 0.7)",
                "min($1, $2)",
                "max($1, $2, $3)",
                "($1 < $2 and $3 or $2)",
                "two($1, $2)",
                "(T[$1 // 1 % 50] or 0.2)",
            ]);
            (forms, [inner.clone(), inner.clone(), inner]).prop_map(|(form, parts)| filled(form, parts))
        })
        .boxed()
}

fn statements() -> impl Strategy<Value = String> {
    let set = prop_oneof![
        (among(&["u", "v"]), real()).prop_map(|(name, value)| format!("{name} = {value}")),
        integer().prop_map(|value| format!("n = {value}")),
    ];
    set.prop_recursive(3, 8, 2, |inner| {
        let forms = among(&[
            "$2 $3",
            "if $1 then $2 else $3 end",
            "if $1 then $2 end $3",
            "for i = 1, 3 do $2 if $1 then break end $3 end",
            "for i = 1, x % 3 do $2 end",
            "if $1 then return u % 1, 0.5, 1 end $2",
            "do local i = 0 while i < 3 and not ($1) do i = i + 1 $2 end end",
        ]);
        let test = (among(&["$1 < $2", "$1 > 0.31 or $3 % 2 == 0", "$1 <= $2 and $3 > 5"]), real(), real(), integer());
        let test = test.prop_map(|(form, a, b, c)| filled(form, [a, b, c]));
        (forms, test, inner.clone(), inner).prop_map(|(form, test, a, b)| filled(form, [test, a, b]))
    })
}

#[test]
fn random_functions_agree_with_lua() {
    let (mut runner, mut compiled) = (TestRunner::deterministic(), 0);
    let cases = std::env::var("ADIT_MORE_CASES").map_or(150, |_| 3000);
    let functions = (statements(), real(), real()).prop_map(|(body, red, green)| {
        format!("function(x, y) local u, v, n = x / 160, 0, y {body} return {red} % 1, sin({green} + u - v), (n & 255) / 255 end")
    });
    for case in 0..cases {
        let function = functions.new_tree(&mut runner).unwrap().current();
        compiled += usize::from(!agrees(SETTING, &function, ["--at 1.37", "--at 10000"][case % 2]).1.contains(SLOWLY));
    }
    assert!(compiled * 10 >= cases * 8, "only {compiled} were compiled");
}

#[test]
fn damaged_bytecode_is_read_or_refused() {
    use adit_shade::is_bytecode;
    let lua = mlua::Lua::new();
    let source = "for i = 1, 9 do for k in pairs(t) do if i > 2.5 then t.k = function() return 'a' end end end end";
    let dump = lua.load(source).into_function().unwrap().dump(false);
    assert!(is_bytecode(&dump) && (0..dump.len()).all(|length| !is_bytecode(&dump[..length])));
    let damaged = |place: usize, bit: u8| [&dump[..place], &[dump[place] ^ 1 << bit], &dump[place + 1..]].concat();
    let refused = (0..dump.len() * 8).filter(|n| !is_bytecode(&damaged(n / 8, (n % 8) as u8))).count();
    assert!(refused > 100, "{refused}");
}
