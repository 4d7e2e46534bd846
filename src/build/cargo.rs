//! A Rust source that needs its Cargo package: its crates, its library or its edition.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::compile::CompileError;
use super::from_sources::Toolchain;
use super::plan::{BuildPlan, Role, Start};
use super::planner::Planner;
use super::sources::{self, Sources};
use crate::config::Language;
use crate::fingerprint::Fingerprint;
use crate::process::os;
use crate::text::{RealPath, brief, show_path};

const MANIFEST: &str = "Cargo.toml";
/// The first build compiles every crate.
const BUILD_TIME: Duration = Duration::from_secs(900);
/// The crates are built once, in a folder of the cache that is named after the package.
const SCRIPT: &str = r#""$0" build --release --offline --quiet --manifest-path "$1" --bin "$2" --target-dir "$BUILDS/$3" && cp "$BUILDS/$3/release/$2" {output}"#;

/// What `cargo metadata` prints.
#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Crate>,
    workspace_root: PathBuf,
}

#[derive(Deserialize)]
struct Crate {
    name: String,
    /// A crate on this disk has none.
    source: Option<String>,
    manifest_path: PathBuf,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
}

pub struct Package {
    language: Language,
    /// The user's own files, and then Cargo's.
    reads: Vec<(PathBuf, Role)>,
    /// The names of other people's crates.
    fetched: Vec<String>,
}

impl Package {
    pub fn around(sources: &Sources, toolchain: &Toolchain) -> Result<Option<Self>> {
        let (source, mut language) = (&sources.files[0].path, Language::clone(&sources.language));
        let manifests = source
            .ancestors()
            .skip(1)
            .map(|folder| folder.join(MANIFEST));
        let manifests: Vec<_> = manifests.filter(|path| path.is_file()).collect();
        let in_package = |manifest: &&PathBuf| source.starts_with(manifest.with_file_name("src"));
        let Some(manifest) = manifests
            .first()
            .filter(in_package)
            .filter(|_| crate::language::of(&language).uses_cargo())
        else {
            return Ok(None);
        };
        let rustc = toolchain.tool("rustc")?.path.clone();
        let cargo = rustc.with_file_name("cargo");
        let Metadata {
            packages,
            workspace_root,
        } = metadata(&cargo, &rustc, manifest)
            .with_context(|| format!("Cargo can't use {}", show_path(manifest)))?;
        let local: Vec<_> = packages.iter().filter(|one| one.source.is_none()).collect();
        let own = local.iter().filter(|one| one.manifest_path == *manifest);
        let programs: Vec<_> = own
            .flat_map(|one| &one.targets)
            .filter(|target| target.kind == ["bin"])
            .collect();
        let program = match (
            programs.iter().find(|target| target.src_path == *source),
            &programs[..],
        ) {
            (Some(program), _) | (None, [program]) => program,
            _ => return Ok(None),
        };
        let mut own = [&manifests[..], &[workspace_root.join("Cargo.lock")]].concat();
        for one in local {
            own.extend([
                one.manifest_path.clone(),
                one.manifest_path.with_file_name("src"),
            ]);
            own.extend(one.targets.iter().map(|target| target.src_path.clone()));
        }
        let home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
        let home = home
            .or(std::env::home_dir().map(|home| home.join(".cargo")))
            .unwrap_or_default();
        let theirs = ["registry", "git", "config.toml", "config"].map(|part| home.join(part));
        let own = own.into_iter().map(|path| (path, Role::Library));
        let theirs = theirs
            .into_iter()
            .chain(rustc.ancestors().nth(2).map(Into::into));
        let reads = own.chain(theirs.map(|path| (path, Role::Crates)));
        let folder = Fingerprint::of("package")
            .add_os("manifest", manifest)
            .finish();
        let words = [
            Path::new("sh"),
            "-c".as_ref(),
            SCRIPT.as_ref(),
            &cargo,
            manifest,
            program.name.as_ref(),
        ];
        language.compile = words
            .iter()
            .map(|word| word.to_string_lossy().into_owned())
            .chain([format!("{folder:.16}")])
            .collect();
        language.env.extend([
            "BUILDS={cache}".into(),
            format!("CARGO_HOME={}", home.display()),
            format!("RUSTC={}", rustc.display()),
        ]);
        (language.compile_time_limit, language.sample) = (BUILD_TIME, None);
        let reads = reads
            .filter_map(|(path, role)| Some((path.real_path().ok()?, role)))
            .collect();
        let fetched = packages.iter().filter(|one| one.source.is_some());
        let fetched = fetched.map(|one| one.name.clone()).collect();
        Ok(Some(Self {
            language,
            reads,
            fetched,
        }))
    }

    /// A crate that does not build here is no fault of the solver's.
    pub fn check(&self, error: &CompileError) -> Result<()> {
        let is_named = |name: &&String| {
            let signs = [
                format!("compile `{name}`"),
                format!("command for `{name} v"),
            ];
            let failed = |line: &String| signs.iter().any(|sign| line.contains(sign));
            error.log.lines.iter().any(failed)
        };
        match self.fetched.iter().find(is_named) {
            Some(name) => bail!(
                "the crate {name} does not build here: {}; see what `cargo build` says",
                error.message
            ),
            None => Ok(()),
        }
    }

    /// In place of `alone`, the plan of the source without its package.
    pub fn plan(&self, planner: &Planner, alone: &BuildPlan) -> Result<BuildPlan> {
        let file = sources::read(&alone.path)?;
        let mut reads = vec![(file.path.clone(), Role::Source)];
        reads.extend(self.reads.clone());
        let start = Start::Sources(Sources::lone(&Arc::new(self.language.clone()), file));
        Ok(BuildPlan {
            name: alone.name.clone(),
            args: alone.args.clone(),
            written_args: alone.written_args.clone(),
            named_files: alone.named_files.clone(),
            choices: alone.choices.clone(),
            ..planner.start(alone.path.clone(), start, reads, &alone.allowed)?
        })
    }
}

/// This fetches the crates that are missing, and runs none of their code. It is asked from an empty
/// folder, since a project's `.cargo/config.toml` could name a program to run.
fn metadata(cargo: &Path, rustc: &Path, manifest: &Path) -> Result<Metadata> {
    let elsewhere = os::private_folder()?;
    let ask = |options: &[&str]| {
        let mut command = Command::new(cargo);
        command
            .args(["metadata", "--format-version=1", "--manifest-path"])
            .arg(manifest)
            .args(options);
        command.current_dir(elsewhere.path()).env("RUSTC", rustc);
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        os::spawn(&mut command)?.wait_with_output()
    };
    let mut output = ask(&["--offline"])?;
    if !output.status.success() {
        output = ask(&[])?;
    }
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        let said = said.split_once("error: ").map_or(&*said, |(_, rest)| rest);
        bail!(
            "{}",
            brief(said.split_whitespace().collect::<Vec<_>>().join(" "), 400)
        );
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}
