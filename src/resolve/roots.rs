//! Decides which folder acts as the cases folder for a PATH, and which folders in it are suites.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::config::{Config, FILE_NAME, SuiteOptions};
use crate::engines;
use crate::suite::{MOST_CASES, Selection, folder_role, formats, oddity};
use crate::text::{RealPath, decode_name, name_below, natural, nfc, show, show_path};
use crate::unpack::{self, Budget, Zip, is_clutter};

/// Where learners and their tools keep cases, beside a source.
pub const CASE_FOLDERS: &[&str] = &["test", "tests", "testcases", "samples", "res", "cases"];
const LARGEST_ZIP: u64 = 16 << 30;

/// The folder that acts as `cases/` for one or more PATHs.
pub struct CasesRoot {
    pub folder: PathBuf,
    pub name: String,
    /// It is the project's own cases folder.
    pub home: bool,
    /// It came out of a zip, so its settings may grant nothing.
    pub foreign: bool,
    /// The files and folders in it that were asked for.
    pub wanted: Vec<PathBuf>,
}

/// A folder that may be a suite.
pub struct SuiteFolder {
    pub name: String,
    pub folder: PathBuf,
    /// What stands before its cases' ids.
    pub prefix: String,
    /// Its subfolders are suites of their own, but for a layout's.
    pub shallow: bool,
    /// It is a learner's folder, whose [`CASE_FOLDERS`] are part of it.
    pub is_learners: bool,
    /// The user has called it a suite, so it must have cases.
    pub declared: bool,
}

impl SuiteFolder {
    /// Whether `path` is a part of it, and not of a suite in one of its folders.
    pub fn holds(&self, path: &Path, top: &SuiteOptions) -> bool {
        let Some(first) = path
            .strip_prefix(&self.folder)
            .ok()
            .and_then(|rest| rest.iter().next())
        else {
            return false;
        };
        let first = self.folder.join(first);
        !self.shallow || !first.is_dir() || is_layout_folder(&first, top)
    }

    /// What stands before the ids of the cases in `data`.
    pub fn prefix_for(&self, data: &Path) -> String {
        match data.strip_prefix(&self.folder) {
            Ok(inner) if !inner.as_os_str().is_empty() && !data.is_file() => {
                format!("{}{}/", self.prefix, crate::text::slashed(inner))
            }
            _ => self.prefix.clone(),
        }
    }
}

/// The project that the current folder belongs to, and the folder to judge when no PATH is given.
///
/// In one problem's folder of a larger project, that is the larger project and that one problem.
pub fn project_of(named: Option<&Path>) -> Result<(Config, Option<PathBuf>)> {
    let nearest = Config::find(named)?;
    if named.is_some() {
        return Ok((nearest, None));
    }
    let is_own_file = nearest.file.is_some() && nearest.project_keys.is_empty();
    if is_own_file
        && let Some(parent) = nearest.folder.parent()
        && let Ok(Some(above)) = Config::nearest(parent)
        && (listed(&above)?.contains(&nearest.folder)
            || above.layout.suites.is_empty()
                && nearest.folder.parent() == Some(&above.cases_folder()))
    {
        return Ok((above, Some(nearest.folder)));
    }
    let here = std::env::current_dir()?;
    let own = listed(&nearest)?
        .into_iter()
        .find(|suite| here.starts_with(suite));
    Ok((nearest, own))
}

fn name_of(path: &Path) -> String {
    decode_name(
        path.file_name()
            .unwrap_or(path.as_os_str())
            .as_encoded_bytes(),
    )
}

/// With `..` resolved. Links are followed only where that is needed, so that ids keep the names on view.
fn tidy(path: &Path) -> Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let parts: Vec<_> = path.iter().collect();
    let Some(last) = parts.iter().rposition(|part| *part == "..") else {
        return Ok(parts.iter().collect());
    };
    let mut tidy = parts[..=last].iter().collect::<PathBuf>().real_path()?;
    tidy.extend(&parts[last + 1..]);
    Ok(tidy)
}

/// Whether nothing says where the project's cases are.
pub fn lacks_cases_folder(config: &Config) -> bool {
    !config.cases_folder().exists()
        && config.layout.cases.is_none()
        && !config.has_own_cases()
        && !formats::is_package(&config.folder)
}

pub fn gather(
    paths: &[PathBuf],
    config: &Config,
    selection: &mut Selection,
) -> Result<Vec<CasesRoot>> {
    let home = tidy(&config.cases_folder()).unwrap_or_else(|_| config.cases_folder());
    let is_package =
        || formats::package_in(&config.folder).is_some() && config.layout.cases.is_none();
    if paths.is_empty() && !home.exists() && !config.has_own_cases() && is_package() {
        return gather(std::slice::from_ref(&config.folder), config, selection);
    }
    if paths.is_empty() && !home.exists() && config.has_own_cases() && config.layout.cases.is_none()
    {
        return Ok(vec![around(home.clone(), &home, config)?]);
    }
    if paths.is_empty() && !home.exists() {
        bail!(
            "there are no cases: {} does not exist; name a folder, or paste a case with `harness add`",
            show_path(&home)
        );
    }
    let mut roots: Vec<CasesRoot> = Vec::new();
    for given in if paths.is_empty() {
        std::slice::from_ref(&home)
    } else {
        paths
    } {
        let found = given
            .symlink_metadata()
            .map_err(anyhow::Error::from)
            .and_then(|_| tidy(given));
        let path = found.with_context(|| format!("can't find {}", show_path(given)))?;
        let root = if unpack::is_zip(&path) {
            unpack(&path, selection)?
        } else {
            around(path, &home, config)?
        };
        match roots.iter_mut().find(|known| known.folder == root.folder) {
            Some(known) => known.wanted.extend(root.wanted),
            None => roots.push(root),
        }
    }
    Ok(roots)
}

fn around(mut path: PathBuf, home: &Path, config: &Config) -> Result<CasesRoot> {
    if !path.starts_with(home)
        && let (Ok(real_home), Ok(real)) = (home.real_path(), path.real_path())
        && let Ok(inner) = real.strip_prefix(real_home)
    {
        path = home.join(inner);
    }
    if path == config.folder && (home.exists() || config.has_own_cases()) {
        path = home.into();
    }
    let related = |suite: &PathBuf| suite.starts_with(&path) || path.starts_with(suite);
    let is_home = path.starts_with(home)
        && (config.layout.suites.is_empty() || path == home || listed(config)?.iter().any(related));
    let mut folder = if is_home {
        home
    } else if path.is_dir() || formats::package_in(&path).is_some() {
        &path
    } else {
        path.parent().unwrap_or(&path)
    };
    if !is_home {
        // A part of a suite needs the rest: the answers' folder, or the package's settings.
        let holds_it = |above: &&Path| {
            let data = formats::package_in(above).and_then(|format| format.data_folder(above));
            data.is_some_and(|data| folder.starts_with(data))
        };
        if let Some(package) = folder.ancestors().find(holds_it) {
            folder = package;
        } else if folder_role(&name_of(folder)).is_some() {
            folder = folder.parent().unwrap_or(folder);
        }
    }
    Ok(CasesRoot {
        name: name_of(folder),
        folder: folder.into(),
        home: is_home,
        foreign: false,
        wanted: vec![path],
    })
}

fn unpack(zip: &Path, selection: &mut Selection) -> Result<CasesRoot> {
    let place = crate::process::os::private_folder().context("can't make a temporary folder")?;
    let name = name_of(&zip.with_extension(""));
    let folder = place.path().real_path()?.join(&name);
    std::fs::create_dir(&folder)?;
    let mut budget = Budget::new(LARGEST_ZIP, 2 * MOST_CASES as u64);
    Zip::open(zip)
        .and_then(|mut zip| zip.unpack(&folder, &mut budget))
        .with_context(|| format!("can't unpack {}", show_path(zip)))?;
    selection.guarded.extend(zip.real_path());
    selection.watched.push(zip.into());
    selection.unpacked.push((zip.into(), place));
    Ok(CasesRoot {
        wanted: vec![folder.clone()],
        folder,
        name,
        home: false,
        foreign: true,
    })
}

pub fn subfolders(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.exists() || folder.is_file() {
        return Ok(Vec::new());
    }
    let entries = folder
        .read_dir()
        .with_context(|| format!("can't list {}", show_path(folder)))?
        .flatten();
    let is_folder = |entry: &std::fs::DirEntry| {
        entry
            .file_type()
            .is_ok_and(|kind| kind.is_dir() || kind.is_symlink() && entry.path().is_dir())
    };
    let mut folders: Vec<_> = entries
        .filter(is_folder)
        .map(|entry| entry.path())
        .filter(|path| !is_clutter(&name_of(path)))
        .collect();
    folders.sort_by(|a, b| natural(&name_of(a), &name_of(b)));
    Ok(folders)
}

/// The folders that the `suites` patterns match.
fn listed(config: &Config) -> Result<Vec<PathBuf>> {
    let mut all = Vec::new();
    for pattern in &config.layout.suites {
        let mut folders = vec![config.cases_folder()];
        for part in pattern.split('/').filter(|part| !matches!(*part, "" | ".")) {
            if part == "**" {
                bail!("`suites` can't hold **; list each depth, such as [\"a/*\", \"b/*/*\"]");
            }
            let glob = globset::Glob::new(&nfc(part))
                .with_context(|| format!("`suites` has a bad pattern, {}", show(pattern)))?
                .compile_matcher();
            folders = folders
                .iter()
                .map(|folder| subfolders(folder))
                .collect::<Result<Vec<_>>>()?
                .concat();
            folders.retain(|folder| glob.is_match(name_of(folder)));
        }
        all.extend(folders);
    }
    all.sort_by(|a, b| natural(&crate::text::slashed(a), &crate::text::slashed(b)));
    all.dedup();
    Ok(all)
}

/// Whether a folder is part of its parent's layout, rather than a suite.
pub fn is_layout_folder(folder: &Path, options: &SuiteOptions) -> bool {
    let name = name_of(folder);
    let mut patterns = [&options.input_pattern, &options.answer_pattern]
        .into_iter()
        .flatten();
    folder_role(&name).is_some()
        || crate::suite::is_case_folder(folder)
        || patterns.any(|pattern| {
            pattern
                .0
                .0
                .split_once('/')
                .is_some_and(|(first, _)| first == name)
        })
}

impl CasesRoot {
    /// `top` holds the options that apply to every suite.
    pub fn suite_folders(
        &self,
        config: &Config,
        top: &SuiteOptions,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<SuiteFolder>> {
        let below = |folder: PathBuf, declared| {
            let name = name_below(&self.folder, &folder);
            let declared = declared
                || config.layout.suite.contains_key(&name)
                || folder.join(FILE_NAME).exists();
            SuiteFolder {
                prefix: format!("{name}/"),
                name,
                folder,
                shallow: false,
                is_learners: false,
                declared,
            }
        };
        if self.home && !config.layout.suites.is_empty() {
            return Ok(listed(config)?
                .into_iter()
                .map(|folder| below(folder, true))
                .collect());
        }
        let mut folders = subfolders(&self.folder)?;
        folders.retain(|folder| !is_layout_folder(folder, top));
        let is_group = |folder: &PathBuf| {
            top.group
                .keys()
                .any(|group| group.split('/').next() == Some(&name_of(folder)))
        };
        let holds_namesake = folders.iter().any(|folder| name_of(folder) == self.name);
        let is_suite = formats::package_in(&self.folder).is_some()
            || !holds_namesake
                && (engines::find(&self.name).is_ok()
                    || config.layout.suite.contains_key(&self.name))
            || self.folder != config.folder && self.folder.join(FILE_NAME).exists()
            || folders.iter().any(is_group);
        let mut suite_folders = vec![SuiteFolder {
            name: self.name.clone(),
            folder: self.folder.clone(),
            prefix: String::new(),
            shallow: !is_suite,
            is_learners: false,
            declared: false,
        }];
        if is_suite {
            return Ok(suite_folders);
        }
        if self.home {
            let inline = config
                .layout
                .suite
                .iter()
                .filter(|(_, suite)| suite.has_own_cases() || suite.problem.is_some());
            folders.extend(
                inline
                    .map(|(name, _)| self.folder.join(name))
                    .filter(|folder| !folder.exists()),
            );
        }
        let real = self.folder.real_path().unwrap_or_default();
        for folder in folders {
            if folder.is_symlink()
                && folder
                    .real_path()
                    .is_ok_and(|target| real.starts_with(target))
            {
                warnings.push(format!("{}, and is ignored", oddity(&folder)));
            } else if !folder.join("CACHEDIR.TAG").exists() {
                suite_folders.push(below(folder, false));
            }
        }
        Ok(suite_folders)
    }
}
