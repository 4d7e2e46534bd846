//! A case: how a program is started, and what must come of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::generation::{Generation, ValidatorArgs};
use crate::config::{Rules, Settings};
use crate::model::Points;
use crate::text::Blob;

/// In a command's script: the path of the program's folder.
pub const FOLDER: &str = "{folder}";
/// In the program's folder: the file, or the folder of files, of [`Channel::TestReport`].
pub const TEST_REPORT: &str = "harness-junit.xml";

#[derive(Clone)]
pub struct Case {
    pub id: String,
    /// The file that stands for it on a command line.
    pub path: PathBuf,
    /// An index into the suite's groups.
    pub group: Option<usize>,
    pub about: About,
    pub rules: Arc<Rules>,
    /// Or why it can't be judged.
    pub files: Result<CaseData<Content>, String>,
    /// Its place in a job that judges several cases at once.
    pub part: Option<Part>,
}

/// What has no bearing on a case's verdict.
#[derive(Clone, Default)]
pub struct About {
    pub title: Option<String>,
    pub points: Option<Points>,
    pub secrecy: Secrecy,
    pub validator_args: ValidatorArgs,
    /// Where its input lies, once a generator has made it.
    pub generated: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Secrecy {
    #[default]
    Public,
    /// Its package keeps it from students, though not from whoever has the package.
    Secret,
    Hidden,
}

#[derive(Clone, PartialEq)]
pub enum Part {
    /// An index into the suite's steps, which run in order in one folder.
    Step(usize),
    /// By its id in the report of the suite's unit tests.
    UnitTest(String),
}

#[derive(Clone)]
pub enum Content {
    /// It is cleaned as it is read.
    File(PathBuf),
    Raw(PathBuf),
    Text(Blob),
    /// An input that is yet to be made.
    Generated(Arc<Generation>),
    /// An answer that the reference is yet to give.
    Solved,
}

/// `T` is a file's [`Content`] or its bytes.
#[derive(Clone)]
pub struct CaseData<T = Blob> {
    pub invocation: Invocation<T>,
    pub expectation: Expectation<T>,
}

#[derive(Clone)]
pub struct Invocation<T> {
    pub args: Vec<String>,
    /// Runs in place of the program.
    pub command: Option<Arc<Command>>,
    pub stdin: Option<T>,
    /// By their names in the program's folder.
    pub files: Vec<(String, T)>,
    /// The suite's other files, likewise.
    pub shared: Vec<(String, T)>,
}

#[derive(Clone, Default, serde::Serialize)]
pub struct Command {
    /// As the teacher wrote it.
    pub text: String,
    /// What the shell is given.
    pub script: String,
    pub setup: Option<Setup>,
    /// The empty folders that it counts on.
    pub folders: Vec<String>,
}

#[derive(Clone, serde::Serialize)]
pub struct Setup {
    pub script: String,
    pub must_pass: bool,
    /// The files that it writes, which are these outputs' answers.
    pub answers: Vec<(Channel, String)>,
}

#[derive(Clone)]
pub struct Expectation<T> {
    pub exit: Exit,
    /// What is judged, each with its answer if that is known. A checker judges the first.
    pub outputs: Vec<(Channel, Option<T>)>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Exit {
    /// Any code but 0 is a crash.
    #[default]
    Unstated,
    Code(i32),
    Any,
}

/// Where a program leaves something that is judged.
#[derive(Clone, PartialEq, serde::Serialize)]
pub enum Channel {
    Stdout,
    Stderr,
    File(String),
    /// JUnit XML, which needs no answer. The case is worth so many whole points, shared among its tests.
    TestReport(u32),
}

impl Content {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) | Self::Raw(path) => Some(path),
            Self::Text(_) | Self::Generated(_) | Self::Solved => None,
        }
    }
}

impl From<&str> for Content {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl Command {
    pub fn new(text: &str) -> Self {
        Self {
            text: text.trim().into(),
            script: text.into(),
            ..Self::default()
        }
    }

    /// For a command that writes JUnit XML at `{junit}`. All that it prints goes to stderr.
    pub fn reporting(self) -> Self {
        let script = format!("exec >&2; rm -rf {{junit}}\n{}", self.script);
        Self {
            script: script.replace("{junit}", &format!("{FOLDER}/{TEST_REPORT}")),
            ..self
        }
    }
}

impl Case {
    /// A case that stands for a fault.
    pub fn faulty(id: String, path: PathBuf, rules: Arc<Rules>, fault: String) -> Self {
        Self {
            id,
            path,
            group: None,
            about: About::default(),
            rules,
            files: Err(fault),
            part: None,
        }
    }

    /// Whether the jury's programs must make its input or its answer.
    pub fn is_unmade(&self) -> bool {
        let is_unmade =
            |content: &Content| matches!(content, Content::Generated(_) | Content::Solved);
        self.files
            .as_ref()
            .is_ok_and(|data| data.inputs().chain(data.answers()).any(is_unmade))
    }

    /// Of its input, without reading it. One that lies in no file counts as empty.
    pub fn size(&self) -> u64 {
        let paths = self
            .files
            .iter()
            .flat_map(CaseData::inputs)
            .filter_map(Content::path);
        paths.flat_map(Path::metadata).map(|file| file.len()).sum()
    }

    pub fn answer_path(&self) -> Option<&Path> {
        self.files.as_ref().ok()?.answer()?.path()
    }

    pub fn command(&self) -> Option<&Command> {
        self.files.as_ref().ok()?.invocation.command.as_deref()
    }
}

impl<T> Default for CaseData<T> {
    fn default() -> Self {
        Self {
            invocation: Invocation {
                args: Vec::new(),
                command: None,
                stdin: None,
                files: Vec::new(),
                shared: Vec::new(),
            },
            expectation: Expectation {
                exit: Exit::Unstated,
                outputs: Vec::new(),
            },
        }
    }
}

impl<T> CaseData<T> {
    /// One input and its answer, on the streams or in the files that `settings` name.
    pub fn pair(settings: &Settings, input: T, answer: Option<T>) -> Self {
        let mut data = Self::default();
        data.invocation.stdin = Some(input);
        data.expectation.outputs.push((Channel::Stdout, answer));
        data.redirected(settings)
    }

    /// With the files that `settings` name in place of stdin and stdout.
    pub fn redirected(mut self, settings: &Settings) -> Self {
        if let Some(name) = settings.input_file()
            && let Some(input) = self.invocation.stdin.take()
        {
            self.invocation.files.insert(0, (name.clone(), input));
        }
        if let (Some(name), Some((channel @ Channel::Stdout, _))) =
            (&settings.output_file, self.expectation.outputs.first_mut())
        {
            *channel = Channel::File(name.clone());
        }
        self
    }

    pub fn is_pair(&self, settings: &Settings) -> bool {
        let Invocation {
            args,
            command,
            files,
            ..
        } = &self.invocation;
        let channel = settings
            .output_file
            .clone()
            .map_or(Channel::Stdout, Channel::File);
        args.is_empty()
            && command.is_none()
            && files.len() == usize::from(settings.input_file().is_some())
            && self.expectation.exit == Exit::Unstated
            && matches!(&self.expectation.outputs[..], [(only, _)] if *only == channel)
    }

    pub fn inputs(&self) -> impl Iterator<Item = &T> {
        self.invocation
            .stdin
            .iter()
            .chain(self.invocation.files.iter().map(|(_, file)| file))
    }

    pub fn answers(&self) -> impl Iterator<Item = &T> {
        self.expectation
            .outputs
            .iter()
            .filter_map(|(_, answer)| answer.as_ref())
    }

    pub fn answer(&self) -> Option<&T> {
        self.expectation.outputs.first()?.1.as_ref()
    }

    pub fn try_map<U, E>(
        &self,
        input: impl Fn(&T) -> Result<U, E>,
        answer: impl Fn(&T) -> Result<U, E>,
    ) -> Result<CaseData<U>, E> {
        let Invocation {
            args,
            command,
            stdin,
            files,
            shared,
        } = &self.invocation;
        let Expectation { exit, outputs } = &self.expectation;
        let named = |files: &[(String, T)]| -> Result<Vec<_>, E> {
            files
                .iter()
                .map(|(name, file)| Ok((name.clone(), input(file)?)))
                .collect()
        };
        let outputs = outputs
            .iter()
            .map(|(channel, file)| Ok((channel.clone(), file.as_ref().map(&answer).transpose()?)));
        Ok(CaseData {
            invocation: Invocation {
                args: args.clone(),
                command: command.clone(),
                stdin: stdin.as_ref().map(&input).transpose()?,
                files: named(files)?,
                shared: named(shared)?,
            },
            expectation: Expectation {
                exit: *exit,
                outputs: outputs.collect::<Result<_, E>>()?,
            },
        })
    }
}

impl CaseData {
    /// What a checker and an engine take for the input.
    pub fn input(&self) -> Blob {
        self.inputs().next().cloned().unwrap_or_default()
    }
}
