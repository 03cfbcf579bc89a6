//! Loops that `shade` keeps as loops, against the same function in Lua itself.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::shade::{SETTING, SLOWLY, agrees, among, filled, is_compiled_and_agrees};

/// `$N` is a count of turns that could never be written out in full, so each of these must be kept.
#[test]
fn a_loop_that_pixels_leave_at_different_turns_may_be_of_any_length() {
    for body in [
        "local t = 0 for _ = 1, $N do t = t + x / 50 + 0.3 if t > y then break end end return t % 1, t / 99, 0",
        "for i = $N, 1, -3 do if ($N - i) * x > y * 9 - x then return ($N - i) / 255, 1, 0 elseif x == 0 then break end end return 'teal'",
        "local a, b, c = x / 9, y / 9, 1.5 for _ = 1, $N do a, b, c = b + 0.3, c, a if a > 12 then break end end return a % 1, b % 1, c % 1",
        "local n, last = 0 for i = 1, $N do n, last = n + i % 3, i if n > x + y then break end end return n / 255, last / 255, 0",
        "local p, hit = vec3(x, y, 1) / 40 for i = 1, $N do p = p.yzx + vec3(0.2, 0, 0) if p.x > 4.6 then hit = p % 1 break elseif p.z > 4.5 and y > 50 then goto sky end end do return hit end ::sky:: return 'navy'",
        "local least, t = 1, 0.5 for _ = 1, $N do least = min(least, abs(t - y) / x) t = t + 3.3 if t > x then break end end return least, 0, 0",
        "local t = 0.0 local function go(by) t = t + by return t > x end for _ = 1, $N do if go(y / 9 + 1) then break end end return t % 1, 0, 1",
        "local t = 0.0 for _ = 1, $N do local s = 0.0 for _ = 1, $N do s = s + t / 9 + 1 if s > y then break end end t = t + s / 9 if t > x / 9 then break end end return t % 1, 0, 1",
        "local sum = 0 for k = 1, 3 do local t = 0.0 for _ = 1, $N do t = t + k + y / 9 if t > x then break end end sum = sum + t end return sum % 1, sum / 600, 0",
        "local t, p = 0.0 for i = 1, $N do t = t + x / 30 + 1 if t > y then p = P[i % 50] break end end return p and p.r or 1, 0, t % 1",
        "local function go() local t = 0.0 for i = 1, $N do t = t + x / 30 + 1 if t > y then local hit = { t = t, odd = i % 2 == 1, at = { vec2(t, i) } } hit.me = hit return hit end end end local hit = go() hit.me.t = hit.t + 0.5 return hit.t % 1, hit.odd and 1 or 0, hit.at[1].y / 99",
        "local n = 0 while n < $N and n * (y + 1) < x * 30 do n = n + 1 end return n % 256 / 255, n / 5000, 0",
        "local t = 0.5 for _ = 1, $N do for k = 1, 40 do t = t + abs(noise(t % 1, k, x)) * 0.0 + 0.2 end if t > y / 3 then break end end return t % 1, noise(x / 9, t), 0",
        "local t, w = 0.0 for _ = 1, $N do w = { t + 1 + x / 30 } t = w[1] w = nil if t > y then break end end return t % 1, 0, 0",
    ] {
        is_compiled_and_agrees(SETTING, &body.replace("$N", "300000"), "");
    }
}

#[test]
fn a_loop_that_cannot_be_kept_is_written_out() {
    for body in [
        "local w = { 0 } for i = 1, 30 do w[1] = w[1] + i if w[1] > x + y then break end end return w[1] / 255, 0, 0",
        "local late = 0 for i = 1, 30 do if i > 9 then late = late + 0.05 end if i * 5 > x then break end end return late, 0, 0",
        "local n = 1 for _ = 1, 60 do n = n * 2 if n % (x + 3) == 1 then break end end return log(n) / 42, 0, 0",
        "local t = 0.0 for i = 1, 30 do t = t + tonumber(i) if t > x then break end end return t / 200, 0, 0",
        "local w = T for i = 1, 30 do w = { i / 30 } if i * 5 > x then break end end return w[1], 0, 0",
        "local c = 'red' for _ = 1, 30 do c = mix(c, 'blue', 0.1) x = x - 5 if x < 0 then break end end return c",
        "local n = x for i = 1, 30 do while n > 99 do n = n - 7 end n = n + i if n % 9 == 0 then break end end return n / 130, 0, 0",
    ] {
        is_compiled_and_agrees(SETTING, body, "");
    }
}

/// Only exact operations, since a loop magnifies the last digits of any other.
fn statements() -> impl Strategy<Value = String> {
    let simple = among(&[
        "u = u + v / 7 + 0.11",
        "v = (v * 1.3 + u) % 2",
        "u, v = v, u",
        "v = min(v, abs(u - 1))",
        "u = -u * 0.5",
        "v = sqrt(abs(u * v)) + y / 90",
        "u = floor(u * 3) / 2.5",
        "v = 1 / (u % 1)",
        "n = n + 1",
        "n = n - i",
        "n = (n * 5 + x) & 255",
        "n = i",
        "u = u + i / 9",
        "u = 0.25",
        "v = 1",
        "v = T[n % 50] or v",
        "p = p.yx * 0.9 + vec2(u, 0.1)",
        "u = length(p)",
        "seen = u > 1",
        "w[1] = w[1] + 0.1",
        "nudge()",
    ]);
    simple.prop_recursive(3, 10, 3, |inner| {
        let forms = among(&[
            "$2 $3",
            "$2 $3 u = u + 0.07",
            "if $1 then $2 else $3 end",
            "for i = 1, 12 do $2 if $1 then break end $3 end",
            "for i = 20, 1, -2 do $2 if $1 then $3 break end end",
            "for i = 1, 11 do if $1 then return u % 1, i / 11, p.x % 1 end $2 end",
            "for i = 1, 9 do $2 if $1 then goto out end end $3",
            "for i = 1, 9 do $2 if $1 then w, seen = u > v and { u + i } or { v }, v > 1 break end end $3",
            "for i = 1, x % 13 do $2 end",
            "do local i = 0 while i < 11 and not ($1) do i = i + 1 $2 end end",
            "do local i = 0 repeat i = i + 1 $2 local stop = $1 until stop or i > 9 end",
        ]);
        let test = among(&["u > 1.2", "v < u", "n % 7 == 3", "i * 13 > x", "p.x > 2 or u < -0.3", "seen", "i > 4"]);
        (forms, test, inner.clone(), inner).prop_map(|(form, test, a, b)| filled(form, [test, a, b]))
    })
}

#[test]
fn random_loops_agree_with_lua() {
    let (mut runner, mut compiled) = (TestRunner::deterministic(), 0);
    let cases = std::env::var("ADIT_MORE_CASES").map_or(80, |_| 2000);
    let functions = statements().prop_map(|body| {
        format!(
            "function(x, y) local u, v, n, i, p, w, seen = x / 30, y / 20, y, 1, vec2(x, y) / 40, {{ 0 }}, false
               local function nudge() v = v + 0.3 end
               for i = 1, 10 do {body} x = x + 5 if x > 60 then break end end
               ::out:: return (u + w[1]) % 1, (v + p.y) % 1, (n & 127) / 255 + (seen and 0.5 or 0) end"
        )
    });
    for _ in 0..cases {
        let function = functions.new_tree(&mut runner).unwrap().current();
        compiled += usize::from(!agrees(SETTING, &function, "--size 50x30").1.contains(SLOWLY));
    }
    assert!(compiled * 10 >= cases * 8, "only {compiled} were compiled");
}
