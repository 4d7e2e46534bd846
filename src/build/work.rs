//! Plans an assignment's program: a copy of the work, under the teacher's files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, bail};
use regex::Regex;
use walkdir::WalkDir;

use super::entry::{entry_points, marked_entry_points, with_helpers};
use super::plan::{BuildPlan, Project, Role, Start};
use super::planner::Planner;
use super::sources::FOREIGN;
use crate::config::{Assignment, Settings, Spec};
use crate::fingerprint::Fingerprint;
use crate::process::os;
use crate::suite::Suite;
use crate::text::units::MIB;
use crate::text::{Blob, RealPath, name_below, show, show_path};
use crate::unpack::{Budget, is_clutter};

/// Someone's files.
pub struct Work {
    pub path: PathBuf,
    /// By their paths in the project.
    pub files: Vec<(String, PathBuf)>,
    /// Where the program starts, if that has been chosen.
    pub main: Option<PathBuf>,
}

impl Work {
    /// A lone file takes the place of the reference's lone file of its kind, since a site may have
    /// named it after its student. `layout` has the reference's paths.
    pub fn fitted_to(mut self, layout: &[String]) -> Self {
        if let [(name, _)] = &mut self.files[..] {
            let alike = layout
                .iter()
                .filter(|path| Path::new(path).extension() == Path::new(name).extension());
            if let [only] = alike.collect::<Vec<_>>()[..] {
                name.clone_from(only);
            }
        }
        self
    }
}

/// The files that a program could start in, which are none or several.
#[derive(Debug)]
pub struct Unclear(pub Vec<PathBuf>);

impl std::error::Error for Unclear {}

impl std::fmt::Display for Unclear {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let names: Vec<_> = self.0.iter().take(6).map(|path| show_path(path)).collect();
        match &names[..] {
            [] => formatter
                .write_str("there is no source file in a known language; name the solver with -s"),
            _ => write!(
                formatter,
                "there are several programs ({}); name the one to judge",
                names.join(", ")
            ),
        }
    }
}

impl Planner {
    /// The plan of a solver of `suite`.
    pub fn plan_solver(&self, spec: &Spec, suite: &Suite) -> Result<BuildPlan> {
        let spec = &suite.settings.as_solver(spec);
        if !suite.is_assignment() {
            return self.plan(spec, &suite.settings.allowed);
        }
        let (work, program) = self.work_at(spec, suite)?;
        if program.is_some() && suite.settings.assignment.build.is_some() {
            bail!(
                "`build` needs the solver's sources, and `{}` is a command; name its folder with -s",
                show(&spec.text)
            );
        }
        Ok(BuildPlan {
            name: show(&spec.text),
            ..self.project(work.fitted_to(&self.layout(suite)), program, suite)?
        })
    }

    /// The plan of a checker, an interactor, a generator or a validator of `suite`.
    pub fn plan_helper(&self, spec: &Spec, suite: &Suite) -> Result<BuildPlan> {
        if !spec.options.by_script {
            return self.plan(spec, &suite.settings.allowed);
        }
        let assignment = Assignment {
            build: Some("./build".into()),
            run: Some("./run".into()),
            build_time_limit: suite.settings.assignment.build_time_limit,
            ..Assignment::default()
        };
        let settings = Settings {
            assignment,
            ..suite.settings.clone()
        };
        let own = Suite::empty(suite.name.clone(), suite.folder.clone(), settings);
        let (work, _) = self.work_at(spec, &own)?;
        Ok(BuildPlan {
            name: show(&spec.text),
            ..self.project(work, None, &own)?
        })
    }

    /// The paths in an assignment's reference solver.
    pub fn layout(&self, suite: &Suite) -> Vec<String> {
        let spec = suite
            .settings
            .reference
            .as_ref()
            .filter(|_| suite.is_assignment());
        let files = spec
            .and_then(|spec| self.work_at(spec, suite).ok())
            .map(|(work, _)| work.files);
        files.into_iter().flatten().map(|(name, _)| name).collect()
    }

    /// The files that `spec` names, or the program that it is if it has none to copy.
    fn work_at(&self, spec: &Spec, suite: &Suite) -> Result<(Work, Option<BuildPlan>)> {
        let path = spec.base.join(&spec.text);
        if path.is_dir() {
            let (path, provided) = (path.real_path()?, &suite.settings.assignment.provide);
            let provided: Vec<_> = provided
                .iter()
                .flat_map(|folder| folder.real_path())
                .collect();
            let files = files_below(&path, |inner| {
                !self.secrets.guarded.contains(inner) && !provided.iter().any(|own| own == inner)
            })?;
            return Ok((
                Work {
                    path,
                    files,
                    main: None,
                },
                None,
            ));
        }
        let plan = self.plan(spec, &suite.settings.allowed)?;
        let Some(sources) = plan.sources().filter(|_| plan.args.is_empty()) else {
            return Ok((
                Work {
                    path: plan.path.clone(),
                    files: Vec::new(),
                    main: None,
                },
                Some(plan),
            ));
        };
        let main = sources.files[0].path.clone();
        let root = main
            .ancestors()
            .nth(sources.files[0].name.iter().count())
            .unwrap_or(&main);
        let own = plan
            .with_role(&[Role::Source, Role::Module])
            .filter(|path| path.starts_with(root) && path.is_file());
        let files: BTreeMap<_, _> = own
            .map(|path| (name_below(root, path), path.to_path_buf()))
            .collect();
        Ok((
            Work {
                path: plan.path.clone(),
                files: files.into_iter().collect(),
                main: Some(main),
            },
            None,
        ))
    }

    pub fn project(
        &self,
        mut work: Work,
        program: Option<BuildPlan>,
        suite: &Suite,
    ) -> Result<BuildPlan> {
        let (settings, folder) = (
            &suite.settings,
            os::private_folder().context("can't make a temporary folder")?,
        );
        let (assignment, root) = (&settings.assignment, folder.path().real_path()?);
        let provide = self.to_provide(&mut work, assignment);
        let mut provided = BTreeMap::new();
        for folder in &provide {
            let shown = || format!("`provide` names {}", show_path(folder));
            match folder.file_name() {
                Some(name) if folder.is_file() => {
                    _ = provided.insert(name.to_string_lossy().into_owned(), folder.clone())
                }
                _ => provided.extend(
                    files_below(&folder.real_path().with_context(shown)?, |_| true)
                        .with_context(shown)?,
                ),
            }
        }
        work.files
            .retain(|(name, path)| !provided.contains_key(name) && !is_built(path));
        work.files
            .sort_by_key(|(name, path)| (Some(path) != work.main.as_ref(), name.clone()));

        let (mut hashes, mut own) = (BTreeMap::new(), Vec::new());
        for (name, path) in work
            .files
            .iter()
            .map(|(name, path)| (name, path))
            .chain(&provided)
        {
            let bytes =
                std::fs::read(path).with_context(|| format!("can't read {}", show_path(path)))?;
            let hash = Fingerprint::from(blake3::hash(&bytes));
            crate::process::put_file(&root, name.as_ref(), &bytes.into())
                .context("can't write a temporary file; free some space or set TMPDIR")?;
            own.extend((own.len() < work.files.len()).then_some(hash));
            hashes.insert(name, hash);
        }

        let names = called_names(suite, |name| hashes.contains_key(&name.to_string()));
        let is_started = suite.starts_program && assignment.run.is_none();
        let program = match program {
            None if assignment.build.is_none() && (is_started || !names.is_empty()) => {
                let provided: Vec<_> = provided.keys().map(|name| root.join(name)).collect();
                let files = self.program_in(&root, &work, &provided, &names)?;
                Some(self.of_sources(
                    self.sources_within(&root, &files, &settings.build_options)?,
                    files[0].clone(),
                    &settings.allowed,
                )?)
            }
            given => given,
        };
        let commands = [&assignment.build, &assignment.run]
            .into_iter()
            .flatten()
            .chain(&suite.commands);
        let languages = hashes
            .keys()
            .filter_map(|name| self.languages.of(name.as_ref()));
        let languages: BTreeMap<_, _> = languages
            .map(|language| (&language.name, language.clone()))
            .collect();
        let project = Project {
            folder,
            own,
            hash: Fingerprint::of("project").add("files", &hashes).finish(),
            assignment: assignment.clone(),
            commands: commands.map(|command| format!("{command}\n")).collect(),
            languages: languages.into_values().collect(),
            program: program.map(|program| (Arc::new(program), names)),
            starts_program: suite.starts_program,
            limits: settings.rules.limits,
        };
        let mut reads: Vec<_> = work
            .files
            .iter()
            .map(|(_, path)| (path.clone(), Role::Source))
            .collect();
        reads.extend(provide.into_iter().map(|folder| (folder, Role::Provided)));
        self.start(
            work.path.clone(),
            Start::Project(project.into()),
            reads,
            &settings.allowed,
        )
    }

    /// The teacher's folders, and the jury's files for the work's language, whose name for it `work` takes.
    fn to_provide(&self, work: &mut Work, assignment: &Assignment) -> Vec<PathBuf> {
        let mut paths = work
            .main
            .iter()
            .chain(work.files.iter().map(|(_, path)| path));
        let language = paths.find_map(|path| self.languages.of(path));
        let included = language.map_or(&[][..], |language| assignment.included.of(&language.name));
        if let (Some(stem), Some(language), [_, ..]) =
            (&assignment.included.stem, language, included)
        {
            // The jury takes one file, and those beside it are other solvers.
            work.files
                .retain(|(_, path)| work.main.as_ref().is_none_or(|main| main == path));
            if let [(name, _)] = &mut work.files[..] {
                *name = format!("{stem}.{}", language.extensions[0]);
            }
        }
        [included, &assignment.provide].concat()
    }

    /// The sources in the copy at `root`, the one that it starts in first. A teacher's driver comes before any other.
    fn program_in(
        &self,
        root: &Path,
        work: &Work,
        provided: &[PathBuf],
        names: &[String],
    ) -> Result<Vec<PathBuf>> {
        let language = |path: &Path| self.languages.of(path).map(|language| &language.name);
        let own = work
            .files
            .iter()
            .map(|(name, origin)| (root.join(name), origin));
        let origins: BTreeMap<_, _> = own.filter(|(path, _)| language(path).is_some()).collect();
        let used: BTreeSet<_> = origins.keys().map(|path| language(path)).collect();
        let own: Vec<_> = origins.keys().cloned().collect();
        let all: Vec<_> = own
            .iter()
            .chain(
                provided
                    .iter()
                    .filter(|path| used.contains(&language(path))),
            )
            .cloned()
            .collect();
        let starts: Vec<_> = marked_entry_points(&all, &self.languages)
            .into_iter()
            .cloned()
            .collect();

        let (drivers, own_starts): (Vec<_>, Vec<_>) = starts
            .iter()
            .cloned()
            .partition(|path| provided.contains(path));
        // Any script could be run, so a teacher's that the work does not import yet is no driver.
        let is_script = |path: &Path| {
            self.languages
                .of(path)
                .is_some_and(|language| language.is_interpreted())
        };
        if let [driver] = &drivers[..]
            && (!is_script(driver) || own_starts.is_empty() || mentions_any(driver, &own))
        {
            // With nothing else to link, a second `main` must be heard of.
            let left_out = if own_starts.len() < own.len() {
                &starts[..]
            } else {
                &[]
            };
            return Ok(with_helpers(driver, &all, left_out));
        }
        let mut found = if own_starts.is_empty() {
            entry_points(&own, &self.languages)
        } else {
            own_starts.iter().collect()
        };
        let chosen = own
            .iter()
            .find(|path| Some(origins[*path]) == work.main.as_ref());
        let is_called = |path: &&PathBuf| {
            names
                .iter()
                .any(|name| path.file_stem().is_some_and(|stem| stem == &**name))
        };
        if found.iter().any(is_called) {
            found.retain(is_called);
        }
        match (chosen, &found[..]) {
            (Some(main), _) | (None, &[main]) => Ok(with_helpers(main, &all, &starts)),
            (None, [first, ..]) if own_starts.is_empty() => Ok(with_helpers(first, &all, &starts)),
            _ => Err(Unclear(found.iter().map(|path| origins[*path].clone()).collect()).into()),
        }
    }
}

fn mentions_any(script: &Path, modules: &[PathBuf]) -> bool {
    let code = crate::text::read_text(script).unwrap_or_default();
    let mut imports = code
        .lines()
        .filter(|line| line.contains("import") || line.contains("require"));
    imports.any(|line| {
        modules
            .iter()
            .filter_map(|path| path.file_stem()?.to_str())
            .any(|stem| line.contains(stem))
    })
}

/// An old binary or object file would keep `make` from building the sources.
fn is_built(path: &Path) -> bool {
    let start = Blob::open(path)
        .and_then(|file| file.read(0..4))
        .unwrap_or_default();
    os::is_native(&start)
        || path.extension().is_some_and(|ending| {
            ["o", "obj", "exe", "class", "pyc"]
                .iter()
                .any(|built| ending == *built)
        })
}

fn files_below(folder: &Path, wanted: impl Fn(&Path) -> bool) -> Result<Vec<(String, PathBuf)>> {
    let walk = WalkDir::new(folder)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| {
            let name = entry.file_name().to_string_lossy();
            !is_clutter(&name) && !FOREIGN.contains(&&*name) && wanted(entry.path())
        });
    let (mut files, mut budget) = (Vec::new(), Budget::new(256 * MIB, 5000));
    for entry in walk {
        let path = entry?.into_path();
        if let Some(file) = path.metadata().ok().filter(|file| file.is_file()) {
            budget
                .spend(file.len())
                .with_context(|| format!("{} is too large to be one program", show_path(folder)))?;
            files.push((name_below(folder, &path), path));
        }
    }
    Ok(files)
}

/// Each `./name` that the teacher's commands start, and that is not there and not built by them.
fn called_names(suite: &Suite, exists: impl Fn(&str) -> bool) -> Vec<String> {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [
            r"(?:^|[\s;|&(`])\./([\w.+-]+)(?:$|[^/\w.+-])",
            r"(?m)(?:^|[;&])\s*(?:make|cmake|gcc|g\+\+|cc|clang|rustc|cargo|go)\s",
        ]
        .map(|pattern| Regex::new(pattern).expect("a valid pattern"))
    });
    let [call, builds] = &*PATTERNS;
    let commands = suite
        .commands
        .iter()
        .filter(|command| suite.steps.is_empty() && !builds.is_match(command));
    let found = commands
        .chain(&suite.settings.assignment.run)
        .flat_map(|command| call.captures_iter(command));
    let mut names: BTreeSet<_> = found
        .map(|found| found[1].to_string())
        .filter(|name| !exists(name))
        .collect();
    // `./input.txt` is a file to read or write.
    names.retain(|name| !name.contains('.') || name.ends_with(".out") || name.ends_with(".exe"));
    names.into_iter().collect()
}
