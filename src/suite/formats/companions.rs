//! The files beside a case's input and answer: `x.args`, `x.run`, `x.rc` and the others.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use super::format::{Draft, DraftCase, Request};
use crate::config::CompareMode;
use crate::suite::case::{CaseData, Channel, Command, Content, Exit, Setup};
use crate::suite::search::Found;
use crate::text::{brief, name_below, natural, read_text, show_path};
use crate::unpack::is_clutter;

/// Each of these makes a case by itself.
const DEFINING: &[&str] = &["run", "args", "rc", "files", "expect"];
/// These only add to one. The last three are OSTEP's.
const ADDING: &[&str] = &["err", "desc", "pre", "post", "other"];

fn split(name: &str) -> Option<(&str, &'static str)> {
    let (stem, ending) = name.rsplit_once('.')?;
    Some((
        stem,
        DEFINING
            .iter()
            .chain(ADDING)
            .find(|known| known.eq_ignore_ascii_case(ending))?,
    ))
}

pub fn is_companion(name: &str) -> bool {
    split(name).is_some()
}

/// One case's, by their endings.
#[derive(Default)]
struct Companions(HashMap<&'static str, PathBuf>);

/// The pairs that were `found`, each with its companions, and the cases that have nothing else.
pub fn attach(mut found: Found, request: &Request) -> Draft {
    let mut all: BTreeMap<String, Companions> = BTreeMap::new();
    for (name, path) in std::mem::take(&mut found.others) {
        if let Some((stem, ending)) = split(&name) {
            all.entry(stem.into()).or_default().0.insert(ending, path);
        }
    }
    let is_case = |key: &String| all.get(key).is_some_and(|own| own.first().is_some());
    let answers: HashMap<_, _> = found
        .orphans
        .extract_if(.., |(key, _)| is_case(key))
        .collect();
    let mut draft = Draft::from(found);
    if all.is_empty() {
        return draft;
    }

    let paired: HashSet<_> = draft.cases.iter().map(|case| case.id.clone()).collect();
    for (id, own) in all.iter().filter(|(id, _)| !paired.contains(*id)) {
        let mut data = CaseData::default();
        data.expectation
            .outputs
            .push((Channel::Stdout, answers.get(id).cloned().map(Content::File)));
        draft.cases.extend(
            own.first()
                .map(|path| DraftCase::new(id.clone(), path.clone(), Ok(data))),
        );
    }
    for case in &mut draft.cases {
        if let Some(own) = all.get(&case.id)
            && let Err(error) = own.apply(case, request)
        {
            case.data = Err(format!("{error:#}"));
        }
    }

    let whole = || all.values().filter(|own| own.first().is_some());
    let is_ostep = whole().count() > 0
        && whole().all(|own| {
            ["run", "rc", "err", "desc"]
                .iter()
                .all(|ending| own.has(ending))
        });
    if is_ostep {
        // Its tester compares with `diff`, and sets no limit.
        (draft.defaults.compare, draft.defaults.raw) = (Some(CompareMode::Exact), Some(true));
        draft.defaults.time_limit = "10".parse().ok();
    }
    let commands = draft
        .cases
        .iter()
        .filter_map(|case| case.data.as_ref().ok()?.invocation.command.clone());
    let words = commands.flat_map(|command| {
        command
            .text
            .split([' ', '/', '<', ';', '|'])
            .map(String::from)
            .collect::<Vec<_>>()
    });
    let named: HashSet<_> = words.collect();
    draft.cases.retain(|case| {
        let is_bare = !all.contains_key(&case.id)
            && case.data.as_ref().is_ok_and(|data| data.answer().is_none());
        let is_named = || {
            case.path
                .file_name()
                .is_some_and(|name| named.contains(&*name.to_string_lossy()))
        };
        // Such an input is another case's data.
        !(is_bare && (is_ostep || is_named()))
    });
    draft.cases.sort_by(|a, b| natural(&a.id, &b.id));
    draft
}

impl Companions {
    fn first(&self) -> Option<&PathBuf> {
        DEFINING.iter().find_map(|ending| self.0.get(ending))
    }

    fn has(&self, ending: &str) -> bool {
        self.0.contains_key(ending)
    }

    fn text(&self, ending: &str) -> Result<Option<(String, String)>> {
        let read = |path: &PathBuf| {
            let shown = show_path(path);
            Ok((
                read_text(path).with_context(|| format!("can't read {shown}"))?,
                shown,
            ))
        };
        self.0.get(ending).map(read).transpose()
    }

    fn apply(&self, case: &mut DraftCase, request: &Request) -> Result<()> {
        case.about.title = self
            .text("desc")?
            .map(|(text, _)| brief(text.trim().lines().next().unwrap_or_default(), 100));
        let Ok(data) = &mut case.data else {
            return Ok(());
        };
        let CaseData {
            invocation,
            expectation,
        } = data;
        if let Some((text, shown)) = self.text("args")? {
            if self.has("run") {
                bail!("{shown} has no effect beside a .run file; put the arguments in that");
            }
            invocation.args = shlex::split(&text)
                .with_context(|| format!("{shown}: a quotation mark is not closed"))?;
        }
        if let Some((text, shown)) = self.text("rc")? {
            let code: u8 = text
                .trim()
                .parse()
                .ok()
                .with_context(|| format!("{shown} must hold one exit code, from 0 to 255"))?;
            expectation.exit = Exit::Code(code.into());
        }
        if let Some(path) = self
            .0
            .get("err")
            .filter(|_| ["args", "run", "rc"].iter().any(|ending| self.has(ending)))
        {
            expectation
                .outputs
                .push((Channel::Stderr, Some(Content::File(path.clone()))));
        }
        for (name, path) in files_in(self.0.get("expect"))? {
            expectation
                .outputs
                .push((Channel::File(name), Some(Content::File(path))));
        }
        invocation.files.extend(
            files_in(self.0.get("files"))?
                .into_iter()
                .map(|(name, path)| (name, Content::Raw(path))),
        );
        if let Some((text, _)) = self.text("run")? {
            self.add_command(data, &text, request)?;
        }
        let has_checker = request.options.checker.is_some();
        if !has_checker
            && (data.expectation.outputs.len() > 1 || data.expectation.exit != Exit::Unstated)
        {
            data.expectation
                .outputs
                .retain(|(_, answer)| answer.is_some());
        }
        Ok(())
    }

    fn add_command(
        &self,
        data: &mut CaseData<Content>,
        text: &str,
        request: &Request,
    ) -> Result<()> {
        let (mut command, run) = (Command::new(text), &self.0["run"]);
        let base = base_of(run, text, request);
        if let Some(Content::File(input)) = data.invocation.stdin.take() {
            data.invocation
                .files
                .insert(0, (name_below(base, &input), Content::Raw(input)));
        }
        if let Some(path) = self.0.get("other") {
            let name = format!(
                "tests-out/{}",
                path.file_name().unwrap_or_default().display()
            );
            data.expectation
                .outputs
                .push((Channel::File(name), Some(Content::File(path.clone()))));
        }
        // Each case has a fresh folder, so what OSTEP runs once comes before each, and `.post` is not needed.
        let once = read_text(&run.with_file_name("pre")).ok();
        let steps: Vec<_> = once
            .into_iter()
            .chain(self.text("pre")?.map(|(text, _)| text))
            .collect();
        let script = steps.join("\n");
        if text.contains("tests-out") || script.contains("tests-out") {
            command.folders.push("tests-out".into());
        }
        if !steps.is_empty() {
            let named = data
                .expectation
                .outputs
                .iter()
                .filter_map(|(channel, answer)| {
                    Some((channel.clone(), name_below(base, answer.as_ref()?.path()?)))
                });
            let answers = named
                .filter(|(_, name)| script.replace("> ", ">").contains(&format!(">{name}")))
                .collect();
            command.setup = Some(Setup {
                script,
                must_pass: false,
                answers,
            });
        }
        data.invocation.command = Some(command.into());
        Ok(())
    }
}

/// The folder that a command's paths start from, given the file that holds it.
pub fn base_of<'a>(file: &'a Path, command: &str, request: &Request<'a>) -> &'a Path {
    let folder = file.parent().unwrap_or(file);
    let in_project = folder.starts_with(request.project);
    if in_project && command.contains(&format!("{}/", name_below(request.project, folder))) {
        return request.project;
    }
    let within = |above: &&Path| {
        above.starts_with(request.data) || !in_project || above.starts_with(request.project)
    };
    let tests = folder
        .ancestors()
        .take(3)
        .filter(within)
        .find(|above| above.ends_with("tests"));
    match tests {
        Some(tests) => tests.parent().unwrap_or(tests),
        None if in_project => request.project,
        None => request.data.parent().unwrap_or(request.data),
    }
}

/// By their names below `folder`.
pub fn files_in(folder: Option<&PathBuf>) -> Result<Vec<(String, PathBuf)>> {
    let mut files = Vec::new();
    let Some(folder) = folder else {
        return Ok(files);
    };
    if !folder.is_dir() {
        bail!("{} must be a folder", show_path(folder));
    }
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let entry = entry.with_context(|| format!("can't list {}", show_path(folder)))?;
        let name = name_below(folder, entry.path());
        // A dot file may be just what a test is about.
        let is_litter = name.ends_with(".DS_Store")
            || name.ends_with(".gitkeep")
            || !name.starts_with('.') && is_clutter(&name);
        if entry.file_type().is_file() && !is_litter {
            files.push((name, entry.into_path()));
        }
    }
    Ok(files)
}
