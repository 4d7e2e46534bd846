//! The files that a solver opens by name in place of stdin and stdout, as many do while they are being written.

use std::path::{Path, PathBuf};

use super::source::Source;
use crate::build::{BuildPlan, NamedFiles};
use crate::config::{BuildOptions, Languages};
use crate::language;
use crate::language::opened::{Need, OpenedFile, OpenedFor, opened_files};
use crate::model::{Choice, Reason, Topic};
use crate::suite::{Content, Suite};
use crate::text::{RealPath, decode, show, show_path};

const MOST_FILES_READ: usize = 50;

/// Chooses the names that the program of `plan` gets its input under, and the files that may be its output.
pub fn choose(mut plan: BuildPlan, options: &BuildOptions) -> BuildPlan {
    let Some(sources) = plan.sources().filter(|_| options.input_by_name) else {
        return plan;
    };
    let files = sources.files.iter().take(MOST_FILES_READ);
    let comments = language::of(&sources.language).comments();
    let opened = files.flat_map(|file| opened_files(&decode(&file.bytes).0, comments));
    let named = of_opened(opened.filter(OpenedFile::is_in_own_folder).collect());
    for name in &named.inputs {
        let choice = Choice::new(Topic::InputFile, show(name), Reason::Opened);
        plan.choices.push(choice);
    }
    if let Some(name) = &named.stdout {
        let choice = Choice::new(Topic::OutputFile, show(name), Reason::Redirected);
        plan.choices.push(choice);
    }
    plan.named_files = named;
    plan
}

fn of_opened(opened: Vec<OpenedFile>) -> NamedFiles {
    let mut named = NamedFiles::default();
    for file in opened {
        match file.purpose {
            // Such a solver runs as it would for a judge.
            OpenedFor::Input if file.need == Need::IfItExists => {}
            OpenedFor::Input => {
                named.is_needed |= file.need == Need::Always;
                named.inputs.push(file.name);
            }
            OpenedFor::Stdout => named.stdout = Some(file.name),
            OpenedFor::Writing => named.written.push(file.name),
        }
    }
    if named.inputs.is_empty() {
        return NamedFiles::default();
    }
    for names in [&mut named.inputs, &mut named.written] {
        names.sort();
        names.dedup();
    }
    named
}

fn opened_by(path: &Path, languages: &Languages) -> Vec<OpenedFile> {
    let Some(source) = Source::read(path, languages) else {
        return Vec::new();
    };
    opened_files(&source.code, language::of(&source.language).comments())
}

/// The input file that `source` would open if it were run in `folder`.
pub fn input_opened_by(source: &Path, folder: &Path, languages: &Languages) -> Option<PathBuf> {
    let opened = opened_by(source, languages).into_iter();
    opened
        .filter(|file| file.purpose == OpenedFor::Input && file.is_in_own_folder())
        .map(|file| folder.join(file.name).components().collect::<PathBuf>())
        .find(|path| path.is_file())
}

/// `output.txt` may be what the solver wrote last time, and then it would always pass. Gives a warning for each such file.
///
/// `folders` are those that the user may have run the solver in.
pub fn drop_own_outputs(
    suite: &mut Suite,
    source: &Path,
    folders: &[&Path],
    languages: &Languages,
) -> Vec<String> {
    let mut written = Vec::new();
    for file in opened_by(source, languages) {
        if file.purpose != OpenedFor::Input {
            let paths = folders.iter().map(|folder| folder.join(&file.name));
            written.extend(paths.flat_map(|path| path.real_path()));
        }
    }
    let mut warnings = Vec::new();
    if written.is_empty() {
        return warnings;
    }
    for data in suite.cases.iter_mut().flat_map(|case| &mut case.files) {
        let path = data.answer().and_then(Content::path);
        if let Some(path) = path.and_then(|path| path.real_path().ok())
            && written.contains(&path)
        {
            warnings.push(format!(
                "{} is what {} writes, so it is not used as the expected output",
                show_path(&path),
                show_path(source)
            ));
            data.expectation.outputs[0].1 = None;
        }
    }
    warnings
}
