//! Reads one folder as a suite, with its settings and its cases.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::link_to_problem::{Link, Linker, Links};
use super::project::Project;
use super::roots::{self, CasesRoot, SuiteFolder};
use super::{comparison, solver};
use crate::config::{Config, ProblemId, Settings, Spec, SuiteOptions};
use crate::model::{Choice, Reason, Topic};
use crate::suite::formats::{self, Draft, NO_CASES, Request};
use crate::suite::{Case, CaseData, Content, Layers, Selection, Suite};
use crate::text::{RealPath, show, show_path, slashed};

/// Reads suites, and gathers what they have in common.
pub struct Finder<'a> {
    /// Why these folders are searched, unless a suite's own files give another reason.
    reason: Reason,
    config: &'a Config,
    flags: &'a SuiteOptions,
    time_scale: f64,
    seeds: Vec<u64>,
    pub linker: Linker,
    pub selection: Selection,
}

/// One problem in a learner's folder.
#[derive(Clone, Default)]
pub struct Problem {
    pub name: String,
    /// A folder, or a tool's file.
    pub place: PathBuf,
    /// What stands before its cases' ids.
    pub prefix: String,
    /// The ids of its own cases, where it shares its folder.
    pub only: Option<HashSet<String>>,
    /// For where the settings name none.
    pub solver: Option<(PathBuf, Reason)>,
    pub skip: Option<String>,
    /// An input that its name does not give away.
    pub input: Option<PathBuf>,
    /// The problem on a site that its folder is linked to.
    pub link: Option<ProblemId>,
    /// In a linked folder: the file where a learner's tool keeps more cases for this source.
    pub tool_file: Option<PathBuf>,
    pub lacks_source: bool,
}

impl<'a> Finder<'a> {
    pub fn new(project: &'a Project, reason: Reason, links: Links) -> Self {
        let config = &project.config;
        let run = &project.options;
        let mut selection = Selection::default();
        selection.guarded.extend(config.cases_folder().real_path());
        Self {
            reason,
            config,
            flags: &project.flags,
            time_scale: run.time_scale(),
            seeds: (0..run.count.unwrap_or(100))
                .map(|nth| run.seed().wrapping_add(nth.into()))
                .collect(),
            linker: Linker::new(project, links),
            selection,
        }
    }

    pub fn problem(&mut self, problem: &Problem) -> Result<Suite> {
        let Problem {
            name,
            prefix,
            solver,
            skip,
            input,
            place: folder,
            ..
        } = problem.clone();
        let root = CasesRoot {
            name: name.clone(),
            folder: folder.clone(),
            home: false,
            foreign: false,
            wanted: Vec::new(),
        };
        let place = SuiteFolder {
            name,
            folder,
            prefix: prefix.clone(),
            shallow: true,
            is_learners: true,
            declared: false,
        };
        let folders = roots::CASE_FOLDERS
            .iter()
            .map(|name| root.folder.join(name));
        self.selection
            .guarded
            .extend(folders.flat_map(|folder| folder.real_path()));
        let top = self.flags.clone().over(&self.config.top);
        let mut suite = self.suite(place, &root, &top, &[], problem)?;
        if let Some(input) = input {
            let id = format!(
                "{prefix}{}",
                input.file_stem().unwrap_or_default().display()
            );
            let data = CaseData::pair(&suite.settings, Content::File(input.clone()), None);
            let case = Case::faulty(id, input, suite.settings.rules.clone(), String::new());
            suite.add(Case {
                files: Ok(data),
                ..case
            });
        }
        let settings = &mut suite.settings;
        let lacks_solver =
            problem.lacks_source && settings.solver.is_none() && self.flags.engine.is_none();
        let no_source =
            lacks_solver.then(|| "it has no source in a language that we can run".into());
        settings.skip = no_source.or(settings.skip.take()).or(skip);
        if let Some((source, reason)) = solver
            && settings.solver.is_none()
            && self.flags.engine.is_none()
        {
            solver::assign(&mut suite, &source, reason);
        }
        if let (Some(reason), []) = (&suite.settings.skip, &suite.cases[..]) {
            let (rules, id) = (suite.settings.rules.clone(), format!("{prefix}{NO_CASES}"));
            suite.add(Case::faulty(id, root.folder, rules, reason.clone()));
        }
        Ok(suite)
    }

    pub fn search(&mut self, root: &CasesRoot) -> Result<Vec<Suite>> {
        self.selection.guarded.extend(root.folder.real_path());
        let top = self.flags.clone().over(&self.config.top);
        let suite_folders = root.suite_folders(self.config, &top, &mut self.selection.warnings)?;
        if root.home {
            self.warn_of_absent_suites(root, &suite_folders);
            self.selection.watched.push(root.folder.clone());
        }
        let mut suites = Vec::new();
        for place in suite_folders {
            self.selection.guarded.extend(place.folder.real_path());
            let whole = root
                .wanted
                .iter()
                .any(|wanted| place.folder.starts_with(wanted));
            let parts: Vec<_> = root
                .wanted
                .iter()
                .filter(|wanted| place.holds(wanted, &top))
                .collect();
            if !whole && parts.is_empty() {
                continue;
            }
            let name = show(&place.name);
            let mut suite = self
                .suite(
                    place,
                    root,
                    &top,
                    if whole { &[] } else { &parts },
                    &Problem::default(),
                )
                .with_context(|| format!("in the suite {name}"))?;
            if suite.is_refused {
                suites.push(suite);
                continue;
            }
            let holds = |part: &Path, case: &Case| {
                case.path.starts_with(part) || case.answer_path() == Some(part)
            };
            for part in parts.iter().filter(|part| !part.is_dir()) {
                if !suite.cases.iter().any(|case| holds(part, case)) {
                    bail!(
                        "{} is not the input of a case; name it NAME.in, or set `input-pattern`. If it is the solver, no known language has its extension: give an executable after -s, or add a [language.NAME] to harness.toml",
                        show_path(part)
                    );
                }
            }
            suite
                .cases
                .retain(|case| whole || parts.iter().any(|part| holds(part, case)));
            if !whole {
                suite.unit_tests = None;
            }
            if !suite.cases.is_empty() || suite.is_incomplete() {
                suites.push(suite);
            }
        }
        Ok(suites)
    }

    fn warn_of_absent_suites(&mut self, root: &CasesRoot, suite_folders: &[SuiteFolder]) {
        let present: HashSet<_> = suite_folders.iter().map(|place| &place.name).collect();
        for name in self
            .config
            .layout
            .suite
            .keys()
            .filter(|name| !present.contains(name))
        {
            let (name, folder) = (show(name), show_path(&root.folder));
            self.selection.warnings.push(format!(
                "harness.toml has [suite.{name}], but {folder} has no such suite; check the name"
            ));
        }
    }

    /// `parts` are the files and folders in it that were named, if not all of it. `problem` is what is
    /// known of it as a learner's.
    fn suite(
        &mut self,
        place: SuiteFolder,
        root: &CasesRoot,
        top: &SuiteOptions,
        parts: &[&PathBuf],
        problem: &Problem,
    ) -> Result<Suite> {
        let format = formats::of(&place.folder);
        let package_data = format.data_folder(&place.folder);
        let must_have_cases = place.declared || package_data.is_some();
        // A jury's package is a whole problem already. A tool's file is not.
        let can_be_linked = package_data.is_none() || place.folder.is_file();
        let mut data = package_data.unwrap_or(place.folder.clone());
        let mut chosen = self
            .config
            .layout
            .suite
            .get(&place.name)
            .cloned()
            .unwrap_or_default();
        let mut project = self.config.folder.clone();
        if let Some(own) = self.own_file(&place, root)? {
            project = place.folder.clone();
            if let Some(cases) = own.own_cases() {
                data = place.folder.join(cases);
                self.selection.guarded.extend(data.real_path());
                self.selection
                    .warnings
                    .extend(stray_case(&place.folder, &data));
            }
            chosen = own.top.over(&chosen);
        }
        let mut layers = Layers {
            name: &place.name,
            flags: self.flags,
            own: chosen,
            top: self.config.top.clone(),
            time_scale: self.time_scale,
        };
        // Cases at the top of the settings are one suite's, not every suite's.
        if !(root.home && place.folder == root.folder) {
            (layers.top.case, layers.top.unit_tests, layers.top.test_list) = Default::default();
        }
        let options = layers.all();
        let mut teachers = options.provide.clone();
        teachers.extend(
            options
                .solver
                .iter()
                .filter(|_| options.has_own_cases())
                .map(|spec| spec.base.join(&spec.text)),
        );
        let patterns = options.patterns();
        let request = Request {
            folder: &place.folder,
            data: &data,
            patterns: patterns.as_ref(),
            parts,
            enter: &|folder| {
                !teachers.iter().any(|own| own == folder)
                    && (!place.shallow
                        || roots::is_layout_folder(folder, top)
                        || place.is_learners
                            && (data != place.folder
                                || roots::CASE_FOLDERS
                                    .iter()
                                    .any(|name| folder.ends_with(name))))
            },
            project: &project,
            options: &options,
            seeds: &self.seeds,
        };
        let mut draft = format.read(&request)?;
        if !draft.refused {
            draft.cases.extend(formats::inline::read(&request)?);
        }
        add_learners_part(&mut draft, problem, &request)?;
        let link = self.linker.link_of(&place.folder, &layers);
        let link = link.filter(|_| can_be_linked && !draft.refused);
        if let Some(link) = &link {
            draft = self
                .linker
                .read(link, draft, &request, &mut self.selection.warnings)?;
        }
        let mut suite = layers.suite(&mut draft, &request, &place.prefix_for(&data))?;
        if suite.cases.is_empty() && !suite.is_incomplete() && must_have_cases {
            let fault = format!(
                "there are no cases in {}; add one with `harness add`, or set `skip`",
                show_path(&data)
            );
            suite.add(Case::faulty(
                place.name.clone(),
                data.clone(),
                suite.settings.rules.clone(),
                fault,
            ));
        }
        suite.choices = self.choices(&suite.settings, &layers, &draft, &request);
        if let Some(Link { id, reason, .. }) = link {
            suite
                .choices
                .insert(0, Choice::new(Topic::Problem, id.to_string(), reason));
            suite.problem = Some(id);
        }
        // Such a project is the solver, unless another is named.
        if suite.is_project() && suite.settings.solver.is_none() {
            let base = if place.folder.is_dir() && data != place.folder {
                place.folder.clone()
            } else {
                project
            };
            let choice = Choice::new(Topic::Solver, show_path(&base), Reason::Assignment);
            suite.choices.push(choice);
            suite.settings.solver = Some(Spec::new(".", base));
        }
        self.selection.warnings.extend(draft.warnings);
        self.selection
            .guarded
            .extend(draft.linked.into_iter().chain(data.real_path()));
        if !root.foreign {
            self.selection.watched.extend([place.folder.clone(), data]);
        }
        Ok(suite)
    }

    /// Which layer of the settings gave the suite its cases, its solver and its comparison.
    fn choices(
        &self,
        settings: &Settings,
        layers: &Layers,
        draft: &Draft,
        request: &Request,
    ) -> Vec<Choice> {
        let cases_reason = if formats::is_package(request.folder) {
            Reason::Format
        } else if request.data != request.folder || request.options.has_own_cases() {
            Reason::Settings
        } else {
            self.reason
        };
        let mut choices = vec![Choice::new(
            Topic::Cases,
            show_path(request.data),
            cases_reason,
        )];
        choices.extend(named_solver(self.flags, settings));
        let strongest_first = [
            (self.flags, Reason::CommandLine),
            (&layers.own, Reason::Settings),
            (&draft.options, Reason::Format),
            (&layers.top, Reason::Settings),
            (&draft.defaults, Reason::Format),
        ];
        let layer = strongest_first
            .iter()
            .find(|(options, _)| options.says_how_to_compare());
        let reason = layer.map_or(Reason::Default, |(_, reason)| *reason);
        choices.push(Choice::new(
            Topic::Comparison,
            comparison::describe(settings),
            reason,
        ));
        choices
    }

    /// The `harness.toml` in the suite's own folder.
    fn own_file(&mut self, place: &SuiteFolder, root: &CasesRoot) -> Result<Option<Config>> {
        let own = Config::in_folder(&place.folder)?.filter(|own| own.file != self.config.file);
        let Some(mut own) = own else { return Ok(None) };
        let path = own.file.clone().unwrap_or_default();
        let shown = show_path(&path);
        if !own.layout.suite.is_empty() || !own.layout.suites.is_empty() {
            bail!(
                "{shown} describes a whole project, not one suite; run from its folder, or give --config {shown}"
            );
        }
        let mut unused = own.project_keys.clone();
        let top = &mut own.top;
        if root.foreign
            && !(top.allow_read.is_empty()
                && top.allow_write.is_empty()
                && top.allow_env.is_empty())
        {
            (top.allow_read, top.allow_write, top.allow_env) = Default::default();
            unused.push("allow-*".into());
        }
        if !unused.is_empty() {
            self.selection.warnings.push(format!(
                "{shown}: {} can't be set there; use the project's harness.toml",
                unused.join(", ")
            ));
        }
        self.selection.watched.push(path);
        Ok(Some(own))
    }
}

/// Leaves just the learner's cases of this problem in `draft`.
fn add_learners_part(draft: &mut Draft, problem: &Problem, request: &Request) -> Result<()> {
    if let Some(only) = &problem.only {
        // The folder's other files are not this problem's.
        draft.warnings.clear();
        let inner = request
            .data
            .strip_prefix(request.folder)
            .unwrap_or("".as_ref());
        draft
            .cases
            .retain(|case| only.contains(&slashed(inner.join(&case.id))));
    }
    if let Some(file) = &problem.tool_file {
        let kept = formats::of(file).read(&Request {
            folder: file,
            data: file,
            ..*request
        })?;
        for mut case in kept.cases {
            case.id = format!("saved/{}", case.id);
            draft.cases.push(case);
        }
    }
    Ok(())
}

/// The choice of a solver that the user named.
pub fn named_solver(flags: &SuiteOptions, settings: &Settings) -> Option<Choice> {
    let reason = match flags.solver {
        Some(_) => Reason::CommandLine,
        None => Reason::Settings,
    };
    let name = show(&settings.solver.as_ref()?.text);
    Some(Choice::new(Topic::Solver, name, reason))
}

/// A case that lies beside its suite's cases folder would be left out of a passing run.
fn stray_case(suite: &Path, cases: &Path) -> Option<String> {
    if suite == cases {
        return None;
    }
    let paths = suite.read_dir().ok()?.flatten().map(|entry| entry.path());
    let stray = paths
        .filter(|path| {
            path.extension()
                .is_some_and(|end| end.eq_ignore_ascii_case("in"))
        })
        .min()?;
    Some(format!(
        "{} is not judged; move it into {}",
        show_path(&stray),
        show_path(cases)
    ))
}
