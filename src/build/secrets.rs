//! What programs must not read. The sandbox can only allow, so answers are kept out by never
//! granting a folder that holds them.

use std::collections::{BTreeSet, VecDeque};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::process::os;
use crate::text::RealPath;

/// Beside a solver, only these and executables count as its own files.
const CODE: &[&str] = &[
    "py", "pyc", "so", "js", "mjs", "cjs", "node", "wasm", "class", "jar", "sh", "bash", "rb",
    "pl", "pm", "lua", "php", "awk", "dll",
];
const PACKAGES: &[&str] = &["node_modules", "site-packages"];
const MOST_ENTRIES: usize = 3000;
const DEEPEST: usize = 5;

/// Canonical paths that no broad grant may cover.
#[derive(Clone, Default)]
pub struct Secrets {
    /// Cases, checkers, reports and grades: not even `allow-read` of a folder above opens these.
    pub guarded: BTreeSet<PathBuf>,
    /// The project and the cache, which may happen to lie under a system folder.
    pub private: BTreeSet<PathBuf>,
}

impl Secrets {
    pub(super) fn any_in(&self, folder: &Path) -> bool {
        holds(&self.guarded, folder) || holds(&self.private, folder)
    }

    /// The canonical `path`, or else all that lies beside the secrets in it.
    pub(super) fn public_parts(&self, path: &Path) -> Vec<PathBuf> {
        parts_beside(path, &[&self.guarded, &self.private])
    }

    pub(super) fn unguarded_parts(&self, path: &Path) -> Vec<PathBuf> {
        parts_beside(path, &[&self.guarded])
    }

    /// The code in and below a program's folder, nearest first. Its data, notes and cases stay closed.
    pub(super) fn code_below(&self, folder: &Path) -> Vec<PathBuf> {
        let (mut code, mut seen) = (Vec::new(), 0);
        let mut pending = VecDeque::from([(folder.to_path_buf(), 0)]);
        while let Some((folder, depth)) = pending.pop_front() {
            let room = if depth == 0 {
                usize::MAX
            } else {
                MOST_ENTRIES.saturating_sub(seen)
            };
            for entry in entries(&folder).take(room) {
                seen += 1;
                let (name, path) = (entry.file_name(), entry.path());
                let Ok(kind) = entry.file_type() else {
                    continue;
                };
                if name.as_encoded_bytes().starts_with(b".") || self.guarded.contains(&path) {
                    continue;
                }
                if !kind.is_dir() {
                    let real = if kind.is_file() {
                        Some(path)
                    } else {
                        path.real_path().ok()
                    };
                    code.extend(real.filter(|real| is_code(real) && !self.guarded.contains(real)));
                } else if PACKAGES.iter().any(|packages| name == *packages) {
                    code.extend(self.public_parts(&path));
                } else if depth < DEEPEST && seen < MOST_ENTRIES {
                    pending.push_back((path, depth + 1));
                }
            }
        }
        code
    }
}

fn holds(secrets: &BTreeSet<PathBuf>, folder: &Path) -> bool {
    secrets
        .range(folder.to_path_buf()..)
        .next()
        .is_some_and(|next| next.starts_with(folder))
}

pub fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    folder.read_dir().into_iter().flatten().flatten()
}

fn parts_beside(path: &Path, secrets: &[&BTreeSet<PathBuf>]) -> Vec<PathBuf> {
    if !secrets.iter().any(|secrets| holds(secrets, path)) {
        return vec![path.into()];
    }
    if secrets.iter().any(|secrets| secrets.contains(path)) {
        return Vec::new();
    }
    // A link grants what it points to, and `.git` holds a copy of everything.
    let plain =
        entries(path).filter(|entry| entry.file_name() != ".git" && !entry.path().is_symlink());
    plain
        .flat_map(|entry| parts_beside(&entry.path(), secrets))
        .collect()
}

pub fn is_code(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    match name.rsplit_once('.') {
        Some((_, extension)) if CODE.contains(&extension) => path.is_file(),
        Some((_, "in" | "ans" | "txt")) => false,
        _ if name == "package.json" || name.ends_with(".runtimeconfig.json") => path.is_file(),
        _ => {
            // On a Windows drive every file has the run bit, so look inside too.
            let mut magic = [0; 4];
            (os::is_executable(path) || name.contains(".so.") && path.is_file())
                && File::open(path)
                    .and_then(|mut file| file.read_exact(&mut magic))
                    .is_ok()
                && (magic.starts_with(b"#!/") || magic.starts_with(b"#! /") || magic == *b"\x7FELF")
        }
    }
}
