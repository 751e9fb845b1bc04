//! The subcommands.

pub mod server;

use clap::Parser;

#[derive(Parser)]
#[command(version, about, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<server::Command>,
    #[command(flatten)]
    serve: server::Serve,
}

pub fn run() -> anyhow::Result<()> {
    let cli = Cli::parse();
    cli.command.unwrap_or(server::Command::Serve(cli.serve)).run()
}
