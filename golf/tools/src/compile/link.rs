//! Puts the runtime, a script and its modules together as one program.

use std::collections::{BTreeMap, BTreeSet};

use adit_formula::internal::{Error as FormulaError, WORDS_SOURCE};
use adit_sdk::defaults;

use super::lower::{Lowering, Side};
use super::missing::{is_new_name, why_missing};
use super::tree::{File, Kind, Node, Origin, Program, VariableId, Variables};
use super::{Fidelity, Options, Surroundings, Target};
use crate::error::{Result, fail};
use crate::lua::parse_plainly;
use crate::source::shown;

/// Of all of a script's files together, in bytes.
const LONGEST: usize = 128 << 10;
const MOST_FILES: usize = 256;
/// The part that the tunnel's code is charged to.
pub(super) const ENGINE: u16 = 1;

/// Each with the part that it is charged to. Without one, its code counts as its caller's.
const RUNTIME: [(&str, Option<&str>); 10] = [
    (include_str!("runtime/lua.lua"), None),
    (include_str!("runtime/random.lua"), Some("(random)")),
    (include_str!("runtime/words.lua"), None),
    (include_str!("runtime/colors.lua"), None),
    (include_str!("runtime/canvas.lua"), Some("(canvas)")),
    (include_str!("runtime/shapes.lua"), Some("(shapes)")),
    (include_str!("runtime/text.lua"), Some("(text)")),
    (include_str!("runtime/inputs.lua"), Some("(input)")),
    (include_str!("runtime/scenes.lua"), Some("(scenes)")),
    (include_str!("runtime/tunnel.lua"), Some("engine")),
];
const MAIN: &str = include_str!("runtime/main.lua");
/// The runtime asks which of these the script has.
const ASKED_FOR: [&str; 8] = ["clip", "transform", "size", "keyp", "polyb", "trib", "tunnel", "random"];

/// What the origins of a program's nodes refer to.
pub(super) struct Sources {
    pub files: Vec<File>,
    pub parts: Vec<String>,
}

pub(super) struct Linker<'a> {
    surroundings: &'a dyn Surroundings,
    pub variables: Variables,
    pub sources: Sources,
    /// The runtime has globals of its own, which a script cannot change.
    pub globals: [BTreeMap<String, VariableId>; 2],
    pub assigned: BTreeSet<VariableId>,
    pub declared_in_runtime: BTreeSet<VariableId>,
    /// All the strings and the names of fields in the script.
    pub words: BTreeSet<String>,
    /// By their files' names. One that is being read has no variable yet.
    modules: BTreeMap<String, Option<VariableId>>,
    /// Modules run before the top-level statement that first names them.
    pub hoisted: Vec<Node>,
}

impl Linker<'_> {
    pub fn global(&mut self, side: Side, name: &str) -> VariableId {
        let (side, name) = match (side, name) {
            (_, "W" | "H") => (Side::Runtime, name),
            (Side::Runtime, "_frame") => (Side::Script, "frame"),
            _ => (side, name),
        };
        *self.globals[side as usize].entry(name.into()).or_insert_with(|| self.variables.add(name))
    }

    pub fn part(&mut self, name: &str) -> u16 {
        let parts = &mut self.sources.parts;
        let place = parts.iter().position(|known| known == name).unwrap_or_else(|| {
            parts.push(name.into());
            parts.len() - 1
        });
        u16::try_from(place).unwrap_or(0)
    }

    /// The statements of a file. With `result`, that variable gets what the file returns.
    fn script(&mut self, file: File, part: &str, result: Option<VariableId>) -> Result<Vec<Node>> {
        let length: usize = self.sources.files.iter().map(|file| file.text.len()).sum();
        if length + file.text.len() > LONGEST || self.sources.files.len() == MOST_FILES {
            return fail(format!("{}: an export is limited to {} KiB in {MOST_FILES} files", file.name, LONGEST >> 10));
        }
        let code = if file.text.starts_with('#') { file.text.replacen("#!", "--", 1) } else { file.text.clone() };
        let parsed = parse_plainly(&code).map_err(|error| shown(&error, &file.text, Some(&file.name)))?;
        let origin = Origin { place: Some((self.sources.files.len() as u16, 0)), part: self.part(part) };
        self.sources.files.push(file);
        let outer = std::mem::take(&mut self.hoisted);
        let statements = Lowering::new(self, Side::Script, origin, &parsed.1).chunk(&parsed.0, result);
        self.hoisted = outer;
        statements
    }

    fn runtime(&mut self, text: &str, part: Option<&str>, result: Option<VariableId>) -> Result<Vec<Node>> {
        let parsed = parse_plainly(text).map_err(|error: FormulaError| shown(&error, text, Some("adit's runtime")))?;
        let origin = Origin { place: None, part: part.map_or(0, |name| self.part(name)) };
        Lowering::new(self, Side::Runtime, origin, &parsed.1).chunk(&parsed.0, result)
    }

    /// The variable that holds a file's result, or why there is none.
    fn module(&mut self, file: File, part: &str) -> Result<std::result::Result<VariableId, String>> {
        if let Some(known) = self.modules.get(&file.name) {
            return Ok(known.ok_or("modules that require each other cannot be exported: pass one to the other".into()));
        }
        let name = file.name.clone();
        let variable = self.variables.add("module");
        self.modules.insert(name.clone(), None);
        let statements = self.script(file, part, Some(variable))?;
        self.hoisted.extend(statements);
        self.modules.insert(name, Some(variable));
        Ok(Ok(variable))
    }

    pub fn require(&mut self, at: Origin, name: &str) -> Result<Node> {
        let path = name.strip_prefix("./").unwrap_or(name).replace(['.', '\\'], "/");
        let found = [".lua", "/init.lua"].iter().find_map(|ending| self.surroundings.file(&format!("{path}{ending}")));
        let Some((name, text)) = found else {
            return Ok(at.refusal(&format!("there is no {path}.lua under the script's folder")));
        };
        Ok(self.module(File { name, text }, "top level")?.map_or_else(|why| at.refusal(&why), |it| at.get(it)))
    }

    /// Links each formula that one of the script's strings names, and gives Lua that finds them by name.
    fn named_formulas(&mut self, noun: &str, function: &str) -> Result<String> {
        let is_plain = |word: &&String| word.chars().all(|it| it.is_ascii_alphanumeric() || "-_ ".contains(it));
        let words = self.words.iter().filter(is_plain).filter(|_| self.uses("tunnel"));
        let mut known = String::new();
        let mut calls = String::new();
        for word in words.cloned().collect::<Vec<_>>() {
            let Some((name, text)) = self.surroundings.formula(&format!("{noun}s"), &word) else { continue };
            let Ok(variable) = self.module(File { name, text }, &word)? else { continue };
            self.globals[Side::Runtime as usize].insert(format!("_formula_{variable}"), variable);
            known += &format!("['{word}'] = true, ");
            calls += &format!("if name == '{word}' then return (_formula_{variable}(j, p, t, a)) end\n");
        }
        Ok(format!(
            "{function} = inline(function(name, j, p, t, a)
               if not ({{ {known} }})[name] then
                 return native.refuse(\"a {noun} here is a native one, or its name is put together from \
                   pieces. Only Lua can be exported: write it in the folder {noun}s, and name it whole\")
               end
               {calls}
             end)\n"
        ))
    }

    fn uses(&self, name: &str) -> bool {
        self.globals[Side::Script as usize].contains_key(name)
    }

    /// What the runtime is told, as Lua.
    fn settings(&self, options: Options) -> String {
        let mentions = |word: &str| self.uses(word) || self.words.contains(word);
        let has_character = |test: fn(char) -> bool| mentions("char") || self.words.iter().any(|it| it.contains(test));
        let uses: String = ASKED_FOR
            .iter()
            .map(|name| format!("{name} = {}, ", self.uses(name) || *name == "random" && mentions(name)))
            .collect();
        let palette: String =
            self.surroundings.palette().iter().map(|&hex| format!("'{}', ", super::colors::of_hex(hex))).collect();
        let switches = [
            ("_IS_DWEET", options.target == Target::Dweet),
            ("_IS_FAITHFUL", options.fidelity == Fidelity::Faithful),
            ("_HAS_TWO_PASSES", options.fidelity == Fidelity::TwoPasses),
            ("_IS_GENEROUS", options.is_generous),
            ("_PRINTS", options.prints),
            ("_HAS_LUA_RANDOM", mentions("randomseed") || options.is_generous && mentions("random")),
            ("_HAS_ALIGNMENTS", self.words.iter().any(|it| matches!(&*it.to_lowercase(), "center" | "right"))),
            ("_HAS_BYTES", has_character(|it| !it.is_ascii())),
            ("_HAS_LINE_ENDS", has_character(|it| it == '\n' || it == '\t')),
        ];
        let numbers = [
            ("layers_a_second", defaults::LAYERS_A_SECOND),
            ("layers", defaults::LAYERS.into()),
            ("sides", defaults::SIDES.into()),
            ("arc", defaults::ARC),
            ("layers_a_shape", defaults::LAYERS_A_SHAPE as f64),
            ("layers_a_switcher", defaults::LAYERS_A_SWITCHER as f64),
            ("background", defaults::BACKGROUND.into()),
            ("color", defaults::COLOR.into()),
            ("opacity", defaults::OPACITY),
            ("gate_color", defaults::GATE_COLOR.into()),
            ("gate_width", defaults::GATE_WIDTH),
            ("light_color", defaults::LIGHT_COLOR.into()),
            ("light_size", defaults::LIGHT_SIZE),
            ("light_glow", defaults::LIGHT_GLOW),
        ];
        let switches: String = switches.iter().map(|(name, value)| format!("{name} = {value}\n")).collect();
        let numbers: String = numbers.iter().map(|(name, value)| format!("{name} = {value}, ")).collect();
        format!("{switches}_USES = {{ {uses} }}\n_SWEETIE = {{ {palette} }}\n_DEFAULT = {{ {numbers} }}\n")
    }

    /// Gives the script's globals their first values, and refuses each use of one that is missing.
    fn declare_globals(&self, statements: &mut [Node]) -> Vec<Node> {
        let at = Origin::default();
        let mut missing = BTreeMap::new();
        let mut declarations = Vec::new();
        for (name, &variable) in &self.globals[Side::Script as usize] {
            let is_assigned = self.assigned.contains(&variable);
            let is_offered = !(name.starts_with('_') || is_assigned && is_new_name(name));
            let offered = self.globals[Side::Runtime as usize].get(name).filter(|_| is_offered);
            declarations.push(at.bind(variable, offered.map_or(at.nil(), |&own| at.get(own))));
            missing.extend(why_missing(name).filter(|_| !is_assigned).map(|why| (variable, why)));
        }
        for statement in statements {
            statement.rewrite(&mut |node| {
                if let Kind::Get(variable) = node.kind
                    && let Some(why) = missing.get(&variable)
                {
                    *node = node.origin.refusal(why);
                }
            });
        }
        declarations
    }
}

pub(super) fn link(script: File, surroundings: &dyn Surroundings, options: Options) -> Result<(Program, Sources)> {
    let mut linker = Linker {
        surroundings,
        variables: Variables::default(),
        sources: Sources { files: Vec::new(), parts: vec!["(libraries)".into(), "engine".into()] },
        globals: Default::default(),
        assigned: BTreeSet::new(),
        declared_in_runtime: BTreeSet::new(),
        words: BTreeSet::new(),
        modules: BTreeMap::new(),
        hoisted: Vec::new(),
    };
    let own = linker.script(script, "top level", None)?;
    let finders = linker.named_formulas("shapeshifter", "_named_shape")?
        + &linker.named_formulas("switcher", "_named_switcher")?;
    let mut own: Vec<Node> = std::mem::take(&mut linker.hoisted).into_iter().chain(own).collect();

    let mut statements = linker.runtime(&linker.settings(options), Some("(palette)"), None)?;
    for (index, (text, part)) in RUNTIME.into_iter().enumerate() {
        statements.extend(linker.runtime(text, part, None)?);
        // The small words need Lua's libraries, and all else may need them.
        if index == 0 {
            let words = linker.global(Side::Runtime, "_words");
            statements.extend(linker.runtime(WORDS_SOURCE, Some("(small words)"), Some(words))?);
        }
    }
    statements.extend(linker.runtime(&finders, Some("engine"), None)?);
    let main = linker.runtime(MAIN, Some("(frames and sound)"), None)?;
    statements.extend(linker.declare_globals(&mut own));
    let root = Origin::default().block(statements.into_iter().chain(own).chain(main));
    Ok((Program { root, variables: linker.variables }, linker.sources))
}
