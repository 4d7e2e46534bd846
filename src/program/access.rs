//! Decides what a program may read. The sandbox can only allow, so answers are kept out by never
//! granting a folder that holds them.

use std::collections::{BTreeSet, VecDeque};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::config::Allowed;
use crate::process::{Access, os};
use crate::text::show_path;

/// Beside a solver, only these and executables count as its own files.
const CODE: &[&str] = &[
    "py", "pyc", "so", "js", "mjs", "cjs", "node", "wasm", "class", "jar", "sh", "bash", "rb", "pl", "pm",
    "lua", "php", "awk", "dll",
];
const LIBRARIES: &[&str] = &["node_modules", "site-packages"];
const MOST_ENTRIES: usize = 3000;
const DEEPEST: usize = 5;

/// Canonical paths that no broad grant may cover.
#[derive(Clone, Default)]
pub struct Secrets {
    /// Cases, reports and grades: not even the user's `allow-read` of a folder above opens these.
    pub guarded: BTreeSet<PathBuf>,
    /// The project and the cache, which may happen to lie under a system folder.
    pub private: BTreeSet<PathBuf>,
}

fn holds(secrets: &BTreeSet<PathBuf>, folder: &Path) -> bool {
    secrets.range(folder.to_path_buf()..).next().is_some_and(|next| next.starts_with(folder))
}

fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    folder.read_dir().into_iter().flatten().flatten()
}

#[derive(Clone)]
pub struct AccessPolicy<'a> {
    secrets: &'a Secrets,
    grants: BTreeSet<(PathBuf, Access)>,
}

impl<'a> AccessPolicy<'a> {
    /// The system's own files, and what the user allows.
    pub fn new(secrets: &'a Secrets, allowed: &Allowed) -> Result<Self> {
        let mut policy = Self { secrets, grants: BTreeSet::new() };
        let etc: Vec<_> = entries(Path::new("/etc")).map(|entry| entry.path()).collect();
        for path in os::SYSTEM_PATHS {
            match path.strip_suffix('*') {
                Some(start) => {
                    etc.iter()
                        .filter(|path| path.to_string_lossy().starts_with(start))
                        .for_each(|path| policy.tree(path));
                }
                None => policy.tree(Path::new(path)),
            }
        }
        for (paths, access, key) in
            [(&allowed.read, Access::Read, "allow-read"), (&allowed.write, Access::Write, "allow-write")]
        {
            for path in paths {
                let real =
                    path.canonicalize().with_context(|| format!("`{key}` names {}", show_path(path)))?;
                if secrets.guarded.contains(&real) {
                    bail!(
                        "`{key}` names {}, which holds cases or results; name the files that are needed",
                        show_path(path)
                    );
                }
                policy.carve(real, access, &[&secrets.guarded]);
            }
        }
        Ok(policy)
    }

    pub fn finish(self) -> Vec<(OsString, Access)> {
        self.grants.into_iter().map(|(path, access)| (path.into(), access)).collect()
    }

    /// Exactly this path, whatever it holds.
    pub fn exactly(&mut self, path: &Path, access: Access) {
        self.grants.extend(path.canonicalize().map(|real| (real, access)));
    }

    /// A folder of the system or of a toolchain.
    pub fn tree(&mut self, path: &Path) {
        if let Ok(real) = path.canonicalize() {
            self.carve(real, Access::Read, &[&self.secrets.guarded, &self.secrets.private]);
        }
    }

    /// Grants `path`, or else all that lies beside the secrets in it.
    fn carve(&mut self, path: PathBuf, access: Access, secrets: &[&BTreeSet<PathBuf>]) {
        if !secrets.iter().any(|secrets| holds(secrets, &path)) {
            if !path.ancestors().skip(1).any(|above| self.grants.contains(&(above.into(), access))) {
                self.grants.insert((path, access));
            }
        } else if !secrets.iter().any(|secrets| secrets.contains(&path)) {
            // A link grants what it points to, and `.git` holds a copy of everything.
            for entry in
                entries(&path).filter(|entry| entry.file_name() != ".git" && !entry.path().is_symlink())
            {
                self.carve(entry.path(), access, secrets);
            }
        }
    }

    /// An executable, and the installation that it is part of.
    pub fn tool(&mut self, executable: &Path) {
        self.exactly(executable, Access::Read);
        for path in [Some(executable.to_path_buf()), executable.canonicalize().ok()].iter().flatten() {
            self.installation(path.parent().unwrap_or(path));
        }
    }

    /// Whatever a script could call by name.
    pub fn search_path(&mut self) {
        let home = std::env::home_dir().unwrap_or_default();
        for folder in
            super::tools::search_path().filter(|folder| folder.is_absolute() && !home.starts_with(folder))
        {
            self.tree(&folder);
            self.installation(&folder);
        }
    }

    fn installation(&mut self, bin: &Path) {
        let Some(prefix) = bin.parent() else { return };
        if !(bin.ends_with("shims") || bin.ends_with("bin") && prefix.join("lib").is_dir()) {
            return;
        }
        let personal = std::env::home_dir().is_some_and(|home| home.join(".local").starts_with(prefix));
        if personal || holds(&self.secrets.guarded, prefix) || holds(&self.secrets.private, prefix) {
            self.tree(bin);
            self.tree(&prefix.join("lib"));
        } else {
            self.tree(prefix);
        }
        if prefix.join("pyvenv.cfg").is_file()
            && let Ok(base) = bin.join("python").canonicalize()
            && !base.starts_with(prefix)
        {
            self.tool(&base);
        }
    }

    /// The code in and below a program's folder, nearest first. Its data, notes and cases stay closed.
    pub fn own_code(&mut self, folder: &Path) {
        let Ok(folder) = folder.canonicalize() else { return };
        if self.grants.contains(&(folder.clone(), Access::List)) {
            return;
        }
        // Python looks for a module by listing the folder.
        self.exactly(&folder, Access::List);
        let mut pending = VecDeque::from([(folder, 0)]);
        let mut seen = 0;
        while let Some((folder, depth)) = pending.pop_front() {
            let room = if depth == 0 { usize::MAX } else { MOST_ENTRIES.saturating_sub(seen) };
            for entry in entries(&folder).take(room) {
                seen += 1;
                let (name, path) = (entry.file_name(), entry.path());
                if name.as_encoded_bytes().starts_with(b".") || self.secrets.guarded.contains(&path) {
                    continue;
                }
                if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    let real = if entry.file_type().is_ok_and(|kind| kind.is_file()) {
                        Ok(path)
                    } else {
                        path.canonicalize()
                    };
                    self.grants
                        .extend(real.ok().filter(|real| is_code(real)).map(|real| (real, Access::Read)));
                } else if LIBRARIES.iter().any(|library| name == *library) {
                    self.tree(&path);
                } else if depth < DEEPEST && seen < MOST_ENTRIES {
                    pending.push_back((path, depth + 1));
                }
            }
        }
    }
}

fn is_code(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    match name.rsplit_once('.') {
        Some((_, extension)) if CODE.contains(&extension) => path.is_file(),
        Some((_, "in" | "ans" | "txt")) => false,
        _ if name == "package.json" || name.ends_with(".runtimeconfig.json") => path.is_file(),
        _ => {
            // On a Windows drive every file has the run bit, so look inside too.
            let mut magic = [0; 4];
            (os::is_executable(path) || name.contains(".so.") && path.is_file())
                && File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
                && (magic.starts_with(b"#!/") || magic.starts_with(b"#! /") || magic == *b"\x7FELF")
        }
    }
}
