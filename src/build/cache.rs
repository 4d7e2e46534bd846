//! Finished builds, by the hash of all that went into them. An entry appears by one rename and never
//! changes, so harnesses that share the cache need no lock.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use etcetera::BaseStrategy;
use tempfile::TempDir;

use super::compile::CompileError;
use crate::fingerprint::{By, FileHashes, Fingerprint};
use crate::process::os;
use crate::text::RealPath;

/// The file in an entry that holds the fingerprint of the others.
const SEAL: &str = "seal";

/// In an entry, in place of the output.
const FAILURE: &str = "failure.json";
const KEPT_UNUSED: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// It is opened when it is first needed.
#[derive(Default)]
pub struct LazyCache(std::sync::OnceLock<io::Result<Cache>>);

impl LazyCache {
    pub fn get(&self) -> anyhow::Result<&Cache> {
        let cache = self.0.get_or_init(Cache::open).as_ref();
        cache.map_err(|error| {
            anyhow::anyhow!("can't make a folder for builds: {error}; set HARNESS_CACHE_DIR")
        })
    }
}

pub struct Cache {
    pub folder: PathBuf,
    /// Stands in for this run when the usual place can't be written.
    _temporary: Option<TempDir>,
}

impl Cache {
    pub fn usual_folder() -> Option<PathBuf> {
        let named = std::env::var_os("HARNESS_CACHE_DIR").filter(|value| !value.is_empty());
        let usual = || {
            Some(
                etcetera::choose_base_strategy()
                    .ok()?
                    .cache_dir()
                    .join("harness"),
            )
        };
        named.map(PathBuf::from).or_else(usual)
    }

    pub fn open() -> io::Result<Self> {
        let usable = Self::usual_folder().and_then(|folder| {
            fs::create_dir_all(folder.join("builds")).ok()?;
            tempfile::tempfile_in(folder.join("builds")).ok()?;
            folder.real_path().ok()
        });
        if let Some(folder) = usable {
            return Ok(Self {
                folder,
                _temporary: None,
            });
        }
        let temporary = tempfile::Builder::new().prefix("harness-").tempdir()?;
        fs::create_dir(temporary.path().join("builds"))?;
        Ok(Self {
            folder: temporary.path().real_path()?,
            _temporary: Some(temporary),
        })
    }

    pub(super) fn entry(&self, key: Fingerprint) -> PathBuf {
        self.folder.join("builds").join(format!("{key:.32}"))
    }

    /// Quicker than [`Self::find`], since it does not check the entry.
    pub fn has(&self, key: Fingerprint) -> bool {
        self.entry(key).exists()
    }

    /// An entry that is no longer as it was stored is thrown away.
    pub fn find(&self, key: Fingerprint) -> Option<PathBuf> {
        let entry = self.entry(key);
        if !entry.exists() {
            return None;
        }
        _ = os::touch(&entry);
        if fs::read_to_string(entry.join(SEAL)).ok() == Some(seal(&entry)) {
            return Some(entry);
        }
        discard(&entry);
        None
    }

    /// The entry of a build that succeeded, or why it failed.
    pub fn find_build(&self, key: Fingerprint) -> Option<Result<PathBuf, CompileError>> {
        let entry = self.find(key)?;
        match fs::read(entry.join(FAILURE)) {
            Ok(json) => serde_json::from_slice(&json).ok().map(Err),
            Err(_) => Some(Ok(entry)),
        }
    }

    pub fn remembered(
        &self,
        key: Fingerprint,
        make: impl FnOnce() -> Option<String>,
    ) -> Option<String> {
        let known = self
            .find(key)
            .and_then(|entry| fs::read_to_string(entry.join("text")).ok());
        known.or_else(|| {
            make().inspect(|text| _ = self.store(key, |entry| fs::write(entry.join("text"), text)))
        })
    }

    pub fn store_failure(&self, key: Fingerprint, error: &CompileError) {
        _ = self.store(key, |entry| {
            fs::write(entry.join(FAILURE), serde_json::to_vec(error)?)
        });
    }

    pub fn explain(&self, error: io::Error) -> anyhow::Error {
        let folder = crate::text::show_path(&self.folder);
        anyhow::anyhow!(
            "can't write to the cache in {folder}: {error}; free some space or set HARNESS_CACHE_DIR"
        )
    }

    pub fn store(
        &self,
        key: Fingerprint,
        fill: impl FnOnce(&Path) -> io::Result<()>,
    ) -> io::Result<PathBuf> {
        let (entry, draft) = (
            self.entry(key),
            tempfile::tempdir_in(self.folder.join("builds"))?,
        );
        fill(draft.path())?;
        fs::write(draft.path().join(SEAL), seal(draft.path()))?;
        // Losing the race to another harness is fine: its entry is as good.
        fs::rename(draft.path(), &entry)
            .or_else(|error| if entry.is_dir() { Ok(()) } else { Err(error) })?;
        if fastrand::u8(..32) == 0 {
            self.sweep();
        }
        Ok(entry)
    }

    fn sweep(&self) {
        for entry in self
            .folder
            .join("builds")
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
        {
            let age = entry
                .metadata()
                .and_then(|entry| entry.modified())
                .ok()
                .and_then(|time| time.elapsed().ok());
            if age.is_some_and(|age| age > KEPT_UNUSED) {
                discard(&entry.path());
            }
        }
    }
}

fn seal(entry: &Path) -> String {
    FileHashes::default()
        .of_tree(entry, By::Bytes, &[entry.join(SEAL)])
        .to_string()
}

/// By a rename first, so that no other harness finds half of it.
fn discard(entry: &Path) {
    let doomed = entry.with_extension(format!("{:x}.old", fastrand::u64(..)));
    if fs::rename(entry, &doomed).is_ok() {
        _ = fs::remove_dir_all(&doomed).or_else(|_| fs::remove_file(&doomed));
    }
}
