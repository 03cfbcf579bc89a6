//! Dead keys. Xlib drops both keys where they do not combine, and makes `²` of `^2`, so neither would do for code.

use x11_dl::keysym::*;

struct Accent {
    symbol: u32,
    /// What it types before a key that it does not fit, and when it is pressed twice.
    alone: char,
    twice: char,
    /// The letters that it fits, and what each becomes.
    plain: &'static str,
    accented: &'static str,
}

/// The signs that code is made of fit only the common letters, so that `x^y` and `2^sin(t)` come out as typed.
const ACCENTS: [Accent; 13] = [
    accent(XK_dead_circumflex, ['^', '^'], "aeiou", "âêîôû"),
    accent(XK_dead_tilde, ['~', '~'], "ano", "ãñõ"),
    accent(XK_dead_grave, ['`', '`'], "aeiouеи", "àèìòùѐѝ"),
    accent(XK_dead_acute, ['\'', '´'], "aeiouyclnrszαεηιουωгк", "áéíóúýćĺńŕśźάέήίόύώѓќ"),
    accent(XK_dead_diaeresis, ['"', '¨'], "aeiouyιυ", "äëïöüÿϊϋ"),
    accent(XK_dead_caron, ['ˇ', 'ˇ'], "cdelnrstz", "čďěľňřšťž"),
    accent(XK_dead_abovering, ['°', '°'], "au", "åů"),
    accent(XK_dead_cedilla, ['¸', '¸'], "cgklnrst", "çģķļņŗşţ"),
    accent(XK_dead_ogonek, ['˛', '˛'], "aeiu", "ąęįų"),
    accent(XK_dead_macron, ['¯', '¯'], "aeiou", "āēīōū"),
    accent(XK_dead_breve, ['˘', '˘'], "agu", "ăğŭ"),
    accent(XK_dead_abovedot, ['˙', '˙'], "cegz", "ċėġż"),
    accent(XK_dead_doubleacute, ['˝', '˝'], "ou", "őű"),
];

const fn accent(symbol: u32, [alone, twice]: [char; 2], plain: &'static str, accented: &'static str) -> Accent {
    Accent { symbol, alone, twice, plain, accented }
}

impl Accent {
    fn of(symbol: u32) -> Option<&'static Self> {
        ACCENTS.iter().find(|accent| accent.symbol == symbol)
    }

    fn on(&self, letter: &str) -> Option<String> {
        let small = letter.to_lowercase();
        let (_, accented) = self.plain.chars().zip(self.accented.chars()).find(|&(it, _)| small.chars().eq([it]))?;
        Some(if small == letter { accented.into() } else { accented.to_uppercase().collect() })
    }
}

/// The dead key that waits for the next key, if any.
#[derive(Default)]
pub(super) struct DeadKey(Option<&'static Accent>);

impl DeadKey {
    pub fn knows(symbol: u32) -> bool {
        Accent::of(symbol).is_some()
    }

    pub fn is_waiting(&self) -> bool {
        self.0.is_some()
    }

    /// Ends the wait, and gives the accent by itself.
    pub fn take(&mut self) -> Option<char> {
        self.0.take().map(|accent| accent.alone)
    }

    /// What a key types, given its symbol and the `text` that it has by itself.
    pub fn typed(&mut self, symbol: u32, text: &str) -> String {
        match (std::mem::replace(&mut self.0, Accent::of(symbol)), self.0) {
            (Some(waiting), Some(_)) if waiting.symbol == symbol => {
                self.0 = None;
                waiting.twice.into()
            }
            (Some(waiting), Some(_)) => waiting.alone.into(),
            (Some(waiting), None) if text == " " => waiting.alone.into(),
            (Some(waiting), None) => waiting.on(text).unwrap_or_else(|| format!("{}{text}", waiting.alone)),
            (None, Some(_)) => String::new(),
            (None, None) => text.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Here `^`, `~`, `´` and `ˇ` are dead keys.
    fn typed(keys: &str) -> String {
        let dead = [('^', XK_dead_circumflex), ('~', XK_dead_tilde), ('´', XK_dead_acute), ('ˇ', XK_dead_caron)];
        let symbol = |key| dead.iter().find(|(sign, _)| *sign == key).map_or(0, |(_, symbol)| *symbol);
        let mut dead_key = DeadKey::default();
        keys.chars().map(|key| dead_key.typed(symbol(key), &key.to_string())).collect()
    }

    #[test]
    fn a_dead_key_accents_a_letter_or_else_is_typed_before_it() {
        for code in ["x^2", "x^y", "2^sin(t)", "x^-1", "x^(1/3)", "a~=b", "x^~y"] {
            assert_eq!(typed(code), code);
        }
        for (keys, wanted) in
            [("f^ete", "fête"), ("^E~n", "Êñ"), ("x^ e", "x^e"), ("x^^e", "x^e"), ("ˇCˇr´α", "Čřά"), ("´t´´", "'t´")]
        {
            assert_eq!(typed(keys), wanted);
        }
        assert!(ACCENTS.iter().all(|accent| accent.plain.chars().count() == accent.accented.chars().count()));
    }
}
