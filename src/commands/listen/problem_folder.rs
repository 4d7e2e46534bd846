//! Writes the folder of a problem that was posted to us. It replaces no file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::config::{BAEKJOON, FILE_NAME, FileName, ProblemId};
use crate::suite::{Posted, write_new};
use crate::text::{Blob, brief, count, nfc, read_text, show_path};

const MOST_SAMPLES: usize = 1000;

/// The source that each new problem starts with.
pub struct Template {
    name: PathBuf,
    text: Vec<u8>,
}

impl Template {
    pub fn read(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default();
        Ok(Self {
            name: Path::new(crate::language::of_extension(extension).main_stem())
                .with_extension(extension),
            text: std::fs::read(path)
                .with_context(|| format!("can't read the template {}", show_path(path)))?,
        })
    }
}

/// Returns one line that says what was written.
pub fn save(problem: &Posted, template: Option<&Template>) -> Result<String> {
    if problem.tests.len() > MOST_SAMPLES {
        bail!("it has over {MOST_SAMPLES} cases");
    }
    let heading = format!(
        "# {}\n# {}\n",
        brief(&problem.name, 200),
        brief(&problem.url, 500)
    );
    let folder = folder_for(problem, &heading)?;
    let mut files = vec![(
        FILE_NAME.into(),
        (heading + &settings(problem)).into_bytes(),
    )];
    // An interactive problem's samples are conversations, which no solver could match.
    let samples = if problem.interactive {
        &[][..]
    } else {
        &problem.tests
    };
    if !folder.join("cases").exists() {
        for (nth, sample) in (1..).zip(samples) {
            files.push((
                format!("cases/{nth}.in").into(),
                sample.input.clone().into(),
            ));
            files.push((
                format!("cases/{nth}.out").into(),
                sample.output.clone().into(),
            ));
        }
    }
    files.extend(template.map(|template| (template.name.clone(), template.text.clone())));
    files.retain(|(name, _): &(PathBuf, _)| folder.join(name).symlink_metadata().is_err());
    for (name, bytes) in &files {
        write_new(&folder.join(name), &Blob::from(bytes.clone()))?;
    }
    let folder = show_path(&folder);
    Ok(match (files.is_empty(), problem.interactive) {
        (true, _) => format!("kept your {folder}"),
        (_, true) => format!(
            "wrote {folder}, with no cases: it is interactive, so talk to it with `harness try`"
        ),
        (_, false) => format!("wrote {folder}, with {}", count(samples.len(), "case")),
    })
}

/// The link brings the site's allowance for each language, and the archive's cases.
fn baekjoon_id(problem: &Posted) -> Option<ProblemId> {
    ProblemId::of_address(&problem.url).filter(|id| id.site == BAEKJOON)
}

/// The text of `harness.toml`.
fn settings(problem: &Posted) -> String {
    let mut table = toml::Table::new();
    if let Some(id) = baekjoon_id(problem) {
        table.insert("problem".into(), id.to_string().into());
    }
    let (time, memory) = problem.limits();
    if let Some(time) = time {
        let limit = format!("{}ms", time.0.as_millis());
        table.insert("time-limit".into(), limit.into());
    }
    if let Some(memory) = memory {
        let limit = format!("{}MiB", memory.0.div_ceil(1 << 20));
        table.insert("memory-limit".into(), limit.into());
    }
    // Contestants run such a problem themselves and upload the output, under any name.
    if problem.input.as_ref().is_some_and(|it| it.kind == "regex") {
        return table.to_string();
    }
    for (key, stream) in [
        ("input-file", &problem.input),
        ("output-file", &problem.output),
    ] {
        if let Some(stream) = stream
            && let Some(name) = &stream.file_name
            && name.parse::<FileName>().is_ok()
        {
            table.insert(key.into(), name.as_str().into());
        }
    }
    table.to_string()
}

/// A new folder, or the one that this problem was given before.
fn folder_for(problem: &Posted, heading: &str) -> Result<PathBuf> {
    let mut parent = PathBuf::new();
    if problem.batch.as_ref().is_some_and(|batch| batch.size > 1) {
        parent.push(slug(&problem.group, "contest"));
    }
    if parent.is_symlink() {
        bail!(
            "{} is a link, and could lead out of this folder; remove the link",
            show_path(&parent)
        );
    }
    let mut name = slug(&problem.name, "problem");
    if let Some(ProblemId { id, .. }) = baekjoon_id(problem) {
        name = format!("{id}-{name}");
    }
    for nth in 1..1000 {
        let folder = match nth {
            1 => parent.join(&name),
            _ => parent.join(format!("{name}-{nth}")),
        };
        if folder.is_symlink() || folder.join("cases").is_symlink() {
            continue;
        }
        if !folder.exists()
            || read_text(&folder.join(FILE_NAME)).is_ok_and(|text| text.starts_with(heading))
        {
            return Ok(folder);
        }
    }
    bail!("every name for its folder is taken; remove some of its older folders")
}

/// Letters and digits of any script, joined by `-`.
fn slug(name: &str, otherwise: &str) -> String {
    let name: String = nfc(name).to_lowercase().chars().take(50).collect();
    let words: Vec<_> = name
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    if words.is_empty() {
        otherwise.into()
    } else {
        crate::text::file_name(&words.join("-")).into()
    }
}
