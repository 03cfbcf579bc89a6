//! The numbers in an interval that are shortest to write.

/// Past this many digits, a float has no more to tell.
const MOST_DIGITS: i32 = 16;
const LARGEST: f64 = 1e15;
/// Of the numbers with one count of digits.
const MOST_ALIKE: i64 = 10;

#[derive(Clone, Copy, Debug)]
pub(super) struct Short {
    pub value: f64,
    /// Without its sign, which may merge with an operator.
    pub length: usize,
}

/// Those with the fewest digits, and some with up to `extra_digits` more. The shortest come first.
pub(super) fn short_numbers(low: f64, high: f64, extra_digits: usize) -> Vec<Short> {
    if low.is_nan() || high.is_nan() || low > high || low > LARGEST || high < -LARGEST {
        return Vec::new();
    }
    let [low, high] = [low.max(-LARGEST), high.min(LARGEST)];
    let least = 0f64.clamp(low, high);
    // Far from zero there is nothing shorter than near it.
    let [low, high] = [low.max(-10.0 * least.abs().max(1.0)), high.min(10.0 * least.abs().max(1.0))];
    let top = low.abs().max(high.abs()).max(1e-300).log10().floor() as i32;
    let levels = (top - MOST_DIGITS..=top).rev().map(|exponent| multiples(low, high, exponent));
    let mut numbers: Vec<Short> = levels.skip_while(Vec::is_empty).take(1 + extra_digits).flatten().collect();
    let nearest_whole = if least < 0.0 { least.floor() } else { least.ceil() };
    numbers.extend((low..=high).contains(&nearest_whole).then(|| short(nearest_whole as i64, 0)));
    numbers.sort_by(|a, b| a.length.cmp(&b.length).then(a.value.abs().total_cmp(&b.value.abs())));
    numbers.dedup_by_key(|number| number.value);
    numbers
}

/// Of a power of ten, from the middle of the interval.
fn multiples(low: f64, high: f64, exponent: i32) -> Vec<Short> {
    let unit = 10f64.powi(exponent);
    let middle = (low.midpoint(high) / unit).round() as i64;
    let first = ((low / unit).floor() as i64).max(middle.saturating_sub(MOST_ALIKE / 2));
    let last = ((high / unit).ceil() as i64).min(middle.saturating_add(MOST_ALIKE / 2));
    (first..=last).map(|digits| short(digits, exponent)).filter(|number| (low..=high).contains(&number.value)).collect()
}

/// `digits` times ten to the `exponent`.
fn short(mut digits: i64, mut exponent: i32) -> Short {
    if digits == 0 {
        return Short { value: 0.0, length: 1 };
    }
    while digits % 10 == 0 {
        digits /= 10;
        exponent += 1;
    }
    let count = digits.unsigned_abs().ilog10() as usize + 1;
    let places = exponent.unsigned_abs() as usize;
    let power = 10f64.powi(exponent.abs());
    let exponent_length = "e".len() + places.max(1).ilog10() as usize + 1;
    match exponent {
        0.. => Short { value: digits as f64 * power, length: count + places.min(exponent_length) },
        _ => Short { value: digits as f64 / power, length: (count.max(places) + 1).min(count + exponent_length + 1) },
    }
}

/// Of whole numbers. It is 0 if they all are.
pub(super) fn common_divisor(numbers: impl Iterator<Item = f64>) -> f64 {
    numbers.fold(0.0, |mut divisor: f64, number| {
        let mut rest = number.abs();
        while rest >= 1.0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        divisor
    })
}

/// The least and the most.
pub(super) fn bounds(numbers: impl Iterator<Item = f64>) -> [f64; 2] {
    numbers.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], number| [low.min(number), high.max(number)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_shorter_numeral_lies_in_the_interval() {
        let plain =
            (0..10_000).flat_map(|it| [format!("{it}"), format!(".{it}"), format!(".0{it}"), format!(".00{it}")]);
        let pointed =
            (0..1000).flat_map(|it| [format!("{}.{}", it / 10, it % 10), format!("{}.{:02}", it / 100, it % 100)]);
        let powers = (1..100).flat_map(|it| (-9..10).map(move |exponent| format!("{it}e{exponent}")));
        let numerals: Vec<(f64, usize)> =
            plain.chain(pointed).chain(powers).map(|text| (text.parse().unwrap(), text.len())).collect();
        for step in 0..300 {
            let low = 1e-4 * 1.07f64.powi(step);
            let high = low * (1.0 + 0.5f64.powi(step % 9));
            let inside = numerals.iter().filter(|(value, _)| (low..=high).contains(value));
            let found = short_numbers(low, high, 0)[0];
            assert!((low..=high).contains(&found.value));
            if let Some(shortest) = inside.map(|(_, length)| *length).min().filter(|&length| length <= 4) {
                assert_eq!(found.length, shortest, "{low}..{high}");
            }
            assert_eq!(short_numbers(-high, -low, 0)[0].length, found.length);
        }
    }
}
