//! Runs the command under test on one pool, never through a shell.

use std::ffi::OsString;
use std::io::{ErrorKind, Read, Seek, SeekFrom, Write};
use std::process::{ExitStatus, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Result, bail};
use regex_lite::{Regex, RegexBuilder};
use tempfile::NamedTempFile;

use crate::cli::exit::Failure;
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

    /// Success is the yes, to find what makes a command pass
    #[arg(long)]
    invert: bool,

    /// A failure is a yes only if its output matches
    #[arg(long, value_parser = pattern, allow_hyphen_values = true, value_name = "REGEX")]
    yes_match: Option<Regex>,

    /// Kill a test after this time, and count it as giving no result
    #[arg(long, value_parser = seconds, value_name = "SECONDS")]
    timeout: Option<Duration>,

    /// Count a test that was killed for its time as a yes, to find what hangs
    #[arg(long, requires = "timeout")]
    timeout_is_yes: bool,

    /// The program and its arguments. The items, or their file, take the place of {} or else come last
    #[arg(last = true, required = true, value_name = "COMMAND")]
    words: Vec<OsString>,

    /// How many runs would have been a yes but for `yes_match`.
    #[arg(skip)]
    unmatched: AtomicUsize,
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

/// As in grep, `^` and `$` stand for the ends of a line.
fn pattern(text: &str) -> Result<Regex, regex_lite::Error> {
    RegexBuilder::new(text).multi_line(true).crlf(true).build()
}

struct Outcome {
    /// None if the time ran out.
    status: Option<ExitStatus>,
    output: std::fs::File,
}

impl Command {
    /// What decides the answers, to tell one run from another. The time limit may change when a run is resumed.
    pub fn identity(&self) -> String {
        let pattern = self.yes_match.as_ref().map(Regex::as_str);
        format!("{:?}", (&self.words, self.pass, self.invert, pattern, self.timeout_is_yes))
    }

    pub fn unmatched(&self) -> usize {
        self.unmatched.load(Relaxed)
    }

    /// If this gives a yes `tries` times running, so does every pool, whatever the items are.
    pub async fn check_without_items(&self, always: &[&str], tries: usize) -> Result<()> {
        let mut outcome = self.execute(always).await?;
        for _ in 1..tries {
            if self.judge(&outcome)? == Some(Answer::Yes) {
                outcome = self.execute(always).await?;
            }
        }
        let what = match self.judge(&outcome)? {
            Some(Answer::Yes) if self.invert => "there is nothing to find: the command passes with no items at all",
            Some(Answer::No | Answer::Failed) if outcome.status.is_some() => return Ok(()),
            _ => "the command is broken: it fails with no items at all",
        };
        bail!(outcome.broken(what)?)
    }

    pub async fn test(&self, items: &[&str]) -> Result<Answer> {
        let outcome = self.execute(items).await?;
        match self.judge(&outcome)? {
            Some(answer) => Ok(answer),
            None => bail!(outcome.broken(&format!("the command could not run on {}", items.join(" + ")))?),
        }
    }

    /// None if the command could not run.
    fn judge(&self, outcome: &Outcome) -> Result<Option<Answer>> {
        let yes = match outcome.status.map(|status| status.code()) {
            None if self.timeout_is_yes => true,
            None | Some(Some(CANNOT_TEST)) => return Ok(Some(Answer::Failed)),
            Some(Some(code)) if CANNOT_RUN.contains(&code) => return Ok(None),
            Some(code) => (code == Some(0)) == self.invert,
        };
        if let Some(pattern) = self.yes_match.as_ref().filter(|_| yes)
            && !pattern.is_match(&outcome.tail(u64::MAX)?)
        {
            self.unmatched.fetch_add(1, Relaxed);
            return Ok(Some(Answer::No));
        }
        Ok(Some(yes.into()))
    }

    async fn execute(&self, items: &[&str]) -> Result<Outcome> {
        let mut list = NamedTempFile::new()?;
        list.write_all(items.iter().flat_map(|&item| [item, "\n"]).collect::<String>().as_bytes())?;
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
        let mut process = Process(command.spawn().map_err(|error| self.cannot_start(&error, items.len()))?);
        let status = tokio::time::timeout(self.timeout.unwrap_or(Duration::MAX), process.0.wait()).await;
        Ok(Outcome { status: status.ok().transpose()?, output })
    }

    fn cannot_start(&self, error: &std::io::Error, items: usize) -> Failure {
        // Windows calls a long command line a long file name.
        let too_long = if cfg!(windows) { ErrorKind::InvalidFilename } else { ErrorKind::ArgumentListTooLong };
        Failure::BrokenCommand(if error.kind() == too_long && self.pass == Pass::Args {
            format!("{items} items are too long a list of arguments for this system; use --pass file or --pass stdin")
        } else {
            format!("cannot start {}: {error}", self.words[0].display())
        })
    }
}

impl Outcome {
    fn tail(&self, bytes: u64) -> Result<String> {
        let (mut output, mut tail) = (&self.output, Vec::new());
        let length = output.metadata()?.len();
        output.seek(SeekFrom::Start(length.saturating_sub(bytes)))?;
        output.take(length.min(bytes)).read_to_end(&mut tail)?;
        Ok(String::from_utf8_lossy(&tail).into())
    }

    fn broken(&self, what: &str) -> Result<Failure> {
        let status = self.status.map_or("out of time".into(), |status| status.to_string());
        Ok(Failure::BrokenCommand(format!("{what} ({status})\n{}", self.tail(TAIL_BYTES)?).trim_end().into()))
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
