//! The command line, through the real binary.

#[path = "../common/mod.rs"]
mod common;

mod hints;
#[cfg(unix)]
mod run;
mod sessions;
mod simulate;

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

struct Finished {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

fn finish(command: &mut Command, input: &str) -> Finished {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
    Finished { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

impl Finished {
    #[track_caller]
    fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    #[track_caller]
    fn fails(self, code: i32, cause: &str) {
        assert!(self.code == Some(code) && self.stderr.contains(cause), "{:?}: {}", self.code, self.stderr);
    }
}
