//! The articles' formulas, and each shipped shapeshifter and switcher: as golfed JS, readable Lua and plain Rust.

use std::f64::consts::TAU;

use adit_formula::internal::{Formula, Graph, Language, Node, Op, Syntax, Value, print};
use adit_golf::internal::{Check, Pair, Range, Source, port, read_pairs};
use adit_golf::{Golfed, Inputs, Outputs, assert_pairs};
use adit_plugin::{Catalog, Group};

use crate::engines::Engines;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pairs() -> Vec<Pair> {
    read_pairs(format!("{ROOT}/catalogue/pairs.toml").as_ref(), &Check::default()).unwrap()
}

#[track_caller]
fn in_rust<O: Outputs>(name: &str, ranges: &[&str], reference: impl Fn(&Inputs) -> O) {
    let golfed = Golfed::new(&pairs().into_iter().find(|pair| pair.name == name).unwrap().golfed.text);
    ranges.iter().fold(golfed, |golfed, range| golfed.var(range)).assert_agrees_with(reference);
}

#[test]
fn each_golfed_formula_agrees_with_its_lua() {
    assert_pairs(format!("{ROOT}/catalogue/pairs.toml"));
}

#[test]
fn each_shipped_formula_has_a_golfed_twin() {
    let (pairs, native) = (pairs(), Catalog::of(&adit_native::ADIT_PLUGIN));
    for (group, noun) in [(Group::Shapeshifters, "shapeshifter"), (Group::Switchers, "switcher")] {
        let twin = |name: &str| {
            pairs.iter().find(|pair| pair.name == format!("{noun} {name}")).unwrap_or_else(|| panic!("{name}"))
        };
        for file in std::fs::read_dir(format!("{ROOT}/scripts/{}", group.folder())).unwrap() {
            let path = file.unwrap().path();
            assert_eq!(
                twin(path.file_stem().unwrap().to_str().unwrap()).reference.text,
                std::fs::read_to_string(&path).unwrap()
            );
        }
        for (name, _) in native.entries(group) {
            let (formula, golfed) = (native.formula(group, name).unwrap(), &twin(name).golfed);
            let prefix = if golfed.formula.language == Language::Lua { "lua:" } else { "" };
            let answer = |x: &Inputs| formula.answer(x.whole("j") as usize, x.whole("p"), x.real("t"), x.real("a"));
            Golfed::new(&format!("{prefix}{}", golfed.text)).assert_agrees_with(answer);
        }
    }
}

#[test]
fn the_light_tunnel_s_formulas_agree_with_rust() {
    let square = |angle: f64| 1.0 / angle.cos().abs().max(angle.sin().abs());
    in_rust("shapeshifter circle", &[], |_| 1.0);
    in_rust("shapeshifter square", &[], |x| square(x.real("a")));
    in_rust("shapeshifter corridor", &[], |x| if x.whole("p") % 4 == 0 { 1.0 } else { square(x.real("a")) });
    in_rust("shapeshifter spiral", &[], |x| square(x.real("a") + x.real("p") / 8.0));
    in_rust("shapeshifter circus", &[], |x| square(x.real("a") * 1.43 + TAU / 8.0));
    in_rust("shapeshifter cave", &[], |x| (((x.whole("j") / 2) & x.whole("p")) as f64).sin() / 3.0 + 1.0);
    in_rust("switcher railings", &[], |x| [3, 20].contains(&x.whole("j")));
    for name in ["switcher top", "top lights, before golfing"] {
        in_rust(name, &[], |x| (10..=13).contains(&x.whole("j")));
    }
    in_rust("switcher spiral", &[], |x| (x.real("j") + x.real("p") + x.real("t")).sin() < 0.0);
}

#[test]
fn the_shattered_tunnel_s_formulas_agree_with_rust() {
    let ranges = ["i=1..959", "k=960"];
    in_rust("shattered square", &ranges, |x| {
        let (distance, along) = (x.real("i"), x.real("i") / 960.0 + x.real("t") / 4.0);
        let (around, radius) = (960.0 * along, 100_000.0 / distance);
        let size = 30_000.0 / distance * (along * 9.0).sin();
        [
            960.0 + along.sin() * distance + around.sin() * radius,
            540.0 + along.cos() * distance + around.cos() * radius,
            size,
        ]
    });
    in_rust("shattered square, as posted", &ranges, |x| {
        let (distance, along) = (x.real("i"), x.real("i") / 960.0 + x.real("t") / 4.0);
        let (around, radius) = (960.0 * along, 100_000.0 / distance);
        let size = 30_000.0 / distance * (along * 9.0).sin();
        [
            960.0 - distance * along.cos() + around.sin() * radius,
            540.0 + around.cos() * radius - distance * along.sin(),
            size,
        ]
    });
    in_rust("shattered lightness", &ranges, |x| x.real("i") / 9.0);
    in_rust("shattered width", &ranges, |_| 1984);
    Golfed::new("k*(i/k+t/4)")
        .var(ranges[0])
        .var(ranges[1])
        .tolerance("1e-10")
        .assert_agrees_with(|x| x.real("i") + 240.0 * x.real("t"));
}

#[test]
fn the_dots_tables_agree_with_rust() {
    let half_up = |value: f64| (value + 0.5).floor();
    in_rust("dots shape", &["d=0..63", "r=0..3", "k=0..15"], |x| {
        let (radius, angle) = (90.0 / (1.0 + x.real("d") * 0.15), TAU * (4.0 * x.real("k") + x.real("r")) / 64.0);
        [half_up(radius * angle.cos()), half_up(radius * angle.sin())]
    });
    in_rust("dots center", &["q=0..15", "h=0..63"], |x| {
        let (level, angle) = (x.real("q"), TAU * x.real("h") / 64.0);
        [
            160.0 + half_up(72.0 * level / 15.0 * angle.sin()),
            100.0 + half_up(50.0 * level / 15.0 * (2.0 * angle + 0.7).sin()),
        ]
    });
}

/// Lua's record of errors in values that it drops is not part of the text.
fn without_bookkeeping(formula: &Formula) -> Formula {
    let (mut graph, mut ids) = (Graph::default(), Vec::new());
    for node in formula.graph.nodes() {
        ids.push(if let Node::Apply(_, Op::Then, [_, kept]) = *node {
            ids[kept]
        } else {
            graph.add(node.renumbered(|id| ids[id]))
        });
    }
    Formula::new(
        formula.language,
        &graph,
        &formula.outputs.iter().map(|&id| ids[id]).collect::<Vec<_>>(),
        &formula.variables,
    )
}

/// Each formula that has one operator or constant changed.
fn mutants(formula: &Formula) -> Vec<String> {
    let (language, mut mutants) = (formula.language, Vec::new());
    let shape = |op: Op| match language.syntax(op) {
        Some(Syntax::Infix(..)) => 0,
        Some(Syntax::Call(_, count)) => count,
        _ => 3,
    };
    for (target, node) in formula.graph.nodes().iter().enumerate() {
        let changes: Vec<Node> = match *node {
            Node::Constant(Value::Float(number)) => {
                [number + 1.0, number * 0.99 - 0.01].map(|other| Node::Constant(Value::Float(other))).into()
            }
            Node::Constant(Value::Int(whole)) => {
                [1, -1].map(|step| Node::Constant(Value::Int(whole.wrapping_add(step)))).into()
            }
            Node::Apply(_, op, operands) => {
                let others = language
                    .operators()
                    .iter()
                    .map(|row| row.0)
                    .filter(|&other| other != op && shape(other) == shape(op));
                others.map(|other| Node::Apply(language, other, operands)).collect()
            }
            _ => Vec::new(),
        };
        for change in changes {
            let (mut graph, mut ids) = (Graph::default(), Vec::new());
            for (id, node) in formula.graph.nodes().iter().enumerate() {
                ids.push(graph.add(if id == target { &change } else { node }.renumbered(|id| ids[id])));
            }
            let outputs: Vec<usize> = formula.outputs.iter().map(|&id| ids[id]).collect();
            mutants.extend(print(&Formula::new(language, &graph, &outputs, &formula.variables)));
        }
    }
    mutants
}

/// A change that `check` lets pass must be one in which the real language sees no difference either.
#[test]
fn any_one_change_is_caught_unless_it_is_equivalent() {
    let (engines, mut caught, mut equivalent) = (Engines::new(), 0, 0);
    for Pair { name, golfed, reference, check } in pairs() {
        let language = golfed.formula.language;
        let (ranges, inputs) = (check.domain.ranges(), (0..3000).map(|n| (n, 0, 0.0)).collect::<Vec<_>>());
        // Each variable strides through its range by a different step, from the one input `j`.
        let stride = |((name, range), stride): (&(String, Range), i64)| match *range {
            Range::Whole(low, high) => format!("{name}={low}+(N*{stride}+N*N%97)%{};", high - low + 1),
            Range::Real(_, high) => format!("{name}=N*{high}/2999;"),
        };
        let set_up = format!(
            "N=j;{}a=(j+.5-12)*4.4/24;",
            ranges.iter().zip([1, 7, 11, 13, 17, 19, 23, 29]).map(stride).collect::<String>()
        );
        let really = |text: &str| {
            engines
                .run(
                    language,
                    &format!("{set_up}{}{text}", if language == Language::Lua { "return " } else { "" }),
                    &inputs,
                )
                .concat()
        };
        let mut corner = check.clone();
        for (name, range) in &ranges {
            let narrowed = match *range {
                Range::Whole(low, high) => format!("{name}={low}..{}", high.min(low + 11)),
                Range::Real(..) => format!("{name}=1.7"),
            };
            corner.domain.declare(&narrowed).unwrap();
        }
        let ported = port(&golfed, language, &check).unwrap().text;
        let original = really(&ported);
        for mutant in mutants(&without_bookkeeping(&golfed.formula)) {
            // Most changes show in a corner of the domain, which is quicker to try than all of it.
            let source = Source::new(language, &mutant).unwrap();
            if [&corner, &check].iter().any(|check| check.run(&source, &reference).unwrap().difference().is_some()) {
                caught += 1;
            } else {
                equivalent += 1;
                assert!(
                    really(&mutant).into_iter().zip(&original).all(|(a, &b)| check.comparison.agrees(a, b)),
                    "{name}: {mutant}"
                );
            }
        }
    }
    println!("{caught} caught, {equivalent} equivalent");
    assert!(caught > 20 * equivalent);
}
