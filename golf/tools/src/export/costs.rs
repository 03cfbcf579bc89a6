//! Where the bytes of an export went.
//!
//! The minifier and the packers lose track of the script's lines. So each character of the compiler's own code gets a
//! weight, which is small if the text around it came before, and the weights are scaled to add up to the real size.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::compile::Compiled;

/// So many characters make a repeat, and each of them then costs at least this much.
const SHORTEST_REPEAT: usize = 5;
const LEAST_REPEAT_WEIGHT: f64 = 0.15;

pub struct Cost<T> {
    pub of: T,
    /// Its share of the minified code, and of the file.
    pub plain: usize,
    pub packed: usize,
}

pub struct Costs {
    /// The script's functions, and adit's. They add up to the whole. The dearest come first.
    pub parts: Vec<Cost<String>>,
    /// A file's name and a line, in order.
    pub lines: Vec<Cost<(String, usize)>>,
}

/// The places of the characters that the minifier would keep, with a name of the compiler's as one.
fn kept_characters(code: &str) -> Vec<(usize, u32)> {
    let mut kept = Vec::new();
    let mut place = 0;
    while let Some(first) = code[place..].chars().next() {
        let word = code[place..].split(|it: char| !it.is_ascii_alphanumeric()).next().unwrap_or_default();
        let stem = word.trim_end_matches(|it: char| it.is_ascii_digit());
        if matches!(stem, "shared" | "own" | "scratch" | "spare" | "frames" | "return" | "if" | "else") {
            kept.push((place, word.bytes().fold(1 << 21, |hash: u32, byte| hash.wrapping_mul(31) ^ u32::from(byte))));
        } else if word.is_empty() {
            kept.extend((!matches!(first, ' ' | '{' | '}' | '"')).then_some((place, first.into())));
        } else {
            kept.extend(word.char_indices().map(|(offset, letter)| (place + offset, letter.into())));
        }
        place += word.len().max(first.len_utf8());
    }
    kept
}

/// For each byte of the code, its weight before and after packing. `ratio` is that of the real sizes.
fn weights(code: &str, ratio: f64) -> Vec<[f64; 2]> {
    let (places, characters): (Vec<usize>, Vec<u32>) = kept_characters(code).into_iter().unzip();
    let mut is_repeat = vec![false; places.len()];
    let mut seen = FxHashSet::default();
    for (start, window) in characters.windows(SHORTEST_REPEAT).enumerate() {
        if !seen.insert(window) {
            is_repeat[start + 1..start + SHORTEST_REPEAT].fill(true);
        }
    }
    // No character costs more than itself. What that leaves over is for the repeats.
    let repeats = is_repeat.iter().filter(|&&is_repeat| is_repeat).count() as f64;
    let of_repeat = (1.0 - (1.0 - ratio) * places.len() as f64 / repeats.max(1.0)).clamp(LEAST_REPEAT_WEIGHT, 1.0);
    let mut weights = vec![[0.0; 2]; code.len()];
    for (place, is_repeat) in places.into_iter().zip(is_repeat) {
        weights[place] = [1.0, if is_repeat { of_repeat } else { 1.0 }];
    }
    weights
}

/// Whole numbers in these proportions, which add up to `total`.
fn shares(weights: impl Iterator<Item = f64> + Clone, total: usize) -> Vec<usize> {
    let scale = total as f64 / weights.clone().sum::<f64>().max(f64::MIN_POSITIVE);
    let mut sum = 0.0;
    let share = |weight: f64| {
        let before: f64 = sum;
        sum += weight * scale;
        (sum.round() - before.round()) as usize
    };
    weights.map(share).collect()
}

fn costs<T>(weights: BTreeMap<T, [f64; 2]>, totals: [usize; 2]) -> Vec<Cost<T>> {
    let [plain, packed] = [0, 1].map(|kind| shares(weights.values().map(|both| both[kind]), totals[kind]));
    let all = weights.into_keys().zip(plain).zip(packed).map(|((of, plain), packed)| Cost { of, plain, packed });
    all.filter(|cost| cost.plain + cost.packed > 0).collect()
}

impl Costs {
    /// `overhead` is what a packer adds to the code: its part of `packed`.
    pub(super) fn of(compiled: &Compiled, plain: usize, packed: usize, overhead: usize) -> Self {
        let mut weights = weights(&compiled.code, (packed - overhead) as f64 / plain.max(1) as f64).into_iter();
        let mut parts: BTreeMap<String, [f64; 2]> = BTreeMap::new();
        let mut lines: BTreeMap<Option<(String, usize)>, [f64; 2]> = BTreeMap::new();
        for stretch in &compiled.stretches {
            let mut sums =
                [parts.entry(stretch.part.clone()).or_default(), lines.entry(stretch.line.clone()).or_default()];
            for [plain, packed] in weights.by_ref().take(stretch.length) {
                sums.iter_mut().for_each(|sum| **sum = [sum[0] + plain, sum[1] + packed]);
            }
        }
        let totals = [plain, packed - overhead];
        let mut parts = costs(parts, totals);
        parts.extend((overhead > 0).then(|| Cost { of: "(unpacker)".into(), plain: 0, packed: overhead }));
        parts.sort_by_cached_key(|part| std::cmp::Reverse(part.packed));
        let with_line = |cost: Cost<Option<_>>| Some(Cost { of: cost.of?, plain: cost.plain, packed: cost.packed });
        Self { parts, lines: costs(lines, totals).into_iter().filter_map(with_line).collect() }
    }
}
