//! An ICPC package's programs, and what it says of its submissions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::claims::claims;
use super::files::{self, ProblemYaml};
use crate::config::{Included, Spec};

use crate::process::os;
use crate::suite::formats::programs::{self, entries, extension, name};
use crate::suite::formats::yaml;
use crate::suite::jury::{Jury, Solution};
use crate::text::{RealPath, name_below, show_path};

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

    /// The inner error is a refusal.
    pub fn output_validator(
        &mut self,
        problem: &ProblemYaml,
    ) -> Result<Result<Option<Spec>, String>> {
        let current = self.folder.join("output_validator");
        if !entries(&current).is_empty() {
            return Ok(Ok(Some(self.program(&current, None)?)));
        }
        let legacy = self.folder.join("output_validators");
        let shown = show_path(&legacy);
        let is_called_for = ["custom", "interactive", "multi-pass"]
            .iter()
            .any(|kind| problem.is(kind));
        let refusal = match &programs_in(&legacy)[..] {
            [] if is_called_for => {
                format!("it asks for an output validator, but {shown} holds none; restore it")
            }
            [] => return Ok(Ok(None)),
            _ if !is_called_for && problem.is("default") => return Ok(Ok(None)),
            _ if !is_called_for && problem.is_legacy() => format!(
                "it does not ask for the validator in {shown}; add `validation: custom` to use it, or `validation: default` to go without"
            ),
            [only] => return Ok(Ok(Some(self.program(only, None)?))),
            _ => format!(
                "{shown} holds several validators, which is not supported; leave one, with its files in a folder of their own"
            ),
        };
        Ok(Err(refusal))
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
            .flat_map(|name| programs_in(&self.folder.join(name)))
        {
            match extension(&path) {
                "ctd" | "viva" => jury.left_out.push(format!(
                    "{}: its language is not supported",
                    name_below(self.folder, &path)
                )),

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
            if ["disabled", "template", "md", "txt", "in", "ans", "out"].contains(&extension(&path))
            {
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

/// The programs in a folder of validators, without the headers and notes beside them.
fn programs_in(folder: &Path) -> Vec<PathBuf> {
    if folder.join("build").is_file() || folder.join("run").is_file() {
        return vec![folder.into()];
    }
    let is_part = |path: &PathBuf| {
        ["h", "hh", "hpp", "inc", "md", "txt", "disabled"].contains(&extension(path))
            || ["README", "__pycache__"].contains(&&*name(path))
    };
    let mut paths = entries(folder);
    paths.retain(|path| !is_part(path));
    paths
}
