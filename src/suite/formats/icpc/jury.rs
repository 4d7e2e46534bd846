//! An ICPC package's programs, and what it says of its submissions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::files::{self, ProblemYaml};
use crate::config::{Included, Spec};
use crate::model::Verdict::{self, Ac, Mle, Ole, Pc, Re, Tle, Wa};
use crate::process::os;
use crate::suite::formats::programs::{self, entries, extension, name};
use crate::suite::formats::yaml;
use crate::suite::jury::{Claim, Jury, Solution};
use crate::text::{RealPath, name_below, show, show_path};

pub struct Programs<'a> {
    folder: &'a Path,
    constants: Vec<(String, String)>,
    copies: Option<Arc<TempDir>>,
}

impl<'a> Programs<'a> {
    pub fn new(folder: &'a Path, constants: Vec<(String, String)>) -> Self {
        Self {
            folder,
            constants,
            copies: None,
        }
    }

    pub fn fill(&self, text: &str) -> String {
        self.constants
            .iter()
            .fold(text.into(), |text, (name, value)| text.replace(name, value))
    }

    /// The package's folder, or if what lies at `path` uses constants, one that has a copy with their values.
    fn filled(&mut self, path: &Path) -> Result<PathBuf> {
        let walk = WalkDir::new(path)
            .follow_links(true)
            .into_iter()
            .flatten()
            .take_while(|_| !self.constants.is_empty());
        let (mut files, mut uses_any) = (Vec::new(), false);
        for entry in walk.filter(|entry| entry.file_type().is_file()) {
            let bytes = std::fs::read(entry.path())
                .with_context(|| format!("can't read {}", show_path(entry.path())))?;
            let filled = str::from_utf8(&bytes)
                .map_or_else(|_| bytes.clone(), |text| self.fill(text).into_bytes());
            uses_any |= filled != bytes;
            files.push((name_below(self.folder, entry.path()), filled));
        }
        if !uses_any {
            return Ok(self.folder.into());
        }
        let copies = self
            .copies
            .take()
            .map_or_else(|| os::private_folder().map(Arc::new), Ok)?;
        let root = self.copies.insert(copies).path().real_path()?;
        for (name, bytes) in files {
            crate::process::put_file(&root, name.as_ref(), &bytes.into())?;
        }
        Ok(root)
    }

    /// `entry` is the file of a folder that it starts in.
    fn program(&mut self, path: &Path, entry: Option<&str>) -> Result<Spec> {
        let root = self.filled(path)?;
        let path = root.join(name_below(self.folder, path));
        let by_script = path.join("build").is_file();
        let starts = entry
            .into_iter()
            .chain(["run", "__main__.py", "main.sh"])
            .map(|name| path.join(name));
        let start = starts.filter(|_| !by_script).find(|start| start.is_file());
        let mut program = programs::at(&root, &start.unwrap_or(path));
        program.options.by_script = by_script;
        Ok(program)
    }

    /// A legacy package's validator counts only if `problem.yaml` calls for it. The inner error is a refusal.
    pub fn output_validator(&mut self, called_for: bool) -> Result<Result<Option<Spec>, String>> {
        let mut path = self.folder.join("output_validator");
        if entries(&path).is_empty() {
            if !called_for {
                return Ok(Ok(None));
            }
            path = self.folder.join("output_validators");
            let shown = show_path(&path);
            match &entries(&path)[..] {
                [only] => path = only.clone(),
                [] => {
                    return Ok(Err(format!(
                        "it calls for a validator, but {shown} holds none"
                    )));
                }
                _ => {
                    return Ok(Err(format!(
                        "{shown} holds several validators, which is not supported; leave one"
                    )));
                }
            }
        }
        Ok(Ok(Some(self.program(&path, None)?)))
    }

    pub fn included(&mut self) -> Result<Included> {
        let mut included = Included::default();
        for path in entries(&self.folder.join("include"))
            .into_iter()
            .filter(|path| path.is_dir())
        {
            let folder = self.filled(&path)?.join("include").join(name(&path));
            included
                .files
                .entry(files::language(&name(&path)).into())
                .or_insert(vec![folder]);
        }
        Ok(included)
    }

    pub fn jury(mut self, problem: &ProblemYaml) -> Result<Jury> {
        let mut jury = Jury {
            valid_code: Some(42),
            ..Jury::default()
        };
        for path in ["input_validators", "input_format_validators"]
            .iter()
            .flat_map(|name| entries(&self.folder.join(name)))
        {
            match extension(&path) {
                "ctd" | "viva" => jury.left_out.push(format!(
                    "{}: its language is not supported",
                    name_below(self.folder, &path)
                )),
                "h" | "hpp" | "md" | "disabled" => {}
                _ => jury.validators.push(self.program(&path, None)?),
            }
        }
        let (folder, file) = (
            self.folder.join("submissions"),
            self.folder.join("submissions/submissions.yaml"),
        );
        let stated: BTreeMap<String, Value> = if file.is_file() {
            yaml::read(&file)?.unwrap_or_default()
        } else {
            BTreeMap::new()
        };
        for path in entries(&folder).iter().flat_map(|kind| entries(kind)) {
            let name = name_below(&folder, &path);
            let is_python_2 = || {
                crate::text::read_text(&path).is_ok_and(|code| {
                    code.lines()
                        .next()
                        .is_some_and(|line| line.starts_with("#!") && line.contains("python2"))
                })
            };
            if ["disabled", "template", "md", "txt", "in", "ans", "out"].contains(&extension(&path))
            {
                continue;
            } else if is_python_2() {
                jury.left_out.push(format!("{name}: it is in Python 2"));
                continue;
            }
            let (claims, entry) = claims(&name, problem, &stated)
                .with_context(|| format!("can't read {}", show_path(&file)))?;
            jury.solutions.push(Solution {
                program: self.program(&path, entry)?,
                name,
                claims,
            });
        }
        let accepted = jury
            .solutions
            .iter()
            .filter(|solution| solution.is_accepted())
            .map(|solution| &solution.program);
        let rank = |program: &&Spec| {
            ["cpp", "cc", "c", "py", "java"]
                .iter()
                .position(|known| extension(program.text.as_ref()) == *known)
        };
        jury.reference = accepted
            .filter(|program| rank(program).is_some())
            .min_by_key(rank)
            .cloned();
        Ok(Jury {
            _copies: self.copies,
            ..jury
        })
    }
}

/// Ours for one of the format's. Judges count too much output as any of the three failures.
fn verdicts(names: &[&str]) -> Result<Vec<Verdict>> {
    let mut all = Vec::new();
    for name in names {
        all.extend_from_slice(match *name {
            "AC" => &[Ac, Pc],
            "WA" => &[Wa, Ole],
            "TLE" => &[Tle, Ole],
            "RTE" => &[Re, Mle, Ole],
            _ => bail!("{} is no verdict; write AC, WA, TLE or RTE", show(name)),
        });
    }
    Ok(all)
}

/// What a submission's folder says by its name.
fn usual(kind: &str, problem: &ProblemYaml) -> Result<Claim> {
    let (permitted, required): (&[&str], &[&str]) = match (kind, problem.is_legacy()) {
        ("accepted", _) => (&["AC"], &[]),
        ("rejected", _) => (&[], &["RTE", "TLE", "WA"]),
        ("wrong_answer", _) => (&["AC", "WA"], &["WA"]),
        ("time_limit_exceeded", true) => (&["AC", "WA", "TLE"], &["TLE"]),
        ("time_limit_exceeded", false) => (&["AC", "TLE"], &["TLE"]),
        ("run_time_error", true) => (&[], &["RTE"]),
        ("run_time_error", false) => (&["AC", "RTE"], &["RTE"]),
        ("brute_force", _) => (&["AC", "RTE", "TLE"], &["RTE", "TLE"]),
        ("partially_accepted", _) => return Ok(Claim::some(Claim::FAILURES)),
        _ => (&[], &[]),
    };
    Ok(Claim {
        permitted: verdicts(permitted)?,
        ..Claim::some(&verdicts(required)?)
    })
}

/// `claim`, with the keys of `stated` in place of its own.
fn restated(mut claim: Claim, stated: &Value) -> Result<Claim> {
    for (key, own) in [
        ("permitted", &mut claim.permitted),
        ("required", &mut claim.required),
    ] {
        if let Some(names) = stated[key].as_array() {
            *own = verdicts(
                &names
                    .iter()
                    .map(|name| name.as_str().unwrap_or_default())
                    .collect::<Vec<_>>(),
            )?;
        }
    }
    let score = &stated["score"];
    claim.score = score
        .as_f64()
        .map(|exact| (exact, exact))
        .or(score[0].as_f64().zip(score[1].as_f64()));
    Ok(claim)
}

/// The claims about the submission called `name`, and the file that it starts in.
fn claims<'a>(
    name: &str,
    problem: &ProblemYaml,
    stated: &'a BTreeMap<String, Value>,
) -> Result<(Vec<Claim>, Option<&'a str>)> {
    let kind = name.split('/').next().unwrap_or_default();
    let (mut claims, mut entry) = (vec![usual(kind, problem)?], None);
    for (glob, keys) in stated {
        let matcher = globset::GlobBuilder::new(glob)
            .literal_separator(true)
            .build()?
            .compile_matcher();
        if !matcher.is_match(name) && !matcher.is_match(kind) {
            continue;
        }
        let base = if glob == kind {
            claims.remove(0)
        } else {
            Claim::default()
        };
        claims.insert(
            if glob == kind { 0 } else { claims.len() },
            restated(base, keys)?,
        );
        entry = keys["entrypoint"].as_str().or(entry);
        let for_cases = keys
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(key, keys)| keys.is_object() && *key != "authors");
        for (cases, keys) in for_cases {
            let claim = restated(Claim::default(), keys)?;
            // Only the whole score is known.
            claims.push(
                Claim {
                    score: claim.score.filter(|_| cases == "secret"),
                    ..claim
                }
                .on(cases)?,
            );
        }
    }
    claims.retain(|claim| {
        !claim.permitted.is_empty() || !claim.required.is_empty() || claim.score.is_some()
    });
    Ok((claims, entry))
}
