//! The shell that a teacher's commands run in, with the user's tools and caches in reach.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use anyhow::Context;

use super::access::AccessPolicy;
use super::plan::ProjectPlan;
use super::planner::Planner;
use super::tools::{Tool, Tools, search_path, which};
use crate::fingerprint::Fingerprint;

/// The tools of a project's languages, seen through any shims.
pub fn tools_of(project: &ProjectPlan, planner: &Planner, tools: &Tools) -> Vec<Arc<Tool>> {
    let words = project
        .languages
        .iter()
        .flat_map(|language| language.compile.first().or(language.run.first()));
    let paths = words.filter_map(|word| which(word, &planner.base));
    paths
        .map(|path| tools.trusted(path, &planner.languages))
        .collect()
}

/// Changes when a tool that the commands may call is replaced.
pub fn fingerprint(project: &ProjectPlan, tools: &[Arc<Tool>]) -> Fingerprint {
    let firsts = project
        .commands
        .split(['\n', ';', '&', '|'])
        .filter_map(|command| command.split_whitespace().next());
    let called = std::collections::BTreeSet::from_iter(firsts.filter(|word| !word.contains('/')));
    let paths = called
        .into_iter()
        .filter_map(|word| which(word, "".as_ref()));
    let mut fields = Fingerprint::of("tools");
    for path in paths.chain(tools.iter().map(|tool| tool.path.clone())) {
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

/// Grants what commands need, and gives their variables.
pub fn prepare(
    project: &ProjectPlan,
    tools: &[Arc<Tool>],
    policy: &mut AccessPolicy,
) -> Vec<String> {
    policy.search_path();
    let mut env = Vec::new();
    let mut folders = Vec::new();
    for tool in tools {
        policy.tool(tool);
        env.extend(tool.env.clone());
        // A shim needs the user's home folder, so the real tool goes before it.
        if let Some(folder) = tool.path.parent()
            && !search_path().any(|known| known == folder)
        {
            folders.push(folder.to_path_buf());
        }
    }
    let path = std::env::join_paths(folders.into_iter().chain(search_path())).unwrap_or_default();
    env.push(format!("PATH={}", path.display()));

    let home = std::env::home_dir().unwrap_or_default();
    if project.commands.contains("mvn") {
        let repository = maven_repository();
        policy.tree(&repository);
        // The user's settings may hold passwords. Without them, Maven must not ask where a file came from.
        let options = "-Duser.home=. -Djava.io.tmpdir=. -Daether.enhancedLocalRepository.trackingFilename=none -XX:+UseSerialGC -XX:-UsePerfData";
        env.push(format!(
            "MAVEN_OPTS={options} -Dmaven.repo.local={}",
            repository.display()
        ));
        env.push("MAVEN_ARGS=--offline".into());
    }
    if project.commands.contains("cargo") {
        let cargo = std::env::var_os("CARGO_HOME").map_or(home.join(".cargo"), PathBuf::from);
        for part in ["registry", "git", "config.toml", "config"] {
            policy.tree(&cargo.join(part));
        }
        env.extend([
            format!("CARGO_HOME={}", cargo.display()),
            "CARGO_NET_OFFLINE=true".into(),
        ]);
    }
    env
}
