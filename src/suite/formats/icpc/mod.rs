//! An ICPC problem package, in the legacy or the 2025-09 format.

mod claims;
mod files;
mod jury;
mod missing;
mod scoring;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow};
use walkdir::WalkDir;

use self::files::{GROUPS, Groups, ProblemYaml, TestData};
use self::jury::Programs;
use super::format::{Draft, DraftCase, Format, OwnRules, Request};
use super::yaml;
use crate::config::{
    Admission, InputFile, PackageOptions, Pattern, Patterns, Protocol, SuiteOptions, Words,
};
use crate::suite::case::{Content, Secrecy};
use crate::suite::jury::Timing;
use crate::suite::names;
use crate::suite::search::{Found, Search};
use crate::text::{name_below, read_text, show, show_path};

const DOMJUDGE: &str = "domjudge-problem.ini";

pub struct Icpc;

impl Format for Icpc {
    fn data_folder(&self, folder: &Path) -> Option<PathBuf> {
        let data = folder.join("data");
        let has_cases = || data.is_dir() || folder.join(missing::RECIPES).is_file();
        (folder.join("problem.yaml").is_file() && has_cases()).then_some(data)
    }

    fn read(&self, request: &Request) -> Result<Draft> {
        let (folder, path) = (request.folder, request.folder.join("problem.yaml"));
        let shown = show_path(&path);
        let found = find_cases(request.data)?;
        let lone_answers: Vec<_> = found.orphans.iter().map(|(_, path)| path.clone()).collect();
        let mut draft = Draft::from(found);
        let problem: ProblemYaml = yaml::read(&path)?.unwrap_or_else(|| {
            draft.warnings.push(yaml::empty_warning(&path));
            ProblemYaml::default()
        });
        let mut programs = Programs::new(folder, problem.constants());
        let groups = Groups::read(request.data, |text| programs.fill(text))?;
        if let Some(what) = problem.unsupported(folder, &groups) {
            return Ok(unsupported(&path, &what));
        }
        let ids: Vec<_> = draft.cases.iter().map(|case| case.id.as_str()).collect();
        let samples = request.data.join("sample");
        let wants_samples = !request.parts.is_empty()
            && request.parts.iter().all(|part| part.starts_with(&samples));
        if !wants_samples
            && let Some((place, mut reason)) =
                missing::secret_cases(folder, &problem, &groups, &ids)
        {
            if ids.iter().any(|id| id.starts_with("sample/")) {
                let samples = show_path(&samples);
                reason += &format!(". To judge the samples alone, name {samples}");
            }
            return Ok(Draft::refusal(&place, &reason));
        }
        let secret = request.data.join("secret");
        if let Some(answer) = lone_answers
            .iter()
            .find(|it| it.starts_with(&secret) && !wants_samples)
        {
            let reason = "this answer has no input, so a case is missing; add the input, or remove the answer";
            return Ok(Draft::refusal(answer, reason));
        }
        if request.options.checker.is_none()
            && request.options.compare.is_none()
            && let Some(reason) = domjudge_program(folder)
        {
            return Ok(Draft::refusal(&folder.join(DOMJUDGE), &reason));
        }
        if !ids.is_empty() && ids.iter().all(|id| id.starts_with("sample/")) {
            let note = "the package has only samples, so a wrong solver may pass";
            draft.notes.push(note.into());
        }
        let unknown = problem.unknown_keys(&groups);
        if !unknown.is_empty() {
            draft.warnings.push(format!(
                "{shown}: not supported, and so not applied: {}",
                show(unknown.join(", "))
            ));
        }
        draft.descriptions = groups
            .paths()
            .chain([path.clone(), folder.join(".timelimit")])
            .collect();
        draft.options = options(&problem, &mut programs, folder)?;
        match programs.output_validator(&problem)? {
            Ok(validator) if problem.is("interactive") => draft.options.interactor = validator,
            Ok(validator) => draft.options.checker = validator,
            Err(reason) => return Ok(Draft::refusal(&path, &reason)),
        }
        let scores = match scoring::of(&problem, &groups, &ids) {
            Ok(scores) => scores,
            Err(what) => return Ok(unsupported(&path, &what)),
        };
        draft.options.group = scores
            .iter()
            .map(|(name, group)| (name.clone(), group.options.clone()))
            .collect();
        for case in &mut draft.cases {
            let full_score =
                scoring::group_of(&case.id, &scores).and_then(|group| group.full_score);
            if let Err(error) = settle_case(case, &groups, &draft.options, full_score) {
                case.data = Err(format!("{error:#}"));
            }
        }
        draft.jury = programs.jury(&problem)?;
        // Such a validator's answer file need not be a solver's output.
        if draft.options.checker.is_some() || draft.options.interactor.is_some() {
            draft.jury.reference = None;
        } else {
            draft.jury.forget_messages();
        }
        if draft.options.time_limit.is_none()
            && draft
                .jury
                .solutions
                .iter()
                .any(|solution| solution.lower_bounds().next().is_some())
        {
            let step = problem
                .limits
                .time_resolution
                .as_ref()
                .map_or(Duration::from_secs(1), |step| step.0);
            draft.jury.timing = Some(Timing {
                multiplier: problem.time_multiplier(),
                step,
                cases: Vec::new(),
            });
            draft.defaults.time_limit = "60".parse().ok();
        } else if draft.options.time_limit.is_none() && request.options.time_limit.is_none() {
            draft.warnings.push(format!(
                "{shown} gives no time limit, and there is no .timelimit; -t sets one"
            ));
        }
        Ok(draft)
    }

    fn answer_path(&self, _: &Path, input: &Path, _: Option<&Patterns>) -> Option<PathBuf> {
        Some(input.with_extension("ans"))
    }
}

fn find_cases(data: &Path) -> Result<Found> {
    let pattern = |ending: &str| Pattern((String::new(), ending.into()));
    let patterns = (pattern(".in"), Some(pattern(".ans")));
    let parse = |path: &str| {
        if path.contains(".files/") {
            None
        } else {
            names::read_by_pattern(path, &patterns)
        }
    };
    let enter = |folder: &Path| GROUPS.iter().any(|group| folder.ends_with(group));
    Search {
        folder: data,
        parse: &parse,
        enter: &enter,
    }
    .run()
}

/// `what` ends with "is" or "are".
fn unsupported(file: &Path, what: &str) -> Draft {
    let reason = format!("{what} not supported; judge this package with problemtools or BAPCtools");
    Draft::refusal(file, &reason)
}

fn options(problem: &ProblemYaml, programs: &mut Programs, folder: &Path) -> Result<SuiteOptions> {
    let limits = &problem.limits;
    let languages = problem.languages.0.iter().filter(|code| *code != "all");
    let package = PackageOptions {
        admission: Admission {
            languages: languages.map(|code| files::language(code).into()).collect(),
            most_bytes: limits.code.map(|kib| (kib * 1024.0) as u64),
        },
        included: programs.included()?,
        passes: problem
            .is("multi-pass")
            .then_some(limits.validation_passes.unwrap_or(2)),
        ..PackageOptions::default()
    };
    Ok(SuiteOptions {
        protocol: Some(Protocol::Icpc),
        input_file: Some(InputFile::or_stdin(None)),
        checker_args: Some(Words(problem.validator_flags.0.clone())),
        time_limit: limits
            .time_limit
            .clone()
            .map_or_else(|| time_limit_beside(folder), |time| Ok(Some(time)))?,
        // Where the package is silent, these are the format's typical defaults.
        memory_limit: limits.memory.clone().or("2048".parse().ok()),
        output_limit: limits.output.clone(),
        checker_time_limit: limits.validation_time.clone().or("60".parse().ok()),
        checker_memory_limit: limits.validation_memory.clone(),
        package: Some(package),
        ..SuiteOptions::default()
    })
}

/// Why the package is refused, if it names a program that only its DOMjudge server has.
fn domjudge_program(folder: &Path) -> Option<String> {
    let text = read_text(&folder.join(DOMJUDGE)).ok()?;
    let mut settings = text.lines().filter_map(|line| line.split_once('='));
    let (key, _) = settings.find(|(key, value)| {
        let is_set = !value.trim_matches([' ', '\'', '"']).is_empty();
        ["special_compare", "special_run"].contains(&key.trim()) && is_set
    })?;
    let has_own = ["output_validators", "output_validator"].map(|name| folder.join(name).exists());
    (!has_own.contains(&true)).then(|| {
        format!(
            "`{}` names a program on a DOMjudge server; give --checker or --compare",
            key.trim()
        )
    })
}

/// The legacy format has no key for it, so tools keep it in files of their own.
fn time_limit_beside(folder: &Path) -> Result<Option<crate::config::Time>> {
    for (name, key) in [(".timelimit", ""), (DOMJUDGE, "timelimit")] {
        let path = folder.join(name);
        let text = if path.is_file() {
            read_text(&path)?
        } else {
            continue;
        };
        if let Some(value) = text.lines().find_map(|line| line.trim().strip_prefix(key)) {
            let time = value.trim_matches([' ', '=', '\'', '"']).parse();
            return time
                .map(Some)
                .map_err(|error| anyhow!("{}: {error}", show_path(&path)));
        }
    }
    Ok(None)
}

/// Applies the case's own files and its groups'. For each key, the nearest file decides.
fn settle_case(
    case: &mut DraftCase,
    groups: &Groups,
    suite: &SuiteOptions,
    full_score: Option<f64>,
) -> Result<()> {
    let own_path = case.path.with_extension("yaml");
    let own: Option<TestData> = if own_path.is_file() {
        yaml::read(&own_path)?
    } else {
        None
    };
    let files: Vec<_> = own.iter().chain(groups.above(&case.id)).collect();
    if !files
        .iter()
        .find_map(|file| file.full_feedback)
        .unwrap_or(case.id.starts_with("sample/"))
    {
        case.about.secrecy = Secrecy::Secret;
    }
    let args = files
        .iter()
        .find_map(|file| file.args.clone())
        .unwrap_or_default()
        .0;
    case.about.validator_args = files
        .iter()
        .find_map(|file| file.validator_args())
        .unwrap_or_default();
    case.about.validator_args.entry(String::new()).or_default();
    case.about
        .validator_args
        .values_mut()
        .for_each(|own| own.extend(args.clone()));
    if let Ok(data) = &mut case.data {
        data.invocation.args = args;
        let folder = case.path.with_extension("files");
        for entry in WalkDir::new(&folder)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter(|_| folder.is_dir())
        {
            let path = entry?.into_path();
            if path.is_file() {
                data.invocation
                    .files
                    .push((name_below(&folder, &path), Content::Raw(path)));
            }
        }
    }
    let flags = files.iter().find_map(|file| {
        file.output_validator_args
            .as_ref()
            .or(file.output_validator_flags.as_ref())
    });
    if flags.is_some() || full_score.is_some() {
        let mut options = suite.clone();
        options
            .checker_args
            .get_or_insert(Words(Vec::new()))
            .0
            .extend(flags.iter().flat_map(|flags| flags.0.clone()));
        options.package.get_or_insert_default().full_score = full_score;
        case.rules = OwnRules::Format(options.into());
    }
    Ok(())
}
