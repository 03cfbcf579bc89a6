//! The `adit` command line: one file a subcommand.

mod api;
mod bench;
mod builtins;
mod golf;
mod list;
mod live;
mod new;
mod options;
mod play;
mod render;
mod report;
mod stage;
mod welcome;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A demoscene workbench: write a tunnel in Lua or Rust, play it live, render it to files.
///
/// With no command, adit plays the light tunnel. With no display either, it writes light-tunnel.gif.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Play),
    Live(live::Live),
    Render(render::Render),
    List(list::List),
    New(new::New),
    Bench(bench::Bench),
    Golf(golf::Golf),
    Api(api::Api),
    /// The process in which one version of an effect runs.
    #[command(hide = true)]
    Runner,
}

fn main() -> ExitCode {
    let (json, outcome) = match Cli::parse().command {
        None => (false, welcome::run()),
        Some(Command::Play(play)) => (false, play.run()),
        Some(Command::Live(live)) => (false, live.run()),
        Some(Command::Render(render)) => (render.json, render.run()),
        Some(Command::List(list)) => (list.json, list.run()),
        Some(Command::New(new)) => (false, new.run()),
        Some(Command::Bench(bench)) => (bench.json, bench.run()),
        Some(Command::Golf(golf)) => {
            let json = golf.json;
            return golf.run().unwrap_or_else(|error| report::trouble(&error, json));
        }
        Some(Command::Api(api)) => (false, api.run()),
        Some(Command::Runner) => adit_engine::internal::serve(builtins::builtins()),
    };
    outcome.map_or_else(|error| report::trouble(&error, json), |()| ExitCode::SUCCESS)
}
