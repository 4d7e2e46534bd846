//! A project folder to run the harness in, and what came of a run.

use std::fs;
use std::io::{Cursor, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

pub const REPO: &str = env!("CARGO_MANIFEST_DIR");
pub const HARNESS: &str = env!("CARGO_BIN_EXE_harness");
pub const SANDBOXED: bool = cfg!(all(target_os = "linux", not(feature = "portable")));
/// Makes shell scripts a language, so that most tests need no compiler.
pub const SH: &str = "[language.sh]\ncompile = 'sh -n {source}'\nrun = 'sh {source}'\n";

/// A child that is forked while an executable is open for writing keeps it from being run.
static SPAWNING: Mutex<()> = Mutex::new(());

pub struct Lab {
    pub root: PathBuf,
    _folder: tempfile::TempDir,
}

impl Lab {
    pub fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("lab-").tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap().join("project");
        for name in ["project", "tmp"] {
            fs::create_dir(folder.path().join(name)).unwrap();
        }
        Self {
            root,
            _folder: folder,
        }
    }

    /// With a copy of the cases, settings and examples that the repository ships.
    pub fn shipped() -> Self {
        let lab = Self::new();
        for part in ["cases", "examples", "harness.toml"] {
            lab.copy(part, part);
        }
        lab
    }

    /// Puts a file or folder of the repository in the project.
    pub fn copy(&self, from: &str, to: &str) -> &Self {
        let from = Path::new(REPO).join(from);
        for path in files(&from) {
            let name: PathBuf = Path::new(to)
                .iter()
                .chain(path.strip_prefix(&from).unwrap())
                .collect();
            self.write(name, fs::read(&path).unwrap());
        }
        self
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> &Self {
        let (path, _alone) = (
            self.path(name),
            SPAWNING.lock().unwrap_or_else(PoisonError::into_inner),
        );
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    pub fn add_settings(&self, text: &str) -> &Self {
        self.write("harness.toml", self.read("harness.toml") + text)
    }

    pub fn executable(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        self.write(name, bytes);
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    pub fn script(&self, name: &str, body: &str) -> &Self {
        self.executable(name, format!("#!/bin/sh\n{body}\n"))
    }

    /// Puts the program of `tests/data/NAME.rs` in the project.
    pub fn install(&self, name: &str) -> &Self {
        static BUILDING: Mutex<()> = Mutex::new(());
        let source = Path::new(REPO).join(format!("tests/data/{name}.rs"));
        let hash = blake3::hash(&fs::read(&source).unwrap());
        let built =
            Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{:.16}", hash.to_hex()));
        let _alone = BUILDING.lock().unwrap_or_else(PoisonError::into_inner);
        if !built.exists() {
            let draft = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
            let output = draft.path().join(name);
            let mut rustc = Command::new("rustc");
            finish(
                rustc
                    .args(["-O", "-Cstrip=symbols", "--edition=2021", "-o"])
                    .args([&output, &source]),
            )
            .exits(0);
            fs::rename(output, &built).unwrap();
        }
        self.executable(name, fs::read(built).unwrap())
    }

    pub fn case(&self, id: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.write(format!("cases/{id}.in"), input)
            .write(format!("cases/{id}.out"), answer)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// Any command line, in the project and apart from the caller's CI and colour settings.
    pub fn program(&self, program: impl AsRef<Path>, args: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .args(shlex::split(args).unwrap())
            .current_dir(&self.root)
            .stdin(Stdio::null());
        for name in [
            "GITHUB_ACTIONS",
            "HARNESS_ARCHIVE",
            "GITHUB_WORKSPACE",
            "GITHUB_STEP_SUMMARY",
            "NO_COLOR",
            "CLICOLOR_FORCE",
        ] {
            command.env_remove(name);
        }
        command.env("TMPDIR", self.root.with_file_name("tmp"));
        command.env(
            "HARNESS_CACHE_DIR",
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"),
        );
        command
    }

    pub fn command(&self, args: &str) -> Command {
        self.program(HARNESS, args)
    }

    /// As `command`, with a build cache in `../cache` that no other test shares.
    pub fn with_own_cache(&self, args: &str) -> Command {
        let mut command = self.command(args);
        command.env("HARNESS_CACHE_DIR", self.path("../cache"));
        command
    }

    /// A shell script that finds `harness` on its PATH.
    pub fn shell(&self, script: &str) -> Command {
        let path = format!(
            "{}:{}",
            Path::new(HARNESS).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        let mut command = self.program("sh", "-ec");
        command.arg(script).env("PATH", path);
        command
    }

    pub fn run(&self, args: &str) -> Ran {
        finish(&mut self.command(args))
    }

    pub fn feed(&self, args: &str, stdin: &str) -> Ran {
        self.write("../stdin", stdin);
        finish(
            self.command(args)
                .stdin(fs::File::open(self.path("../stdin")).unwrap()),
        )
    }

    /// As `run`, with the JSON report.
    pub fn judge(&self, args: &str) -> Ran {
        self.judge_with(&mut self.command(args))
    }

    pub fn judge_with(&self, command: &mut Command) -> Ran {
        _ = fs::remove_file(self.path("../report.json"));
        let ran = finish(command.arg("--json").arg(self.path("../report.json")));
        assert!(self.path("../report.json").exists(), "no report: {ran}");
        Ran {
            report: self.json("../report.json"),
            ..ran
        }
    }

    /// Judges the probe on one case, which is its orders.
    pub fn probe(&self, orders: &str, answer: &str, options: &str) -> Ran {
        self.install("probe")
            .case("1", orders, answer)
            .judge(&format!("-s probe {options}"))
    }

    /// The processes whose command line names something in this lab.
    pub fn survivors(&self) -> usize {
        self.survivors_named("")
    }

    /// Those that name this file or folder of it.
    pub fn survivors_named(&self, name: &str) -> usize {
        use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};
        let (mut system, wanted) = (
            System::new(),
            ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always),
        );
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted.without_tasks());
        let is_ours = |words: &[std::ffi::OsString]| {
            words
                .iter()
                .any(|word| Path::new(word).starts_with(self.path(name)))
        };
        system
            .processes()
            .values()
            .filter(|process| is_ours(process.cmd()))
            .count()
    }

    pub fn litter(&self) -> usize {
        self.path("../tmp").read_dir().unwrap().count()
    }
}

#[derive(Default)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    pub report: Value,
}

impl std::fmt::Display for Ran {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            formatter,
            "exit {:?}\n--- stdout\n{:.4000}\n--- stderr\n{:.4000}",
            self.code, self.stdout, self.stderr
        )
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert!(self.code == Some(code), "wanted exit {code}, got {self}");
        self
    }

    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(
            self.stdout.contains(text),
            "wanted {text:?} on stdout, got {self}"
        );
        self
    }

    #[track_caller]
    pub fn warns(&self, text: &str) -> &Self {
        assert!(
            self.stderr.contains(text),
            "wanted {text:?} on stderr, got {self}"
        );
        self
    }

    #[track_caller]
    pub fn never(&self, text: &str) -> &Self {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "wanted no {text:?}, got {self}"
        );
        self
    }

    #[track_caller]
    pub fn verdicts(&self, wanted: &str) -> &Self {
        assert!(
            self.column("verdict").join(" ") == wanted,
            "wanted {wanted}, got {self}"
        );
        self
    }

    pub fn cases(&self) -> &[Value] {
        self.report["runs"][0]["cases"].as_array().unwrap()
    }

    pub fn column(&self, field: &str) -> Vec<&str> {
        self.cases()
            .iter()
            .map(|case| case[field].as_str().unwrap())
            .collect()
    }

    /// A figure of the first case.
    pub fn figure(&self, field: &str) -> f64 {
        self.cases()[0][field].as_f64().unwrap()
    }

    /// The rest of the line that starts with `label`.
    #[track_caller]
    pub fn after(&self, label: &str) -> &str {
        let rest = self
            .stdout
            .split_once(label)
            .unwrap_or_else(|| panic!("wanted {label:?}, got {self}"))
            .1;
        rest.lines().next().unwrap_or_default()
    }
}

/// A child that is killed if its test fails first.
pub struct Running(Option<Child>);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let _alone = SPAWNING.lock().unwrap_or_else(PoisonError::into_inner);
        Self(Some(
            command
                .spawn()
                .unwrap_or_else(|error| panic!("{command:?}: {error}")),
        ))
    }

    pub fn piped(command: &mut Command) -> Self {
        Self::start(command.stdout(Stdio::piped()).stderr(Stdio::piped()))
    }

    pub fn child(&mut self) -> &mut Child {
        self.0.as_mut().unwrap()
    }

    pub fn signal(mut self, signal: Signal) -> Ran {
        kill_process(Pid::from_child(self.child()), signal).unwrap();
        self.finish()
    }

    /// Whatever the harness prints must be UTF-8.
    pub fn finish(mut self) -> Ran {
        let output = self.0.take().unwrap().wait_with_output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked at"), "{stderr}");
        Ran {
            code: output.status.code(),
            stdout,
            stderr,
            ..Ran::default()
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            _ = child.kill().and_then(|()| child.wait());
        }
    }
}

pub fn finish(command: &mut Command) -> Ran {
    Running::piped(command).finish()
}

/// The deadline only turns a hang into a failure.
#[track_caller]
pub fn eventually(what: &str, holds: impl FnMut() -> bool) {
    eventually_within(20, what, holds);
}

#[track_caller]
pub fn eventually_within(seconds: u32, what: &str, mut holds: impl FnMut() -> bool) {
    let held = (0..seconds * 100)
        .any(|_| holds() || (std::thread::sleep(Duration::from_millis(10)), false).1);
    assert!(held, "it never happened that {what}");
}

/// The repository's file `name` must hold `text`. With `HARNESS_ACCEPT=1`, it is written instead.
#[track_caller]
pub fn assert_current(name: &str, text: &str) {
    let path = Path::new(REPO).join(name);
    if std::env::var_os("HARNESS_ACCEPT").is_some() {
        fs::write(&path, text).unwrap();
    }
    let stored = fs::read_to_string(path).unwrap();
    let advice = format!("{name} is out of date; HARNESS_ACCEPT=1 accepts the change");
    for (stored, now) in stored.lines().zip(text.lines()) {
        assert_eq!(stored, now, "{advice}");
    }
    assert!(stored == text, "{advice}");
}

pub fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .map(Result::unwrap);
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.into_path())
        .collect()
}

/// An entry whose bytes start with `-> ` is a link.
pub fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let (mut zip, options) = (
        zip::ZipWriter::new(Cursor::new(Vec::new())),
        zip::write::SimpleFileOptions::default(),
    );
    for (name, bytes) in entries {
        if let Some(target) = bytes.strip_prefix(b"-> ") {
            zip.add_symlink(name, str::from_utf8(target).unwrap(), options)
                .unwrap();
        } else {
            zip.start_file(name, options).unwrap();
            zip.write_all(bytes).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{}", text.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

/// A file in an installed Python package.
pub fn python_package_file(package: &str, name: &str) -> PathBuf {
    let script = format!(
        "import importlib.util as u; print(u.find_spec('{package}').submodule_search_locations[0])"
    );
    Path::new(
        finish(Command::new("python3").args(["-c", &script]))
            .exits(0)
            .stdout
            .trim(),
    )
    .join(name)
}
