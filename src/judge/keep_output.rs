//! `--keep`: the whole output of failing cases.

use std::path::Path;
use std::{fs, io};

use super::Judgement;
use crate::model::Hint;
use crate::text::show_path;

pub fn keep(folder: &Path, judgement: &mut Judgement) {
    if let Err(error) = save(folder, &judgement.result.id, judgement) {
        let hint = format!(
            "its output could not be kept in {}: {error}",
            show_path(folder)
        );
        judgement.result.detail_mut().hint(Hint::for_grader(hint));
    }
}

/// Saves a failure's streams, and removes those of a case that passes now.
fn save(folder: &Path, id: &str, judgement: &Judgement) -> io::Result<()> {
    for (extension, bytes) in [("stdout", &judgement.output), ("stderr", &judgement.stderr)] {
        let name = format!(
            "{}.{extension}",
            id.trim_start_matches('/').replace("../", "__/")
        );
        let path = name.split('/').fold(folder.to_path_buf(), |path, part| {
            path.join(&*crate::text::file_name(part))
        });
        if judgement.result.verdict.is_bad() {
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            bytes.save(&path)?;
        } else {
            _ = fs::remove_file(path);
        }
    }
    Ok(())
}
