//! The subcommands that run on the server's machine.

mod data;
mod running;
mod serve;

pub use data::local_token;
pub use running::Running;
pub use serve::Serve;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run the server (the default)
    Serve(Serve),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Serve(serve) => serve.run(),
        }
    }
}
