//! Writes what a teaching assistant hands back.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::sites;
use crate::model::{Report, Run, SubmissionName};
use crate::report::{Destination, gradebook, html, json};
use crate::text::{name_below, show, show_path};

pub const REPORT: &str = "report.json";

/// The students who share one submission, and so get one page from a bulk upload.
struct Recipients<'r> {
    submission: SubmissionName,
    runs: Vec<&'r Run>,
}

impl Recipients<'_> {
    /// What the page shows. `None` if the members' results differ, since each would see another's.
    fn shared_run(&self) -> Option<Run> {
        let private = |run: &Run| {
            let student = run.student.clone().unwrap_or_default();
            (run.score, student.status, student.note, student.steps)
        };
        let (first, others) = self.runs.split_first()?;
        let mut run = (*first).clone();
        if !others.is_empty() {
            run.name.clone_from(&self.submission.name);
            run.student.get_or_insert_default().id.clear();
        }
        others
            .iter()
            .all(|it| private(it) == private(first))
            .then_some(run)
    }
}

/// Writes a zip for each site that takes feedback in bulk. Returns what the grader should know.
fn write_feedback_zips(report: &Report, folder: &Path) -> Result<Vec<String>> {
    let mut zips: BTreeMap<&str, BTreeMap<String, Recipients>> = BTreeMap::new();
    for run in &report.runs {
        let Some(student) = &run.student else {
            continue;
        };
        let site = sites::of(student.site);

        if let Some(submission) = student.submission_name(&run.name)
            && let Some(zip_name) = site.feedback_zip()
            && let Some(name) = site.feedback_name(&submission)
        {
            let pages = zips.entry(zip_name).or_default();
            let runs = Vec::new();
            let recipients = pages.entry(name).or_insert(Recipients { submission, runs });
            recipients.runs.push(run);
        }
    }
    let mut notes = Vec::new();
    for name in sites::ALL.iter().filter_map(|site| site.feedback_zip()) {
        let path = folder.join(name);
        let Some(pages) = zips.remove(name) else {
            // The last assignment's zip must not be uploaded for this one.
            _ = std::fs::remove_file(path);
            continue;
        };
        let mut files = Vec::new();
        for (page_name, recipients) in pages {
            let Some(run) = recipients.shared_run() else {
                let group = &recipients.submission.name;
                notes.push(format!(
                    "{name} leaves out {group}, whose members' results differ; send them their pages from feedback/"
                ));
                continue;
            };
            let mut bytes = Vec::new();
            html::feedback::write(&run, report, &mut bytes)?;
            files.push((page_name, bytes));
        }
        let zip = zipped(&files)?;
        Destination::prepare(&path)?.write(|out| out.write_all(&zip))?;
    }
    Ok(notes)
}

fn zipped(files: &[(String, Vec<u8>)]) -> Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default())?;
        std::io::Write::write_all(&mut zip, bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// Returns what the grader should know about the files.
pub fn publish(report: &Report, folder: &Path) -> Result<Vec<String>> {
    let to = |name: &str| Destination::prepare(&folder.join(name));
    let pages = || {
        for run in &report.runs {
            let page = run
                .student
                .as_ref()
                .map_or("result", |student| &student.page);
            if page.contains(['/', '\\']) {
                bail!(
                    "the report names a feedback page {}, which is not a plain file name",
                    show(page)
                );
            }
            let (path, mut bytes) = (format!("feedback/{page}.html"), Vec::new());
            html::feedback::write(run, report, &mut bytes)?;
            // A page's date then shows when it last changed.
            if std::fs::read(folder.join(&path)).ok().as_ref() != Some(&bytes) {
                to(&path)?.write(|out| out.write_all(&bytes))?;
            }
        }
        to("gradebook.csv")?.write(|out| gradebook::write(report, out))
    };
    let whole = || {
        to("report.html")?.write(|out| html::write(report, out))?;
        to(REPORT)?.write(|out| json::write(report, out))
    };
    // With no thread to spare, one follows the other.
    std::thread::scope(
        |scope| match std::thread::Builder::new().spawn_scoped(scope, whole) {
            Ok(thread) => pages().and(
                thread
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            ),
            Err(_) => pages().and(whole()),
        },
    )?;
    remove_stale_pages(report, &folder.join("feedback"))?;
    write_feedback_zips(report, folder)
}

/// The page of a student who is gone or renamed would be handed back with the others.
fn remove_stale_pages(report: &Report, folder: &Path) -> Result<()> {
    let students = report.runs.iter().filter_map(|run| run.student.as_ref());
    // macOS and Windows keep a file's old name when it is written under another letter case.
    let wanted: HashSet<_> = students
        .map(|student| format!("{}.html", student.page))
        .collect();
    let folded: HashSet<_> = wanted.iter().map(|name| name.to_lowercase()).collect();
    let paths: Vec<_> = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    let names: Vec<_> = paths.iter().map(|path| name_below(folder, path)).collect();
    let present: HashSet<_> = names
        .iter()
        .filter(|name| wanted.contains(*name))
        .map(|name| name.to_lowercase())
        .collect();
    for (path, name) in paths.iter().zip(&names) {
        let is_wanted = wanted.contains(name)
            || folded.contains(&name.to_lowercase()) && !present.contains(&name.to_lowercase());
        if !is_wanted
            && name != "result.html"
            && name.ends_with(".html")
            && html::feedback::is_ours(path)
        {
            std::fs::remove_file(path)
                .with_context(|| format!("can't remove {}", show_path(path)))?;
        }
    }
    Ok(())
}
