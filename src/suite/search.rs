//! Walks one suite's folder, and pairs the files in it.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use walkdir::WalkDir;

use super::load;
use super::names::{ParsedName, Role, Sureness, is_case_folder};
use crate::text::{FolderNames, RealPath, count, natural, show_path};
use crate::unpack::{DEEPEST, is_clutter};

pub const MOST_CASES: usize = 1_000_000;

pub struct Pair {
    /// Its path in the suite.
    pub id: String,
    pub input: PathBuf,
    /// The answer, if there is one, or why the pair can't be judged.
    pub answer: Result<Option<PathBuf>, String>,
}

#[derive(Default)]
pub struct Found {
    pub pairs: Vec<Pair>,
    /// The answers with no input, each after its key.
    pub orphans: Vec<(String, PathBuf)>,
    /// The files that are neither input nor answer, and cases' own folders, each after its path in the suite.
    pub others: Vec<(String, PathBuf)>,
    pub warnings: Vec<String>,
    /// Where links lead, since a case is secret wherever it lies.
    pub linked: BTreeSet<PathBuf>,
}

pub struct Search<'a> {
    pub folder: &'a Path,
    /// Reads a path below `folder`.
    pub parse: &'a dyn Fn(&str) -> Option<ParsedName>,
    /// Says whether to enter a folder directly under `folder`.
    pub enter: &'a dyn Fn(&Path) -> bool,
}

struct Named {
    parsed: ParsedName,
    path: PathBuf,
    plain: bool,
}

impl Found {
    pub fn orphan_warning(&self) -> Option<String> {
        let names: Vec<_> = self
            .orphans
            .iter()
            .take(5)
            .map(|(_, path)| show_path(path))
            .collect();
        let more = if self.orphans.len() > names.len() {
            ", …"
        } else {
            ""
        };
        let number = count(self.orphans.len(), "answer");
        (!names.is_empty()).then(|| {
            format!(
                "{number} with no input: {}{more}; add the input, or remove the expected output",
                names.join(", ")
            )
        })
    }
}

impl Named {
    fn order(&self) -> (&str, Role, &Path) {
        (&self.parsed.key, self.parsed.role, &self.path)
    }

    fn is_guess(&self) -> bool {
        self.parsed.sureness == Sureness::Guess
    }
}

impl Pair {
    fn is_numbered(&self) -> bool {
        let name = self.id.rsplit('/').next().unwrap_or_default();
        name.bytes().all(|byte| byte.is_ascii_digit())
    }
}

impl Search<'_> {
    fn passes_over(&self, entry: &walkdir::DirEntry) -> bool {
        let is_foreign = || entry.depth() == 1 && !(self.enter)(entry.path());
        // Build tools mark their folders with this file.
        let is_built = || entry.path().join("CACHEDIR.TAG").exists();
        is_clutter(&entry.file_name().to_string_lossy())
            || entry.file_type().is_dir() && (is_foreign() || is_built())
    }
    pub fn run(&self) -> Result<Found> {
        let mut found = Found::default();
        if !self.folder.is_dir() {
            return Ok(found);
        }
        let mut files = self.walk(&mut found)?;
        files.sort_unstable_by(|a, b| a.order().cmp(&b.order()));
        let (mut orphans, mut doubtful, mut numbered) = (Vec::new(), Vec::new(), Vec::new());
        let mut polygon = false;
        for same in files.chunk_by(|a, b| a.parsed.key == b.parsed.key) {
            let (mut inputs, answers): (Vec<_>, Vec<_>) = same
                .iter()
                .partition(|file| file.parsed.role == Role::Input);
            // The program `sum` may lie beside `sum.in`, or beside `sum.out` alone.
            let plainly_answered =
                !answers.is_empty() && !answers.iter().any(|file| file.is_guess());
            if plainly_answered || !inputs.iter().all(|file| file.is_guess()) {
                inputs.retain(|file| !file.is_guess());
            }
            let Some(first) = inputs.first() else {
                orphans.extend(
                    answers
                        .iter()
                        .filter(|file| !file.is_guess())
                        .map(|file| (file.parsed.key.clone(), file.path.clone())),
                );
                continue;
            };
            let has_digit = first.parsed.key.contains(|c: char| c.is_ascii_digit());
            let pile = match first.parsed.sureness {
                Sureness::Guess if answers.is_empty() => &mut numbered,
                Sureness::Likely if answers.is_empty() && !has_digit => &mut doubtful,
                _ => {
                    polygon |= first.is_guess();
                    &mut found.pairs
                }
            };
            pile.push(pair(&inputs, &answers));
        }
        if polygon {
            found
                .pairs
                .extend(numbered.into_iter().filter(Pair::is_numbered));
        }
        if found.pairs.is_empty() {
            found.pairs = doubtful;
        } else {
            for pair in doubtful {
                found.warnings.push(format!(
                    "{} has no expected output, so it is not used as a case",
                    show_path(&pair.input)
                ));
            }
        }
        orphans.retain(|(_, path)| !is_program(path));
        found.orphans = orphans;
        separate_ids(&mut found.pairs);
        Ok(found)
    }

    fn walk(&self, found: &mut Found) -> Result<Vec<Named>> {
        let walk = WalkDir::new(self.folder)
            .min_depth(1)
            .follow_links(true)
            .into_iter();
        let mut walk = walk.filter_entry(|entry| !self.passes_over(entry));
        let names = FolderNames::new(self.folder);
        let mut files = Vec::new();
        while let Some(entry) = walk.next() {
            let (path, plain) = match entry {
                Ok(entry) if entry.depth() > DEEPEST => {
                    bail!(
                        "{} is over {DEEPEST} folders deep; move the cases up",
                        show_path(entry.path())
                    )
                }
                Ok(entry) => {
                    if entry.path_is_symlink() {
                        found.linked.extend(entry.path().real_path());
                    }
                    if entry.file_type().is_dir() {
                        if is_case_folder(entry.path()) {
                            found
                                .others
                                .push((names.below(self.folder, entry.path()), entry.into_path()));
                            walk.skip_current_dir();
                        }
                        continue;
                    }
                    (entry.path().to_path_buf(), entry.file_type().is_file())
                }
                Err(error) => (error.path().unwrap_or(self.folder).to_path_buf(), false),
            };
            let relative = names.below(self.folder, &path);
            if relative.split('/').any(is_clutter) {
                continue;
            }
            match (self.parse)(&relative)
                .filter(|parsed| plain || parsed.sureness > Sureness::Guess)
            {
                Some(parsed) => files.push(Named {
                    parsed,
                    path,
                    plain,
                }),
                None if plain => found.others.push((relative, path)),
                // A folder that can't be listed may hold cases, and a run without them would be a false pass.
                None if path.is_dir() && !path.is_symlink() => {
                    bail!("can't list {}; give it read permission", show_path(&path))
                }
                None => found
                    .warnings
                    .push(format!("{}, and is ignored", oddity(&path))),
            }
            if files.len() > 2 * MOST_CASES {
                bail!(
                    "{} holds over {MOST_CASES} cases; judge it in parts",
                    show_path(self.folder)
                );
            }
        }
        Ok(files)
    }
}

fn pair(inputs: &[&Named], answers: &[&Named]) -> Pair {
    let odd = inputs
        .iter()
        .chain(answers)
        .find(|file| !file.plain)
        .map(|file| format!("{}; replace it with a plain file", oddity(&file.path)));
    let rivals = |files: &[&Named], role: &str| {
        let (first, others) = files.split_first()?;
        let other = others
            .iter()
            .find(|other| !load::same_text(&first.path, &other.path))?;
        Some(format!(
            "{} and {} differ, and either could be the {role}; remove one",
            show_path(&first.path),
            show_path(&other.path)
        ))
    };
    let compiled = || {
        let file = answers
            .iter()
            .find(|file| file.path.ends_with("a.out") && is_program(&file.path))?;
        Some(format!(
            "{} is a compiled program, not an expected output; restore the expected output",
            show_path(&file.path)
        ))
    };
    let fault = odd
        .or_else(|| rivals(inputs, "input"))
        .or_else(|| rivals(answers, "answer"))
        .or_else(compiled);
    let answer = answers.first().map(|file| file.path.clone());
    Pair {
        id: inputs[0].parsed.id.clone(),
        input: inputs[0].path.clone(),
        answer: fault.map_or(Ok(answer), Err),
    }
}

/// Sorts the pairs. Those that would share an id, such as `input1.in` and `input1.txt`, are told apart.
fn separate_ids(pairs: &mut [Pair]) {
    pairs.sort_by(|a, b| natural(&a.id, &b.id));
    let shared: HashSet<_> = pairs
        .windows(2)
        .filter(|two| two[0].id == two[1].id)
        .map(|two| two[0].id.clone())
        .collect();
    for pair in pairs.iter_mut().filter(|pair| shared.contains(&pair.id)) {
        pair.id = format!(
            "{}.{}",
            pair.id,
            pair.input.extension().unwrap_or_default().to_string_lossy()
        );
    }
}

pub fn oddity(path: &Path) -> String {
    let what = match fs::metadata(path) {
        Ok(file) if file.is_dir() => "a link that loops back to a folder above it",
        Ok(_) => "a pipe, a socket or a device",
        Err(_) if path.is_symlink() => "a link that leads nowhere",
        Err(_) => "unreadable",
    };
    format!("{} is {what}", show_path(path))
}

fn is_program(path: &Path) -> bool {
    let mut magic = [0; 4];
    path.is_file()
        && File::open(path)
            .and_then(|mut file| file.read_exact(&mut magic))
            .is_ok()
        && matches!(&magic, b"\x7FELF" | b"\xCF\xFA\xED\xFE")
}
