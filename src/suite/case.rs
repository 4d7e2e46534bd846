//! A case: how a program is started, and what must come of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::config::{Rules, Settings};
use crate::text::Blob;

#[derive(Clone)]
pub struct Case {
    pub id: String,
    /// The file that stands for it on a command line.
    pub path: PathBuf,
    /// An index into the suite's groups.
    pub group: Option<usize>,
    /// Its package keeps it from students, though not from whoever has the package.
    pub secret: bool,
    pub rules: Arc<Rules>,
    /// Or why it can't be judged.
    pub files: Result<CaseData<PathBuf>, String>,
}

/// `T` is a file's path, its bytes or its hash.
#[derive(Clone)]
pub struct CaseData<T = Blob> {
    pub invocation: Invocation<T>,
    pub expectation: Expectation<T>,
}

#[derive(Clone)]
pub struct Invocation<T> {
    pub args: Vec<String>,
    pub stdin: Option<T>,
    /// By their names in the program's folder.
    pub files: Vec<(String, T)>,
}

#[derive(Clone)]
pub struct Expectation<T> {
    pub exit_code: i32,
    /// What is judged, each with its answer if that is known. A checker judges the first.
    pub outputs: Vec<(Channel, Option<T>)>,
}

/// Where a program leaves something that is judged.
#[derive(Clone, PartialEq)]
pub enum Channel {
    Stdout,
    File(String),
}

impl Case {
    pub fn answer_path(&self) -> Option<&Path> {
        Some(self.files.as_ref().ok()?.answer()?)
    }
}

impl<T> CaseData<T> {
    /// One input and its answer, on the streams or in the files that `settings` name.
    pub fn pair(settings: &Settings, input: T, answer: Option<T>) -> Self {
        let (stdin, files) = match &settings.input_file {
            Some(name) => (None, vec![(name.clone(), input)]),
            None => (Some(input), Vec::new()),
        };
        let channel = settings
            .output_file
            .clone()
            .map_or(Channel::Stdout, Channel::File);
        Self {
            invocation: Invocation {
                args: Vec::new(),
                stdin,
                files,
            },
            expectation: Expectation {
                exit_code: 0,
                outputs: vec![(channel, answer)],
            },
        }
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
        let Invocation { args, stdin, files } = &self.invocation;
        let Expectation { exit_code, outputs } = &self.expectation;
        let stdin = stdin.as_ref().map(&input).transpose()?;
        let files = files
            .iter()
            .map(|(name, file)| Ok((name.clone(), input(file)?)));
        let outputs = outputs
            .iter()
            .map(|(channel, file)| Ok((channel.clone(), file.as_ref().map(&answer).transpose()?)));
        Ok(CaseData {
            invocation: Invocation {
                args: args.clone(),
                stdin,
                files: files.collect::<Result<_, E>>()?,
            },
            expectation: Expectation {
                exit_code: *exit_code,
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
