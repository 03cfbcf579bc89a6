//! OSC's address patterns: `?`, `*`, `[a-z]`, `[!a-z]`, `{one,other}`, and `//` for any number of parts.

const LONGEST: usize = 1024;

enum Token {
    Literal(char),
    AnyCharacter,
    AnyRun,
    AnyParts,
    Class { is_negated: bool, members: Vec<char> },
    Choice(Vec<Vec<char>>),
}

pub(crate) struct Pattern(Vec<Token>);

impl Pattern {
    pub fn is_one(address: &str) -> bool {
        address.contains(['?', '*', '[', '{']) || address.contains("//")
    }

    pub fn parse(pattern: &str) -> Result<Self, String> {
        if pattern.len() > LONGEST {
            return Err(format!("a pattern is limited to {LONGEST} bytes"));
        }
        let mut tokens = Vec::new();
        let mut rest = pattern;
        while let Some(first) = rest.chars().next() {
            rest = &rest[first.len_utf8()..];
            let starts_with_slash = rest.starts_with('/');
            let mut up_to = |closing: char| {
                let (inside, after) =
                    rest.split_once(closing).ok_or_else(|| format!("{pattern} lacks a '{closing}'"))?;
                rest = after;
                Ok::<_, String>(inside)
            };
            tokens.push(match first {
                '?' => Token::AnyCharacter,
                '*' => Token::AnyRun,
                '/' if starts_with_slash => Token::AnyParts,
                '[' => {
                    let inside = up_to(']')?;
                    let members = inside.strip_prefix('!').unwrap_or(inside).chars().collect();
                    Token::Class { is_negated: inside.starts_with('!'), members }
                }
                '{' => Token::Choice(up_to('}')?.split(',').map(|choice| choice.chars().collect()).collect()),
                other => Token::Literal(other),
            });
        }
        Ok(Self(tokens))
    }

    /// It follows all ways through the address at once, so no pattern takes long.
    pub fn matches(&self, address: &str) -> bool {
        let address: Vec<char> = address.chars().collect();
        let mut places = vec![0];
        for token in &self.0 {
            places = token.ends(&address, &places);
            if places.is_empty() {
                return false;
            }
        }
        places.contains(&address.len())
    }
}

impl Token {
    /// Where it can end, if it starts at one of these places. Both are in rising order.
    fn ends(&self, address: &[char], starts: &[usize]) -> Vec<usize> {
        let is_start = |place: usize| starts.binary_search(&place).is_ok();
        let after_one = |fits: &dyn Fn(char) -> bool| {
            starts
                .iter()
                .filter(|&&start| address.get(start).is_some_and(|&it| fits(it)))
                .map(|start| start + 1)
                .collect()
        };
        let places = starts[0]..=address.len();
        match self {
            Self::Literal(wanted) => after_one(&|it| it == *wanted),
            Self::AnyCharacter => after_one(&|it| it != '/'),
            Self::Class { is_negated, members } => {
                after_one(&|it| it != '/' && is_in_class(it, members) != *is_negated)
            }
            Self::AnyRun => {
                let mut is_running = false;
                let can_end = |&place: &usize| {
                    is_running = is_start(place) || is_running && address[place - 1] != '/';
                    is_running
                };
                places.filter(can_end).collect()
            }
            Self::AnyParts => {
                places.skip_while(|&place| !is_start(place) || address.get(place) != Some(&'/')).collect()
            }
            Self::Choice(choices) => {
                let ends_at = |place: usize, choice: &[char]| {
                    address[..place].ends_with(choice) && is_start(place - choice.len())
                };
                places.filter(|&place| choices.iter().any(|choice| ends_at(place, choice))).collect()
            }
        }
    }
}

fn is_in_class(character: char, mut members: &[char]) -> bool {
    loop {
        let (range, rest) = match members {
            [] => return false,
            [first, '-', last, rest @ ..] => (*first.min(last)..=*first.max(last), rest),
            [only, rest @ ..] => (*only..=*only, rest),
        };
        if range.contains(&character) {
            return true;
        }
        members = rest;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_match_as_the_specification_says() {
        const ADDRESSES: [&str; 7] = ["/red", "/reed", "/re", "/blue", "/é-", "/unit/red", "/a/b/red"];
        for (pattern, matched) in [
            ("/*", "/red /reed /re /blue /é-"),
            ("/re*", "/red /reed /re"),
            ("/*e*d", "/red /reed"),
            ("/*/red", "/unit/red"),
            ("/??", "/re /é-"),
            ("/unit?red", ""),
            ("/r[a-e]d", "/red"),
            ("/[!q-s]*", "/blue /é-"),
            ("/?[x-]", "/é-"),
            ("/{re,ree,blu}{d,e}", "/red /reed /blue"),
            ("/re{,d}", "/red /re"),
            ("//red", "/red /unit/red /a/b/red"),
            ("/a//red", "/a/b/red"),
            ("/r//red", ""),
        ] {
            let parsed = Pattern::parse(pattern).unwrap();
            let found: Vec<&str> = ADDRESSES.into_iter().filter(|address| parsed.matches(address)).collect();
            assert_eq!(found.join(" "), matched, "{pattern}");
        }
        assert!(!Pattern::parse(&format!("/{}b", "*a".repeat(100))).unwrap().matches(&format!("/{}", "a".repeat(128))));
        for bad in ["/[a", "/{a,b", &"*".repeat(LONGEST + 1)] {
            assert!(Pattern::parse(bad).is_err());
        }
    }
}
