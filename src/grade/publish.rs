//! Writes what a teaching assistant hands back.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::model::{CourseSite, Report, Run};
use crate::report::{Destination, gradebook, html, json};
use crate::text::{name_below, show, show_path};

pub const REPORT: &str = "report.json";

const MOODLE_FEEDBACK: &str = "moodle-feedback.zip";

/// Moodle finds a feedback file's owner by the number in its name.
fn moodle_name(run: &Run) -> Option<String> {
    let student = run
        .student
        .as_ref()
        .filter(|student| student.site == Some(CourseSite::Moodle) && !student.id.is_empty())?;
    let name = super::matching::plain(&run.name, student).replace(['_', '/', '\\'], " ");
    Some(format!(
        "{name}_{}_assignsubmission_file_feedback.html",
        student.id
    ))
}

fn zipped(files: &[(String, Vec<u8>)]) -> Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default())?;
        std::io::Write::write_all(&mut zip, bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

pub fn publish(report: &Report, folder: &Path) -> Result<()> {
    let to = |name: &str| Destination::prepare(&folder.join(name));
    let pages = || {
        let mut for_moodle = Vec::new();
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
            for_moodle.extend(moodle_name(run).map(|name| (name, bytes)));
        }
        if !for_moodle.is_empty() {
            let zip = zipped(&for_moodle)?;
            to(MOODLE_FEEDBACK)?.write(|out| out.write_all(&zip))?;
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
    remove_stale_pages(report, &folder.join("feedback"))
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
