use adit_engine::display::{Button, Input, Key, Press, WindowBuffer};
use adit_engine::effect::{Language, Word, WordPlace};
use adit_engine::geometry::Size;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::nudge::nudged;
use super::{Editor, Marks};
use crate::encoding::decode;

fn editor(text: &str) -> Editor {
    let word =
        |name: &str, place| Word { name: name.into(), signature: name.into(), help: format!("on {name}"), place };
    let words = [
        word("tunnel", WordPlace::Anywhere),
        word("shape", WordPlace::FieldOf("tunnel")),
        word("shade", WordPlace::Anywhere),
        word("lights", WordPlace::FieldOf("tunnel")),
        word("color", WordPlace::FieldOf("tunnel")),
        word("cave", WordPlace::ValueOf("shape")),
        word("spiral", WordPlace::ValueOf("lights")),
    ];
    let mut editor = Editor::new(text.into(), Language::Lua, words.into());
    editor.fit(Size::clamped(640, 360), 0);
    editor
}

fn press(key: Key, ctrl: bool, shift: bool) -> Input {
    Input::Press(Press { key, ctrl, shift, alt: false, is_repeat: false })
}

fn moving(is_down: bool) -> Input {
    let key = if is_down { Key::Down } else { Key::Up };
    Input::Press(Press { key, ctrl: false, shift: false, alt: true, is_repeat: false })
}

/// Besides Enter and Tab, these stand for keys: arrows, ⌫, ⇤ ⇥ for Home and End, and ^ and ⇧ hold Ctrl and Shift for
/// one key. ⤒ and ⤓ are the arrows with Alt.
fn typed(text: &str, keys: &str) -> Editor {
    let (mut editor, mut ctrl, mut shift) = (editor(text), false, false);
    let named = [
        ('\n', Key::Enter),
        ('\t', Key::Tab),
        ('←', Key::Left),
        ('→', Key::Right),
        ('↑', Key::Up),
        ('↓', Key::Down),
        ('⌫', Key::Backspace),
        ('⇤', Key::Home),
        ('⇥', Key::End),
    ];
    let letters = [('a', Key::A), ('d', Key::D), ('f', Key::F), ('y', Key::Y), ('z', Key::Z)];
    for character in keys.chars() {
        let key = named.iter().chain(letters.iter().filter(|_| ctrl)).find(|(name, _)| *name == character);
        match (character, key) {
            ('^', _) => ctrl = true,
            ('⤒' | '⤓', _) => drop(editor.take(moving(character == '⤓'))),
            ('⇧', _) => shift = true,
            ('/', _) if std::mem::take(&mut ctrl) => drop(editor.take(Input::Chord('\x1f'))),
            (_, Some(&(_, key))) => {
                drop(editor.take(press(key, std::mem::take(&mut ctrl), std::mem::take(&mut shift))))
            }
            _ => drop(editor.take(Input::Typed(character))),
        }
    }
    editor
}

#[test]
fn keys_edit_as_they_do_everywhere() {
    for (text, keys, wanted) in [
        ("ab\r\ncd", "↓⌫", "abcd"),
        ("ab\r\ncd\n", "⇥\nx", "ab\r\nx\r\ncd\n"),
        ("é😀b", "→→⌫", "éb"),
        ("one two", "⇥^⌫x", "one x"),
        ("one two", "^⇧→x", "x two"),
        ("long line\n\nlong line", "⇥↓↓!", "long line\n\nlong line!"),
        ("  a", "⇥⇤x", "  xa"),
        ("a\n\nb\nc", "⇧↓⇧↓⇧↓\t", "  a\n\n  b\nc"),
        ("  a\n b", "^a⇧\t", "a\nb"),
        ("  a\n    b", "^a^/", "  -- a\n  --   b"),
        ("  a\n    b", "^a^/^/", "  a\n    b"),
        ("", "one two^z", "one "),
        ("", "one two^z^z^y", "one "),
        ("a B b B", "^fb\n←x", "a B xb B"),
        ("a b B b", "^fB\n←x", "a b xB b"),
        ("", "if a then\n  b\nc\n\nend\nd", "if a then\n  b\n  c\n\nend\nd"),
        ("", "do\n  a\nending = 1", "do\n  a\n  ending = 1"),
        ("", "tu\t { sh\t = 'ca\t'", "tunnel { shape = 'cave'"),
        ("", "x=1tu\t", "x=1tunnel"),
        ("", "sh\t tu\n", "shade tu\n"),
        ("", "local speed = sp\t", "local speed = speed"),
        ("", "tunnel { lights='\t', shape = { 'a', '\t", "tunnel { lights='spiral', shape = { 'a', 'cave"),
        ("tunnel { color = '' }", "⇥←←←\t", "tunnel { color = '' }"),
        ("s = 'cave'", "⇥←←←\t\t\t", "s = 'cave'"),
        (
            "",
            "function f()\nif a then\nb\nelse\nc\nend\nend\nd",
            "function f()\n  if a then\n    b\n  else\n    c\n  end\nend\nd",
        ),
        ("", "for i = 1, 2 do\n  t = {\n    1,\n  }\nend", "for i = 1, 2 do\n  t = {\n    1,\n  }\nend"),
        ("", "do\n\tdo\n\t\ta", "do\n  do\n    a"),
        ("", "if a then b end -- do\nx = 'do'\ny", "if a then b end -- do\nx = 'do'\ny"),
        ("a\r\nb", "^d^dx", "a\r\na\r\nxa\r\nb"),
        ("a\nbb\nc", "→⤓⤓⤓x", "bb\nc\nax"),
        ("a\nb\nc\n", "↓⇧↓⇧↓⤒⤒", "b\nc\na\n"),
        ("a b A a", "^fa\txa\n\n", "xa b xa a"),
        ("a b A a", "^fa\txa^\n!", "xa b xa xa!"),
        ("a b a", "^fa\t^\n^z", "a b a"),
        ("0x10ff30", "→→→→^↑^⇧↓→→^↑", "0x10f531"),
        ("0x0000ff", "⇥^↑⇤^↑", "0x0100ff"),
        ("'#F80'", "→^↓→→^↑^↑", "'#EA0'"),
        ("x = 0.9", "⇥^↑^↑", "x = 1.1"),
        ("x = 0.1", "⇥^↓^↓", "x = -0.1"),
        ("x-1", "⇥^↓^↓^↓", "x- -2"),
        ("f(-1)", "→→^↑^↑^⇧↑", "f(11)"),
        ("x1 = y", "→→^↑", "x1 = y"),
        ("1 + 5", "⇥^↑^↑^z", "1 + 5"),
    ] {
        assert_eq!(typed(text, keys).text(), wanted, "{text:?} with {keys:?}");
    }
}

#[test]
fn a_nudge_keeps_a_number_s_spelling() {
    for (number, steps, wanted) in [
        (".9", 1, "1.0"),
        (".5", 1, ".6"),
        ("0.10", -11, "-0.01"),
        ("3e4", 1, "4e4"),
        ("0x00ff", 1, "0x0100"),
        ("1.", 1, "2."),
        ("-1", 1, "0"),
    ] {
        assert_eq!(nudged(number, steps).as_deref(), Some(wanted));
    }
    assert_eq!(nudged(&"9".repeat(60), 1), None);
}

#[test]
fn help_follows_the_cursor() {
    for (keys, wanted) in
        [("tunnel { t = f(1", Some("on tunnel")), ("tunnel { shape", Some("on shape")), ("tunnel {} x", None)]
    {
        assert_eq!(typed("", keys).topic().map(|word| word.help.as_str()), wanted);
    }
}

#[test]
fn a_bracket_finds_its_partner_outside_strings() {
    let text = "f(a[1], ')', (b)) (";
    let found = [1, 2, 5, 10, 16, 17, 19].map(|place| {
        let mut editor = typed(text, &"→".repeat(place));
        editor.refresh();
        editor.matching_brackets()
    });
    assert_eq!(found, [Some([1, 16]), Some([1, 16]), Some([5, 3]), None, Some([15, 13]), Some([16, 1]), None]);
}

#[test]
fn every_encoding_comes_back_as_it_was() {
    let text = "\u{feff}é\r\n😀\n";
    let wide = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<u8>>();
    for bytes in [text.into(), text[3..].into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
        let (decoded, form) = decode(&bytes);
        assert!(decoded == text[3..] && !form.is_damaged && form.encode(&decoded) == bytes);
    }
    for damaged in [&b"caf\xe9"[..], b"a\0b\0", b"\xff\xfea"] {
        assert!(decode(damaged).1.is_damaged);
    }
}

fn any_input() -> impl Strategy<Value = Input> {
    use Key::*;
    let keys = vec![
        Enter, Enter, Tab, Backspace, Delete, Left, Right, Up, Down, Home, End, PageUp, PageDown, Space, A, D, F, G, Y,
        Z,
    ];
    let place = || [-20.0..300.0, -20.0..200.0];
    prop_oneof![
        6 => select("  end}{(-1.0\"[é😀tu".chars().collect::<Vec<_>>()).prop_map(Input::Typed),
        6 => (select(keys), any::<bool>(), any::<bool>()).prop_map(|(key, ctrl, shift)| press(key, ctrl, shift)),
        1 => select(vec!['+', '-', '\x1f']).prop_map(Input::Chord),
        1 => (place(), any::<bool>()).prop_map(|(at, shift)| Input::Click { button: Button::Left, at, shift }),
        1 => place().prop_map(Input::Drag),
        1 => any::<bool>().prop_map(moving),
        1 => (-3..3i32, any::<bool>()).prop_map(|(steps, ctrl)| Input::Wheel { steps: steps.into(), ctrl, shift: false }),
    ]
}

const ANY_TEXT: &str = "([ \t\r\n\u{a0}\u{2003}aé😀\"'=.1\\[\\]\\\\-]|end|\r\n|--){0,60}";

proptest! {
    #![proptest_config(Config { cases: 1500, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_input_can_be_drawn_undone_and_redone(
        text in ANY_TEXT, other in ANY_TEXT, inputs in vec(any_input(), 0..60), width in 1..200usize, height in 1..120usize,
    ) {
        let (mut editor, size) = (editor(&text), Size::clamped(width, height));
        let pixels = &mut vec![0; size.pixel_count()];
        for (index, input) in inputs.into_iter().enumerate() {
            editor.take(input);
            if index == 30 {
                editor.set_text(&other);
                prop_assert_eq!(editor.text(), &other);
            }
            let mut mirror = Editor::new(String::new(), Language::Lua, Vec::new());
            mirror.mirror(editor.text(), Language::Lua, Some(editor.caret()));
            prop_assert_eq!(mirror.cursor(), editor.cursor());
            if index % 3 == 0 {
                editor.hint();
                editor.draw(&mut WindowBuffer { pixels, size }, &Marks { error_line: Some(1), has_keyboard: true, margin: 0, foot: 9 });
            }
        }
        (0..200).for_each(|_| editor.buffer.redo());
        let last = editor.text().to_owned();
        (0..200).for_each(|_| editor.buffer.undo());
        prop_assert_eq!(editor.text(), text);
        (0..200).for_each(|_| editor.buffer.redo());
        prop_assert_eq!(editor.text(), last);
    }
}
