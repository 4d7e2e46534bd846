//! `--keep`: the whole output of failing cases.

use std::fs;
use std::io;
use std::path::Path;

use super::{Judge, Judgement, Task};
use crate::model::CaseResult;
use crate::text::show_path;

impl Judge {
    pub(super) fn kept(&self, task: Task, mut attempt: Judgement) -> CaseResult {
        let concealed = self.conceals(task);
        if let Some(folder) =
            self.options.keep.as_ref().filter(|_| !concealed && attempt.result.cpu_ms.is_some())
            && let Err(error) = save(folder, &task.case.id, &attempt)
        {
            attempt
                .result
                .detail_mut()
                .hints
                .push(format!("its output could not be kept in {}: {error}", show_path(folder)));
        }
        attempt.result
    }
}

/// Saves a failure's streams, and removes those of a case that passes now.
fn save(folder: &Path, id: &str, attempt: &Judgement) -> io::Result<()> {
    for (extension, bytes) in [("stdout", &attempt.output), ("stderr", &attempt.stderr)] {
        let path = folder.join(format!("{}.{extension}", id.trim_start_matches('/')));
        if attempt.result.verdict.is_bad() {
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            bytes.save(&path)?;
        } else {
            _ = fs::remove_file(path);
        }
    }
    Ok(())
}
