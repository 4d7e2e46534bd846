//! No site: a file or a folder for each student, named for them.

use std::sync::LazyLock;

use regex::Regex;

use super::site::{Download, Owner, Site, TopEntry, pattern};
use crate::model::CourseSite;

pub struct Plain;

impl Site for Plain {
    fn kind(&self) -> Option<CourseSite> {
        None
    }

    fn name(&self) -> &'static str {
        "a plain folder"
    }

    fn owners(&self, download: &Download) -> Vec<Option<Owner>> {
        let owner = |entry| Some(owner(entry, download.problems));
        download.entries.iter().map(owner).collect()
    }
}

fn owner(entry: &TopEntry, problems: &[&str]) -> Owner {
    static EXTENSION: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i)(\.tar\.\w+|\.(c|cpp|go|java|js|kt|py|rs|sh)\.txt|\.[^.]*)$")
    });
    if entry.is_folder {
        return Owner {
            name: entry.name.into(),
            ..Owner::default()
        };
    }
    let stem = EXTENSION.replace(entry.name, "");
    let without = |problem: &&str| {
        stem.strip_suffix(*problem)?
            .strip_suffix(['_', '-', ' ', '.'])
            .filter(|name| !name.is_empty())
    };
    let endings = if problems.len() > 1 { problems } else { &[] };
    let names = endings.iter().filter_map(without);
    Owner {
        name: names.min_by_key(|name| name.len()).unwrap_or(&stem).into(),
        original: entry.name.into(),
        ..Owner::default()
    }
}
