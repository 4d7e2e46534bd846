//! The shell that a teacher's commands run in, with the user's tools and caches in reach.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use anyhow::Context;
use walkdir::WalkDir;

use super::access::AccessPolicy;
use super::plan::ProjectPlan;
use super::planner::Planner;
use super::tools::{Tool, Tools, search_path, which};
use crate::config::Language;
use crate::fingerprint::Fingerprint;
use crate::process::Access;
use crate::suite::Fetched;
use crate::text::{quote, slashed};

/// The tools of a project's languages, seen through any shims.
pub fn tools_of(languages: &[Arc<Language>], planner: &Planner, tools: &Tools) -> Vec<Arc<Tool>> {
    let words = languages
        .iter()
        .flat_map(|language| language.compile.first().or(language.run.first()));
    let paths = words.filter_map(|word| which(word, &planner.base));
    paths
        .map(|path| tools.trusted(path, &planner.languages))
        .collect()
}

/// The installed programs that `commands` start by name.
fn called_by(commands: &str) -> impl Iterator<Item = PathBuf> {
    let firsts = commands
        .split(['\n', ';', '&', '|'])
        .filter_map(|command| command.split_whitespace().next());
    let called = std::collections::BTreeSet::from_iter(firsts.filter(|word| !word.contains('/')));
    called
        .into_iter()
        .filter_map(|word| which(word, "".as_ref()))
}

/// Changes when a tool that the commands may call is replaced.
pub fn fingerprint(commands: &str, tools: &[Arc<Tool>]) -> Fingerprint {
    let mut fields = Fingerprint::of("tools");
    for path in called_by(commands).chain(tools.iter().map(|tool| tool.path.clone())) {
        let dated = |file: std::fs::Metadata| {
            Some((
                file.len(),
                file.modified().ok()?.duration_since(UNIX_EPOCH).ok()?,
            ))
        };
        fields
            .add_os("tool", &path)
            .add("file", path.metadata().ok().and_then(dated));
    }
    fields.finish()
}

/// The shell's executable.
pub fn path() -> anyhow::Result<PathBuf> {
    let usual = || Some(PathBuf::from("/bin/sh")).filter(|path| path.exists());
    let found = which("bash", "".as_ref()).or_else(usual);
    found.context("the commands need a POSIX shell; on Windows, install Git for Windows")
}

pub fn maven_repository() -> PathBuf {
    std::env::home_dir()
        .unwrap_or_default()
        .join(".m2/repository")
}

/// The words of a program that takes a script as its argument.
pub fn words(fetched: Option<&Fetched>) -> anyhow::Result<Vec<OsString>> {
    let shell = OsString::from(path()?);
    let modules = fetched.map(|it| it.folder.join("node_modules"));
    let Some(modules) = modules.filter(|folder| folder.is_dir()) else {
        return Ok(vec![shell, "-c".into()]);
    };
    // An ES module is looked for only in a folder of this name, whatever `NODE_PATH` says.
    let link = format!(
        "[ -e node_modules ] || ln -s {} node_modules; exec \"$0\" -c \"$@\"",
        quote(&slashed(&modules))
    );
    Ok(vec![shell.clone(), "-c".into(), link.into(), shell])
}

/// Grants the user's tools, and gives the variables that find them. `first` goes before them in `PATH`.
pub fn reach_tools(
    commands: &str,
    tools: &[Arc<Tool>],
    first: Vec<PathBuf>,
    policy: &mut AccessPolicy,
) -> Vec<String> {
    policy.search_path();
    // Such a program may be a link to an installation elsewhere.
    for path in called_by(commands).filter(|path| path.is_symlink()) {
        policy.executable(&path);
    }
    let mut env = Vec::new();
    let mut folders = Vec::from_iter(search_path());
    for tool in tools {
        policy.tool(tool);
        env.extend(tool.env.clone());
        // A shim needs the user's home folder, so the real tool goes just before it.
        if let Some(folder) = tool.path.parent()
            && !folders.iter().any(|known| known == folder)
        {
            let shims = tool.shim.as_deref().and_then(Path::parent);
            let place = folders.iter().position(|known| Some(&**known) == shims);
            folders.insert(place.unwrap_or(0), folder.to_path_buf());
        }
    }
    let path = std::env::join_paths(first.into_iter().chain(folders)).unwrap_or_default();
    env.push(format!("PATH={}", path.display()));
    env
}

/// The user's settings may hold passwords. Without them, Maven must not ask where a file came from.
pub const MAVEN_OPTIONS: &str = "-Duser.home=. -Djava.io.tmpdir=. -Daether.enhancedLocalRepository.trackingFilename=none -XX:+UseSerialGC -XX:-UsePerfData -XX:TieredStopAtLevel=1";
/// In the folder that `setup` leaves: one folder for each package manager.
pub const FETCHED: &str = ".fetched";

/// Grants what a project's commands need, and gives their variables.
pub fn prepare(
    project: &ProjectPlan,
    tools: &[Arc<Tool>],
    policy: &mut AccessPolicy,
) -> Vec<String> {
    let root = project.fetched.as_ref().map(|fetched| &fetched.folder);
    let in_root = |name: &str| Some(root?.join(name)).filter(|path| path.is_dir());
    let fetched = |name: &str| in_root(&format!("{FETCHED}/{name}"));
    // The rest of that folder is a copy of the teacher's files, which may be hidden.
    for folder in [FETCHED, "node_modules"].into_iter().filter_map(in_root) {
        policy.exactly(&folder, Access::Read);
    }
    let gradle = fetched("gradle/wrapper/dists").and_then(|dists| {
        let mut entries = WalkDir::new(dists).max_depth(4).into_iter().flatten();
        Some(entries.find(|it| it.file_name() == "bin")?.into_path())
    });
    let programs = [in_root("node_modules/.bin"), fetched("python/bin"), gradle];
    let mut env = reach_tools(
        &project.commands,
        tools,
        programs.into_iter().flatten().collect(),
        policy,
    );
    let mut set = |name: &str, folder: &Path| env.push(format!("{name}={}", folder.display()));
    let folders = [
        ("PYTHONPATH", "python"),
        ("GOMODCACHE", "go"),
        ("GRADLE_RO_DEP_CACHE", "gradle/caches"),
    ];
    for (name, folder) in folders {
        if let Some(folder) = fetched(folder) {
            set(name, &folder);
        }
    }
    if project.commands.contains("cargo") {
        let home = std::env::home_dir().unwrap_or_default();
        let usual = std::env::var_os("CARGO_HOME").map_or(home.join(".cargo"), PathBuf::from);
        let cargo = fetched("cargo").unwrap_or(usual);
        for part in ["registry", "git", "config.toml", "config"] {
            policy.tree(&cargo.join(part));
        }
        // Cargo opens no crate from a git repository if this file is there and closed.
        if cargo.join("git/db").is_dir() {
            policy.tree("/etc/gitconfig".as_ref());
        }
        set("CARGO_HOME", &cargo);
        env.push("CARGO_NET_OFFLINE=true".into());
    }
    if project.commands.contains("mvn") {
        let repository = fetched("maven").unwrap_or_else(maven_repository);
        policy.tree(&repository);
        env.push(format!(
            "MAVEN_OPTS={MAVEN_OPTIONS} -Dmaven.repo.local={}",
            repository.display()
        ));
        env.push("MAVEN_ARGS=--offline".into());
    }
    let always = [
        "GOPROXY=off",
        "GOTOOLCHAIN=local",
        "GRADLE_USER_HOME=.gradle/home",
    ];
    env.extend(always.map(String::from));
    env
}
