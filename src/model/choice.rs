//! A record of something that was chosen before judging, and of why.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One choice, as the report stores it and `--debug` prints it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub topic: Topic,
    /// A printable path or name.
    pub chosen: String,
    pub reason: Reason,
}

/// The question that a choice answers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    Problem,
    Cases,
    Solver,
    Generator,
    Reference,
    Comparison,
    /// The file that the program starts in.
    Entry,
    /// Another file of the program.
    Source,
    /// A file that is not compiled with the program.
    LeftOut,
    InputFile,
    OutputFile,
}

/// The evidence for a choice.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    CommandLine,
    Settings,
    Override,
    Format,
    Default,
    Found,
    OnlyCandidate,
    ProblemName,
    NoSource,
    Assignment,
    Provided,
    Driver,
    Linked,
    Unused,
    CargoPackage,
    Opened,
    Redirected,
    MarksDriver,
    TeachersPart,
    LinkedFolder,
    HelperName,
}

impl Choice {
    /// Whether it leaves out a file that a student might count on.
    pub fn is_for_student(&self) -> bool {
        self.reason == Reason::TeachersPart
    }

    pub fn new(topic: Topic, chosen: impl Into<String>, reason: Reason) -> Self {
        Self {
            topic,
            chosen: chosen.into(),
            reason,
        }
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let topic = match self.topic {
            Topic::Problem => "problem",
            Topic::Generator => "generator",
            Topic::Reference => "reference",
            Topic::Cases => "cases",
            Topic::Solver => "solver",
            Topic::Comparison => "comparison",
            Topic::Entry => "entry file",
            Topic::Source => "source",
            Topic::LeftOut => "left out",
            Topic::InputFile => "input file",
            Topic::OutputFile => "output file",
        };
        let reason = match self.reason {
            Reason::CommandLine => "the command line says so",
            Reason::Settings => "harness.toml says so",
            Reason::Override => "the overrides file says so",
            Reason::Format => "the format's own file says so",
            Reason::Default => "it is the default",
            Reason::Found => "there is no cases folder, and this folder has them",
            Reason::OnlyCandidate => "it is the only candidate",
            Reason::ProblemName => "it has the problem's name",
            Reason::NoSource => "there is no source file to judge",
            Reason::Assignment => "the assignment names no solver",
            Reason::Provided => "it is the teacher's driver",
            Reason::Driver => "it uses the named file, which is not a program by itself",
            Reason::Linked => "it alone defines a name that the program lacks",
            Reason::Unused => "the program does not use it, and does not compile with it",
            Reason::CargoPackage => "the source does not compile without its package",
            Reason::Opened => "the source opens it",
            Reason::Redirected => "the source sends stdout to it",
            Reason::MarksDriver => "the driver prints marks, and there is no expected output",
            Reason::LinkedFolder => "it is in the folder of a linked problem",
            Reason::HelperName => "it is beside the solver, and has that helper's name",
            Reason::TeachersPart => "the teacher's own tests or build settings are used",
        };
        write!(formatter, "{topic}: {}, because {reason}", self.chosen)
    }
}
