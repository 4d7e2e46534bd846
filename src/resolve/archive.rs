//! `--problem`: finds it in the user's archive, and fetches it if that is a git URL.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use crate::build::Cache;
use crate::config::Spec;
use crate::fingerprint::Fingerprint;
use crate::process::os;
use crate::text::{brief, show, show_path};

pub fn find(id: &str, archive: Option<&Spec>) -> Result<PathBuf> {
    let id = id.trim_matches('/');
    let is_name = |part: &str| {
        !part.is_empty()
            && !part.starts_with('.')
            && part
                .chars()
                .all(|letter| letter.is_alphanumeric() || "-_.".contains(letter))
    };
    if !id.contains('/') || !id.split('/').all(is_name) {
        bail!(
            "`{}` is not a problem's name; write its site and its number, such as boj/1000",
            show(id)
        );
    }
    let named = std::env::var("HARNESS_ARCHIVE")
        .ok()
        .filter(|text| !text.is_empty())
        .map(Spec::from);
    let archive = archive.or(named.as_ref()).context("--problem needs a copy of the testcase.ac repository; give its folder or its git URL with --archive, `archive` or HARNESS_ARCHIVE")?;
    let (folder, shown) = (archive.base.join(&archive.text), show(&archive.text));
    let found = if folder.is_dir() {
        [folder.join("testcase").join(id), folder.join(id)]
            .into_iter()
            .find(|path| path.is_dir())
    } else if archive.text.contains(':') {
        fetch(&archive.text, id).with_context(|| format!("can't fetch {id} from {shown}"))?
    } else {
        bail!(
            "the archive {} is neither a folder nor a git URL",
            show_path(&folder)
        );
    };
    found.with_context(|| format!("the archive {shown} has no problem {id}"))
}

/// Git is run only for a problem that has not been fetched yet.
fn fetch(url: &str, id: &str) -> Result<Option<PathBuf>> {
    let name = |text: &str| {
        format!(
            "{:.16}",
            Fingerprint::of("archive").add("name", text).finish()
        )
    };
    let home = Cache::usual_folder()
        .context("there is no cache folder; set HARNESS_CACHE_DIR")?
        .join("archives")
        .join(name(url));
    let (home, problem) = (std::path::absolute(home)?, format!("testcase/{id}"));
    let (clone, done) = (home.join("clone"), home.join(name(id)));
    if !(done.exists() && clone.join(&problem).is_dir()) {
        fs::create_dir_all(&home)?;
        let lock = File::create(home.join("lock"))?;
        lock.lock()?;
        let is_new = !clone.is_dir();
        if is_new {
            let draft = tempfile::tempdir_in(&home)?;
            // A link in someone else's repository could lead to any of the user's files.
            let options = "clone --quiet --depth=1 --filter=blob:none --no-checkout -c core.symlinks=false -c core.autocrlf=false --";
            git(draft.path(), options, &[url, "."])?;
            git(
                draft.path(),
                "sparse-checkout set --no-cone /third_party/testlib/testlib.h",
                &[],
            )?;
            fs::rename(draft.path(), &clone)?;
        }
        // Its settings could grant its programs anything.
        git(
            &clone,
            "sparse-checkout add",
            &[
                &format!("/{problem}/"),
                &format!("!/{problem}/**/harness.toml"),
            ],
        )?;
        git(&clone, "reset --quiet --hard", &[])?;
        if !is_new && !clone.join(&problem).is_dir() {
            git(&clone, "fetch --quiet --depth=1 origin HEAD", &[])?;
            git(&clone, "reset --quiet --hard FETCH_HEAD", &[])?;
        }
        File::create(done)?;
    }
    Ok(Some(clone.join(problem)).filter(|path| path.is_dir()))
}

fn git(folder: &Path, words: &str, more: &[&str]) -> Result<()> {
    let mut command = Command::new("git");
    // Inside a git hook, these name the user's own repository.
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        command.env_remove(name);
    }
    if !words.starts_with("clone") {
        command.arg("--git-dir=.git");
    }
    command
        .current_dir(folder)
        .args(words.split(' '))
        .args(more);
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::piped());
    let output = os::spawn(&mut command)
        .context("can't run git; install it")?
        .wait_with_output()?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        let line = said
            .lines()
            .find(|line| line.starts_with("fatal:"))
            .unwrap_or(said.trim());
        bail!("git says: {}", brief(line, 300));
    }
    Ok(())
}
