//! Which of a suite's files lie in the folder that a command runs in: never an answer, and
//! nothing of another hidden case.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::companions::{base_of, is_companion};
use super::format::Request;
use crate::config::FILE_NAME;
use crate::suite::case::{Case, Content};
use crate::suite::names::{self, Role, Sureness, is_case_folder};
use crate::suite::selection::Suite;
use crate::text::{RealPath, name_below};
use crate::unpack::is_clutter;

/// Beyond so many files or bytes, a case gets another's only by naming it. Otherwise the cost
/// would be the square of the suite's size.
const FEW: (usize, u64) = (256, 4 << 20);

struct SuiteFile {
    path: PathBuf,
    len: u64,
    /// The case whose name it has.
    owner: Option<usize>,
    is_answer: bool,
    is_hidden: bool,
}

/// `tests/2.in.a` gives `tests/2`.
fn stem(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    path.with_file_name(name.split('.').next().unwrap_or_default())
}

fn names(command: &str, path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut words =
        command.split(|letter: char| letter.is_whitespace() || "/<>;|&'\"()=".contains(letter));
    words.any(|word| {
        word == name
            || word.contains('*')
                && globset::Glob::new(word)
                    .is_ok_and(|glob| glob.compile_matcher().is_match(&*name))
    })
}

impl Suite {
    pub(in crate::suite) fn share_files(&mut self, request: &Request) {
        let has_own_folder = |case: &Case| case.answer_path() == Some(&case.path.join("output"));
        let shares = |case: &Case| case.command().is_some() && case.part.is_none();
        if !self.cases.iter().any(shares) || self.cases.iter().any(has_own_folder) {
            return;
        }
        let files = self.files(request);
        let owned = files
            .iter()
            .filter(|file| file.owner.is_some() && !file.is_answer);
        let are_few =
            owned.clone().count() <= FEW.0 && owned.map(|file| file.len).sum::<u64>() <= FEW.1;
        // A folder that holds the whole project may hold the class too.
        let only_named = request.project.starts_with(request.data);
        for nth in 0..self.cases.len() {
            let is_hidden = self.keeps_from_students(&self.cases[nth]);
            let case = &mut self.cases[nth];
            let Some(command) = case.command() else {
                continue;
            };
            let text = format!(
                "{} {}",
                command.text,
                command.setup.as_ref().map_or("", |setup| &setup.script)
            );
            let base = if case.path.is_file() {
                base_of(&case.path, &command.text, request)
            } else {
                request.project
            };
            let Ok(data) = &mut case.files else { continue };
            for file in files.iter().filter(|file| file.path.starts_with(base)) {
                let is_named = || names(&text, &file.path);
                let wanted = match file.owner {
                    // An empty answer gives nothing away, and OSTEP uses one as a file that exists.
                    owner if file.is_answer => {
                        owner != Some(nth) && file.len == 0 && !file.is_hidden && is_named()
                    }
                    Some(owner) if owner == nth => true,
                    Some(_) => !file.is_hidden && (are_few || is_named()),
                    None if file.is_hidden => is_hidden && is_named(),
                    None => !only_named || is_named(),
                };
                if wanted {
                    data.invocation.shared.push((
                        name_below(base, &file.path),
                        Content::Raw(file.path.clone()),
                    ));
                }
            }
        }
    }

    fn files(&self, request: &Request) -> Vec<SuiteFile> {
        let mut owners = HashMap::new();
        let (mut answers, mut hidden_text, mut public_text) =
            (HashSet::new(), String::new(), String::new());
        for (nth, case) in self.cases.iter().enumerate() {
            owners.insert(case.path.with_extension(""), nth);
            answers.extend(
                case.files
                    .iter()
                    .flat_map(|data| data.answers())
                    .filter_map(Content::path),
            );
            let text = if self.keeps_from_students(case) {
                &mut hidden_text
            } else {
                &mut public_text
            };
            text.extend(case.command().map(|command| format!("{}\n", command.text)));
        }
        let hidden_groups = self
            .settings
            .groups
            .iter()
            .filter(|(group, _)| group.hidden);
        let hidden_folders: Vec<_> = hidden_groups
            .map(|(group, _)| request.data.join(&group.name))
            .collect();
        let mut private = request.options.private_paths();
        private.retain(|path| !request.data.starts_with(path));

        let walk = WalkDir::new(request.data)
            .min_depth(1)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter();
        let walk = walk.filter_entry(|entry| {
            let is_private = entry
                .path()
                .real_path()
                .is_ok_and(|real| private.contains(&real));
            !is_private
                && !is_case_folder(entry.path())
                && !is_clutter(&entry.file_name().to_string_lossy())
        });
        let mut files = Vec::new();
        for entry in walk
            .flatten()
            .filter(|entry| entry.file_type().is_file() && entry.file_name() != FILE_NAME)
        {
            let (path, name) = (entry.path(), name_below(request.data, entry.path()));
            let parsed = names::read(&name).filter(|parsed| parsed.sureness > Sureness::Guess);
            let owner = owners
                .get(&path.with_extension(""))
                .or(owners.get(&stem(path)))
                .copied();
            let first = request
                .data
                .join(entry.relative_path().iter().next().unwrap_or_default());
            if entry.depth() > 1 && parsed.is_some() && !(request.enter)(&first) {
                continue;
            }
            let is_hidden = match owner {
                Some(owner) => self.keeps_from_students(&self.cases[owner]),
                None => {
                    hidden_folders.iter().any(|folder| path.starts_with(folder))
                        || names(&hidden_text, path) && !names(&public_text, path)
                }
            };
            files.push(SuiteFile {
                is_answer: answers.contains(path)
                    || is_companion(&name)
                    || parsed.is_some_and(|parsed| parsed.role == Role::Answer),
                len: entry.metadata().map_or(0, |file| file.len()),
                path: path.into(),
                owner,
                is_hidden,
            });
        }
        files
    }
}
