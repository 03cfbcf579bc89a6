//! The `adit` command line: one file a subcommand.

mod api;
mod bench;
mod builtins;
mod export;
mod golf;
mod list;
mod live;
mod new;
mod options;
mod overwriting;
mod play;
mod render;
mod report;
mod stage;
mod welcome;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A demoscene workbench: write a tunnel in Lua or Rust, play it live, ship it as a video or in 1,024 bytes.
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
    Export(export::Export),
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
    let done = |outcome: anyhow::Result<()>| outcome.map(|()| true);
    let (json, agrees) = match Cli::parse().command {
        None => (false, done(welcome::run())),
        Some(Command::Play(play)) => (false, done(play.run())),
        Some(Command::Live(live)) => (false, done(live.run())),
        Some(Command::Render(render)) => (render.json, done(render.run())),
        Some(Command::Export(export)) => (export.json, export.run()),
        Some(Command::List(list)) => (list.json, done(list.run())),
        Some(Command::New(new)) => (false, done(new.run())),
        Some(Command::Bench(bench)) => (bench.json, done(bench.run())),
        Some(Command::Golf(golf)) => (golf.json, golf.run()),
        Some(Command::Api(api)) => (false, done(api.run())),
        Some(Command::Runner) => adit_engine::internal::serve(builtins::builtins()),
    };
    report::status(agrees, json)
}
