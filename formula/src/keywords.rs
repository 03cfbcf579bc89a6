//! The words that each language keeps for itself.

use crate::operator::Language;

const JS: &str = "break case catch class const continue debugger default delete do else enum export extends false finally for \
                  function if import in instanceof let new null return super switch this throw true try typeof var void \
                  while with";
const LUA: &str = "and break do else elseif end false for function goto if in local nil not or repeat return then true until \
                   while";
const RUST: &str = "_ Self abstract as async await become box break const continue crate do dyn else enum extern false final \
                    fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct \
                    super trait true try type typeof unsafe unsized use virtual where while yield";

impl Language {
    pub fn is_keyword(self, word: &str) -> bool {
        let keywords = match self {
            Self::Js => JS,
            Self::Lua => LUA,
            Self::Rust => RUST,
        };
        keywords.split(' ').any(|keyword| keyword == word)
    }
}
