//! Generated JavaScript programs, and what QuickJS does with them.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rquickjs::context::EvalOptions;

/// `L` logs values, and `F` ends a recursion. Any rewrite may change a function's text, or an error's message.
const PAGE: &str = "
    var log = [], timers = [], fuel = 0, self = globalThis, event = { x: 7, y: 8, size: 5, p: 6, q: 4 };
    Function.prototype.toString = () => 'function';
    Error.prototype.toString = function () { return this.name };
    var show = (value) => Object.is(value, -0) ? '-0' : typeof value + ' ' + String(value);
    var L = (...values) => (log.push(values.map(show).join()), values[0]);
    var F = () => { if (fuel++ > 20) throw RangeError() };
    var x = { fillRect: L, font: 'f' }, c = x, onclick = null, onwheel = null;
    var setInterval = (action) => timers.push(action);
    var attempt = (action) => { fuel = 0; try { action() } catch (error) { log.push(error?.name ?? show(error)) } };
    var visit = () => {
        for (const action of timers.splice(0)) attempt(typeof action == 'string' ? () => (0, eval)(action) : action);
        for (const name of ['onclick', 'onwheel']) attempt(() => self[name]?.(event)), attempt(() => self[name]?.());
    };";

/// `~1` to `~3` are the program's own names, and `~` is any of them.
const ATOMS: &str = "~ ~ ~ ~ ~ t 1 2 0.50 1000 0x10 1024 1048576 9007199254740991 4503599627370497 .25 0 true false \
    Infinity 'a' `~` 2n ~4.~1 ~4.~2 Math.sin Math.cos(t) event.x null 1e-7 3*4 1/3 .1+.2 0.0009765625 E";
/// `@` is an expression, and `#` a statement.
const EXPRESSIONS: &str = "@ + @ | @ - @ | @ * @ | @ / @ | @ < @ | @ && @ | (@ ?? @) | (@) ** @ | (@, @) | (@) | - @ | + @ | \
    ! @ | @ ? @ : @ | (~ = @) | (~1 = ~1 + @) | (~2 = ~2 < @) | (~1 = ~1 > @) | (~3 = ~3 == @) | (~2 = ~2 >>> @) | \
    (~1 = ~1 - @ - @) | (~2 = ~2 in event) | (~ -= 1) | (~4.~1 -= 1) | ~ ++ | ++ ~ | ~ -- > @ | @ < ! -- ~ | @ * 0.5 | @ / 0.125 | \
    @ * 0.5000000000000001 | L(@) | L(@, @) | typeof ~ | delete ~ | delete Infinity | Math.sin(@) | Math.tan(@) | (Math.sin = L) | \
    (S = L) | ([S] = [L]) | (self.S = L) | (S => Math.sin(@))(L) | (Infinity => Infinity)(@) | (Math => Math.sin(2))({ sin: L }) | \
    ((~) => @)(@) | ((~ = @) => @)() | ((...~) => @)(@) | (([~]) => @)([@]) | (({ ~1 }) => ~1)(~4) | (() => { return @ })() | \
    (() => { return { ~1: @ } })().~1 | (() => { return @, @ })() | (async (~) => L(@))(@) | ({ ~1 }).~1 | ({ 1000: @ })[1e3] | \
    ([~1, ~2 = @] = [@]) | ({ ~1, ~2: ~3 } = ~4) | ({ ~1 = @ } = {}) | self.~1 | self['~2'] | self['~1'.slice(0)] | this.~3 | \
    eval('~1') | eval('~2'.slice(0)) | Function('return ~1')() | new Array().length | new (L(Array))().length | (~4?.~3).~1 | \
    (~ = () => 1).name | (function ~1(~2) { F(); # return @ })(@) | (function (~1 = ~2) { var ~2 = @; return ~1 })() | \
    (function (~1) { var ~1; return ~1 })(@) | (class ~1 { static { var ~2 = @; L(~2, ~1.length) } }, @) | `${ @ } ~1` | \
    (@ ? ~1 = @ : ~1 = @) | (@ ? x.font = @ : x.font = @) | (() => { if (@) return @; # return @ })() | \
    ((~1) => { const ~2 = @; if (@) return ~2; else L(~1); return @ })(@) | ((~1) => { let ~2; L(~2); ~2 = @ })(@, @) | \
    (() => { if (! @) return; # # })() | (() => { L(~1); let ~1 = @ })() | (function () { var ~1 = @; var ~2 = @; if (@) { # return } # })() | \
    1000 .toFixed() | /~1 , ;/.source";
const STATEMENTS: &str = "@; | L(@); | L(@)\n | L(~1, ~2, ~3); | ~ = @; | var ~ = @; | { let ~ = @; # } | { const ~ = @; # # } | ; | \
    { # } | { # # } | { L(@); L(@) } | { L(@) } | if (@) # | if (@) { # } | if (@) { # } else { # } | if (@) # else # | \
    if (@) { if (@) # } else # | if (@) for (let i = 2; i--; ) { if (@) break } else # | if (@) with (~4) { if (@) throw 1 } else # | \
    for (let i = 2; i--; ) { # } | for (~ of [@, @]) { # } | for (var ~ in ~4) # | for (S of [L]) # | do { # } while (0); | \
    with (~4) # | with (~4) { ~1 += 9 } | with (event) L(~1, ~2); | with (Math) # | with (x) # | with (self) # | \
    with ({ S: L, Infinity: 3 }) # | with (~4) { var ~1 = @ } | x.~2 = @; | x['~3'.slice(0)] = @; | \
    try { # } catch (~) { # } | try { throw @ } catch (~1) { var ~1 = @ } finally { # } | end: { # break end } | \
    switch (~1) { case 1: let ~1 = @; default: # } | { function ~1() { F(); return @ } } | function ~2(~3) { F(); # } | \
    { 'use strict' } | (function () { ; 'use strict'; L(!this) })(); | (function () { { 'use strict' } L(!this) })(); | \
    onclick = (~ = event) => { # }; | onwheel = () => { # }; | setInterval('L(~1)'); | setInterval(() => { # }); | \
    { const g = (~1) => { F(); const ~2 = @; if (@) return @; # }; g(@); L(g.length) } | { let g = () => { if (@) { return } L(@) }; g() } | \
    { const ~1 = @; const ~2 = @; # } | for (let i = 1; i--; ) { ~1 = {} } (L)(@); | L(@) /* ; */ ; // ~1\n";
const STARTS: [&str; 5] = [
    "~1 = 1; ~2 = 2; ~3 = 3; ~4 = { ~1: 10, ~2: 20 };",
    "var ~1 = 1, ~2 = '2', ~3 = 3, ~4 = { ~1: 10 };",
    "let ~3 = 0; ~1 = -1; ~2 = .5; const ~4 = { ~2: 20 };",
    "if (!t) ~1 = ~2 = ~3 = 0, ~4 = {};",
    "'use strict'; var ~1 = 1, ~4 = {}; let ~2 = 2; function ~3() {}",
];

fn filled(
    templates: &str,
    expression: BoxedStrategy<String>,
    statement: BoxedStrategy<String>,
) -> BoxedStrategy<String> {
    let templates: Vec<String> = templates.split(" | ").map(|it| it.trim_start().into()).collect();
    let fill = |(template, expressions, statements): (String, Vec<String>, Vec<String>)| {
        let (mut expressions, mut statements) = (expressions.into_iter().cycle(), statements.into_iter().cycle());
        let part = |mark: char| match mark {
            '@' => expressions.next().unwrap(),
            '#' => statements.next().unwrap(),
            other => other.into(),
        };
        template.chars().map(part).collect()
    };
    (select(templates), vec![expression; 3], vec![statement; 2]).prop_map(fill).boxed()
}

/// The templates that programs are made of.
#[derive(Clone, Copy)]
pub struct Grammar {
    pub atoms: &'static str,
    pub expressions: &'static str,
    pub statements: &'static str,
    pub starts: &'static [&'static str],
}

/// It is rich in the ways to reach a variable by its name.
pub const NAMES_AND_SCOPES: Grammar =
    Grammar { atoms: ATOMS, expressions: EXPRESSIONS, statements: STATEMENTS, starts: &STARTS };

pub fn programs(grammar: Grammar, names: [&'static str; 4]) -> impl Strategy<Value = String> {
    let atom = select(grammar.atoms.split_whitespace().map(String::from).collect::<Vec<_>>()).boxed();
    let plain = filled("L(@); | ~ = @;", atom.clone(), Just(String::new()).boxed());
    let simple = filled(grammar.expressions, atom.clone(), plain.clone());
    let nested = filled(grammar.expressions, prop_oneof![atom.clone(), simple.clone()].boxed(), plain.clone());
    let expression = prop_oneof![atom, simple, nested].boxed();
    let inner = filled(grammar.statements, expression.clone(), plain.clone());
    let statement = filled(grammar.statements, expression, prop_oneof![plain, inner].boxed());
    let choices = prop::collection::vec(0..3usize, 7);
    (select(grammar.starts), prop::collection::vec(statement, 1..4), choices).prop_map(move |(start, body, choices)| {
        let mut text = format!("{start} {} ;L(~1, ~2, ~3)", body.join(" "));
        for (place, name) in names.iter().enumerate() {
            text = text.replace(&format!("~{}", place + 1), name);
        }
        let mut choices = choices.into_iter().cycle();
        text.chars().map(|it| if it == '~' { names[choices.next().unwrap()].into() } else { it.to_string() }).collect()
    })
}

/// What the scripts log, with the name of each error that ends one.
pub fn trace(scripts: &[&str]) -> String {
    let context = rquickjs::Context::full(&rquickjs::Runtime::new().unwrap()).unwrap();
    context.with(|ctx| {
        let run = |script: &str| {
            let mut sloppy = EvalOptions::default();
            sloppy.strict = false;
            let error = ctx.eval_with_options::<rquickjs::Value, _>(script, sloppy).err().map(|_| ctx.catch());
            error.and_then(|error| error.as_object()?.get::<_, String>("name").ok()).unwrap_or_default()
        };
        let errors: Vec<String> = [PAGE].iter().chain(scripts).map(|script| run(script)).collect();
        errors.join("\n") + &ctx.eval::<String, _>("log.join('\\n')").unwrap()
    })
}

pub fn as_a_dweet(text: &str) -> String {
    trace(&[
        &format!("var S = Math.sin, C = Math.cos, T = Math.tan, u = function (t) {{{text}\n}}"),
        "for (const t of [0, 1.5]) attempt(() => u(t)), visit()",
    ])
}

pub fn as_an_entry(text: &str) -> String {
    trace(&["var t = 0", text, "visit()"])
}

/// Some generated programs declare a name twice, or have a `with` in strict code.
pub fn is_valid(text: &str) -> bool {
    !trace(&[&format!("(function () {{{text}\n}})")]).contains("SyntaxError")
}

pub fn runner(cases: u32) -> TestRunner {
    let cases = cases * std::env::var("ADIT_MORE_CASES").map_or(1, |factor| factor.parse().unwrap());
    let rng_seed = RngSeed::Fixed(12);
    TestRunner::new(Config { cases, rng_seed, failure_persistence: None, max_shrink_iters: 300, ..Config::default() })
}
