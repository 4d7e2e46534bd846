//! `--watch`. It looks at the files' sizes and times rather than waiting for events: those are lost when
//! an editor saves by renaming, and never come from a Windows drive under WSL or from a network share.

use std::collections::{BTreeMap, BTreeSet};
use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use walkdir::WalkDir;

use super::args::Selection;
use super::console::{self, Console};
use super::project::Project;
use super::run::LastRun;
use crate::archive::is_clutter;
use crate::config::{FILE_NAME, Languages};
use crate::model::Outcome;
use crate::process::interrupt;
use crate::program::FOREIGN;
use crate::suite::looks_like_case;

const POLL: Duration = Duration::from_millis(100);

type Stamps = BTreeMap<PathBuf, (u64, Option<SystemTime>)>;

pub fn main(
    args: &Selection,
    first: Project,
    once: impl Fn(&Project, &mut LastRun) -> Result<Outcome>,
) -> Result<Outcome> {
    interrupt::catch()?;
    let (mut last, languages) = (LastRun::default(), first.languages.clone());
    let mut project = Ok(first);
    while !interrupt::requested() {
        let started = SystemTime::now();
        let outcome = project.and_then(|project| {
            let solver = project
                .flags
                .solver
                .iter()
                .chain(&project.config.top.solver)
                .map(|spec| spec.base.join(&spec.text));
            let settings =
                [project.config.file.clone().unwrap_or(FILE_NAME.into()), project.config.cases_folder()];
            let paths = if project.paths.is_empty() { &settings[..] } else { &settings[..1] };
            last.watched.extend(solver.chain(paths.iter().chain(&project.paths).cloned()));
            once(&project, &mut last)
        });
        if let Err(error) = outcome
            && !interrupt::requested()
        {
            console::error(&error);
        }
        if !interrupt::requested() {
            Console::default().note("watching for changes; Ctrl-C stops");
        }
        wait_for_change(&|| stamps(&last.watched, &languages), started);
        if std::io::stdout().is_terminal() && !interrupt::requested() {
            Console::default().raw("\x1b[H\x1b[2J")?;
        }
        project = Project::load(&args.common, &args.paths);
    }
    Ok(Outcome::Unjudged)
}

fn wait_for_change(look: &dyn Fn() -> Stamps, started: SystemTime) {
    let (mut last, ended) = (look(), SystemTime::now());
    let mut changed =
        last.values().any(|(_, time)| time.is_some_and(|time| (started..=ended).contains(&time)));
    let mut pause = POLL;
    while !interrupt::requested() {
        std::thread::sleep(pause);
        let (began, now) = (Instant::now(), look());
        pause = (began.elapsed() * 10).clamp(POLL, 10 * POLL);
        // A save may be several steps, so the run waits until nothing moves.
        if now == last && changed {
            return;
        }
        changed |= now != last;
        last = now;
    }
}

fn stamps(watched: &BTreeSet<PathBuf>, languages: &Languages) -> Stamps {
    let mut files = watched.clone();
    let outermost = watched
        .iter()
        .filter(|path| path.is_dir() && !path.ancestors().skip(1).any(|above| watched.contains(above)));
    // A script's modules lie beside it, and no build lists them.
    let beside: BTreeSet<_> = watched
        .iter()
        .filter(|path| languages.of(path).is_some())
        .filter_map(|path| Some(std::path::absolute(path).ok()?.parent()?.to_path_buf()))
        .collect();
    for (folder, depth) in outermost.map(|folder| (folder, 32)).chain(beside.iter().map(|folder| (folder, 1)))
    {
        let walk = WalkDir::new(folder).min_depth(1).max_depth(depth).into_iter().filter_entry(|entry| {
            let name = entry.file_name().to_string_lossy();
            !is_clutter(&name) && !FOREIGN.contains(&&*name)
        });
        let matters = |entry: &walkdir::DirEntry| {
            let is_code = languages.0.iter().any(|language| language.may_include(entry.path()))
                && entry.path().extension().is_some_and(|end| end != "json");
            is_code
                || depth > 1
                    && (entry.file_name() == FILE_NAME
                        || entry.file_name() == "problem.yaml"
                        || looks_like_case(&entry.relative_path().to_string_lossy()))
        };
        files.extend(walk.flatten().filter(matters).map(|entry| entry.into_path()));
    }
    let stamp = |path: PathBuf| {
        path.metadata()
            .ok()
            .filter(|file| file.is_file())
            .map(|file| (path, (file.len(), file.modified().ok())))
    };
    files.into_iter().filter_map(stamp).collect()
}
