//! Copies one problem out of an archive that is a git URL, into the cache.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::git::{Tree, git};
use crate::build::Cache;
use crate::config::FILE_NAME;
use crate::fingerprint::Fingerprint;

const TESTLIB: &str = "third_party/testlib/testlib.h";

/// A problem's path in the archive, and the folder for our copy of it.
struct Wanted {
    problem: String,
    copy: PathBuf,
}

/// Each problem's folder, if the archive has it. Git is run only for problems that have not been fetched yet.
pub fn fetch(url: &str, ids: &[String]) -> Result<Vec<Option<PathBuf>>> {
    let name = |text: &str| {
        format!(
            "{:.16}",
            Fingerprint::of("archive").add("name", text).finish()
        )
    };
    let cache = Cache::usual_folder().context("there is no cache folder; set HARNESS_CACHE_DIR")?;
    let home = std::path::absolute(cache.join("archives").join(name(url)))?;
    let wanted = |id: &String| Wanted {
        problem: format!("testcase/{id}"),
        copy: home.join(format!("problem-{}", name(id))),
    };
    let all: Vec<_> = ids.iter().map(wanted).collect();
    let missing = || Vec::from_iter(all.iter().filter(|wanted| !wanted.copy.is_dir()));
    if !missing().is_empty() {
        fs::create_dir_all(&home)?;
        let lock = File::create(home.join("lock"))?;
        lock.lock()?;
        // Another run may have fetched them while this one waited.
        copy_problems(url, &home, &missing())?;
    }
    let folder =
        |Wanted { problem, copy }: &Wanted| Some(copy.join(problem)).filter(|path| path.is_dir());
    Ok(all.iter().map(folder).collect())
}

/// Makes each copy, with the problem and testlib at their paths in the archive, unless there is no such problem.
fn copy_problems(url: &str, home: &Path, all: &[&Wanted]) -> Result<()> {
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
    let files_of = |tree: &mut Tree| {
        Result::<Vec<_>>::from_iter(all.iter().map(|it| tree.files_at(&it.problem)))
    };
    let mut tree = Tree::read(&clone)?;
    let mut lists = files_of(&mut tree)?;
    if !is_new && lists.iter().any(Vec::is_empty) {
        git(&clone, "fetch --quiet --depth=1 origin HEAD", &[])?;
        git(&clone, "reset --quiet --hard FETCH_HEAD", &[])?;
        tree = Tree::read(&clone)?;
        lists = files_of(&mut tree)?;
    }
    let testlib = tree.files_at(TESTLIB)?;
    for files in &mut lists {
        // Its settings could grant its programs anything.
        files.retain(|file| !file.path.to_lowercase().ends_with(&format!("/{FILE_NAME}")));
    }
    let every_file = lists.iter().flatten().chain(&testlib);
    check_out(
        &clone,
        &Vec::from_iter(every_file.map(|file| file.source.as_str())),
    )?;
    for (wanted, files) in all.iter().zip(&lists) {
        // A problem may be asked for twice.
        if files.is_empty() || wanted.copy.is_dir() {
            continue;
        }
        let draft = tempfile::tempdir_in(home)?;
        for file in files.iter().chain(&testlib) {
            let path = draft.path().join(&file.path);
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            fs::copy(clone.join(&file.source), path)?;
        }
        fs::rename(draft.path(), &wanted.copy)?;
    }
    check_out(&clone, &[])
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
