//! The subcommands that run on the server's machine.

mod data;
mod log;
mod running;
mod serve;
mod upkeep;

use std::path::PathBuf;

pub use data::local_token;
pub use running::Running;
pub use serve::{Serve, local_server};

use data::Data;
use serve::Listen;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run the server (the default)
    Serve(Serve),
    /// Exit with 0 if the server on this machine runs and reaches its database
    Health(Listen),
    /// Write the database into one file, while the server runs
    Backup {
        /// The file to make
        file: PathBuf,
        #[command(flatten)]
        data: Data,
    },
    /// Put a backup in place of a stopped server's SQLite file, or into an empty PostgreSQL database
    Restore {
        /// A file that `backup` made
        file: PathBuf,
        #[command(flatten)]
        data: Data,
    },
    /// Copy a stopped server's SQLite file into an empty PostgreSQL database
    MoveToPostgres {
        /// postgres://…
        #[arg(env = "HYPERPROBE_TARGET_URL", hide_env_values = true)]
        url: String,
        #[command(flatten)]
        data: Data,
    },
    /// Replace the admin token in the file beside the database; the old one stops working at once
    ResetAdminToken(Data),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Serve(serve) => serve.run(),
            Self::Health(listen) => upkeep::health(&listen.listen),
            Self::Backup { file, data } => upkeep::backup(&data.location()?, &file),
            Self::Restore { file, data } => upkeep::restore(&file, &data.location()?),
            Self::MoveToPostgres { url, data } => upkeep::move_to_postgres(&data.location()?, &url),
            Self::ResetAdminToken(data) => upkeep::reset_admin_token(&data.location()?),
        }
    }
}
