//! Random formulas, as text. Brackets are mostly left out, so precedence is tested too.

use adit_formula::internal::Language;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

pub fn runner(cases: u32) -> TestRunner {
    let factor = std::env::var("ADIT_MORE_CASES").map_or(1, |factor| factor.parse().unwrap());
    TestRunner::new(Config {
        cases: cases * factor,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..Config::default()
    })
}

/// Each `@` of a template is filled with a smaller formula.
fn grammar(atoms: &str, templates: Vec<String>) -> BoxedStrategy<String> {
    let atom = prop_oneof![select(vec!["j", "p", "t"]).prop_map(String::from), select(words(atoms))];
    let grow = move |inner: BoxedStrategy<String>| {
        let fill = |(template, parts): (String, [String; 4])| {
            parts.iter().fold(template, |text, part| text.replacen('@', part, 1))
        };
        (select(templates.clone()), [inner.clone(), inner.clone(), inner.clone(), inner]).prop_map(fill)
    };
    atom.prop_recursive(4, 24, 2, grow).boxed()
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(String::from).collect()
}

fn templates(infix: &str, functions: [&str; 2], library: &str, others: &[&str]) -> Vec<String> {
    let infix =
        words(infix).into_iter().flat_map(|op| [format!("@ {op} @"), format!("@ {op} @"), format!("(@ {op} @)")]);
    let calls = functions
        .into_iter()
        .zip(["@", "@,@"])
        .flat_map(|(names, gaps)| words(names).into_iter().map(move |name| format!("{library}.{name}({gaps})")));
    infix.chain(calls).chain(others.iter().map(|&other| other.into())).collect()
}

/// With `is_portable`, it holds only what all three languages can say exactly.
pub fn formula(language: Language, is_portable: bool) -> BoxedStrategy<String> {
    let extra = |text: &'static str| if is_portable { "" } else { text };
    if language == Language::Js {
        let mut others = vec![
            "- @",
            "+ @",
            "~ @",
            "! @",
            "((@)**(@))",
            "(@?@:@)",
            "(@,@)",
            "S(@)",
            "C(@)",
            "T(@)",
            "[3,-1,,.5][@]",
            "[7,8][@&1]",
            "(+'0 19x'[@])",
            "(!'01'[@])",
            "'a\\x00é'.charCodeAt(@)",
            "((@)??(@))",
            "(j=@)",
            "(p+=@)",
            "(t>>=@)",
            "(j||=@)",
            "(p++)",
            "(--j)",
            "(q=@,q*q+ @)",
            "Math.min(@,@,@)",
            "((x,y=2)=>x*y)(@)",
            "(function(x){if(x>2)return @;else{var y=@}return y+x})(@)",
            "(x=>{let y=x;{let y=1;x+=y}if(@){y++;j=@}return x+y})(@)",
        ];
        others.extend(["('51'[@]<'37'[@])", "('1x'[@]==@)"].iter().filter(|_| !is_portable));
        let one = format!(
            "abs floor ceil round trunc sign clz32 sqrt exp log log2 log10 atan asin tanh {}",
            extra("fround cbrt expm1 log1p acos sinh cosh asinh acosh atanh")
        );
        let infix = format!("+ - * / % + - * % << >> >>> & | ^ < <= > >= && || == != {}", extra("=== !=="));
        let atoms = "0 1 2 3 7 31 32 255 .5 .1 2.5 1e5 1e21 0xff 2147483647 4294967296 9007199254740993 true false Math.PI NaN Infinity";
        grammar(
            atoms,
            templates(&infix, [&one, &format!("min max atan2 pow imul {}", extra("hypot"))], "Math", &others),
        )
    } else {
        let mut others = vec![
            "- @",
            "(~ @)",
            "(@ > 2 and @ or @)",
            "({3,-1,0,.5})[(@)//1%4+1]",
            "(('a\\0é'):byte(j%4+1))",
            "(#{1,2})",
            "sin(@)",
            "math.max(@,@,@)",
            "(function(x) local y, z = @, 1 if x > 2 then return y elseif x < 0 then z = @ else do return 5 end end return z + y end)(@)",
            "(function() local function f(x, y) return y, x end local x, y = f(@, @) x, y = y, x - y return x * y end)()",
        ];
        others.extend(
            ["(not @)", "({1,nil,false})[@]", "(('abc'):byte(@))", "(select(2,@,@))", "(@ == @)"]
                .iter()
                .filter(|_| !is_portable),
        );
        let one = format!(
            "abs floor ceil sqrt exp log atan deg rad cos tan {}",
            extra("tointeger asin acos sinh cosh tanh log10")
        );
        let infix = format!("+ - * / // % ^ + - * % // << >> & | ~ {}", extra("< <= > >= == ~= and or"));
        let atoms = format!(
            "0 1 2 3 7 31 255 .5 2. .1 1e5 0xff 4294967296 math.pi {}",
            extra("64 1e308 9007199254740993 math.mininteger math.maxinteger math.huge true false")
        );
        let values = grammar(
            &atoms,
            templates(&infix, [&one, &format!("min max atan fmod log pow {}", extra("ult"))], "math", &others),
        );
        (values.clone(), values, select(vec!["@", "@", "@ < #", "@, #", "@ > 1 and # ~= 0 or p == 3"]))
            .prop_map(|(a, b, shape)| shape.replace('#', "$").replace('@', &a).replace('$', &b))
            .boxed()
    }
}
