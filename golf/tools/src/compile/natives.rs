//! What the runtime has beyond Lua, as the members of `native`.

use std::rc::Rc;

use adit_formula::internal::{Facts as Range, Kinds, Language, Op, Syntax};

use super::facts::{ANY_NUMBER, Facts, Sorts};
use super::tree::{Kind, Node, Origin};

/// What the compiler knows by itself. Each comment names the arguments.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Builtin {
    Type,
    ToString,
    /// A format and its values.
    Format,
    /// A string of UTF-8, which becomes one of characters.
    Readable,
    /// A colour, which becomes a string.
    Css,
    /// Three parts and an alpha.
    Color {
        is_hsl: bool,
    },
    HasAlpha,
    /// Any answer, which becomes a number from 0 to 1. Only arithmetic and `>` may take the result.
    Level {
        is_absolute: bool,
    },
    KeyCode,
    /// Those of `param`.
    Knob,
    /// That of `js`.
    Formula,
    IsFormula,
    /// A list, a number from 0 and a function, which is called with that entry.
    WithEntry,
    /// A list, a place from 0, and a value.
    Insert,
    /// A list and a place from 0.
    Remove,
    /// A number, and two bounds that it is known to keep to.
    Within,
    /// The same, when the bounds are settled.
    Between(f64, f64),
    /// A value that is known to be a string.
    AsText,
    /// One of the API's words, which may be in any case.
    Lowercase,
    /// A text that is drawn. This gives the letters of all such texts.
    Letters,
    /// The shapes of those letters, as 16 hex digits for each.
    Dots,
    /// A test. This is true if the compiler can tell that it holds, and else false.
    Surely,
    /// Whether a frame may leave some of the picture before it in sight.
    ShowsOldPixels,
    Mark(Mark),
    /// A function, which is called with the clock for each frame.
    Frames,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    /// The next drawing hides all that was there.
    Covers,
    Save,
    Restore,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Action {
    Pure,
    /// Its value depends on the page.
    Read,
    Act,
    /// Its numbers need only be right as far as the eye can tell.
    Draw,
    /// Its last argument is called with events.
    Listen,
    /// The same, for the events that ask for sound.
    Sound,
    /// The text is no code, but something to tell the user.
    Remark,
}

/// JavaScript, in which `@1` is the first argument. It must evaluate its arguments in order, and each once.
#[derive(PartialEq)]
pub(super) struct Native {
    pub action: Action,
    pub code: String,
    pub result: Facts,
}

fn result_named(name: &str) -> Option<Facts> {
    Some(match name {
        _ if let Some(sure) = name.strip_suffix('?') => result_named(sure)?.or(&Facts::nil()),
        "nil" => Facts::nil(),
        "number" => Facts::of_range(ANY_NUMBER),
        "float" => Facts::of_range(Range { kinds: Kinds::FLOAT, ..ANY_NUMBER }),
        "integer" => Facts::integers(f64::NEG_INFINITY, f64::INFINITY),
        "boolean" => Facts::of_truth(None),
        "string" => Facts::of_sorts(Sorts::TEXT),
        "object" => Facts::of_sorts(Sorts::OBJECT),
        _ => return None,
    })
}

impl Origin {
    pub fn native(self, action: Action, result: Facts, code: &str, arguments: impl IntoIterator<Item = Node>) -> Node {
        self.node(Kind::Native(Rc::new(Native { action, code: code.into(), result })), arguments)
    }
}

fn take_text(arguments: &mut Vec<Node>) -> Option<String> {
    fn joined(node: &Node) -> Option<String> {
        match &node.kind {
            Kind::Text(text) => Some(text.to_string()),
            Kind::Join => node.children.iter().map(joined).collect(),
            _ => None,
        }
    }
    let text = joined(arguments.first()?)?;
    arguments.remove(0);
    Some(text)
}

fn operator_named(name: &str) -> Option<Op> {
    let is_named = |(_, syntax): &&(Op, Syntax)| matches!(syntax, Syntax::Call(known, _) if *known == name);
    Language::Lua.operators().iter().find(is_named).map(|&(op, _)| op)
}

/// A call of `native.NAME`.
pub(super) fn call(at: Origin, name: &str, mut arguments: Vec<Node>) -> Option<Node> {
    let with_result = [("pure", Action::Pure), ("read", Action::Read), ("act", Action::Act)];
    let without =
        [("draw", Action::Draw), ("listen", Action::Listen), ("sound", Action::Sound), ("remark", Action::Remark)];
    if let Some(&(_, action)) = with_result.iter().chain(&without).find(|(known, _)| *known == name) {
        let has_result = with_result.contains(&(name, action));
        let result = if has_result { result_named(&take_text(&mut arguments)?)? } else { Facts::nil() };
        return Some(at.native(action, result, &take_text(&mut arguments)?, arguments));
    }
    let builtin = match name {
        "operator" => return Some(at.operator(operator_named(&take_text(&mut arguments)?)?, arguments)),
        "refuse" => return Some(at.refusal(&take_text(&mut arguments)?)),
        "is_opaque" => {
            return Some(
                at.builtin(Builtin::Surely, [at.operator(Op::Not, [at.builtin(Builtin::HasAlpha, arguments)])]),
            );
        }
        "mark" => Builtin::Mark(match &*take_text(&mut arguments)? {
            "covers" => Mark::Covers,
            "save" => Mark::Save,
            _ => Mark::Restore,
        }),
        "color" => Builtin::Color { is_hsl: take_text(&mut arguments)? == "hsl" },
        "level" | "unit" => Builtin::Level { is_absolute: name == "level" },
        "type" => Builtin::Type,
        "tostring" => Builtin::ToString,
        "format" => Builtin::Format,
        "readable" => Builtin::Readable,
        "css" => Builtin::Css,
        "has_alpha" => Builtin::HasAlpha,
        "key_code" => Builtin::KeyCode,
        "knob" => Builtin::Knob,
        "formula" => Builtin::Formula,
        "is_formula" => Builtin::IsFormula,
        "with_entry" => Builtin::WithEntry,
        "insert" => Builtin::Insert,
        "remove" => Builtin::Remove,
        "within" => Builtin::Within,
        "as_text" => Builtin::AsText,
        "lowercase" => Builtin::Lowercase,
        "letters" => Builtin::Letters,
        "dots" => Builtin::Dots,
        "surely" => Builtin::Surely,
        "shows_old_pixels" => Builtin::ShowsOldPixels,
        "frames" => Builtin::Frames,
        _ => return None,
    };
    Some(at.builtin(builtin, arguments))
}
