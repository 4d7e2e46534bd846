//! What the sandbox lets one program reach: the system, its tools, and the files in its plan.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::plan::{BuildPlan, Role};
use super::secrets::{Secrets, entries};
use super::tools::{Tool, search_path};
use crate::process::{Access, os};
use crate::text::RealPath;

pub type Grants = BTreeSet<(PathBuf, Access)>;

pub struct AccessPolicy<'a> {
    secrets: &'a Secrets,
    grants: Grants,
}

impl<'a> AccessPolicy<'a> {
    /// The system's own files.
    pub fn system(secrets: &'a Secrets) -> Grants {
        let mut policy = Self {
            secrets,
            grants: BTreeSet::new(),
        };
        let etc: Vec<_> = entries(Path::new("/etc"))
            .map(|entry| entry.path())
            .collect();
        for path in os::SYSTEM_PATHS {
            let Some(start) = path.strip_suffix('*') else {
                policy.tree(Path::new(path));
                continue;
            };
            for path in etc
                .iter()
                .filter(|path| path.to_string_lossy().starts_with(start))
            {
                policy.tree(path);
            }
        }
        policy.grants
    }

    /// `grants`, and the files of `plan` that have one of the `roles`.
    pub fn new(secrets: &'a Secrets, grants: Grants, plan: &BuildPlan, roles: &[Role]) -> Self {
        let mut policy = Self { secrets, grants };
        for (path, role) in plan.reads.iter().filter(|(_, role)| roles.contains(role)) {
            match role {
                Role::Source | Role::Named | Role::Tool | Role::Provided => {
                    policy.exactly(path, Access::Read)
                }
                Role::Listing => policy.grant(path.clone(), Access::List),
                Role::Module | Role::Granted | Role::Library | Role::Crates => {
                    policy.grant(path.clone(), Access::Read)
                }
            }
        }
        policy
    }

    pub fn finish(self) -> Vec<(OsString, Access)> {
        self.grants
            .into_iter()
            .map(|(path, access)| (path.into(), access))
            .collect()
    }

    /// Exactly this path, whatever it holds.
    pub fn exactly(&mut self, path: &Path, access: Access) {
        self.grants
            .extend(path.real_path().map(|real| (real, access)));
    }

    /// A folder of the system or of a toolchain.
    pub fn tree(&mut self, path: &Path) {
        let Ok(real) = path.real_path() else {
            return;
        };
        for part in self.secrets.public_parts(&real) {
            self.grant(part, Access::Read);
        }
    }

    fn grant(&mut self, real: PathBuf, access: Access) {
        if !real
            .ancestors()
            .skip(1)
            .any(|above| self.grants.contains(&(above.into(), access)))
        {
            self.grants.insert((real, access));
        }
    }

    pub fn tool(&mut self, tool: &Tool) {
        self.executable(&tool.path);
        for folder in &tool.folders {
            self.tree(folder);
            // Debian's Go is a folder of links to other places.
            for part in ["src", "pkg"] {
                self.tree(&folder.join(part));
            }
        }
    }

    /// An executable, and the installation that it is part of.
    pub fn executable(&mut self, executable: &Path) {
        self.exactly(executable, Access::Read);
        for path in [Some(executable.to_path_buf()), executable.real_path().ok()]
            .iter()
            .flatten()
        {
            self.installation(path.parent().unwrap_or(path));
        }
    }

    /// Whatever a script could call by name.
    pub fn search_path(&mut self) {
        let home = std::env::home_dir().unwrap_or_default();
        for folder in
            search_path().filter(|folder| folder.is_absolute() && !home.starts_with(folder))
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
        let personal =
            std::env::home_dir().is_some_and(|home| home.join(".local").starts_with(prefix));
        if personal || self.secrets.any_in(prefix) {
            self.tree(bin);
            self.tree(&prefix.join("lib"));
        } else {
            self.tree(prefix);
        }
        if prefix.join("pyvenv.cfg").is_file()
            && let Ok(base) = bin.join("python").real_path()
            && !base.starts_with(prefix)
        {
            self.executable(&base);
        }
    }
}
