//! Which names a table may have in each kind of source.

use adit_formula::internal::Language;

use super::format::Format;
use crate::error::{Result, fail};

const C_KEYWORDS: &str = "alignas alignof asm auto bool break case char const constexpr continue default do double else enum \
                          extern false float for goto if inline int long nullptr register restrict return short signed sizeof \
                          static static_assert struct switch thread_local true typedef typeof typeof_unqual union unsigned \
                          void volatile while";
/// Registers, conditions, instructions, and the directives and operators that most assemblers share.
const Z80_WORDS: &str = "a b c d e f h l i r af bc de hl ix iy sp ixh ixl iyh iyl z nz nc po pe p m \
                         adc add and bit call ccf cp cpd cpdr cpi cpir cpl daa dec di djnz ei ex exx halt im in inc ind indr \
                         ini inir jp jr ld ldd lddr ldi ldir neg nop or otdr otir out outd outi pop push res ret reti retn rl \
                         rla rlc rlca rld rr rra rrc rrca rrd rst sbc scf set sla sll sra srl sub xor \
                         db dw ds defb defw defs defm equ org end if else endif macro endm include incbin \
                         not mod shl shr high low";

pub(super) fn check_name(name: &str, format: Format) -> Result<()> {
    if name.starts_with(|c: char| c.is_ascii_digit())
        || name.is_empty()
        || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    {
        return fail(format!("{name:?} cannot name a table: use letters, digits and _"));
    }
    let language = match format {
        Format::C if is_reserved_in_c(name) => "C",
        Format::Rust if Language::Rust.is_keyword(name) => "Rust",
        Format::Lua if Language::Lua.is_keyword(name) => "Lua",
        Format::Z80 if Z80_WORDS.split(' ').any(|word| word.eq_ignore_ascii_case(name)) => "Z80 assembly",
        _ => return Ok(()),
    };
    fail(format!("{name:?} cannot name a table, since it is a keyword or reserved in {language}; give another --name"))
}

/// The keywords, the compiler's own names such as `_Bool`, and those of `<stdint.h>`, which the table includes.
fn is_reserved_in_c(name: &str) -> bool {
    let starts = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    let ends = |ends: &[&str]| ends.iter().any(|end| name.ends_with(end));
    let limited = ["INT", "UINT", "SIZE_", "PTRDIFF_", "WCHAR_", "WINT_", "SIG_ATOMIC_"];
    C_KEYWORDS.split(' ').any(|keyword| keyword == name)
        || name.starts_with("__")
        || matches!(name.as_bytes(), [b'_', b'A'..=b'Z', b'a'..=b'z', ..])
        || starts(&["int", "uint"]) && ends(&["_t"])
        || starts(&limited) && ends(&["_MIN", "_MAX", "_WIDTH"])
}
