//! The `adit` command line: one file a subcommand.

mod allowance;
mod api;
mod bench;
mod beside;
mod builtins;
mod bundle;
mod estimates;
mod export;
mod golf;
mod kinds;
mod list;
mod live;
mod new;
mod options;
mod overwriting;
mod party;
mod play;
mod render;
mod report;
mod stage;
mod standalone;
mod welcome;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use adit_plugin::Group;
use clap::{Parser, Subcommand};

/// A demoscene workbench: write a tunnel in Lua or Rust, play it live, hand it in as a program, a video or 1,024 bytes.
///
/// With no command, adit plays the light tunnel. With no display either, it writes light-tunnel.gif.
#[derive(Parser)]
#[command(version, override_usage = "adit [COMMAND]\n       adit FILE [OPTIONS]    the same as `adit play FILE`")]
#[command(after_help = "Examples:\n  \
                        adit new mine                              start a script\n  \
                        adit mine.lua                              play it, and reload it when it is saved\n  \
                        adit live mine.lua                         edit it over its picture\n  \
                        adit render mine.lua --to 4 -o mine.gif    write four seconds of it\n  \
                        adit list                                  see the built-in effects")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Play),
    Live(live::Live),
    Party(party::Party),
    Render(render::Render),
    Export(export::Export),
    List(list::List),
    New(new::New),
    Bench(bench::Bench),
    Golf(golf::Golf),
    Api(api::Api),
}

/// With `play` put in before a file or a built-in effect. Any other word is left for clap to match with a command.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    let names_effect = |word: &OsString| {
        let path = Path::new(word);
        let text = word.to_string_lossy();
        let is_command = text.starts_with('-') || text == "help" || Command::has_subcommand(&text);
        let is_built_in = || kinds::entries(Group::Effects).iter().any(|(name, _)| *name == text);
        !is_command && (path.extension().is_some() || path.exists() || is_built_in())
    };
    if arguments.get(1).is_some_and(names_effect) {
        arguments.insert(1, "play".into());
    }
    arguments
}

fn main() -> ExitCode {
    // The process in which one version of an effect runs. Every reload waits for it, so it skips the parser.
    if std::env::args_os().nth(1).is_some_and(|word| word == "runner") {
        adit_stage::serve(&kinds::all().collect::<Vec<_>>(), builtins::builtins());
    }
    let done = |outcome: anyhow::Result<()>| outcome.map(|()| true);
    if let Some(program) = std::env::current_exe().ok().filter(|program| bundle::holds_demo(program)) {
        return report::status(done(standalone::run(&program)), false);
    }
    let (json, agrees) = match Cli::parse_from(arguments()).command {
        None => (false, done(welcome::run())),
        Some(Command::Play(play)) => (false, done(play.run())),
        Some(Command::Live(live)) => (false, done(live.run())),
        Some(Command::Party(party)) => (false, done(party.run())),
        Some(Command::Render(render)) => (render.json, done(render.run())),
        Some(Command::Export(export)) => (export.json, export.run()),
        Some(Command::List(list)) => (list.json, done(list.run())),
        Some(Command::New(new)) => (false, done(new.run())),
        Some(Command::Bench(bench)) => (bench.json, done(bench.run())),
        Some(Command::Golf(golf)) => (golf.json, golf.run()),
        Some(Command::Api(api)) => (false, done(api.run())),
    };
    report::status(agrees, json)
}
