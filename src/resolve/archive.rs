//! `--problem`: finds it in the user's archive, and fetches it if that is a git URL.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::fetch::fetch;
use crate::config::Spec;
use crate::text::{show, show_path};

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
