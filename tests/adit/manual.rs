//! The manual agrees with the program.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::sound::{tone, wav};
use crate::support::stage::{Stage, eventually};
use crate::support::{ADIT, Folder, channels, drawn, printed};

fn page(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

fn pages() -> impl Iterator<Item = String> {
    let names = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs")).unwrap();
    let names = names.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    names.filter(|name| name.ends_with(".md")).chain(["README.md".into()])
}

/// The files that the manual takes a reader to have.
fn with_props() -> Folder {
    let folder = Folder::new();
    folder.write("mine.lua", block(&page("README.md"), "lua"));
    folder.write("song.wav", wav(44_100, 2, 3.0, |time, _| tone(110.0, time)));
    folder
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
fn every_defined_name_exists_and_every_tunnel_field_checks_its_type() {
    let definitions = page("docs/adit.d.lua");
    let names = definitions.lines().filter_map(|line| line.trim_start_matches("function ").split_once(['(', '=']));
    let names: Vec<&str> = names.map(|(name, _)| name.trim()).filter(|name| !name.starts_with("--")).collect();
    assert!(names.len() > 50);
    let aliases: String = names.iter().map(|name| format!("it = {name} print(it) ")).collect();
    assert!(!printed(&aliases).contains("nil"));

    let class = definitions.split("\n\n").find(|block| block.starts_with("---@class (exact) Tunnel")).unwrap();
    for field in class.lines().filter_map(|line| line.strip_prefix("---@field ")?.split('?').next()) {
        let script = format!("function frame() tunnel {{ {field} = coroutine.running() }} end");
        Folder::with_script(&script).try_render("a.lua").refused(&[&format!("tunnel: {field} must be")]);
    }
}

#[test]
fn every_tunnel_field_changes_the_picture_and_has_the_default_that_the_reference_gives() {
    let changes = "t=0.5 shape=0.5 lights='top' layers=9 sides=9 arc=5 length=5 clip=false background='red' center={0.2,0} \
                   roll=1 color='red' opacity=0.3 blend='over' gate=0.2 gate_color='red' gate_width=0.2 bars=1 \
                   light_color='red' light_size=0.2 light_glow=4";
    let usual = "shape = function(_, p) return 1 + p % 3 end, lights = function(j) return j % 2 end, gate = true";
    let picture = |fields: &str| drawn(&format!("tunnel {{ {fields} }}"));
    let with_usual = picture(usual);

    let reference = page("docs/lua-reference.md");
    let section = reference.split("\n## ").find(|section| section.starts_with("The tunnel")).unwrap();
    let rows: Vec<Vec<&str>> =
        section.lines().filter(|line| line.starts_with("| `")).map(|row| row.split(" | ").collect()).collect();
    assert_eq!(rows.len(), changes.split_whitespace().count());
    for (row, change) in rows.iter().zip(changes.split_whitespace()) {
        let (field, default) = (row[0].trim_matches(['|', ' ', '`']), row[2]);
        assert!(change.starts_with(&format!("{field}=")), "{field}");
        assert_ne!(picture(&format!("{usual}, {change}")), with_usual, "{change}");
        // The others are given in words, such as "pale blue".
        if default.starts_with(|c: char| c == '`' || c.is_ascii_digit()) || ["true", "false"].contains(&default) {
            let others = if usual.contains(&format!("{field} =")) && field != "t" { "" } else { usual };
            let stated = format!("{field} = {}, {others}", default.trim_matches('`'));
            assert_eq!(picture(&stated), picture(others), "{field}");
        }
    }
}

#[test]
fn every_whole_script_in_the_manual_draws() {
    let text: String = pages().filter(|name| !name.ends_with("plugins.md")).map(|name| page(&name)).collect();
    let blocks = text.split("```lua\n").skip(1).filter_map(|rest| rest.split("```").next());
    let scripts: Vec<&str> = blocks.filter(|block| block.contains("function frame")).collect();
    assert!(scripts.len() >= 10);
    for script in scripts {
        let folder = with_props();
        folder.write("a.lua", script);
        assert!(folder.render("a.lua --frame 5").count(|rgb| rgb.iter().any(|&level| level > 60)) > 0, "{script}");
        assert!(!folder.try_render("a.lua").stderr.contains("slowly"), "{script}");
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

fn draws_in_a_window(command: Command, line: &str) {
    let mut stage = Stage::open_with(Folder::new(), command, "us");
    eventually(&format!("a picture from {line}"), || {
        (stage.area(0, 0, stage.size()).count(|rgb| rgb.iter().any(|&level| level > 60)) > 0).then_some(())
    });
    let said = stage.folder.read("stderr");
    assert!(stage.adit.0.try_wait().unwrap().is_none() && !said.contains("error: "), "{line}\n{said}");
}

#[test]
#[ignore = "needs ffmpeg, Xvfb and a shell"]
fn every_command_in_the_manual_works() {
    let path = format!("{}:{}", Path::new(ADIT).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut count = 0;
    for (name, folder) in pages().map(|name| (name, with_props())) {
        let text = page(&name);
        let parts: Vec<&str> = text.split("```").collect();
        for [before, block] in parts.as_chunks().0 {
            let (language, code) = block.split_once('\n').unwrap();
            if let Some((file, _)) = before.rsplit_once("ave this as `").and_then(|(_, rest)| rest.split_once('`')) {
                folder.write(file, code);
            }
            // The plugin page has a test of its own.
            for line in
                code.lines().filter(|line| language == "sh" && line.starts_with("adit ") && !name.contains("plugins"))
            {
                let output = folder.program("sh", "-c").arg(line).env("PATH", &path).output().unwrap();
                let said = String::from_utf8_lossy(&output.stderr);
                if said.contains("cannot open a window") {
                    let mut command = folder.program("sh", "-c");
                    command.arg(format!("exec {line}")).env("PATH", &path);
                    draws_in_a_window(command, line);
                } else {
                    assert!(output.status.success(), "{name}: {line}\n{said}");
                }
                count += 1;
            }
        }
    }
    assert!(count >= 30, "{count}");
}

#[test]
fn every_link_leads_somewhere() {
    for name in pages() {
        for link in
            page(&name).split("](").skip(1).filter_map(|rest| rest.split(')').next()).filter(|it| !it.contains("://"))
        {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { name.clone().into() } else { Path::new(&name).with_file_name(file) };
            let text = fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(target)).expect(link);
            let headings = String::from_utf8_lossy(&text).to_lowercase().replace(' ', "-");
            assert!(heading.is_empty() || headings.contains(&format!("#-{heading}\n")), "{name}: {link}");
        }
    }
}

#[test]
fn the_help_of_every_command_has_an_example() {
    let help = |command: &str| Folder::new().run(&format!("{command} --help")).ok().stdout;
    for parent in ["", "golf"] {
        let listing = help(parent);
        let lines = listing.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
        let names = lines.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
        for command in names.filter(|&name| name != "help").map(|name| format!("{parent} {name}")) {
            assert!(help(&command).contains(&format!("  adit {}", command.trim())), "{command}");
        }
    }
}
