//! The minifier against QuickJS, on generated programs and on those that have broken other minifiers.

use std::cell::Cell;

use adit_golf::internal::minified_at_random;
use proptest::prelude::*;

use crate::generated::{Grammar, NAMES_AND_SCOPES, as_an_entry, is_valid, programs, runner, trace};

/// Nothing here pins a name, so every rewrite is at work. `Loud` makes a value that logs each use of it.
const REWRITES: Grammar = Grammar {
    atoms: "~ ~ ~ ~ ~ ~ t 0 1 2 -1 0.50 1000 1e308 -0 NaN true false null undefined Infinity '' 'a' '1' \"'\" `\\n` \
        ~4.~1 ~4['~2'] Loud(1) Loud('b') L(0) L(3) Math.PI [] /a/ 3*4 7>>1 'a'+'b' F",
    expressions: "@ + @ | @ + @ + @ | @ - @ | @ * @ | @ * (@ * @) | @ / @ | @ % @ | (@) ** @ | @ & @ | @ ^ @ | @ << @ | \
        @ < @ | @ >= @ | @ == @ | @ === @ | @ !== @ | @ != @ | @ && @ | @ || @ | (@ && @) | (@ || @) | (@ ?? @) | (@, @) | \
        (@) | - @ | + @ | ! @ | !(@) | !!(@) | !(@ && @) | !(!@ || @ == @) | void @ | typeof @ | @ ? @ : @ | (@ ? @ : @) | \
        (@ ? true : false) | (@ ? false : @) | (@ ? @ : true) | (~1 ? ~1 : @) | (@ ? ~1 = @ : ~1 = @) | \
        (@ ? ~4.~1 = @ : ~4.~1 = @) | (@ ? ~2 += @ : ~2 += @) | (@ ? L(@) : L(@)) | (@ ? @ ? 1 : ~2 : ~2) | \
        (@ ? ~2 : @ ? ~2 : 1) | (~ = @) | (~1 = ~1 + @) | (~4.~1 = ~4.~1 * @) | (~ += 1) | (~ -= 1) | (~ ||= @) | ~ ++ | \
        -- ~ | ~ + ++ ~ | ~ - - @ | ~ -- > @ | @ < ! -- ~ | L(@) | L(@, @) | Loud(@) | Math.abs(@) | [@, , @] | [...[@], ,] | \
        `${ @ } ${ `${ ~ }` }` | L`a${ @ }` | ({ ~1, b: @ }).b | ({ [@]: @ }) | ({ m: function () { return this.~1 }, ~1 }).m() | \
        (0, ~4.method)() | (1 && ~4.method)() | (@ ? ~4.method : L)() | (~4?.method)() | ~4.no?.[@].x | (~4?.no).x | \
        ('~1' in ~4) | (/a/ in ~4) | delete ~4.~1 | delete (0, ~4.~2) | typeof (0, missing) | new Base(@).v | new (L(Base))().v | \
        (new Base instanceof Base) | ([~1, ~2 = @] = [@]) | ({ ~1, ~2: ~3 = @ } = ~4) | (() => @)() | (() => ({}).x)() | \
        (() => { # })() | ((~) => @)(@) | ((~1, ~2) => { # })(@, @) | (function () { # return @ })() | \
        (function (~1) { # # return ~1 })(@) | (function (~1) { arguments[0] = @; return ~1 })(1) | \
        (function (~1, ~1) { return ~1 })(1, @) | ((~1 = ~2, ~2 = @) => ~1)() | [...function* () { yield @, yield* [@] }()] | \
        (() => { if (@) return @; return @ })() | (() => { if (@) return; # # })() | (() => { if (@) { # return } # })() | \
        (() => { if (@) { # } else return @; # })() | (() => { const k = @; return @ + k })() | \
        (() => { let k = @, j = @; return L(k, j) })() | (() => { return k; var k = @ })() | \
        (() => { const g = () => k; if (@) return L(g); let k = @; L(g()) })() | \
        (() => { L(g()); var k = 5; function g() { return k } return g() })() | \
        (function f() { f = @, L(typeof f) })() | new (class extends Base { #p = @; constructor() { super(@); L(this.#p) } })",
    statements: "@; | L(@); | L(@)\n | L(~1, ~2, ~3); | ~ = @; | ~1 = @; L(~1); | ~2 = @, L(@, ~2); | var ~ = @; | var ~; | \
        { let ~ = @; # } | { const ~ = @; # # } | { let k = @; L(k); } | { let k = @; L(@, k); } | { const k = 2; L(k * @, k); } | \
        { let k = @; k = @; } | { const k = 1; k = @; } | { L(k); let k = 1; } | { let k = ~4.method; L(k()); } | \
        { let k = @, j = @; L(j - k); } | \
        { let k = @; L(~4.~1 * k); } | { let k = @; ~4.~2 = k; } | ~1 = [], ~1.x = @; | { const k = ~4, j = k; L(j.~1, k.~2); } | \
        for (const k of [1, 2]) { if (@) break; if (@) break; # } | if (@, 0) # else # | { let k = @; if (@ && k) # } | { let k = 1; k += @; L(k === 2, k + 1, k += 1); } | \
        { var once = @; } L(once); | if (@) { var maybe = 3; } L(maybe); | ; | { # # } | if (@) # | if (!@) # else # | \
        if (@) { # } else { # } | if (@) { if (@) # } else # | if (@) {} else # | if (@) { if (@) # } | if (false) { # } else # | \
        if (@) for (let i = 2; i--; ) { if (@) break } else # | for (let i = 2; i--; ) { # } | \
        for (var i = 0; i < 2; i++) { F(); if (@) continue; # } | for (var i = 0; F(), i++ < 2; ) { # # } | \
        for (let i = 2; i--; ) { for (const k of [1]) L(k); setInterval(() => L(i)) } | for (let i = 2; i--; ) { let k; L(k); k = @; } | \
        for (let i = 2; i--; ) { const k = @; setInterval(() => L(i, k)) } | for (~ of [@, @]) { # } | \
        for (const k in ~4) { if (@) { # continue } L(k) } | var has = '~1' in ~4; for (; !has; has = 1) # | \
        while (true) { F(); # if (@) break; } | do # while (F(), @); | outer: for (const k of [1, 2]) { for (;;) { # continue outer } } | \
        end: { if (@) break end; # } | try { # } catch (~) { # } | try { throw @; # } catch (e) { # } finally { # } | \
        switch (@) { case 1: # case @: { let k = @; L(k, k); } break; default: # break; } | \
        (function () { function g(~1) { # } g(@); })(); | (function () { # function g() { F(); return @ } L(g(), g()); })(); | \
        (function () { 'use strict'; L(g()); function g() { return !this } })(); | \
        (function () { function g() { return !this } (function () { 'use strict'; L(g()) })() })(); | \
        (function () { function G(v) { L(v) } const H = @ ? G : Base; new H(1) })(); | { class A { m() { return @ } } L(new A().m()) } | \
        { const g = function () { # }; g(); } | { const g = (a, b) => @; L(g(1), g(2), g.length); } | \
        ({}).x = @; | (function () {}).x = @; | ({ ~1 } = ~4); | onclick = function () { # }; | setInterval(function () { # });",
    starts: &[
        "~1 = 1; ~2 = 2; ~3 = 3; ~4 = { ~1: 10, ~2: 20, method };",
        "var ~1 = 1, ~2 = '2', ~3 = Loud(3), ~4 = { ~1: 10, method };",
        "let ~3 = 0, ~1 = Loud(-1), ~2 = .5; const ~4 = { ~2: Loud(20), method };",
        "var ~1 = 0, ~2, ~4 = { method, get ~1() { return L(~2 = 7) } }; function ~3() { ~1++ }",
        "'use strict'; var ~1 = 1, ~4 = { method }; let ~2 = 2; const ~3 = 3;",
    ],
};
/// What `REWRITES` uses. The minifier does not see this, so a program's ending must tell it of the `valueOf`.
const HELPERS: &str = "Loud = (v) => ({ valueOf: () => (log.push('used ' + v), v), toString: () => 'V' }), \
    method = function () { 'use strict'; return typeof this }, Base = class { constructor(v) { this.v = v } }";

/// No browser has globals of one letter, as the test's page does. This keeps the minifier from giving out their names.
const PAGE_LETTERS: &str = ";self.L, self.F, self.S, self.t, self.x";

fn behaviour(program: &str) -> String {
    trace(&["var t = 0", HELPERS, program, "visit()"])
}

fn holds_for(grammar: Grammar, cases: u32, ending: &str, behaviour: impl Fn(&str) -> String) {
    let [before, after] = [(); 2].map(|()| Cell::new(0));
    let holds = |(program, seed): (String, u64)| {
        if !is_valid(&program) {
            return Ok(());
        }
        let expected = behaviour(&program);
        let texts = minified_at_random(&(program.clone() + ending), 3, seed).unwrap();
        before.set(before.get() + program.len());
        after.set(after.get() + texts.first().map_or(program.len(), String::len));
        for text in texts {
            prop_assert_eq!(&behaviour(&text), &expected, "{} became {}", program, text);
        }
        Ok(())
    };
    runner(cases).run(&(programs(grammar, ["size", "e", "n", "object"]), any::<u64>().no_shrink()), holds).unwrap();
    assert!(after.get() * 10 < before.get() * 9, "from {before:?} bytes to {after:?}");
}

#[test]
fn every_rewrite_keeps_what_a_program_does() {
    holds_for(REWRITES, 700, &format!("{PAGE_LETTERS}, self.valueOf = {{ get it() {{}} }}"), behaviour);
}

/// Reads may then be moved past each other, so that another error may come first.
#[test]
fn so_does_each_where_no_getter_or_conversion_is_defined() {
    let starts = &[
        "~1 = 1; ~2 = [2]; ~3 = 3; ~4 = { ~1: 10, ~2: 20, method };",
        "let ~3 = 0, ~1 = -1, ~2 = '5'; const ~4 = { ~1: 2, method };",
    ];
    let behaviour = |program: &str| {
        trace(&["var t = 0", HELPERS, "Loud = (v) => [v]", program, "visit()"]).replace("ReferenceError", "TypeError")
    };
    holds_for(Grammar { starts, ..REWRITES }, 700, PAGE_LETTERS, behaviour);
}

#[test]
fn a_variable_keeps_its_name_where_that_can_be_seen() {
    holds_for(NAMES_AND_SCOPES, 400, PAGE_LETTERS, as_an_entry);
}

#[test]
fn what_has_broken_other_minifiers_is_kept() {
    for program in [
        "var p = 1, q = 2; L(p + ++q, p++ + q, p - --q, p - -q, p + +q, p++ + ++q, p < !--q, p-- > q, 4 / /a/.exec('a').length)",
        "let outer = L(1), inner = L(2); L(`${outer} outer ${`inner ${inner} ${`${outer}`}`}`, String.raw`\\n${inner}\\u`)",
        "let first = L(1), second = L(2); L(second, first); L(Loud(1) * Loud(2), L(3) < L(4), L(5) + L(6), Loud(7) > Loud(8))",
        "var n = 1; var old = n; L(n++, old); var sum = n + (n = 5); L(sum, n * (n = 7))",
        "var big = L(1e308); L(big * (10 * 0.01), big * 10 * 0.01, 0.01 * big * 10, big + big - big, .1 + .2 + L(.3), L(.1) + .2 + .3)",
        "L(0 * -1, -0 + 0, 1 / -0, 5 % -5, -5 % 5, 1 << 32, -1 >> 1, 4294967297 | 0, 1e21 | 0, 1e999, 0.1 * 3, 2 ** -1, (-2) ** 2)",
        "var one = L(1n); L(one * 2n, one + 1n); try { one -= 1 } catch (e) { L(e.name) } try { one * 2 } catch (e) { L(e.name) }",
        "var text = L('1'); text += 1; L(text, 1 + text, text + 1 + 2, 1 + 2 + text, '\\0' + 1, '\\u2028\\r', '\\ud800'.charCodeAt())",
        "L(!(NaN < 1), !(L(NaN) >= 1) ? 1 : 2, L(null) === undefined, L(0) == null, typeof nowhere === 'undefined')",
        "function named() {} const arrow = () => {}; class Thing {} L([named, arrow].map((it) => it.name), new Thing().constructor.name)",
        "var __proto__ = [], o = { __proto__ }; L(o.length, Object.keys(o), { '__proto__': [] }.length, { '01': 1, 1e3: 2 }['01'])",
        "{ function early() { return 1 } } var e = L(2), t2 = L(3); L(early(), e, t2, e, t2); try { throw 1 } catch (x) { var x = 2 } L(x)",
        "function f(undefined, Infinity) { return [undefined, Infinity] } L(f(1, 2), f(3, 4)); var $ = 1, é = 2; L({ $, é }.é)",
        "class A { static x = 1; 'a b' = 2; get; *g() {} static async *[1]() {} static { var v = A.x; L(v, v) } } L(new A()['a b'])",
        "var hidden = 1; setInterval('L(hidden)'); var seen = 2; L(self.seen); (function (local) { L(eval('local')) })(3)",
    ] {
        let expected = behaviour(program);
        assert!(expected.starts_with("\n\n\n\n") && expected.len() > 8, "{program} gave {expected}");
        let texts = minified_at_random(&format!("{program}{PAGE_LETTERS}, self.valueOf = 0"), 12, 1).unwrap();
        assert!(texts.len() == 12, "{program}");
        texts.iter().for_each(|text| assert_eq!(behaviour(text), expected, "{program} became {text}"));
    }
}
