//! Copies one problem out of an archive that is a git URL, into the cache.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::git::{Tree, git};
use crate::build::Cache;
use crate::config::FILE_NAME;
use crate::fingerprint::Fingerprint;

const TESTLIB: &str = "third_party/testlib/testlib.h";

/// The problem's folder, if the archive has it. Git is run only for a problem that has not been fetched yet.
pub fn fetch(url: &str, id: &str) -> Result<Option<PathBuf>> {
    let name = |text: &str| {
        format!(
            "{:.16}",
            Fingerprint::of("archive").add("name", text).finish()
        )
    };
    let cache = Cache::usual_folder().context("there is no cache folder; set HARNESS_CACHE_DIR")?;
    let home = std::path::absolute(cache.join("archives").join(name(url)))?;
    let copy = home.join(format!("problem-{}", name(id)));
    let problem = format!("testcase/{id}");
    if !copy.is_dir() {
        fs::create_dir_all(&home)?;
        let lock = File::create(home.join("lock"))?;
        lock.lock()?;
        // Another run may have fetched it while this one waited.
        if !copy.is_dir() {
            copy_problem(url, &home, &problem, &copy)?;
        }
    }
    Ok(Some(copy.join(problem)).filter(|path| path.is_dir()))
}

/// Makes `copy`, with the problem and testlib at their paths in the archive, unless there is no such problem.
fn copy_problem(url: &str, home: &Path, problem: &str, copy: &Path) -> Result<()> {
    let clone = home.join("clone");
    let is_new = !clone.is_dir();
    if is_new {
        let draft = tempfile::tempdir_in(home)?;
        // A link in someone else's repository could lead to any of the user's files.
        let options = "clone --quiet --depth=1 --filter=blob:none --no-checkout -c core.symlinks=false -c core.autocrlf=false --";
        git(draft.path(), options, &[url, "."])?;
        check_out(draft.path(), &[])?;
        fs::rename(draft.path(), &clone)?;
    }
    let mut tree = Tree::read(&clone)?;
    if !is_new && tree.files_at(problem)?.is_empty() {
        git(&clone, "fetch --quiet --depth=1 origin HEAD", &[])?;
        git(&clone, "reset --quiet --hard FETCH_HEAD", &[])?;
        tree = Tree::read(&clone)?;
    }
    let mut files = tree.files_at(problem)?;
    if files.is_empty() {
        return Ok(());
    }
    files.extend(tree.files_at(TESTLIB)?);
    // Its settings could grant its programs anything.
    files.retain(|file| !file.path.to_lowercase().ends_with(&format!("/{FILE_NAME}")));
    let sources: Vec<_> = files.iter().map(|file| file.source.as_str()).collect();
    check_out(&clone, &sources)?;
    let draft = tempfile::tempdir_in(home)?;
    for file in &files {
        let path = draft.path().join(&file.path);
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        fs::copy(clone.join(&file.source), path)?;
    }
    check_out(&clone, &[])?;
    Ok(fs::rename(draft.path(), copy)?)
}

/// Leaves just these files in the clone's folder. Git fetches those that it lacks in one go.
fn check_out(clone: &Path, files: &[&str]) -> Result<()> {
    let mut patterns = String::from("!/*\n");
    for file in files {
        patterns.push('/');
        for letter in file.chars() {
            if "\\*?[ ".contains(letter) {
                patterns.push('\\');
            }
            patterns.push(letter);
        }
        patterns.push('\n');
    }
    git(clone, "config core.sparseCheckout true", &[])?;
    git(clone, "config core.sparseCheckoutCone false", &[])?;
    fs::create_dir_all(clone.join(".git/info"))?;
    fs::write(clone.join(".git/info/sparse-checkout"), patterns)?;
    git(clone, "read-tree --reset -u HEAD", &[]).map(drop)
}
