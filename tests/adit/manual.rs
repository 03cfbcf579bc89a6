//! The manual agrees with the program.

use std::fs;
use std::path::Path;

use crate::support::{Folder, channels, printed};

fn page(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

/// A page's first block of code in a language.
fn block<'a>(text: &'a str, language: &str) -> &'a str {
    text.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap()
}

#[test]
fn the_reference_and_the_definitions_are_current() {
    for (command, file) in [("api", "docs/lua-reference.md"), ("api --definitions", "docs/adit.d.lua")] {
        assert!(Folder::new().run(command).ok().stdout == page(file), "run `cargo run -- {command} > {file}`");
    }
}

#[test]
fn every_defined_name_exists_and_every_tunnel_field_has_an_effect() {
    let definitions = page("docs/adit.d.lua");
    let names = definitions.lines().filter_map(|line| line.trim_start_matches("function ").split_once(['(', '=']));
    let names: Vec<&str> = names.map(|(name, _)| name.trim()).filter(|name| !name.starts_with("--")).collect();
    assert!(names.len() > 50);
    assert!(!printed(&format!("print({})", names.join(", "))).contains("nil"));

    let class = definitions.split("\n\n").find(|block| block.starts_with("---@class (exact) Tunnel")).unwrap();
    for field in class.lines().filter_map(|line| line.strip_prefix("---@field ")?.split('?').next()) {
        let script = format!("function frame() tunnel {{ {field} = coroutine.running() }} end");
        Folder::with_script(&script).try_render("a.lua").refused(&[&format!("tunnel: {field} must be")]);
    }
}

#[test]
fn every_whole_script_in_the_manual_draws() {
    let text = page("README.md") + &page("docs/scripts.md") + &page("docs/space.md");
    let blocks = text.split("```lua\n").skip(1).filter_map(|rest| rest.split("```").next());
    let scripts: Vec<&str> = blocks.filter(|block| block.contains("function frame")).collect();
    assert!(scripts.len() >= 3);
    for script in scripts {
        assert!(
            Folder::with_script(script).render("a.lua --frame 5").count(|rgb| rgb.iter().any(|&level| level > 60)) > 0,
            "{script}"
        );
    }
}

#[test]
fn the_plugin_page_can_be_followed() {
    let text = page("docs/plugins.md");
    let folder = Folder::new();
    folder.run("new swirl --plugin").ok();
    folder.write("swirl/src/lib.rs", block(&text, "rust"));
    folder.write("mixed.lua", block(&text, "lua"));
    let alone = folder.render("swirl");
    assert_eq!(folder.render("xor --plugin swirl"), alone);
    let mixed = folder.render("mixed.lua --plugin swirl");
    let is_added_to =
        |(&over, &under): (&u32, &u32)| channels(over).into_iter().zip(channels(under)).all(|(a, b)| a >= b);
    assert!(mixed != alone && mixed.pixels.iter().zip(&alone.pixels).all(is_added_to));
}

/// Runs each `$ adit …` line of a page, and expects stdout to start with the lines under it.
fn follow(text: &str, folder: &Folder) {
    let blocks = text.split("```console\n").skip(1).filter_map(|rest| rest.split("```").next());
    let steps: Vec<_> =
        blocks.flat_map(|block| block.split("$ adit ").filter_map(|step| step.split_once('\n'))).collect();
    assert!(!steps.is_empty());
    for (command, shown) in steps {
        let outcome = folder.run(&command.replace('\'', ""));
        assert!(outcome.stdout.starts_with(shown) && outcome.status != Some(2), "{command}: {outcome:?}");
    }
}

#[test]
fn the_golf_page_can_be_followed() {
    let (text, folder) = (page("docs/golf.md"), Folder::new());
    folder.write("switchers/ceiling.lua", block(&text, "lua"));
    folder.write("pairs.toml", block(&text, "toml"));
    follow(&text, &folder);
}
