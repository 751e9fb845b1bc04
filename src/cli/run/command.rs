//! Runs the command under test on one pool, never through a shell.

use std::ffi::OsString;
use std::io::{Read, Seek, SeekFrom, Write};
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Result, bail};
use tempfile::NamedTempFile;

use crate::cli::exit::Failure;
use crate::cli::output;
use crate::session::Answer;

const PLACEHOLDER: &str = "{}";
/// As in `git bisect run`.
const CANNOT_TEST: i32 = 125;
/// What a shell exits with when a program is not executable, or not found.
const CANNOT_RUN: [i32; 2] = [126, 127];
/// How much of a broken command's output is shown.
const TAIL_BYTES: u64 = 2000;

#[derive(Debug, clap::Args)]
pub struct Command {
    /// How the command gets the items
    #[arg(long, default_value = "args", value_name = "WAY")]
    pass: Pass,

    /// ITEM works only with NEEDED, and is left out of pools without it; may be repeated
    #[arg(long, num_args = 2, allow_hyphen_values = true, value_names = ["ITEM", "NEEDED"])]
    requires: Vec<String>,

    /// Kill a test after this time, and count it as giving no result
    #[arg(long, value_parser = seconds, value_name = "SECONDS")]
    timeout: Option<Duration>,

    /// Count a test that was killed for its time as a yes, to find what hangs
    #[arg(long, requires = "timeout")]
    timeout_is_yes: bool,

    /// The program and its arguments. The items, or their file, take the place of {} or else come last
    #[arg(last = true, required = true, value_name = "COMMAND")]
    words: Vec<OsString>,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Pass {
    /// One argument each
    Args,
    /// The path of a file with one a line
    File,
    /// One a line on standard input
    Stdin,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("give a number of seconds above 0")
}

struct Outcome {
    /// None if the time ran out.
    status: Option<ExitStatus>,
    output: std::fs::File,
}

impl Command {
    /// What decides the answers, to tell one run from another. The time limit may change when a run is resumed.
    pub fn identity(&self) -> String {
        format!("{:?}", (&self.words, self.pass, &self.requires, self.timeout_is_yes))
    }

    pub fn check_requirements(&self, items: &[&str]) -> Result<()> {
        match self.requires.iter().find(|name| !items.contains(&name.as_str())) {
            Some(name) => bail!(Failure::Usage(format!("--requires: {name:?} is not one of the items"))),
            None => Ok(()),
        }
    }

    /// If this fails, so does every pool, whatever the items are.
    pub async fn check_without_items(&self) -> Result<()> {
        let outcome = self.execute(&[]).await?;
        match outcome.status.and_then(|status| status.code()) {
            Some(0 | CANNOT_TEST) => Ok(()),
            _ => bail!(outcome.broken("the command is broken: it fails with no items at all")?),
        }
    }

    /// A yes if the command fails on `pool`.
    pub async fn test(&self, pool: &[String]) -> Result<Answer> {
        let items = self.usable(pool);
        let outcome = self.execute(&items).await?;
        Ok(match outcome.status.map(|status| status.code()) {
            None if self.timeout_is_yes => Answer::Yes,
            None | Some(Some(CANNOT_TEST)) => Answer::Failed,
            Some(Some(code)) if CANNOT_RUN.contains(&code) => {
                bail!(outcome.broken(&format!("the command could not run on {}", output::pool(pool)))?)
            }
            Some(code) => (code != Some(0)).into(),
        })
    }

    /// Leaving items out, not adding those they need, keeps every edge a valid configuration and within the limits.
    fn usable<'a>(&self, pool: &'a [String]) -> Vec<&'a String> {
        let mut items: Vec<&String> = pool.iter().collect();
        while let Some(unmet) =
            self.requires.chunks(2).find(|pair| items.contains(&&pair[0]) && !items.contains(&&pair[1]))
        {
            items.retain(|&item| *item != unmet[0]);
        }
        items
    }

    async fn execute(&self, items: &[&String]) -> Result<Outcome> {
        let mut list = NamedTempFile::new()?;
        list.write_all(items.iter().flat_map(|item| [item, "\n"]).collect::<String>().as_bytes())?;
        let (passed, input): (Vec<OsString>, Stdio) = match self.pass {
            Pass::Args => (items.iter().map(OsString::from).collect(), Stdio::null()),
            Pass::File => (vec![list.path().into()], Stdio::null()),
            Pass::Stdin => (Vec::new(), list.reopen()?.into()),
        };
        let mut arguments = self.words[1..].to_vec();
        let place = arguments.iter().position(|word| word == PLACEHOLDER);
        arguments.splice(place.map_or(arguments.len()..arguments.len(), |place| place..place + 1), passed);

        // A file, unlike a pipe, does not keep us waiting for a daemon that the command left behind.
        let output = tempfile::tempfile()?;
        let mut command = tokio::process::Command::new(&self.words[0]);
        command.args(arguments).stdin(input).stdout(output.try_clone()?).stderr(output.try_clone()?);
        command.env_remove("HYPERPROBE_TOKEN").env_remove("HYPERPROBE_ADMIN_TOKEN").kill_on_drop(true);
        // In a group of its own the terminal's Ctrl-C does not reach it, which would look like a crash, and so a yes.
        #[cfg(unix)]
        command.process_group(0);
        let cannot_start = |error| Failure::BrokenCommand(format!("cannot start {}: {error}", self.words[0].display()));
        let mut process = Process(command.spawn().map_err(cannot_start)?);
        let status = tokio::time::timeout(self.timeout.unwrap_or(Duration::MAX), process.0.wait()).await;
        Ok(Outcome { status: status.ok().transpose()?, output })
    }
}

impl Outcome {
    fn broken(mut self, what: &str) -> Result<Failure> {
        let mut tail = Vec::new();
        self.output.seek(SeekFrom::Start(self.output.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
        self.output.take(TAIL_BYTES).read_to_end(&mut tail)?;
        let status = self.status.map_or("out of time".into(), |status| status.to_string());
        Ok(Failure::BrokenCommand(format!("{what} ({status})\n{}", String::from_utf8_lossy(&tail)).trim_end().into()))
    }
}

/// Kills a process that is still running when it is dropped, with all that it started.
struct Process(tokio::process::Child);

#[cfg(unix)]
impl Drop for Process {
    fn drop(&mut self) {
        use rustix::process::{Pid, Signal, kill_process_group};
        if let Some(group) = self.0.id().and_then(|id| Pid::from_raw(id.try_into().ok()?)) {
            // It may have ended just now.
            _ = kill_process_group(group, Signal::KILL);
        }
    }
}
