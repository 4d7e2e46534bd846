//! Writes what a teaching assistant hands back.

use std::path::Path;

use anyhow::{Result, bail};

use crate::model::Report;
use crate::report::{Destination, gradebook, html, json};
use crate::text::show;

pub const REPORT: &str = "report.json";

pub fn publish(report: &Report, folder: &Path) -> Result<()> {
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
            html::feedback::write(run, &report.suites, &mut bytes)?;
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
    let (pages, whole) = rayon::join(pages, whole);
    pages.and(whole)
}
