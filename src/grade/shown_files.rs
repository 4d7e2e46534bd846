//! The student's files that a report shows to the grader.

use super::submission::Submission;
use crate::model::{HandedInFile, Run, Status};
use crate::resolve::HandedFile;
use crate::text::{Excerpt, decode, show};

const MOST_FILES: usize = 50;
pub const MOST_BYTES: u64 = 96 << 10;

/// The text of a file, unless it is binary or does not fit in `room`.
pub fn text_of(file: &HandedFile, room: &mut u64) -> Option<Excerpt> {
    let left = room.checked_sub(file.path.metadata().ok()?.len())?;
    let text = decode(&std::fs::read(&file.path).ok()?).0;
    if text.contains('\0') {
        return None;
    }
    *room = left;
    Some(Excerpt::whole(&text))
}

impl Submission {
    /// Shows each edited file as it was handed in, and lists the files that were not judged.
    pub(super) fn show_files(&self, run: &mut Run) {
        let mut judged = Vec::new();
        for source in run.programs.iter_mut().flat_map(|it| &mut it.sources) {
            if let Some(edit) = self.edits.iter().find(|edit| edit.file == source.path) {
                source.text = Some(edit.original.clone());
            }
            judged.push(&source.path);
        }
        let Some(student) = &mut run.student else {
            return;
        };
        let is_in_doubt = student.status != Status::Graded || !self.files.picks.is_empty();
        let mut room = if is_in_doubt { MOST_BYTES } else { 0 };
        let files = &self.files;
        let all = files.copied.iter().chain(&files.others);
        let unjudged = all.filter(|file| !judged.contains(&&show(&file.origin)));
        for file in unjudged.take(MOST_FILES) {
            let dropped = files
                .dropped_texts
                .get(&file.origin)
                .filter(|_| is_in_doubt);
            student.other_files.push(HandedInFile {
                path: show(&file.origin),
                text: dropped.cloned().or_else(|| text_of(file, &mut room)),
            });
        }
    }
}
