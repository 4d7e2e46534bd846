//! Reads an ICPC problem package, in the legacy or the 2025-09 format, as a suite's options.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{Yaml, YamlLoader};

use crate::config::{GroupOptions, Protocol, Spec, SuiteOptions, Words};
use crate::text::{decode, show, show_path};

/// Keys that have no bearing on a verdict.
#[rustfmt::skip]
const DESCRIPTIVE: &[&str] = &[
    "problem_format_version", "name", "uuid", "version", "author", "credits", "source", "source_url", "license",
    "rights_owner", "embargo_until", "keywords", "input_validator_flags", "input_validator_args", "hint",
    "description", "full_feedback", "input_visualizer_args", "output_visualizer_args",
];
const READ: &[&str] = &["type", "validation", "validator_flags", "limits", "allow_file_writing"];
const READ_LIMITS: &[&str] = &["time_limit", "memory", "output", "validation_time", "validation_memory"];
const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
const GROUP_ARGS: [&str; 2] = ["output_validator_args", "output_validator_flags"];
/// These change what the solver is given, so no verdict could be trusted without them.
const CASE_INPUTS: &[&str] = &["args"];

pub struct Package {
    pub options: SuiteOptions,
    pub warnings: Vec<String>,
    data: PathBuf,
    /// Why no case of it can be judged.
    fault: Option<String>,
}

pub fn is_package(folder: &Path) -> bool {
    folder.join("problem.yaml").is_file() && folder.join("data").is_dir()
}

impl Package {
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        if !is_package(folder) {
            return Ok(None);
        }
        let path = folder.join("problem.yaml");
        let (yaml, shown) = (load(&path)?, show_path(&path));
        let kinds = [words(&yaml["type"]), words(&yaml["validation"])].concat();
        let is = |kind: &str| kinds.iter().any(|one| one == kind);
        let mut package = Self {
            options: SuiteOptions::default(),
            warnings: Vec::new(),
            data: folder.join("data"),
            fault: None,
        };
        package.read_limits(&yaml["limits"], folder).with_context(|| shown.clone())?;
        let options = &mut package.options;
        options.protocol = Some(Protocol::Icpc);
        options.checker_args = Some(Words(words(&yaml["validator_flags"])));
        match validator(folder, is("custom") || is("interactive")) {
            Ok(spec) if is("interactive") => options.interactor = spec,
            Ok(spec) => options.checker = spec,
            Err(error) => package.fault = Some(error.to_string()),
        }
        for group in ["sample", "secret"].into_iter().filter(|group| holds_inputs(&package.data.join(group)))
        {
            options.group.insert(group.into(), GroupOptions::default());
        }

        let judged = ["pass-fail", "scoring", "interactive", "default", "custom", "score"];
        if let Some(kind) = kinds.iter().find(|kind| !judged.contains(&kind.as_str())) {
            package.fault = Some(format!("{shown}: problems of the type {} are not supported", show(kind)));
        }
        let mut unsupported = unknown(&yaml, READ);
        unsupported.extend(unknown(&yaml["limits"], READ_LIMITS).iter().map(|key| format!("limits.{key}")));
        if is("scoring") || is("score") {
            unsupported.push("its own scoring (each case passes or fails)".into());
        }
        let folders = ["include", "graders", "static_validator"];
        unsupported
            .extend(folders.iter().filter(|name| folder.join(name).exists()).map(|name| format!("{name}/")));
        for entry in
            walkdir::WalkDir::new(&package.data).max_depth(8).sort_by_file_name().into_iter().flatten()
        {
            if GROUP_FILES.iter().any(|name| entry.file_name() == *name) {
                unsupported.extend(
                    unknown(&load(entry.path())?, &GROUP_ARGS)
                        .into_iter()
                        .filter(|key| !unsupported.contains(key))
                        .collect::<Vec<_>>(),
                );
            }
        }
        if !unsupported.is_empty() {
            package.warnings.push(format!(
                "{shown}: not supported, and so not applied: {}",
                show(unsupported.join(", "))
            ));
        }
        if package.options.time_limit.is_none() {
            package
                .warnings
                .push(format!("{shown} gives no time limit, and there is no .timelimit; -t sets one"));
        }
        Ok(Some(package))
    }

    fn read_limits(&mut self, limits: &Yaml, folder: &Path) -> Result<()> {
        fn parse<T: std::str::FromStr<Err = String>>(limits: &Yaml, key: &str) -> Result<Option<T>> {
            scalar(&limits[key])
                .map(|text| text.parse().map_err(|error| anyhow!("limits.{key}: {error}")))
                .transpose()
        }
        let options = &mut self.options;
        options.time_limit = parse(limits, "time_limit")?;
        if options.time_limit.is_none()
            && let Ok(bytes) = fs::read(folder.join(".timelimit"))
        {
            options.time_limit =
                Some(decode(&bytes).0.parse().map_err(|error| anyhow!(".timelimit beside it: {error}"))?);
        }
        // Where the package is silent, these are the format's typical defaults.
        options.memory_limit = parse(limits, "memory")?.or("2048".parse().ok());
        options.output_limit = parse(limits, "output")?;
        options.checker_time_limit = parse(limits, "validation_time")?.or("60".parse().ok());
        options.checker_memory_limit = parse(limits, "validation_memory")?;
        Ok(())
    }

    /// The options for one case, where its own file or a group's adds validator arguments.
    pub fn options_for(&self, input: &Path) -> Result<Option<SuiteOptions>> {
        if let Some(fault) = &self.fault {
            bail!("{fault}");
        }
        if input.with_extension("files").exists() {
            bail!("{}: extra files for a case are not supported", show_path(&input.with_extension("files")));
        }
        let groups = input.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.data));
        let files = [input.with_extension("yaml")]
            .into_iter()
            .chain(groups.flat_map(|folder| GROUP_FILES.map(|name| folder.join(name))));
        let mut nearest = None;
        for path in files.filter(|path| path.is_file()) {
            let yaml = load(&path)?;
            if let Some(key) = CASE_INPUTS.iter().find(|key| !words(&yaml[**key]).is_empty()) {
                bail!("{}: `{key}` is not supported", show_path(&path));
            }
            nearest = nearest.or(GROUP_ARGS
                .iter()
                .map(|key| &yaml[*key])
                .find(|args| !args.is_badvalue())
                .map(words));
        }
        Ok(nearest.map(|args| {
            let mut options = self.options.clone();
            options.checker_args.get_or_insert(Words(Vec::new())).0.extend(args);
            options
        }))
    }
}

fn holds_inputs(folder: &Path) -> bool {
    walkdir::WalkDir::new(folder)
        .follow_links(true)
        .into_iter()
        .flatten()
        .any(|entry| entry.path().extension().is_some_and(|end| end == "in"))
}

/// A legacy package's validator counts only if `problem.yaml` calls for it.
fn validator(folder: &Path, called_for: bool) -> Result<Option<Spec>> {
    let listing = |folder: &Path| {
        let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        entries
            .filter(|path| !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")))
            .collect::<Vec<_>>()
    };
    let mut path = folder.join("output_validator");
    if listing(&path).is_empty() {
        if !called_for {
            return Ok(None);
        }
        path = folder.join("output_validators");
        match &listing(&path)[..] {
            [only] => path = only.clone(),
            [] => bail!("problem.yaml calls for a validator, but {} holds none", show_path(&path)),
            _ => bail!(
                "{} holds several validators, which is not supported; name one with `checker`",
                show_path(&path)
            ),
        }
    }
    if path.join("build").is_file() {
        bail!(
            "{}: build scripts are not supported; build it, and name the result with `checker`",
            show_path(&path.join("build"))
        );
    }
    let path = ["run", "__main__.py"]
        .map(|name| path.join(name))
        .into_iter()
        .find(|start| start.is_file())
        .unwrap_or(path);
    Ok(Some(Spec {
        text: path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().into(),
        base: folder.into(),
    }))
}

fn load(path: &Path) -> Result<Yaml> {
    let parse = || {
        if fs::metadata(path)?.len() > 1 << 20 {
            bail!("it is over 1 MiB");
        }
        let text = crate::text::read_text(path)?;
        // A few aliases can expand to gigabytes, and deep nesting to a deep stack.
        let (mut parser, mut depth, mut aliases) = (Parser::new_from_str(&text), 0, 0);
        while depth <= 32 && aliases <= 12 {
            match parser.next_token()?.0 {
                Event::StreamEnd => {
                    return Ok(YamlLoader::load_from_str(&text)?.into_iter().next().unwrap_or(Yaml::Null));
                }
                Event::SequenceStart(..) | Event::MappingStart(..) => depth += 1,
                Event::SequenceEnd | Event::MappingEnd => depth -= 1,
                Event::Alias(_) => aliases += 1,
                _ => {}
            }
        }
        bail!("it nests over 32 deep or has over 12 aliases")
    };
    parse().with_context(|| format!("can't read {}", show_path(path)))
}

fn scalar(yaml: &Yaml) -> Option<String> {
    match yaml {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}

/// A list as it stands, or a string split at white space.
fn words(yaml: &Yaml) -> Vec<String> {
    match yaml {
        Yaml::Array(items) => items.iter().filter_map(scalar).collect(),
        _ => scalar(yaml).unwrap_or_default().split_whitespace().map(String::from).collect(),
    }
}

fn unknown(yaml: &Yaml, read: &[&str]) -> Vec<String> {
    let keys = yaml.as_hash().into_iter().flat_map(|hash| hash.keys()).filter_map(scalar);
    keys.filter(|key| !read.contains(&key.as_str()) && !DESCRIPTIVE.contains(&key.as_str())).collect()
}
