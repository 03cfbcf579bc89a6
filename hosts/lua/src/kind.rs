//! Scripts as a kind of effect.

use adit_engine::effect::{Kind, Language, SizeUnit, SourceFormat};
use adit_engine::files::has_ending;

use crate::{manual, script};

pub static SCRIPT: Kind = Kind {
    name: "script",
    description: "a .lua script",
    recognises: |file| has_ending(file.path, "lua"),
    needs_flag: false,
    has_knobs: true,
    opens_files: true,
    load: script::load,
    source: Some(SourceFormat {
        ending: "lua",
        language: Language::Lua,
        template: include_str!("template.lua"),
        words: manual::words,
        unit: SizeUnit::Bytes,
        counted: |text| text,
        usual_limit: None,
        summary: |text| text.lines().next().unwrap_or_default().trim_start_matches("-- ").into(),
    }),
};
