//! The small words of shader languages.

use super::Section;

pub(super) const SECTION: Section = Section { title: "Small words", about: "", functions: &[] };
