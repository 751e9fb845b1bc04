//! The subcommands. All but those in [`server`] are clients of the HTTP API.

mod answer;
mod client;
mod demo;
mod exit;
mod files;
mod hints;
mod lab;
mod output;
mod remote;
mod run;
pub mod server;
mod sessions;
mod settings;
mod signal;
mod simulate;
mod state;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

#[derive(Parser)]
#[command(version, about, args_conflicts_with_subcommands = true, after_help = exit::HELP)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: server::Serve,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Watch a simulated study fill in on the dashboard
    Demo(demo::Demo),
    /// Start a session from a reagent list
    Create(sessions::Create),
    /// List the sessions, newest first
    List(sessions::List),
    /// Show a session's progress and open queries
    Status(sessions::Status),
    /// Answer queries at a prompt, or one by its id
    Answer(answer::Answer),
    /// Download a round's worklist for a robot or the bench
    Worklist(files::Worklist),
    /// Record a round's results from a reader export or a filled-in worklist
    Upload(files::Upload),
    /// Take a round's last upload back
    Undo(files::Undo),
    /// Show or export the edges found so far
    Result(sessions::Outcome),
    /// Change a session's settings
    Change(sessions::Change),
    /// Save a whole session as one JSON file
    Export(files::Export),
    /// Load a session that was exported
    Import(files::Import),
    /// Find the combinations of items that make a command fail
    Run(run::Run),
    /// Play a lab whose hypergraph is known, and report the cost
    Simulate(simulate::Simulate),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    #[command(flatten)]
    Server(Box<server::Command>),
}

pub fn run() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match cli.command {
        None => server::Command::Serve(cli.serve).run(),
        Some(Command::Server(command)) => command.run(),
        Some(Command::Demo(command)) => command.run(),
        Some(Command::Create(command)) => command.run(),
        Some(Command::List(command)) => command.run(),
        Some(Command::Status(command)) => command.run(),
        Some(Command::Answer(command)) => command.run(),
        Some(Command::Worklist(command)) => command.run(),
        Some(Command::Upload(command)) => command.run(),
        Some(Command::Undo(command)) => command.run(),
        Some(Command::Result(command)) => command.run(),
        Some(Command::Change(command)) => command.run(),
        Some(Command::Export(command)) => command.run(),
        Some(Command::Import(command)) => command.run(),
        Some(Command::Run(command)) => command.run(),
        Some(Command::Simulate(command)) => command.run(),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
            output::write(&script)
        }
    };
    outcome.map_or_else(report, |()| ExitCode::SUCCESS)
}

fn report(error: anyhow::Error) -> ExitCode {
    output::note(&format!("error: {error:#}"));
    exit::code(&error)
}
