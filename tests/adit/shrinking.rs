//! `adit golf shrink` on dweets that runs cannot vouch for.

use serde_json::Value;

use crate::support::{Folder, Outcome};

fn shrink(source: &str, flags: &str) -> Outcome {
    let folder = Folder::new();
    folder.write("a.js", source);
    folder.run(&format!("golf shrink a.js {flags}")).ok()
}

/// The numbers that a dweet gives `fillRect` in its 20,000th frame, in QuickJS with none of our page.
fn late_call(source: &str) -> String {
    let context = rquickjs::Context::full(&rquickjs::Runtime::new().unwrap()).unwrap();
    let script = format!(
        "Object.assign(globalThis,{{c:{{}},R(){{}},x:{{fillRect(...numbers){{globalThis.last=numbers.map(Number)}}}}}});\
         const dweet=Function('t',{});for(let n=0;n<2e4;n++)dweet(n/60);last.join()",
        serde_json::json!(source)
    );
    context.with(|ctx| ctx.eval(script).unwrap())
}

#[test]
fn a_guard_on_state_stays_though_no_run_saw_it_act() {
    for body in [
        "x.fillRect(Math.min(n/4,1000),5,5,5)",
        "x.fillRect(Math.max(1000-n/4,0),5,5,5)",
        "m=Math.min;x.fillRect(m(n/4,1000),5,5,5)",
        "n%=5000;x.fillRect(n/4,5,5,5)",
        "n=n&8191;x.fillRect(n/9,5,5,5)",
        "x.fillRect((n+9)%5000/4,5,5,5)",
        "x.fillRect(Math.floor(999-n/7),5,5,5)",
        "k=Math.floor(n/5000);x.fillRect(k*k*k-k*k+9,5,5,5)",
        "R.n=t?R.n+1:0;x.fillRect(Math.abs(1e3-R.n/4),Math.floor(999-R.n/7),n,5)",
        "x.fillRect(t,5,5,5);x.fillRect(2500-n/9,5,5,5)",
        "x.fillRect(t,5,5,5);x.globalAlpha=0;x.fillRect((n+9)*(n-9),5,5,5);x.globalAlpha=1",
        "for(let i=0;i<2;i++){x.fillStyle=R(i*255);x.fillRect(200+i*(900-n/9),5,99,99)}",
        "k=n;n%=2e4;x.fillRect(k/99,5,5,5)",
        "f=_=>{if(n>=2e4)n=0};k=n;f();x.fillRect(k/99,5,5,5)",
        "for(i=2;i--;){k=i*9;if(n>9e3&&!i)continue;x.fillRect(k,5,5,5)}",
        "k=7;{let k=1;x.fillRect(k,k,5,5)}n>9e3&&x.fillRect(k,5,5,5)",
        "E=7;x.fillRect(Math.PI,Math.LN2,Math.LN10,Math.SQRT2);x.fillRect(n>9e3?E:1,Math.PI,Math.LN2,Math.LN10)",
        "a=t?a:[];a.push(1);x.fillRect(Math.min(a.length/4,1000),5,n,5)",
    ] {
        let source = format!("c.width = 1920; if (!t) n = 0; n++; {body}");
        let result = shrink(&source, "--to 2").stdout;
        assert!(result.contains("c.width|=0"), "steps away from the guard are still taken: {result}");
        assert_eq!(late_call(&result), late_call(&source), "{source} became {result}");
    }
}

#[test]
fn a_bound_on_the_time_stays_and_one_that_can_never_act_goes() {
    for kept in ["Math.min(t/99,1e3)", "Math.floor(Math.abs(9e3-t)/9)"] {
        let result = shrink(&format!("c.width = 1920; x.fillRect({kept},5,5,5)"), "--to 2").stdout;
        assert!(result.contains(kept.trim_start_matches("Math.floor(").split(')').next().unwrap()), "{result}");
    }
    let result =
        shrink("n=t?n+1:0;for(i=9;i--;)x.fillRect(i,Math.floor(i/2),5,5);x.fillRect(n,0,5,5)", "--to 2").stdout;
    assert!(!result.contains("floor"), "{result}");
}

#[test]
fn handlers_keep_their_meaning() {
    for (source, kept) in [
        ("if(!t)k=0;onclick=e=>k=k<1;x.fillRect(k*500,9,99,99)", "k=k<1"),
        ("if(!t)p=0;onclick=e=>{if(e.x>99)for(i=9;i--;){if(i<3)break}else p=400};x.fillRect(p,9,99,99)", "break}else"),
        ("if(!t)p=0;onclick=(e=event)=>p=e.x;x.fillRect(p,9,99,99)", "(e=event)=>"),
        ("if(!t)o={size:9};onclick=e=>{with(o)size+=9};x.fillRect(9,9,o.size,99)", "size+=9"),
        ("if(!t)p=0;onwheel=e=>p++;x.fillRect(p,9,99,99)", "onwheel="),
    ] {
        let outcome = shrink(&format!("{source} // so that there is a step"), "--to 1");
        assert!(outcome.stdout.contains(kept), "{source} became {}", outcome.stdout);
        assert!(outcome.stderr.contains("in 60 with clicks, moves and keys"), "{}", outcome.stderr);
    }
}

#[test]
fn a_local_variable_is_renamed_though_its_name_is_also_a_member_s() {
    let result = shrink("o={size:9};with(o)size++;onclick=size=>x.fillRect(size.x,9,o.size,9)", "--to 1").stdout;
    assert_eq!(result, "o={size:9};with(o)size++;onclick=a=>x.fillRect(a.x,9,o.size,9)\n");
}

#[test]
fn a_dweet_that_throws_takes_only_exact_steps() {
    let outcome = shrink("missing(); k = 5; x.fillRect(Math.floor(t), k, 9, 9)", "--to 1");
    assert_eq!(outcome.stdout, "missing();k=5;x.fillRect(Math.floor(t),k,9,9)\n");
    assert!(outcome.stderr.contains("it throws in most frames") && outcome.stderr.contains("same only up to a throw"));
}

#[test]
fn the_last_line_says_what_was_compared() {
    let source = "c.width = 1920; x.fillRect(t, 5, 5, 5)";
    let said = shrink(source, "--to 90 --time 300").stderr;
    let expected = "same: they draw the same in the first 5400 frames, and in 120 later ones up to an hour\n";
    assert!(said.ends_with(expected), "{said}");
    let report: Value = serde_json::from_str(&shrink(source, "--to 0.5 --json").stdout).unwrap();
    assert_eq!([&report["frames"], &report["later_frames"]], [30, 120]);
}

#[test]
fn a_dweet_whose_work_grows_is_compared_as_far_as_it_can_be() {
    let source = "c.width = 1920; for (i = 0; i < t * t * t * t; i++) x.fillRect(960 + S(i) * i, 540, 5, 5)";
    let outcome = shrink(source, "--time 4");
    assert!(
        outcome.stdout.len() < source.len() && outcome.stderr.ends_with("more would take too long\n"),
        "{outcome:?}"
    );
}

#[test]
fn a_readable_dweet_loses_what_a_golfer_would_take_out() {
    for (source, expected) in [
        (
            "function tree(px, depth) { if (depth === 0) return; const next = px + Math.sin(t) * depth;
             x.fillRect(next, depth * 99, 9, 9); tree(next, depth - 1); tree(next + 99, depth - 1) } tree(500, 3)",
            "+=S(t)*",
        ),
        (
            "function size(n) { const m = n % 7; if (m > 3) return 9; return m * t } for (i = 9; i--; ) x.fillRect(i * 99, 9, size(i), 9)",
            ">3?9:",
        ),
        ("for (i = 9; i--; ) { if (i % 2) k = t; else k = 9; x.fillRect(i * 99, k, k, k) }", "i%2?t:9"),
        (
            "for (i = 9; i--; ) { x.fillStyle = `rgb(${Math.min(255, i * 40)} 0 ${i * 9})`; x.fillRect(i * 99, t, 99, 99) }",
            "R(i*40,0,i*9)",
        ),
        (
            "function dot(a, b) { if (a < b) return; x.fillRect(a * 99, b * 99, a * t, b) } for (i = 9; i--; ) for (j = 9; j--; ) dot(i, j)",
            "--;)i<j||",
        ),
        ("const wave = Math.sin(t); x.fillRect(500 + 99 * wave * wave * wave, 9, 99, 99)", "S(t)**3"),
        (
            "for (i = 9; i--; ) x.fillRect(500 + Math.sin(i) * t * i * 15, 500 + Math.cos(i) * t * i * 15, 9, 9)",
            "=t*i*15",
        ),
    ] {
        let result = shrink(source, "--to 0.5").stdout;
        assert!(result.contains(expected) && !result.contains("const") && !result.contains("return"), "{result}");
    }
}

#[test]
fn a_function_that_uses_state_still_becomes_one_expression() {
    let source = "if (!t) n = 0; f = () => { const next = n + 1; if (next > 5000) { n = 0; return } n = next }; f(); \
                  n % 2 ? x.fillStyle = 'red' : x.fillStyle = 'tan'; x.fillRect(n / 9, 5, 5, 5)";
    let result = shrink(source, "--to 0.5").stdout;
    assert!(!result.contains("return") && result.contains("x.fillStyle=n%2?"), "{result}");
    assert_eq!(late_call(&result), late_call(source), "{result}");
}
