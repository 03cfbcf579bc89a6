//! The compiler of `export` against real Lua, on generated programs.

use adit_golf::internal::{Alone, Script};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use rayon::prelude::*;

const TIMES: [f64; 4] = [0.0, 0.5, 3.25, 1234.125];

/// In these lists `#` is an integer, `@` any number, `!` a test, `?` any value, `$` a string and `;` a statement. A
/// backslash stands for Lua's `#`. A call in an expression changes no local, since Lua may read those late.
const INTEGERS: &str = "i | j | i | j | n | -n | 0 | 1 | 2 | 7 | -3 | 300 | LIMIT | count | r.a | box.inner.a | \\list | \\s || \
    (# + #) | (# - #) | (# * 3) | (# % 99 * #) | (- #) | (# % 7) | (# % 8) | (# % -5) | (# % (# % 5 + 1)) | (# // 3) | \
    (# // -4) | (# // 4 % 3) | (# // 8 % 4) | (# % (# * 2 + 1)) | (# & #) | (# ~ #) | (#|#) | (~ #) | (# & 255) | \
    (# << (# & 7)) | (# >> (# & 63) & 1023) | ((# & 0xffff) >> 3) | (n >> 1 & #) | ((# * 1103515245 + 12345) % 2147483648 % 999) | \
    ((# & 0xffffffff) * 2654435761 % 1000003) | ((# * 0x9e3779b97f4a7c15) >> 56) | (((# << 13 ~ #) & 0xffffffff) >> 20) | \
    ((# * 0x2545f4914f6cdd1d + #) & 0xfff) | (# << (# % 9 - 4) & 0xffff) | (((# & 0xffffffff) * 0x85ebca6b & 0xffffffff) % 1000) | \
    floor(@) | math.ceil(@) | abs(#) | max(#, #) | math.min(#, #, #) | max(pair(#)) | (! and # or #) | \
    (! and # or ! and # or #) | (maybe or #) | (list[#] or #) | (state.n or #) | FIXED[# % 3 + 1] | (FIXED[#] or 0) | \
    (map[$] or #) | (sparse[#] or #) | bump() | bump(#) | twice(#) | (pair(#)) | sum(#, #, pair(#)) | sum(table.unpack(FIXED)) | \
    fib(# % 6) | apply(twice, #) | apply(abs, #) | OPS[# % 2 + 1](#, #) | tick() | (($):byte(# % 3) or 0) | \\($) | \
    (function(k) if k > # then return # end return k end)(#) | find(#) | clamp(#, -5, 9) | sign(@) | step(@, @) | \
    object:add(#) | (tonumber(('%x'):format(# & 255), 16)) | ({ #, #, bump() })[# % 3 + 1] | ({ a = bump(), #, [2] = bump() })[2] | \\{ pair(#) }";
const NUMBERS: &str = "x | y | x | y | time | -time | 0.5 | 0.0 | -1.25 | 1e-3 | r.f | pi | THIRD || \
    # | # | (@ + @) | (@ - @) | (@ * @) | (@ * 1) | (@ + 0.0) | (@ * 0.5) | (@ / 3) | (@ / (abs(@) + 1)) | (- @) | (@ % 1) | \
    (@ % 2.5) | (@ % -3) | (@ // 1) | (@ // 0.75) | (@ % (abs(@) + 0.5)) | math.fmod(@, 3) | (@ ^ 2) | (2 ^ (# % 5)) | \
    sqrt(abs(@)) | sin(@) | math.cos(@) | atan(@, 1.5) | min(@, @) | max(@, 0) | fract(@) | mix(@, @, 0.25) | \
    smoothstep(0, 2, @) | (! and @ or @) | (math.modf(@)) | rad(@) | (tonumber($) or @) | noise(@) | max(-2, min(2, (# % 3) / (# % 3))) | \
    min(@, (# % 2) / (# % 2), 9) | smoothstep(# % 2, # % 2, # % 2)";
const TESTS: &str = "flag | maybe | i | x | s | true | false | nil | r.none | list[1] | state.n || \
    (# < #) | (# <= 2) | (# >= 0) | (@ > @) | (@ > 0) | (# == #) | (# ~= 0) | (# % 3 == 0) | (@ % 1 == 0) | (# % 4 ~= 0) | \
    (? == ?) | (? ~= nil) | (? == false) | (not !) | (! and !) | (! or !) | ? | ($ < $) | ($ == 'a') | \
    (type(?) == 'number') | (type(?) ~= 'table') | (bump() > 1)";
const VALUES: &str = "any | any | maybe | flag | nil | false | 0 | '' | r | twice || # | @ | $ | ! | (? and ?) | (? or ?) | \
    list[#] | map[$] | sparse[#] | mixed[#] | mixed[$] | type(?) | half(#)";
const STRINGS: &str = "s | s | 'a' | '' | 'length' | '12' | '0' | 'é' | \"q'`${\\92\" || ($ .. $) | ($ .. #) | (# .. '') | \
    (# / 4 .. '') | tostring(! == nil) | tostring(maybe) | ($):sub(# % 5 - 2) | ($):sub(# % 5 - 2, # % 7 - 3) | ($):upper() | \
    string.rep($, # % 4 - 1) | ($):reverse() | ('%d:%03d%%'):format(#, #) | string.format('%5.2f,%-4s.', # / 3, $) | \
    ('%x'):format(# & 255) | table.concat(list, ',') | string.char(65 + # % 9, 66) | (! and $ or $)";
const STATEMENTS: &str = "print(i, j, x, y) | print(#) | print(@) | print(?) | print($, !) | i = # % 999 - 400 | x = @ % 99 - 40 || \
    j = # % 999 | y = @ % 9 | i = i + 1 | x = x * 0.5 | i, j = j, i | i, j = pair(# % 99) | j, maybe = half(# % 99) | flag = ! == ! | \
    maybe = ! and # % 9 or nil | any = ? | s = ($):sub(1, 9) | r.a = # % 99 | r.a = r.a + 1 | r.f, r.a = @ % 9, # % 9 | \
    box.inner = { a = # % 99 } | box.inner = r | box.inner.a = # % 99 | state.n = (state.n or 0) + # % 9 | \
    list[\\list + 1] = # % 99 | table.insert(list, # % 99) | table.insert(list, 1, # % 99) | print(table.remove(list)) | \
    if \\list > 0 then print(table.remove(list, 1)) end | list[\\list] = nil | list = { # % 9, # % 9 } | table.sort(list) | \
    table.sort(list, function(a, b) return a > b end) | map[$] = # % 99 | map.length = # % 9 | map[$] = nil | \
    sparse[# % 9 - 3] = # % 99 | mixed[# % 3] = ? | mixed[$] = ? | bump() | reset() | print(pair(#)) | print(#, half(#)) | \
    if ! then ; end | if ! then ; ; else ; end | if ! then ; elseif ! then ; else ; end | do local i = # % 99 ; ; end | \
    do local x, j = @ % 9, # % 9 ; print(x, j) end | do local k if ! then k = # else k = # end print(k) end | \
    do local k if ! then k = # end ; print(k) end | do local k = # ; print(k) end | do local k = ? print(?, k) end | \
    do local k = i ; print(k, i) end | do local k = r.a ; print(k) end | do local k = bump() if ! then print(k) end end | \
    do local k = # for _ = 1, 2 do ; print(k) end end | do local p = { x = #, # } ; p.x = p.x + 1 print(p.x, p[1], p.z) end | \
    for i = 1, # % 4 do ; end | for j = 0, 2 do ; ; end | for k = # % 4, 1, -1 do print(k) ; end | \
    for k = # % 4 - 2, 0, -1 do print(k) end | for k = # % 3 + 1, @ % 4 do print(k) end | for x = 0, 1, 0.4 do ; end | \
    for k = # % 3, # % 3, ! and 1 or -1 do print(k) end | for k = 0, # % 4 - 1 do print(k) k = 9 ; end | \
    for k = 1, j % 3 do j = j + 1 print(k) end | for _ = 1, 3 do if ! then break end ; end | \
    do local k = 0 while k < 3 and ! do k = k + 1 ; end end | do local k = 0 repeat local m = k k = k + 1 ; until m > 1 or ! end | \
    for k, v in ipairs(list) do print(k, v) if k > 3 then break end ; end | for _, v in ipairs(FIXED) do print(v) ; end | \
    do local t = 0 for k, v in pairs(map) do t = t + v * \\k end print(t) end | \
    do local t = 0 for k, v in pairs(sparse) do t = t + k * v end print(t) end | for k, v in upto(# % 3) do print(k, v) ; end | \
    do local made = {} for k = 1, 2 do local m = # % 99 made[k] = function() m = m + k return m end end \
       print(made[1](), made[2](), made[1]()) end | \
    do local function g(i) ; if ! then return end ; end g(# % 9) end | \
    do local function g(j, x) if ! then return j, # end ; return x end print(g(# % 9, @ % 9)) print((g(1, 2))) end | \
    do local function g(k) for m = 1, 3 do if m > k then return m end ; end end print(#, g(# % 4)) end | \
    do local function g(k) local i = # % 9 if k > 0 then g(k - 1) end ; print(i) end g(2) end | \
    do local function g(...) local a, b = ... return b, \\{ ... }, a end print(g(#, #, #)) end | \
    if ! then return end | print(random(), random(9), math.random(-3, 4 + # % 99)) | randomseed(# % 9)";

const PROGRAM: &str = "
    local LIMIT, THIRD, FIXED = 12, 1 / 3, { 5, -6, 7 }
    local i, j, x, y, s, flag, maybe, any = 1, -2, 0.25, 3.0, 'ab', false
    local n, time = 0, 0.0
    count = 0
    local r, box, list, map, sparse, mixed = { a = 1, f = 0.5 }, { inner = { a = 2 } }, {}, { a = 1 }, {}, {}
    local object = { total = 0 }
    function object:add(k) self.total = (self.total + k) % 99 return self.total end
    local function bump(by) count = (count + (by or 1)) % 50 print('bump') return count end
    local function reset() i, count, r.a = 0, 0, 0 end
    local function twice(k) return k * 2 end
    local function pair(k) return k + 1, k - 1 end
    local function half(k) if k % 2 == 0 then return k // 2, 0 end return k end
    local function sum(...) local total = 0 for _, v in ipairs { ... } do total = total + v end return total end
    local function fib(k) return k < 2 and k or fib(k - 1) + fib(k - 2) end
    local function apply(f, k) return f(k) end
    local function find(k) for place, v in ipairs(FIXED) do if v > k then return place end end return 0 end
    local function upto(last) local k = 0 return function() k = k + 1 if k <= last then return k, k * k end end end
    local tick = (function() local ticks = 0 return function() ticks = ticks + 1 return ticks % 99 end end)()
    local OPS = { function(a, b) return a - b end, function(a) return a end }
    do TOP end
    function frame(seconds) n, time = floor(seconds * 8), seconds START BODY print(i, j, x, y, s, count) end";

/// The less that the compiler knows of a value, the more guards it needs.
const STARTS: [&str; 5] = [
    "",
    "local i, j, x, y, flag, maybe = 3, 4, 1.5, -0.5, true",
    "local i, j, x, y, flag, maybe = n % 13, 5 - n % 11, time % 3, 2 - time % 5, n > 9, n % 3 > 0 and n % 2 or nil",
    "i, j, x, y, flag, maybe = (i * 7 + n) % 41 - 20, j - n % 3, sin(x + n), y - 0.75, not flag, n % 3 > 0 and j or nil",
    "i, j, s, any, r.a, map.b = 4 - n % 9, n % 4, ('ab0'):sub(n % 5), ({ 0, '', false })[n % 5], n % 7 - 3, n % 5
     list[#list + 1], sparse[n % 5 - 2] = n % 17 - 8, i",
];

/// What adit adds to Lua, written again. `print` keeps each value's type.
const LUA_PAGE: &str = "
    for name, member in pairs(math) do if name ~= 'type' then _G[name] = member end end
    for name, word in pairs(load(WORDS)()) do _G[name] = word end
    noise, state, log = noise1, {}, {}
    randomseed(0)
    function print(...)
      local values = table.pack(...)
      while values.n > 0 and values[values.n] == nil do values.n = values.n - 1 end
      for index = 1, values.n do
        local value = values[index]
        if type(value) == 'number' then value = ('number %.17g'):format(value)
        elseif type(value) == 'string' then value = 'string ' .. table.concat({ value:byte(1, -1) }, ',')
        else value = type(value) == 'boolean' and tostring(value) or type(value) end
        log[#log + 1] = value
      end
      log[#log + 1] = ';'
      assert(#log < 20000)
    end";

const JS_PAGE: &str = "
    var log = [], next, a = { width: 64, height: 36 }, c = { fillRect() {} };
    var requestAnimationFrame = (action) => next = action;
    var console = { log(values) {
      values = [...values];
      while (values.length && values.at(-1) === undefined) values.pop();
      for (const value of values) {
        const type = { undefined: 'nil', object: 'table' }[typeof value] ?? typeof value;
        const bytes = () => [...value].map((it) => it.charCodeAt());
        log.push(type == 'number' ? `number ${value}` : type == 'string' ? `string ${bytes()}` : type == 'boolean' ? `${value}` : type);
      }
      log.push(';');
    } };";

fn filled(template: &str, depth: u32, random: &mut TestRng) -> String {
    let mut text = String::new();
    let mut before = ' ';
    for mark in template.chars() {
        let list = match mark {
            _ if before == '`' => "",
            '#' => INTEGERS,
            '@' => NUMBERS,
            '!' => TESTS,
            '?' => VALUES,
            '$' => STRINGS,
            ';' => STATEMENTS,
            _ => "",
        };
        before = mark;
        if let Some((leaves, others)) = list.split_once(" || ") {
            let is_leaf = depth > random.next_u32() % 4 + u32::from(mark == ';');
            let choices: Vec<&str> = if is_leaf { leaves } else { others }.split(" | ").collect();
            text += &filled(choices[random.next_u32() as usize % choices.len()], depth + 1, random);
            text += if mark == ';' { ";" } else { "" };
        } else {
            text.push(mark);
        }
    }
    text
}

fn program(random: &mut TestRng) -> String {
    let start = STARTS[random.next_u32() as usize % STARTS.len()];
    let text =
        PROGRAM.replace("START", start).replace("TOP", &filled(";", 0, random).replace("then return end;", "then end"));
    text.replace("BODY", &filled(&"\n;".repeat(8), 0, random)).replace('\\', "#").replace("#92", "\\92")
}

/// Nothing, if it raises an error.
fn in_lua(text: &str) -> Option<Vec<String>> {
    let lua = mlua::Lua::new();
    lua.globals().set("WORDS", adit_formula::internal::WORDS_SOURCE).unwrap();
    lua.load(LUA_PAGE).exec().unwrap();
    lua.load(text).into_function().unwrap_or_else(|error| panic!("{error} in {text}")).call::<()>(()).ok()?;
    TIMES.iter().try_for_each(|&time| lua.globals().get::<mlua::Function>("frame")?.call::<()>(time)).ok()?;
    lua.globals().get("log").ok()
}

fn in_quickjs(code: &str) -> Vec<String> {
    let context = rquickjs::Context::full(&rquickjs::Runtime::new().unwrap()).unwrap();
    let frames: String = TIMES.iter().map(|time| format!("next({time}e3);")).collect();
    let code = serde_json::json!(code);
    context.with(|js| {
        let run =
            format!("{JS_PAGE} try {{ (0, eval)({code}); {frames} log }} catch (error) {{ [...log, `${{error}}`] }}");
        js.eval(format!("(0, eval)({})", serde_json::json!(run))).unwrap()
    })
}

/// -0 is 0, and a sine may differ in its last bit.
fn agree(lua: &str, js: &str) -> bool {
    let number = |text: &str| text.strip_prefix("number ")?.parse::<f64>().ok();
    number(lua).zip(number(js)).map_or(lua == js, |(lua, js)| (lua - js).abs() <= lua.abs() * 1e-14)
}

fn hold_against_lua(text: &str, copied_size: usize) -> Option<()> {
    let wanted = in_lua(text)?;
    let script = Script { name: "a.lua", text, surroundings: &Alone };
    for code in script.printing_programs(copied_size).unwrap_or_else(|error| panic!("{error}\n{text}")).iter().rev() {
        let got = in_quickjs(code);
        let place = wanted.iter().zip(&got).position(|(lua, js)| !agree(lua, js));
        if let Some(place) = place.or((got.len() != wanted.len()).then_some(got.len().min(wanted.len()))) {
            let near = |log: &[String]| log.iter().skip(place.saturating_sub(6)).take(9).cloned().collect::<Vec<_>>();
            let own = text.split_once("    do ").map_or(text, |(_, own)| own);
            panic!("at {place}, Lua has {:?}\nand the page {:?}\n{own}\n{code}", near(&wanted), near(&got));
        }
    }
    Some(())
}

#[test]
fn generated_programs_print_what_they_print_in_lua() {
    let count = 150 * std::env::var("ADIT_MORE_CASES").map_or(1, |factor| factor.parse().unwrap());
    let mut random = TestRng::from_seed(RngAlgorithm::XorShift, &[7; 16]);
    let cases: Vec<_> = (0..count).map(|index| (program(&mut random), [0, 16, 60][index % 3])).collect();
    let ran = cases.par_iter().filter_map(|(text, copied_size)| hold_against_lua(text, *copied_size)).count();
    assert!(ran > count * 8 / 10, "only {ran} ran in Lua");
}
