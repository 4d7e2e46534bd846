//! A task in the Italian format of CMS and task-maker: `task.yaml`.

mod subtasks;
mod task;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use self::subtasks::{InputOrigin, Subtask};
use self::task::CmsTask;
use super::format::{Draft, DraftCase, Format, Request};
use super::programs::{self, extension, stem};
use super::yaml;
use crate::config::{
    Equality, GroupOptions, Included, InputFile, Matching, PackageOptions, Patterns, Protocol, Spec,
};
use crate::model::{Points, Scoring, Verdict};
use crate::suite::case::{Content, Secrecy};
use crate::suite::jury::{Claim, Solution};
use crate::suite::{Generation, INPUT_FILE};
use crate::text::{read_text, show, show_path};

/// Our languages, each after its graders' extension.
#[rustfmt::skip]
const GRADERS: &[(&str, &str)] = &[
    ("c", "c"), ("cpp", "cpp"), ("go", "go"), ("java", "java"), ("js", "javascript"), ("kt", "kotlin"), ("py", "python"), ("rs", "rust"),
];

pub struct Cms;

impl Format for Cms {
    fn data_folder(&self, folder: &Path) -> Option<PathBuf> {
        let keys = [
            "time_limit",
            "timeout",
            "memory_limit",
            "memlimit",
            "output_only",
            "n_input",
        ];
        let has_cases = || {
            ["input", "gen"]
                .iter()
                .any(|name| folder.join(name).is_dir())
        };
        let mut files = ["task.yaml.orig", "task.yaml"]
            .into_iter()
            .map(|name| folder.join(name));
        files.find(|file| (yaml::has_key(file, &keys) || yaml::is_empty(file)) && has_cases())
    }

    fn read(&self, request: &Request) -> Result<Draft> {
        let folder = request.folder;
        let path = self.data_folder(folder).context("task.yaml is gone")?;
        let Some(mut task) = yaml::read::<CmsTask>(&path)? else {
            return Ok(Draft::refusal(&path, "it is empty; restore it"));
        };
        task.merge_old_keys();
        // In task-maker's own file, the streams are the default.
        if extension(&path) == "orig" {
            task.infile.get_or_insert_default();
            task.outfile.get_or_insert_default();
        }
        if let Some(other) = find(
            folder,
            &["check/manager", "cor/manager", "check/controller"],
        ) {
            return Ok(unsupported(&other, "communication tasks are"));
        }
        if task.output_only == Some(true) {
            return Ok(unsupported(&path, "output-only tasks are"));
        }
        if task.has_output_only_cases() {
            return Ok(unsupported(&path, "`output_only_testcases` is"));
        }
        if let Some(other) = find(folder, &["managers/checker", "managers/manager"]) {
            return Ok(unsupported(&other, "programs in managers/ are"));
        }
        let recipes = ["gen/cases.gen", "gen/gen.toml"]
            .into_iter()
            .map(|name| folder.join(name))
            .find(|path| path.exists());
        if let Some(recipes) = recipes.filter(|_| !folder.join("gen/GEN").exists()) {
            return Ok(Draft::refusal(
                &recipes,
                "it is not supported; run task-maker, which writes gen/GEN and the cases",
            ));
        }
        let mut draft = task
            .settings(folder)
            .with_context(|| format!("can't read {}", show_path(&path)))?;
        let (subtasks, total) = match subtasks::of(&task, folder)? {
            Ok(found) => found,
            Err(what) => return Ok(unsupported(&path, &format!("{what} is"))),
        };
        add_cases(&mut draft, folder, &subtasks, total);
        draft.jury.solutions = solutions(folder, &draft, &subtasks)?;
        draft.descriptions = vec![path, folder.join("gen/GEN")];
        Ok(draft)
    }

    fn answer_path(&self, folder: &Path, input: &Path, _: Option<&Patterns>) -> Option<PathBuf> {
        Some(
            folder
                .join("output")
                .join(programs::name(input).replacen("input", "output", 1)),
        )
    }
}

/// `what` ends with "is" or "are".
fn unsupported(file: &Path, what: &str) -> Draft {
    Draft::refusal(
        file,
        &format!("{what} not supported; judge this task in CMS"),
    )
}

/// The first of `names` that is there, as a source if it can be, or else built.
fn find(folder: &Path, names: &[&str]) -> Option<PathBuf> {
    names
        .iter()
        .map(|name| folder.join(name))
        .find_map(|wanted| {
            let mut found = programs::entries(wanted.parent()?);
            found.retain(|path| {
                path.with_extension("") == wanted
                    && !["h", "hpp", "o", "pyc", "txt", "exe"].contains(&extension(path))
            });
            found
                .into_iter()
                .min_by_key(|path| (extension(path) != "cpp", extension(path).is_empty()))
        })
}

fn program(folder: &Path, names: &[&str]) -> Option<Spec> {
    find(folder, names).map(|path| programs::at(folder, &path))
}

impl CmsTask {
    fn settings(&self, folder: &Path) -> Result<Draft> {
        let mut draft = Draft::default();
        let (options, jury) = (&mut draft.options, &mut draft.jury);
        let file = |given: &Option<String>, usual: &str| {
            let name = Some(given.as_deref().unwrap_or(usual)).filter(|name| !name.is_empty());
            name.map(str::parse).transpose().map_err(anyhow::Error::msg)
        };
        options.input_file = Some(InputFile::or_stdin(file(&self.infile, "input.txt")?));
        options.output_file = file(&self.outfile, "output.txt")?;
        (options.time_limit, options.memory_limit) =
            (self.time_limit.clone(), self.memory_limit.clone());
        options.protocol = Some(Protocol::Cms);
        options.checker = program(folder, &["check/checker", "cor/correttore"]);
        options.checker_time_limit = "60".parse().ok();
        let mut included = Included {
            stem: Some(self.name.clone().unwrap_or_else(|| programs::name(folder))),
            ..Included::default()
        };
        let headers = programs::entries(&folder.join("sol"))
            .into_iter()
            .filter(|path| ["h", "hpp"].contains(&extension(path)));
        for (ending, language) in GRADERS {
            let grader = folder.join("sol/grader").with_extension(ending);
            if grader.is_file() {
                included.files.insert(
                    language.to_string(),
                    [grader].into_iter().chain(headers.clone()).collect(),
                );
            }
        }
        let mut package = PackageOptions {
            matching: Some(Matching::Whole(Equality::LineTokens)),
            ..PackageOptions::default()
        };
        // With graders, a language that has none can't be handed in.
        package.admission.languages = included.files.keys().cloned().collect();
        options.package = Some(PackageOptions {
            included,
            ..package
        });
        jury.reference = program(folder, &["sol/soluzione", "sol/solution"]);
        jury.validators
            .extend(program(folder, &["gen/valida", "gen/validator"]));
        jury.valid_code = Some(0);
        Ok(draft)
    }
}

/// `total` is shared among the cases of a task with no subtasks.
fn add_cases(draft: &mut Draft, folder: &Path, subtasks: &[Subtask], total: f64) {
    let generator = program(folder, &["gen/generatore", "gen/generator"]);
    let case = |subtask: &Subtask, place: usize, (number, source): &(usize, InputOrigin)| {
        let (id, input) = (
            format!("{}/{number}", subtask.name),
            folder.join(format!("input/input{number}.txt")),
        );
        let content = match (source, &generator) {
            (InputOrigin::Copy(path), _) if !input.exists() => Content::File(folder.join(path)),
            (InputOrigin::Arguments(args), Some(generator)) if !input.exists() => {
                Content::Generated(Generation::new(generator.clone(), args.clone()).into())
            }
            _ => Content::File(input.clone()),
        };
        let answer =
            Some(folder.join(format!("output/output{number}.txt"))).filter(|path| path.exists());
        let mut case = DraftCase::pair(
            id,
            input,
            content,
            Some(answer.map_or(Content::Solved, Content::File)),
        );
        case.about.secrecy = Secrecy::Secret;
        case.about.validator_args.insert(
            String::new(),
            vec![INPUT_FILE.into(), (place + 1).to_string()],
        );
        case
    };
    for (place, subtask) in subtasks.iter().enumerate() {
        let mut group = GroupOptions {
            points: Points::try_from(subtask.points.unwrap_or(total)).ok(),
            scoring: subtask.points.map(|_| Scoring::All),
            ..GroupOptions::default()
        };
        draft
            .cases
            .extend(subtask.cases.iter().map(|own| case(subtask, place, own)));
        for other in subtasks::needed_by(place, subtasks) {
            // A checker may give part of a case, and then that part counts here too.
            if draft.options.checker.is_some() {
                draft.cases.extend(
                    subtasks[other]
                        .cases
                        .iter()
                        .map(|theirs| case(subtask, other, theirs)),
                );
            } else {
                group
                    .requires
                    .get_or_insert_default()
                    .push(subtasks[other].name.clone());
            }
        }
        draft.options.group.insert(subtask.name.clone(), group);
    }
}

fn solutions(folder: &Path, draft: &Draft, subtasks: &[Subtask]) -> Result<Vec<Solution>> {
    let is_solution = |path: &PathBuf| {
        let is_helper =
            ["grader", "stub"].contains(&stem(path).as_str()) || stem(path).starts_with("template");
        path.is_file()
            && !is_helper
            && !["", "h", "hpp", "o", "pyc", "txt", "md"].contains(&extension(path))
    };
    let mut solutions = Vec::new();
    for path in programs::entries(&folder.join("sol"))
        .into_iter()
        .filter(is_solution)
    {
        let program = programs::at(folder, &path);
        let mut claims = checks(&read_text(&path)?, subtasks)
            .with_context(|| format!("in {}", show_path(&path)))?;
        if draft.jury.reference.as_ref() == Some(&program) && claims.is_empty() {
            claims.push(Claim::only(&[Verdict::Ac]));
        }
        solutions.push(Solution {
            name: format!("sol/{}", programs::name(&path)),
            program,
            claims,
        });
    }
    Ok(solutions)
}

/// task-maker's comments, such as `@check-accepted: samples small-*`.
fn checks(code: &str, subtasks: &[Subtask]) -> Result<Vec<Claim>> {
    let mut claims = Vec::new();
    for (kind, names) in code
        .lines()
        .filter_map(|line| line.split_once("@check-")?.1.split_once(':'))
    {
        let claim = match kind {
            "accepted" => Claim::only(&[Verdict::Ac]),
            "partial-score" => Claim::some(&[Verdict::Pc]),
            "wrong-answer" => Claim::some(&[Verdict::Wa]),
            "time-limit-exceeded" | "wall-time-limit-exceeded" => Claim::some(&[Verdict::Tle]),
            "memory-limit-exceeded" => Claim::some(&[Verdict::Mle]),
            "runtime-error" => Claim::some(&[Verdict::Re]),
            "zero" | "nonzero" | "fail" => continue,
            other => anyhow::bail!("@check-{} is no check that task-maker knows", show(other)),
        };
        for name in names.split_whitespace().filter(|name| *name != "*/") {
            let glob = globset::Glob::new(name)?.compile_matcher();
            for (place, _) in subtasks
                .iter()
                .enumerate()
                .filter(|(_, subtask)| glob.is_match(&subtask.name))
            {
                let places = subtasks::needed_by(place, subtasks)
                    .into_iter()
                    .chain([place]);
                let names: Vec<_> = places
                    .map(|place| globset::escape(&subtasks[place].name))
                    .collect();
                claims.push(claim.clone().on(&format!("{{{}}}", names.join(",")))?);
            }
        }
    }
    Ok(claims)
}
