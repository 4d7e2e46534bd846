//! Runs the teacher's `setup` once, with the network, and keeps what it fetched in the cache.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io};

use anyhow::{Context, Result};

use super::builder::Builder;
use super::compile::{self, OUTPUT};
use super::environment::environment;
use super::provided::{FileMap, files_below};
use super::shell::{self, FETCHED, MAVEN_OPTIONS};
use crate::config::Allowed;
use crate::fingerprint::{FileHashes, Fingerprint};
use crate::process::{
    Caps, Confinement, Execution, Job, Program, Runner, Stop, copy_folder, put_file,
};
use crate::suite::{Breakdown, Fetched};
use crate::text::units::{self, MIB};
use crate::text::{Blob, Excerpt, brief, show_path};

const TIME: Duration = Duration::from_secs(15 * 60);
const ROOM: u64 = 4096 * MIB;

/// What finds and trusts a server, and what pip reads to tell it the system's name.
#[rustfmt::skip]
const NETWORK_FILES: &[&str] = &[
    "/etc/resolv.conf", "/etc/host.conf", "/etc/gai.conf", "/etc/ssl/certs", "/etc/pki/tls/certs", "/etc/pki/ca-trust",
    "/etc/ca-certificates", "/etc/pip.conf", "/etc/npmrc", "/etc/gitconfig",
    "/etc/debian_version", "/etc/lsb-release", "/etc/redhat-release", "/etc/alpine-release",
];
/// The caller's variables that start with one of these are passed on, in either case.
#[rustfmt::skip]
const NETWORK_VARIABLES: &[&str] = &[
    "http_proxy", "https_proxy", "no_proxy", "all_proxy", "ssl_cert_", "curl_ca_bundle", "requests_ca_bundle",
    "node_extra_ca_certs", "git_ssl_", "pip_", "npm_config_", "cargo_http_", "goproxy", "gosumdb", "gonosumdb", "goprivate",
];

/// A manifest, a word in it, and the file that is then added, with its text. A build tool fetches what
/// runs a test only when it has one to run, and Cargo wants a source.
const PLACEHOLDERS: &[(&str, &str, &str, &str)] = &[
    ("Cargo.toml", "", "src/lib.rs", ""),
    ("pom.xml", "jupiter", JAVA_TEST, JAVA_TEXT),
    ("build.gradle", "jupiter", JAVA_TEST, JAVA_TEXT),
    ("build.gradle.kts", "jupiter", JAVA_TEST, JAVA_TEXT),
];
const JAVA_TEST: &str = "src/test/java/HarnessSetupTest.java";
const JAVA_TEXT: &str = "class HarnessSetupTest { @org.junit.jupiter.api.Test void runs() {} }\n";

/// `PYTHONPATH` goes before Python's own modules, where an old package such as `argparse` would hide its namesake.
/// This moves the folder to where installed packages are, and has its `.pth` files read.
const AS_INSTALLED: &str = "import os, site, sys
here = os.path.dirname(__file__)
site.addsitedir(here)
sys.path[:] = [it for it in sys.path if it != here]
sys.path.insert(next((at for at, it in enumerate(sys.path) if it.endswith('-packages')), len(sys.path)), here)
";

/// Sends each package manager's downloads to a folder of its own, and all else that it keeps to `TMPDIR`.
fn script(command: &str) -> String {
    format!(
        "exec >&2; fetched=$PWD/{FETCHED}\n\
         export HOME=$TMPDIR PIP_TARGET=$fetched/python CARGO_HOME=$fetched/cargo GOMODCACHE=$fetched/go \
         GOFLAGS=-modcacherw GRADLE_USER_HOME=$fetched/gradle PYTHONPATH=$fetched/python \
         npm_config_install_links=true MAVEN_OPTS=\"{MAVEN_OPTIONS} -Dmaven.repo.local=$fetched/maven\"\n\
         set -e\n{command}"
    )
}

impl Builder {
    /// `files` are all that it is given. `on_start` is called unless the cache has the result. An error is the machine's.
    pub fn run_setup(
        &self,
        command: &str,
        files: &FileMap,
        allowed: &Allowed,
        on_start: impl FnOnce(),
    ) -> Result<Result<Fetched, Breakdown>> {
        let mut key = Fingerprint::of("setup");
        key.add("command", command);
        for (name, path) in files {
            let hash = FileHashes::of_file(path);
            let hash = hash.with_context(|| format!("can't read {}", show_path(path)))?;
            key.add("file", (name, hash));
        }
        let key = key.finish();
        // Packages with machine code are for one version of their interpreter.
        let mut place = Fingerprint::of("fetched");
        place.add("key", key);
        place.add("tools", shell::fingerprint(command, &[]));
        let (cache, place) = (self.cache()?, place.finish());

        let entry = match cache.find(place) {
            Some(entry) => entry,
            None => {
                on_start();
                let job = self.setup_job(command, files, allowed)?;
                let confinement = Confinement::Online.if_sandboxed(self.planner.sandboxed);
                let mut runner = Runner::new(confinement);
                let execution = runner.run(&job, &mut io::sink())?;
                if !execution.succeeded() {
                    return Ok(Err(failure(command, &execution)));
                }
                let keep = |entry: &Path| {
                    fs::create_dir(entry.join(OUTPUT))?;
                    let left = runner.left_folder();
                    left.map_or(Ok(()), |left| copy_folder(&left, &entry.join(OUTPUT), ROOM))?;
                    let packages = entry.join(OUTPUT).join(FETCHED).join("python");
                    match packages.is_dir() {
                        true => {
                            put_file(&packages, "sitecustomize.py".as_ref(), &AS_INSTALLED.into())
                        }
                        false => Ok(()),
                    }
                };
                let stored = cache.store(place, keep);
                stored.map_err(|error| cache.explain(error))?
            }
        };
        let folder = entry.join(OUTPUT);
        let mut made = FileMap::from_iter(files_below(&folder, |path| !path.ends_with("build"))?);
        let is_placeholder = |name: &str| PLACEHOLDERS.iter().any(|(.., own, _)| *own == name);
        made.retain(|name, _| !files.contains_key(name) && !is_placeholder(name));
        Ok(Ok(Fetched {
            folder,
            key,
            files: made,
        }))
    }

    fn setup_job(&self, command: &str, files: &FileMap, allowed: &Allowed) -> Result<Job> {
        let mut policy = self.planner.setup_policy(shell::path()?, allowed)?;
        let tools = shell::tools_of(&self.planner.languages.0, &self.planner, &self.tools);
        let mut env = shell::reach_tools(command, &tools, Vec::new(), &mut policy);
        for path in NETWORK_FILES {
            policy.tree(path.as_ref());
        }
        for (name, value) in std::env::vars_os() {
            let name = name.to_string_lossy();
            let lower = name.to_lowercase();
            if NETWORK_VARIABLES.iter().any(|it| lower.starts_with(it)) {
                // It may name a file of certificates, or folders of packages.
                let value = value.to_string_lossy();
                let paths = value
                    .split_whitespace()
                    .map(|it| it.trim_start_matches("file://"));
                for path in paths.map(Path::new).filter(|path| path.is_absolute()) {
                    policy.tree(path);
                }
                env.push(name.into());
            }
        }
        let program = Program {
            words: shell::words(None)?,
            env: environment(self.planner.sandboxed, &env, allowed),
            grants: policy.finish(),
            own_tmp: true,
            ..Program::default()
        };
        let caps = Caps {
            wall: TIME,
            memory: ROOM,
            disk: ROOM,
            files: 500_000,
            ..compile::caps(TIME)
        };
        let mut job = Job::new(Arc::new(program), caps);
        job.args = vec![script(command)];
        for (manifest, word, name, text) in PLACEHOLDERS {
            let has_word = |path| fs::read_to_string(path).is_ok_and(|it| it.contains(word));
            if files.get(*manifest).is_some_and(has_word) {
                job.files.push((name.into(), (*text).into()));
            }
        }
        for (name, path) in files {
            job.files.push((name.into(), Blob::open(path)?));
        }
        Ok(job)
    }
}

fn failure(command: &str, execution: &Execution) -> Breakdown {
    let how = match execution.stop {
        None => execution.end.to_string(),
        Some(Stop::Cpu | Stop::Wall) => format!("it took over {}", units::time(TIME)),
        Some(_) => format!("it needed over {} or too many processes", units::size(ROOM)),
    };
    let stderr = &execution.stderr;
    Breakdown {
        message: format!("the setup `{}` failed: {how}", brief(command, 80)),
        log: Excerpt::tail(&stderr.tail, stderr.total, 30),
    }
}
