//! From PATH arguments to suites, each with its settings and its cases.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::assemble::Layers;
use super::formats::{self, Request};
use super::roots::{self, Root, Site};
use super::{Case, CaseData, Collection, Content, Suite};
use crate::config::{Comparison, Config, Matching, RunOptions, Spec, SuiteOptions};
use crate::text::{RealPath, show, show_path};

struct Finder<'a> {
    config: &'a Config,
    flags: &'a SuiteOptions,
    time_scale: f64,
    seeds: Vec<u64>,
    collection: Collection,
}

/// The cases that the PATHs, `--filter` and `--exclude` select. There is at least one. Where a suite
/// is incomplete, selecting is left until its cases are known.
pub fn discover(
    paths: &[PathBuf],
    config: &Config,
    flags: &SuiteOptions,
    run: &RunOptions,
) -> Result<Collection> {
    let mut finder = Finder::new(config, flags, run);
    let roots = roots::gather(paths, config, &mut finder.collection)?;
    let mut by_root = roots
        .iter()
        .map(|root| finder.search(root))
        .collect::<Result<Vec<_>>>()?;
    tell_apart(&roots, &mut by_root);
    let collection = Collection {
        suites: by_root.into_iter().flatten().collect(),
        ..finder.collection
    };
    let places = roots
        .iter()
        .flat_map(|root| &root.wanted)
        .map(|path| show_path(path))
        .collect::<Vec<_>>()
        .join(", ");
    settle(collection, places, run)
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
    pub solver: Option<PathBuf>,
    pub skip: Option<String>,
    /// An input that its name does not give away.
    pub input: Option<PathBuf>,
}

/// The id and the input of each case at `place`, in a learner's folder.
pub fn cases_at(
    place: &Path,
    config: &Config,
    flags: &SuiteOptions,
) -> Result<Vec<(String, PathBuf)>> {
    let problem = Problem {
        place: place.into(),
        ..Problem::default()
    };
    let suite = Finder::new(config, flags, &RunOptions::default()).problem(&problem)?;
    Ok(suite
        .cases
        .into_iter()
        .map(|case| (case.id, case.path))
        .filter(|(id, _)| !id.is_empty())
        .collect())
}

pub fn discover_problems(
    problems: &[Problem],
    config: &Config,
    flags: &SuiteOptions,
    run: &RunOptions,
) -> Result<Collection> {
    let mut finder = Finder::new(config, flags, run);
    let suites = problems
        .iter()
        .map(|problem| finder.problem(problem))
        .collect::<Result<_>>()?;
    finder.collection.warnings.sort();
    finder.collection.warnings.dedup();
    let collection = Collection {
        suites,
        is_guessed: true,
        ..finder.collection
    };
    settle(collection, "this folder".into(), run)
}

fn settle(mut collection: Collection, places: String, run: &RunOptions) -> Result<Collection> {
    if collection.suites.is_empty() {
        let warnings: String = collection
            .warnings
            .iter()
            .map(|warning| format!("\n{warning}"))
            .collect();
        bail!(
            "there are no cases in {places}; add a pair such as 1.in and 1.out, or set `input-pattern` and `answer-pattern`{warnings}"
        );
    }
    collection.places = places;
    if !collection.suites.iter().any(Suite::is_incomplete) {
        collection.select(run)?;
    }
    if collection.cases().any(|(_, case)| {
        matches!(
            case.rules.matching,
            Matching::Whole(Comparison::Tolerance(1.0..))
                | Matching::Numbers(1.0..)
                | Matching::Json(1.0..)
        )
    }) {
        collection.warnings.push(
            "a tolerance of 1 or more accepts almost any decimal number; for six places, write 1e-6".into(),
        );
    }
    Ok(collection)
}

impl<'a> Finder<'a> {
    fn new(config: &'a Config, flags: &'a SuiteOptions, run: &RunOptions) -> Self {
        let mut collection = Collection::default();
        collection.guarded.extend(config.cases_folder().real_path());
        Self {
            config,
            flags,
            time_scale: run.time_scale(),
            seeds: (0..run.count.unwrap_or(100))
                .map(|nth| run.seed().wrapping_add(nth.into()))
                .collect(),
            collection,
        }
    }

    fn problem(&mut self, problem: &Problem) -> Result<Suite> {
        let Problem {
            name,
            place,
            prefix,
            only,
            solver,
            skip,
            input,
        } = problem.clone();
        let root = Root {
            name: name.clone(),
            folder: place.clone(),
            home: false,
            foreign: false,
            wanted: Vec::new(),
        };
        let site = Site {
            name,
            folder: place,
            prefix: prefix.clone(),
            shallow: true,
            is_learners: true,
            declared: false,
        };
        let folders = roots::CASE_FOLDERS
            .iter()
            .map(|name| root.folder.join(name));
        self.collection
            .guarded
            .extend(folders.flat_map(|folder| folder.real_path()));
        let warnings = self.collection.warnings.len();
        let (mut suite, _) = self.suite(site, &root, &self.flags.clone().over(&self.config.top))?;
        if let Some(only) = only {
            // The folder's other files are not this problem's.
            self.collection.warnings.truncate(warnings);
            suite
                .cases
                .retain(|case| only.contains(&case.id[prefix.len()..]));
        }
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
        settings.skip = settings.skip.take().or(skip);
        if settings.solver.is_none() && settings.engine.is_none() {
            settings.solver = solver.as_deref().map(Spec::of_file);
        }
        Ok(suite)
    }

    fn search(&mut self, root: &Root) -> Result<Vec<Suite>> {
        self.collection.guarded.extend(root.folder.real_path());
        let top = self.flags.clone().over(&self.config.top);
        let sites = root.sites(self.config, &top, &mut self.collection.warnings)?;
        if root.home {
            self.warn_of_absent_suites(root, &sites);
            self.collection.watched.push(root.folder.clone());
        }
        let mut suites = Vec::new();
        for site in sites {
            self.collection.guarded.extend(site.folder.real_path());
            let whole = root
                .wanted
                .iter()
                .any(|wanted| site.folder.starts_with(wanted));
            let parts: Vec<_> = root
                .wanted
                .iter()
                .filter(|wanted| site.holds(wanted, &top))
                .collect();
            if !whole && parts.is_empty() {
                continue;
            }
            let name = show(&site.name);
            let (mut suite, refused) = self
                .suite(site, root, &top)
                .with_context(|| format!("in the suite {name}"))?;
            if refused {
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

    fn warn_of_absent_suites(&mut self, root: &Root, sites: &[Site]) {
        let present: HashSet<_> = sites.iter().map(|site| &site.name).collect();
        for name in self
            .config
            .layout
            .suite
            .keys()
            .filter(|name| !present.contains(name))
        {
            let (name, folder) = (show(name), show_path(&root.folder));
            self.collection.warnings.push(format!(
                "harness.toml has [suite.{name}], but {folder} has no such suite"
            ));
        }
    }

    /// The suite, and whether it is a package that is refused.
    fn suite(&mut self, site: Site, root: &Root, top: &SuiteOptions) -> Result<(Suite, bool)> {
        let format = formats::of(&site.folder);
        let package_data = format.data_folder(&site.folder);
        let must_have_cases = site.declared || package_data.is_some();
        let mut data = package_data.unwrap_or(site.folder.clone());
        let mut chosen = self
            .config
            .layout
            .suite
            .get(&site.name)
            .cloned()
            .unwrap_or_default();
        let mut project = self.config.folder.clone();
        if let Some(own) = self.own_file(&site, root)? {
            project = site.folder.clone();
            if let Some(cases) = own.own_cases() {
                data = site.folder.join(cases);
                self.collection.guarded.extend(data.real_path());
                self.collection
                    .warnings
                    .extend(stray_case(&site.folder, &data));
            }
            chosen = own.top.over(&chosen);
        }
        let mut layers = Layers {
            name: &site.name,
            flags: self.flags,
            own: chosen,
            top: self.config.top.clone(),
            time_scale: self.time_scale,
        };
        // Cases at the top of the settings are one suite's, not every suite's.
        if !(root.home && site.folder == root.folder) {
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
            folder: &site.folder,
            data: &data,
            patterns: patterns.as_ref(),
            enter: &|folder| {
                !teachers.iter().any(|own| own == folder)
                    && (!site.shallow
                        || roots::is_layout_folder(folder, top)
                        || site.is_learners
                            && (data != site.folder
                                || roots::CASE_FOLDERS
                                    .iter()
                                    .any(|name| folder.ends_with(name))))
            },
            project: &project,
            options: &options,
            seeds: &self.seeds,
        };
        let mut draft = format.read(&request)?;
        draft.cases.extend(formats::inline::read(&request)?);
        let mut suite = layers.suite(&mut draft, &request, &site.prefix_for(&data))?;
        if suite.cases.is_empty() && !suite.is_incomplete() && must_have_cases {
            let fault = format!(
                "there are no cases in {}; add one with `harness add`, or set `skip`",
                show_path(&data)
            );
            suite.add(Case::faulty(
                site.name.clone(),
                data.clone(),
                suite.settings.rules.clone(),
                fault,
            ));
        }
        // Such a project is the solver, unless another is named.
        if suite.is_project() && suite.settings.solver.is_none() {
            let base = if site.folder.is_dir() && data != site.folder {
                site.folder.clone()
            } else {
                project
            };
            suite.settings.solver = Some(Spec::new(".", base));
        }
        self.collection.warnings.extend(draft.warnings);
        self.collection
            .guarded
            .extend(draft.linked.into_iter().chain(data.real_path()));
        if !root.foreign {
            self.collection.watched.extend([site.folder.clone(), data]);
        }
        Ok((suite, draft.refused))
    }

    /// The `harness.toml` in the suite's own folder.
    fn own_file(&mut self, site: &Site, root: &Root) -> Result<Option<Config>> {
        let own = Config::in_folder(&site.folder)?.filter(|own| own.file != self.config.file);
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
            self.collection.warnings.push(format!(
                "{shown}: {} can't be set there; use the project's harness.toml",
                unused.join(", ")
            ));
        }
        self.collection.watched.push(path);
        Ok(Some(own))
    }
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

/// Puts their PATH's name before the ids of roots that would collide.
fn tell_apart(roots: &[Root], by_root: &mut [Vec<Suite>]) {
    if roots.len() < 2 {
        return;
    }
    let names = |suites: &Vec<Suite>| -> HashSet<(bool, String)> {
        let ids = suites
            .iter()
            .flat_map(|suite| &suite.cases)
            .map(|case| (false, case.id.clone()));
        ids.chain(suites.iter().map(|suite| (true, suite.name.clone())))
            .collect()
    };
    let all: Vec<_> = by_root.iter().map(names).collect();
    for (index, (root, suites)) in roots.iter().zip(by_root).enumerate() {
        let others = || (0..roots.len()).filter(|&other| other != index);
        if others().all(|other| all[other].is_disjoint(&all[index])) {
            continue;
        }
        let parts: Vec<_> = root.folder.iter().collect();
        let mut endings = (0..parts.len())
            .rev()
            .map(|start| parts[start..].iter().collect::<PathBuf>());
        let label =
            endings.find(|ending| others().all(|other| !roots[other].folder.ends_with(ending)));
        let label = label.unwrap_or_default().to_string_lossy().into_owned();
        for suite in suites {
            suite.name = if suite.folder == root.folder {
                label.clone()
            } else {
                format!("{label}/{}", suite.name)
            };
            suite
                .cases
                .iter_mut()
                .for_each(|case| case.id = format!("{label}/{}", case.id));
        }
    }
}
