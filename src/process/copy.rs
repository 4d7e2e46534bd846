//! Puts files in folders that a program has been in, where any name may be a link to elsewhere.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::job::{Base, Job};
use super::platform::files::{create, has_run_bit, is_native, make_link, remove_folder};
use super::relocate::Original;
use crate::text::{Blob, RealPath};

/// Gives a scratch folder what the job starts with. The program knows that folder as `home`.
pub fn fill_scratch(folder: &Path, home: &Path, job: &Job) -> io::Result<()> {
    if let Base::CopyOf(original) = &job.base {
        copy_original(original, folder, home, u64::MAX)?;
    }
    for name in &job.folders {
        make_folder(folder, name)?;
    }
    job.files
        .iter()
        .try_for_each(|(name, bytes)| put_file(folder, name, bytes))
}

/// A nameless copy, so that a program that changes it spoils only its own input.
#[cfg(any(not(target_os = "linux"), feature = "portable"))]
pub fn sealed(bytes: &Blob) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    bytes.write_to(&mut file)?;
    io::Seek::rewind(&mut file)?;
    Ok(file)
}

/// Makes `name` and all above it real folders, in place of whatever is in the way.
pub fn make_folder(root: &Path, name: &Path) -> io::Result<PathBuf> {
    let mut path = root.to_path_buf();
    for part in name {
        path.push(part);
        match path.symlink_metadata() {
            Ok(found) if found.is_dir() => continue,
            Ok(_) => fs::remove_file(&path)?,
            Err(_) => {}
        }
        fs::create_dir(&path)?;
    }
    Ok(path)
}

/// Writes a file in place of whatever is in the way. A script or a binary can be run.
pub fn put_file(root: &Path, name: &Path, bytes: &Blob) -> io::Result<()> {
    make_folder(root, name.parent().unwrap_or(name))?;
    let (path, start) = (root.join(name), bytes.read(0..4)?);
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => remove_folder(&path)?,
        Ok(_) => fs::remove_file(&path)?,
        Err(_) => {}
    }
    let executable = start.starts_with(b"#!") || is_native(&start);
    create(&path, executable, |file| bytes.write_to(file))
}

/// Copies into the empty folder `to`, with the dates that `make` goes by, and with no link that
/// leads out. Over `most` bytes, it fails with [`ErrorKind::FileTooLarge`].
pub fn copy_folder(from: &Path, to: &Path, most: u64) -> io::Result<()> {
    copy_original(&Original::plain(from), to, to, most)
}

/// As [`copy_folder`], for a folder that its build knew as `home`. A link into it by that path is kept.
pub fn keep_build(from: &Path, home: &Path, to: &Path, most: u64) -> io::Result<()> {
    for entry in WalkDir::new(from).min_depth(1) {
        let entry = entry?;
        if entry.file_type().is_symlink()
            && let Ok(inside) = fs::read_link(entry.path())?.strip_prefix(home)
        {
            let up = entry.relative_path().iter().skip(1).map(|_| "..");
            let target = Path::new(".").join(PathBuf::from_iter(up)).join(inside);
            fs::remove_file(entry.path())?;
            make_link(&target, entry.path())?;
        }
    }
    copy_folder(from, to, most)
}

fn copy_original(original: &Original, to: &Path, home: &Path, mut most: u64) -> io::Result<()> {
    let mut links = Vec::new();
    for entry in WalkDir::new(&original.folder).min_depth(1) {
        let entry = entry?;
        let (target, file) = (
            to.join(entry.relative_path()),
            entry.path().symlink_metadata()?,
        );
        if file.is_dir() {
            fs::create_dir(target)?;
        } else if file.is_symlink() {
            make_link(&fs::read_link(entry.path())?, &target)?;
            links.push(target);
        } else if file.is_file() {
            most = most
                .checked_sub(file.len())
                .ok_or(ErrorKind::FileTooLarge)?;
            create(&target, has_run_bit(&file), |copy| {
                io::copy(&mut File::open(entry.path())?, copy)?;
                original.relocate(entry.relative_path(), copy, home)?;
                copy.set_modified(file.modified()?)
            })?;
        }
    }
    // A folder in another namespace has no path here, and its links were checked on their way out.
    if !links.is_empty() && !to.starts_with("/proc") {
        let real = to.real_path()?;
        links.retain(|link| {
            !link
                .real_path()
                .is_ok_and(|target| target.starts_with(&real))
        });
        links.iter().try_for_each(fs::remove_file)?;
    }
    Ok(())
}
