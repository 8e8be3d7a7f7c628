//! Runs the program on files in a folder of its own.
#![cfg_attr(
    not(target_os = "linux"),
    allow(dead_code, reason = "some tests need Linux")
)]

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_pairsieve");

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names of the files, sorted.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// The program with `arguments`, which are split at spaces, and all its streams piped.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.piped(PROGRAM);
        command.args(arguments.split_whitespace());
        command
    }

    /// A shell script, in which `$PAIRSIEVE` is the program.
    pub fn shell(&self, script: &str) -> Command {
        let mut command = self.piped("sh");
        command.args(["-c", script]).env("PAIRSIEVE", PROGRAM);
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    pub fn run_shell(&self, script: &str) -> Run {
        self.shell(script).output().unwrap().into()
    }

    pub fn run_with_stdin(&self, arguments: &str, input: impl AsRef<[u8]>) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
        std::thread::scope(|scope| {
            // The program may refuse the input before it has read it all.
            scope.spawn(move || stdin.write_all(input).ok());
            child.wait_with_output().unwrap().into()
        })
    }

    /// Starts a shell script, gives it `input`, and leaves it waiting for more.
    pub fn start_shell(&self, script: &str, input: &str) -> Child {
        let mut child = self.shell(script).spawn().unwrap();
        let stdin = child.stdin.as_mut().unwrap();
        stdin.write_all(input.as_bytes()).unwrap();
        child
    }

    fn piped(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }
}

#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        Self {
            status: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }
}

impl Run {
    /// Asserts success with exactly this on standard output.
    #[track_caller]
    pub fn prints(&self, stdout: &str) -> &Self {
        assert_eq!(
            (self.status, &*self.stdout),
            (Some(0), stdout),
            "{}",
            self.stderr
        );
        self
    }

    /// Asserts that standard error holds each of `parts`.
    #[track_caller]
    pub fn says(&self, parts: &[&str]) -> &Self {
        for part in parts {
            assert!(self.stderr.contains(part), "{part:?} is not in {self:#?}");
        }
        self
    }

    /// Asserts status 1, with each of `parts` in the message.
    #[track_caller]
    pub fn fails(&self, parts: &[&str]) {
        assert_eq!(self.status, Some(1), "{self:#?}");
        self.says(&["error: "]).says(parts);
    }

    #[track_caller]
    pub fn has_no_warning(&self) {
        assert!(!self.stderr.contains("warning"), "{}", self.stderr);
    }
}
